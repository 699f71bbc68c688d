"""Selection and scrolling in a list of rows: a menu's items, a dialogue's choices, a page of the controls screen."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")


class ListModel(Generic[T]):
    """It asks for the rows each time, and is told how many `fit` on the screen, since either may change at any time.

    `pinned` rows at each end can be selected, but stay in place while the rest scroll.
    """

    def __init__(
        self, rows: Callable[[], Sequence[T]], can_select: Callable[[T], bool] = lambda row: True, pinned: int = 0
    ) -> None:
        self.selected = 0
        self.scrolled = 0  # how many rows are out of sight above
        self._rows, self._can_select, self._pinned = rows, can_select, pinned
        self._wheel = 0.0

    def find(self, start: int, direction: int = 1) -> int:
        """The first row from `start` on that can be selected, going round the ends. 0 if there is none."""
        rows = self._rows()
        order = ((start + direction * skipped) % len(rows) for skipped in range(len(rows)))
        return next((index for index in order if self._can_select(rows[index])), 0)

    def move(self, step: int) -> bool:
        """Select the next row down or up. A step of 0 only leaves one that cannot be selected. True if it moved."""
        before, self.selected = self.selected, self.find(self.selected + step, step or 1)
        return self.selected != before

    def scroll_to(self, scrolled: int, fit: int) -> range:
        """As near to there as the ends allow. Returns the scrolling rows that are then on show."""
        count = len(self._rows()) - 2 * self._pinned
        self.scrolled = max(0, min(scrolled, count - fit))
        first = self._pinned + self.scrolled
        return range(first, first + min(fit, count))

    def reveal(self, fit: int, above: int = 0) -> range:
        """Scroll as little as shows the selection, and if there is room, so many rows above it."""
        scrolled, index = self.scrolled, self.selected - self._pinned
        if not self._pinned or 0 <= index < len(self._rows()) - 2 * self._pinned:
            scrolled = max(min(scrolled, index - above), index - fit + 1)
        return self.scroll_to(scrolled, fit)

    def turn_wheel(self, amount: float) -> int:
        """The whole notches that this completes, as a touchpad sends fractions. Turning back starts the count again."""
        if not amount or not math.isfinite(amount):
            return 0
        self._wheel = amount + (self._wheel if self._wheel * amount > 0 else 0)
        whole = math.trunc(self._wheel + math.copysign(1e-9, amount))
        self._wheel -= whole
        return whole

    def reset_wheel(self) -> None:
        self._wheel = 0.0
