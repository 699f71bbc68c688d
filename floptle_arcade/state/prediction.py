"""The border between a simulation, which every machine runs alike, and what belongs to this machine alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

from floptle_arcade.errors import log

Holds = dict[str, int]  # each action, with its player
ListeningNodes = Mapping[object, Hashable]  # nodes in tree order, each with what a replacement for it would share


class Online:
    """Whether a session is simulating, and which of the simulation's local effects have been carried out."""

    def __init__(self) -> None:
        self.local_player: int | None = None  # the simulated player whom this machine's player 1 controls, if online
        self.resimulating = False
        self.in_predicted_node = False  # one of its tick callbacks is running
        self.asked: Counter[Hashable] = Counter()  # local effects that the simulation has asked for. It rolls back
        self._done: Counter[Hashable] = Counter()
        self._logged: set[str] = set()

    @property
    def is_on(self) -> bool:
        return self.local_player is not None or self.resimulating

    def begin_tick(self) -> None:
        if self._done and not self.resimulating:
            self._done = self.asked.copy()  # one that came of a wrong guess must not stand in for the next

    def local_player_for(self, player: int, effect: Hashable) -> int | None:
        """Who here should feel an effect on a simulated player. None if they are elsewhere, or have felt it.

        Effects are counted, so one that only a correction brings to light still happens, late.
        """
        if self.local_player not in (None, player):
            return None
        key = (player, effect)
        self.asked[key] += 1
        if self.resimulating and self.asked[key] <= self._done[key]:
            return None
        self._done[key] = self.asked[key]
        return player if self.local_player is None else 1

    def warn_if_simulating(self, action: str) -> None:
        if self.in_predicted_node:
            self.warn_once(
                "switch",
                f"A PredictedNode {action}, which is unsafe online: contexts, widgets and set_enabled belong to one "
                "machine and do not roll back, so a wrong guess can block a player or drop their presses. Keep a flag "
                "in the saved state instead, and act on it from an ordinary node's on_update.",
            )

    def warn_once(self, topic: str, message: str) -> None:
        if topic not in self._logged:
            self._logged.add(topic)
            log.warning("%s", message)


class SavedHolds(NamedTuple):
    holds: Mapping[object, Holds]
    listeners: ListeningNodes


class PredictedHolds:
    """The presses that each PredictedNode's `on_input` has been given and not yet released. They roll back."""

    def __init__(self) -> None:
        self.listeners: ListeningNodes = {}  # as the last tick ended; replaced, never changed
        self.just_loaded = False
        self.was_saved = False  # so the game may roll back
        self._holds: WeakKeyDictionary[object, Holds] = WeakKeyDictionary()

    def of(self, node: object) -> Holds:
        return self._holds.setdefault(node, {})

    def forget(self) -> None:
        self._holds.clear()

    def save(self) -> SavedHolds:
        self.was_saved = True
        return SavedHolds({node: holds.copy() for node, holds in self._holds.items() if holds}, self.listeners)

    def load(self, saved: SavedHolds) -> None:
        self._holds = WeakKeyDictionary({node: holds.copy() for node, holds in saved.holds.items()})
        self.listeners, self.just_loaded = saved.listeners, True

    def pass_on(self, listeners: ListeningNodes) -> None:
        """The game has loaded its state. Each node that it made anew takes over from the next of its kind that left."""
        self.just_loaded = False
        gone: dict[Hashable, list[object]] = {}
        for node, kind in reversed(list(self.listeners.items())):
            if node not in listeners:
                gone.setdefault(kind, []).append(node)
        for node, kind in listeners.items():
            if node not in self.listeners and gone.get(kind):
                self._holds[node] = self._holds.pop(gone[kind].pop(), {})
