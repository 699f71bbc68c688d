"""Pads on Linux. pyglet describes, opens and watches each device, and we read it, for the sake of SDL's numbering.

What a device is, and how SDL would number and map its inputs, is told by the codes that it has.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import struct
import threading
import time
from collections import deque
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from floptle_arcade.devices.base import from_age
from floptle_arcade.devices.overrides import Undo, replace
from floptle_arcade.devices.pads import database
from floptle_arcade.devices.pads.device import PadDevice, PadRegistry, require
from floptle_arcade.devices.pads.layouts import (
    HAT_DOWN,
    HAT_LEFT,
    HAT_RIGHT,
    HAT_UP,
    Mapped,
    PadInput,
    PadLayout,
    Unmapped,
    scaled,
)
from floptle_arcade.errors import log

_EVENT = struct.Struct("llHHi")  # seconds, microseconds, kind, code, value

_POLL_SECONDS = 0.004
_MOST_EVENTS = 1 << 16  # past this the kernel drops them, and says so

_TRIGGER, _SOUTH, _KEY_Q, _KEY_A = 0x120, 0x130, 16, 30
_JOYSTICK_KEYS = {*range(0x120, 0x140), *range(0x220, 0x224), *range(0x2C0, 0x2E8)}
_X, _Y, _Z, _RX, _RY, _RZ, _THROTTLE, _RUDDER, _WHEEL, _GAS, _BRAKE = range(11)
_HATS = range(0x10, 0x18)
_HAT2X, _HAT2Y, _TOUCH_AXES = 0x14, 0x15, 0x2F
_SONY = 0x054C
_AXIS_NAMES = dict(enumerate(("x", "y", "z", "rx", "ry", "rz")))
# The kernel's gamepad codes. Its drivers name 0x133 and 0x134 after Xbox's letters, but Sony's goes by their places.
_GAMEPAD_KEYS = {
    "a": 0x130, "b": 0x131, "x": 0x133, "y": 0x134, "leftshoulder": 0x136, "rightshoulder": 0x137,
    "lefttrigger": 0x138, "righttrigger": 0x139, "back": 0x13A, "start": 0x13B, "guide": 0x13C, "leftstick": 0x13D,
    "rightstick": 0x13E, "dpup": 0x220, "dpdown": 0x221, "dpleft": 0x222, "dpright": 0x223,
}  # fmt: skip

_FOLDER = "/dev/input"
_SYN, _KEY, _ABS, _FF = 0, 1, 3, 0x15
_REPORT, _DROPPED, _RUMBLE = 0, 3, 0x50


class Evdev:
    is_searching = False

    def __init__(self, registry: PadRegistry, manager: Any) -> None:
        self._pyglet = importlib.import_module("pyglet.input.linux.evdev")
        require(self._pyglet, "EvdevDevice", "EVIOCGABS", "EVIOCSFF", "FFEvent", "get_key_state")
        self._registry, self._manager = registry, manager
        self._nodes: dict[tuple[str, int], _EvdevPad | None] = {}  # by path and inode; None for what is no pad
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
            self._registry.unplug(node)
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
            self._registry.plug(node)

    def _describe(self, device: Any) -> _EvdevPad | None:
        controls, ids, name = device.control_map, device._id, str(device.name)
        spans = {code: _Span(each.value, each.min, each.max) for (kind, code), each in controls.items() if kind == _ABS}
        numbering = _Numbering([code for kind, code in controls if kind == _KEY], spans)
        guid = database.guid_of(ids.bustype, ids.vendor, ids.product, ids.version)
        found = _layout_of(numbering, guid, ids.vendor, name)
        return _EvdevPad(self._pyglet, device, numbering, guid, *found) if found else None


class _EvdevPad(PadDevice):
    def __init__(
        self, pyglet: Any, device: Any, numbering: _Numbering, guid: str, name: str, layout: PadLayout
    ) -> None:
        serial = os.fsdecode(device.uniq or device.phys)
        super().__init__("evdev", name, guid, serial, layout)
        self.source: Any = None
        self._pyglet, self._numbering = pyglet, numbering
        self._shared = False
        self._hats: dict[int, int] = {}
        self._report: list[tuple[int, int, int, float | None]] | None = []  # None after the kernel has dropped some
        self._effect: Any = None
        self._restore_select: Undo = lambda: None
        self._buffer: _EventBuffer | None = None

    def use(self, source: Any, shared: bool) -> None:
        """A shared one is a ControllerWindow's, which opens and closes it."""
        if not source.is_open:
            source.open()
        self.close()
        self.source, self._shared, self._effect = source, shared, None
        self._buffer = _EventBuffer(source.fileno())
        self._restore_select = replace(source, "select", self.read)

    def close(self) -> None:
        source, buffer, self.source, self._buffer = self.source, self._buffer, None, None
        if buffer:
            buffer.close()
        if source and self._shared:
            self._restore_select()
        elif source:
            replace(source, "select", lambda: None)  # pyglet's loop may have listed it for a turn already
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
            os.write(self.source.fileno(), _EVENT.pack(0, 0, _FF, self._effect.id & 0xFFFF, bool(strength)))

    def read(self) -> None:
        """All that is waiting: pyglet would take 64 events a frame. A widget may close the window meanwhile."""
        if (buffer := self._buffer) is None or not self.source.is_open:
            return
        buffer.collect()
        while buffer.events:
            seconds, microseconds, kind, code, value = buffer.events.popleft()
            self._take(kind, code, value, from_age(time.time() - seconds - microseconds / 1e6))
        if buffer is self._buffer and buffer.is_lost:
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
            feed(PadInput("b", numbering.buttons[code]), bool(value))
        elif kind == _ABS and code in numbering.axes:
            feed(PadInput("a", numbering.axes[code]), scaled(value, *numbering.spans[code][1:]))
        elif kind == _ABS and code in numbering.hats:
            self._hats[code] = value
            x, y = self._hats.get(code & ~1, 0), self._hats.get(code | 1, 0)
            ways = HAT_LEFT * (x < 0) | HAT_RIGHT * (x > 0) | HAT_UP * (y < 0) | HAT_DOWN * (y > 0)
            feed(PadInput("h", numbering.hats[code]), ways)


class _EventBuffer:
    """One device's events, which a thread of ours collects while the game is busy.

    Linux keeps only a hundred or so for a reader, and a moving stick makes that many within one slow frame.
    """

    def __init__(self, file: int) -> None:
        self.events: deque[tuple[int, ...]] = deque()
        self.is_lost = False
        self._file = os.dup(file)  # pyglet may close its own at any time, and the number then means another file
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._watch, name="evdev", daemon=True)
        self._thread.start()

    def collect(self) -> None:
        with self._lock:
            while not self.is_lost and len(self.events) < _MOST_EVENTS:
                try:
                    data = os.read(self._file, 64 * _EVENT.size)
                except BlockingIOError:
                    return
                except OSError:
                    data = b""
                self.events.extend(_EVENT.iter_unpack(data))
                self.is_lost = not data

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
        self.events.clear()
        os.close(self._file)

    def _watch(self) -> None:
        while not (self._closing.wait(_POLL_SECONDS) or self.is_lost):
            self.collect()


class _Span(NamedTuple):
    value: int
    least: int
    most: int


class _Numbering:
    """SDL's. Buttons from 0x120 up come first and lower codes last. Hats are counted apart from axes."""

    def __init__(self, keys: Collection[int], spans: Mapping[int, _Span]) -> None:
        self.spans = spans
        self.buttons = {code: number for number, code in enumerate(sorted(keys, key=lambda key: (key < _TRIGGER, key)))}
        pairs = [[code for code in (first, first + 1) if code in spans] for first in _HATS[::2]]
        hats = [pair for pair in pairs if pair and all(spans[code][1:] == (-1, 1) for code in pair)]
        self.hats = {code: number for number, pair in enumerate(hats) for code in pair}
        self.axes = {code: number for number, code in enumerate(sorted(spans.keys() - self.hats.keys()))}


def _layout_of(numbering: _Numbering, guid: str, vendor: int, name: str) -> tuple[str, PadLayout] | None:
    """A device's name and layout. None for a keyboard, a touchpad, or a pad's motion sensors, which share its id."""
    keys, axes = numbering.buttons, numbering.axes
    if not _may_be_a_pad(keys, axes):
        return None
    is_gamepad = _SOUTH in keys and _TRIGGER not in keys
    if found := database.find(guid, name, community=not is_gamepad):  # as in SDL, which has only its own
        return found
    if (_KEY_Q in keys and _KEY_A in keys) or _TOUCH_AXES in axes:
        return None
    if is_gamepad:
        return name, Mapped(_by_the_kernels_rule(numbering, vendor), "guessed from the kernel's codes")
    if not numbering.spans:
        return None
    rests: list[float | None] = [scaled(*numbering.spans[code]) for code in axes]
    return name, Unmapped([_AXIS_NAMES.get(code) for code in axes], rests, len(keys))


def _may_be_a_pad(keys: Collection[int], axes: Collection[int]) -> bool:
    """It has a joystick's buttons, or no buttons and a pedal's axes."""
    return not _JOYSTICK_KEYS.isdisjoint(keys) or (not keys and any(_THROTTLE <= code <= _BRAKE for code in axes))


def _by_the_kernels_rule(numbering: _Numbering, vendor: int) -> dict[str, str]:
    keys = _GAMEPAD_KEYS | ({"x": 0x134, "y": 0x133} if vendor == _SONY else {})
    fields = {name: f"b{numbering.buttons[code]}" for name, code in keys.items() if code in numbering.buttons}
    if "dpup" not in fields and _HATS[0] in numbering.hats:
        fields |= {"dpup": "h0.1", "dpright": "h0.2", "dpdown": "h0.4", "dpleft": "h0.8"}
    axes = dict(numbering.axes)
    for names, choices in (
        (("leftx", "lefty"), [(_X, _Y)]),
        (("rightx", "righty"), [(_RX, _RY), (_Z, _RZ)]),
        (("lefttrigger",), [(_HAT2Y,), (_BRAKE,), (_Z,)]),
        (("righttrigger",), [(_HAT2X,), (_GAS,), (_RZ,)]),
    ):
        codes = next((codes for codes in choices if all(code in axes for code in codes)), ())
        fields |= {name: f"a{axes.pop(code)}" for name, code in zip(names, codes, strict=False)}
    return fields


def _is_no_pad(path: str) -> bool:
    """By what sysfs says of it, if anything. Opening and closing a device takes the kernel many milliseconds."""
    try:
        number = getattr(os.stat(path), "st_rdev", 0)
        folder = f"/sys/dev/char/{os.major(number)}:{os.minor(number)}/device/capabilities"
        return not _may_be_a_pad(_codes(f"{folder}/key"), _codes(f"{folder}/abs"))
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
