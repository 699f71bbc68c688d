"""Bindings in a player's words: the key's label in their layout, and the button's name on their pad."""

from __future__ import annotations

import re
from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from floptle_arcade.maps.bindings import (
    Analog,
    AnyBinding,
    Binding,
    Cursor,
    Keys1,
    Keys2,
    MouseMotion,
    Stick,
    VirtualStick,
)
from floptle_arcade.maps.entries import Entry
from floptle_arcade.maps.keys import SYMBOLS, Key
from floptle_arcade.maps.sources import (
    LEFT_STICK,
    RIGHT_STICK,
    TRIGGER_BUTTONS,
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
from floptle_arcade.maps.translation import Translator, gettext_noop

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
_WAYS = ("Up", "Left", "Down", "Right")
_SETS: dict[tuple[Source, ...], str] = {
    tuple(Key(f"Arrow{way}") for way in _WAYS): gettext_noop("Arrows"),
    tuple(Pad(PadButton(f"DPad{way}")) for way in _WAYS): gettext_noop("D-pad"),
}
_STICKS = {LEFT_STICK: gettext_noop("Left Stick"), RIGHT_STICK: gettext_noop("Right Stick")}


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


def title_of(entry: Entry, gettext: Translator) -> str:
    """What a player reads for an action or axis."""
    return gettext(entry.label or words(entry.name))


def _pad_words(control: PadControl, family: Family) -> str:
    if isinstance(control, AxisPlus | AxisMinus):
        if control.axis in TRIGGER_BUTTONS:
            return _pad_words(control.axis, family)
        if control.axis not in (*LEFT_STICK, *RIGHT_STICK):
            return words(control.axis.value) + (" +" if isinstance(control, AxisPlus) else " -")
        ways = ("Left", "Right") if control.axis.value.endswith("X") else ("Down", "Up")
        return f"{words(control.axis.value[:-1])} {ways[isinstance(control, AxisPlus)]}"
    button = TRIGGER_BUTTONS.get(control) if isinstance(control, PadAxis) else control
    if button is None:
        return words(control.value)
    return _BUTTONS[button][family.value] if button in _BUTTONS else words(button.value).replace("DPad", "D-pad")


class Labels(NamedTuple):
    family: Family = Family.XBOX
    key_label: KeyLabel = lambda key: None
    gettext: Translator = Translator()  # English

    def of_source(self, source: Source) -> str:
        gettext = self.gettext
        if isinstance(source, Pad):
            control = self._of_pad_control(source.ctrl)
            return gettext("Pad {number} {control}", number=source.id, control=control) if source.id else control
        if isinstance(source, Virtual):
            return gettext("On-screen {name}", name=source.id)
        if isinstance(source, Key) and (source in SYMBOLS or source.value.startswith("Intl")):
            return self.key_label(source) or SYMBOLS.get(source) or gettext(words(source.value))
        return gettext(_OTHERS.get(source) or words(source.value))

    def of_binding(self, binding: AnyBinding) -> str:
        label, gettext = self.of_source, self.gettext
        match binding:
            case Binding():
                return "+".join(map(label, (*binding.modifiers, binding.source)))
            case Keys1():
                return f"{label(binding.minus)} / {label(binding.plus)}"
            case Keys2():
                keys = (binding.up, binding.left, binding.down, binding.right)
                return gettext(_SETS[keys]) if keys in _SETS else " ".join(map(label, keys))
            case VirtualStick():
                return label(Virtual(binding.id))
            case Cursor():
                return gettext("Mouse")
            case Analog():
                main = label(binding.source)
            case MouseMotion():
                main = gettext("Mouse")
            case Stick():
                main = gettext(_STICKS.get((binding.x, binding.y), "")) or " / ".join(map(label, binding.sources))
        return "+".join([*map(label, binding.gate), main])

    def _of_pad_control(self, control: PadControl) -> str:
        english = _pad_words(control, self.family)
        if not (numbered := re.fullmatch(r"(Button|Axis) (\d+.*)", english)):
            return self.gettext(english)
        if numbered[1] == "Button":
            return self.gettext("Button {number}", number=numbered[2])
        return self.gettext("Axis {number}", number=numbered[2])
