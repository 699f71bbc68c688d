"""Physical keys on X11, from the key codes in pyglet's native events."""

from __future__ import annotations

import ctypes
import functools
import time
from collections.abc import Callable
from typing import Any

import pyglet.lib
import pyglet.window.xlib

from floptle_arcade.devices.keyboard import Keyboard
from floptle_arcade.devices.stamps import Stamps, from_milliseconds
from floptle_arcade.devices.x11_keymap import CODES, Keymap
from floptle_arcade.devices.x11_labels import character
from floptle_arcade.intake.events import Event
from floptle_arcade.maps.keys import Key

xlib: Any = vars(pyglet.window.xlib)["xlib"]  # pyglet 2 and 3 keep the bindings in different packages


class X11Keyboard(Keyboard):
    def __init__(self, window: Any, put: Callable[[Event], None]) -> None:
        super().__init__(window, put)
        tables = (window._event_handlers, window._view_event_handlers)
        self._display = window._x_display
        self._library: Any = pyglet.lib.load_library("X11")
        self._keymap = Keymap(self._library, self._display)
        # What each held code was pressed as, so that a remap cannot change its release. None: held before the focus.
        self._held: dict[int, Key | None] = {}
        for table in tables:
            for kind in (xlib.KeyPress, xlib.KeyRelease):
                table[kind] = functools.partial(self._on_key, table[kind])
        tables[0][xlib.FocusIn] = functools.partial(self._on_focus_in, tables[0][xlib.FocusIn])

    def label(self, key: Key) -> str | None:
        if key.value.startswith("Digit"):  # AZERTY types its digits with Shift, but shows them
            return None
        return next(filter(None, map(character, self._keymap.symbols_on(key))), None)

    def focus_lost(self) -> None:
        super().focus_lost()
        self._held.clear()

    def _on_key(self, handler: Callable[[Any], None], event: Any) -> None:
        down = event.type == xlib.KeyPress
        self.around_native(self._pressed(event) if down else self._released(event), down, lambda: handler(event))

    def _pressed(self, event: Any) -> Key | None:
        code = event.xkey.keycode
        if not code or code in self._held:  # composed text, or a repeat
            return None
        key = self._held[code] = self._keymap.key(code, event.xkey.state)
        return key

    def _released(self, event: Any) -> Key | None:
        code = event.xkey.keycode
        if not code or self._repeat_follows(event):
            return None
        key = self._held.pop(code, None) or self._keymap.key(code, event.xkey.state)
        return None if key in self._held.values() else key  # two keys can have become the same one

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
        held = int.from_bytes(bits, "little")
        self._held = {code: None for code in CODES if held >> code & 1} | self._held
        handler(event)


def stamps(window: Any) -> Stamps:
    """A local X server counts the milliseconds of the monotonic clock. Each of these events has them in one place."""
    kinds = range(xlib.KeyPress, xlib.LeaveNotify + 1)  # keys, buttons, motion, entering and leaving
    made = Stamps()
    made.time_handlers(window, kinds, lambda event: from_milliseconds(event.xkey.time, time.monotonic_ns() // 10**6))
    return made
