"""The process's pads. A system gives each event to one reader, so windows that are open at once share them."""

from __future__ import annotations

import contextlib
import importlib.util
import os
import sys
import time
from collections.abc import Callable
from typing import Any, Protocol

import pyglet

from floptle_arcade.devices.pads import controllers, directinput, evdev, macos, sdl, xinput
from floptle_arcade.devices.pads.device import Backend, PadDevice
from floptle_arcade.devices.pads.directinput import MODULE, search
from floptle_arcade.errors import brief, log

_SECONDS_BETWEEN_LOOKS, _SECONDS_BETWEEN_SCANS = 0.25, 0.9  # on Linux, a look asks the system about every device

if MODULE in sys.modules:  # now, since a ControllerWindow searches as soon as it is made
    with contextlib.suppress(AttributeError):
        search()


class User(Protocol):
    def link(self, device: PadDevice) -> None: ...
    def unlink(self, device: PadDevice) -> None: ...


class PadManager:
    """`manager` is a ControllerWindow's, whose devices are shared with it."""

    def __init__(self, window: Any, manager: Any) -> None:
        self.devices: list[PadDevice] = []
        self.hidden: list[PadDevice] = []  # at Steam's request
        self.backends: list[Backend] = []
        self._window, self._manager = window, manager
        self._users: list[User] = []
        self._next_look, self._waited = 0.0, 0.0
        self._period = _SECONDS_BETWEEN_LOOKS
        if _wants_sdl(manager):
            self._start(lambda: sdl.Sdl(self))
            self._replace_failed_sdl()
        else:
            self._start_pyglet()
        if manager is not None:
            manager.push_handlers(on_connect=self.look_soon, on_disconnect=self.look_soon)

    def join(self, user: User) -> None:
        self._users.append(user)
        for device in sorted(self.devices, key=lambda device: device.is_unmapped):
            user.link(device)

    def leave(self, user: User) -> None:
        self._users.remove(user)
        for device in self.devices:
            user.unlink(device)
        if not self._users:
            del _racks[self._manager]
            self._stop()
            if self._manager is not None:
                self._manager.remove_handlers(on_connect=self.look_soon, on_disconnect=self.look_soon)

    def plug(self, device: PadDevice) -> None:
        if device.is_hidden:
            self.hidden.append(device)
            return
        self.devices.append(device)
        for user in self._users:
            user.link(device)

    def unplug(self, device: PadDevice) -> None:
        if device.is_hidden:
            self.hidden.remove(device)
            return
        self.devices.remove(device)
        for user in self._users:
            user.unlink(device)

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


_racks: dict[object, PadManager] = {}


def manager_for(window: Any, manager: Any) -> PadManager:
    if manager not in _racks:
        _racks[manager] = PadManager(window, manager)
    return _racks[manager]


def _wants_sdl(manager: Any) -> bool:
    choice = os.environ.get("FLOPTLE_PADS", "").strip().strip("\"'").lower()
    if choice not in ("", "pyglet", "sdl"):
        raise ValueError(f"FLOPTLE_PADS is {brief(choice)}. Set it to pyglet or sdl, or leave it unset.")
    return choice == "sdl" or (not choice and manager is None and importlib.util.find_spec("sdl2") is not None)
