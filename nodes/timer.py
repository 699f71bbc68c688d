"""Timer: calls something later, and waits while the game is paused."""

from __future__ import annotations

import inspect
from collections.abc import Callable

from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.nodes.tree.node import InputNode

_SHORTEST_REPEAT = 0.001
_ROUNDING = 1e-9  # sixty sixtieths must make a second
_DOES_NOT_ROLL_BACK = (
    "A Timer under a PredictedNode is unsafe online: it does not roll back, so it fires on another tick on each "
    "machine. Count ticks in the saved state instead."
)


class Timer(InputNode):
    """Calls `action()` after `seconds`, or with `repeat=True` every `seconds`. It counts ticks, and can be paused."""

    def __init__(
        self,
        seconds: float,
        action: Callable[[], object] | None = None,
        *,
        repeat: bool = False,
        autostart: bool = True,
    ) -> None:
        _check_action(action)
        self.__action, self.__repeat = action, repeat
        self.__seconds = self.__checked(seconds)
        self.__left = self.__seconds if autostart else None
        self.__started_in: int | None = None  # a tick, which does not count

    @property
    def is_running(self) -> bool:
        """Is it yet to fire? A pause does not change this."""
        return self.__left is not None

    @property
    def time_left(self) -> float:
        """Seconds until it fires, or 0 if it is stopped."""
        return max(0.0, self.__left or 0.0)

    def start(self, seconds: float | None = None) -> None:
        """Count from the beginning. `seconds` replaces the length, for later rounds too."""
        if seconds is not None:
            self.__seconds = self.__checked(seconds)
        self.__left = self.__seconds
        self.__started_in = self._node.tree.engine.tick.passes if self._node.tree else None

    def stop(self) -> None:
        """Stop without firing."""
        self.__left = None

    def _node_fixed_update(self, delta_time: float) -> None:
        tree, entry = self._node.home(), self._node.tree_entry
        started_in, self.__started_in = self.__started_in, None
        if self.__left is None or started_in == tree.engine.tick.passes:
            return
        if tree.engine.online.is_on and any(each.predicted for each in self._node.lineage()):
            tree.engine.online.warn_once("timer", _DOES_NOT_ROLL_BACK)
        self.__left -= delta_time
        while self.__left is not None and self.__left <= _ROUNDING and entry and entry.running:
            if any(each in tree.free_queue for each in self._node.lineage()):
                return
            self.__left = self.__left + self.__seconds if self.__repeat else None
            if self.__action:
                self.__action()
            if self.__started_in is not None:  # the action began it again
                return

    def __checked(self, seconds: float) -> float:
        if checks.seconds(seconds, "A Timer's length") < _SHORTEST_REPEAT and self.__repeat:
            raise ValueError(
                f"A Timer that repeats needs {_SHORTEST_REPEAT} seconds or more. For every tick, use on_fixed_update."
            )
        return seconds


def _check_action(action: object) -> None:
    if action is None:
        return
    if not callable(action):
        raise TypeError(f"A Timer's action must be a function, not {brief(action)}. Pass `spawn`, not `spawn()`.")
    try:
        inspect.signature(action).bind()
    except TypeError as error:
        raise TypeError(
            f"A Timer calls its action with no arguments, not even delta_time ({error}). Remove it, or use a lambda."
        ) from None
    except ValueError:  # some built-in functions have no signature
        pass
