"""The mouse's travel, and the pointer's place."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any

from floptle_arcade.maps.sources import MouseButton

BUTTONS = {
    1: MouseButton.LEFT,
    2: MouseButton.MIDDLE,
    4: MouseButton.RIGHT,
    8: MouseButton.BACK,
    16: MouseButton.FORWARD,
}


class Mouse:
    """A fast mouse moves many times a frame, so its motions wait here until something else happens."""

    def __init__(self, window: Any) -> None:
        self.motions: list[Sequence[Any]] = []  # each is an event: its name, x, y, dx, dy
        self.place: tuple[float, float] | None = None
        self.inside = True
        self.trusts_deltas = sys.platform == "linux"  # elsewhere, HiDPI scales them inconsistently
        self._window = window
        self._exclusive_flag = "_exclusive_mouse" if hasattr(window, "_exclusive_mouse") else "_mouse_exclusive"

    def is_exclusive(self) -> bool:
        return bool(getattr(self._window, self._exclusive_flag, False))

    def take_travel(self, exclusive: bool) -> tuple[float, float]:
        """Sum the waiting motions. An exclusive mouse has travel but no place."""
        before, travel_x, travel_y = self.place, 0.0, 0.0
        for _, x, y, dx, dy in self.motions:  # noqa: B007
            travel_x += dx
            travel_y += dy
        self.motions.clear()
        self.place = None if exclusive else (x, y)
        if before and self.place and not self.trusts_deltas:
            return x - before[0], y - before[1]
        return travel_x, travel_y
