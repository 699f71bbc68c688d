"""Lines: the physical controls as routing sees them, each with one number for a value."""

from __future__ import annotations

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


class PadLine(NamedTuple):
    slot: int
    control: PadButton | PadAxis


class VirtualLine(NamedTuple):
    """One component of an on-screen stick."""

    stick: Virtual
    component: int


Line = Key | MouseButton | MouseAxis | Pointer | Virtual | PadLine | VirtualLine

MOUSE_LINES: tuple[Line, ...] = (*MouseButton, *MouseAxis, *Pointer)


class Side(NamedTuple):
    """One direction of a line. Each has its own owner, so a menu on WheelUp leaves WheelDown to the game."""

    line: Line
    sign: int = 1


def side_of(line: Line, value: float) -> Side:
    return Side(line, 1 if value > 0 else -1)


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
                return [Side(PadLine(slot, control.axis), sign) for slot in chosen]
            signs = (1, -1) if isinstance(control, PadAxis) else (1,)
            return [Side(PadLine(slot, control), sign) for slot in chosen for sign in signs]


def virtual_sides(binding: VirtualStick) -> list[list[Side]]:
    """The sides of each component."""
    return [[Side(VirtualLine(Virtual(binding.id), component), sign) for sign in (1, -1)] for component in (0, 1)]


def bound_sides(binding: AnyBinding, slots: Sequence[int]) -> list[Side]:
    if isinstance(binding, VirtualStick):
        return [side for component in virtual_sides(binding) for side in component]
    return [side for source in binding.sources for side in sides_of(source, slots)]


def physical(side: Side) -> Side:
    """The thing under the player's finger: a trigger's button and its axis are one control."""
    line = side.line
    if isinstance(line, PadLine) and isinstance(line.control, PadButton) and line.control in TRIGGER_AXES:
        return Side(PadLine(line.slot, TRIGGER_AXES[line.control]), side.sign)
    return side


def is_analog(line: Line) -> bool:
    if isinstance(line, PadLine):
        return isinstance(line.control, PadAxis)
    return isinstance(line, MouseAxis | Pointer | Virtual)


def is_pulled(line: Line) -> bool:
    """Can it be held part of the way?"""
    return is_analog(line) and not isinstance(line, MouseAxis | Pointer)


def pad_slot(line: Line | None) -> int | None:
    return line.slot if isinstance(line, PadLine) else None


def source_of(line: Line) -> Source:
    match line:
        case PadLine():
            return Pad(line.control)
        case VirtualLine():
            return line.stick
        case Key() | MouseButton() | MouseAxis() | Pointer() | Virtual():
            return line
