"""The protocol between the machines of a session, over packets that can be lost, late or doubled.

A Link is what any two ends know of each other, and an Outbox chooses the inputs for a packet. A Peer is those two for
one other player, and the Mesh is all the peers: who has left, and whether to wait for anyone.

Nonces. Each end of each link has a random one, and each packet names its sender's and its receiver's. Only an answer,
which names ours, counts for anything. So neither a late packet of an earlier match, nor whoever sees another link, can
speak for a peer.

Loss. While all that is unacknowledged is small, all of it goes each time, and no loss costs anything. Otherwise the
newest inputs go, each several times over, and older ones only when the other end reports a gap.

Leaving. Each peer has had a different number of a leaver's inputs. Once one hears that a player has gone, it takes no
more from them, and the peers pass those that they have to each other. When all that remain name the same players as
gone and have equally many, nobody can get another. That is the tick on which the leaver goes idle, and no confirmed
tick changes.
"""

from __future__ import annotations

import bisect
import math
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal

from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.netplay.handshake import StartState
from floptle_arcade.netplay.packets import MOST_BYTES, Ack, Packet, Run, SessionStatus
from floptle_arcade.netplay.timeline import InputQueue, keep_checksum
from floptle_arcade.netplay.wire import NetInput

__all__ = ["Link", "Mesh", "OnEvent", "Outbox", "Peer", "SessionStatus", "new_nonce"]

OnEvent = Callable[[Literal["started", "interrupted", "resumed", "left"], int], object]

_INTERRUPTED = 0.5  # seconds of silence
_WRAP = 2**16  # of time stamps
_WINDOW = 200  # inputs that may be sent beyond the last that was acknowledged
_LEAST_TIMES = 3  # that an input is sent
_USUAL_BYTES = 240  # of inputs in a packet
_CHECK_EVERY = 8  # packets
_MOST_UNACKNOWLEDGED = 128  # inputs, before we wait
_UNEVEN = 1.5  # guesses. A wait moves the difference by 2, so any less would only tip it the other way
_GENTLE = 12  # ticks between waits, for the smallest lead
_FORGIVEN = 10  # ticks of waiting, for each tick that runs
_DOUBT = 1.0  # seconds for which a refusal that anyone could have sent must keep coming


def new_nonce(random_bytes: Callable[[int], bytes]) -> int:
    return int.from_bytes(random_bytes(4), "little") or 1


class Link:
    """One other end: who it is, when it was last heard, and how far away it is."""

    def __init__(self, number: int, nonce: int) -> None:
        """The number and the nonce are our own."""
        self.nonce = nonce
        self.their_nonce = 0  # until it has answered
        self.caller = 0  # the nonce in the latest hello, which may be anybody's. Our packets answer it
        self.silence = 0.0
        self.ping: float | None = None
        self._number = number
        self._now = self._tick = 0.0
        self._stamp: tuple[int, float] | None = None  # its latest, and when that came
        self._doubted_since: float | None = None

    @property
    def is_interrupted(self) -> bool:
        return self.silence > _INTERRUPTED

    def wait(self, seconds: float) -> None:
        self._now, self._tick = self._now + seconds, seconds
        self.silence += seconds

    def is_convinced(self) -> bool:
        """Note a packet that cannot be verified. Have such kept coming, and nothing better?"""
        if self._doubted_since is None:
            self._doubted_since = self._now
        return not (self.their_nonce or self.caller) and self._now - self._doubted_since > _DOUBT

    def knows(self, packet: Packet) -> bool:
        return (packet.nonce, packet.to_nonce) == (self.their_nonce, self.nonce)

    def hear(self, packet: Packet) -> bool:
        """Take an answer. False for one that a later packet has overtaken."""
        if packet.nonce != self.their_nonce:
            self.their_nonce, self._stamp = packet.nonce, None
        self.caller = 0
        is_recent, self.silence = self.silence < 30, 0.0  # or the stamps may have wrapped
        if self._stamp and is_recent and (packet.stamp - self._stamp[0]) % _WRAP > _WRAP // 2:
            return False
        self._stamp = (packet.stamp, due := self._now + self._tick)  # it counts from the tick that is about to run
        if packet.echo is not None and (trip := (round(due * 1000) - packet.echo + 2) % _WRAP - 2) < _WRAP // 2:
            seconds = max(trip, 0) / 1000
            self.ping = seconds if self.ping is None else self.ping + (seconds - self.ping) / 10
        return True

    def packet(self) -> Packet:
        """To be filled in."""
        echo = (self._stamp[0] + round(max(0, self._now - self._stamp[1]) * 1000)) % _WRAP if self._stamp else None
        return Packet(self._number, self.nonce, self.caller or self.their_nonce, round(self._now * 1000) % _WRAP, echo)


class Outbox:
    """Chooses which of a player's inputs go in a packet."""

    def __init__(self, player: int, inputs: Callable[[int, int], list[bytes]], usual_bytes: int) -> None:
        self.acknowledged = 0
        self._player, self._inputs, self._usual_bytes = player, inputs, usual_bytes
        self._gap = self._sent = 0

    def hear(self, ack: Ack) -> None:
        if ack.received >= self.acknowledged:
            self.acknowledged, self._gap = ack.received, ack.gap

    def runs(self, made: int, room: int) -> list[Run]:
        oldest = self.acknowledged
        end = min(made, oldest + _WINDOW)
        if oldest >= end:
            return []
        if (whole := self._run(oldest, end)).size <= min(room, self._usual_bytes):
            self._sent = end
            return [whole]
        unsent, share = min(max(self._sent, oldest), end - 1), room * 2 // 3
        end = self._sent = self._furthest_end(unsent, end, share)
        start = min(
            self._earliest_start(oldest, unsent, end, min(share, self._usual_bytes)),
            self._earliest_start(max(oldest, unsent + 1 - _LEAST_TIMES), unsent, end, share),
        )
        newest = self._run(start, end)
        if not self._gap or start == oldest:
            return [newest]
        missing = self._run(oldest, self._furthest_end(oldest, min(oldest + self._gap, start), room - newest.size))
        return [missing, newest] if missing.size + newest.size <= room else [missing]

    def _run(self, start: int, end: int) -> Run:
        return Run.of(self._player, start, self._inputs(start, end))

    def _furthest_end(self, start: int, end: int, room: int) -> int:
        """At least one input goes, whatever its size."""
        return start + 1 + bisect.bisect(range(start + 2, end + 1), room, key=lambda each: self._run(start, each).size)

    def _earliest_start(self, earliest: int, latest: int, end: int, room: int) -> int:
        starts = range(latest - 1, earliest - 1, -1)
        return latest - bisect.bisect(starts, room, key=lambda each: self._run(each, end).size)


class Peer:
    """One other player: what to send them, and how far ahead of them we run."""

    def __init__(self, player: int, local_player: int, nonce: int, queues: Mapping[int, InputQueue]) -> None:
        self.player = player
        self.link = Link(local_player, nonce)
        self.outboxes = {number: Outbox(number, queue.as_bytes, _USUAL_BYTES) for number, queue in queues.items()}
        self.gone: frozenset[int] = frozenset()  # as it has reported
        self.checksums: dict[int, int] = {}
        self.dt = 0.0
        self.start: StartState | None = None  # as it has reported
        self.stalled = 0.0  # seconds for which it has lately held us up
        self.lead = 0.0  # how many more inputs we guess than it does, smoothed
        self._local_player, self._queues = local_player, queues
        self._guessing = self._packets = self._checked = 0
        self._waits: deque[float] = deque(maxlen=64)  # the ages of ours, which it may not have noticed yet

    @property
    def acknowledged(self) -> int:
        return self.outboxes[self._local_player].acknowledged

    def hear(self, packet: Packet, tick: int) -> None:
        if self.link.hear(packet) and tick:
            self._guessing = tick - packet.made
            unnoticed = sum(age <= (self.link.ping or 0) for age in self._waits)
            self.lead += (self._guessing - packet.guessing - unnoticed - self.lead) / 8
        self.gone |= packet.gone
        for ack in packet.acks:
            self.outboxes[ack.player].hear(ack)
        if packet.check:
            keep_checksum(self.checksums, *packet.check)

    def wait(self, seconds: float) -> None:
        self.link.wait(seconds)
        if self._waits:
            self._waits = deque((age + seconds for age in self._waits if age < 2), maxlen=64)

    def gave_way(self) -> None:
        """Letting a tick go by takes a guess from us, and gives it one."""
        self._waits.append(0.0)
        self.lead -= 2

    def packet(
        self, gone: frozenset[int], hello: bytes, check: tuple[int, int], ending: SessionStatus | None
    ) -> Packet:
        self._packets += 1
        is_due = check[0] > self._checked or self._packets % _CHECK_EVERY == 0 or ending is not None
        packet = self.link.packet()._replace(
            made=self._queues[self._local_player].count,
            guessing=self._guessing,
            gone=gone,
            ending=ending,
            check=check if check[0] and is_due else None,
            hello=hello,
            acks=[self._queues[player].ack(player) for player in sorted({self.player, *gone})],
        )
        self._checked, runs = check[0], []
        if self.link.their_nonce and self.player not in gone:
            senders = [self._local_player, *sorted(gone & self.gone)]
            room = (MOST_BYTES - len(packet.to_bytes())) // len(senders)
            runs = [run for each in senders for run in self.outboxes[each].runs(self._queues[each].count, room)]
        return packet._replace(runs=runs)


class Mesh:
    """All the other players."""

    def __init__(
        self, player: int, queues: dict[int, InputQueue], input_map: InputMap, nonce: Callable[[], int]
    ) -> None:
        self.peers = {number: Peer(number, player, nonce(), queues) for number in queues if number != player}
        self.gone: frozenset[int] = frozenset()
        self.left: dict[int, int] = {}
        self._player, self._queues = player, queues
        self._decode: Callable[[bytes], NetInput] = partial(NetInput.from_bytes, input_map=input_map)
        self._last_wait = 0
        self._last_tick: int | None = None  # once the only other player has closed

    @property
    def present(self) -> list[Peer]:
        return [peer for peer in self.peers.values() if peer.player not in self.gone]

    def take(self, packet: Packet, tick: int) -> None:
        """Raises ValueError, and changes nothing, for a packet that its sender could not have sent."""
        queues, peer = self._queues, self.peers[packet.sender]
        is_sound = (
            packet.gone <= queues.keys() - {packet.sender}
            and all(run.player in {packet.sender, *packet.gone} - {self._player} for run in packet.runs)
            and all(ack.player in {self._player, *packet.gone} for ack in packet.acks)
            and all(ack.received <= queues[self._player].count for ack in packet.acks if ack.player == self._player)
        )
        if not is_sound:
            raise ValueError("The packet is not of this session.")
        unseen = [(queues[run.player], queues[run.player].unseen(run, tick, self._decode)) for run in packet.runs]
        peer.hear(packet, tick)
        for player in sorted(packet.gone - self.gone - {self._player}):
            self.drop(player)
        for queue, inputs in unseen:
            if not queue.has_ended:
                queue.take(inputs)

    def start(self) -> None:
        for peer in self.present:
            peer.link.silence = peer.stalled = 0.0

    def hear_goodbye(self, peer: Peer, made: int) -> None:
        """The last peer may have seen the match end on a tick that we have yet to run, so we go as far as it could."""
        if self.present != [peer]:
            self.drop(peer.player)
        elif self._last_tick is None:
            self._last_tick = min(made, peer.acknowledged)

    def is_played_out(self, tick: int | None) -> bool:
        """`tick` is None if the game runs no more of them."""
        if self._last_tick is None:
            return False
        return tick is None or tick >= self._last_tick or any(peer.link.is_interrupted for peer in self.present)

    def drop(self, player: int) -> None:
        self.gone |= {player}
        for each in self.gone:
            self._queues[each].forget_those_after_a_gap()
        for peer in self.present:  # they may only have been waiting for that player
            peer.stalled = 0.0

    def agree(self) -> list[int]:
        """The players whose last tick is now settled."""
        settled = []
        for player in sorted(self.gone - self.left.keys()):
            queue = self._queues[player]
            if all(self._agrees(peer, player) for peer in self.present):
                queue.has_ended, self.left[player] = True, queue.count
                settled.append(player)
        return settled

    def _agrees(self, peer: Peer, leaver: int) -> bool:
        return peer.gone == self.gone and peer.outboxes[leaver].acknowledged == self._queues[leaver].count

    def stalling(self, tick: int, max_rollback: int) -> list[Peer]:
        """Those whose input, acknowledgement or word on a leaver we lack, to run this tick."""
        made = self._queues[self._player].count
        late = {
            player for player, each in self._queues.items() if not each.has_ended and tick - each.count >= max_rollback
        }
        return [
            peer
            for peer in self.present
            if peer.player in late
            or made - peer.acknowledged >= _MOST_UNACKNOWLEDGED
            or not all(self._agrees(peer, leaver) for leaver in late & self.gone)
        ]

    def count_stall(self, stalling: list[Peer], dt: float) -> None:
        """A tick that runs does not wipe the count, or a trickle of input could hold everyone up for ever."""
        for peer in self.present:
            peer.stalled = peer.stalled + dt if peer in stalling else max(0.0, peer.stalled - _FORGIVEN * dt)

    def gives_way(self, tick: int) -> bool:
        """The leads of all players add up to nothing, so they cannot all be waiting for each other."""
        present = self.present
        lead = sum(peer.lead for peer in present) / math.sqrt(len(present))
        if lead < _UNEVEN or tick - self._last_wait < max(2, _GENTLE * _UNEVEN / lead):
            return False
        self._last_wait = tick
        for peer in present:
            peer.gave_way()
        return True
