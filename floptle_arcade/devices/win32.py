"""Physical keys on Windows, from the scan codes in its key messages."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable
from ctypes import wintypes
from typing import Any

from floptle_arcade.devices.keyboard import Keyboard, as_label
from floptle_arcade.devices.scancodes import EXTENDED, WINDOWS, code_of
from floptle_arcade.devices.stamps import Stamps, from_milliseconds
from floptle_arcade.intake.events import Event
from floptle_arcade.maps.keys import Key

_DOWN = (0x100, 0x104)  # WM_KEYDOWN, WM_SYSKEYDOWN
_UP = (0x101, 0x105)
_WAS_DOWN = 1 << 30
_VK_SHIFT = 0x10
_RAW_INPUT, _MOUSE, _MOUSE_LEAVE = 0xFF, range(0x200, 0x20F), 0x2A3


def _library(name: str) -> Any:
    return ctypes.WinDLL(name)  # type: ignore[attr-defined,unused-ignore]


def stamps(window: Any) -> Stamps:
    made, sent_at, now = Stamps(), _library("user32").GetMessageTime, _library("kernel32").GetTickCount
    kinds = (*_DOWN, *_UP, _RAW_INPUT, *_MOUSE, _MOUSE_LEAVE)
    made.time_handlers(window, kinds, lambda *_: from_milliseconds(sent_at(), now()))
    return made


def _key_of(l_param: int) -> Key | None:
    return WINDOWS.get(l_param >> 16 & (EXTENDED | 0xFF))


class Win32Keyboard(Keyboard):
    def __init__(self, window: Any, put: Callable[[Event], None], user32: Any = None) -> None:
        super().__init__(window, put)
        self._user32 = user32 or _library("user32")
        for table in (window._event_handlers, window._view_event_handlers):
            for message in (*_DOWN, *_UP):
                if message in table:
                    table[message] = functools.partial(self._on_key, table[message])

    def label(self, key: Key) -> str | None:
        code, buffer = code_of(WINDOWS, key), ctypes.create_unicode_buffer(32)
        if code is None or key.value.startswith("Digit"):
            return None
        self._user32.GetKeyNameTextW(code << 16, buffer, len(buffer))
        return as_label(buffer.value)

    def _on_key(self, handler: Callable[[int, int, int], Any], message: int, w_param: int, l_param: int) -> Any:
        key, down = _key_of(l_param), message in _DOWN
        if key is None or w_param == _VK_SHIFT:  # pyglet learns of each Shift by raw input, and reports it by symbol
            return handler(message, w_param, l_param)
        if down and (l_param & _WAS_DOWN or (key is Key.CONTROL_LEFT and self._alt_gr_follows())):
            key = None
        elif key is Key.PRINT_SCREEN and not down:  # it sends no press
            self.feed(key, True)
        return self.around_native(key, down, lambda: handler(message, w_param, l_param))

    def _alt_gr_follows(self) -> bool:
        """AltGr arrives as a left Ctrl and a right Alt with one time stamp."""
        message = wintypes.MSG()
        if not self._user32.PeekMessageW(ctypes.byref(message), None, _DOWN[0], _UP[1], 0):
            return False
        same_time = message.time == self._user32.GetMessageTime() & 0xFFFFFFFF
        return bool(same_time and message.message in _DOWN and _key_of(message.lParam) is Key.ALT_RIGHT)
