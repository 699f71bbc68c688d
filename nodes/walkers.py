"""Starter characters, and how they move among walls.

Each is a Sprite, tuned by its class attributes, with speeds in pixels a second. Collisions go by the upright
rectangles round the hit boxes, along one axis at a time.
"""

from __future__ import annotations

import math
from typing import Any

import arcade
from pyglet.math import Vec2

from floptle_arcade.nodes.tree.node import InputNode

_Walls = arcade.SpriteList[Any] | None

_LONGEST_STEP = 8.0  # in pixels, so that nothing passes through a thin wall
_SKIN = 0.01  # the gap that is left at a wall


class _Walker(InputNode, arcade.Sprite):
    walls: _Walls = None
    """What it cannot walk through."""
    speed = 240.0
    sprint_factor = 1.6
    facing = Vec2(1.0, 0.0)
    """The way it last moved or points, of length 1."""
    motion = Vec2()
    """Its velocity in pixels a second."""


class TopDownWalker(_Walker):
    """Walks on Move, faster with Sprint."""

    def on_fixed_update(self, delta_time: float) -> None:
        move = self.input.axis2("Move")
        self.motion = move * _pace(self)
        if move.length():
            self.facing = move.normalize()
        _slide(self, self.walls, *(self.motion * delta_time))


class SteeringWalker(_Walker):
    """Steers on Turn or Move's x, and advances on Move's y, faster with Sprint. Its texture should point up."""

    turn_speed = 180.0
    """In degrees a second."""

    def on_fixed_update(self, delta_time: float) -> None:
        move, before = _squared(self.input.axis2("Move")), self.angle
        self.angle += max(-1.0, min(1.0, move.x + self.input.axis1("Turn"))) * self.turn_speed * delta_time
        if self.angle != before and _touching(self, self.walls):
            self.angle = before
        self.facing = Vec2(math.sin(self.radians), math.cos(self.radians))
        self.motion = self.facing * move.y * _pace(self)
        _slide(self, self.walls, *(self.motion * delta_time))


class PlatformerCharacter(_Walker):
    """Runs on Move and jumps on Jump, higher while it is held. It stands on `walls`, or with none, on y = 0."""

    speed = 320.0
    sprint_factor = 1.35
    acceleration = 3200.0
    gravity = 2400.0
    jump_speed = 920.0
    max_fall_speed = 1400.0
    short_hop_gravity = 2.8
    """How much harder gravity pulls on the way up once Jump is let go."""
    jump_buffer = 0.1
    """A Jump this many seconds before landing still counts."""
    coyote_time = 0.1
    """A Jump this many seconds after leaving a ledge still counts."""
    on_ground = False
    __airborne_secs = math.inf

    def on_fixed_update(self, delta_time: float) -> None:
        (run, rise), push = self.motion, _squared(self.input.axis2("Move")).x
        grip = self.acceleration * delta_time
        run += max(-grip, min(grip, push * _pace(self) - run))
        if push:
            self.facing = Vec2(math.copysign(1.0, push), 0.0)
        self.__airborne_secs = 0.0 if self.on_ground else self.__airborne_secs + delta_time
        within = 1 + round(self.jump_buffer / delta_time) if delta_time else 1
        if self.__airborne_secs <= self.coyote_time + 1e-9 and self.input.consume("Jump", within):
            rise, self.__airborne_secs = self.jump_speed, math.inf
        gravity = self.gravity * (self.short_hop_gravity if rise > 0 and not self.input.pressed("Jump") else 1)
        rise = max(rise - gravity * delta_time, -self.max_fall_speed)
        hit_wall, hit_floor_or_roof = _slide(self, self.walls, run * delta_time, rise * delta_time)
        if self.walls is None and self.bottom <= 0 and rise < 0:
            self.bottom, hit_floor_or_roof = 0, True
        self.on_ground = hit_floor_or_roof and rise < 0
        self.motion = Vec2(0.0 if hit_wall else run, 0.0 if hit_floor_or_roof else rise)


def _pace(walker: _Walker) -> float:
    return walker.speed * (walker.sprint_factor if walker.input.pressed("Sprint") else 1)


def _squared(move: Vec2) -> Vec2:
    """The round range stretched to a square, so that on a diagonal neither direction takes from the other."""
    longer = max(abs(move.x), abs(move.y))
    return move / longer * move.length() if longer else move


def _slide(body: arcade.Sprite, walls: _Walls, dx: float, dy: float) -> tuple[bool, bool]:
    """Move as far as the walls allow. Says whether one stopped it in x, and in y."""
    return _along(body, walls, 0, dx), _along(body, walls, 1, dy)


def _touching(body: arcade.Sprite, walls: _Walls) -> list[arcade.BasicSprite]:
    if not walls:
        return []
    left, right, bottom, top = body.left, body.right, body.bottom, body.top
    return [
        wall
        for wall in (walls.spatial_hash.get_sprites_near_sprite(body) if walls.spatial_hash else walls)
        if wall is not body and wall.left < right and wall.right > left and wall.bottom < top and wall.top > bottom
    ]


def _along(body: arcade.Sprite, walls: _Walls, axis: int, distance: float) -> bool:
    steps = math.ceil(abs(distance) / _LONGEST_STEP) if walls else 1
    front, back = (("right", "left"), ("top", "bottom"))[axis][:: 1 if distance > 0 else -1]
    # A wall that it is already in (it was placed there, or it turned) must not fling it to the far side.
    inside = _touching(body, walls) if distance else []
    for _ in range(steps):
        x, y = body.position
        body.position = (x, y + distance / steps) if axis else (x + distance / steps, y)
        met = [wall for wall in _touching(body, walls) if wall not in inside or _is_floor(body, wall, front)]
        if faces := [getattr(wall, back) for wall in met]:
            setattr(body, front, min(faces) - _SKIN if distance > 0 else max(faces) + _SKIN)
            return True
    return False


def _is_floor(body: arcade.Sprite, wall: arcade.BasicSprite, front: str) -> bool:
    """Feet that were placed a little too low stand up on it."""
    return front == "bottom" and wall.top < body.center_y
