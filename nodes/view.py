"""InputView: an arcade View that is the root of a tree of nodes."""

from __future__ import annotations

import arcade
from arcade.types import RGBOrA255
from floptle_arcade.nodes.drawing import Drawing
from floptle_arcade.nodes.pointer import PointerRouter
from floptle_arcade.nodes.root import Root
from pyglet.math import Vec2

from floptle_arcade.devices.attach import MapOrPath, attach, hook_of


class InputView(Root, arcade.View):
    """The window's first InputView takes a map or a path, and later ones share it. The other arguments are `attach`'s.

    Apart from `__init__`, no override needs `super()`.
    """

    def __init__(
        self,
        input_map: MapOrPath | None = None,
        *,
        window: arcade.Window | None = None,
        background_color: RGBOrA255 | None = None,
        game: str | None = None,
        strict: bool | None = None,
        background_pads: bool | None = None,
    ) -> None:
        if isinstance(input_map, arcade.Window):
            raise TypeError("An InputView's first argument is its map. Pass a window as window=.")
        super().__init__(window, background_color)
        system = attach(self.window, input_map, game=game, strict=strict, background_pads=background_pads)
        self._plant(system, self.window.get_size)
        self._drawing = Drawing(self._tree())
        self._driver = _Driver(self)

    def on_draw(self) -> bool | None:
        self.clear()
        self.draw_tree()
        return None

    def draw_tree(self) -> None:
        """Draw the nodes in tree order: the world through `world_camera`, then those in `screen_space`."""
        with self._tree().running_a_pass():
            if self.world_camera is None:
                self._drawing.draw(screen_space=False)
            else:
                with self.world_camera.activate():
                    self._drawing.draw(screen_space=False)
            with self.window.default_camera.activate():
                self._drawing.draw(screen_space=True)

    def _own_callback(self, name: str, delta_time: float) -> None:
        if self.window.current_view is self:
            hook_of(self.window).offer(name, delta_time)
        else:
            super()._own_callback(name, delta_time)


class _Driver:
    """Connects a View to its window. arcade calls the show and hide hooks directly, so they are wrapped here."""

    def __init__(self, view: InputView) -> None:
        self._view = view
        self._on_show, self._on_hide = view.on_show_view, view.on_hide_view
        vars(view).update(on_show_view=self._show, on_hide_view=self._hide)

    @property
    def pointer(self) -> PointerRouter:
        return self._view._pointer

    def tick(self, dt: float) -> None:
        self._view._show()  # it can be current and yet not shown, after an exception
        self._view._tick(dt)

    def frame(self, dt: float, real_dt: float) -> None:
        self._view._show()
        self._view._frame(dt, real_dt)

    def _show(self) -> None:
        view = self._view
        mouse = hook_of(view.window).mouse
        view._pointer.position = None if mouse.x is None else Vec2(mouse.x, mouse.y)
        view._show()
        try:
            self._on_show()
        except BaseException:
            view._hide()
            raise

    def _hide(self) -> None:
        try:
            self._on_hide()
        finally:
            self._view._drawing.let_go()
            self._view._hide()
