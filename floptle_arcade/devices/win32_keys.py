"""Which key a Windows key message is about: the one in that place, unless the desktop has made it another."""

from __future__ import annotations

from typing import Any

from floptle_arcade.devices.scancodes import EXTENDED, WINDOWS
from floptle_arcade.maps.keys import SYMBOLS, Key

VK_SHIFT, VK_LEFT_SHIFT, VK_RIGHT_SHIFT = 0x10, 0xA0, 0xA1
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


def in_place(l_param: int) -> Key | None:
    return WINDOWS.get(l_param >> 16 & (EXTENDED | 0xFF))


def key_of(virtual: int, l_param: int, user32: Any) -> Key | None:
    """A remapper injects the new virtual key with its own scan code, with the old key's, or with none."""
    if virtual == _VK_TEXT:
        return None
    placed = in_place(l_param)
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
