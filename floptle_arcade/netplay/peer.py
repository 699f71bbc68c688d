"""The protocol with one other player: what to send them, and how far ahead of them we run."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping

from floptle_arcade.netplay.link import Link
from floptle_arcade.netplay.outbox import Outbox
from floptle_arcade.netplay.packets import MOST_BYTES, Packet
from floptle_arcade.netplay.queue import InputQueue
from floptle_arcade.netplay.timeline import remember

_USUAL_BYTES = 240  # of inputs in a packet
_CHECK_EVERY = 4  # packets


class Peer:
    def __init__(self, player: int, local_player: int, nonce: int, queues: Mapping[int, InputQueue]) -> None:
        self.player = player
        self.link = Link(local_player, nonce)
        self.outboxes = {number: Outbox(number, queue.as_bytes, _USUAL_BYTES) for number, queue in queues.items()}
        self.gone: frozenset[int] = frozenset()  # as it has reported
        self.checksums: dict[int, int] = {}
        self.dt = 0.0
        self.lead = 0.0  # how many more inputs we guess than it does, smoothed
        self._local_player, self._queues = local_player, queues
        self._guessing = self._packets = self._checked = 0
        self._waits: deque[float] = deque(maxlen=64)  # the ages of ours, which it may not have noticed yet

    @property
    def acknowledged(self) -> int:
        return self.outboxes[self._local_player].acknowledged

    def hear(self, packet: Packet, tick: int) -> None:
        if self.link.hear(packet) and packet.to_nonce and tick:
            self._guessing = tick - packet.made
            unnoticed = sum(age <= (self.link.ping or 0) for age in self._waits)
            self.lead += (self._guessing - packet.guessing - unnoticed - self.lead) / 8
        self.gone |= packet.gone
        for ack in packet.acks:
            self.outboxes[ack.player].hear(ack)
        if packet.check:
            remember(self.checksums, *packet.check)

    def wait(self, seconds: float) -> None:
        self.link.wait(seconds)
        if self._waits:
            self._waits = deque((age + seconds for age in self._waits if age < 2), maxlen=64)

    def gave_way(self) -> None:
        """Letting a tick go by takes a guess from us, and gives it one."""
        self._waits.append(0.0)
        self.lead -= 2

    def packet(self, gone: frozenset[int], hello: bytes, checksums: Mapping[int, int], closed: bool) -> bytes:
        self._packets += 1
        checked, is_due = max(checksums, default=0), self._packets % _CHECK_EVERY == 0
        packet = self.link.packet()._replace(
            made=self._queues[self._local_player].count,
            guessing=self._guessing,
            gone=gone,
            closed=closed,
            check=(checked, checksums[checked]) if checked > self._checked or (checked and is_due) else None,
            hello=hello,
            acks=[self._queues[player].ack(player) for player in sorted({self.player, *gone})],
        )
        self._checked, runs = checked, []
        if self.link.their_nonce and self.player not in gone:
            senders = [self._local_player, *sorted(gone & self.gone)]
            room = (MOST_BYTES - len(packet.to_bytes())) // len(senders)
            runs = [run for each in senders for run in self.outboxes[each].runs(self._queues[each].count, room)]
        return packet._replace(runs=runs).to_bytes()
