"""What two peers must agree on before they play. Bindings are not part of it, so a rebind never matters.

`handshake` holds the protocol's version and the map's terms. A session sends it inside a Hello, which adds what only a
session knows: the game's own version, the tick rate and the seed.
"""

from __future__ import annotations

import json
import math
import struct
import zlib

from floptle_arcade.errors import brief
from floptle_arcade.maps.entries import Motion
from floptle_arcade.maps.input_map import InputMap, entries_of
from floptle_arcade.maps.translation import gettext_noop
from floptle_arcade.netplay.wire import ByteReader

PROTOCOL = 3  # in the handshake and in every packet. Raise it when an older peer could not read what we send

_MAX_BYTES = 1 << 20
_MAX_NAME_BYTES = 2000  # names only make a better message, so a huge map goes without
_MAX_HELLO_MAP_BYTES = 600  # likewise: the digest decides, and a packet has little room
_MAX_VERSION_BYTES = 64
_HELLO = "<IQdB"  # a digest of the map's terms, the seed, the tick's length, and the size of the game's version
_NOT_A_HANDSHAKE = "These bytes are not a handshake."


class HandshakeError(ValueError):
    """The two games cannot play together. The message names what differs."""


class MismatchError(HandshakeError):
    """With words for the player too, as a text to translate and its blanks."""

    def __init__(self, message: str, text: str, **blanks: object) -> None:
        super().__init__(message)
        self.text, self.blanks = text, blanks


def handshake(input_map: InputMap) -> bytes:
    """The bytes to send to a peer, for their `check_handshake`."""
    return zlib.compress(json.dumps(_terms(input_map)).encode())


def check_handshake(data: bytes, input_map: InputMap) -> None:
    """Raises HandshakeError if the peer's map differs, and plain ValueError if the bytes are no handshake."""
    mine = _terms(input_map)
    try:
        theirs = json.loads(zlib.decompressobj().decompress(data, _MAX_BYTES))
        version = theirs["version"]
        if version == PROTOCOL and any(type(theirs[term]) is not type(mine[term]) for term in mine):
            raise TypeError
    except (zlib.error, ValueError, KeyError, TypeError, RecursionError):
        raise ValueError(_NOT_A_HANDSHAKE) from None
    if version != PROTOCOL:
        raise HandshakeError(f"The wire version differs: {PROTOCOL} here, {brief(version)} there.")
    problems = [
        f"{term} is {mine[term]!r} here and {brief(theirs[term])} there"
        for term in ("players", "motion_axis")
        if mine[term] != theirs[term]
    ]
    if theirs["hash"] != mine["hash"]:
        problems.append(f"the hash of the actions and axes differs{_odd_names(mine['names'], theirs['names'])}")
    own, other = mine["motions"], theirs["motions"]
    assert isinstance(own, dict)
    if differing := [brief(name) for name in {**own, **other} if own.get(name) != other.get(name)]:
        problems.append(f"these motions differ: {', '.join(differing[:8])}")
    if problems:
        raise HandshakeError(f"The two games have different maps: {'; '.join(problems)}.")


class Hello:
    """A session's handshake, which goes in its packets until the peer has answered."""

    def __init__(self, input_map: InputMap, game_version: str) -> None:
        self.dt = 0.0  # until the first tick tells
        self.map, self._version = input_map, version_bytes(game_version)
        self._digest = zlib.crc32(json.dumps(_terms(input_map), sort_keys=True).encode())
        self._handshake = data if len(data := handshake(input_map)) <= _MAX_HELLO_MAP_BYTES else b""

    def to_bytes(self, seed: int = 0) -> bytes:
        return struct.pack(_HELLO, self._digest, seed, self.dt, len(self._version)) + self._version + self._handshake

    def read(self, data: bytes) -> tuple[int, float]:
        """Their seed and their tick's length. Raises HandshakeError if the two games cannot play together."""
        reader = ByteReader(data, _NOT_A_HANDSHAKE)
        digest, seed, dt, size = reader.take(_HELLO)
        version = reader.read(size)
        if not 0 <= dt < math.inf:
            raise ValueError(_NOT_A_HANDSHAKE)
        if version != self._version:
            here, there = (brief(each.decode(errors="replace")) for each in (self._version, version))
            text = gettext_noop("The game's version is {here} here and {there} there.")
            raise MismatchError(text.format(here=here, there=there), text, here=here, there=there)
        if digest != self._digest:
            text = gettext_noop("The two games have different input maps. You both need the same version.")
            try:
                if theirs := reader.rest():
                    check_handshake(theirs, self.map)
            except HandshakeError as error:
                raise MismatchError(str(error), text) from None
            raise MismatchError("The two games have different maps.", text)
        self.check_rate(dt)
        return seed, dt

    def check_rate(self, dt: float) -> None:
        if dt and self.dt and not math.isclose(dt, self.dt):
            here, there = f"{1 / self.dt:g}", f"{1 / dt:g}"
            text = gettext_noop("The tick rate is {here} a second here and {there} there.")
            raise MismatchError(text.format(here=here, there=there), text, here=here, there=there)


def version_bytes(game_version: str) -> bytes:
    if not isinstance(game_version, str) or len(game_version.encode()) > _MAX_VERSION_BYTES:
        raise ValueError(f"game_version must be text of at most 64 bytes, not {brief(game_version)}.")
    return game_version.encode()


def _terms(input_map: InputMap) -> dict[str, object]:
    names = [entry.name for entry in entries_of(input_map)]
    return {
        "version": PROTOCOL,
        "hash": input_map.hash(),
        "names": names if len(json.dumps(names)) <= _MAX_NAME_BYTES else [],
        "players": input_map.players,
        "motion_axis": input_map.motion_axis or "Move",
        "motions": {motion.name: _motion_terms(motion) for motion in input_map.motions},
    }


def _motion_terms(motion: Motion) -> list[object]:
    steps = [step if isinstance(step, int) else list(step) for step in motion.dirs]
    return [
        steps, motion.window, motion.charge, motion.strict, motion.diagonal_charge,
        motion.max_hold, motion.any_order, motion.from_walk,
    ]  # fmt: skip


def _odd_names(mine: object, theirs: list[object]) -> str:
    if not (isinstance(mine, list) and mine and theirs):
        return ""
    odd = [f"{brief(name)} is only here" for name in mine if name not in theirs]
    odd += [f"{brief(name)} is only there" for name in theirs[:500] if name not in mine]
    return f" ({', '.join(odd[:8]) or 'the same names, in another order or of another kind'})"
