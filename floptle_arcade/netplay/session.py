"""A rollback session for two to four players, after GGPO's published design. It has no socket and no clock.

It admits the other players by their hellos, and then joins the two halves: peers.py carries the inputs, and timeline.py
guesses those that are late and corrects the guesses.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from floptle_arcade.errors import brief, log
from floptle_arcade.maps import checks
from floptle_arcade.netplay.handshake import HandshakeError, Hello, MismatchError, StartState
from floptle_arcade.netplay.packets import Packet, SessionStatus, UnverifiedError
from floptle_arcade.netplay.peers import Mesh, OnEvent, Peer, new_nonce
from floptle_arcade.netplay.signing import key_of
from floptle_arcade.netplay.spectator import MOST_SPECTATORS, Spectators
from floptle_arcade.netplay.timeline import InputQueue, Timeline, keep_checksum
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.system import InputSystem, parts_of

S = TypeVar("S")

_STALL_TIMEOUTS = 2  # more than one, so that whoever is silent goes before those who wait for them


def check_options(input_delay: int, max_rollback: int, timeout: float) -> None:
    if input_delay not in range(61) or max_rollback not in range(1, 61):
        raise ValueError("input_delay counts 0 to 60 ticks, and max_rollback 1 to 60.")
    checks.seconds(timeout, "timeout")


class RollbackSession(Generic[S]):
    """Each tick: `receive` what arrived, `advance`, send `outgoing(peer)` to each, then run the tick if it gave inputs.

    `save()` returns the game's state and `load(state)` puts it back; `step(dt, inputs)` simulates one tick, as
    `InputView.step_tick` does; `checksum(state)` gives a number that is equal for equal states on every machine.
    `on_event(what, player)` hears of the link, and `on_confirmed(tick, inputs)` of each tick that can no longer change.
    With a `code`, packets are signed, and only those who have the same one are heard.

    Local input takes effect after `input_delay` ticks, and it waits rather than guess past `max_rollback`.
    A player who is silent for `timeout` seconds has left, and one with another `game_version`, map or tick rate is
    refused. Player 1's `seed` is everybody's. Presses made while connecting stay out.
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
        code: str | None = None,
        seed: int | None = None,
        spectators: int = 0,
        on_event: OnEvent | None = None,
        on_confirmed: Callable[[int, list[NetInput]], object] | None = None,
    ) -> None:
        seats = system.map.players
        players = seats if players is None else players
        if type(players) is not int or players not in (2, 3, 4) or player not in range(1, players + 1):
            raise ValueError("A session joins two to four: give the map players: 2 to 4, and each side its own player.")
        if players > seats:
            raise ValueError(f"players is {players}, but the map has players: {seats}. Raise it.")
        check_options(input_delay, max_rollback, timeout)
        if spectators not in range(MOST_SPECTATORS + 1):
            raise ValueError(f"spectators is how many may watch: 0 to {MOST_SPECTATORS}, not {brief(spectators)}.")
        if not (seed is None or (type(seed) is int and 0 <= seed < 2**64)):
            raise ValueError(f"seed must be a whole number from 0 to 2**64 - 1, not {brief(seed)}.")
        self.status = SessionStatus.CONNECTING
        """How it stands. `problem` says why it ended."""
        self.problem: str | None = None
        """Why the session ended, in words for the player."""
        self.tick = 0
        """How many ticks have been simulated."""
        self.rollbacks = 0
        """How many there have been."""
        self.checksums: dict[int, int] = {}
        """The latest checksums of this side's state, by tick. They cover only ticks that can no longer change."""
        self.desync_tick: int | None = None
        """The tick whose state differed, once DESYNCED."""
        self._waiting_for: list[int] = []
        self._start = StartState(player, int.from_bytes(self._random_bytes(4), "little") if seed is None else seed)
        self._key, self._delay = None if code is None else key_of(code), input_delay
        self._player, self._ticks, self._gettext = player, parts_of(system).ticks, parts_of(system).engine.gettext
        self._max_rollback, self._timeout = max_rollback, timeout
        self._on_event: OnEvent = on_event or (lambda what, player: None)
        self._on_confirmed = on_confirmed
        idle = self._ticks.idle()
        queues = {number: InputQueue(idle, input_delay * (number == player)) for number in range(1, players + 1)}
        self._local, self._hello = queues[player], Hello(system.map, game_version, players)
        self._mesh = Mesh(player, queues, system.map, self._new_nonce)
        self._spectators = Spectators(player, range(seats + 1, seats + 1 + spectators), self._hello, self._new_nonce)
        absent = InputQueue(idle)
        absent.has_ended = True
        self._timeline = Timeline(
            self._ticks, [*queues.values(), *[absent] * (seats - players)], save, load, step, checksum
        )

    @property
    def seed(self) -> int:
        """From "started" on, it is player 1's on every machine."""
        return self._start.seed

    @property
    def waiting_for(self) -> list[int]:
        """The players for whom the latest `advance` waited. A wait of a tick or two is usual."""
        return [] if self.problem else list(self._waiting_for)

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
        """Take a packet. False if it is malformed, or neither from a peer nor from a caller whom `outgoing` answers."""
        try:
            packet = Packet.from_bytes(bytes(data), self._key)
            if packet.sender in self._spectators.numbers:
                return self._spectators.take(packet)
            if packet.sender == self._player:
                return self._hear_namesake(packet)
            peer = self._mesh.peers.get(packet.sender)
            if not peer or peer.player in self._mesh.gone:
                return False
            if not peer.link.knows(packet) and not self._admits(packet, peer):
                return bool(packet.hello) and packet.nonce in (peer.link.caller, peer.link.their_nonce)
            hello = self._hello.read(packet.hello) if packet.hello else None
            was_interrupted = peer.link.is_interrupted and self.status is SessionStatus.RUNNING
            self._mesh.take(packet, self.tick)
        except UnverifiedError as error:
            host = self._mesh.peers.get(1)
            if error.sender == 1 and host and self.status is SessionStatus.CONNECTING and host.link.is_convinced():
                self._end(SessionStatus.REFUSED, self._gettext(str(error)))
            return False
        except MismatchError as error:  # a peer's tick rate is known only after its first tick
            self._refuse(self._mesh.peers[packet.sender], error)
            return True
        except ValueError:
            return False
        if hello:
            peer.start, peer.dt = min(hello[0], peer.start or hello[0]), hello[1]
        self._follow(packet, peer, was_interrupted)
        return True

    def outgoing(self, peer: int | None = None) -> bytes:
        """The packet to send now to that player or spectator. With two players, None is the other one."""
        ending = self.status if self.problem else None
        if peer is not None and peer in self._spectators.numbers:
            start = None if self.status is SessionStatus.CONNECTING else self._start
            return self._spectators.packet(peer, start, ending).to_bytes(self._key)
        to, hello = self._peer(peer), b""
        if to.acknowledged <= self._delay or ending is SessionStatus.REFUSED:  # until it has a real input of ours
            hello = self._hello.to_bytes(self._start, with_terms=not to.link.their_nonce)
        checked = self.desync_tick or max(self.checksums, default=0)
        return to.packet(self._mesh.gone, hello, (checked, self.checksums.get(checked, 0)), ending).to_bytes(self._key)

    def advance(self, dt: float, local: NetInput | None) -> list[NetInput] | None:
        """Correct any wrong guess, then give every player's input for the next tick, which the game must now run.

        None means wait: `local` was not used, so hand it back with `defer_tick` (an InputView does that itself).
        With `local=None` the session only catches up, as at the end of a match.
        """
        if not isinstance(local, NetInput | None):
            raise TypeError("advance() takes this machine's one NetInput, such as local[0].")
        checks.seconds(dt, "dt")
        self._waiting_for = []
        if local is not None and not self._hello.dt:
            self._learn_rate(dt)
        if self._mesh.is_played_out(self.tick if local is not None else None):
            self._end(SessionStatus.CLOSED, self._gettext("The other player has left."))
        if self.status is SessionStatus.CONNECTING:
            self._ticks.discard()
            self._wait_to_start(dt)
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
        if stalling := self._mesh.stalling(self.tick, self._max_rollback):
            self._wait_for(stalling, dt)
            return None
        if self._mesh.gives_way(self.tick):
            self._waiting_for = [max(self._mesh.present, key=lambda peer: peer.lead).player]
            return None
        self._mesh.count_stall([], dt)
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

    def _new_nonce(self) -> int:
        return new_nonce(self._random_bytes)

    def _admits(self, packet: Packet, peer: Peer) -> bool:
        """Is this a stranger's answer, from the same game, for a free seat? Any other hello is at most answered."""
        link = peer.link
        if link.their_nonce or not packet.hello:
            return False
        is_answer, was_caller = packet.to_nonce == link.nonce, packet.nonce == link.caller
        try:
            self._hello.read(packet.hello)
        except MismatchError as error:
            if is_answer and peer.player == 1:  # whose game is the one that counts
                self._refuse(peer, error)
            elif not was_caller:
                log.debug("A caller for player %d has another game. %s", peer.player, error)
            is_answer = False
        if not self._start.facings:  # from here on, another may have taken it up
            self._start = self._start._replace(facings=self._ticks.facings)
        if not is_answer:
            link.caller = packet.nonce
        return is_answer

    def _hear_namesake(self, packet: Packet) -> bool:
        links = [peer.link for peer in self._mesh.present if not peer.link.their_nonce]
        try:
            self._hello.read(packet.hello)
        except HandshakeError:
            return False
        if not links or any(packet.nonce == peer.link.nonce for peer in self._mesh.peers.values()):
            return False
        for link in links:
            link.caller = packet.nonce
            if packet.to_nonce == link.nonce:
                others = " or ".join(map(str, self._mesh.peers))
                self._end(SessionStatus.REFUSED, f"Both sides are player {self._player}. One must be player {others}.")
        return True

    def _learn_rate(self, dt: float) -> None:
        self._hello.dt = dt
        for peer in self._mesh.present:
            try:
                self._hello.check_rate(peer.dt)
            except MismatchError as error:
                self._refuse(peer, error)

    def _refuse(self, peer: Peer, error: MismatchError) -> None:
        """Whoever differs from player 1 has to go."""
        if peer.player == 1:
            self._end(SessionStatus.REFUSED, str(error))
        elif self._player == 1:
            self._lose(peer, SessionStatus.REFUSED, str(error))

    def _unmet(self) -> list[Peer]:
        """Those who have yet to say that they start as we do, and with the same players."""
        return [peer for peer in self._mesh.present if (peer.start, peer.gone) != (self._start, self._mesh.gone)]

    def _wait_to_start(self, dt: float) -> None:
        """There is no limit until everyone has answered."""
        if all(peer.link.their_nonce for peer in self._mesh.present):
            for peer in self._mesh.present:
                self._listen_for(peer, dt)
            self._wait_for(self._unmet(), dt)
        else:
            self._waiting_for = [peer.player for peer in self._unmet()]
            for peer in self._mesh.present:
                peer.link.wait(dt)
                peer.link.silence = 0.0

    def _follow(self, packet: Packet, peer: Peer, was_interrupted: bool) -> None:
        if self.status is SessionStatus.CONNECTING and peer.start:
            self._start = min(self._start, peer.start)
        if self._player in packet.gone:
            problem = self._gettext("The other players could not hear you, and have played on.")
            self._end(SessionStatus.TIMED_OUT, problem)
        elif self.status is SessionStatus.CONNECTING and not self._unmet():
            self.status, self._start = SessionStatus.RUNNING, self._start._replace(origin=0)
            self._mesh.start()
            self._ticks.facings = self._start.facings
            self._ticks.restart()
            self._ticks.discard()
            self._ticks.local_player = self._player
            self._on_event("started", self._player)
        if was_interrupted:
            self._on_event("resumed", peer.player)
        if packet.ending:
            self._hear_ending(packet, peer)
        self._compare(packet.check[0] if packet.check else 0)

    def _hear_ending(self, packet: Packet, peer: Peer) -> None:
        if packet.ending is SessionStatus.DESYNCED and packet.check:
            self._desync(packet.check[0])
        elif packet.ending is SessionStatus.TIMED_OUT:
            self._lose(peer, packet.ending, self._gettext("The other player has given up waiting for you."))
        elif packet.ending is SessionStatus.REFUSED:
            self._lose(peer, packet.ending, self._gettext("The other player's game has refused this one."))
        else:
            self._mesh.hear_goodbye(peer, packet.made)
            if self._mesh.is_played_out(self.tick if self.status is SessionStatus.RUNNING else None):
                self._end(SessionStatus.CLOSED, self._gettext("The other player has left."))

    def _wait_for(self, peers: list[Peer], dt: float) -> None:
        self._waiting_for, limit = [peer.player for peer in peers], _STALL_TIMEOUTS * self._timeout
        self._mesh.count_stall(peers, dt)
        for peer in peers:
            if peer.stalled > limit:
                problem = self._gettext(
                    "The other player has held up the match for {seconds} seconds.", seconds=f"{limit:g}"
                )
                self._lose(peer, SessionStatus.TIMED_OUT, problem)

    def _lose(self, peer: Peer, status: SessionStatus, problem: str) -> None:
        """Play on without them, if anyone else is here."""
        if self._mesh.present == [peer]:
            self._end(status, problem)
        else:
            self._mesh.drop(peer.player)

    def _listen_for(self, peer: Peer, dt: float) -> None:
        was_interrupted = peer.link.is_interrupted
        peer.wait(dt)
        if peer.link.is_interrupted and not was_interrupted and self.status is SessionStatus.RUNNING:
            self._on_event("interrupted", peer.player)
        if peer.link.silence > self._timeout:
            problem = self._gettext(
                "Nothing has come from the other player for {seconds} seconds.", seconds=f"{self._timeout:g}"
            )
            if all(each.link.is_interrupted or each is peer for each in self._mesh.present):
                self._end(SessionStatus.TIMED_OUT, problem)  # it may be our own connection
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
            self._desync(tick)

    def _desync(self, tick: int) -> None:
        if self.problem is None:
            self.desync_tick = tick
            self._end(SessionStatus.DESYNCED, self._gettext("The two games' states differ at tick {tick}.", tick=tick))

    def _end(self, status: SessionStatus, problem: str) -> None:
        """The first reason stands."""
        if self.problem is None:
            self.status, self.problem, self._ticks.local_player = status, problem, None
