"""The presses that each PredictedNode's `on_input` has been given and not yet released. They roll back."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

Holds = dict[str, int]  # each action, with its player
Listeners = Mapping[object, Hashable]  # nodes in tree order, each with what a replacement for it would share


class SavedHeard(NamedTuple):
    holds: Mapping[object, Holds]
    listeners: Listeners


class Heard:
    def __init__(self) -> None:
        self.listeners: Listeners = {}  # as the last tick ended; replaced, never changed
        self.just_loaded = False
        self.was_saved = False  # so the game may roll back
        self._holds: WeakKeyDictionary[object, Holds] = WeakKeyDictionary()

    def of(self, node: object) -> Holds:
        return self._holds.setdefault(node, {})

    def forget(self) -> None:
        self._holds.clear()

    def save(self) -> SavedHeard:
        self.was_saved = True
        return SavedHeard({node: holds.copy() for node, holds in self._holds.items() if holds}, self.listeners)

    def load(self, saved: SavedHeard) -> None:
        self._holds = WeakKeyDictionary({node: holds.copy() for node, holds in saved.holds.items()})
        self.listeners, self.just_loaded = saved.listeners, True

    def pass_on(self, listeners: Listeners) -> None:
        """The game has loaded its state. Each node that it made anew takes over from the next of its kind that left."""
        self.just_loaded = False
        gone: dict[Hashable, list[object]] = {}
        for node, kind in reversed(list(self.listeners.items())):
            if node not in listeners:
                gone.setdefault(kind, []).append(node)
        for node, kind in listeners.items():
            if node not in self.listeners and gone.get(kind):
                self._holds[node] = self._holds.pop(gone[kind].pop(), {})
