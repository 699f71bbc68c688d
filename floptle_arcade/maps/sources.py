"""What a binding can listen to: keys, the mouse, pads, the pointer and on-screen controls."""

from __future__ import annotations

import re
from typing import Any

import attrs

from floptle_arcade.maps import checks
from floptle_arcade.maps.keys import Key, Spelled


class MouseButton(Spelled):
    """A mouse button. Each notch of the wheel counts as a tap of WHEEL_UP or WHEEL_DOWN."""

    LEFT = "Left"
    RIGHT = "Right"
    MIDDLE = "Middle"
    BACK = "Back"
    FORWARD = "Forward"
    WHEEL_UP = "WheelUp"
    WHEEL_DOWN = "WheelDown"


class MouseAxis(Spelled):
    """The travel of the mouse, or of its wheel."""

    MOTION_X = "MotionX"
    MOTION_Y = "MotionY"
    SCROLL_X = "ScrollX"
    SCROLL_Y = "ScrollY"


MOST_BUTTONS, MOST_AXES = 128, 64

_numbered: dict[str, Any] = {}


def _numbered_member(kind: Any, word: str, most: int, value: object) -> Any:
    """Made when asked for, so that a loop over the enum gives only the controls that every pad has."""
    found = re.fullmatch(f"{word}([1-9][0-9]{{0,2}})", value) if isinstance(value, str) else None
    if found is None or int(found[1]) > most:
        return None
    member = object.__new__(kind)
    vars(member).update(_name_=f"{word.upper()}_{found[1]}", _value_=found[0])
    return _numbered.setdefault(found[0], member)


class PadButton(Spelled):
    """Named by place: SOUTH is A on an Xbox pad, Cross on a PlayStation pad and B on a Nintendo pad.

    A joystick's further buttons are numbered: `PadButton("Button20")`.
    """

    SOUTH = "South"
    EAST = "East"
    WEST = "West"
    NORTH = "North"
    LEFT_BUMPER = "LeftBumper"
    RIGHT_BUMPER = "RightBumper"
    LEFT_TRIGGER = "LeftTrigger"
    RIGHT_TRIGGER = "RightTrigger"
    SELECT = "Select"
    START = "Start"
    MODE = "Mode"
    LEFT_STICK = "LeftStick"
    RIGHT_STICK = "RightStick"
    DPAD_UP = "DPadUp"
    DPAD_DOWN = "DPadDown"
    DPAD_LEFT = "DPadLeft"
    DPAD_RIGHT = "DPadRight"

    @classmethod
    def _missing_(cls, value: object) -> Any:
        for number, button in enumerate(FIRST_BUTTONS, 1):
            if value == f"Button{number}":
                return button
        return _numbered_member(cls, "Button", MOST_BUTTONS, value)


# What a joystick's buttons 1 to 13 become.
FIRST_BUTTONS = (
    PadButton.SOUTH, PadButton.EAST, PadButton.WEST, PadButton.NORTH, PadButton.LEFT_BUMPER, PadButton.RIGHT_BUMPER,
    PadButton.LEFT_TRIGGER, PadButton.RIGHT_TRIGGER, PadButton.SELECT, PadButton.START, PadButton.LEFT_STICK,
    PadButton.RIGHT_STICK, PadButton.MODE,
)  # fmt: skip


class PadAxis(Spelled):
    """Sticks run from -1 to 1, with +Y up. LEFT_Z and RIGHT_Z are the triggers, from 0 to 1.

    A joystick's further axes, such as a throttle, are numbered: `PadAxis("Axis3")`.
    """

    LEFT_STICK_X = "LeftStickX"
    LEFT_STICK_Y = "LeftStickY"
    RIGHT_STICK_X = "RightStickX"
    RIGHT_STICK_Y = "RightStickY"
    LEFT_Z = "LeftZ"
    RIGHT_Z = "RightZ"

    @classmethod
    def _missing_(cls, value: object) -> Any:
        return _numbered_member(cls, "Axis", MOST_AXES, value)


class Pointer(Spelled):
    """The cursor's place in the window, from -1 to 1."""

    X = "X"
    Y = "Y"


@attrs.frozen
class AxisPlus:
    """The right or upper half of a pad axis."""

    axis: PadAxis = attrs.field(validator=checks.instance(PadAxis))


@attrs.frozen
class AxisMinus:
    """The left or lower half of a pad axis."""

    axis: PadAxis = attrs.field(validator=checks.instance(PadAxis))


PadControl = PadButton | PadAxis | AxisPlus | AxisMinus


@attrs.frozen
class Pad:
    """A control of the pad in slot `id` (from 1), or of the player's own pad when `id` is None."""

    ctrl: PadControl = attrs.field(validator=checks.instance(PadButton, PadAxis, AxisPlus, AxisMinus))
    id: int | None = attrs.field(default=None, validator=checks.pad_slot)


@attrs.frozen
class Virtual:
    """An on-screen button, driven by `RawInput.set_virtual`."""

    id: str = attrs.field(validator=checks.text)


Source = Key | MouseButton | MouseAxis | Pad | Virtual | Pointer

WHEEL_SIGNS = {MouseButton.WHEEL_UP: 1, MouseButton.WHEEL_DOWN: -1}
WHEELS = (MouseAxis.SCROLL_X, MouseAxis.SCROLL_Y)
TRIGGER_AXES = {PadButton.LEFT_TRIGGER: PadAxis.LEFT_Z, PadButton.RIGHT_TRIGGER: PadAxis.RIGHT_Z}
TRIGGER_BUTTONS = {axis: button for button, axis in TRIGGER_AXES.items()}
LEFT_STICK = (PadAxis.LEFT_STICK_X, PadAxis.LEFT_STICK_Y)
RIGHT_STICK = (PadAxis.RIGHT_STICK_X, PadAxis.RIGHT_STICK_Y)
