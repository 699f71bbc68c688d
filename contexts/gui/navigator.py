"""GuiNavigator: any arcade.gui screen, by keyboard or pad.

The manager keeps the mouse, the typing and the drawing. While a navigator is in the tree it moves a focus of its own
by Navigate, draws a ring round it after the manager's draw, and keeps from the manager the events that would act twice.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from pyglet.math import Vec2

from floptle_arcade.contexts.stock import MenuNode
from floptle_arcade.contexts.widgets.widget import Widget
from floptle_arcade.devices.gui import gui_module
from floptle_arcade.errors import brief
from floptle_arcade.state.navigation import Step
from floptle_arcade.ui.style import Style

if TYPE_CHECKING:
    from arcade.gui import UIInputText, UIManager, UIWidget


class GuiNavigator(MenuNode, Widget):
    """Add it to a View, and the manager's widgets answer to Navigate, Confirm and Cancel. Remove it to play again.

    `on_cancel` is called for a Cancel that has nothing to close, and `on_submit` with a text field that was submitted.
    If the game does not draw the manager, it is drawn last.
    """

    _node_closable = False

    def __init__(
        self,
        manager: UIManager,
        *,
        on_cancel: Callable[[], object] | None = None,
        on_submit: Callable[[UIInputText], object] | None = None,
        style: Style | None = None,
    ) -> None:
        if not (gui_module() and isinstance(manager, gui_module().UIManager)):
            raise TypeError(f"GuiNavigator takes an arcade.gui.UIManager, such as a UIView's ui, not {brief(manager)}.")
        for name, callback in (("on_cancel", on_cancel), ("on_submit", on_submit)):
            if not (callback is None or callable(callback)):
                raise TypeError(f"{name} must be a function. Pass `self.back`, not `self.back()`.")
        from floptle_arcade.contexts.gui.screen import GuiScreen  # only now may arcade.gui be imported

        super().__init__(pauses=False, style=style)
        self.__screen = GuiScreen(self, manager, on_cancel, on_submit)
        self.__open = contextlib.ExitStack()

    @property
    def manager(self) -> UIManager:
        """The UIManager that it works."""
        return self.__screen.manager

    @property
    def focused(self) -> UIWidget | None:
        """The widget with the ring. Assign to move it."""
        self.__screen.focus.refresh()
        return self.__screen.focus.widget

    @focused.setter
    def focused(self, widget: UIWidget) -> None:
        focus = self.__screen.focus
        focus.refresh()
        if widget not in focus.found.reachable:
            raise ValueError(
                f"{brief(widget)} cannot take the focus. Give it to a button, slider or the like that has been added "
                "to this manager, and is not hidden, disabled or behind a message box."
            )
        focus.move_to(widget)

    def on_navigate(self, direction: Vec2) -> bool | None:
        return self.__screen.step(Step(int(direction.x), -int(direction.y)))

    def on_confirm(self) -> bool | None:
        return self.__screen.confirm_unless_clicked()

    def on_cancel(self) -> bool | None:
        return self.__screen.cancel()

    def contains_point(self, point: Vec2) -> bool:
        return False  # the manager has the mouse, and what it leaves goes on to other nodes

    def _node_covers(self, point: Vec2) -> bool:
        return False

    def _node_frame(self, seconds: float) -> None:
        super()._node_frame(seconds)
        self.__screen.frame()

    def _node_adjust(self, direction: int) -> None:
        self._node_act("move", self.__screen.slide, direction)

    def _node_entered(self) -> None:
        self.__open.enter_context(self.__screen.attached())
        super()._node_entered()

    def _node_left(self) -> None:
        with self.__open:
            super()._node_left()
