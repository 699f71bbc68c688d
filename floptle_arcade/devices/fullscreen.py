"""Going fullscreen, or back, hides or replaces the window. The player has not gone away, so nothing is let go."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any


class Fullscreen:
    """Holds changes of focus back for the switch and `patience` seconds more, then gives `set_focus` the last one.

    `watch_held` is called meanwhile, since releases may go to another window.
    """

    def __init__(
        self, window: Any, patience: float, watch_held: Callable[[], None], set_focus: Callable[[bool], None]
    ) -> None:
        self._window, self._patience, self._watch_held, self._set_focus = window, patience, watch_held, set_focus
        self.is_recent = False
        self._holding = False
        self._focused: bool | None = None  # the latest change that was held back
        self._deadline: float | None = None
        if hasattr(window, "set_fullscreen"):
            self._switch, window.set_fullscreen = window.set_fullscreen, self._set_fullscreen

    def holds_back(self, focused: bool) -> bool:
        if self._holding:
            self._focused = focused
        return self._holding

    def frame(self) -> None:
        """While the switch is recent. Time counts from the first frame, which a switch can delay for long."""
        self._watch_held()  # again, for the presses that were being handled just then, or were waiting
        now = time.perf_counter()
        self._deadline = self._deadline or now + self._patience
        if now >= self._deadline:
            self.is_recent = False
            self._settle()

    def _set_fullscreen(self, *args: Any, **kwargs: Any) -> None:
        before, self._holding = self._mode(), True
        try:
            self._switch(*args, **kwargs)
        finally:
            if before is None or before != self._mode():
                self.is_recent, self._deadline = True, None
                self._watch_held()
            if not (self.is_recent and self._patience):
                self._settle()

    def _mode(self) -> object:
        window = self._window
        return (window.fullscreen, window.screen, window.get_size()) if hasattr(window, "fullscreen") else None

    def _settle(self) -> None:
        focused, self._focused, self._holding = self._focused, None, False
        if focused is not None:
            self._set_focus(focused)
