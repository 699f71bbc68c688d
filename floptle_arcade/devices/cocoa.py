"""Physical keys and their labels, the mouse, time stamps and quitting on macOS.

pyglet dispatches there as each event arrives. So whatever it leaves out can be read from AppKit's current event.
"""

from __future__ import annotations

import atexit
import ctypes
import ctypes.util
import functools
import importlib
import signal
import time
from collections.abc import Callable
from typing import Any

import pyglet

from floptle_arcade.devices.base import Keyboard, Mouse, Place, Stamps, as_label, from_age
from floptle_arcade.devices.gui import Relay
from floptle_arcade.devices.scancodes import MACOS, code_of
from floptle_arcade.events.queue import EventQueue
from floptle_arcade.events.types import Event
from floptle_arcade.maps.keys import EITHER_SIDE, MODIFIER_OF, Key

_ISO = int.from_bytes(b"ISO ", "big")
_ISO_SWAP = {0x0A: 0x32, 0x32: 0x0A}  # the key left of 1, and the one beside the left Shift
_DISPLAY_ACTION, _NO_DEAD_KEYS = 3, 1
_NO_CARBON = (OSError, AttributeError, ValueError)

_KEY_DOWN = 10
_KEY_EVENTS = (_KEY_DOWN, 11, 12)  # down, up, flags changed; any other event raises when asked for a key code

_MIDDLE = 2
_OTHER_DOWN, _OTHER_UP = 25, 26
_BY_NUMBER = {2: _MIDDLE, 3: 8, 4: 16}
_NUMBERS = {1: 0, 4: 1} | {button: number for number, button in _BY_NUMBER.items()}

_CANCEL, _NOW = 0, 1  # NSApplicationTerminateReply


class CocoaKeyboard(Keyboard):
    def __init__(self, window: Any, put: Callable[[Event], None], *, relay: Relay | None = None) -> None:
        super().__init__(window, put, relay=relay)
        self._current_event = _application().currentEvent
        self._layout = _KeyboardLayout()
        self._pressed_as: dict[int, Key | None] = {}
        self._symbols: dict[Key, int] = {}  # what pyglet called each key's last press
        self._releasing: Key | None = None  # whose release is ours, and not the current event's

    def on_symbol(self, symbol: int, down: bool, taken: bool) -> None:
        if lost := self._releasing:
            self._releasing = None
            self.feed(lost, False)
            return
        event = self._current_event()
        key = self._key(event.keyCode(), down) if event and event.type() in _KEY_EVENTS else None
        if key is None:
            super().on_symbol(symbol, down, taken)
        elif key is Key.CAPS_LOCK:  # it reports the lamp, not the key
            self.feed(key, True, taken)
            self.feed(key, False)
        else:
            again = down and key in self.down and self._symbols.get(key) == symbol
            if down:
                self._symbols[key] = symbol
            if again and event.type() == _KEY_DOWN:  # pyglet drops repeats, so it has been up
                calls, self._calls = self._calls, None  # they are the press's
                self.feed(key, False)
                self._calls = calls
            self.feed(key, down, taken)
            # No releases are sent while Cmd is down.
            if not down and key in EITHER_SIDE[Key.SUPER]:
                for held in self.down - MODIFIER_OF.keys():
                    self.feed(held, False)
            elif not self.down.isdisjoint(EITHER_SIDE[Key.SUPER]):
                self.lost.watch(self.down - MODIFIER_OF.keys())

    def focus_lost(self) -> None:
        super().focus_lost()
        self._pressed_as.clear()

    def label(self, key: Key) -> str | None:
        code = None if key.value.startswith("Digit") else code_of(MACOS, key)
        return None if code is None else self._layout.label(self._layout.swapped(code))

    def _is_down(self, key: Key) -> bool:
        state = _bridge().quartz.CGEventSourceKeyState
        state.restype, state.argtypes = ctypes.c_bool, (ctypes.c_int32, ctypes.c_uint16)
        return any(state(0, code) for code, pressed in self._pressed_as.items() if pressed is key)

    def _release(self, key: Key) -> None:
        """The window's own handlers hear of it too."""
        self._releasing = key
        self.window.dispatch_event("on_key_release", self._symbols.get(key, 0), 0)

    def _key(self, code: int, down: bool) -> Key | None:
        """Another keyboard, of another shape, may be used between a press and its release."""
        key = MACOS.get(self._layout.swapped(code))
        if not down:
            return self._pressed_as.pop(code, key)
        self._pressed_as[code] = key
        return key


class CocoaMouse(Mouse):
    """pyglet calls every extra button the middle one, reverses the wheel, and scales no drag."""

    def __init__(self, window: Any, queue: EventQueue) -> None:
        self._current_event = _application().currentEvent
        self._backing_scale: Callable[[], float] = lambda: window._nswindow.backingScaleFactor()
        self._backing_scale()  # a pyglet without it fails here, before the window is changed
        super().__init__(window, queue)
        self.trusts_deltas = False
        self._held: list[int] = []  # the extra buttons' numbers, oldest first
        self._guessed = False  # the middle button is held for a press whose own event had gone
        self._dragging = self._releasing = False

    def button(self, reported: int, down: bool) -> int:
        if reported != _MIDDLE or self._releasing:
            return reported
        event = self._current_event()
        known = bool(event) and event.type() == (_OTHER_DOWN if down else _OTHER_UP)
        number = event.buttonNumber() if known else _MIDDLE
        if not down and number not in self._held and self._held and (self._guessed or not known):
            number = _MIDDLE if self._guessed else self._held[-1]
        if number == _MIDDLE:
            self._guessed = down and not known
        self._held = [each for each in self._held if each != number] + [number] * down
        return _BY_NUMBER.get(number, 0)

    def wheel(self, dx: float, dy: float) -> tuple[float, float]:
        """pyglet reads it as it does a motion, whose y runs down. AppKit's wheel has left and up positive."""
        return -dx, -dy

    def flush(self) -> None:
        if self.motions:  # all of one kind, since a press or a release flushes
            self._dragging = self.motions[-1][0] == "on_mouse_drag"
        super().flush()

    def _is_down(self, button: int) -> bool:
        return bool(int(_bridge().ObjCClass("NSEvent").pressedMouseButtons()) >> _NUMBERS[button] & 1)

    def _release(self, button: int) -> None:
        self._held = [each for each in self._held if each != _NUMBERS[button]]
        self._releasing = True  # the current event is about something else
        try:
            super()._release(button)
        finally:
            self._releasing = False

    def _move(self, place: Place, dx: float, dy: float, when: float | None) -> None:
        """Exclusive travel is in the units of a free cursor's. A drag arrives in points, and a motion in pixels."""
        wants_points = pyglet.options.dpi_scaling == "stretch"
        if self._dragging != wants_points and self.is_exclusive():
            scale = self._backing_scale() ** (1 if self._dragging else -1)
            dx, dy = dx * scale, dy * scale
        super()._move(place, dx, dy, when)


class CocoaStamps(Stamps):
    """A stamp counts the time that the machine has been awake, as the monotonic clock does."""

    def __init__(self, current_event: Callable[[], Any] | None = None) -> None:
        self._current_event = current_event or _application().currentEvent

    @property
    def current(self) -> float | None:  # type: ignore[override]
        event = self._current_event()
        return from_age(time.monotonic() - event.timestamp()) if event else None


@functools.cache
def close_windows_on_quit() -> object:
    return _Quit()


class _Quit:
    """Cmd+Q and the Dock's Quit close the windows, as their red buttons do.

    Left to itself, AppKit ends the process on the spot: there is no `on_close`, and none of Python's exit functions,
    which finish a recording and stop the rumble.
    """

    def __init__(self) -> None:
        runtime = _bridge().runtime
        self._signalled = False
        self._method = runtime.add_method(  # AppKit has only its address, so it is kept alive here
            runtime.get_class("_AppDelegate"), "applicationShouldTerminate:", self._should_terminate, b"Q@:@"
        )
        app = _application()
        app.setDelegate_(app.delegate())  # which is when AppKit looks at what a delegate can do
        for number in (signal.SIGINT, signal.SIGTERM):
            handler = signal.getsignal(number)
            if callable(handler) and getattr(handler, "__module__", "") == "pyglet.app.cocoa":
                signal.signal(number, functools.partial(self._on_signal, handler))

    def _should_terminate(self, *_: object) -> int:
        windows = list(pyglet.app.windows)
        if self._signalled or not windows:
            atexit._run_exitfuncs()
            return _NOW
        for window in windows:
            window.dispatch_event("on_close")
        return _CANCEL  # the loop ends with its last window

    def _on_signal(self, handler: Callable[..., Any], *arguments: object) -> None:
        """pyglet answers Ctrl+C and `kill` with the same request, and those are not to be refused."""
        self._signalled = True
        handler(*arguments)


class _KeyboardLayout:
    """The shape of the keyboard that was used last, and what its keys type. Without Carbon: ANSI, with no labels."""

    def __init__(self) -> None:
        try:
            self._carbon = _load_carbon()
        except _NO_CARBON:
            self._carbon = None

    def swapped(self, code: int) -> int:
        """From this keyboard's code to an ANSI keyboard's for the same place, or back."""
        if code in _ISO_SWAP and self._carbon and self._carbon.KBGetLayoutType(self._carbon.LMGetKbdType()) == _ISO:
            return _ISO_SWAP[code]
        return code

    def label(self, code: int) -> str | None:
        """Asked afresh each time, since the layout can change while the window keeps the focus."""
        if not self._carbon:
            return None
        try:
            return as_label(self._translate(code, self._carbon.LMGetKbdType()))
        except _NO_CARBON:
            return None

    def _translate(self, code: int, keyboard_type: int) -> str:
        carbon, pointer = self._carbon, ctypes.c_void_p
        layout_data = pointer.in_dll(carbon, "kTISPropertyUnicodeKeyLayoutData")
        source = pointer(carbon.TISCopyCurrentKeyboardLayoutInputSource())
        if not source:
            return ""
        text, length, dead_keys = (ctypes.c_uint16 * 4)(), ctypes.c_ulong(), ctypes.c_uint32()
        if data := carbon.TISGetInputSourceProperty(source, layout_data):
            carbon.UCKeyTranslate(
                pointer(carbon.CFDataGetBytePtr(pointer(data))), ctypes.c_uint16(code),
                ctypes.c_uint16(_DISPLAY_ACTION), 0, keyboard_type, _NO_DEAD_KEYS, ctypes.byref(dead_keys),
                ctypes.c_ulong(len(text)), ctypes.byref(length), text,
            )  # fmt: skip
        carbon.CFRelease(source)
        return bytes(text)[: 2 * length.value].decode("utf-16-le", "ignore")


def _load_carbon() -> Any:
    carbon = ctypes.CDLL(ctypes.util.find_library("Carbon"))
    for name in ("TISCopyCurrentKeyboardLayoutInputSource", "TISGetInputSourceProperty", "CFDataGetBytePtr"):
        getattr(carbon, name).restype = ctypes.c_void_p
    carbon.LMGetKbdType.restype = ctypes.c_uint8
    carbon.KBGetLayoutType.restype = ctypes.c_uint32
    return carbon


def _bridge() -> Any:
    return importlib.import_module("pyglet.libs.darwin.cocoapy")


def _application() -> Any:
    return _bridge().ObjCClass("NSApplication").sharedApplication()
