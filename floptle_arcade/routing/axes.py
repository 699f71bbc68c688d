"""An axis's value for one pass: the strongest of its feeds or their sum, smoothed."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

from floptle_arcade.maps.bindings import AnyBinding
from floptle_arcade.maps.entries import Socd
from floptle_arcade.routing.edges import FRAME, EdgeBuffer
from floptle_arcade.routing.feeds import ZERO, AnalogFeed, Feed, PointerFeed, StickFeed, TravelFeed, Vector

# `combine: Sum`: an axis's bindings add up, then SOCD settles opposites, then the result is kept to the disk.


def summed(values: Mapping[Feed, Vector], socds: tuple[Socd, Socd]) -> Vector:
    """The disk grows to the longest binding's own length, or sensitivity and accel would do nothing."""
    radius = max([1.0, *(math.hypot(*value) for value in values.values())])
    pushes = [push for feed, value in values.items() for push in feed.pushes(value)]
    x, y = (
        _settled([(amount, serial) for own, amount, serial in pushes if own == component], socd, radius)
        for component, socd in enumerate(socds)
    )
    shrink = radius / max(radius, math.hypot(x, y))
    return x * shrink, y * shrink


def _settled(pushes: list[tuple[float, int]], socd: Socd, radius: float) -> float:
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


_TIE = 1e-6
_SETTLED = 1e-5


def _strongest(vectors: Iterable[Vector]) -> Vector:
    best, best_length = ZERO, 0.0
    for vector in vectors:
        length = math.hypot(*vector)
        if length > best_length + _TIE or not best_length:
            best, best_length = vector, length
    return best


def _towards(start: Vector, target: Vector, share: float) -> Vector:
    x, y = start[0] + (target[0] - start[0]) * share, start[1] + (target[1] - start[1]) * share
    return target if abs(target[0] - x) + abs(target[1] - y) < _SETTLED else (x, y)


class AxisState:
    def __init__(self, name: str, two_d: bool, buffers: tuple[EdgeBuffer, EdgeBuffer]) -> None:
        self.name = name
        self.two_d = two_d
        self.smoothing = 0.0
        self.sums_by: tuple[Socd, Socd] | None = None
        self.filtered: list[StickFeed] = []  # they must see every move, and not only the last before a pass
        self.feeds: dict[tuple[AnyBinding, object, object], Feed] = {}  # by binding and variant, in the map's order
        self.passing = False  # the last read will not hold, so the next pass must read again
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

    def struck(self, component: int, sign: int, serial: int) -> None:
        self._buffers[FRAME].strike(self.name, component, sign, serial)

    def read(self, domain: int, dt: float) -> tuple[Vector, Vector, Vector]:
        """The value; and the same input split into mouse travel, and the strongest of the rest."""
        values, offsets, velocities = [], [], []
        place = None
        self.passing = False
        for feed in self.feeds.values():
            values.append(value := feed.read(domain, dt))
            self.passing |= feed.passing
            if isinstance(feed, TravelFeed):
                offsets.append(feed.offset)
            else:
                velocities.append(value)
                if place is None and isinstance(feed, PointerFeed) and feed.has_a_place():
                    place = value if abs(value[0]) > 1e-300 else ZERO
        if self.sums_by:
            read = dict(zip(self.feeds.values(), values, strict=True))
            travel = [read.pop(feed) for feed in list(read) if isinstance(feed, TravelFeed)]
            velocities = [summed(read, self.sums_by)]
            values = travel + velocities
        if place is not None:
            result = (place, ZERO, place)
        elif offsets:
            result = (_strongest(values), _strongest(offsets), _strongest(velocities))
        else:
            result = (value := _strongest(values), ZERO, value)
        return self._smooth(domain, dt, *result) if self.smoothing else result

    def _smooth(
        self, domain: int, dt: float, value: Vector, offset: Vector, velocity: Vector
    ) -> tuple[Vector, Vector, Vector]:
        share = -math.expm1(-dt / self.smoothing)
        old_value, owed, old_velocity = self.smoothed[domain]
        owed = (owed[0] + offset[0], owed[1] + offset[1])  # travel is paid out late, but in full
        paid = _towards(ZERO, owed, share)
        state = (
            _towards(old_value, value, share),
            (owed[0] - paid[0], owed[1] - paid[1]),
            _towards(old_velocity, velocity, share),
        )
        self.smoothed[domain] = state
        self.passing |= state != (value, ZERO, velocity) or paid != ZERO
        return state[0], paid, state[2]
