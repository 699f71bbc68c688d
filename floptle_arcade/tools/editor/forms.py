"""An entry's settings as fields of text, and the way back from them. No widgets."""

from __future__ import annotations

import re
from typing import Any

import attrs

from floptle_arcade.errors import MapError
from floptle_arcade.maps.bindings import (
    Accel,
    Analog,
    Binding,
    Cursor,
    Keys1,
    Keys2,
    MouseMotion,
    Press,
    Stick,
    changed,
)
from floptle_arcade.maps.entries import Entry, Motion, Socd
from floptle_arcade.maps.keys import Spelled
from floptle_arcade.maps.labels import Labels, is_on_pad
from floptle_arcade.maps.sources import MouseAxis, Pad, PadButton, Pointer
from floptle_arcade.maps.text import parse_chord, source_text

_TEXTS = ("name", "group", "label")
_ENTRY_LINES = (
    _TEXTS,
    ("resume", "always", "socd", "socd_y", "combine", "smoothing", "dirs", "window", "charge"),
    ("strict", "diagonal_charge", "any_order", "from_walk", "max_hold"),
)
_BINDING_LINES: dict[type, tuple[tuple[str, ...], ...]] = {
    Binding: (("press", "threshold"),),
    Keys1: (("factor", "after"),),
    Keys2: (("factor", "after"),),
    Analog: (("deadzone", "sensitivity", "curve", "invert"), ("gate",)),
    Stick: (("deadzone", "sensitivity", "curve", "invert_x", "invert_y"), ("snap", "snap_back", "gate")),
    MouseMotion: (("sensitivity", "invert_y", "rate", "gate"),),
}
_ACCEL_FIELDS = ("factor", "after")
# Choices that a field's type does not give, by what the button says.
_CHOICES: dict[str, dict[str, object]] = {
    "snap": {"Off": 0, "4 ways": 4, "8 ways": 8},
    "socd_y": {"Same": None, **{each.value: each for each in Socd}},
}
_CAPTIONS = {
    "label": "Label (what players read)",
    "always": "Always heard",
    "socd": "SOCD",
    "socd_y": "SOCD up/down",
    "press": "Press style",
    "invert_x": "Invert X",
    "invert_y": "Invert Y",
    "snap_back": "Snap-back filter",
    "gate": "Gate to hold, such as Mouse:Right",
    "factor": "Accel factor",
    "after": "Accel after (s)",
    "dirs": "Directions",
    "window": "Window (ticks)",
    "charge": "Charge (ticks)",
    "max_hold": "Longest hold (0: any)",
    "smoothing": "Smoothing (s)",
}


@attrs.define
class FormField:
    """With `choices`, the text is one of them. `binding` is the index of the binding that it belongs to, if any."""

    name: str
    text: str
    choices: tuple[str, ...] = ()
    binding: int | None = None

    @property
    def caption(self) -> str:
        return _CAPTIONS.get(self.name, self.name.replace("_", " ").capitalize())

    def cycle(self) -> None:
        self.text = self.choices[(self.choices.index(self.text) + 1) % len(self.choices)]


def chip_label(binding: Any) -> str:
    label = "Cursor" if isinstance(binding, Cursor) else Labels().of_binding(binding)  # players read "Mouse" for both
    if is_on_pad(binding) and not label.startswith("Pad") and not re.search("Stick|D-pad", label):
        label = f"Pad {label}"  # or the A button would look like the A key
    if isinstance(binding, Binding) and binding.press is not Press.HOLD:
        label = f"{label} ({binding.press.value})"
    return f"{label} P{binding.player}" if binding.player else label


def steps_text(dirs: tuple[int | tuple[int, ...], ...]) -> str:
    return " ".join(str(step) if isinstance(step, int) else "/".join(map(str, step)) for step in dirs)


class Form:
    def __init__(self, entry: Entry | Motion) -> None:
        self.entry = entry
        self.lines = [("", [_field(entry, name) for name in names if hasattr(entry, name)]) for names in _ENTRY_LINES]
        for index, binding in enumerate(getattr(entry, "bindings", ())):
            for count, names in enumerate(_BINDING_LINES.get(type(binding), ())):
                fields = [_field(binding, name, index) for name in names if name != "threshold" or _is_analog(binding)]
                self.lines.append(("" if count else chip_label(binding), fields))
        self.lines = [line for line in self.lines if line[1]]

    def field(self, name: str, binding: int | None = None) -> FormField:
        return next(each for _, fields in self.lines for each in fields if (each.name, each.binding) == (name, binding))

    def result(self) -> Entry | Motion:
        """The entry as the fields now describe it. Raises MapError."""
        originals = getattr(self.entry, "bindings", ())
        bindings = list(originals)
        own: dict[str, object] = {} if isinstance(self.entry, Motion) else {"bindings": bindings}
        for field in (field for _, fields in self.lines for field in fields):
            subject = self.entry if field.binding is None else bindings[field.binding]
            original = self.entry if field.binding is None else originals[field.binding]
            if field.text == _field(original, field.name).text:
                continue  # what was not touched stays exactly as it is
            if field.binding is not None and field.name in _ACCEL_FIELDS:
                bindings[field.binding] = changed(subject, accel=self._accel(field.binding, originals[field.binding]))
                continue
            value = _parse(field, getattr(subject, field.name))
            if field.binding is None:
                own[field.name] = value
            else:
                bindings[field.binding] = changed(subject, **{field.name: value})
        entry: Entry | Motion = changed(self.entry, **own)
        return entry

    def _accel(self, index: int, old: Keys1 | Keys2) -> Accel | None:
        """No factor is no accel."""
        factor, after = (self.field(name, index) for name in _ACCEL_FIELDS)
        if not factor.text.strip():
            if old.accel is None and after.text != _field(old, "after").text:
                raise MapError("Type an accel factor too, such as 2.")
            return None
        typed = [each for each in (factor, after) if each.text != _field(old, each.name).text]
        accel: Accel = changed(old.accel or Accel(), **{each.name: _parse(each, None) for each in typed})
        return accel


def new_entry(kind: type, name: str) -> Entry | Motion:
    entry: Entry | Motion = kind(name, [2, 3, 6], 12) if kind is Motion else kind(name)
    return entry


def _is_analog(binding: Binding) -> bool:
    source = binding.source
    return isinstance(source, MouseAxis | Pointer) or (
        isinstance(source, Pad) and not isinstance(source.ctrl, PadButton)
    )


def _field(subject: Any, name: str, binding: int | None = None) -> FormField:
    if name in _ACCEL_FIELDS:
        value = getattr(subject.accel or Accel(), name) if subject.accel or name == "after" else None
    else:
        value = getattr(subject, name)
    if choices := _CHOICES.get(name):
        return FormField(name, next(text for text in choices if choices[text] == value), tuple(choices), binding)
    if name == "gate":
        return FormField(name, "+".join(map(source_text, subject.gate)), (), binding)
    if isinstance(value, bool):
        return FormField(name, "Yes" if value else "No", ("No", "Yes"), binding)
    if isinstance(value, Spelled):
        return FormField(name, value.value, tuple(each.value for each in type(value)), binding)
    text = (
        steps_text(value)
        if isinstance(value, tuple)
        else f"{value:g}"
        if isinstance(value, float)
        else str("" if value is None else value)
    )
    return FormField(name, text, (), binding)


def _parse(field: FormField, old: object) -> object:
    text = field.text.strip()
    if field.name in _CHOICES:
        return _CHOICES[field.name][text]
    if field.name == "gate":
        return parse_chord(text) if text else ()
    if field.choices:
        return text == "Yes" if isinstance(old, bool) else text
    if field.name in _TEXTS:
        if not text and field.name == "name":
            raise MapError("Type a name first.")
        return text or None
    if field.name == "dirs":
        step = r"[1-9](?:\s*/\s*[1-9])*"
        if not text or re.sub(rf"{step}|[\s,]", "", text):
            raise MapError("Directions are numpad digits from 1 to 9, such as 2 3 6. For either of two, type 1/4.")
        return [[int(digit) for digit in each.split("/")] for each in re.findall(step, text)]
    whole = field.name in ("window", "charge", "max_hold")
    try:
        return int(text) if whole else float(text)
    except ValueError:
        raise MapError(f"{field.caption} must be a number such as {12 if whole else 0.25}, not {text!r}.") from None
