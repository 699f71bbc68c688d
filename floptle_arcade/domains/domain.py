"""A domain: the fixed tick or the frame, with its clock and its raw polls."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from floptle_arcade.maps import checks
from floptle_arcade.routing.hub import Hub
from floptle_arcade.routing.lines import Line, PadLine

# Time is counted in whole units, so a hold's length has no rounding that depends on when it began.
SECOND = 2**64


class Domain:
    __slots__ = (
        "dt", "held", "inbox", "index", "last_pads", "now", "pad_values", "pads_pressed", "passes", "pointer",
        "pointer_moved", "pressed", "real_dt", "real_now", "released", "step", "wheel",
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
        self.pad_values: Mapping[Line, float] = {}
        self.pads_pressed: Collection[int] = ()
        self.wheel = 0.0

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
        if inbox.others_due:
            self.pad_values = {line: value for line, value in hub.values.items() if type(line) is PadLine}
            self.pads_pressed, self.wheel, inbox.pads_pressed, inbox.wheel = inbox.pads_pressed, inbox.wheel, set(), 0.0
            inbox.others_due = bool(self.pads_pressed or self.wheel)
            inbox.polls_due |= inbox.others_due
