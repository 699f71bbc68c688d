"""The names of the current map by kind, and what happens when a game asks for another."""

from __future__ import annotations

from floptle_arcade.errors import UnknownNameError, log
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Motion
from floptle_arcade.maps.input_map import InputMap, by_name, name_problem


class Names:
    __slots__ = ("_logged", "actions", "always", "axes1", "axes2", "entries", "map", "motions", "strict")

    def __init__(self, input_map: InputMap, strict: bool) -> None:
        self.strict = strict
        self._logged: set[object] = set()
        self.actions: set[str] = set()  # changed in place, since every reader holds it
        self.use(input_map)

    def use(self, input_map: InputMap) -> None:
        self.map = input_map
        self.entries = by_name(input_map)
        self.actions.clear()
        self.actions.update(action.name for action in input_map.actions)
        self.always = frozenset(action.name for action in input_map.actions if action.always)
        self.axes1 = {axis.name for axis in input_map.axes1}
        self.axes2 = {axis.name for axis in input_map.axes2}
        self.motions: dict[str, Motion] = {motion.name: motion for motion in input_map.motions}

    def check(self, name: str, prefix: str = "") -> bool:
        """Is it an action or an axis? If not, complain."""
        if name not in self.entries:
            self.unknown(name, Action, Axis1, Axis2, prefix=prefix)
        return name in self.entries

    def unknown(self, name: object, *kinds: type, prefix: str = "") -> None:
        if self.strict or name not in self._logged:
            self.complain(name, f"{prefix}{name_problem(self.map, name, *kinds)}")

    def complain(self, name: object, problem: str) -> None:
        """Raise, or when not strict, log once."""
        if self.strict:
            raise UnknownNameError(problem)
        if name not in self._logged:
            self._logged.add(name)
            log.warning("%s", problem)
