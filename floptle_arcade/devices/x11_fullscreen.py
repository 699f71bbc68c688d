"""Going fullscreen on X11. pyglet destroys the window, and throws every event away until the new one is on screen."""

from __future__ import annotations

import contextlib
import ctypes
import time
from collections.abc import Iterator
from typing import Any

import pyglet.window.xlib

xlib: Any = vars(pyglet.window.xlib)["xlib"]  # pyglet 2 and 3 keep the bindings in different packages

_KEYS = xlib.KeyPressMask | xlib.KeyReleaseMask
_BUTTONS = xlib.ButtonPressMask | xlib.ButtonReleaseMask
_PATIENCE = 0.5  # seconds, for the window manager to show the new window


def has_focus(window: Any) -> bool:
    focus = xlib.Window()
    xlib.XGetInputFocus(window._x_display, ctypes.byref(focus), ctypes.byref(ctypes.c_int()))
    return bool(focus.value == window._window)


@contextlib.contextmanager
def input_carried_over(window: Any, library: Any) -> Iterator[None]:
    """The new window gets the old one's focus, and the keys and clicks that the old one has not handled.

    A second connection holds the keyboard meanwhile, so nothing is typed into the window behind either.
    """
    display = window._x_display
    with _grabbed_keyboard(display, library) as caught:
        xlib.XSync(display, False)
        kept = _take(xlib.XCheckMaskEvent, display, _KEYS | _BUTTONS)
        yield
        deadline = time.monotonic() + _PATIENCE
        while not has_focus(window) and time.monotonic() < deadline:
            window.activate()
            time.sleep(0.002)
        # These are older than the keys that go in front of them.
        _take(xlib.XCheckWindowEvent, display, window._window, xlib.FocusChangeMask)
    if has_focus(window):
        windows = window.display._window_map
        view = next(each for each, dispatch in windows.items() if dispatch == window.dispatch_platform_event_view)
        for event in reversed(kept + caught):
            if event.xany.window not in windows:  # or it is for another of the game's windows
                event.xany.display, event.xany.window = display, view
            xlib.XPutBackEvent(display, ctypes.byref(event))


@contextlib.contextmanager
def _grabbed_keyboard(display: Any, library: Any) -> Iterator[list[Any]]:
    """The list is filled at the end. It stays empty if another program has the keyboard."""
    caught: list[Any] = []
    if not (second := xlib.XOpenDisplay(xlib.XDisplayString(display))):
        yield caught
        return
    try:
        root = xlib.XDefaultRootWindow(second)
        library["XkbSetDetectableAutoRepeat"](second, True, None)
        xlib.XGrabKeyboard(second, root, False, xlib.GrabModeAsync, xlib.GrabModeAsync, xlib.CurrentTime)
        yield caught
        xlib.XUngrabKeyboard(second, xlib.CurrentTime)
        xlib.XSync(second, False)
        caught += _take(xlib.XCheckMaskEvent, second, _KEYS)
    finally:
        xlib.XCloseDisplay(second)


def _take(check: Any, *which: Any) -> list[Any]:
    events = []
    while check(*which, ctypes.byref(event := xlib.XEvent())):
        events.append(event)
    return events
