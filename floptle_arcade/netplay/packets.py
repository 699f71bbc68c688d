"""The packets of a rollback session. docs/netplay.md has the layout."""

from __future__ import annotations

import struct
import zlib
from typing import NamedTuple

_MAGIC = b"FLA1"
_HEADER = struct.Struct("<4sBIIhIQH")
_LENGTH = struct.Struct("<H")
_CRC = struct.Struct("<I")


class Packet(NamedTuple):
    player: int
    received: int  # how many of the other side's inputs have arrived
    first: int  # the tick of inputs[0]
    advantage: int  # how many ticks ahead of the other side the sender believes itself
    checked_tick: int  # 0 for no checksum
    checksum: int
    hello: bytes  # the handshake, until the other side is known to have it
    inputs: list[bytes]

    def to_bytes(self) -> bytes:
        body = _HEADER.pack(_MAGIC, *self[:6], len(self.hello)) + self.hello
        body += b"".join(_LENGTH.pack(len(data)) + data for data in self.inputs)
        return body + _CRC.pack(zlib.crc32(body))

    @classmethod
    def from_bytes(cls, data: bytes) -> Packet:
        body = data[: -_CRC.size]
        if len(body) < _HEADER.size or not body.startswith(_MAGIC) or data[-_CRC.size :] != _CRC.pack(zlib.crc32(body)):
            raise ValueError("Not a packet of this protocol.")
        _, player, received, first, advantage, checked_tick, checksum, hello_size = _HEADER.unpack_from(body)
        at = _HEADER.size + hello_size
        hello, inputs = body[_HEADER.size : at], []
        while at + _LENGTH.size <= len(body):
            start = at + _LENGTH.size
            at = start + _LENGTH.unpack_from(body, at)[0]
            inputs.append(body[start:at])
        if at != len(body):
            raise ValueError("The packet's lengths do not add up.")
        return cls(player, received, first, advantage, checked_tick, checksum, hello, inputs)
