"""Linux keeps only a hundred or so events for a reader. A moving stick makes that many within one slow frame."""

from __future__ import annotations

import os
import struct
import threading
from collections import deque

EVENT = struct.Struct("llHHi")  # seconds, microseconds, kind, code, value

_POLL_SECONDS = 0.004
_MOST_EVENTS = 1 << 16  # past this the kernel drops them, and says so


class Inbox:
    """One device's events, which a thread of ours collects while the game is busy."""

    def __init__(self, file: int) -> None:
        self.events: deque[tuple[int, ...]] = deque()
        self.is_lost = False
        self._file = os.dup(file)  # pyglet may close its own at any time, and the number then means another file
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._watch, name="evdev", daemon=True)
        self._thread.start()

    def collect(self) -> None:
        with self._lock:
            while not self.is_lost and len(self.events) < _MOST_EVENTS:
                try:
                    data = os.read(self._file, 64 * EVENT.size)
                except BlockingIOError:
                    return
                except OSError:
                    data = b""
                self.events.extend(EVENT.iter_unpack(data))
                self.is_lost = not data

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self.events.clear()
        os.close(self._file)

    def _watch(self) -> None:
        while not (self._closing.wait(_POLL_SECONDS) or self.is_lost):
            self.collect()
