"""The editor's scrolling list: a row for each entry, with the scanner's findings in place."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, Protocol

from arcade.types import LBWH

from floptle_arcade.maps.entries import KINDS, SECTIONS, Entry, Motion
from floptle_arcade.maps.labels import is_on_pad
from floptle_arcade.tools.editor.document import Document
from floptle_arcade.tools.editor.forms import chip_label, new_entry, steps_text
from floptle_arcade.tools.editor.widgets import (
    HEIGHT,
    KEY_CHIP,
    PAD_CHIP,
    RULER,
    SPACING,
    STYLE,
    Action,
    Column,
    Command,
    Gap,
    Panel,
    Part,
    ScrollBar,
    TextCell,
)
from floptle_arcade.tools.findings import Finding

AREA = LBWH(16, 36, 880, HEIGHT - 140)
PITCH = 32
LINES = int(AREA.height // PITCH)

_TITLES = {"actions": "Actions", "axes1": "1D axes", "axes2": "2D axes", "motions": "Motions"}
_TAGS = {"unbound": "unbound", "unreferenced": "unreferenced", "unscoped-keyboard": "keyboard for all players"}
_SURPRISES = ("press-style", "conflict", "same-label")
_INDENT = Gap(14)  # where the tester draws an entry's light
_NAME_ROOM, _CHIP_ROOM, _NOTE_ROOM = 150, 554, 670


class ListingRow(NamedTuple):
    parts: list[Part]
    entry: Entry | Motion | None = None  # on its first line only


class Commands(Protocol):
    def edit(self, change: Action) -> bool: ...
    def refresh(self) -> None: ...
    def open_settings(self, entry: Entry | Motion, is_new: bool = False) -> None: ...
    def open_picker(self, entry: Entry) -> None: ...


class Listing(Panel):
    """Only the lines in view have widgets, so the size of the map does not slow scrolling."""

    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__(AREA)
        self.first = 0
        self._document, self._commands = document, commands
        self._cache: tuple[object, object, list[ListingRow]] = (None, None, [])
        self._entry_lines: dict[object, tuple[Entry | Motion, str, list[ListingRow]]] = {}  # by kind and name
        self._in_view: list[ListingRow] = []
        self._column = self.add(Column(AREA.width - 31, PITCH), anchor_x="left", align_x=14, anchor_y="top", align_y=-2)
        self._bar = self.add(ScrollBar(self._scroll_to_share), anchor_x="right")

    @property
    def lights(self) -> list[tuple[Entry | Motion, float, float]]:
        rows = zip(self._in_view, self._column.rows, strict=False)
        return [(line.entry, row.left + 6, row.center_y) for line, row in rows if line.entry and self.visible]

    def show(self) -> None:
        lines = self._lines()
        self.first = max(0, min(self.first, len(lines) - LINES))
        self._in_view = lines[self.first : self.first + LINES]
        self._column.show([line.parts for line in self._in_view])
        self._bar.show(self.first, LINES, len(lines), AREA.height)

    def reveal(self, entry: Entry | Motion) -> None:
        for index, line in enumerate(self._lines()):
            if line.entry and (type(line.entry), line.entry.name) == (type(entry), entry.name):
                self.first = max(min(self.first, index - 1), index - LINES + 2)
                return

    def _scroll_to_share(self, share: float) -> None:
        self.first = round(share * len(self._lines()) - LINES / 2)
        self._commands.refresh()

    def _lines(self) -> list[ListingRow]:
        document = self._document
        if self._cache[0] is not document.map or self._cache[1] is not document.project_scan.scan:
            self._cache = (document.map, document.project_scan.scan, list(self._all_lines()))
        return self._cache[2]

    def _all_lines(self) -> Iterator[ListingRow]:
        findings = self._document.findings()
        first_uses = {
            (each.name, each.kind): each for each in reversed(findings) if each.code in ("missing", "wrong-kind")
        }
        yield from self._findings("Used but missing", [*reversed(first_uses.values())])
        yield from self._findings("Files that do not parse", [each for each in findings if each.code == "unreadable"])
        if surprises := [each for each in findings if each.code in _SURPRISES]:
            yield _heading("Warnings")
        for finding in surprises:
            for row in RULER.wrap(finding.message, AREA.width - 70):
                yield ListingRow([_INDENT, TextCell(row, STYLE.warning)])
        tags: dict[object, list[str]] = {}
        for finding in findings:
            if finding.code in _TAGS:
                tags.setdefault((finding.kind, finding.name), []).append(_TAGS[finding.code])
        for kind, section in SECTIONS.items():
            entries = getattr(self._document.map, section)
            yield _heading(_TITLES[section] + ("" if entries else ": none yet"))
            for entry in entries:
                yield from self._kept_entry(entry, ", ".join(tags.get((kind, entry.name), ())))
        yield from self._findings(
            "Raw polls, to turn into actions", [each for each in findings if each.code == "raw-poll"]
        )

    def _findings(self, title: str, findings: list[Finding]) -> Iterator[ListingRow]:
        if findings:
            yield _heading(title)
        yield from (ListingRow([_INDENT, *self._finding(finding)]) for finding in findings)

    def _finding(self, finding: Finding) -> list[Part]:
        spot, name, kind = finding.spot, finding.name, finding.kind
        assert spot is not None
        where = f"{os.path.relpath(spot.file, self._document.folder)}:{spot.line}"
        if not name:
            return [TextCell(spot.text, STYLE.warning, room=430, column=True), TextCell(where, STYLE.muted, room=390)]
        title = TextCell(name, STYLE.warning, room=_NAME_ROOM, column=True)
        if finding.code == "missing" and kind:
            add = Command(f"Add as {KINDS[kind]}", partial(self._add, new_entry(kind, name)), STYLE.accent)
            return [title, add, TextCell(f" {where}", STYLE.muted, room=_NOTE_ROOM - 140)]
        return [title, TextCell(f"{where}   {finding.message}", STYLE.muted, room=_NOTE_ROOM)]

    def _add(self, entry: Entry | Motion) -> None:
        if self._commands.edit(partial(self._document.add, entry)):
            self.reveal(entry)

    def _kept_entry(self, entry: Entry | Motion, tags: str) -> list[ListingRow]:
        """An edit leaves most entries as they were."""
        kept = self._entry_lines.get(key := (type(entry), entry.name))
        if not kept or kept[0] is not entry or kept[1] != tags:
            kept = self._entry_lines[key] = (entry, tags, list(self._entry(entry, tags)))
        return kept[2]

    def _entry(self, entry: Entry | Motion, tags: str) -> Iterator[ListingRow]:
        parts: list[Part] = [*self._chips(entry)]
        if label := getattr(entry, "label", None):
            parts.append(TextCell(f" \u201c{' '.join(label.split())}\u201d", scale=0.9, room=260))
        if getattr(entry, "always", False):
            parts.append(TextCell(" always heard", STYLE.accent, 0.9))
        if tags:
            parts.append(TextCell(f" {tags}", STYLE.muted if tags == "unreferenced" else STYLE.warning, 0.9))
        first, *rest = _wrapped(parts)
        edit = Command("Edit", partial(self._commands.open_settings, entry))
        delete = Command("Delete", partial(self._commands.edit, partial(self._document.replace, entry, None)))
        yield ListingRow(
            [_INDENT, TextCell(entry.name, room=_NAME_ROOM, column=True), *first, Gap(), edit, delete], entry
        )
        yield from (ListingRow([_INDENT, Gap(_NAME_ROOM), *more]) for more in rest)

    def _chips(self, entry: Entry | Motion) -> Iterator[Command]:
        document, edit = self._document, self._commands.edit
        if isinstance(entry, Motion):
            charge = f", charged for {entry.charge}" if entry.charge else ""
            order = ", in any order" if entry.any_order else ""
            hold = f", each held for at most {entry.max_hold}" if entry.max_hold else ""
            text = f"{steps_text(entry.dirs)}   in {entry.window} ticks{charge}{order}{hold}"
            yield Command(text, partial(self._commands.open_settings, entry))
            return
        for index, binding in enumerate(entry.bindings):
            yield Command(
                chip_label(binding),
                partial(edit, partial(document.remove_binding, entry.name, index)),
                PAD_CHIP if is_on_pad(binding) else KEY_CHIP,
                right_action=partial(edit, partial(document.cycle_player, entry.name, index)),
            )
        yield Command("+", partial(self._commands.open_picker, entry))


def _heading(title: str) -> ListingRow:
    return ListingRow([TextCell(title, STYLE.accent, bold=True, drop=4)])


def _wrapped(parts: list[Part]) -> list[list[Part]]:
    """arcade.gui has no layout that wraps."""
    lines: list[list[Part]] = [[]]
    used = 0.0
    for part in parts:
        width = part.width + SPACING
        if used and used + width > _CHIP_ROOM:
            lines.append([])
            used = 0
        lines[-1].append(part)
        used += width
    return lines
