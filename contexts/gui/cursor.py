"""A pointer that a stick moves. It goes where the mouse would: to the window's handlers, then to pointer nodes."""

from __future__ import annotations

import math

import arcade
from pyglet.math import Vec2

from floptle_arcade.devices.gui import NOWHERE
from floptle_arcade.events.types import MouseMove
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointer import router_of
from floptle_arcade.nodes.tree.tree import Tree

_LEFT = arcade.MOUSE_BUTTON_LEFT


class StickPointer:
    """Places are in window pixels."""

    def __init__(self, tree: Tree, player: int, axis: str, place: Vec2) -> None:
        self.player, self.axis, self.place = player, axis, place
        self.is_shown = self.is_down = False
        self._tree = tree
        self._told: Vec2 | None = None  # where it last put the pointer
        self._pressed_in = -1  # a frame

    def steers(self, axis: str, player: int) -> bool:
        return (axis, player) == (self.axis, self.player)

    def has_this_press(self) -> bool:
        return self._pressed_in == self._tree.engine.frame.passes

    def is_over_something(self) -> bool:
        handlers = self._tree.delivery.handlers
        return router_of(self._tree).hovered is not None or bool(handlers and handlers.would_take_click(self.place))

    def give_way_to_mouse(self) -> None:
        pointer = self._tree.cursor.position
        if self.is_shown and pointer is not None and all(each.has_left(pointer) for each in cursors_of(self._tree)):
            self.put_away(pointer)

    def has_left(self, pointer: Vec2) -> bool:
        return self._told != pointer

    def put_away(self, place: Vec2 | None = None) -> None:
        """It comes back at this place. A click that it holds is called off."""
        self.is_shown = False
        if self.is_down:
            self.is_down = False
            router_of(self._tree).interrupt()
            self._offer("on_mouse_release", NOWHERE, NOWHERE, _LEFT, 0)
        self.place = self.place if place is None else place

    def move_to(self, place: Vec2) -> None:
        (dx, dy), self.place, self.is_shown = place - self.place, place, True
        if place != self._tree.cursor.position or self._told != place:
            self._told = self._tree.cursor.newest = place
            self._tree.delivery.carry_out(MouseMove(0, 0, place))
            if self.is_down:
                self._offer("on_mouse_drag", *map(math.floor, place), dx, dy, _LEFT, 0)
            else:
                self._offer("on_mouse_motion", *map(math.floor, place), dx, dy)

    def press(self) -> None:
        self.move_to(self.place)
        self.is_down, self._pressed_in = True, self._tree.engine.frame.passes
        if not self._offer("on_mouse_press", *map(math.floor, self.place), _LEFT, 0):
            router_of(self._tree).pressed(MouseButton.LEFT)

    def release(self) -> None:
        if self.is_down:
            self.is_down = False
            router_of(self._tree).released(MouseButton.LEFT)
            self._offer("on_mouse_release", *map(math.floor, self.place), _LEFT, 0)

    def _offer(self, *call: object) -> bool:
        handlers = self._tree.delivery.handlers
        return bool(handlers and handlers.take((call,)))


def cursors_of(tree: Tree) -> list[StickPointer]:
    cursors: list[StickPointer] = tree.parts.setdefault(StickPointer, [])
    return cursors
