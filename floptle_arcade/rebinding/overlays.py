"""Reads a saved overlay, forgivingly: a player's game must start whatever is in the file."""

from __future__ import annotations

from pathlib import Path

from floptle_arcade.errors import MapError
from floptle_arcade.maps import checks, files
from floptle_arcade.maps.entries import SECTIONS, Entry, Motion
from floptle_arcade.maps.input_map import InputMap, with_entries
from floptle_arcade.maps.reading import Misread, structure
from floptle_arcade.maps.ron import Node, Parser


def read(path: Path) -> tuple[InputMap, list[MapError]]:
    """The entries that can be read, and what was wrong with the rest."""
    try:
        text = files.read_text(path)
        if text is None:
            return InputMap(), []
        tree = Parser(text, str(path)).parse()
    except MapError as error:
        return InputMap(), [error]
    try:
        return structure(tree, InputMap), []
    except Misread as error:
        return _salvage(tree), [error.located(text, str(path))]


def _salvage(tree: Node) -> InputMap:
    entries: dict[str, Entry] = {}
    for kind, section in SECTIONS.items():
        for node in tree.fields[section].items if section in tree.fields and kind is not Motion else ():
            try:
                entry: Entry = structure(node, kind)
            except Misread:
                continue
            if len(entries) < checks.MAX_NAMES:
                entries.setdefault(entry.name, entry)
    return holding(list(entries.values()))


def holding(entries: list[Entry]) -> InputMap:
    """An overlay of these entries, with as many players as they need."""
    players = max((binding.player or 1 for entry in entries for binding in entry.bindings), default=1)
    return with_entries(InputMap(players=players), entries)
