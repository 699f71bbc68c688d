"""An axis's value for one pass.

Each binding of an axis has a *feed*, which turns keys, a stick, the pointer or mouse travel into a vector. A 1D axis
uses x alone. The axis takes the strongest of its feeds or their sum, and smooths it.

An axis is read only after a change has put it in a domain's buffer. Some values do not last until the next change: a
tap that is already over, travel, smoothing on its way. Those mark the axis `transient`, so that the next pass reads it
again. Feeds keep taps and travel for each domain apart, so ticks and frames each get all of them.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import attrs

from floptle_arcade.maps.bindings import Accel, AnyBinding, Curve, Stick
from floptle_arcade.maps.entries import Socd
from floptle_arcade.maps.sources import MouseAxis
from floptle_arcade.routing.channels import AT_REST, Channel
from floptle_arcade.routing.clock import AlarmClock
from floptle_arcade.routing.edges import ACTIVE, FRAME, EdgeBuffer, Gate, Route, Target, is_open
from floptle_arcade.routing.styles import Long

Vector = tuple[float, float]
ZERO: Vector = (0.0, 0.0)
_Contribution = tuple[int, float, int]  # a component, an amount, and the serial of its press

NUDGE = 0.01  # of half the window: a cursor that moves less is a bumped desk

_TIE = 1e-6
_SETTLED = 1e-5
_DIAGONAL = math.sqrt(0.5)
_SOCD_WINNERS = {Socd.NEUTRAL: 0, Socd.POSITIVE: 1, Socd.NEGATIVE: -1}
_FLICKED = 0.5  # a tilt from which a stick can rebound
_DELIBERATE = 0.85  # further than a spring throws it
_REBOUND_SECONDS = 0.1
# A snapped diagonal is steeper than 45 degrees by this fraction: too little to see, finer than any stick can report,
# and enough to outlast the wire's rounding. So a peer, who has the value and not the binding, knows it was snapped.
_SKEW = 2**-21


class AxisState:
    def __init__(self, name: str, two_d: bool, buffers: tuple[EdgeBuffer, EdgeBuffer]) -> None:
        self.name = name
        self.two_d = two_d
        self.smoothing = 0.0
        self.sums_by: tuple[Socd, Socd] | None = None
        self.cursor: CursorFeed | None = None
        self.filtered: list[StickFeed | CursorFeed] = []  # they must see every move, not only a pass's last
        self.feeds: dict[tuple[AnyBinding | None, object, object], Feed] = {}  # by binding and variant, in order
        self.transient = False  # the last read will not hold, so the next pass must read again
        self._buffers = buffers
        self.smoothed = [(ZERO, ZERO, ZERO), (ZERO, ZERO, ZERO)]

    def changed(self) -> None:
        tick, frame = self._buffers
        tick.axes[self.name] = frame.axes[self.name] = self
        for feed in self.filtered:
            feed.moved()

    def after_switch(self) -> AxisState:
        """The axis for its new owner: with no taps or travel, but with a smoothed stick where it was."""
        axis = AxisState(self.name, self.two_d, self._buffers)
        axis.smoothed = [(velocity, ZERO, velocity) for _, _, velocity in self.smoothed]
        return axis

    def steady(self) -> Vector:
        return _strongest(feed.steady() for feed in self.feeds.values())

    def tilts(self) -> dict[object, Vector]:
        """Where each of its sticks is."""
        return {key: feed.steady() for key, feed in self.feeds.items() if isinstance(feed, AnalogFeed)}

    def key_pressed(self, component: int, sign: int, serial: int) -> None:
        self._buffers[FRAME].add_axis_press(self.name, component, sign, serial)

    def read(self, domain: int, dt: float) -> tuple[Vector, Vector, Vector]:
        """The value; and the same input split into mouse travel, and the strongest of the rest."""
        values, offsets, velocities = [], [], []
        place = None
        self.transient = False
        for feed in self.feeds.values():
            values.append(value := feed.read(domain, dt))
            self.transient |= feed.transient
            if isinstance(feed, TravelFeed):
                offsets.append(feed.offset)
            else:
                velocities.append(value)
                if place is None and isinstance(feed, PointerFeed) and feed.has_a_place():
                    place = value if abs(value[0]) > 1e-300 else ZERO
        if self.sums_by:
            read = dict(zip(self.feeds.values(), values, strict=True))
            travel = [read.pop(feed) for feed in list(read) if isinstance(feed, TravelFeed)]
            velocities = [_summed(read, self.sums_by)]
            values = travel + velocities
        if self.cursor and self.cursor.speaks():
            place = self.cursor.aimed
        if place is not None:
            result = (place, ZERO, place)
        elif offsets:
            result = (_strongest(values), _strongest(offsets), _strongest(velocities))
        else:
            result = (value := _strongest(values), ZERO, value)
        return self._smooth(domain, dt, *result) if self.smoothing else result

    def unread(self, domain: int) -> None:
        """Put back the taps and travel that the last read took."""
        for feed in self.feeds.values():
            feed.unread(domain)

    def forget(self, domain: int) -> None:
        """Drop the taps and travel that wait for this domain."""
        for feed in self.feeds.values():
            feed.read(domain, 1e-12)

    def _smooth(
        self, domain: int, dt: float, value: Vector, offset: Vector, velocity: Vector
    ) -> tuple[Vector, Vector, Vector]:
        fraction = -math.expm1(-dt / self.smoothing)
        old_value, owed, old_velocity = self.smoothed[domain]
        owed = (owed[0] + offset[0], owed[1] + offset[1])  # travel is paid out late, but in full
        paid = _towards(ZERO, owed, fraction)
        state = (
            _towards(old_value, value, fraction),
            (owed[0] - paid[0], owed[1] - paid[1]),
            _towards(old_velocity, velocity, fraction),
        )
        self.smoothed[domain] = state
        self.transient |= state != (value, ZERO, velocity) or paid != ZERO
        return state[0], paid, state[2]


class Feed:
    """`scale` is the sensitivity of each component, negative when inverted."""

    def __init__(self, scale: Vector) -> None:
        self.scale = scale
        self.gate: Gate = ()
        self.transient = False  # the last read will not hold, so the next pass must read again

    def steady(self) -> Vector:
        """The value that holds now, without taps or travel."""
        return ZERO

    def read(self, domain: int, dt: float) -> Vector:
        return self.steady()

    def pushes(self, value: Vector) -> list[_Contribution]:
        """What the value that was just read is made of, before SOCD."""
        return [(component, amount, 0) for component, amount in enumerate(value) if amount]

    def unread(self, domain: int) -> None:
        """Put back the taps and travel that the last read took."""

    def inherit(self, old: Feed, kept: Collection[tuple[int, int]]) -> None:
        """Take the taps and travel of the feed that an edit replaces, for each (component, sign) that it `kept`."""


class _AxisKey(Target):
    __slots__ = ("_component", "_feed", "_sign", "serial")

    def __init__(self, feed: KeysFeed, component: int, sign: int) -> None:
        super().__init__()
        self._feed, self._component, self._sign = feed, component, sign
        self.serial = 0

    def go_down(self, serial: int, by_press: bool) -> None:
        feed = self._feed
        if not any(key.down for key in feed.keys):
            feed.held_secs = [0.0, 0.0]
        self.down = True
        self.serial = serial
        if by_press and (not feed.gate or is_open(feed.gate)):
            for taps in feed.taps:
                taps[self._component] = self._sign
            feed.axis.key_pressed(self._component, self._sign, serial)
        feed.axis.changed()

    def go_up(self, interrupted: bool) -> None:
        self.down = False
        if interrupted:
            for taps in self._feed.taps:
                taps[self._component] = 0
        self._feed.axis.changed()


class KeysFeed(Feed):
    def __init__(self, socds: tuple[Socd, Socd], accel: Accel | None, scale: float, axis: AxisState) -> None:
        super().__init__((scale, scale))
        self.axis = axis
        self.keys = [_AxisKey(self, component, sign) for component in (0, 1) for sign in (-1, 1)]
        self.taps = [[0, 0], [0, 0]]  # per domain and component: the sign last pressed
        self.held_secs = [0.0, 0.0]
        self._socds, self._accel = socds, accel
        self._taken = [0, 0]  # the taps that the last read took
        self._previous = [ZERO, ZERO]

    def steady(self) -> Vector:
        return self._vector([0, 0])

    def read(self, domain: int, dt: float) -> Vector:
        taps = self._taken = self.taps[domain]
        self.taps[domain] = [0, 0]
        self.transient = any(taps)
        x, y = self._vector(taps)
        if self._accel is None:
            return x, y
        before_x, before_y = self._previous[domain]
        self._previous[domain] = (x, y)
        reversed_ = x * before_x + y * before_y < 0
        held = self.held_secs[domain] = (0.0 if reversed_ else self.held_secs[domain]) + dt if x or y else 0.0
        if held >= self._accel.after - 1e-9:
            return x * self._accel.factor, y * self._accel.factor
        self.transient = self.transient or bool(x or y)
        return x, y

    def pushes(self, value: Vector) -> list[_Contribution]:
        pushes, length = [], math.hypot(*value) or 1.0
        for component, tapped in enumerate(self._taken):
            keys = dict(zip((-1, 1), self.keys[2 * component :], strict=False))
            signs = [sign for sign, key in keys.items() if key.down] or [tapped] * bool(tapped)
            pushes += [(component, sign * length, keys[sign].serial) for sign in signs]
        return pushes

    def unread(self, domain: int) -> None:
        self.taps[domain] = [new or old for new, old in zip(self.taps[domain], self._taken, strict=True)]

    def inherit(self, old: Feed, kept: Collection[tuple[int, int]]) -> None:
        if isinstance(old, KeysFeed):
            self.taps = [
                [sign * ((component, sign) in kept) for component, sign in enumerate(taps)] for taps in old.taps
            ]

    def _vector(self, taps: list[int]) -> Vector:
        left, right, down, up = self.keys
        if self.gate and not is_open(self.gate):
            x, y = taps
        else:
            x, y = self._sign(left, right, taps[0], 0), self._sign(down, up, taps[1], 1)
        length = self.scale[0] * _DIAGONAL if x and y else self.scale[0]
        return x * length, y * length

    def _sign(self, minus: _AxisKey, plus: _AxisKey, tapped: int, component: int) -> int:
        if minus.down and plus.down:
            return _SOCD_WINNERS.get(self._socds[component], 1 if plus.serial > minus.serial else -1)
        return 1 if plus.down else -1 if minus.down else tapped


@attrs.frozen
class AnalogSide:
    """One side of a channel, which a component may read unless one of these chords holds it."""

    channel: Channel
    sign: int
    weight: int  # -1 reads the lower half of an axis as a positive amount
    chords: tuple[Route, ...]


class AnalogFeed(Feed):
    def __init__(self, values: Mapping[Channel, float], scale: Vector, deadzone: float, curve: Curve) -> None:
        super().__init__(scale)
        self.sides: tuple[list[AnalogSide], list[AnalogSide]] = ([], [])
        self._values, self._deadzone, self._curve = values, deadzone, curve

    def steady(self) -> Vector:
        if self.gate and not is_open(self.gate):
            return ZERO
        x, y = self._tilt()
        length = math.hypot(x, y)
        if length <= self._deadzone or self._deadzone == 1:
            return ZERO
        strength = min(1.0, (length - self._deadzone) / (1 - self._deadzone))
        if self._curve is Curve.EXPO:
            strength *= strength
        return x / length * strength * self.scale[0], y / length * strength * self.scale[1]

    def _tilt(self) -> Vector:
        return self._component(self.sides[0]), self._component(self.sides[1])

    def _component(self, sides: list[AnalogSide]) -> float:
        for side in sides:
            value = self._values.get(side.channel, 0.0)
            if value * side.sign > 0 and not (side.chords and any(chord.is_armed() for chord in side.chords)):
                return value * side.weight
        return 0.0


class StickFeed(AnalogFeed):
    def __init__(self, values: Mapping[Channel, float], scale: Vector, stick: Stick, clock: AlarmClock) -> None:
        super().__init__(values, scale, stick.deadzone, stick.curve)
        self._snap = stick.snap
        self._rebound = _Rebound(clock) if stick.snap_back else None

    def moved(self) -> None:
        if self._rebound:
            self._rebound.moved(*super()._tilt())

    def _tilt(self) -> Vector:
        x, y = super()._tilt()
        self.transient = self._rebound is not None and self._rebound.includes(x, y)
        return ZERO if self.transient else _snapped(x, y, self._snap) if self._snap else (x, y)


class PointerFeed(AnalogFeed):
    def __init__(self, values: Mapping[Channel, float], scale: Vector) -> None:
        super().__init__(values, scale, 0.0, Curve.LINEAR)

    def has_a_place(self) -> bool:
        return is_open(self.gate) and self._component(self.sides[0]) != 0


@attrs.define
class Aim:
    """What one player's `Cursor` bindings remember through a switch, for each axis."""

    way_to: Callable[[Vector], Vector] = lambda place: place  # the cursor, from whatever aims at it
    rests: dict[str, Vector] = attrs.Factory(dict)  # where the cursor was, while another binding has moved last
    others: dict[str, list[Vector]] = attrs.Factory(dict)


class CursorFeed(AnalogFeed):
    """The hero and the camera move under a still cursor too, so while it speaks it is read in every pass."""

    def __init__(self, values: Mapping[Channel, float], aim: Aim, axis: AxisState) -> None:
        super().__init__(values, (1.0, 1.0), 0.0, Curve.LINEAR)
        self.aimed = ZERO  # as of the last read
        self._aim, self._axis = aim, axis

    def moved(self) -> None:
        aim, name, place = self._aim, self._axis.name, self._tilt()
        others = [feed.steady() for feed in self._axis.feeds.values() if not isinstance(feed, CursorFeed)]
        before, aim.others[name] = aim.others.get(name, []), others
        if any(now not in (ZERO, was) for now, was in itertools.zip_longest(others, before[: len(others)])):
            aim.rests[name] = place if place != ZERO else (math.inf, math.inf)
        elif name in aim.rests and place != ZERO and math.dist(place, aim.rests[name]) >= NUDGE:
            del aim.rests[name]

    def speaks(self) -> bool:
        return self._axis.name not in self._aim.rests and self._tilt() != ZERO

    def steady(self) -> Vector:
        return self.aimed if self.speaks() else ZERO

    def read(self, domain: int, dt: float) -> Vector:
        self.transient = self.speaks()
        x, y = self._aim.way_to(self._tilt()) if self.transient else ZERO
        length = math.hypot(x, y)
        self.aimed = (x / length, y / length) if length > _TIE else ZERO
        return self.aimed


class TravelFeed(Feed):
    """Mouse motion or the wheel. `rate` divides the travel by the pass's time."""

    def __init__(self, scale: Vector, two_d: bool, rate: bool, axis: AxisState) -> None:
        super().__init__(scale)
        self.rank = 0
        self.offset = ZERO  # the travel that the last read took, scaled
        self._two_d, self._rate, self._axis = two_d, rate, axis
        self.buffered = [[0.0, 0.0], [0.0, 0.0]]
        self._taken = [0.0, 0.0]

    def add(self, axis: MouseAxis, amount: float) -> None:
        component = int(self._two_d and axis is MouseAxis.MOTION_Y)
        for buffered in self.buffered:
            buffered[component] += amount
        self._axis.changed()

    def inherit(self, old: Feed, kept: Collection[tuple[int, int]]) -> None:
        if isinstance(old, TravelFeed) and kept:
            self.buffered = old.buffered

    def read(self, domain: int, dt: float) -> Vector:
        x, y = self.buffered[domain]
        self.transient = bool(x or y)
        if self._rate and not dt:
            self.offset, self._taken = ZERO, [0.0, 0.0]
            return ZERO
        self._taken, self.buffered[domain] = self.buffered[domain], [0.0, 0.0]
        x, y = self.offset = (x * self.scale[0], y * self.scale[1])
        return (x / dt, y / dt) if self._rate else (x, y)

    def unread(self, domain: int) -> None:
        self.buffered[domain] = [new + old for new, old in zip(self.buffered[domain], self._taken, strict=True)]


class StrengthFeed(Feed):
    """How far an action's triggers and sticks are pulled. It travels as an axis that has the action's name.

    It reads 0 when `pressed` says it all, so that a full pull and a key are the same input.
    """

    def __init__(self, values: Mapping[Channel, float], routes: Sequence[Route]) -> None:
        super().__init__((1.0, 1.0))
        self._values, self._routes = values, routes

    def read(self, domain: int, dt: float) -> Vector:
        strengths = {
            route: strength
            for route in self._routes
            if (strength := self._values.get(route.threshold.channel, 0.0) * route.threshold.sign) >= AT_REST
            or route.state is ACTIVE
        }
        self.transient = any(
            strength < 1 for strength in strengths.values()
        )  # a key may join in, and would not tell us
        if self._routes[0].target.count > sum(route.state is ACTIVE for route in strengths):
            return 0.0, 0.0
        free = (strength for route, strength in strengths.items() if route.is_armed() and not route.is_silenced())
        return max(free, default=0.0) % 1, 0.0


class HoldFeed(Feed):
    """How far an action's Long bindings have got. It travels as a strength below 0, so every reader has it.

    It reads -1 in the pass in which one went down, even if that is up again.
    """

    def __init__(self, styles: Sequence[Long]) -> None:
        super().__init__((1.0, 1.0))
        self._styles = styles
        self._seen = [sum(style.completed for style in styles)] * 2
        self._before = self._seen.copy()

    def read(self, domain: int, dt: float) -> Vector:
        before = self._before[domain] = self._seen[domain]
        self._seen[domain] = sum(style.completed for style in self._styles)
        progress = 1.0 if before != self._seen[domain] else max(style.progress() for style in self._styles)
        self.transient = progress > 0 or any(style.down for style in self._styles)
        return -progress, 0.0

    def unread(self, domain: int) -> None:
        self._seen[domain] = self._before[domain]


def _strongest(vectors: Iterable[Vector]) -> Vector:
    best, best_length = ZERO, 0.0
    for vector in vectors:
        length = math.hypot(*vector)
        if length > best_length + _TIE or not best_length:
            best, best_length = vector, length
    return best


def _summed(values: Mapping[Feed, Vector], socds: tuple[Socd, Socd]) -> Vector:
    """`combine: Sum`: the bindings add up, then SOCD settles opposites, then the result is kept to a disk.

    The disk grows to the longest binding's own length, or sensitivity and accel would do nothing.
    """
    radius = max([1.0, *(math.hypot(*value) for value in values.values())])
    pushes = [push for feed, value in values.items() for push in feed.pushes(value)]
    x, y = (
        _after_socd([(amount, serial) for own, amount, serial in pushes if own == component], socd, radius)
        for component, socd in enumerate(socds)
    )
    shrink = radius / max(radius, math.hypot(x, y))
    return x * shrink, y * shrink


def _after_socd(pushes: list[tuple[float, int]], socd: Socd, radius: float) -> float:
    plus = min(radius, sum(amount for amount, _ in pushes if amount > 0))
    minus = max(-radius, sum(amount for amount, _ in pushes if amount < 0))
    match socd:
        case Socd.NEUTRAL:
            return plus + minus
        case Socd.POSITIVE:
            return plus or minus
        case Socd.NEGATIVE:
            return minus or plus
        case Socd.LAST_WINS:
            latest, _ = max(pushes, key=lambda push: push[1], default=(0, 0))
            return plus if latest > 0 else minus


def _towards(start: Vector, target: Vector, fraction: float) -> Vector:
    x, y = start[0] + (target[0] - start[0]) * fraction, start[1] + (target[1] - start[1]) * fraction
    return target if abs(target[0] - x) + abs(target[1] - y) < _SETTLED else (x, y)


def _snapped(x: float, y: float, directions: int) -> tuple[float, float]:
    """The same length, in the nearest of so many directions."""
    sector = math.tau / directions
    angle, length = round(math.atan2(y, x) / sector) * sector, math.hypot(x, y)
    x, y = round(math.cos(angle), 15) * length, round(math.sin(angle), 15) * length
    return (x * (1 - _SKEW / 2), y * (1 + _SKEW / 2)) if x and y else (x, y)


def is_snapped_diagonal(x: float, y: float) -> bool:
    """Did `_snapped` give this direction, whatever has scaled it since?"""
    return abs(abs(y) - abs(x) * (1 + _SKEW)) < abs(x) * _SKEW / 2


class _Rebound:
    """Knows when a stick that was let go is swinging past the centre."""

    def __init__(self, clock: AlarmClock) -> None:
        self._clock = clock
        self._way = (0.0, 0.0)  # in which it was last pushed
        self._let_go_at: float | None = -math.inf  # None while it is pushed
        # X and Y arrive one by one, so a diagonal that is let go seems at first to be pushed another way.
        self._way_before, self._turned_at = self._way, -math.inf

    def moved(self, x: float, y: float) -> None:
        now, was_pushed = self._clock.now, self._let_go_at is None
        if was_pushed and _along(self._way, x, y) < _FLICKED:
            self._let_go_at = now
        if (length := math.hypot(x, y)) >= _FLICKED and not self.includes(x, y):
            if now != self._turned_at:
                self._way_before, self._turned_at = self._way if was_pushed else (0.0, 0.0), now
            self._way, self._let_go_at = (x / length, y / length), None

    def includes(self, x: float, y: float) -> bool:
        if self._let_go_at is None or self._clock.now - self._let_go_at >= _REBOUND_SECONDS:
            return False
        ways = (self._way, self._way_before) if self._let_go_at == self._turned_at else (self._way,)
        return (length := math.hypot(x, y)) < _DELIBERATE and any(_along(way, x, y) < -length / 2 for way in ways)


def _along(way: tuple[float, float], x: float, y: float) -> float:
    return x * way[0] + y * way[1]
