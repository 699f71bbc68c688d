"""A hidden node hides its descendants.

A game may draw a sprite in a list of its own, and may blink it in each frame. So a sprite stays in its lists, and is
*covered* instead: arcade is told that it is not visible, while the game still reads the `visible` that it gave.
"""

# ruff: noqa: SLF001
from __future__ import annotations

from floptle_arcade.nodes.tree.tree import NodeState


def review(top: NodeState) -> None:
    """The node has another `visible`, or another parent."""
    waiting = [top]
    while waiting:
        state = waiting.pop()
        node, parent, was_hidden = state.node, state.parent, state.is_hidden
        flag = node._node_library_visible
        if state.is_covered:
            state.is_covered = False
            flag.__set__(node, True)
        # A dialogue that a hidden chest has opened would stop the game with nothing to see.
        inherits = parent is not None and parent.is_hidden and (parent.for_players or not state.for_players)
        state.is_hidden = inherits or node.visible in (False, None)
        if state.is_hidden and flag and flag.__get__(node):
            state.is_covered = True
            flag.__set__(node, False)
        if state.is_hidden != was_hidden:
            waiting.extend(state.children)
