"""The engine under an InputSystem: it holds the map, the stack and the seats, and carries out switches and passes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol
from weakref import WeakValueDictionary

from floptle_arcade.domains.bots import Bots
from floptle_arcade.domains.domain import SECOND, Domain
from floptle_arcade.domains.heard import Heard
from floptle_arcade.domains.input import Input
from floptle_arcade.domains.names import Names
from floptle_arcade.domains.online import Online
from floptle_arcade.domains.planner import Planner, Seating
from floptle_arcade.domains.sample import Sample
from floptle_arcade.domains.scope import Scope, Within
from floptle_arcade.domains.seat import Seat
from floptle_arcade.domains.vantage import Vantage
from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.maps.bindings import is_timed
from floptle_arcade.maps.entries import Action
from floptle_arcade.maps.input_map import InputMap, by_name, entries_of
from floptle_arcade.maps.labels import KeyLabel
from floptle_arcade.maps.speech import Speech
from floptle_arcade.routing.contexts import Context, ContextStack
from floptle_arcade.routing.edges import FRAME, TICK
from floptle_arcade.routing.hands import Hands
from floptle_arcade.routing.holders import Holders
from floptle_arcade.routing.hub import Hub
from floptle_arcade.routing.joining import Joining
from floptle_arcade.routing.pads import PadEvent
from floptle_arcade.routing.ports import Ports
from floptle_arcade.routing.raw import RawInput
from floptle_arcade.routing.twins import Twins


class Tape(Protocol):
    """What is recording this engine's game, or replaying to it."""

    def profile_folder(self, folder: Path) -> Path: ...
    def save(self, path: Path) -> None: ...


class Engine:
    def __init__(self, input_map: InputMap, strict: bool) -> None:
        _check_map(input_map)
        self.hub = Hub()
        self.clock = self.hub.clock
        hands = Hands(self.hub, lambda: self.frame.real_now or self.tick.now / SECOND)
        self.ports = Ports(self.hub, hands, Twins(lambda: self.frame.passes), self.switch)
        self.joining = Joining(self.hub, self.ports, lambda: self.map, self.switch)
        self.raw = RawInput(self.hub, self.ports, self.joining)
        self.names = Names(input_map, strict)
        self.contexts = ContextStack(self._check_context, self._contexts_changed)
        self.holders = Holders(self.contexts)
        self.tick, self.frame = Domain(TICK, self.hub), Domain(FRAME, self.hub)
        self.seats: list[Seat] = []  # a seat outlives a map with fewer players, so its readers stay valid
        self._disabled: set[str] = set()  # for players yet to come
        self.switches = 0
        self.pad_events: tuple[PadEvent, ...] = ()  # of the last frame
        self.key_label: KeyLabel = lambda key: None
        self.say = Speech()
        self.tape: Tape | None = None
        self.scopes: dict[Scope, None] = {}  # as an ordered set
        self._scopes_dropped = 0
        self.bots = Bots(self._show)
        self.catch_up: Callable[[], None] = lambda: None  # routes the events that an intake is keeping for a tick
        self.heard = Heard()
        self.online = Online()
        self.after_switch: tuple[Callable[[], None], ...] = ()
        self._readers: WeakValueDictionary[tuple[int, Within], Input] = WeakValueDictionary()
        self._seat_players({})

    @property
    def map(self) -> InputMap:
        return self.names.map

    def use(self, input_map: InputMap) -> None:
        _check_map(input_map)
        self.catch_up()
        old_kinds = {name: type(entry) for name, entry in by_name(self.map).items()}
        self.names.use(input_map)
        self._seat_players(old_kinds)
        for seat in self.bots.seats:
            seat.fit_map()

    def set_enabled(self, name: str, enabled: bool, player: int | None) -> None:
        self.online.warn_if_simulating("called set_enabled")
        sets = (
            [self._disabled, *(seat.disabled for seat in self.seats)]
            if player is None
            else [self.seat(player).disabled]
        )
        if self.names.check(name) and (stale := [each for each in sets if bool(enabled) == (name in each)]):
            for disabled in stale:
                disabled ^= {name}
            self.switch()

    def trigger(self, action: str, player: int) -> None:
        router = self.seat(player).router
        if action in self.names.actions:
            router.trigger(action)
            self.hub.wake()
        else:
            self.names.unknown(action, Action)

    def seat(self, player: int) -> Seat:
        players = self.map.players
        if type(player) is not int or not 1 <= player <= players:
            advice = "Players count from 1." if player == 0 else "Raise players in the map to have more."
            raise ValueError(f"There is no player {brief(player)}: the map has players: {players}. {advice}")
        return self.seats[player - 1]

    def vantage(self, player: int, within: Within) -> Vantage:
        seat = self.seat(player)
        scope = seat.scope(within)
        if seat.ownership.always and isinstance(within, str) and within not in seat.scopes:
            seat.watch(within, scope)
            self.scopes = self.scopes | {scope: None}
        return Vantage(seat, scope, within)

    def reader(self, player: int, within: Within) -> Input:
        vantage = self.vantage(player, within)
        return self._readers.get((player, within)) or self._readers.setdefault((player, within), Input(self, vantage))

    def resolve_frame(self, dt: float, real_dt: float | None) -> None:
        frame, hub = self.frame, self.hub
        if dt != frame.dt:
            frame.set_dt(dt)
        frame.real_dt = real_dt = dt if real_dt is None else checks.seconds(real_dt, "real_dt")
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
        """Begin a tick on these players' samples, and for the other seats, on what is banked."""
        tick = self.tick
        if dt != tick.dt:
            tick.set_dt(dt)
        tick.passes += 1
        tick.now += tick.step
        if self.clock.is_needed and not samples:  # or else time passed when they were sampled
            self.clock.tick(dt)
        if samples:
            tick.publish_polls(self.hub)
            for index, seat in enumerate(self.seats):
                seat.publish(tick, samples[index] if index < len(samples) else seat.samplers[TICK].take(dt))
            if self.bots.in_use:
                self.bots.advance(tick)
            tick.inbox.busy = True
        elif tick.inbox.busy:
            self._publish(tick)
        elif tick.inbox.polls_due:
            tick.publish_polls(self.hub)
        for scope in self.scopes:
            scope.now = scope.states[TICK]

    def switch(self, forced: Collection[str] = (), only: Seat | None = None) -> None:
        """Route anew, after any change of the map, the stack or the slots. `forced` names need a fresh press."""
        self.catch_up()
        seating, stack = Seating.of(self.hub), list(self.contexts)
        for seat in (only,) if only else self.seats:
            seat.switch(self._planners[seat.player].plan(seating, stack, seat.disabled), forced)
        self.scopes = {scope: None for seat in self.seats for scope in seat.all_scopes()}
        self.scopes |= self.bots.scopes
        self.switches += 1
        self.hub.wake()
        for listener in self.after_switch:
            listener()

    def hand_over(self, players: Iterable[int]) -> None:
        """A new screen is theirs. A press that one domain has acted on must not reach it through the other."""
        self.online.warn_if_simulating("opened a widget or a View")
        resuming = [action.name for action in self.map.actions if action.resume]
        for seat in map(self.seat, players):
            styled = [name for name, *_ in seat.router.tables.styled if name not in self.names.always]
            if names := seat.half_shown() | seat.held_out_of_sight(resuming + styled):
                self.switch(names, seat)

    def forget_unpublished(self, domain: Domain) -> None:
        """The game's clock is stopped: what happens meanwhile must not come later."""
        if domain.inbox.busy:
            domain.inbox.pressed, domain.inbox.wheel, domain.inbox.pads_pressed = 0, 0.0, set()
            for seat in (*self.seats, *self.bots.seats):
                seat.samplers[domain.index].forget(edges=domain is self.tick)

    def _publish(self, domain: Domain) -> None:
        domain.inbox.busy = False
        domain.publish_polls(self.hub)
        for seat in self.seats:
            seat.publish(domain, seat.samplers[domain.index].take(domain.dt))
        if self.bots.in_use:
            self.bots.advance(domain)

    def _show(self, scope: Scope | None, shown: bool) -> None:
        self.hub.wake()
        if scope and shown:
            scope.now = scope.states[self.seats[0].unscoped.now.domain.index]
            self.scopes[scope] = None
        elif scope:
            del self.scopes[scope]
            self._scopes_dropped += 1
            if self._scopes_dropped > len(self.scopes):  # a dict keeps the gaps, and each pass would step over them
                self.scopes, self._scopes_dropped = dict.fromkeys(list(self.scopes)), 0

    def _seat_players(self, old_kinds: Mapping[str, type]) -> None:
        self.hub.players = self.map.players
        for player in range(len(self.seats) + 1, self.map.players + 1):
            self.seats.append(Seat(self.hub, (self.tick, self.frame), player))
            self.seats[-1].disabled |= self._disabled
        self.clock.is_needed = any(map(is_timed, (each for entry in entries_of(self.map) for each in entry.bindings)))
        self.hub.routers = [seat.router for seat in self.seats]
        for seat in self.seats:
            seat.motion_axis, seat.turned = self.map.motion_axis or "Move", True
            seat.router.shelf.clear(seat.router.tables)
        self._planners = {seat.player: Planner(self.hub, self.names, seat.player) for seat in self.seats}
        self.switch({name for name, entry in self.names.entries.items() if old_kinds.get(name) is not type(entry)})

    def _contexts_changed(self) -> None:
        self.online.warn_if_simulating("pushed or popped a context (as opening or closing a widget does)")
        self.switch()

    def _check_context(self, context: Context) -> None:
        if context.player is not None:
            self.seat(context.player)
        for name in context.enabled:
            self.names.check(name, prefix=f"In the context {context.name!r}: ")


def _check_map(input_map: object) -> None:
    if not isinstance(input_map, InputMap):
        raise TypeError(f"Expected an InputMap, not {brief(input_map)}. To read a file, use InputMap.load(path).")
