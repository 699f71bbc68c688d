"""The mouse: buttons, wheel, travel and the pointer's place."""

from __future__ import annotations

import sys
from typing import Any

from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.routing.raw import RawInput

BUTTONS = {
    1: MouseButton.LEFT,
    2: MouseButton.MIDDLE,
    4: MouseButton.RIGHT,
    8: MouseButton.BACK,
    16: MouseButton.FORWARD,
}


class Mouse:
    """A fast mouse moves many times a frame, so motion is summed until something else happens."""

    __slots__ = ("_raw", "_window", "dx", "dy", "moved", "trusts_deltas", "x", "y")

    def __init__(self, window: Any, raw: RawInput) -> None:
        self._window = window
        self._raw = raw
        self.trusts_deltas = sys.platform == "linux"  # elsewhere, HiDPI scales them inconsistently
        self.x: float | None = None
        self.y = self.dx = self.dy = 0.0
        self.moved = False

    def move(self, x: float, y: float, dx: float, dy: float) -> None:
        if not self.trusts_deltas and self.x is not None and not self.is_exclusive():
            dx, dy = x - self.x, y - self.y
        self.x, self.y = x, y
        self.dx += dx
        self.dy += dy
        self.moved = True

    def is_exclusive(self) -> bool:
        return bool(
            getattr(self._window, "_mouse_exclusive", False) or getattr(self._window, "_exclusive_mouse", False)
        )

    def flush(self, travel: bool) -> None:
        dx, dy = self.dx, self.dy
        self.dx = self.dy = 0.0
        self.moved = False
        if travel:
            self._raw.move_mouse(dx, dy)
        if self.x is not None and not self.is_exclusive():
            width, height = self._window.get_size()
            self._raw.move_pointer(2 * self.x / max(width, 1) - 1, 2 * self.y / max(height, 1) - 1)
