"""Channels: the physical controls as routing sees them, each with one number for a value."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

from floptle_arcade.maps.bindings import AnyBinding, VirtualStick
from floptle_arcade.maps.keys import EITHER_SIDE, Key
from floptle_arcade.maps.sources import (
    TRIGGER_AXES,
    WHEEL_SIGNS,
    AxisMinus,
    AxisPlus,
    MouseAxis,
    MouseButton,
    Pad,
    PadAxis,
    PadButton,
    Pointer,
    Source,
    Virtual,
)

AT_REST = 0.1


class PadChannel(NamedTuple):
    slot: int
    control: PadButton | PadAxis


class VirtualChannel(NamedTuple):
    """One component of an on-screen stick."""

    stick: Virtual
    component: int


Channel = Key | MouseButton | MouseAxis | Pointer | Virtual | PadChannel | VirtualChannel

MOUSE_CHANNELS: tuple[Channel, ...] = (*MouseButton, *MouseAxis, *Pointer)


class Side(NamedTuple):
    """One direction of a channel. Each has its own owner, so a menu on WheelUp leaves WheelDown to the game."""

    channel: Channel
    sign: int = 1


def side_of(channel: Channel, value: float) -> Side:
    return Side(channel, 1 if value > 0 else -1)


def own_slots(player: int, players: int, slot_count: int) -> Sequence[int]:
    """The pad slots that `Any` means for this player."""
    return range(1, max(slot_count, 1) + 1) if players == 1 else (player,)


def sides_of(source: Source, slots: Sequence[int]) -> list[Side]:
    match source:
        case Key():
            return [Side(key) for key in EITHER_SIDE.get(source, (source,))]
        case MouseButton():
            return [Side(MouseAxis.SCROLL_Y, WHEEL_SIGNS[source]) if source in WHEEL_SIGNS else Side(source)]
        case MouseAxis() | Pointer() | Virtual():
            return [Side(source, 1), Side(source, -1)]
        case Pad():
            control, chosen = source.ctrl, slots if source.id is None else (source.id,)
            if isinstance(control, AxisPlus | AxisMinus):
                sign = 1 if isinstance(control, AxisPlus) else -1
                return [Side(PadChannel(slot, control.axis), sign) for slot in chosen]
            signs = (1, -1) if isinstance(control, PadAxis) else (1,)
            return [Side(PadChannel(slot, control), sign) for slot in chosen for sign in signs]


def virtual_sides(binding: VirtualStick) -> list[list[Side]]:
    """The sides of each component."""
    return [[Side(VirtualChannel(Virtual(binding.id), component), sign) for sign in (1, -1)] for component in (0, 1)]


@functools.lru_cache(maxsize=4096)  # each compile asks about the whole map
def bound_sides(binding: AnyBinding, slots: Sequence[int]) -> Sequence[Side]:
    if isinstance(binding, VirtualStick):
        return [side for component in virtual_sides(binding) for side in component]
    return [side for source in binding.sources for side in sides_of(source, slots)]


def physical(side: Side) -> Side:
    """The thing under the player's finger: a trigger's button and its axis are one control."""
    channel = side.channel
    if isinstance(channel, PadChannel) and isinstance(channel.control, PadButton) and channel.control in TRIGGER_AXES:
        return Side(PadChannel(channel.slot, TRIGGER_AXES[channel.control]), side.sign)
    return side


def is_analog(channel: Channel) -> bool:
    if isinstance(channel, PadChannel):
        return isinstance(channel.control, PadAxis)
    return isinstance(channel, MouseAxis | Pointer | Virtual)


def has_strength(channel: Channel) -> bool:
    """Can it be held part of the way?"""
    return is_analog(channel) and not isinstance(channel, MouseAxis | Pointer)


def pad_slot(channel: Channel | None) -> int | None:
    return channel.slot if isinstance(channel, PadChannel) else None


def source_of(channel: Channel) -> Source:
    match channel:
        case PadChannel():
            return Pad(channel.control)
        case VirtualChannel():
            return channel.stick
        case Key() | MouseButton() | MouseAxis() | Pointer() | Virtual():
            return channel
