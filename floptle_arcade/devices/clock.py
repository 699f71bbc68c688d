"""Gets hold of what pyglet's clock runs, so that a recording can note it and a replay can run it instead.

That is the window's own frames, and the functions that the game gives to `arcade.schedule`.
"""

from __future__ import annotations

import contextlib
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pyglet

from floptle_arcade.devices.display import dispatch_at_once
from floptle_arcade.devices.overrides import Undo, replace, wrap

ScheduledName = tuple[int, int]  # a hash of the function's name, and how many of that name came before it
_Run = Callable[[ScheduledName, Callable[[float], object], float], None]
_Note = Callable[[ScheduledName, Callable[[float], object]], None]

_METHODS = {"schedule_once": "delay", "schedule_interval": "interval", "schedule_interval_soft": "interval"}
_LIBRARIES = ("pyglet.", "arcade.", "floptle_arcade.")
BUNDLED_GAMES = ("arcade.examples.", "floptle_arcade.demos.")
_GAME_PARTS = ("arcade.sprite", "arcade.scene.", "arcade.particles.", "arcade.physics_engines.", "arcade.pymunk")


class _WatchedFunction:
    """Equal to its function, so that `unschedule` finds it."""

    def __init__(self, function: Callable[..., object], name: ScheduledName, watch: _Watch) -> None:
        self._function, self._name, self._watch = function, name, watch

    def __call__(self, dt: float, *args: Any, **kwargs: Any) -> None:
        self._watch.run(self._name, lambda dt: self._function(dt, *args, **kwargs), dt)

    def __eq__(self, other: object) -> bool:
        return other is self or other == self._function

    __hash__ = None  # type: ignore[assignment]


def _is_internal(function: object) -> bool:
    """Sound, a blinking caret, the window's own frames. A game may schedule arcade's own too: `coins.update`."""
    module = f"{getattr(function, '__module__', '')}."
    return module.startswith(_LIBRARIES) and not module.startswith(_GAME_PARTS + BUNDLED_GAMES)


def wrap_updates(window: Any, wrapper: Callable[[Callable[[float], None], float], None]) -> Undo:
    """The original moves arcade's clocks on, then dispatches the ticks that fall due and one update."""
    return wrap(window, "_dispatch_updates", wrapper)


def rates_of(window: Any) -> tuple[float, float]:
    """The seconds between its updates, and between its draws."""
    return window._update_rate, window._draw_rate


@contextlib.contextmanager
def in_place_of_the_loop(window: Any) -> Iterator[None]:
    """The window has no frames of its own meanwhile, even if `set_update_rate` schedules them anew."""
    loop = pyglet.app.event_loop
    pyglet.clock.unschedule(window._dispatch_frame)
    undo = replace(window, "_dispatch_frame", _no_frame)
    dispatch_at_once(window)
    loop.has_exit, loop.is_running = False, True  # or `on_close` would close nothing
    try:
        yield
    finally:
        loop.is_running = False
        undo()


def _no_frame(dt: float) -> None:
    pass


@contextlib.contextmanager
def made_up(now: Callable[[], float], takes_over: bool) -> Iterator[Any]:
    """Another clock is pyglet's meanwhile. It may take over what a game has scheduled so far."""
    real: Any = pyglet.clock.get_default()
    clock = pyglet.clock.Clock(now)
    clock.update_time()
    for item in (*real._schedule_items, *real._schedule_interval_items) if takes_over else ():
        if not _is_internal(function := item.func):
            if not hasattr(item, "interval"):
                clock.schedule(function, *item.args, **item.kwargs)
            else:
                schedule = clock.schedule_interval if item.interval else clock.schedule_once
                schedule(function, item.interval or item.next_ts - item.last_ts, *item.args, **item.kwargs)
    for item in (*clock._schedule_items, *clock._schedule_interval_items):
        real.unschedule(item.func)
    pyglet.clock.set_default(clock)
    try:
        yield clock
    finally:
        pyglet.clock.set_default(real)


class _Watch:
    run: _Run
    note: _Note


def watch_scheduled(run: _Run, note: _Note = lambda name, call: None) -> None:
    """pyglet's clock will call `run` in place of each function. `note` hears of each as it is scheduled.

    A later call takes the place of this one.
    """
    clock: Any = pyglet.clock.get_default()
    is_first, watch = "_floptle_watch" not in vars(clock), vars(clock).setdefault("_floptle_watch", _Watch())
    watch.run, watch.note = run, note
    if not is_first:
        return
    counts: Counter[int] = Counter()

    def watched(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if _is_internal(function):
            return function
        kind = zlib.crc32(str(getattr(function, "__qualname__", "")).encode(errors="replace"))
        counts[kind] += 1
        watch.note((kind, counts[kind]), lambda dt: function(dt, *args, **kwargs))
        return _WatchedFunction(function, (kind, counts[kind]), watch)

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
