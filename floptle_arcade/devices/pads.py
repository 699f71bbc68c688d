"""Finds pads and unmapped joysticks, and follows them as they are plugged in and out."""

from __future__ import annotations

import contextlib
import copy
import os
import time
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from floptle_arcade.devices.pad_links import ControllerLink, JoystickLink, PadLink
from floptle_arcade.errors import log
from floptle_arcade.intake.events import Event, PadPlugged, PadUnplugged

_SECONDS_BETWEEN_LOOKS = 1.0
_BTN_GAMEPAD = 0x130
_GUI_EVENTS = (
    "on_button_press",
    "on_button_release",
    "on_dpad_motion",
    "on_trigger_motion",
    "on_lefttrigger_motion",
    "on_righttrigger_motion",
)

_managers: weakref.WeakSet[Any] = weakref.WeakSet()  # a second manager would steal the first one's events


class _CopyingQueue(list[Any]):
    """pyglet queues views into a buffer that its next read overwrites, which can lose a release."""

    def append(self, event: Any) -> None:
        super().append(copy.copy(event))


class Pads:
    def __init__(self, window: Any, put: Callable[[Event], None]) -> None:
        self._put = put
        self._links: dict[Any, PadLink] = {}
        self._opened: set[Any] = set()
        self._muted = False
        self._next_look = time.perf_counter() + _SECONDS_BETWEEN_LOOKS
        self._device_files = _device_files()
        self._joystick_looks = 0
        self._manager: Any = getattr(getattr(window, "cb", None), "cm", None)
        self._by_window = self._manager is not None
        # A ControllerWindow offers these to arcade.gui, so they are taken from the window and not from the pad.
        self.relayed = [name for name in _GUI_EVENTS if self._by_window and name in window.event_types]
        self._input: Any = None
        try:
            import pyglet.input

            self._input = pyglet.input
            self._manager = self._manager or next(iter(_managers), None) or self._input.ControllerManager()
        except Exception as error:  # no /dev/input, a headless run, a missing driver: all mean no pads
            log.debug("No pads: %r", error)
            return
        _managers.add(self._manager)
        self._manager.push_handlers(on_connect=self._on_connect, on_disconnect=self._disconnect)
        self._find_controllers()
        self._find_joysticks()

    def poll(self, now: float) -> None:
        """Once a frame. A fast replug fires no event and only leaves the pad closed."""
        if self._links:
            self._drop_closed()
        if self._manager is not None and now >= self._next_look:
            self._next_look = time.perf_counter() + _SECONDS_BETWEEN_LOOKS
            self._find_controllers()
            if (files := _device_files()) != self._device_files:
                self._device_files, self._joystick_looks = files, 2  # twice: permissions can come late
            if self._joystick_looks:
                self._joystick_looks -= 1
                self._find_joysticks()

    def mute(self, muted: bool) -> None:
        self._muted = muted
        for link in self._links.values():
            link.mute(muted)

    def window_activated(self) -> None:
        if self._device_files is None:  # no folder to watch, so look when the player comes back
            self._joystick_looks = 1

    def relay(self, event_type: str, args: Sequence[object], taken: bool) -> None:
        if link := self._links.get(args[0]):
            link.relay(event_type, args, taken)

    def close(self) -> None:
        for source in list(self._links):
            self._disconnect(source)
        if self._manager is not None:
            self._manager.remove_handlers(on_connect=self._on_connect, on_disconnect=self._disconnect)

    def _on_connect(self, controller: Any) -> None:
        if not self._by_window:  # a ControllerWindow opens it next, and opening twice raises
            self._connect(controller, ControllerLink)
        self._next_look = 0

    def _find_controllers(self) -> None:
        for controller in self._manager.get_controllers():
            self._connect(controller, ControllerLink)

    def _find_joysticks(self) -> None:
        try:
            joysticks = self._input.get_joysticks()
        except OSError:
            return
        pad_models = {_model(controller) for controller in self._manager.get_controllers()}
        known = {_place(source.device) for source in self._links}
        for joystick in joysticks:
            codes = [getattr(control, "event_code", None) for control in joystick.button_controls]
            if (
                _model(joystick) not in pad_models
                and _BTN_GAMEPAD not in codes
                and _place(joystick.device) not in known
            ):
                self._connect(joystick, JoystickLink)

    def _connect(self, source: Any, kind: type[PadLink]) -> None:
        device = source.device
        if source in self._links:
            return
        if not device.is_open:
            try:
                source.open()
            except Exception as error:  # each backend has its own; the next look tries again
                log.debug("Cannot open %s: %r", device.name, error)
                return
            self._opened.add(source)
        if type(getattr(device, "_event_queue", None)) is list:
            device._event_queue = _CopyingQueue()
        self._drop_closed()
        pad_id = f"{_model(source)}/{_serial(device)}"
        while any(link.id == pad_id for link in self._links.values()):
            pad_id += "'"
        link = self._links[source] = kind(source, pad_id, self._put, self.relayed)
        link.mute(self._muted)
        name = getattr(source, "name", None) or device.name
        self._put(PadPlugged(pad_id, _model(source), str(name), link.rumble))

    def _drop_closed(self) -> None:
        for source in [source for source in self._links if not source.device.is_open]:
            self._disconnect(source)

    def _disconnect(self, source: Any) -> None:
        if link := self._links.pop(source, None):
            link.unlink()
            self._put(PadUnplugged(link.id))
        if source in self._opened:
            self._opened.remove(source)
            with contextlib.suppress(OSError):
                source.close()


def _device_files() -> set[str] | None:
    try:
        return set(os.listdir("/dev/input"))
    except OSError:
        return None


def _model(source: Any) -> str:
    try:
        return str(getattr(source, "guid", None) or source.device.get_guid())
    except NotImplementedError:
        return str(source.device.name)


def _serial(device: Any) -> str:
    """What tells two pads of one model apart, on Linux, XInput, DirectInput and macOS in turn."""
    guid = getattr(getattr(device, "device_instance", None), "guidInstance", None)
    candidates = (
        getattr(device, "uniq", None) or getattr(device, "phys", None) or None,
        getattr(device, "index", None),
        bytes(guid).hex() if guid is not None else None,
        getattr(getattr(device, "device", device), "locationID", None),
    )
    return str(next((each for each in candidates if each is not None), ""))


def _place(device: Any) -> object:
    """The same for two objects that stand for one plugged-in device."""
    return getattr(device, "_filename", None) or (device.name, _serial(device))
