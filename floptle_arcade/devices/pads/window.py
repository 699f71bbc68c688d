"""One window's pads."""

from __future__ import annotations

import atexit
from typing import Any

from floptle_arcade.devices.pads.device import PadDevice
from floptle_arcade.devices.pads.link import PadLink, Put
from floptle_arcade.devices.pads.rack import rack_for

_GUI_EVENTS = (
    "on_button_press", "on_dpad_motion", "on_trigger_motion", "on_lefttrigger_motion", "on_righttrigger_motion",
)  # fmt: skip


class Pads:
    def __init__(self, window: Any, put: Put) -> None:
        manager = getattr(getattr(window, "cb", None), "cm", None)
        # A ControllerWindow offers these to arcade.gui.
        self.relayed = [name for name in _GUI_EVENTS if manager is not None and name in window.event_types]
        self.links: dict[PadDevice, PadLink] = {}
        self._put = put
        self._muted = self._closed = False
        self._rack = rack_for(window, manager)
        self._rack.join(self)
        atexit.register(self.close)  # or a motor would run on

    def link(self, device: PadDevice) -> None:
        pad_id = f"{device.model}/{device.serial}"
        while any(link.id == pad_id for link in self.links.values()):
            pad_id += "'"
        self.links[device] = PadLink(device, pad_id, self._put, self._muted)

    def unlink(self, device: PadDevice) -> None:
        self.links.pop(device).unlink()

    def poll(self, now: float, real_dt: float) -> None:
        self._rack.poll(now, real_dt)
        for link in self.links.values():
            link.keep_rumbling(now)

    def finish_searching(self) -> list[PadDevice]:
        """Waits until every pad that is plugged in has been found. Gives those that Steam hides."""
        self._rack.finish_searching()
        return self._rack.hidden

    def widget_took(self) -> None:
        """The change that a device is showing to the window just now can release, but not press."""
        for device in self.links:
            device.taken = True

    def lose_focus(self, play_on: bool) -> None:
        for link in self.links.values():
            link.rumble(0, 0)
        self._mute(not play_on)

    def regain_focus(self) -> None:
        self._mute(False)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            atexit.unregister(self.close)
            self._rack.leave(self)

    def _mute(self, muted: bool) -> None:
        self._muted = muted
        for link in self.links.values():
            link.mute(muted)
