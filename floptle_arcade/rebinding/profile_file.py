"""A profile's file. It is read forgivingly: a player's game must start whatever is in it."""

from __future__ import annotations

import itertools
import json
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from floptle_arcade.errors import MapError
from floptle_arcade.maps import checks, files
from floptle_arcade.maps.entries import SECTIONS, Entry, Motion
from floptle_arcade.maps.input_map import InputMap, by_name, with_entries
from floptle_arcade.maps.keys import Spelled
from floptle_arcade.maps.reading import Misread, structure
from floptle_arcade.maps.ron import MAX_SIZE, Parser, RonValue
from floptle_arcade.maps.writing import PLAYER_NOTE
from floptle_arcade.players.settings import PlayerSettings
from floptle_arcade.rebinding.changes import Change, Changes, Shared

_VERSION = 2

_ADDED_FIELDS = ("version", "defaults", "shared", "settings")  # to those of a map, which is all that version 1 was
_TIMES = ("hold_time", "turbo_rate")  # written only once changed, so that the others follow the defaults
_VERSION_FIELD = re.compile(r"^[^/\"\n]*\bversion\s*:\s*(\d{1,9})", re.MULTILINE)
_FRAGMENT_START = re.compile(
    r"//.*|\b(?P<field>actions|axes1|axes2|defaults|shared|settings|players)\s*:\s*"
    r"|(?P<entry>\bPlayerSettings\b\s*\(?|(?:\b\w{1,20})?\(\s*(?:name|rumble)\s*:)"
)


class LaterVersionError(OSError):
    """The file is in a format that came after ours, so it is not ours to change."""


class SavedProfile(NamedTuple):
    """What can be read of a file, and what was wrong with the rest."""

    changes: Changes
    error: MapError | None = None
    comments: tuple[str, ...] = ()
    text: str = ""


def read(path: Path) -> SavedProfile | None:
    """None if there is no file. OSError if it may be sound, but cannot be opened or is from a later version."""
    text = None
    try:
        if (text := files.read_text(path)) is None:
            return None
        parser = Parser(text, str(path))
        tree = parser.parse()
    except MapError as error:
        if isinstance(error.__cause__, OSError):
            raise error.__cause__ from None
        if text is None:
            with path.open("rb") as file:
                text = file.read(MAX_SIZE).decode(errors="replace")
        if version := _VERSION_FIELD.search(text):  # a later version may use syntax that we lack
            _check_version(int(version[1]), path)
        return SavedProfile(_ProfileReader().changes(_salvaged(text)), error, text=text)
    reader = _ProfileReader()
    if version_node := tree.fields.get("version"):
        _check_version(version_node.value, path)
        if version_node.value not in range(1, _VERSION + 1):
            reader.errors.append(Misread(f"version must be a number from 1 to {_VERSION}.", version_node.start))
    changes = reader.changes(tree)
    comments = tuple(each.text for each in parser.comments if not PLAYER_NOTE.fullmatch(each.text))
    return SavedProfile(changes, reader.errors[0].located(text, str(path)) if reader.errors else None, comments, text)


def text_of(changes: Changes, comments: Iterable[str] = ()) -> str:
    """The player's entries stand where version 1 had them, so one reader serves both versions."""
    lines = [f"version: {_VERSION},", *_map_lines([each.now for each in changes.entries.values()], changes.players)]
    if began_from := [each.was for each in changes.entries.values() if each.was]:
        lines += _block("defaults: InputMap(", _map_lines(began_from, changes.players), "),")
    if changes.shared:
        lines += _block("shared: [", map(_record, sorted(changes.shared)), "],")
    if last := max((player for player, each in changes.settings.items() if each != PlayerSettings()), default=0):
        each = (f"{_record(changes.settings_of(player))}  // P{player}" for player in range(1, last + 1))
        lines += _block("settings: [", each, "],")
    return "\n".join([*comments, *_block("Profile(", lines, ")"), ""])


def _check_version(version: object, path: Path) -> None:
    if isinstance(version, int) and version > _VERSION:
        raise LaterVersionError(f"{path} was saved by a later version of the game, so it is left as it is.")


class _FragmentParser(Parser):
    def first_value(self) -> RonValue:
        try:
            return self._value(1)
        except MapError:
            return RonValue("name", 0)  # it holds the place, since settings go by their order


def _salvaged(text: str) -> RonValue:
    """The tree of a text that does not parse as a whole. Each entry is parsed alone, so a slip costs only its own."""
    tree = RonValue("group", 0)
    within, section = tree, RonValue("list", 0)
    marks = list(
        itertools.islice((each for each in _FRAGMENT_START.finditer(text) if each.lastgroup), 4 * checks.MAX_NAMES)
    )
    for mark, following in itertools.zip_longest(marks, marks[1:]):
        end, field = following.start() if following else len(text), mark["field"]
        if field is None:
            section.items.append(_FragmentParser(text[mark.start() : end]).first_value())
        elif field == "defaults":
            within = tree.fields.setdefault(field, RonValue("group", 0))
        elif field == "players":
            within.fields[field] = _FragmentParser(text[mark.end() : end]).first_value()
        else:
            section = (tree if field in _ADDED_FIELDS else within).fields.setdefault(field, RonValue("list", 0))
    return tree


class _ProfileReader:
    def __init__(self) -> None:
        self.errors: list[Misread] = []

    def changes(self, tree: RonValue) -> Changes:
        fields = tree.fields
        as_map = {name: node for name, node in fields.items() if name not in _ADDED_FIELDS}
        now = self._map(attrs.evolve(tree, name="" if tree.name == "Profile" else tree.name, fields=as_map))
        defaults = self._map(fields["defaults"]) if "defaults" in fields else InputMap()
        began_from, entries = by_name(defaults), {}
        for name, entry in by_name(now).items():
            entries[name] = Change(entry, began_from[name] if type(began_from.get(name)) is type(entry) else None)
        settings = self._each(fields.get("settings"), PlayerSettings)[: checks.MAX_PLAYERS]
        return Changes(
            entries,
            max(now.players, defaults.players),
            frozenset(filter(None, self._each(fields.get("shared"), Shared))),
            {player: each for player, each in enumerate(settings, 1) if each},
        )

    def _map(self, tree: RonValue) -> InputMap:
        if whole := self._one(tree, InputMap):
            return whole  # type: ignore[no-any-return]
        entries: dict[str, Entry] = {}
        for kind, section in SECTIONS.items():
            for entry in self._each(tree.fields.get(section), kind) if kind is not Motion else ():
                if entry and len(entries) < checks.MAX_NAMES:
                    entries.setdefault(entry.name, entry)
        needed = max((binding.player or 1 for entry in entries.values() for binding in entry.bindings), default=1)
        stated = self._one(tree.fields["players"], int) if "players" in tree.fields else 1
        players = max(needed, stated if stated in range(checks.MAX_PLAYERS + 1) else 1)
        return with_entries(InputMap(players=players), entries.values())

    def _each(self, node: RonValue | None, kind: type) -> list[Any]:
        if node and node.kind != "list":
            self.errors.append(Misread("Expected a list in square brackets.", node.start))
        return [self._one(item, kind) for item in node.items] if node else []

    def _one(self, node: RonValue, kind: type) -> Any:
        try:
            return structure(node, kind)
        except Misread as error:
            self.errors.append(error)
            return None


def _map_lines(entries: list[Entry], players: int) -> list[str]:
    inside = with_entries(InputMap(players=players), entries).dumps().split("\n")[1:-2]
    return textwrap.dedent("\n".join(inside)).split("\n")


def _block(opening: str, lines: Iterable[str], closing: str) -> list[str]:
    return [opening, *(f"    {line}" for line in lines), closing]


def _record(value: Shared | PlayerSettings) -> str:
    fields = (
        f"{name}: {content.value if isinstance(content, Spelled) else json.dumps(content, ensure_ascii=False)}"
        for name, content in attrs.asdict(value).items()
        if name not in _TIMES or content != getattr(PlayerSettings(), name)
    )
    return f"{type(value).__name__}({', '.join(fields)}),"
