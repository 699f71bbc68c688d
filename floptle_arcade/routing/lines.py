"""Lines: the physical controls as routing sees them, each with one number for a value."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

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
    Pointer,
    Source,
    Virtual,
)

# A Key, MouseButton, MouseAxis, Pointer or Virtual; (slot, PadButton or PadAxis); or (Virtual, 0 or 1) for a stick.
Line = Hashable
# One direction of a line. Each has its own owner, so a menu on WheelUp leaves WheelDown to the game.
Side = tuple[Line, int]

AT_REST = 0.1


def own_slots(player: int, players: int, slot_count: int) -> Sequence[int]:
    """The pad slots that `Any` means for this player."""
    return range(1, max(slot_count, 1) + 1) if players == 1 else (player,)


def sides_of(source: Source, slots: Sequence[int]) -> list[Side]:
    match source:
        case Key():
            return [(key, 1) for key in EITHER_SIDE.get(source, (source,))]
        case MouseButton():
            return [(MouseAxis.SCROLL_Y, WHEEL_SIGNS[source]) if source in WHEEL_SIGNS else (source, 1)]
        case MouseAxis() | Pointer() | Virtual():
            return [(source, 1), (source, -1)]
        case Pad(control, slot):
            chosen = slots if slot is None else (slot,)
            if isinstance(control, AxisPlus | AxisMinus):
                return [((each, control.axis), 1 if isinstance(control, AxisPlus) else -1) for each in chosen]
            signs = (1, -1) if isinstance(control, PadAxis) else (1,)
            return [((each, control), sign) for each in chosen for sign in signs]


def physical(side: Side) -> Side:
    """The thing under the player's finger: a trigger's button and its axis are one control."""
    line, sign = side
    if isinstance(line, tuple) and line[1] in TRIGGER_AXES:
        return (line[0], TRIGGER_AXES[line[1]]), sign
    return side


def is_analog(line: Line) -> bool:
    return isinstance(line[1], PadAxis) if isinstance(line, tuple) else isinstance(line, MouseAxis | Pointer | Virtual)


def pad_slot(line: Line) -> int | None:
    return line[0] if isinstance(line, tuple) and isinstance(line[0], int) else None


def source_of(line: Line) -> Source:
    if isinstance(line, tuple):
        return line[0] if isinstance(line[0], Virtual) else Pad(line[1])
    assert isinstance(line, Source)
    return line
