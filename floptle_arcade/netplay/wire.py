"""NetInput: one player's input for one tick, and its bytes. docs/contributing/formats.md has the layout.

Each input has exactly one spelling, so that inputs can be compared by their bytes. `from_bytes` holds others to that by
encoding what it has decoded, and refusing any difference.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import attrs
from pyglet.math import Vec2

from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.routing.edges import CUT, PRESS, Edge
from floptle_arcade.state.reader import components
from floptle_arcade.state.sample import NOTHING, AxisValue, Sample, sample_of

_VERSION = 2
_ADDED_IN_2 = bytes(4)  # version 1 ends before the order of edges and the strengths, so it reads as having neither
_CUT_SHORT = "The input is cut short, or was made with another map."


class ByteReader:
    """Reads from front to back. Reading past the end raises a ValueError that says `cut_short`."""

    def __init__(self, data: bytes, cut_short: str) -> None:
        self._data, self._cut_short, self._at = data, cut_short, 0

    @property
    def at_end(self) -> bool:
        return self._at == len(self._data)

    def take(self, form: str) -> tuple[Any, ...]:
        """The values of a `struct` format."""
        try:
            values = struct.unpack_from(form, self._data, self._at)
        except struct.error:
            raise ValueError(self._cut_short) from None
        self._at += struct.calcsize(form)
        return values

    def read(self, count: int) -> bytes:
        start, self._at = self._at, self._at + count
        if self._at > len(self._data):
            raise ValueError(self._cut_short)
        return self._data[start : self._at]

    def rest(self) -> bytes:
        return self.read(len(self._data) - self._at)


class WireLayout(NamedTuple):
    """The order of a map's names, which is all that the wire depends on."""

    actions: tuple[str, ...]
    axes: tuple[tuple[str, int], ...]  # with the number of components of each

    @classmethod
    def of(cls, input_map: InputMap) -> WireLayout:
        axes = [(axis.name, 1) for axis in input_map.axes1] + [(axis.name, 2) for axis in input_map.axes2]
        return cls(tuple(action.name for action in input_map.actions), tuple(axes))


class NetInput:
    """All that an unscoped reader can see in one tick, and no keys. Equal input is equal on any device.

    Games do not make one: they come from `InputSystem.sample_tick` and `from_bytes`.
    """

    __slots__ = ("_bytes", "_layout", "_sample")

    def __init__(self, sample: Any, layout: Any, data: bytes | None = None) -> None:
        self._sample: Sample = sample
        self._layout: WireLayout = layout
        self._bytes = data

    def to_bytes(self) -> bytes:
        """The bytes to send or to store."""
        if self._bytes is None:
            self._bytes = b"".join(_encode(self._sample, self._layout))
        return self._bytes

    @classmethod
    def from_bytes(cls, data: bytes, input_map: InputMap) -> NetInput:
        """Raises ValueError for anything that `to_bytes` could not have written with this map."""
        layout, data = WireLayout.of(input_map), bytes(memoryview(data))
        if data[:1] == b"\1":
            data = b"\2" + data[1:] + _ADDED_IN_2
        try:
            net = cls(_decode(data, layout), layout)
        except IndexError:
            raise ValueError(_CUT_SHORT) from None
        if net.to_bytes() != data:
            raise ValueError("The input has stray bytes or bits, or was made with another map.")
        return net

    def predicted(self) -> NetInput:
        """A guess at the next tick: the same holds and axes, with no edges and no mouse travel."""
        sample = self._sample
        axes = {**sample.axes, **{name: velocity for name, (_, velocity) in sample.splits.items()}}
        return NetInput(Sample(sample.held, {n: v for n, v in axes.items() if any(components(v))}), self._layout)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NetInput) and self._layout == other._layout and self.to_bytes() == other.to_bytes()

    def __hash__(self) -> int:
        return hash(self.to_bytes())

    def __repr__(self) -> str:
        sample = self._sample
        return f"NetInput(held={sorted(sample.held)}, presses={list(sample.presses)}, axes={dict(sample.axes)})"


def pack(sample: Sample, layout: WireLayout) -> NetInput:
    """It holds what its bytes decode to, so the sender cannot run on anything that its peers lack."""
    if sample.edges:
        before = sample.held_before or frozenset()
        edges = [edge for edge in sample.following(before).edges if edge[0] in layout.actions]
        sample = attrs.evolve(sample_of(before, edges, sample.axes, sample.splits), spent=sample.spent)
    data = b"".join(_encode(sample, layout))
    return NetInput(_decode(data, layout), layout, data)


def let_go(net: NetInput) -> NetInput:
    """The input after this one, for a player who has gone."""
    held, layout = net._sample.held, net._layout  # noqa: SLF001
    return pack(sample_of(held, [(name, CUT) for name in sorted(held)], {}, {}), layout)


def unpack(net: NetInput, layout: WireLayout) -> Sample:
    if net._layout != layout:  # noqa: SLF001
        raise ValueError("This NetInput was made with a map that has other names.")
    return net._sample  # noqa: SLF001


def _floats(value: AxisValue | None, size: int) -> bytes:
    return struct.pack(f"<{size}f", *(part + 0.0 for part in components(value))) if value else bytes(4 * size)


def _held_before(sample: Sample) -> set[str]:
    first_edges = dict(reversed(sample.edges))
    return {name for name in {*sample.held, *first_edges} if first_edges.get(name) != PRESS}


def _order_to_send(sample: Sample) -> Sequence[Edge]:
    """The edges, unless they come in the order that the reader would assume."""
    if sample.edges and attrs.evolve(sample, edges=()).following(_held_before(sample)).edges != sample.edges:
        return sample.edges
    return ()


def _encode(sample: Sample, layout: WireLayout) -> Iterator[bytes]:
    places = {name: index for index, name in enumerate(layout.actions)}
    with_strength = sorted(places[name] for name in sample.axes if name in places)
    order = _order_to_send(sample)
    yield bytes([_VERSION])
    for names in (sample.held, sample.released, sample.interrupted, sample.spent):
        mask = sum(1 << places[name] for name in set(names) if name in places)
        yield mask.to_bytes((len(places) + 7) // 8, "little")
    presses = [places[name] for name in sample.presses if name in places]
    yield struct.pack(f"<H{len(presses)}H", len(presses), *presses)
    yield from (_floats(sample.axes.get(name), size) for name, size in layout.axes)
    split = [(index, name, size) for index, (name, size) in enumerate(layout.axes) if name in sample.splits]
    yield struct.pack("<H", len(split))
    for index, name, size in split:
        yield struct.pack("<H", index) + b"".join(_floats(part, size) for part in sample.splits[name])
    yield struct.pack("<H", len(order))
    for name, kind in order:
        yield struct.pack("<HB", places[name], kind)
    yield struct.pack("<H", len(with_strength))
    for index in with_strength:
        yield struct.pack("<Hf", index, sample.axes[layout.actions[index]])


def _decode(data: bytes, layout: WireLayout) -> Sample:
    reader, actions = ByteReader(data, _CUT_SHORT), layout.actions
    if (version := reader.take("B")[0]) != _VERSION:
        raise ValueError(f"The input has wire version {version}, and this library reads up to version {_VERSION}.")
    held, released, interrupted, spent = (_read_mask(reader, actions) for _ in range(4))
    presses = [actions[index] for index in reader.take(f"<{reader.take('<H')[0]}H")]
    _check_edges(held, presses, released, interrupted)
    axes = {name: value for name, size in layout.axes if any(components(value := _read_axis(reader, size)))}
    splits = {}
    for _ in range(reader.take("<H")[0]):
        name, size = layout.axes[reader.take("<H")[0]]
        splits[name] = (_read_axis(reader, size), _read_axis(reader, size))
    edges = []
    for _ in range(reader.take("<H")[0]):
        index, kind = reader.take("<HB")
        edges.append((actions[index], kind))
    for _ in range(reader.take("<H")[0]):
        index, strength = reader.take("<Hf")
        if not 0 < abs(strength) <= 1:  # below 0, it is how far a Long has got
            raise ValueError("The input has a strength that is not between -1 and 1, or is 0.")
        axes[actions[index]] = strength
    sample = Sample(held, axes, splits, None, edges, presses, released, interrupted, spent)
    if edges:
        _check_order(sample)
    return sample


def _read_mask(reader: ByteReader, names: Sequence[str]) -> frozenset[str]:
    mask = int.from_bytes(reader.read((len(names) + 7) // 8), "little")
    return frozenset(name for index, name in enumerate(names) if mask >> index & 1) if mask else NOTHING


def _read_axis(reader: ByteReader, size: int) -> AxisValue:
    values: tuple[float, ...] = reader.take(f"<{size}f")
    if not all(map(math.isfinite, values)):
        raise ValueError("The input has an axis that is NaN or infinite.")
    return Vec2(*values) if size == 2 else values[0]


def _check_order(sample: Sample) -> None:
    before = _held_before(sample)
    implied = sample_of(before, sample.edges, {}, {})
    if (
        any(kind > CUT for _, kind in sample.edges)
        or sample.following(before).edges != sample.edges
        or (implied.held, implied.presses) != (sample.held, sample.presses)
        or (set(implied.released), set(implied.interrupted)) != (sample.released, sample.interrupted)
    ):
        raise ValueError("The input's order of edges and its presses, holds and releases contradict each other.")


def _check_edges(held: frozenset[str], presses: Collection[str], released: frozenset[str], cut: frozenset[str]) -> None:
    if not (cut <= released and set(presses) <= held | released and held & released <= set(presses)):
        raise ValueError("The input's presses, holds and releases contradict each other.")
