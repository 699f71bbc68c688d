"""What any two ends of a session keep about each other: who it is, when it was last heard, and how far away it is."""

from __future__ import annotations

import os

from floptle_arcade.netplay.packets import Packet

_INTERRUPTED = 0.5  # seconds of silence
_WRAP = 2**16


def new_nonce() -> int:
    """Not from `random`, which is the game's."""
    return int.from_bytes(os.urandom(4), "little") or 1


class Link:
    def __init__(self, number: int, nonce: int) -> None:
        """The number and the nonce are our own."""
        self.their_nonce = 0
        self.is_confirmed = False  # it has answered this very session, so it is no old packet
        self.silence = 0.0
        self.ping: float | None = None
        self._number, self._nonce = number, nonce
        self._now = self._tick = 0.0
        self._stamp: tuple[int, float] | None = None  # its latest, and when that came

    @property
    def is_interrupted(self) -> bool:
        return self.silence > _INTERRUPTED

    def wait(self, seconds: float) -> None:
        self._now, self._tick = self._now + seconds, seconds
        self.silence += seconds

    def is_stranger(self, packet: Packet) -> bool:
        """Is it the greeting of a session that we do not know? Raises ValueError if it is for another of ours."""
        is_known, is_answer = packet.nonce == self.their_nonce, packet.to_nonce == self._nonce
        if not is_answer and (packet.to_nonce or packet.runs or packet.nonce == self._nonce):
            raise ValueError("The packet is of another session.")
        if not (is_known or packet.hello):
            raise ValueError("The packet is of another session.")
        return not is_known

    def hear(self, packet: Packet) -> bool:
        """False for one that a later packet has overtaken."""
        if packet.nonce != self.their_nonce:
            self.their_nonce, self.is_confirmed, self._stamp = packet.nonce, False, None
        self.is_confirmed |= packet.to_nonce == self._nonce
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
        return Packet(self._number, self._nonce, self.their_nonce, round(self._now * 1000) % _WRAP, echo)
