"""What macOS says of the keyboard that was used last: its shape, and what its keys type."""

from __future__ import annotations

import ctypes
import ctypes.util
from typing import Any

from floptle_arcade.devices.keyboard import as_label

_ISO = int.from_bytes(b"ISO ", "big")
_ISO_SWAP = {0x0A: 0x32, 0x32: 0x0A}  # the key left of 1, and the one beside the left Shift
_DISPLAY_ACTION, _NO_DEAD_KEYS = 3, 1
_NO_CARBON = (OSError, AttributeError, ValueError)


class Layout:
    """Without Carbon, the keyboard is taken for ANSI and has no labels."""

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
