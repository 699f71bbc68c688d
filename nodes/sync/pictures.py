"""Pictures of a game's objects: copies that later changes cannot reach, and the first place where two differ."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Collection, Hashable, Iterator, Mapping
from enum import Enum
from types import MemberDescriptorType, ModuleType
from typing import Any, NamedTuple

import arcade
import attrs

from floptle_arcade.errors import brief
from floptle_arcade.nodes.tree.node import InputNode

_PLAIN = (int, float, complex, str, bytes, Enum, type(None))
_SPRITE = ("center_x", "center_y", "change_x", "change_y", "angle", "change_angle", "scale_x", "scale_y")
_LIBRARIES = ("arcade", "pyglet", "floptle_arcade")


@attrs.define(eq=False, repr=False)
class _Shape:
    """An object that has parts. Each is under its step of a path, such as ".x" or "[0]"."""

    kind: str
    parts: dict[str, Any] = attrs.Factory(dict)

    def __repr__(self) -> str:
        return f"a {self.kind}"


@attrs.frozen(repr=False)
class _Words:
    text: str

    def __repr__(self) -> str:
        return self.text


_MISSING = _Words("missing")


class Difference(NamedTuple):
    path: str
    first: object
    second: object

    def __str__(self) -> str:
        return f"{self.path} was {brief(self.first)}, and then {brief(self.second)}"


def picture(value: object, sprites: bool = False) -> object:
    """Without `sprites`, a sprite is only a reference, as a node always is: a saved state may list them."""
    shapes: dict[int, tuple[object, _Shape]] = {}  # holds each object, so that its id is not used again
    waiting: list[tuple[_Shape, Mapping[str, object]]] = []

    def copy(each: Any) -> object:
        if isinstance(each, _PLAIN):
            return each
        if id(each) not in shapes:
            if (parts := _parts(each, sprites)) is None:
                return _whole(each)
            shapes[id(each)] = each, _Shape(type(each).__name__)
            waiting.append((shapes[id(each)][1], parts))
        return shapes[id(each)][1]

    top = copy(value)
    while waiting:
        shape, parts = waiting.pop()
        shape.parts = {step: copy(part) for step, part in parts.items()}
    return top


def difference(path: str, first: object, second: object) -> Difference | None:
    waiting, compared = [(path, first, second)], set()
    while waiting:
        path, one, other = waiting.pop()
        if not (isinstance(one, _Shape) and isinstance(other, _Shape) and one.kind == other.kind):
            if one != other and (one == one or other == other):  # NaN is the same as NaN here
                return Difference(path, one, other)
        elif (one, other) not in compared:
            compared.add((one, other))
            for step in reversed(one.parts | other.parts):
                pair = one.parts.get(step, _MISSING), other.parts.get(step, _MISSING)
                if pair[0] is not pair[1]:
                    waiting.append((path + step, *pair))
    return None


def of_nodes(root: InputNode, ignore: Collection[str]) -> dict[str, object]:
    """Each attribute of each node, under a path such as "Arena/Fighter[1].health"."""
    pictures = {}
    for path, node in _named(root, ignore):
        kind = type(node).__name__
        defaults = {
            name: value
            for base in reversed(type(node).__mro__)
            if not _is_library(base)
            for name, value in vars(base).items()
            if isinstance(value, (*_PLAIN, tuple, list, dict, set)) and not name.startswith("__")
        }
        children = [type(child).__name__ for child in node.children if type(child).__name__ not in ignore]
        for name, value in (defaults | _attributes(node) | {"children": children}).items():
            if not (name.startswith("_node") or name == "input" or name in ignore or f"{kind}.{name}" in ignore):
                pictures[f"{path or kind}.{name}"] = picture(value, sprites=True)
    return pictures


def _named(root: InputNode, ignore: Collection[str]) -> Iterator[tuple[str, InputNode]]:
    """By place and not by identity, since `load` may make new nodes."""
    waiting = [("", root)]
    while waiting:
        path, node = waiting.pop()
        yield path, node
        counts: dict[str, int] = {}
        children = []
        for child in node.children:
            if (kind := type(child).__name__) not in ignore:
                index = counts[kind] = counts.get(kind, -1) + 1
                children.append((f"{path}/{kind}".lstrip("/") + (f"[{index}]" if index else ""), child))
        waiting += reversed(children)


def _parts(value: Any, sprites: bool) -> Mapping[str, object] | None:
    """None for what is not looked into."""
    if isinstance(value, InputNode | ModuleType | random.Random | type):
        return None
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return {f".{name}": each for name, each in zip(value._fields, value, strict=True)}
    if isinstance(value, Mapping):
        return {f"[{_key(key, index)}]": each for index, (key, each) in enumerate(value.items())}
    if isinstance(value, list | tuple | deque | bytearray | arcade.SpriteList):
        return {f"[{index}]": each for index, each in enumerate(value)}
    if isinstance(value, set | frozenset):
        return {f"{{{each!r}}}": _Words("there") for each in value if _is_plain(each)} | {".__len__()": len(value)}
    if hasattr(type(value), "tolist"):  # an array
        return {"": value.tolist()}
    if not sprites if isinstance(value, arcade.BasicSprite) else _is_library(type(value)):
        return None
    return {f".{name}": each for name, each in _attributes(value).items()} or None


def _attributes(value: object) -> dict[str, object]:
    slots = [
        name
        for base in type(value).__mro__
        if "__slots__" in vars(base) and not _is_library(base)
        for name, each in vars(base).items()
        if isinstance(each, MemberDescriptorType)
    ]
    names = (*_SPRITE, *slots) if isinstance(value, arcade.BasicSprite) else slots
    return {name: getattr(value, name, _MISSING) for name in names} | getattr(value, "__dict__", {})


def _whole(value: object) -> object:
    if isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
        return _Words(f"a Random in state {hash(value.getstate()) % 2**32:08x}")
    # Such as a Decimal or a date.
    is_a_value = type(value).__eq__ is not object.__eq__ and isinstance(value, Hashable) and not callable(value)
    return value if is_a_value and not isinstance(value, InputNode) else _Words(f"a {type(value).__name__}")


def _is_plain(value: object) -> bool:
    return all(map(_is_plain, value)) if isinstance(value, tuple) else isinstance(value, _PLAIN)


def _key(key: object, index: int) -> str:
    return repr(key) if _is_plain(key) else f"key {index}"


def _is_library(kind: type) -> bool:
    module = kind.__module__
    return module.partition(".")[0] in _LIBRARIES and not module.startswith("floptle_arcade.demos")
