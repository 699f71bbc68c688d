"""The engine of a Match. It has no devices: every player's input comes off the wire, with all names live.

So its contexts act on that input afterwards, alike on every machine. A change waits for the start of the next tick,
which keeps a snapshot small: the stack, what is disabled, and who owns each name.
"""

# ruff: noqa: SLF001
from __future__ import annotations

from collections.abc import Collection, Sequence
from collections.abc import Set as AbstractSet
from typing import Any, NamedTuple

from floptle_arcade.maps.entries import Action
from floptle_arcade.routing.contexts import GAMEPLAY, Ownership, ownership
from floptle_arcade.routing.edges import PRESS, RELEASE, TICK
from floptle_arcade.state.engine import Engine
from floptle_arcade.state.player import PlayerState, ReaderScope
from floptle_arcade.state.reader import ReaderContext, ReaderState, Scope, components
from floptle_arcade.state.sample import NOTHING, Sample, masked, sample_of


class _SavedRouting(NamedTuple):
    stack: Any
    holders: Any
    is_due: bool
    triggered: tuple[tuple[int, str], ...]
    players: list[tuple[set[str], Ownership, dict[str, Scope], AbstractSet[str]]]


class SimulatedEngine(Engine):
    def __init__(self, local: Engine) -> None:
        super().__init__(local.map, local.names.strict)
        self.local, self.gettext, self.aim_origins = local, local.gettext, local.aim_origins
        self.bots.has_frames = False
        self._wire_held: list[AbstractSet[str]] = [NOTHING] * self.map.players
        self._triggered: tuple[tuple[int, str], ...] = ()
        self._resuming = self.resuming()
        self.holders.hold(self, GAMEPLAY)
        self._switch_all([Sample()] * self.map.players)
        self.online.parts.add(self)

    def switch(self, forced: Collection[str] = (), only: PlayerState | None = None) -> None:
        self._is_due = True

    def trigger(self, action: str, player: int) -> None:
        self.player_state(player)
        if action in self.names.actions:
            self._triggered += ((player, action),)
        else:
            self.names.unknown(action, Action)

    def reader_scope(self, player: int, context: ReaderContext) -> ReaderScope:
        """Asking changes nothing, since one machine may ask on a wrong guess."""
        state = self.player_state(player)
        return ReaderScope(state, state.scope(context), context)

    def resolve_tick(self, dt: float, samples: Sequence[Sample] = ()) -> None:
        cuts = self._switch_all(samples) if self._is_due else [NOTHING] * len(samples)
        routed = [self._routed(*each) for each in zip(self.player_states, samples, cuts, strict=True)]
        self._triggered = ()
        super().resolve_tick(dt, routed)

    def save(self) -> _SavedRouting:
        return _SavedRouting(
            self.contexts._lowest_first,
            {key: holders.copy() for key, holders in self.holders._held.items()},
            self._is_due,
            self._triggered,
            [
                (state.disabled.copy(), state.ownership, state.scopes, held)
                for state, held in zip(self.player_states, self._wire_held, strict=True)
            ],
        )

    def load(self, saved: _SavedRouting) -> None:
        self.contexts._lowest_first, self._is_due, self._triggered = saved.stack, saved.is_due, saved.triggered
        self.holders._held = {key: holders.copy() for key, holders in saved.holders.items()}
        for index, (state, (disabled, owned, scopes, held)) in enumerate(
            zip(self.player_states, saved.players, strict=True)
        ):
            for name in state.scopes.keys() - scopes.keys():
                state.scopes[name].visible = NOTHING
                state.scopes[name].replace_tick_state(ReaderState(self.tick, visible=NOTHING), self.tick)
            state.disabled, state.ownership, state.scopes, self._wire_held[index] = disabled.copy(), owned, scopes, held
            for name, scope in scopes.items():
                scope.visible = owned.visible.get(name, owned.always)

    def _switch_all(self, samples: Sequence[Sample]) -> list[AbstractSet[str]]:
        """For each player, the names that have died or changed owner."""
        self._is_due, cuts = False, list[AbstractSet[str]]()
        for state, sample in zip(self.player_states, samples, strict=True):
            enabled = [name for name in self.names.entries if name not in state.disabled]
            new = ownership(self.contexts, state.player, enabled, frozenset(self.names.always - state.disabled))
            cuts.append(cut := state.ownership.lost_to(new))
            state.ownership = new
            state.scopes = state.scopes | {each.name: state.scope(each.name) for each in self.contexts}
            for name, scope in state.scopes.items():
                gained = scope.set_visible(new.visible.get(name, new.always), cut, state.router.buffers)
                pushed = {axis: (*components(at), 0.0) for axis, at in sample.axes.items() if axis in gained}
                scope.states[TICK].already_pushed = {axis: (at[0], at[1]) for axis, at in pushed.items()}
        self._list_scopes()
        return cuts

    def _routed(self, state: PlayerState, sample: Sample, cut: AbstractSet[str]) -> Sample:
        held, live, index = state.unscoped.states[TICK].sample.held, state.ownership.live, state.player - 1
        wire_held, self._wire_held[index] = self._wire_held[index], sample.held
        if cut or held != wire_held or len(live) < len(self.names.entries):
            sample = masked(sample.following(wire_held), held, live, cut, self._resuming)
        for player, action in self._triggered:
            if player == state.player and action in live and action not in sample.held:
                edges = [*sample.following(held).edges, (action, PRESS), (action, RELEASE)]
                spent, sample = sample.spent, sample_of(held, edges, sample.axes, sample.splits)
                sample.spent = spent
        return sample
