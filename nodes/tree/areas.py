"""Split screen: each player's camera, and the part of the window that is theirs."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence

import arcade
from arcade.camera import Projector
from arcade.types import LBWH, LRBT, Rect
from pyglet.math import Vec2

from floptle_arcade.nodes.tree.settings import HasSettings, is_chosen


def set_viewport(camera: arcade.Camera2D, viewport: Rect) -> None:
    """The camera keeps its scale, and so shows more or less of the world."""
    old, (left, right, bottom, top) = camera.viewport, camera.projection_data.rect.lrbt
    camera.update_values(viewport, projection=False)
    if old.width and old.height and old.size != viewport.size:
        left, right = (edge / old.width * viewport.width for edge in (left, right))
        bottom, top = (edge / old.height * viewport.height for edge in (bottom, top))
        camera.projection_data.rect = LRBT(left, right, bottom, top)


class Areas:
    def __init__(self, size: Callable[[], tuple[int, int]], nodes: Callable[[], Iterable[HasSettings]]) -> None:
        self.cameras: list[arcade.Camera2D] = []  # none unless the screen is split
        self.only_player: int | None = None  # online, a split screen shows only this machine's part, full size
        self._size, self._nodes = size, nodes
        self._tiles: dict[arcade.Camera2D, Rect] = {}  # the viewports that were set here, and not by the game
        self._players: list[int] = []  # whose each camera is
        self._is_stale = False

    def split(self, cameras: Sequence[arcade.Camera2D]) -> None:
        """Cameras that lie on top of each other are tiled. Those that the game has placed stay where they are."""
        tiled = [camera for camera, tile in self._tiles.items() if camera.viewport == tile]
        for camera in tiled:
            set_viewport(camera, self._window())
        tiled_before = any(camera in tiled for camera in cameras)
        piled = len({camera.viewport for camera in cameras}) == 1 and len(cameras) > 1
        self.cameras = list(cameras)
        self._players, self._is_stale = list(range(1, len(cameras) + 1)), True
        self._tiles = {camera: camera.viewport for camera in cameras if piled or tiled_before}
        self.fit()

    def fit(self) -> None:
        """Follow the window's size."""
        for index, camera in enumerate(self.cameras):
            if camera.viewport == self._tiles.get(camera) != (tile := self._tile(index)):
                set_viewport(camera, tile)
                self._tiles[camera] = tile

    def review(self, player: int | None = None) -> None:
        """The cameras may be other players' now, or a node has come for this player."""
        self._is_stale |= player not in self._players

    def of(self, player: int | None) -> Rect:
        return camera.viewport if (camera := self.camera_of(player)) else self._window()

    def camera_of(self, player: int | None) -> arcade.Camera2D | None:
        if not (player and self.cameras):
            return None
        if self._is_stale:
            self._players, self._is_stale = self._find_players(), False
        return self.cameras[self._players.index(player)] if player in self._players else None

    def camera_at(self, position: Vec2) -> arcade.Camera2D | None:
        """The one that is drawn on top there, or else the nearest."""
        if not self.cameras:
            return None
        on_top = next((each for each in reversed(self.cameras) if self.contains(each.viewport, position)), None)
        return on_top or min(self.cameras, key=lambda camera: camera.viewport.distance_from_bounds(position))

    def shows(self, position: Vec2, world_camera: Projector | None) -> bool:
        """Is the world drawn at this pixel of the window?"""
        camera = self.camera_at(position) or world_camera
        if camera is None or getattr(camera, "render_target", None):  # where that is shown, only the game knows
            return True
        limits = (getattr(camera, name, None) for name in ("viewport", "scissor"))
        return all(self.contains(each, position) for each in limits if isinstance(each, Rect))

    def contains(self, area: Rect, position: Vec2) -> bool:
        """A pixel on a border belongs to one side. Some systems count the window's last one as its width or height."""
        width, height = self._size()
        x, y = position.x - (position.x == width), position.y - (position.y == height)
        return area.left <= x < area.right and area.bottom <= y < area.top

    def _find_players(self) -> list[int]:
        """Those of the nodes that have the cameras, or else those who have nodes. If neither fits, nothing changes."""
        owners: dict[arcade.Camera2D, int] = {}
        given: set[int] = set()
        for node in self._nodes():
            own = vars(node)
            if own.get("player_number"):
                given.add(node.player_number)
            if isinstance(camera := own.get("camera"), arcade.Camera2D) and camera in self.cameras:
                whose = node if is_chosen(node, "player_number") else own.get("target")
                owners[camera] = getattr(whose, "player_number", 1)
        choices = ([owners[each] for each in self.cameras if each in owners], sorted(given), sorted(given | {1}))
        return next((each for each in choices if len(set(each)) == len(self.cameras)), self._players)

    def _window(self) -> Rect:
        return LBWH(0, 0, *self._size())

    def _tile(self, index: int) -> Rect:
        (width, height), columns = self._size(), math.ceil(math.sqrt(len(self.cameras)))
        rows, (row, column) = math.ceil(len(self.cameras) / columns), divmod(index, columns)
        left, right = (width * each // columns for each in (column, column + 1))
        top, bottom = (height - height * each // rows for each in (row, row + 1))
        return LRBT(left, max(right, left + 1), bottom, max(top, bottom + 1))
