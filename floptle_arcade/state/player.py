"""Everything that belongs to one player, from their router to what their readers see.

A pass takes a sample from the router's buffer, and `publish` shows it to the unscoped readers and to each context's
scope. A `switch` ends the names that change owner, tells each scope what it may see, and only then gives the router its
new tables. In that order, the releases go to the old owner and any new press to the new one.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple
from weakref import WeakValueDictionary

from pyglet.math import Vec2

from floptle_arcade.players.hub import Hub
from floptle_arcade.players.settings import PlayerSettings
from floptle_arcade.routing.cache import is_settled
from floptle_arcade.routing.contexts import Ownership
from floptle_arcade.routing.edges import FRAME, TICK, AxisPress, Edge
from floptle_arcade.routing.router import Router
from floptle_arcade.routing.styles import Toggle
from floptle_arcade.routing.tables import Plan
from floptle_arcade.state.domain import Domain
from floptle_arcade.state.fighting import NEUTRAL, History
from floptle_arcade.state.reader import ReaderContext, ReaderMode, ReaderState, Scope
from floptle_arcade.state.sample import NOTHING, Sample, Sampler

STILL = Vec2(0.0, 0.0)
NOBODY = 0  # the player of a BotState

SavedPlayerState = tuple[History, ReaderState, dict[str, ReaderState]]


class PlayerState:
    def __init__(self, hub: Hub, domains: Sequence[Domain], player: int) -> None:
        self.player = player
        self.router = Router(hub.values, player, hub.clock)
        self.disabled: set[str] = set()
        ticks = Sampler(self.router.buffers[TICK], TICK)
        self.samplers = (ticks, Sampler(self.router.buffers[FRAME], FRAME, ticks))
        self.ownership = Ownership()
        self._settings = PlayerSettings()
        self.history = History(runs=((NEUTRAL, domains[TICK].passes + 1),), motions_from=domains[TICK].passes + 1)
        self.motion_axis = ""
        self.turned = False  # the direction may have changed though the axes have not
        self.unscoped = Scope(domains, visible=None)
        self.no_context = self.unscoped  # what games read. The two part when the first widget opens
        self.has_widget = False
        self.ticks_only = Scope(domains)  # shows the unscoped tick state in every pass
        self._pin_ticks_only()
        self.scopes: dict[str, Scope] = {}  # those with something to publish
        self.followers: dict[Scope, Scope] = {}  # the scope of each handover, and the one here that it follows
        self._known_scopes: WeakValueDictionary[str, Scope] = WeakValueDictionary()
        self._hub, self._domains = hub, domains
        self._hidden: dict[str, int] = {}  # the last tick before each name's latest switch; replaced, never changed

    @property
    def settings(self) -> PlayerSettings:
        return self._settings

    @settings.setter
    def settings(self, settings: PlayerSettings) -> None:
        self._settings, timing = settings, self.router.timing
        timing.hold, timing.turbo_rate = settings.hold_time, settings.turbo_rate

    def scope(self, context: ReaderContext) -> Scope:
        if isinstance(context, str):
            return self._known_scopes.get(context) or self._known_scopes.setdefault(context, Scope(self._domains))
        if context is None:
            return self.no_context
        return self.ticks_only if context is ReaderMode.PREDICTED else Scope(self._domains)

    def watch(self, context: str, scope: Scope) -> None:
        """A first reader has come for a context that is blocked, or is not on the stack."""
        self.scopes[context] = scope
        scope.set_visible(self.ownership.always, (), self.router.buffers)

    def unscoped_reader(self) -> ReaderScope:
        """It sees every live name, even under a widget."""
        return ReaderScope(self, self.unscoped, None)

    def all_scopes(self) -> list[Scope]:
        return [self.unscoped, *self._filtered()]

    def set_has_widget(self, has_widget: bool) -> None:
        """Under a widget, a reader with no context is part of the world, and sees what a gameplay reader does."""
        if self.no_context is self.unscoped:  # readers hold that scope, so it is the other that is new
            self.unscoped = Scope(self._domains, visible=None)
            self.unscoped.states, self.unscoped.now = self.no_context.states, self.no_context.now
            self.no_context.states = [state.copy() for state in self.unscoped.states]
            self.no_context.now = self.no_context.states[self.unscoped.now.domain.index]
            self.no_context.visible = frozenset(self.ownership.live)
        self.has_widget = has_widget
        self._mark_pushed(self.no_context, self._show_no_context(()))

    def _filtered(self) -> list[Scope]:
        return [*self.scopes.values()] + [self.no_context] * (self.no_context is not self.unscoped)

    def _show_no_context(self, switched: Collection[str]) -> frozenset[str]:
        visible = self.ownership.world if self.has_widget else frozenset(self.ownership.live)
        return self.no_context.set_visible(visible, switched, self.router.buffers)

    def _mark_pushed(self, scope: Scope, names: Collection[str]) -> None:
        """These axes have just become visible, and a push that is under way is no step."""
        pushed = {name: axis.steady() for name, axis in self.router.tables.axes.items() if name in names}
        for state in scope.states if pushed else ():
            if state is not self.unscoped.states[TICK]:  # that may depend only on what crosses the wire
                state.already_pushed = {**state.already_pushed, **pushed}

    def switch(self, plan: Plan, forced: Collection[str]) -> None:
        old, new, scopes = self.ownership, plan.ownership, self._scopes_under(plan.ownership)
        same = plan is self.router.tables.plan and scopes == self.scopes
        if same and not forced and not self._hub.swallowed and is_settled(self.router.tables):
            return
        self.ownership, self.scopes = new, scopes
        switched = old.lost_to(new) | (old.live.keys() & forced)
        self.router.end(switched)
        self._hidden = self._hidden | dict.fromkeys(switched, self._domains[TICK].passes)
        gains = [
            (scope, scope.set_visible(new.visible.get(name, new.always), switched, self.router.buffers))
            for name, scope in self.scopes.items()
        ]
        if self.no_context is not self.unscoped:
            gains.append((self.no_context, self._show_no_context(switched)))
        self.router.switch(plan, switched, self._hub.swallowed)
        for scope, gained in gains:
            self._mark_pushed(scope, gained | (switched & scope.visible))
        self._mark_pushed(self.unscoped, switched | (self.router.tables.axes.keys() - old.live.keys()))

    def _scopes_under(self, ownership: Ownership) -> dict[str, Scope]:
        scopes = {name: scope for name, scope in self.scopes.items() if not scope.is_idle()}
        for name in ownership.visible:
            scopes[name] = self.scopes.get(name) or self.scope(name)
        if ownership.always:
            scopes |= self._known_scopes
        return scopes

    def half_shown(self) -> set[str]:
        """The actions with a press that one domain has shown and the other has not."""
        tick, frame = (buffer.presses() for buffer in self.router.buffers)
        return {name for name in tick | frame if tick[name] != frame[name]}

    def held_unseen(self, actions: Iterable[str]) -> set[str]:
        """Those that are down, and were pressed before some scope could see them."""
        targets, buffers = self.router.tables.actions, self.router.buffers
        return {
            name
            for name in actions
            if name in targets
            and targets[name].down
            and any(name in scope.visible and not scope.will_hold(name, buffers) for scope in self._filtered())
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
    ) -> Iterator[tuple[ReaderState, str, int]]:
        """`reading` is the domain that asks. The other may have yet to show presses that this one has shown."""
        buffered = [buffer.presses() for buffer in self.router.buffers]
        for scope, source in ({each: each for each in self.all_scopes()} | self.followers).items():
            sees_all = source is self.unscoped or source is self.ticks_only
            for state, waiting in zip(scope.states, buffered, strict=True):
                for name in names if only in (None, state.domain.index) else ():
                    behind = max(0, waiting[name] - buffered[reading][name])
                    yield state, name, behind if sees_all or name in source.visible else 0

    def pause_directions(self) -> None:
        """The game is paused, so if the motion axis is blocked, the tick that is about to begin does not count.

        Only for a tick on this machine's own input: a peer knows nothing of the pause.
        """
        if self.motion_axis not in self.ownership.live:
            tick = self._domains[TICK]
            self.history.skip(tick.passes + 1)
            self.turned = tick.inbox.busy = True

    def publish(self, domain: Domain, sample: Sample, from_wire: bool = False) -> None:
        """Show a sample to every reader."""
        index = domain.index
        state = self.unscoped.states[index]
        is_parted = self.no_context is not self.unscoped
        if is_parted and from_wire:
            self._share_tick_state()
        elif is_parted and self.no_context.states[index] is state:
            self.no_context.states[index] = state.copy()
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
        if sample.edges or self.router.buffers[index].axes:
            domain.inbox.busy = True  # the next pass has edges to clear, or axes to read again
        if self.scopes or is_parted:
            for scope in self._filtered() if is_parted and not from_wire else self.scopes.values():
                scope.publish(index, sample)
                scope.states[index].hidden = state.hidden
                if scope.states[index].sample.edges:
                    domain.inbox.busy = True

    def save(self) -> SavedPlayerState:
        scoped = {name: scope.states[TICK].copy() for name, scope in self.scopes.items()}
        return self.history.copy(), self.unscoped.states[TICK].copy(), scoped

    def load(self, saved: SavedPlayerState | None) -> None:
        """Put the tick domain back as it was saved, or with None, as it was before the first tick."""
        tick = self._domains[TICK]
        history, unscoped, scoped = saved or (History(), ReaderState(tick), {})
        self._hidden = {name: min(last, tick.passes) for name, last in self._hidden.items()}
        self.history, self.turned = history.copy(), True
        self.unscoped.replace_tick_state(unscoped, tick)
        self._pin_ticks_only()
        self._share_tick_state()
        for name, scope in self.scopes.items():
            scope.replace_tick_state(scoped.get(name) or ReaderState(tick, visible=NOTHING), tick)
            scope.lose_what_is_hidden(TICK)

    def _share_tick_state(self) -> None:
        """A peer knows nothing of our widgets, so they hide nothing from a tick of netplay."""
        self.no_context.share_tick_state(self.unscoped.states[TICK])

    def _pin_ticks_only(self) -> None:
        self.ticks_only.now = self.unscoped.states[TICK]
        self.ticks_only.states = [self.ticks_only.now] * 2


class PassEvent(NamedTuple):
    place: float  # orders one player's events in a pass, and is the same for every reader that sees this one
    what: Edge | AxisPress


class ReaderScope(NamedTuple):
    """Whose input a reader has, and in which context. Nodes ask here whether it is blocked, and what it saw."""

    player_state: PlayerState
    scope: Scope
    context: ReaderContext

    def is_blocked(self) -> bool:
        """Is it below a Consume context or a rebind prompt? A bot never is."""
        if self.player_state.player == NOBODY:
            return False
        return self.player_state.ownership.blocks(self.context if isinstance(self.context, str) else None)

    def will_see(self, name: str) -> bool:
        """Is the name live and visible to it, as of now and not of the last pass?"""
        return name in (
            self.player_state.ownership.live if self.scope is self.player_state.unscoped else self.scope.visible
        )

    def pass_events(self) -> list[PassEvent]:
        """The edges and the axis presses of this pass, in order."""
        sample = self.scope.now.sample
        edges = map(PassEvent, sample.places or range(len(sample.edges)), sample.edges)
        axis_presses = (PassEvent(press.after_edges - 0.5, press) for press in sample.axis_presses)
        return sorted([*edges, *axis_presses], key=lambda each: each.place)
