"""Keeps a player from unbinding their way out of the menus."""

from __future__ import annotations

from floptle_arcade.maps.bindings import DIRECTIONS, Binding, Stick
from floptle_arcade.maps.entries import served
from floptle_arcade.maps.input_map import InputMap, by_name
from floptle_arcade.maps.keys import Key
from floptle_arcade.routing.lines import PadLine, Side, physical, sides_of


class LockoutError(ValueError):
    """A change would leave the menus without a control that they need. The message is for the player."""


def check(before: InputMap, after: InputMap) -> None:
    lost = sorted(
        way for player in range(1, before.players + 1) for way in _ways(before, player) - _ways(after, player)
    )
    if lost:
        raise LockoutError(f"The menus need a {lost[0][1]} of its own for {lost[0][0]}, so nothing was changed.")


def _ways(input_map: InputMap, player: int) -> set[tuple[str, str]]:
    """Each (need, device) that has a control which no other need shares. Pause may share, as it does with Cancel."""
    needs = _controls(input_map, player)
    ways = set()
    for need, sides in needs.items():
        others = {side for other, taken in needs.items() if other not in (need, "Pause") for side in taken}
        shared = {side for side in others if need != "Pause" or side not in needs.get("Cancel", ())}
        for line, _ in sides - shared:
            if isinstance(line, Key | PadLine):
                ways.add((need, "key" if isinstance(line, Key) else "pad control"))
    return ways


def _controls(input_map: InputMap, player: int) -> dict[str, set[Side]]:
    entries, needs = by_name(input_map), dict[str, set[Side]]()

    def add(need: str, sides: list[Side]) -> None:
        needs.setdefault(need, set()).update(physical(side) for side in sides if side.line is not Key.UNIDENTIFIED)

    for name in ("Confirm", "Cancel", "Pause", "Navigate"):
        for binding in served(entries[name], player) if name in entries else ():
            if isinstance(binding, Binding):
                add(name, sides_of(binding.source, (player,)))
            for way in ("up", "down", "left", "right"):
                component, sign = DIRECTIONS[way]
                if way in binding.parts:
                    add(f"{name} {way}", sides_of(binding.parts[way], (player,)))
                elif isinstance(binding, Stick):
                    sides = sides_of(binding.sources[component], (player,))
                    add(f"{name} {way}", [side for side in sides if side.sign == sign])
    return needs
