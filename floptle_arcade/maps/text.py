"""The text form of a source: `Space`, `Mouse:Left`, `Pad2:South`, `Pad:LeftStickY+`, `Virtual:jump`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable

from floptle_arcade.errors import MapError, brief, suggest
from floptle_arcade.maps.checks import listed, member
from floptle_arcade.maps.keys import BY_SHORT_NAME, BY_SPELLING, Key
from floptle_arcade.maps.sources import (
    MOST_AXES,
    MOST_BUTTONS,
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

SourceLike = Source | PadButton | PadAxis | str

_MOUSE: dict[str, MouseButton | MouseAxis] = {each.value: each for each in MouseButton}
_MOUSE |= {each.value: each for each in MouseAxis}
PAD_CONTROLS: dict[str, PadControl] = {each.value: each for each in PadButton}
for _axis in PadAxis:
    PAD_CONTROLS |= {_axis.value: _axis, f"{_axis.value}+": AxisPlus(_axis), f"{_axis.value}-": AxisMinus(_axis)}

# A "+" ends a half axis only when another "+" or the end follows; otherwise it joins a chord.
_PART = re.compile(r'\s*(Virtual:"(?:[^"\\]|\\.)*"|[^+]+(?:\+(?=\s*(?:\+|\Z)))?)\s*(\+|\Z)')


def key_named(name: str) -> Key:
    if key := BY_SPELLING.get(name.lower()):
        return key
    if key := BY_SHORT_NAME.get(name.lower()):
        advice = f" Did you mean {key.value!r}?"
    elif name in PAD_CONTROLS:
        advice = f" It is a pad control: write Pad:{name} in code, or Pad(id: Any, ctrl: ...) in a file."
    else:
        advice = suggest(name, (key.value for key in Key))
    raise MapError(f"There is no key called {brief(name)}.{advice}")


def mouse_control_named(name: str) -> MouseButton | MouseAxis:
    if name not in _MOUSE:
        raise MapError(f"The mouse has no {brief(name)}.{suggest(name, _MOUSE)}")
    return _MOUSE[name]


def pad_control_named(name: str) -> PadControl:
    if name in PAD_CONTROLS:
        return PAD_CONTROLS[name]
    numbered = re.fullmatch(r"Button[0-9]+|(Axis[0-9]+)([+-]?)", name)
    try:
        if numbered and numbered[1]:
            axis = PadAxis(numbered[1])
            return AxisPlus(axis) if numbered[2] == "+" else AxisMinus(axis) if numbered[2] else axis
        return PadButton(name)
    except ValueError:
        limits = f" A joystick's are Button1 to Button{MOST_BUTTONS}, and Axis1 to Axis{MOST_AXES}."
        raise MapError(f"A pad has no {brief(name)}.{limits if numbered else suggest(name, PAD_CONTROLS)}") from None


def _pad_spelling(control: PadControl) -> str:
    if isinstance(control, AxisPlus | AxisMinus):
        return control.axis.value + ("+" if isinstance(control, AxisPlus) else "-")
    return str(control.value)


def _parse_source(text: str) -> Source:
    device, colon, name = text.partition(":")
    if not colon:
        return key_named(text)
    if device == "Mouse":
        return mouse_control_named(name)
    if device == "Pointer":
        return member(Pointer, name)
    if device == "Virtual":
        try:
            return Virtual(json.loads(name) if name.startswith('"') else name)
        except json.JSONDecodeError:
            raise MapError(f"The quotes or escapes in {brief(text)} are wrong.") from None
    if pad := re.fullmatch(r"Pad([0-9]{0,3})", device):
        return Pad(pad_control_named(name), int(pad[1]) if pad[1] else None)
    raise MapError(
        f"There is no device called {brief(device)}.{suggest(device, ('Mouse', 'Pad', 'Pointer', 'Virtual'))}"
    )


def parse_chord(text: str) -> list[Source]:
    """The sources of `Control+KeyS`, modifiers first."""
    sources: list[Source] = []
    position = 0
    while part := _PART.match(text, position):
        sources.append(_parse_source(part[1].strip()))
        if not part[2]:
            return sources
        position = part.end()
    raise MapError(f"{brief(text)} is not a binding. Write one like Space, Control+KeyS, Mouse:Left or Pad:South.")


def source_text(source: Source) -> str:
    match source:
        case Key():
            return source.value
        case MouseButton() | MouseAxis():
            return f"Mouse:{source.value}"
        case Pointer():
            return f"Pointer:{source.value}"
        case Pad():
            return f"Pad{source.id or ''}:{_pad_spelling(source.ctrl)}"
        case Virtual():
            plain = re.fullmatch(r"[\w.-]+", source.id)
            return f"Virtual:{source.id if plain else json.dumps(source.id, ensure_ascii=False)}"


def wrong_control(value: object) -> TypeError:
    advice = "Use a floptle_arcade.Key such as Key.SPACE, or a MouseButton."
    if isinstance(value, int):
        advice = f"arcade.key and mouse constants are numbers that follow the keyboard's layout. {advice}"
    return TypeError(f"{brief(value)} is not a control. {advice}")


def to_source(value: SourceLike) -> Source:
    if isinstance(value, str):
        *modifiers, source = parse_chord(value)
        if modifiers:
            raise MapError(f"{brief(value)} is a chord, and only an action's binding can be one.")
        return source
    if isinstance(value, PadButton | PadAxis):
        return Pad(value)
    if not isinstance(value, Source):
        raise wrong_control(value)
    return value


def to_sources(values: Iterable[SourceLike]) -> tuple[Source, ...]:
    return tuple(to_source(value) for value in listed(values))
