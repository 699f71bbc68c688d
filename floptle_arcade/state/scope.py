"""A scope: one player's input as seen from inside one context. Every reader of that context shares it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from enum import Enum, auto

from floptle_arcade.routing.edges import CUT, PRESS, RELEASE, TICK, Edge, EdgeBuffer
from floptle_arcade.state.domain import Domain
from floptle_arcade.state.reader import ReaderState
from floptle_arcade.state.sample import NOTHING, Sample, sample_of


class Apart(Enum):
    """The readers that stand outside the contexts. Their raw polls are neutral."""

    PREDICTED = auto()  # reads the tick domain, unscoped
    DEAF = auto()  # reads nothing: its node is not in a shown tree


Within = str | Apart | None  # a context's name, or None for a reader that is unscoped


class Scope:
    __slots__ = ("__weakref__", "_lost", "_missed", "now", "sight", "states")

    def __init__(self, domains: Sequence[Domain], sight: frozenset[str] | None = NOTHING) -> None:
        self.states = [ReaderState(domain, sight=sight) for domain in domains]
        self.now = self.states[0]  # the state of the domain that resolved last
        self.sight = sight or NOTHING
        self._lost: list[set[str]] = [set(), set()]
        self._missed: list[Counter[str]] = [Counter(), Counter()]  # banked presses that came while it could not see

    def look(self, sight: frozenset[str], switched: Collection[str], buffers: Sequence[EdgeBuffer]) -> frozenset[str]:
        """Change what the scope sees, from each domain's next pass. Returns the names that come into sight."""
        gained = sight - self.sight
        for buffer, lost, missed in zip(buffers, self._lost, self._missed, strict=True):
            first_edges = dict(reversed(buffer.edges))  # a hold that the player has already ended is not cut
            lost |= {name for name in self.sight - sight if first_edges.get(name) != RELEASE}
            for name in (*switched, *gained) if missed else ():
                del missed[name]
            for name, count in buffer.presses().items() if buffer.edges else ():
                if name in gained:
                    missed[name] = count
        self.sight = sight
        return gained

    def publish(self, domain: int, sample: Sample) -> None:
        state, sight = self.states[domain], self.sight
        lost, missed = self._lost[domain], self._missed[domain]
        before = state.sample.held
        edges: list[Edge] = [(name, CUT) for name in sorted(before & lost)] if lost else []
        held = set(before) - lost
        places = [-1] * len(edges)
        for place, edge in enumerate(sample.edges):
            name, kind = edge
            if kind != PRESS:
                if name in held:
                    held.remove(name)
                    edges.append(edge)
                    places.append(place)
            elif missed[name] > 0:
                missed[name] -= 1
            elif name in sight:
                held.add(name)
                edges.append(edge)
                places.append(place)
        axes = {name: value for name, value in sample.axes.items() if name in sight}
        splits = {name: split for name, split in sample.splits.items() if name in sight}
        seen = sample_of(before, edges, axes, splits)
        seen.places = places
        seen.spent = [*sample.spent, *lost]
        seen.strokes = [stroke for stroke in sample.strokes if stroke.axis in sight]
        state.sight = sight
        state.publish(seen)
        lost.clear()
        missed.clear()

    def will_hold(self, name: str, buffers: Sequence[EdgeBuffer]) -> bool:
        """Has the scope seen, or is it about to see, the press of an action that is down?"""
        return any(
            (name in state.sample.held and name not in lost) or buffer.presses()[name] > missed[name]
            for state, buffer, lost, missed in zip(self.states, buffers, self._lost, self._missed, strict=True)
        )

    def lose_what_is_out_of_sight(self, domain: int) -> None:
        self._lost[domain] |= self.states[domain].sample.held - self.sight

    def forget_missed(self, domain: int) -> None:
        """The bank has been emptied of the presses that it was to skip."""
        self._missed[domain].clear()

    def replace_tick_state(self, saved: ReaderState, tick: Domain) -> None:
        showing = self.now is self.states[TICK]
        state = self.states[TICK] = saved.copy()
        state.domain = tick
        if showing:
            self.now = state

    def is_idle(self) -> bool:
        return not self.sight and not any(state.sight or state.sample.edges for state in self.states)
