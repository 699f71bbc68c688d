"""Moves a sprite among walls, by the boxes round their hit boxes."""

from __future__ import annotations

import math
from typing import Any

import arcade

Walls = arcade.SpriteList[Any] | None

_LONGEST_STEP = 8.0
_SKIN = 0.01


def slide(body: arcade.Sprite, walls: Walls, dx: float, dy: float) -> tuple[bool, bool]:
    """Move as far as the walls allow. Says whether one stopped it in x, and in y."""
    return _along(body, walls, 0, dx), _along(body, walls, 1, dy)


def touching(body: arcade.Sprite, walls: Walls) -> list[arcade.BasicSprite]:
    if not walls:
        return []
    left, right, bottom, top = body.left, body.right, body.bottom, body.top
    return [
        wall
        for wall in (walls.spatial_hash.get_sprites_near_sprite(body) if walls.spatial_hash else walls)
        if wall is not body and wall.left < right and wall.right > left and wall.bottom < top and wall.top > bottom
    ]


def _along(body: arcade.Sprite, walls: Walls, axis: int, distance: float) -> bool:
    steps = math.ceil(abs(distance) / _LONGEST_STEP) if walls else 1
    front, back = (("right", "left"), ("top", "bottom"))[axis][:: 1 if distance > 0 else -1]
    # A wall that it is already in (it was placed there, or it turned) must not fling it to the far side.
    inside = touching(body, walls) if distance else []
    for _ in range(steps):
        x, y = body.position
        body.position = (x, y + distance / steps) if axis else (x + distance / steps, y)
        met = [wall for wall in touching(body, walls) if wall not in inside or _is_floor(body, wall, front)]
        if faces := [getattr(wall, back) for wall in met]:
            setattr(body, front, min(faces) - _SKIN if distance > 0 else max(faces) + _SKIN)
            return True
    return False


def _is_floor(body: arcade.Sprite, wall: arcade.BasicSprite, front: str) -> bool:
    """Feet that were placed a little too low stand up on it."""
    return front == "bottom" and wall.top < body.center_y
