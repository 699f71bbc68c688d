"""Edges: an action going down or up, banked for a domain until its next pass."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from floptle_arcade.routing.axes import AxisState

TICK, FRAME = 0, 1  # the domains, as indexes of whatever each has one of
PRESS, RELEASE, CUT = 0, 1, 2  # CUT is a release that the player did not make
Edge = tuple[str, int]

_KEPT_WHOLE = 2048
_MOST_STROKES = 256


class Stroke(NamedTuple):
    """A press of an axis's key. Frames keep these, since one can be long enough for taps to run together."""

    axis: str
    component: int
    sign: int
    serial: int  # the same for two bindings of one key
    after_edges: int


class EdgeBuffer:
    """What has happened to one player since one domain's previous pass."""

    __slots__ = ("axes", "edges", "limit", "strokes", "switched")

    def __init__(self) -> None:
        self.edges: list[Edge] = []
        self.axes: dict[str, AxisState | None] = {}  # to be read again; None for one that left the map
        self.strokes: list[Stroke] = []
        self.switched: set[str] = set()
        self.limit = 2 * _KEPT_WHOLE

    def presses(self) -> Counter[str]:
        return Counter(name for name, kind in self.edges if kind == PRESS)

    def drop(self, names: Collection[str]) -> None:
        """Forget these names' presses, with their releases. The release of a hold already shown stays."""
        self.strokes = [
            stroke._replace(after_edges=len(without_presses(self.edges[: stroke.after_edges], names)))
            for stroke in self.strokes
            if stroke.axis not in names
        ]
        self.edges = without_presses(self.edges, names)
        self.switched.update(names)

    def strike(self, axis: str, component: int, sign: int, serial: int) -> None:
        stroke = Stroke(axis, component, sign, serial, len(self.edges))
        if all(each[:4] != stroke[:4] for each in self.strokes):
            self.strokes.append(stroke)
            del self.strokes[:-_MOST_STROKES]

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
