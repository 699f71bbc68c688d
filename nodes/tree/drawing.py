"""Draws a tree by `z_index`, then by y where it is asked to, then in tree order.

Sprites that follow one another share one batch. A game may spawn a few among thousands in each frame, so the work that
a change causes is left to Python's built-in loops wherever it can be.

There are layers: the world, the screen, each open widget with its descendants, and overlays such as a cursor. A game
draws the first two where it likes. The window draws the rest last, so that nothing can hide a menu.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import operator
from collections.abc import Callable, Iterator
from typing import Any

import arcade

from floptle_arcade.nodes.tree import carrying
from floptle_arcade.nodes.tree.tree import OVERLAY, SCREEN, WORLD, Layer, Node, NodeState, Tree, TreeEntry, Trees
from floptle_arcade.nodes.tree.y_sorting import Stretches, back_to_front, find_stretches
from floptle_arcade.ui.painter import ViewportProjector

_Step = tuple[TreeEntry | None, Callable[[], object]]
_Plan = list[tuple[int | None, list[_Step]]]  # steps that follow one another in one player's area, or in none
_Part = tuple[TreeEntry, arcade.BasicSprite | None, Callable[[], object] | None]  # a node, its sprite, what it draws

_ENTRY, _SPRITE, _DRAW = map(operator.itemgetter, range(3))
_EACH_AREA = -1  # in the place of a player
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

    def fill(self, run: list[arcade.BasicSprite]) -> None:
        """Change as little as possible: games add and free a few sprites among many."""
        self._settle()
        if run[: len(self)] == self.sprite_list:  # a freed sprite takes itself out, so this is the usual case
            self.extend(run[len(self) :])
            return
        places = dict(zip(run, itertools.count()))
        if places.keys() != self.sprite_slot.keys():
            for sprite in [sprite for sprite in self if sprite not in places]:
                self.remove(sprite)
            self._settle()
            self.extend([sprite for sprite in run if sprite not in self.sprite_slot])
        if run != self.sprite_list:
            self.sort(key=places.__getitem__)

    def _settle(self) -> None:
        if self._gone:
            self.sort(key=self._gone.__contains__)
            for _ in self._gone:
                self[-1].sprite_lists.append(self)  # pop expects to find it there
                self.pop()
        self._removals, self._gone = 0, set()


class _LayerDrawing:
    """One layer's batches, and the steps that draw it."""

    def __init__(self) -> None:
        self._batches: list[_Batch] = []
        self.parts: list[_Part] = []
        self._stretches: Stretches = []
        self._planned: list[_Part] | None = None  # the order that the plan is for
        self._plan: _Plan = []

    def take(self, parts: list[_Part], may_sort: bool) -> None:
        self.parts, self._planned = parts, None
        self._stretches = find_stretches(list(map(_ENTRY, parts))) if may_sort else []

    def plan(self, by_area: bool) -> _Plan:
        parts = back_to_front(self.parts, self._stretches)
        if parts is not self._planned and not (self._planned and all(map(operator.is_, parts, self._planned))):
            runs: list[list[arcade.BasicSprite]] = []
            areas = itertools.groupby(parts, _area_of) if by_area else [(None, iter(parts))]
            self._planned, self._plan = parts, [(area, self._steps(list(own), runs)) for area, own in areas]
            for batch, run in itertools.zip_longest(self._batches, runs):
                batch.fill(run or [])
        return self._plan

    def let_go(self) -> None:
        self.take([], may_sort=False)
        self.plan(by_area=False)

    def _steps(self, parts: list[_Part], runs: list[list[arcade.BasicSprite]]) -> list[_Step]:
        steps: list[_Step] = []
        sprites, start = list(map(_SPRITE, parts)), 0
        for end in (*itertools.compress(itertools.count(), map(_DRAW, parts)), len(parts)):
            entry, sprite, draw = parts[end] if end < len(parts) else (None, None, None)
            if run := sprites[start : end + (sprite is not None)]:
                if len(runs) == len(self._batches):
                    self._batches.append(_Batch())
                steps.append((None, self._batches[len(runs)].draw))
                runs.append(run)
            if draw:
                steps.append((entry, draw))
            start = end + 1
        return steps


class Drawing:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._layers: dict[Layer, _LayerDrawing] = {}

    def draw(self, layer: Layer) -> None:
        tree = self._tree
        if tree.unsettled and layer in (known := tree.cache[self._update_layers]) and known[layer].parts:
            carrying.settle(tree)
        layers = tree.cache[self._update_layers] if tree.root.tree_entry else self._update_layers()
        plan = layers[layer].plan(by_area=layer != WORLD and bool(tree.areas.cameras)) if layer in layers else ()
        for player, steps in plan:
            if player == _EACH_AREA:
                self._draw_in_each_area(steps)
            else:
                with ViewportProjector(tree.areas.of(player)).activate() if player else contextlib.nullcontext():
                    _take(steps)

    def let_go(self) -> None:
        """Take the sprites out of the batches, so that they keep no hidden View alive."""
        for layer in self._layers.values():
            layer.let_go()
        self._tree.cache.pop(self._update_layers, None)

    def undrawn(self, layers: set[Layer]) -> Node | None:
        """A node that nobody will see unless the game calls `draw_tree`."""
        for layer in layers:
            for entry, sprite, draw in self._parts().get(layer, ()):
                lists = () if sprite is None else sprite.sprite_lists
                if draw or all(isinstance(each, _Batch) or _awaits_a_draw(each) for each in lists):
                    return entry.node
        return None

    def _draw_in_each_area(self, steps: list[_Step]) -> None:
        tree = self._tree
        try:
            for camera in tree.areas.cameras:
                tree.drawn_camera = camera
                carrying.settle(tree)
                with ViewportProjector(camera.viewport).activate():
                    _take(steps)
        finally:
            tree.drawn_camera = None
            carrying.settle(tree)

    def _update_layers(self) -> dict[Layer, _LayerDrawing]:
        parts = self._parts()
        for widget in [each for each in self._layers if each not in parts and not isinstance(each, int)]:
            self._layers.pop(widget).let_go()
        for layer in {*parts, *self._layers}:
            drawing = self._layers.get(layer) or self._layers.setdefault(layer, _LayerDrawing())
            drawing.take(parts.get(layer, []), self._tree.has_sorted_by_y)
        return self._layers

    def _parts(self) -> dict[Layer, list[_Part]]:
        tree = self._tree
        if tree.root.tree_entry is None:
            parts = sorted(self._hidden_parts(), key=lambda part: part[0].z)
            return {layer: [part for part in parts if part[0].layer == layer] for layer in (WORLD, SCREEN)}
        layers: dict[Layer, list[_Part]] = {
            WORLD: tree.sorted_nodes("world", functools.partial(self._part, False), by_depth=True)
        }
        for part in tree.sorted_nodes("screen", functools.partial(self._part, True), by_depth=True):
            layers.setdefault(part[0].layer, []).append(part)
        return layers

    def _hidden_parts(self) -> Iterator[_Part]:
        """A hidden View may be another's backdrop. Its nodes have no entries, so these stand in."""
        entries: dict[NodeState | None, TreeEntry] = {}
        for state in self._tree.root.walk():
            entry = entries[state] = TreeEntry(state, state.node, ())
            entry.copy_settings(entries.get(state.parent))
            if state.local and not entry.screen_space:
                carrying.carry_lineage(state)
            if (part := self._part(entry.screen_space, entry)) and (state.ready or part[1][1] is not None):
                yield part[1] if state.ready else (entry, part[1][1], None)  # on_draw may need what on_ready makes

    def _part(self, screen_space: bool, entry: TreeEntry) -> tuple[float, _Part] | None:
        if entry.state is self._tree.root or not entry.drawn or entry.screen_space != screen_space:
            return None
        if entry.area and entry.state.world and self._tree.areas.only_player not in (None, entry.area):
            return None
        node, callbacks = entry.node, entry.callbacks()
        sprite = node if isinstance(node, arcade.BasicSprite) else None
        draw = callbacks.get("_node_draw") or callbacks.get("on_draw")
        return (entry.z, (entry, sprite, draw)) if draw or sprite is not None else None


def _take(steps: list[_Step]) -> None:
    for entry, draw in steps:
        if entry is None or (entry.present and not entry.state.is_hidden):
            draw()


def _area_of(part: _Part) -> int | None:
    return part[0].area or (_EACH_AREA if carrying.follows_the_world(part[0]) else None)


def _awaits_a_draw(sprites: arcade.SpriteList[Any]) -> bool:
    """As a list does that is only for collisions."""
    return sprites.visible and getattr(sprites, "_sprite_index_changed", False)


def draw_top(trees: Trees) -> None:
    """The widgets, the topmost last, and then the overlays."""
    layers: list[tuple[Tree, Layer]] = [(widget.home(), widget) for widget in trees.widgets]
    for tree, layer in [*layers, *((tree, OVERLAY) for tree in reversed(trees.shown))]:
        if tree.drawer and tree.is_shown():
            tree.drawer.draw(layer)
