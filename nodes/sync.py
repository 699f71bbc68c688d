"""SyncTest: it runs each tick, goes back, runs it again, and compares.

A game's objects change in place, and may not support `==` or `deepcopy`. So what is compared is a dump: a tree of plain
values that later changes cannot reach, in which the first difference has a path that a person can read.
"""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from types import MemberDescriptorType, ModuleType
from typing import Any, Generic, NamedTuple, TypeVar

import arcade
import attrs

from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.root import Root
from floptle_arcade.system import InputSystem, parts_of

S = TypeVar("S")

_PLAIN = (int, float, complex, str, bytes, Enum, type(None))
_SPRITE = ("center_x", "center_y", "change_x", "change_y", "angle", "change_angle", "scale_x", "scale_y")
_LIBRARIES = ("arcade", "pyglet", "floptle_arcade")

_OUTSIDE = "The state changed between two ticks", "Change it only in ticks: a rollback undoes anything else."
_LIVE = "A tick changed what save() had returned", "Return a copy, such as copy.deepcopy(state)."
_KEPT = "A tick changed what load() was given", "Keep a copy of it, such as copy.deepcopy(saved)."
_NOT_LOADED = "load() did not put back what save() gave", "Set all of it in load()."
_RANDOM = "A tick drew from the random module", "Give the game its own random.Random, and save its getstate()."
_UNSAVED = "A rollback changed a node", "Save and load it. If it is only for show, name it in ignore."
_DIFFERS = "The same tick ran differently", "It depends on something that is not saved, such as a global or the time."
_CHECKSUM = "Equal states gave different checksums", "Work it out from values only, not from id() or a default repr."


class SyncError(AssertionError):
    """A SyncTest found a fault. `tick` counts from 1, and `path` leads to the value that differs."""

    def __init__(self, message: str, tick: int = 0, path: str = "") -> None:
        super().__init__(message)
        self.tick = tick
        self.path = path


class _StateDump(NamedTuple):
    state: object
    nodes: dict[str, object]
    random: object
    checksum: int | None


@attrs.define
class _CheckedTick(Generic[S]):
    dt: float
    inputs: list[NetInput]
    snapshot: object
    saved: S
    before: _StateDump
    after: _StateDump


class SyncTest(Generic[S]):
    """Rolls back on every tick, with no network. In `tick_inputs`, return `advance(dt, local)`.

    `save`, `load`, `step` and `checksum` are those of a RollbackSession. If `step` is a View's `step_tick`, or `view`
    is given, the attributes of its nodes are compared too, but for those in `ignore`.
    """

    def __init__(
        self,
        system: InputSystem,
        *,
        save: Callable[[], S],
        load: Callable[[S], object],
        step: Callable[[float, Sequence[NetInput]], object],
        checksum: Callable[[S], int] | None = None,
        depth: int = 3,
        view: InputNode | None = None,
        ignore: Iterable[str] = (),
    ) -> None:
        if not isinstance(system, InputSystem):
            raise TypeError(f"A SyncTest takes an InputSystem, such as view.input_system, not {brief(system)}.")
        if type(depth) is not int or not 1 <= depth <= 60:
            raise ValueError(f"depth counts the ticks of each rollback, from 1 to 60, not {brief(depth)}.")
        self.tick = 0
        """How many ticks have been tested."""
        self._system, self._save, self._load, self._step, self._checksum = system, save, load, step, checksum
        owner = getattr(step, "__self__", None)
        self._view = owner if view is None and isinstance(owner, InputNode) else view
        self._ignore = frozenset(checks.listed(ignore))
        self._past: deque[_CheckedTick[S]] = deque(maxlen=depth)
        self._simulated: dict[str, None] = {}  # the attributes that ticks change; frames may change any others
        self._expected: tuple[int, bool] | None = None

    def advance(self, dt: float, local: Sequence[NetInput]) -> list[NetInput]:
        """Test the next tick on every player's input, and give that back, for the game to run. Raises SyncError."""
        if isinstance(local, NetInput):
            raise TypeError("A SyncTest plays every player, so advance() takes all of local, not local[0].")
        count, paused = parts_of(self._system).ticks.count, isinstance(self._view, Root) and self._view.paused
        if (count, paused) != self._expected:  # no rollback can cross a pause, or the ticks of another View
            self._past.clear()
        self._expected = None
        self.tick += 1
        tick = self._run_first(dt, list(local))
        self._past.append(tick)
        self._run_again()
        self._go_back(tick)
        self._expected = count + 1, paused
        return tick.inputs

    def _run_first(self, dt: float, inputs: list[NetInput]) -> _CheckedTick[S]:
        snapshot, saved = self._system.snapshot(), self._save()
        before = self._dump_state(saved)
        if self._past:
            self._refuse(_difference("state", self._past[-1].after.state, before.state), _OUTSIDE)
        self._step(dt, inputs)
        self._refuse(_difference("state", before.state, _dump(saved)), _LIVE)
        after = self._dump_state(self._save())
        for path, value in after.nodes.items():
            if path not in self._simulated and _difference(path, before.nodes.get(path, value), value):
                self._simulated[path] = None
        return _CheckedTick(dt, inputs, snapshot, saved, before, after)

    def _run_again(self) -> None:
        oldest = self._past[0]
        self._go_back(oldest)
        for tick in self._past:
            self._step(tick.dt, tick.inputs)
            self._refuse(_difference("state", oldest.before.state, _dump(oldest.saved)), _KEPT)
            self._compare(tick, self._dump_state(self._save()))

    def _go_back(self, tick: _CheckedTick[S]) -> None:
        self._refuse(_difference("state", tick.before.state, _dump(tick.saved)), _KEPT)
        self._system.restore(tick.snapshot)
        self._load(tick.saved)
        self._refuse(_difference("state", tick.before.state, _dump(self._save())), _NOT_LOADED)

    def _compare(self, tick: _CheckedTick[S], second: _StateDump) -> None:
        """Causes come before their effects: an unsaved attribute may be why the saved state differs."""
        first, in_state = tick.after, _difference("state", tick.after.state, second.state)
        if tick.before.random != first.random != second.random:
            what, advice = _RANDOM
            found = f", and so {in_state}" if in_state else ""
            raise SyncError(f"Tick {self.tick}: {what}, which is not saved{found}. {advice}", self.tick, "random")
        for path in self._simulated:
            if path in first.nodes and path in second.nodes:
                in_node = _difference(path, first.nodes[path], second.nodes[path])
                if in_node and not (in_state and repr(in_node[1:]) == repr(in_state[1:])):  # or it is the saved one
                    self._refuse(in_node, _UNSAVED)
        self._refuse(in_state, _DIFFERS)
        self._refuse(_difference("checksum", first.checksum, second.checksum), _CHECKSUM)

    def _dump_state(self, saved: S) -> _StateDump:
        return _StateDump(
            _dump(saved),
            {} if self._view is None else _dump_nodes(self._view, self._ignore),
            None if "random" in self._ignore else random.getstate(),
            self._checksum(saved) if self._checksum else None,
        )

    def _refuse(self, found: _Difference | None, fault: tuple[str, str]) -> None:
        if found:
            raise SyncError(f"Tick {self.tick}: {fault[0]}: {found}. {fault[1]}", self.tick, found.path)


@attrs.define(eq=False, repr=False)
class _Compound:
    """An object that has parts. Each is under its step of a path, such as ".x" or "[0]"."""

    kind: str
    parts: dict[str, Any] = attrs.Factory(dict)

    def __repr__(self) -> str:
        return f"a {self.kind}"


@attrs.frozen(repr=False)
class _Summary:
    text: str

    def __repr__(self) -> str:
        return self.text


_MISSING = _Summary("missing")


class _Difference(NamedTuple):
    path: str
    first: object
    second: object

    def __str__(self) -> str:
        return f"{self.path} was {brief(self.first)}, and then {brief(self.second)}"


def _dump(value: object, sprites: bool = False) -> object:
    """Without `sprites`, a sprite is only a reference, as a node always is: a saved state may list them."""
    compounds: dict[int, tuple[object, _Compound]] = {}  # holds each object, so that its id is not used again
    waiting: list[tuple[_Compound, Mapping[str, object]]] = []

    def copy(each: Any) -> object:
        if isinstance(each, _PLAIN):
            return each
        if id(each) not in compounds:
            if (parts := _parts(each, sprites)) is None:
                return _whole(each)
            compounds[id(each)] = each, _Compound(type(each).__name__)
            waiting.append((compounds[id(each)][1], parts))
        return compounds[id(each)][1]

    top = copy(value)
    while waiting:
        compound, parts = waiting.pop()
        compound.parts = {step: copy(part) for step, part in parts.items()}
    return top


def _difference(path: str, first: object, second: object) -> _Difference | None:
    waiting, compared = [(path, first, second)], set()
    while waiting:
        path, one, other = waiting.pop()
        if not (isinstance(one, _Compound) and isinstance(other, _Compound) and one.kind == other.kind):
            if one != other and (one == one or other == other):  # NaN is the same as NaN here
                return _Difference(path, one, other)
        elif (one, other) not in compared:
            compared.add((one, other))
            for step in reversed(one.parts | other.parts):
                pair = one.parts.get(step, _MISSING), other.parts.get(step, _MISSING)
                if pair[0] is not pair[1]:
                    waiting.append((path + step, *pair))
    return None


def _dump_nodes(root: InputNode, ignore: Collection[str]) -> dict[str, object]:
    """Each attribute of each node, under a path such as "Arena/Fighter[1].health"."""
    dumps = {}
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
                dumps[f"{path or kind}.{name}"] = _dump(value, sprites=True)
    return dumps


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
        return {f"{{{each!r}}}": _Summary("there") for each in value if _is_plain(each)} | {".__len__()": len(value)}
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
        return _Summary(f"a Random in state {hash(value.getstate()) % 2**32:08x}")
    # Such as a Decimal or a date.
    is_a_value = type(value).__eq__ is not object.__eq__ and isinstance(value, Hashable) and not callable(value)
    return value if is_a_value and not isinstance(value, InputNode) else _Summary(f"a {type(value).__name__}")


def _is_plain(value: object) -> bool:
    return all(map(_is_plain, value)) if isinstance(value, tuple) else isinstance(value, _PLAIN)


def _key(key: object, index: int) -> str:
    return repr(key) if _is_plain(key) else f"key {index}"


def _is_library(kind: type) -> bool:
    module = kind.__module__
    return module.partition(".")[0] in _LIBRARIES and not module.startswith("floptle_arcade.demos")
