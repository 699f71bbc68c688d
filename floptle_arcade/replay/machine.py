"""Comes between a game and its machine: its screen and its memory's order here, and its clocks in wall_clock.py.

A replay and a Playtest only pretend to go fullscreen. Their window says that it has the recorded size, whatever the
viewer's screen has room for. The classes are changed, since a game may ask for fullscreen as its window is being made.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import arcade

from floptle_arcade.devices.hit_order import order_hits
from floptle_arcade.devices.overrides import replace
from floptle_arcade.devices.systems import real_pixels
from floptle_arcade.replay import wall_clock
from floptle_arcade.replay.readings import Readings, Source
from floptle_arcade.replay.steps import possible_size

Size = tuple[int, int]

_MADE_UP_DISPLAY = (1920, 1080)
_SHOWS_IT = ("set_visible", "activate", "maximize", "minimize", "set_mouse_position")


class Machine:
    """With `pretends`, the readings decide the window's size. A `hidden` window stays off the screen too."""

    def __init__(self, readings: Readings, *, pretends: bool = False, hidden: bool = False) -> None:
        self.readings = readings
        self.hears: Callable[[str], bool] = lambda module: True  # of the game's modules, by name
        self._pretends, self._hidden = pretends, hidden
        self._drawn_at = (0, 0)
        self._undo = contextlib.ExitStack()
        self._undo.enter_context(wall_clock.watched(lambda module: self.readings if self.hears(module) else None))
        kind: Any = arcade.Window.__mro__[1]  # pyglet's, for this system
        self._set_size, self._display_size = kind.set_size, arcade.get_display_size
        self._wrap(kind, "set_size", self._on_set_size)
        self._wrap(kind, "set_fullscreen", self._on_set_fullscreen)
        for module in (arcade, arcade.window_commands):
            self._wrap(module, "get_display_size", lambda _, *args, **kwargs: self._display(*args, **kwargs))
        self._undo.callback(order_hits())
        if pretends:
            self._wrap(kind, "get_size", lambda real, window: vars(window).get("_floptle_size") or real(window))
            is_fullscreen: Any = property(lambda window: "_floptle_windowed" in vars(window))
            self._undo.callback(replace(kind, "fullscreen", is_fullscreen))
        for method in (each for each in _SHOWS_IT * hidden if hasattr(kind, each)):  # a headless window has fewer
            self._wrap(kind, method, lambda *_, **__: None)

    def close(self) -> None:
        self._undo.close()

    def resize(self, window: Any, size: Size, always: bool = False) -> None:
        """As far as the game can tell."""
        before, size = window.get_size(), possible_size(*size)
        window._floptle_size = size
        self._undo.callback(vars(window).pop, "_floptle_size", None)
        if always or size != before:
            self._set_size(window, *real_pixels(window, size))

    def draw(self, window: Any, draw: Callable[[], object]) -> None:
        """A hidden window keeps its picture where a screenshot finds it."""
        window.switch_to()
        if self._hidden and self._drawn_at != window.get_size():
            self._drawn_at = window.get_size()
            window.flip()  # only then does the system make room for the new size
        draw()
        if not window.closed:
            window.ctx.gc() if self._hidden else window.flip()

    def _wrap(self, thing: object, name: str, wrapper: Callable[..., object]) -> None:
        real = getattr(thing, name)
        self._undo.callback(replace(thing, name, lambda *args, **kwargs: wrapper(real, *args, **kwargs)))

    def _display(self, *args: Any, **kwargs: Any) -> Size:
        width, height = _MADE_UP_DISPLAY if self._hidden else self._display_size(*args, **kwargs)
        return self.readings.read(Source.DISPLAY_WIDTH, width), self.readings.read(Source.DISPLAY_HEIGHT, height)

    def _window_size(self, width: int, height: int) -> Size:
        return self.readings.read(Source.WINDOW_WIDTH, width), self.readings.read(Source.WINDOW_HEIGHT, height)

    def _on_set_size(self, real: Callable[..., None], window: Any, width: int, height: int) -> None:
        if self._pretends:
            self.resize(window, self._window_size(int(width), int(height)), always=True)
        else:
            real(window, width, height)
            self._window_size(*window.get_size())  # which depends on the display's scale

    def _on_set_fullscreen(
        self,
        real: Callable[..., None],
        window: Any,
        fullscreen: bool = True,
        screen: object = None,
        mode: object = None,
        width: int | None = None,
        height: int | None = None,
    ) -> None:
        if not self._pretends:
            real(window, fullscreen, screen, mode, width, height)
            self._window_size(*window.get_size())
            return
        was, size = window.fullscreen, vars(window).pop("_floptle_windowed", window.get_size())
        if fullscreen:
            window._floptle_windowed, size = size, _MADE_UP_DISPLAY if self._hidden else self._display_size()
        self.resize(window, self._window_size(width or size[0], height or size[1]), always=was != bool(fullscreen))


def screen_of(window: arcade.Window) -> dict[int, int]:
    """For a recording that begins once the window is there."""
    sources = (Source.DISPLAY_WIDTH, Source.DISPLAY_HEIGHT, Source.WINDOW_WIDTH, Source.WINDOW_HEIGHT)
    return dict(zip(sources, (*arcade.get_display_size(), *window.get_size()), strict=True))
