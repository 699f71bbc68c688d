"""Which other names a binding would clash with, and the three ways to settle that."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator
from enum import Enum

import attrs

from floptle_arcade.maps import starter
from floptle_arcade.maps.bindings import (
    AnyBinding,
    Binding,
    MouseMotion,
    Press,
    Stick,
    VirtualStick,
    changed,
    take_turns,
)
from floptle_arcade.maps.entries import Action, served
from floptle_arcade.maps.input_map import InputMap, entries_of, entry_named
from floptle_arcade.maps.keys import MODIFIER_OF, Key
from floptle_arcade.maps.sources import Source
from floptle_arcade.rebinding.edits import Place, binding_at, rebound, replaced
from floptle_arcade.routing.channels import Side, physical, sides_of
from floptle_arcade.routing.contexts import DIALOGUE, DIALOGUE_NAMES, MENU_NAMES, ConsumeMode, Context

_SCREENS_ONLY = {*MENU_NAMES, *DIALOGUE_NAMES} - {"Pause"}
_STARTER_NAMES = {entry.name for entry in (*starter.ACTIONS, *starter.AXES1, *starter.AXES2)}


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


def with_the_world(contexts: Collection[Context], defaults: InputMap) -> list[Context]:
    """The contexts, and one for the names that a screen lists and the world reads too, as Pause opens and closes one.

    Nothing says which those are, so all count, but for one that the game itself has put on a control of the world's.
    """
    screens = (each for each in contexts if each.priority >= DIALOGUE.priority or _SCREENS_ONLY & set(each.enabled))
    names = {"Pause", *(name for screen in screens for name in screen.enabled)} - _SCREENS_ONLY
    if own := names - _STARTER_NAMES:
        listed = _SCREENS_ONLY.union(*(each.enabled for each in contexts if each.mode is ConsumeMode.CONSUME))
        grips = {
            entry.name: {
                (side, frozenset(held), getattr(binding, "press", Press.HOLD))
                for binding in entry.bindings
                for _, (sides, held) in _uses(binding, 1)
                for side in sides
            }
            for entry in entries_of(defaults)
        }
        worlds = {grip for name, each in grips.items() if name not in listed for grip in each}
        names -= {name for name in own & listed if worlds & grips.get(name, set())}
    below_all = min((each.priority for each in contexts), default=0) - 1
    return [*contexts, Context("world", below_all, sorted(names), ConsumeMode.PASSTHROUGH)]


def live_together(first: str, second: str, contexts: Collection[Context]) -> bool:
    return bool(_scenes(first, contexts) & _scenes(second, contexts))


def _scenes(name: str, contexts: Collection[Context]) -> set[Context | None]:
    """Where a name is used: under which Consume contexts, and with None, in the open world."""
    listing = [context for context in contexts if name in context.enabled]
    walls = [context for context in contexts if context.mode is ConsumeMode.CONSUME]
    scenes: set[Context | None] = set() if listing else {None}
    for context in listing:
        if context.mode is ConsumeMode.CONSUME:
            scenes.add(context)
        else:
            scenes |= {None, *(wall for wall in walls if wall.priority <= context.priority)}
    return scenes


def find(input_map: InputMap, place: Place, chosen: Binding, contexts: Collection[Context]) -> list[Conflict]:
    after = binding_at(rebound(input_map, place, chosen), place)
    assert after is not None
    wanted = dict(_uses(after, place.player))[place.part]
    found = []
    always = {action.name for action in input_map.actions if action.always}
    everyone = range(1, input_map.players + 1)  # players share the keyboard
    for entry, player in itertools.product(entries_of(input_map), everyone):
        for position, binding in enumerate(served(entry, player)):
            for part, (sides, held) in _uses(binding, player):
                own_entry = (entry.name, player) == (place.name, place.player)
                itself = own_entry and (isinstance(entry, Action) or (position, part) == (place.position, place.part))
                if not itself and sides & wanted[0] and held == wanted[1] and not take_turns(binding, after):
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

    if old is None or isinstance(old, MouseMotion | VirtualStick):
        return None
    if isinstance(old, Binding):
        return old if is_button(other) and (other.part is None or not old.modifiers) else None
    if place.part is not None:
        source = old.parts[place.part]
        return Binding(source) if is_button(other) and source is not Key.UNIDENTIFIED else None
    same_kind = type(binding_at(input_map, other)) is type(old) and not old.parts
    return Binding(old.sources[0]) if same_kind else None


def _uses(binding: AnyBinding, player: int) -> Iterator[tuple[str | None, tuple[set[Side], set[Source]]]]:
    """For each part of a binding: the controls that it takes, and what must be held with them."""

    def sides(sources: list[Source]) -> set[Side]:
        real = [source for source in sources if source is not Key.UNIDENTIFIED]
        return {physical(side) for source in real for side in sides_of(source, (player,))}

    for part, source in binding.parts.items():
        yield part, (sides([source]), set())
    if not binding.parts:
        held = {MODIFIER_OF.get(each, each) if isinstance(each, Key) else each for each in binding.requires}
        yield None, (sides(binding.sources), held)
