"""Where a reader stands. The tree and the widgets ask here whether it is blocked, and what it saw happen."""

from __future__ import annotations

from typing import NamedTuple

from floptle_arcade.domains.scope import Scope, Within
from floptle_arcade.domains.seat import NOBODY, Seat
from floptle_arcade.routing.edges import Edge, Stroke


class Happening(NamedTuple):
    place: float  # orders one player's happenings in a pass, and is the same for every reader that sees this one
    what: Edge | Stroke


class Vantage(NamedTuple):
    seat: Seat
    scope: Scope
    within: Within

    def is_blocked(self) -> bool:
        """Is it below a Consume context or a rebind prompt? A bot never is."""
        if self.seat.player == NOBODY:
            return False
        return self.seat.ownership.blocks(self.within if isinstance(self.within, str) else None)

    def will_see(self, name: str) -> bool:
        """Is the name live and in its sight, as of now and not of the last pass?"""
        return name in (self.seat.ownership.live if self.within is None else self.scope.sight)

    def happenings(self) -> list[Happening]:
        """The edges and the strokes of this pass, in order."""
        sample = self.scope.now.sample
        edges = map(Happening, sample.places or range(len(sample.edges)), sample.edges)
        strokes = (Happening(stroke.after_edges - 0.5, stroke) for stroke in sample.strokes)
        return sorted([*edges, *strokes], key=lambda each: each.place)
