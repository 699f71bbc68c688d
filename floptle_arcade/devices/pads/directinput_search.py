"""Finds DirectInput's devices for pyglet's manager, whose own search asks WMI, which is slow and can fail."""

from __future__ import annotations

import ctypes
import functools
import importlib
import math
import sys
import threading
import time
from typing import Any

import pyglet

from floptle_arcade.devices.pads.device import require
from floptle_arcade.errors import log

MODULE = "pyglet.input.win32.directinput"

_GAME_CONTROLLERS, _GUID_AND_PATH = 4, 12
_GET_DEVICE_INFO = 15  # its place in the COM table, which pyglet declares without its argument


class _PathProperty(ctypes.Structure):
    _fields_ = (("header", ctypes.c_uint32 * 4), ("guid", ctypes.c_uint8 * 16), ("path", ctypes.c_wchar * 260))


class Search:
    """Listing can take Windows a second even with no pad, so a thread does it, and `finish` tells the manager."""

    def __init__(self) -> None:
        self._pyglet: Any = importlib.import_module(MODULE)
        require(self._pyglet, "dinput", "_i_dinput", "DirectInputDevice")
        self.dinput, self.manager = self._pyglet.dinput, self._pyglet._di_manager
        require(self.manager, "devices", "_get_devices", "_recheck_devices")
        self.dead: set[Any] = set()  # devices that pyglet must make afresh
        self._thread: threading.Thread | None = None
        self._listed: list[Any] | None = None  # None if the listing failed
        self._is_finishing = False
        self._xinputs: set[bytes] = set()
        self._due, self._pause = math.inf, 0.5
        vars(self.manager).setdefault("_get_devices", self._changes)  # unless the game has put its own there
        if self.manager.registered and not self.manager._event_stack:  # pyglet 3 searches even if nobody listens
            self.manager._unregister_device_events()
            self.manager.devices = []

    @property
    def is_running(self) -> bool:
        return self._thread is not None

    def ask(self) -> None:
        self._due, self._pause = 0.0, 0.5
        self._start_if_due()

    def finish(self, patience: float) -> None:
        self._start_if_due()
        if self._thread is None:
            return
        self._thread.join(patience)
        if self._thread.is_alive():
            return
        self._thread, self._is_finishing = None, True
        try:
            self.manager._recheck_devices()
        finally:
            self._is_finishing = False
        self._start_if_due()

    def instance_of(self, source: Any) -> bytes:
        """What pyglet's own search keeps of it points into memory that was only lent."""
        about = self.dinput.DIDEVICEINSTANCE(dwSize=ctypes.sizeof(self.dinput.DIDEVICEINSTANCE))
        answered = call(source._device, _GET_DEVICE_INFO, ctypes.byref(about))
        return bytes((about if answered else source.device_instance).guidInstance)

    def _start_if_due(self) -> None:
        if self._thread is None and time.perf_counter() >= self._due:
            self._due = math.inf
            self._thread = threading.Thread(
                target=lambda: setattr(self, "_listed", self._list()), name="DirectInput", daemon=True
            )
            self._thread.start()

    def _list(self) -> list[Any] | None:
        dinput, found = self.dinput, []

        def note(about: Any, _: object) -> Any:
            found.append(dinput.DIDEVICEINSTANCE.from_buffer_copy(about.contents))
            return dinput.DIENUM_CONTINUE

        try:
            callback = dinput.LPDIENUMDEVICESCALLBACK(note)
            self._pyglet._i_dinput.EnumDevices(_GAME_CONTROLLERS, callback, None, dinput.DIEDFL_ATTACHEDONLY)
        except OSError as error:
            log.debug("Cannot list DirectInput's devices: %s", error)
            return None
        return found

    def _changes(self, display: Any = None) -> tuple[list[Any], list[Any]]:
        """The new devices and the missing ones. pyglet goes by the model, and so mistakes one twin for the other."""
        listed = self._listed if self._is_finishing else self._list()
        if listed is None:
            self._try_again()
            return [], []
        known = {self.instance_of(each): each for each in self.manager.devices if each not in self.dead}
        self.dead.clear()
        new, kept = [], []
        for about in listed:
            if source := known.get(bytes(about.guidInstance)):
                kept.append(source)
                continue
            try:
                new += self._make(display, about)
            except OSError as error:
                log.debug("Cannot use %s: %s", about.tszInstanceName, error)
                self._try_again()
        return new, [each for each in self.manager.devices if each not in kept]

    def _make(self, display: Any, about: Any) -> list[Any]:
        """Nothing, for a pad that XInput has."""
        key, device = bytes(about.guidProduct) + bytes(about.guidInstance), self.dinput.IDirectInputDevice8()
        if key in self._xinputs:
            return []
        self._pyglet._i_dinput.CreateDevice(about.guidInstance, ctypes.byref(device), None)
        has_xinput = "pyglet.input.win32.xinput" in sys.modules and not pyglet.options["win32_disable_xinput"]
        if has_xinput and "IG_" in self._path_of(device).upper():
            self._xinputs.add(key)
            device.Release()
            return []
        return [self._pyglet.DirectInputDevice(display, device, about)]

    def _path_of(self, device: Any) -> str:
        answer = _PathProperty((ctypes.sizeof(_PathProperty), ctypes.sizeof(self.dinput.DIPROPHEADER), 0, 0))
        try:
            device.GetProperty(_GUID_AND_PATH, ctypes.cast(ctypes.byref(answer), self.dinput.LPDIPROPHEADER))
        except OSError:  # an old driver's device has none
            return ""
        return str(answer.path)

    def _try_again(self) -> None:
        self._due = min(self._due, time.perf_counter() + self._pause)
        self._pause = min(2 * self._pause, 60.0)


@functools.cache
def search() -> Search:
    """There is one, as there is one manager."""
    return Search()


def call(device: Any, place: int, *arguments: Any) -> bool:
    """Whether the method at this place in a device's COM table succeeded."""
    if not isinstance(device, ctypes._Pointer | ctypes.c_void_p):
        return False
    kinds = [ctypes.c_ulong if isinstance(each, int) else ctypes.c_void_p for each in arguments]
    method = ctypes.WINFUNCTYPE(ctypes.c_long, *kinds)(place, "method")  # type: ignore[attr-defined,unused-ignore]
    return bool(method(device, *arguments) >= 0)
