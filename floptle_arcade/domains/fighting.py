"""The fighter layer as one reader sees it: buffers, motions and the history, less what its context hides."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from floptle_arcade.domains import matching
from floptle_arcade.domains.domain import Domain
from floptle_arcade.domains.history import LENGTH, NEUTRAL, tick_count
from floptle_arcade.domains.names import Names
from floptle_arcade.domains.scope import Scope
from floptle_arcade.domains.seat import Seat
from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.maps.entries import Action, Motion
from floptle_arcade.routing.edges import TICK


@attrs.frozen
class MotionMatch:
    """A motion that was entered: its first step `began` so many ticks ago, and its last step `ended` it."""

    name: str
    began: int
    ended: int


@attrs.frozen
class Moment:
    """One tick of a player's history: the numpad direction, and the actions pressed in it, in alphabetical order."""

    dir: int
    presses: tuple[str, ...] = ()


class Fighting:
    __slots__ = ("_names", "_scope", "_seat", "_tick")

    def __init__(self, seat: Seat, scope: Scope, names: Names, tick: Domain) -> None:
        self._seat, self._scope, self._names, self._tick = seat, scope, names, tick

    def buffered(self, action: str | Sequence[str], within: int, apart: int, release: bool, spend: bool) -> bool:
        within, history, now = tick_count(within, "within"), self._seat.history, self._tick.passes
        spent = history.consumed_releases if release else history.consumed
        if isinstance(action, str):
            then = self._latest(action, release)
            if then is None or history.age(then, now) >= within or spent.get(action) == then:
                return False
            if spend:
                spent[action] = then
            return True
        apart, actions = tick_count(apart, "apart"), checks.listed(action)
        if not actions:
            raise ValueError('Name an action, or several that go together, such as ["Light", "Heavy"].')
        latest = {name: self._latest(name, release) or 0 for name in actions}
        if max(latest.values()) - min(latest.values()) > apart:
            return False
        if not all(then and self.buffered(name, within, 0, release, False) for name, then in latest.items()):
            return False
        if spend:
            spent.update(latest)
        return True

    def press_age(self, action: str) -> int | None:
        then = self._latest(action, release=False)
        age = LENGTH if then is None else self._seat.history.age(then, self._tick.passes)
        return age if age < LENGTH else None

    def find(self, name: str, window: int | None) -> tuple[int, int] | None:
        motion = self._names.motions.get(name)
        if motion is None:
            self._names.unknown(name, Motion)
            return None
        window = motion.window if window is None else tick_count(window, "window")
        return matching.find(self._seat.history, motion, window, self._tick.passes) if self._sees_directions() else None

    def best_motion(self, names: str | Sequence[str], window: int | None) -> MotionMatch | None:
        found = {name: ticks for name in checks.listed(names) if (ticks := self.find(name, window))}
        if not found:
            return None
        best = max(found, key=lambda name: len(self._names.motions[name].dirs))
        return MotionMatch(best, *(self._seat.history.age(then, self._tick.passes) for then in found[best]))

    def consume_motion(self, keep_charge: bool) -> None:
        if self._sees_directions():
            history = self._seat.history
            history.motions_from = self._tick.passes
            if not keep_charge:
                history.charges_from = self._tick.passes

    def freeze(self, ticks: int) -> None:
        if tick_count(ticks, "ticks") != ticks:
            raise ValueError(f"A freeze lasts at most {LENGTH} ticks, not {brief(ticks)}. To go on, ask again later.")
        self._seat.history.freeze(ticks, self._tick.passes)

    def dir(self) -> int:
        return self._seat.history.runs[-1][0] if self._sees_directions() else NEUTRAL

    def dir_held_ticks(self, direction: int) -> int:
        if direction not in range(1, 10):
            raise ValueError(f"A direction is a numpad digit from 1 to 9, not {brief(direction)}.")
        return self._seat.history.held_ticks(direction, self._tick.passes) if self._sees_directions() else 0

    def history(self, ticks: int) -> list[Moment]:
        now, sees = self._tick.passes, self._sees_directions()
        pressed: dict[int, list[str]] = {}
        for action, presses in sorted(self._scope.states[TICK].presses.items()):
            for then in presses.recent:
                if self._shows(action, then):
                    pressed.setdefault(then, []).append(action)
        return [
            Moment(direction if sees else NEUTRAL, tuple(pressed.get(then, ())))
            for direction, first, last in self._seat.history.since(now - tick_count(ticks, "ticks") + 1, now)
            for then in range(first, last + 1)
        ]

    def _latest(self, action: str, release: bool) -> int | None:
        """The tick of the action's latest press or release, if this reader may know of it."""
        presses = self._scope.states[TICK].presses.get(action)
        then = None if presses is None else presses.last_release if release else presses.last_pass
        if then is not None and self._shows(action, then):
            return then
        if action not in self._names.actions:
            self._names.unknown(action, Action)
        return None

    def _shows(self, action: str, then: int) -> bool:
        state = self._scope.now
        return (state.sight is None or action in state.sight) and then > state.hidden.get(action, 0)

    def _sees_directions(self) -> bool:
        sight = self._scope.now.sight
        return sight is None or self._seat.motion_axis in sight
