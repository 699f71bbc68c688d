"""The events that wait for a widget.

A widget acts on a press in the frame pass, and what it does decides where the next press goes. So after a press by a
player with a widget open, that player's later events wait until the frame has run. Other players' go ahead. A key that
both have is routed for the one at once, and an echo of it waits for the other.
"""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from floptle_arcade.domains.engine import Engine
from floptle_arcade.intake.concern import EVERYTHING, Concern, lane_of
from floptle_arcade.intake.delivery import Delivery
from floptle_arcade.intake.events import Event, KeyEdge, PadEdge, PadPlugged, PadUnplugged
from floptle_arcade.maps.keys import Key
from floptle_arcade.routing.edges import FRAME, PRESS

LIMIT = 1024  # past it the oldest event goes ahead, so none is ever dropped

_TICK_PATIENCE = 0.05  # seconds: there may be no ticks, or the clock may be stopped


class _Echo(NamedTuple):
    edge: KeyEdge
    players: frozenset[int]


class Backlog:
    def __init__(self, engine: Engine, delivery: Delivery) -> None:
        self.players: set[int] = set()  # whose events wait
        self.events: deque[Event | _Echo] = deque()
        self._engine, self._delivery = engine, delivery
        self._lanes: set[object] = set()
        self._echoed: set[Key] = set()
        self._awaited_tick: tuple[int, float] | None = None  # the last tick before it, and when to give up

    def admit(self, event: Event | _Echo) -> None:
        if not self.players:
            self._route(event)
        elif EVERYTHING in self._lanes:
            self._hold(event)
        elif isinstance(event, KeyEdge | _Echo):
            self._split(event)
        elif lane_of(event) in self._lanes or len(self.players) >= self._engine.map.players:
            self._hold(event)
        elif not self.players.isdisjoint(concerned := Concern(event, self._engine, self._delivery).players):
            self.players |= concerned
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
        self._lanes.clear()
        try:
            while events:
                self.admit(events.popleft())
        finally:  # a node's callback may raise
            self.events += events
            self.players |= {seat.player for seat in engine.seats if events}
        while self._echoed and not self.events:  # RawInput may have been told of a release behind our back
            if (key := self._echoed.pop()) not in engine.hub.values:
                engine.hub.echo(key, 0.0, self._everyone(), interrupted=True)

    def _everyone(self) -> frozenset[int]:
        return frozenset(range(1, self._engine.map.players + 1))

    def _hold(self, event: Event | _Echo) -> None:
        self.events.append(event)
        self._lanes.add(None if isinstance(event, _Echo) else lane_of(event))
        if len(self.events) > LIMIT:
            self._carry_out(self.events.popleft())

    def _split(self, event: KeyEdge | _Echo) -> None:
        edge, players = event if isinstance(event, _Echo) else (event, self._everyone())
        binders = frozenset(each for each in players if self._engine.seat(each).router.binds(edge.key))
        hub, waiting, free = self._engine.hub, binders & self.players, players - self.players
        if isinstance(event, _Echo):
            if free:
                self._route(_Echo(edge, free))
        elif edge.key in self._lanes or binders.isdisjoint(free):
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
        """Carry it out, and see who must now wait."""
        engine, widgets, plain = (
            self._engine,
            self._delivery.stage.widgets,
            event.edge if isinstance(event, _Echo) else event,
        )
        if widgets is None:
            self._carry_out(event)
            return
        sharers, concern, switches = widgets.sharers(), Concern(plain, engine, self._delivery), engine.switches
        banks = {player: engine.seat(player).router.banks[FRAME] for player in sharers}
        marks = {player: len(bank.edges) for player, bank in banks.items()}
        clicked = self._carry_out(event)
        polled = isinstance(plain, KeyEdge | PadEdge) and plain.down  # as a game may, with a key that is not bound
        polled &= not isinstance(plain, KeyEdge) or plain.key in engine.hub.values  # unless a handler took it
        polled &= not (isinstance(plain, PadEdge) and engine.hub.pads.joining)  # its twin must come in the same frame
        switched = engine.switches != switches and not isinstance(event, PadPlugged | PadUnplugged)
        for player, bank in banks.items():
            theirs, edges = player in concern.players or not concern.players, bank.edges[marks[player] :]
            # The game's code may open or close a widget on an edge of its own, in a tick or in a frame.
            for_the_game = any(not widgets.acts_on(player, name) for name, _ in edges)
            for_the_game |= theirs and polled and not concern.is_heard
            if for_the_game or (theirs and (clicked or switched)) or any(kind == PRESS for _, kind in edges):
                self.players.update(sharers[player])
            if for_the_game:
                self._awaited_tick = (engine.tick.passes, engine.frame.real_now + _TICK_PATIENCE)
