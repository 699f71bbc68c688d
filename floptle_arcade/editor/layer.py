"""A UIManager for the page or for the dialog. They are two, because the live tester is drawn between them."""

from __future__ import annotations

from typing import Any

import arcade
import arcade.gui as gui

_NOWHERE = (-1, -1)


class Layer(gui.UIManager):
    """While `covered`, it takes no events. UIMouseFilterMixin would also keep them from the tester and the binder."""

    def __init__(self, window: arcade.Window) -> None:
        super().__init__(window)
        self.covered = False
        self._pointer = _NOWHERE
        self._hovered_at: tuple[int, int] | None = None
        self.enable()

    def lay_out(self) -> None:
        gui.UIManager.execute_layout(self)
        self._hovered_at = None  # another button may be under the pointer now

    def execute_layout(self) -> None:
        """arcade would lay everything out again on each frame. `lay_out` does it after a change."""

    def discard(self) -> None:
        """Takes the widgets apart: arcade keeps children in a global table, so those with callbacks are never freed."""
        for widget in list(self.walk_widgets()):
            if isinstance(widget, gui.UIInputText):
                widget.deactivate()
            for child in widget.children:
                widget.remove(child)
        for root in list(self.children[self.DEFAULT_LAYER]):
            self.remove(root)

    def on_event(self, event: gui.UIEvent) -> bool | None:
        if isinstance(event, gui.UIMouseEvent):
            self._pointer = (event.x, event.y)
        if self.covered or isinstance(event, gui.UIMouseMovementEvent):  # a mouse may report many moves in a frame
            return None
        return super().on_event(event)

    def draw(self, **kwargs: Any) -> None:
        pointer = _NOWHERE if self.covered else self._pointer
        if pointer != self._hovered_at:
            self._hovered_at = pointer
            super().on_event(gui.UIMouseMovementEvent(self, *pointer, 0, 0))
        super().draw(**kwargs)
