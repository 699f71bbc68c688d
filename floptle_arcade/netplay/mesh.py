"""All the other players: whose packet this is, who has left, and whether to wait for them.

Leaving. Each peer has had a different number of a leaver's inputs. Once one hears that a player has gone, it takes no
more from them, and the peers pass those that they have to each other. When all that remain name the same players as
gone and have equally many, nobody can get another. That is the tick on which the leaver goes idle, and no confirmed
tick changes.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.netplay.link import new_nonce
from floptle_arcade.netplay.packets import Packet
from floptle_arcade.netplay.peer import Peer
from floptle_arcade.netplay.queue import InputQueue
from floptle_arcade.netplay.wire import NetInput

_MOST_UNACKNOWLEDGED = 128
_UNEVEN = 1.5  # guesses. A wait moves the difference by 2, so any less would only tip it the other way
_GENTLE = 12  # ticks between waits, for the smallest lead


class Mesh:
    def __init__(self, player: int, queues: dict[int, InputQueue], input_map: InputMap) -> None:
        self.nonce = new_nonce()
        self.peers = {number: Peer(number, player, self.nonce, queues) for number in queues if number != player}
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
        news = [(queues[run.player], queues[run.player].news(run, tick, self._decode)) for run in packet.runs]
        peer.hear(packet, tick)
        for player in sorted(packet.gone - self.gone - {self._player}):
            self.drop(player)
        for queue, inputs in news:
            if not queue.has_ended:
                queue.take(inputs)

    def wait_to_start(self, seconds: float) -> None:
        """Nobody times out yet, but silence tells a peer that has started again from a late greeting."""
        for peer in self.present:
            peer.link.silence += seconds

    def start(self) -> None:
        for peer in self.present:
            peer.link.silence = 0.0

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

    def agree(self) -> list[int]:
        """The players whose last tick is now settled."""
        present, settled = self.present, []
        for player in sorted(self.gone - self.left.keys()):
            queue = self._queues[player]
            if all(peer.gone == self.gone and peer.outboxes[player].acknowledged == queue.count for peer in present):
                queue.has_ended, self.left[player] = True, queue.count
                settled.append(player)
        return settled

    def is_stalled(self, tick: int, max_rollback: int) -> bool:
        made = self._queues[self._player].count
        return any(made - peer.acknowledged >= _MOST_UNACKNOWLEDGED for peer in self.present) or any(
            tick - queue.count >= max_rollback for queue in self._queues.values() if not queue.has_ended
        )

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
