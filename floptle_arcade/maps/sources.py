"""What a binding can listen to: keys, the mouse, pads, the pointer and on-screen controls."""

from __future__ import annotations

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


class PadButton(Spelled):
    """Named by place: SOUTH is A on an Xbox pad, Cross on a PlayStation pad and B on a Nintendo pad."""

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


class PadAxis(Spelled):
    """Sticks run from -1 to 1, with +Y up. LEFT_Z and RIGHT_Z are the triggers, from 0 to 1."""

    LEFT_STICK_X = "LeftStickX"
    LEFT_STICK_Y = "LeftStickY"
    RIGHT_STICK_X = "RightStickX"
    RIGHT_STICK_Y = "RightStickY"
    LEFT_Z = "LeftZ"
    RIGHT_Z = "RightZ"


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
LEFT_STICK = (PadAxis.LEFT_STICK_X, PadAxis.LEFT_STICK_Y)
RIGHT_STICK = (PadAxis.RIGHT_STICK_X, PadAxis.RIGHT_STICK_Y)
