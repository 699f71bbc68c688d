"""Draws the stage and the fighters from the bout, and changes none of it."""

from __future__ import annotations

import functools
import math

import arcade
from arcade.types import LBWH, XYWH
from PIL import Image, ImageOps
from pyglet.math import Vec2

from floptle_arcade import InputNode
from floptle_arcade.demos.fighter.arena import Arena
from floptle_arcade.demos.fighter.state import MOVES, SHOTS, STAGE_WIDTH, Body

FLOOR = 120
COLORS = ((74, 200, 255), (255, 170, 60))

_GOLD = (255, 226, 110)
_SKIN, _CLOTH, _SHADE = (246, 205, 166), (240, 243, 250), (176, 184, 208)
# Hip, neck, front hand, back hand, front foot, back foot: for a fighter facing right.
_POSES = {
    "stand": ((0, 82), (8, 146), (52, 138), (32, 120), (30, 8), (-32, 8)),
    "crouch": ((-8, 38), (12, 94), (52, 92), (36, 74), (32, 8), (-36, 8)),
    "jump": ((0, 76), (10, 138), (44, 146), (-24, 126), (28, 36), (-20, 26)),
    "block": ((-8, 80), (-12, 142), (22, 170), (22, 142), (26, 8), (-40, 8)),
    "low block": ((-12, 38), (-6, 94), (26, 122), (28, 94), (30, 8), (-40, 8)),
    "hurt": ((-6, 80), (-36, 134), (10, 116), (-66, 100), (30, 10), (-30, 8)),
    "down": ((-20, 18), (-82, 20), (-50, 10), (-140, 10), (58, 8), (40, 10)),
    "light": ((8, 82), (30, 144), (104, 142), (44, 122), (36, 8), (-32, 8)),
    "heavy": ((26, 90), (-8, 144), (26, 140), (-42, 116), (122, 130), (12, 8)),
    "low light": ((0, 38), (28, 92), (100, 86), (44, 72), (36, 8), (-36, 8)),
    "sweep": ((34, 30), (0, 78), (34, 76), (-28, 12), (134, 12), (-6, 8)),
    "air kick": ((0, 74), (-18, 134), (22, 140), (-54, 120), (76, 20), (-14, 36)),
    "fireball": ((4, 74), (28, 132), (92, 128), (88, 108), (46, 8), (-52, 8)),
    "uppercut": ((4, 86), (16, 150), (46, 222), (-12, 112), (34, 50), (-8, 4)),
    "rush": ((6, 72), (48, 120), (112, 116), (4, 100), (50, 8), (-62, 14)),
    "throw": ((10, 78), (34, 138), (96, 150), (90, 116), (44, 8), (-40, 8)),
    "super": ((0, 66), (30, 122), (98, 138), (96, 96), (56, 8), (-64, 8)),
    "dash": ((0, 72), (34, 126), (66, 112), (-8, 100), (44, 8), (-56, 20)),
    "backdash": ((0, 82), (-16, 144), (28, 140), (12, 118), (46, 22), (-34, 8)),
}


def _pose(body: Body) -> list[Vec2]:
    name, move = "low block" if body.doing == "block" and body.crouching else body.doing, MOVES.get(body.doing)
    if move and not move.startup - 3 <= body.ticks < move.length - move.recovery // 2:
        name = "jump" if body.y else "crouch" if body.crouching else "stand"
    joints = [Vec2(*joint) for joint in _POSES.get(name.removeprefix("EX "), _POSES["stand"])]
    if name == "walk":
        swing = Vec2(math.sin(body.x / 16) * 20, 0)
        joints[4:] = joints[4] - swing, joints[5] + swing
    return joints


@functools.cache
def _sky() -> list[arcade.Texture]:
    folder = ":resources:images/miami_synth_parallax/layers"
    return [arcade.load_texture(f"{folder}/{name}.png") for name in ("back", "buildings")]


@functools.cache
def _disc() -> arcade.Texture:
    disc = Image.new("RGBA", (160, 160), "white")  # white where it is clear too, or its edge is drawn dark
    disc.putalpha(ImageOps.scale(arcade.make_circle_texture(640, arcade.color.WHITE).image, 0.25).getchannel("A"))
    return arcade.Texture(disc)


@functools.cache
def _glow() -> arcade.Texture:
    return arcade.make_soft_circle_texture(256, arcade.color.WHITE)


class Stage(InputNode):
    screen_space = True  # so that online it is this machine's own, and is not saved

    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._joints = [_pose(body) for body in arena.bout.bodies]
        self._shapes: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        self._bar = arcade.SpriteSolidColor(8, 8).texture
        self._drawn = 0

    def on_update(self, delta_time: float) -> None:
        share = 1 - math.exp(-35 * delta_time)
        for joints, body in zip(self._joints, self._arena.bout.bodies, strict=True):
            joints[:] = [now.lerp(wanted, share) for now, wanted in zip(joints, _pose(body), strict=True)]

    def on_draw(self) -> None:
        bout, self._drawn = self._arena.bout, 0
        for texture, scale, bottom in zip(_sky(), (4, 3), (-230, -150), strict=True):
            for left in range(0, STAGE_WIDTH, texture.width * scale):
                arcade.draw_texture_rect(
                    texture, LBWH(left, bottom, texture.width * scale, texture.height * scale), pixelated=True
                )
        arcade.draw_rect_filled(LBWH(0, 0, STAGE_WIDTH, FLOOR + 34), (30, 24, 58))
        arcade.draw_rect_filled(XYWH(STAGE_WIDTH / 2, FLOOR + 34, STAGE_WIDTH, 4), (236, 96, 170))
        if bout.hit_stop and bout.flash:
            arcade.draw_rect_filled(LBWH(0, 0, STAGE_WIDTH, self.get_view().height), (8, 4, 24, 170))
        for joints, body, color in zip(self._joints, bout.bodies, COLORS, strict=True):
            self._shape(_disc(), Vec2(body.x, FLOOR), (max(40, 130 - body.y // 4), 20), (0, 0, 0, 110))
            if body.doing in MOVES and MOVES[body.doing].cost:
                self._shape(_glow(), Vec2(body.x, FLOOR + body.y + 100), (300, 300), _GOLD)
            self._draw_fighter([Vec2(body.x + x * body.facing, FLOOR + body.y + y) for x, y in joints], body, color)
            if body.fireball:
                x, direction, name = body.fireball
                bulk = (SHOTS[name].high - SHOTS[name].low) / 45
                for lag, size, tint in (
                    (44, 26, (*color, 90)),
                    (22, 44, (*color, 150)),
                    (0, 58, color if name == "fireball" else _GOLD),
                    (-4, 34, _CLOTH),
                ):
                    self._dot(Vec2(x - lag * direction * bulk, FLOOR + 118), size * bulk, tint)
        if bout.hit_stop and not bout.flash:
            x, y, blocked = bout.spark
            for turn in range(8):
                ray = Vec2.from_heading(turn * math.pi / 4 + 0.3)
                self._limb(
                    Vec2(x, FLOOR + y) + ray * 14,
                    Vec2(x, FLOOR + y) + ray * (40 + turn % 2 * 16),
                    5,
                    COLORS[0] if blocked else (255, 244, 150),
                )
        for index, shape in enumerate(self._shapes):
            shape.visible = index < self._drawn
        self._shapes.draw()

    def _draw_fighter(self, joints: list[Vec2], body: Body, color: tuple[int, int, int]) -> None:
        hip, neck, front_hand, back_hand, front_foot, back_foot = joints
        spine, facing = (neck - hip).normalize(), body.facing
        shoulder, head = neck - spine * 10, neck + spine * 22
        self._bent(shoulder, back_hand, 34, -facing, 15, (206, 164, 130), color)
        self._bent(hip, back_foot, 46, facing, 22, _SHADE, color)
        self._limb(hip, shoulder, 40, _CLOTH)
        self._bent(hip, front_foot, 46, facing, 23, _CLOTH, color)
        across = Vec2(spine.y, -spine.x)
        self._limb(hip + spine * 8 - across * 17, hip + spine * 8 + across * 17, 9, color)
        self._dot(head, 42, _SKIN)
        self._limb(head + spine * 9 - across * 17, head + spine * 9 + across * 17, 8, color)
        self._limb(head + spine * 9 - across * 18 * facing, head - spine * 4 - across * 38 * facing, 5, color)
        self._dot(head + across * 11 * facing - spine, 6, (40, 30, 50))
        self._bent(shoulder, front_hand, 34, -facing, 16, _SKIN, color)

    def _bent(
        self, start: Vec2, end: Vec2, bone: float, side: int, width: float, color: tuple[int, ...], tip: tuple[int, ...]
    ) -> None:
        """Two bones, with the elbow or knee where their length puts it."""
        span = end - start
        bulge = math.sqrt(max(0.0, bone**2 - span.length_squared() / 4))
        joint = start + span / 2 + Vec2(-span.y, span.x).normalize() * bulge * side
        self._limb(start, joint, width, color)
        self._limb(joint, end, width * 0.9, color)
        self._dot(end, 24, tip)

    def _limb(self, start: Vec2, end: Vec2, width: float, color: tuple[int, ...]) -> None:
        self._shape(
            self._bar, (start + end) / 2, (start.distance(end), width), color, -math.degrees((end - start).heading())
        )
        self._dot(start, width, color)
        self._dot(end, width, color)

    def _dot(self, centre: Vec2, size: float, color: tuple[int, ...]) -> None:
        self._shape(_disc(), centre, (size, size), color)

    def _shape(
        self, texture: arcade.Texture, centre: Vec2, size: tuple[float, float], color: tuple[int, ...], angle: float = 0
    ) -> None:
        """Shapes are pooled sprites, so that a whole frame of them is one draw call."""
        if self._drawn == len(self._shapes):
            self._shapes.append(arcade.Sprite(texture))
        shape = self._shapes[self._drawn]
        shape.texture, shape.position, shape.angle = texture, centre, angle
        shape.size, shape.color = (max(size[0], 1), size[1]), arcade.types.Color(*color)
        self._drawn += 1
