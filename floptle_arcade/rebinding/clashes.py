"""Keeps an update's new defaults off the controls that a player has taken for something else."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import attrs

from floptle_arcade.maps.bindings import AnyBinding, take_turns
from floptle_arcade.maps.entries import Action, Entry, served
from floptle_arcade.maps.input_map import InputMap, by_name, entries_of
from floptle_arcade.maps.keys import MODIFIER_OF, Key
from floptle_arcade.maps.sources import Source
from floptle_arcade.maps.stock_names import DIALOGUE_NAMES, MENU_NAMES
from floptle_arcade.maps.text import source_text
from floptle_arcade.rebinding import edits, lockout
from floptle_arcade.rebinding.conflicts import live_together, with_the_world
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.routing.contexts import Context
from floptle_arcade.routing.lines import Side, physical, sides_of

# A profile is loaded before any menu has opened, so the stock contexts are not on the stack to be asked.
_STOCK = (
    Context("menu", enabled=tuple(MENU_NAMES)),
    Context("dialogue", enabled=tuple(DIALOGUE_NAMES)),
)


@attrs.frozen(order=True)
class Shared:
    """The player put `name` on `control` while `other` was on it, so that is no news to them."""

    name: str
    control: str
    other: str


class Clash(NamedTuple):
    """A default binding of `name` is on a control that the player gave to `taker`."""

    name: str
    taker: str
    withheld: bool  # if not, the menus need it, and the control does both


class _Use(NamedTuple):
    place: Place
    binding: AnyBinding
    source: Source
    grip: tuple[Side, frozenset[Source]]  # the control, and what must be held with it


def shared_in(input_map: InputMap, defaults: InputMap) -> set[Shared]:
    return {_shared(taken, other) for taken, other, _ in _overlaps(input_map, defaults)}


def withhold(
    input_map: InputMap, defaults: InputMap, known: Collection[Shared], contexts: Collection[Context]
) -> tuple[InputMap, list[Clash]]:
    """The map without the default bindings that have come to lie on the player's controls, and which those are."""
    contexts = with_the_world([*contexts, *_STOCK], defaults)
    always = {action.name for action in input_map.actions if action.always}
    takers = {
        other.place: taken.place.name
        for taken, other, is_default in _overlaps(input_map, defaults)
        if is_default
        and _shared(taken, other) not in known
        and not take_turns(taken.binding, other.binding)
        and (
            always & {taken.place.name, other.place.name} or live_together(taken.place.name, other.place.name, contexts)
        )
    }
    found = []
    for place in sorted(takers, key=lambda place: -place.position):  # so that a removal moves none still to come
        without = edits.rebound(input_map, place, None)
        needed = place.name in MENU_NAMES and lockout.lost(input_map, without)
        input_map = input_map if needed else without
        found.append(Clash(place.name, takers[place], withheld=not needed))
    return input_map, sorted(set(found))


def _shared(taken: _Use, other: _Use) -> Shared:
    return Shared(taken.place.name, source_text(taken.source), other.place.name)


def _overlaps(input_map: InputMap, defaults: InputMap) -> Iterator[tuple[_Use, _Use, bool]]:
    """Each control that the player chose, with each other use of it, and whether that one is a default."""
    given = by_name(defaults)
    by_grip, chosen = defaultdict(list), dict[_Use, None]()
    if all(given.get(entry.name) == entry for entry in entries_of(input_map)):
        return
    for entry in entries_of(input_map):
        default = given.get(entry.name, entry)
        if default != entry:
            own = {(use.place.player, use.place.part, use.grip) for use in _uses(default, input_map.players)}
            uses = _uses(entry, input_map.players)
            chosen |= {use: None for use in uses if (use.place.player, use.place.part, use.grip) not in own}
    for entry in entries_of(input_map):
        for use in _uses(entry, input_map.players):
            by_grip[use.grip].append(use)
    entries = by_name(input_map)
    for taken in chosen:
        name, _, _, player = taken.place
        for other in by_grip[taken.grip]:
            same_action = isinstance(entries[name], Action) and (name, player) == (other.place.name, other.place.player)
            if other.place != taken.place and not same_action:
                yield taken, other, other not in chosen


def _uses(entry: Entry, players: int) -> Iterator[_Use]:
    for player in range(1, players + 1):
        for position, binding in enumerate(served(entry, player)):
            held = frozenset(MODIFIER_OF.get(key, key) if isinstance(key, Key) else key for key in binding.requires)
            for part, source in binding.parts.items() or [(None, source) for source in binding.sources]:
                for side in sides_of(source, (player,)) if source is not Key.UNIDENTIFIED else ():
                    yield _Use(Place(entry.name, position, part, player), binding, source, (physical(side), held))
