"""Carries out one event: the window's handlers and pointer nodes get their turn, and what is left goes to RawInput."""

from __future__ import annotations

from collections.abc import Callable

from pyglet.math import Vec2

from floptle_arcade.intake.events import (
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
from floptle_arcade.intake.stage import Cursor, Handlers, Stage
from floptle_arcade.routing.ports import Ports
from floptle_arcade.routing.raw import RawInput


class Delivery:
    def __init__(self, raw: RawInput, ports: Ports, size: Callable[[], tuple[int, int]]) -> None:
        self.cursor = Cursor()
        self.stage = Stage()
        self.handlers: Handlers | None = None  # None with no window
        self.may_relay = False  # a widget has opened since the window last found nothing to relay
        self._raw, self._ports, self.size = raw, ports, size

    def carry_out(self, event: Event) -> bool:
        """True if a pointer node or a handler took a click."""
        if isinstance(event, MouseMove):  # the commonest, and `match` is slow
            self._move(event)
            return False
        raw, nodes = self._raw, self.stage.touchables
        match event:
            case KeyEdge():
                if event.calls is None or self.handlers is None:
                    (raw.press if event.down else raw.release)(event.key)
                else:
                    self._relay_key(event, event.calls)
            case MouseEdge(down=True):
                if self._handled(event.calls) or (nodes and not event.locked and nodes.pressed(event.button)):
                    self._ports.note_use(event.button)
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
                self._ports.connect(*event)
            case PadUnplugged():
                raw.disconnect_pad(event.pad)
            case VirtualEdge():
                raw.set_virtual(event.id, event.down)
            case Relayed():
                return self._handled(event.calls) and event.calls[0][0] == "on_mouse_release"  # a gui button's click
            case Taken():
                self._ports.note_use(*event)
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
            self._ports.note_use(event.key)
        else:
            self._raw.press(event.key)

    def _move(self, event: MouseMove) -> None:
        dx, dy, place, locked = event
        cursor, nodes = self.cursor, self.stage.touchables
        if place:
            before, cursor.position, cursor.inside = cursor.position, tuple.__new__(Vec2, place), True
            if nodes:
                nodes.moved(before)
            width, height = self.size()
            self._raw.move_pointer(2 * place[0] / (width or 1) - 1, 2 * place[1] / (height or 1) - 1)
        if locked or not (nodes and nodes.is_captured()):
            self._raw.move_mouse(dx, dy)
