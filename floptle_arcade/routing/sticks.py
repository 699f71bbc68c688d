"""What a stick's options do to its tilt."""

from __future__ import annotations

import math

from floptle_arcade.routing.clock import Clock

_FLICKED = 0.5  # a tilt from which a stick can rebound
_DELIBERATE = 0.85  # further than a spring throws it
_REBOUND_SECONDS = 0.1
# A snapped diagonal is steeper than 45 degrees by this share: too little to see, finer than any stick can report, and
# enough to outlast the wire's rounding. So a peer, who has the value and not the binding, knows that it was snapped.
_MARK = 2**-21


def snapped(x: float, y: float, directions: int) -> tuple[float, float]:
    """The same length, in the nearest of so many directions."""
    sector = math.tau / directions
    angle, length = round(math.atan2(y, x) / sector) * sector, math.hypot(x, y)
    x, y = round(math.cos(angle), 15) * length, round(math.sin(angle), 15) * length
    return (x * (1 - _MARK / 2), y * (1 + _MARK / 2)) if x and y else (x, y)


def is_snapped_diagonal(x: float, y: float) -> bool:
    """Did `snapped` give this direction, whatever has scaled it since?"""
    return abs(abs(y) - abs(x) * (1 + _MARK)) < abs(x) * _MARK / 2


class Rebound:
    """Knows when a stick that was let go is swinging past the centre."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._way = (0.0, 0.0)  # in which it was last pushed
        self._let_go_at: float | None = -math.inf  # None while it is pushed
        # X and Y arrive one by one, so a diagonal that is let go seems at first to be pushed another way.
        self._way_before, self._turned_at = self._way, -math.inf

    def moved(self, x: float, y: float) -> None:
        now, was_pushed = self._clock.now, self._let_go_at is None
        if was_pushed and _along(self._way, x, y) < _FLICKED:
            self._let_go_at = now
        if (length := math.hypot(x, y)) >= _FLICKED and not self.includes(x, y):
            if now != self._turned_at:
                self._way_before, self._turned_at = self._way if was_pushed else (0.0, 0.0), now
            self._way, self._let_go_at = (x / length, y / length), None

    def includes(self, x: float, y: float) -> bool:
        if self._let_go_at is None or self._clock.now - self._let_go_at >= _REBOUND_SECONDS:
            return False
        ways = (self._way, self._way_before) if self._let_go_at == self._turned_at else (self._way,)
        return (length := math.hypot(x, y)) < _DELIBERATE and any(_along(way, x, y) < -length / 2 for way in ways)


def _along(way: tuple[float, float], x: float, y: float) -> float:
    return x * way[0] + y * way[1]
