"""What a game reads of its machine, such as the time and the screen's size: written down, and given back.

Each reading is a whole number. A recording holds its changes, by how many reads into the frame they came. So a game
that has since been changed to read more or less often is out for one frame at most. Clocks are kept to the millisecond,
since finer ones would fill the file with noise.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from enum import IntEnum

from floptle_arcade.replay.steps import Clock, Reading, Step


class Source(IntEnum):
    """The file holds these numbers."""

    TIME, MONOTONIC, PERF_COUNTER, PROCESS_TIME = range(4)
    ZONE = 4  # seconds east of Greenwich
    DISPLAY_WIDTH, DISPLAY_HEIGHT, WINDOW_WIDTH, WINDOW_HEIGHT = range(5, 9)


CLOCKS = (Source.TIME, Source.MONOTONIC, Source.PERF_COUNTER, Source.PROCESS_TIME)

_MOST_READS = 20_000  # in one frame. After that, the game must be waiting for the time to pass


class Readings:
    def __init__(self, values: Mapping[int, int]) -> None:
        self.values = dict(values)
        self._reads: dict[int, int] = {}  # in this frame
        self._last: dict[int, tuple[int, int]] = {}  # of each clock, in milliseconds and as the game was given it

    def read(self, source: int, real: int) -> int:
        """What the game is to be told, where this machine says `real`."""
        raise NotImplementedError

    def next_frame(self) -> None:
        self._reads.clear()

    def skips_sleep(self, seconds: float) -> bool:
        return False

    def microseconds(self, clock: int, real: int) -> int:
        """No two are equal, since a game may divide by their difference."""
        now = self.read(clock, real)
        before, given = self._last.get(clock, (now, -1))
        given = max(now * 1000, given + 1) if now >= before else now * 1000
        self._last[clock] = now, given
        return given

    def _count(self, source: int) -> int:
        count = self._reads[source] = self._reads.get(source, 0) + 1
        return count


class RecordedReadings(Readings):
    def __init__(self, values: Mapping[int, int]) -> None:
        super().__init__(values)
        self.add: Callable[[Step], None] = lambda step: None

    def read(self, source: int, real: int) -> int:
        count, change = self._count(source), real - self.values.get(source, 0)
        if change or count == 1:
            self.values[source] = real
            self.add(Reading(source, count, change))
        return real


class MadeUpReadings(RecordedReadings):
    """A Playtest's: its clocks move only as its frames go by, or as the game sleeps."""

    def __init__(self, values: Mapping[int, int]) -> None:
        super().__init__(values)
        self.seconds = 0.0
        self._start = dict(values)

    def read(self, source: int, real: int) -> int:
        if source in CLOCKS:
            self.seconds += 0.001 * (self._reads.get(source, 0) > _MOST_READS)
            real = self._start.setdefault(source, real) + round(self.seconds * 1000)
        return super().read(source, real)

    def skips_sleep(self, seconds: float) -> bool:
        self.seconds += max(seconds, 0)
        return seconds >= 0


class ReplayedReadings(Readings):
    """It has its own way through the file, which it takes only if the game reads."""

    def __init__(self, values: Mapping[int, int], steps: Iterator[Step], has_begun: bool) -> None:
        super().__init__(values)
        self.has_begun = has_begun  # `record=` misses what the game read before its first View
        self._steps = steps
        self._frame, self._loaded, self._seconds, self._next_dt = 0, -1, 0.0, 0.0
        self._due: dict[int, deque[Reading]] = defaultdict(deque)
        self._given: dict[int, tuple[int, float]] = {}  # the frame and the time of each one's last change

    def next_frame(self) -> None:
        super().next_frame()
        self._frame += 1

    def read(self, source: int, real: int) -> int:
        if not self.has_begun:
            return self.values.get(source, real)
        self._load()
        count, due = self._count(source), self._due[source]
        while due and due[0].read <= count:
            self._apply(due.popleft())
        if source in CLOCKS:
            return self._clock(source, real)
        return self.values[source] if self._given.get(source, (-1,))[0] == self._frame else real

    def going_on(self, real_clocks: Mapping[int, int]) -> MadeUpReadings:
        """For a Playtest that plays on after the recording's end."""
        self._load()
        self._apply_all()
        readings = MadeUpReadings({each: self._clock(each, real) for each, real in real_clocks.items()})
        vars(readings).update(values=self.values, _reads=self._reads, _last=self._last)
        return readings

    def _clock(self, source: int, real: int) -> int:
        """One that the recorded game did not read just now has gone on with the frames."""
        since = self._given.get(source, (0, 0.0))[1]
        return self.values.setdefault(source, real) + round((self._seconds - since) * 1000)

    def _load(self) -> None:
        while self._loaded < self._frame:
            self._apply_all()
            self._loaded, self._seconds = self._loaded + 1, self._seconds + self._next_dt
            for step in self._steps:
                if isinstance(step, Clock):
                    self._next_dt = step.dt
                    break
                if isinstance(step, Reading):
                    self._due[step.source].append(step)

    def _apply_all(self) -> None:
        for due in self._due.values():
            while due:
                self._apply(due.popleft())

    def _apply(self, step: Reading) -> None:
        self.values[step.source] = self.values.get(step.source, 0) + step.change
        self._given[step.source] = self._loaded, self._seconds
