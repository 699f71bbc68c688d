"""Edges, which are actions going down or up, and the parts that make them.

A *route* joins a *threshold* on a control to a *target*, such as an action. A target that goes down or up puts an edge
in both of its player's buffers: one for ticks and one for frames. Each domain empties only its own, so each sees every
edge once, at any frame rate. `tables` connects these parts and `router` moves them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from enum import Enum, auto
from typing import ClassVar, NamedTuple, Protocol

import attrs

from floptle_arcade.maps.sources import Source
from floptle_arcade.routing.channels import Channel, Side
from floptle_arcade.routing.contexts import Owner

TICK, FRAME = 0, 1  # the domains, as indexes of whatever each has one of
PRESS, RELEASE, CUT = 0, 1, 2  # CUT is a release that the player did not make
Edge = tuple[str, int]
_XY = tuple[float, float]

_KEPT_WHOLE = 2048
_MOST_AXIS_PRESSES = 256


class AxisPress(NamedTuple):
    """A press of an axis's key. Frames keep these, since one can be long enough for taps to run together."""

    axis: str
    component: int
    sign: int
    serial: int  # the same for two bindings of one key
    after_edges: int


class ReadableAxis(Protocol):
    """What a pass needs of an axis that has changed. `axes.AxisState` is one."""

    name: str
    two_d: bool
    transient: bool

    def read(self, domain: int, dt: float) -> tuple[_XY, _XY, _XY]: ...
    def unread(self, domain: int) -> None: ...
    def forget(self, domain: int) -> None: ...


class EdgeBuffer:
    """What has happened to one player since one domain's previous pass."""

    __slots__ = ("axes", "axis_presses", "edges", "limit", "switched")

    def __init__(self) -> None:
        self.edges: list[Edge] = []
        self.axes: dict[str, ReadableAxis | None] = {}  # to be read again; None for one that left the map
        self.axis_presses: list[AxisPress] = []
        self.switched: set[str] = set()
        self.limit = 2 * _KEPT_WHOLE

    def presses(self) -> Counter[str]:
        return Counter(name for name, kind in self.edges if kind == PRESS)

    def drop(self, names: Collection[str]) -> None:
        """Forget these names' presses, with their releases. The release of a hold already shown stays."""
        self.axis_presses = [
            press._replace(after_edges=len(without_presses(self.edges[: press.after_edges], names)))
            for press in self.axis_presses
            if press.axis not in names
        ]
        self.edges = without_presses(self.edges, names)
        self.switched.update(names)

    def add_axis_press(self, axis: str, component: int, sign: int, serial: int) -> None:
        press = AxisPress(axis, component, sign, serial, len(self.edges))
        if all(each[:4] != press[:4] for each in self.axis_presses):
            self.axis_presses.append(press)
            del self.axis_presses[:-_MOST_AXIS_PRESSES]

    def first_press(self) -> int:
        """Its place among the edges, or if there is none, the place after them."""
        return next((place for place, (_, kind) in enumerate(self.edges) if kind == PRESS), len(self.edges))

    def shorten(self) -> None:
        """Keep memory flat while a domain never resolves: late taps go in pairs, so that edges still balance."""
        late = self.edges[_KEPT_WHOLE:]
        left = Counter(name for name, _ in late)
        spare = {name: max(0, count - 3) // 2 * 2 for name, count in left.items()}
        del self.edges[_KEPT_WHOLE:]
        for edge in late:
            if spare[edge[0]]:
                spare[edge[0]] -= 1
            else:
                self.edges.append(edge)
        self.limit = len(self.edges) + _KEPT_WHOLE


def without_presses(edges: Iterable[Edge], names: Collection[str]) -> list[Edge]:
    pressed: set[str] = set()
    kept = []
    for name, kind in edges:
        if kind == PRESS and name in names:
            pressed.add(name)
        if name not in pressed:
            kept.append((name, kind))
    return kept


@attrs.define(eq=False)
class Threshold:
    """A level on one side of a channel. It goes down at `on` and up below `off`."""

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
        """Nobody has followed the channel until now."""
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
