"""A Tiled map as a node, and a camera that keeps inside it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import arcade
from pyglet.math import Vec2

from floptle_arcade import FollowCamera, InputNode
from floptle_arcade.demos.dialogue.art import Thing


def load_map(name: str) -> arcade.TileMap:
    """Our maps use arcade's pictures, so we load from its folder. With pictures beside your map, you need not."""
    path, before = Path(__file__).resolve().with_name(f"{name}.tmj"), Path.cwd()
    os.chdir(arcade.resources.resolve(":resources:images"))
    try:
        return arcade.load_tilemap(path, layer_options={"Things": {"custom_class": Thing}})
    finally:
        os.chdir(before)


class Level(InputNode):
    """Ground and Decor lie flat, Things stand up, Walls are rectangles, and Spots are named points."""

    y_sort_enabled = True  # its Things are sorted with the rest of the View, so the hero can walk behind them

    def __init__(self, name: str) -> None:
        self.map = load_map(name)
        self.bounds = arcade.LBWH(0, 0, self.map.width * self.map.tile_width, self.map.height * self.map.tile_height)
        for thing in self.map.sprite_lists["Things"]:
            self.add_child(thing)
        self.walls: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList(use_spatial_hash=True)
        for wall in self.map.object_lists["Walls"]:
            (left, top), _, (right, bottom), _ = cast("Sequence[Vec2]", wall.shape)  # its corners
            self.block(arcade.LRBT(left, right, bottom, top))

    def block(self, rect: arcade.Rect) -> None:
        self.walls.append(arcade.SpriteSolidColor(int(rect.width), int(rect.height), rect.x, rect.y))

    def spots(self, name: str) -> list[Vec2]:
        return [Vec2(*spot.shape) for spot in self.map.object_lists["Spots"] if spot.name == name]

    def spot(self, name: str) -> Vec2:
        return self.spots(name)[0]

    def on_draw(self) -> None:
        self.map.sprite_lists["Ground"].draw(pixelated=True)  # or seams would show between the tiles
        self.map.sprite_lists["Decor"].draw()


class Camera(FollowCamera):
    view_height = 612  # so a small window shows as much of the world as a large one

    def on_enter_tree(self) -> None:
        """This runs again each time that the hero carries it into another View."""
        self.bounds = self.get_view().find_children(Level)[0].bounds
