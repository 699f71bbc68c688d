"""The one queue for every event. A slow frame may change when an event counts, but not what it does.

An event can wait for two things, in turn, and most wait for neither.

1. Its tick. A slow frame brings many events at once and then runs several ticks. If the first tick had them all, two
   taps would become one, and a hold would have no length. So an event with a time waits in `EventQueue.timed` until
   `advance` reaches that time. One with no time counts at once, and first lets in those before it, to keep the order.

2. A widget. A widget acts on a press in the frame pass, and what it does decides where the next press goes: after
   Escape has closed a menu, Space is a jump. So after a press by a player with a widget open, that player's later
   events wait in `DeferredEvents` until the frame has run. Other players' go ahead, so that one player's menu does
   not hold up another's play. A key that both have is routed for the one at once, and an echo of it waits for the
   other.

Events from one key or device never pass each other, or a release could come before its press. None is ever dropped.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Final, NamedTuple

from pyglet.math import Vec2

from floptle_arcade.events.delivery import Delivery
from floptle_arcade.events.types import (
    CursorLeft,
    Event,
    FocusLost,
    FromPad,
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
from floptle_arcade.maps.sources import Virtual
from floptle_arcade.routing.channels import MOUSE_CHANNELS, Channel, PadChannel
from floptle_arcade.routing.edges import FRAME, PRESS
from floptle_arcade.state.engine import Engine
from floptle_arcade.system import InputSystem, parts_of

_EVERYTHING = "everything"  # the origin of an event that nothing may pass

LIMIT = 1024  # past it the oldest event goes ahead, so none is ever dropped

_TICK_PATIENCE = 0.05  # seconds: there may be no ticks, or the clock may be stopped


class EventQueue:
    def __init__(self, system: InputSystem, size: Callable[[], tuple[int, int]], observer: Observer | None) -> None:
        self.system = system
        self.engine = parts_of(system).engine
        self.delivery = Delivery(system.raw, self.engine.hotplug, size, observer)
        self.timed: deque[tuple[Event, float]] = deque()
        self.deferred = DeferredEvents(self.engine, self.delivery)
        self.put: Final = partial(observer.put, self.accept) if observer else self.accept
        self.advance: Final = partial(observer.advance, self._advance) if observer else self._advance
        self._in_a_frame = False

    def accept(self, event: Event, time: float | None = None) -> None:
        """`put`, unobserved. `time` is when it happened, by `time.perf_counter`. With none it counts at once."""
        if type(event) is MouseMove and event.place:
            self.delivery.cursor.newest = event.place
        if time is not None:
            self.timed.append((event, time))
            if len(self.timed) > LIMIT:
                self._admit(self.timed.popleft()[0])
            return
        if self.timed and not self._may_overtake(event):
            self.advance()
        self._admit(event)

    def _advance(self, until: float = math.inf) -> None:
        """Let in what happened up to then. A frame's last tick takes the rest."""
        timed, self._in_a_frame = self.timed, True
        while timed and timed[0][1] <= until:
            self._admit(timed.popleft()[0])
        self._in_a_frame = bool(timed)

    def catch_up(self) -> None:
        """Something between two frames is about to switch, so what happened before it is routed as things were."""
        if self.timed and not self._in_a_frame:
            self.advance()

    def _may_overtake(self, event: Event) -> bool:
        """Nobody knows where a pad's event with no time belongs among the keys, so it need not hurry them."""
        if not isinstance(event, FromPad) or self.delivery.stage.widgets:
            return False
        return all(_origin_of(each) != _origin_of(event) for each, _ in self.timed)

    def _admit(self, event: Event) -> None:
        if self.deferred.players or self.delivery.stage.widgets:
            self.deferred.admit(event)
        else:
            self.delivery.carry_out(event)


class DeferredEvents:
    """The events that wait for a widget."""

    def __init__(self, engine: Engine, delivery: Delivery) -> None:
        self.players: set[int] = set()  # whose events wait
        self.events: deque[Event | _Echo] = deque()
        self._engine, self._delivery = engine, delivery
        self._origins: set[object] = set()
        self._echoed: set[Key] = set()
        self._awaited_tick: tuple[int, float] | None = None  # the last tick before it, and when to give up

    def admit(self, event: Event | _Echo) -> None:
        if not self.players:
            self._route(event)
        elif _EVERYTHING in self._origins:
            self._hold(event)
        elif isinstance(event, KeyEdge | _Echo):
            self._split(event)
        elif _origin_of(event) in self._origins or len(self.players) >= self._engine.map.players:
            self._hold(event)
        elif not self.players.isdisjoint(affected := _AffectedPlayers(event, self._engine, self._delivery).players):
            self.players |= affected
            self._hold(event)
        else:
            self._route(event)

    def frame_done(self) -> None:
        """What waited goes on, as far as the next press."""
        engine, awaited = self._engine, self._awaited_tick
        if awaited and engine.tick.passes == awaited[0] and engine.frame.real_now < awaited[1]:
            return
        events, self.events, self._awaited_tick = self.events, deque(), None
        self.players.clear()
        self._origins.clear()
        try:
            while events:
                self.admit(events.popleft())
        finally:  # a node's callback may raise
            self.events += events
            self.players |= {state.player for state in engine.player_states if events}
        while self._echoed and not self.events:  # RawInput may have been told of a release behind our back
            if (key := self._echoed.pop()) not in engine.hub.values:
                engine.hub.echo(key, 0.0, self._everyone(), interrupted=True)

    def _everyone(self) -> frozenset[int]:
        return frozenset(range(1, self._engine.map.players + 1))

    def _hold(self, event: Event | _Echo) -> None:
        self.events.append(event)
        self._origins.add(None if isinstance(event, _Echo) else _origin_of(event))
        if len(self.events) > LIMIT:
            self._carry_out(self.events.popleft())

    def _split(self, event: KeyEdge | _Echo) -> None:
        """Players share the keyboard, so a key may go ahead for some of them and wait for the rest."""
        edge, players = event if isinstance(event, _Echo) else (event, self._everyone())
        binders = frozenset(each for each in players if self._engine.player_state(each).router.binds(edge.key))
        hub, waiting, free = self._engine.hub, binders & self.players, players - self.players
        if isinstance(event, _Echo):
            if free:
                self._route(_Echo(edge, free))
        elif edge.key in self._origins or binders.isdisjoint(free):
            self._hold(edge)
            return
        elif (edge.key in hub.values) != edge.down:
            with hub.routing_only(free):
                self._route(edge)
            if edge.down and edge.key not in hub.values:  # a handler took it
                return
            self._echoed.add(edge.key)
        else:
            self._carry_out(edge)  # for its calls
            return
        if waiting:
            self._hold(_Echo(edge, waiting))

    def _carry_out(self, event: Event | _Echo) -> bool:
        if isinstance(event, _Echo):
            self._engine.hub.echo(event.edge.key, float(event.edge.down), event.players)
            return False
        return self._delivery.carry_out(event)

    def _route(self, event: Event | _Echo) -> None:
        """Carry it out, and see whose later events must now wait.

        They wait if this one may change where they go. For a player with a widget open, there are four ways:

        - It pressed one of the widget's actions. The widget acts in the frame pass, and may close or open another.
        - A pointer node or a gui button took it as a click, which is acted on in that pass too.
        - It switched their contexts, as a handler may.
        - It is for the game's own code, which may open or close a widget: an edge of an action that the widget does not
          obey, or a press that no action hears, which the game may poll. That code may be in `on_fixed_update`, so
          the wait lasts until a tick has run as well.

        Whoever shares a widget with that player waits with them, since it is their widget that changes too.
        """
        engine, widgets = self._engine, self._delivery.stage.widgets
        if widgets is None:
            self._carry_out(event)
            return
        plain = event.edge if isinstance(event, _Echo) else event
        # Taken first, since carrying it out changes who would hear it.
        sharers, affected, switches = (
            widgets.sharers(),
            _AffectedPlayers(plain, engine, self._delivery),
            engine.switches,
        )
        buffers = {player: engine.player_state(player).router.buffers[FRAME] for player in sharers}
        marks = {player: len(buffer.edges) for player, buffer in buffers.items()}
        clicked = self._carry_out(event)
        polled = isinstance(plain, KeyEdge | PadEdge) and plain.down  # as a game may, with a key that is not bound
        polled &= not isinstance(plain, KeyEdge) or plain.key in engine.hub.values  # unless a handler took it
        polled &= not (isinstance(plain, PadEdge) and engine.hub.pads.joining)  # its twin must come in the same frame
        # A pad that comes or goes switches too, but that is nobody's press.
        switched = engine.switches != switches and not isinstance(event, PadPlugged | PadUnplugged)
        for player, buffer in buffers.items():
            theirs = player in affected.players or not affected.players  # an event that is nobody's may be anybody's
            edges = buffer.edges[marks[player] :]
            for_the_game = any(not widgets.acts_on(player, name) for name, _ in edges)
            for_the_game |= theirs and polled and not affected.is_heard
            if for_the_game or (theirs and (clicked or switched)) or any(kind == PRESS for _, kind in edges):
                self.players.update(sharers[player])
            if for_the_game:
                self._awaited_tick = (engine.tick.passes, engine.frame.real_now + _TICK_PATIENCE)


class _Echo(NamedTuple):
    """A key's edge that some players have had, and these have not."""

    edge: KeyEdge
    players: frozenset[int]


class _AffectedPlayers:
    """The players who would hear an event now; or, if none would, those who might after a switch."""

    def __init__(self, event: Event, engine: Engine, delivery: Delivery) -> None:
        routers = [state.router for state in engine.player_states[: engine.map.players]]
        channels: Sequence[Channel] = ()
        owners: set[int] = set()
        match event:
            case KeyEdge():
                channels = [event.key]
            case VirtualEdge():
                channels = [Virtual(event.id)]
            case MouseEdge() | MouseMove() | Scroll() | CursorLeft() | Relayed(from_mouse=True):
                channels, place = MOUSE_CHANNELS, delivery.cursor.position
                place = Vec2(*event.place) if isinstance(event, MouseMove) and event.place else place
                if place is not None and delivery.stage.widgets:
                    owners = set(delivery.stage.widgets.pointed_by(place))
            case PadEdge() | PadMove() | PadUnplugged():
                if pad := engine.hub.pads.connected.get(event.pad):
                    owners = set(filter(None, [engine.hub.player_of(pad.slot)]))
                    if not isinstance(event, PadUnplugged):
                        channels = [PadChannel(pad.slot, event.button if isinstance(event, PadEdge) else event.axis)]
            case Relayed():
                owners = set(delivery.stage.widgets.sharers() if delivery.stage.widgets else ())
            case PadPlugged() | Taken():
                pass
            case FocusLost():
                owners = {router.player for router in routers}
        hearers = {router.player for router in routers if any(map(router.hears, channels))}
        self.is_heard = bool(hearers)
        self.players = hearers | owners or {router.player for router in routers if any(map(router.binds, channels))}


def _origin_of(event: Event) -> object:
    """The key or device that an event is from. Events with one origin never pass each other."""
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
            return _EVERYTHING
