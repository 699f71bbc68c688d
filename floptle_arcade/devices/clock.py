"""Gets hold of what pyglet's clock runs, so that a recording can note it and a replay can run it instead.

That is the window's own frames, and the functions that the game gives to `arcade.schedule`.
"""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import pyglet

from floptle_arcade.devices.overrides import wrap

ScheduledName = tuple[int, int]  # a hash of the function's name, and how many of that name came before it
_Run = Callable[[ScheduledName, Callable[[float], object], float], None]

_METHODS = {"schedule_once": "delay", "schedule_interval": "interval", "schedule_interval_soft": "interval"}
_LIBRARIES = ("pyglet.", "arcade.", "floptle_arcade.")
_GAME_PARTS = ("arcade.sprite", "arcade.scene.", "arcade.particles.", "arcade.physics_engines.", "arcade.pymunk")


class _WatchedFunction:
    """Equal to its function, so that `unschedule` finds it."""

    def __init__(self, function: Callable[..., object], name: ScheduledName, run: _Run) -> None:
        self._function, self._name, self._run = function, name, run

    def __call__(self, dt: float, *args: Any, **kwargs: Any) -> None:
        self._run(self._name, lambda dt: self._function(dt, *args, **kwargs), dt)

    def __eq__(self, other: object) -> bool:
        return other is self or other == self._function

    __hash__ = None  # type: ignore[assignment]


def _is_internal(function: object) -> bool:
    """Sound, a blinking caret, the window's own frames. A game may schedule arcade's own too: `coins.update`."""
    module = f"{getattr(function, '__module__', '')}."
    return module.startswith(_LIBRARIES) and not module.startswith(_GAME_PARTS)


def wrap_updates(window: Any, wrapper: Callable[[Callable[[float], None], float], None]) -> None:
    """The original moves arcade's clocks on, then dispatches the ticks that fall due and one update."""
    wrap(window, "_dispatch_updates", wrapper)


def stop_frames(window: Any) -> None:
    pyglet.clock.unschedule(window._dispatch_frame)


def watch_scheduled(
    run: _Run, note: Callable[[ScheduledName, Callable[[float], object]], None] = lambda name, call: None
) -> None:
    """pyglet's clock will call `run` in place of each function. `note` hears of each as it is scheduled."""
    clock: Any = pyglet.clock.get_default()
    counts: Counter[int] = Counter()

    def watched(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if _is_internal(function):
            return function
        kind = zlib.crc32(str(getattr(function, "__qualname__", "")).encode(errors="replace"))
        counts[kind] += 1
        note((kind, counts[kind]), lambda dt: function(dt, *args, **kwargs))
        return _WatchedFunction(function, (kind, counts[kind]), run)

    def each_frame(original: Any, /, func: Any, *args: Any, **kwargs: Any) -> None:
        original(watched(func, args, kwargs), *args, **kwargs)

    def timed(keyword: str, original: Any, /, func: Any, *args: Any, **kwargs: Any) -> None:
        seconds, args = (args[0], args[1:]) if args else (kwargs.pop(keyword), ())
        original(watched(func, args, kwargs), seconds, *args, **kwargs)

    for item in (*clock._schedule_items, *sorted(clock._schedule_interval_items, key=lambda item: item.last_ts)):
        item.func = watched(item.func, item.args, item.kwargs)
    wrap(clock, "schedule", each_frame)
    for method, keyword in _METHODS.items():
        wrap(clock, method, partial(timed, keyword))
