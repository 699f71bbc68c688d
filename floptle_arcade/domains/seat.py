"""A seat: everything that belongs to one player, from their router to what their readers see."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from weakref import WeakValueDictionary

from pyglet.math import Vec2

from floptle_arcade.domains.domain import Domain
from floptle_arcade.domains.history import History
from floptle_arcade.domains.sample import NOTHING, Sample, Sampler
from floptle_arcade.domains.scope import Apart, Scope, Within
from floptle_arcade.domains.settings import PlayerSettings
from floptle_arcade.domains.state import State
from floptle_arcade.routing import reuse
from floptle_arcade.routing.contexts import Ownership
from floptle_arcade.routing.edges import FRAME, TICK
from floptle_arcade.routing.hub import Hub
from floptle_arcade.routing.plans import Plan
from floptle_arcade.routing.router import Router
from floptle_arcade.routing.styles import Toggle

STILL = Vec2(0.0, 0.0)
NOBODY = 0  # the player of a bot's seat

SavedSeat = tuple[History, State, dict[str, State]]


class Seat:
    def __init__(self, hub: Hub, domains: Sequence[Domain], player: int) -> None:
        self.player = player
        self.router = Router(hub.values, player, hub.clock)
        self.disabled: set[str] = set()
        ticks = Sampler(self.router.banks[TICK], TICK)
        self.samplers = (ticks, Sampler(self.router.banks[FRAME], FRAME, ticks))
        self.ownership = Ownership()
        self.settings = PlayerSettings()
        self.history = History(runs=((5, domains[TICK].passes + 1),), motions_from=domains[TICK].passes + 1)
        self.motion_axis = ""
        self.turned = False  # the direction may have changed though the axes have not
        self.unscoped = Scope(domains, sight=None)
        self.ticks_only = Scope(domains)  # shows the unscoped tick state in every pass
        self._pin_ticks_only()
        self.scopes: dict[str, Scope] = {}  # those with something to publish
        self.followers: dict[Scope, Scope] = {}  # the scope of each handover, and the one here that it follows
        self._known_scopes: WeakValueDictionary[str, Scope] = WeakValueDictionary()
        self._hub, self._domains = hub, domains
        self._hidden: dict[str, int] = {}  # the last tick before each name's latest switch; replaced, never changed

    def scope(self, within: Within) -> Scope:
        if isinstance(within, str):
            return self._known_scopes.get(within) or self._known_scopes.setdefault(within, Scope(self._domains))
        return (
            self.unscoped if within is None else self.ticks_only if within is Apart.PREDICTED else Scope(self._domains)
        )

    def watch(self, context: str, scope: Scope) -> None:
        """A first reader has come for a context that is blocked, or is not on the stack."""
        self.scopes[context] = scope
        scope.look(self.ownership.always, (), self.router.banks)

    def all_scopes(self) -> list[Scope]:
        return [self.unscoped, *self.scopes.values()]

    def switch(self, plan: Plan, forced: Collection[str]) -> None:
        old, new, scopes = self.ownership, plan.ownership, self._scopes_under(plan.ownership)
        same = plan is self.router.tables.plan and scopes == self.scopes
        if same and not forced and not self._hub.swallowed and reuse.is_settled(self.router.tables):
            return
        self.ownership, self.scopes = new, scopes
        switched = old.lost_to(new) | (old.live.keys() & forced)
        self.router.end(switched)
        self._hidden = self._hidden | dict.fromkeys(switched, self._domains[TICK].passes)
        gains = [
            (scope, scope.look(new.sights.get(name, new.always), switched, self.router.banks))
            for name, scope in self.scopes.items()
        ]
        self.router.switch(plan, switched, self._hub.swallowed)
        for name, axis in self.router.tables.axes.items():
            watching = [
                scope for scope, gained in gains if name in gained or (name in switched and name in scope.sight)
            ]
            states = [state for scope in watching for state in scope.states]
            if name in switched or name not in old.live:
                states.append(self.unscoped.states[FRAME])  # its tick state may depend only on what crosses the wire
            for state in states:
                state.already_pushed = {**state.already_pushed, name: axis.steady()}

    def _scopes_under(self, ownership: Ownership) -> dict[str, Scope]:
        scopes = {name: scope for name, scope in self.scopes.items() if not scope.is_idle()}
        for name in ownership.sights:
            scopes[name] = self.scopes.get(name) or self.scope(name)
        if ownership.always:
            scopes |= self._known_scopes
        return scopes

    def half_shown(self) -> set[str]:
        """The actions with a press that one domain has shown and the other has not."""
        tick, frame = (bank.presses() for bank in self.router.banks)
        return {name for name in tick | frame if tick[name] != frame[name]}

    def held_out_of_sight(self, actions: Iterable[str]) -> set[str]:
        """Those that are down, and were pressed before some scope could see them."""
        targets, banks = self.router.tables.actions, self.router.banks
        return {
            name
            for name in actions
            if name in targets
            and targets[name].down
            and any(name in scope.sight and not scope.will_hold(name, banks) for scope in self.scopes.values())
        }

    def cancel_gestures(self, names: Collection[str], reading: int, only: int | None = None) -> None:
        for state, name, behind in self._states_behind(names, reading, only):
            state.cancel(name, behind)

    def untoggle(self, action: str, reading: int, only: int | None = None) -> None:
        for state, _, behind in self._states_behind([action], reading, only):
            state.untoggle(action, behind)

    def end_toggle(self, action: str) -> None:
        self.router.interrupt_styles(lambda name, styled: name == action and isinstance(styled, Toggle))
        self._hub.wake()

    def _states_behind(
        self, names: Collection[str], reading: int, only: int | None
    ) -> Iterator[tuple[State, str, int]]:
        """`reading` is the domain that asks. The other may have yet to show presses that this one has shown."""
        banked = [bank.presses() for bank in self.router.banks]
        for scope, source in ({each: each for each in self.all_scopes()} | self.followers).items():
            sees_all = source is self.unscoped or source is self.ticks_only
            for state, waiting in zip(scope.states, banked, strict=True):
                for name in names if only in (None, state.domain.index) else ():
                    behind = max(0, waiting[name] - banked[reading][name])
                    yield state, name, behind if sees_all or name in source.sight else 0

    def pause_directions(self) -> None:
        """The game is paused, so if the motion axis is blocked, the tick that is about to begin does not count.

        Only for a tick on this machine's own input: a peer knows nothing of the pause.
        """
        if self.motion_axis not in self.ownership.live:
            tick = self._domains[TICK]
            self.history.skip(tick.passes + 1)
            self.turned = tick.inbox.busy = True

    def publish(self, domain: Domain, sample: Sample) -> None:
        """Show a sample to every reader."""
        index = domain.index
        state = self.unscoped.states[index]
        before = state.sample
        if sample.held_before is not before.held:  # it came from a peer, or follows a rollback
            sample = sample.following(before.held)
            for name in sample.held - before.held - set(sample.presses):
                state.assume_held(name)
        state.publish(sample)
        if index == TICK:
            if (sample.axes is not before.axes or self.turned) and self.history.skipped != domain.passes:
                stick, self.turned = sample.axes.get(self.motion_axis), False
                self.history.record(domain.passes, stick if isinstance(stick, Vec2) else STILL)
        else:
            state.hidden = self._hidden
        if sample.edges or self.router.banks[index].axes:
            domain.inbox.busy = True  # the next pass has edges to clear, or axes to read again
        if self.scopes:
            for scope in self.scopes.values():
                scope.publish(index, sample)
                scope.states[index].hidden = state.hidden
                if scope.states[index].sample.edges:
                    domain.inbox.busy = True

    def save(self) -> SavedSeat:
        scoped = {name: scope.states[TICK].copy() for name, scope in self.scopes.items()}
        return self.history.copy(), self.unscoped.states[TICK].copy(), scoped

    def load(self, saved: SavedSeat | None) -> None:
        """Put the tick domain back as it was saved, or with None, as it was before the first tick."""
        tick = self._domains[TICK]
        history, unscoped, scoped = saved or (History(), State(tick), {})
        self._hidden = {name: min(last, tick.passes) for name, last in self._hidden.items()}
        self.history, self.turned = history.copy(), True
        self.unscoped.replace_tick_state(unscoped, tick)
        self._pin_ticks_only()
        for name, scope in self.scopes.items():
            scope.replace_tick_state(scoped.get(name) or State(tick, sight=NOTHING), tick)
            scope.lose_what_is_out_of_sight(TICK)

    def _pin_ticks_only(self) -> None:
        self.ticks_only.now = self.unscoped.states[TICK]
        self.ticks_only.states = [self.ticks_only.now] * 2
