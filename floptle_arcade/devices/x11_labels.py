"""The character that an X11 keysym stands for."""

from __future__ import annotations

from floptle_arcade.devices.keyboard import as_label

# A legacy keysym is a character set's number, then a byte of that set.
_CHARACTER_SETS = {
    0: "latin_1", 1: "iso8859_2", 2: "iso8859_3", 3: "iso8859_4", 5: "iso8859_6", 6: "koi8_r", 7: "iso8859_7",
    12: "iso8859_8", 13: "tis_620",
}  # fmt: skip
_DEAD_KEYS = {0xFE50: "`", 0xFE51: "\xb4", 0xFE52: "^", 0xFE53: "~", 0xFE57: "\xa8"}
# Where KOI8-R draws boxes, X11 has the other Slavic letters: small from 0x6A1, and capital from 0x6B1.
_SLAVIC = "\u0452\u0453\u0451\u0454\u0455\u0456\u0457\u0458\u0459\u045a\u045b\u045c\u0491\u045e\u045f"
_EXCEPTIONS = _DEAD_KEYS | dict(enumerate(f"{_SLAVIC}\u2116{_SLAVIC}", 0x6A1))


def character(keysym: int) -> str | None:
    if keysym in _EXCEPTIONS:
        return as_label(_EXCEPTIONS[keysym])
    if keysym >> 24 == 1 and keysym & 0xFFFFFF <= 0x10FFFF:
        return as_label(chr(keysym & 0xFFFFFF))
    if keysym >> 8 in _CHARACTER_SETS:
        return as_label(bytes([keysym & 0xFF]).decode(_CHARACTER_SETS[keysym >> 8], "ignore"))
    return None
