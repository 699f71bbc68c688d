"""What a GuiNavigator does to its manager.

It is apart from the navigator because it imports arcade.gui, which is slow, and fails in a headless run.
"""

# ruff: noqa: SLF001
from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import arcade
from arcade import gui
from arcade.gui.events import UIControllerEvent
from arcade.gui.experimental import UIPasswordInput
from arcade.types import XYWH
from pyglet.math import Vec2

from floptle_arcade.contexts.gui.focus import Focus, dismiss, press
from floptle_arcade.contexts.gui.pad_cursor import VirtualMouse, cursors_of
from floptle_arcade.contexts.widgets.keyboard import TextEntry
from floptle_arcade.contexts.widgets.widget import Widget
from floptle_arcade.devices.gui import is_enabled, unhover, without_key_scrolling
from floptle_arcade.devices.overrides import followed_by, overridden
from floptle_arcade.maps.keys import Key
from floptle_arcade.nodes.tree.tree import state_of
from floptle_arcade.state.navigation import NAVIGATE, Step

if TYPE_CHECKING:
    from arcade.gui import UIManager


_RING_WIDTH, _RING_GAP = 3, 2
_ARROWS = (arcade.key.UP, arcade.key.DOWN, arcade.key.LEFT, arcade.key.RIGHT)


class GuiScreen:
    """One arcade.gui screen under a navigator: its presses, its typing, its mouse and its ring."""

    def __init__(
        self,
        navigator: Widget,
        manager: gui.UIManager,
        on_cancel: Callable[[], object] | None,
        on_submit: Callable[[gui.UIInputText], object] | None,
    ) -> None:
        self.manager = manager
        self.focus = Focus(manager)
        self._navigator, self.modal = navigator, navigator._node_modal
        self.modal.gui = self
        self._typed_in: gui.UIInputText | None = None
        self._state, self._on_cancel, self._on_submit = state_of(navigator), on_cancel, on_submit
        self._was_drawn = False  # since the window's last draw
        self._is_stale = True  # the game has run since the last look at its widgets

    @contextlib.contextmanager
    def attached(self) -> Iterator[None]:
        manager, tree = self.manager, self._state.home()
        ref_count = tree.loop.parts[_ManagerRefCount]
        try:
            with (
                ref_count.kept_enabled(manager),
                overridden(manager, "dispatch_ui_event", self._filter_event),
                followed_by(manager, "draw", self._draw_ring),
            ):
                yield
        finally:
            if (field := self.focus.field) and not manager.window.closed:
                field.deactivate()

    def draw_on_top(self, is_covered: bool) -> None:
        if (is_covered or not self._was_drawn) and is_enabled(self.manager):
            self.manager.draw()
        self._was_drawn = False

    def has_cursor_on_sticks(self, player: int) -> bool:
        return any(each.steers(NAVIGATE, player) for each in self._cursors())

    def is_typing(self) -> bool:
        return self.focus.field is not None

    def end_typing(self, key: Key) -> bool:
        self.focus.refresh()
        if not self.is_typing() or key not in (Key.ENTER, Key.NUMPAD_ENTER, Key.ESCAPE):
            return False
        self._navigator._node_act(*(("cancel", self.cancel) if key is Key.ESCAPE else ("confirm", self.confirm)))
        return True

    def confirm(self) -> bool:
        focus = self.focus
        if not self._is_ready() or not (focus.field or focus.widget):
            return False
        if field := focus.field:
            self._end_typing_in(field, submits=True)
        elif isinstance(focus.widget, gui.UIBaseSlider):
            focus.move_along_row()
        elif focus.widget:
            press(focus.widget)
        self._refresh()
        self._offer_keyboard()
        return True

    def confirm_unless_clicked(self) -> bool:
        return not any(each.has_this_press() for each in self._cursors()) and self.confirm()

    def frame(self) -> None:
        self._is_stale = True
        self._offer_keyboard()

    def step(self, step: Step) -> bool:
        before = self.focus.widget
        self._step(step)
        shown = self.focus.current and self.focus.current.shown
        for cursor in self._cursors():
            if cursor.is_shown:
                unhover(self.manager)
            cursor.hide(self.manager.camera.project(shown.center) if shown else None)
        return self.focus.widget is not before

    def _offer_keyboard(self) -> None:
        """To a player on a pad, as they begin on a field."""
        field, before, self._typed_in = self.focus.field, self._typed_in, self.focus.field
        if field and field is not before and self._navigator.is_open and self._navigator._node_user.is_on_pad():
            entry = TextEntry(_GuiField(field, self._end_typing_in), by_pad=True)
            entry._node_modal.serves_gui = True
            self._navigator.add_child(entry)

    def _end_typing_in(self, field: gui.UIInputText, submits: bool) -> None:
        field.deactivate()
        self._typed_in = None
        if submits and self._on_submit:
            self._on_submit(field)

    def _cursors(self) -> list[VirtualMouse]:
        return [each for each in cursors_of(self._state.home()) if each.player in self.modal.players()]

    def _step(self, step: Step) -> None:
        if not self._is_ready() or self.is_typing():
            return
        if isinstance(self.focus.widget, gui.UIBaseSlider) and not step.down:
            self.modal.adjust(step.right)
        else:
            self.modal.cancel_adjust()
            self.focus.move(Step(0, step.down) if step.down else step)

    def cancel(self) -> bool:
        focus = self.focus
        self._refresh()
        if field := focus.field:
            self._end_typing_in(field, submits=False)
        elif focus.found.popup:
            dismiss(focus.found.popup, list(focus.found.reachable))
        elif self._on_cancel:
            self._on_cancel()
        elif isinstance(self._navigator.parent, Widget):  # it is a menu's item
            self._navigator.close()
        else:
            return False
        self._refresh()
        return True

    def slide(self, direction: int) -> bool:
        if not (isinstance(slider := self.focus.widget, gui.UIBaseSlider) and self.modal.users()):
            return False
        before = slider.value
        self.focus.move(Step(direction, 0))
        if slider.value != before:
            self._navigator.play_cue("move")
        return False

    def _is_ready(self) -> bool:
        self._refresh()
        return is_enabled(self.manager)

    def _refresh(self) -> None:
        """A callback may have closed the screen, or the window."""
        if self._navigator.is_open and not self.manager.window.closed:
            self._is_stale = False
            self.focus.refresh()

    def _filter_event(self, dispatch: Callable[[gui.UIEvent], object], event: gui.UIEvent) -> object:
        # Pads come as actions, and Enter submits, so neither may reach the widgets a second time.
        if isinstance(event, UIControllerEvent) or (isinstance(event, gui.UITextInputEvent) and event.text == "\r"):
            return None
        if isinstance(event, gui.UIKeyPressEvent):
            self._refresh()
            if event.symbol == arcade.key.TAB and self.focus.tab(bool(event.modifiers & arcade.key.MOD_SHIFT)):
                return True
            if event.symbol in _ARROWS:  # they move the focus, or the caret
                with without_key_scrolling(self.manager):
                    return dispatch(event)
        if isinstance(event, gui.UIMouseMovementEvent | gui.UIMousePressEvent):
            if self._is_stale:
                self._refresh()
            self.focus.follow(Vec2(*event.pos))
        handled = dispatch(event)
        if isinstance(event, gui.UIMousePressEvent | gui.UIMouseReleaseEvent | gui.UIMouseScrollEvent):
            self._refresh()
        return handled

    def _draw_ring(self) -> None:
        self._was_drawn = True
        self._refresh()
        if self.modal.users() and is_enabled(self.manager) and (current := self.focus.current) and current.shown:
            spread, style = 2 * _RING_GAP + _RING_WIDTH, self.modal.painter.style
            ring = XYWH(current.shown.x, current.shown.y, current.shown.width + spread, current.shown.height + spread)
            with self.manager.camera.activate():
                arcade.draw_rect_outline(ring, style.on_accent, _RING_WIDTH + 2)  # so that it shows on any colour
                arcade.draw_rect_outline(ring, style.accent, _RING_WIDTH)


class _GuiField:
    """One of arcade's, for the keyboard on the screen. It is given events, so that its own rules hold."""

    def __init__(self, field: gui.UIInputText, finish: Callable[[gui.UIInputText, bool], None]) -> None:
        self._field, self._finish = field, finish

    @property
    def is_active(self) -> bool:
        return self._field.active

    def shown(self) -> tuple[str, int]:
        text = self._field.text
        return "*" * len(text) if isinstance(self._field, UIPasswordInput) else text, self._field.caret.position

    def insert(self, text: str) -> bool:
        return self._give(gui.UITextInputEvent(self._field, text))

    def move(self, motion: int) -> bool:
        return self._give(gui.UITextMotionEvent(self._field, motion))

    def finish(self, keep: bool) -> None:
        self._finish(self._field, keep)

    def _give(self, event: gui.UIEvent) -> bool:
        before = self.shown()
        self._field.dispatch_ui_event(event)
        return self.shown() != before


class _ManagerRefCount:
    """Counts each manager's navigators, and knows which managers are enabled only for them."""

    def __init__(self) -> None:
        self._navigators: Counter[UIManager] = Counter()
        self._enabled_for_them: set[UIManager] = set()

    @contextlib.contextmanager
    def kept_enabled(self, manager: UIManager) -> Iterator[None]:
        """The last navigator to leave disables it again, unless the game has enabled it too."""
        if not is_enabled(manager):
            manager.enable()
            manager.on_resize(*manager.window.get_size())  # it hears of none while disabled
            self._enabled_for_them.add(manager)
        self._navigators += Counter([manager])
        try:
            with followed_by(manager, "enable", lambda: self._enabled_for_them.discard(manager)):
                yield
        finally:
            self._navigators -= Counter([manager])
            if manager in self._enabled_for_them and manager not in self._navigators:
                self._enabled_for_them.remove(manager)
                manager.disable()
