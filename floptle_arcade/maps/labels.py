"""Bindings in a player's words: the key's label in their layout, and the button's name on their pad."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import Enum

from floptle_arcade.maps.bindings import (
    Analog,
    AnyBinding,
    Binding,
    Keys1,
    Keys2,
    MouseMotion,
    Stick,
    VirtualStick,
)
from floptle_arcade.maps.keys import SYMBOLS, Key
from floptle_arcade.maps.sources import (
    LEFT_STICK,
    RIGHT_STICK,
    TRIGGER_AXES,
    AxisMinus,
    AxisPlus,
    MouseAxis,
    MouseButton,
    Pad,
    PadAxis,
    PadButton,
    PadControl,
    Pointer,
    Source,
    Virtual,
)

KeyLabel = Callable[[Key], "str | None"]


class Family(Enum):
    XBOX = 0
    PLAYSTATION = 1
    NINTENDO = 2


_VENDORS = {"5e04": Family.XBOX, "4c05": Family.PLAYSTATION, "7e05": Family.NINTENDO}  # as a GUID spells them
_BRANDS = {
    Family.PLAYSTATION: re.compile(r"playstation|dualshock|dualsense|sony|\bps[345]\b"),
    Family.NINTENDO: re.compile(r"nintendo|switch|joy-con"),
}
_BUTTONS = {
    PadButton.SOUTH: ("A", "Cross", "B"),
    PadButton.EAST: ("B", "Circle", "A"),
    PadButton.WEST: ("X", "Square", "Y"),
    PadButton.NORTH: ("Y", "Triangle", "X"),
    PadButton.LEFT_BUMPER: ("LB", "L1", "L"),
    PadButton.RIGHT_BUMPER: ("RB", "R1", "R"),
    PadButton.LEFT_TRIGGER: ("LT", "L2", "ZL"),
    PadButton.RIGHT_TRIGGER: ("RT", "R2", "ZR"),
    PadButton.SELECT: ("View", "Share", "Minus"),
    PadButton.START: ("Menu", "Options", "Plus"),
    PadButton.MODE: ("Guide", "PS", "Home"),
    PadButton.LEFT_STICK: ("LS", "L3", "Left Stick Click"),
    PadButton.RIGHT_STICK: ("RS", "R3", "Right Stick Click"),
}
_TRIGGER_BUTTONS = {axis: button for button, axis in TRIGGER_AXES.items()}
_OTHERS: dict[Source, str] = {
    Key.UNIDENTIFIED: "?",
    Key.ESCAPE: "Esc",
    Key.CONTROL: "Ctrl",
    Key.CONTROL_LEFT: "Left Ctrl",
    Key.CONTROL_RIGHT: "Right Ctrl",
    **{Key(name + side): f"{side} {name}" for name in ("Shift", "Alt", "Super") for side in ("Left", "Right")},
    **{Key(f"Arrow{way}"): way for way in ("Up", "Down", "Left", "Right")},
    **{button: f"{button.value} Click" for button in (MouseButton.LEFT, MouseButton.RIGHT, MouseButton.MIDDLE)},
    MouseButton.BACK: "Mouse Back",
    MouseButton.FORWARD: "Mouse Forward",
    MouseAxis.MOTION_X: "Mouse X",
    MouseAxis.MOTION_Y: "Mouse Y",
    MouseAxis.SCROLL_X: "Wheel Sideways",
    MouseAxis.SCROLL_Y: "Wheel",
    Pointer.X: "Pointer X",
    Pointer.Y: "Pointer Y",
}
_SETS = {"Up Left Down Right": "Arrows", "D-pad Up D-pad Left D-pad Down D-pad Right": "D-pad"}


def words(name: str) -> str:
    """`LookEnable` as "Look Enable"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", name)


def family_of(model: str, name: str = "") -> Family:
    if re.fullmatch("[0-9a-f]{32}", model) and model[8:12] in _VENDORS:
        return _VENDORS[model[8:12]]
    described = f"{model} {name}".lower()
    return next((family for family, brand in _BRANDS.items() if brand.search(described)), Family.XBOX)


def is_on_pad(binding: AnyBinding) -> bool:
    return any(isinstance(source, Pad) for source in binding.sources)


def is_virtual(binding: AnyBinding) -> bool:
    return isinstance(binding, VirtualStick) or any(isinstance(source, Virtual) for source in binding.sources)


def _pad_label(control: PadControl, family: Family) -> str:
    if isinstance(control, AxisPlus | AxisMinus):
        if control.axis in _TRIGGER_BUTTONS:
            return _pad_label(control.axis, family)
        if control.axis not in (*LEFT_STICK, *RIGHT_STICK):
            return words(control.axis.value) + (" +" if isinstance(control, AxisPlus) else " \u2212")
        ways = ("Left", "Right") if control.axis.value.endswith("X") else ("Down", "Up")
        return f"{words(control.axis.value[:-1])} {ways[isinstance(control, AxisPlus)]}"
    button = _TRIGGER_BUTTONS.get(control) if isinstance(control, PadAxis) else control
    if button is None:
        return words(control.value)
    return _BUTTONS[button][family.value] if button in _BUTTONS else words(button.value).replace("DPad", "D-pad")


def source_label(source: Source, family: Family, key_label: KeyLabel) -> str:
    if isinstance(source, Pad):
        return (f"Pad {source.id} " if source.id else "") + _pad_label(source.ctrl, family)
    if isinstance(source, Virtual):
        return f"On-screen {source.id}"
    if isinstance(source, Key) and (source in SYMBOLS or source.value.startswith("Intl")):
        return key_label(source) or SYMBOLS.get(source) or words(source.value)
    return _OTHERS.get(source) or words(source.value)


def binding_label(binding: AnyBinding, family: Family, key_label: KeyLabel) -> str:
    def label(source: Source) -> str:
        return source_label(source, family, key_label)

    match binding:
        case Binding():
            return "+".join(map(label, (*binding.modifiers, binding.source)))
        case Keys1():
            return f"{label(binding.minus)} / {label(binding.plus)}"
        case Keys2():
            keys = " ".join(map(label, (binding.up, binding.left, binding.down, binding.right)))
            return _SETS.get(keys, keys)
        case VirtualStick():
            return f"On-screen {binding.id}"
        case Analog():
            main = label(binding.source)
        case MouseMotion():
            main = "Mouse"
        case Stick():
            whole = {LEFT_STICK: "Left Stick", RIGHT_STICK: "Right Stick"}.get((binding.x, binding.y))
            main = whole or " / ".join(map(label, binding.sources))
    return "+".join([*map(label, binding.gate), main])
