"""The fighter layer's memory: a player's recent directions, and the matching of motions against them."""

from __future__ import annotations

import attrs
from pyglet.math import Vec2

from floptle_arcade.errors import brief
from floptle_arcade.maps.entries import Motion

LENGTH = 180
NEUTRAL = 5

_COUNTS_AS = {4: (1, 4, 7), 6: (3, 6, 9), 2: (1, 2, 3), 8: (7, 8, 9)}


def tick_count(count: int, name: str) -> int:
    if not isinstance(count, int) or count < 0:
        raise ValueError(f"{name} counts ticks, so it must be a whole number, 0 or more, not {brief(count)}.")
    return min(count, LENGTH)


@attrs.define
class History:
    """Directions are kept as runs, so a tick in which nothing changes costs nothing."""

    runs: tuple[tuple[int, int], ...] = ((NEUTRAL, 1),)  # (direction, first tick), oldest first
    facing: int = 1
    motions_from: int = 1  # directions before this tick are spent
    consumed: dict[str, int | None] = attrs.Factory(dict)  # the tick of each action's spent press

    def copy(self) -> History:
        return History(self.runs, self.facing, self.motions_from, self.consumed.copy())

    def record(self, tick: int, stick: Vec2) -> None:
        x, y = stick.x * self.facing, stick.y
        direction = NEUTRAL + (x > 0.5) - (x < -0.5) + 3 * ((y > 0.5) - (y < -0.5))
        if direction != self.runs[-1][0]:
            self.runs = (*self.runs[-LENGTH:], (direction, tick))

    def held_ticks(self, direction: int, tick: int) -> int:
        current, first = self.runs[-1]
        return min(LENGTH, tick - first + 1) if current == direction else 0

    def matches(self, motion: Motion, window: int, tick: int) -> bool:
        if not motion.dirs:
            return False
        window = min(window, LENGTH)
        past = self._last(min(LENGTH, window + motion.charge, tick - self.motions_from + 1), tick)
        first, *rest = motion.dirs
        opening = _COUNTS_AS.get(first, (first,)) if motion.diagonal_charge and motion.charge else (first,)
        held = 0
        for index, direction in enumerate(past):
            held = held + 1 if direction in opening else 0
            if held >= max(1, motion.charge) and index >= len(past) - window:
                if _follow(rest, past[index + 1 :], direction, motion.strict):
                    return True
                if not motion.strict:
                    return False  # a later start has only less to work with
        return False

    def _last(self, count: int, tick: int) -> list[int]:
        """The directions of the last `count` ticks, oldest first."""
        newest_first: list[int] = []
        end = tick + 1
        for direction, first in reversed(self.runs):
            if len(newest_first) >= count:
                break
            newest_first += [direction] * min(end - first, count - len(newest_first))
            end = first
        return newest_first[::-1]


def _follow(wanted: list[int], later: list[int], previous: int, strict: bool) -> bool:
    found = 0
    for direction in later:
        if found == len(wanted):
            break
        if direction == wanted[found]:
            found, previous = found + 1, direction
        elif strict and direction != previous:
            return False
    return found == len(wanted)
