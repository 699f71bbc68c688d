"""Lays a player's bindings out as the controls screen's rows: two keyboard columns and one for the pad."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from floptle_arcade.contexts.controls.player_controls import PlayerControls
from floptle_arcade.maps.bindings import Analog, AnyBinding, Binding, MouseMotion, Stick, pad_axis_of
from floptle_arcade.maps.entries import Action, Entry, blank_keys
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.labels import is_on_pad, is_virtual
from floptle_arcade.maps.sources import MouseAxis, Pad, Pointer
from floptle_arcade.rebinding.edits import Place


class Field(NamedTuple):
    """Where one binding, or one key of it, is shown. `fixed` marks what no press can replace."""

    place: Place
    on_pad: bool
    shown: AnyBinding | None = None
    fixed: bool = False

    def holds(self, chosen: Binding) -> bool:
        """Is this the control that is bound here already?"""
        if isinstance(self.shown, Stick | Analog) and (axis := pad_axis_of(chosen)):
            return Pad(axis) in self.shown.sources
        return isinstance(self.shown, Binding) and str(self.shown) == str(chosen)


class BindingRow(NamedTuple):
    part: str | None
    continues: bool  # the row above it
    fields: list[Field | None]


def rows_of(entry: Entry, controls: PlayerControls) -> Iterator[BindingRow]:
    def rows(part: str | None, bindings: list[tuple[Place, AnyBinding]], add_keys: bool) -> Iterator[BindingRow]:
        fields = [_filled(place._replace(part=part), binding) for place, binding in bindings]
        keys, pads = ([field for field in fields if field.on_pad == on_pad] for on_pad in (False, True))
        new_key, new_pad = (empty_field(controls, entry, on_pad, part) for on_pad in (False, True))
        for row in range(_height(len(keys), len(pads))):
            left = [*keys[2 * row : 2 * row + 2], *[new_key if add_keys else None] * 2][:2]
            yield BindingRow(part, row > 0, [*left, pads[row] if row < len(pads) else new_pad])

    listed = [(place, binding) for place, binding in controls.bindings(entry.name) if not is_virtual(binding)]
    whole = [(place, binding) for place, binding in listed if not binding.parts]
    key_sets, blank = [(place, binding) for place, binding in listed if binding.parts], blank_keys(entry)
    yield from rows(None, whole, add_keys=blank is None)
    if blank and (key_sets or not any(isinstance(each, MouseMotion) for _, each in whole)):
        for part in blank.parts:
            yield from rows(part, key_sets, add_keys=True)


def count_rows(entry: Entry, controls: PlayerControls) -> int:
    """A map may have hundreds of actions, so theirs are counted without being laid out."""
    if not isinstance(entry, Action):
        return len(list(rows_of(entry, controls)))
    on_pad = [is_on_pad(binding) for _, binding in controls.bindings(entry.name) if not is_virtual(binding)]
    return _height(on_pad.count(False), on_pad.count(True))


def _height(keys: int, pads: int) -> int:
    return max(1, (keys + 1) // 2, pads)


def empty_field(controls: PlayerControls, entry: Entry, on_pad: bool, part: str | None = None) -> Field | None:
    place = controls.free_place(entry.name, on_pad, part)
    return Field(place, on_pad) if place else None


def _filled(place: Place, binding: AnyBinding) -> Field:
    if place.part is not None:
        source = binding.parts[place.part]
        return Field(place, is_on_pad(binding), None if source is Key.UNIDENTIFIED else Binding(source))
    fixed = not isinstance(binding, Binding) and any(isinstance(each, MouseAxis | Pointer) for each in binding.sources)
    return Field(place, is_on_pad(binding), binding, fixed)
