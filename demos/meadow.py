"""A field seen from above and someone to walk in it, made of arcade's bundled art."""

from __future__ import annotations

import random

import arcade
from arcade.types import LBWH

from floptle_arcade import InputNode, TopDownWalker
from floptle_arcade.demos.common import TILE, give_box, pose, sprite


class Rambler(TopDownWalker):
    """The starter top-down walker, dressed."""

    def __init__(
        self, x: float, y: float, walls: arcade.SpriteList[arcade.Sprite], character: str = "male_adventurer"
    ) -> None:
        super().__init__(pose(character, "idle"), 0.75, x, y)
        self.walls, self._character = walls, character
        self._stride = 0.0
        give_box(self, 24, -64, -30)

    def on_update(self, delta_time: float) -> None:
        self._stride += self.motion.length() * delta_time / 18
        name = f"walk{int(self._stride) % 8}" if self.motion.length() else "idle"
        self.texture = pose(self._character, name, self.facing.x < 0)


class Meadow(InputNode):
    """A field seen from above, with a crossroads in the middle and trees all round."""

    def __init__(self, columns: int, rows: int) -> None:
        self.bounds = LBWH(0, 0, columns * TILE, rows * TILE)
        self.walls: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(use_spatial_hash=True)
        self._ground: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        self._plants: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        self.layers = [self._plants, self.walls]
        chance = random.Random(7)
        for column in range(columns):
            for row in range(rows):
                x, y = (column + 0.5) * TILE, (row + 0.5) * TILE
                on_path = column == columns // 2 or row == rows // 2
                self._ground.append(
                    sprite(f"topdown_tanks/tile{'Sand' if on_path else 'Grass'}{chance.choice('12')}", 1, x, y)
                )
                if column in (0, columns - 1) or row in (0, rows - 1):
                    tree = chance.choice(["Green", "Green", "Brown"])
                    self.walls.append(sprite(f"topdown_tanks/tree{tree}_large", chance.uniform(1.1, 1.4), x, y))
                elif not on_path and chance.random() < 0.07:
                    self._plants.append(
                        sprite(f"tiles/{chance.choice(['mushroomRed', 'grass_sprout', 'bush'])}", 0.35, x, y)
                    )

    def on_draw(self) -> None:
        self._ground.draw(pixelated=True)
        for layer in self.layers:
            layer.draw()
