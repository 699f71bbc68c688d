"""A layout says which of our controls each of a device's inputs drives. Inputs are numbered as SDL numbers them."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol

from floptle_arcade.maps.sources import FIRST_BUTTONS, MOST_AXES, MOST_BUTTONS, TRIGGER_AXES, PadAxis, PadButton

Control = PadButton | PadAxis
Changes = list[tuple[Control, float]]

HAT_UP, HAT_RIGHT, HAT_DOWN, HAT_LEFT = 1, 2, 4, 8
_CLOCKWISE = (1, 3, 2, 6, 4, 12, 8, 9)
_HAT_BUTTONS = {
    HAT_UP: PadButton.DPAD_UP, HAT_RIGHT: PadButton.DPAD_RIGHT, HAT_DOWN: PadButton.DPAD_DOWN,
    HAT_LEFT: PadButton.DPAD_LEFT,
}  # fmt: skip
_BUTTONS = {
    "a": PadButton.SOUTH, "b": PadButton.EAST, "x": PadButton.WEST, "y": PadButton.NORTH,
    "leftshoulder": PadButton.LEFT_BUMPER, "rightshoulder": PadButton.RIGHT_BUMPER,
    "lefttrigger": PadButton.LEFT_TRIGGER, "righttrigger": PadButton.RIGHT_TRIGGER,
    "back": PadButton.SELECT, "start": PadButton.START,
    "leftstick": PadButton.LEFT_STICK, "rightstick": PadButton.RIGHT_STICK, "guide": PadButton.MODE,
}  # fmt: skip
CONTROLS: dict[str, Control] = {
    **{name: TRIGGER_AXES.get(button, button) for name, button in _BUTTONS.items()},
    "dpup": PadButton.DPAD_UP, "dpdown": PadButton.DPAD_DOWN, "dpleft": PadButton.DPAD_LEFT,
    "dpright": PadButton.DPAD_RIGHT, "leftx": PadAxis.LEFT_STICK_X, "lefty": PadAxis.LEFT_STICK_Y,
    "rightx": PadAxis.RIGHT_STICK_X, "righty": PadAxis.RIGHT_STICK_Y,
}  # fmt: skip
# Devices count down as positive.
_STICK_SIGNS: dict[Control, int] = {
    PadAxis.LEFT_STICK_X: 1, PadAxis.LEFT_STICK_Y: -1, PadAxis.RIGHT_STICK_X: 1, PadAxis.RIGHT_STICK_Y: -1,
}  # fmt: skip
_INPUT = re.compile(r"([+-]?)([abh])(\d{1,3})(?:\.(\d{1,2}))?(~?)")
_SIGNS = {"": 0, "+": 1, "-": -1}
_MIDDLE, _FAR, _TREMBLE = 0.15, 0.5, 0.02  # along an axis
_SPRING_SECONDS, _STILL_SECONDS = 0.15, 0.1


class PadInput(NamedTuple):
    """A button is 0 or 1, an axis -1 to 1, and a hat the sum of its directions."""

    kind: Literal["b", "a", "h"]
    number: int

    def __str__(self) -> str:
        return f"{self.kind}{self.number}"


class PadLayout(Protocol):
    @property
    def description(self) -> str: ...
    def translate(self, changed: PadInput, value: float, when: float) -> Changes: ...


def scaled(value: int, least: int, most: int) -> float:
    """From -1 to 1, with the middle at exactly 0."""
    middle = (least + most + 1) // 2
    return max(-1.0, min(1.0, (value - middle) / ((most - middle if value > middle else middle - least) or 1)))


def hat_of_angle(eighths: int | None) -> int:
    """Clockwise from up. Anything out of range is the centre."""
    return _CLOCKWISE[eighths] if eighths is not None and 0 <= eighths < 8 else 0


class _Rule(NamedTuple):
    control: Control
    output_half: int
    input_half: int
    hat_mask: int
    inverted: bool

    def amount(self, kind: str, value: float) -> float:
        if kind == "a":
            share = max(0.0, value * self.input_half) if self.input_half else (value + 1) / 2
            share = 1 - share if self.inverted else share
        else:
            share = float(bool(int(value) & self.hat_mask if kind == "h" else value))
        if self.control not in _STICK_SIGNS:
            return share
        tilt = share * self.output_half if self.output_half else 2 * share - 1 if kind == "a" else share
        return tilt * _STICK_SIGNS[self.control]


class Mapped:
    """From the fields of an SDL mapping, such as {"a": "b0", "lefty": "a1~"}. Raises ValueError for a bad one."""

    def __init__(self, fields: Mapping[str, str], origin: str) -> None:
        self._rules: dict[PadInput, list[_Rule]] = {}
        self._amounts: dict[Control, dict[tuple[PadInput, _Rule], float]] = {}
        used = {name: text for name, text in fields.items() if text and name.lstrip("+-") in CONTROLS}
        for name, text in used.items():
            if not (found := _INPUT.fullmatch(text)) or (found[2] == "h") != bool(found[4]):
                raise ValueError(f"{name}:{text} should end in a button, an axis or a hat, such as b0, -a1 or h0.4.")
            rule = _Rule(
                CONTROLS[name.lstrip("+-")],
                _SIGNS.get(name[0], 0),
                _SIGNS[found[1]],
                int(found[4] or 0),
                bool(found[5]),
            )
            self._rules.setdefault(PadInput(found[2], int(found[3])), []).append(rule)  # type: ignore[arg-type]
        self.description = f"{origin}: {','.join(f'{name}:{text}' for name, text in used.items())}"

    def translate(self, changed: PadInput, value: float, when: float) -> Changes:
        rules = self._rules.get(changed, ())
        for rule in rules:
            self._amounts.setdefault(rule.control, {})[changed, rule] = rule.amount(changed.kind, value)
        return [(rule.control, sum(self._amounts[rule.control].values())) for rule in rules]


class _Rest:
    """Where an axis that could be a stick's rests. It may have been held over at first, so its moves are watched.

    A pedal passes through its middle too. But only a spring takes an axis there at once and stops it, or stops it at
    the same spot twice.
    """

    def __init__(self, value: float) -> None:
        self.value = value
        self._latest = value
        self._spot, self._reached = value, math.inf  # where it has stayed, and since when
        self._left: float | None = None  # when it moved away from its rest
        self._has_crossed = False
        self._stop = math.inf  # where it last stopped in the middle

    def watch(self, value: float, when: float, is_no_pedal: bool) -> None:
        before, self._latest = self._latest, value
        is_stick = abs(self.value) < _FAR
        if abs(value - self._spot) > _TREMBLE:
            has_stopped = when - self._reached >= _STILL_SECONDS
            has_turned = not self._has_crossed and (value - before) * self.value > 0
            middle = min(abs(self.value), 2 * _TREMBLE if is_stick else _MIDDLE)  # a nudge passes near it too
            if abs(before) < middle and (has_stopped or (is_stick and has_turned)):
                sprang = not self._has_crossed and self._reached - (self._left or -math.inf) <= _SPRING_SECONDS
                if is_stick or sprang or abs(before - self._stop) <= _TREMBLE:
                    self.value = before
                self._stop = before
            self._spot, self._reached = value, when
        has_jumped = not self._has_crossed and abs(value - before) > 0.7 * abs(self.value)
        if abs(self.value) >= _FAR and abs(value) < _MIDDLE and (is_no_pedal or has_jumped):
            self.value = value
        self._has_crossed |= value * self.value < 0 and abs(value) > (_TREMBLE if is_stick else _FAR)
        self._left = None if abs(value - self.value) < _MIDDLE else self._left or when


class Unmapped:
    """The default layout of a joystick. `axes` names those that it can ("x", "rz"), in order.

    Each axis is measured from where it rests, and one that rests far from its middle is a pedal or a throttle, which
    drives no stick. `rests` has None where the system cannot say, and the first report then tells.
    """

    description = "none, so the default layout"

    def __init__(self, axes: list[str | None], rests: list[float | None], buttons: int) -> None:
        sticks = {"x": "leftx", "y": "lefty", "rx": "rightx", "ry": "righty"} | (
            {} if "rx" in axes else {"rz": "rightx"}
        )
        self._sticks = {axes.index(name): CONTROLS[stick] for name, stick in sticks.items() if name in axes}
        # A device that has yet to report reads as 0 on every axis, which is its least.
        is_unreported = buttons > 3 and set(rests) == {-1.0}
        self._rests = [None if is_unreported or rest is None else _Rest(rest) for rest in rests]
        self._axes, self._buttons = axes, buttons

    def translate(self, changed: PadInput, value: float, when: float) -> Changes:
        number = changed.number
        if changed.kind == "a":
            return self._axis(number, value, when) if number < min(len(self._rests), MOST_AXES) else []
        if changed.kind == "b":
            return _button(number, value)
        if number == 0:
            return [(button, float(bool(int(value) & way))) for way, button in _HAT_BUTTONS.items()]
        first = max(self._buttons, len(FIRST_BUTTONS)) + 4 * (number - 1)
        return [each for place, way in enumerate(_HAT_BUTTONS) for each in _button(first + place, int(value) & way)]

    def _axis(self, number: int, value: float, when: float) -> Changes:
        further, stick = PadAxis(f"Axis{number + 1}"), self._sticks.get(number)
        rest = self._rests[number] = self._rests[number] or _Rest(value)
        was_far = abs(rest.value) >= _FAR
        if stick and (self._buttons or not was_far):  # what has no buttons is a set of pedals
            y = self._rests[self._axes.index("y")] if "y" in self._axes else None
            rest.watch(value, when, is_no_pedal=self._axes[number] == "x" and y is not None and abs(y.value) < _FAR)
        if not stick or abs(rest.value) >= _FAR:
            return [(further, _travel(value, rest.value))]
        # A worn stick goes back to its rest, and one that was held to the middle, so all between them is no tilt.
        nearest = sorted((0.0, value, rest.value))[1]
        return [*[(further, 0.0)] * was_far, (stick, _travel(value, nearest) * _STICK_SIGNS[stick])]


def _travel(value: float, rest: float) -> float:
    """A pedal rests a little short of its end, and a tremble in that sliver is no full push."""
    return (value - rest) / max(1 - rest if value > rest else 1 + rest, 0.5)


def _button(number: int, value: float) -> Changes:
    if number >= MOST_BUTTONS:
        return []
    button = PadButton(f"Button{number + 1}")
    return [(TRIGGER_AXES.get(button, button), float(bool(value)))]
