"""Selection and scrolling, for every widget: a menu or a grid, a dialogue's answers, a page of controls, a keyboard."""

from __future__ import annotations

import bisect
import math
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")


class ListModel(Generic[T]):
    """It asks for the items each time, and is told the room on the screen, since either may change at any time.

    Each item is a row, unless `rows` says which lie side by side. `pinned` rows at each end can be selected, but stay
    in place while the rest scroll.
    """

    def __init__(
        self,
        items: Callable[[], Sequence[T]],
        can_select: Callable[[T], bool] = lambda item: True,
        *,
        rows: Callable[[], Sequence[range]] | None = None,
        pinned: int = 0,
    ) -> None:
        self.selected = 0
        self.scrolled = 0  # how many rows are out of sight above
        self._items, self._can_select, self._rows, self._pinned = items, can_select, rows, pinned
        self._wheel = 0.0
        self._column = 0  # the one to go back to, after a row that is shorter

    def find(self, start: int, direction: int = 1) -> int:
        """The first item from `start` on that can be selected, going round the ends. 0 if there is none."""
        items = self._items()
        order = ((start + direction * skipped) % len(items) for skipped in range(len(items)))
        return next((index for index in order if self._can_select(items[index])), 0)

    def move_on(self, step: int) -> bool:
        """Select the next item or the last. A step of 0 only leaves one that cannot be selected. True if it moved."""
        return self.select(self.find(self.selected + step, step or 1))

    def move(self, down: int, right: int = 0) -> bool:
        """Go to the next row, or with no step down, along this one. Both go round the ends. True if it moved."""
        rows = self._rows() if self._rows else ()
        if not rows:
            return bool(down) and self.move_on(down)
        at = self._row_of_selected(rows)
        if not down:
            own = self._choices(rows[at])
            moved = self.selected in own and self.select(own[(own.index(self.selected) + right) % len(own)])
            self._column = self.selected - rows[at].start
            return moved
        if self.selected != rows[at][-1] or self._column < len(rows[at]):
            self._column = self.selected - rows[at].start
        for row in (rows[(at + down * count) % len(rows)] for count in range(1, len(rows))):
            if own := self._choices(row):
                return self.select(min(own, key=lambda index: abs(index - row.start - self._column)))
        return False

    def select(self, index: int) -> bool:
        before, self.selected = self.selected, index
        return index != before

    def scroll_to(self, scrolled: int, fit: int) -> range:
        """As near to there as the ends allow. Returns the scrolling rows that are then on show."""
        count = self.row_count() - 2 * self._pinned
        self.scrolled = max(0, min(scrolled, count - fit))
        first = self._pinned + self.scrolled
        return range(first, first + min(fit, count))

    def reveal(self, fit: int, above: int = 0) -> range:
        """Scroll as little as shows the selection, and if there is room, so many rows above it."""
        scrolled, index = self.scrolled, self._selected_row() - self._pinned
        if not self._pinned or 0 <= index < self.row_count() - 2 * self._pinned:
            scrolled = max(min(scrolled, index - above), index - fit + 1)
        return self.scroll_to(scrolled, fit)

    def reveal_within(self, room: float, height_of: Callable[[int], float]) -> range:
        """The same for rows of unlike heights. One row is shown, however tall."""
        count, selected = self.row_count(), self._selected_row()
        if not count:
            return range(0)
        first = last = min(selected if selected >= 0 else self.scrolled, count - 1)
        room -= height_of(first)
        for stays_above in (
            min(self.scrolled, first),
            0,
        ):  # first what was on show above it, and then what fills the room
            while first > stays_above and height_of(first - 1) <= room:
                first, room = first - 1, room - height_of(first - 1)
            while last < count - 1 and height_of(last + 1) <= room:
                last, room = last + 1, room - height_of(last + 1)
            if last < count - 1:
                break
        self.scrolled = first
        return range(first, last + 1)

    def row_count(self) -> int:
        return len(self._rows() if self._rows else self._items())

    def turn_wheel(self, amount: float) -> int:
        """The whole notches that this completes, as a touchpad sends fractions. Turning back starts the count again."""
        if not amount or not math.isfinite(amount):
            return 0
        self._wheel = amount + (self._wheel if self._wheel * amount > 0 else 0)
        whole = math.trunc(self._wheel + math.copysign(1e-9, amount))
        self._wheel -= whole
        return whole

    def move_by_wheel(self, amount: float) -> bool:
        before, notches = self.selected, self.turn_wheel(amount)
        rows = self._rows() if self._rows else [range(index, index + 1) for index in range(len(self._items()))]
        for _ in range(abs(notches) % max(1, sum(bool(self._choices(row)) for row in rows))):
            self.move(-1 if notches > 0 else 1)
        return self.selected != before

    def reset_wheel(self) -> None:
        self._wheel = 0.0

    def _choices(self, row: range) -> list[int]:
        items = self._items()
        return [index for index in row if self._can_select(items[index])]

    def _selected_row(self) -> int:
        return self._row_of_selected(self._rows()) if self._rows else self.selected

    def _row_of_selected(self, rows: Sequence[range]) -> int:
        return max(0, bisect.bisect_right(rows, self.selected, key=lambda row: row.start) - 1)
