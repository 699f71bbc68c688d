"""One plugged-in pad or joystick, whichever back end found it; whether Steam hides it; and what a back end must do."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

import pyglet

from floptle_arcade.devices.pads.layouts import Changes, PadInput, PadLayout, Unmapped
from floptle_arcade.errors import log

LONGEST_RUMBLE = 65.0  # seconds: systems count its milliseconds in 16 bits
FIRST_SEARCH = 0.1  # seconds that a start waits for it. Pads that take longer to find come a little later

Listener = Callable[[PadInput, float, Changes, "float | None", bool], None]

Ids = tuple[int, int, int]  # the vendor, the product and the firmware

_VIRTUAL_PAD, _XBOX_360, _ANY_XBOX = (0x28DE, 0x11FF), (0x045E, 0x028E), (0x045E, 0x02A1)


class PadDevice:
    """`model` is the same for twins, and `serial` tells them apart."""

    def __init__(self, backend: str, name: str, model: str, serial: str, layout: PadLayout) -> None:
        self.backend, self.name, self.model, self.serial, self.layout = backend, name, model, serial, layout
        self.listeners: list[Listener] = []
        self.is_hidden = is_hidden_by_steam(_ids_of(model))  # it is still read, so that no widget hears it either
        self.taken = False  # a gui widget has used the change that is being fed
        self._values: dict[PadInput, float] = {}

    @property
    def is_unmapped(self) -> bool:
        return isinstance(self.layout, Unmapped)

    def feed(
        self, changed: PadInput, value: float, when: float | None = None, share: Callable[[], object] | None = None
    ) -> None:
        """`share` shows the change to pyglet's own Controller, which is how arcade.gui gets its turn first."""
        self.taken = False
        if self.is_hidden:
            return
        if share:
            try:
                share()
            except BaseException:
                self.taken = True
                self._tell(changed, value, when)  # or a release would be lost
                raise
        self._tell(changed, value, when)

    def rumble(self, strength: float, seconds: float) -> None:
        """For 1 ms up to LONGEST_RUMBLE. A strength of 0 stops it. May raise OSError."""

    def _tell(self, changed: PadInput, value: float, when: float | None) -> None:
        if self._values.get(changed) != value:
            self._values[changed] = value
            changes = self.layout.translate(changed, value, when or time.perf_counter())
            changes.sort(key=lambda change: abs(change[1]))  # releases first
            for listener in self.listeners:
                listener(changed, value, changes, when, self.taken)


class PadRegistry(Protocol):
    """Where a back end reports its devices."""

    def plug(self, device: PadDevice) -> None: ...
    def unplug(self, device: PadDevice) -> None: ...


class Backend(Protocol):
    @property
    def is_searching(self) -> bool:
        """Whether a thread is at work whose finds a later look will bring."""

    def look(self) -> None:
        """For devices that have come or gone. At least once a second."""

    def read(self) -> None:
        """What pyglet's event loop has not brought by itself. Before each pass while there are devices."""

    def close(self) -> None: ...


def require(thing: object, *names: str) -> None:
    """Raises AttributeError now, while another back end can still take over."""
    for name in names:
        getattr(thing, name)


def is_hidden_by_steam(ids: Ids | None) -> bool:
    """Steam shows a game a virtual pad in place of the real one, and names the real ones in SDL's variables.

    None is a pad whose system will not say what it is, and which could therefore be Steam's own.
    """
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


def _ids_of(guid: str) -> Ids | None:
    if not re.fullmatch("[0-9a-fA-F]{32}", guid):
        return None
    vendor, product, version = (int.from_bytes(bytes.fromhex(guid[at : at + 4]), "little") for at in (8, 16, 24))
    return vendor, product, version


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
