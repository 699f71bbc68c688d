"""The packets of a session. docs/netplay.md has the layout."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from floptle_arcade.netplay.handshake import PROTOCOL, HandshakeError
from floptle_arcade.netplay.wire import ByteReader

MOST_BYTES = 1200

_MAGIC = b"FLA%d" % PROTOCOL
_HEADER = struct.Struct("<4sBBBBIIHHIb")
_CHECK, _ACK, _RUN = struct.Struct("<IQ"), struct.Struct("<BIB"), struct.Struct("<BIH")
_LENGTH, _CRC = struct.Struct("<H"), struct.Struct("<I")
_HAS_ECHO, _HAS_CHECK, _HAS_HELLO, _CLOSED = 1, 2, 4, 8
_MOST_UNPACKED, _MOST_INPUTS = 2**18, 256
_BAD_LENGTHS = "The packet's lengths do not add up."


class Ack(NamedTuple):
    player: int
    received: int  # of that player's inputs, with none missing
    gap: int  # how many are missing after those, if a later one has come


class Run(NamedTuple):
    """One player's inputs for ticks that follow each other, packed."""

    player: int
    first: int
    packed: bytes

    @classmethod
    def of(cls, player: int, first: int, inputs: Sequence[bytes]) -> Run:
        """Each input goes as its difference from the one before, which is mostly zeros."""
        deltas = map(_xor, framed := [_LENGTH.pack(len(each)) + each for each in inputs], [b"", *framed])
        packer = zlib.compressobj(9, zlib.DEFLATED, -11, 2)
        return cls(player, first, packer.compress(b"".join(deltas)) + packer.flush())

    @property
    def size(self) -> int:
        return _RUN.size + len(self.packed)

    def inputs(self) -> list[bytes]:
        unpacker, inputs = zlib.decompressobj(-11), [b""]
        try:
            reader = ByteReader(unpacker.decompress(self.packed, _MOST_UNPACKED), _BAD_LENGTHS)
        except zlib.error:
            raise ValueError("The packet's inputs cannot be unpacked.") from None
        size = 0
        while not reader.at_end and len(inputs) <= _MOST_INPUTS:
            size ^= reader.take(_LENGTH.format)[0]
            inputs.append(_xor(reader.read(size), inputs[-1]))
        if not reader.at_end or not unpacker.eof or unpacker.unused_data:
            raise ValueError(_BAD_LENGTHS)
        return inputs[1:]


class Packet(NamedTuple):
    sender: int
    nonce: int
    to_nonce: int = 0  # 0 until the sender has heard from the receiver
    stamp: int = 0  # the sender's time, in milliseconds that wrap round
    echo: int | None = None  # the receiver's latest stamp, plus the time since it came
    made: int = 0  # how many inputs the sender has made
    guessing: int = 0  # how many of the receiver's inputs it has to guess
    gone: frozenset[int] = frozenset()
    closed: bool = False
    check: tuple[int, int] | None = None  # a tick, and the checksum of the state before it
    hello: bytes = b""
    acks: Sequence[Ack] = ()
    runs: Sequence[Run] = ()

    def to_bytes(self) -> bytes:
        flags = _HAS_ECHO * (self.echo is not None) | _HAS_CHECK * bool(self.check) | _HAS_HELLO * bool(self.hello)
        gone = sum(1 << player for player in self.gone)
        body = _HEADER.pack(
            _MAGIC, self.sender, flags | _CLOSED * self.closed, gone, len(self.acks),
            self.nonce, self.to_nonce, self.stamp, self.echo or 0, self.made, max(-128, min(127, self.guessing)),
        )  # fmt: skip
        body += _CHECK.pack(*self.check) if self.check else b""
        body += _LENGTH.pack(len(self.hello)) + self.hello if self.hello else b""
        body += b"".join(_ACK.pack(*ack) for ack in self.acks)
        body += b"".join(_RUN.pack(run.player, run.first, len(run.packed)) + run.packed for run in self.runs)
        return body + _CRC.pack(zlib.crc32(body))

    @classmethod
    def from_bytes(cls, data: bytes) -> Packet:
        """Raises HandshakeError for a sound packet of another version, and ValueError for anything else amiss."""
        body = data[: -_CRC.size]
        if len(body) < _HEADER.size or body[:3] != _MAGIC[:3] or data[-_CRC.size :] != _CRC.pack(zlib.crc32(body)):
            raise ValueError("Not a packet of this protocol.")
        if body[:4] != _MAGIC:
            age = "an older" if body[:4] < _MAGIC else "a later"
            theirs = body[:4].decode("ascii", "replace")
            raise HandshakeError(
                f"The other game speaks {age} protocol ({theirs}, not FLA{PROTOCOL}). Both need the same version."
            )
        reader = ByteReader(body, _BAD_LENGTHS)
        _, sender, flags, gone, ack_count, nonce, to_nonce, stamp, echo, made, guessing = reader.take(_HEADER.format)
        check = reader.take(_CHECK.format) if flags & _HAS_CHECK else None
        hello = reader.read(*reader.take(_LENGTH.format)) if flags & _HAS_HELLO else b""
        acks, runs = [Ack(*reader.take(_ACK.format)) for _ in range(ack_count)], list[Run]()
        while not reader.at_end and len(runs) < 8:
            player, first, size = reader.take(_RUN.format)
            runs.append(Run(player, first, reader.read(size)))
        if not reader.at_end or not nonce:
            raise ValueError(_BAD_LENGTHS)
        players = frozenset(player for player in range(8) if gone >> player & 1)
        return cls(
            sender, nonce, to_nonce, stamp, echo if flags & _HAS_ECHO else None, made, guessing, players,
            bool(flags & _CLOSED), check, hello, acks, runs,
        )  # fmt: skip


def body_of(packet: bytes) -> bytes:
    """Without the protocol's name and the CRC, which a Room has no need of. It begins with the sender's number."""
    return packet[len(_MAGIC) : -_CRC.size]


def with_frame(body: bytes) -> bytes:
    return _MAGIC + body + _CRC.pack(zlib.crc32(_MAGIC + body))


def _xor(data: bytes, other: bytes) -> bytes:
    return (int.from_bytes(data, "little") ^ int.from_bytes(other[: len(data)], "little")).to_bytes(len(data), "little")
