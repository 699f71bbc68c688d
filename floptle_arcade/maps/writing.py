"""From a map to text, in Floptle's strict spelling, one binding a line.

A save keeps the comments of the file that it replaces. Each line that we write has an *anchor*, such as ("actions",
"Jump", 0). The old text is parsed, and each comment is filed under the anchor of the line that its subject becomes. A
comment whose subject has gone moves to the end of the list that held it.
"""

from __future__ import annotations

import bisect
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

import attrs

from floptle_arcade.errors import MapError, log
from floptle_arcade.maps import files
from floptle_arcade.maps.bindings import Accel
from floptle_arcade.maps.entries import SECTIONS, Motion
from floptle_arcade.maps.keys import Key, Spelled
from floptle_arcade.maps.reading import FILE_NAMES, Misread, structure
from floptle_arcade.maps.ron import Parser, RonValue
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

# A line of the written file: (), (section,), (section, name) or (section, name, binding's index), or one's end.
_Anchor = tuple[object, ...]
_END = object()

PLAYER_NOTE = re.compile(r"// P\d+")

_OWN_NOTE = re.compile(rf",  {PLAYER_NOTE.pattern}\r?\n")
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_WRAPPERS: dict[type, str] = {Key: "Key", MouseButton: "Mouse", MouseAxis: "MouseAxis", Pointer: "Pointer"}
_OPTIONAL = ("group", "motion_axis", "accel", "label", "socd_y")


class _Map(Protocol):
    """An InputMap, which imports this file. It also has the fields that SECTIONS names."""

    @property
    def players(self) -> int: ...
    @property
    def motion_axis(self) -> str | None: ...


def save(input_map: _Map, path: Path, old_map: _Map | None = None) -> None:
    """A caller that has read the file passes the `old_map` in it, which spares reading that again."""
    try:
        old_text = files.read_text(path) or ""
    except MapError:
        old_text = "?"  # unreadable, so handled below like any text that is not a map
    comments = _Comments(old_text, input_map, old_map)
    if not comments.understood:
        log.warning("%s was not a valid map. It is kept as %s.", path, shutil.copyfile(path, files.spare_name(path)))
    text = write(input_map, comments)
    files.write_atomically(path, text.replace("\n", "\r\n") if "\r\n" in old_text else text)


def write(input_map: _Map, comments: _Comments | None = None) -> str:
    comments = comments or _Comments("", input_map)
    written = []
    for depth, text, anchor in _lines(input_map):
        above, beside = comments.take(anchor)
        if beside and "// P" in text.rpartition(",")[2]:
            above, beside = [*above, *beside], []
        indent = "    " * depth
        inside = "    " if anchor[-1:] == (_END,) and text else ""
        written += [indent + inside + comment for comment in above]
        if text:
            written.append("  ".join([indent + text, *beside]))
    return "\n".join([*written, *comments.rest()]) + "\n"


def _lines(input_map: _Map) -> Iterator[tuple[int, str, _Anchor]]:
    yield 0, "InputMap(", ()
    for section in SECTIONS.values():
        if entries := getattr(input_map, section):
            yield 1, f"{section}: [", (section,)
            for entry in entries:
                yield from _entry_lines(entry, (section, entry.name))
            yield 1, "],", (section, _END)
    yield 1, f"players: {input_map.players},", ("players",)
    if input_map.motion_axis:
        yield 1, f"motion_axis: Some({_value(input_map.motion_axis)}),", ("motion_axis",)
    yield 0, ")", (_END,)


def _entry_lines(entry: Any, anchor: _Anchor) -> Iterator[tuple[int, str, _Anchor]]:
    if isinstance(entry, Motion) or not entry.bindings:
        yield 2, f"{_value(entry)},", anchor
        return
    yield 2, f"{type(entry).__name__}({_fields(entry, skip='bindings')}, bindings: [", anchor
    for index, binding in enumerate(entry.bindings):
        whose = f"  // P{binding.player}" if binding.player else ""
        yield 3, f"{_value(binding)},{whose}", (*anchor, index)
    yield 2, "]),", (*anchor, _END)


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


class _Comments:
    def __init__(self, old_text: str, new_map: _Map, old_map: _Map | None = None) -> None:
        self.understood = True
        self._above: dict[_Anchor, list[str]] = defaultdict(list)
        self._beside: dict[_Anchor, list[str]] = defaultdict(list)
        self._inside: dict[_Anchor, list[_Anchor]] = defaultdict(list)  # the commented lines within each line
        if not old_text.strip() or (old_map and "/" not in _OWN_NOTE.sub("", old_text)):  # valid, with no comments
            return
        parser = Parser(old_text)
        try:
            tree = parser.parse()
            spans = sorted(_spans(tree, old_map or structure(tree, type(new_map)), new_map), key=lambda span: span[0])
        except (MapError, Misread):
            self.understood = False
            spans = [(len(old_text), len(old_text), ())]
        starts = [start for start, _, _ in spans]
        for comment in parser.comments:
            index = bisect.bisect(starts, comment.start)
            text = comment.text.replace("\r\n", "\n")
            if index and (comment.ends_a_line or comment.start < spans[index - 1][1]):
                anchor = spans[index - 1][2]
                if not (comment.ends_a_line and PLAYER_NOTE.fullmatch(text)):  # the writer's own
                    free = comment.ends_a_line and anchor not in self._beside
                    (self._beside if free else self._above)[anchor].append(text)
            else:
                self._above[spans[index][2] if index < len(spans) else (_END, _END)].append(text)
        for anchor in dict.fromkeys([*self._above, *self._beside]):
            for length in range(len(anchor) + 1 if anchor != (_END, _END) else 0):
                self._inside[anchor[:length]].append(anchor)

    def take(self, anchor: _Anchor) -> tuple[list[str], list[str]]:
        """The comments that go above this line, and beside it. A closing line adopts those left over inside it."""
        beside = self._beside.pop(anchor, [])
        above = self._above.pop(anchor, [])
        if anchor[-1:] == (_END,):
            above = self._leftovers(anchor[:-1]) + above
        return above, beside

    def rest(self) -> list[str]:
        return self._above.pop((_END, _END), [])

    def _leftovers(self, parent: _Anchor) -> list[str]:
        return [
            comment
            for placed in (self._above, self._beside)
            for anchor in self._inside.get(parent, ())
            for comment in placed.pop(anchor, ())
        ]


def _successors(old: Sequence[object], new: Sequence[object]) -> list[int | None]:
    """For each old item, the index of its equal in `new`, else of whatever newcomer took its place."""
    places = {item: index for index, item in enumerate(new)}
    known = set(old)
    return [
        index
        if new[index : index + 1] == old[index : index + 1]
        or (item not in places and index < len(new) and new[index] not in known)
        else places.get(item)
        for index, item in enumerate(old)
    ]


def _spans(tree: RonValue, old_map: _Map, new_map: _Map) -> Iterator[tuple[int, int, _Anchor]]:
    """The spans of the old text that become lines of the new one."""
    yield tree.start, tree.start, ()
    yield tree.end - 1, tree.end, (_END,)
    for field, node in tree.fields.items():
        yield node.label_start, node.start, (field,)
        if field not in SECTIONS.values():
            continue
        yield node.end - 1, node.end, (field, _END)
        old, new = getattr(old_map, field), getattr(new_map, field)
        heirs = _successors([entry.name for entry in old], [entry.name for entry in new])
        for entry_node, entry, heir in zip(node.items, old, heirs, strict=True):
            anchor = (field, entry.name if heir is None else new[heir].name)
            listed = entry_node.fields.get("bindings")
            if listed is None or heir is None or not new[heir].bindings:
                yield entry_node.start, entry_node.end, anchor
                continue
            yield entry_node.start, listed.start, anchor
            yield listed.end - 1, entry_node.end, (*anchor, _END)
            for binding_node, index in zip(listed.items, _successors(entry.bindings, new[heir].bindings), strict=True):
                yield binding_node.start, binding_node.end, (*anchor, index)
