"""What a simulation has asked this machine to do, such as to play a sound, so that a rollback does not ask twice."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from typing import NamedTuple

from floptle_arcade.state.domain import Domain

_KEPT_TICKS = 64  # more than the longest rollback


class _Call(NamedTuple):
    tick: int
    site: Hashable  # who asked, and for what
    detail: Hashable  # with which arguments


class Once:
    """Going back turns the later calls into credits. A call that finds its credit has been made already."""

    def __init__(self, tick: Domain) -> None:
        self._tick = tick
        self._made: deque[_Call] = deque()
        self._credits: list[_Call] = []  # of the rollback that is under way
        self._unclaimed: list[_Call] = []  # of wrong guesses, which a later correction may yet bear out
        self._rolled_back_from = 0

    def clear(self) -> None:
        self._made.clear()
        self._credits, self._unclaimed = [], []

    def go_back(self, to_tick: int) -> None:
        """Before the clock is set back."""
        self._end_rollback(self._tick.passes + 1)
        self._rolled_back_from = max(self._tick.passes, self._rolled_back_from if self._credits else 0)
        while self._made and self._made[-1].tick > to_tick:
            self._credits.insert(0, self._made.pop())

    def is_new(self, site: Hashable, detail: Hashable = None) -> bool:
        call = _Call(self._tick.passes, site, detail)
        self._end_rollback(call.tick)
        while self._made and self._made[0].tick < call.tick - _KEPT_TICKS:
            self._made.popleft()
        self._made.append(call)
        for credits in (self._credits, self._unclaimed):
            if call in credits:
                credits.remove(call)
                return False
        # A correction may have moved it by a few ticks, or changed its arguments a little.
        moved = (each for each in self._credits if each[1:] == call[1:])
        changed = (each for each in self._credits if each[:2] == call[:2])
        if credit := next(moved, None) or next(changed, None):
            self._credits.remove(credit)
        return credit is None

    def _end_rollback(self, tick: int) -> None:
        if self._credits and tick > self._rolled_back_from:
            self._unclaimed = [each for each in (*self._unclaimed, *self._credits) if each.tick >= tick - _KEPT_TICKS]
            self._credits = []
