"""Rules most sprites out of a hit test, before arcade's exact one, which is slow."""

from __future__ import annotations

import sys
from typing import Any


def is_plain_sprite(node: Any) -> bool:
    """Is its `collides_with_point` arcade's own, which goes by the hit box?"""
    arcade = sys.modules.get("arcade")  # not imported here, since a server has no need of it
    collides = getattr(getattr(node, "collides_with_point", None), "__func__", None)
    return arcade is not None and collides is arcade.BasicSprite.collides_with_point


def is_out_of_bounds(sprite: Any, x: float, y: float) -> bool:
    """Is the whole hit box above the point, or below it, or to one side?"""
    corners = sprite.hit_box.get_adjusted_points()
    if not corners:
        return True
    first_x, first_y = corners[0]
    for _, corner_y in corners:
        if (corner_y <= y) if first_y > y else (corner_y >= y):
            break
    else:
        return True
    return all(each > x if first_x > x else each < x for each, _ in corners)
