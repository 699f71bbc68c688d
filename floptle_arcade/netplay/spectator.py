"""Watching a rollback session: a SpectatorSession at one end, and at the other the Spectators of one player.

A spectator gets confirmed ticks only, so it never guesses and never rolls back, and nobody waits for it.
"""

from __future__ import annotations

import os
import struct
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.netplay.handshake import HandshakeError, Hello, StartState
from floptle_arcade.netplay.packets import MOST_BYTES, Packet, SessionStatus, UnverifiedError
from floptle_arcade.netplay.peers import Link, OnEvent, Outbox, new_nonce
from floptle_arcade.netplay.signing import key_of
from floptle_arcade.netplay.timeline import ReorderBuffer
from floptle_arcade.netplay.wire import ByteReader, NetInput
from floptle_arcade.state.player import NOBODY
from floptle_arcade.system import InputSystem, parts_of

MOST_SPECTATORS = 32

_EVERYONE = 0  # the player of a run that holds whole ticks
_USUAL_BYTES = 500  # of ticks in a packet
_BUFFERED = 12  # ticks buffered against a lost packet. Further behind than this, it catches up
_CATCH_UP = 4  # ticks more in each call
_BAD_LENGTHS = "The tick's lengths do not add up."


class SpectatorSession:
    """Used as a RollbackSession is, with one player as its only peer. That player gives `spectators=`.

    Spectators are numbered on from the map's players: with two players, the first is 3.
    """

    def __init__(
        self,
        system: InputSystem,
        number: int,
        *,
        step: Callable[[float, Sequence[NetInput]], object],
        timeout: float = 5.0,
        game_version: str = "",
        code: str | None = None,
        on_event: OnEvent | None = None,
    ) -> None:
        first = system.map.players + 1
        if number not in range(first, first + MOST_SPECTATORS):
            raise ValueError(f"Spectators are numbered on from the players, so from {first}, not {brief(number)}.")
        self.status = SessionStatus.CONNECTING
        """How it stands."""
        self.problem: str | None = None
        """Why the session ended, in words for the viewer."""
        self.tick = 0
        """How many ticks have been simulated."""
        self.seed = 0
        """The players' seed, from "started" on."""
        self._ticks, self._gettext = parts_of(system).ticks, parts_of(system).engine.gettext
        self._step, self._timeout = step, checks.seconds(timeout, "timeout")
        self._on_event: OnEvent = on_event or (lambda what, player: None)
        self._link, self._hello = Link(number, new_nonce(os.urandom)), Hello(system.map, game_version)
        self._key = None if code is None else key_of(code)
        self._decode = partial(_tick_from_bytes, input_map=system.map)
        self._received: ReorderBuffer[tuple[list[NetInput], list[int]]] = ReorderBuffer()
        self._left: dict[int, int] = {}
        self._host, self._host_dt = 0, 0.0
        self._ending: tuple[int, SessionStatus] | None = None  # the host's last tick, and its final status

    @property
    def left(self) -> Mapping[int, int]:
        """Each player who has left, with the tick from which they are idle."""
        return dict(self._left)

    def receive(self, data: bytes) -> bool:
        """Take a packet. False, and nothing changes, if it is malformed or not for this session."""
        link, connecting = self._link, self.status is SessionStatus.CONNECTING
        try:
            packet = Packet.from_bytes(bytes(data), self._key)
            is_first_answer = connecting and packet.hello and packet.to_nonce == link.nonce
            if not (is_first_answer or link.knows(packet)) or any(run.player != _EVERYONE for run in packet.runs):
                return False
            start, dt = self._hello.read(packet.hello) if packet.hello else (StartState(), self._host_dt)
            unseen = [self._received.unseen(run, self._received.count, self._decode) for run in packet.runs]
        except UnverifiedError as error:
            if connecting and link.is_convinced():
                self._end(SessionStatus.REFUSED, self._gettext(str(error)))
            return False
        except HandshakeError as error:
            self._end(SessionStatus.REFUSED, str(error))
            return True
        except ValueError:
            return False
        was_interrupted, self._host, self._host_dt = link.is_interrupted, packet.sender, dt
        link.hear(packet)
        if self._received.count - self.tick < 100 * _BUFFERED:  # or a late viewer would hold the whole match
            for each in unseen:
                self._received.take(each)
        self._ending = (packet.made, packet.ending) if packet.ending else self._ending
        if connecting:
            self.status, self.seed, self._ticks.facings = SessionStatus.RUNNING, start.seed, start.facings
            self._ticks.restart()
            self._ticks.local_player = NOBODY
        if connecting or was_interrupted:
            self._on_event("started" if connecting else "resumed", self._host)
        return True

    def outgoing(self) -> bytes:
        """The packet to send now, to the player who serves this spectator."""
        hello = b"" if self._received.count else self._hello.to_bytes(with_terms=False)
        return self._link.packet()._replace(hello=hello, acks=[self._received.ack(_EVERYONE)]).to_bytes(self._key)

    def advance(self, dt: float) -> list[NetInput] | None:
        """The inputs for the next tick, which the game must now run, or None to wait. When behind, it steps first."""
        self._hello.dt = self._hello.dt or checks.seconds(dt, "dt")
        if self.status is SessionStatus.CONNECTING:
            self._link.wait(dt)
        elif self.status is SessionStatus.RUNNING:
            self._listen(dt)
        if self.status is not SessionStatus.RUNNING:
            return None
        for _ in range(min(_CATCH_UP, self._received.count - self.tick - _BUFFERED)):
            self._step(dt, self._next())
        return self._next() if self.tick < self._received.count else None

    def _listen(self, dt: float) -> None:
        link, was_interrupted = self._link, self._link.is_interrupted
        link.wait(dt)
        if link.is_interrupted and not was_interrupted:
            self._on_event("interrupted", self._host)
        try:
            self._hello.check_rate(self._host_dt)
        except HandshakeError as error:
            self._end(SessionStatus.REFUSED, str(error))
        if self._ending and self.tick == self._ending[0]:
            self._end(self._ending[1], self._gettext("The match has ended."))
        elif link.silence > self._timeout and self.tick == self._received.count:
            seconds = f"{self._timeout:g}"
            self._end(
                SessionStatus.TIMED_OUT, self._gettext("Nothing has come for {seconds} seconds.", seconds=seconds)
            )

    def _next(self) -> list[NetInput]:
        inputs, left = self._received.by_tick[self.tick]
        for player in left:
            if player not in self._left:
                self._left[player] = self.tick
                self._on_event("left", player)
        self.tick += 1
        self._received.forget_before(self.tick)
        return inputs

    def _end(self, status: SessionStatus, problem: str) -> None:
        if self.problem is None:
            self.status, self.problem, self._ticks.local_player = status, problem, None


class Spectators:
    """The serving player's end."""

    def __init__(self, player: int, numbers: range, hello: Hello, nonce: Callable[[], int]) -> None:
        self.numbers, self._hello = numbers, hello
        self._links = {number: Link(player, nonce()) for number in numbers}
        self._outboxes = {number: self._new_outbox() for number in numbers}
        self._ticks: list[bytes] = []  # the whole match, since a spectator may come late

    def confirm(self, inputs: Sequence[NetInput], left: Collection[int]) -> None:
        if self.numbers:
            data = _tick_to_bytes(inputs, left)
            self._ticks.append(self._ticks[-1] if self._ticks[-1:] == [data] else data)  # equal ticks share memory

    def wait(self, seconds: float) -> None:
        for link in self._links.values():
            link.wait(seconds)

    def take(self, packet: Packet) -> bool:
        """False, or ValueError, for a packet that is not to be heard. A seat is free once its viewer falls silent."""
        link = self._links[packet.sender]
        if packet.runs or any(ack.received > len(self._ticks) for ack in packet.acks):
            return False
        if not link.knows(packet):
            if link.their_nonce and not link.is_interrupted:
                return False
            try:
                self._hello.read(packet.hello)
                is_admitted = packet.to_nonce == link.nonce
            except HandshakeError:  # it learns why from our answer
                is_admitted = False
            if not is_admitted:
                link.caller = packet.nonce
                return True
            self._outboxes[packet.sender] = self._new_outbox()
        link.hear(packet)
        for ack in packet.acks:
            self._outboxes[packet.sender].hear(ack)
        return True

    def packet(self, number: int, start: StartState | None, ending: SessionStatus | None) -> Packet:
        """`start` is None until the players have agreed on it."""
        link, outbox = self._links[number], self._outboxes[number]
        hello = self._hello.to_bytes(start) if start and (link.caller or not outbox.acknowledged) else b""
        packet = link.packet()._replace(made=len(self._ticks), ending=ending, hello=hello)
        is_there = link.their_nonce and not link.is_interrupted
        runs = outbox.runs(len(self._ticks), MOST_BYTES - len(packet.to_bytes())) if is_there else []
        return packet._replace(runs=runs)

    def _new_outbox(self) -> Outbox:
        return Outbox(_EVERYONE, lambda start, end: self._ticks[start:end], _USUAL_BYTES)


def _tick_to_bytes(inputs: Sequence[NetInput], left: Collection[int]) -> bytes:
    sizes = [len(net.to_bytes()) for net in inputs]
    head = struct.pack(f"<B{len(sizes)}H", sum(1 << player for player in left), *sizes)
    return head + b"".join(net.to_bytes() for net in inputs)


def _tick_from_bytes(data: bytes, input_map: InputMap) -> tuple[list[NetInput], list[int]]:
    """Each player's input, and the players who have left."""
    reader = ByteReader(data, _BAD_LENGTHS)
    left, *sizes = reader.take(f"<B{input_map.players}H")
    inputs = [NetInput.from_bytes(reader.read(size), input_map) for size in sizes]
    if not reader.at_end:
        raise ValueError(_BAD_LENGTHS)
    return inputs, [player for player in range(1, input_map.players + 1) if left >> player & 1]
