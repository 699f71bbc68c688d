"""The time by which press styles and the snap-back filter go. It is real time, since it measures fingers.

Both domains must see the same edges, so there is one clock. Ticks move it, which makes it the same at any frame rate.
Frames move it only while no ticks come.
"""

from __future__ import annotations

from collections.abc import Callable

SLACK = 1e-9  # 24 ticks of 1/60 s are 0.4 s, however the sum was rounded

_PATIENCE = 1.5  # ticks
_LONGEST_STEP = 2.0  # seconds: waking from sleep must not fire an hour's turbo


class AlarmClock:
    __slots__ = ("_owed", "_paid", "_slowness", "_tick", "_ticked", "_wake", "alarms", "is_needed", "now")

    def __init__(self, wake: Callable[[], None]) -> None:
        self.is_needed = False  # most maps have nothing that it times
        self.now = 0.0
        self.alarms: dict[Callable[[], None], float] = {}
        self._wake = wake
        self._slowness = 1.0  # real seconds to a game second
        self._tick = 0.0
        self._ticked = False  # since the last frame
        self._owed = self._paid = 0.0  # the frames' time since the last tick, and how much of it has been counted

    def tick(self, dt: float) -> None:
        self._tick = dt * self._slowness
        self._advance(max(0.0, self._tick - self._paid))
        self._ticked, self._owed, self._paid = True, 0.0, 0.0

    def frame(self, dt: float, real_dt: float) -> None:
        self._slowness = real_dt / dt if dt and real_dt else 1.0
        ticked, self._ticked = self._ticked, False
        if not ticked:
            self._owed += real_dt
            if self._owed > _PATIENCE * self._tick or not dt:
                self._advance(self._owed - self._paid)
                self._paid = self._owed

    def _advance(self, seconds: float) -> None:
        until, alarms = self.now + min(seconds, _LONGEST_STEP), self.alarms
        while alarms and alarms[ring := min(alarms, key=alarms.__getitem__)] <= until:
            self.now = alarms.pop(ring)
            ring()
            self._wake()
        self.now = until
