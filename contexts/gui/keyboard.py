"""The keyboard on the screen, for a text field of arcade.gui's."""

from __future__ import annotations

import sys
from collections.abc import Callable

from arcade import gui
from arcade.gui.experimental import UIPasswordInput
from pyglet.window import key

from floptle_arcade.contexts.widgets.keyboard import TextEntry
from floptle_arcade.events.types import Call
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointer import PointerEvent

# X11 gives Shift+Tab a name that pyglet does not know, so it comes as the key's number.
_TABS = (key.TAB, key.user_key(23)) if sys.platform == "linux" else (key.TAB,)

_Finish = Callable[[gui.UIInputText, bool], None]


class GuiKeyboard(TextEntry):
    """Tab and a click elsewhere do what they do in the field without it."""

    def __init__(self, field: gui.UIInputText, finish: _Finish, tab: Callable[[int], bool]) -> None:
        super().__init__(_GuiField(field, finish), by_pad=True)
        self._node_modal.serves_gui = True
        self._tab = tab

    def hear(self, call: Call) -> None:
        if call[0] == "on_key_press" and is_tab(call[1], call[2]):
            self.close()
            self._tab(call[2])
        else:
            super().hear(call)

    def on_pointer_press(self, event: PointerEvent) -> bool | None:
        if event.button is MouseButton.LEFT and not self._node_covers(event.position):
            self._node_act("cancel", self.on_cancel)
            return True
        return super().on_pointer_press(event)


class _GuiField:
    """It is given events, so that its own rules hold."""

    label = ""

    def __init__(self, field: gui.UIInputText, finish: _Finish) -> None:
        self._field, self._finish = field, finish

    @property
    def is_active(self) -> bool:
        return self._field.active and self._field.get_ui_manager() is not None  # a removed one stays active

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
        before = state_of_field(self._field)
        self._field.dispatch_ui_event(event)
        return state_of_field(self._field) != before


def state_of_field(field: gui.UIInputText) -> tuple[str, int, int | None]:
    """All that a key can change."""
    return field.text, field.caret.position, field.caret.mark


def forget_shift_tab(window: object, event: gui.UIKeyEvent) -> None:
    """If Shift comes up first, pyglet on X11 thinks that Shift+Tab is still down, and drops every later one."""
    if event.symbol in ((key.LSHIFT, key.RSHIFT) if isinstance(event, gui.UIKeyPressEvent) else _TABS):
        getattr(window, "pressed_keys", set()).difference_update(_TABS[1:])


def is_tab(symbol: int, modifiers: int) -> bool:
    """With Alt and the like it is the desktop's, or the game's."""
    return symbol in _TABS and not modifiers & (key.MOD_CTRL | key.MOD_ALT | key.MOD_COMMAND | key.MOD_WINDOWS)
