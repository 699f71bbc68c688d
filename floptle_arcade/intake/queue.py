"""The intake: one queue for every event. A slow frame may change when an event counts, but not what it does.

An event can wait for two things, in turn, and most wait for neither.

1. Its tick. One with a time waits until `advance` reaches that time, so that each of a slow frame's ticks gets its own.
2. A widget. A widget acts on a press in the frame pass, and what it does decides where the next press goes. So after a
   press by a player with a widget open, that player's later events wait until `frame_done`.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable

from floptle_arcade.domains.draws import Draws
from floptle_arcade.intake.concern import EVERYTHING, Concern, lane_of
from floptle_arcade.intake.delivery import Delivery
from floptle_arcade.intake.events import Event, FromPad, KeyEdge, PadEdge, PadPlugged, PadUnplugged
from floptle_arcade.routing.edges import FRAME, PRESS
from floptle_arcade.system import InputSystem, parts_of

LIMIT = 1024  # of each kind of waiting. Past it the oldest event goes ahead, so none is ever dropped


class Intake:
    def __init__(self, system: InputSystem, size: Callable[[], tuple[int, int]]) -> None:
        self.system = system
        self.size = size
        self.engine = parts_of(system).engine
        self.delivery = Delivery(system.raw, size)
        self.draws = Draws(self.engine)
        self.timed: deque[tuple[Event, float]] = deque()
        self._held: deque[Event] = deque()
        self._held_lanes: set[object] = set()
        self._waiting_players: set[int] = set()
        self._in_a_frame = False
        self.engine.catch_up = self._catch_up

    def put(self, event: Event, time: float | None = None) -> None:
        """`time` is when it happened, by `time.perf_counter`. With none it counts at once."""
        if time is not None:
            self.timed.append((event, time))
            if len(self.timed) > LIMIT:
                self._admit(self.timed.popleft()[0])
            return
        if self.timed and not self._may_overtake(event):
            self.advance()
        self._admit(event)

    def advance(self, until: float = math.inf) -> None:
        """Let in what happened up to then. A frame's last tick takes the rest."""
        timed, self._in_a_frame = self.timed, True
        while timed and timed[0][1] <= until:
            self._admit(timed.popleft()[0])
        self._in_a_frame = bool(timed)

    def begin_frame(self, dt: float, real_dt: float) -> None:
        frame = self.engine.frame
        if frame.inbox.busy or frame.pressed or frame.released:
            self.draws.keep_last_frame()
        self.system.resolve_frame(dt, real_dt)

    def frame_done(self) -> None:
        """The widgets have acted, so what waited for them goes on, as far as the next press."""
        if self._waiting_players:
            held, self._held = self._held, deque()
            self._waiting_players.clear()
            self._held_lanes.clear()
            try:
                while held:
                    self._admit(held.popleft())
            finally:  # a node's callback may raise
                self._held += held
                self._waiting_players |= {seat.player for seat in self.engine.seats if held}

    def _catch_up(self) -> None:
        """Something between two frames is about to switch, so what happened before it is routed as things were."""
        if self.timed and not self._in_a_frame:
            self.advance()

    def _may_overtake(self, event: Event) -> bool:
        """Nobody knows where a pad's event with no time belongs among the keys, so it need not hurry them."""
        if not isinstance(event, FromPad) or self.delivery.stage.widgets:
            return False
        return all(lane_of(each) != lane_of(event) for each, _ in self.timed)

    def _admit(self, event: Event) -> None:
        if self._waiting_players and self._must_wait(event):
            self._held.append(event)
            self._held_lanes.add(lane_of(event))
            if len(self._held) > LIMIT:
                self.delivery.carry_out(self._held.popleft())
        elif self.delivery.stage.widgets:
            self._show_to_widgets(event)
        else:
            self.delivery.carry_out(event)

    def _must_wait(self, event: Event) -> bool:
        if EVERYTHING in self._held_lanes or lane_of(event) in self._held_lanes:
            return True
        if len(self._waiting_players) >= self.engine.map.players:
            return True
        return not self._waiting_players.isdisjoint(Concern(event, self.engine, self.delivery).players)

    def _show_to_widgets(self, event: Event) -> None:
        engine, widgets = self.engine, self.delivery.stage.widgets
        sharers = widgets.sharers() if widgets else {}
        concern, switches = Concern(event, engine, self.delivery), engine.switches
        banks = {player: engine.seats[player - 1].router.banks[FRAME] for player in sharers}
        marks = {player: len(bank.edges) for player, bank in banks.items()}
        clicked = self.delivery.carry_out(event)
        # A game may poll a key that is not bound, and open or close a widget on it.
        unheard = isinstance(event, KeyEdge | PadEdge) and event.down and not concern.is_heard
        switched = engine.switches != switches and not isinstance(event, PadPlugged | PadUnplugged)
        for player, bank in banks.items():
            theirs = player in concern.players or not concern.players
            pressed = any(kind == PRESS for _, kind in bank.edges[marks[player] :])
            if pressed or (theirs and (clicked or unheard or switched)):
                self._waiting_players.update(sharers[player])
