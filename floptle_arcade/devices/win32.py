"""Physical keys and their labels, the mouse, time stamps and the input method on Windows, from its messages."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from ctypes import wintypes
from typing import Any

from pyglet.window import key as symbols

from floptle_arcade.devices.base import Keyboard, Mouse, Place, Stamps, as_label, from_milliseconds
from floptle_arcade.devices.gui import Relay
from floptle_arcade.devices.overrides import wrap_native
from floptle_arcade.devices.scancodes import EXTENDED, WINDOWS, code_of
from floptle_arcade.events.queue import EventQueue
from floptle_arcade.events.types import Event
from floptle_arcade.maps.keys import SYMBOLS, Key

_VK_SHIFT, _VK_LEFT_SHIFT, _VK_RIGHT_SHIFT = 0x10, 0xA0, 0xA1
_VK_CONTROL, _VK_ALT, _VK_ENTER = 0x11, 0x12, 0x0D
_VK_TEXT = 0xE7  # injected text, whose scan code is part of a character
_TO_SCAN_CODE = 4  # MAPVK_VK_TO_VSC_EX

# The virtual keys that type nothing, and so mean the same in every layout.
_NAMED = {
    first + offset: Key(name)
    for first, names in {
        0x08: "Backspace Tab",
        0x0D: "Enter",
        0x10: "ShiftLeft ControlLeft AltLeft Pause CapsLock",
        0x1B: "Escape",
        0x20: "Space PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown",
        0x2C: "PrintScreen Insert Delete",
        0x5B: "SuperLeft SuperRight ContextMenu",
        0x70: " ".join(f"F{number}" for number in range(1, 25)),
        0x90: "NumLock ScrollLock",
        0xA6: """BrowserBack BrowserForward BrowserRefresh BrowserStop BrowserSearch BrowserFavorites BrowserHome
            AudioVolumeMute AudioVolumeDown AudioVolumeUp MediaTrackNext MediaTrackPrevious MediaStop MediaPlayPause
            LaunchMail MediaSelect LaunchApp1 LaunchApp2""",
    }.items()
    for offset, name in enumerate(names.split())
}
_WHEN_EXTENDED = {_VK_CONTROL: Key.CONTROL_RIGHT, _VK_ALT: Key.ALT_RIGHT, _VK_ENTER: Key.NUMPAD_ENTER}
_TYPING = {*range(0x30, 0x5B), *range(0x60, 0x70), *range(0xBA, 0xC1), *range(0xDB, 0xE3)}
_ON_THE_NUMPAD = {*range(0x21, 0x29), 0x2D, 0x2E}  # what its keys are with Num Lock off

_DOWN = (0x100, 0x104)  # WM_KEYDOWN, WM_SYSKEYDOWN
_UP = (0x101, 0x105)
_WAS_DOWN, _GOING_UP = 1 << 30, 1 << 31
_HELD = 0x8000
_SHIFTS = {0x2A: _VK_LEFT_SHIFT, 0x36: _VK_RIGHT_SHIFT}
_RAW_SHIFTS = {Key.SHIFT_LEFT: (0x2A, symbols.LSHIFT), Key.SHIFT_RIGHT: (0x36, symbols.RSHIFT)}
_SIDED = {
    Key.SHIFT_LEFT: _VK_LEFT_SHIFT, Key.SHIFT_RIGHT: _VK_RIGHT_SHIFT, Key.CONTROL_LEFT: 0xA2, Key.CONTROL_RIGHT: 0xA3,
    Key.ALT_LEFT: 0xA4, Key.ALT_RIGHT: 0xA5,
}  # fmt: skip
_WINDOWS_KEYS = (Key.SUPER_LEFT, Key.SUPER_RIGHT)  # after a shortcut such as Win+V, no key-up comes
_VK_COMPOSING = 0xE5  # the input method has the key
_TO_VIRTUAL_KEY, _TO_CHARACTER, _DEAD, _LEAVE_NO_TRACE = 1, 2, 1 << 31, 4
_FOCUS, _RAW_INPUT, _MOUSE, _MOUSE_LEAVE = 0x07, 0xFF, range(0x200, 0x20F), 0x2A3

_Handler = Callable[[int, int, int], Any]

_MODAL_LOOPS = (0x211, 0x212, 0x231, 0x232)  # WM_ENTERMENULOOP, WM_EXITMENULOOP, WM_ENTERSIZEMOVE, WM_EXITSIZEMOVE

_RELEASES = (0x202, 0x205, 0x208, 0x20C)  # WM_LBUTTONUP, and the right, middle and side buttons'
_STILL_HELD = 0x73  # each button's bit in wParam
_SIDEWAYS_WHEEL, _NOTCH = 0x20E, 120
_VIRTUAL_KEYS = {1: 1, 4: 2, 2: 4, 8: 5, 16: 6}  # of pyglet's buttons
_LEFT_HANDED = 23  # SM_SWAPBUTTON

_DETACHED, _DEFAULT = 0, 0x10  # IACE_DEFAULT gives the window the thread's own context back


class Win32Keyboard(Keyboard):
    def __init__(
        self, window: Any, put: Callable[[Event], None], user32: Any = None, *, relay: Relay | None = None
    ) -> None:
        super().__init__(window, put, relay=relay)
        self._user32 = user32 or _library("user32")
        self._shifts_down: dict[int, bool] = window._keyboard_state  # by scan code
        self._made_shifts: dict[Key | None, Key] = {}  # each held key that a remapper made a Shift, and which
        self._presses: dict[Key, tuple[_Handler, int, int]] = {}  # the message of each held key
        wrap_native(window, [_FOCUS], self._on_focus)
        wrap_native(window, (*_DOWN, *_UP), self._on_key)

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
        if w_param != _VK_SHIFT:
            key = _key_of(w_param, l_param, self._user32)
        elif l_param >> 16 & 0xFF in _SHIFTS:  # pyglet learns of these by raw input, and reports them by symbol
            key = None
        else:
            key = self._made_shift(_in_place(l_param), down)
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
        right = self._user32.GetKeyState(_VK_RIGHT_SHIFT) & _HELD and Key.SHIFT_RIGHT not in self.down
        return self._made_shifts.setdefault(placed, Key.SHIFT_RIGHT if right else Key.SHIFT_LEFT)

    def _alt_gr_follows(self) -> bool:
        """AltGr arrives as a left Ctrl and a right Alt with one time stamp."""
        message = wintypes.MSG()
        if not self._user32.PeekMessageW(ctypes.byref(message), None, _DOWN[0], _UP[1], 0):
            return False
        same_time = message.time == self._user32.GetMessageTime() & 0xFFFFFFFF
        return bool(same_time and message.message in _DOWN and _in_place(message.lParam) is Key.ALT_RIGHT)


class Win32Mouse(Mouse):
    """pyglet loses releases here, misplaces the wheel and has no sideways wheel."""

    def __init__(self, window: Any, queue: EventQueue) -> None:
        self._user32 = _library("user32")
        frame, view = window._event_handlers, window._view_event_handlers
        self._view = wintypes.HWND(window._view_hwnd)
        super().__init__(window, queue)
        wrap_native(window, _RELEASES, self._on_release)
        if _SIDEWAYS_WHEEL not in frame | view:  # it goes to the window with the focus, or to the one under the cursor
            wrap_native(window, [_SIDEWAYS_WHEEL], self._on_sideways_wheel, add_missing=True)

    def scrolled_at(self, x: float, y: float, when: float | None) -> None:
        """pyglet only repeats the last motion's place, and forgets to scale it."""

    def _is_down(self, button: int) -> bool:
        if self._user32.GetSystemMetrics(_LEFT_HANDED):  # the answer is about the physical button
            button = {1: 4, 4: 1}.get(button, button)
        return bool(self._user32.GetAsyncKeyState(_VIRTUAL_KEYS[button]) & _HELD)

    def _on_release(self, handler: _Handler, message: int, w_param: int, l_param: int) -> Any:
        """pyglet ends the capture at any release, and without it no release outside the window arrives."""
        result = handler(message, w_param, l_param)
        if w_param & _STILL_HELD and self.travels:
            self._user32.SetCapture(self._view)
        return result

    def _on_sideways_wheel(self, handler: _Handler, message: int, w_param: int, l_param: int) -> int:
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


class InputMethod:
    """For Chinese, Japanese and Korean. Left on, it opens its candidate window on WASD."""

    def __init__(self, window: Any, is_wanted: Callable[[], bool]) -> None:
        self._associate = _library("imm32").ImmAssociateContextEx
        self._handle = wintypes.HWND(window._hwnd)
        self._is_wanted = is_wanted
        self._attached = True

    def update(self) -> None:
        if (wanted := self._is_wanted()) != self._attached:
            self._attached = wanted
            self._associate(self._handle, None, _DEFAULT if wanted else _DETACHED)


def stamps(window: Any) -> Stamps:
    made, sent_at, now = Stamps(), _library("user32").GetMessageTime, _library("kernel32").GetTickCount
    kinds = (*_DOWN, *_UP, _RAW_INPUT, *_MOUSE, _MOUSE_LEAVE)
    made.time_handlers(window, kinds, lambda *_: from_milliseconds(sent_at(), now()))
    return made


def watch_modal_loops(window: Any, let_go: Callable[[], None]) -> None:
    """While the window is dragged or its menu is open, Windows keeps the input to itself, yet takes no focus away.

    Calls `let_go` as such a loop begins, and as it ends, since a press can get through without its release.
    """

    def on_message(handler: _Handler, *message: int) -> object:
        let_go()
        return handler(*message)

    wrap_native(window, _MODAL_LOOPS, on_message, add_missing=True)


def _key_of(virtual: int, l_param: int, user32: Any) -> Key | None:
    """The key in that place, unless the desktop has made it another.

    A remapper injects the new virtual key with its own scan code, with the old key's, or with none.
    """
    if virtual == _VK_TEXT:
        return None
    placed = _in_place(l_param)
    name = placed.value if placed else ""
    if name.startswith("Key") or (name.startswith("Numpad") and virtual in _ON_THE_NUMPAD):
        return placed
    if virtual in _WHEN_EXTENDED and l_param >> 16 & EXTENDED:
        return _WHEN_EXTENDED[virtual]
    if virtual in _NAMED:
        return placed if placed is Key.NUM_LOCK else _NAMED[virtual]  # with Ctrl, Num Lock says that it is Pause
    if virtual in _TYPING and placed not in SYMBOLS and not name.startswith(("Numpad", "Intl")):
        code = user32.MapVirtualKeyW(virtual, _TO_SCAN_CODE)
        return WINDOWS.get(code & 0xFF | (EXTENDED if code >> 8 else 0), placed)
    return placed


def _in_place(l_param: int) -> Key | None:
    return WINDOWS.get(l_param >> 16 & (EXTENDED | 0xFF))


def _library(name: str) -> Any:
    return ctypes.WinDLL(name)  # type: ignore[attr-defined,unused-ignore]
