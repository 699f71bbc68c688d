"""Carries the comments of an old file over to the lines of the map that replaces it."""

from __future__ import annotations

import bisect
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from floptle_arcade.errors import MapError
from floptle_arcade.maps.entries import SECTIONS
from floptle_arcade.maps.reading import Misread, structure
from floptle_arcade.maps.ron import Parser, RonValue

if TYPE_CHECKING:
    from floptle_arcade.maps.input_map import InputMap

# A line of the written file: (), (section,), (section, name) or (section, name, binding's index), or the END of one.
Anchor = tuple[object, ...]
END = object()

PLAYER_NOTE = re.compile(r"// P\d+")


class Comments:
    def __init__(self, old_text: str, new_map: InputMap) -> None:
        self.understood = True
        self._above: dict[Anchor, list[str]] = defaultdict(list)
        self._beside: dict[Anchor, list[str]] = defaultdict(list)
        self._inside: dict[Anchor, list[Anchor]] = defaultdict(list)  # the commented lines within each line
        if not old_text.strip():
            return
        parser = Parser(old_text)
        try:
            tree = parser.parse()
            marks = sorted(_marks(tree, structure(tree, type(new_map)), new_map), key=lambda mark: mark[0])
        except (MapError, Misread):
            self.understood = False
            marks = [(len(old_text), len(old_text), ())]
        starts = [start for start, _, _ in marks]
        for comment in parser.comments:
            index = bisect.bisect(starts, comment.start)
            text = comment.text.replace("\r\n", "\n")
            if index and (comment.ends_a_line or comment.start < marks[index - 1][1]):
                anchor = marks[index - 1][2]
                if not (comment.ends_a_line and PLAYER_NOTE.fullmatch(text)):  # the writer's own
                    free = comment.ends_a_line and anchor not in self._beside
                    (self._beside if free else self._above)[anchor].append(text)
            else:
                self._above[marks[index][2] if index < len(marks) else (END, END)].append(text)
        for anchor in dict.fromkeys([*self._above, *self._beside]):
            for length in range(len(anchor) + 1 if anchor != (END, END) else 0):
                self._inside[anchor[:length]].append(anchor)

    def take(self, anchor: Anchor) -> tuple[list[str], list[str]]:
        """The comments that go above this line, and beside it. A closing line adopts those left over inside it."""
        beside = self._beside.pop(anchor, [])
        above = self._above.pop(anchor, [])
        if anchor[-1:] == (END,):
            above = self._leftovers(anchor[:-1]) + above
        return above, beside

    def rest(self) -> list[str]:
        return self._above.pop((END, END), [])

    def _leftovers(self, parent: Anchor) -> list[str]:
        return [
            comment
            for placed in (self._above, self._beside)
            for anchor in self._inside.get(parent, ())
            for comment in placed.pop(anchor, ())
        ]


def _successors(old: Sequence[object], new: Sequence[object]) -> list[int | None]:
    """For each old item, the index of its equal in `new`, else of whatever newcomer took its place."""
    places = {item: index for index, item in enumerate(new)}
    known = set(old)
    return [
        index
        if new[index : index + 1] == old[index : index + 1]
        or (item not in places and index < len(new) and new[index] not in known)
        else places.get(item)
        for index, item in enumerate(old)
    ]


def _marks(tree: RonValue, old_map: InputMap, new_map: InputMap) -> Iterator[tuple[int, int, Anchor]]:
    """The spans of the old text that become lines of the new one."""
    yield tree.start, tree.start, ()
    yield tree.end - 1, tree.end, (END,)
    for field, node in tree.fields.items():
        yield node.label_start, node.start, (field,)
        if field not in SECTIONS.values():
            continue
        yield node.end - 1, node.end, (field, END)
        old, new = getattr(old_map, field), getattr(new_map, field)
        heirs = _successors([entry.name for entry in old], [entry.name for entry in new])
        for entry_node, entry, heir in zip(node.items, old, heirs, strict=True):
            anchor = (field, entry.name if heir is None else new[heir].name)
            listed = entry_node.fields.get("bindings")
            if listed is None or heir is None or not new[heir].bindings:
                yield entry_node.start, entry_node.end, anchor
                continue
            yield entry_node.start, listed.start, anchor
            yield listed.end - 1, entry_node.end, (*anchor, END)
            for binding_node, index in zip(listed.items, _successors(entry.bindings, new[heir].bindings), strict=True):
                yield binding_node.start, binding_node.end, (*anchor, index)
