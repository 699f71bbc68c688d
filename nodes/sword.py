"""A starter weapon."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable

import arcade
from arcade.types import Point2
from pyglet.math import Vec2

from floptle_arcade.nodes.tree.carrying import carrier_from, pose_of
from floptle_arcade.nodes.tree.node import InputNode

_BUFFER_TICKS = 10


class Sword(InputNode):
    """Add it to a sprite node, which carries it. It swings on Fire, and buffers a press for the next.

    It swings towards the parent's `facing`, or with none, to the parent's own right. `on_hit(target)` is called
    once a swing for each of `targets` that the blade passes.
    """

    local_position: Point2 | None = (0, 0)
    local_angle: float | None = 0
    reach = 70.0
    arc = 150.0
    swing_time = 0.22
    _node_keeps_pose = False
    _node_follows_parent = True
    _node_rolls_back = ("_Sword__progress", "_Sword__struck")

    def __init__(
        self, targets: Iterable[arcade.BasicSprite] = (), on_hit: Callable[[arcade.BasicSprite], object] | None = None
    ) -> None:
        self.targets = targets
        self.on_hit = on_hit
        self.__progress: float | None = None
        self.__struck: tuple[arcade.BasicSprite, ...] = ()

    @property
    def swinging(self) -> bool:
        """Is a swing under way?"""
        return self.__progress is not None

    def on_fixed_update(self, delta_time: float) -> None:
        if self.__progress is not None and self.__progress >= 1:
            self.__progress = None
        if self.__progress is None:
            if not self.input.consume("Fire", _BUFFER_TICKS):
                return
            self.__progress, self.__struck = 0.0, ()
        self.__progress = min(1.0, self.__progress + delta_time / self.swing_time)
        for target in list(self.targets):
            if target not in self.__struck and any(
                target.collides_with_point(self.__blade(part / 5)) for part in range(1, 6)
            ):
                self.__struck += (target,)
                if self.on_hit:
                    self.on_hit(target)

    def on_draw(self) -> None:
        if self.__progress is None:
            return
        for lag in (0.3, 0.2, 0.1):
            trail = (self.__blade(0.3), self.__blade(1, lag), self.__blade(1))
            arcade.draw_triangle_filled(*trail[0], *trail[1], *trail[2], (255, 255, 255, 60))
        arcade.draw_line(*self.__blade(0.2), *self.__blade(0.38), (122, 78, 44), 7)
        arcade.draw_line(*self.__blade(0.38), *self.__blade(1), (238, 243, 250), 6)

    def __blade(self, along: float, lag: float = 0.0) -> Vec2:
        if carrier_from(self._node.parent) is None:
            raise TypeError("A Sword needs a sprite to hold it: hero.add_child(Sword()).")
        x, y, angle, way, _ = pose_of(self._node)
        facing = Vec2(*getattr(self.parent, "facing", Vec2(way, 0).rotate(-math.radians(angle))))
        sweep = math.radians(self.arc) * (0.5 - max(0.0, (self.__progress or 0.0) - lag))
        return Vec2(x, y) + facing.rotate(sweep if facing.x >= 0 else -sweep) * self.reach * along
