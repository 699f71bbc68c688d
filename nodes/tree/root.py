"""The root of a tree, with no window: what InputView and HeadlessView have in common."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyglet.math import Vec2

from floptle_arcade.events.delivery import Stage
from floptle_arcade.events.loop import Loop
from floptle_arcade.maps import script
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.nodes.tree import passes
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.tree import Tree
from floptle_arcade.system import InputSystem

if TYPE_CHECKING:
    from arcade.camera import Projector


_NETPLAY_HOOKS = ("tick_inputs", "step_tick")


class Root(InputNode):
    """What a View adds to a node: pausing, the world's camera, and the hooks of netplay."""

    world_camera: Projector | None = None
    """What nodes are drawn and pointed at through, unless they are in `screen_space`."""

    _node_runner: TreeRunner

    @property
    def paused(self) -> bool:
        """Stops the nodes that are pausable, which is the default. The View's own callbacks go on."""
        return bool(self._node.home().paused_by)

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._node.home().pause("game", paused)

    def pointer_position(self, camera: Projector | None = None) -> Vec2 | None:
        """The cursor in the world, through this camera or else the one that shows that spot. None until it has one."""
        tree = self._node.home()
        if tree.engine.online.in_predicted_node and tree.engine.online.is_on:
            return None  # peers do not have it
        place = tree.cursor.position if tree.passes_running else tree.cursor.newest  # as an old handler expects
        return None if place is None else tree.in_world(Vec2(*place), camera)

    def tick_inputs(self, local: list[NetInput]) -> Sequence[NetInput] | None:
        """Override for netplay or replays: return the inputs that this tick runs on.

        Return None to wait. `local` then counts as unused, and its presses come again in the next call.
        """
        return local

    def step_tick(self, delta_time: float, inputs: Sequence[NetInput]) -> None:
        """Simulate one tick on these inputs: the View's `on_fixed_update`, then the nodes'."""
        self.input_system.apply_tick(delta_time, inputs)
        self._node_runner.run_tick(delta_time)

    def save_input(self, player: int) -> bytes:
        """All that ticks remember of a player's input, for a server to send with the game's state."""
        from floptle_arcade.nodes.tree import corrections  # late, here and below: cattrs is slow to import

        return corrections.save(self._node.home(), player)

    def load_input(self, player: int, data: bytes) -> None:
        """Go to the tick of a `save_input`, with that state for this player. Bad bytes raise ValueError."""
        from floptle_arcade.nodes.tree import corrections

        corrections.load(self._node.home(), player, data)


class TreeRunner:
    """Shows, hides and runs the tree under a root."""

    def __init__(self, root: Root, loop: Loop, has_window: bool) -> None:
        self.root = root
        self.loop, self.system = loop, loop.system
        self.tree = Tree(root, loop, has_window)

    def show(self) -> None:
        if self.tree.root.tree_entry is None:
            self.loop.catch_up()
            self.tree.delivery.stage = self.tree.stage
            self.loop.draws.start_over()
            self.tree.areas.review()
            self.tree.enter(self.tree.root)
            self.loop.engine.hand_over(range(1, self.system.map.players + 1))

    def hide(self) -> None:
        with contextlib.ExitStack() as steps:  # last to first, and all of them even if a callback raises
            steps.callback(self.tree.exit, self.tree.root)
            steps.callback(self._leave_stage)
            self.loop.catch_up()

    def _leave_stage(self) -> None:
        stage, delivery = self.tree.stage, self.tree.delivery
        if delivery.stage is stage:
            delivery.stage = Stage()
        if stage.pointer_targets:
            stage.pointer_targets.interrupt()

    def tick(self, dt: float) -> None:
        root, system = self.root, self.system
        self.show()  # a View can be current and yet not shown, after an exception
        if all(getattr(getattr(root, hook), "__func__", None) is vars(Root)[hook] for hook in _NETPLAY_HOOKS):
            for player_state in self.tree.engine.player_states if self.tree.paused_by else ():
                player_state.pause_directions()
            system.resolve_tick(dt)  # the same, without making NetInputs
            self.run_tick(dt)
        elif (inputs := root.tick_inputs(system.sample_tick(dt))) is None:
            system.defer_tick()
        else:
            root.step_tick(dt, inputs)

    def run_tick(self, dt: float) -> None:
        passes.run_tick(self.tree, dt, lambda: self.call_root("on_fixed_update", dt))

    def frame(self, dt: float, real_dt: float) -> None:
        self.show()
        if self.loop.before_frame:
            self.loop.before_frame.notify(self.root)
        if self.tree.areas.cameras:
            self.tree.areas.fit()
        if self.tree.stage.pointer_targets:
            self.tree.stage.pointer_targets.refresh()
        self.loop.resolve_frame(dt, real_dt)
        passes.run_frame(self.tree, dt, lambda: self.call_root("on_update", dt))

    def call_root(self, callback: str, dt: float) -> None:
        getattr(self.root, callback)(dt)


def runner_of(root: Root) -> TreeRunner:
    return root._node_runner  # noqa: SLF001


class HeadlessView(Root):
    """A View for a server: it has nodes, `paused` and `step_tick`, and no window, devices, frames or clock.

    It counts as shown from the start, so a node is ready as soon as it is added.
    """

    def __init__(
        self, input_map: InputMap | InputSystem | str | os.PathLike[str], *, size: tuple[int, int] = (1280, 720)
    ) -> None:
        if not isinstance(input_map, InputMap | InputSystem):
            os.stat(script.to_read(input_map))  # on a server, a wrong path should not pass for an empty map
            input_map = InputMap.load(input_map)
        system = input_map if isinstance(input_map, InputSystem) else InputSystem(input_map)
        self._node_run_in(Loop(system, lambda: size))

    def _node_run_in(self, loop: Loop) -> None:
        loop.showing = self._node_runner = TreeRunner(self, loop, has_window=False)
        self._node_runner.show()
