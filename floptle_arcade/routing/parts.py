"""The parts that a map is compiled into. `tables` connects them and `router` moves them."""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING, ClassVar

import attrs

from floptle_arcade.maps.sources import Source
from floptle_arcade.routing.channels import Channel, Side
from floptle_arcade.routing.contexts import Owner
from floptle_arcade.routing.edges import CUT, PRESS, RELEASE, EdgeBuffer

if TYPE_CHECKING:
    from floptle_arcade.routing.axes import AxisState
    from floptle_arcade.routing.feeds import TravelFeed


@attrs.define(eq=False)
class Threshold:
    """A mark on one side of a line. It goes down at `on` and up below `off`."""

    channel: Channel
    sign: int
    on: float
    off: float
    down: bool = False
    serial: int = 0  # orders presses
    travel: float = 0.0  # for the mouse and wheel: the way made towards the next tap

    @property
    def side(self) -> Side:
        return Side(self.channel, self.sign)

    def start_at(self, value: float) -> None:
        """Nobody has followed the line until now."""
        self.down, self.serial, self.travel = value * self.sign >= self.on, 0, 0.0


# Modifiers or a gate: open while each group has a threshold down.
Gate = tuple[tuple[Threshold, ...], ...]


def is_open(gate: Gate) -> bool:
    return all(any(threshold.down for threshold in group) for group in gate)


def opened_at(gate: Gate) -> int:
    return max(min(threshold.serial for threshold in group if threshold.down) for group in gate)


class Target:
    """Something that is down while any of its routes is active: an action, or one key of an axis."""

    __slots__ = ("count", "down")
    is_action: ClassVar[bool] = False

    def __init__(self) -> None:
        self.count = 0
        self.down = False

    def go_down(self, serial: int, by_press: bool) -> None:
        raise NotImplementedError

    def go_up(self, interrupted: bool) -> None:
        raise NotImplementedError


class ActionTarget(Target):
    __slots__ = ("_buffers", "_cut", "_press", "_release")
    is_action = True

    def __init__(self, name: str, buffers: tuple[EdgeBuffer, EdgeBuffer]) -> None:
        super().__init__()
        self._buffers = buffers
        self._press, self._release, self._cut = (name, PRESS), (name, RELEASE), (name, CUT)

    def go_down(self, serial: int, by_press: bool) -> None:
        self.down = True
        tick, frame = self._buffers
        tick.edges.append(self._press)
        frame.edges.append(self._press)

    def go_up(self, interrupted: bool) -> None:
        self.down = False
        edge = self._cut if interrupted else self._release
        tick, frame = self._buffers
        tick.edges.append(edge)
        frame.edges.append(edge)
        if len(tick.edges) > tick.limit:
            tick.shorten()
        if len(frame.edges) > frame.limit:
            frame.shorten()


class RouteState(Enum):
    """`router` says what these mean, and how one leads to another."""

    IDLE = auto()
    ACTIVE = auto()
    SILENCED = auto()
    STALE = auto()

    __hash__ = object.__hash__  # Enum's own is slow


IDLE, ACTIVE, SILENCED, STALE = RouteState


@attrs.define(eq=False)
class Route:
    """One binding of a live name, on one physical control."""

    name: str
    owner: Owner
    threshold: Threshold
    target: Target
    is_action: bool
    resumes: bool
    chord: tuple[Source, ...] = ()  # its modifiers, as the binding has them
    modifiers: Gate = ()
    silencers: tuple[Route, ...] = ()  # the chords that take the control from this route
    state: RouteState = IDLE

    @property
    def identity(self) -> object:
        """What it has in common with the same route in other tables."""
        return self.target, self.threshold, self.chord

    def is_armed(self) -> bool:
        return self.state is not STALE and is_open(self.modifiers)

    def is_silenced(self) -> bool:
        return bool(self.silencers) and any(chord.is_armed() for chord in self.silencers)


@attrs.define(eq=False)
class Control:
    """One side of a physical control, with what has become of its current press."""

    thresholds: list[Threshold] = attrs.Factory(list)
    routes: list[Route] = attrs.Factory(list)
    meters: list[TravelFeed] = attrs.Factory(list)
    bound: list[str] = attrs.Factory(list)  # every name that binds it, live or not
    claimant: Owner | None = None  # the highest owner that binds it without a chord
    heard: set[str] = attrs.Factory(set)
    served: Owner | None = None  # whose action this press has pressed

    def is_at_rest(self) -> bool:
        for threshold in self.thresholds:
            if threshold.down or threshold.travel:
                return False
        return not (self.served or self.heard)


@attrs.define(eq=False)
class Reach:
    """Everything that one line's change can touch."""

    thresholds: list[Threshold] = attrs.Factory(list)
    controls: dict[Control, None] = attrs.Factory(dict)  # dicts as ordered sets
    axes: dict[AxisState, None] = attrs.Factory(dict)
    plain: Control | None = None  # set for a button that is in no chord, which most are
