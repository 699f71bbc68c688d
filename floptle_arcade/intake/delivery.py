"""Carries out one event: pointer nodes get their turn, and what is left is written to RawInput."""

from __future__ import annotations

from collections.abc import Callable

from pyglet.math import Vec2

from floptle_arcade.intake.events import (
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
    Scroll,
    VirtualEdge,
)
from floptle_arcade.intake.stage import Cursor, Stage
from floptle_arcade.routing.ports import Ports
from floptle_arcade.routing.raw import RawInput


class Delivery:
    def __init__(self, raw: RawInput, ports: Ports, size: Callable[[], tuple[int, int]]) -> None:
        self.cursor = Cursor()
        self.stage = Stage()
        self._raw, self._ports, self._size = raw, ports, size

    def carry_out(self, event: Event) -> bool:
        """True if a pointer node took a press."""
        if isinstance(event, MouseMove):  # the commonest, and `match` is slow
            self._move(event)
            return False
        raw, nodes = self._raw, self.stage.touchables
        match event:
            case KeyEdge():
                (raw.press if event.down else raw.release)(event.key)
            case MouseEdge(down=True):
                if nodes and not event.locked and nodes.pressed(event.button):
                    return True
                raw.press(event.button)
            case MouseEdge():
                raw.release(event.button)
                if nodes:
                    nodes.released(event.button)
            case Scroll():
                if not (nodes and not event.locked and nodes.scrolled(event.dx, event.dy)):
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
            case FocusLost():
                raw.release_all(pads=event.pads_too)
                if nodes:
                    nodes.interrupt()
        return False

    def _move(self, event: MouseMove) -> None:
        dx, dy, place, locked = event
        cursor, nodes = self.cursor, self.stage.touchables
        if place:
            before, cursor.position, cursor.inside = cursor.position, tuple.__new__(Vec2, place), True
            if nodes:
                nodes.moved(before)
            width, height = self._size()
            self._raw.move_pointer(2 * place[0] / (width or 1) - 1, 2 * place[1] / (height or 1) - 1)
        if locked or not (nodes and nodes.is_captured()):
            self._raw.move_mouse(dx, dy)
