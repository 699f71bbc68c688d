"""Physical keys on macOS. pyglet dispatches there as each event arrives, so the current event is the key's."""

from __future__ import annotations

import ctypes
import importlib
import time
from collections.abc import Callable
from typing import Any

from floptle_arcade.devices.cocoa_layout import Layout
from floptle_arcade.devices.keyboard import Keyboard
from floptle_arcade.devices.scancodes import MACOS, code_of
from floptle_arcade.devices.stamps import Stamps, from_age
from floptle_arcade.intake.events import Event
from floptle_arcade.maps.keys import EITHER_SIDE, MODIFIER_OF, Key

_KEY_DOWN = 10
_KEY_EVENTS = (_KEY_DOWN, 11, 12)  # down, up, flags changed; any other event raises when asked for a key code


def bridge() -> Any:
    return importlib.import_module("pyglet.libs.darwin.cocoapy")


def application() -> Any:
    return bridge().ObjCClass("NSApplication").sharedApplication()


class CocoaStamps(Stamps):
    """A stamp counts the time that the machine has been awake, as the monotonic clock does."""

    def __init__(self, current_event: Callable[[], Any] | None = None) -> None:
        self._current_event = current_event or application().currentEvent

    @property
    def current(self) -> float | None:  # type: ignore[override]
        event = self._current_event()
        return from_age(time.monotonic() - event.timestamp()) if event else None


class CocoaKeyboard(Keyboard):
    def __init__(
        self, window: Any, put: Callable[[Event], None], current_event: Callable[[], Any] | None = None
    ) -> None:
        super().__init__(window, put)
        self._current_event = current_event or application().currentEvent
        self._layout = Layout()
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
        state = bridge().quartz.CGEventSourceKeyState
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
