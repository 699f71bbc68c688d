"""Which key an X server means by a key code: the key's place, or what the desktop has turned it into."""

from __future__ import annotations

import ctypes
from typing import Any

from floptle_arcade.devices.scancodes import EVDEV, KEYSYMS, XKB_NAMES, code_of
from floptle_arcade.maps.keys import SYMBOLS, Key

CODES = range(8, 256)

_EVDEV_CODES = {code + CODES.start: key for code, key in EVDEV.items()}
_EVDEV_UP = 111
_CORE_KEYBOARD, _KEY_NAMES, _CONTROL_MASK, _GROUP_SHIFT = 0x100, 1 << 9, 4, 13
# A layout or NumLock changes these keys' symbols, so a symbol is no sign of a remap.
_PHYSICAL = {key for key in Key if key in SYMBOLS or key.value.startswith(("Intl", "Numpad"))}


class _Names(ctypes.Structure):
    """The start of an XkbNamesRec."""

    _fields_ = (("atoms", ctypes.c_ulong * 57), ("keys", ctypes.POINTER(ctypes.c_char * 4)))


class _Description(ctypes.Structure):
    """The start of an XkbDescRec."""

    _fields_ = (
        ("display", ctypes.c_void_p), ("flags", ctypes.c_ushort), ("device", ctypes.c_ushort),
        ("first_code", ctypes.c_ubyte), ("last_code", ctypes.c_ubyte), ("other_parts", ctypes.c_void_p * 4),
        ("names", ctypes.POINTER(_Names)),
    )  # fmt: skip


class Keymap:
    def __init__(self, library: Any, display: Any) -> None:
        self._library, self._display = library, display
        self._to_keysym = library["XkbKeycodeToKeysym"]
        self._to_keysym.restype = ctypes.c_ulong
        self._to_modifiers = library["XkbKeysymToModifiers"]
        self._read()

    def key(self, code: int, state: int) -> Key | None:
        """`state` is the key event's, which holds the layout in use."""
        self._refresh(code)
        place = self._places.get(code)
        if place in _PHYSICAL:
            return place
        keysym = self._keysym(code, state >> _GROUP_SHIFT & 3) or self._keysyms[code]
        key = KEYSYMS.get(keysym, place)
        if key is Key.CAPS_LOCK and self._to_modifiers(self._display, ctypes.c_ulong(keysym)) & _CONTROL_MASK:
            return Key.CONTROL_LEFT  # caps:ctrl_modifier keeps the symbol, and changes only what it does
        return key

    def symbols_on(self, place: Key) -> list[int]:
        """In the layout in use, then in the first."""
        self._refresh(code_of(self._places, place) or _EVDEV_UP)
        code = code_of(self._places, place)
        if code is None:
            return []
        state = (ctypes.c_ubyte * 64)()  # an XkbStateRec, which begins with the group
        self._library["XkbGetState"](self._display, _CORE_KEYBOARD, state)
        return [self._keysym(code, group) for group in (state[0], 0)]

    def _keysym(self, code: int, group: int = 0) -> int:
        keysym: int = self._to_keysym(self._display, code, group, 0)
        return keysym

    def _refresh(self, code: int) -> None:
        """pyglet drops the news of a new keymap, but Xlib keeps its symbols fresh, so a changed one tells."""
        if self._keysym(code) != self._keysyms[code]:
            self._read()

    def _read(self) -> None:
        self._keysyms = {code: self._keysym(code) for code in CODES}
        names = self._names()
        named = {code: XKB_NAMES[name] for code, name in names.items() if name in XKB_NAMES}
        is_evdev = not named or names.get(_EVDEV_UP) == "UP"  # most of its media keys are named only by number
        self._places = _EVDEV_CODES | named if is_evdev else named

    def _names(self) -> dict[int, str]:
        get_map = self._library["XkbGetMap"]
        get_map.restype = ctypes.POINTER(_Description)
        pointer = get_map(self._display, 0, _CORE_KEYBOARD)
        if not pointer:
            return {}
        try:
            failed, keyboard = self._library["XkbGetNames"](self._display, _KEY_NAMES, pointer), pointer.contents
            if failed or not keyboard.names or not (names := keyboard.names.contents.keys):
                return {}
            codes = range(keyboard.first_code, keyboard.last_code + 1)
            return {code: names[code].value.decode("latin_1") for code in codes}
        finally:
            self._library["XkbFreeKeyboard"](pointer, 0, True)
