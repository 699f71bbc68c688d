"""Keeps a player from unbinding their way out of the menus."""

from __future__ import annotations

from typing import NamedTuple

from floptle_arcade.maps.bindings import DIRECTIONS, Binding, Stick
from floptle_arcade.maps.entries import served
from floptle_arcade.maps.input_map import InputMap, by_name
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.labels import title_of
from floptle_arcade.maps.translation import Translator, gettext_noop
from floptle_arcade.routing.channels import PadChannel, Side, physical, sides_of
from floptle_arcade.routing.contexts import MENU_NAMES

_DIRECTED = {
    "up": gettext_noop("{name} up"),
    "down": gettext_noop("{name} down"),
    "left": gettext_noop("{name} left"),
    "right": gettext_noop("{name} right"),
}


class LockoutError(ValueError):
    """A change would leave the menus without a control that they need. The message is for the player."""


class Way(NamedTuple):
    """One thing that a player must be able to do in a menu, on the keyboard or on a pad."""

    name: str
    direction: str
    on_pad: bool
    player: int


def check(before: InputMap, after: InputMap, gettext: Translator) -> None:
    if not (ways := lost(before, after)):
        return
    name = title_of(by_name(before)[ways[0].name], gettext)
    if ways[0].direction:
        name = gettext(_DIRECTED[ways[0].direction], name=name)
    if ways[0].on_pad:
        raise LockoutError(
            gettext("The menus need a pad control of its own for {name}, so nothing was changed.", name=name)
        )
    raise LockoutError(gettext("The menus need a key of its own for {name}, so nothing was changed.", name=name))


def lost(before: InputMap, after: InputMap) -> list[Way]:
    players = range(1, before.players + 1)
    return sorted(way for player in players for way in _ways(before, player) - _ways(after, player))


def _ways(input_map: InputMap, player: int) -> set[Way]:
    """Each (need, device) that has a control which no other need shares. Pause may share, as it does with Cancel."""
    needs = _controls(input_map, player)
    ways = set()
    for need, sides in needs.items():
        others = {side for other, taken in needs.items() if other not in (need, "Pause") for side in taken}
        shared = {side for side in others if need != "Pause" or side not in needs.get("Cancel", ())}
        for channel, _ in sides - shared:
            if isinstance(channel, Key | PadChannel):
                name, _, direction = need.partition(" ")
                ways.add(Way(name, direction, isinstance(channel, PadChannel), player))
    return ways


def _controls(input_map: InputMap, player: int) -> dict[str, set[Side]]:
    entries, needs = by_name(input_map), dict[str, set[Side]]()

    def add(need: str, sides: list[Side]) -> None:
        needs.setdefault(need, set()).update(physical(side) for side in sides if side.channel is not Key.UNIDENTIFIED)

    for name in MENU_NAMES:
        for binding in served(entries[name], player) if name in entries else ():
            if isinstance(binding, Binding):
                add(name, sides_of(binding.source, (player,)))
            for way in _DIRECTED:
                component, sign = DIRECTIONS[way]
                if way in binding.parts:
                    add(f"{name} {way}", sides_of(binding.parts[way], (player,)))
                elif isinstance(binding, Stick):
                    sides = sides_of(binding.sources[component], (player,))
                    add(f"{name} {way}", [side for side in sides if side.sign == sign])
    return needs
