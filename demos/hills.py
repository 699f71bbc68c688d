"""A side-on level and someone to run in it, made of arcade's bundled art."""

from __future__ import annotations

import random
from collections.abc import Sequence

import arcade
from arcade.types import LBWH

from floptle_arcade import InputNode, PlatformerCharacter
from floptle_arcade.demos.common import TILE, give_box, pose, sprite

_SOLID = {"=": "grassHalf_mid", "X": "boxCrate_double"}
_DECOR = {"b": "bush", "m": "mushroomRed", "r": "rock", "g": "grass_sprout", "s": "signRight"}


class Runner(PlatformerCharacter):
    """The starter platformer character, dressed."""

    def __init__(self, x: float, y: float, walls: arcade.SpriteList[arcade.Sprite]) -> None:
        super().__init__(pose("female_adventurer", "idle"), 0.75, x, y)
        self.walls = walls
        give_box(self, 24, -64, 26)

    def on_update(self, delta_time: float) -> None:
        if not self.on_ground:
            name = "jump" if self.motion.y > 0 else "fall"
        else:
            name = f"walk{int(abs(self.center_x) / 18) % 8}" if self.motion.x else "idle"
        self.texture = pose("female_adventurer", name, self.facing.x < 0)


class Hills(InputNode):
    """A side-on level from rows of text: # ground, = ledge, X crate, o coin, F flag, and letters for decoration."""

    def __init__(self, rows: Sequence[str]) -> None:
        self.bounds = LBWH(0, 0, len(rows[0]) * TILE, len(rows) * TILE)
        self.walls: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(use_spatial_hash=True)
        self.coins: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        self.flags: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        self._decor: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        self._far: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        self._paint_distance()
        for row, line in enumerate(rows):
            for column, mark in enumerate(line):
                x, y = (column + 0.5) * TILE, (len(rows) - row - 0.5) * TILE
                if mark == "#":
                    buried = row and rows[row - 1][column] == "#"
                    self.walls.append(sprite("tiles/grassCenter" if buried else "tiles/grassMid", 0.5, x, y))
                elif mark in _SOLID:
                    self.walls.append(sprite(f"tiles/{_SOLID[mark]}", 0.5, x, y))
                elif mark in _DECOR:
                    self._decor.append(sprite(f"tiles/{_DECOR[mark]}", 0.5, x, y))
                elif mark == "o":
                    self.coins.append(sprite("items/coinGold", 0.5, x, y))
                elif mark == "F":
                    self.flags.append(sprite("items/flagGreen1", 0.5, x, y))
        for x in (-TILE / 2, self.bounds.right + TILE / 2):
            self.walls.append(arcade.SpriteSolidColor(TILE, 4000, x, 0, (0, 0, 0, 0)))

    def on_draw(self) -> None:
        self._far.draw(pixelated=True)
        for layer in (self._decor, self.walls, self.coins, self.flags):
            layer.draw(pixelated=layer is self.walls)

    def _paint_distance(self) -> None:
        chance = random.Random(4)
        for x in range(0, int(self.bounds.right) + 300, 420):
            y = chance.uniform(470, 680)
            for dx, dy, radius in ((-44, -8, 28), (0, 6, 42), (46, -6, 30)):
                self._far.append(
                    arcade.SpriteCircle(radius, (247, 252, 255, 255), center_x=x + y % 190 + dx, center_y=y + dy)
                )
        for color, top in (((170, 216, 226, 255), 400), ((142, 203, 190, 255), 270)):
            for x in range(0, int(self.bounds.right) + 300, 330):
                y = top - 300 - chance.uniform(0, 90)
                self._far.append(arcade.SpriteCircle(300, color, center_x=x + chance.uniform(-70, 70), center_y=y))
