"""Draws a tree in tree order. Sprites that follow one another share one batch."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable

import arcade

from floptle_arcade.nodes.tree.tree import Tree, TreeEntry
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

    def draw(self, screen_space: bool) -> None:
        tree = self._tree
        for player, steps in tree.cache[self._plan][screen_space]:
            with ViewportProjector(tree.areas.of(player)).activate() if player else contextlib.nullcontext():
                for entry, draw in steps:
                    if entry is None or entry.present:
                        draw()

    def let_go(self) -> None:
        """Take the sprites out of the batches, so that they keep no hidden View alive."""
        self._fill([])
        self._tree.cache.pop(self._plan, None)

    def _plan(self) -> list[list[_Stretch]]:
        """The steps for the world, and those for the screen layer."""
        runs: list[list[arcade.BasicSprite]] = []
        layers: list[list[_Stretch]] = []
        is_split = bool(self._tree.areas.cameras)
        for screen_space in (False, True):
            steps: list[_Step] = []
            stretches: list[_Stretch] = [(None, steps)]
            run: list[arcade.BasicSprite] | None = None
            parts = self._tree.sorted_nodes(("drawing", screen_space), functools.partial(self._part, screen_space))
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
            layers.append(stretches)
        self._fill(runs)
        return layers

    def _part(self, screen_space: bool, entry: TreeEntry) -> tuple[int, _Part] | None:
        if entry.state is self._tree.root or not entry.drawn or entry.screen_space != screen_space:
            return None
        node, callbacks = entry.node, entry.callbacks()
        sprite = node if isinstance(node, arcade.BasicSprite) else None
        draw = callbacks.get("_node_draw", node.on_draw) if "on_draw" in callbacks else None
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
