"""Physical keys on X11, from the key codes in pyglet's native events."""

from __future__ import annotations

import ctypes
import functools
import time
from collections.abc import Callable
from typing import Any

import pyglet.lib
import pyglet.window.xlib

from floptle_arcade.devices.keyboard import Keyboard, as_label
from floptle_arcade.devices.scancodes import EVDEV, code_of
from floptle_arcade.devices.stamps import Stamps, from_milliseconds
from floptle_arcade.intake.events import Event
from floptle_arcade.maps.keys import Key

xlib: Any = vars(pyglet.window.xlib)["xlib"]  # pyglet 2 and 3 keep the bindings in different packages

_EVDEV_OFFSET = 8
_CORE_KEYBOARD = 0x100
# A legacy keysym is a character set's number, then a byte of that set.
_CHARACTER_SETS = {
    0: "latin_1", 1: "iso8859_2", 2: "iso8859_3", 3: "iso8859_4", 5: "iso8859_6", 6: "koi8_r", 7: "iso8859_7",
    12: "iso8859_8", 13: "tis_620",
}  # fmt: skip
_OTHER_KEYSYMS = {0xFE50: "`", 0xFE51: "\xb4", 0xFE52: "^", 0xFE53: "~", 0xFE57: "\xa8", 0x6A3: "\u0451"}


class X11Keyboard(Keyboard):
    def __init__(self, window: Any, put: Callable[[Event], None]) -> None:
        super().__init__(window, put)
        tables = (window._event_handlers, window._view_event_handlers)
        self._display = window._x_display
        self._library: Any = pyglet.lib.load_library("X11")
        for table in tables:
            for kind in (xlib.KeyPress, xlib.KeyRelease):
                table[kind] = functools.partial(self._on_key, table[kind])
        tables[0][xlib.FocusIn] = functools.partial(self._on_focus_in, tables[0][xlib.FocusIn])

    def label(self, key: Key) -> str | None:
        code = code_of(EVDEV, key)
        if code is None or key.value.startswith("Digit"):  # AZERTY types its digits with Shift, but shows them
            return None
        state = (ctypes.c_ubyte * 64)()  # an XkbStateRec, which begins with the group
        self._library["XkbGetState"](self._display, _CORE_KEYBOARD, state)
        to_keysym = self._library["XkbKeycodeToKeysym"]
        to_keysym.restype = ctypes.c_ulong
        labels = (_character(to_keysym(self._display, code + _EVDEV_OFFSET, group, 0)) for group in (state[0], 0))
        return next(filter(None, labels), None)

    def _on_key(self, handler: Callable[[Any], None], event: Any) -> None:
        down = event.type == xlib.KeyPress
        key = EVDEV.get(event.xkey.keycode - _EVDEV_OFFSET)  # none for code 0, which is composed text
        if not down and self._repeat_follows(event):
            key = None
        self.around_native(key, down, lambda: handler(event))

    def _next_event(self) -> Any:
        if not xlib.XPending(self._display):
            return None
        event = xlib.XEvent()
        xlib.XPeekEvent(self._display, ctypes.byref(event))
        return event

    def _repeat_follows(self, release: Any) -> bool:
        """A server that cannot mark auto-repeat sends a release and a press with one time stamp."""
        if getattr(pyglet.window.xlib, "_can_detect_autorepeat", True):
            return False
        press = self._next_event()
        same = press and (press.xkey.keycode, press.xkey.time) == (release.xkey.keycode, release.xkey.time)
        return bool(same and press.type == xlib.KeyPress)

    def _on_focus_in(self, handler: Callable[[Any], None], event: Any) -> None:
        """Keys that are already held will repeat, and those repeats are not presses."""
        keymap = self._next_event()
        if keymap and keymap.type == xlib.KeymapNotify:  # as of the focus change, so no quick press is mistaken
            bits = ctypes.string_at(ctypes.addressof(keymap) + xlib.XKeymapEvent.key_vector.offset, 32)
        else:
            buffer = ctypes.create_string_buffer(32)
            self._library["XQueryKeymap"](self._display, buffer)
            bits = buffer.raw
        held = int.from_bytes(bits, "little") >> _EVDEV_OFFSET
        self.down |= {key for code, key in EVDEV.items() if held >> code & 1}
        handler(event)


def stamps(window: Any) -> Stamps:
    """A local X server counts the milliseconds of the monotonic clock. Each of these events has them in one place."""
    kinds = range(xlib.KeyPress, xlib.LeaveNotify + 1)  # keys, buttons, motion, entering and leaving
    made = Stamps()
    made.time_handlers(window, kinds, lambda event: from_milliseconds(event.xkey.time, time.monotonic_ns() // 10**6))
    return made


def _character(keysym: int) -> str | None:
    if keysym >> 24 == 1 and keysym & 0xFFFFFF <= 0x10FFFF:
        return as_label(chr(keysym & 0xFFFFFF))
    if keysym >> 8 in _CHARACTER_SETS and not 0x6A0 <= keysym < 0x6C0:
        return as_label(bytes([keysym & 0xFF]).decode(_CHARACTER_SETS[keysym >> 8], "ignore"))
    return as_label(_OTHER_KEYSYMS.get(keysym, ""))
