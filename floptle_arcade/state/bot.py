"""Bot: what a game steers a node with. It checks each order, and passes it to the bot's seat."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

from floptle_arcade.errors import brief
from floptle_arcade.maps.entries import Action, Axis1, Axis2
from floptle_arcade.state.bots import BotState
from floptle_arcade.state.engine import Engine


class Bot:
    """Plays a node in place of its player. Games do not make one: call `node.drive()`.

    The node sees each order from the next tick and the next frame.
    """

    __slots__ = ("__weakref__", "_driver", "_stop")

    def __init__(self, driver: Any, stop: Callable[[], None]) -> None:
        self._driver: Driver = driver
        self._stop = stop

    def press(self, action: str) -> None:
        """Hold an action down. Does nothing if the bot already holds it."""
        self._driver.set_action(action, True)

    def release(self, action: str) -> None:
        """Let go of an action. Does nothing if the bot does not hold it."""
        self._driver.set_action(action, False)

    def tap(self, action: str) -> None:
        """Press and release, with no time in between. An action that the bot holds is let go first."""
        self._driver.set_action(action, False, True, False)

    def set_axis(self, name: str, value: float | Sequence[float]) -> None:
        """Put an axis here until it is set again: a number for a 1D axis, and (x, y) with +Y up for a 2D one."""
        self._driver.set_axis(name, _numbers(name, value))

    def stop(self) -> None:
        """Give the node back. What the bot holds is released, as an interruption, and later orders do nothing."""
        self._stop()


class Driver:
    """A bot's seat. Until its node has been in a View there is none, and no map, so the orders wait here."""

    def __init__(self) -> None:
        self.player_state: BotState | None = None
        self.is_stopped = False
        self._waiting: list[Callable[[], None]] = []

    def sit(self, engine: Engine) -> BotState:
        if self.player_state is None or self.player_state.names is not engine.names:
            old, self.player_state = self.player_state, None
            if old:  # its node has moved to another window
                for action in old.held:
                    self.set_action(action, True)
                for name, numbers in old.axes().items():
                    self.set_axis(name, numbers)
            self.player_state = BotState(engine.hub, (engine.tick, engine.frame), engine.names)
        player_state = self.player_state
        while self._waiting:
            self._waiting.pop(0)()
        return player_state

    def set_action(self, action: str, *downs: bool) -> None:
        _check_name(action)
        if self.is_stopped:
            return
        if (player_state := self.player_state) is None:
            self._waiting.append(functools.partial(self.set_action, action, *downs))
        elif action in player_state.names.actions:
            for down in downs:
                player_state.set_action(action, down)
        elif action in player_state.names.entries:
            player_state.names.complain(
                action, f"{action!r} is an axis, not an action. Use bot.set_axis({action!r}, value)."
            )
        else:
            player_state.names.unknown(action, Action)

    def set_axis(self, name: str, numbers: tuple[float, ...]) -> None:
        _check_name(name)
        if self.is_stopped:
            return
        if (player_state := self.player_state) is None:
            self._waiting.append(functools.partial(self.set_axis, name, numbers))
        elif name in (player_state.names.axes2 if len(numbers) == 2 else player_state.names.axes1):
            player_state.set_axis(name, (numbers[0], numbers[1] if len(numbers) == 2 else 0.0))
        elif name in player_state.names.actions:
            player_state.names.complain(
                name, f"{name!r} is an action, not an axis. Use bot.press({name!r}) or bot.tap()."
            )
        elif name in player_state.names.entries:
            kind, example = ("1D", "one number, such as 1") if len(numbers) == 2 else ("2D", "(x, y), such as (1, 0)")
            raise TypeError(f"{name!r} is a {kind} axis, so set_axis() takes {example}.")
        else:
            player_state.names.unknown(name, Axis1, Axis2)


def _check_name(name: object) -> None:
    if not isinstance(name, str):
        raise TypeError(f'A bot takes a name from the map, such as "Jump" or "Move", not {brief(name)}.')


def _numbers(name: str, value: Any) -> tuple[float, ...]:
    parts = value if isinstance(value, tuple | list) and len(value) == 2 else (value,)
    for part in parts:
        if type(part) not in (float, int) and not isinstance(part, Real):
            raise TypeError(f"The axis {brief(name)} takes a number, or (x, y) if it is 2D, not {brief(value)}.")
        if not -1e30 <= part <= 1e30:
            raise ValueError(f"The axis {brief(name)} takes finite numbers, usually from -1 to 1, not {brief(value)}.")
    return tuple(map(float, parts))
