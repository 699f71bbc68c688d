"""When the event that is being dispatched happened, by the system's own stamp and on `time.perf_counter`'s scale."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable, Iterable
from typing import Any

_OLDEST = 10.0  # seconds. An older stamp is from another clock, such as a remote X server's


def from_age(seconds: float) -> float | None:
    return time.perf_counter() - max(seconds, 0.0) if -1 < seconds < _OLDEST else None


def from_milliseconds(stamp: int, now: int) -> float | None:
    """Both wrap round at 32 bits, after 49 days."""
    return from_age(((now - stamp + 2**31) % 2**32 - 2**31) / 1000)


class Stamps:
    """With no system to ask, no event has a time."""

    def __init__(self) -> None:
        self.current: float | None = None

    def time_handlers(self, window: Any, kinds: Iterable[int], read: Callable[..., float | None]) -> None:
        """Stand round pyglet's handlers of these native events. `read` is given what they are."""
        for table in (window._event_handlers, window._view_event_handlers):
            for kind in table.keys() & kinds:
                table[kind] = functools.partial(self._timed, read, table[kind])

    def _timed(self, read: Callable[..., float | None], handler: Callable[..., object], *event: object) -> object:
        outer, self.current = self.current, read(*event)
        try:
            return handler(*event)
        finally:
            self.current = outer
