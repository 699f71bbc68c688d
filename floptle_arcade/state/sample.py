"""A Sample is one player's input for one pass. A Sampler makes them by emptying an edge buffer."""

from __future__ import annotations

import struct
from collections.abc import Collection, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import Any

import attrs
from pyglet.math import Vec2

from floptle_arcade.routing.axes import ZERO, Vector
from floptle_arcade.routing.edges import (
    CUT,
    PRESS,
    RELEASE,
    TICK,
    AxisPress,
    Edge,
    EdgeBuffer,
    ReadableAxis,
    without_presses,
)

AxisValue = float | Vec2
Axes = Mapping[str, AxisValue]  # an axis at rest is left out
Splits = Mapping[str, tuple[AxisValue, AxisValue]]  # (offset, velocity), left out when that is (0, the value)

NOTHING: frozenset[str] = frozenset()

_AT_REST: Mapping[str, Any] = {}
_FLOATS = struct.Struct("<2f")
_LARGEST = 3e38


@attrs.define(eq=False)
class Sample:
    """Never changed once published, so passes and snapshots share them. (A frozen class is too slow to make.)"""

    held: AbstractSet[str] = NOTHING
    axes: Axes = _AT_REST
    splits: Splits = _AT_REST
    held_before: AbstractSet[str] | None = None  # what `edges` start from; None if that is not known
    edges: Sequence[Edge] = ()  # off the wire, only if `following` could not work them out
    presses: Sequence[str] = ()
    released: Collection[str] = ()
    interrupted: Collection[str] = ()
    spent: Collection[str] = ()  # names whose earlier presses a switch has spent
    axis_presses: Sequence[AxisPress] = ()  # frames only
    places: Sequence[int] = ()  # in a scope: where each edge stands among the unscoped ones

    def following(self, held_before: AbstractSet[str]) -> Sample:
        """The same sample, with edges that lead to it from `held_before`."""
        edges = self._mended_edges(held_before) if self.edges else self._implied_edges(held_before)
        return attrs.evolve(self, held_before=held_before, edges=edges)

    def _mended_edges(self, held_before: AbstractSet[str]) -> list[Edge]:
        edges: list[Edge] = []
        down = set(held_before)
        for name, kind in self.edges:
            if name in down:
                down.remove(name)
                edges.append((name, CUT if kind == PRESS else kind))
            if kind == PRESS:
                down.add(name)
                edges.append((name, PRESS))
        return edges + [(name, CUT) for name in sorted(down - self.held)]

    def _implied_edges(self, held_before: AbstractSet[str]) -> list[Edge]:
        edges: list[Edge] = []
        down, uncut = set(held_before), set(self.interrupted)

        def release(name: str) -> None:
            first_to_end = name in uncut and (name in held_before or name not in self.held)
            edges.append((name, CUT if first_to_end or name not in self.released else RELEASE))
            uncut.discard(name)

        for name in self.presses:
            if name in down:
                release(name)
            down.add(name)
            edges.append((name, PRESS))
        for name in sorted(down - self.held):
            release(name)
        return edges


def sample_of(before: AbstractSet[str], edges: Sequence[Edge], axes: Axes, splits: Splits) -> Sample:
    if not edges:
        return Sample(before, axes, splits, before)
    held = set(before)
    presses, released, interrupted = [], [], []
    for name, kind in edges:
        if kind == PRESS:
            held.add(name)
            presses.append(name)
        elif name in held:  # not so if its press was forgotten
            held.remove(name)
            released.append(name)
            if kind == CUT:
                interrupted.append(name)
    return Sample(held, axes, splits, before, edges, presses, released, interrupted)


def masked(
    sample: Sample,
    held_before: AbstractSet[str],
    visible: Collection[str],
    cut: Collection[str] = (),
    resuming: Collection[str] = (),
) -> Sample:
    """The sample for someone who sees only these names. A hidden or `cut` hold ends, and needs a fresh press."""
    edges: list[Edge] = [(name, CUT) for name in sorted(held_before) if name not in visible or name in cut]
    ended = [name for name, _ in edges]
    held = set(held_before).difference(ended)
    for name, kind in sample.edges:
        if name in visible and (kind == PRESS) != (name in held):
            held ^= {name}
            edges.append((name, kind))
    edges += [(name, CUT) for name in sorted(held - sample.held)]
    edges += [(name, PRESS) for name in resuming if name in sample.held and name in visible and name not in held]
    axes = {name: value for name, value in sample.axes.items() if name in visible}
    seen = sample_of(held_before, edges, axes, {name: each for name, each in sample.splits.items() if name in visible})
    seen.spent = {*sample.spent, *cut, *ended}
    return seen


class Sampler:
    __slots__ = ("_domain", "_last_read", "_pressed_ever", "_twin", "buffer", "last")

    def __init__(self, buffer: EdgeBuffer, domain: int, twin: Sampler | None = None) -> None:
        """The `twin` has often just made the very same sample, for the other domain."""
        self._twin = twin
        self.buffer = buffer
        self.last = Sample()
        self._domain = domain
        self._pressed_ever: set[str] = set()  # only these have a press that a switch could spend
        self._last_read: list[ReadableAxis] = []

    def take(self, dt: float) -> Sample:
        buffer, last = self.buffer, self.last
        edges, buffer.edges = buffer.edges, []
        if edges and self._twin and not (buffer.axes or buffer.switched):
            twin = self._twin.last
            same_start = twin.held_before is last.held and twin.axes == last.axes and twin.splits == last.splits
            if same_start and twin.edges == edges and not twin.spent:
                self.last = twin
                return twin
        sample = self.last = sample_of(last.held, edges, last.axes, last.splits)
        if edges and self._twin and self._twin.last.held == sample.held:
            sample.held = self._twin.last.held  # one set, so that the two have the same start again
        if buffer.axes:
            self._read_axes(sample, dt)
        if buffer.switched:
            sample.spent = buffer.switched & self._pressed_ever if self._domain == TICK else buffer.switched
            self._pressed_ever -= buffer.switched
            buffer.switched = set()
        if edges and self._domain == TICK:
            self._pressed_ever.update(sample.presses)
        return sample

    def put_back(self) -> None:
        """Undo the last `take`, so that its presses, taps and travel come again."""
        buffer, last = self.buffer, self.last
        buffer.edges = [*last.edges, *buffer.edges]
        buffer.drop(set(buffer.switched))
        buffer.switched.update(last.spent)
        self._pressed_ever.update(last.spent)
        self.last = Sample(last.held if last.held_before is None else last.held_before, last.axes, last.splits)
        for axis in self._last_read:
            if buffer.axes.get(axis.name) is axis:
                axis.unread(self._domain)
        self._last_read = []

    def forget(self, edges: bool) -> None:
        """Drop the buffered taps and travel, and with `edges`, the presses too."""
        buffer = self.buffer
        for axis in buffer.axes.values():
            if axis:
                axis.forget(self._domain)
        if edges and buffer.edges:
            buffer.edges = without_presses(buffer.edges, buffer.presses())

    def discard(self) -> None:
        """Drop what is buffered, and the last `take` past putting back. A held action then needs a fresh press."""
        self.forget(edges=False)
        self.buffer.edges, self._last_read = [], []
        self.last = Sample(NOTHING, self.last.axes, self.last.splits)

    def _read_axes(self, sample: Sample, dt: float) -> None:
        changed, self.buffer.axes = self.buffer.axes, {}
        axes, splits = dict(sample.axes), dict(sample.splits)
        self._last_read = []
        for name, axis in changed.items():
            axes.pop(name, None)
            splits.pop(name, None)
            if axis is None:
                continue
            value, offset, velocity = axis.read(self._domain, dt)
            if axis.transient:
                self.buffer.axes[name] = axis
                self._last_read.append(axis)
            if self._domain == TICK:
                value, offset, velocity = _as_sent(value), _as_sent(offset), _as_sent(velocity)
            if value != ZERO:
                axes[name] = _published(value, axis.two_d)
            if offset != ZERO or velocity != value:
                splits[name] = (_published(offset, axis.two_d), _published(velocity, axis.two_d))
        sample.axes, sample.splits = axes, splits
        sample.axis_presses, self.buffer.axis_presses = self.buffer.axis_presses, []


def _as_sent(vector: Vector) -> Vector:
    """Rounded as the wire rounds it, so that this machine and its peers see the same numbers."""
    if vector == ZERO:
        return ZERO
    x, y = _FLOATS.unpack(_FLOATS.pack(*(max(-_LARGEST, min(_LARGEST, value)) for value in vector)))
    return x, y


def _published(vector: Vector, two_d: bool) -> AxisValue:
    x, y = vector[0] + 0.0, vector[1] + 0.0  # adding 0 turns -0.0 into 0.0
    return Vec2(x, y) if two_d else x
