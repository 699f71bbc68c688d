"""Compares states, for a sync test and for a Match's checksums.

A game's objects change in place, and may not support `==` or `deepcopy`. So what is compared is a dump: a tree of plain
values that later changes cannot reach, in which the first difference has a path that a person can read.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

import attrs

from floptle_arcade.errors import brief
from floptle_arcade.nodes.saving import MISSING, PLAIN
from floptle_arcade.nodes.tree.node import InputNode

N = TypeVar("N")

Parts = Callable[[Any], Mapping[str, object] | None]  # None for what is not looked into


@attrs.define(eq=False, repr=False)
class Compound:
    """An object that has parts. Each is under its step of a path, such as ".x" or "[0]"."""

    kind: str
    parts: dict[str, Any] = attrs.Factory(dict)

    def __repr__(self) -> str:
        return f"a {self.kind}"


@attrs.frozen(repr=False)
class Summary:
    text: str

    def __repr__(self) -> str:
        return self.text


class Difference(NamedTuple):
    path: str
    first: object
    second: object

    def __str__(self) -> str:
        return f"{self.path} was {brief(self.first)}, and then {brief(self.second)}"


def whole(value: object) -> object:
    """What stands for something that is not looked into: itself, if it is a value such as a date."""
    is_a_value = type(value).__eq__ is not object.__eq__ and isinstance(value, Hashable) and not callable(value)
    return value if is_a_value and not isinstance(value, InputNode) else Summary(f"a {type(value).__name__}")


def dump(value: object, parts_of: Parts, stand_in: Callable[[Any], object] = whole) -> object:
    compounds: dict[int, tuple[object, Compound]] = {}  # holds each object, so that its id is not used again
    waiting: list[tuple[Compound, Mapping[str, object]]] = []

    def copy(each: Any) -> object:
        if isinstance(each, PLAIN) or each is MISSING:
            return each
        if id(each) not in compounds:
            if (parts := parts_of(each)) is None:
                return stand_in(each)
            compounds[id(each)] = each, Compound(type(each).__name__)
            waiting.append((compounds[id(each)][1], parts))
        return compounds[id(each)][1]

    top = copy(value)
    while waiting:
        compound, parts = waiting.pop()
        compound.parts = {step: copy(part) for step, part in parts.items()}
    return top


def difference(path: str, first: object, second: object) -> Difference | None:
    waiting, compared = [(path, first, second)], set()
    while waiting:
        path, one, other = waiting.pop()
        if not (isinstance(one, Compound) and isinstance(other, Compound) and one.kind == other.kind):
            if one != other and (one == one or other == other):  # NaN is the same as NaN here
                return Difference(path, one, other)
        elif (one, other) not in compared:
            compared.add((one, other))
            for step in reversed(one.parts | other.parts):
                pair = one.parts.get(step, MISSING), other.parts.get(step, MISSING)
                if pair[0] is not pair[1]:
                    waiting.append((path + step, *pair))
    return None


def named(root: N, path: str, children: Callable[[N], Iterable[tuple[str, N]]]) -> Iterator[tuple[str, N]]:
    """Each node under a path such as "Arena/Fighter[1]". `children` gives each child with the name of its class."""
    waiting = [(path, root)]
    while waiting:
        path, node = waiting.pop()
        yield path, node
        counts: dict[str, int] = {}
        found = []
        for kind, child in children(node):
            index = counts[kind] = counts.get(kind, -1) + 1
            found.append((f"{path}/{kind}".lstrip("/") + (f"[{index}]" if index else ""), child))
        waiting += reversed(found)
