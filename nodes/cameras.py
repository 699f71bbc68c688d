"""Starter cameras. Each makes a Camera2D, `self.camera`, and sets it as its View's `world_camera`."""

from __future__ import annotations

import functools
import math
from typing import Any

import arcade
from arcade.types import LBWH, XYWH, Rect
from pyglet.math import Vec2

from floptle_arcade.nodes.tree.areas import set_viewport
from floptle_arcade.nodes.tree.carrying import carrier_from
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import is_chosen

_PIXELS_A_LOOK = 1 / 0.006  # the starter map's mouse sensitivity, undone, so that a drag follows the hand


class _Camera(InputNode):
    zoom_range = (0.5, 2.5)
    """How far the player can zoom. It stretches to take in a zoom that the game has set."""
    view_height: float | None = None
    """How much of the world is seen from top to bottom, in a window of any size. With None, a pixel for each pixel."""
    _node_is_local = True
    __zoom = 1.0  # as this node left it
    __games_zoom: float | None = None
    __window: Rect | None = None  # the viewport, while that is the whole window
    __projection: Vec2 | None = None  # its size, until the game gives it another

    @functools.cached_property
    def camera(self) -> arcade.Camera2D:
        """The arcade camera that this node moves."""
        camera = arcade.Camera2D(self._node_window())
        self.__window, self.__projection = camera.viewport, camera.viewport.size
        return camera

    def _node_entered(self) -> None:
        super()._node_entered()
        tree = self._node.home()
        tree.areas.review()
        if not self.__is_for_another_machine():
            self.get_view().world_camera = tree.areas.cameras[0] if self.camera in tree.areas.cameras else self.camera
        tree.cameras[self._node] = False
        self._node_place()

    def _node_update(self, delta_time: float) -> None:
        self._node.home().cameras[self._node] = True

    def _node_left(self) -> None:
        self._node.home().cameras.pop(self._node, None)
        super()._node_left()

    def _node_place(self) -> None:
        """For the pictures that come before its first update, as after a change of View, or during a pause."""
        self.__fit(self.camera)
        self.__zoom_by(1)

    def _node_fit(self) -> None:
        self.__fit(self.camera)

    def _node_fit_and_zoom(self, delta_time: float) -> None:
        self.__fit(self.camera)
        notches, speed = self.input.offset_and_velocity("Zoom") if self._node_has("Zoom") else (0, 0)
        self.__zoom_by(math.exp(max(-5, min(5, notches * 0.12 + speed * delta_time))))

    def __is_for_another_machine(self) -> bool:
        """Online, each player looks through their own hero's camera, if that has one."""
        tree = self._node.home()
        if not (self._node.world and (player := tree.engine.playing_as)):
            return False
        has_own = any(_owner(each.node) == player for each in tree.cameras)
        return has_own and _owner(self) != player

    def __zoom_by(self, factor: float) -> None:
        camera = self.camera
        if camera.zoom != self.__zoom:
            self.__games_zoom = camera.zoom
        limits = (*self.zoom_range, self.__games_zoom or self.zoom_range[0])
        self.__zoom = camera.zoom = max(min(limits), min(max(limits), camera.zoom * factor))

    def _node_has(self, name: str) -> bool:
        return name in self._node.home().engine.names.entries

    def _node_window(self) -> Rect:
        return LBWH(0, 0, *(max(1, side) for side in arcade.get_window().get_size()))

    def __fit(self, camera: arcade.Camera2D) -> None:
        """A camera that fills the window follows its size. Another keeps its viewport, and is not squashed into it."""
        window = self._node_window()
        if camera.viewport == self.__window != window and camera not in self._node.home().areas.cameras:
            set_viewport(camera, window)
        self.__window = window if camera.viewport == window else None
        if self.view_height and camera.viewport.height:
            camera.projection_data.rect = XYWH(0, 0, self.view_height * camera.viewport.aspect_ratio, self.view_height)
        elif camera.projection_data.rect.size == self.__projection != camera.viewport.size:
            camera.equalize()
        self.__projection = camera.viewport.size if camera.projection_data.rect.size == camera.viewport.size else None


def _owner(camera: Any) -> int | None:
    owner = camera if is_chosen(camera, "player_number") else getattr(camera, "target", None)
    return getattr(owner, "player_number", None)


class FreeCamera(_Camera):
    """Pans on Move (faster with Sprint) or by dragging with Look, zooms on Zoom and rotates on Turn."""

    speed = 600.0
    turn_speed = 90.0

    def on_late_update(self, delta_time: float) -> None:
        camera = self.camera
        self._node_fit_and_zoom(delta_time)
        camera.angle += self.input.axis1("Turn") * self.turn_speed * delta_time
        dragged, stick = self.input.offset_and_velocity("Look")
        pan = (
            self.input.axis2("Move") * self.speed * (2 if self.input.pressed("Sprint") else 1) + stick * _PIXELS_A_LOOK
        )
        step = (pan * delta_time - dragged * _PIXELS_A_LOOK) / camera.zoom
        up = Vec2(*camera.up)
        camera.position = camera.position + Vec2(up.y, -up.x) * step.x + up * step.y


class FollowCamera(_Camera):
    """Follows a sprite: its `target`, or with none, the parent that carries it.

    Look peeks around while dragging; ShiftLock takes the cursor, and LookFree then peeks. It does without any of those
    names that the map lacks.
    """

    lag = 0.12
    """Seconds to close about two thirds of the gap."""
    reach = 260.0
    _node_keeps_pose = False

    def __init__(
        self, target: arcade.BasicSprite | None = None, bounds: Rect | None = None, *, can_lock: bool = True
    ) -> None:
        if target is None and self.local_position is None:
            self.local_position = (0, 0)
        self.target = target
        self.bounds = bounds
        self.can_lock = can_lock
        self.peek = Vec2()
        self.__locked = False
        self.__owns_cursor = False
        self.__placed = False

    @property
    def owns_cursor(self) -> bool:
        """Has ShiftLock taken the cursor?"""
        return self.__owns_cursor

    def _node_place(self) -> None:
        super()._node_place()
        self.__placed = False
        if self.__has_a_target():  # a subclass may find its own in on_ready
            self.camera.position = self.__inside(self.__spot())

    def _node_left(self) -> None:
        super()._node_left()
        self.__own_cursor(False)

    def on_late_update(self, delta_time: float) -> None:
        if self.can_lock and self._node_has("ShiftLock") and self.input.just_pressed("ShiftLock"):
            self.__locked = not self.__locked
        self.__own_cursor(self.__locked and not self._node.players_scope().is_blocked())
        self._node_fit_and_zoom(delta_time)
        look = "LookFree" if self.__owns_cursor else "Look"
        offset, velocity = self.input.offset_and_velocity(look) if self._node_has(look) else (Vec2(), Vec2())
        self.peek += (offset + velocity * delta_time * 2) * _PIXELS_A_LOOK
        held = self._node_has("LookEnable") and self.input.pressed("LookEnable")
        if not (self.__owns_cursor or held or velocity.length()):
            self.peek *= math.exp(-6 * delta_time)
        self.peek *= self.reach / max(self.reach, self.peek.length())
        share = -math.expm1(-delta_time / self.lag) if self.__placed and self.lag else 1.0
        self.__placed = True
        self.camera.position = self.__inside(self.camera.position.lerp(self.__spot(), share))

    def _node_stopped(self) -> None:
        self.__own_cursor(False)  # a pause menu needs the cursor

    def __has_a_target(self) -> bool:
        return getattr(self, "target", None) is not None or bool(self._node.local and carrier_from(self._node.parent))

    def __spot(self) -> Vec2:
        if not self.__has_a_target():
            raise TypeError("This FollowCamera has nothing to follow. Write hero.add_child(FollowCamera()).")
        return Vec2(*(vars(self)["position"] if self.target is None else self.target.position)) + self.peek

    def __own_cursor(self, own: bool) -> None:
        if own != self.__owns_cursor:
            self.__owns_cursor = own
            self.get_view().window.set_exclusive_mouse(own)

    def __inside(self, point: Vec2) -> Vec2:
        if self.bounds is None:
            return point
        slack_x, slack_y = (
            max(0.0, spare / 2)
            for spare in (self.bounds.width - self.camera.width, self.bounds.height - self.camera.height)
        )
        x, y = self.bounds.center
        return Vec2(max(x - slack_x, min(x + slack_x, point.x)), max(y - slack_y, min(y + slack_y, point.y)))
