"""One window's pads."""

from __future__ import annotations

import atexit
import math
import time
from collections.abc import Callable
from typing import Any

from floptle_arcade.devices.pads.device import LONGEST_RUMBLE, PadDevice
from floptle_arcade.devices.pads.layouts import Changes, PadInput
from floptle_arcade.devices.pads.manager import manager_for
from floptle_arcade.errors import log
from floptle_arcade.events.types import Event, PadEdge, PadMove, PadPlugged, PadUnplugged, Taken
from floptle_arcade.maps.sources import TRIGGER_BUTTONS, PadAxis, PadButton
from floptle_arcade.routing.channels import AT_REST

# Links one device to one window's intake.


Put = Callable[[Event, "float | None"], None]


class PadLink:
    """Keeps the pad's true state, so that nothing held while muted becomes a press afterwards."""

    def __init__(self, device: PadDevice, pad_id: str, put: Put, muted: bool) -> None:
        self.device, self.id = device, pad_id
        self._put, self._muted = put, muted
        self._down: set[PadButton] = set()
        self._sticks: dict[PadAxis, float] = {}
        self._stale_pulls: set[PadAxis] = set()  # triggers that were pulled for somebody else
        self._rumble = (0.0, 0.0)  # its strength, and when it ends
        self._renew_rumble_at = math.inf
        self._linked = True
        device.listeners.append(self._hear)
        put(PadPlugged(pad_id, device.model, device.name, self.rumble, device.is_unmapped), None)

    def unlink(self) -> None:
        self.rumble(0, 0)
        self._linked = False
        self.device.listeners.remove(self._hear)
        self._put(PadUnplugged(self.id), None)

    def mute(self, muted: bool) -> None:
        if self._muted and not muted:
            for axis, value in self._sticks.items():
                if axis not in TRIGGER_BUTTONS:
                    self._put(PadMove(self.id, axis, value), None)
                elif value > AT_REST:
                    self._stale_pulls.add(axis)
        self._muted = muted

    def rumble(self, strength: float, seconds: float) -> None:
        strength, now = strength if seconds and not self._muted else 0.0, time.perf_counter()
        if not self._linked or not (strength or self._rumble[0]):
            return
        self._rumble = (strength, now + seconds)
        self._renew_rumble_at = now + LONGEST_RUMBLE / 2 if strength and seconds > LONGEST_RUMBLE else math.inf
        try:
            self.device.rumble(strength, min(max(seconds, 0.001), LONGEST_RUMBLE))  # 0 ms would mean for ever
        except OSError as error:  # unplugged a moment ago
            log.debug("Cannot rumble %s: %r", self.device.name, error)

    def keep_rumbling(self, now: float) -> None:
        if now >= self._renew_rumble_at:
            self.rumble(self._rumble[0], max(0.0, self._rumble[1] - now))

    def _hear(self, changed: PadInput, raw: float, changes: Changes, when: float | None, taken: bool) -> None:
        for control, value in changes:
            if isinstance(control, PadButton):
                self._edge(control, value > 0.5, when, taken)
            elif self._sticks.get(control, 0.0) != value:
                self._sticks[control] = value
                if control in TRIGGER_BUTTONS:
                    self._pull(control, value, when, taken)
                elif not self._muted:
                    self._put(PadMove(self.id, control, value), when)

    def _edge(self, button: PadButton, down: bool, when: float | None, taken: bool) -> None:
        if down != (button in self._down):
            self._down ^= {button}
            if not (down and (self._muted or taken)):
                self._put(PadEdge(self.id, button, down), when)
            elif not self._muted:
                self._put(Taken(button, self.id), when)

    def _pull(self, trigger: PadAxis, pull: float, when: float | None, taken: bool) -> None:
        """Whichever kind the pad has, feed both the axis and the button."""
        if pull <= AT_REST:
            self._stale_pulls.discard(trigger)
        elif taken and trigger not in self._stale_pulls:
            self._stale_pulls.add(trigger)
            self._put(PadMove(self.id, trigger, 0.0), when)
        stale, button = trigger in self._stale_pulls, TRIGGER_BUTTONS[trigger]
        if not (self._muted or stale):
            self._put(PadMove(self.id, trigger, pull), when)
        self._edge(button, pull >= (0.4 if button in self._down else 0.5), when, stale)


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
        self._manager = manager_for(window, manager)
        self._manager.join(self)
        atexit.register(self.close)  # or a motor would run on

    def link(self, device: PadDevice) -> None:
        pad_id = f"{device.model}/{device.serial}"
        while any(link.id == pad_id for link in self.links.values()):
            pad_id += "'"
        self.links[device] = PadLink(device, pad_id, self._put, self._muted)

    def unlink(self, device: PadDevice) -> None:
        self.links.pop(device).unlink()

    def poll(self, now: float, real_dt: float) -> None:
        self._manager.poll(now, real_dt)
        for link in self.links.values():
            link.keep_rumbling(now)

    def finish_searching(self) -> list[PadDevice]:
        """Waits until every pad that is plugged in has been found. Gives those that Steam hides."""
        self._manager.finish_searching()
        return self._manager.hidden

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
            self._manager.leave(self)

    def _mute(self, muted: bool) -> None:
        self._muted = muted
        for link in self.links.values():
            link.mute(muted)
