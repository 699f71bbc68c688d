"""Lays a player's bindings out as the controls screen's rows: two keyboard columns and one for the pad."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from floptle_arcade.maps.bindings import Analog, AnyBinding, Binding, MouseMotion, Stick, pad_axis_of
from floptle_arcade.maps.entries import Entry, blank_keys
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.labels import is_on_pad, is_virtual, words
from floptle_arcade.maps.sources import MouseAxis, Pad, Pointer

_PART_LABELS = {"minus": "\u2212", "plus": "+"}


class Field(NamedTuple):
    """Where one binding, or one key of it, is shown. `fixed` marks what no press can replace."""

    name: str
    position: int  # among the player's bindings
    part: str | None
    on_pad: bool = False
    shown: AnyBinding | None = None
    fixed: bool = False

    def holds(self, chosen: Binding) -> bool:
        """Is this the control that is bound here already?"""
        if isinstance(self.shown, Stick | Analog) and (axis := pad_axis_of(chosen)):
            return Pad(axis) in self.shown.sources
        return isinstance(self.shown, Binding) and str(self.shown) == str(chosen)


class BindingRow(NamedTuple):
    label: str
    fields: list[Field | None]


def place_label(name: str, part: str | None) -> str:
    return f"{words(name)} {_PART_LABELS.get(part, part.title())}" if part else words(name)


def rows_of(entry: Entry, bindings: Sequence[AnyBinding]) -> Iterator[BindingRow]:
    listed = [(position, binding) for position, binding in enumerate(bindings) if not is_virtual(binding)]
    whole = [(position, binding) for position, binding in listed if not binding.parts]
    key_sets, blank = [(position, binding) for position, binding in listed if binding.parts], blank_keys(entry)
    yield from _rows(Field(entry.name, len(bindings), None), whole, add_keys=blank is None)
    if blank and (key_sets or not any(isinstance(each, MouseMotion) for _, each in whole)):
        for part in blank.parts:
            yield from _rows(Field(entry.name, len(bindings), part), key_sets, add_keys=True)


def _rows(empty: Field, bindings: list[tuple[int, AnyBinding]], add_keys: bool) -> Iterator[BindingRow]:
    fields = [_filled(empty, position, binding) for position, binding in bindings]
    keys, pads = ([field for field in fields if field.on_pad == on_pad] for on_pad in (False, True))
    for row in range(max(1, (len(keys) + 1) // 2, len(pads))):
        left = [*keys[2 * row : 2 * row + 2], *[empty if add_keys else None] * 2][:2]
        right = pads[row] if row < len(pads) else empty._replace(on_pad=True)
        yield BindingRow("" if row else place_label(empty.name, empty.part), [*left, right])


def _filled(empty: Field, position: int, binding: AnyBinding) -> Field:
    field = empty._replace(position=position, on_pad=is_on_pad(binding))
    if empty.part is not None:
        source = binding.parts[empty.part]
        return field._replace(shown=None if source is Key.UNIDENTIFIED else Binding(source))
    fixed = not isinstance(binding, Binding) and any(isinstance(each, MouseAxis | Pointer) for each in binding.sources)
    return field._replace(shown=binding, fixed=fixed)
