"""What is on the screen, as the intake needs to know it. The tree and the widgets fill these in."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Protocol

import attrs
from pyglet.math import Vec2

from floptle_arcade.intake.events import Calls
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.sources import MouseButton


@attrs.define
class Cursor:
    position: Vec2 | None = None  # in window pixels
    inside: bool = True
    newest: tuple[float, float] | None = None  # where it will be once the queue is empty


class Touchables(Protocol):
    """The nodes that the pointer can touch. Those that return True keep the event from the actions."""

    def moved(self, before: Vec2 | None) -> None: ...
    def pressed(self, button: MouseButton) -> bool: ...
    def released(self, button: MouseButton) -> None: ...
    def scrolled(self, dx: float, dy: float) -> bool: ...
    def is_captured(self) -> bool: ...
    def interrupt(self) -> None: ...
    def refresh(self) -> None: ...


class Widgets(Protocol):
    def sharers(self) -> Mapping[int, Collection[int]]:
        """For each player with a widget open, the players with whom they share any."""

    def acts_on(self, player: int, action: str) -> bool:
        """Is this one of the names that the player's top widget obeys?"""

    def pointed_by(self, place: Vec2) -> Collection[int]:
        """The players of the widgets that would hear the pointer there."""

    def cover(self, manager: object, place: Vec2 | None) -> bool:
        """Does one lie over this arcade.gui manager at this place? With no place, for keys and pads."""

    def end_typing(self, key: Key) -> bool:
        """A key was pressed in a text field. True if it was one that submits or leaves."""

    def gui_drawn(self, manager: object) -> None: ...
    def window_drawn(self) -> None: ...


class Handlers(Protocol):
    """A window's own event handlers, arcade.gui's among them. Those that return True keep a press from the actions."""

    def take(self, calls: Calls) -> bool: ...
    def take_key(self, key: Key, calls: Calls) -> bool: ...
    def hear_release(self, key: Key, calls: Calls) -> None: ...
    def would_take_click(self, place: Vec2) -> bool: ...


@attrs.define(eq=False)
class Stage:
    touchables: Touchables | None = None  # None until the first PointerNode enters
    widgets: Widgets | None = None  # None while none is open
    is_drawing: bool = False  # the window is in its on_draw
    drawn_last: list[Callable[[], object]] = attrs.Factory(list)  # over whatever the window's handlers draw
