"""Keeps the open list of an arcade.gui dropdown in sight.

At every layout arcade hangs it under its button, though there may be no room there.
"""

from __future__ import annotations

from collections.abc import Callable

from arcade import gui
from arcade.gui.experimental.scroll_area import UIScrollArea
from arcade.types import LBWH, LRBT, Rect

from floptle_arcade.devices.overrides import wrap

MARGIN = 8  # round a widget that is scrolled into sight, for the ring


class OpenList:
    """Until `close`, the list is moved into the window. One that is taller slides up and down behind it."""

    def __init__(self, manager: gui.UIManager, widget: gui.UIWidget) -> None:
        self.widget = widget
        self.wanted: gui.UIWidget | None = None  # the option that must be in sight
        self._manager = manager
        self._hidden = 0.0  # how much of it is above the window
        self.close = wrap(widget, "do_layout", self._lay_out)

    def scroll(self, down: float) -> None:
        self.wanted = None
        self._hidden += down

    def _lay_out(self, arcades: Callable[[], object]) -> None:
        widget, room = self.widget, self._room()
        if widget.height > room.height and any(isinstance(each, UIScrollArea) for each in widget.children):
            widget.rect = widget.rect.resize(height=room.height)  # arcade 4's scrolls by itself
        arcades()
        rect, spare = widget.rect, widget.height - room.height
        if self.wanted and self.wanted.parent is widget:
            least, most = rect.top - self.wanted.bottom - room.height, rect.top - self.wanted.top
            self._hidden = min(max(self._hidden, least), most)
        self._hidden = max(0, min(spare, self._hidden))
        top = room.top + self._hidden if spare > 0 else min(room.top, max(rect.top, room.bottom + rect.height))
        left = max(room.left, min(rect.left, room.right - rect.width))
        if (left, top) != (rect.left, rect.top):
            widget.rect = rect.align_left(left).align_top(top)
            arcades()

    def _room(self) -> Rect:
        if isinstance(area := self.widget.parent, UIScrollArea):  # where arcade 4 opens that of a dropdown in one
            return LBWH(0, 0, *area.surface.size)
        seen = in_sight(self._manager)
        margin = min(MARGIN, seen.height / 4)
        return LRBT(seen.left, seen.right, seen.bottom + margin, seen.top - margin)


def in_sight(manager: gui.UIManager) -> Rect:
    """The part of the manager's screen that its camera shows."""
    whole, view = manager.rect, manager.camera.viewport
    (left, bottom, _), (right, top, _) = map(manager.camera.unproject, (view.bottom_left, view.top_right))
    return whole & LRBT(round(left), round(right), round(bottom), round(top)) or whole
