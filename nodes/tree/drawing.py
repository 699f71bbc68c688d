"""Draws a tree in tree order. Sprites that follow one another share one batch.

There are layers: the world, the screen, each open widget with its descendants, and overlays such as a cursor. A game
draws the first two where it likes. The window draws the rest last, so that nothing can hide a menu.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

import arcade

from floptle_arcade.nodes.tree.tree import OVERLAY, SCREEN, WORLD, Layer, Node, NodeState, Tree, TreeEntry, Trees
from floptle_arcade.ui.painter import ViewportProjector

_Step = tuple[TreeEntry | None, Callable[[], object]]
_Stretch = tuple[int | None, list[_Step]]  # steps that follow one another in one player's area, or in none
_Part = tuple[TreeEntry, arcade.BasicSprite | None, Callable[[], object] | None]  # a node, its sprite, what it draws

_FEW = 64  # up to this many between two draws, searching the batch for each sprite is quicker than sorting it


class _Batch(arcade.SpriteList[arcade.BasicSprite]):
    """arcade searches a list for each sprite that leaves it. When many leave, they are taken out together."""

    def __init__(self) -> None:
        super().__init__()
        self._removals = 0
        self._gone: set[arcade.BasicSprite] = set()

    def remove(self, sprite: arcade.BasicSprite) -> None:
        self._removals += 1
        if self._removals <= _FEW:
            super().remove(sprite)
        else:
            sprite.sprite_lists.remove(self)
            self._gone.add(sprite)

    def settle(self) -> None:
        if self._gone:
            self.sort(key=self._gone.__contains__)
            for _ in self._gone:
                self[-1].sprite_lists.append(self)  # pop expects to find it there
                self.pop()
        self._removals, self._gone = 0, set()


class Drawing:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._batches: list[_Batch] = []

    def draw(self, layer: Layer) -> None:
        tree = self._tree
        plan = tree.cache[self._plan] if tree.root.tree_entry else self._plan()
        for player, steps in plan.get(layer, ()):
            with ViewportProjector(tree.areas.of(player)).activate() if player else contextlib.nullcontext():
                for entry, draw in steps:
                    if entry is None or entry.present:
                        draw()

    def let_go(self) -> None:
        """Take the sprites out of the batches, so that they keep no hidden View alive."""
        self._fill([])
        self._tree.cache.pop(self._plan, None)

    def undrawn(self, layers: set[Layer]) -> Node | None:
        """A node that nobody will see unless the game calls `draw_tree`."""
        for layer in layers:
            for entry, sprite, draw in self._parts().get(layer, ()):
                lists = () if sprite is None else sprite.sprite_lists
                if draw or all(isinstance(each, _Batch) or _awaits_a_draw(each) for each in lists):
                    return entry.node
        return None

    def _parts(self) -> dict[Layer, list[_Part]]:
        tree = self._tree
        if tree.root.tree_entry is None:
            return {
                layer: [part for part in self._hidden_parts() if part[0].layer == layer] for layer in (WORLD, SCREEN)
            }
        layers: dict[Layer, list[_Part]] = {WORLD: tree.sorted_nodes("world", functools.partial(self._part, False))}
        for part in tree.sorted_nodes("screen", functools.partial(self._part, True)):
            layers.setdefault(part[0].layer, []).append(part)
        return layers

    def _hidden_parts(self) -> Iterator[_Part]:
        """A hidden View may be another's backdrop. Its nodes have no entries, so these stand in."""
        entries: dict[NodeState | None, TreeEntry] = {}
        for state in self._tree.root.walk():
            entry = entries[state] = TreeEntry(state, state.node, ())
            entry.copy_settings(entries.get(state.parent))
            if part := self._part(entry.screen_space, entry):
                yield part[1] if state.ready else (entry, part[1][1], None)  # on_draw may need what on_ready makes

    def _plan(self) -> dict[Layer, list[_Stretch]]:
        runs: list[list[arcade.BasicSprite]] = []
        layers: dict[Layer, list[_Stretch]] = {}
        is_split = bool(self._tree.areas.cameras)
        for layer, parts in self._parts().items():
            steps: list[_Step] = []
            stretches: list[_Stretch] = [(None, steps)]
            run: list[arcade.BasicSprite] | None = None
            for entry, sprite, draw in parts:
                if is_split and entry.area != stretches[-1][0]:
                    stretches.append((entry.area, steps := []))
                    run = None
                if sprite is not None:
                    if run is None:
                        if len(runs) == len(self._batches):
                            self._batches.append(_Batch())
                        steps.append((None, self._batches[len(runs)].draw))
                        runs.append(run := [])
                    run.append(sprite)
                if draw:
                    steps.append((entry, draw))
                    run = None
            layers[layer] = stretches
        self._fill(runs)
        return layers

    def _part(self, screen_space: bool, entry: TreeEntry) -> tuple[int, _Part] | None:
        if entry.state is self._tree.root or not entry.drawn or entry.screen_space != screen_space:
            return None
        node, callbacks = entry.node, entry.callbacks()
        sprite = node if isinstance(node, arcade.BasicSprite) else None
        draw = callbacks.get("_node_draw") or callbacks.get("on_draw")
        return (0, (entry, sprite, draw)) if draw or sprite is not None else None

    def _fill(self, runs: list[list[arcade.BasicSprite]]) -> None:
        """Change each batch as little as possible: games add and free a few sprites among many."""
        for index, batch in enumerate(self._batches):
            run = runs[index] if index < len(runs) else []
            batch.settle()
            if run[: len(batch)] == batch.sprite_list:  # a freed sprite takes itself out, so this is the usual case
                batch.extend(run[len(batch) :])
                continue
            places = {sprite: place for place, sprite in enumerate(run)}
            for sprite in [sprite for sprite in batch if sprite not in places]:
                batch.remove(sprite)
            batch.settle()
            batch.extend([sprite for sprite in run if sprite not in batch.sprite_slot])
            if run != batch.sprite_list:
                batch.sort(key=places.__getitem__)


def _awaits_a_draw(sprites: arcade.SpriteList[Any]) -> bool:
    """As a list does that is only for collisions."""
    return sprites.visible and getattr(sprites, "_sprite_index_changed", False)


def draw_top(trees: Trees) -> None:
    """The widgets, the topmost last, and then the overlays."""
    layers: list[tuple[Tree, Layer]] = [(widget.home(), widget) for widget in trees.widgets]
    for tree, layer in [*layers, *((tree, OVERLAY) for tree in reversed(trees.shown))]:
        if tree.drawer and tree.is_shown():
            tree.drawer.draw(layer)
