"""Bindings that share a control: finding them, settling them, and refusing a change that would lock the menus.

`controls_of` alone says which controls a binding occupies. It answers in physical terms, so Shift overlaps ShiftLeft,
a trigger's button overlaps its axis, and a stick overlaps each of its directions. Two bindings conflict if they have a
control and its modifiers in common, and their names can be live together. A player is locked out when something that
menus need has no control left that is its alone.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Collection, Iterator
from enum import Enum
from typing import NamedTuple

import attrs

from floptle_arcade.maps import starter
from floptle_arcade.maps.bindings import (
    DIRECTIONS,
    AnyBinding,
    Binding,
    Cursor,
    MouseMotion,
    Press,
    Stick,
    VirtualStick,
    changed,
    take_turns,
)
from floptle_arcade.maps.entries import Action, served
from floptle_arcade.maps.input_map import InputMap, by_name, entries_of, entry_named
from floptle_arcade.maps.keys import MODIFIER_OF, Key
from floptle_arcade.maps.labels import title_of
from floptle_arcade.maps.sources import Source
from floptle_arcade.maps.translation import Translator, gettext_noop
from floptle_arcade.rebinding.edits import Place, binding_at, rebound, replaced
from floptle_arcade.routing.channels import PadChannel, Side, physical, sides_of
from floptle_arcade.routing.contexts import DIALOGUE, DIALOGUE_NAMES, MENU_NAMES, ConsumeMode, Context

_SCREENS_ONLY = {*MENU_NAMES, *DIALOGUE_NAMES} - {"Pause"}
_STARTER_NAMES = {entry.name for entry in (*starter.ACTIONS, *starter.AXES1, *starter.AXES2)}
_DIRECTED = {
    "up": gettext_noop("{name} up"),
    "down": gettext_noop("{name} down"),
    "left": gettext_noop("{name} left"),
    "right": gettext_noop("{name} right"),
}
_STICK_DIRECTIONS = {DIRECTIONS[direction]: direction for direction in _DIRECTED}


class OnConflict(Enum):
    """What `confirm_rebind` does when another name has the same control."""

    KEEP_BOTH = "KeepBoth"  # one control does both
    SWAP = "Swap"  # the other name gets the control that this one had
    REPLACE = "Replace"  # the other name loses the control


@attrs.frozen
class Conflict:
    """Another binding on the same control. `slot`, `part` and `player` are as for `start_rebind`."""

    name: str
    slot: int
    part: str | None = None
    player: int = 1


class LockoutError(ValueError):
    """A change would leave the menus without a control that they need. The message is for the player."""


class BoundControl(NamedTuple):
    """One physical control that a binding occupies."""

    side: Side
    modifiers: frozenset[Source]  # what must be held with it. Either Shift counts as Shift
    source: Source  # as the binding spells it
    part: str | None  # of a set of keys
    direction: str | None  # in which it pushes an axis: the part, or for a stick "up", "down", "left" or "right"

    @property
    def chord(self) -> tuple[Side, frozenset[Source]]:
        """Equal for two bindings that one press sets off."""
        return self.side, self.modifiers


class MenuNeed(NamedTuple):
    """One thing that a player must be able to do in a menu, on the keyboard or on a pad."""

    name: str
    direction: str
    on_pad: bool
    player: int


@functools.lru_cache(maxsize=4096)  # each rebind asks about the whole map, several times
def controls_of(binding: AnyBinding, player: int) -> tuple[BoundControl, ...]:
    """The controls that a binding occupies for this player. An unbound part and an on-screen stick have none."""
    return tuple(_controls_of(binding, player))


def _controls_of(binding: AnyBinding, player: int) -> Iterator[BoundControl]:
    modifiers = frozenset(MODIFIER_OF.get(each, each) if isinstance(each, Key) else each for each in binding.requires)
    for index, (part, source) in enumerate(binding.parts.items() or [(None, each) for each in binding.sources]):
        for side in sides_of(source, (player,)) if source is not Key.UNIDENTIFIED else ():
            direction = _STICK_DIRECTIONS[index, side.sign] if isinstance(binding, Stick) else part
            yield BoundControl(physical(side), modifiers, source, part, direction)


def with_the_world(contexts: Collection[Context], defaults: InputMap) -> list[Context]:
    """The contexts, and one for the names that a screen lists and the world reads too, as Pause opens and closes one.

    Nothing says which those are, so all count, but for one that the game itself has put on a control of the world's.
    """
    screens = (each for each in contexts if each.priority >= DIALOGUE.priority or _SCREENS_ONLY & set(each.enabled))
    names = {"Pause", *(name for screen in screens for name in screen.enabled)} - _SCREENS_ONLY
    if own := names - _STARTER_NAMES:
        listed = _SCREENS_ONLY.union(*(each.enabled for each in contexts if each.mode is ConsumeMode.CONSUME))
        chords = {
            entry.name: {
                (control.chord, binding.press if isinstance(binding, Binding) else Press.HOLD)
                for binding in entry.bindings
                for control in controls_of(binding, 1)
            }
            for entry in entries_of(defaults)
        }
        in_world = {chord for name, each in chords.items() if name not in listed for chord in each}
        names -= {name for name in own & listed if in_world & chords.get(name, set())}
    below_all = min((each.priority for each in contexts), default=0) - 1
    return [*contexts, Context("world", below_all, sorted(names), ConsumeMode.PASSTHROUGH)]


def live_together(first: str, second: str, contexts: Collection[Context]) -> bool:
    return bool(_where_live(first, contexts) & _where_live(second, contexts))


def _where_live(name: str, contexts: Collection[Context]) -> set[Context | None]:
    """Where a name is used: under which Consume contexts, and with None, in the open world."""
    listing = [context for context in contexts if name in context.enabled]
    blockers = [context for context in contexts if context.mode is ConsumeMode.CONSUME]
    found: set[Context | None] = set() if listing else {None}
    for context in listing:
        if context.mode is ConsumeMode.CONSUME:
            found.add(context)
        else:
            found |= {None, *(blocker for blocker in blockers if blocker.priority <= context.priority)}
    return found


def find(input_map: InputMap, place: Place, chosen: Binding, contexts: Collection[Context]) -> list[Conflict]:
    """The bindings that would conflict with `chosen` in that place."""
    after = binding_at(rebound(input_map, place, chosen), place)
    assert after is not None
    wanted = {control.chord for control in controls_of(after, place.player) if control.part == place.part}
    found = []
    always = {action.name for action in input_map.actions if action.always}
    everyone = range(1, input_map.players + 1)  # players share the keyboard
    for entry, player in itertools.product(entries_of(input_map), everyone):
        for position, binding in enumerate(served(entry, player)):
            for part in {each.part: None for each in controls_of(binding, player) if each.chord in wanted}:
                own_entry = (entry.name, player) == (place.name, place.player)
                itself = own_entry and (isinstance(entry, Action) or (position, part) == (place.position, place.part))
                if not itself and not take_turns(binding, after):
                    found.append(Conflict(entry.name, position, part, player))
    return [
        each for each in found if always & {place.name, each.name} or live_together(place.name, each.name, contexts)
    ]


def settled(
    input_map: InputMap, place: Place, chosen: Binding, conflicts: list[Conflict], choice: OnConflict
) -> InputMap:
    old = binding_at(input_map, place)
    result = rebound(input_map, place, chosen)
    if choice is OnConflict.KEEP_BOTH:
        return result
    for conflict in reversed(conflicts):  # last first, so that a removal moves no binding still to come
        other = Place(conflict.name, conflict.slot, conflict.part, conflict.player)
        theirs = binding_at(result, other)
        if choice is OnConflict.SWAP and isinstance(old, Stick) and isinstance(theirs, Stick):
            result = replaced(result, other, changed(theirs, id=None, x=old.x, y=old.y))  # one axis cannot name it
        else:
            given = _in_exchange(input_map, place, old, other) if choice is OnConflict.SWAP else None
            result = rebound(result, other, given)
    return result


def _in_exchange(input_map: InputMap, place: Place, old: AnyBinding | None, other: Place) -> Binding | None:
    """The control that the rebound place had, if the other place can hold it."""

    def is_button(where: Place) -> bool:
        return where.part is not None or isinstance(entry_named(input_map, where.name), Action)

    if old is None or isinstance(old, MouseMotion | VirtualStick | Cursor):
        return None
    if isinstance(old, Binding):
        return old if is_button(other) and (other.part is None or not old.modifiers) else None
    if place.part is not None:
        source = old.parts[place.part]
        return Binding(source) if is_button(other) and source is not Key.UNIDENTIFIED else None
    same_kind = type(binding_at(input_map, other)) is type(old) and not old.parts
    return Binding(old.sources[0]) if same_kind else None


def check_menus(before: InputMap, after: InputMap, gettext: Translator) -> None:
    """Raises LockoutError if this change takes from a player something that menus need."""
    if not (lost := lost_needs(before, after)):
        return
    name = title_of(by_name(before)[lost[0].name], gettext)
    if lost[0].direction:
        name = gettext(_DIRECTED[lost[0].direction], name=name)
    if lost[0].on_pad:
        raise LockoutError(
            gettext("The menus need a pad control of its own for {name}, so nothing was changed.", name=name)
        )
    raise LockoutError(gettext("The menus need a key of its own for {name}, so nothing was changed.", name=name))


def lost_needs(before: InputMap, after: InputMap) -> list[MenuNeed]:
    players = range(1, before.players + 1)
    return sorted(need for player in players for need in _needs_met(before, player) - _needs_met(after, player))


def _needs_met(input_map: InputMap, player: int) -> set[MenuNeed]:
    """Those with a control that no other need shares, whatever its modifiers. Pause may share with Cancel."""
    entries, pause, cancel = by_name(input_map), ("Pause", ""), ("Cancel", "")
    sides: dict[tuple[str, str], set[Side]] = {}  # by name and direction
    for name in MENU_NAMES:
        for binding in served(entries[name], player) if name in entries else ():
            for control in controls_of(binding, player):
                if isinstance(binding, Binding) or control.direction in _DIRECTED:
                    sides.setdefault((name, control.direction or ""), set()).add(control.side)
    met = set()
    for need, own in sides.items():
        shared = {side for other, theirs in sides.items() if other not in (need, pause) for side in theirs}
        if need == pause:
            shared -= sides.get(cancel, set())
        for channel, _ in own - shared:
            if isinstance(channel, Key | PadChannel):
                met.add(MenuNeed(*need, isinstance(channel, PadChannel), player))
    return met
