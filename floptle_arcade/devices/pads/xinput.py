"""Xbox pads on Windows. XInput tells only the latest state, so a thread of ours watches it through a slow frame."""

from __future__ import annotations

import ctypes
import functools
import importlib
import math
import threading
import time
from collections import deque
from typing import Any

import pyglet

from floptle_arcade.devices.pads.device import FIRST_SEARCH, Ids, PadDevice, PadRegistry, is_hidden_by_steam, require
from floptle_arcade.devices.pads.layouts import Mapped, PadInput, scaled

_PORTS = range(4)
_POLL_SECONDS = 0.004
_SEARCH_SECONDS = 0.5  # asking an empty port is slow
_BITS = {
    "dpup": 0, "dpdown": 1, "dpleft": 2, "dpright": 3, "start": 4, "back": 5, "leftstick": 6, "rightstick": 7,
    "leftshoulder": 8, "rightshoulder": 9, "guide": 10, "a": 12, "b": 13, "x": 14, "y": 15,
}  # fmt: skip
_AXES = ("lefttrigger", "righttrigger", "leftx", "lefty", "rightx", "righty")
_FIELDS = {name: f"b{bit}" for name, bit in _BITS.items()}
_FIELDS |= {name: f"a{number}" + "~" * name.endswith("y") for number, name in enumerate(_AXES)}  # its Y is up
_RENAMED = {"leftstick": "leftthumb", "rightstick": "rightthumb"}  # in pyglet 3

_State = tuple[int, ...]  # the buttons, then the axes


class _Port(PadDevice):
    def __init__(self, xinput: XInput, index: int, shared: Any) -> None:
        super().__init__("XInput", f"XInput{index}", "XINPUTCONTROLLER", str(index), Mapped(_FIELDS, "XInput's own"))
        self._xinput, self._index, self._shared = xinput, index, shared
        self.is_hidden = is_hidden_by_steam(xinput.ids_of(index))
        self._state: _State = (0,) * 7

    def rumble(self, strength: float, seconds: float) -> None:
        self._xinput.rumble(self._index, strength, seconds)

    def take(self, state: _State, when: float) -> None:
        before, self._state = self._state, state
        for down in (0, 1):  # releases first, or right to left would pass through both
            for name, bit in _BITS.items():
                if state[0] >> bit & 1 == down != before[0] >> bit & 1:
                    self._feed(PadInput("b", bit), down, when, name, down << bit)
        for number, (name, old, new) in enumerate(zip(_AXES, before[1:], state[1:], strict=True)):
            if new != old:
                self._feed(
                    PadInput("a", number),
                    new / 127.5 - 1 if number < 2 else scaled(new, -32768, 32767),
                    when,
                    name,
                    new,
                )

    def _feed(self, changed: PadInput, value: float, when: float, name: str, raw: int) -> None:
        controls = self._shared.controls if self._shared else {}
        control = controls.get(name) or controls.get(_RENAMED.get(name))
        self.feed(changed, value, when, control and functools.partial(setattr, control, "value", raw))


class _SharedDevices:
    """pyglet's devices under a ControllerWindow. They get our news, so widgets and actions judge the same press."""

    def __init__(self, manager: Any) -> None:
        require(manager, "all_devices", "_dev_lock", "_connected_devices")
        self._manager, self._is_announcing = manager, False
        self._announced = {device.index for device in manager.all_devices if device.is_open}
        self._filters = {"_on_state_change": self._drop_state, "on_connect": self._drop, "on_disconnect": self._drop}
        manager.push_handlers(**self._filters)

    def announce(self, index: int, connected: bool) -> Any:
        manager, device = self._manager, self._manager.all_devices[index]
        with manager._dev_lock:
            device.connected = connected
            (manager._connected_devices.add if connected else manager._connected_devices.discard)(index)
        if connected != (index in self._announced):
            self._announced ^= {index}
            self._is_announcing = True
            try:
                manager.dispatch_event("on_connect" if connected else "on_disconnect", device)
            finally:
                self._is_announcing = False
        return device

    def close(self) -> None:
        for name, handler in self._filters.items():
            self._manager.remove_handler(name, handler)

    def _drop(self, device: Any) -> bool:
        """pyglet's own news can be two seconds late, and a window that hears of a pad twice doubles its presses."""
        return not self._is_announcing

    def _drop_state(self, device: Any) -> bool:
        device.packet_number = device.xinput_state.dwPacketNumber
        return True


class XInput:
    def __init__(self, registry: PadRegistry, manager: Any) -> None:
        self._registry = registry
        self._ports: dict[int, _Port] = {}
        self._changes: deque[tuple[int, _State | None, float]] = deque(maxlen=8192)  # whole states: old ones may go
        self._seen: dict[int, _State] = {}
        self._rumble_ends: dict[int, float] = {}
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._searched = threading.Event()
        self._pyglet: Any = None
        self._shared: _SharedDevices | None = None
        try:
            if not pyglet.options["win32_disable_xinput"]:
                self._pyglet = importlib.import_module("pyglet.input.win32.xinput")
        except OSError:  # no XInput here, so DirectInput has every pad
            pass
        if self._pyglet is None:
            return
        require(self._pyglet, "XInputGetState", "XInputSetState", "XINPUT_STATE", "XINPUT_VIBRATION")
        if manager is not None:
            self._shared = _SharedDevices(self._pyglet._device_manager)
        self._thread = threading.Thread(target=self._watch, name="XInput", daemon=True)
        self._thread.start()
        self._searched.wait(FIRST_SEARCH)

    @property
    def is_searching(self) -> bool:
        return self._pyglet is not None and not self._searched.is_set()

    def look(self) -> None:
        self.read()

    def read(self) -> None:
        while self._changes:
            index, state, when = self._changes.popleft()
            if state is None:
                if index in self._ports:
                    self._registry.unplug(self._ports.pop(index))
                    if self._shared:
                        self._shared.announce(index, False)
                continue
            if index not in self._ports:
                self._ports[index] = _Port(self, index, self._shared and self._shared.announce(index, True))
                self._registry.plug(self._ports[index])
            self._ports[index].take(state, when)

    def close(self) -> None:
        if self._pyglet:
            self._closing.set()
            self._thread.join()
        if self._shared:
            self._shared.close()

    def ids_of(self, index: int) -> Ids | None:
        if getattr(self._pyglet, "library_name", "") != "xinput1_4":  # the older ones cannot say
            return None
        about = self._pyglet.XINPUT_CAPABILITIES_EX()
        failed = self._pyglet.XInputGetCapabilities(1, index, 0, ctypes.byref(about))
        return None if failed or not about.vendorId else (about.vendorId, about.productId, about.revisionId)

    def rumble(self, index: int, strength: float, seconds: float) -> None:
        """XInput's motors run until they are told to stop."""
        with self._lock:
            self._rumble_ends[index] = time.perf_counter() + seconds if strength else math.inf
            self._set_motors(index, strength)

    def _set_motors(self, index: int, strength: float) -> None:
        speed = int(strength * 0xFFFF)
        self._pyglet.XInputSetState(index, ctypes.byref(self._pyglet.XINPUT_VIBRATION(speed, speed)))

    def _watch(self) -> None:
        self._poll(_PORTS)
        self._searched.set()
        next_search = time.perf_counter() + _SEARCH_SECONDS
        while not self._closing.wait(_POLL_SECONDS if self._seen else _SEARCH_SECONDS):
            now = time.perf_counter()
            searching = now >= next_search or not self._seen
            next_search = now + _SEARCH_SECONDS if searching else next_search
            self._poll(_PORTS if searching else list(self._seen))
            with self._lock:
                for index in [index for index, end in self._rumble_ends.items() if end <= now]:
                    del self._rumble_ends[index]
                    self._set_motors(index, 0)

    def _poll(self, ports: range | list[int]) -> None:
        answer = self._pyglet.XINPUT_STATE()
        for index in ports:
            if self._pyglet.XInputGetState(index, ctypes.byref(answer)):
                if self._seen.pop(index, None):
                    self._changes.append((index, None, time.perf_counter()))
                continue
            pad = answer.Gamepad
            triggers = (pad.bLeftTrigger & 0xFF, pad.bRightTrigger & 0xFF)
            state = (pad.wButtons, *triggers, pad.sThumbLX, pad.sThumbLY, pad.sThumbRX, pad.sThumbRY)
            if state != self._seen.get(index):
                self._seen[index] = state
                self._changes.append((index, state, time.perf_counter()))
