"""InputView: an arcade View that is the root of a tree of nodes."""

from __future__ import annotations

import contextlib
import functools
from typing import TYPE_CHECKING

import arcade
from arcade.types import RGBOrA255

from floptle_arcade.devices.attach import MapOrPath, attach, hook_of
from floptle_arcade.nodes.tree.drawing import Drawing
from floptle_arcade.nodes.tree.root import Loop, Root


class InputView(Root, arcade.View):
    """The window's first InputView takes a map or a path, and later ones share it. The other arguments are `attach`'s.

    Apart from `__init__`, no override needs `super()`.
    """

    _node_loop: _WindowLoop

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
        attach(self.window, input_map, game=game, strict=strict, background_pads=background_pads)
        self._node_loop = _WindowLoop(self)

    if not TYPE_CHECKING:

        @functools.cached_property
        def window(self):  # View.__init__ sets the real one
            """The window that shows this View."""
            raise RuntimeError(f"{type(self).__name__}.__init__ must begin by calling super().__init__().")

    def on_draw(self) -> bool | None:
        """Clears the window and calls `draw_tree`."""
        self.clear()
        self.draw_tree()
        return None

    def draw_tree(self) -> None:
        """Draw the nodes in tree order: the world through `world_camera`, then those in `screen_space`."""
        loop = self._node_loop
        with loop.tree.running_a_pass():
            with self.world_camera.activate() if self.world_camera else contextlib.nullcontext():
                loop.drawing.draw(screen_space=False)
            with self.window.default_camera.activate():
                loop.drawing.draw(screen_space=True)


class _WindowLoop(Loop):
    """arcade calls a View's show and hide hooks directly, so they are wrapped here."""

    def __init__(self, view: InputView) -> None:
        self._hook = hook_of(view.window)
        super().__init__(view, self._hook.intake, has_window=True)
        self.drawing = Drawing(self.tree)
        self._on_show, self._on_hide = view.on_show_view, view.on_hide_view
        self._greeted = False  # on_show_view has run, so on_hide_view is owed
        vars(view).update(on_show_view=self._show_view, on_hide_view=self.hide_view)

    def call_root(self, callback: str, dt: float) -> None:
        if self._hook.window.current_view is self.root:
            self._hook.offer(callback, dt)
        else:
            super().call_root(callback, dt)

    def hide_view(self) -> None:
        greeted, self._greeted = self._greeted, False
        self._hook.passes.forget(self)
        try:
            if greeted:
                self._on_hide()
        finally:
            self.drawing.let_go()
            self.hide()

    def _show_view(self) -> None:
        self._hook.passes.now_showing(self)
        self.show()
        if self._hook.window.current_view is not self.root:  # a node has shown another View already
            return
        self._greeted = True
        try:
            self._on_show()
        except BaseException:
            self.hide()
            raise
