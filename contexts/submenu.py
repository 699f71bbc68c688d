"""What a Menu can open."""

from __future__ import annotations

from floptle_arcade.nodes.tree.node import InputNode


class Submenu(InputNode):
    """It can be an item's action. The Menu adds it as a child, and is not drawn until it has removed itself."""

    def close(self) -> None:
        raise NotImplementedError
