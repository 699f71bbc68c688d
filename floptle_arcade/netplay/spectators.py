"""Spectators, as the player who serves them sees them. They get confirmed ticks only, and nobody waits for them."""

from __future__ import annotations

import struct
from collections.abc import Collection, Sequence

from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.netplay.packets import MOST_BYTES, Packet
from floptle_arcade.netplay.peers import Link, Outbox
from floptle_arcade.netplay.wire import NetInput

EVERYONE = 0  # the player of a run that holds whole ticks

_USUAL_BYTES = 500


def tick_to_bytes(inputs: Sequence[NetInput], left: Collection[int]) -> bytes:
    sizes = [len(net.to_bytes()) for net in inputs]
    head = struct.pack(f"<B{len(sizes)}H", sum(1 << player for player in left), *sizes)
    return head + b"".join(net.to_bytes() for net in inputs)


def tick_from_bytes(data: bytes, input_map: InputMap) -> tuple[list[NetInput], list[int]]:
    head = struct.Struct(f"<B{input_map.players}H")
    if len(data) < head.size or head.size + sum(head.unpack_from(data)[1:]) != len(data):
        raise ValueError("The tick's lengths do not add up.")
    (left, *sizes), at, inputs = head.unpack_from(data), head.size, []
    for size in sizes:
        inputs.append(NetInput.from_bytes(data[at : (at := at + size)], input_map))
    return inputs, [player for player in range(1, input_map.players + 1) if left >> player & 1]


class Spectators:
    def __init__(self, player: int, nonce: int, numbers: range) -> None:
        self.numbers = numbers
        self._links = {number: Link(player, nonce) for number in numbers}
        self._outboxes = {number: self._new_outbox() for number in numbers}
        self._ticks: list[bytes] = []  # the whole match, since a spectator may come late

    def confirm(self, inputs: Sequence[NetInput], left: Collection[int]) -> None:
        if self.numbers:
            data = tick_to_bytes(inputs, left)
            self._ticks.append(self._ticks[-1] if self._ticks[-1:] == [data] else data)  # equal ticks share memory

    def wait(self, seconds: float) -> None:
        for link in self._links.values():
            link.wait(seconds)

    def take(self, packet: Packet) -> None:
        """Raises ValueError, and changes nothing, for a packet that its sender could not have sent."""
        link = self._links[packet.sender]
        is_stranger = link.is_stranger(packet)
        if packet.runs or any(ack.received > len(self._ticks) for ack in packet.acks):
            raise ValueError("The packet is not of this session.")
        if is_stranger and link.is_confirmed and not link.is_interrupted:
            raise ValueError("Another spectator has that number.")
        if is_stranger:
            self._outboxes[packet.sender] = self._new_outbox()
        link.hear(packet)
        for ack in packet.acks:
            self._outboxes[packet.sender].hear(ack)

    def packet(self, number: int, hello: bytes, closed: bool) -> bytes:
        link, outbox = self._links[number], self._outboxes[number]
        packet = link.packet()._replace(
            made=len(self._ticks),
            closed=closed,
            hello=b"" if outbox.acknowledged else hello,
        )
        is_there = link.their_nonce and not link.is_interrupted
        runs = outbox.runs(len(self._ticks), MOST_BYTES - len(packet.to_bytes())) if is_there else []
        return packet._replace(runs=runs).to_bytes()

    def _new_outbox(self) -> Outbox:
        return Outbox(EVERYONE, lambda start, end: self._ticks[start:end], _USUAL_BYTES)
