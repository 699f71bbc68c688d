"""Keys and time stamps on Windows, from its messages."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable
from ctypes import wintypes
from typing import Any

from pyglet.window import key as symbols

from floptle_arcade.devices.keyboard import Keyboard, as_label
from floptle_arcade.devices.scancodes import WINDOWS, code_of
from floptle_arcade.devices.stamps import Stamps, from_milliseconds
from floptle_arcade.devices.win32_keys import VK_LEFT_SHIFT, VK_RIGHT_SHIFT, VK_SHIFT, in_place, key_of
from floptle_arcade.intake.events import Event
from floptle_arcade.maps.keys import Key

_DOWN = (0x100, 0x104)  # WM_KEYDOWN, WM_SYSKEYDOWN
_UP = (0x101, 0x105)
_WAS_DOWN, _GOING_UP = 1 << 30, 1 << 31
_HELD = 0x8000
_SHIFTS = {0x2A: VK_LEFT_SHIFT, 0x36: VK_RIGHT_SHIFT}
_RAW_SHIFTS = {Key.SHIFT_LEFT: (0x2A, symbols.LSHIFT), Key.SHIFT_RIGHT: (0x36, symbols.RSHIFT)}
_SIDED = {
    Key.SHIFT_LEFT: VK_LEFT_SHIFT, Key.SHIFT_RIGHT: VK_RIGHT_SHIFT, Key.CONTROL_LEFT: 0xA2, Key.CONTROL_RIGHT: 0xA3,
    Key.ALT_LEFT: 0xA4, Key.ALT_RIGHT: 0xA5,
}  # fmt: skip
_WINDOWS_KEYS = (Key.SUPER_LEFT, Key.SUPER_RIGHT)  # after a shortcut such as Win+V, no key-up comes
_VK_COMPOSING = 0xE5  # the input method has the key
_TO_VIRTUAL_KEY, _TO_CHARACTER, _DEAD, _LEAVE_NO_TRACE = 1, 2, 1 << 31, 4
_FOCUS, _RAW_INPUT, _MOUSE, _MOUSE_LEAVE = 0x07, 0xFF, range(0x200, 0x20F), 0x2A3

_Handler = Callable[[int, int, int], Any]


def library(name: str) -> Any:
    return ctypes.WinDLL(name)  # type: ignore[attr-defined,unused-ignore]


def stamps(window: Any) -> Stamps:
    made, sent_at, now = Stamps(), library("user32").GetMessageTime, library("kernel32").GetTickCount
    kinds = (*_DOWN, *_UP, _RAW_INPUT, *_MOUSE, _MOUSE_LEAVE)
    made.time_handlers(window, kinds, lambda *_: from_milliseconds(sent_at(), now()))
    return made


class Win32Keyboard(Keyboard):
    def __init__(self, window: Any, put: Callable[[Event], None], user32: Any = None) -> None:
        super().__init__(window, put)
        self._user32 = user32 or library("user32")
        tables = (window._event_handlers, window._view_event_handlers)
        self._shifts_down: dict[int, bool] = window._keyboard_state  # by scan code
        self._made_shifts: dict[Key | None, Key] = {}  # each held key that a remapper made a Shift, and which
        self._presses: dict[Key, tuple[_Handler, int, int]] = {}  # the message of each held key
        tables[0][_FOCUS] = functools.partial(self._on_focus, tables[0][_FOCUS])
        for table in tables:
            for message in table.keys() & (*_DOWN, *_UP):
                table[message] = functools.partial(self._on_key, table[message])

    def label(self, key: Key) -> str | None:
        code, user32 = code_of(WINDOWS, key), self._user32
        if code is None or key.value.startswith("Digit"):  # AZERTY types its digits with Shift, but shows them
            return None
        virtual = user32.MapVirtualKeyW(code, _TO_VIRTUAL_KEY)
        if (character := user32.MapVirtualKeyW(virtual, _TO_CHARACTER)) & _DEAD:  # typing it would accent the next
            return as_label(chr(character & 0xFFFF))
        # That character is Latin for a letter key in any layout.
        text, nothing_held = ctypes.create_unicode_buffer(8), bytes(256)
        length = user32.ToUnicode(virtual, code, nothing_held, text, len(text), _LEAVE_NO_TRACE)
        return as_label(text.value[: abs(length)])

    def focus_lost(self) -> None:
        super().focus_lost()
        self._made_shifts.clear()
        self._presses.clear()
        self._note_shifts()

    def _is_down(self, key: Key) -> bool:
        virtual = _SIDED.get(key) or (self._presses[key][1] if key in self._presses else 0)
        if virtual == _VK_COMPOSING:
            virtual = self._user32.MapVirtualKeyW(code_of(WINDOWS, key) or 0, _TO_VIRTUAL_KEY)
        return bool(self._user32.GetAsyncKeyState(virtual) & _HELD)

    def _release(self, key: Key) -> None:
        """By way of pyglet, so that the window's own handlers hear of it too."""
        if key in self._presses:
            handler, w_param, l_param = self._presses[key]
            self._on_key(handler, _UP[0], w_param, l_param | _WAS_DOWN | _GOING_UP)
        elif key in _RAW_SHIFTS:
            code, symbol = _RAW_SHIFTS[key]
            self._shifts_down[code] = False
            self.window.dispatch_event("on_key_release", symbol, 0)
        if key in self.down:
            self.feed(key, False)

    def _note_shifts(self) -> None:
        """pyglet takes a Shift's repeat for a press unless it knows that the key is down."""
        for code, virtual in _SHIFTS.items():
            self._shifts_down[code] = bool(self._user32.GetAsyncKeyState(virtual) & _HELD)

    def _on_focus(self, handler: _Handler, message: int, w_param: int, l_param: int) -> Any:
        self._note_shifts()
        return handler(message, w_param, l_param)

    def _on_key(self, handler: _Handler, message: int, w_param: int, l_param: int) -> Any:
        down = message in _DOWN
        if w_param != VK_SHIFT:
            key = key_of(w_param, l_param, self._user32)
        elif l_param >> 16 & 0xFF in _SHIFTS:  # pyglet learns of these by raw input, and reports them by symbol
            key = None
        else:
            key = self._made_shift(in_place(l_param), down)
        if key is None:
            return handler(message, w_param, l_param)
        if down and (l_param & _WAS_DOWN or (key is Key.CONTROL_LEFT and self._alt_gr_follows())):
            key = None
        elif down:
            self.lost.settle(key)
            self._presses[key] = (handler, w_param, l_param)
            if key in _WINDOWS_KEYS:
                self.lost.watch([key])
        elif self._presses.pop(key, None) is None and key is Key.PRINT_SCREEN:  # it sends no press
            self.feed(key, True)
        return self.around_native(key, down, lambda: handler(message, w_param, l_param))

    def _made_shift(self, placed: Key | None, down: bool) -> Key | None:
        if not down:
            return self._made_shifts.pop(placed, None)
        right = self._user32.GetKeyState(VK_RIGHT_SHIFT) & _HELD and Key.SHIFT_RIGHT not in self.down
        return self._made_shifts.setdefault(placed, Key.SHIFT_RIGHT if right else Key.SHIFT_LEFT)

    def _alt_gr_follows(self) -> bool:
        """AltGr arrives as a left Ctrl and a right Alt with one time stamp."""
        message = wintypes.MSG()
        if not self._user32.PeekMessageW(ctypes.byref(message), None, _DOWN[0], _UP[1], 0):
            return False
        same_time = message.time == self._user32.GetMessageTime() & 0xFFFFFFFF
        return bool(same_time and message.message in _DOWN and in_place(message.lParam) is Key.ALT_RIGHT)
