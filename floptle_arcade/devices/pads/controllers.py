"""Pads through pyglet's public Controller, for a pyglet whose insides are not as the other back ends expect."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable
from typing import Any

from floptle_arcade.devices.pads.device import PadDevice, PadRegistry
from floptle_arcade.devices.pads.layouts import CONTROLS, Mapped, PadInput
from floptle_arcade.errors import log

_AXES = ("leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger")
_INPUTS = {name: PadInput("a" if name in _AXES else "b", number) for number, name in enumerate(CONTROLS)}
_FIELDS = {name: "+" * name.endswith("trigger") + str(each) for name, each in _INPUTS.items()}
_RENAMED = {"leftthumb": "leftstick", "rightthumb": "rightstick"}  # in pyglet 3


class _Controller(PadDevice):
    """Each event is fed only when the next comes, or a pass does. By then a gui widget has had its turn."""

    def __init__(self, source: Any) -> None:
        super().__init__("pyglet", str(source.name), str(source.guid), "", Mapped(_FIELDS, "pyglet's own"))
        self._source = source
        self._waiting: dict[str, float] = {}
        self._handlers: dict[str, Callable[..., bool]] = {
            "on_button_press": lambda _, name: self._hear({_RENAMED.get(name) or name: 1}),
            "on_button_release": lambda _, name: self._hear({_RENAMED.get(name) or name: 0}),
            "on_dpad_motion": lambda _, way: self._hear(
                {"dpleft": way[0] < -0.5, "dpright": way[0] > 0.5, "dpdown": way[1] < -0.5, "dpup": way[1] > 0.5}
            ),
        }
        if "on_stick_motion" in source.event_types:
            self._handlers |= {"on_stick_motion": self._on_motion, "on_trigger_motion": self._on_motion}
        else:
            for name in ("leftstick", "rightstick", "lefttrigger", "righttrigger"):
                self._handlers[f"on_{name}_motion"] = functools.partial(self._on_named_motion, name)
        source.push_handlers(**self._handlers)

    def rumble(self, strength: float, seconds: float) -> None:
        with contextlib.suppress(AssertionError, TypeError):  # unplugged a moment ago
            if strength:
                self._source.rumble_play_strong(strength, seconds)
                self._source.rumble_play_weak(strength, seconds)
            else:
                self._source.rumble_stop_strong()
                self._source.rumble_stop_weak()

    def flush(self) -> None:
        waiting, self._waiting, taken = self._waiting, {}, self.taken
        for name in sorted(waiting.keys() & _INPUTS, key=lambda name: abs(waiting[name])):
            self.feed(_INPUTS[name], waiting[name], None, lambda: setattr(self, "taken", taken))

    def close(self) -> None:
        self._source.remove_handlers(**self._handlers)

    def _on_named_motion(self, name: str, source: object, value: Any) -> bool:
        return self._on_motion(source, name, value)

    def _on_motion(self, source: object, name: str, value: Any) -> bool:
        side = name.removesuffix("stick")
        return self._hear({name: value} if name == side else {f"{side}x": value[0], f"{side}y": -value[1]})

    def _hear(self, values: dict[str, float]) -> bool:
        self.flush()
        self._waiting, self.taken = values, False
        return self.is_hidden  # which keeps it from a ControllerWindow too


class Controllers:
    is_searching = False

    def __init__(self, registry: PadRegistry, manager: Any) -> None:
        import pyglet.input

        self._registry, self._opens = registry, manager is None  # a ControllerWindow opens its own
        self._manager = pyglet.input.ControllerManager() if manager is None else manager  # type: ignore[abstract,unused-ignore]
        self._devices: dict[Any, _Controller] = {}

    def look(self) -> None:
        present = self._manager.get_controllers()
        for source in self._devices.keys() - present:
            self._registry.unplug(self._devices[source])
            self._drop(source)
            for control in source.device.get_controls():  # pyglet 2.1.9 uses it again, and would miss the next press
                if control.value and not hasattr(control, "min"):
                    control.value = False
        for source in present:
            if source not in self._devices:
                try:
                    if self._opens and not source.device.is_open:
                        source.open()
                except Exception as error:  # each system has its own; the next look tries again
                    log.debug("Cannot open %s: %r", source.name, error)
                    continue
                self._devices[source] = _Controller(source)
                self._registry.plug(self._devices[source])

    def read(self) -> None:
        for device in self._devices.values():
            device.flush()

    def close(self) -> None:
        for source in list(self._devices):
            self._drop(source)

    def _drop(self, source: Any) -> None:
        self._devices.pop(source).close()
        if self._opens:
            with contextlib.suppress(OSError):
                source.close()
