"""Sums up a game's state with no help from the game, so that a replay can tell when it has drifted.

A sum is taken before each tick. Each part of it is 16 bits, and is written only when it changes.
"""

from __future__ import annotations

import ctypes
import functools
import itertools
import random
import sys
import zlib
from array import array
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import arcade

from floptle_arcade.events.loop import Loop
from floptle_arcade.replay.steps import Check
from floptle_arcade.replay.wall_clock import is_the_games

# The parts of a sum, as the file numbers them, and as a message names them.
RANDOM, VIEW, NODES, WIDGETS, SPRITES, NUMBERS = range(6)
PARTS = (
    "the state of `random`", "the View", "the position of a node", "the opening of a menu or dialogue",
    "the place, angle or size of a sprite", "a number that the game holds",
)  # fmt: skip
UNCHECKED = -1

# The sprites and numbers that a game holds may be thousands, so the more there are, the less often they are looked at.
_LEAST_WAIT, _LOOKS_A_TICK = 30, 6
_DEPTH, _MOST_LOOKS = 3, 20_000
_LARGEST = 1e30
_WINDOW_FLAGS = {"closed", "has_exit", "headless", "invalid"}  # which are not the game's
# The start of `random`'s own memory: a count, then its words. `getstate` would cost half of a frame's allowance.
_GENERATOR = (ctypes.c_uint32 * 3).from_address(id(random.random.__self__) + object.__basicsize__)  # type: ignore[attr-defined]


class StateSum:
    def __init__(self, loop: Loop, with_globals: bool = False) -> None:
        """`with_globals`: the script is the game's, and was recorded from its start."""
        self._script = sys.modules["__main__"] if with_globals else None
        self.keeps_numbers = True  # one may be a PIN, which 16 bits would give away
        self._loop, self._window = loop, getattr(loop, "window", None)
        self._kind: type | None = None
        self._wait = 0
        self.view: object = None  # as the last sum was taken
        self._numbers: Counter[float] | None = None
        self._sum = [UNCHECKED] * len(PARTS)
        self._written = self._sum.copy()

    def take(self, is_last: bool = False) -> list[int]:
        found, loop = self._sum, self._loop
        view = self.view = self._window and self._window.current_view
        found[RANDOM] = random_sum()
        found[NODES] = _places(nodes) if (nodes := loop.nodes()) else 0
        found[WIDGETS] = int(loop.queue.delivery.stage.widgets is not None)
        if self._window is not None:
            if type(view) is not self._kind:
                self._kind = type(view)
                found[VIEW] = zlib.crc32(type(view).__qualname__.encode(errors="replace")) & 0xFFFF
            if is_last:  # which leaves the rhythm as it is, since a Playtest may go on
                found = found.copy()
                self._look_through(view, found)
            elif self._wait > 1:
                self._wait -= 1
            else:
                self._numbers, self._wait = self._look_through(view, found)
        return found

    def changes(self, is_last: bool = False) -> list[Check]:
        """Since the last call."""
        found = self.take(is_last)
        if not self.keeps_numbers:
            found[NUMBERS] = UNCHECKED
        if found == self._written:
            return []
        before, self._written = self._written, found.copy()
        return [Check(part, value) for part, value in enumerate(found) if value != before[part]]

    def _look_through(self, view: object, found: list[int]) -> tuple[Counter[float], int]:
        """Breadth first, through lists, dicts and the game's own objects. Gives the numbers, and the next wait.

        Only numbers that have changed are summed, so that a new constant in the game's code is no drift.
        """
        holders = [each for each in (self._window, view, self._script) if each is not None]
        held, seen, looks = [value for each in holders for value in _public(each)], set(map(id, holders)), 0
        numbers: list[float] = []
        poses: list[float] = []
        for _ in range(_DEPTH):
            level, held, looks = held[:_MOST_LOOKS], [], looks + len(held)
            for value in level:
                kind: Any = type(value)
                if kind in (int, float, bool):
                    numbers.append(value)
                elif (inside := _opener(kind)) and id(value) not in seen and len(held) < _MOST_LOOKS:
                    if not issubclass(kind, tuple):  # whether two equal ones are one is up to whoever made them
                        seen.add(id(value))
                    (poses if inside is _pose else held).extend(inside(value))
        counted = Counter(each for each in numbers if abs(each) < _LARGEST)
        found[SPRITES] = _unordered(poses)
        found[NUMBERS] = _unordered((counted - self._numbers).elements() if self._numbers is not None else ())
        return counted, _LEAST_WAIT + (looks + len(poses)) // _LOOKS_A_TICK


class Comparison:
    def differing(self, found: list[int], expected: dict[int, int]) -> list[int]:
        """The parts. A View that differs is the likeliest cause of the rest, so it comes first."""
        parts = (part for part, value in enumerate(found) if expected.get(part, UNCHECKED) not in (UNCHECKED, value))
        return sorted((part for part in parts if found[part] != UNCHECKED), key=lambda part: part != VIEW)

    def note_seeding(self) -> None:
        """The recording has just set the state of `random`."""


class PartialComparison(Comparison):
    """With no window, a test may add only some of the game's nodes, so only what it has a share in is compared."""

    def __init__(self, loop: Loop) -> None:
        self._loop, self._seeded = loop, UNCHECKED
        self._has_same_nodes: bool | None = None

    def differing(self, found: list[int], expected: dict[int, int]) -> list[int]:
        parts = super().differing(found, expected)
        if self._has_same_nodes is None:
            self._has_same_nodes = NODES not in parts and found[NODES] != _places(())
        counts = {RANDOM: found[RANDOM] != self._seeded, NODES: self._has_same_nodes, WIDGETS: has_nodes(self._loop)}
        return [part for part in parts if counts[part]]

    def note_seeding(self) -> None:
        self._seeded = random_sum()


def has_nodes(loop: Loop) -> bool:
    """Beside the roots of its trees."""
    return len(loop.nodes()) > 1 + (loop.root is not None)


def random_sum() -> int:
    """How many of its words are used, and its second word, which changes as it is seeded or used up."""
    return int(_GENERATOR[0] + _GENERATOR[2]) & 0xFFFF


def _places(things: Iterable[Any]) -> int:
    """In single precision, since two systems' sines may differ in the last bit."""
    numbers = array("f")
    for thing in things:
        try:  # noqa: SIM105
            numbers.extend(getattr(thing, "position", ()))
        except Exception:  # a game may mean anything by that name
            pass
    return zlib.crc32(numbers) & 0xFFFF


def _unordered(numbers: Iterable[float]) -> int:
    """A dict may have its order from a set."""
    return zlib.crc32(array("f", sorted(each for each in numbers if abs(each) < _LARGEST))) & 0xFFFF


@functools.lru_cache(maxsize=512)
def _opener(kind: Any) -> Callable[[Any], Iterable[Any]] | None:
    """What gives the things in one of these."""
    if issubclass(kind, arcade.BasicSprite):
        return _pose
    if issubclass(kind, arcade.Scene):
        return lambda scene: itertools.chain.from_iterable(scene._sprite_lists)
    if issubclass(kind, arcade.SpriteList | list | tuple):
        return lambda things: itertools.islice(things, _MOST_LOOKS)
    if issubclass(kind, dict):
        return lambda things: list(dict.values(things))
    return _public if is_the_games(str(kind.__module__)) and not issubclass(kind, type) else None


def _pose(sprite: Any) -> Iterable[float]:
    return (*sprite.position, getattr(sprite, "angle", 0), *sprite.size) if hasattr(sprite, "_position") else ()


def _public(thing: object) -> list[Any]:
    items = list(getattr(thing, "__dict__", {}).items())
    return [value for name, value in items if name[:1] != "_" and name not in _WINDOW_FLAGS]
