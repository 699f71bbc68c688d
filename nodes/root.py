"""The root of a tree, with no window: what InputView and a Playtest have in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from floptle_arcade.nodes import passes
from floptle_arcade.nodes.node import InputNode
from floptle_arcade.nodes.pointer import PointerRouter
from floptle_arcade.nodes.tree import Tree
from pyglet.math import Vec2

from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.system import InputSystem

if TYPE_CHECKING:
    from arcade.camera import Projector


class Root(InputNode):
    world_camera: Projector | None = None
    """What nodes are drawn and pointed at through, unless they are in `screen_space`."""

    _pointer: PointerRouter

    @property
    def paused(self) -> bool:
        """Stops the nodes that are pausable, which is the default. The View's own callbacks go on."""
        return bool(self._tree().paused_by)

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._tree().pause("game", paused)

    def pointer_position(self, camera: Projector | None = None) -> Vec2 | None:
        """The cursor in the world, through this camera or else `world_camera`. None until it has a place."""
        position = self._pointer.position
        return None if position is None else self._in_world(position, camera)

    def tick_inputs(self, local: list[NetInput]) -> Sequence[NetInput] | None:
        """Override for netplay or replays: return the inputs that this tick runs on.

        Return None to wait. `local` then counts as unused, and its presses come again in the next call.
        """
        return local

    def step_tick(self, delta_time: float, inputs: Sequence[NetInput]) -> None:
        """Simulate one tick on these inputs: the View's `on_fixed_update`, then the nodes'."""
        self.input_system.apply_tick(delta_time, inputs)
        self._run_tick(delta_time)

    def _plant(self, system: InputSystem, size: Callable[[], tuple[int, int]]) -> None:
        self._pointer = PointerRouter(self)
        Tree(self, system, size)

    def _show(self) -> None:
        if self._node.stay is None:
            self._tree().enter(self)
            self.input_system._hand_over()

    def _hide(self) -> None:
        try:
            self._pointer.interrupt()
        finally:
            self._tree().exit(self)
            self._pointer.refresh()

    def _own_callback(self, name: str, delta_time: float) -> None:
        getattr(self, name)(delta_time)

    def _tick(self, delta_time: float) -> None:
        system = self.input_system
        overrides = (getattr(getattr(self, name), "__func__", None) is not vars(Root)[name] for name in _NETPLAY_HOOKS)
        if not any(overrides):  # the same, without making NetInputs
            system.resolve_tick(delta_time)
            self._run_tick(delta_time)
        elif (inputs := self.tick_inputs(system.sample_tick(delta_time))) is None:
            system.defer_tick()
        else:
            self.step_tick(delta_time, inputs)

    def _run_tick(self, delta_time: float) -> None:
        passes.run_tick(self._tree(), delta_time, lambda: self._own_callback("on_fixed_update", delta_time))

    def _frame(self, delta_time: float, real_dt: float) -> None:
        self._pointer.refresh()
        self.input_system.resolve_frame(delta_time, real_dt)
        passes.run_frame(self._tree(), delta_time, lambda: self._own_callback("on_update", delta_time))

    def _in_world(self, position: Vec2, camera: Projector | None = None) -> Vec2:
        camera = camera or self.world_camera
        return position if camera is None else Vec2(*camera.unproject(position)[:2])


_NETPLAY_HOOKS = ("tick_inputs", "step_tick")
