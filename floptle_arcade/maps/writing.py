"""From a map to text, in Floptle's strict spelling, one binding a line."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs

from floptle_arcade.errors import MapError, log
from floptle_arcade.maps import files
from floptle_arcade.maps.bindings import Accel
from floptle_arcade.maps.comments import END, Anchor, Comments
from floptle_arcade.maps.entries import SECTIONS, Motion
from floptle_arcade.maps.keys import Key, Spelled
from floptle_arcade.maps.reading import FILE_NAMES
from floptle_arcade.maps.sources import (
    AxisMinus,
    AxisPlus,
    MouseAxis,
    MouseButton,
    Pad,
    PadButton,
    Pointer,
    Virtual,
)

if TYPE_CHECKING:
    from floptle_arcade.maps.input_map import InputMap

_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_WRAPPERS: dict[type, str] = {Key: "Key", MouseButton: "Mouse", MouseAxis: "MouseAxis", Pointer: "Pointer"}
_OPTIONAL = ("group", "motion_axis", "accel", "label", "socd_y")


def save(input_map: InputMap, path: Path) -> None:
    try:
        old_text = files.read_text(path) or ""
    except MapError:
        old_text = "?"  # unreadable, so handled below like any text that is not a map
    comments = Comments(old_text, input_map)
    if not comments.understood:
        log.warning("%s was not a valid map. It is kept as %s.", path, shutil.copyfile(path, files.spare_name(path)))
    text = write(input_map, comments)
    files.write_atomically(path, text.replace("\n", "\r\n") if "\r\n" in old_text else text)


def write(input_map: InputMap, comments: Comments | None = None) -> str:
    comments = comments or Comments("", input_map)
    written = []
    for depth, text, anchor in _lines(input_map):
        above, beside = comments.take(anchor)
        if beside and "// P" in text.rpartition(",")[2]:
            above, beside = [*above, *beside], []
        indent = "    " * depth
        inside = "    " if anchor[-1:] == (END,) and text else ""
        written += [indent + inside + comment for comment in above]
        if text:
            written.append("  ".join([indent + text, *beside]))
    return "\n".join([*written, *comments.rest()]) + "\n"


def _lines(input_map: InputMap) -> Iterator[tuple[int, str, Anchor]]:
    yield 0, "InputMap(", ()
    for section in SECTIONS.values():
        if entries := getattr(input_map, section):
            yield 1, f"{section}: [", (section,)
            for entry in entries:
                yield from _entry_lines(entry, (section, entry.name))
            yield 1, "],", (section, END)
    yield 1, f"players: {input_map.players},", ("players",)
    if input_map.motion_axis:
        yield 1, f"motion_axis: Some({_value(input_map.motion_axis)}),", ("motion_axis",)
    yield 0, ")", (END,)


def _entry_lines(entry: Any, anchor: Anchor) -> Iterator[tuple[int, str, Anchor]]:
    if isinstance(entry, Motion) or not entry.bindings:
        yield 2, f"{_value(entry)},", anchor
        return
    yield 2, f"{type(entry).__name__}({_fields(entry, skip='bindings')}, bindings: [", anchor
    for index, binding in enumerate(entry.bindings):
        whose = f"  // P{binding.player}" if binding.player else ""
        yield 3, f"{_value(binding)},{whose}", (*anchor, index)
    yield 2, "]),", (*anchor, END)


def _fields(value: Any, skip: str = "") -> str:
    written = []
    for field in attrs.fields(type(value)):
        content = getattr(value, field.name)
        if field.name == skip or (content == field.default and not isinstance(value, Accel)):
            continue
        if field.name == "player":
            text = f"Some({content - 1})"
        elif field.name == "id" and not isinstance(content, str):
            text = _pad_id(content)
        else:
            text = _value(float(content) if field.type in (float, "float") else content)
        written.append(f"{field.name}: Some({text})" if field.name in _OPTIONAL else f"{field.name}: {text}")
    return ", ".join(written)


def _pad_id(slot: int | None) -> str:
    return "Any" if slot is None else f"Slot({slot - 1})"


def _value(value: Any) -> str:
    match value:
        case bool():
            return str(value).lower()
        case int() | float():
            return repr(value)
        case str():
            escaped = (_ESCAPES.get(char, char if char.isprintable() else f"\\u{{{ord(char):x}}}") for char in value)
            return f'"{"".join(escaped)}"'
        case tuple():
            return f"[{', '.join(map(_value, value))}]"
        case Spelled():
            return f"{_WRAPPERS[type(value)]}({value.value})" if type(value) in _WRAPPERS else value.value
        case Virtual():
            return f"Virtual({_value(value.id)})"
        case Pad(AxisPlus(axis) | AxisMinus(axis)):
            return f"Pad(id: {_pad_id(value.id)}, ctrl: {type(value.ctrl).__name__}({axis.value}))"
        case Pad(control):
            form = "Button" if isinstance(control, PadButton) else "Axis"
            return f"Pad(id: {_pad_id(value.id)}, ctrl: {form}({_value(control)}))"
        case _:
            return f"{FILE_NAMES.get(type(value), type(value).__name__)}({_fields(value)})"
