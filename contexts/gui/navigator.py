"""GuiNavigator: any arcade.gui screen, by keyboard or pad."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from pyglet.math import Vec2

from floptle_arcade.contexts.gui.cursor import Cursor, cursors_of
from floptle_arcade.contexts.gui.loans import Loans
from floptle_arcade.contexts.modal import Command, Modal
from floptle_arcade.contexts.steps import NAVIGATE, Step
from floptle_arcade.contexts.stock import MenuNode
from floptle_arcade.contexts.widget import Widget
from floptle_arcade.devices.gui import gui_module, unhover
from floptle_arcade.errors import brief
from floptle_arcade.ui.style import Style

if TYPE_CHECKING:
    from arcade.gui import UIInputText, UIManager, UIWidget


class GuiNavigator(MenuNode, Widget):
    """Add it to a View, and the manager's widgets answer to Navigate, Confirm and Cancel. Remove it to play again.

    `on_cancel` is called for a Cancel that has nothing to close, and `on_submit` with a text field that was submitted.
    The game still draws the manager.
    """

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

        modal = self._node_modal = Modal(self, style, self.__obey, lambda _: self.__screen.new_frame(), lambda _: False)
        modal.gui = self.__screen = GuiScreen(manager, modal, on_cancel, on_submit)
        modal.leaves_sticks_of = lambda player: any(each.steers(NAVIGATE, player) for each in self.__cursors())
        self.__open = contextlib.ExitStack()

    @property
    def manager(self) -> UIManager:
        """The UIManager that it works."""
        return self.__screen.manager

    @property
    def focused(self) -> UIWidget | None:
        """The widget with the ring. Assign to move it."""
        self.__screen.focus.settle()
        return self.__screen.focus.widget

    @focused.setter
    def focused(self, widget: UIWidget) -> None:
        focus = self.__screen.focus
        focus.settle()
        if widget not in focus.seen.spots:
            raise ValueError(
                f"{brief(widget)} cannot take the focus. Give it to a button, slider or the like that has been added "
                "to this manager, and is not hidden, disabled or behind a message box."
            )
        focus.put(widget)

    def contains_point(self, point: Vec2) -> bool:
        return False  # the manager has the mouse, and what it leaves goes on to other nodes

    def _node_entered(self) -> None:
        self.__open.enter_context(self.__screen.working(self._node.home().parts.setdefault(Loans, Loans())))
        super()._node_entered()

    def _node_left(self) -> None:
        with self.__open:
            super()._node_left()

    def __cursors(self) -> list[Cursor]:
        return [each for each in cursors_of(self._node.home()) if each.player in self._node_modal.players()]

    def __obey(self, command: Command) -> None:
        screen = self.__screen
        if isinstance(command, Step):
            screen.step(command)
            shown = screen.focus.spot and screen.focus.spot.shown
            for cursor in self.__cursors():
                if cursor.is_shown:
                    unhover(screen.manager)
                cursor.put_away(screen.manager.camera.project(shown.center) if shown else None)
        elif command == "Confirm" and not any(each.has_this_press() for each in self.__cursors()):
            screen.confirm()
        elif command == "Cancel":
            screen.cancel()
