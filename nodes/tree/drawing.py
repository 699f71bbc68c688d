"""Draws a tree in tree order. Sprites that follow one another share one batch."""

from __future__ import annotations

import contextlib
from collections.abc import Callable

import arcade
from arcade.camera.default import ViewportProjector

from floptle_arcade.nodes.tree.tree import Stay, Tree

_Step = tuple["Stay | None", Callable[[], object]]
_Stretch = tuple["int | None", list[_Step]]  # steps that follow one another in one player's area, or in none


class Drawing:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._batches: list[arcade.SpriteList[arcade.BasicSprite]] = []

    def draw(self, screen_space: bool) -> None:
        tree = self._tree
        if "drawing" not in tree.caches:
            tree.caches["drawing"] = self._plan()
        for player, steps in tree.caches["drawing"][screen_space]:
            with ViewportProjector(tree.areas.of(player)).activate() if player else contextlib.nullcontext():
                for stay, draw in steps:
                    if stay is None or stay.present:
                        draw()

    def let_go(self) -> None:
        """Take the sprites out of the batches, so that they keep no hidden View alive."""
        self._fill([])
        self._tree.caches.pop("drawing", None)

    def _plan(self) -> list[list[_Stretch]]:
        runs: list[list[arcade.BasicSprite]] = []
        layers: list[list[_Stretch]] = []
        is_split = bool(self._tree.areas.cameras)
        stays = [stay for stay in self._tree.stays() if stay.state is not self._tree.root and stay.drawn]
        for screen_space in (False, True):
            steps: list[_Step] = []
            stretches: list[_Stretch] = [(None, steps)]
            for stay in stays:
                node = stay.node
                if stay.screen_space != screen_space:
                    continue
                if is_split and stay.area != stretches[-1][0]:
                    stretches.append((stay.area, steps := []))
                if isinstance(node, arcade.BasicSprite):
                    if not steps or steps[-1][0] is not None:
                        if len(runs) == len(self._batches):
                            self._batches.append(arcade.SpriteList())
                        steps.append((None, self._batches[len(runs)].draw))
                        runs.append([])
                    runs[-1].append(node)
                if "on_draw" in stay.callbacks():
                    steps.append((stay, stay.draw or node.on_draw))
            layers.append(stretches)
        self._fill(runs)
        return layers

    def _fill(self, runs: list[list[arcade.BasicSprite]]) -> None:
        """Change each batch as little as possible: games add and free a few sprites among many."""
        for index, batch in enumerate(self._batches):
            run = runs[index] if index < len(runs) else []
            places = {id(sprite): place for place, sprite in enumerate(run)}
            for sprite in [sprite for sprite in batch if id(sprite) not in places]:
                batch.remove(sprite)
            present = set(map(id, batch))
            batch.extend([sprite for sprite in run if id(sprite) not in present])
            if list(map(id, batch)) != list(places):
                batch.sort(key=lambda sprite: places[id(sprite)])
