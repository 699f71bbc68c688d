"""An engine's ticks, taken apart for netplay: sample, apply, and go back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from floptle_arcade.domains.bots import SavedBots
from floptle_arcade.domains.engine import Engine
from floptle_arcade.domains.sample import Sample
from floptle_arcade.domains.seat import SavedSeat, Seat
from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.netplay.wire import Layout, NetInput, unpack
from floptle_arcade.routing.edges import TICK


class _Snapshot(NamedTuple):
    passes: int
    now: int
    dt: float
    seats: list[SavedSeat]
    heard: dict[int, dict[str, int]]
    bots: SavedBots | None


class Ticks:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._laid_out = (engine.map, Layout.of(engine.map))

    @property
    def count(self) -> int:
        return self._engine.tick.passes

    def idle(self) -> NetInput:
        return NetInput(Sample(), self._layout)

    def sample(self, dt: float) -> list[NetInput]:
        checks.seconds(dt, "dt")
        if self._engine.clock.is_needed:
            self._engine.clock.tick(dt)
        return [NetInput(seat.samplers[TICK].take(dt), self._layout) for seat in self._players()]

    def defer(self) -> None:
        for seat in self._players():
            seat.samplers[TICK].put_back()
        self._engine.tick.inbox.busy = True

    def apply(self, dt: float, inputs: Sequence[NetInput]) -> None:
        if len(inputs) != (players := self._engine.map.players):
            raise ValueError(f"apply_tick needs a NetInput for each of {players} players, not {len(inputs)}.")
        for net in inputs:
            if not isinstance(net, NetInput):
                raise TypeError(f"apply_tick takes NetInputs, not {brief(net)}. Decode bytes with NetInput.from_bytes.")
        self._engine.resolve_tick(dt, [unpack(net, self._layout) for net in inputs])

    def snapshot(self) -> object:
        tick = self._engine.tick
        seats = [seat.save() for seat in self._engine.seats]
        bots = self._engine.bots.save() if self._engine.bots.in_use else None
        return _Snapshot(tick.passes, tick.now, tick.dt, seats, _copied(self._engine.heard_in_ticks), bots)

    def restore(self, saved: object) -> None:
        if not isinstance(saved, _Snapshot):
            raise TypeError(f"restore() takes what snapshot() returned, not {brief(saved)}.")
        tick = self._engine.tick
        from_tick = tick.passes
        tick.passes, tick.now, self._engine.heard_in_ticks = saved.passes, saved.now, _copied(saved.heard)
        if saved.dt != tick.dt:
            tick.set_dt(saved.dt)
        for index, seat in enumerate(self._engine.seats):
            seat.load(saved.seats[index] if index < len(saved.seats) else None)
        if saved.bots or self._engine.bots.in_use:
            self._engine.bots.load(saved.bots or SavedBots({}, {}), from_tick)
        tick.inbox.busy = True

    def restart(self) -> None:
        """Forget every tick so far, so that peers begin a session in the same state."""
        self.restore(_Snapshot(0, 0, 0.0, [], {}, self._engine.bots.as_if_new()))

    @property
    def _layout(self) -> Layout:
        if self._laid_out[0] is not self._engine.map:
            self._laid_out = (self._engine.map, Layout.of(self._engine.map))
        return self._laid_out[1]

    def _players(self) -> list[Seat]:
        return self._engine.seats[: self._engine.map.players]


def _copied(heard: dict[int, dict[str, int]]) -> dict[int, dict[str, int]]:
    return {node: presses.copy() for node, presses in heard.items() if presses}
