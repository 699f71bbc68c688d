"""Physical keys, the focus and the mouse's buttons on X11, from pyglet's native events."""

from __future__ import annotations

import ctypes
import functools
import time
from collections.abc import Callable
from typing import Any

import pyglet.lib
import pyglet.window.xlib

from floptle_arcade.devices.keyboard import Keyboard
from floptle_arcade.devices.mouse import Mouse
from floptle_arcade.devices.stamps import Stamps, from_milliseconds
from floptle_arcade.devices.x11_fullscreen import has_focus, input_carried_over, xlib
from floptle_arcade.devices.x11_keymap import CODES, Keymap
from floptle_arcade.devices.x11_labels import character
from floptle_arcade.intake.events import Event
from floptle_arcade.intake.queue import Intake
from floptle_arcade.maps.keys import Key

_GRABS = (xlib.NotifyGrab, xlib.NotifyUngrab)
_BUTTON_MASKS = {1: xlib.Button1Mask, 2: xlib.Button2Mask, 4: xlib.Button3Mask}  # the side buttons have none


class X11Keyboard(Keyboard):
    def __init__(self, window: Any, put: Callable[[Event], None]) -> None:
        super().__init__(window, put)
        tables = (window._event_handlers, window._view_event_handlers)
        self._display = window._x_display
        self._library: Any = pyglet.lib.load_library("X11")
        self._keymap = Keymap(self._library, self._display)
        # What each held code was pressed as, so that a remap cannot change its release. None: held before the focus.
        self._held: dict[int, Key | None] = {}
        self._presses: dict[int, Any] = {}  # the event of each held code that was pressed here
        self._handle_release = tables[0][xlib.KeyRelease]
        self._activate, self._deactivate = tables[0][xlib.FocusIn], tables[0][xlib.FocusOut]
        self._recreate = window._recreate
        for table in tables:
            for kind in (xlib.KeyPress, xlib.KeyRelease):
                table[kind] = functools.partial(self._on_key, table[kind])
        tables[0][xlib.FocusIn], tables[0][xlib.FocusOut] = self._on_focus_in, self._on_focus_out
        window._recreate = self._on_recreate

    def label(self, key: Key) -> str | None:
        if key.value.startswith("Digit"):  # AZERTY types its digits with Shift, but shows them
            return None
        return next(filter(None, map(character, self._keymap.symbols_on(key))), None)

    def focus_lost(self) -> None:
        super().focus_lost()
        self._held.clear()
        self._presses.clear()

    def watch_held(self) -> None:
        self.lost.watch(self._presses)

    def _is_down(self, code: int) -> bool:
        return bool(self._codes_down() >> code & 1)

    def _release(self, code: int) -> None:
        """By way of pyglet, so that the window's own handlers hear of it too."""
        if (event := self._presses.get(code)) is not None:
            event.type = xlib.KeyRelease
            self._on_key(self._handle_release, event)

    def _on_key(self, handler: Callable[[Any], None], event: Any) -> None:
        down = event.type == xlib.KeyPress
        self.around_native(self._pressed(event) if down else self._released(event), down, lambda: handler(event))

    def _pressed(self, event: Any) -> Key | None:
        code = event.xkey.keycode
        if not code or code in self._held:  # composed text, or a repeat
            return None
        self._presses[code] = xlib.XEvent.from_buffer_copy(event)
        key = self._held[code] = self._keymap.key(code, event.xkey.state)
        return key

    def _released(self, event: Any) -> Key | None:
        code = event.xkey.keycode
        if not code or self._repeat_follows(event):
            return None
        self._presses.pop(code, None)
        self.lost.forget(code)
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

    def _codes_down(self) -> int:
        buffer = ctypes.create_string_buffer(32)
        self._library["XQueryKeymap"](self._display, buffer)
        return int.from_bytes(buffer.raw, "little")

    def _on_focus_out(self, event: Any) -> None:
        """A desktop's hotkey only borrows the keyboard. If the focus moves meanwhile, another event says so."""
        if event.xfocus.mode in _GRABS:
            self.watch_held()
        else:
            self._deactivate(event)

    def _on_focus_in(self, event: Any) -> None:
        mode, keymap = event.xfocus.mode, self._next_event()
        if mode == xlib.NotifyGrab:  # a window with no focus gets this for being under the cursor
            return
        if keymap and keymap.type == xlib.KeymapNotify:  # as of the focus change, so no quick press is mistaken
            bits = ctypes.string_at(ctypes.addressof(keymap) + xlib.XKeymapEvent.key_vector.offset, 32)
            self._catch_up(int.from_bytes(bits, "little"))
        else:
            self._catch_up(self._codes_down())
        if mode != xlib.NotifyUngrab or not self.window._active:
            self._activate(event)

    def _catch_up(self, down: int) -> None:
        """Keys that went up unseen are released. Those that went down will repeat, and a repeat is not a press."""
        for code in [code for code in self._presses if not down >> code & 1]:
            self._release(code)
        self._held = {code: self._held.get(code) for code in CODES if down >> code & 1 or code in self._presses}

    def _on_recreate(self, changes: Any) -> None:
        window = self.window
        if window._active and window.visible:
            with input_carried_over(window, self._library):
                self._recreate(changes)
        else:
            self._recreate(changes)
        if window.visible and has_focus(window) != window._active:  # pyglet was not listening when it changed
            (self._deactivate if window._active else self._on_focus_in)(xlib.XEvent())


class X11Mouse(Mouse):
    def __init__(self, window: Any, intake: Intake) -> None:
        self._display = window._x_display
        super().__init__(window, intake)

    def _is_down(self, button: int) -> bool:
        state, windows, numbers = ctypes.c_uint(), [xlib.Window()] * 2, [ctypes.c_int()] * 4
        xlib.XQueryPointer(self._display, self._window._window, *map(ctypes.byref, (*windows, *numbers, state)))
        return bool(state.value & _BUTTON_MASKS.get(button, 0))


def stamps(window: Any) -> Stamps:
    """A local X server counts the milliseconds of the monotonic clock. Each of these events has them in one place."""
    kinds = range(xlib.KeyPress, xlib.LeaveNotify + 1)  # keys, buttons, motion, entering and leaving
    made = Stamps()
    made.time_handlers(window, kinds, lambda event: from_milliseconds(event.xkey.time, time.monotonic_ns() // 10**6))
    return made
