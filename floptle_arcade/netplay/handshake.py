"""What two peers must agree on before they play. Bindings are not part of it, so a rebind never matters.

`handshake` holds the protocol's version and the map's terms. A session sends it inside a Hello, which adds what only a
session knows: the game's own version, the tick rate, how many play, and the state that they start from.
"""

from __future__ import annotations

import json
import math
import struct
import zlib
from typing import NamedTuple

from floptle_arcade.errors import brief
from floptle_arcade.maps.entries import Motion
from floptle_arcade.maps.input_map import InputMap, entries_of
from floptle_arcade.maps.translation import gettext_noop
from floptle_arcade.netplay.wire import ByteReader

PROTOCOL = 4  # in the handshake and in every packet. Raise it when an older peer could not read what we send

_MAX_BYTES = 1 << 20
_MAX_NAME_BYTES = 2000  # names only make a better message, so a huge map goes without
_MAX_HELLO_MAP_BYTES = 600  # likewise: the digest decides, and a packet has little room
_MAX_HELLO_MAP_TEXT = 1 << 14  # unpacked, since anyone can send a hello
_MAX_VERSION_BYTES = 64
_HELLO = "<IdBBQHB"  # a digest of the map's terms, the tick's length, players, a StartState, the version's size
_NOT_A_HANDSHAKE = "These bytes are not a handshake."


class HandshakeError(ValueError):
    """The two games cannot play together. The message names what differs."""


class MismatchError(HandshakeError):
    """With words for the player too, as a text to translate and its blanks."""

    def __init__(self, message: str, text: str, **blanks: object) -> None:
        super().__init__(message)
        self.text, self.blanks = text, blanks


class StartState(NamedTuple):
    """What must be the same everywhere before the first tick. Of two, the lesser counts, and so player 1's."""

    origin: int = 0  # the player who chose it, or 0 once anyone has started with it, so that it cannot change again
    seed: int = 0
    facings: tuple[int, ...] = ()


def handshake(input_map: InputMap) -> bytes:
    """The bytes to send to a peer, for their `check_handshake`."""
    return zlib.compress(json.dumps(_terms(input_map)).encode())


def check_handshake(data: bytes, input_map: InputMap) -> None:
    """Raises HandshakeError if the peer's map differs, and plain ValueError if the bytes are no handshake."""
    _compare(data, input_map, _MAX_BYTES)


def _compare(data: bytes, input_map: InputMap, most_bytes: int) -> None:
    mine = _terms(input_map)
    try:
        theirs = json.loads(zlib.decompressobj().decompress(data, most_bytes))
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

    def __init__(self, input_map: InputMap, game_version: str, players: int = 0) -> None:
        self._players = players  # 0 fits any number
        self.dt = 0.0  # until the first tick tells
        self.map, self._version = input_map, version_bytes(game_version)
        self._digest = zlib.crc32(json.dumps(_terms(input_map), sort_keys=True).encode())
        self._handshake = data if len(data := handshake(input_map)) <= _MAX_HELLO_MAP_BYTES else b""

    def to_bytes(self, start: StartState | None = None, with_terms: bool = True) -> bytes:
        """The map's terms are only for saying what differs."""
        origin, seed, facings = start or StartState()
        turned = sum(1 << index for index, facing in enumerate(facings) if facing < 0)
        head = struct.pack(_HELLO, self._digest, self.dt, self._players, origin, seed, turned, len(self._version))
        return head + self._version + self._handshake * with_terms

    def read(self, data: bytes) -> tuple[StartState, float]:
        """With their tick's length. Raises HandshakeError if the two games cannot play together."""
        reader = ByteReader(data, _NOT_A_HANDSHAKE)
        digest, dt, players, origin, seed, turned, size = reader.take(_HELLO)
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
                _compare(reader.rest(), self.map, _MAX_HELLO_MAP_TEXT)
            except HandshakeError as error:
                raise MismatchError(str(error), text) from None
            except ValueError:  # the terms were left out, or are too large
                pass
            raise MismatchError("The two games have different maps.", text)
        if players and self._players and players != self._players:
            text = gettext_noop("The match is for {here} players here and {there} there.")
            raise MismatchError(text.format(here=self._players, there=players), text, here=self._players, there=players)
        self.check_rate(dt)
        facings = tuple(-1 if turned >> index & 1 else 1 for index in range(self.map.players))
        return StartState(origin, seed, facings), dt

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
