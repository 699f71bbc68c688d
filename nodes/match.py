"""Match: a local game, online. It joins a Room (who plays), a RollbackSession (when) and a Simulation (what)."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from floptle_arcade.errors import brief, log
from floptle_arcade.events.loop import Loop
from floptle_arcade.netplay.local_input import LocalInput
from floptle_arcade.netplay.peers import SessionStatus
from floptle_arcade.netplay.room import Room
from floptle_arcade.netplay.session import RollbackSession, check_options
from floptle_arcade.netplay.udp import SocketSource
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.nodes.checksums import Table, TableExchange, checksum_of, first_difference
from floptle_arcade.nodes.signals import Signal
from floptle_arcade.nodes.simulation import SavedWorld, Simulation
from floptle_arcade.nodes.sync import SyncError
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.root import runner_of
from floptle_arcade.nodes.tree.tree import running_world
from floptle_arcade.state.prediction import run_as
from floptle_arcade.system import parts_of

MakeWorld = Callable[[list[int]], InputNode]

_KEPT_TABLES = 8
_TEST_DEPTH = 3
_HIDDEN_SECONDS = 5.0
_NOT_OVER = (SessionStatus.CONNECTING, SessionStatus.RUNNING)


class Match(InputNode):
    """Plays a node online. Add `Match.host(Arena, ...)` on one machine, and `Match.join(Arena, ...)` on the others.

    When all have joined, each calls `Arena(players)` and adds the result as `world`. All of that is saved, rolled back
    and compared, except cameras, widgets and what is in `screen_space`.
    """

    started: Signal[[]] = Signal()
    """The world has been made, also for a rematch."""
    ended: Signal[[]] = Signal()
    """The world has called `finish`, or the match cannot go on."""

    def __init__(self, make_world: MakeWorld, room: Any, players: int = 0, **options: Any) -> None:
        """Games do not call this: use `host`, `join` or `sync_test`."""
        self.world: Any = None
        """What `make_world` returned. None until all have joined."""
        self.session: RollbackSession[Any] | None = None
        """For its `ping()`, `left` and other figures. None until all have joined."""
        self.result: object = None
        """What the world gave to `finish`."""
        self.has_left = False
        """Has `close` been called here?"""
        self._make_world, self._options, self._test_players = make_world, options, players
        self._room: Room | None = room
        self._loop: Loop | None = None  # while it is being run
        self._simulation: Simulation | None = None
        self._inputs: list[LocalInput] = []
        self._tables: dict[int, Table] = {}
        self._tested: deque[_TestedTick] = deque(maxlen=_TEST_DEPTH)
        self._exchange: TableExchange | None = None
        self._round, self._has_ended, self._hidden_for = 0, False, 0.0

    @staticmethod
    def host(
        make_world: MakeWorld,
        address: str,
        *,
        players: int = 2,
        code: str,
        game_version: str = "",
        network: SocketSource | None = None,
        input_delay: int = 2,
        max_rollback: int = 8,
        timeout: float = 5.0,
    ) -> Match:
        """Listen at this address, such as "0.0.0.0:47474", until so many players who know the code are here."""
        options = _checked(make_world, input_delay, max_rollback, timeout)
        room = Room.host(address, players=players, code=code, game_version=game_version, network=network)
        return Match(make_world, room, **options)

    @staticmethod
    def join(
        make_world: MakeWorld,
        address: str,
        *,
        code: str,
        game_version: str = "",
        network: SocketSource | None = None,
        input_delay: int = 2,
        max_rollback: int = 8,
        timeout: float = 5.0,
    ) -> Match:
        """Call the host at this address."""
        options = _checked(make_world, input_delay, max_rollback, timeout)
        return Match(make_world, Room.join(address, code=code, game_version=game_version, network=network), **options)

    @staticmethod
    def sync_test(make_world: MakeWorld, players: int = 2) -> Match:
        """Play on this machine alone, and roll back on every tick. What would desync online raises SyncError."""
        _checked(make_world, 0, _TEST_DEPTH, 1.0)
        if type(players) is not int or players < 1:
            raise ValueError(f"players is how many play, such as 2, not {brief(players)}.")
        return Match(make_world, None, players)

    @property
    def status(self) -> SessionStatus:
        """CONNECTING, then RUNNING, until something ends it."""
        if self._room:
            return self._room.status
        return SessionStatus.CLOSED if self.has_left else SessionStatus.RUNNING

    @property
    def problem(self) -> str | None:
        """Why it ended, in words for the player. After a desync, it names the node and the attribute."""
        problem = self._room.problem if self._room else None
        if self._exchange and self._exchange.found:
            player, (path, here, there) = self._exchange.found
            return f"{problem} {path[:200]} is {brief(here)} here, and {brief(there)} for player {player}."
        return problem

    @property
    def player(self) -> int | None:
        """Who this machine's player is. None until the host has said."""
        return self._room.player if self._room else 1

    @property
    def players(self) -> int:
        """How many play, or are waited for."""
        return self._room.players if self._room else self._test_players

    @property
    def joined(self) -> int:
        """How many are here now."""
        return self._room.joined if self._room else self._test_players

    @property
    def address(self) -> str:
        """The host's. For a host that was given port 0, it has the port that the system chose."""
        return self._room.address if self._room else ""

    @property
    def waiting_for(self) -> list[int]:
        """The players whose input is so late that the game stands still."""
        return list(self.session.waiting_for) if self.session else []

    @property
    def can_rematch(self) -> bool:
        """Is anyone else still here?"""
        return self._room.can_rematch if self._room else not self.has_left

    def start(self) -> None:
        """For the host: begin now, with those who have joined."""
        if self._room:
            self._room.start()

    def finish(self, result: object = None) -> None:
        """For the world: the game is over. It stands still, and `ended` is emitted when all machines agree."""
        simulation = self._simulation
        if simulation is None or running_world() is not simulation:
            raise RuntimeError("finish() is for the world's nodes, in their ticks. To leave the match, call close().")
        if not simulation.is_finished:
            simulation.is_finished = True
            simulation.when_confirmed(lambda: self._end(result))

    def rematch(self) -> None:
        """Ask to play again, with a new world. It begins when all who are here have asked."""
        if self._outside_ticks(self.rematch) and self.can_rematch:
            if self._room:
                self._room.rematch()
            else:
                self._round = 0

    def close(self) -> None:
        """Leave, and tell the others. The world stays as it is until the Match is removed."""
        if self.has_left or not self._outside_ticks(self.close):
            return
        self.has_left = True
        if self._room:
            self._room.close()
        if loop := self._loop:
            self._loop = None
            loop.after_tick.discard(self._tick)
            loop.closing.discard(self.close)
            self._stop_playing(loop)

    def _node_entered(self) -> None:
        tree = self._node.home()
        if self._simulation and self.world is not None:
            self._simulation.show_local_nodes(True)
        if self._loop is None and not self.has_left:
            others = (getattr(each, "__self__", None) for each in tree.loop.after_tick)
            for other in [each for each in others if isinstance(each, Match)]:
                other.close()  # a machine has one player
            self._loop = tree.loop
            tree.loop.after_tick.append(self._tick)
            tree.loop.closing.append(self.close)
            if self._room is None:
                self._begin_round(tree.loop)
            elif tree.loop.is_replaying:
                self._room.refuse_to_replay()

    def _node_leaving(self) -> None:
        if self._node.home().is_shown():
            with run_as(None):
                self.close()
                self._drop_world()
        elif self._simulation and self.world is not None:
            self._simulation.show_local_nodes(False)

    def _outside_ticks(self, method: Callable[[], None]) -> bool:
        """What the world asks for waits until its tick can no longer change."""
        if world := running_world():
            world.when_confirmed(method)
        return world is None

    def _tick(self, dt: float) -> None:
        loop, room = self._loop, self._room
        if loop is None:
            return
        if self._is_abandoned(loop, dt):
            self.close()
        elif room:
            room.receive(loop.system, dt)
            if room.round != self._round:
                self._begin_round(loop)
            self._advance(dt)
            self._name_desync(room, dt)
            room.send()
            if self.status not in _NOT_OVER and not (self._exchange and self._is_naming(self._exchange)):
                self._end(self.result)
        else:
            if not self._round:
                self._begin_round(loop)
            self._test(dt)

    def _is_abandoned(self, loop: Loop, dt: float) -> bool:
        """Under a screen that keeps its View, such as a pause menu's, it plays on. Its player is idle."""
        view, shown = self._node.home().root.node, getattr(loop.showing, "root", None)
        is_kept = self._node.tree_entry or any(each is view for each in getattr(shown, "__dict__", {}).values())
        self._hidden_for = 0.0 if is_kept else self._hidden_for + dt
        return self._node.path is None or self._hidden_for > _HIDDEN_SECONDS

    def _begin_round(self, loop: Loop) -> None:
        self._stop_playing(loop)
        self._drop_world()
        self.result, self._has_ended, self._exchange, self._tables = None, False, None, {}
        self._tested.clear()
        simulation = self._simulation = Simulation(self, runner_of(self.get_view()))
        if self._room is None:
            loop.engine.player_state(self.players)
            self._round, self._inputs = 1, [LocalInput(loop.engine, each + 1) for each in range(self.players)]
            self._build(simulation, seed=0)
            return
        self._round, self._inputs = self._room.round, [LocalInput(loop.engine, 1)]
        self.session = self._room.new_session(
            simulation.system,
            save=lambda: simulation.last_saved,  # it goes into the system's snapshot, which has just been taken
            load=lambda saved: None,
            step=simulation.step,
            checksum=lambda saved: self._checksum(simulation, saved),
            on_event=lambda what, player: None,
            **self._options,
        )

    def _build(self, simulation: Simulation, seed: int) -> None:
        self.world = simulation.build(self._make_world, self.players, seed)
        self.started.emit()

    def _advance(self, dt: float) -> None:
        session, simulation, player = self.session, self._simulation, self.player
        if not (session and simulation and self._loop and player):
            return
        if self.world is None and session.status is SessionStatus.RUNNING:
            self._loop.engine.playing_as = simulation.engine.online.local_player = player
            self._build(simulation, session.seed)
        if self.has_left:  # a listener of `started` has closed it
            return
        local = self._inputs[0]
        net = self._gather(local)
        inputs = session.advance(dt, net if self.world is not None else None)
        if self.world is not None:
            simulation.engine.online.local_player = player  # still so when the session has ended
        if inputs or session.status is not SessionStatus.RUNNING:
            local.used()
        if inputs:
            simulation.step(dt, inputs)
        local.mirror(simulation.engine.contexts if self.status is SessionStatus.RUNNING else (), player)
        simulation.confirm(session.confirmed_tick)

    def _gather(self, local: LocalInput) -> NetInput:
        is_idle = self._node.tree_entry is None or self._node.home().is_paused
        return local.gather(self._node.within(), is_idle)

    def _checksum(self, simulation: Simulation, saved: SavedWorld) -> int:
        table = self._tables[saved.tick] = simulation.table(saved)
        if len(self._tables) > _KEPT_TABLES:
            del self._tables[min(self._tables)]
        return checksum_of(table)

    def _name_desync(self, room: Room, dt: float) -> None:
        posts, tick = room.take_posts(), self.session.desync_tick if self.session else None
        if self._exchange is None and tick is not None and tick in self._tables:
            self._exchange = TableExchange(tick, self._tables[tick])
        if (exchange := self._exchange) and not exchange.is_over:
            was_found = exchange.found
            for player, post in posts:
                exchange.hear(player, post)
            for post in exchange.to_send(dt):
                room.post(post)
            if exchange.found and not was_found:
                log.error("%s Match.sync_test() finds most causes on one machine.", self.problem)

    def _is_naming(self, exchange: TableExchange) -> bool:
        return not (exchange.found or exchange.is_over)

    def _test(self, dt: float) -> None:
        simulation = self._simulation
        if simulation is None or self.has_left:
            return
        system, online = simulation.system, simulation.engine.online
        inputs = [self._gather(each) for each in self._inputs]
        inputs += [parts_of(system).ticks.idle()] * (system.map.players - len(inputs))
        before = system.snapshot()
        simulation.step(dt, inputs)
        self._tested.append(_TestedTick(before, dt, inputs, simulation.table(simulation.save())))
        online.resimulating = True
        try:
            system.restore(self._tested[0].before)
            for index, tick in enumerate(list(self._tested)):
                self._tested[index] = tick._replace(before=system.snapshot())  # its nodes may have been made anew
                simulation.step(tick.dt, tick.inputs)
                if found := first_difference(tick.after, simulation.table(simulation.save())):
                    raise SyncError(
                        f"Tick {online.tick}: The same tick ran differently: {found}. It depends on something outside "
                        "the world, such as a global, a class attribute, the time or a local node.",
                        online.tick,
                        found.path,
                    )
        finally:
            online.resimulating = False
        for number, local in enumerate(self._inputs, 1):
            local.used()
            local.mirror(simulation.engine.contexts, number)
        simulation.confirm(online.tick - _TEST_DEPTH + 1)

    def _end(self, result: object) -> None:
        if not (self._has_ended or self.has_left):
            self.result, self._has_ended = result, True
            self.ended.emit()

    def _stop_playing(self, loop: Loop) -> None:
        loop.engine.playing_as = None
        if self._simulation:
            self._simulation.stop_ordering_hits()
        for local in self._inputs:
            local.mirror((), 0)

    def _drop_world(self) -> None:
        simulation, world, self._simulation, self.world = self._simulation, self.world, None, None
        if simulation and world is not None:
            self._node.home().areas.only_player = None
            simulation.end()


class _TestedTick(NamedTuple):
    before: object
    dt: float
    inputs: Sequence[NetInput]
    after: Table


def _checked(make_world: object, input_delay: int, max_rollback: int, timeout: float) -> dict[str, Any]:
    """Before a port is opened."""
    if not callable(make_world):
        raise TypeError(
            f"A Match makes its world itself, so it takes Arena and not Arena(...). It got {brief(make_world)}."
        )
    check_options(input_delay, max_rollback, timeout)
    return {"input_delay": input_delay, "max_rollback": max_rollback, "timeout": timeout}
