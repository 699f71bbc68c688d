"""Pads through SDL, which knows far more of them than pyglet does. It opens no window and makes no sound here."""

from __future__ import annotations

import ctypes
import importlib
import sys
import threading
import warnings
from typing import Any

from floptle_arcade.devices.base import from_milliseconds
from floptle_arcade.devices.pads import database
from floptle_arcade.devices.pads.device import PadDevice, PadRegistry
from floptle_arcade.devices.pads.layouts import Mapped, PadInput, PadLayout, Unmapped, scaled

_HINTS = {
    b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": b"1",  # it has no window that could have the focus
    b"SDL_NO_SIGNAL_HANDLERS": b"1",
    b"SDL_GAMECONTROLLER_USE_BUTTON_LABELS": b"0",  # our buttons are places, on a Nintendo pad too
    b"SDL_JOYSTICK_THREAD": b"1",  # for the messages that Windows' drivers need
    b"SDL_ACCELEROMETER_AS_JOYSTICK": b"0",
}
_PAD_EVENTS = (0x600, 0x6FF)
_POLL_SECONDS, _SEARCH_SECONDS = 0.004, 0.1
_IS_MAC = sys.platform == "darwin"  # whose drivers must be started and asked from the main thread

if sys.platform == "win32":
    _user32 = ctypes.WinDLL("user32")  # our own, since others declare the arguments of the shared one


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

    def _layout(self, mapping: str) -> PadLayout:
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
    """Loading SDL and its searches for devices are slow, so a thread does them. `error` is why it could not start."""

    def __init__(self, registry: PadRegistry) -> None:
        self.error: Exception | None = None
        self._registry = registry
        self._sdl: Any = None
        self._events: Any = None  # until it has started
        self._joysticks: dict[int, _Joystick] = {}
        self._has_looked = False
        self._count = 0  # of SDL's devices, when the thread last asked
        self._ready, self._closing, self._wake = threading.Event(), threading.Event(), threading.Event()
        warnings.filterwarnings("ignore", "Using SDL2 binaries")
        loaded = sys.modules.get("sdl2")
        is_running = hasattr(loaded, "SDL_INIT_JOYSTICK") and loaded.SDL_WasInit(loaded.SDL_INIT_JOYSTICK)  # type: ignore[union-attr]
        self._thread = threading.Thread(target=self._run, name="SDL pads", daemon=True)
        self._thread.start()
        if is_running:  # for the game's own use, so there is nothing slow left to do
            self._ready.wait()

    @property
    def is_searching(self) -> bool:
        return not (self._has_looked or self.error)

    def look(self) -> None:
        if self._ready.is_set() and not (self._has_looked or self.error):
            self._has_looked = True
            if _IS_MAC:
                self._start()
        if self._has_looked and not self.error and (_IS_MAC or self._count > len(self._joysticks)):
            self._open_new()

    def read(self) -> None:
        if not self._has_looked or self.error:
            return
        sdl = self._sdl
        if self._joysticks or _IS_MAC:  # else the thread will do: this waits for any search that it is making
            sdl.SDL_JoystickUpdate()
        while (count := sdl.SDL_PeepEvents(self._events, len(self._events), sdl.SDL_GETEVENT, *_PAD_EVENTS)) > 0:
            for event in [sdl.SDL_Event.from_buffer_copy(each) for each in self._events[:count]]:
                self._take(event)

    def close(self) -> None:
        while self._joysticks:
            self._sdl.SDL_JoystickClose(self._joysticks.popitem()[1].handle)
        self._closing.set()
        self._wake.set()
        self._thread.join()
        if _IS_MAC and self._events:
            self._sdl.SDL_QuitSubSystem(self._sdl.SDL_INIT_GAMECONTROLLER)

    def _start(self) -> None:
        sdl = self._sdl
        for hint, value in _HINTS.items():
            sdl.SDL_SetHint(hint, value)
        if sdl.SDL_InitSubSystem(sdl.SDL_INIT_GAMECONTROLLER):
            self.error = OSError(_text(sdl.SDL_GetError()))
        else:
            self._events, self._count = (sdl.SDL_Event * 64)(), sdl.SDL_NumJoysticks()

    def _open_new(self) -> None:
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
            self._registry.plug(joystick)
        self._wake.set()

    def _take(self, event: Any) -> None:
        sdl, joystick = self._sdl, self._joysticks.get(event.jdevice.which)
        when = from_milliseconds(event.common.timestamp, sdl.SDL_GetTicks())
        if event.type == sdl.SDL_JOYDEVICEADDED:
            self._open_new()
        elif joystick is None:
            return
        elif event.type == sdl.SDL_JOYDEVICEREMOVED:
            self._drop(event.jdevice.which)
        elif sdl.SDL_JoystickGetAttached(joystick.handle):  # or it would let go for a pad that was pulled out
            if event.type == sdl.SDL_JOYAXISMOTION:
                joystick.feed(PadInput("a", event.jaxis.axis), scaled(event.jaxis.value, -32768, 32767), when)
            elif event.type == sdl.SDL_JOYHATMOTION:
                joystick.feed(PadInput("h", event.jhat.hat), event.jhat.value, when)
            elif event.type in (sdl.SDL_JOYBUTTONDOWN, sdl.SDL_JOYBUTTONUP):
                joystick.feed(PadInput("b", event.jbutton.button), event.jbutton.state, when)

    def _drop(self, key: int) -> None:
        joystick = self._joysticks.pop(key)
        self._registry.unplug(joystick)
        self._sdl.SDL_JoystickClose(joystick.handle)

    def _run(self) -> None:
        try:
            self._sdl = importlib.import_module("sdl2")
            if not _IS_MAC:
                self._start()
        except Exception as error:  # a missing library, an old one, or one for another processor
            self.error = error
        finally:
            self._ready.set()
        if _IS_MAC or self.error:
            return
        # Several of SDL's drivers tell only the latest state, so they are asked through a slow frame too.
        while not self._closing.is_set():
            _answer_messages()
            self._sdl.SDL_JoystickUpdate()
            self._count = self._sdl.SDL_NumJoysticks()
            self._wake.wait(_POLL_SECONDS if self._joysticks else _SEARCH_SECONDS)
            self._wake.clear()
        self._sdl.SDL_QuitSubSystem(self._sdl.SDL_INIT_GAMECONTROLLER)


def _answer_messages() -> None:
    """On Windows, SDL hears of new devices through hidden windows, which belong to the thread that started it."""
    if sys.platform == "win32":
        message = (ctypes.c_uint64 * 8)()
        while _user32.PeekMessageW(message, None, 0, 0, 1):
            _user32.DispatchMessageW(message)
