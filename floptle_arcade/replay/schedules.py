"""Gets hold of the functions that a game gives to `arcade.schedule`, since they run by the wall clock."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import pyglet

Name = tuple[int, int]  # a hash of the function's name, and how many of that name came before it
Run = Callable[[Name, Callable[[float], object], float], None]

_METHODS = {"schedule_once": "delay", "schedule_interval": "interval", "schedule_interval_soft": "interval"}
_MACHINERY = ("pyglet.", "arcade.", "floptle_arcade.")
_GAME_PARTS = ("arcade.sprite", "arcade.scene.", "arcade.particles.", "arcade.physics_engines.", "arcade.pymunk")


class _StandIn:
    """Equal to its function, so that `unschedule` finds it."""

    def __init__(self, function: Callable[..., object], name: Name, run: Run) -> None:
        self._function, self._name, self._run = function, name, run

    def __call__(self, dt: float, *args: Any, **kwargs: Any) -> None:
        self._run(self._name, lambda dt: self._function(dt, *args, **kwargs), dt)

    def __eq__(self, other: object) -> bool:
        return other is self or other == self._function

    __hash__ = None  # type: ignore[assignment]


def _is_machinery(function: object) -> bool:
    """Sound, a blinking caret, the window's own frames. A game may schedule arcade's own too: `coins.update`."""
    module = f"{getattr(function, '__module__', '')}."
    return module.startswith(_MACHINERY) and not module.startswith(_GAME_PARTS)


def watch(run: Run, note: Callable[[Name, Callable[[float], object]], None] = lambda name, call: None) -> None:
    """pyglet's clock will call `run` in place of each function. `note` hears of each as it is scheduled."""
    clock: Any = pyglet.clock.get_default()
    counts: Counter[int] = Counter()

    def stand_in(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if _is_machinery(function):
            return function
        kind = zlib.crc32(str(getattr(function, "__qualname__", "")).encode(errors="replace"))
        counts[kind] += 1
        note((kind, counts[kind]), lambda dt: function(dt, *args, **kwargs))
        return _StandIn(function, (kind, counts[kind]), run)

    def each_frame(original: Any, /, func: Any, *args: Any, **kwargs: Any) -> None:
        original(stand_in(func, args, kwargs), *args, **kwargs)

    def timed(original: Any, keyword: str, /, func: Any, *args: Any, **kwargs: Any) -> None:
        seconds, args = (args[0], args[1:]) if args else (kwargs.pop(keyword), ())
        original(stand_in(func, args, kwargs), seconds, *args, **kwargs)

    for item in (*clock._schedule_items, *sorted(clock._schedule_interval_items, key=lambda item: item.last_ts)):
        item.func = stand_in(item.func, item.args, item.kwargs)
    clock.schedule = partial(each_frame, clock.schedule)
    for method, keyword in _METHODS.items():
        setattr(clock, method, partial(timed, getattr(clock, method), keyword))
