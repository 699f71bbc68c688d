"""The datagrams of a Room: Greetings to get in, then Messages on a Channel. docs/contributing/protocol.md has more."""

from __future__ import annotations

import struct
from enum import IntEnum
from typing import NamedTuple

from floptle_arcade.netplay.handshake import PROTOCOL
from floptle_arcade.netplay.signing import SIGNATURE_BYTES, derive, sign, verify

TOKEN_BYTES = 16  # of a nonce, and of a cookie

_MAGIC = b"FLAR"
_GREETING = struct.Struct(f"<4sBB{TOKEN_BYTES}s{TOKEN_BYTES}sH")  # the same in every protocol, so that each can say no
_REQUEST_BYTES = 768  # so that no reply is larger
_MESSAGE = struct.Struct("<BBI")
_WINDOW = 1024  # datagrams by which one may be overtaken


class GreetingStep(IntEnum):
    REQUEST = 0
    CHALLENGE = 1
    WELCOME = 2
    DIFFERS = 3
    FULL = 4
    PLAYING = 5
    UNVERIFIED = 6  # the caller has another code or protocol, so it cannot check this one's signature


class Greeting(NamedTuple):
    """Signed with the code's key. Each names the caller's nonce, so it is of no use to another caller."""

    step: int
    nonce: bytes
    cookie: bytes = bytes(TOKEN_BYTES)
    hello: bytes = b""
    protocol: int = PROTOCOL

    def to_bytes(self, key: bytes) -> bytes:
        data = _GREETING.pack(_MAGIC, self.protocol, self.step, self.nonce, self.cookie, len(self.hello)) + self.hello
        return sign(key, data.ljust(_REQUEST_BYTES * (self.step == GreetingStep.REQUEST), b"\0"))

    @classmethod
    def from_bytes(cls, data: bytes) -> Greeting | None:
        """It does not check the signature."""
        if not data.startswith(_MAGIC) or len(data) < _GREETING.size + SIGNATURE_BYTES:
            return None
        _, protocol, step, nonce, cookie, size = _GREETING.unpack_from(data)
        return cls(step, nonce, cookie, data[_GREETING.size : -SIGNATURE_BYTES][:size], protocol)


class MessageKind(IntEnum):
    PACKET = 0
    POST = 1
    STATE = 2  # a RoomState from the host, and from a guest whether it wants a rematch
    GOODBYE = 3


class Message(NamedTuple):
    kind: int
    player: int  # to the host, whom it is for; from the host, whose it is
    round: int  # it wraps at 256
    body: bytes = b""


class RoomState(NamedTuple):
    round: int
    player: int  # the receiver
    players: int
    present: frozenset[int]
    settings: bytes = b""  # the host's, for the game

    def to_bytes(self) -> bytes:
        return struct.pack("<IBBB", *self[:3], sum(1 << player for player in self.present)) + self.settings

    @classmethod
    def from_bytes(cls, data: bytes) -> RoomState | None:
        if len(data) < 7:
            return None
        number, player, players, mask = struct.unpack_from("<IBBB", data)
        present = frozenset(each for each in range(1, players + 1) if mask >> each & 1)
        return cls(number, player, players, present, data[7:]) if 2 <= player <= players <= 4 else None


class Channel:
    """Between the host and one guest. Each way has a key of its own, and each datagram counts once."""

    def __init__(self, key: bytes, nonce: bytes, cookie: bytes, is_host: bool) -> None:
        up, down = (derive(key, way + nonce + cookie) for way in (b"to host", b"to guest"))
        self._sending, self._receiving = (down, up) if is_host else (up, down)
        self.silence = 0.0
        self.was_newest = False  # the latest that `read` gave
        self._sent = self._newest = self._newest_state = 0
        self._seen = 1  # bit n is the datagram n before the newest

    def write(self, message: Message) -> bytes:
        self._sent += 1
        head = _MESSAGE.pack(message.kind << 4 | message.player, message.round % 256, self._sent % 2**32)
        return sign(self._sending, head + message.body)

    def read(self, signed: bytes) -> Message | None:
        """None if it is not of this channel, has come before, or is a STATE that a later one has overtaken."""
        data = verify(self._receiving, signed)
        if data is None or len(data) < _MESSAGE.size:
            return None
        head, round_number, count = _MESSAGE.unpack_from(data)
        age = self._newest - count
        if age < 0:
            self._newest, self._seen = count, (self._seen << min(-age, _WINDOW) | 1) % (1 << _WINDOW)
        elif age >= _WINDOW or self._seen >> age & 1:
            return None
        else:
            self._seen |= 1 << age
        self.silence, self.was_newest = 0.0, age < 0
        if head >> 4 == MessageKind.STATE:
            if count < self._newest_state:
                return None
            self._newest_state = count
        return Message(head >> 4, head & 15, round_number, data[_MESSAGE.size :])
