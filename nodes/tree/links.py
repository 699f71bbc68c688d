"""A node's place in a tree, kept apart from the node so that a game's own attributes cannot clash with it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import attrs

from floptle_arcade.routing.contexts import Context
from floptle_arcade.system import DEAF, PREDICTED

if TYPE_CHECKING:
    from floptle_arcade.nodes.tree.node import InputNode
    from floptle_arcade.nodes.tree.tree import Stay, Tree


@attrs.define(eq=False)
class NodeState:
    node: InputNode
    parent: InputNode | None = None
    children: dict[int, InputNode] = attrs.Factory(dict)  # by id, in order: a game's class may not be hashable
    tree: Tree | None = None  # the last one that it belonged to
    stay: Stay | None = None  # while it is in a shown tree
    ready: bool = False
    freeing: bool = False
    heard_down: dict[str, int] = attrs.Factory(dict)  # presses given to on_input and not yet released, with the player
    pushed: list[Context] = attrs.Factory(list)

    def walk(self) -> Iterator[InputNode]:
        """The node and its descendants, in tree order."""
        waiting = [self.node]
        while waiting:
            yield (node := waiting.pop())
            if children := node._node.children:
                waiting.extend(reversed(children.values()))

    def lineage(self) -> Iterator[InputNode]:
        """The node and its ancestors, nearest first."""
        node: InputNode | None = self.node
        while node is not None:
            yield node
            node = node._node.parent

    def home(self) -> Tree:
        if self.tree is None:
            raise RuntimeError(
                f"This {type(self.node).__name__} is not in a View yet. Add it with view.add_child(node), and read "
                "input in on_ready or an update callback, not in __init__. A View must call super().__init__() first."
            )
        return self.tree

    def contexts(self) -> list[Context]:
        own = self.node.input_context
        if not isinstance(own, Context | None):
            raise TypeError(f"{type(self.node).__name__}.input_context must be a Context, such as MENU, not {own!r}.")
        return [own, *self.pushed] if own else list(self.pushed)

    def scope(self) -> object:
        """What the node reads within."""
        if self.stay is None:
            return DEAF
        if self.node._node_predicted:
            return PREDICTED
        return next((held[-1].name for node in self.lineage() if (held := node._node.contexts())), None)

    def settings_changed(self) -> None:
        if self.tree:
            self.tree.refresh(self.node)

    def unlink(self, child: InputNode) -> None:
        if self.children.pop(id(child), None) is not None:
            child._node.parent = None
            for node in child._node.walk():
                node._node.pushed = []

    def free(self, sprite_done: bool = False) -> None:
        family = list(self.walk())
        for node in family:
            node._node.freeing = True
        try:
            if self.parent is not None:
                self.parent.remove_child(self.node)
        finally:
            for node in family:
                if hasattr(node, "remove_from_sprite_lists") and not (sprite_done and node is self.node):
                    node.remove_from_sprite_lists()
                node._node.freeing = False
