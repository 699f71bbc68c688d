"""Where the cursor is over a tree, and the way to the nodes that it can touch."""

from __future__ import annotations

from typing import Protocol

from pyglet.math import Vec2

from floptle_arcade.maps.sources import MouseButton


class Touching(Protocol):
    """Those that return True keep the event from the actions."""

    def moved(self, before: Vec2 | None) -> None: ...
    def pressed(self, button: MouseButton) -> bool: ...
    def released(self, button: MouseButton) -> None: ...
    def scrolled(self, dx: float, dy: float) -> bool: ...
    def is_captured(self) -> bool: ...
    def interrupt(self) -> None: ...
    def refresh(self) -> None: ...


class _NothingToTouch:
    def moved(self, before: Vec2 | None) -> None: ...
    def released(self, button: MouseButton) -> None: ...
    def interrupt(self) -> None: ...
    def refresh(self) -> None: ...

    def pressed(self, button: MouseButton) -> bool:
        return False

    def scrolled(self, dx: float, dy: float) -> bool:
        return False

    def is_captured(self) -> bool:
        return False


class Cursor:
    def __init__(self) -> None:
        self.position: Vec2 | None = None  # in window pixels
        self.inside = True
        self.nodes: Touching = _NothingToTouch()  # until the first PointerNode enters

    def move_to(self, x: float, y: float) -> None:
        before, self.position = self.position, Vec2(x, y)
        self.inside = True
        self.nodes.moved(before)

    def leave(self) -> None:
        self.inside = False
        self.nodes.refresh()
