"""Steam shows a game a virtual pad in place of the real one, and names the real ones in SDL's variables."""

from __future__ import annotations

import os
import re
from pathlib import Path

import pyglet

from floptle_arcade.errors import log

Ids = tuple[int, int, int]  # the vendor, the product and the firmware

_VIRTUAL_PAD, _XBOX_360, _ANY_XBOX = (0x28DE, 0x11FF), (0x045E, 0x028E), (0x045E, 0x02A1)


def ids_of(guid: str) -> Ids | None:
    if not re.fullmatch("[0-9a-fA-F]{32}", guid):
        return None
    vendor, product, version = (int.from_bytes(bytes.fromhex(guid[at : at + 4]), "little") for at in (8, 16, 24))
    return vendor, product, version


def hides(ids: Ids | None) -> bool:
    """None is a pad whose system will not say what it is, and which could therefore be Steam's own."""
    is_virtual = ids is None or ids[:2] == _VIRTUAL_PAD
    is_virtual |= pyglet.compat_platform == "darwin" and ids == (*_XBOX_360, 0)
    # Unless this is set, SDL drops the virtual pad. We keep it: outside Steam it may be the only one that works.
    if is_virtual and (allowed := os.environ.get("SDL_GAMECONTROLLER_ALLOW_STEAM_VIRTUAL_GAMEPAD")):
        if not allowed.startswith("0") and allowed.lower() != "false":
            return False
        if ids:
            return True
    model = ids[:2] if ids else _ANY_XBOX
    if only := _listed("SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT"):
        return model not in only
    return model in _listed("SDL_GAMECONTROLLER_IGNORE_DEVICES")


def _listed(variable: str) -> set[tuple[int, int]]:
    """Pairs such as 0x045e/0x028e, with anything between them. After an @ comes the name of a file of them."""
    text = os.environ.get(variable, "")
    if text.startswith("@"):
        try:
            text = Path(text[1:]).read_text(encoding="latin-1")
        except OSError as error:
            log.warning("%s hides no pad, since its file cannot be read: %s", variable, error)
            return set()
    numbers = [int(each, 16) & 0xFFFF for each in re.findall("0x([0-9a-fA-F]+)", text)]
    return set(zip(numbers[::2], numbers[1::2], strict=False))
