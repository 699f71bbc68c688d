"""Pure edits to one player's bindings. A binding that they shared is split, so that the others keep it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from floptle_arcade.maps.bindings import (
    Analog,
    AnyBinding,
    Binding,
    Press,
    Stick,
    changed,
    pad_axis_of,
    serves,
)
from floptle_arcade.maps.entries import Action, Axis1, Entry, blank_keys, served
from floptle_arcade.maps.input_map import InputMap, entry_named, with_entries
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.sources import (
    LEFT_STICK,
    RIGHT_STICK,
    WHEEL_SIGNS,
    MouseAxis,
    Pad,
)


class Place(NamedTuple):
    """A binding of one player: `position` counts the entry's bindings that serve them, and `part` is one key of it."""

    name: str
    position: int = 0
    part: str | None = None
    player: int = 1


def binding_at(input_map: InputMap, place: Place) -> AnyBinding | None:
    return next(iter(served(entry_named(input_map, place.name), place.player)[place.position :]), None)


def check_place(input_map: InputMap, place: Place) -> None:
    entry = entry_named(input_map, place.name)
    count = len(served(entry, place.player))
    if not isinstance(place.position, int) or not 0 <= place.position <= count:
        raise ValueError(
            f"{place.name!r} has no slot {place.position!r}. Use 0 to {count}, where {count} adds a binding."
        )
    if place.part is not None:
        parts = blank.parts if (blank := blank_keys(entry)) else {}
        if place.part not in parts:
            advice = f"Use one of: {', '.join(parts)}." if parts else "It is an action, so leave part out."
            raise ValueError(f"{place.name!r} has no part {place.part!r}. {advice}")
        old = binding_at(input_map, place)
        if old is not None and not old.parts:
            raise ValueError(f"Slot {place.position} of {place.name!r} is not a set of keys, so leave part out.")


def replaced(input_map: InputMap, place: Place, new: AnyBinding | None) -> InputMap:
    """The map with this binding in that place, or with None, without one there."""
    entry = entry_named(input_map, place.name)
    bindings: list[AnyBinding] = list(entry.bindings)
    indexes = [index for index, binding in enumerate(bindings) if serves(binding, place.player)]
    index = indexes[place.position] if place.position < len(indexes) else len(bindings)
    old = bindings[index] if index < len(bindings) else None
    if old is not None and new is not None and changed(new, player=old.player) == old:
        return input_map
    kept = []
    if old is not None and old.player is None:
        kept = [changed(old, player=other) for other in range(1, input_map.players + 1) if other != place.player]
    if new is not None:
        kept.append(changed(new, player=place.player if input_map.players > 1 else old.player if old else None))
    bindings[index : index + 1] = sorted(kept, key=lambda binding: binding.player or 0)
    return with_entries(input_map, [changed(entry, bindings=bindings)])


def rebound(input_map: InputMap, place: Place, chosen: Binding | None) -> InputMap:
    """The map with the chosen control in that place, keeping the tuning of what was there. None clears it."""
    entry, old = entry_named(input_map, place.name), binding_at(input_map, place)
    new: AnyBinding | None
    if place.part is not None:
        new = changed(old or blank_keys(entry), **{place.part: chosen.source if chosen else Key.UNIDENTIFIED})
        return replaced(input_map, place, new if new and new.sources else None)
    if chosen is None:
        new = None
    elif isinstance(entry, Action):
        keeps_threshold = isinstance(old, Binding) and pad_axis_of(old) and pad_axis_of(chosen)
        new = changed(chosen, threshold=old.threshold) if keeps_threshold and isinstance(old, Binding) else chosen
        styles = {each.press for each in ([old] if old else served(entry, place.player)) if isinstance(each, Binding)}
        new = changed(new, press=styles.pop() if len(styles) == 1 else Press.HOLD)
    elif isinstance(entry, Axis1):
        axis = pad_axis_of(chosen)
        source = Pad(axis) if axis else MouseAxis.SCROLL_Y if chosen.source in WHEEL_SIGNS else chosen.source
        new = changed(old, source=source) if isinstance(old, Analog) else Analog(source)
    else:
        x, y = LEFT_STICK if pad_axis_of(chosen) in LEFT_STICK else RIGHT_STICK
        new = changed(old, id=None, x=x, y=y) if isinstance(old, Stick) else Stick(None, x, y)
    return replaced(input_map, place, new)


def reset(input_map: InputMap, defaults: InputMap, names: Sequence[str], player: int | None) -> InputMap:
    """The map with these entries' default bindings, for one player or for all."""
    restored = input_map.merged(defaults)
    entries = [entry_named(restored, name) for name in names]
    if player is not None and input_map.players > 1:
        entries = [
            _reset_for(player, entry_named(input_map, entry.name), entry, input_map.players) for entry in entries
        ]
    return with_entries(input_map, entries)


def _reset_for(player: int, current: Entry, default: Entry, players: int) -> Entry:
    def own(entry: Entry, number: int) -> list[AnyBinding]:
        return [changed(binding, player=number) for binding in served(entry, number)]

    everyone = range(1, players + 1)
    if all(own(current, other) == own(default, other) for other in everyone if other != player):
        return default
    bindings = [each for number in everyone for each in own(default if number == player else current, number)]
    return changed(current, bindings=bindings)  # type: ignore[no-any-return]
