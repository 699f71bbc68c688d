"""The fighter layer's memory: a player's recent directions, what has been spent, and which ticks were frozen."""

from __future__ import annotations

import attrs
from pyglet.math import Vec2

from floptle_arcade.errors import brief
from floptle_arcade.routing.feeds import is_snapped_diagonal

LENGTH = 180
NEUTRAL = 5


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
    consumed_releases: dict[str, int | None] = attrs.Factory(dict)
    charges_from: int = 1  # directions before this tick are no part of a charge
    freezes: tuple[tuple[int, int], ...] = ()  # (first tick, last tick), oldest first; the last may be yet to come
    skipped: int = 0  # the latest tick that a pause left out

    def copy(self) -> History:
        spent = self.consumed.copy(), self.consumed_releases.copy()
        return History(self.runs, self.facing, self.motions_from, *spent, self.charges_from, self.freezes, self.skipped)

    def record(self, tick: int, stick: Vec2) -> None:
        x, y = stick.x * self.facing, stick.y
        edge = 0.0 if is_snapped_diagonal(x, y) and x * x + y * y > 0.25 else 0.5
        direction = NEUTRAL + (x > edge) - (x < -edge) + 3 * ((y > edge) - (y < -edge))
        if direction != self.runs[-1][0]:
            self.runs = (*self.runs[-LENGTH:], (direction, tick))

    def skip(self, tick: int) -> None:
        """Leave out the tick that is about to begin, by moving all that came before it one tick later."""
        self.skipped = tick
        self.runs = tuple((direction, first + 1) for direction, first in self.runs)
        self.freezes = tuple((first + 1, last + 1) for first, last in self.freezes)
        self.motions_from += 1
        self.charges_from += 1

    def freeze(self, count: int, tick: int) -> None:
        """So many ticks after this one will age nothing, whatever was asked before."""
        oldest = self.oldest_within(LENGTH, tick)
        spans = [(first, min(last, tick)) for first, last in self.freezes if first <= tick and last >= oldest]
        if count:
            first = spans.pop()[0] if spans and spans[-1][1] == tick else tick + 1
            spans.append((first, tick + count))
        self.freezes = tuple(spans)

    def age(self, then: int, tick: int) -> int:
        """How many ticks have followed that one, without the frozen ones."""
        age = tick - then
        for first, last in self.freezes:
            age -= max(0, min(last, tick) - max(first - 1, then))
        return age

    def oldest_within(self, window: int, tick: int) -> int:
        """The first tick whose age is less than `window`."""
        oldest = tick - window + 1
        for first, last in reversed(self.freezes):
            if min(last, tick) >= max(first, oldest):
                oldest -= min(last, tick) - first + 1
        return oldest

    def held_ticks(self, direction: int, tick: int) -> int:
        current, first = self.runs[-1]
        return min(LENGTH, tick - first + 1) if current == direction else 0

    def since(self, oldest: int, tick: int) -> list[tuple[int, int, int]]:
        """The runs from that tick on, oldest first, as (direction, first tick, last tick)."""
        found = []
        for direction, first in reversed(self.runs):
            if tick < oldest:
                break
            if first <= tick:
                found.append((direction, max(first, oldest), tick))
            tick = min(tick, first - 1)
        return found[::-1]
