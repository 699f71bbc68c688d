"""A session's handshake: the map's, and with it the game's own version, the tick rate and a seed."""

from __future__ import annotations

import json
import math
import struct
import zlib

from floptle_arcade.errors import brief
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.netplay.handshake import HandshakeError, check_handshake, handshake

_FIELDS = struct.Struct("<IQdB")
_MOST_VERSION_BYTES = 64
_MOST_MAP_BYTES = 600  # the map's own handshake only makes a better message, so a huge map goes without


class Hello:
    def __init__(self, input_map: InputMap, game_version: str) -> None:
        if not isinstance(game_version, str) or len(game_version.encode()) > _MOST_VERSION_BYTES:
            raise ValueError(f"game_version must be text of at most 64 bytes, not {brief(game_version)}.")
        self.dt = 0.0  # until the first tick tells
        self._map, self._version, terms = input_map, game_version.encode(), handshake(input_map)
        self._digest = zlib.crc32(json.dumps(json.loads(zlib.decompress(terms)), sort_keys=True).encode())
        self._terms = terms if len(terms) <= _MOST_MAP_BYTES else b""

    def to_bytes(self, seed: int) -> bytes:
        return _FIELDS.pack(self._digest, seed, self.dt, len(self._version)) + self._version + self._terms

    def read(self, data: bytes) -> tuple[int, float]:
        """Their seed and their tick's length. Raises HandshakeError if the two games cannot play together."""
        if len(data) < _FIELDS.size:
            raise ValueError("These bytes are not a handshake.")
        digest, seed, dt, size = _FIELDS.unpack_from(data)
        version, terms = data[_FIELDS.size :][:size], data[_FIELDS.size + size :]
        if not 0 <= dt < math.inf:
            raise ValueError("These bytes are not a handshake.")
        if version != self._version:
            here, there = (brief(each.decode(errors="replace")) for each in (self._version, version))
            raise HandshakeError(f"The game's version is {here} here and {there} there.")
        if digest != self._digest:
            if terms:
                check_handshake(terms, self._map)
            raise HandshakeError("The two games have different maps.")
        self.check_rate(dt)
        return seed, dt

    def check_rate(self, dt: float) -> None:
        if dt and self.dt and not math.isclose(dt, self.dt):
            raise HandshakeError(f"The tick rate is {1 / self.dt:g} a second here and {1 / dt:g} there.")
