"""Chooses which of a player's inputs go in a packet.

While all that is unacknowledged is small, all of it goes each time, and no loss costs anything. Otherwise the newest
go, each several times over, and older ones only when the other end reports a gap.
"""

from __future__ import annotations

import bisect
from collections.abc import Callable

from floptle_arcade.netplay.packets import Ack, Run

WINDOW = 200  # inputs beyond the last that was acknowledged

_LEAST_TIMES = 3  # that an input is sent


class Outbox:
    def __init__(self, player: int, inputs: Callable[[int, int], list[bytes]], usual_bytes: int) -> None:
        self.acknowledged = 0
        self._player, self._inputs, self._usual_bytes = player, inputs, usual_bytes
        self._gap = self._sent = 0

    def hear(self, ack: Ack) -> None:
        if ack.received >= self.acknowledged:
            self.acknowledged, self._gap = ack.received, ack.gap

    def runs(self, made: int, room: int) -> list[Run]:
        oldest = self.acknowledged
        end = min(made, oldest + WINDOW)
        if oldest >= end:
            return []
        if (whole := self._run(oldest, end)).size <= min(room, self._usual_bytes):
            self._sent = end
            return [whole]
        unsent, share = min(max(self._sent, oldest), end - 1), room * 2 // 3
        end = self._sent = self._furthest_end(unsent, end, share)
        start = min(
            self._earliest_start(oldest, unsent, end, min(share, self._usual_bytes)),
            self._earliest_start(max(oldest, unsent + 1 - _LEAST_TIMES), unsent, end, share),
        )
        newest = self._run(start, end)
        if not self._gap or start == oldest:
            return [newest]
        missing = self._run(oldest, self._furthest_end(oldest, min(oldest + self._gap, start), room - newest.size))
        return [missing, newest] if missing.size + newest.size <= room else [missing]

    def _run(self, start: int, end: int) -> Run:
        return Run.of(self._player, start, self._inputs(start, end))

    def _furthest_end(self, start: int, end: int, room: int) -> int:
        """At least one input goes, whatever its size."""
        return start + 1 + bisect.bisect(range(start + 2, end + 1), room, key=lambda each: self._run(start, each).size)

    def _earliest_start(self, earliest: int, latest: int, end: int, room: int) -> int:
        starts = range(latest - 1, earliest - 1, -1)
        return latest - bisect.bisect(starts, room, key=lambda each: self._run(each, end).size)
