"""The root of a tree, with no window: what every View has, and HeadlessView, which has no more than that."""

from __future__ import annotations

import itertools
import os
from collections.abc import Sequence

from arcade.camera import Projector
from pyglet.math import Vec2

from floptle_arcade.events.loop import Loop
from floptle_arcade.maps import script
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.passes import TreeRunner
from floptle_arcade.nodes.tree.tree import NodeState, Tree, running_world
from floptle_arcade.state.prediction import running
from floptle_arcade.system import InputSystem


class Root(InputNode):
    """What a View adds to a node: pausing, the world's camera, and the hooks of netplay."""

    world_camera: Projector | None = None
    """What nodes are drawn and pointed at through, unless they are in `screen_space`."""

    _node_runner: TreeRunner

    @property
    def paused(self) -> bool:
        """Stops the nodes that are pausable, which is the default. Only a widget also stops the View's own updates."""
        return world.is_paused if (world := running_world()) else self._node.home().is_paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        tree = self._node.home()
        if world := running_world():
            world.set_paused(bool(paused))
        else:
            tree.engine.online.refuse_from_simulation("pause the View")
            tree.set_paused(bool(paused))

    def pointer_position(self, camera: Projector | None = None) -> Vec2 | None:
        """The cursor in the world, through this camera or else the one that shows that spot. None until it has one."""
        tree = self._node.home()
        if (online := running.online) and (online.world or (online.in_predicted_node and online.is_on)):
            return None  # peers do not have it
        place = tree.cursor.position if tree.trees.passes_running else tree.cursor.newest  # as an old handler expects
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

    _node_default_hooks: tuple[object, object] = (tick_inputs, step_tick)

    def save_input(self, player: int) -> bytes:
        """All that ticks remember of a player's input, for a server to send with the game's state."""
        from floptle_arcade.netplay import saved_input  # late, here and below: cattrs is slow to import

        tree = self._node.home()
        return saved_input.save_input(tree.engine, player, [list(each.heard_down) for each in _listeners(tree, player)])

    def load_input(self, player: int, data: bytes) -> None:
        """Go to the tick of a `save_input`, with that state for this player. Bad bytes raise ValueError."""
        from floptle_arcade.netplay import saved_input

        tree = self._node.home()
        heard, clock_moved = saved_input.load_input(tree.engine, player, data)
        if clock_moved:
            tree.engine.predicted_holds.forget()
        for state, actions in zip(_listeners(tree, player), itertools.chain(heard, itertools.repeat([])), strict=False):
            state.heard_down.clear()
            state.heard_down.update(dict.fromkeys(actions, player))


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


def runner_of(root: Root) -> TreeRunner:
    return root._node_runner  # noqa: SLF001


def _listeners(tree: Tree, player: int) -> list[NodeState]:
    """Two machines know a node by its place among these, so other nodes may differ between them."""
    return [
        entry.state
        for entry in tree.entries()
        if entry.state.predicted and entry.node.player_number == player and "on_input" in entry.callbacks()
    ]
