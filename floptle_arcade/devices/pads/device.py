"""One plugged-in pad or joystick, whichever back end found it, and what a back end must do."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Protocol

from floptle_arcade.devices.pads import steam
from floptle_arcade.devices.pads.layouts import Changes, PadInput, PadLayout, Unmapped

LONGEST_RUMBLE = 65.0  # seconds: systems count its milliseconds in 16 bits
FIRST_SEARCH = 0.1  # seconds that a start waits for it. Pads that take longer to find come a little later

Listener = Callable[[PadInput, float, Changes, "float | None", bool], None]


class PadDevice:
    """`model` is the same for twins, and `serial` tells them apart."""

    def __init__(self, backend: str, name: str, model: str, serial: str, layout: PadLayout) -> None:
        self.backend, self.name, self.model, self.serial, self.layout = backend, name, model, serial, layout
        self.listeners: list[Listener] = []
        self.is_hidden = steam.hides(steam.ids_of(model))  # it is still read, so that no widget hears it either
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


class Sockets(Protocol):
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
