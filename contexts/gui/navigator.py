"""GuiNavigator: any arcade.gui screen, by keyboard or pad."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import arcade
from arcade import gui
from arcade.gui.events import UIControllerEvent
from arcade.types import XYWH
from pyglet.math import Vec2

from floptle_arcade.contexts.gui.cursor import StickPointer, cursors_of
from floptle_arcade.contexts.gui.focus import Focus, dismiss, press
from floptle_arcade.contexts.stock import MenuNode
from floptle_arcade.contexts.widgets.sideways import Sideways
from floptle_arcade.contexts.widgets.widget import Command, Modal, Widget
from floptle_arcade.devices.gui import gui_module, is_enabled, unhover, without_key_scrolling
from floptle_arcade.devices.overrides import followed_by, overridden
from floptle_arcade.errors import brief
from floptle_arcade.maps.keys import Key
from floptle_arcade.state.navigation import NAVIGATE, Step
from floptle_arcade.ui.style import Style

if TYPE_CHECKING:
    from arcade.gui import UIInputText, UIManager, UIWidget


# The managers that are enabled only because a navigator works them.


class ManagerRefCount:
    def __init__(self) -> None:
        self._navigators: Counter[UIManager] = Counter()
        self._lent: set[UIManager] = set()

    @contextlib.contextmanager
    def kept_enabled(self, manager: UIManager) -> Iterator[None]:
        """The last navigator to leave disables it again, unless the game has enabled it too."""
        if not is_enabled(manager):
            manager.enable()
            manager.on_resize(*manager.window.get_size())  # it hears of none while disabled
            self._lent.add(manager)
        self._navigators += Counter([manager])
        try:
            with followed_by(manager, "enable", lambda: self._lent.discard(manager)):
                yield
        finally:
            self._navigators -= Counter([manager])
            if manager in self._lent and manager not in self._navigators:
                self._lent.remove(manager)
                manager.disable()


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
        pass  # GONE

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
        self.__open.enter_context(
            self.__screen.working(self._node.home().parts.setdefault(ManagerRefCount, ManagerRefCount()))
        )
        super()._node_entered()

    def _node_left(self) -> None:
        with self.__open:
            super()._node_left()

    def __cursors(self) -> list[StickPointer]:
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


# One arcade.gui screen while a GuiNavigator works it: its presses, its typing, its mouse and its ring.


_RING_WIDTH, _RING_GAP = 3, 2
_ARROWS = (arcade.key.UP, arcade.key.DOWN, arcade.key.LEFT, arcade.key.RIGHT)


class GuiScreen:
    def __init__(
        self,
        manager: gui.UIManager,
        modal: Modal,
        on_cancel: Callable[[], object] | None,
        on_submit: Callable[[gui.UIInputText], object] | None,
    ) -> None:
        self.manager = manager
        self.focus = Focus(manager)
        self._modal, self._on_cancel, self._on_submit = modal, on_cancel, on_submit
        self._sideways = Sideways(modal, self._slide)
        self._is_stale = True  # the game has run since the last look at its widgets

    @contextlib.contextmanager
    def working(self, ref_count: ManagerRefCount) -> Iterator[None]:
        manager = self.manager
        self._sideways.opened()
        try:
            with (
                ref_count.kept_enabled(manager),
                overridden(manager, "dispatch_ui_event", self._hear),
                followed_by(manager, "draw", self._draw_ring),
            ):
                yield
        finally:
            self._sideways.closed()
            if (field := self.focus.field) and not manager.window.closed:
                field.deactivate()

    def new_frame(self) -> None:
        self._is_stale = True

    def is_typing(self) -> bool:
        return self.focus.field is not None

    def end_typing(self, key: Key) -> bool:
        self.focus.settle()
        if not self.is_typing() or key not in (Key.ENTER, Key.NUMPAD_ENTER, Key.ESCAPE):
            return False
        (self.cancel if key is Key.ESCAPE else self.confirm)()
        return True

    def step(self, step: Step) -> None:
        if not self._is_ready() or self.is_typing():
            return
        if isinstance(self.focus.widget, gui.UIBaseSlider) and not step.down:
            self._sideways.step(step.right)
        else:
            self._sideways.forget()
            self.focus.move(Step(0, step.down) if step.down else step)

    def confirm(self) -> None:
        focus = self.focus
        if not self._is_ready():
            return
        if field := focus.field:
            field.deactivate()
            if self._on_submit:
                self._on_submit(field)
        elif isinstance(focus.widget, gui.UIBaseSlider):
            focus.move_along_row()
        elif focus.widget:
            press(focus.widget)
        self._settle()

    def cancel(self) -> None:
        focus = self.focus
        self._settle()
        if field := focus.field:
            field.deactivate()
        elif focus.seen.popup:
            dismiss(focus.seen.popup, list(focus.seen.spots))
        elif self._on_cancel:
            self._on_cancel()
        self._settle()

    def _slide(self, way: int) -> None:
        if isinstance(self.focus.widget, gui.UIBaseSlider) and self._modal.users():
            self.focus.move(Step(way, 0))

    def _is_ready(self) -> bool:
        self._settle()
        return is_enabled(self.manager)

    def _settle(self) -> None:
        """A callback may have closed the screen, or the window."""
        if self._modal.widget.is_open and not self.manager.window.closed:
            self._is_stale = False
            self.focus.settle()

    def _hear(self, dispatch: Callable[[gui.UIEvent], object], event: gui.UIEvent) -> object:
        # Pads come as actions, and Enter submits, so neither may reach the widgets a second time.
        if isinstance(event, UIControllerEvent) or (isinstance(event, gui.UITextInputEvent) and event.text == "\r"):
            return None
        if isinstance(event, gui.UIKeyPressEvent):
            self._settle()
            if event.symbol == arcade.key.TAB and self.focus.tab(bool(event.modifiers & arcade.key.MOD_SHIFT)):
                return True
            if event.symbol in _ARROWS:  # they move the focus, or the caret
                with without_key_scrolling(self.manager):
                    return dispatch(event)
        if isinstance(event, gui.UIMouseMovementEvent | gui.UIMousePressEvent):
            if self._is_stale:
                self._settle()
            self.focus.follow(Vec2(*event.pos))
        handled = dispatch(event)
        if isinstance(event, gui.UIMousePressEvent | gui.UIMouseReleaseEvent | gui.UIMouseScrollEvent):
            self._settle()
        return handled

    def _draw_ring(self) -> None:
        self._modal.layering.was_drawn = True
        self._settle()
        if self._modal.users() and is_enabled(self.manager) and (spot := self.focus.spot) and spot.shown:
            spread, style = 2 * _RING_GAP + _RING_WIDTH, self._modal.painter.style
            ring = XYWH(spot.shown.x, spot.shown.y, spot.shown.width + spread, spot.shown.height + spread)
            with self.manager.camera.activate():
                arcade.draw_rect_outline(ring, style.on_accent, _RING_WIDTH + 2)  # so that it shows on any colour
                arcade.draw_rect_outline(ring, style.accent, _RING_WIDTH)
