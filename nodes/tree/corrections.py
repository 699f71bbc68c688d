"""A player's input state as bytes, with what the nodes of a tree have heard."""

from __future__ import annotations

import itertools

from floptle_arcade.netplay.saved_input import load_input, save_input
from floptle_arcade.nodes.tree.state import NodeState
from floptle_arcade.nodes.tree.tree import Tree


def save(tree: Tree, player: int) -> bytes:
    return save_input(tree.engine, player, [list(state.heard_down) for state in _listeners(tree, player)])


def load(tree: Tree, player: int, data: bytes) -> None:
    heard, clock_moved = load_input(tree.engine, player, data)
    if clock_moved:
        tree.engine.heard.forget()
    for state, actions in zip(_listeners(tree, player), itertools.chain(heard, itertools.repeat([])), strict=False):
        state.heard_down.clear()
        state.heard_down.update(dict.fromkeys(actions, player))


def _listeners(tree: Tree, player: int) -> list[NodeState]:
    """Two machines know a node by its place among these, so other nodes may differ between them."""
    return [
        tree_entry.state
        for tree_entry in tree.tree_entries()
        if tree_entry.state.predicted
        and tree_entry.node.player_number == player
        and "on_input" in tree_entry.callbacks()
    ]
