"""The fighter layer's reads: buffered presses, numpad directions and motions. They count ticks, never frames."""

from __future__ import annotations

from floptle_arcade.domains.history import LENGTH, NEUTRAL
from floptle_arcade.domains.reads import Reads
from floptle_arcade.errors import brief
from floptle_arcade.maps.entries import Motion
from floptle_arcade.routing.hub import TICK


def _ticks(count: int, name: str) -> int:
    if not isinstance(count, int) or count < 0:
        raise ValueError(f"{name} counts ticks, so it must be a whole number, 0 or more, not {brief(count)}.")
    return min(count, LENGTH)


class FighterReads(Reads):
    __slots__ = ()

    def buffered(self, action: str, within: int = 3) -> bool:
        """Was it pressed in the last `within` ticks, this one included, and not yet consumed?"""
        within = _ticks(within, "within")
        ticks = self._scope.states[TICK]
        pressed_at = ticks.presses[action].last_pass if action in ticks.presses else None
        if pressed_at is None or not self._sees(action) or pressed_at <= self._scope.now.hidden.get(action, 0):
            return self._no(action)
        return ticks.domain.passes - pressed_at < within and self._seat.history.consumed.get(action) != pressed_at

    def consume(self, action: str, within: int = 3) -> bool:
        """Spend a buffered press, for every reader of this player. True if there was one."""
        if not self.buffered(action, within):
            return False
        self._seat.history.consumed[action] = self._scope.states[TICK].presses[action].last_pass
        return True

    def motion(self, name: str, window: int | None = None) -> bool:
        """Were the motion's directions entered within its window, or within this one?"""
        motion = self._names.motions.get(name)
        if motion is None:
            self._names.unknown(name, Motion)
            return False
        window = motion.window if window is None else _ticks(window, "window")
        return self._sees(self._seat.motion_axis) and self._seat.history.matches(motion, window, self._tick())

    def consume_motion(self) -> None:
        """Spend every direction entered before this tick, so that one motion gives one move."""
        if self._sees(self._seat.motion_axis):
            self._seat.history.motions_from = self._tick()

    def dir(self) -> int:
        """The numpad digit of the motion axis: 6 is forward, 4 back, 2 down, 5 neutral."""
        return self._seat.history.runs[-1][0] if self._sees(self._seat.motion_axis) else NEUTRAL

    def dir_held_ticks(self, direction: int) -> int:
        """For how many ticks running, up to now, the direction has been exactly this digit."""
        if direction not in range(1, 10):
            raise ValueError(f"A direction is a numpad digit from 1 to 9, not {brief(direction)}.")
        return self._seat.history.held_ticks(direction, self._tick()) if self._sees(self._seat.motion_axis) else 0

    def set_facing(self, facing: float) -> None:
        """Face right (1) or left (-1), from the next tick on. 0 changes nothing."""
        if facing > 0 or facing < 0:
            self._seat.history.facing = 1 if facing > 0 else -1
            self._seat.turned = self._scope.states[TICK].domain.inbox.busy = True

    def _sees(self, name: str) -> bool:
        sight = self._scope.now.sight
        return sight is None or name in sight

    def _tick(self) -> int:
        return self._scope.states[TICK].domain.passes
