"""Lays a player's bindings out as the controls screen's rows: two keyboard columns and one for the pad."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from floptle_arcade.maps.bindings import PARTS, Analog, AnyBinding, Binding, Keys1, Keys2, MouseMotion
from floptle_arcade.maps.entries import Action, Axis1, Entry
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.labels import is_on_pad, is_virtual, words
from floptle_arcade.maps.sources import MouseAxis, Pointer
from floptle_arcade.rebinding.edits import Place, served

_PART_LABELS = {"minus": "\u2212", "plus": "+"}


class Slot(NamedTuple):
    """One cell. `shown` is what is bound there, if anything; `fixed` marks what no press can replace."""

    place: Place
    on_pad: bool
    shown: AnyBinding | None
    fixed: bool = False


class BindingRow(NamedTuple):
    label: str
    slots: list[Slot | None]


def place_label(name: str, part: str | None) -> str:
    return f"{words(name)} {_PART_LABELS.get(part, part.title())}" if part else words(name)


def rows_of(entry: Entry, player: int) -> Iterator[BindingRow]:
    bindings = served(entry, player)
    listed = [(slot, binding) for slot, binding in enumerate(bindings) if not is_virtual(binding)]
    whole = [(slot, binding) for slot, binding in listed if type(binding) not in PARTS]
    yield from _rows(Place(entry.name, len(bindings), None, player), whole, add_keys=isinstance(entry, Action))
    key_sets = [(slot, binding) for slot, binding in listed if type(binding) in PARTS]
    if not isinstance(entry, Action) and (key_sets or not any(isinstance(each, MouseMotion) for _, each in whole)):
        for part in PARTS[Keys1 if isinstance(entry, Axis1) else Keys2]:
            yield from _rows(Place(entry.name, len(bindings), part, player), key_sets, add_keys=True)


def _rows(end: Place, bindings: list[tuple[int, AnyBinding]], add_keys: bool) -> Iterator[BindingRow]:
    keys, pads = (
        [_slot(end._replace(slot=slot), each) for slot, each in bindings if is_on_pad(each) == on_pad]
        for on_pad in (False, True)
    )
    for row in range(max(1, (len(keys) + 1) // 2, len(pads))):
        left = [*keys[2 * row : 2 * row + 2], *[Slot(end, False, None) if add_keys else None] * 2][:2]
        right = pads[row] if row < len(pads) else Slot(end, True, None)
        yield BindingRow("" if row else place_label(end.name, end.part), [*left, right])


def _slot(place: Place, binding: AnyBinding) -> Slot:
    if place.part is not None:
        source = getattr(binding, place.part)
        return Slot(place, is_on_pad(binding), None if source is Key.UNIDENTIFIED else Binding(source))
    fixed = isinstance(binding, MouseMotion) or (
        isinstance(binding, Analog) and isinstance(binding.source, MouseAxis | Pointer)
    )
    return Slot(place, is_on_pad(binding), binding, fixed)
