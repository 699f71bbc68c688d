"""The border between a simulation, which every machine runs alike, and what belongs to this machine alone."""

from __future__ import annotations

import random
import threading
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Final, NamedTuple, Protocol
from weakref import WeakKeyDictionary, WeakSet

from floptle_arcade.state.domain import Domain
from floptle_arcade.state.once import Once

Holds = dict[str, int]  # each action, with its player
ListeningNodes = Mapping[object, Hashable]  # nodes in tree order, each with what a replacement for it would share


class RollsBack(Protocol):
    """Something above the engine that goes into its snapshots, such as a tree's timers."""

    def save(self) -> Any: ...
    def load(self, saved: Any) -> None: ...


class Online:
    """Whether a session is simulating on an engine, and what may be done to it meanwhile."""

    def __init__(self, tick: Domain, frame: Domain) -> None:
        self.local_player: int | None = None  # the simulated player whom this machine's player 1 controls, if online
        self.resimulating = False
        self.is_tested = False  # by a SyncTest, in this tick
        self.is_paused = False  # the View is, which online only leaves its player idle
        self.in_predicted_node = False
        self.in_local_tick = False  # the nodes that are no part of the simulation are having theirs
        self.world: Any = None  # a Match's simulation, if this is its engine's
        self.random_state: tuple[Any, ...] | None = None  # a Match's own. While it runs, that of everything else
        self.once: Final = Once(tick)
        self.parts: Final[WeakSet[RollsBack]] = WeakSet()
        self._tick, self._frame = tick, frame
        self._session_tick = self._session_frame = -1

    @property
    def tick(self) -> int:
        return self._tick.passes

    @property
    def is_on(self) -> bool:
        return self.local_player is not None or self.resimulating

    @property
    def is_strict(self) -> bool:
        """The last tick was a session's, and not that of some other screen."""
        return (self.is_on or self.is_tested) and self._session_tick == self._tick.passes

    def note_session(self, has_ticked: bool) -> None:
        """Until the next frame, calls count as the simulation's, since a game's `step` need not run any nodes."""
        self._session_frame = self._frame.passes
        if has_ticked:
            self._session_tick = self._tick.passes

    def local_player_for(self, player: int, effect: Hashable) -> int | None:
        """Who here should feel an effect on a simulated player. None if they are elsewhere, or have felt it."""
        if self.local_player not in (None, player) or not self.once.is_new((player, effect)):
            return None
        return player if self.local_player is None else 1

    def require_simulation(self, method: str) -> None:
        if self.world:
            is_outside = running.online is not self
        else:
            is_outside = self.is_strict and (self.in_local_tick or self._session_frame != self._frame.passes)
        if is_outside:
            raise RuntimeError(
                f"Online, {method} changes the simulation, and this call would happen on one machine only. Make it "
                "from a simulated node's on_fixed_update. A menu can ask for that with input_system.trigger(action)."
            )

    def refuse_from_simulation(self, what: str) -> None:
        if self.in_predicted_node and running.online is self and self.is_strict:
            raise RuntimeError(
                f"Online, a PredictedNode cannot {what}: that belongs to one machine, and does not roll back. Keep a "
                "flag in the saved state, or for this machine's sake use self.call_once(function). In a Match it works."
            )


class _Running(threading.local):
    online: Online | None = None
    """That of the simulation whose code is running. A node that is being made has no tree to ask."""


running: Final = _Running()


@contextmanager
def run_as(online: Online | None) -> Iterator[None]:
    """The code inside belongs to this simulation, or with None, to this machine."""
    before = running.online
    _go(before, online)
    try:
        yield
    finally:
        _go(online, before)


def _go(source: Online | None, to: Online | None) -> None:
    running.online = to
    for online in (source, to) if source is not to else ():
        if online and (state := online.random_state):
            online.random_state = random.getstate()
            random.setstate(state)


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
