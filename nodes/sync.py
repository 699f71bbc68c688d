"""SyncTest: it runs each tick, goes back, runs it again, and compares."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

import arcade
import attrs

from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.nodes.comparing import Difference, difference, dump, named
from floptle_arcade.nodes.saving import PLAIN, Saver, is_referred_to
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.root import Root
from floptle_arcade.system import InputSystem, parts_of

S = TypeVar("S")

_SAVER = Saver()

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
    is given, the attributes of its nodes are compared too, but for those in `ignore`: "flash" on any node,
    "Hero.flash", all of "FollowCamera", or "random". Each rollback goes back `depth` ticks, from 1 to 60.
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
        online = parts_of(self._system).engine.online
        online.is_tested = online.resimulating = True  # the game is yet to run this tick for real
        try:
            tick = self._run_first(dt, list(local))
            self._past.append(tick)
            self._run_again()
            self._go_back(tick)
        finally:
            online.resimulating = False
        self._expected = count + 1, paused
        return tick.inputs

    def _run_first(self, dt: float, inputs: list[NetInput]) -> _CheckedTick[S]:
        snapshot, saved = self._system.snapshot(), self._save()
        before = self._dump_state(saved)
        if self._past:
            self._refuse(difference("state", self._past[-1].after.state, before.state), _OUTSIDE)
        self._step(dt, inputs)
        self._refuse(difference("state", before.state, _dump(saved)), _LIVE)
        after = self._dump_state(self._save())
        for path, value in after.nodes.items():
            if path not in self._simulated and difference(path, before.nodes.get(path, value), value):
                self._simulated[path] = None
        return _CheckedTick(dt, inputs, snapshot, saved, before, after)

    def _run_again(self) -> None:
        oldest = self._past[0]
        self._go_back(oldest)
        for tick in self._past:
            self._step(tick.dt, tick.inputs)
            self._refuse(difference("state", oldest.before.state, _dump(oldest.saved)), _KEPT)
            self._compare(tick, self._dump_state(self._save()))

    def _go_back(self, tick: _CheckedTick[S]) -> None:
        self._refuse(difference("state", tick.before.state, _dump(tick.saved)), _KEPT)
        self._system.restore(tick.snapshot)
        self._load(tick.saved)
        self._refuse(difference("state", tick.before.state, _dump(self._save())), _NOT_LOADED)

    def _compare(self, tick: _CheckedTick[S], second: _StateDump) -> None:
        """Causes come before their effects: an unsaved attribute may be why the saved state differs."""
        first, in_state = tick.after, difference("state", tick.after.state, second.state)
        if tick.before.random != first.random != second.random:
            what, advice = _RANDOM
            found = f", and so {in_state}" if in_state else ""
            raise SyncError(f"Tick {self.tick}: {what}, which is not saved{found}. {advice}", self.tick, "random")
        for path in self._simulated:
            if path in first.nodes and path in second.nodes:
                in_node = difference(path, first.nodes[path], second.nodes[path])
                if in_node and not (in_state and repr(in_node[1:]) == repr(in_state[1:])):  # or it is the saved one
                    self._refuse(in_node, _UNSAVED)
        self._refuse(in_state, _DIFFERS)
        self._refuse(difference("checksum", first.checksum, second.checksum), _CHECKSUM)

    def _dump_state(self, saved: S) -> _StateDump:
        return _StateDump(
            _dump(saved),
            {} if self._view is None else _dump_nodes(self._view, self._ignore),
            None if "random" in self._ignore else random.getstate(),
            self._checksum(saved) if self._checksum else None,
        )

    def _refuse(self, found: Difference | None, fault: tuple[str, str]) -> None:
        if found:
            raise SyncError(f"Tick {self.tick}: {fault[0]}: {found}. {fault[1]}", self.tick, found.path)


def _dump(value: object, sprites: bool = False) -> object:
    """Without `sprites`, a sprite is only a reference, as a node always is: a saved state may list them."""

    def parts(each: Any) -> Mapping[str, object] | None:
        if isinstance(each, InputNode) or (isinstance(each, arcade.BasicSprite) and not sprites):
            return None
        return _SAVER.parts(each)

    return dump(value, parts)


def _dump_nodes(root: InputNode, ignore: Collection[str]) -> dict[str, object]:
    """Each attribute of each node, under a path such as "Arena/Fighter[1].health"."""

    def children(node: InputNode) -> list[tuple[str, InputNode]]:
        """By place and not by identity, since `load` may make new nodes."""
        return [(type(child).__name__, child) for child in node.children if type(child).__name__ not in ignore]

    dumps = {}
    for path, node in named(root, "", children):
        kind = type(node).__name__
        defaults = {
            name: value
            for base in reversed(type(node).__mro__)
            if not is_referred_to(base)
            for name, value in vars(base).items()
            if isinstance(value, (*PLAIN, tuple, list, dict, set)) and not name.startswith("__")
        }
        own = {step[1:]: value for step, value in (_SAVER.parts(node) or {}).items()}
        for name, value in (defaults | own | {"children": [name for name, _ in children(node)]}).items():
            if not (name.startswith("_node") or name == "input" or name in ignore or f"{kind}.{name}" in ignore):
                dumps[f"{path or kind}.{name}"] = _dump(value, sprites=True)
    return dumps
