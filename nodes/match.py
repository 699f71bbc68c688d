"""Match: a local game, online. It joins a Room (who plays), a RollbackSession (when) and a Simulation (what)."""

from __future__ import annotations

import json
import re
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from floptle_arcade.errors import brief, log
from floptle_arcade.events.loop import Loop
from floptle_arcade.netplay.local_input import LocalInput
from floptle_arcade.netplay.peers import SessionStatus
from floptle_arcade.netplay.room import Room
from floptle_arcade.netplay.session import RollbackSession, check_options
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
_MOST_SETTINGS_BYTES = 800  # they go in one datagram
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
        self.__make_world, self.__options, self.__test_players = make_world, options, players
        self.__room: Room | None = room
        self.__loop: Loop | None = None  # while it is being run
        self.__simulation: Simulation | None = None
        self.__inputs: list[LocalInput] = []
        self.__tables: dict[int, Table] = {}
        self.__tested: deque[_TestedTick] = deque(maxlen=_TEST_DEPTH)
        self.__exchange: TableExchange | None = None
        self.__round, self.__has_ended, self.__hidden_for = 0, False, 0.0
        self.__test_settings = b""

    @staticmethod
    def host(
        make_world: MakeWorld,
        address: str,
        *,
        players: int = 2,
        code: str,
        settings: Mapping[str, object] | None = None,
        game_version: str = "",
        network: Any = None,
        input_delay: int = 2,
        max_rollback: int = 8,
        timeout: float = 5.0,
    ) -> Match:
        """Listen at this address, such as "0.0.0.0:47474", until so many players who know the code are here.

        Local input takes effect after `input_delay` ticks, and it waits rather than guess past `max_rollback`.
        A player who is silent for `timeout` seconds has left. `network` is for a `testing.Network`.
        Every machine gets the host's `settings`.
        """
        options = _checked(make_world, input_delay, max_rollback, timeout)
        packed = pack_settings(settings)
        room = Room.host(address, players=players, code=code, game_version=game_version, network=network)
        room.settings = packed
        return Match(make_world, room, **options)

    @staticmethod
    def join(
        make_world: MakeWorld,
        address: str,
        *,
        code: str,
        game_version: str = "",
        network: Any = None,
        input_delay: int = 2,
        max_rollback: int = 8,
        timeout: float = 5.0,
    ) -> Match:
        """Call the host at this address."""
        options = _checked(make_world, input_delay, max_rollback, timeout)
        return Match(make_world, Room.join(address, code=code, game_version=game_version, network=network), **options)

    @staticmethod
    def sync_test(make_world: MakeWorld, players: int = 2, *, settings: Mapping[str, object] | None = None) -> Match:
        """Play on this machine alone, and roll back on every tick. What would desync online raises SyncError."""
        _checked(make_world, 0, _TEST_DEPTH, 1.0)
        if type(players) is not int or players < 1:
            raise ValueError(f"players is how many play, such as 2, not {brief(players)}.")
        match = Match(make_world, None, players)
        match.__test_settings = pack_settings(settings)
        return match

    @property
    def settings(self) -> dict[str, Any]:
        """A copy of what the host chose, such as the level, as JSON gives it back. It is the same on every machine."""
        try:
            return dict(json.loads(self.__room.settings if self.__room else self.__test_settings))
        except (ValueError, TypeError, RecursionError):  # none have come
            return {}

    @property
    def status(self) -> SessionStatus:
        """Of the link: CONNECTING, then RUNNING until it ends. It is still RUNNING after `finish`, for a rematch."""
        if self.__room:
            return self.__room.status
        return SessionStatus.CLOSED if self.has_left else SessionStatus.RUNNING

    @property
    def problem(self) -> str | None:
        """Why it ended, in words for the player. After a desync, it names the node and the attribute."""
        problem = self.__room.problem if self.__room else None
        if self.__exchange and self.__exchange.found:
            player, (path, here, there) = self.__exchange.found
            path = re.sub(r"\._[A-Z][^._]*__", ".", path[:200])  # as Python spells a private name
            return f"{problem} {path} is {brief(here)} here, and {brief(there)} for player {player}."
        return problem

    @property
    def player(self) -> int | None:
        """Who this machine's player is. None until the host has said."""
        return self.__room.player if self.__room else 1

    @property
    def players(self) -> int:
        """How many play, or are waited for."""
        return self.__room.players if self.__room else self.__test_players

    @property
    def joined(self) -> int:
        """How many are here now."""
        return self.__room.joined if self.__room else self.__test_players

    @property
    def address(self) -> str:
        """The host's. For a host that was given port 0, it has the port that the system chose."""
        return self.__room.address if self.__room else ""

    @property
    def waiting_for(self) -> list[int]:
        """The players whose input is so late that the game stands still."""
        return list(self.session.waiting_for) if self.session else []

    @property
    def can_rematch(self) -> bool:
        """Is anyone else still here?"""
        return self.__room.can_rematch if self.__room else not self.has_left

    def start(self) -> None:
        """For the host: begin now, with those who have joined."""
        if self.__room:
            self.__room.start()

    def finish(self, result: object = None) -> None:
        """For the world: the game is over. It stands still, and `ended` is emitted when all machines agree."""
        simulation = self.__simulation
        if simulation is None or running_world() is not simulation:
            raise RuntimeError("finish() is for the world's nodes, in their ticks. To leave the match, call close().")
        if not simulation.is_finished:
            simulation.is_finished = True
            simulation.when_confirmed(lambda: self.__end(result))

    def rematch(self) -> None:
        """Ask to play again, with a new world. It begins when all who are here have asked."""
        if self.__outside_ticks(self.rematch) and self.can_rematch:
            if self.__room:
                self.__room.rematch()
            else:
                self.__round = 0

    def close(self) -> None:
        """Leave, and tell the others. The world stays as it is until the Match is removed."""
        if self.has_left or not self.__outside_ticks(self.close):
            return
        self.has_left = True
        if self.__room:
            self.__room.close()
        if loop := self.__loop:
            self.__loop = None
            loop.after_tick.discard(self.__tick)
            loop.closing.discard(self.close)
            self.__stop_playing(loop)

    def _node_entered(self) -> None:
        tree = self._node.home()
        if self.__simulation and self.world is not None:
            self.__simulation.show_local_nodes(True)
        if self.__loop is None and not self.has_left:
            others = (getattr(each, "__self__", None) for each in tree.loop.after_tick)
            for other in [each for each in others if isinstance(each, Match)]:
                other.close()  # a machine has one player
            self.__loop = tree.loop
            tree.loop.after_tick.append(self.__tick)
            tree.loop.closing.append(self.close)
            if self.__room is None:
                self.__begin_round(tree.loop)
            elif tree.loop.is_replaying:
                self.__room.refuse_to_replay()

    def _node_leaving(self) -> None:
        if self._node.home().is_shown():
            with run_as(None):
                self.close()
                self.__drop_world()
        elif self.__simulation and self.world is not None:
            self.__simulation.show_local_nodes(False)

    def __outside_ticks(self, method: Callable[[], None]) -> bool:
        """What the world asks for waits until its tick can no longer change."""
        if world := running_world():
            world.when_confirmed(method)
        return world is None

    def __tick(self, dt: float) -> None:
        loop, room = self.__loop, self.__room
        if loop is None:
            return
        if self.__is_abandoned(loop, dt):
            self.close()
        elif room:
            room.receive(loop.system, dt)
            if room.round != self.__round:
                self.__begin_round(loop)
            self.__advance(dt)
            self.__name_desync(room, dt)
            room.send()
            if self.status not in _NOT_OVER and not (self.__exchange and self.__is_naming(self.__exchange)):
                self.__end(self.result)
        else:
            if not self.__round:
                self.__begin_round(loop)
            self.__test(dt)

    def __is_abandoned(self, loop: Loop, dt: float) -> bool:
        """Under a screen that keeps its View, such as a pause menu's, it plays on. Its player is idle."""
        view, shown = self._node.home().root.node, getattr(loop.showing, "root", None)
        is_kept = self._node.tree_entry or any(each is view for each in getattr(shown, "__dict__", {}).values())
        self.__hidden_for = 0.0 if is_kept else self.__hidden_for + dt
        return self._node.path is None or self.__hidden_for > _HIDDEN_SECONDS

    def __begin_round(self, loop: Loop) -> None:
        self.__stop_playing(loop)
        self.__drop_world()
        self.result, self.__has_ended, self.__exchange, self.__tables = None, False, None, {}
        self.__tested.clear()
        simulation = self.__simulation = Simulation(self, runner_of(self.get_view()))
        if self.__room is None:
            loop.engine.player_state(self.players)
            self.__round, self.__inputs = 1, [LocalInput(loop.engine, each + 1) for each in range(self.players)]
            self.__build(simulation, seed=0)
            return
        self.__round, self.__inputs = self.__room.round, [LocalInput(loop.engine, 1)]
        self.session = self.__room.new_session(
            simulation.system,
            save=lambda: simulation.last_saved,  # it goes into the system's snapshot, which has just been taken
            load=lambda saved: None,
            step=simulation.step,
            checksum=lambda saved: self.__checksum(simulation, saved),
            on_event=lambda what, player: None,
            **self.__options,
        )

    def __build(self, simulation: Simulation, seed: int) -> None:
        self.world = simulation.build(self.__make_world, self.players, seed)
        self.started.emit()

    def __advance(self, dt: float) -> None:
        session, simulation, player = self.session, self.__simulation, self.player
        if not (session and simulation and self.__loop and player):
            return
        if self.world is None and session.status is SessionStatus.RUNNING:
            self.__loop.engine.playing_as = simulation.engine.online.local_player = player
            self.__build(simulation, session.seed)
        if self.has_left:  # a listener of `started` has closed it
            return
        local = self.__inputs[0]
        net = self.__gather(local)
        inputs = session.advance(dt, net if self.world is not None else None)
        if self.world is not None:
            simulation.engine.online.local_player = player  # still so when the session has ended
        if inputs or session.status is not SessionStatus.RUNNING:
            local.used()
        if inputs:
            simulation.step(dt, inputs)
        local.mirror(simulation.engine.contexts if self.status is SessionStatus.RUNNING else (), player)
        simulation.confirm(session.confirmed_tick)

    def __gather(self, local: LocalInput) -> NetInput:
        is_idle = self._node.tree_entry is None or self._node.home().is_paused
        return local.gather(self._node.within(), is_idle)

    def __checksum(self, simulation: Simulation, saved: SavedWorld) -> int:
        table = self.__tables[saved.tick] = simulation.table(saved)
        if len(self.__tables) > _KEPT_TABLES:
            del self.__tables[min(self.__tables)]
        return checksum_of(table)

    def __name_desync(self, room: Room, dt: float) -> None:
        posts, tick = room.take_posts(), self.session.desync_tick if self.session else None
        if self.__exchange is None and tick is not None and tick in self.__tables:
            self.__exchange = TableExchange(tick, self.__tables[tick])
        if (exchange := self.__exchange) and not exchange.is_over:
            was_found = exchange.found
            for player, post in posts:
                exchange.hear(player, post)
            for post in exchange.to_send(dt):
                room.post(post)
            if exchange.found and not was_found:
                log.error("%s Match.sync_test() finds most causes on one machine.", self.problem)

    def __is_naming(self, exchange: TableExchange) -> bool:
        return not (exchange.found or exchange.is_over)

    def __test(self, dt: float) -> None:
        simulation = self.__simulation
        if simulation is None or self.has_left:
            return
        system, online = simulation.system, simulation.engine.online
        inputs = [self.__gather(each) for each in self.__inputs]
        inputs += [parts_of(system).ticks.idle()] * (system.map.players - len(inputs))
        before = system.snapshot()
        simulation.step(dt, inputs)
        self.__tested.append(_TestedTick(before, dt, inputs, simulation.table(simulation.save())))
        online.resimulating = True
        try:
            system.restore(self.__tested[0].before)
            for index, tick in enumerate(list(self.__tested)):
                self.__tested[index] = _TestedTick(system.snapshot(), *tick[1:])  # its nodes may have been made anew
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
        for number, local in enumerate(self.__inputs, 1):
            local.used()
            local.mirror(simulation.engine.contexts, number)
        simulation.confirm(online.tick - _TEST_DEPTH + 1)

    def __end(self, result: object) -> None:
        if not (self.__has_ended or self.has_left):
            self.result, self.__has_ended = result, True
            self.ended.emit()

    def __stop_playing(self, loop: Loop) -> None:
        loop.engine.playing_as = None
        if self.__simulation:
            self.__simulation.stop_ordering_hits()
        for local in self.__inputs:
            local.mirror((), 0)

    def __drop_world(self) -> None:
        simulation, world, self.__simulation, self.world = self.__simulation, self.world, None, None
        if simulation and world is not None:
            self._node.home().areas.only_player = None
            simulation.end()


class _TestedTick(NamedTuple):
    before: object
    dt: float
    inputs: Sequence[NetInput]
    after: Table


def pack_settings(settings: Mapping[str, object] | None) -> bytes:
    try:
        packed = json.dumps(dict(settings or {}), separators=(",", ":"), ensure_ascii=False).encode()
    except (TypeError, ValueError) as error:
        raise TypeError(f"settings must be a dict of numbers, text and lists: {error}") from None
    if len(packed) > _MOST_SETTINGS_BYTES:
        raise ValueError(f"settings take {len(packed)} bytes, and may take {_MOST_SETTINGS_BYTES}. Send less.")
    return packed if settings else b""


def _checked(make_world: object, input_delay: int, max_rollback: int, timeout: float) -> dict[str, Any]:
    """Before a port is opened."""
    if not callable(make_world):
        raise TypeError(
            f"A Match makes its world itself, so it takes Arena and not Arena(...). It got {brief(make_world)}."
        )
    check_options(input_delay, max_rollback, timeout)
    return {"input_delay": input_delay, "max_rollback": max_rollback, "timeout": timeout}
