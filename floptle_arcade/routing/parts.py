"""The parts that a map is compiled into. `wiring` connects them and `router` moves them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from floptle_arcade.routing.contexts import Owner
from floptle_arcade.routing.edges import CUT, PRESS, RELEASE, Bank
from floptle_arcade.routing.lines import Line

if TYPE_CHECKING:
    from floptle_arcade.routing.axes import AxisState
    from floptle_arcade.routing.feeds import TravelFeed


@attrs.define(eq=False)
class Level:
    """One threshold on one side of a line. It goes down at `on` and up below `off`."""

    line: Line
    sign: int
    on: float
    off: float
    down: bool = False
    stamp: int = 0  # orders presses
    travel: float = 0.0  # for the mouse and wheel: the way made towards the next tap


# Modifiers or a gate: open while each group has a level down.
Gate = tuple[tuple[Level, ...], ...]


def is_open(gate: Gate) -> bool:
    return all(any(level.down for level in group) for group in gate)


def opened_at(gate: Gate) -> int:
    return max(min(level.stamp for level in group if level.down) for group in gate)


class Target:
    """Something that is down while any of its routes is active: an action, or one key of an axis."""

    __slots__ = ("count", "down")

    def __init__(self) -> None:
        self.count = 0
        self.down = False

    def go_down(self, level: Level, by_press: bool) -> None:
        raise NotImplementedError

    def go_up(self, interrupted: bool) -> None:
        raise NotImplementedError


class ActionTarget(Target):
    __slots__ = ("_banks", "_cut", "_press", "_release")

    def __init__(self, name: str, banks: tuple[Bank, Bank]) -> None:
        super().__init__()
        self._banks = banks
        self._press, self._release, self._cut = (name, PRESS), (name, RELEASE), (name, CUT)

    def go_down(self, level: Level | None = None, by_press: bool = True) -> None:
        self.down = True
        tick, frame = self._banks
        tick.edges.append(self._press)
        frame.edges.append(self._press)

    def go_up(self, interrupted: bool) -> None:
        self.down = False
        edge = self._cut if interrupted else self._release
        tick, frame = self._banks
        tick.edges.append(edge)
        frame.edges.append(edge)
        if len(tick.edges) > tick.limit:
            tick.shorten()
        if len(frame.edges) > frame.limit:
            frame.shorten()


@attrs.define(eq=False)
class Route:
    """One binding of a live name, on one physical control."""

    name: str
    owner: Owner
    level: Level
    target: Target
    is_action: bool
    resumes: bool
    modifiers: Gate = ()
    silencers: tuple[Route, ...] = ()  # the chords that take the control from this route
    stale: bool = False  # waits for a fresh press
    wanted: bool = False  # its control and modifiers are down
    active: bool = False

    def armed(self) -> bool:
        return not self.stale and is_open(self.modifiers)


@attrs.define(eq=False)
class Control:
    """One side of a physical control, with what has become of its current press."""

    levels: list[Level] = attrs.Factory(list)
    routes: list[Route] = attrs.Factory(list)
    meters: list[TravelFeed] = attrs.Factory(list)
    bound: list[str] = attrs.Factory(list)  # every name that binds it, live or not
    holder: Owner | None = None  # the highest owner that binds it without a chord
    heard: set[str] = attrs.Factory(set)
    served: Owner | None = None  # whose action this press has pressed


@attrs.define(eq=False)
class Wire:
    """Everything that one line's change can touch."""

    levels: list[Level] = attrs.Factory(list)
    controls: dict[Control, None] = attrs.Factory(dict)  # dicts as ordered sets
    axes: dict[AxisState, None] = attrs.Factory(dict)
    plain: Control | None = None  # set for a button that is in no chord, which most are
