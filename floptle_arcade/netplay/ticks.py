"""An engine's ticks, taken apart for netplay: sample, apply, and go back."""

from __future__ import annotations

from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from typing import Any, NamedTuple

from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.netplay.wire import NetInput, WireLayout, pack, unpack
from floptle_arcade.routing.edges import TICK
from floptle_arcade.state.bots import SavedBots
from floptle_arcade.state.engine import Engine
from floptle_arcade.state.player import PlayerState, SavedPlayerState
from floptle_arcade.state.prediction import RollsBack, SavedHolds
from floptle_arcade.state.sample import NOTHING, Sample, masked


class _Snapshot(NamedTuple):
    passes: int
    now: int
    dt: float
    player_states: list[SavedPlayerState]
    heard: SavedHolds
    parts: dict[RollsBack, Any]
    bots: SavedBots | None


class Ticks:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._cached_layout = (engine.map, WireLayout.of(engine.map))
        self._sent: AbstractSet[str] = NOTHING  # what the peers think that this machine's player holds
        self._sent_before: AbstractSet[str] = NOTHING
        self._was_idle = False

    @property
    def count(self) -> int:
        return self._engine.tick.passes

    @property
    def local_player(self) -> int | None:
        """A session sets this: who plays with this machine's player 1 controls. None offline, and 0 for a spectator."""
        return self._engine.online.local_player

    @local_player.setter
    def local_player(self, player: int | None) -> None:
        self._engine.online.local_player = player

    @property
    def resimulating(self) -> bool:
        """A session sets this while it loads an old state and runs ticks again."""
        return self._engine.online.resimulating

    @resimulating.setter
    def resimulating(self, resimulating: bool) -> None:
        self._engine.online.resimulating = resimulating

    @property
    def facings(self) -> tuple[int, ...]:
        """Each player's, as 1 or -1."""
        return tuple(state.history.facing for state in self._players())

    @facings.setter
    def facings(self, facings: Sequence[int]) -> None:
        for state, facing in zip(self._players(), facings, strict=False):
            state.history.facing = facing

    def idle(self) -> NetInput:
        return NetInput(Sample(), self._layout)

    def sample(self, dt: float) -> list[NetInput]:
        checks.seconds(dt, "dt")
        if self._engine.clock.is_needed:
            self._engine.clock.tick(dt)
        online, samples = self._engine.online, [state.samplers[TICK].take(dt) for state in self._players()]
        online.is_tested = self._was_idle = False
        online.note_session(has_ticked=False)
        if online.local_player:
            samples[0] = self._to_send(samples[0])
        return [pack(sample, self._layout) for sample in samples]

    def defer(self) -> None:
        for state in self._players():
            state.samplers[TICK].put_back()
        if self._was_idle:
            self._players()[0].samplers[TICK].forget(edges=True)
        self._sent = self._sent_before
        self._engine.tick.inbox.busy = True

    def discard(self) -> None:
        """Keep the presses, taps and travel so far out of every tick. A `defer` after this hands nothing back."""
        self._engine.host.catch_up()
        self._sent = self._sent_before = NOTHING
        inbox = self._engine.tick.inbox
        inbox.pressed, inbox.wheel, inbox.pads_pressed, inbox.busy = 0, 0.0, set(), True
        for state in self._players():
            state.samplers[TICK].discard()
            for scope in state.all_scopes():
                scope.forget_missed(TICK)

    def apply(self, dt: float, inputs: Sequence[NetInput]) -> None:
        if len(inputs) != (players := self._engine.map.players):
            raise ValueError(f"apply_tick needs a NetInput for each of {players} players, not {len(inputs)}.")
        for net in inputs:
            if not isinstance(net, NetInput):
                raise TypeError(f"apply_tick takes NetInputs, not {brief(net)}. Decode bytes with NetInput.from_bytes.")
        self._engine.resolve_tick(dt, [unpack(net, self._layout) for net in inputs])
        self._engine.online.note_session(has_ticked=True)

    def snapshot(self) -> object:
        tick = self._engine.tick
        player_states = [state.save() for state in self._engine.player_states]
        bots = self._engine.bots.save() if self._engine.bots.in_use else None
        heard, parts = self._engine.predicted_holds.save(), {part: part.save() for part in self._engine.online.parts}
        return _Snapshot(tick.passes, tick.now, tick.dt, player_states, heard, parts, bots)

    def restore(self, saved: object) -> None:
        if not isinstance(saved, _Snapshot):
            raise TypeError(f"restore() takes what snapshot() returned, not {brief(saved)}.")
        tick = self._engine.tick
        from_tick = tick.passes
        self._engine.online.once.go_back(saved.passes)
        tick.passes, tick.now = saved.passes, saved.now
        self._engine.online.note_session(has_ticked=True)
        self._engine.predicted_holds.load(saved.heard)
        for part, state in saved.parts.items():
            part.load(state)
        if saved.dt != tick.dt:
            tick.set_dt(saved.dt)
        for index, player in enumerate(self._engine.player_states):
            player.load(saved.player_states[index] if index < len(saved.player_states) else None)
        if saved.bots or self._engine.bots.in_use:
            self._engine.bots.load(saved.bots or SavedBots({}, {}), from_tick)
        tick.inbox.busy = True

    def restart(self) -> None:
        """Forget every tick so far, so that peers begin a session in the same state. Only facing is kept."""
        facings = {
            state: state.history.facing for state in (*self._engine.player_states, *self._engine.bots.player_states)
        }
        self.restore(_Snapshot(0, 0, 0.0, [], SavedHolds({}, {}), {}, self._engine.bots.as_if_new()))
        self._engine.online.once.clear()
        for state, facing in facings.items():
            state.history.facing = facing

    @property
    def _layout(self) -> WireLayout:
        if self._cached_layout[0] is not self._engine.map:
            self._cached_layout = (self._engine.map, WireLayout.of(self._engine.map))
        return self._cached_layout[1]

    def _to_send(self, sample: Sample) -> Sample:
        """Under a widget or a pause, the player is idle."""
        engine = self._engine
        self._was_idle = engine.online.is_paused or engine.player_states[0].has_widget
        if self._was_idle or self._sent != sample.held_before:
            visible = () if self._was_idle else engine.names.entries
            sample = masked(sample, self._sent, visible, resuming=engine.resuming())
        self._sent_before, self._sent = self._sent, sample.held
        return sample

    def _players(self) -> list[PlayerState]:
        return self._engine.player_states[: self._engine.map.players]
