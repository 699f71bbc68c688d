"""A domain: the fixed tick or the frame, with its clock and its raw polls."""

from __future__ import annotations

from collections.abc import Mapping

from floptle_arcade.maps import checks
from floptle_arcade.routing.hub import Hub

# Time is counted in whole units, so a hold's length has no rounding that depends on when it began.
SECOND = 2**64


class Domain:
    __slots__ = (
        "dt", "held", "inbox", "index", "last_pads", "now", "passes", "pointer", "pointer_moved", "pressed",
        "real_dt", "real_now", "released", "step",
    )  # fmt: skip

    def __init__(self, index: int, hub: Hub) -> None:
        self.index = index
        self.inbox = hub.inboxes[index]
        self.passes = self.now = self.step = 0
        self.dt = self.real_dt = self.real_now = 0.0  # real time goes on while the game's clock is stopped
        self.held = self.pressed = self.released = 0
        self.pointer: tuple[float, float] | None = None
        self.pointer_moved = False
        self.last_pads: Mapping[int, int] = {}

    def set_dt(self, dt: float) -> None:
        self.step = int(checks.seconds(dt, "dt") * SECOND)
        self.dt = dt

    def publish_polls(self, hub: Hub) -> None:
        inbox = self.inbox
        self.held, self.pressed, self.released = hub.polls_held, inbox.pressed, inbox.released
        self.last_pads = hub.last_pads
        self.pointer_moved = inbox.pointer_moved
        inbox.polls_due = inbox.pressed != 0 or inbox.released != 0 or inbox.pointer_moved  # to clear them
        inbox.pressed = inbox.released = 0
        if inbox.pointer_moved:
            inbox.pointer_moved = False
            self.pointer = hub.pointer
