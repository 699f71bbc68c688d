"""NetInput: one player's input for one tick, and its bytes. docs/simulation.md has the layout."""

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
from floptle_arcade.state.sample import AxisValue, Sample, sample_of

VERSION = 2  # adds the order of edges, and strengths. An input that needs neither is still written as version 1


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
        try:
            net = cls(_decode(data, layout), layout)
        except (struct.error, IndexError):
            raise ValueError("The input is cut short, or was made with another map.") from None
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
    """The edges, unless version 1 implies them."""
    if sample.edges and attrs.evolve(sample, edges=()).following(_held_before(sample)).edges != sample.edges:
        return sample.edges
    return ()


def _encode(sample: Sample, layout: WireLayout) -> Iterator[bytes]:
    places = {name: index for index, name in enumerate(layout.actions)}
    pulled = sorted(places[name] for name in sample.axes if name in places)
    order = _order_to_send(sample)
    yield bytes([VERSION if order or pulled else 1])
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
    if order or pulled:
        yield struct.pack("<H", len(order))
        yield from (struct.pack("<HB", places[name], kind) for name, kind in order)
        yield struct.pack("<H", len(pulled))
        yield from (struct.pack("<Hf", index, sample.axes[layout.actions[index]]) for index in pulled)


class _Cursor:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._at = 0

    def take(self, form: str) -> tuple[int, ...]:
        values = struct.unpack_from(form, self._data, self._at)
        self._at += struct.calcsize(form)
        return values

    def names(self, names: Sequence[str]) -> frozenset[str]:
        mask = int.from_bytes(bytes(self.take(f"{(len(names) + 7) // 8}B")), "little")
        return frozenset(name for index, name in enumerate(names) if mask >> index & 1)

    def axis(self, size: int) -> AxisValue:
        values = self.take(f"<{size}f")
        if not all(map(math.isfinite, values)):
            raise ValueError("The input has an axis that is NaN or infinite.")
        return Vec2(*values) if size == 2 else values[0]


def _decode(data: bytes, layout: WireLayout) -> Sample:
    cursor = _Cursor(data)
    if (version := cursor.take("B")[0]) not in (1, VERSION):
        raise ValueError(f"The input has wire version {version}, and this library reads up to version {VERSION}.")
    held, released, interrupted, spent = (cursor.names(layout.actions) for _ in range(4))
    presses = [layout.actions[index] for index in cursor.take(f"<{cursor.take('<H')[0]}H")]
    _check_edges(held, presses, released, interrupted)
    axes = {name: value for name, size in layout.axes if any(components(value := cursor.axis(size)))}
    splits = {}
    for _ in range(cursor.take("<H")[0]):
        name, size = layout.axes[cursor.take("<H")[0]]
        splits[name] = (cursor.axis(size), cursor.axis(size))
    order = [cursor.take("<HB") for _ in range(cursor.take("<H")[0] if version > 1 else 0)]
    edges = [(layout.actions[index], kind) for index, kind in order]
    for _ in range(cursor.take("<H")[0] if version > 1 else 0):
        index, strength = cursor.take("<Hf")
        if not 0 < strength <= 1:
            raise ValueError("The input has a strength that is not between 0 and 1.")
        axes[layout.actions[index]] = strength
    sample = Sample(held, axes, splits, None, edges, presses, released, interrupted, spent)
    if edges:
        _check_order(sample)
    return sample


def _check_order(sample: Sample) -> None:
    before = _held_before(sample)
    told = sample_of(before, sample.edges, {}, {})
    if (
        any(kind > CUT for _, kind in sample.edges)
        or sample.following(before).edges != sample.edges
        or (told.held, told.presses) != (sample.held, sample.presses)
        or (set(told.released), set(told.interrupted)) != (sample.released, sample.interrupted)
    ):
        raise ValueError("The input's order of edges and its presses, holds and releases contradict each other.")


def _check_edges(held: frozenset[str], presses: Collection[str], released: frozenset[str], cut: frozenset[str]) -> None:
    if not (cut <= released and set(presses) <= held | released and held & released <= set(presses)):
        raise ValueError("The input's presses, holds and releases contradict each other.")
