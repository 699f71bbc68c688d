"""`combine: Sum`: an axis's bindings add up, then SOCD settles opposites, then the result is kept to the disk."""

from __future__ import annotations

import math
from collections.abc import Mapping

from floptle_arcade.maps.entries import Socd
from floptle_arcade.routing.feeds import Feed, Vector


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
