"""Brings each pad's input to each window.

A system gives each event to one reader, so windows that are open at once share a `_PadManager`, which runs the back
ends. Each window has its `Pads`, with a `PadLink` for each device.
"""

from __future__ import annotations

import atexit
import contextlib
import importlib.util
import math
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import pyglet

from floptle_arcade.devices.pads import controllers, directinput, evdev, macos, sdl, xinput
from floptle_arcade.devices.pads.device import LONGEST_RUMBLE, Backend, PadDevice
from floptle_arcade.devices.pads.layouts import Changes, PadInput
from floptle_arcade.errors import brief, log
from floptle_arcade.events.types import Event, PadEdge, PadMove, PadPlugged, PadUnplugged, Taken
from floptle_arcade.maps.sources import TRIGGER_BUTTONS, PadAxis, PadButton
from floptle_arcade.routing.channels import AT_REST

_Put = Callable[[Event, "float | None"], None]

_GUI_EVENTS = (
    "on_button_press", "on_dpad_motion", "on_trigger_motion", "on_lefttrigger_motion", "on_righttrigger_motion",
)  # fmt: skip

_shared: dict[object, _PadManager] = {}  # by the ControllerWindow's manager, or None

_SECONDS_BETWEEN_LOOKS, _SECONDS_BETWEEN_SCANS = 0.25, 0.9  # on Linux, a look asks the system about every device

if directinput.MODULE in sys.modules:  # now, since a ControllerWindow searches as soon as it is made
    with contextlib.suppress(AttributeError):
        directinput.search()


class Pads:
    """One window's pads."""

    def __init__(self, window: Any, put: _Put) -> None:
        manager = getattr(getattr(window, "cb", None), "cm", None)
        # A ControllerWindow offers these to arcade.gui.
        self.relayed = [name for name in _GUI_EVENTS if manager is not None and name in window.event_types]
        self.links: dict[PadDevice, PadLink] = {}
        self._put = put
        self._muted = self._closed = False
        self._manager = _manager_for(window, manager)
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


class PadLink:
    """Turns one device's changes into one window's events.

    It keeps the pad's true state, so that nothing held while muted becomes a press afterwards.
    """

    def __init__(self, device: PadDevice, pad_id: str, put: _Put, muted: bool) -> None:
        self.device, self.id = device, pad_id
        self._put, self._muted = put, muted
        self._down: set[PadButton] = set()
        self._sticks: dict[PadAxis, float] = {}
        self._stale_triggers: set[PadAxis] = set()  # triggers that were pulled for somebody else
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
                    self._stale_triggers.add(axis)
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
                    self._move_trigger(control, value, when, taken)
                elif not self._muted:
                    self._put(PadMove(self.id, control, value), when)

    def _edge(self, button: PadButton, down: bool, when: float | None, taken: bool) -> None:
        if down != (button in self._down):
            self._down ^= {button}
            if not (down and (self._muted or taken)):
                self._put(PadEdge(self.id, button, down), when)
            elif not self._muted:
                self._put(Taken(button, self.id), when)

    def _move_trigger(self, trigger: PadAxis, value: float, when: float | None, taken: bool) -> None:
        """Whichever kind the pad has, feed both the axis and the button."""
        if value <= AT_REST:
            self._stale_triggers.discard(trigger)
        elif taken and trigger not in self._stale_triggers:
            self._stale_triggers.add(trigger)
            self._put(PadMove(self.id, trigger, 0.0), when)
        stale, button = trigger in self._stale_triggers, TRIGGER_BUTTONS[trigger]
        if not (self._muted or stale):
            self._put(PadMove(self.id, trigger, value), when)
        self._edge(button, value >= (0.4 if button in self._down else 0.5), when, stale)


class _PadManager:
    """Starts the back ends, and keeps their devices. `manager` is a ControllerWindow's, which shares those."""

    def __init__(self, window: Any, manager: Any) -> None:
        self.devices: list[PadDevice] = []
        self.hidden: list[PadDevice] = []  # at Steam's request
        self.backends: list[Backend] = []
        self._window, self._manager = window, manager
        self._windows_pads: list[Pads] = []
        self._next_look, self._waited = 0.0, 0.0
        self._period = _SECONDS_BETWEEN_LOOKS
        if _wants_sdl(manager):
            self._start(lambda: sdl.Sdl(self))
            self._replace_failed_sdl()
        else:
            self._start_pyglet()
        if manager is not None:
            manager.push_handlers(on_connect=self.look_soon, on_disconnect=self.look_soon)

    def join(self, pads: Pads) -> None:
        self._windows_pads.append(pads)
        for device in sorted(self.devices, key=lambda device: device.is_unmapped):
            pads.link(device)

    def leave(self, pads: Pads) -> None:
        self._windows_pads.remove(pads)
        for device in self.devices:
            pads.unlink(device)
        if not self._windows_pads:
            del _shared[self._manager]
            self._stop()
            if self._manager is not None:
                self._manager.remove_handlers(on_connect=self.look_soon, on_disconnect=self.look_soon)

    def plug(self, device: PadDevice) -> None:
        if device.is_hidden:
            self.hidden.append(device)
            return
        self.devices.append(device)
        for pads in self._windows_pads:
            pads.link(device)

    def unplug(self, device: PadDevice) -> None:
        if device.is_hidden:
            self.hidden.remove(device)
            return
        self.devices.remove(device)
        for pads in self._windows_pads:
            pads.unlink(device)

    def look_soon(self, *_: object) -> None:
        self._next_look = 0.0

    def finish_searching(self) -> None:
        while True:
            was_searching = any(backend.is_searching for backend in self.backends)
            self.look_soon()
            self.poll(time.perf_counter(), 0.0)
            if not was_searching:
                return
            time.sleep(0.01)

    def poll(self, now: float, real_dt: float) -> None:
        self._waited += real_dt
        if now >= self._next_look or self._waited >= self._period:
            self._next_look, self._waited = time.perf_counter() + self._period, 0.0
            for backend in self.backends:
                backend.look()
            self._replace_failed_sdl()
        elif not self.devices:
            return
        for backend in self.backends:
            backend.read()

    def _start(self, make: Callable[[], Backend]) -> None:
        backend, before = make(), len(self.devices)
        try:
            backend.look()
        except BaseException:
            for device in self.devices[before:]:
                self.unplug(device)
            backend.close()
            raise
        self.backends.append(backend)

    def _stop(self) -> None:
        while self.backends:
            self.backends.pop().close()
        self.devices.clear()

    def _replace_failed_sdl(self) -> None:
        if self.backends and isinstance(first := self.backends[0], sdl.Sdl) and (error := first.error):
            log.warning("SDL cannot start (%s), so pyglet has the pads. Install the extra: floptle-arcade[sdl].", error)
            self._stop()
            self._start_pyglet()

    def _start_directinput(self) -> None:
        try:
            self._start(lambda: directinput.DirectInput(self, self._window, self._manager is not None))
        except AttributeError:  # this pyglet is not as we expect, but its own controllers will do for both kinds
            for device in list(self.devices):
                self.unplug(device)
            self._stop()
            raise
        except Exception as error:
            log.warning("DirectInput cannot start (%r), so only Xbox pads work.", error)

    def _start_pyglet(self) -> None:
        manager = self._manager
        try:
            if pyglet.compat_platform in ("win32", "cygwin"):
                self._start(lambda: xinput.XInput(self, manager))
                self._start_directinput()
            elif pyglet.compat_platform == "darwin":
                self._start(lambda: macos.MacOs(self, manager))
            else:
                self._start(lambda: evdev.Evdev(self, manager))
                self._period = _SECONDS_BETWEEN_SCANS
        except Exception as error:  # each version of pyglet, and a headless run, fails in its own way
            try:
                self._start(lambda: controllers.Controllers(self, manager))
                log.warning("This pyglet hides its pads' own inputs (%r), so only the pads that it knows work.", error)
            except Exception as second:
                log.debug("No pads: %r, then %r", error, second)


def _manager_for(window: Any, manager: Any) -> _PadManager:
    if manager not in _shared:
        _shared[manager] = _PadManager(window, manager)
    return _shared[manager]


def _wants_sdl(manager: Any) -> bool:
    choice = os.environ.get("FLOPTLE_PADS", "").strip().strip("\"'").lower()
    if choice not in ("", "pyglet", "sdl"):
        raise ValueError(f"FLOPTLE_PADS is {brief(choice)}. Set it to pyglet or sdl, or leave it unset.")
    return choice == "sdl" or (not choice and manager is None and importlib.util.find_spec("sdl2") is not None)
