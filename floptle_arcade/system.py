"""InputSystem: a map brought to life. It has no clock, no window and no global state."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakValueDictionary

from floptle_arcade.domains.domain import Domain
from floptle_arcade.domains.input import Input
from floptle_arcade.domains.sample import Sample
from floptle_arcade.domains.scope import Scope
from floptle_arcade.domains.seat import SavedSeat
from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.maps.entries import Action
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.maps.labels import KeyLabel
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.rebinding.flow import Rebinding
from floptle_arcade.routing.contexts import Context
from floptle_arcade.routing.hub import FRAME, TICK
from floptle_arcade.routing.pads import PadEvent, PadInfo

# Scopes that are not contexts.
PREDICTED = object()  # the tick domain, unscoped, with no raw polls
DEAF = object()  # nothing at all, for a node that is not in a shown tree


class _Snapshot(NamedTuple):
    passes: int
    now: int
    dt: float
    seats: list[SavedSeat]


class InputSystem(Rebinding):
    """Write events to `raw`, resolve each tick and frame, and read through `player()`.

    With `strict=False`, an unknown name is logged once and reads neutral, instead of raising.
    """

    def __init__(self, input_map: InputMap, strict: bool = True) -> None:
        super().__init__(input_map, strict)
        self._readers: WeakValueDictionary[tuple[int, object], Input] = WeakValueDictionary()
        self._pad_events: tuple[PadEvent, ...] = ()
        self._key_label: KeyLabel = lambda key: None

    def player(self, number: int = 1, context: str | Context | None = None) -> Input:
        """A player's reader. With a context, it sees only what that context may. It stays valid for good."""
        if not isinstance(context, str | Context | None):
            raise TypeError(f"context must be a Context or its name, not {brief(context)}.")
        return self._reader(number, context.name if isinstance(context, Context) else context)

    def trigger(self, action: str, player: int = 1) -> None:
        """Tap an action from code. Contexts apply, and an action that is already down is not pressed again."""
        target = self._seat(player).router.wiring.actions.get(action)
        if action not in self._names.actions:
            self._names.unknown(action, Action)
        elif target and not target.down:
            target.go_down()
            target.go_up(False)
            self._hub.wake()

    def resolve_frame(self, dt: float, real_dt: float | None = None) -> None:
        """Begin a frame pass. Pass `real_dt` too if `dt` comes from a clock that the game can slow or stop."""
        frame, hub = self._frame, self._hub
        if dt != frame.dt:
            frame.set_dt(dt)
        frame.real_dt = real_dt = dt if real_dt is None else checks.seconds(real_dt, "real_dt")
        frame.real_now += real_dt
        frame.passes += 1
        frame.now += frame.step
        if hub.prompt:
            self._count_down(real_dt)
        if frame.inbox.busy:
            self._publish(frame)
            if hub.pad_events or self._pad_events:
                self._pad_events = tuple(hub.pad_events)
                hub.pad_events.clear()
                frame.inbox.busy = True
        elif frame.inbox.polls_due:
            frame.publish_polls(hub)
        for scope in self._scopes:
            scope.now = scope.states[FRAME]

    def resolve_tick(self, dt: float) -> None:
        """Begin a fixed tick: `sample_tick`, then `apply_tick`."""
        tick = self._tick
        if dt != tick.dt:
            tick.set_dt(dt)
        tick.passes += 1
        tick.now += tick.step
        if tick.inbox.busy:
            self._publish(tick)
        elif tick.inbox.polls_due:
            tick.publish_polls(self._hub)
        for scope in self._scopes:
            scope.now = scope.states[TICK]

    def sample_tick(self, dt: float) -> list[NetInput]:
        """Empty the tick's bank into a NetInput for each player. No reader sees anything change."""
        checks.seconds(dt, "dt")
        return [NetInput(seat.samplers[TICK].take(dt), self._layout) for seat in self._seats[: self._hub.players]]

    def defer_tick(self) -> None:
        """Hand back what `sample_tick` just gave, unused. Its presses come again in the next sample."""
        for seat in self._seats[: self._hub.players]:
            seat.samplers[TICK].put_back()
        self._tick.inbox.busy = True

    def apply_tick(self, dt: float, inputs: Sequence[NetInput]) -> None:
        """Begin a fixed tick with these inputs, one for each player, wherever they came from."""
        tick, players = self._tick, self._hub.players
        if len(inputs) != players:
            raise ValueError(f"apply_tick needs a NetInput for each of {players} players, not {len(inputs)}.")
        for net in inputs:
            if not isinstance(net, NetInput):
                raise TypeError(f"apply_tick takes NetInputs, not {brief(net)}. Decode bytes with NetInput.from_bytes.")
            if net._layout != self._layout:
                raise ValueError("This NetInput was made with a map that has other names.")
        if dt != tick.dt:
            tick.set_dt(dt)
        tick.passes += 1
        tick.now += tick.step
        tick.publish_polls(self._hub)
        for index, seat in enumerate(self._seats):
            seat.publish(tick, inputs[index]._sample if index < players else seat.samplers[TICK].take(dt))
        tick.inbox.busy = True
        for scope in self._scopes:
            scope.now = scope.states[TICK]

    def snapshot(self) -> object:
        """What `apply_tick` and the fighter calls change. Not the devices, the contexts or the frame domain."""
        tick = self._tick
        return _Snapshot(tick.passes, tick.now, tick.dt, [seat.save() for seat in self._seats])

    def restore(self, saved: object) -> None:
        """Go back to a snapshot, any number of times."""
        if not isinstance(saved, _Snapshot):
            raise TypeError(f"restore() takes what snapshot() returned, not {brief(saved)}.")
        tick = self._tick
        tick.passes, tick.now = saved.passes, saved.now
        if saved.dt != tick.dt:
            tick.set_dt(saved.dt)
        for index, seat in enumerate(self._seats):
            seat.load(saved.seats[index] if index < len(saved.seats) else None)
        tick.inbox.busy = True

    @property
    def pads(self) -> list[PadInfo]:
        """The connected pads, by slot."""
        return sorted(self._hub.pads.connected.values(), key=lambda pad: pad.slot)

    def pad_events(self) -> list[PadEvent]:
        """The pads that took or left a slot between the last two frames."""
        return list(self._pad_events)

    def start_joining(self) -> None:
        """Unseat every pad. Each then takes the lowest free player's slot when one of its buttons is pressed."""
        self.raw._start_joining()

    def stop_joining(self) -> None:
        self._hub.pads.joining = False

    def _publish(self, domain: Domain) -> None:
        domain.inbox.busy = False
        domain.publish_polls(self._hub)
        for seat in self._seats:
            seat.publish(domain, seat.samplers[domain.index].take(domain.dt))

    def _restart_ticks(self) -> None:
        """Forget every tick so far, so that peers begin a session in the same state."""
        self.restore(_Snapshot(0, 0, 0.0, []))

    def _idle_input(self) -> NetInput:
        return NetInput(Sample(), self._layout)

    def _reader(self, number: int, context: object) -> Input:
        seat = self._seat(number)
        reader = self._readers.get((number, context))
        if reader is None:
            if isinstance(context, str | None):
                reader = Input(self, seat, seat.scope(context))
            else:
                scope = seat.ticks_only if context is PREDICTED else Scope((self._tick, self._frame))
                reader = Input(self, seat, scope, polls=False)
            reader._context = context
            self._readers[number, context] = reader
        return reader
