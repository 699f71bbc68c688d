"""Gives a window its one InputSystem."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from floptle_arcade.devices.display import refuse_if_missing
from floptle_arcade.devices.hook import WindowHook, WindowObserver
from floptle_arcade.devices.overrides import Undo, wrap
from floptle_arcade.errors import log
from floptle_arcade.events.loop import Loop
from floptle_arcade.maps import script
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.rebinding.profiles import Profiles
from floptle_arcade.system import InputSystem, parts_of

if TYPE_CHECKING:
    import arcade

MapOrPath = InputMap | str | os.PathLike[str]

_HOOK = "_floptle_hook"
_observers: list[WindowObserver] = []  # the command line's, until a window takes it


def attach(
    window: arcade.Window,
    input_map: MapOrPath | None = None,
    *,
    game: str | None = None,
    strict: bool | None = None,
    background_pads: bool | None = None,
    record: bool | str | os.PathLike[str] = False,
    record_text: bool = False,
) -> InputSystem:
    """The window's InputSystem, fed by its devices and resolved before each `on_fixed_update` and `on_update`.

    The first call needs a map or a path. A later call with another map changes it and keeps the player's rebinds.
    Rebinds are saved in the user's config folder, and loaded now: under the name `game`, or else under one that is
    this script's alone. `background_pads` keeps pads working while the window has no focus. A setting left out stays
    as it is.

    `record`, in the first call, records the whole run: to that path, or if True to the user's log folder. What is
    typed while the game takes text is left out, unless `record_text` is True.
    """
    refuse_if_missing()
    hook: WindowHook | None = getattr(window, _HOOK, None)
    is_first = hook is None
    loaded = input_map if input_map is None or isinstance(input_map, InputMap) else InputMap.load(find(input_map))
    if hook is None:
        if loaded is None:
            raise ValueError(
                'This window has no map yet. Give one to its first InputView: "input.ron", or InputMap.starter().'
            )
        observer = _observers.pop() if _observers else _recorder(window, record, record_text, game)
        loaded = observer.defaults(loaded) if observer else loaded
        hook = WindowHook(window, InputSystem(loaded), observer)
        setattr(window, _HOOK, hook)
    elif hook.observer and loaded is not None:
        loaded = hook.observer.defaults(loaded)
    elif record and not hook.observer:
        log.warning(
            "Nothing is recorded: a recording starts with the window. Give record= to its first InputView, and call "
            "get_root() only after that."
        )
    system = hook.system
    if loaded is not None and (loaded != system.defaults or parts_of(system).rebinder.has_assigned_map):
        system.defaults = loaded
    if game is not None and (system.profiles is None or system.profiles.game != game):
        Profiles(system, game)
    elif is_first:
        _open_the_scripts_profiles(hook)
    if strict is not None:
        hook.engine.names.strict = strict
    if background_pads is not None:
        hook.background_pads = background_pads
    return system


def take_over_the_first_window(observer: WindowObserver, loop: Callable[[], None] | None = None) -> Undo:
    """`loop` runs in place of pyglet's. A game may show a plain View first, so the observer goes in by then."""
    import arcade
    import pyglet

    def run(original: Callable[..., None], *args: Any, **kwargs: Any) -> None:
        if _observers:
            attach(arcade.get_window(), InputMap())
        loop() if loop else original(*args, **kwargs)

    def run_arcade(_: object, view: arcade.View | None = None) -> None:  # whose headless loop is its own
        if view is not None:
            arcade.get_window().show_view(view)
        pyglet.app.run()

    _observers[:] = [observer]
    undo = contextlib.ExitStack()
    undo.callback(_observers.clear)
    undo.callback(wrap(pyglet.app, "run", run))
    if loop:
        undo.callback(wrap(arcade, "run", run_arcade))
    return undo.close


def take_over(window: arcade.Window, observer: WindowObserver) -> None:
    """One that may have been running for some time."""
    if not hasattr(window, _HOOK):
        _observers[:] = [observer]
        attach(window, InputMap())
        return
    hook = hook_of(window)
    system = hook.system
    if (defaults := observer.defaults(system.defaults)) != system.defaults:
        system.defaults = defaults
    hook.observe(observer)
    observer.attached()
    if system.profiles:  # again, where the observer keeps them
        Profiles(system, system.profiles.game)


def _open_the_scripts_profiles(hook: WindowHook) -> None:
    if file := script.running().file:
        (hook.observer or WindowObserver()).open_profiles(hook.system, file)


def _recorder(
    window: arcade.Window, record: bool | str | os.PathLike[str], keeps_text: bool, game: str | None
) -> WindowObserver | None:
    if not record:
        return None
    from floptle_arcade.replay.recorder import GameRecorder, new_log

    try:
        path = new_log(game or Path(sys.argv[0]).stem or "game") if record is True else Path(record).absolute()
        return GameRecorder(path, window, keeps_text)
    except OSError as error:  # a player's game must start
        log.warning("Nothing is recorded: %s", error)
        return None


def has_map(window: arcade.Window) -> bool:
    """`floptle-arcade record` gives an empty one to a window that has none."""
    return hasattr(window, _HOOK) and hook_of(window).system.defaults != InputMap()


def current_window() -> arcade.Window | None:
    import arcade

    try:
        return arcade.get_window()
    except RuntimeError:
        return None


def loop_of(window: arcade.Window | None) -> Loop | None:
    return hook_of(window).loop if window is not None and hasattr(window, _HOOK) else None


def hook_of(window: arcade.Window) -> WindowHook:
    hook: WindowHook = getattr(window, _HOOK)
    return hook


def find(path: str | os.PathLike[str]) -> Path:
    """A map's file, by a path that holds if the working folder changes."""
    if not os.path.exists(found := script.to_read(path).absolute()):
        log.warning("%s does not exist, so the map is empty. `floptle-arcade init` writes one.", found)
    return found
