"""Pads on macOS. pyglet lists the HID devices, and we watch their values, for the sake of SDL's numbering."""

from __future__ import annotations

import importlib
import time
from collections.abc import Callable
from typing import Any

from floptle_arcade.devices.overrides import wrap
from floptle_arcade.devices.pads import database
from floptle_arcade.devices.pads.device import PadDevice, PadRegistry, require
from floptle_arcade.devices.pads.layouts import PadInput, PadLayout, Unmapped, hat_of_angle, scaled

_DESKTOP, _SIMULATION, _BUTTON, _CONSUMER = 1, 2, 9, 12  # usage pages
_INPUT_TYPES = (1, 2, 3)
_AXIS_NAMES = {(_DESKTOP, 0x30 + place): name for place, name in enumerate(("x", "y", "z", "rx", "ry", "rz"))}
_AXES = {
    *((_DESKTOP, usage) for usage in range(0x30, 0x39)),
    *((_SIMULATION, usage) for usage in (0xBA, 0xBB, 0xC4, 0xC5)),
}
_MOUSE, _KEYBOARD, _HAT = (_DESKTOP, 2), (_DESKTOP, 6), (_DESKTOP, 0x39)
_DESKTOP_BUTTONS = {(_DESKTOP, usage) for usage in (0x3D, 0x3E, 0x85, 0x90, 0x91, 0x92, 0x93)}
_USB, _BLUETOOTH = 3, 5


def _kind(element: Any) -> str | None:
    usage = (element.usagePage, element.usage)
    if element.type not in _INPUT_TYPES:
        return None
    is_button = element.usagePage in (_BUTTON, _CONSUMER) or usage in _DESKTOP_BUTTONS
    return "b" if is_button else "a" if usage in _AXES else "h" if usage == _HAT else None


def _is_pad(source: Any) -> bool:
    """A mouse or keyboard with a gamepad mode is one device here, whose clicks and travel would read as a pad's."""
    claims = source.is_joystick() or source.is_gamepad() or source.is_multi_axis()
    return bool(claims) and (source.primaryUsagePage, source.primaryUsage) not in (_MOUSE, _KEYBOARD)


class _HidPad(PadDevice):
    def __init__(self, source: Any, waits: bool) -> None:
        """One that `waits` feeds its values only before a pass, when a widget has had its turn."""
        self._source = source
        self._waiting: list[tuple[PadInput, float, float]] | None = [] if waits else None
        self._shared: Any = None
        elements = sorted({each.cookie: each for each in source.elements}.values(), key=lambda each: each.usage)
        by_kind = {kind: [each for each in elements if _kind(each) == kind] for kind in ("b", "a", "h")}
        self._inputs = {
            element.cookie: (PadInput(kind, number), element)  # type: ignore[arg-type]
            for kind, of_kind in by_kind.items()
            for number, element in enumerate(of_kind)
        }
        source.open()
        vendor, product, name = source.vendorID or 0, source.productID or 0, source.product or "Joystick"
        bus = _BLUETOOTH if "bluetooth" in (source.transport or "").lower() else _USB
        guid = database.guid_of(bus, vendor, product, source.versionNumber or 0)
        found = database.find(guid, name, any_bus=True)
        name, layout = found or (name, self._default_layout(by_kind["a"], len(by_kind["b"])))
        super().__init__("macOS", name, guid, str(source.serialNumber or source.locationID or ""), layout)
        source.add_value_observer(self)
        self.is_lost = False
        # pyglet closes it when it is unplugged, however soon it is back.
        self._restore_close = wrap(source, "close", self._on_closed)

    def share_with(self, observer: Any) -> None:
        """A ControllerWindow's device hears each value from us, so that a widget has its turn first."""
        self._shared = observer
        self._source.value_observers.discard(observer)

    def device_value_changed(self, source: Any, value: Any) -> None:
        def share() -> None:
            if self._shared and value.element.cookie in self._shared._controls:
                self._shared.device_value_changed(source, value)

        if value.element.cookie not in self._inputs or value.intvalue is None:
            return
        changed, element = self._inputs[value.element.cookie]
        least, most, amount = element.logicalMin, element.logicalMax, float(bool(value.intvalue))
        if changed.kind == "a":
            amount = scaled(value.intvalue, least, most)
        elif changed.kind == "h":
            amount = hat_of_angle((value.intvalue - least) * (2 if most - least == 3 else 1))
        if self._waiting is None:
            self.feed(changed, amount, None, share)
        elif not self.is_hidden:
            self._waiting.append((changed, amount, time.perf_counter()))

    def flush(self) -> None:
        taken = self.taken
        while self._waiting:
            self.feed(*self._waiting.pop(0), lambda: setattr(self, "taken", taken))
        self.taken = False

    def close(self) -> None:
        self._restore_close()
        # A new set, since pyglet may be going through the old one.
        self._source.value_observers = self._source.value_observers - {self} | ({self._shared} - {None})
        if not self._shared:
            self._source.close()

    def _on_closed(self, close: Callable[[], None]) -> None:
        self.is_lost = True
        close()

    def _default_layout(self, axes: list[Any], buttons: int) -> PadLayout:
        values = [getattr(self._source.get_value(axis), "intvalue", None) for axis in axes]
        rests = [
            None if value is None else scaled(value, axis.logicalMin, axis.logicalMax)
            for axis, value in zip(axes, values, strict=True)
        ]
        return Unmapped([_AXIS_NAMES.get((axis.usagePage, axis.usage)) for axis in axes], rests, buttons)


class MacOs:
    is_searching = False

    def __init__(self, registry: PadRegistry, manager: Any) -> None:
        self._pyglet = importlib.import_module("pyglet.input.macos.darwin_hid")
        require(self._pyglet._hid_manager, "devices")
        self._registry, self._manager = registry, manager
        # In pyglet 3, a ControllerWindow hears the same pads by another way, Apple's GameController.
        self._is_apart = manager is not None and not isinstance(manager, self._pyglet.DarwinControllerManager)
        self._devices: dict[Any, _HidPad | None] = {}  # None for what is no pad

    def look(self) -> None:
        self.read()
        present = list(self._pyglet._hid_manager.devices)
        for source in self._devices.keys() - present:
            self._drop(source)
        for source in sorted(present, key=lambda source: source.locationID or 0):
            if source not in self._devices:
                device = self._devices[source] = _HidPad(source, self._is_apart) if _is_pad(source) else None
                if device:
                    self._registry.plug(device)
        for controller in self._manager.get_controllers() if self._manager is not None and not self._is_apart else ():
            if device := self._devices.get(controller.device.device):
                device.share_with(controller.device)

    def read(self) -> None:
        """The run loop brings every value."""
        for device in filter(None, list(self._devices.values())):
            device.flush()
        for source in [source for source, device in self._devices.items() if device and device.is_lost]:
            self._drop(source)

    def close(self) -> None:
        for device in filter(None, self._devices.values()):
            device.close()

    def _drop(self, source: Any) -> None:
        if device := self._devices.pop(source, None):
            self._registry.unplug(device)
            device.close()
        if source not in self._pyglet._hid_manager.devices:
            # pyglet would give this object to the next device that the system puts at the same address.
            getattr(self._pyglet, "_device_lookup", {}).pop(source.device_ref.value, None)
