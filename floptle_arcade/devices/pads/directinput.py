"""PlayStation and Switch pads, and joysticks, on Windows. pyglet opens each device, and we find and read it."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import importlib
import math
import sys
import threading
import time
from typing import Any

import pyglet

from floptle_arcade.devices.base import from_milliseconds
from floptle_arcade.devices.overrides import replace
from floptle_arcade.devices.pads import database
from floptle_arcade.devices.pads.device import FIRST_SEARCH, PadDevice, PadRegistry, require
from floptle_arcade.devices.pads.layouts import PadInput, PadLayout, Unmapped, hat_of_angle, scaled
from floptle_arcade.errors import log

MODULE = "pyglet.input.win32.directinput"

_GAME_CONTROLLERS, _GUID_AND_PATH = 4, 12
_GET_DEVICE_INFO = 15  # its place in the COM table, which pyglet declares without its argument

_JOYSTICK, _GAMEPAD, _WHEEL, _FLIGHT, _FIRST_PERSON, _PEDALS = 0x14, 0x15, 0x16, 0x17, 0x18, 0x1C
_KINDS = {"a": 0x02, "b": 0x0C, "h": 0x10}  # in the type of a device's object
_GET_DEVICE_STATE = 9  # its place in the COM table, which some pyglets declare without its arguments
_OVERFLOWED = 1
_UNREPORTED = (32767, 32768)  # what an axis reads until the device's first report


class DirectInput:
    def __init__(self, registry: PadRegistry, window: Any, is_shared: bool) -> None:
        self._search = search()
        self._dinput, self._manager = self._search.dinput, self._search.manager
        require(self._manager, "registered", "window", "_unregister_device_events")
        require(pyglet.app.platform_event_loop, "_wait_objects")
        self._registry, self._window, self._is_shared = registry, window, is_shared
        self._devices: dict[Any, _DirectInputPad] = {}
        self._refused: set[bytes] = set()  # by instance
        self._patience = FIRST_SEARCH  # and none after the first look
        self._manager.push_handlers(_recheck_devices=self._on_device_change)

    @property
    def is_searching(self) -> bool:
        return self._search.is_running

    def look(self) -> None:
        manager, windows = self._manager, list(pyglet.app.windows)
        if not windows:
            return
        self._window = self._window if self._window in windows else windows[0]
        if manager.registered and manager.window not in windows:  # the window that heard of new devices has closed
            manager._unregister_device_events()
        was_deaf = not manager.registered and manager.register_device_events(skip_warning=True, window=self._window)
        if was_deaf or self._patience:
            self._search.ask()
        earlier = list(manager.devices)
        self._search.finish(self._patience)
        self._patience = 0.0
        self.read()
        if self._refused:
            self._refused &= set(map(self._search.instance_of, manager.devices))
        for source in list(manager.devices):
            if self._is_shared and source not in earlier:  # a ControllerWindow has yet to hear of it, and opens it
                continue
            is_for_games = source._type in (_JOYSTICK, _GAMEPAD, _WHEEL, _FLIGHT, _FIRST_PERSON, _PEDALS)
            if is_for_games and source.controls and source not in self._devices:
                self._open(source)

    def read(self) -> None:
        for source, device in list(self._devices.items()):
            device.read()
            if device.is_lost or source not in self._manager.devices:
                del self._devices[source]
                self._registry.unplug(device)
                device.close()

    def close(self) -> None:
        self._manager.remove_handler("_recheck_devices", self._on_device_change)
        while self._devices:
            self._devices.popitem()[1].close()

    def _on_device_change(self) -> bool:
        self._search.ask()
        return True  # or pyglet would search now, and the game would wait

    def _open(self, source: Any) -> None:
        instance = self._search.instance_of(source)
        try:
            self._devices[source] = _DirectInputPad(self._dinput, source, self._window)
        except OSError as error:  # another program has it, or it is on its way out; the next look tries again
            if instance not in self._refused:
                log.debug("Cannot open %s: %s", source.name, error)
                self._refused.add(instance)
                self._search.dead.add(source)  # or it was replugged, and only a new object will work
                self._search.ask()
        else:
            self._refused.discard(instance)
            self._registry.plug(self._devices[source])


class _DirectInputPad(PadDevice):
    def __init__(self, dinput: Any, source: Any, window: Any) -> None:
        self._dinput, self._source, self._com = dinput, source, source._device
        self.is_lost = False
        self._inputs: dict[int, PadInput] = {}
        for kind, mask in _KINDS.items():
            # By instance alone: pyglet's order puts an axis with a motor last.
            places = [place for place, control in enumerate(source.controls) if control._type & mask]
            places.sort(key=lambda place: source.controls[place]._type >> 8 & 0xFFFF)
            self._inputs |= {place: PadInput(kind, number) for number, place in enumerate(places)}  # type: ignore[arg-type]
        self._events = (dinput.DIDEVICEOBJECTDATA * 256)()
        self._milliseconds = ctypes.WinDLL("kernel32").GetTickCount  # type: ignore[attr-defined,unused-ignore]
        self._open(window)
        guid, instance = source.get_guid(), search().instance_of(source)
        name, layout = database.find(guid, source.id_name) or (source.name, self._default_layout())
        super().__init__("DirectInput", name, guid, instance.hex(), layout)

    def read(self) -> None:
        """All that is waiting: pyglet would take 64 events a frame, from one device."""
        size, count = ctypes.sizeof(self._dinput.DIDEVICEOBJECTDATA), ctypes.c_ulong(len(self._events))
        overflowed = False
        self._poll()
        while count.value == len(self._events) and not self.is_lost:
            try:
                pointer = ctypes.cast(self._events, self._dinput.LPDIDEVICEOBJECTDATA)
                overflowed |= self._com.GetDeviceData(size, pointer, ctypes.byref(count), 0) == _OVERFLOWED
            except OSError:
                self.is_lost = True
                return
            now = self._milliseconds()
            for place, value, stamp in [(e.dwOfs // 4, e.dwData, e.dwTimeStamp) for e in self._events[: count.value]]:
                self._apply(place, value, from_milliseconds(stamp, now) if stamp else None)
        for place, value in enumerate(self._state() if overflowed else ()):
            self._apply(place, value, None)

    def close(self) -> None:
        self._stop_waiting()
        self._restore_dispatch()
        if self._was_open:  # by the game, or its ControllerWindow
            self._wait()
        else:
            with contextlib.suppress(OSError):
                self._source.close()

    def _poll(self) -> None:
        """Some devices say nothing until they are asked."""
        with contextlib.suppress(OSError):  # the read that follows tells whether it is lost
            self._com.Poll()

    def _open(self, window: Any) -> None:
        """`is_open` is never set, and opening twice would leave the first event unwatched."""
        source = self._source
        self._was_open = self._is_waited_for()
        self._restore_dispatch = replace(source, "_dispatch_events", self.read)
        try:
            if self._was_open:
                self._stop_waiting()
                self._wait()
                self._com.Acquire()
            else:
                source.open(window)
        except OSError:
            self.close()
            raise

    def _is_waited_for(self) -> bool:
        watched = pyglet.app.platform_event_loop._wait_objects  # type: ignore[attr-defined]
        return any(getattr(reader, "__self__", None) in (self._source, self) for _, reader in watched)

    def _wait(self) -> None:
        loop: Any = pyglet.app.platform_event_loop
        loop.add_wait_object(self._source._wait_object, self._source._dispatch_events)

    def _stop_waiting(self) -> None:
        self._was_open &= self._is_waited_for()
        loop: Any = pyglet.app.platform_event_loop
        loop.remove_wait_object(getattr(self._source, "_wait_object", None))

    def _apply(self, place: int, value: int, when: float | None) -> None:
        share = functools.partial(setattr, self._source.controls[place], "value", value)
        if changed := self._inputs.get(place):
            amount: float = bool(value & 0x80)
            if changed.kind == "a":
                amount = scaled(value, 0, 0xFFFF)
            elif changed.kind == "h":  # in hundredths of a degree
                amount = hat_of_angle(None if value & 0xFFFF == 0xFFFF else round(value / 4500) % 8)
            self.feed(changed, amount, when, share)

    def _default_layout(self) -> PadLayout:
        state, source = self._state(), self._source
        places = [place for place, each in self._inputs.items() if each.kind == "a"]
        names = [source.controls[place].name for place in places]
        centred = ("x",) if source._type == _WHEEL else () if source._type == _PEDALS else ("x", "y", "rx", "ry", "rz")
        rests = [
            scaled(state[place], 0, 0xFFFF)
            if state and state[place] not in _UNREPORTED
            else 0.0
            if name in centred
            else None
            for place, name in zip(places, names, strict=True)
        ]
        return Unmapped(names, rests, sum(each.kind == "b" for each in self._inputs.values()))

    def _state(self) -> list[int]:
        values = (ctypes.c_uint32 * len(self._source.controls))()
        self._poll()
        return (
            list(values) if _call_com(self._com, _GET_DEVICE_STATE, ctypes.sizeof(values), ctypes.byref(values)) else []
        )


class _Search:
    """Finds the devices for pyglet's manager, whose own search asks WMI, which is slow and can fail.

    Listing can take Windows a second even with no pad, so a thread does it, and `finish` tells the manager.
    """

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
        if "_get_devices" not in vars(self.manager):  # or the game has put its own there
            replace(self.manager, "_get_devices", self._changes)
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
        answered = _call_com(source._device, _GET_DEVICE_INFO, ctypes.byref(about))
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
def search() -> _Search:
    """There is one, as there is one manager."""
    return _Search()


class _PathProperty(ctypes.Structure):
    _fields_ = (("header", ctypes.c_uint32 * 4), ("guid", ctypes.c_uint8 * 16), ("path", ctypes.c_wchar * 260))


def _call_com(device: Any, place: int, *arguments: Any) -> bool:
    """Whether the method at this place in a device's COM table succeeded."""
    if not isinstance(device, ctypes._Pointer | ctypes.c_void_p):
        return False
    kinds = [ctypes.c_ulong if isinstance(each, int) else ctypes.c_void_p for each in arguments]
    method = ctypes.WINFUNCTYPE(ctypes.c_long, *kinds)(place, "method")  # type: ignore[attr-defined,unused-ignore]
    return bool(method(device, *arguments) >= 0)
