"""Moves a sprite among walls, by the boxes round their hit boxes."""

from __future__ import annotations

import math
from typing import Any

import arcade
from floptle_arcade.nodes.node import InputNode

_LONGEST_STEP = 8.0
_SKIN = 0.01


class Body(InputNode, arcade.Sprite):
    walls: arcade.SpriteList[Any] | None = None
    """What it cannot walk through."""

    def _slide(self, dx: float, dy: float) -> tuple[bool, bool]:
        """Move as far as the walls allow. Says whether one stopped it in x, and in y."""
        return self._along(0, dx), self._along(1, dy)

    def _along(self, axis: int, distance: float) -> bool:
        steps = math.ceil(abs(distance) / _LONGEST_STEP) if self.walls else 1
        front, back = (("right", "left"), ("top", "bottom"))[axis][:: 1 if distance > 0 else -1]
        for _ in range(steps):
            x, y = self.position
            self.position = (x, y + distance / steps) if axis else (x + distance / steps, y)
            if faces := [getattr(wall, back) for wall in self._touching()]:
                setattr(self, front, min(faces) - _SKIN if distance > 0 else max(faces) + _SKIN)
                return True
        return False

    def _touching(self) -> list[arcade.BasicSprite]:
        if not self.walls:
            return []
        grid = self.walls.spatial_hash
        left, right, bottom, top = self.left, self.right, self.bottom, self.top
        return [
            wall
            for wall in (grid.get_sprites_near_sprite(self) if grid else self.walls)
            if wall is not self and wall.left < right and wall.right > left and wall.bottom < top and wall.top > bottom
        ]
