"""An entry's settings as fields of text, and the way back from them. No widgets."""

from __future__ import annotations

import re
from typing import Any

import attrs

from floptle_arcade.errors import MapError
from floptle_arcade.maps.bindings import Binding, changed
from floptle_arcade.maps.entries import Entry, Motion
from floptle_arcade.maps.keys import Spelled
from floptle_arcade.maps.labels import Labels, is_on_pad
from floptle_arcade.maps.sources import Pad, PadButton

_ENTRY_LINES = (
    ("name", "group"),
    ("resume", "socd", "smoothing", "dirs", "window", "charge"),
    ("strict", "diagonal_charge"),
)
_BINDING_FIELDS = ("deadzone", "sensitivity", "curve", "invert", "invert_y", "rate")
_CAPTIONS = {
    "socd": "SOCD",
    "dirs": "Directions",
    "window": "Window (ticks)",
    "charge": "Charge (ticks)",
    "smoothing": "Smoothing (s)",
}


@attrs.define
class Field:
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
    label = Labels().of_binding(binding)
    if is_on_pad(binding) and not label.startswith("Pad") and not re.search("Stick|D-pad", label):
        label = f"Pad {label}"  # or the A button would look like the A key
    return f"{label} P{binding.player}" if binding.player else label


class Form:
    def __init__(self, entry: Entry | Motion) -> None:
        self.entry = entry
        self.lines = [("", [_field(entry, name) for name in names if hasattr(entry, name)]) for names in _ENTRY_LINES]
        for index, binding in enumerate(getattr(entry, "bindings", ())):
            names = [name for name in _BINDING_FIELDS if hasattr(binding, name)]
            if (
                isinstance(binding, Binding)
                and isinstance(binding.source, Pad)
                and not isinstance(binding.source.ctrl, PadButton)
            ):
                names = ["threshold"]
            self.lines.append((chip_label(binding), [_field(binding, name, index) for name in names]))
        self.lines = [line for line in self.lines if line[1]]

    def field(self, name: str, binding: int | None = None) -> Field:
        return next(each for _, fields in self.lines for each in fields if (each.name, each.binding) == (name, binding))

    def result(self) -> Entry | Motion:
        """The entry as the fields now describe it. Raises MapError."""
        bindings = list(getattr(self.entry, "bindings", ()))
        own: dict[str, object] = {} if isinstance(self.entry, Motion) else {"bindings": bindings}
        for field in (field for _, fields in self.lines for field in fields):
            subject = self.entry if field.binding is None else bindings[field.binding]
            if field.text == _field(subject, field.name).text:
                continue  # what was not touched stays exactly as it is
            value = _parse(field, getattr(subject, field.name))
            if field.binding is None:
                own[field.name] = value
            else:
                bindings[field.binding] = changed(subject, **{field.name: value})
        entry: Entry | Motion = changed(self.entry, **own)
        return entry


def new_entry(kind: type, name: str) -> Entry | Motion:
    entry: Entry | Motion = kind(name, [2, 3, 6], 12) if kind is Motion else kind(name)
    return entry


def _field(subject: object, name: str, binding: int | None = None) -> Field:
    value = getattr(subject, name)
    if isinstance(value, bool):
        return Field(name, "Yes" if value else "No", ("No", "Yes"), binding)
    if isinstance(value, Spelled):
        return Field(name, value.value, tuple(each.value for each in type(value)), binding)
    text = (
        " ".join(map(str, value))
        if isinstance(value, tuple)
        else f"{value:g}"
        if isinstance(value, float)
        else str("" if value is None else value)
    )
    return Field(name, text, (), binding)


def _parse(field: Field, old: object) -> object:
    text = field.text.strip()
    if field.choices:
        return text == "Yes" if isinstance(old, bool) else text
    if field.name in ("name", "group"):
        if not text and field.name == "name":
            raise MapError("Type a name first.")
        return text or None
    if field.name == "dirs":
        if not re.fullmatch(r"[1-9\s,]+", text):
            raise MapError("Directions are numpad digits from 1 to 9, such as 2 3 6.")
        return [int(digit) for digit in text if digit.isdigit()]
    whole = field.name in ("window", "charge")
    try:
        return int(text) if whole else float(text)
    except ValueError:
        raise MapError(f"{field.caption} must be a number such as {12 if whole else 0.25}, not {text!r}.") from None
