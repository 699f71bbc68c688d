"""What a node reads once it has changed hands: the old holds cut, and of the new input, only what begins afterwards."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from floptle_arcade.domains.domain import Domain
from floptle_arcade.domains.sample import sample_of
from floptle_arcade.domains.scope import Apart, Scope
from floptle_arcade.domains.state import State, components
from floptle_arcade.domains.vantage import Vantage
from floptle_arcade.routing.edges import CUT, FRAME, PRESS, TICK, Edge

HANDED_OVER = -2  # the place of its cuts, which are nobody else's


class SavedHandover(NamedTuple):
    state: State
    missed: Counter[str] | None


class Handover:
    def __init__(self, old: Scope, source: Vantage, domains: tuple[Domain, Domain]) -> None:
        self.source = source
        self.ticks_only = source.within is Apart.PREDICTED
        self.readers = 0
        self.scope = Scope(domains)
        # Until each domain's first pass: the presses that came before. Peers do not have each other's banks.
        self._missed: list[Counter[str] | None] = [
            Counter() if self.ticks_only else bank.presses() for bank in source.seat.router.banks
        ]
        for index in (TICK,) if self.ticks_only else (TICK, FRAME):
            state = self.scope.states[index] = old.states[index].copy()  # the pass that is running ends as it began
            for presses in state.presses.values():
                presses.spend()
                presses.cancelled = presses.untoggled = presses.count
            pushed = source.scope.states[index].sample.axes
            state.already_pushed = {name: ((xy := (*components(at), 0.0))[0], xy[1]) for name, at in pushed.items()}
        self.scope.now = self.scope.states[old.now.domain.index]

    def owes_cuts(self) -> bool:
        return self._missed[TICK] is not None or (not self.ticks_only and self._missed[FRAME] is not None)

    def advance(self, domain: Domain) -> None:
        """After its source has."""
        index = domain.index
        if self.ticks_only and index == FRAME:
            return
        state, theirs = self.scope.states[index], self.source.scope.states[index]
        state.sight, state.hidden = theirs.sight, theirs.hidden
        sample, shown = theirs.sample, state.sample
        missed, self._missed[index] = self._missed[index], None
        is_same = sample.axes is shown.axes and not (sample.strokes or shown.strokes or sample.spent)
        if missed is None and is_same and not (sample.edges or shown.edges):
            return
        held, edges = set(shown.held), list[Edge]()
        if missed is not None:
            held, edges, state.pushes = set(), [(name, CUT) for name in sorted(held)], {}
        places = [HANDED_OVER] * len(edges)
        for place, (name, kind) in zip(sample.places or range(len(sample.edges)), sample.edges, strict=True):
            if kind == PRESS and missed and missed[name] > 0:
                missed[name] -= 1
            elif kind == PRESS or name in held:
                (held.add if kind == PRESS else held.remove)(name)
                edges.append((name, kind))
                places.append(place)
        seen = sample_of(shown.held, edges, sample.axes, sample.splits)
        seen.places, seen.spent, seen.strokes = places, sample.spent, sample.strokes
        state.publish(seen)
        if edges:
            domain.inbox.busy = True

    def save(self) -> SavedHandover:
        missed = self._missed[TICK]
        return SavedHandover(self.scope.states[TICK].copy(), None if missed is None else missed.copy())

    def load(self, saved: SavedHandover | None) -> None:
        """With None, the tick is from before it was made, and it takes up its source as that then was."""
        state, missed = saved or (self.source.scope.states[TICK], None)
        self.scope.replace_tick_state(state, self.scope.states[TICK].domain)
        self._missed[TICK] = None if missed is None else missed.copy()
