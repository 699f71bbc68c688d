"""Which steps to the left or right may change a value.

A stick steps as soon as it is half way over, which a push that is meant for up or down can be too. So its step counts
only once it points firmly to that side. Its two axes arrive one at a time, so the angle alone would not tell.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from floptle_arcade.contexts.widgets.widget import Modal
from floptle_arcade.nodes.tree.state import state_of
from floptle_arcade.routing.channels import Channel
from floptle_arcade.routing.feeds import AnalogFeed, Vector
from floptle_arcade.state.navigation import NAVIGATE

_LEANS, _FIRM, _VERTICAL = 0.4, 0.7, 0.5


class Sideways:
    def __init__(self, modal: Modal, turn: Callable[[int], None]) -> None:
        self._modal, self._turn, self._state = modal, turn, state_of(modal.widget)
        self._owed = 0  # the direction of a stick's step that waits for the stick to get there

    def opened(self) -> None:
        self._owed = 0
        self._state.home().engine.hub.watchers.append(self._heard)

    def closed(self) -> None:
        hub = self._state.home().engine.hub
        hub.watchers.discard(self._heard)

    def step(self, direction: int) -> None:
        self._owed = 0
        if any(self._leaning(direction, sticks=False)) or not any(self._leaning(direction, sticks=True)):
            self._turn(direction)
        else:
            self._owed = direction
            self._settle()

    def forget(self) -> None:
        """The selection has moved, and the step was not for the new row."""
        self._owed = 0

    def _heard(self, channel: Channel, value: float) -> None:
        if self._owed:
            self._settle()

    def _settle(self) -> None:
        direction = self._owed
        pushes = [abs(x) for x, y in self._leaning(direction, sticks=True) if abs(y) <= _VERTICAL]
        if not pushes:
            self._owed = 0
        elif max(pushes) >= _FIRM:
            self._owed = 0
            self._turn(direction)

    def _leaning(self, direction: int, sticks: bool) -> Iterator[Vector]:
        """The users' sticks, or else their sets of keys, that are pushed this way."""
        engine = self._state.home().engine
        for player in self._modal.users():
            axis = engine.player_state(player).router.tables.axes.get(NAVIGATE)
            for feed in axis.feeds.values() if axis else ():
                if isinstance(feed, AnalogFeed) == sticks and (push := feed.steady())[0] * direction > _LEANS:
                    yield push
