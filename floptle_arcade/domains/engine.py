"""The engine under an InputSystem: it holds the map, the stack and the seats, and carries out each switch."""

from __future__ import annotations

from collections.abc import Collection

from floptle_arcade.domains.domain import Domain
from floptle_arcade.domains.names import Names
from floptle_arcade.domains.scope import Scope
from floptle_arcade.domains.seat import Seat
from floptle_arcade.errors import brief
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Entry
from floptle_arcade.maps.input_map import InputMap, by_name
from floptle_arcade.netplay.wire import Layout
from floptle_arcade.routing.contexts import Context, ContextStack, Ownership, ownership
from floptle_arcade.routing.hub import FRAME, TICK, Hub
from floptle_arcade.routing.lines import own_slots
from floptle_arcade.routing.raw import RawInput


class Engine:
    def __init__(self, input_map: InputMap, strict: bool = True) -> None:
        _check_map(input_map)
        self._hub = Hub()
        self._names = Names(input_map, strict)
        self._tick, self._frame = Domain(TICK, self._hub), Domain(FRAME, self._hub)
        self._seats: list[Seat] = []  # a seat outlives a map with fewer players, so its readers stay valid
        self._scopes: list[Scope] = []
        self._entries: dict[str, Entry] = {}
        self._disabled: set[str] = set()
        self._contexts_seen: dict[object, Context] = {}
        self._switches = 0
        self.raw = RawInput(self._hub, self._switch)
        self.contexts = ContextStack(self._check_context, self._switch)
        self._use(input_map)

    @property
    def map(self) -> InputMap:
        """Assign to swap the map while the game runs. Only what lost its binding is released."""
        return self._names.map

    @map.setter
    def map(self, input_map: InputMap) -> None:
        _check_map(input_map)
        self._use(input_map)
        self._map_changed()

    def set_enabled(self, name: str, enabled: bool) -> None:
        """Turn an action or axis off or on, for every player."""
        if not self._names.has(name):
            self._names.unknown(name, Action, Axis1, Axis2)
        elif bool(enabled) == (name in self._disabled):
            self._disabled ^= {name}
            self._switch()

    def _map_changed(self) -> None:
        pass

    def _seat(self, player: int) -> Seat:
        players = self.map.players
        if type(player) is not int or not 1 <= player <= players:
            advice = "Players count from 1." if player == 0 else "Raise players in the map to have more."
            raise ValueError(f"There is no player {brief(player)}: the map has players: {players}. {advice}")
        return self._seats[player - 1]

    def _use(self, input_map: InputMap) -> None:
        self._names.use(input_map)
        old, self._entries = self._entries, by_name(input_map)
        self._layout = Layout.of(input_map)
        self._hub.players = input_map.players
        for player in range(len(self._seats) + 1, input_map.players + 1):
            self._seats.append(Seat(self._hub, (self._tick, self._frame), player))
        self._hub.routers = [seat.router for seat in self._seats]
        for seat in self._seats:
            seat.motion_axis, seat.turned = input_map.motion_axis or "Move", True
        self._switch({name for name, entry in self._entries.items() if type(old.get(name)) is not type(entry)})

    def _check_context(self, context: Context) -> None:
        if context.player is not None:
            self._seat(context.player)
        for name in context.enabled:
            if not self._names.has(name):
                self._names.unknown(name, Action, Axis1, Axis2, prefix=f"In the context {context.name!r}: ")
        self._contexts_seen[context.priority, context.enabled, context.mode] = context

    def _switch(self, forced: Collection[str] = (), only: Seat | None = None) -> None:
        """Compile again, after any change of the map, the stack or the slots. `forced` names need a fresh press."""
        hub = self._hub
        names = {name: None for name in self._entries if name not in self._disabled}
        for seat in (only,) if only else self._seats:
            silent = hub.capturing or seat.player > hub.players
            owners = Ownership() if silent else ownership(self.contexts, seat.player, names)
            seat.switch(self._entries.values(), own_slots(seat.player, hub.players, hub.pads.count), owners, forced)
        self._scopes = [scope for seat in self._seats for scope in (seat.unscoped, *seat.scopes.values())]
        self._switches += 1
        hub.wake()

    def _hand_over(self) -> None:
        """A new screen takes over. A press that one domain has acted on must not reach it through the other."""
        for seat in self._seats:
            tick, frame = (bank.presses() for bank in seat.router.banks)
            names = {name for name in tick | frame if tick[name] != frame[name]}
            for name, action in seat.router.wiring.actions.items():
                unseen = any(
                    name in scope.sight and not scope.will_hold(name, seat.router.banks)
                    for scope in seat.scopes.values()
                )
                if action.down and unseen and getattr(self._entries[name], "resume", False):
                    names.add(name)
            if names:
                self._switch(names, seat)

    def _forget_unpublished(self, domain: Domain) -> None:
        """The game's clock is stopped: what happens meanwhile must not come later."""
        if domain.inbox.busy:
            domain.inbox.pressed = 0
            for seat in self._seats:
                seat.samplers[domain.index].forget(edges=domain is self._tick)


def _check_map(input_map: object) -> None:
    if not isinstance(input_map, InputMap):
        raise TypeError(f"Expected an InputMap, not {brief(input_map)}. To read a file, use InputMap.load(path).")
