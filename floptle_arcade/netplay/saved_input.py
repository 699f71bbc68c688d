"""What one player's tick readers remember, as bytes. docs/contributing/formats.md has the layout."""

from __future__ import annotations

import functools
import itertools
import json
import struct
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs
import cattrs

from floptle_arcade.netplay.wire import NetInput, WireLayout, unpack
from floptle_arcade.state.domain import SECOND
from floptle_arcade.state.engine import Engine
from floptle_arcade.state.fighting import History
from floptle_arcade.state.reader import Presses, Push, ReaderState

_VERSION = 1
_MAX_BYTES = 2**18  # bytes, both packed and unpacked

_HEAD = struct.Struct("<BIQ16sd")
_GAPS = ""  # the key of a list of times. No name in a map is empty
# History's and Presses' fields, which are stored by their place. Saved bytes have a checksum of these very words.
_FIELDS = [
    ["runs", "facing", "motions_from", "consumed", "consumed_releases", "charges_from", "freezes", "skipped"],
    ["starts", "count", "cancelled", "untoggled", "last_pass", "last_release", "recent"],
]


class _SavedTime(NamedTuple):
    passes: int
    now: int
    dt: float

    @property
    def step(self) -> int:
        return int(self.dt * SECOND)


@attrs.define
class _SavedReader:
    sample: str  # a NetInput, in hex
    presses: dict[str, Presses]
    pushes: list[tuple[str, int, int, int | None, int, float, int]]  # an axis, a component, and its Push
    already_pushed: dict[str, tuple[float, float]]


@attrs.define
class _SavedPlayer:
    history: History
    unscoped: _SavedReader
    scoped: list[tuple[str, list[str], _SavedReader]]  # a context, and the names that it sees
    heard: list[list[str]]  # for each listening node, the presses that it has been given


def save_input(engine: Engine, player: int, heard: Sequence[Sequence[str]]) -> bytes:
    player_state, layout = engine.player_state(player), WireLayout.of(engine.map)
    history, unscoped, scoped = player_state.save()
    record = _SavedPlayer(
        history,
        _reader_of(unscoped, layout),
        [(name, sorted(scoped[name].visible or ()), _reader_of(scoped[name], layout)) for name in sorted(scoped)],
        [[action for action in each if action in layout.actions] for each in heard],
    )
    clock = _SavedTime(engine.tick.passes, engine.tick.now, engine.tick.dt)
    plain = _with_gaps(_converter().unstructure(record), clock)
    text = json.dumps(plain, separators=(",", ":"), sort_keys=True).encode()
    if len(text) > _MAX_BYTES:
        raise ValueError(f"This player's input state is over {_MAX_BYTES} bytes. Use a map with fewer actions.")
    data = _HEAD.pack(_VERSION, _fingerprint(layout), clock.passes, clock.now.to_bytes(16, "little"), clock.dt)
    data += zlib.compress(text, 9)
    return data + zlib.crc32(data).to_bytes(4, "little")


def load_input(engine: Engine, player: int, data: bytes) -> tuple[list[list[str]], bool]:
    """Gives what the nodes have heard, and whether the clock moved. Nothing changes unless the bytes are sound."""
    player_state, layout = engine.player_state(player), WireLayout.of(engine.map)
    clock, packed = _open(memoryview(data), layout)
    try:
        record = _converter().structure(_inflate(packed, clock), _SavedPlayer)
        _check(record, layout)
        unscoped = _state_of(record.unscoped, None, engine)
        scoped = {name: _state_of(reader, frozenset(sight), engine) for name, sight, reader in record.scoped}
    except Exception as error:  # cattrs lets through whatever a conversion raises
        raise ValueError("The input state is damaged: save_input() cannot have written it.") from error
    moved = _set_clock(engine, clock)
    player_state.load((record.history, unscoped, scoped))
    engine.tick.inbox.busy = True
    return record.heard, moved


def _set_clock(engine: Engine, clock: _SavedTime) -> bool:
    """Players share the clock. What they remember by the old one could lie in the future, so it is forgotten."""
    tick = engine.tick
    before = tick.passes
    if (before, tick.now, tick.dt) == clock:
        return False
    tick.passes, tick.now = clock.passes, clock.now
    tick.set_dt(clock.dt)
    for state in engine.player_states:
        facing = state.history.facing
        state.load(None)
        state.history.facing = facing
    if engine.bots.in_use:
        engine.bots.load(engine.bots.as_if_new(), before)
    return True


def _open(data: memoryview, layout: WireLayout) -> tuple[_SavedTime, memoryview]:
    if not _HEAD.size + 4 < len(data) <= _MAX_BYTES or zlib.crc32(data[:-4]) != int.from_bytes(data[-4:], "little"):
        raise ValueError("The input state is damaged or cut short. Pass all the bytes that save_input() gave.")
    version, fingerprint, passes, now, dt = _HEAD.unpack_from(data)
    if version != _VERSION:
        raise ValueError(f"The input state has version {version}, and this library reads version {_VERSION}.")
    if fingerprint != _fingerprint(layout):
        raise ValueError("The input state was made with another map, or another release of floptle-arcade.")
    clock = _SavedTime(passes, int.from_bytes(now, "little"), dt)
    if not (passes < 2**48 and clock.now < 2**48 * SECOND and 0 <= dt < 2**32):
        raise ValueError("The input state is damaged: its clock is out of range.")
    return clock, data[_HEAD.size : -4]


def _fingerprint(layout: WireLayout) -> int:
    return zlib.crc32(json.dumps([layout.actions, layout.axes, _FIELDS]).encode())


def _reader_of(state: ReaderState, layout: WireLayout) -> _SavedReader:
    pushes = [(*key, *push) for key, push in sorted(state.pushes.items())]
    return _SavedReader(
        NetInput(state.sample, layout).to_bytes().hex(), state.presses, pushes, dict(state.already_pushed)
    )


def _state_of(reader: _SavedReader, sight: frozenset[str] | None, engine: Engine) -> ReaderState:
    sample = unpack(NetInput.from_bytes(bytes.fromhex(reader.sample), engine.map), WireLayout.of(engine.map))
    pushes = {each[:2]: Push(*each[2:]) for each in reader.pushes}
    # What the gestures take for granted.
    _require(all(reader.presses[name].starts for name in (*sample.held, *sample.presses)))
    _require(
        all(each.cancelled >= 0 and 0 <= min(each.count, 2) <= len(each.starts) for each in reader.presses.values())
    )
    _require(all(push.sign in (1, -1) for push in pushes.values()))
    return ReaderState(
        engine.tick, sample, sight, pushes=pushes, presses=reader.presses, already_pushed=reader.already_pushed
    )


def _check(record: _SavedPlayer, layout: WireLayout) -> None:
    history = record.history
    _require(history.facing in (1, -1) and bool(history.runs) and all(1 <= run[0] <= 9 for run in history.runs))
    _require(set(itertools.chain(*record.heard)) <= set(layout.actions))


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("A value is out of range.")


def _with_gaps(plain: Any, clock: _SavedTime) -> Any:
    """A time takes twenty digits. The number of ticks from it to the next takes one or two."""
    if isinstance(plain, dict):
        return {key: _with_gaps(each, clock) for key, each in plain.items()}
    if not isinstance(plain, list | tuple):
        return plain
    step = clock.step
    if plain and step and all(type(each) is int and (clock.now - each) % step == 0 for each in plain):
        return {_GAPS: [(later - earlier) // step for later, earlier in itertools.pairwise([clock.now, *plain[::-1]])]}
    return [_with_gaps(each, clock) for each in plain]


def _inflate(packed: memoryview, clock: _SavedTime) -> Any:
    def without_gaps(plain: dict[str, Any]) -> Any:
        if _GAPS not in plain:
            return plain
        ticks_ago = itertools.accumulate(_exactly(gap, int) for gap in plain[_GAPS])
        return [clock.now - ticks * clock.step for ticks in ticks_ago][::-1]

    inflater = zlib.decompressobj()
    text = inflater.decompress(packed, _MAX_BYTES + 1)
    _require(inflater.eof and not inflater.unused_data)
    return json.loads(text.decode("ascii"), object_hook=without_gaps)


def _exactly(value: Any, kind: type) -> Any:
    _require(type(value) is kind or (kind is float and type(value) is int))
    _require(kind is str or abs(value) < 2**120)  # NaN fails this too
    return value


@functools.cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(
        unstruct_strat=cattrs.UnstructureStrategy.AS_TUPLE,
        unstruct_collection_overrides={set: sorted, frozenset: sorted},
        detailed_validation=False,
    )
    for kind in (int, float, bool, str):
        converter.register_structure_hook(kind, _exactly)
    for each in (History, Presses, _SavedReader, _SavedPlayer):
        attrs.resolve_types(each)
    return converter
