"""Sums up a game's state with no help from the game, so that a replay can tell when it has drifted.

A sum is taken before each tick. Each part of it is 16 bits, and is written only when it changes.
"""

from __future__ import annotations

import itertools
import random
import zlib
from array import array
from collections.abc import Iterable
from typing import Any

import arcade

from floptle_arcade.events.loop import Loop
from floptle_arcade.replay.steps import Check

# The parts of a sum, as the file numbers them, and as a message names them.
RANDOM, VIEW, NODES, WIDGETS, SPRITES, NUMBERS = range(6)
PARTS = (
    "the state of `random`", "the View", "the position of a node", "the opening of a menu or dialogue",
    "the position of a sprite", "a number that the View or the window holds",
)  # fmt: skip
UNCHECKED = -1

# A View's own sprites and numbers may be thousands, so the more there are, the less often they are looked at.
_LEAST_WAIT, _LOOKS_A_TICK = 4, 16


class StateSum:
    def __init__(self, loop: Loop) -> None:
        self.keeps_numbers = True  # one may be a PIN, which 16 bits would give away
        self._loop, self._window = loop, getattr(loop, "window", None)
        self._kind: type | None = None
        self._wait = 0
        self._sum = [UNCHECKED] * len(PARTS)
        self._written = self._sum.copy()

    def take(self, is_last: bool = False) -> list[int]:
        found, loop, view = self._sum, self._loop, getattr(self._window, "current_view", None)
        found[RANDOM] = random_sum()
        found[NODES] = _places(loop.nodes())
        found[WIDGETS] = int(loop.queue.delivery.stage.widgets is not None)
        if self._window is not None:
            if type(view) is not self._kind:
                self._kind = type(view)
                found[VIEW] = zlib.crc32(type(view).__qualname__.encode(errors="replace")) & 0xFFFF
            self._wait -= 1
            if self._wait <= 0 or is_last:
                self._look_through(view)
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

    def _look_through(self, view: object) -> None:
        holders = (getattr(each, "__dict__", {}) for each in (self._window, view))
        held = [value for each in holders for name, value in each.items() if name[:1] != "_"]
        sprites = list(itertools.chain.from_iterable(map(_sprites_in, held)))
        numbers = [value for value in held if type(value) in (int, float) and abs(value) < 1e30]
        self._sum[SPRITES], self._sum[NUMBERS] = _places(sprites), zlib.crc32(array("f", numbers)) & 0xFFFF
        self._wait = _LEAST_WAIT + (len(sprites) + len(held)) // _LOOKS_A_TICK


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
    """Its second word changes as it is seeded or used up, and its last counts the words that are used."""
    words = random.getstate()[1]
    return int(words[1] + words[-1]) & 0xFFFF


def _places(things: Iterable[Any]) -> int:
    """In single precision, since two systems' sines may differ in the last bit."""
    numbers = array("f")
    for thing in things:
        try:  # noqa: SIM105
            numbers.extend(getattr(thing, "position", ()))
        except Exception:  # a game may mean anything by that name
            pass
    return zlib.crc32(numbers) & 0xFFFF


def _sprites_in(value: Any) -> Iterable[object]:
    kinds = type(value).__mro__  # isinstance is slow for a SpriteList
    if arcade.BasicSprite in kinds:
        return (value,)
    if arcade.SpriteList in kinds or (list in kinds and value and isinstance(value[0], arcade.BasicSprite)):
        return list(value)
    return itertools.chain.from_iterable(value._sprite_lists) if arcade.Scene in kinds else ()
