"""`y_sort_enabled`, for drawing and for the pointer, by Godot's rules.

A child goes by its own bottom, and takes its descendants with it. If it sorts by y too, its children are mixed with its
siblings instead. So each tree entry has `sorters`: for each sort that it takes part in, outermost first, the node that
asked for the sort and the node whose bottom counts. Nodes are sorted only against those of the same `z_index`.

In a list that is by z and then in tree order, each sort therefore has a stretch of its own. Those are found when the
tree changes, and only they are sorted for each picture. The sort is stable, which keeps families together.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any, TypeVar

from floptle_arcade.nodes.tree.tree import Node, TreeEntry

T = TypeVar("T")
Stretches = list[tuple[int, list[Node]]]  # where each begins, and the node whose bottom counts in each of its places


def find_stretches(entries: Sequence[TreeEntry]) -> Stretches:
    """The innermost first."""
    stretches: Stretches = []
    for depth in reversed(range(max((len(entry.sorters) for entry in entries), default=0))):
        start = 0
        sorts = [
            (each.screen_space, each.z, each.sorters[depth][0]) if each.sorters[depth:] else () for each in entries
        ]
        for sort, alike in itertools.groupby(sorts):
            end = start + len(list(alike))
            if sort and end - start > 1:
                stretches.append((start, [entry.sorters[depth][1] for entry in entries[start:end]]))
            start = end
    return stretches


def back_to_front(items: list[T], stretches: Stretches) -> list[T]:
    """`items` has one for each of the entries in which the stretches were found."""
    items = items.copy() if stretches else items
    for start, nodes in stretches:
        bottoms, stretch = list(map(_bottom, nodes)), items[start : start + len(nodes)]
        places = sorted(range(len(nodes)), key=bottoms.__getitem__, reverse=True)
        items[start : start + len(nodes)] = map(stretch.__getitem__, places)
    return items


def _bottom(node: Any) -> float:
    """A node with no place, such as one that draws the ground, goes behind the rest."""
    bottom: float | None = getattr(node, "bottom", None)
    return getattr(node, "position", (0, math.inf))[1] if bottom is None else bottom
