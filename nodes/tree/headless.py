"""HeadlessView: the root of a tree that has no window."""

from __future__ import annotations

import os

from floptle_arcade.intake.queue import Intake
from floptle_arcade.maps import script
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.nodes.tree.root import Loop, Root
from floptle_arcade.system import InputSystem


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
        self._node_loop = Loop(self, Intake(system, lambda: size), has_window=False)
        self._node_loop.show()
