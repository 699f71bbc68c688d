"""InputView: an arcade View that is the root of a tree of nodes."""

from __future__ import annotations

import contextlib
import functools
import os
from typing import TYPE_CHECKING, Any

import arcade
from arcade.camera import Projector
from arcade.types import Rect, RGBOrA255

from floptle_arcade.devices.display import dispatch_at_once, run_updates
from floptle_arcade.devices.gui import gui_module, listeners
from floptle_arcade.devices.window_loop import WindowLoop
from floptle_arcade.errors import brief
from floptle_arcade.nodes.tree.drawing import Drawing
from floptle_arcade.nodes.tree.passes import RootCallback, TreeRunner
from floptle_arcade.nodes.tree.root import Root
from floptle_arcade.window import MapOrPath, attach, hook_of


class InputView(Root, arcade.View):
    """The window's first InputView takes a map or a path, and later ones share it. The other arguments are `attach`'s.

    Apart from `__init__`, no override needs `super()`.
    """

    _node_runner: _ViewRunner

    def __init__(
        self,
        input_map: MapOrPath | None = None,
        *,
        window: arcade.Window | None = None,
        background_color: RGBOrA255 | None = None,
        game: str | None = None,
        strict: bool | None = None,
        background_pads: bool | None = None,
        record: bool | str | os.PathLike[str] = False,
    ) -> None:
        if isinstance(input_map, arcade.Window):
            raise TypeError("An InputView's first argument is its map. Pass a window as window=.")
        if _is_uiview(self):
            super().__init__()  # UIView's takes no arguments
            arcade.View.__init__(self, window, background_color)
        else:
            super().__init__(window, background_color)
        attach(self.window, input_map, game=game, strict=strict, background_pads=background_pads, record=record)
        self._node_runner = _ViewRunner(self)

    if not TYPE_CHECKING:

        @functools.cached_property
        def window(self):  # View.__init__ sets the real one
            """The window that shows this View."""
            raise RuntimeError(f"{type(self).__name__}.__init__ must begin by calling super().__init__().")

    def on_draw(self) -> bool | None:
        """Clears the window and calls `draw_tree`. A UIView's gui goes between the world and the screen layer."""
        self.clear()
        view: Any = self
        if _is_uiview(view):
            view.on_draw_before_ui()
            self._node_runner.draw_world()
            view.ui.draw()
            view.on_draw_after_ui()
            self._node_runner.draw_screen()
        else:
            self.draw_tree()
        return None

    def draw_tree(self) -> None:
        """Draw the nodes in tree order: the world, then those in `screen_space`."""
        with self._node_runner.tree.running_a_pass():
            self._node_runner.draw_world()
            self._node_runner.draw_screen()

    def draw_world(self, camera: Projector | None = None) -> None:
        """The first half of `draw_tree`: through this camera, or else each player's, or else `world_camera`."""
        self._node_runner.draw_world(camera)

    def draw_screen(self) -> None:
        """The second half of `draw_tree`: the nodes in `screen_space`, such as menus and prompts."""
        self._node_runner.draw_screen()

    def split_screen(self, *cameras: arcade.Camera2D) -> None:
        """Give each player who is playing a camera, in order, and with it an area of the window. With none, undo that.

        Cameras that all have one viewport are set side by side, or in a grid. Others stay where you put them.
        """
        for camera in cameras:
            if not isinstance(camera, arcade.Camera2D):
                raise TypeError(
                    f"split_screen() takes a Camera2D for each player, not {brief(camera)}. "
                    "Write split_screen(left, right), and for a camera node, node.camera."
                )
        if len(set(cameras)) < len(cameras):
            raise ValueError("split_screen() was given one camera twice. Each player needs their own.")
        tree = self._node_runner.tree
        if tree.areas.cameras and not cameras and self.world_camera is None:
            self.world_camera = tree.areas.cameras[0]
        tree.areas.split(cameras)
        if self.world_camera in cameras:  # the last camera node to be added has set it
            self.world_camera = cameras[0]
        tree.cache.clear()

    def player_area(self, player: int) -> Rect:
        """The part of the window that is this player's: all of it, unless the screen is split."""
        tree = self._node_runner.tree
        tree.engine.player_state(player)
        tree.areas.fit()
        return tree.areas.of(player)


def _is_uiview(view: InputView) -> bool:
    """With UIView as the earlier base, its own __init__ and on_draw are in charge."""
    order, kind = type(view).__mro__, getattr(gui_module(), "UIView", None)
    return kind in order[order.index(InputView) :]


class _ViewRunner(TreeRunner):
    """arcade calls a View's show and hide hooks directly, so they are wrapped here."""

    loop: WindowLoop

    def __init__(self, view: InputView) -> None:
        super().__init__(view, hook_of(view.window).loop, has_window=True)
        self.loop.add_view(view, self)
        self.drawing = Drawing(self.tree)
        self._on_show, self._on_hide = view.on_show_view, view.on_hide_view
        self._was_shown = False  # on_show_view has run, so on_hide_view is owed
        vars(view).update(on_show_view=self._show_view, on_hide_view=self.hide_view)
        self._view: Any = view
        if getattr(view.window, "headless", False):  # arcade.run() then calls these two directly, and nothing else
            dispatch_at_once(view.window)
            self._on_update, self._on_draw = view.on_update, view.on_draw
            vars(view).update(on_update=self._update_headless, on_draw=self._draw_headless)

    def draw_world(self, camera: Projector | None = None) -> None:
        areas = self.tree.areas
        if areas.cameras:
            areas.fit()
        self.tree.place_cameras()
        with self.tree.running_a_pass():
            for each in [camera] if camera else list(areas.cameras) or [self._view.world_camera]:
                with each.activate() if each else contextlib.nullcontext():
                    self.drawing.draw(screen_space=False)

    def draw_screen(self) -> None:
        stage = self.tree.stage
        if stage.is_drawing and stage.widgets and self._sections_come_next():  # they would hide an open menu
            if self._draw_over_sections not in stage.drawn_last:
                stage.drawn_last.insert(0, self._draw_over_sections)
            return
        with self.tree.running_a_pass(), self.loop.window.default_camera.activate():
            self.drawing.draw(screen_space=True)

    def call_root(self, callback: RootCallback, dt: float) -> None:
        if self.loop.window.current_view is self.root:
            self.loop.offer(callback, dt)
        else:
            super().call_root(callback, dt)

    def hide_view(self) -> None:
        was_shown, self._was_shown = self._was_shown, False
        self.loop.forget(self)
        try:
            if was_shown:
                self._on_hide()
        finally:
            if _is_uiview(self._view):
                self._view.ui.disable()
            self.drawing.let_go()
            self.hide()

    def _sections_come_next(self) -> bool:
        managers = listeners(self.loop.window, "on_draw", arcade.SectionManager)
        return any(each.view is self._view and each.view_draw_first for each in managers)

    def _draw_over_sections(self) -> None:
        self.tree.stage.drawn_last.remove(self._draw_over_sections)
        self.draw_screen()

    def _update_headless(self, delta_time: float) -> object:
        if self.tree.passes_running or not self.tree.is_shown():
            return self._on_update(delta_time)
        run_updates(self.loop.window, delta_time)
        return None

    def _draw_headless(self) -> object:
        if self.tree.stage.is_drawing or not self.tree.is_shown():
            return self._on_draw()
        self.loop.draw()
        return None

    def _show_view(self) -> None:
        self.loop.now_showing(self)
        if _is_uiview(self._view):  # so that an override of on_show_view needs no super()
            self._view.ui.enable()
        self.show()
        if self.loop.window.current_view is not self.root:  # a node has shown another View already
            return
        self._was_shown = True
        try:
            self._on_show()
        except BaseException:
            self.hide()
            raise
        self.tree.place_cameras()
