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
from arcade.types import XYWH
from pyglet.math import Vec2

from floptle_arcade.contexts.gui.dropdown import in_sight
from floptle_arcade.contexts.gui.focus import Focus, dismiss, is_pressed, press
from floptle_arcade.contexts.gui.keyboard import GuiKeyboard, forget_shift_tab, is_tab, state_of_field
from floptle_arcade.contexts.gui.pad_cursor import VirtualMouse, cursors_of, zoom_in_area
from floptle_arcade.contexts.gui.slider import kept_to_steps, steps_of
from floptle_arcade.contexts.widgets.widget import Widget
from floptle_arcade.devices.gui import is_dropdown_list, is_enabled, show_carets, unhover, without_key_scrolling
from floptle_arcade.devices.overrides import followed_by, overridden
from floptle_arcade.maps.keys import Key
from floptle_arcade.nodes.tree.tree import state_of
from floptle_arcade.state.navigation import NAVIGATE, Step

if TYPE_CHECKING:
    from arcade.gui import UIManager


_RING_WIDTH, _RING_GAP = 3, 2
_ARROWS = (arcade.key.UP, arcade.key.DOWN, arcade.key.LEFT, arcade.key.RIGHT)
_TYPING = (gui.UITextInputEvent, gui.UITextMotionEvent, gui.UITextMotionSelectEvent)

_Dispatch = Callable[[gui.UIEvent], object]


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
        self._typed_in: gui.UIInputText | None = None  # it has been decided whether this field needs the keyboard
        self._keyboard: GuiKeyboard | None = None
        self._has_stepped_in_field = False  # only the next frame knows who did, and with what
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
            self._typed_in = None
            if not manager.window.closed:
                self.focus.let_go()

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
        self._act(*(("cancel", self.cancel) if key is Key.ESCAPE else ("confirm", self._confirm)))
        return True

    def confirm(self) -> bool:
        return self._act("confirm", self._confirm)

    def confirm_unless_clicked(self) -> bool:
        return not any(each.has_this_press() for each in self._cursors()) and self._confirm()

    def frame(self) -> None:
        self._is_stale = True
        for cursor in self._cursors():
            if cursor.is_shown and cursor.push.y and is_dropdown_list(self.focus.found.popup):
                point = Vec2(*self.manager.adjust_mouse_coordinates(*cursor.place))
                self.focus.push_list(point, -cursor.push.y)
        if self._has_stepped_in_field:
            self._has_stepped_in_field, self._typed_in = False, None
            self._act("move", self._offer_keyboard)
        self._offer_keyboard()

    def step(self, step: Step) -> bool:
        has_moved = self._step(step)
        self._take_over_from_pointers()
        return has_moved

    def _act(self, cue: str, deed: Callable[[], object]) -> bool:
        """The cue plays if the deed says that something came of it."""
        results: list[bool] = []

        def do() -> bool:
            results.append(bool(deed()))
            return results[0]

        self._navigator._node_act(cue, do)
        return results[0]

    def _confirm(self) -> bool:
        focus = self.focus
        if not self._is_ready() or not focus.widget:
            return False
        unhover(self.manager)
        if field := focus.field:
            self._end_typing_in(field, submits=True)
        elif not (focus.move_along_row() if isinstance(focus.widget, gui.UIBaseSlider) else press(focus.widget)):
            return False
        self._refresh()
        self._offer_keyboard()
        return True

    def _tab(self, modifiers: int) -> bool:
        if not self._is_ready() or not self._act(
            "move", lambda: self.focus.tab(bool(modifiers & arcade.key.MOD_SHIFT))
        ):
            return False
        self._typed_in = self.focus.field
        self._take_over_from_pointers()
        return True

    def _is_tab_free(self) -> bool:
        """The game may have an action on it."""
        states = map(self._state.home().engine.player_state, self.modal.players())
        return self.is_typing() or not any(each.router.hears(Key.TAB) for each in states)

    def _take_over_from_pointers(self) -> None:
        if self._navigator.is_open and not self.manager.window.closed:
            unhover(self.manager)
            shown = self.focus.current and self.focus.current.shown
            for cursor in self._cursors():
                cursor.hide(self.manager.camera.project(shown.center) if shown else None)

    def _offer_keyboard(self) -> bool:
        """To a player on a pad, as they begin on a field."""
        if not self._navigator.is_open or self._is_cursor_down():  # the keyboard would call its click off
            return False
        field, before, self._typed_in = self.focus.field, self._typed_in, self.focus.field
        if not (field and field is not before and self._navigator._node_user.is_on_pad()):
            return False
        self._keyboard = self._navigator.add_child(GuiKeyboard(field, self._end_typing_in, self._tab))
        return True

    def _is_cursor_down(self) -> bool:
        return self._navigator.is_open and any(each.is_down for each in self._cursors())

    def _end_typing_in(self, field: gui.UIInputText, submits: bool) -> None:
        field.deactivate()
        self._typed_in = None
        if submits and self._on_submit:
            self._on_submit(field)

    def _cursors(self) -> list[VirtualMouse]:
        return [each for each in cursors_of(self._state.home()) if each.player in self.modal.players()]

    def _step(self, step: Step) -> bool:
        if not self._is_ready():
            return False
        if self.is_typing():  # the keys type, so the player has picked up a pad
            self._has_stepped_in_field = True
            return False
        if isinstance(self.focus.widget, gui.UIBaseSlider) and not step.down:
            self.modal.adjust(step.right)
            return False
        self.modal.cancel_adjust()
        return self.focus.move(Step(0, step.down) if step.down else step)

    def cancel(self) -> bool:
        focus = self.focus
        self._refresh()
        if field := focus.field:
            self._end_typing_in(field, submits=False)
        elif focus.found.popup:
            unhover(self.manager)
            if not dismiss(focus.found.popup, list(focus.found.reachable), self.modal.gettext):
                return False
        elif self._on_cancel:
            self._on_cancel()
        elif isinstance(self._navigator.parent, Widget):  # it is a menu's item
            self._navigator.close()
        else:
            return False
        self._refresh()
        return True

    def slide(self, direction: int) -> bool:
        """It plays its own cue, since the step that led here may be over or may still be running."""
        is_slider = isinstance(self.focus.widget, gui.UIBaseSlider)
        if is_slider and self.modal.users() and self.focus.move(Step(direction, 0)):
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

    def _filter_event(self, dispatch: _Dispatch, event: gui.UIEvent) -> object:
        # Pads come as actions, Enter submits and Tab moves on, so none may reach the widgets a second time.
        is_command = isinstance(event, gui.UITextInputEvent) and event.text in ("\r", "\t")
        if is_command or isinstance(event, UIControllerEvent):
            return None
        if isinstance(event, gui.UIKeyEvent):
            forget_shift_tab(self.manager.window, event)
        if isinstance(event, gui.UIKeyPressEvent):
            self._refresh()
            if is_tab(event.symbol, event.modifiers) and self._is_tab_free() and self._tab(event.modifiers):
                return True
            if event.symbol in _ARROWS:  # they move the focus, or the caret
                with without_key_scrolling(self.manager):
                    return dispatch(event)
        if isinstance(event, _TYPING) and (field := self.focus.field):
            return self._type(dispatch, event, field)
        if isinstance(event, gui.UIMouseEvent):
            return self._hear_mouse(dispatch, event)
        return dispatch(event)

    def _dispatch_with_cue(
        self, dispatch: _Dispatch, event: gui.UIEvent, cue: str, did: Callable[[], object]
    ) -> object:
        """The cue plays if afterwards `did` says that something came of the event."""
        handled: object = None

        def deed() -> object:
            nonlocal handled
            handled = dispatch(event)
            return did()

        self._act(cue, deed)
        return handled

    def _type(self, dispatch: _Dispatch, event: gui.UIEvent, field: gui.UIInputText) -> object:
        before = state_of_field(field)

        def has_typed() -> bool:
            if state_of_field(field) == before and isinstance(event, gui.UITextInputEvent):
                self._navigator.play_cue("error")
            return state_of_field(field) != before

        unhover(self.manager)
        return self._dispatch_with_cue(dispatch, event, "letter", has_typed)

    def _hear_mouse(self, dispatch: _Dispatch, event: gui.UIMouseEvent) -> object:
        if self._is_stale:
            self._refresh()
        if isinstance(event, gui.UIMouseMovementEvent):
            self._point_at(Vec2(*event.pos))
            return dispatch(event)
        if isinstance(event, gui.UIMousePressEvent):
            return self._press(dispatch, event)
        if isinstance(event, gui.UIMouseScrollEvent):
            return self._turn_wheel(dispatch, event)
        if self._keyboard and self._keyboard.is_open:  # the end of a click on one of its keys would end the typing
            return None
        held = [each for each in self.focus.found.reachable if is_pressed(each)]
        if slider := next((each for each in held if isinstance(each, gui.UIBaseSlider)), None):
            handled = self._drag(dispatch, event, slider)
        elif isinstance(event, gui.UIMouseReleaseEvent) and (under := self.focus.at(Vec2(*event.pos))) in held:
            handled = self._dispatch_with_cue(dispatch, event, "confirm", lambda: not is_pressed(under))
        else:
            handled = dispatch(event)
        if isinstance(event, gui.UIMouseReleaseEvent):
            self._refresh()
        return handled

    def _point_at(self, point: Vec2) -> None:
        if self.focus.follow(point):
            unhover(self.manager)  # what is in a scroll area does not hear the mouse leave
            self._navigator.play_cue("move")

    def _press(self, dispatch: _Dispatch, event: gui.UIMousePressEvent) -> object:
        focus, point = self.focus, Vec2(*event.pos)
        field, popup, by_pad = focus.field, focus.found.popup, self._is_cursor_down()
        focus.follow(point)

        def has_left_something() -> bool:
            """A press on another widget has its cue when it becomes a click."""
            self._refresh()
            has_left = (field and not field.active) or (is_dropdown_list(popup) and focus.found.popup is not popup)
            return bool(has_left) and not is_pressed(focus.at(point))

        handled = self._dispatch_with_cue(dispatch, event, "cancel", has_left_something)
        show_carets(self.manager)
        if is_pressed(focus.at(point)):
            focus.follow(point)  # which it could not while a field had it
        if not by_pad:
            self._typed_in = focus.field
        return handled

    def _drag(self, dispatch: _Dispatch, event: gui.UIMouseEvent, slider: gui.UIBaseSlider) -> object:
        def place() -> float:
            """A smooth slider must not tick at every pixel."""
            is_drag = isinstance(event, gui.UIMouseDragEvent)
            return round(steps_of(slider, slider.value)) if is_drag else slider.value

        before = place()
        with kept_to_steps(slider):
            return self._dispatch_with_cue(dispatch, event, "move", lambda: place() != before)

    def _turn_wheel(self, dispatch: _Dispatch, event: gui.UIMouseScrollEvent) -> object:
        before = self.focus.found

        def has_scrolled() -> bool:
            self._refresh()
            if self.focus.found == before:
                return False
            if is_dropdown_list(self.focus.found.popup):  # or Confirm would choose what is out of sight
                self.focus.follow(Vec2(*event.pos))
                unhover(self.manager)
            return True

        self.focus.scroll_list(event.scroll_y)
        return self._dispatch_with_cue(dispatch, event, "move", has_scrolled)

    def _draw_ring(self) -> None:
        self._was_drawn = True
        self._refresh()
        if self.modal.users() and is_enabled(self.manager) and (current := self.focus.current) and current.shown:
            style, shown, seen = self._navigator.style, current.shown, in_sight(self.manager)
            zoom = max(2 / _RING_WIDTH, zoom_in_area(self.modal.area()) / self.manager.camera.zoom)
            width, spread = _RING_WIDTH * zoom, (2 * _RING_GAP + _RING_WIDTH) * zoom
            ring = XYWH(shown.x, shown.y, shown.width + spread, shown.height + spread)
            ring = ring & XYWH(seen.x, seen.y, seen.width - width, seen.height - width) or ring  # whole, at an edge too
            with self.manager.camera.activate():
                arcade.draw_rect_outline(ring, style.on_accent, width + 2 * zoom)  # so that it shows on any colour
                arcade.draw_rect_outline(ring, style.accent, width)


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
