"""The mouse on Windows, where pyglet loses releases, misplaces the wheel and has no sideways wheel."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable
from ctypes import wintypes
from typing import Any

from floptle_arcade.devices.mouse import Mouse, Place
from floptle_arcade.devices.win32 import library
from floptle_arcade.intake.queue import Intake

_RELEASES = (0x202, 0x205, 0x208, 0x20C)  # WM_LBUTTONUP, and the right, middle and side buttons'
_STILL_HELD = 0x73  # each button's bit in wParam
_SIDEWAYS_WHEEL, _NOTCH = 0x20E, 120
_VIRTUAL_KEYS = {1: 1, 4: 2, 2: 4, 8: 5, 16: 6}  # of pyglet's buttons
_LEFT_HANDED, _HELD = 23, 0x8000  # SM_SWAPBUTTON


class Win32Mouse(Mouse):
    def __init__(self, window: Any, intake: Intake) -> None:
        self._user32 = library("user32")
        frame, view = window._event_handlers, window._view_event_handlers
        self._view = wintypes.HWND(window._view_hwnd)
        super().__init__(window, intake)
        for message in view.keys() & _RELEASES:
            view[message] = functools.partial(self._on_release, view[message])
        if _SIDEWAYS_WHEEL not in frame | view:  # it goes to the window with the focus, or to the one under the cursor
            frame[_SIDEWAYS_WHEEL] = view[_SIDEWAYS_WHEEL] = self._on_sideways_wheel

    def scrolled_at(self, x: float, y: float, when: float | None) -> None:
        """pyglet only repeats the last motion's place, and forgets to scale it."""

    def _is_down(self, button: int) -> bool:
        if self._user32.GetSystemMetrics(_LEFT_HANDED):  # the answer is about the physical button
            button = {1: 4, 4: 1}.get(button, button)
        return bool(self._user32.GetAsyncKeyState(_VIRTUAL_KEYS[button]) & _HELD)

    def _on_release(self, handler: Callable[[int, int, int], Any], message: int, w_param: int, l_param: int) -> Any:
        """pyglet ends the capture at any release, and without it no release outside the window arrives."""
        result = handler(message, w_param, l_param)
        if w_param & _STILL_HELD and self.travels:
            self._user32.SetCapture(self._view)
        return result

    def _on_sideways_wheel(self, message: int, w_param: int, l_param: int) -> int:
        notches = ctypes.c_short(w_param >> 16).value / _NOTCH
        self._window.dispatch_event("on_mouse_scroll", *(self._cursor() or (0, 0)), notches, 0)
        return 0

    def _warped(self, x: float, y: float, absolute: bool = False) -> None:
        """Ask, since a warp stops at the screen's edge."""
        self._after_exclusive()

    def _after_exclusive(self) -> None:
        self._place = None if self.is_exclusive() else self._cursor()

    def _cursor(self) -> Place | None:
        """Where pyglet's next motion would say that it is."""
        point, area = wintypes.POINT(), wintypes.RECT()
        if not self._user32.GetCursorPos(ctypes.byref(point)):
            return None
        self._user32.ScreenToClient(self._view, ctypes.byref(point))
        self._user32.GetClientRect(self._view, ctypes.byref(area))
        scale = getattr(self._window, "_mouse_scale", 1)
        return point.x / scale, (area.bottom - point.y) / scale
