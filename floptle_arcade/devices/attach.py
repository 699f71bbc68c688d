"""Gives a window its one InputSystem."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from floptle_arcade.devices.hook import WindowHook
from floptle_arcade.errors import log
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.profiles import Profiles
from floptle_arcade.system import InputSystem

if TYPE_CHECKING:
    import arcade

MapOrPath = InputMap | str | os.PathLike[str]

_HOOK = "_floptle_hook"


def attach(
    window: arcade.Window,
    input_map: MapOrPath | None = None,
    *,
    game: str | None = None,
    strict: bool | None = None,
    background_pads: bool | None = None,
) -> InputSystem:
    """The window's InputSystem, fed by its devices and resolved before each `on_fixed_update` and `on_update`.

    The first call needs a map or a path. A later call with another map changes it and keeps the player's rebinds.
    With `game`, rebinds are saved in the user's config folder under that name, and loaded now. `background_pads`
    keeps pads working while the window has no focus. A setting left out stays as it is.
    """
    hook: WindowHook | None = getattr(window, _HOOK, None)
    loaded = input_map if input_map is None or isinstance(input_map, InputMap) else InputMap.load(find(input_map))
    if hook is None:
        if loaded is None:
            raise ValueError(
                'This window has no map yet. Give one to its first InputView: "input.ron", or InputMap.starter().'
            )
        hook = WindowHook(window, InputSystem(loaded))
        setattr(window, _HOOK, hook)
    system = hook.system
    if loaded is not None and loaded != system.defaults:
        system.defaults = loaded
    if game is not None and (system.profiles is None or system.profiles.game != game):
        Profiles(system, game)
    if strict is not None:
        hook.engine.names.strict = strict
    if background_pads is not None:
        hook.background_pads = background_pads
    return system


def hook_of(window: arcade.Window) -> WindowHook:
    hook: WindowHook = getattr(window, _HOOK)
    return hook


def find(path: str | os.PathLike[str]) -> Path:
    """A relative path is looked for in the working folder, then beside the script that was started."""
    script = Path(getattr(sys.modules.get("__main__"), "__file__", None) or "").parent
    for candidate in (Path(path), script / path):
        if candidate.exists():
            return candidate
    log.warning("%s does not exist, so the map is empty. `floptle-arcade init` writes one.", Path(path).absolute())
    return Path(path)
