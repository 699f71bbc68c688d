"""Split screen: each player's camera, and the part of the window that is theirs."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import arcade
from arcade.types import LBWH, LRBT, Rect
from pyglet.math import Vec2


class Areas:
    def __init__(self, size: Callable[[], tuple[int, int]]) -> None:
        self.cameras: list[arcade.Camera2D] = []  # player 1's first; none unless the screen is split
        self._size = size
        self._tiles: dict[arcade.Camera2D, Rect] = {}  # the viewports that were set here, and not by the game

    def split(self, cameras: Sequence[arcade.Camera2D]) -> None:
        """Cameras that lie on top of each other are tiled. Those that the game has placed stay where they are."""
        tiled = [camera for camera, tile in self._tiles.items() if camera.viewport == tile]
        for camera in tiled:
            camera.update_values(self._window())
        tiled_before = any(camera in tiled for camera in cameras)
        piled = len({camera.viewport for camera in cameras}) == 1 and len(cameras) > 1
        self.cameras = list(cameras)
        self._tiles = {camera: camera.viewport for camera in cameras if piled or tiled_before}
        self.fit()

    def fit(self) -> None:
        """Follow the window's size."""
        for index, camera in enumerate(self.cameras):
            if camera.viewport == self._tiles.get(camera) != (tile := self._tile(index)):
                camera.update_values(tile)
                self._tiles[camera] = tile

    def of(self, player: int | None) -> Rect:
        return self.cameras[player - 1].viewport if player and player <= len(self.cameras) else self._window()

    def camera_at(self, position: Vec2) -> arcade.Camera2D | None:
        return min(self.cameras, key=lambda camera: camera.viewport.distance_from_bounds(position), default=None)

    def _window(self) -> Rect:
        return LBWH(0, 0, *self._size())

    def _tile(self, index: int) -> Rect:
        (width, height), columns = self._size(), math.ceil(math.sqrt(len(self.cameras)))
        rows, (row, column) = math.ceil(len(self.cameras) / columns), divmod(index, columns)
        left, right = (width * each // columns for each in (column, column + 1))
        top, bottom = (height - height * each // rows for each in (row, row + 1))
        return LRBT(left, max(right, left + 1), bottom, max(top, bottom + 1))
