"""A Match's state as a table of paths and values, which is the same text on every machine that agrees.

Machines send each other only its checksum. When those differ, they exchange the tables, to name what went wrong.
"""

from __future__ import annotations

import dis
import functools
import json
import struct
import types
import zlib
from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from typing import Any

from floptle_arcade.nodes.comparing import Difference, Summary, named
from floptle_arcade.nodes.saving import MISSING, PLAIN, SavedObjects
from floptle_arcade.nodes.signals import Signal
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.tree import NodeState

Table = dict[str, str]

_SINGLE = struct.Struct("<f")
_PIECE = struct.Struct("<IBB")  # the tick, which piece, and of how many
_PIECE_BYTES, _PIECES_A_TICK, _MOST_TABLE_BYTES = 990, 8, 16 << 20
_PATIENCE = 2.0  # seconds


def table_of(
    top: NodeState, children: Mapping[NodeState, Sequence[NodeState]], values: SavedObjects, for_show: Collection[str]
) -> Table:
    """Of the nodes as they then were. Attributes in `for_show`, or that a node's `on_draw` sets, are left out."""
    nodes = list(
        named(top, type(top.node).__name__, lambda state: ((type(c.node).__name__, c) for c in children.get(state, ())))
    )
    seen, table = {id(state.node): (path, state.node) for path, state in nodes}, Table()
    for path, state in nodes:
        table[f"{path}.children"] = " ".join(type(each.node).__name__ for each in children.get(state, ()))
        skipped = {"input", *for_show, *_set_while_drawing(type(state.node))}
        parts = values.parts(state.node) or {}
        waiting: list[tuple[str, Any]] = [
            (path + step, parts[step])
            for step in sorted(parts, reverse=True)
            if step[1:] not in skipped and not step.startswith("._node")
        ]
        while waiting:
            where, value = waiting.pop()
            if isinstance(value, PLAIN) or value is MISSING:
                table[where] = _text(value)
            elif id(value) in seen:
                table[where] = seen[id(value)][0]
            elif isinstance(value, Signal):
                pass  # one may have been made for a local listener
            elif (inner := _parts(value, values)) is None:
                table[where] = f"a {type(value).__name__}"
            else:
                if not isinstance(value, tuple | frozenset):  # equal ones may or may not be one object
                    seen[id(value)] = where, value
                waiting += [(where + step, inner[step]) for step in sorted(inner, reverse=True)]
    return table


def checksum_of(table: Table) -> int:
    return zlib.crc32("\n".join([*table, *table.values()]).encode(errors="replace"))


def first_difference(one: Table, other: Table) -> Difference | None:
    """A node that only one side has is told of by its parent, which comes before it."""
    paths = (path for path in one | other if one.get(path) != other.get(path))
    if (path := next(paths, None)) is None:
        return None
    return Difference(path, *(Summary(table.get(path, "missing") or "none") for table in (one, other)))


@functools.cache
def attributes_set_by(code: types.CodeType) -> frozenset[str]:
    return frozenset(each.argval for each in dis.get_instructions(code) if each.opname == "STORE_ATTR")


@functools.cache
def _set_while_drawing(kind: type) -> frozenset[str]:
    """Read from its code, so that it is the same on a machine that has not drawn yet."""
    found, waiting, seen = set[str](), ["on_draw"], set[str]()
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            member = getattr(kind, name, None)
            if isinstance(member, functools.cached_property):
                found.add(name)
            elif (isinstance(member, types.FunctionType) and not hasattr(InputNode, name)) or name == "on_draw":
                found |= attributes_set_by(member.__code__)  # type: ignore[union-attr]
                waiting += member.__code__.co_names  # type: ignore[union-attr]
    return frozenset(found)


def _parts(value: Any, values: SavedObjects) -> Mapping[str, object] | None:
    if isinstance(value, InputNode):  # a local one, or one in no tree
        return None
    if isinstance(value, tuple | list) and values.parts(value) is None:  # a Vec2, or an array's row
        return {f"[{index}]": each for index, each in enumerate(value)}
    return values.parts(value)


def _text(value: object) -> str:
    """Systems differ in the last digit of a sine, which is no reason to end a match."""
    if isinstance(value, Enum):
        return f"{type(value).__name__}({value.name or value.value})"
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 2**24:
        return f"{_SINGLE.unpack(_SINGLE.pack(round(value, 9)))[0] + 0.0:.9g}"
    return repr(value)


class TableExchange:
    """After a desync. The table goes round in pieces until time is up, since any of them may be lost."""

    def __init__(self, tick: int, table: Table) -> None:
        self.found: tuple[int, Difference] | None = None  # with the player whose table differs
        self._tick, self._table, self._seconds = tick, table, 0.0
        data = zlib.compress(json.dumps(table).encode())
        pieces = [data[start : start + _PIECE_BYTES] for start in range(0, len(data), _PIECE_BYTES)][:255]
        self._pieces = [_PIECE.pack(tick, index, len(pieces)) + piece for index, piece in enumerate(pieces)]
        self._heard: dict[int, dict[int, bytes]] = {}

    @property
    def is_over(self) -> bool:
        return self._seconds > _PATIENCE

    def to_send(self, dt: float) -> list[bytes]:
        self._seconds += dt
        due = self._pieces[:_PIECES_A_TICK]
        self._pieces = self._pieces[_PIECES_A_TICK:] + due
        return due

    def hear(self, player: int, post: bytes) -> None:
        if self.found or len(post) < _PIECE.size:
            return
        tick, index, count = _PIECE.unpack_from(post)
        pieces = self._heard.setdefault(player, {})
        if tick == self._tick and index < count and index not in pieces:
            pieces[index] = post[_PIECE.size :]
            if len(pieces) == count and (found := first_difference(self._table, _read(pieces) or self._table)):
                self.found = player, found


def _read(pieces: Mapping[int, bytes]) -> Table | None:
    try:
        data = b"".join(pieces[index] for index in sorted(pieces))
        table = json.loads(zlib.decompressobj().decompress(data, _MOST_TABLE_BYTES))
        return {str(path): str(value) for path, value in table.items()}
    except (zlib.error, ValueError, AttributeError, RecursionError):
        return None
