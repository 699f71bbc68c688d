"""The packets of a session. docs/contributing/protocol.md has the layout."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from floptle_arcade.maps.translation import gettext_noop
from floptle_arcade.netplay.handshake import PROTOCOL
from floptle_arcade.netplay.signing import SIGNATURE_BYTES, sign, verify
from floptle_arcade.netplay.wire import ByteReader

MOST_BYTES = 1200 - SIGNATURE_BYTES

_MAGIC = b"FLA%d" % PROTOCOL
_HEADER = struct.Struct("<4sBIIBBBHHIb")
_ADDRESSING = struct.Struct("<4sBII")  # how the header begins
_CHECK, _ACK, _RUN = struct.Struct("<IQ"), struct.Struct("<BIB"), struct.Struct("<BIH")
_LENGTH, _CRC = struct.Struct("<H"), struct.Struct("<I")
_HAS_ECHO, _HAS_CHECK, _HAS_HELLO, _STATUS_SHIFT = 1, 2, 4, 3
_MOST_UNPACKED, _MOST_INPUTS = 2**18, 256
_BAD_LENGTHS = "The packet's lengths do not add up."


class SessionStatus(Enum):
    """Where a session stands. All but the first two are final, and `problem` then says why."""

    CONNECTING = "Connecting"
    RUNNING = "Running"
    REFUSED = "Refused"
    DESYNCED = "Desynced"
    TIMED_OUT = "TimedOut"
    CLOSED = "Closed"


_ENDINGS = (None, SessionStatus.CLOSED, SessionStatus.TIMED_OUT, SessionStatus.DESYNCED, SessionStatus.REFUSED)


class UnverifiedError(ValueError):
    """A packet of another protocol or code. Anyone could have sent it."""

    def __init__(self, problem: str, sender: int) -> None:
        super().__init__(problem)
        self.sender = sender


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
    ending: SessionStatus | None = None  # the sender's, once it is final
    check: tuple[int, int] | None = None  # a tick, and the checksum of the state before it
    hello: bytes = b""
    acks: Sequence[Ack] = ()
    runs: Sequence[Run] = ()

    def to_bytes(self, key: bytes | None = None) -> bytes:
        flags = _HAS_ECHO * (self.echo is not None) | _HAS_CHECK * bool(self.check) | _HAS_HELLO * bool(self.hello)
        gone = sum(1 << player for player in self.gone)
        body = _HEADER.pack(
            _MAGIC, self.sender, self.nonce, self.to_nonce, flags | _ENDINGS.index(self.ending) << _STATUS_SHIFT, gone,
            len(self.acks), self.stamp, self.echo or 0, self.made, max(-128, min(127, self.guessing)),
        )  # fmt: skip
        body += _CHECK.pack(*self.check) if self.check else b""
        body += _LENGTH.pack(len(self.hello)) + self.hello if self.hello else b""
        body += b"".join(_ACK.pack(*ack) for ack in self.acks)
        body += b"".join(_RUN.pack(run.player, run.first, len(run.packed)) + run.packed for run in self.runs)
        return sign(key, _with_crc(body)) if key else _with_crc(body)

    @classmethod
    def from_bytes(cls, data: bytes, key: bytes | None = None) -> Packet:
        """Raises UnverifiedError for a sound packet of another protocol or code, and ValueError for anything else."""
        reader = ByteReader(_checked_body(data, key), _BAD_LENGTHS)
        _, sender, nonce, to_nonce, flags, gone, ack_count, stamp, echo, made, guessing = reader.take(_HEADER.format)
        check = reader.take(_CHECK.format) if flags & _HAS_CHECK else None
        hello = reader.read(*reader.take(_LENGTH.format)) if flags & _HAS_HELLO else b""
        acks, runs = [Ack(*reader.take(_ACK.format)) for _ in range(ack_count)], list[Run]()
        while not reader.at_end and len(runs) < 8:
            player, first, size = reader.take(_RUN.format)
            runs.append(Run(player, first, reader.read(size)))
        if not reader.at_end or not nonce or flags >> _STATUS_SHIFT >= len(_ENDINGS):
            raise ValueError(_BAD_LENGTHS)
        players = frozenset(player for player in range(8) if gone >> player & 1)
        return cls(
            sender, nonce, to_nonce, stamp, echo if flags & _HAS_ECHO else None, made, guessing, players,
            _ENDINGS[flags >> _STATUS_SHIFT], check, hello, acks, runs,
        )  # fmt: skip


def body_of(packet: bytes) -> bytes:
    """Without the protocol's name, the sender, the nonces and the CRC. A Room's channel does the work of all four."""
    return packet[_ADDRESSING.size : -_CRC.size]


def with_frame(body: bytes, sender: int, receiver: int) -> bytes:
    """In a Room, a player's nonce is their number."""
    return _with_crc(_ADDRESSING.pack(_MAGIC, sender, sender, receiver) + body)


def _with_crc(body: bytes) -> bytes:
    return body + _CRC.pack(zlib.crc32(body))


def _checked_body(data: bytes, key: bytes | None) -> bytes:
    is_signed = data != _with_crc(data[: -_CRC.size])
    body = data[: -_CRC.size - SIGNATURE_BYTES * is_signed]
    if len(body) < _HEADER.size or body[:3] != _MAGIC[:3] or not data.startswith(_with_crc(body)):
        raise ValueError("Not a packet of this protocol.")
    if body[:4] != _MAGIC:
        age, theirs = "an older" if body[:4] < _MAGIC else "a later", body[:4].decode("ascii", "replace")
        problem = f"The other game speaks {age} protocol ({theirs}, not FLA{PROTOCOL}). Both need the same version."
        raise UnverifiedError(problem, body[4])
    if verify(key, data) is None if key else is_signed:
        raise UnverifiedError(gettext_noop("That is not the host's code."), body[4])
    return body


def _xor(data: bytes, other: bytes) -> bytes:
    return (int.from_bytes(data, "little") ^ int.from_bytes(other[: len(data)], "little")).to_bytes(len(data), "little")
