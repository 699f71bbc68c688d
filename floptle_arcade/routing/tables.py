"""Compiles the map, as one player's context stack sees it, into lookup tables. Runs on a switch, never in a pass.

A `Plan` says which bindings the player has and who owns each name. `Tables` turns it into a `Control` for each side of
a physical control, with its routes, and for each channel the `Dependents` that its change can touch. So an event costs
one look-up, however large the map is.

Compiling reads no state, which is what lets `cache` keep tables. State comes afterwards, in `take_over`, from the
tables that were in use. Axes are joined to their channels there too, since their feeds hold taps and travel.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TypeVar

import attrs

from floptle_arcade.maps.bindings import (
    DIRECTIONS,
    Analog,
    AnyBinding,
    Axis1Binding,
    Axis2Binding,
    Binding,
    Cursor,
    Curve,
    Keys1,
    Keys2,
    MouseMotion,
    Press,
    Stick,
    VirtualStick,
)
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Combine, Entry, Socd
from floptle_arcade.maps.sources import (
    WHEEL_SIGNS,
    WHEELS,
    AxisMinus,
    MouseAxis,
    MouseButton,
    Pad,
    Pointer,
    Source,
)
from floptle_arcade.routing.axes import (
    Aim,
    AnalogFeed,
    AnalogSide,
    AxisState,
    CursorFeed,
    Feed,
    HoldFeed,
    KeysFeed,
    PointerFeed,
    StickFeed,
    StrengthFeed,
    TravelFeed,
)
from floptle_arcade.routing.channels import (
    AT_REST,
    Channel,
    Side,
    bound_sides,
    has_strength,
    is_analog,
    physical,
    sides_of,
    virtual_sides,
)
from floptle_arcade.routing.clock import AlarmClock
from floptle_arcade.routing.contexts import Owner, Ownership
from floptle_arcade.routing.edges import ActionTarget, EdgeBuffer, Gate, Route, Target, Threshold
from floptle_arcade.routing.styles import STYLES, Counting, Long, Styled, Timing

F = TypeVar("F", bound=Feed)
A = TypeVar("A", bound=AnalogFeed)
ThresholdKey = tuple[Side, float]  # a side, and the level at which it goes down
StyleKey = tuple[str, Press, object]

_RELEASE_FRACTION = 0.8
_SMALLEST_THRESHOLD = 1e-6  # a threshold of 0 must not hold a control that is at rest


@attrs.frozen(eq=False)
class Plan:
    """What one player's tables are compiled from."""

    bound: Sequence[tuple[Entry, Sequence[AnyBinding]]] = ()  # each entry, with the bindings that the player has for it
    slots: Sequence[int] = ()
    ownership: Ownership = attrs.Factory(Ownership)


@attrs.frozen
class SharedParts:
    """What all of one player's tables share, so that tables which were put aside still fit the ones in use."""

    values: Mapping[Channel, float]
    buffers: tuple[EdgeBuffer, EdgeBuffer]
    clock: AlarmClock
    timing: Timing = attrs.Factory(Timing)
    aim: Aim = attrs.Factory(Aim)
    thresholds: dict[ThresholdKey, Threshold] = attrs.Factory(dict)
    actions: dict[str, ActionTarget] = attrs.Factory(dict)


@attrs.define(eq=False)
class Control:
    """One side of a physical control, with what has become of its current press."""

    thresholds: list[Threshold] = attrs.Factory(list)
    routes: list[Route] = attrs.Factory(list)
    travel_feeds: list[TravelFeed] = attrs.Factory(list)
    bound: list[str] = attrs.Factory(list)  # every name that binds it, live or not
    claimant: Owner | None = None  # the highest owner that binds it without a chord
    heard: set[str] = attrs.Factory(set)
    served: Owner | None = None  # whose action this press has pressed

    def is_at_rest(self) -> bool:
        for threshold in self.thresholds:
            if threshold.down or threshold.travel:
                return False
        return not (self.served or self.heard)


@attrs.define(eq=False)
class Dependents:
    """Everything that one channel's change can touch."""

    thresholds: list[Threshold] = attrs.Factory(list)
    controls: dict[Control, None] = attrs.Factory(dict)  # dicts as ordered sets
    axes: dict[AxisState, None] = attrs.Factory(dict)
    plain: Control | None = None  # set for a button that is in no chord, which most are


class Tables:
    """One player's tables, which serve again whenever their plan comes back.

    `held` are the thresholds that are down on a control which has served someone. `answers` are the controls that went
    down for a rebind prompt, and are down still. Those presses must be able to end, whoever listens now.
    """

    def __init__(
        self, shared: SharedParts, plan: Plan, held: Sequence[ThresholdKey] = (), answers: Collection[Side] = ()
    ) -> None:
        self.dependents: dict[Channel, Dependents] = {}
        self.controls: dict[Side, Control] = {}
        self.thresholds: dict[ThresholdKey, Threshold] = {}
        self.routes: dict[object, Route] = {}
        self.actions: dict[str, ActionTarget] = {}
        self.axes: dict[str, AxisState] = {}
        self.styled: dict[StyleKey, Styled] = {}
        self.values, self.buffers, self.clock = shared.values, shared.buffers, shared.clock
        self.aim = shared.aim
        self.plan, self.slots, self.held, self.answers = plan, plan.slots, held, answers
        self._shared, self._is_new = shared, True
        self._style_routes: dict[StyleKey, list[Route]] = {}
        self._key_routes: dict[object, list[Route]] = {}
        self._strengths: dict[str, tuple[AnyBinding, list[Route]]] = {}
        live = plan.ownership.live
        self._live_axes = [
            (entry, bindings) for entry, bindings in plan.bound if not isinstance(entry, Action) and entry.name in live
        ]
        for entry, bindings in plan.bound:
            for binding in bindings:
                self._claim(entry.name, binding, live.get(entry.name))
        for side in answers:
            if physical(side) in self.controls:
                self._threshold(side, AT_REST)
        for entry, bindings in plan.bound:
            if isinstance(entry, Action) and entry.name in live:
                self._action(entry, bindings, live[entry.name])
        for control in self.controls.values():
            self._rank_chords(control)

    def take_over(self, old: Tables, switched: Collection[str]) -> None:
        """Take the state that outlives a switch from the `old` tables, which may be these. The rest starts afresh."""
        self._take_styles(old.styled, switched)
        self._take_axes(old.axes, switched)
        if self._is_new:  # only now are the axes joined to their channels
            self._is_new = False
            self._find_plain()
        for key, threshold in self.thresholds.items():
            if key not in old.thresholds:
                threshold.start_at(self.values.get(threshold.channel, 0.0))
        for side, control in self.controls.items():
            before = old.controls.get(side)
            control.heard, control.served = (before.heard, before.served) if before else (set(), None)

    def _find_plain(self) -> None:
        for channel, dependents in self.dependents.items():
            if len(dependents.controls) == 1 and not is_analog(channel) and not dependents.axes:
                (control,) = dependents.controls
                if control.thresholds == dependents.thresholds and not any(route.modifiers for route in control.routes):
                    dependents.plain = control

    def _take_styles(self, old: Mapping[StyleKey, Styled], switched: Collection[str]) -> None:
        self.styled = {}
        styles = {(press, control) for _, press, control in self._style_routes}
        for key, routes in self._style_routes.items():
            name, press, counted = key
            kept = None if name in switched else old.get(key)
            styled = self.styled[key] = kept or STYLES[press](self.actions[name], self.clock, self._shared.timing)
            styled.routes = routes
            if isinstance(styled, Counting):
                styled.beside_double = (Press.DOUBLE, counted) in styles
                styled.beside_long = (Press.LONG, counted) in styles
            for route in routes:
                route.target = styled

    def _take_axes(self, old: Mapping[str, AxisState], switched: Collection[str]) -> None:
        self.axes = {}
        for dependents in self.dependents.values():
            dependents.axes.clear()
        for control in self.controls.values():
            control.travel_feeds.clear()
        for name, (binding, routes) in self._strengths.items():
            axis = self.axes[name] = AxisState(name, False, self.buffers)
            axis.feeds[binding, None, None] = StrengthFeed(self.values, routes)
            for route in routes:
                self.dependents_of(route.threshold.channel).axes[axis] = None
        self._take_holds()
        for entry, bindings in self._live_axes:
            before = old.get(entry.name)
            before = before.after_switch() if before and entry.name in switched else before
            self.axes[entry.name] = _compile_axis(self, entry, bindings, self.plan.ownership.live[entry.name], before)

    def _take_holds(self) -> None:
        longs: dict[str, list[Long]] = {}
        for (name, *_), styled in self.styled.items():
            if isinstance(styled, Long):
                longs.setdefault(name, []).append(styled)
        for name, styles in longs.items():
            axis = self.axes.setdefault(name, AxisState(name, False, self.buffers))
            axis.feeds[None, None, None] = HoldFeed(styles)
            for route in (route for style in styles for route in style.routes):
                for threshold in (route.threshold, *(each for group in route.modifiers for each in group)):
                    self.dependents_of(threshold.channel).axes[axis] = None

    def dependents_of(self, channel: Channel) -> Dependents:
        if channel not in self.dependents:
            self.dependents[channel] = Dependents()
        return self.dependents[channel]

    def control(self, side: Side) -> Control:
        key = physical(side)
        if key not in self.controls:
            self.controls[key] = Control()
            for held_side, on in self.held:
                if physical(held_side) == key:
                    self._threshold(held_side, on)
        return self.controls[key]

    def _threshold(self, side: Side, on: float = 0.5) -> Threshold:
        channel, sign = side
        on = max(on, _SMALLEST_THRESHOLD) if is_analog(channel) else 0.5
        control = self.control(side)
        if (side, on) not in self.thresholds:
            new = Threshold(channel, sign, on, on * _RELEASE_FRACTION)
            threshold = self.thresholds[side, on] = self._shared.thresholds.setdefault((side, on), new)
            control.thresholds.append(threshold)
            self.dependents_of(channel).thresholds.append(threshold)
            self.dependents_of(channel).controls[control] = None
        return self.thresholds[side, on]

    def gate(self, sources: Sequence[Source]) -> Gate:
        return tuple(tuple(self._threshold(side) for side in sides_of(source, self.slots)) for source in sources)

    def _claim(self, name: str, binding: AnyBinding, owner: Owner | None) -> None:
        """A control belongs to the highest live name that binds it. Chords and gated wheels take it only while held."""
        sides = bound_sides(binding, self.slots)
        gated_wheel = isinstance(binding, Analog) and binding.gate and sides and sides[0].channel in WHEELS
        only_while_held = gated_wheel or (isinstance(binding, Binding) and binding.modifiers)
        if not isinstance(binding, Binding):
            self.gate(binding.requires)
        for side in sides:
            if binding.parts:  # followed even while the name is dead, so that the order of presses is kept
                self._threshold(side)
            control = self.control(side)
            if control.bound[-1:] != [name]:
                control.bound.append(name)
            if owner and not only_while_held and (control.claimant is None or owner.rank > control.claimant.rank):
                control.claimant = owner

    def may_read(self, side: Side, owner: Owner) -> bool:
        claimant = self.control(side).claimant
        return claimant is None or owner.rank >= claimant.rank

    def _add_routes(
        self, name: str, owner: Owner, binding: Binding, target: Target, resumes: bool, only: Sequence[Side] = ()
    ) -> list[Route]:
        on = 1.0 if binding.source in WHEEL_SIGNS else binding.threshold
        modifiers = self.gate(binding.modifiers)
        added = []
        for side in only or sides_of(binding.source, self.slots):
            if not self.may_read(side, owner):
                continue
            threshold, control = self._threshold(side, on), self.control(side)
            key = (target, threshold, binding.modifiers)
            if key not in self.routes:
                route = Route(name, owner, threshold, target, target.is_action, resumes, binding.modifiers, modifiers)
                self.routes[key] = route
                control.routes.append(route)
                for group in modifiers:
                    for modifier in group:
                        self.dependents_of(modifier.channel).controls[control] = None
                added.append(route)
        return added

    def join_key(self, name: str, place: object, owner: Owner, source: Source, key: Target) -> None:
        """Lead a source to the `key` that is now at this `place` in an axis."""
        if (name, place) not in self._key_routes:
            self._key_routes[name, place] = self._add_routes(name, owner, Binding(source), key, resumes=True)
            for route in self._key_routes[name, place]:
                route.silencers = self.chords_over(route.threshold.side, owner)
        for route in self._key_routes[name, place]:
            route.target = key

    def _action(self, action: Action, bindings: Sequence[AnyBinding], owner: Owner) -> None:
        name = action.name
        target = self.actions[name] = self._shared.actions.setdefault(name, ActionTarget(name, self.buffers))
        analog: list[Route] = []
        for binding in bindings:
            assert isinstance(binding, Binding)
            if binding.press is Press.HOLD:
                routes = self._add_routes(name, owner, binding, target, action.resume)
                analog += [route for route in routes if has_strength(route.threshold.channel)]
                continue
            for side in sides_of(binding.source, self.slots):
                if self.may_read(side, owner):
                    self._style(action, owner, binding, side)
        if analog:
            self._strengths[name] = (bindings[0], analog)

    def _style(self, action: Action, owner: Owner, binding: Binding, side: Side) -> None:
        """An action's toggles are one toggle, and so are its turbos. The rest count one control's presses."""
        kind = STYLES[binding.press]
        key = (action.name, binding.press, (physical(side), binding.modifiers) if issubclass(kind, Counting) else None)
        styled = self.styled.setdefault(key, kind(self.actions[action.name], self.clock, self._shared.timing))
        routes = self._add_routes(action.name, owner, binding, styled, action.resume, [side])
        self._style_routes.setdefault(key, []).extend(routes)

    def _rank_chords(self, control: Control) -> None:
        if chords := [route for route in control.routes if route.modifiers]:
            for route in control.routes:
                route.silencers = tuple(chord for chord in chords if _silences(chord, route))

    def chords_over(self, side: Side, owner: Owner) -> tuple[Route, ...]:
        return tuple(route for route in self.control(side).routes if route.modifiers and route.owner.rank >= owner.rank)


def _silences(chord: Route, other: Route) -> bool:
    if chord.owner.rank != other.owner.rank:
        return chord.owner.rank > other.owner.rank
    held = {threshold for group in chord.modifiers for threshold in group}
    return len(chord.modifiers) > len(other.modifiers) and all(held.intersection(group) for group in other.modifiers)


def _compile_axis(
    tables: Tables, entry: Axis1 | Axis2, bindings: Sequence[AnyBinding], owner: Owner, old: AxisState | None
) -> AxisState:
    two_d = isinstance(entry, Axis2)
    axis = old if old and old.two_d == two_d else AxisState(entry.name, two_d, tables.buffers)
    axis.smoothing, axis.filtered, axis.cursor = entry.smoothing, [], None
    axis.sums_by = _socds(entry) if isinstance(entry, Axis2) and entry.combine is Combine.SUM else None
    builder = _AxisBuilder(tables, axis, entry, owner)
    for binding in dict.fromkeys(bindings):
        assert not isinstance(binding, Binding)
        builder.add(binding)
    if axis.cursor:
        axis.filtered.append(axis.cursor)
        axis.cursor.moved()  # either may have, under a menu
    return axis


class _AxisBuilder:
    """Gives an axis a feed for each binding, joined to the channels that it reads."""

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
            case Cursor():
                sides = [sides_of(source, ()) for source in binding.sources]
                self._axis.cursor = self._read(binding, CursorFeed(tables.values, tables.aim, self._axis), sides)
            case MouseMotion():
                self._travel(binding, TravelFeed(_scale(binding), True, binding.rate, self._axis), binding.sources)

    def _analog(self, binding: Analog) -> None:
        tables, source = self._tables, binding.source
        scale = -binding.sensitivity if binding.invert else binding.sensitivity
        sides = sides_of(source, tables.slots)
        if isinstance(sides[0].channel, MouseAxis):
            scale *= WHEEL_SIGNS[source] if isinstance(source, MouseButton) else 1
            self._travel(binding, TravelFeed((scale, 0.0), False, False, self._axis), [source])
        elif isinstance(source, Pointer):
            self._read(binding, PointerFeed(tables.values, (scale, 0.0)), [sides])
        elif is_analog(sides[0].channel):
            weight = -1 if isinstance(source, Pad) and isinstance(source.ctrl, AxisMinus) else 1
            for channel in dict.fromkeys(channel for channel, _ in sides):
                feed = AnalogFeed(tables.values, (scale, 0.0), binding.deadzone, binding.curve)
                self._read(binding, feed, [[side for side in sides if side.channel == channel]], channel, weight)
        else:
            self._keys(binding, KeysFeed(self._socds, None, scale, self._axis), [None, source])

    def _adopt(self, binding: AnyBinding, new: F, variant: object = None) -> F:
        """The binding's feed from before the switch, with its taps and travel, or else the new one."""
        key = (binding, self._socds, variant)
        old = self._old_feeds.get(key)
        feed = self._axis.feeds[key] = old if isinstance(old, type(new)) else new
        if feed is new and len(self._old_order) >= len(self._axis.feeds):
            (before, *_), replaced = self._old_order[len(self._axis.feeds) - 1]
            if before and before not in self._bindings and type(before) is type(binding):
                feed.inherit(replaced, _kept(before, binding))
        feed.gate = self._tables.gate(binding.requires)
        self._follow(feed.gate)
        return feed

    def _follow(self, gate: Gate) -> None:
        for group in gate:
            for threshold in group:
                self._tables.dependents_of(threshold.channel).axes[self._axis] = None

    def _keys(self, binding: AnyBinding, feed: KeysFeed, sources: Sequence[Source | None]) -> None:
        keys = self._adopt(binding, feed).keys
        for index, source in enumerate(sources):
            if source is not None:
                self._tables.join_key(self._axis.name, (len(self._axis.feeds), index), self._owner, source, keys[index])

    def _read(
        self,
        binding: AnyBinding,
        feed: A,
        components: list[list[Side]],
        variant: object = None,
        weight: int = 1,
    ) -> A:
        tables, feed = self._tables, self._adopt(binding, feed, variant)
        feed.sides = ([], [])
        for readable, sides in zip(feed.sides, components, strict=False):
            for side in sides:
                if tables.may_read(side, self._owner):
                    chords = tables.chords_over(side, self._owner)
                    readable.append(AnalogSide(side.channel, side.sign, weight, chords))
                    tables.dependents_of(side.channel).axes[self._axis] = None
                    for chord in chords:
                        self._follow(chord.modifiers)
        if isinstance(feed, StickFeed) and isinstance(binding, Stick) and binding.snap_back:
            self._axis.filtered.append(feed)
            feed.moved()  # it may have been held through a menu
        return feed

    def _travel(self, binding: AnyBinding, feed: TravelFeed, sources: Sequence[Source]) -> None:
        feed = self._adopt(binding, feed)
        feed.rank = self._owner.rank
        for source in sources:
            for side in sides_of(source, ()):
                if self._tables.may_read(side, self._owner):
                    self._tables.control(side).travel_feeds.append(feed)


def _kept(before: AnyBinding, after: AnyBinding) -> list[tuple[int, int]]:
    if after.parts:
        return [DIRECTIONS[part] for part, source in after.parts.items() if before.parts[part] == source]
    return list(DIRECTIONS.values()) if before.sources == after.sources else []


def _scale(binding: Stick | MouseMotion) -> tuple[float, float]:
    scale, invert_x = binding.sensitivity, isinstance(binding, Stick) and binding.invert_x
    return -scale if invert_x else scale, -scale if binding.invert_y else scale


def _socds(entry: Axis1 | Axis2) -> tuple[Socd, Socd]:
    return entry.socd, (isinstance(entry, Axis2) and entry.socd_y) or entry.socd
