"""The trees of a window: InputView, an arcade View that is the root of one, and the window's own, from `get_root`."""

from __future__ import annotations

import contextlib
import functools
import os
from typing import TYPE_CHECKING, Any

import arcade
from arcade.camera import Projector
from arcade.types import Rect, RGBOrA255

from floptle_arcade.devices.display import dispatch_at_once, run_updates
from floptle_arcade.devices.gui import gui_module
from floptle_arcade.devices.window_loop import WindowLoop
from floptle_arcade.errors import brief, log
from floptle_arcade.events.loop import Loop, playtest_loop
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.nodes.tree.drawing import Drawing, draw_top
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.passes import RootCallback, TreeRunner
from floptle_arcade.nodes.tree.root import Root
from floptle_arcade.nodes.tree.tree import SCREEN, WORLD, Layer
from floptle_arcade.window import MapOrPath, attach, current_window, has_map, hook_of

_PATIENCE = 60  # draws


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
        record_text: bool = False,
    ) -> None:
        if isinstance(input_map, arcade.Window):
            raise TypeError("An InputView's first argument is its map. Pass a window as window=.")
        if _is_uiview(self):
            super().__init__()  # UIView's takes no arguments
            arcade.View.__init__(self, window, background_color)
        else:
            super().__init__(window, background_color)
        attach(
            self.window, input_map, game=game, strict=strict, background_pads=background_pads, record=record,
            record_text=record_text,
        )  # fmt: skip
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
        """Draw the nodes: the world, then those in `screen_space`. Widgets are drawn last anyway."""
        with self._node_runner.tree.running_a_pass():
            self._node_runner.draw_world()
            self._node_runner.draw_screen()

    def draw_world(self, camera: Projector | None = None) -> None:
        """The first half of `draw_tree`: through this camera, or else each player's, or else `world_camera`."""
        self._node_runner.draw_world(camera)

    def draw_screen(self) -> None:
        """The second half of `draw_tree`: the nodes in `screen_space`, such as prompts."""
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
        if cameras and (player := tree.engine.playing_as):
            self.world_camera, tree.areas.only_player = tree.areas.camera_of(player) or cameras[0], player
            tree.areas.split(())
            tree.refresh(tree.root)
        elif self.world_camera in cameras:  # the last camera node to be added has set it
            self.world_camera = cameras[0]
        tree.cache.clear()

    def player_area(self, player: int) -> Rect:
        """The part of the window that is this player's: all of it, unless the screen is split."""
        tree = self._node_runner.tree
        tree.engine.player_state(player)
        tree.areas.fit()
        return tree.areas.of(player)


class _WindowRoot(Root):
    """The window's own node."""

    def __init__(self, loop: Loop) -> None:
        if isinstance(loop, WindowLoop):
            self.window = loop.window
        runner = _WindowRunner(self, loop) if isinstance(loop, WindowLoop) else TreeRunner(self, loop, has_window=False)
        loop.root = self._node_runner = runner
        runner.tree.is_the_windows = True
        runner.tree.trees.shown.insert(0, runner.tree)
        runner.tree.review_pause()
        runner.tree.enter(runner.tree.root)


def get_root(window: arcade.Window | None = None) -> InputNode:
    """The window's own node. Its children run and are drawn over whichever View is showing, or none.

    A window with no map yet gets the starter map. In a Playtest, this is the Playtest's own root.
    """
    loop = playtest_loop(current_window() is not None) if window is None else None
    if loop is None:
        window = window or arcade.get_window()
        if not has_map(window):
            attach(window, InputMap.starter())
        loop = hook_of(window).loop
    return loop.root.root if isinstance(loop.root, TreeRunner) else _WindowRoot(loop)  # type: ignore[return-value]


def _is_uiview(view: InputView) -> bool:
    """With UIView as the earlier base, its own __init__ and on_draw are in charge."""
    order, kind = type(view).__mro__, getattr(gui_module(), "UIView", None)
    return kind in order[order.index(InputView) :]


class _WindowRunner(TreeRunner):
    """Runs and draws a tree in a window."""

    loop: WindowLoop

    def __init__(self, root: Root, loop: WindowLoop) -> None:
        super().__init__(root, loop, has_window=True)
        self.drawing = self.tree.drawer = Drawing(self.tree)
        self._draws = 0
        self._undrawn: set[Layer] = {WORLD, SCREEN}  # the game has never drawn these

    def draw_world(self, camera: Projector | None = None) -> None:
        areas = self.tree.areas
        self._undrawn.discard(WORLD)
        if areas.cameras:
            areas.fit()
        self.tree.place_cameras()
        with self.tree.running_a_pass():
            cameras: list[Projector | None] = [camera] if camera else [*areas.cameras] or [self.root.world_camera]
            for each in cameras:
                with each.activate() if each else contextlib.nullcontext():
                    self.drawing.draw(WORLD)

    def draw_screen(self) -> None:
        self._undrawn.discard(SCREEN)
        with self.tree.running_a_pass(), self.loop.window.default_camera.activate():
            self.drawing.draw(SCREEN)
            if not self.tree.stage.is_drawing and self.tree.is_shown():  # or else the window will
                draw_top(self.tree.trees)

    def finish_draw(self) -> None:
        """After the window's handlers have drawn."""
        window, trees = self.loop.window, self.tree.trees
        if self is self.loop.root:
            with window.default_camera.activate():
                self.draw_world()
            self.draw_screen()
        self._draws += 1
        if self._undrawn and self._draws % _PATIENCE == 0 and (node := self.drawing.undrawn(self._undrawn)):
            self._undrawn.clear()
            log.warning(
                "A %s is never drawn. End %s.on_draw with self.draw_tree(), or if you draw it yourself, set its "
                "drawn_by_tree to False.", type(node).__name__, type(self.root).__name__,
            )  # fmt: skip
        if self.loop.root in (None, self) and (trees.widgets or trees.overlays):
            with trees.running_a_pass(), window.default_camera.activate():
                window.ctx.active.scissor = None  # a camera of the game's may have left one
                draw_top(trees)

    def call_root(self, callback: RootCallback, dt: float, may_wait: bool) -> None:
        (self.loop.offer_update if may_wait else self.loop.offer)(callback, dt)

    def hide_view(self) -> None:
        """The window's own tree is never hidden."""


class _ViewRunner(_WindowRunner):
    """arcade calls a View's show and hide hooks directly, so they are wrapped here."""

    def __init__(self, view: InputView) -> None:
        super().__init__(view, hook_of(view.window).loop)
        self.loop.add_view(view, self)
        self._on_show, self._on_hide = view.on_show_view, view.on_hide_view
        self._was_shown = False  # on_show_view has run, so on_hide_view is owed
        vars(view).update(on_show_view=self._show_view, on_hide_view=self.hide_view)
        self._view: Any = view
        if getattr(view.window, "headless", False):  # arcade.run() then calls these two directly, and nothing else
            dispatch_at_once(view.window)
            self._on_update, self._on_draw = view.on_update, view.on_draw
            vars(view).update(on_update=self._update_headless, on_draw=self._draw_headless)

    def call_root(self, callback: RootCallback, dt: float, may_wait: bool) -> None:
        if self.loop.window.current_view is not self.root:
            TreeRunner.call_root(self, callback, dt, may_wait)
        elif may_wait and self.tree.stage.pauses:
            self.loop.offer_update(callback, dt)
        else:
            self.loop.offer(callback, dt)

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

    def _update_headless(self, delta_time: float) -> object:
        if self.tree.trees.passes_running or not self.tree.is_shown():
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
