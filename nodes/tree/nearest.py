"""Which target a targeter should have: the nearest in reach, with a lean towards the one that it had."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any

from floptle_arcade.errors import brief
from floptle_arcade.nodes.tree.state import NodeState


def body_of(state: NodeState) -> NodeState:
    """The node whose position stands for this one's: itself, or its nearest ancestor that has one."""
    for each in state.lineage():
        if hasattr(each.node, "position"):
            return each
    raise TypeError(
        f"This {type(state.node).__name__} has no position to measure from. Mix it into a sprite, add it as a child "
        "of one, or set its position = (x, y)."
    )


def nearest(
    targeter: Any,
    here: tuple[float, float],
    bodies: Mapping[NodeState, Any],
    favourite: NodeState | None,
    allows: Callable[[NodeState], bool],
) -> NodeState | None:
    reach, margin, distance = _pixels(targeter, "reach"), _pixels(targeter, "margin"), math.dist
    near = [(away, target) for target, body in bodies.items() if (away := distance(here, body.position)) <= reach]
    near.sort(key=lambda each: each[0])
    away, best = next((each for each in near if allows(each[1])), (math.inf, None))
    if favourite is None or favourite is best or favourite not in bodies:
        return best
    place = bodies[favourite].position
    if distance(here, place) > reach + margin or not allows(favourite):
        return best
    if best is None:
        return favourite
    lean = min(margin, distance(place, bodies[best].position) / 2)  # or of two that are close, one could never win
    return best if away < distance(here, place) - lean else favourite


def _pixels(targeter: Any, setting: str) -> float:
    value = getattr(targeter, setting)
    if not isinstance(value, (int, float)) or not value >= 0:
        raise ValueError(
            f"{type(targeter).__name__}.{setting} must be a number of pixels, 0 or more, not {brief(value)}."
        )
    return value
