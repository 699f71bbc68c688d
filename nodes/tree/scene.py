"""What the core asks of the trees: where a `Cursor()` binding points, and which style a glyph has."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pyglet.math import Vec2

from floptle_arcade.nodes.tree.carrying import carrier_from
from floptle_arcade.nodes.tree.tree import NodeState, Tree, Trees
from floptle_arcade.state.player import NOBODY
from floptle_arcade.ui.style import Style


class ShownTrees:
    """It is the stage's `Scene`."""

    def __init__(self, trees: Trees) -> None:
        self._trees = trees

    def widget_style(self) -> Style | None:
        return self._trees.shown[-1].root.node.widget_style if self._trees.shown else None

    def way_to(self, pixel: Vec2, player: int, origins: Iterable[Any]) -> Vec2 | None:
        if not self._trees.shown:
            return None
        tree = self._trees.shown[-1]
        for origin in origins:
            if (state := getattr(origin, "_node", None)) is None:
                return _in_world(tree, player, pixel) - Vec2(*origin.position[:2])
            if state.tree_entry and state.reader_scope().player_state.player != NOBODY:
                return _from_node(state, player, pixel)
        return _in_world(tree, player, pixel) - _in_world(tree, player, tree.areas.of(player).center)


def _from_node(state: NodeState, player: int, pixel: Vec2) -> Vec2:
    """A node with no position, such as one that only reads input, stands where its nearest ancestor does."""
    if not (carrier := carrier_from(state)) or not (body := carrier.tree_entry):
        raise TypeError(
            f"The {type(state.node).__name__} that was given to aim_from() has no position. Give it a sprite, or a "
            "child of one."
        )
    tree, node = state.home(), body.node
    pointer = pixel - tree.areas.of(body.area).bottom_left if body.screen_space else _in_world(tree, player, pixel)
    return pointer - Vec2(*node.position[:2])  # type: ignore[attr-defined]


def _in_world(tree: Tree, player: int, pixel: Vec2) -> Vec2:
    camera = tree.camera_of(player)
    return Vec2(*camera.unproject(pixel)[:2]) if camera else pixel
