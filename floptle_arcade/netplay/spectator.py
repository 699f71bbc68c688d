"""Watching a rollback session. A spectator gets confirmed ticks only, so it never guesses and never rolls back."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.netplay.handshake import HandshakeError, Hello
from floptle_arcade.netplay.input_queue import Arrivals
from floptle_arcade.netplay.packets import Packet
from floptle_arcade.netplay.peers import Link, new_nonce
from floptle_arcade.netplay.session import MOST_SPECTATORS, OnEvent, SessionStatus
from floptle_arcade.netplay.spectators import EVERYONE, tick_from_bytes
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.state.player import NOBODY
from floptle_arcade.system import InputSystem, parts_of

_CUSHION = 12  # ticks kept in hand against a lost packet. Further behind than this, it hurries
_HURRY = 4  # ticks more in each call


class SpectatorSession:
    """Used as a RollbackSession is, with one player as its only peer. That player gives `spectators=`.

    Spectators are numbered on from the players: with two players, the first is 3.
    """

    def __init__(
        self,
        system: InputSystem,
        number: int,
        *,
        step: Callable[[float, Sequence[NetInput]], object],
        timeout: float = 5.0,
        game_version: str = "",
        on_event: OnEvent | None = None,
    ) -> None:
        first = system.map.players + 1
        if number not in range(first, first + MOST_SPECTATORS):
            raise ValueError(f"Spectators are numbered on from the players, so from {first}, not {brief(number)}.")
        self.status = SessionStatus.CONNECTING
        self.problem: str | None = None
        """Why the session ended, in words for the viewer."""
        self.tick = 0
        """How many ticks have been simulated."""
        self.seed = 0
        """The players' seed, from "started" on."""
        self._ticks, self._say = parts_of(system).ticks, parts_of(system).engine.gettext
        self._step, self._timeout = step, checks.seconds(timeout, "timeout")
        self._on_event: OnEvent = on_event or (lambda what, player: None)
        self._link, self._hello = Link(number, new_nonce()), Hello(system.map, game_version)
        self._decode = partial(tick_from_bytes, input_map=system.map)
        self._arrivals: Arrivals[tuple[list[NetInput], list[int]]] = Arrivals()
        self._left: dict[int, int] = {}
        self._host, self._host_dt = 0, 0.0
        self._last_tick: int | None = None  # once the host has ended

    @property
    def left(self) -> Mapping[int, int]:
        """Each player who has left, with the tick from which they are idle."""
        return dict(self._left)

    def receive(self, data: bytes) -> bool:
        """Take a packet. False, and nothing changes, if it is malformed or not for this session."""
        link, connecting = self._link, self.status is SessionStatus.CONNECTING
        try:
            packet = Packet.from_bytes(bytes(data))
            if (link.is_stranger(packet) and not connecting) or any(run.player != EVERYONE for run in packet.runs):
                return False
            seed, dt = self._hello.read(packet.hello) if packet.hello else (self.seed, self._host_dt)
            news = [self._arrivals.news(run, self._arrivals.count, self._decode) for run in packet.runs]
        except HandshakeError as error:
            if connecting or not self.tick:
                self._end(SessionStatus.REFUSED, str(error))
            return self.status is SessionStatus.REFUSED
        except ValueError:
            return False
        if not packet.to_nonce:  # it may be a late one of an earlier match
            return True
        was_interrupted, self._host, self.seed, self._host_dt = link.is_interrupted, packet.sender, seed, dt
        link.hear(packet)
        if self._arrivals.count - self.tick < 100 * _CUSHION:  # or a late viewer would hold the whole match
            for each in news:
                self._arrivals.take(each)
        self._last_tick = packet.made if packet.closed else self._last_tick
        if connecting:
            self.status = SessionStatus.RUNNING
            self._ticks.restart()
            self._ticks.local_player = NOBODY
        if connecting or was_interrupted:
            self._on_event("started" if connecting else "resumed", self._host)
        return True

    def outgoing(self) -> bytes:
        """The packet to send now, to the player who serves this spectator."""
        hello = b"" if self.status is SessionStatus.RUNNING else self._hello.to_bytes(0)
        return self._link.packet()._replace(hello=hello, acks=[self._arrivals.ack(EVERYONE)]).to_bytes()

    def advance(self, dt: float) -> list[NetInput] | None:
        """The inputs for the next tick, which the game must now run, or None to wait. When behind, it steps first."""
        self._hello.dt = self._hello.dt or checks.seconds(dt, "dt")
        if self.status is SessionStatus.RUNNING:
            self._listen(dt)
        if self.status is not SessionStatus.RUNNING:
            return None
        for _ in range(min(_HURRY, self._arrivals.count - self.tick - _CUSHION)):
            self._step(dt, self._next())
        return self._next() if self.tick < self._arrivals.count else None

    def _listen(self, dt: float) -> None:
        link, was_interrupted = self._link, self._link.is_interrupted
        link.wait(dt)
        if link.is_interrupted and not was_interrupted:
            self._on_event("interrupted", self._host)
        try:
            self._hello.check_rate(self._host_dt)
        except HandshakeError as error:
            self._end(SessionStatus.REFUSED, str(error))
        if self.tick == self._last_tick:
            self._end(SessionStatus.CLOSED, self._say("The match has ended."))
        elif link.silence > self._timeout and self.tick == self._arrivals.count:
            seconds = f"{self._timeout:g}"
            self._end(SessionStatus.TIMED_OUT, self._say("Nothing has come for {seconds} seconds.", seconds=seconds))

    def _next(self) -> list[NetInput]:
        inputs, left = self._arrivals.by_tick[self.tick]
        for player in left:
            if player not in self._left:
                self._left[player] = self.tick
                self._on_event("left", player)
        self.tick += 1
        self._arrivals.forget_before(self.tick)
        return inputs

    def _end(self, status: SessionStatus, problem: str) -> None:
        if self.problem is None:
            self.status, self.problem, self._ticks.local_player = status, problem, None
