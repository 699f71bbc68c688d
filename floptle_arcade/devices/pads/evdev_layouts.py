"""What a Linux input device is, by the codes that it has, and how SDL would number and map them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import NamedTuple

from floptle_arcade.devices.pads import database
from floptle_arcade.devices.pads.layouts import Layout, Mapped, Unmapped, scaled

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


class Span(NamedTuple):
    value: int
    least: int
    most: int


class Numbering:
    """Buttons from 0x120 up come first and lower codes last. Hats are counted apart from axes."""

    def __init__(self, keys: Collection[int], spans: Mapping[int, Span]) -> None:
        self.spans = spans
        self.buttons = {code: number for number, code in enumerate(sorted(keys, key=lambda key: (key < _TRIGGER, key)))}
        pairs = [[code for code in (first, first + 1) if code in spans] for first in _HATS[::2]]
        hats = [pair for pair in pairs if pair and all(spans[code][1:] == (-1, 1) for code in pair)]
        self.hats = {code: number for number, pair in enumerate(hats) for code in pair}
        self.axes = {code: number for number, code in enumerate(sorted(spans.keys() - self.hats.keys()))}


def may_be_a_pad(keys: Collection[int], axes: Collection[int]) -> bool:
    """It has a joystick's buttons, or no buttons and a pedal's axes."""
    return not _JOYSTICK_KEYS.isdisjoint(keys) or (not keys and any(_THROTTLE <= code <= _BRAKE for code in axes))


def layout_of(numbering: Numbering, guid: str, vendor: int, name: str) -> tuple[str, Layout] | None:
    """A device's name and layout. None for a keyboard, a touchpad, or a pad's motion sensors, which share its id."""
    keys, axes = numbering.buttons, numbering.axes
    if not may_be_a_pad(keys, axes):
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


def _by_the_kernels_rule(numbering: Numbering, vendor: int) -> dict[str, str]:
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
