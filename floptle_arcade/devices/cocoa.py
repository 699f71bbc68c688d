"""Physical keys on macOS. pyglet dispatches there as each event arrives, so the current event is the key's."""

from __future__ import annotations

import ctypes
import ctypes.util
import importlib
import time
from collections.abc import Callable
from typing import Any

from floptle_arcade.devices.keyboard import Keyboard, as_label
from floptle_arcade.devices.scancodes import MACOS, code_of
from floptle_arcade.devices.stamps import Stamps, from_age
from floptle_arcade.intake.events import Event
from floptle_arcade.maps.keys import EITHER_SIDE, MODIFIER_OF, Key

_KEY_EVENTS = (10, 11, 12)  # down, up, flags changed; any other event raises when asked for a key code
_DISPLAY_ACTION, _NO_DEAD_KEYS = 3, 1


def _application() -> Any:
    return importlib.import_module("pyglet.libs.darwin.cocoapy").ObjCClass("NSApplication").sharedApplication()


class CocoaStamps(Stamps):
    """A stamp counts the time that the machine has been awake, as the monotonic clock does."""

    def __init__(self, current_event: Callable[[], Any] | None = None) -> None:
        self._current_event = current_event or _application().currentEvent

    @property
    def current(self) -> float | None:  # type: ignore[override]
        event = self._current_event()
        return from_age(time.monotonic() - event.timestamp()) if event else None


class CocoaKeyboard(Keyboard):
    def __init__(
        self, window: Any, put: Callable[[Event], None], current_event: Callable[[], Any] | None = None
    ) -> None:
        super().__init__(window, put)
        self._current_event = current_event or _application().currentEvent
        self._labels: dict[Key, str | None] = {}

    def on_symbol(self, symbol: int, down: bool, taken: bool) -> None:
        event = self._current_event()
        key = MACOS.get(event.keyCode()) if event and event.type() in _KEY_EVENTS else None
        if key is None:
            super().on_symbol(symbol, down, taken)
        elif key is Key.CAPS_LOCK:  # it reports the lamp, not the key
            self.feed(key, True, taken)
            self.feed(key, False)
        else:
            self.feed(key, down, taken)
            if not down and key in EITHER_SIDE[Key.SUPER]:  # no releases are sent while Cmd is down
                for held in self.down - MODIFIER_OF.keys():
                    self.feed(held, False)

    def focus_lost(self) -> None:
        super().focus_lost()
        self._labels.clear()

    def label(self, key: Key) -> str | None:
        if key not in self._labels:
            code = None if key.value.startswith("Digit") else code_of(MACOS, key)
            try:
                self._labels[key] = None if code is None else as_label(_translate(code))
            except (OSError, AttributeError, ValueError):
                self._labels[key] = None
        return self._labels[key]


def _translate(code: int) -> str:
    carbon, pointer = ctypes.CDLL(ctypes.util.find_library("Carbon")), ctypes.c_void_p
    for name in ("TISCopyCurrentKeyboardLayoutInputSource", "TISGetInputSourceProperty", "CFDataGetBytePtr"):
        getattr(carbon, name).restype = pointer
    carbon.LMGetKbdType.restype = ctypes.c_uint8
    source = pointer(carbon.TISCopyCurrentKeyboardLayoutInputSource())
    if not source:
        return ""
    text, length, dead_keys = (ctypes.c_uint16 * 4)(), ctypes.c_ulong(), ctypes.c_uint32()
    if data := carbon.TISGetInputSourceProperty(source, pointer.in_dll(carbon, "kTISPropertyUnicodeKeyLayoutData")):
        carbon.UCKeyTranslate(
            pointer(carbon.CFDataGetBytePtr(pointer(data))), ctypes.c_uint16(code), ctypes.c_uint16(_DISPLAY_ACTION),
            0, carbon.LMGetKbdType(), _NO_DEAD_KEYS, ctypes.byref(dead_keys), ctypes.c_ulong(len(text)),
            ctypes.byref(length), text,
        )  # fmt: skip
    carbon.CFRelease(source)
    return bytes(text)[: 2 * length.value].decode("utf-16-le", "ignore")
