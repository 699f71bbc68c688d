"""Compiles one axis: a feed for each binding, joined to the lines that it reads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from floptle_arcade.maps.bindings import (
    DIRECTIONS,
    Analog,
    AnyBinding,
    Axis1Binding,
    Axis2Binding,
    Binding,
    Curve,
    Keys1,
    Keys2,
    MouseMotion,
    Stick,
    VirtualStick,
)
from floptle_arcade.maps.entries import Axis1, Axis2, Combine, Socd
from floptle_arcade.maps.sources import (
    WHEEL_SIGNS,
    AxisMinus,
    MouseAxis,
    MouseButton,
    Pad,
    Pointer,
    Source,
)
from floptle_arcade.routing.axes import AxisState
from floptle_arcade.routing.contexts import Owner
from floptle_arcade.routing.feeds import AnalogFeed, Feed, KeysFeed, PointerFeed, Share, StickFeed, TravelFeed
from floptle_arcade.routing.lines import Side, is_analog, sides_of, virtual_sides
from floptle_arcade.routing.parts import Gate

if TYPE_CHECKING:
    from floptle_arcade.routing.tables import Tables

F = TypeVar("F", bound=Feed)


def compile_axis(
    tables: Tables, entry: Axis1 | Axis2, bindings: Sequence[AnyBinding], owner: Owner, old: AxisState | None
) -> AxisState:
    two_d = isinstance(entry, Axis2)
    axis = old if old and old.two_d == two_d else AxisState(entry.name, two_d, tables.banks)
    axis.smoothing, axis.filtered = entry.smoothing, []
    axis.sums_by = _socds(entry) if isinstance(entry, Axis2) and entry.combine is Combine.SUM else None
    builder = _AxisBuilder(tables, axis, entry, owner)
    for binding in dict.fromkeys(bindings):
        assert not isinstance(binding, Binding)
        builder.add(binding)
    return axis


class _AxisBuilder:
    def __init__(self, tables: Tables, axis: AxisState, entry: Axis1 | Axis2, owner: Owner) -> None:
        self._tables, self._axis, self._socds, self._owner = tables, axis, _socds(entry), owner
        self._old_feeds, axis.feeds = axis.feeds, {}
        self._old_order, self._bindings = list(self._old_feeds.items()), entry.bindings

    def add(self, binding: Axis1Binding | Axis2Binding) -> None:
        tables = self._tables
        match binding:
            case Keys1():
                self._keys(
                    binding, KeysFeed(self._socds, binding.accel, 1.0, self._axis), [binding.minus, binding.plus]
                )
            case Keys2():
                sources = [binding.left, binding.right, binding.down, binding.up]
                self._keys(binding, KeysFeed(self._socds, binding.accel, 1.0, self._axis), sources)
            case Analog():
                self._analog(binding)
            case Stick():
                for slot in tables.slots if binding.id is None else (binding.id,):
                    feed = StickFeed(tables.values, _scale(binding), binding, tables.clock)
                    self._read(binding, feed, [sides_of(Pad(axis), (slot,)) for axis in (binding.x, binding.y)], slot)
            case VirtualStick():
                self._read(binding, AnalogFeed(tables.values, (1.0, 1.0), 0.0, Curve.LINEAR), virtual_sides(binding))
            case MouseMotion():
                self._meter(binding, TravelFeed(_scale(binding), True, binding.rate, self._axis), binding.sources)

    def _analog(self, binding: Analog) -> None:
        tables, source = self._tables, binding.source
        scale = -binding.sensitivity if binding.invert else binding.sensitivity
        sides = sides_of(source, tables.slots)
        if isinstance(sides[0].line, MouseAxis):
            scale *= WHEEL_SIGNS[source] if isinstance(source, MouseButton) else 1
            self._meter(binding, TravelFeed((scale, 0.0), False, False, self._axis), [source])
        elif isinstance(source, Pointer):
            self._read(binding, PointerFeed(tables.values, (scale, 0.0)), [sides])
        elif is_analog(sides[0].line):
            weight = -1 if isinstance(source, Pad) and isinstance(source.ctrl, AxisMinus) else 1
            for line in dict.fromkeys(line for line, _ in sides):
                feed = AnalogFeed(tables.values, (scale, 0.0), binding.deadzone, binding.curve)
                self._read(binding, feed, [[side for side in sides if side.line == line]], line, weight)
        else:
            self._keys(binding, KeysFeed(self._socds, None, scale, self._axis), [None, source])

    def _adopt(self, binding: AnyBinding, new: F, variant: object = None) -> F:
        """The binding's feed from before the switch, with its taps and travel, or else the new one."""
        key = (binding, self._socds, variant)
        old = self._old_feeds.get(key)
        feed = self._axis.feeds[key] = old if isinstance(old, type(new)) else new
        if feed is new and len(self._old_order) >= len(self._axis.feeds):
            (before, *_), replaced = self._old_order[len(self._axis.feeds) - 1]
            if before not in self._bindings and type(before) is type(binding):
                feed.inherit(replaced, _kept(before, binding))
        feed.gate = self._tables.gate(binding.requires)
        self._follow(feed.gate)
        return feed

    def _follow(self, gate: Gate) -> None:
        for group in gate:
            for threshold in group:
                self._tables.reach(threshold.line).axes[self._axis] = None

    def _keys(self, binding: AnyBinding, feed: KeysFeed, sources: Sequence[Source | None]) -> None:
        keys = self._adopt(binding, feed).keys
        for index, source in enumerate(sources):
            if source is not None:
                self._tables.join_key(self._axis.name, (len(self._axis.feeds), index), self._owner, source, keys[index])

    def _read(
        self,
        binding: AnyBinding,
        feed: AnalogFeed,
        components: list[list[Side]],
        variant: object = None,
        weight: int = 1,
    ) -> None:
        tables, feed = self._tables, self._adopt(binding, feed, variant)
        feed.shares = ([], [])
        for shares, sides in zip(feed.shares, components, strict=False):
            for side in sides:
                if tables.may_read(side, self._owner):
                    chords = tables.chords_over(side, self._owner)
                    shares.append(Share(side.line, side.sign, weight, chords))
                    tables.reach(side.line).axes[self._axis] = None
                    for chord in chords:
                        self._follow(chord.modifiers)
        if isinstance(feed, StickFeed) and isinstance(binding, Stick) and binding.snap_back:
            self._axis.filtered.append(feed)
            feed.moved()  # it may have been held through a menu

    def _meter(self, binding: AnyBinding, feed: TravelFeed, sources: Sequence[Source]) -> None:
        feed = self._adopt(binding, feed)
        feed.rank = self._owner.rank
        for source in sources:
            for side in sides_of(source, ()):
                if self._tables.may_read(side, self._owner):
                    self._tables.control(side).meters.append(feed)


def _kept(before: AnyBinding, after: AnyBinding) -> list[tuple[int, int]]:
    if after.parts:
        return [DIRECTIONS[part] for part, source in after.parts.items() if before.parts[part] == source]
    return list(DIRECTIONS.values()) if before.sources == after.sources else []


def _scale(binding: Stick | MouseMotion) -> tuple[float, float]:
    scale, invert_x = binding.sensitivity, isinstance(binding, Stick) and binding.invert_x
    return -scale if invert_x else scale, -scale if binding.invert_y else scale


def _socds(entry: Axis1 | Axis2) -> tuple[Socd, Socd]:
    return entry.socd, (isinstance(entry, Axis2) and entry.socd_y) or entry.socd
