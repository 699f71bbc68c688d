"""Which device each player last used. Prompts follow it, so it must not flicker."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable

import attrs

from floptle_arcade.maps.sources import LEFT_STICK, RIGHT_STICK, MouseAxis, MouseButton, PadAxis, Pointer
from floptle_arcade.players.hub import Hub
from floptle_arcade.routing.axes import NUDGE, Vector
from floptle_arcade.routing.channels import Channel, PadChannel

_NUDGE_PIXELS = 8  # less than this is a bumped desk
_CENTRED, _GENTLE, _FIRM = 0.2, 0.3, 0.5  # tilts
_TOGETHER = 2.0  # seconds within which a pad and the mouse count as used together


@attrs.define
class _Mixing:
    """A player may walk by pad and aim by mouse."""

    mouse_at: float = -math.inf
    pad_at: float = -math.inf
    turns: int = 0  # how often the pad has followed the mouse closely


class LastDevices:
    def __init__(self, hub: Hub, now: Callable[[], float]) -> None:
        self._hub, self._now = hub, now
        self.pad_uses: Counter[int] = Counter()  # each player's presses and pushes so far
        self._nudge = 0j
        self._rested: Vector | None = None  # the cursor, when a pad was last used
        self._pushed: set[tuple[int, object]] = set()  # each slot's sticks that have not come back to the centre
        self._mixing: dict[int, _Mixing] = {}

    def is_push(self, channel: PadChannel, value: float) -> bool:
        """Asked before the channel moves. A stick that only rests off centre is no push."""
        stick = _stick_of(channel.control)
        tilt = math.hypot(value, *(self._value(channel.slot, axis) for axis in stick if axis is not channel.control))
        was_centred = (channel.slot, stick) not in self._pushed
        if tilt >= _GENTLE:
            self._pushed.add((channel.slot, stick))
        elif tilt < _CENTRED:
            self._pushed.discard((channel.slot, stick))
        return (was_centred and tilt >= _GENTLE) or abs(value) >= _FIRM > abs(self._hub.values.get(channel, 0.0))

    def used_pad(self, slot: int) -> None:
        hub, now, self._nudge = self._hub, self._now(), 0j
        self._rested = hub.pointer
        if (player := hub.player_of(slot)) is None:
            return
        self.pad_uses[player] += 1
        mixing = self._mixing.setdefault(player, _Mixing())
        mixing.turns = mixing.turns + (mixing.mouse_at > mixing.pad_at) if now - mixing.mouse_at < _TOGETHER else 0
        mixing.pad_at, mixing.mouse_at = now, min(mixing.mouse_at, now)
        if hub.last_pads.get(player) != slot:
            hub.last_pads = {**hub.last_pads, player: slot}
            hub.wake()

    def moved_mouse(self, dx: float, dy: float) -> None:
        self._nudge += complex(dx, dy)
        self.used_keyboard(MouseAxis.MOTION_X, counts=abs(self._nudge) >= _NUDGE_PIXELS)

    def pointed(self, place: Vector) -> None:
        """It counts only for those who have the cursor bound, since it may move with no hand on the mouse."""
        self.used_keyboard(Pointer.X, counts=self._rested is None or math.dist(place, self._rested) >= NUDGE)

    def mixes(self, player: int) -> bool:
        """Do they walk by pad and aim by mouse?"""
        return player in self._mixing and self._mixing[player].turns >= 2

    def used_keyboard(self, channel: Channel, counts: bool = True) -> None:
        """Or the mouse, or an on-screen control. With several players, it counts for those who have it bound."""
        hub, by_mouse = self._hub, isinstance(channel, MouseAxis | MouseButton | Pointer)
        is_anyones = hub.players == 1 and channel is not Pointer.X
        for player, slot in hub.last_pads.items():
            if is_anyones or any(router.binds(channel) for router in hub.routers if router.player == player):
                aims = by_mouse and self._aims_by_mouse(player, slot)
                if counts and not aims:
                    hub.last_pads = {other: slot for other, slot in hub.last_pads.items() if other != player}
                    hub.wake()

    def _aims_by_mouse(self, player: int, slot: int) -> bool:
        mixing, now = self._mixing[player], self._now()
        mixing.mouse_at = math.nextafter(now, math.inf)  # after the pad, though in the same frame
        sticks = (LEFT_STICK, RIGHT_STICK)
        if mixing.turns and any(math.hypot(*(self._value(slot, axis) for axis in each)) >= _GENTLE for each in sticks):
            mixing.pad_at, mixing.turns = now, max(mixing.turns, 2)
        return mixing.turns >= 2 and now - mixing.pad_at < _TOGETHER

    def _value(self, slot: int, axis: PadAxis) -> float:
        return self._hub.values.get(PadChannel(slot, axis), 0.0)


def _stick_of(control: object) -> tuple[PadAxis, ...]:
    assert isinstance(control, PadAxis)
    return next((stick for stick in (LEFT_STICK, RIGHT_STICK) if control in stick), (control,))
