"""The hub holds every channel's value and hands each change, once and in order, to each player's router."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Final, Protocol

from floptle_arcade.maps.keys import EITHER_SIDE, Key
from floptle_arcade.maps.sources import WHEEL_SIGNS, MouseAxis, MouseButton, PadButton, Pointer, Virtual
from floptle_arcade.players.listeners import Listeners
from floptle_arcade.players.slots import KeySets, PadEvent, PadInfo, PadSlots
from floptle_arcade.routing.channels import AT_REST, Channel, VirtualChannel
from floptle_arcade.routing.clock import AlarmClock
from floptle_arcade.routing.router import Router

_POINTER_X, _POINTER_Y = Pointer.X, Pointer.Y
_CENTRE = math.ulp(0.0)  # the centre is a place too, but a channel at 0 counts as at rest

# The keys and mouse buttons that can be down, each with its bit in the raw polls.
POLL_BITS: dict[Channel | PadButton, int] = {
    control: 1 << index
    for index, control in enumerate([*Key, *MouseButton])
    if control not in (*EITHER_SIDE, *WHEEL_SIGNS, Key.UNIDENTIFIED)
}


class Device(Enum):
    """What a player last used."""

    KEYBOARD = "Keyboard"  # and mouse
    PAD = "Pad"


class RebindListener(Protocol):
    def hear(self, channel: Channel, value: float, interrupted: bool) -> None: ...
    def count_down(self, seconds: float) -> None: ...


class Inbox:
    """What one domain has yet to publish, apart from actions and axes."""

    __slots__ = ("busy", "others_due", "pads_pressed", "pointer_moved", "polls_due", "pressed", "released", "wheel")

    def __init__(self) -> None:
        self.busy = True  # False while the domain's next pass has no action or axis to publish
        self.polls_due = False  # it has raw polls to publish or clear, even so
        self.pressed = 0
        self.released = 0
        self.pointer_moved = False
        self.others_due = False  # the pads or the wheel
        self.pads_pressed: set[int] = set()  # slots
        self.wheel = 0.0


class Hub:
    def __init__(self) -> None:
        self.values: dict[Channel, float] = {}  # a channel at rest is left out
        self.routers: list[Router] = []
        self.watchers: Final[Listeners[[Channel, float]]] = Listeners()
        self.prompt: RebindListener | None = None  # hears last, so what ends it reaches no name
        self.tick, self.frame = self.inboxes = (Inbox(), Inbox())
        self.polls_held = 0
        self.pointer: tuple[float, float] | None = None
        self.clock = AlarmClock(self.wake)
        self.pads = PadSlots()
        self.key_sets = KeySets()
        self.keys_may_join = False
        self.pad_events: deque[PadEvent] = deque(maxlen=256)
        self.players = 1
        self.last_pads: dict[int, int] = {}  # the slot of each player whose last device is a pad; never mutated
        self.swallowed: set[Channel] = set()  # held channels that went down during a rebind prompt

    @property
    def capturing(self) -> bool:
        return self.prompt is not None

    def wake(self) -> None:
        self.tick.busy = self.frame.busy = True

    def set(self, channel: Channel, value: float, interrupted: bool = False) -> None:
        self.tick.busy = self.frame.busy = True
        if value:
            self.values[channel] = value
        else:
            del self.values[channel]
        for router in self.routers:
            router.changed(channel, value, interrupted)
        if self.swallowed or self.watchers or self.prompt:
            if abs(value) < AT_REST:
                self.swallowed.discard(channel)
            elif self.prompt:
                self.swallowed.add(channel)
            self._tell(channel, value, interrupted)

    @contextmanager
    def leaving_behind(self, players: Collection[int]) -> Iterator[None]:
        """These players' routers hear nothing meanwhile, and are to be told later."""
        routers = self.routers
        ahead = self.routers = [router for router in routers if router.player not in players]
        try:
            yield
        finally:
            self.routers = routers if self.routers is ahead else self.routers  # or else there is a new map

    def tell_late(self, player: int, key: Key, down: bool) -> None:
        if (key in (router := self.routers[player - 1]).values) != down:
            self.wake()
            router.changed(key, float(down), False)
            self.watchers.notify(key, float(down))

    def level(self) -> None:
        """Nobody is to be told anything more, so what is up is up for all, also if they missed its release."""
        for router in self.routers:
            for channel in [channel for channel in router.values if channel not in self.values]:
                self.wake()
                router.changed(channel, 0.0, True)

    def hold_quietly(self, key: Key) -> None:
        """A modifier is down for the sake of chords, and presses no action of its own."""
        if key not in self.values:
            self.polls_held |= POLL_BITS[key]
            self.set(key, 1.0, interrupted=True)

    def lift(self, channel: Channel, interrupted: bool) -> None:
        """Put any channel back to rest."""
        if bit := POLL_BITS.get(channel):
            self.polls_held ^= bit
            self.tick.released |= bit
            self.frame.released |= bit
        self.poll_others()
        self.set(channel, 0.0, interrupted)

    def poll_others(self, wheel: float = 0.0, pressed_slot: int | None = None) -> None:
        """A pad or the wheel has news for the raw polls."""
        for inbox in self.inboxes:
            inbox.others_due = inbox.polls_due = True
            inbox.wheel += wheel
            if pressed_slot:
                inbox.pads_pressed.add(pressed_slot)

    def interrupt_styles(self, concerned: Callable[[Channel | None], bool]) -> None:
        """End the toggles and waiting taps that these channels began."""
        for router in self.routers:
            router.interrupt_styles(lambda _, styled: concerned(styled.channel))
        self.wake()

    def release_virtual(self, control: Virtual, interrupted: bool) -> None:
        for channel in (control, VirtualChannel(control, 0), VirtualChannel(control, 1)):
            if channel in self.values:
                self.lift(channel, interrupted)

    def point(self, place: tuple[float, float]) -> None:
        """The cursor moves in most frames, and most maps do not bind it, so this wakes no more than it must."""
        self.pointer = place
        self.tick.pointer_moved = self.frame.pointer_moved = self.tick.polls_due = self.frame.polls_due = True
        for channel, value in ((_POINTER_X, place[0] or _CENTRE), (_POINTER_Y, place[1] or _CENTRE)):
            self.values[channel] = value
            for router in self.routers:
                if channel in router.tables.dependents:
                    self.wake()
                    router.changed(channel, value, False)
                else:
                    router.values[channel] = value

    def travel(self, axis: MouseAxis, amount: float) -> None:
        for router in self.routers:
            if router.travelled(axis, amount):
                self.wake()
        if self.watchers or self.prompt:
            self._tell(axis, amount, False)

    def _tell(self, channel: Channel, value: float, interrupted: bool) -> None:
        self.watchers.notify(channel, value)
        if self.prompt:
            self.prompt.hear(channel, value, interrupted)

    def player_of(self, slot: int) -> int | None:
        return 1 if self.players == 1 else slot if slot <= self.players else None

    def pad_of(self, player: int) -> PadInfo | None:
        if self.players > 1:
            return self.pads.in_slot(player)
        return self.pads.in_slot(self.last_pads.get(player, 0)) or next(iter(self.pads.by_slot()), None)
