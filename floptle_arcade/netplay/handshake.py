"""What two peers must agree on before they play. Bindings are not part of it, so a rebind never matters."""

from __future__ import annotations

import json
import zlib

from floptle_arcade.errors import brief
from floptle_arcade.maps.input_map import InputMap, entries_of
from floptle_arcade.netplay.wire import VERSION

_MAX_BYTES = 1 << 20
_MAX_NAME_BYTES = 2000  # names only make a better message, so a huge map goes without


class HandshakeError(ValueError):
    """The two games cannot play together. The message names what differs."""


def _terms(input_map: InputMap) -> dict[str, object]:
    motions = {}
    for motion in input_map.motions:
        steps = [step if isinstance(step, int) else list(step) for step in motion.dirs]
        extras = [motion.max_hold, motion.any_order] if motion.max_hold or motion.any_order else []
        extras += [motion.from_walk] if motion.from_walk else []
        motions[motion.name] = [steps, motion.window, motion.charge, motion.strict, motion.diagonal_charge, *extras]
    names = [entry.name for entry in entries_of(input_map)]
    return {
        "version": VERSION,
        "hash": input_map.hash(),
        "names": names if len(json.dumps(names)) <= _MAX_NAME_BYTES else [],
        "players": input_map.players,
        "motion_axis": input_map.motion_axis or "Move",
        "motions": motions,
    }


def handshake(input_map: InputMap) -> bytes:
    """The bytes to send to a peer, for their `check_handshake`."""
    return zlib.compress(json.dumps(_terms(input_map)).encode())


def check_handshake(data: bytes, input_map: InputMap) -> None:
    """Raises HandshakeError if the peer's map differs, and plain ValueError if the bytes are no handshake."""
    mine = _terms(input_map)
    try:
        theirs = json.loads(zlib.decompressobj().decompress(data, _MAX_BYTES))
        version = theirs["version"]
        if version in (1, VERSION) and any(type(theirs[term]) is not type(mine[term]) for term in mine):
            raise TypeError
    except (zlib.error, ValueError, KeyError, TypeError, RecursionError):
        raise ValueError("These bytes are not a handshake.") from None
    if version not in (1, VERSION):
        raise HandshakeError(f"The wire version differs: {VERSION} here, {brief(version)} there.")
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


def _odd_names(mine: object, theirs: list[object]) -> str:
    if not (isinstance(mine, list) and mine and theirs):
        return ""
    odd = [f"{brief(name)} is only here" for name in mine if name not in theirs]
    odd += [f"{brief(name)} is only there" for name in theirs[:500] if name not in mine]
    return f" ({', '.join(odd[:8]) or 'the same names, in another order or of another kind'})"
