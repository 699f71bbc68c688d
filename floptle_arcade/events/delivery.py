"""Carries out one event: the window's handlers and pointer nodes get their turn, and what is left goes to RawInput.

Those all live in higher layers. The protocols here are all that an event knows of them, and the `Stage` is where the
trees put theirs.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import Any, Final, Protocol

import attrs
from pyglet.math import Vec2

from floptle_arcade.events.typed import SHIFTS, calls_for, passes_typing
from floptle_arcade.events.types import (
    Call,
    Calls,
    CursorLeft,
    Event,
    FocusLost,
    KeyEdge,
    MouseEdge,
    MouseMove,
    Observer,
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
from floptle_arcade.state.engine import Engine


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

    def typist(self) -> Typist | None: ...

    def keyboards(self) -> Mapping[int, ScreenKeyboard]:
        """Those on the screen, by player."""

    def end_typing(self, key: Key) -> bool:
        """A key was pressed in a text field. True if it was one that submits or leaves."""

    def cover_world(self) -> bool:
        """Is one open for every player, or does one pause the game?"""

    def contexts(self) -> Collection[str]:
        """The names of those that the top widgets hold."""

    def nodes(self) -> Collection[object]:
        """The top widgets and their descendants."""

    def closes_on_pause(self) -> bool: ...


class Typist(Protocol):
    """A widget's own text field, while it has the keys."""

    def hear(self, call: Call) -> None:
        """One of pyglet's text events."""

    def end(self, key: Key) -> bool:
        """True if it was a key that keeps the text or drops it."""


class ScreenKeyboard(Protocol):
    has_keyboard: bool

    def spell(self, what: str) -> None:
        """Do again what `Observer.spelled` was told."""


class Scene(Protocol):
    def widget_style(self) -> object: ...

    def way_to(self, pixel: Vec2, player: int, origins: Iterable[Any]) -> Vec2 | None:
        """From the first of these that is in play, or else from the middle of the player's area. None with no tree."""


class Handlers(Protocol):
    """A window's own event handlers, arcade.gui's among them. Those that return True keep a press from the actions."""

    def take(self, calls: Calls) -> bool: ...
    def take_key(self, key: Key, calls: Calls) -> bool: ...
    def hear_release(self, key: Key, calls: Calls) -> None: ...
    def would_take_click(self, place: Vec2) -> bool: ...
    def focus_lost(self) -> None: ...
    def show_cursor(self, shown: bool) -> None: ...


@attrs.define(eq=False)
class Stage:
    """What the shown trees have on the screen."""

    pointer_targets: PointerTargets | None = None
    """Set by the first PointerNode to enter."""
    scene: Scene | None = None
    """Set by the first tree."""
    widgets: Widgets | None = None
    """Set by the widgets while any is open."""
    pauses: set[object] = attrs.Factory(set)
    """The widgets that pause the world, as the trees know them."""
    is_drawing: bool = False
    """Set by the window while it is in its `on_draw`."""


class Delivery:
    def __init__(self, engine: Engine, size: Callable[[], tuple[int, int]]) -> None:
        self.cursor = PointerState()
        self.stage: Final = Stage()
        self.handlers: Handlers | None = None  # None with no window
        self._engine = engine
        self._raw, self._hotplug, self._size = engine.raw, engine.hotplug, size
        self.carry_out: Callable[[Event], bool] = self._carry_out

    def observe(self, observer: Observer | None) -> None:
        self.carry_out = partial(observer.deliver, self._carry_out) if observer else self._carry_out

    def connect(self, handlers: Handlers) -> None:
        """A window gives its handlers once, before any event. They read the queue, so they are made after it."""
        self.handlers = handlers

    def _carry_out(self, event: Event) -> bool:
        """True if a pointer node or a handler took a click."""
        if isinstance(event, MouseMove):  # the commonest, and `match` is slow
            self._move(event)
            return False
        raw, nodes = self._raw, self.stage.pointer_targets
        match event:
            case KeyEdge():
                if event.calls is not None and self.handlers:
                    self._relay_key(event, event.calls)
                elif event.down and (typist := self.typist()):
                    self._type_key(typist, event)
                else:
                    (raw.press if event.down else raw.release)(event.key)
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
                if self.handlers:
                    self.handlers.focus_lost()
                if nodes:
                    nodes.interrupt()
        return False

    def typist(self) -> Typist | None:
        return self.stage.widgets.typist() if self.stage.widgets else None

    def _type_key(self, typist: Typist, event: KeyEdge) -> None:
        """With no window to say what a key types."""
        hub = self._engine.hub
        if passes_typing(self._engine, event.key):
            self._raw.press(event.key)
            return
        self._hotplug.note_use(event.key)
        if event.key in SHIFTS:
            hub.hold_quietly(event.key)
        elif not typist.end(event.key):
            for call in calls_for(event.key, hub.values) if event.calls is None else event.calls:
                typist.hear(call)

    def _handled(self, calls: Calls | None) -> bool:
        if calls and self.handlers is None and (typist := self.typist()):
            for call in calls:
                typist.hear(call)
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
