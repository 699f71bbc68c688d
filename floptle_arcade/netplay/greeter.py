"""Who may take part in a session: it greets the other players, and judges their greetings."""

from __future__ import annotations

import attrs

from floptle_arcade.netplay.handshake import HandshakeError
from floptle_arcade.netplay.hello import Hello
from floptle_arcade.netplay.mesh import Mesh
from floptle_arcade.netplay.packets import Packet
from floptle_arcade.netplay.peer import Peer


class PeerDiffersError(HandshakeError):
    """It counts even once the session is running: the tick rate is known only after a first tick."""


class PeerRestartedError(ValueError):
    """A player who had fallen silent greets us from a new session."""

    def __init__(self, peer: Peer) -> None:
        self.peer = peer


@attrs.define(eq=False)
class Greeter:
    hello: Hello
    _mesh: Mesh
    _player: int
    _delay: int
    _uses_seed: bool

    def owes_greeting(self, peer: Peer) -> bool:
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
            if peer.link.is_interrupted:  # or else it is only a late greeting of an earlier match
                raise PeerRestartedError(peer)
            raise ValueError("The packet is of another session.")
        if not packet.hello:
            return peer, None
        try:
            seed, peer.dt = self.hello.read(packet.hello)
        except HandshakeError as error:
            raise error if is_stranger else PeerDiffersError(str(error)) from None
        is_first_hand, is_passed_on = is_stranger and peer.player == 1, 1 in packet.gone - mesh.gone - {self._player}
        return peer, seed if is_first_hand or is_passed_on else None

    def has_met_everyone(self) -> bool:
        """A greeting may be a late one of an earlier match. That does no harm, unless the game has used its seed."""
        return all(
            peer.link.is_confirmed if self._uses_seed and peer.player == 1 else peer.link.their_nonce
            for peer in self._mesh.present
        )

    def learn_rate(self, dt: float) -> None:
        """Raises HandshakeError if a peer has told of another."""
        self.hello.dt = dt
        for peer in self._mesh.present:
            self.hello.check_rate(peer.dt)
