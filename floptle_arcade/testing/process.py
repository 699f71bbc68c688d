"""Lends the test's process to a launched game, and takes it back."""

from __future__ import annotations

import contextlib
import os
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import arcade
import pyglet

from floptle_arcade.replay import wall_clock
from floptle_arcade.replay.program import seeded
from floptle_arcade.window import current_window


@contextlib.contextmanager
def fresh_process(seed: int | None) -> Iterator[None]:
    """As far as a game can tell. Its own modules are forgotten afterwards, so that the next launch runs them anew."""
    window, state, folder = current_window(), random.getstate(), Path.cwd()
    modules, arguments, path = dict(sys.modules), sys.argv, sys.path.copy()
    sounds: list[Any] = getattr(pyglet.media.Source, "_players", [])
    playing, was_timed, texture_filter = (
        sounds.copy(),
        arcade.timings_enabled(),
        arcade.SpriteList.DEFAULT_TEXTURE_FILTER,
    )
    try:
        with seeded(seed):
            yield
    finally:
        package = str(getattr(sys.modules["__main__"], "__package__", None)).partition(".")[0]
        for name in [name for name in sys.modules.keys() - modules.keys() if _is_its_own(name, package)]:
            _forget(name)
        for player in [each for each in sounds if each not in playing]:
            player.pause()
            sounds.remove(player)
        sys.modules["__main__"], sys.argv, sys.path[:] = modules["__main__"], arguments, path
        arcade.SpriteList.DEFAULT_TEXTURE_FILTER = texture_filter
        if arcade.timings_enabled() and not was_timed:
            arcade.disable_timings()
        random.setstate(state)
        os.chdir(folder)
        if window and not window.closed:
            arcade.set_window(window)
            window.switch_to()


@contextlib.contextmanager
def without_pytests_importer() -> Iterator[None]:
    """It cannot run a module as `-m` does."""
    hooks = [each for each in sys.meta_path if type(each).__module__.startswith("_pytest.")]
    sys.meta_path[:] = [each for each in sys.meta_path if each not in hooks]
    try:
        yield
    finally:
        sys.meta_path[:0] = hooks


def _is_its_own(name: str, package: str) -> bool:
    """Not an installed library's, since one with compiled parts may not load twice."""
    file = Path(getattr(sys.modules[name], "__dict__", {}).get("__file__") or "")
    is_library = name.partition(".")[0] != package and {"site-packages", "dist-packages"} & set(file.parts)
    return file.suffix == ".py" and wall_clock.is_the_games(name) and not is_library


def _forget(name: str) -> None:
    package, _, last = name.rpartition(".")
    module = sys.modules.pop(name)
    if getattr(sys.modules.get(package), "__dict__", {}).get(last) is module:
        delattr(sys.modules[package], last)  # or `from package import it` would find the old one
