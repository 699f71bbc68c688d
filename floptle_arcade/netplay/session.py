"""A rollback session for two to four players, after GGPO's published design. It has no socket and no clock.

It admits the other players by their hellos, and then joins the two halves: peers.py carries the inputs, and timeline.py
guesses those that are late and corrects the guesses.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

import attrs

from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.netplay.handshake import HandshakeError, Hello
from floptle_arcade.netplay.packets import Packet
from floptle_arcade.netplay.peers import Mesh, OnEvent, Peer, SessionStatus
from floptle_arcade.netplay.spectator import MOST_SPECTATORS, Spectators
from floptle_arcade.netplay.timeline import InputQueue, Timeline, keep_checksum
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.system import InputSystem, parts_of

S = TypeVar("S")


class _PeerDiffersError(HandshakeError):
    """It counts even once the session is running: the tick rate is known only after a first tick."""


class _PeerRestartedError(ValueError):
    """A player who had fallen silent says hello from a new session."""

    def __init__(self, peer: Peer) -> None:
        self.peer = peer


@attrs.define(eq=False)
class _Admission:
    """Who may take part: when to send our hello, and what to make of another's."""

    hello: Hello
    _mesh: Mesh
    _player: int
    _delay: int
    _uses_seed: bool

    def owes_hello(self, peer: Peer) -> bool:
        """Until it has one of our real inputs. Word that player 1 has gone takes their seed along."""
        return peer.acknowledged <= self._delay or 1 in self._mesh.gone - peer.gone

    def sender(self, packet: Packet) -> tuple[Peer, int | None]:
        """With the seed, if this packet brings a new one. Raises ValueError if it is from no peer of ours."""
        mesh = self._mesh
        if packet.nonce == mesh.nonce or packet.to_nonce not in (0, mesh.nonce):
            raise ValueError("The packet is of another session.")
        if packet.sender not in mesh.peers or packet.sender in mesh.gone:
            self.hello.read(packet.hello)
            if packet.sender == self._player:
                others = " or ".join(map(str, mesh.peers))
                raise HandshakeError(f"Both sides are player {self._player}. One must be player {others}.")
            raise ValueError("The packet is from nobody in this session.")
        peer = mesh.peers[packet.sender]
        is_stranger = peer.link.is_stranger(packet)
        if is_stranger and peer.link.is_confirmed:
            if peer.link.is_interrupted:  # or else it is only a late hello of an earlier match
                raise _PeerRestartedError(peer)
            raise ValueError("The packet is of another session.")
        if not packet.hello:
            return peer, None
        try:
            seed, peer.dt = self.hello.read(packet.hello)
        except HandshakeError as error:
            raise error if is_stranger else _PeerDiffersError(str(error)) from None
        is_first_hand, is_passed_on = is_stranger and peer.player == 1, 1 in packet.gone - mesh.gone - {self._player}
        return peer, seed if is_first_hand or is_passed_on else None

    def has_met_everyone(self) -> bool:
        """A hello may be a late one of an earlier match. That does no harm, unless the game has used its seed."""
        return all(
            peer.link.is_confirmed if self._uses_seed and peer.player == 1 else peer.link.their_nonce
            for peer in self._mesh.present
        )

    def learn_rate(self, dt: float) -> None:
        """Raises HandshakeError if a peer has told of another."""
        self.hello.dt = dt
        for peer in self._mesh.present:
            self.hello.check_rate(peer.dt)


class RollbackSession(Generic[S]):
    """Each tick: `receive` what arrived, `advance`, send `outgoing(peer)` to each, then run the tick if it gave inputs.

    `save()` returns the game's state and `load(state)` puts it back; `step(dt, inputs)` simulates one tick, as
    `InputView.step_tick` does; `checksum(state)` gives a number that is equal for equal states on every machine.
    `on_event(what, player)` hears of the link, and `on_confirmed(tick, inputs)` of each tick that can no longer change.
    """

    _random_bytes: Callable[[int], bytes] = staticmethod(os.urandom)  # not `random`, which is the game's

    def __init__(
        self,
        system: InputSystem,
        player: int,
        *,
        save: Callable[[], S],
        load: Callable[[S], object],
        step: Callable[[float, Sequence[NetInput]], object],
        checksum: Callable[[S], int],
        players: int | None = None,
        input_delay: int = 2,
        max_rollback: int = 8,
        timeout: float = 5.0,
        game_version: str = "",
        seed: int | None = None,
        spectators: int = 0,
        on_event: OnEvent | None = None,
        on_confirmed: Callable[[int, list[NetInput]], object] | None = None,
    ) -> None:
        seats = system.map.players
        players = seats if players is None else players
        if players not in (2, 3, 4) or player not in range(1, players + 1):
            raise ValueError("A session joins two to four: give the map players: 2 to 4, and each side its own player.")
        if input_delay not in range(61) or max_rollback not in range(1, 61):
            raise ValueError("input_delay counts 0 to 60 ticks, and max_rollback 1 to 60.")
        if spectators not in range(MOST_SPECTATORS + 1):
            raise ValueError(f"spectators is how many may watch: 0 to {MOST_SPECTATORS}, not {brief(spectators)}.")
        if not (seed is None or (type(seed) is int and 0 <= seed < 2**64)):
            raise ValueError(f"seed must be a whole number from 0 to 2**64 - 1, not {brief(seed)}.")
        self.status = SessionStatus.CONNECTING
        self.problem: str | None = None
        """Why the session ended, in words for the player."""
        self.tick = 0
        """How many ticks have been simulated."""
        self.rollbacks = 0
        self.checksums: dict[int, int] = {}
        """The latest checksums of this side's state, by tick. They cover only ticks that can no longer change."""
        self.seed = int.from_bytes(self._random_bytes(4), "little") if seed is None else seed
        """From "started" on, it is player 1's on every machine."""
        self._player, self._ticks, self._gettext = player, parts_of(system).ticks, parts_of(system).engine.gettext
        self._max_rollback, self._timeout = max_rollback, checks.seconds(timeout, "timeout")
        self._on_event: OnEvent = on_event or (lambda what, player: None)
        self._on_confirmed = on_confirmed
        idle = self._ticks.idle()
        queues = {number: InputQueue(idle, input_delay * (number == player)) for number in range(1, players + 1)}
        self._local, self._hello = queues[player], Hello(system.map, game_version)
        self._mesh = Mesh(player, queues, system.map, int.from_bytes(self._random_bytes(4), "little") or 1)
        self._admission = _Admission(self._hello, self._mesh, player, input_delay, on_event is not None)
        self._spectators = Spectators(player, self._mesh.nonce, range(seats + 1, seats + 1 + spectators))
        absent = InputQueue(idle)
        absent.has_ended = True
        self.desync_tick: int | None = None
        self.waiting_for: list[int] = []
        self._timeline = Timeline(
            self._ticks, [*queues.values(), *[absent] * (seats - players)], save, load, step, checksum
        )

    @property
    def confirmed_tick(self) -> int:
        """How many ticks have been simulated on real input only."""
        return self._timeline.confirmed(self.tick)

    @property
    def rollback_depth(self) -> int:
        """How many ticks the latest rollback simulated again."""
        return self._timeline.depth

    @property
    def resimulating(self) -> bool:
        """True inside a rollback's `load` and `step`, where sounds and effects should stay off."""
        return self._ticks.resimulating

    @property
    def left(self) -> Mapping[int, int]:
        """Each player who has left, with the tick from which they are idle. It is the same on every machine."""
        return dict(self._mesh.left)

    def ping(self, peer: int | None = None) -> float | None:
        """The round trip in seconds, to that player or else the slowest, as exact as a tick. None until measured."""
        peers = self._mesh.present if peer is None else [self._peer(peer)]
        return max((each.link.ping for each in peers if each.link.ping is not None), default=None)

    def receive(self, data: bytes) -> bool:
        """Take a packet. False, and nothing changes, if it is malformed or not from a peer of this session."""
        try:
            packet = Packet.from_bytes(bytes(data))
            if packet.sender in self._spectators.numbers:
                return self._hear_spectator(packet)
            peer, seed = self._admission.sender(packet)
            was_interrupted = peer.link.is_interrupted and self.status is SessionStatus.RUNNING
            self._mesh.take(packet, self.tick)
        except HandshakeError as error:
            if self.status is SessionStatus.CONNECTING or isinstance(error, _PeerDiffersError):
                self._end(SessionStatus.REFUSED, str(error))
            return self.status is SessionStatus.REFUSED
        except _PeerRestartedError as error:
            if self._mesh.present == [error.peer]:
                self._end(SessionStatus.CLOSED, self._gettext("The other player has started again."))
            else:
                self._mesh.drop(error.peer.player)
            return False
        except ValueError:
            return False
        self._follow(packet, peer, seed, was_interrupted)
        return True

    def outgoing(self, peer: int | None = None) -> bytes:
        """The packet to send now to that player or spectator. With two players, None is the other one."""
        hello, closed = self._hello.to_bytes(self.seed), self.status in (SessionStatus.CLOSED, SessionStatus.TIMED_OUT)
        if peer is not None and peer in self._spectators.numbers:
            has_seed = self.status is not SessionStatus.CONNECTING
            return self._spectators.packet(peer, hello * has_seed, self.problem is not None)
        to = self._peer(peer)
        with_hello = self._admission.owes_hello(to) or self.status is SessionStatus.REFUSED
        return to.packet(self._mesh.gone, hello * with_hello, self.checksums, closed)

    def advance(self, dt: float, local: NetInput | None) -> list[NetInput] | None:
        """Correct any wrong guess, then give every player's input for the next tick, which the game must now run.

        None means wait: `local` was not used, so hand it back with `defer_tick` (an InputView does that itself).
        With `local=None` the session only catches up, as at the end of a match.
        """
        if not isinstance(local, NetInput | None):
            raise TypeError("advance() takes this machine's one NetInput, such as local[0].")
        checks.seconds(dt, "dt")
        if local is not None and not self._hello.dt:
            try:
                self._admission.learn_rate(dt)
            except HandshakeError as error:
                self._end(SessionStatus.REFUSED, str(error))
        if self._mesh.is_played_out(self.tick if local is not None else None):
            self._end(SessionStatus.CLOSED, self._gettext("The other player has left."))
        if self.status is SessionStatus.CONNECTING:
            self._ticks.discard()
            self._mesh.wait_to_start(dt)
        elif self.status is SessionStatus.CLOSED and self._ticks.count == self.tick > 0:
            self._catch_up(dt)  # the last inputs may come with the goodbye
        if self.status is not SessionStatus.RUNNING:
            return None
        self._spectators.wait(dt)
        for peer in self._mesh.present:
            self._listen_for(peer, dt)
        if self.status is SessionStatus.RUNNING:
            self._catch_up(dt)
        if local is None or self.status is not SessionStatus.RUNNING:
            return None
        if self._mesh.is_stalled(self.tick, self._max_rollback) or self._mesh.gives_way(self.tick):
            return None
        self._local.add(local)
        self.tick += 1
        return self._timeline.begin(self.tick - 1)

    def close(self) -> None:
        """Leave. Go on sending `outgoing()` for a moment, and the others hear of it without waiting for the timeout."""
        self._end(SessionStatus.CLOSED, self._gettext("You have left the match."))

    def _peer(self, number: int | None) -> Peer:
        peers = self._mesh.peers
        if number is None and len(peers) == 1:
            return next(iter(peers.values()))
        if number is None or number not in peers:
            choices = ", ".join(map(str, (*peers, *self._spectators.numbers)))
            raise ValueError(f"Say which peer, as one of {choices}, not {brief(number)}.")
        return peers[number]

    def _hear_spectator(self, packet: Packet) -> bool:
        """One with another game is not heard. It learns why from our own handshake."""
        try:
            if packet.hello:
                self._hello.read(packet.hello)
        except HandshakeError:
            return False
        self._spectators.take(packet)
        return True

    def _follow(self, packet: Packet, peer: Peer, seed: int | None, was_interrupted: bool) -> None:
        self.seed = self.seed if seed is None else seed
        if self.status is SessionStatus.CONNECTING and self._admission.has_met_everyone():
            self.status = SessionStatus.RUNNING
            self._mesh.start()
            self._ticks.restart()
            self._ticks.discard()
            self._ticks.local_player = self._player
            self._on_event("started", self._player)
        if was_interrupted:
            self._on_event("resumed", peer.player)
        if self._player in packet.gone:
            self._end(
                SessionStatus.TIMED_OUT, self._gettext("The other players could not hear you, and have played on.")
            )
        elif packet.closed and packet.to_nonce:
            self._mesh.hear_goodbye(peer, packet.made)
            if self._mesh.is_played_out(self.tick if self.status is SessionStatus.RUNNING else None):
                self._end(SessionStatus.CLOSED, self._gettext("The other player has left."))
        self._compare(packet.check[0] if packet.check else 0)

    def _listen_for(self, peer: Peer, dt: float) -> None:
        was_interrupted = peer.link.is_interrupted
        peer.wait(dt)
        if peer.link.is_interrupted and not was_interrupted:
            self._on_event("interrupted", peer.player)
        if peer.link.silence > self._timeout:
            problem = self._gettext(
                "Nothing has come from the other player for {seconds} seconds.", seconds=f"{self._timeout:g}"
            )
            if all(
                each.link.is_interrupted or each is peer for each in self._mesh.present
            ):  # it may be our own connection
                self._end(SessionStatus.TIMED_OUT, problem)
            else:
                self._mesh.drop(peer.player)

    def _catch_up(self, dt: float) -> None:
        for player in self._mesh.agree():
            self._on_event("left", player)
        self.rollbacks += self._timeline.correct(dt, self.tick)
        for tick, inputs in self._timeline.newly_confirmed(self.tick):
            self._spectators.confirm(inputs, [player for player, since in self._mesh.left.items() if since <= tick])
            if self._on_confirmed:
                self._on_confirmed(tick, inputs)
        for tick, checksum in self._timeline.retire(self.tick).items():
            keep_checksum(self.checksums, tick, checksum)
            self._compare(tick)

    def _compare(self, tick: int) -> None:
        mine = self.checksums.get(tick)
        if mine is not None and any(peer.checksums.get(tick, mine) != mine for peer in self._mesh.present):
            self._end(SessionStatus.DESYNCED, self._gettext("The two games' states differ at tick {tick}.", tick=tick))

    def _end(self, status: SessionStatus, problem: str) -> None:
        """The first reason stands."""
        if self.problem is None:
            self.status, self.problem, self._ticks.local_player = status, problem, None
