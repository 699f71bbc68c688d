"""Stands in for the functions of `time` and `datetime` that tell the time, while a game is recorded or replayed.

Only the game's own code, in its own thread, is given the readings. pyglet, arcade and the standard library keep the
real time, since they wait on real things. So each stand-in looks at who is calling.
"""

from __future__ import annotations

import contextlib
import ctypes
import datetime
import functools
import gc
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from floptle_arcade.devices.clock import BUNDLED_GAMES
from floptle_arcade.replay.readings import Readings, Source

_ReadingsFor = Callable[[str], "Readings | None"]

_LIBRARIES = {"arcade", "pyglet", "floptle_arcade", "filelock", "pytest", "_pytest", "pluggy", "coverage", "debugpy"}
_PYTHONS_OWN = (os.path.dirname(threading.__file__), sys.base_prefix)

_NANOSECONDS = {
    Source.TIME: time.time_ns,
    Source.MONOTONIC: time.monotonic_ns,
    Source.PERF_COUNTER: time.perf_counter_ns,
    Source.PROCESS_TIME: time.process_time_ns,
}
_REAL = dict(vars(time))

_watchers: list[tuple[int, _ReadingsFor]] = []  # each with its thread. The last one counts


@functools.cache
def is_the_games(module: str) -> bool:
    top = module.partition(".")[0]
    if top in sys.stdlib_module_names:  # unless the game has a `code.py` or a `queue.py` of its own
        file = getattr(sys.modules.get(top), "__file__", None)
        return bool(file and not str(file).startswith(_PYTHONS_OWN))
    return module.startswith(BUNDLED_GAMES) or not (top in _LIBRARIES or top.lstrip("_").startswith("pydev"))


def real_clocks() -> dict[int, int]:
    return {clock: ask() // 1_000_000 for clock, ask in _NANOSECONDS.items()}


@contextlib.contextmanager
def watched(readings_for: _ReadingsFor) -> Iterator[None]:
    """`readings_for` is given the name of the module that asks."""
    watcher = threading.get_ident(), readings_for
    _watchers.append(watcher)
    _install(True)
    try:
        yield
    finally:
        _watchers.remove(watcher)
        _install(bool(_watchers))


class _StandIn:
    """No function, which would become a method where a class holds it. A module may keep it for good."""

    def __init__(self, real: Any, answer: Callable[..., object]) -> None:
        self.real, self._answer = real, answer
        self.__name__, self.__module__ = str(real.__name__), "time"

    def __call__(self, *args: Any, **kwargs: Any) -> object:
        if _watchers and is_the_games(module := sys._getframe(1).f_globals.get("__name__", "")):
            thread, readings_for = _watchers[-1]
            if thread == threading.get_ident() and (readings := readings_for(module)):
                return self._answer(readings, *args, **kwargs)
        return self.real(*args, **kwargs)

    def __reduce__(self) -> str:
        return self.__name__


def _nanoseconds(clock: Source, readings: Readings) -> int:
    return readings.microseconds(clock, _NANOSECONDS[clock]() // 1_000_000) * 1000


def _seconds(clock: Source, readings: Readings) -> float:
    return readings.microseconds(clock, _NANOSECONDS[clock]() // 1_000_000) / 1e6


def _local(readings: Readings, seconds: float | None = None) -> float:
    """The moment that this machine's time zone shows as the recorded one's did."""
    seconds = _seconds(Source.TIME, readings) if seconds is None else seconds
    here: int = _REAL["localtime"]().tm_gmtoff
    return seconds + readings.read(Source.ZONE, here) - here


def _gmtime(readings: Readings, seconds: float | None = None) -> Any:
    return _REAL["gmtime"](_seconds(Source.TIME, readings) if seconds is None else seconds)


def _localtime(readings: Readings, seconds: float | None = None) -> Any:
    return _REAL["localtime"](_local(readings, seconds))


def _now(readings: Readings, kind: Any, tz: datetime.tzinfo | None = None) -> Any:
    return kind.fromtimestamp(_local(readings) if tz is None else _seconds(Source.TIME, readings), tz)


def _utcnow(readings: Readings, kind: Any) -> Any:
    return _now(readings, kind, datetime.timezone.utc).replace(tzinfo=None)


_ANSWERS: dict[str, Callable[..., object]] = {
    **{clock.name.lower(): functools.partial(_seconds, clock) for clock in _NANOSECONDS},
    **{f"{clock.name.lower()}_ns": functools.partial(_nanoseconds, clock) for clock in _NANOSECONDS},
    "gmtime": _gmtime,
    "localtime": _localtime,
    "ctime": lambda readings, seconds=None: _REAL["ctime"](_local(readings, seconds)),
    "asctime": lambda readings, *when: _REAL["asctime"](*(when or [_localtime(readings)])),
    "strftime": lambda readings, form, *when: _REAL["strftime"](form, *(when or [_localtime(readings)])),
    "sleep": lambda readings, seconds: None if readings.skips_sleep(seconds) else _REAL["sleep"](seconds),
}
_OF_TIME = {name: _StandIn(_REAL[name], answer) for name, answer in _ANSWERS.items()}
_BY_ID = {id(each.real): each for each in _OF_TIME.values()}

_DATE_ANSWERS: list[tuple[type, str, Callable[..., object]]] = [
    (datetime.datetime, "now", _now),
    (datetime.datetime, "utcnow", _utcnow),
    (datetime.date, "today", lambda readings, kind: kind.fromtimestamp(_local(readings))),
]
_OF_DATES = [(kind, name, _StandIn(vars(kind)[name], answer)) for kind, name, answer in _DATE_ANSWERS]


def _install(standing_in: bool) -> None:
    vars(time).update({name: each if standing_in else each.real for name, each in _OF_TIME.items()})
    for kind, name, each in _OF_DATES:
        # Python lets nobody assign to these classes, and a subclass in their place would break `pickle` and `is`.
        gc.get_referents(vars(kind))[0][name] = classmethod(each) if standing_in else each.real
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(kind))
    for name, module in list(sys.modules.items()) if standing_in else ():  # those that ran `from time import time`
        if type(module) is ModuleType and (name == "timeit" or is_the_games(name)):
            found = {key: _BY_ID[id(value)] for key, value in vars(module).items() if id(value) in _BY_ID}
            vars(module).update(found)
