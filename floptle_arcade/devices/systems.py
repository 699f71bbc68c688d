"""Picks what suits a window's system: its keyboard, mouse and stamps, and the cures for its own traps."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable
from typing import Any

import pyglet

from floptle_arcade.devices import cocoa, win32
from floptle_arcade.devices.base import Keyboard, Mouse, Stamps
from floptle_arcade.devices.gui import Relay
from floptle_arcade.errors import log
from floptle_arcade.events.queue import EventQueue
from floptle_arcade.events.types import Event


def keyboard_and_stamps(
    window: Any, put: Callable[[Event], None], relay: Relay | None = None
) -> tuple[Keyboard, Stamps]:
    """The keyboard comes first, so that the stamps wrap its handlers too."""
    try:
        if _is_a(window, "XlibWindow"):
            from floptle_arcade.devices import x11

            return x11.X11Keyboard(window, put, relay=relay), x11.stamps(window)
        if _is_a(window, "Win32Window"):
            return win32.Win32Keyboard(window, put, relay=relay), win32.stamps(window)
        if _is_a(window, "CocoaWindow"):
            return cocoa.CocoaKeyboard(window, put, relay=relay), cocoa.CocoaStamps()
    except (AttributeError, ImportError, KeyError, OSError) as error:
        log.warning("This pyglet hides the physical keys (%r), so keys will follow the layout.", error)
    return Keyboard(window, put, relay=relay), Stamps()


def mouse_of(window: Any, queue: EventQueue) -> Mouse:
    if _is_a(window, "CocoaWindow"):
        try:
            return cocoa.CocoaMouse(window, queue)
        except (AttributeError, ImportError, OSError) as error:
            log.warning("This pyglet hides the mouse's events (%r), so side buttons will be the middle one.", error)
    if _is_a(window, "Win32Window"):
        try:
            return win32.Win32Mouse(window, queue)
        except (AttributeError, OSError) as error:
            log.warning("This pyglet hides the mouse's messages (%r), so a button released outside may stick.", error)
    if _is_a(window, "XlibWindow"):
        with contextlib.suppress(AttributeError, ImportError, KeyError):  # the keyboard has given the warning
            from floptle_arcade.devices import x11

            return x11.X11Mouse(window, queue)
    return Mouse(window, queue)


def watch_system_loops(window: Any, let_go: Callable[[], None]) -> None:
    if _is_a(window, "Win32Window") and hasattr(window, "_event_handlers"):  # else the keyboard has given the warning
        win32.watch_modal_loops(window, let_go)


def input_method_of(window: Any, is_wanted: Callable[[], bool]) -> win32.InputMethod | None:
    if _is_a(window, "Win32Window"):
        try:
            return win32.InputMethod(window, is_wanted)
        except (AttributeError, OSError) as error:
            log.warning("The input method cannot be reached (%r), so it stays on while the game is played.", error)
    return None


def close_on_quit(window: Any) -> None:
    if _is_a(window, "CocoaWindow"):
        try:
            cocoa.close_windows_on_quit()
        except (AttributeError, ImportError) as error:
            log.warning("This pyglet hides the application (%r), so Cmd+Q will skip on_close.", error)


def focus_patience(window: Any) -> float:
    """Seconds. On Windows, the focus can go and come back once more after `set_fullscreen` has returned."""
    return 0.5 if _is_a(window, "Win32Window") else 0.0


def real_pixels(window: Any, size: tuple[int, int]) -> list[int]:
    """What to give `set_size`, so that `get_size` gives this size. On X11 alone, the two differ."""
    scale = window.scale if _is_a(window, "XlibWindow") and pyglet.options.dpi_scaling == "stretch" else 1
    pixels = [math.ceil(each * scale) for each in size]
    return [real + (int(real / scale) < each) for real, each in zip(pixels, size, strict=True)]


def _is_a(window: Any, kind: str) -> bool:
    return any(each.__name__ == kind for each in type(window).__mro__)
