"""The intake: one queue for every event. A slow frame may change when an event counts, but not what it does.

An event can wait for two things, in turn, and most wait for neither.

1. Its tick. One with a time waits until `advance` reaches that time, so that each of a slow frame's ticks gets its own.
2. A widget, in the `Backlog`.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from typing import Any

from floptle_arcade.domains.draws import Draws
from floptle_arcade.intake.backlog import LIMIT, Backlog
from floptle_arcade.intake.concern import lane_of
from floptle_arcade.intake.delivery import Delivery
from floptle_arcade.intake.events import Event, FromPad, MouseMove
from floptle_arcade.system import InputSystem, parts_of


class Intake:
    def __init__(self, system: InputSystem, size: Callable[[], tuple[int, int]]) -> None:
        self.system = system
        self.engine = parts_of(system).engine
        self.delivery = Delivery(system.raw, self.engine.ports, size)
        self.draws = Draws(self.engine)
        self.timed: deque[tuple[Event, float]] = deque()
        self.backlog = Backlog(self.engine, self.delivery)
        self.watcher: Callable[[Any], None] | None = None  # is given the root of the shown tree, before each frame
        self._in_a_frame = False
        self.engine.catch_up = self._catch_up

    def size(self) -> tuple[int, int]:
        return self.delivery.size()

    def put(self, event: Event, time: float | None = None) -> None:
        """`time` is when it happened, by `time.perf_counter`. With none it counts at once."""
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

    def advance(self, until: float = math.inf) -> None:
        """Let in what happened up to then. A frame's last tick takes the rest."""
        timed, self._in_a_frame = self.timed, True
        while timed and timed[0][1] <= until:
            self._admit(timed.popleft()[0])
        self._in_a_frame = bool(timed)

    def begin_frame(self, dt: float, real_dt: float) -> None:
        frame = self.engine.frame
        if frame.inbox.busy or frame.inbox.polls_due:
            self.draws.keep_last_frame()
        self.system.resolve_frame(dt, real_dt)

    def frame_done(self) -> None:
        if self.backlog.players:
            self.backlog.frame_done()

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
        if self.backlog.players or self.delivery.stage.widgets:
            self.backlog.admit(event)
        else:
            self.delivery.carry_out(event)
