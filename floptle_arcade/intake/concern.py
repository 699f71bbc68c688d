"""Whose an event is, so that one player's widget need not hold up another's play."""

from __future__ import annotations

from collections.abc import Sequence

from pyglet.math import Vec2

from floptle_arcade.domains.engine import Engine
from floptle_arcade.intake.delivery import Delivery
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
    Relayed,
    Scroll,
    Taken,
    VirtualEdge,
)
from floptle_arcade.maps.sources import Virtual
from floptle_arcade.routing.lines import MOUSE_LINES, Line, PadLine

EVERYTHING = "everything"


def lane_of(event: Event) -> object:
    """Events in one lane never pass each other."""
    match event:
        case KeyEdge():
            return event.key
        case VirtualEdge():
            return Virtual(event.id)
        case MouseEdge() | MouseMove() | Scroll() | CursorLeft():
            return "mouse"
        case PadEdge() | PadMove() | PadPlugged() | PadUnplugged():
            return "pad", event.pad
        case Relayed():
            return "mouse" if event.from_mouse else "text"
        case Taken():
            return ("pad", event.pad) if event.pad else event.control
        case FocusLost():
            return EVERYTHING


class Concern:
    """The players who would hear an event now; or, if none would, those who might after a switch."""

    def __init__(self, event: Event, engine: Engine, delivery: Delivery) -> None:
        routers = [seat.router for seat in engine.seats[: engine.map.players]]
        lines: Sequence[Line] = ()
        owners: set[int] = set()
        match event:
            case KeyEdge():
                lines = [event.key]
            case VirtualEdge():
                lines = [Virtual(event.id)]
            case MouseEdge() | MouseMove() | Scroll() | CursorLeft() | Relayed(from_mouse=True):
                lines, place = MOUSE_LINES, delivery.cursor.position
                place = Vec2(*event.place) if isinstance(event, MouseMove) and event.place else place
                if place is not None and delivery.stage.widgets:
                    owners = set(delivery.stage.widgets.pointed_by(place))
            case PadEdge() | PadMove() | PadUnplugged():
                if pad := engine.hub.pads.connected.get(event.pad):
                    owners = set(filter(None, [engine.hub.player_of(pad.slot)]))
                    if not isinstance(event, PadUnplugged):
                        lines = [PadLine(pad.slot, event.button if isinstance(event, PadEdge) else event.axis)]
            case Relayed():
                owners = set(delivery.stage.widgets.sharers() if delivery.stage.widgets else ())
            case PadPlugged() | Taken():
                pass
            case FocusLost():
                owners = {router.player for router in routers}
        hearers = {router.player for router in routers if any(map(router.hears, lines))}
        self.is_heard = bool(hearers)
        self.players = hearers | owners or {router.player for router in routers if any(map(router.binds, lines))}
