"""Pads on Linux. pyglet describes, opens and watches each device, and we read it, for the sake of SDL's numbering."""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import struct
import time
from typing import Any

from floptle_arcade.devices.pads.database import guid_of
from floptle_arcade.devices.pads.device import PadDevice, Sockets, require
from floptle_arcade.devices.pads.evdev_inbox import EVENT, Inbox
from floptle_arcade.devices.pads.evdev_layouts import Numbering, Span, layout_of, may_be_a_pad
from floptle_arcade.devices.pads.layouts import HAT_DOWN, HAT_LEFT, HAT_RIGHT, HAT_UP, Input, Layout, scaled
from floptle_arcade.devices.stamps import from_age
from floptle_arcade.errors import log

_FOLDER = "/dev/input"
_SYN, _KEY, _ABS, _FF = 0, 1, 3, 0x15
_REPORT, _DROPPED, _RUMBLE = 0, 3, 0x50


class _Node(PadDevice):
    def __init__(self, pyglet: Any, device: Any, numbering: Numbering, guid: str, name: str, layout: Layout) -> None:
        serial = os.fsdecode(device.uniq or device.phys)
        super().__init__("evdev", name, guid, serial, layout)
        self.source: Any = None
        self._pyglet, self._numbering = pyglet, numbering
        self._shared = False
        self._hats: dict[int, int] = {}
        self._report: list[tuple[int, int, int, float | None]] | None = []  # None after the kernel has dropped some
        self._effect: Any = None
        self._inbox: Inbox | None = None

    def use(self, source: Any, shared: bool) -> None:
        """A shared one is a ControllerWindow's, which opens and closes it."""
        if not source.is_open:
            source.open()
        self.close()
        self.source, self._shared, self._effect = source, shared, None
        self._inbox = Inbox(source.fileno())
        source.select = self.read

    def close(self) -> None:
        source, inbox, self.source, self._inbox = self.source, self._inbox, None, None
        if inbox:
            inbox.close()
        if source and self._shared:
            del source.select
        elif source:
            source.select = lambda: None  # pyglet's loop may have listed it for a turn already
            source.close()

    def rumble(self, strength: float, seconds: float) -> None:
        if not (self.source and self.source.is_open and _RUMBLE in self.source.ff_types):
            return
        if strength:
            effect = self._effect = self._effect or self._pyglet.FFEvent(_RUMBLE, -1)
            motors = effect.u.ff_rumble_effect
            motors.strong_magnitude = motors.weak_magnitude = int(strength * 0xFFFF)
            effect.ff_replay.length = round(seconds * 1000)
            self._pyglet.EVIOCSFF(self.source.fileno(), effect)
        if self._effect:
            os.write(self.source.fileno(), EVENT.pack(0, 0, _FF, self._effect.id & 0xFFFF, bool(strength)))

    def read(self) -> None:
        """All that is waiting: pyglet would take 64 events a frame. A widget may close the window meanwhile."""
        if (inbox := self._inbox) is None or not self.source.is_open:
            return
        inbox.collect()
        while inbox.events:
            seconds, microseconds, kind, code, value = inbox.events.popleft()
            self._take(kind, code, value, from_age(time.time() - seconds - microseconds / 1e6))
        if inbox is self._inbox and inbox.is_lost:
            self.source.close()

    def _take(self, kind: int, code: int, value: int, when: float | None) -> None:
        if (kind, code) == (_SYN, _DROPPED):
            self._report = None
        elif (kind, code) == (_SYN, _REPORT):
            report, self._report = self._report, []
            for change in self._state(when) if report is None else report:
                if self.source:
                    self._apply(*change)
        elif self._report is not None:
            self._report.append((kind, code, value, when))

    def _state(self, when: float | None) -> list[tuple[int, int, int, float | None]]:
        pyglet, numbering = self._pyglet, self._numbering
        try:
            file = self.source.fileno()
            keys = [(_KEY, code, pyglet.get_key_state(file, code), when) for code in numbering.buttons]
            return [*keys, *((_ABS, code, pyglet.EVIOCGABS(file, code).value, when) for code in numbering.spans)]
        except (OSError, TypeError, AttributeError):  # unplugged meanwhile
            return []

    def _apply(self, kind: int, code: int, value: int, when: float | None) -> None:
        numbering, control = self._numbering, self.source.control_map.get((kind, code)) if self._shared else None
        feed = functools.partial(self.feed, when=when, share=control and (lambda: setattr(control, "value", value)))
        if kind == _KEY and code in numbering.buttons:
            feed(Input("b", numbering.buttons[code]), bool(value))
        elif kind == _ABS and code in numbering.axes:
            feed(Input("a", numbering.axes[code]), scaled(value, *numbering.spans[code][1:]))
        elif kind == _ABS and code in numbering.hats:
            self._hats[code] = value
            x, y = self._hats.get(code & ~1, 0), self._hats.get(code | 1, 0)
            ways = HAT_LEFT * (x < 0) | HAT_RIGHT * (x > 0) | HAT_UP * (y < 0) | HAT_DOWN * (y > 0)
            feed(Input("h", numbering.hats[code]), ways)


class Evdev:
    is_searching = False

    def __init__(self, sockets: Sockets, manager: Any) -> None:
        self._pyglet = importlib.import_module("pyglet.input.linux.evdev")
        require(self._pyglet, "EvdevDevice", "EVIOCGABS", "EVIOCSFF", "FFEvent", "get_key_state")
        self._sockets, self._manager = sockets, manager
        self._nodes: dict[tuple[str, int], _Node | None] = {}  # by path and inode; None for what is no pad
        self._refused: set[tuple[str, int]] = set()
        self._is_closed = False

    def look(self) -> None:
        present = _device_files()
        for key in [key for key in self._nodes if key not in present]:
            self._drop(key)
        self.read()
        if self._is_closed:
            return
        self._refused &= set(present)
        controllers = self._manager.get_controllers() if self._manager is not None else ()
        shared = {each.device._filename: each.device for each in controllers if each.device.is_open}
        for key in present:
            node, source = self._nodes.get(key), shared.get(key[0])
            if key not in self._nodes:
                self._probe(key, source)
            elif node and source and node.source is not source:
                node.use(source, shared=True)

    def read(self) -> None:
        for key, node in [(key, node) for key, node in self._nodes.items() if node]:
            node.read()
            if node.source and not node.source.is_open:
                self._drop(key)

    def close(self) -> None:
        self._is_closed = True
        for node in filter(None, self._nodes.values()):
            node.close()

    def _drop(self, key: tuple[str, int]) -> None:
        if node := self._nodes.pop(key):
            self._sockets.unplug(node)
            node.close()

    def _probe(self, key: tuple[str, int], shared: Any) -> None:
        if _is_no_pad(key[0]):
            self._nodes[key] = None
            return
        try:
            device = shared or self._pyglet.EvdevDevice(None, key[0])
            if node := self._describe(device):
                node.use(device, shared is not None)
        except (OSError, self._pyglet.DeviceOpenException) as error:  # the permission can come late, so try again
            if key not in self._refused:
                log.debug("Cannot open %s: %s", key[0], error)
            self._refused.add(key)
            return
        self._nodes[key] = node
        if node:
            self._sockets.plug(node)

    def _describe(self, device: Any) -> _Node | None:
        controls, ids, name = device.control_map, device._id, str(device.name)
        spans = {code: Span(each.value, each.min, each.max) for (kind, code), each in controls.items() if kind == _ABS}
        numbering = Numbering([code for kind, code in controls if kind == _KEY], spans)
        guid = guid_of(ids.bustype, ids.vendor, ids.product, ids.version)
        found = layout_of(numbering, guid, ids.vendor, name)
        return _Node(self._pyglet, device, numbering, guid, *found) if found else None


def _is_no_pad(path: str) -> bool:
    """By what sysfs says of it, if anything. Opening and closing a device takes the kernel many milliseconds."""
    try:
        number = getattr(os.stat(path), "st_rdev", 0)
        folder = f"/sys/dev/char/{os.major(number)}:{os.minor(number)}/device/capabilities"
        return not may_be_a_pad(_codes(f"{folder}/key"), _codes(f"{folder}/abs"))
    except (OSError, ValueError):
        return False


def _codes(path: str) -> list[int]:
    """From a bitmap that is written as C longs in hexadecimal, the highest first."""
    with open(path, encoding="ascii") as file:
        bits = int("".join(word.zfill(2 * struct.calcsize("l")) for word in file.read().split()), 16)
    return [code for code in range(bits.bit_length()) if bits >> code & 1]


def _device_files() -> list[tuple[str, int]]:
    """A fast replug gives the same name to a new inode."""
    found = []
    with contextlib.suppress(OSError):  # no such folder: no pads
        for name in sorted(os.listdir(_FOLDER), key=lambda name: (len(name), name)):
            if name.startswith("event"):
                with contextlib.suppress(OSError):
                    found.append((f"{_FOLDER}/{name}", os.stat(f"{_FOLDER}/{name}").st_ino))
    return found
