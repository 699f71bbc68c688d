"""A domain: the fixed tick or the frame, with its clock and its raw polls."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping

from floptle_arcade.errors import suggest
from floptle_arcade.maps import checks
from floptle_arcade.maps.input_map import Names
from floptle_arcade.maps.keys import BY_SHORT_NAME, BY_SPELLING, EITHER_SIDE, Key
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.maps.text import wrong_control
from floptle_arcade.players.hub import POLL_BITS, Hub
from floptle_arcade.routing.channels import Channel, PadChannel

# Time is counted in whole units, so a hold's length has no rounding that depends on when it began.
SECOND = 2**64

# What a raw poll may name.
_BY_NAME: dict[str, Key | MouseButton] = {**BY_SHORT_NAME, **BY_SPELLING}
_BY_NAME |= {f"mouse:{button.value.lower()}": button for button in MouseButton}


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
        self.pad_values: Mapping[Channel, float] = {}
        self.pads_pressed: Collection[int] = ()
        self.wheel = 0.0

    def set_dt(self, dt: float) -> None:
        if type(dt) is not float or not 0 <= dt < math.inf:  # spares each frame a call
            checks.seconds(dt, "dt")
        self.step = int(dt * SECOND)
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
            self.pad_values = {channel: value for channel, value in hub.values.items() if type(channel) is PadChannel}
            self.pads_pressed, self.wheel, inbox.pads_pressed, inbox.wheel = inbox.pads_pressed, inbox.wheel, set(), 0.0
            inbox.others_due = bool(self.pads_pressed or self.wheel)
            inbox.polls_due |= inbox.others_due


def poll_bits(key: Key | MouseButton | str, names: Names) -> int:
    if isinstance(key, str):
        if key.lower() not in _BY_NAME:
            names.complain(key, f"There is no key called {key!r}.{suggest(key, _BY_NAME)}")
            return 0
        key = _BY_NAME[key.lower()]
    if not isinstance(key, Key | MouseButton):
        raise wrong_control(key)
    sides = EITHER_SIDE.get(key, (key,)) if isinstance(key, Key) else (key,)
    return sum(POLL_BITS.get(side, 0) for side in sides)
