"""Carries out one event: the window's handlers and pointer nodes get their turn, and what is left goes to RawInput."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any, Final, Protocol

import attrs
from pyglet.math import Vec2

from floptle_arcade.events.types import (
    Calls,
    CursorLeft,
    Event,
    FocusLost,
    KeyEdge,
    MouseEdge,
    MouseMove,
    PadEdge,
    PadMove,
    PadPlugged,
    PadUnplugged,
    Relayed,
    Scroll,
    Taken,
    VirtualEdge,
)
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.players.hotplug import Hotplug
from floptle_arcade.players.raw import RawInput

# What is on the screen, as the intake needs to know it. The tree and the widgets fill these in.


@attrs.define
class PointerState:
    position: Vec2 | None = None  # in window pixels
    inside: bool = True
    newest: tuple[float, float] | None = None  # where it will be once the queue is empty


class PointerTargets(Protocol):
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
    pointer_targets: PointerTargets | None = None  # None until the first PointerNode enters
    widgets: Widgets | None = None  # None while none is open
    is_drawing: bool = False  # the window is in its on_draw
    drawn_last: list[Callable[[], object]] = attrs.Factory(list)  # over whatever the window's handlers draw


class Observer:
    """Stands round everything that enters a loop from outside, to record it or to put a recording in its place.

    Each method is first given `proceed`, which carries the thing out.
    """

    def put(self, proceed: Callable[[Event, float | None], None], event: Event, time: float | None = None) -> None:
        """An event enters the queue."""
        proceed(event, time)

    def advance(self, proceed: Callable[[float], None], until: float = math.inf) -> None:
        """The events up to that time stop waiting for their tick."""
        proceed(until)

    def deliver(self, proceed: Callable[[Event], bool], event: Event) -> bool:
        """An event leaves the queue."""
        return proceed(event)

    def offer(self, proceed: Callable[..., object], *call: Any) -> object:
        """One of pyglet's events goes to the window's handlers."""
        return proceed(*call)

    def tick(self, proceed: Callable[[float], None], dt: float) -> None:
        proceed(dt)

    def frame(self, proceed: Callable[[float, float, bool], None], dt: float, real_dt: float, stopped: bool) -> None:
        proceed(dt, real_dt, stopped)

    def draw(self, proceed: Callable[[], None]) -> None:
        proceed()

    def profile_folder(self, folder: Path, is_chosen: bool) -> Path:
        """The game is opening saved controls there. Returns the folder to use."""
        return folder

    def save_recording(self, path: Path) -> bool:
        """False if it neither records nor replays."""
        return False


class Delivery:
    def __init__(
        self, raw: RawInput, hotplug: Hotplug, size: Callable[[], tuple[int, int]], observer: Observer | None
    ) -> None:
        self.cursor = PointerState()
        self.stage = Stage()
        self.handlers: Handlers | None = None  # None with no window
        self.may_relay = False  # a widget has opened since the window last found nothing to relay
        self._raw, self._hotplug, self._size = raw, hotplug, size
        self.carry_out: Final = partial(observer.deliver, self._carry_out) if observer else self._carry_out

    def _carry_out(self, event: Event) -> bool:
        """True if a pointer node or a handler took a click."""
        if isinstance(event, MouseMove):  # the commonest, and `match` is slow
            self._move(event)
            return False
        raw, nodes = self._raw, self.stage.pointer_targets
        match event:
            case KeyEdge():
                if event.calls is None or self.handlers is None:
                    (raw.press if event.down else raw.release)(event.key)
                else:
                    self._relay_key(event, event.calls)
            case MouseEdge(down=True):
                if self._handled(event.calls) or (nodes and not event.locked and nodes.pressed(event.button)):
                    self._hotplug.note_use(event.button)
                    return True
                raw.press(event.button)
            case MouseEdge():
                raw.release(event.button)
                if nodes:
                    nodes.released(event.button)
            case Scroll():
                if not (self._handled(event.calls) or (nodes and not event.locked and nodes.scrolled(*event[:2]))):
                    raw.scroll(event.dx, event.dy)
            case CursorLeft():
                self.cursor.inside = False
                if nodes:
                    nodes.refresh()
            case PadEdge():
                (raw.press if event.down else raw.release)(event.button, event.pad)
            case PadMove():
                raw.move_axis(event.axis, event.value, event.pad)
            case PadPlugged():
                self._hotplug.connect(*event)
            case PadUnplugged():
                raw.disconnect_pad(event.pad)
            case VirtualEdge():
                raw.set_virtual(event.id, event.down)
            case Relayed():
                return self._handled(event.calls) and event.calls[0][0] == "on_mouse_release"  # a gui button's click
            case Taken():
                self._hotplug.note_use(*event)
            case FocusLost():
                raw.release_all(pads=event.pads_too)
                if nodes:
                    nodes.interrupt()
        return False

    def _handled(self, calls: Calls | None) -> bool:
        return bool(calls and self.handlers and self.handlers.take(calls))

    def _relay_key(self, event: KeyEdge, calls: Calls) -> None:
        assert self.handlers is not None
        if not event.down:
            self._raw.release(event.key)
            self.handlers.hear_release(event.key, calls)
        elif self.handlers.take_key(event.key, calls):
            self._hotplug.note_use(event.key)
        else:
            self._raw.press(event.key)

    def _move(self, event: MouseMove) -> None:
        dx, dy, place, locked = event
        cursor, nodes = self.cursor, self.stage.pointer_targets
        if place:
            before, cursor.position, cursor.inside = cursor.position, tuple.__new__(Vec2, place), True
            if nodes:
                nodes.moved(before)
            width, height = self._size()
            self._raw.move_pointer(2 * place[0] / (width or 1) - 1, 2 * place[1] / (height or 1) - 1)
        if locked or not (nodes and nodes.is_captured()):
            self._raw.move_mouse(dx, dy)
