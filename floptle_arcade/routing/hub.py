"""The hub holds every line's value and hands each change, once and in order, to each player's router."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING

from floptle_arcade.maps.keys import EITHER_SIDE, Key
from floptle_arcade.maps.sources import WHEEL_SIGNS, MouseAxis, MouseButton, Pointer
from floptle_arcade.routing.lines import AT_REST, Line
from floptle_arcade.routing.pads import PadEvent, PadSlots

if TYPE_CHECKING:
    from floptle_arcade.routing.router import Router

TICK, FRAME = 0, 1

_POINTER_X, _POINTER_Y = Pointer.X, Pointer.Y
_CENTRE = math.ulp(0.0)  # the centre is a place too, but a line at 0 counts as at rest

# The keys and mouse buttons that can be down, each with its bit in the raw polls.
POLL_BITS: dict[Line, int] = {
    control: 1 << index
    for index, control in enumerate([*Key, *MouseButton])
    if control not in (*EITHER_SIDE, *WHEEL_SIGNS, Key.UNIDENTIFIED)
}


class Device(Enum):
    KEYBOARD = "Keyboard"  # and mouse
    PAD = "Pad"


class Inbox:
    """What one domain has yet to publish, apart from actions and axes."""

    __slots__ = ("busy", "pointer_moved", "polls_due", "pressed", "released")

    def __init__(self) -> None:
        self.busy = True  # False while the domain's next pass has no action or axis to publish
        self.polls_due = False  # it has raw polls to publish or clear, even so
        self.pressed = 0
        self.released = 0
        self.pointer_moved = False


class Hub:
    def __init__(self) -> None:
        self.values: dict[Line, float] = {}  # a line at rest is left out
        self.routers: list[Router] = []
        self.watchers: tuple[Callable[[Line, float], None], ...] = ()
        self.prompt: Callable[[Line, float, bool], None] | None = None  # hears last, so what ends it reaches no name
        self.tick, self.frame = self.inboxes = (Inbox(), Inbox())
        self.polls_held = 0
        self.pointer: tuple[float, float] | None = None
        self.pads = PadSlots()
        self.pad_events: deque[PadEvent] = deque(maxlen=256)
        self.players = 1
        self.last_pads: dict[int, int] = {}  # the slot of each player whose last device is a pad; never mutated
        self.swallowed: set[Line] = set()  # held lines that went down during a rebind prompt

    @property
    def capturing(self) -> bool:
        return self.prompt is not None

    def wake(self) -> None:
        self.tick.busy = self.frame.busy = True

    def set(self, line: Line, value: float, interrupted: bool = False) -> None:
        self.tick.busy = self.frame.busy = True
        if value:
            self.values[line] = value
        else:
            del self.values[line]
        for router in self.routers:
            router.changed(line, value, interrupted)
        if self.swallowed and abs(value) < AT_REST:
            self.swallowed.discard(line)
        if self.watchers or self.prompt:
            if self.prompt and abs(value) >= AT_REST:
                self.swallowed.add(line)
            self._tell(line, value, interrupted)

    def point(self, place: tuple[float, float]) -> None:
        """The cursor moves in most frames, and most maps do not bind it, so this wakes no more than it must."""
        self.pointer = place
        self.tick.pointer_moved = self.frame.pointer_moved = self.tick.polls_due = self.frame.polls_due = True
        for line, value in ((_POINTER_X, place[0] or _CENTRE), (_POINTER_Y, place[1] or _CENTRE)):
            self.values[line] = value
            for router in self.routers:
                if line in router.wiring.wires:
                    self.wake()
                    router.changed(line, value, False)

    def travel(self, axis: MouseAxis, amount: float) -> None:
        for router in self.routers:
            router.travelled(axis, amount)
        if self.watchers or self.prompt:
            self._tell(axis, amount, False)

    def _tell(self, line: Line, value: float, interrupted: bool) -> None:
        for watcher in self.watchers:
            watcher(line, value)
        if self.prompt:
            self.prompt(line, value, interrupted)

    def player_of(self, slot: int) -> int | None:
        return 1 if self.players == 1 else slot if slot <= self.players else None

    def used_pad(self, player: int | None, slot: int) -> None:
        if player is not None and self.last_pads.get(player) != slot:
            self.last_pads = {**self.last_pads, player: slot}

    def used_keyboard(self, line: Line) -> None:
        """With several players, a key counts only for those who have it bound."""
        if self.players > 1:
            users = [router.player for router in self.routers if router.binds(line)]
            self.last_pads = {player: slot for player, slot in self.last_pads.items() if player not in users}
        else:
            self.last_pads = {}
        self.wake()
