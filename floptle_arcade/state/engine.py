"""The engine under an InputSystem: it has the map, the contexts and the players, and runs switches and passes.

Events are routed as they arrive, into a buffer for each domain. A *pass* is one tick or one frame: it empties that
domain's buffers into samples, publishes them, and points every scope at that domain. That is how one reader gives a
tick's answers in `on_fixed_update` and a frame's in `on_update`. A pass with nothing in its inbox publishes nothing, so
an idle frame is cheap. A draw is no pass of its own: `Draws` shows it the frames since the last draw.
"""

from __future__ import annotations

import copy
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Final
from weakref import WeakKeyDictionary, WeakValueDictionary

import attrs

from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.maps.bindings import is_timed
from floptle_arcade.maps.entries import Action
from floptle_arcade.maps.input_map import InputMap, Names, by_name, entries_of
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.labels import Family, Labels
from floptle_arcade.maps.translation import Translator
from floptle_arcade.players.hotplug import Hotplug, Twins
from floptle_arcade.players.hub import Hub
from floptle_arcade.players.joining import Joining
from floptle_arcade.players.last_device import LastDevices
from floptle_arcade.players.listeners import Listeners
from floptle_arcade.players.raw import RawInput
from floptle_arcade.players.slots import PadEvent
from floptle_arcade.routing.axes import Vector
from floptle_arcade.routing.cache import PlayerSetup
from floptle_arcade.routing.contexts import Context, ContextStack, Holders
from floptle_arcade.routing.edges import CUT, FRAME, PRESS, TICK, EdgeBuffer
from floptle_arcade.state.aiming import AimOrigins
from floptle_arcade.state.bots import Bots
from floptle_arcade.state.domain import SECOND, Domain
from floptle_arcade.state.input import Input
from floptle_arcade.state.player import PlayerState, ReaderScope
from floptle_arcade.state.prediction import Online, PredictedHolds
from floptle_arcade.state.reader import ReaderContext, ReaderState, Scope
from floptle_arcade.state.sample import Sample


class Host:
    """What an engine asks of whatever runs it. These are the answers for a game that resolves its own passes."""

    def catch_up(self) -> None:
        """Routing is about to change, so route the events that are waiting for a tick."""

    def key_label(self, key: Key) -> str | None:
        """What the key types in the player's layout."""
        return None

    def way_to_cursor(self, place: Vector, player: int) -> Vector:
        """From whatever this player aims from, at any length. `place` is from -1 to 1 across the window."""
        return place

    def widget_style(self) -> Any:
        """That of the View that is showing, if it has one."""
        return None

    def profile_folder(self, folder: Path, is_chosen: bool) -> Path:
        """Where profiles really go. `is_chosen`: the game named this folder itself."""
        return folder

    def save_recording(self, path: Path) -> bool:
        """False if the game is neither recorded nor replayed."""
        return False


class Engine:
    def __init__(self, input_map: InputMap, strict: bool) -> None:
        _check_map(input_map)
        self.hub = Hub()
        self.clock = self.hub.clock
        last_devices = self.last_devices = LastDevices(self.hub, lambda: self.frame.real_now or self.tick.now / SECOND)
        self.hotplug = Hotplug(self.hub, last_devices, Twins(lambda: self.frame.passes), self.switch)
        self.joining = Joining(self.hub, self.hotplug, lambda: self.map, self.switch)
        self.raw = RawInput(self.hub, self.hotplug, self.joining)
        self.names = Names(input_map, strict)
        self.contexts = ContextStack(self._check_context, self._contexts_changed)
        self.holders = Holders(self.contexts)
        self.tick, self.frame = Domain(TICK, self.hub), Domain(FRAME, self.hub)
        self.player_states: list[PlayerState] = []  # each outlives a map with fewer players, so readers stay valid
        self._disabled: set[str] = set()  # for players yet to come
        self.switches = 0
        self.pad_events: tuple[PadEvent, ...] = ()  # of the last frame
        self.gettext = Translator()
        self.scopes: dict[Scope, None] = {}  # as an ordered set
        self._scopes_dropped = 0
        self.bots = Bots(self.hub, (self.tick, self.frame), self.names, self._show)
        self.host = Host()
        self.aim_origins = AimOrigins()
        self.predicted_holds = PredictedHolds()
        self.online = Online(self.tick, self.frame)
        self.playing_as: int | None = None  # in a Match
        self.local: Engine = self  # the one that has this machine's devices
        self.after_switch: Final[Listeners[[]]] = Listeners()
        self._readers: WeakValueDictionary[tuple[int, ReaderContext], Input] = WeakValueDictionary()
        self._fit_players({})

    @property
    def map(self) -> InputMap:
        return self.names.map

    @cached_property
    def nobody(self) -> PlayerState:
        """A player who never presses anything."""
        return self.bots.new_state()

    def run_by(self, host: Host) -> None:
        """The first host stays, since a HeadlessView may share a window's system."""
        if type(self.host) is Host:
            self.host = host

    def use(self, input_map: InputMap) -> None:
        _check_map(input_map)
        self.host.catch_up()
        old_kinds = {name: type(entry) for name, entry in by_name(self.map).items()}
        self.names.use(input_map)
        self._fit_players(old_kinds)
        for state in self.bots.player_states:
            state.fit_map()

    def set_enabled(self, name: str, enabled: bool, player: int | None) -> None:
        self.online.refuse_from_simulation("call set_enabled")
        if player is None:
            sets = [self._disabled, *(state.disabled for state in self.player_states)]
        else:
            sets = [self.player_state(player).disabled]
        if self.names.check(name) and (stale := [each for each in sets if bool(enabled) == (name in each)]):
            for disabled in stale:
                disabled ^= {name}
            self.switch()

    def trigger(self, action: str, player: int) -> None:
        self.online.refuse_from_simulation("call trigger")
        router = self.player_state(player).router
        if action in self.names.actions:
            router.trigger(action)
            self.hub.wake()
        else:
            self.names.unknown(action, Action)

    def player_state(self, player: int) -> PlayerState:
        players = self.map.players
        if type(player) is not int or not 1 <= player <= players:
            advice = "Players count from 1." if player == 0 else "Raise players in the map to have more."
            raise ValueError(f"There is no player {brief(player)}: the map has players: {players}. {advice}")
        return self.player_states[player - 1]

    def reader_scope(self, player: int, context: ReaderContext) -> ReaderScope:
        state = self.player_state(player)
        scope = state.scope(context)
        if state.ownership.always and isinstance(context, str) and context not in state.scopes:
            state.watch(context, scope)
            self.scopes = self.scopes | {scope: None}
        return ReaderScope(state, scope, context)

    def reader(self, player: int, context: ReaderContext) -> Input:
        reader_scope = self.reader_scope(player, context)
        key = (player, context)
        return self._readers.get(key) or self._readers.setdefault(key, Input(self, reader_scope))

    def labels(self, family: Family) -> Labels:
        return Labels(family, self.host.key_label, self.gettext)

    def widget_style(self) -> Any:
        return self.host.widget_style()

    def resolve_frame(self, dt: float, real_dt: float | None) -> None:
        frame, hub = self.frame, self.hub
        if dt != frame.dt:
            frame.set_dt(dt)
        if real_dt is None:
            real_dt = dt
        elif type(real_dt) is not float or not 0 <= real_dt < math.inf:  # spares each frame a call
            checks.seconds(real_dt, "real_dt")
        frame.real_dt = real_dt
        frame.real_now += real_dt
        frame.passes += 1
        frame.now += frame.step
        if self.clock.is_needed:
            self.clock.frame(dt, real_dt)
        if hub.prompt:
            hub.prompt.count_down(real_dt)
        if frame.inbox.busy:
            self._publish(frame)
            if hub.pad_events or self.pad_events:
                self.pad_events = tuple(hub.pad_events)
                hub.pad_events.clear()
                frame.inbox.busy = True
        elif frame.inbox.polls_due:
            frame.publish_polls(hub)
        for scope in self.scopes:
            scope.now = scope.states[FRAME]

    def resolve_tick(self, dt: float, samples: Sequence[Sample] = ()) -> None:
        """Begin a tick on these players' samples, and for the other players, on what is buffered."""
        tick = self.tick
        if dt != tick.dt:
            tick.set_dt(dt)
        tick.passes += 1
        tick.now += tick.step
        if self.clock.is_needed and not samples:  # or else time passed when they were sampled
            self.clock.tick(dt)
        if samples:
            tick.publish_polls(self.hub)
            for index, state in enumerate(self.player_states):
                state.publish(
                    tick, samples[index] if index < len(samples) else state.samplers[TICK].take(dt), from_wire=True
                )
            if self.bots.in_use:
                self.bots.advance(tick)
            tick.inbox.busy = True
        elif tick.inbox.busy:
            self._publish(tick)
        elif tick.inbox.polls_due:
            tick.publish_polls(self.hub)
        for scope in self.scopes:
            scope.now = scope.states[TICK]

    def switch(self, forced: Collection[str] = (), only: PlayerState | None = None) -> None:
        """Route anew, after any change of the map, the stack or the slots. `forced` names need a fresh press."""
        self.host.catch_up()
        hub, stack, keys = self.hub, list(self.contexts), self.hub.key_sets
        assigned = None if keys.assigned is None else frozenset(keys.assigned.items())
        setup = PlayerSetup(hub.players, hub.pads.count, hub.capturing, hub.keys_may_join, assigned)
        for state in (only,) if only else self.player_states:
            state.switch(state.router.cache.plan(self.names, keys.served, setup, stack, state.disabled), forced)
        self._list_scopes()
        self.switches += 1
        self.after_switch.notify()

    def set_widget_players(self, players: Collection[int]) -> None:
        """These, and no others, have a widget open."""
        for state in self.player_states:
            if state.has_widget != (state.player in players):
                state.set_has_widget(not state.has_widget)
                self._list_scopes()

    def hand_over(self, players: Iterable[int]) -> None:
        """A new screen is theirs. A press that one domain has acted on must not reach it through the other."""
        resuming = self.resuming()
        for state in map(self.player_state, players):
            styled = [name for name, *_ in state.router.tables.styled if name not in self.names.always]
            if names := state.half_shown() | state.held_unseen(resuming + styled):
                self.switch(names, state)

    def resuming(self) -> list[str]:
        return [action.name for action in self.map.actions if action.resume]

    @contextmanager
    def between_ticks(self) -> Iterator[None]:
        """A tick of netplay is waiting. Readers see what the last one held, and nothing that happened in it."""
        domain, showing = copy.copy(self.tick), {scope: scope.now for scope in self.scopes}
        domain.pressed = domain.released = 0
        domain.dt, domain.wheel, domain.pads_pressed, domain.pointer_moved, domain.passes = 0.0, 0.0, set(), False, -1
        for scope in showing:
            last = scope.states[TICK].sample
            scope.now = attrs.evolve(scope.states[TICK], domain=domain, sample=Sample(last.held, last.axes))
        try:
            yield
        finally:
            for scope, state in showing.items():
                scope.now = state

    def forget_unpublished(self, domain: Domain) -> None:
        """The game's clock is stopped: what happens meanwhile must not come later."""
        if domain.inbox.busy:
            domain.inbox.pressed, domain.inbox.wheel, domain.inbox.pads_pressed = 0, 0.0, set()
            for state in (*self.player_states, *self.bots.player_states):
                state.samplers[domain.index].forget(edges=domain is self.tick)

    def _list_scopes(self) -> None:
        self.scopes = {scope: None for state in self.player_states for scope in state.all_scopes()} | self.bots.scopes
        self.hub.wake()

    def _publish(self, domain: Domain) -> None:
        domain.inbox.busy = False
        domain.publish_polls(self.hub)
        for state in self.player_states:
            state.publish(domain, state.samplers[domain.index].take(domain.dt))
        if self.bots.in_use:
            self.bots.advance(domain)

    def _show(self, scope: Scope | None, shown: bool) -> None:
        self.hub.wake()
        if scope and shown:
            scope.now = scope.states[self.player_states[0].unscoped.now.domain.index]
            self.scopes[scope] = None
        elif scope:
            del self.scopes[scope]
            self._scopes_dropped += 1
            if self._scopes_dropped > len(self.scopes):  # a dict keeps the gaps, and each pass would step over them
                self.scopes, self._scopes_dropped = dict.fromkeys(list(self.scopes)), 0

    def _fit_players(self, old_kinds: Mapping[str, type]) -> None:
        self.hub.players = self.map.players
        for player in range(len(self.player_states) + 1, self.map.players + 1):
            self.player_states.append(PlayerState(self.hub, (self.tick, self.frame), player))
            self.player_states[-1].disabled |= self._disabled
            self.player_states[-1].router.aim.way_to = partial(self._way_to_cursor, player)
        self.clock.is_needed = any(map(is_timed, (each for entry in entries_of(self.map) for each in entry.bindings)))
        self.hub.routers = [state.router for state in self.player_states]
        for state in self.player_states:
            state.motion_axis, state.turned = self.map.motion_axis or "Move", True
            state.router.cache.clear(state.router.tables)
        self.switch({name for name, entry in self.names.entries.items() if old_kinds.get(name) is not type(entry)})

    def _way_to_cursor(self, player: int, place: Vector) -> Vector:
        """Online, this machine's player 1 aims from the node of whichever player they are in the match."""
        return self.host.way_to_cursor(place, (player == 1 and (self.playing_as or self.online.local_player)) or player)

    def _contexts_changed(self) -> None:
        self.switch()

    def _check_context(self, context: Context) -> None:
        self.online.refuse_from_simulation("push a context")
        if context.player is not None:
            self.player_state(context.player)
        for name in context.enabled:
            self.names.check(name, prefix=f"In the context {context.name!r}: ")


class Draws:
    """What `on_draw` reads. Draws can be rarer than frames, or come twice for one, and still see each edge once."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._drawn = copy.copy(engine.frame)  # as it was at the last draw
        self._kept_pass = 0
        self._buffers = WeakKeyDictionary[Scope, EdgeBuffer]()  # with no draws, nothing else drops those of freed bots
        self._pressed = self._released = 0
        self._wheel, self._pads_pressed = 0.0, set[int]()

    def start_over(self) -> None:
        """No draw is to see what has happened so far."""
        self._drawn, self._pressed, self._released = copy.copy(self._engine.frame), 0, 0
        if self._buffers:
            self._buffers.clear()
        self._wheel, self._pads_pressed = 0.0, set()

    def keep_last_frame(self) -> None:
        """Before the next frame replaces it."""
        frame = self._engine.frame
        if frame.passes in (self._drawn.passes, self._kept_pass):
            return
        self._kept_pass = frame.passes
        self._pressed |= frame.pressed
        self._released |= frame.released
        self._wheel += frame.wheel
        self._pads_pressed.update(frame.pads_pressed)
        for scope in self._engine.scopes:
            if edges := scope.states[FRAME].sample.edges:
                buffer = self._buffers.get(scope) or self._buffers.setdefault(scope, EdgeBuffer())
                buffer.edges += edges
                if len(buffer.edges) > buffer.limit:
                    buffer.shorten()

    @contextmanager
    def drawing(self) -> Iterator[None]:
        frame, showing = self._engine.frame, {scope: scope.now for scope in self._engine.scopes}
        if frame.passes != self._drawn.passes + 1:  # or else the frame's own state is right
            self.keep_last_frame()
            domain = self._since_last_draw(frame)
            for scope in showing:
                scope.now = self._state(scope, domain)
        self.start_over()
        try:
            yield
        finally:
            for scope, state in showing.items():
                scope.now = state

    def _since_last_draw(self, frame: Domain) -> Domain:
        domain, drawn = copy.copy(frame), self._drawn
        domain.dt, domain.real_dt = (frame.now - drawn.now) / SECOND, frame.real_now - drawn.real_now
        domain.pressed, domain.released = self._pressed, self._released
        domain.wheel, domain.pads_pressed = self._wheel, self._pads_pressed
        domain.pointer_moved = frame.pointer != drawn.pointer
        return domain

    def _state(self, scope: Scope, domain: Domain) -> ReaderState:
        state, edges = scope.states[FRAME], self._buffers[scope].edges if scope in self._buffers else []
        sample = attrs.evolve(
            state.sample,
            edges=edges,
            presses=[name for name, kind in edges if kind == PRESS],
            released=[name for name, kind in edges if kind != PRESS],
            interrupted=[name for name, kind in edges if kind == CUT],
            places=(),
            axis_presses=(),
        )
        pushes = {
            key: push._replace(first_pass=domain.passes if push.first_pass > self._drawn.passes else -1)
            for key, push in state.pushes.items()
            if push.first_pass is not None
        }
        return attrs.evolve(state, domain=domain, sample=sample, pushes=pushes)


def _check_map(input_map: object) -> None:
    if not isinstance(input_map, InputMap):
        raise TypeError(f"Expected an InputMap, not {brief(input_map)}. To read a file, use InputMap.load(path).")
