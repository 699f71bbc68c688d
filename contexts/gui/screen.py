"""One arcade.gui screen while a GuiNavigator works it: its presses, its typing, its mouse and its ring."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator

import arcade
from arcade import gui
from arcade.gui.events import UIControllerEvent
from arcade.types import XYWH
from pyglet.math import Vec2

from floptle_arcade.contexts.gui import kinds
from floptle_arcade.contexts.gui.focus import Focus
from floptle_arcade.contexts.gui.loans import Loans
from floptle_arcade.contexts.modal import Modal
from floptle_arcade.contexts.sideways import Sideways
from floptle_arcade.contexts.steps import Step
from floptle_arcade.devices.gui import is_enabled, without_key_scrolling
from floptle_arcade.devices.overrides import followed_by, overridden
from floptle_arcade.maps.keys import Key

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
    def working(self, loans: Loans) -> Iterator[None]:
        manager = self.manager
        self._sideways.opened()
        try:
            with (
                loans.kept_enabled(manager),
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
            kinds.press(focus.widget)
        self._settle()

    def cancel(self) -> None:
        focus = self.focus
        self._settle()
        if field := focus.field:
            field.deactivate()
        elif focus.seen.popup:
            kinds.dismiss(focus.seen.popup, list(focus.seen.spots))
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
