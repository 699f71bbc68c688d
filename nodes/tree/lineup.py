"""Sorted lists of a tree's nodes, mended as nodes come and go: a game may spawn a few among thousands each frame."""

from __future__ import annotations

import bisect
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from floptle_arcade.nodes.tree.state import NodeState
    from floptle_arcade.nodes.tree.tree import Stay

T = TypeVar("T")

_FEW = 64  # up to this many, deleting each is quicker than building the lists anew


class Lineup(Generic[T]):
    """`entry` gives a node's rank and item, or None to leave it out. Items go by rank, and then in tree order."""

    def __init__(self, entry: Callable[[Stay], tuple[float, T] | None], stays: Iterable[Stay]) -> None:
        self._entry = entry
        self._waiting = {stay.state: stay for stay in stays}  # asked late, since on_ready may yet set a callback
        self._key_of: dict[NodeState, tuple[float, ...]] = {}
        self._keys: list[tuple[float, ...]] = []
        self._items: list[Any] = []
        self._gaps: list[int] = []  # closed late, so that freeing many nodes does not shift the lists for each

    def review(self, state: NodeState) -> None:
        """The node has entered, has left, or has other settings."""
        if key := self._key_of.pop(state, None):
            index = bisect.bisect_left(self._keys, key)
            self._items[index] = None
            self._gaps.append(index)
        if state.stay:
            self._waiting[state] = state.stay
        else:
            self._waiting.pop(state, None)

    def items(self) -> list[T]:
        """A copy, which a pass can walk while nodes come and go."""
        self._close_gaps()
        for state, stay in list(self._waiting.items()):
            if entry := self._entry(stay):
                key = (entry[0], *stay.path)
                index = bisect.bisect_left(self._keys, key)
                self._key_of[state] = key
                self._keys.insert(index, key)
                self._items.insert(index, entry[1])
            del self._waiting[state]
        return self._items.copy()

    def _close_gaps(self) -> None:
        if len(self._gaps) > _FEW:
            self._keys = [key for key, item in zip(self._keys, self._items, strict=True) if item is not None]
            self._items = [item for item in self._items if item is not None]
        else:
            for index in sorted(self._gaps, reverse=True):
                del self._keys[index], self._items[index]
        self._gaps.clear()
