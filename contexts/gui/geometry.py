"""Which of some rectangles comes first, and which lies next in a direction."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

from arcade.types import Rect

from floptle_arcade.contexts.steps import Step

T = TypeVar("T")

_SIDEWAYS_COST = 2


def top_left(rects: Mapping[T, Rect]) -> T | None:
    """The leftmost of the top row, whose members need not be of one height."""
    top = max(rects.values(), key=lambda rect: rect.top, default=None)
    row = [each for each, rect in rects.items() if top and rect.top > top.y]
    return min(row, key=lambda each: (rects[each].left, -rects[each].top), default=next(iter(rects), None))


def next_towards(start: Rect, step: Step, rects: Mapping[T, Rect]) -> T | None:
    """The nearest, with a sideways offset counting double. Left and right keep to their row while there is one."""

    def cost(each: T) -> tuple[bool, float, float]:
        across, up = _gaps(start, rects[each])
        ahead, aside = (up, across) if step.down else (across, up)
        return not step.down and aside > 0, ahead + _SIDEWAYS_COST * aside, start.center.distance(rects[each].center)

    return min((each for each, rect in rects.items() if _is_ahead(start, rect, step)), key=cost, default=None)


def is_level(one: Rect, other: Rect) -> bool:
    return _gaps(one, other)[1] == 0


def _is_ahead(start: Rect, rect: Rect, step: Step) -> bool:
    """Neither's middle lies within the other's span, so a column of unequal widths has no left and right."""
    if step.down:
        return (start.y - rect.y) * step.down >= max(start.height, rect.height) / 2
    return (rect.x - start.x) * step.right >= max(start.width, rect.width) / 2


def _gaps(one: Rect, other: Rect) -> tuple[float, float]:
    """Rectangles that only touch are a pixel apart, so that a grid's diagonal neighbour is not in line."""
    return (
        max(0, max(one.left, other.left) - min(one.right, other.right) + 1),
        max(0, max(one.bottom, other.bottom) - min(one.top, other.top) + 1),
    )
