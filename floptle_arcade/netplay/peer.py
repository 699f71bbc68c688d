"""The protocol with one other machine: what to send it, what to believe, and when to let it catch up."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.netplay.handshake import HandshakeError, check_handshake, handshake
from floptle_arcade.netplay.packets import Packet
from floptle_arcade.netplay.queue import InputQueue
from floptle_arcade.netplay.timeline import remember
from floptle_arcade.netplay.wire import NetInput

_PACKET_BYTES = 1100  # of inputs: under the usual MTU
_MAX_LEAD = 256  # ticks that a peer's inputs can honestly be ahead
_YIELD_EVERY = 12  # the side that runs ahead waits one tick in this many


class Peer:
    def __init__(self, player: int, local_player: int, queues: Mapping[int, InputQueue], input_map: InputMap) -> None:
        self.acknowledged = 0  # how many local inputs it has
        self.silence = 0.0  # in seconds
        self.checksums: dict[int, int] = {}
        self._player, self._local_player = player, local_player
        self._theirs, self._ours = queues[player], queues[local_player]
        self._hello = handshake(input_map)
        self._their_advantage = self._last_yield = 0

    def read(self, data: bytes, input_map: InputMap, tick: int, connecting: bool) -> tuple[Packet, list[NetInput]]:
        """Raises HandshakeError for a game that cannot play with ours, and ValueError for anything else amiss."""
        packet = Packet.from_bytes(data)
        if packet.hello or connecting:
            check_handshake(packet.hello, input_map)
            if packet.player == self._local_player:
                raise HandshakeError(f"Both sides are player {packet.player}. One must be player {self._player}.")
        inputs = [NetInput.from_bytes(each, input_map) for each in packet.inputs]
        impossible = packet.first > self._theirs.count or packet.first + len(inputs) > tick + _MAX_LEAD
        if impossible or packet.received > self._ours.count or packet.player != self._player:
            raise ValueError("The packet is not of this session.")
        return packet, inputs

    def take(self, packet: Packet, inputs: Sequence[NetInput]) -> None:
        self.silence = 0.0
        self.acknowledged = max(self.acknowledged, packet.received)
        if packet.first + len(inputs) >= self._theirs.count:
            self._their_advantage = packet.advantage
        for net in inputs[self._theirs.count - packet.first :]:
            self._theirs.add(net)
        if packet.checked_tick:
            remember(self.checksums, packet.checked_tick, packet.checksum)

    def packet(self, running: bool, checksums: Mapping[int, int]) -> bytes:
        inputs, size = list[bytes](), 0
        for tick in range(self.acknowledged, self._ours.count) if running else ():
            size += len(data := self._ours.at(tick).to_bytes()) + 2
            if inputs and size > _PACKET_BYTES:
                break
            inputs.append(data)
        checked = max(checksums, default=0)
        return Packet(
            self._local_player, self._theirs.count, self.acknowledged, self._advantage(), checked,
            checksums.get(checked, 0), b"" if self.acknowledged else self._hello, inputs,
        ).to_bytes()  # fmt: skip

    def must_wait(self, tick: int, max_rollback: int) -> bool:
        if self._ours.count - self.acknowledged >= _MAX_LEAD // 2 or tick - self._theirs.count >= max_rollback:
            return True
        if self._advantage() - self._their_advantage >= 4 and tick - self._last_yield >= _YIELD_EVERY:
            self._last_yield = tick
            return True
        return False

    def _advantage(self) -> int:
        return self._ours.count - self._theirs.count
