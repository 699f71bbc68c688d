"""Pads through SDL, which knows far more of them than pyglet does. It opens no window and makes no sound here."""

from __future__ import annotations

import ctypes
import importlib
import sys
import threading
import warnings
from typing import Any

from floptle_arcade.devices.pads import database
from floptle_arcade.devices.pads.device import PadDevice, Sockets
from floptle_arcade.devices.pads.layouts import Input, Layout, Mapped, Unmapped, scaled
from floptle_arcade.devices.stamps import from_milliseconds

_HINTS = {
    b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": b"1",  # it has no window that could have the focus
    b"SDL_NO_SIGNAL_HANDLERS": b"1",
    b"SDL_GAMECONTROLLER_USE_BUTTON_LABELS": b"0",  # our buttons are places, on a Nintendo pad too
    b"SDL_JOYSTICK_THREAD": b"1",  # for the messages that Windows' drivers need
    b"SDL_ACCELEROMETER_AS_JOYSTICK": b"0",
}
_PAD_EVENTS = (0x600, 0x6FF)
_POLL_SECONDS = 0.004


def _text(value: bytes | None) -> str:
    return (value or b"").decode(errors="replace")


class _Joystick(PadDevice):
    def __init__(self, sdl: Any, handle: Any) -> None:
        self._sdl, self.handle = sdl, handle
        guid, spelled = sdl.SDL_JoystickGetGUID(handle), ctypes.create_string_buffer(33)
        sdl.SDL_JoystickGetGUIDString(guid, spelled, len(spelled))
        serial = _text(sdl.SDL_JoystickGetSerial(handle) or sdl.SDL_JoystickPath(handle))
        name, layout = (
            _text(sdl.SDL_JoystickName(handle)),
            self._layout(_text(sdl.SDL_GameControllerMappingForGUID(guid))),
        )
        super().__init__("SDL", name, _text(spelled.value), serial, layout)

    def rumble(self, strength: float, seconds: float) -> None:
        speed = int(strength * 0xFFFF)
        self._sdl.SDL_JoystickRumble(self.handle, speed, speed, round(seconds * 1000))

    def _layout(self, mapping: str) -> Layout:
        if mapping:
            try:
                return Mapped(database.fields_of(mapping), f"{mapping.split(',')[1]}, from SDL")
            except ValueError:
                pass
        count = self._sdl.SDL_JoystickNumAxes(self.handle)
        # SDL does not name axes. It reports where each rests just before its first move.
        names: list[str | None] = ["x", "y", *([None, "rx", "ry"] if count >= 6 else [])]
        return Unmapped(
            [*names, *[None] * count][:count], [None] * count, self._sdl.SDL_JoystickNumButtons(self.handle)
        )


class Sdl:
    def __init__(self, sockets: Sockets) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # it announces which binaries it found
            sdl: Any = importlib.import_module("sdl2")
        for hint, value in _HINTS.items():
            sdl.SDL_SetHint(hint, value)
        if sdl.SDL_InitSubSystem(sdl.SDL_INIT_GAMECONTROLLER):
            raise OSError(_text(sdl.SDL_GetError()))
        self._sdl, self._sockets = sdl, sockets
        self._joysticks: dict[int, _Joystick] = {}
        self._events = (sdl.SDL_Event * 64)()
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    def look(self) -> None:
        sdl = self._sdl
        sdl.SDL_LockJoysticks()  # or the thread could renumber them
        try:
            indexes = {sdl.SDL_JoystickGetDeviceInstanceID(index): index for index in range(sdl.SDL_NumJoysticks())}
            new = {key: index for key, index in indexes.items() if key not in self._joysticks}
            for index in new.values():
                sdl.SDL_IsGameController(index)  # which is when SDL works a mapping out
            opened = {
                key: _Joystick(sdl, handle) for key, index in new.items() if (handle := sdl.SDL_JoystickOpen(index))
            }
        finally:
            sdl.SDL_UnlockJoysticks()
        for key in self._joysticks.keys() - indexes.keys():
            self._drop(key)
        self._joysticks |= opened
        for joystick in opened.values():
            self._sockets.plug(joystick)
        # Several of SDL's drivers tell only the latest state. macOS's must be asked from the thread that started them.
        if opened and self._thread is None and sys.platform != "darwin":
            self._thread = threading.Thread(target=self._watch, name="SDL pads", daemon=True)
            self._thread.start()

    def read(self) -> None:
        sdl = self._sdl
        sdl.SDL_JoystickUpdate()
        while (count := sdl.SDL_PeepEvents(self._events, len(self._events), sdl.SDL_GETEVENT, *_PAD_EVENTS)) > 0:
            for event in [sdl.SDL_Event.from_buffer_copy(each) for each in self._events[:count]]:
                self._take(event)

    def close(self) -> None:
        self._closing.set()
        if self._thread:
            self._thread.join()
        while self._joysticks:
            self._sdl.SDL_JoystickClose(self._joysticks.popitem()[1].handle)
        self._sdl.SDL_QuitSubSystem(self._sdl.SDL_INIT_GAMECONTROLLER)

    def _take(self, event: Any) -> None:
        sdl, joystick = self._sdl, self._joysticks.get(event.jdevice.which)
        when = from_milliseconds(event.common.timestamp, sdl.SDL_GetTicks())
        if event.type == sdl.SDL_JOYDEVICEADDED:
            self.look()
        elif joystick is None:
            return
        elif event.type == sdl.SDL_JOYDEVICEREMOVED:
            self._drop(event.jdevice.which)
        elif sdl.SDL_JoystickGetAttached(joystick.handle):  # or it would let go for a pad that was pulled out
            if event.type == sdl.SDL_JOYAXISMOTION:
                joystick.feed(Input("a", event.jaxis.axis), scaled(event.jaxis.value, -32768, 32767), when)
            elif event.type == sdl.SDL_JOYHATMOTION:
                joystick.feed(Input("h", event.jhat.hat), event.jhat.value, when)
            elif event.type in (sdl.SDL_JOYBUTTONDOWN, sdl.SDL_JOYBUTTONUP):
                joystick.feed(Input("b", event.jbutton.button), event.jbutton.state, when)

    def _drop(self, key: int) -> None:
        joystick = self._joysticks.pop(key)
        self._sockets.unplug(joystick)
        self._sdl.SDL_JoystickClose(joystick.handle)

    def _watch(self) -> None:
        while not self._closing.wait(_POLL_SECONDS if self._joysticks else 0.1):
            self._sdl.SDL_JoystickUpdate()
