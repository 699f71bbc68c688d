"""The editor's scrolling list: a row for each entry, with the scanner's findings in place."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import Protocol

from arcade.types import LBWH

from floptle_arcade.editor.document import Document
from floptle_arcade.editor.forms import chip_label, new_entry
from floptle_arcade.editor.widgets import HEIGHT, KEY_CHIP, PAD_CHIP, STYLE, Action, Layer
from floptle_arcade.maps.entries import KINDS, SECTIONS, Entry, Motion
from floptle_arcade.maps.labels import is_on_pad
from floptle_arcade.tools.findings import Finding

AREA = LBWH(16, 36, 880, HEIGHT - 140)
PITCH = 32
LINES = int(AREA.height // PITCH)

_TITLES = {"actions": "Actions", "axes1": "1D axes", "axes2": "2D axes", "motions": "Motions"}
_TAGS = {"unbound": "unbound", "unreferenced": "unreferenced", "unscoped-keyboard": "keyboard for all players"}
_CHIPS_FROM, _CHIPS_TO = AREA.left + 190, AREA.right - 136

Line = Callable[[float], None]  # lays itself out at a height


class Commands(Protocol):
    def edit(self, change: Action) -> bool: ...
    def open_settings(self, entry: Entry | Motion) -> None: ...
    def open_picker(self, entry: Entry) -> None: ...


class Listing:
    def __init__(self, document: Document, layer: Layer, commands: Commands) -> None:
        self.first = 0
        self.lights: list[tuple[Entry | Motion, float, float]] = []
        self._document, self._layer, self._commands = document, layer, commands
        self._cache: tuple[object, object, list[tuple[object, Line]]] = (None, None, [])

    def build(self) -> None:
        lines, self.lights = self._lines(), []
        self.first = max(0, min(self.first, len(lines) - LINES))
        self._layer.box(AREA, STYLE.panel, 8)
        for row, (_, line) in enumerate(lines[self.first : self.first + LINES]):
            line(AREA.top - 2 - PITCH * (row + 0.5))
        if len(lines) > LINES:
            height = max(24.0, (AREA.height - 12) * LINES / len(lines))
            top = AREA.top - 6 - (AREA.height - 12 - height) * self.first / (len(lines) - LINES)
            self._layer.box(LBWH(AREA.right - 10, top - height, 6, height), STYLE.muted, 3)

    def scroll_to_share(self, y: float) -> None:
        self.first = round((AREA.top - y) / AREA.height * len(self._lines()) - LINES / 2)

    def reveal(self, entry: Entry | Motion) -> None:
        keys = [key for key, _ in self._lines()]
        if (type(entry), entry.name) in keys:
            index = keys.index((type(entry), entry.name))
            self.first = max(min(self.first, index - 1), index - LINES + 2)

    def _lines(self) -> list[tuple[object, Line]]:
        document = self._document
        if self._cache[0] is not document.map or self._cache[1] is not document.scan:
            self._cache = (document.map, document.scan, list(self._all_lines()))
        return self._cache[2]

    def _all_lines(self) -> Iterator[tuple[object, Line]]:
        findings = self._document.findings()
        first_uses = {
            (each.name, each.kind): each for each in reversed(findings) if each.code in ("missing", "wrong-kind")
        }
        yield from self._findings("Used but missing", [*reversed(first_uses.values())])
        yield from self._findings("Files that do not parse", [each for each in findings if each.code == "unreadable"])
        tags: dict[object, list[str]] = {}
        for finding in findings:
            if finding.code in _TAGS:
                tags.setdefault((finding.kind, finding.name), []).append(_TAGS[finding.code])
        for kind, section in SECTIONS.items():
            entries = getattr(self._document.map, section)
            yield None, partial(self._heading, _TITLES[section] + ("" if entries else ": none yet"))
            for entry in entries:
                yield from self._entry(entry, ", ".join(tags.get((kind, entry.name), ())))
        yield from self._findings(
            "Raw polls, to turn into actions", [each for each in findings if each.code == "raw-poll"]
        )

    def _heading(self, title: str, y: float) -> None:
        self._layer.text(title, AREA.left + 14, y - 3, STYLE.accent, bold=True)

    def _findings(self, title: str, findings: list[Finding]) -> Iterator[tuple[object, Line]]:
        if findings:
            yield None, partial(self._heading, title)
        yield from ((None, partial(self._finding, finding)) for finding in findings)

    def _finding(self, finding: Finding, y: float) -> None:
        layer, spot, name, kind = self._layer, finding.spot, finding.name, finding.kind
        assert spot is not None
        where = f"{os.path.relpath(spot.file, self._document.folder)}:{spot.line}"
        layer.text(name or spot.text, AREA.left + 34, y, STYLE.warning, room=150 if name else 420)
        if finding.code == "missing" and name and kind:
            x = layer.button(
                f"Add as {KINDS[kind]}", _CHIPS_FROM, y, partial(self._add, new_entry(kind, name)), STYLE.accent
            )
            layer.text(where, x + 6, y, STYLE.muted, room=AREA.right - x - 30)
        else:
            x = _CHIPS_FROM if name else AREA.left + 470
            layer.text(f"{where}   {finding.message if name else ''}", x, y, STYLE.muted, room=AREA.right - x - 20)

    def _add(self, entry: Entry | Motion) -> None:
        if self._commands.edit(partial(self._document.add, entry)):
            self.reveal(entry)

    def _entry(self, entry: Entry | Motion, tags: str) -> Iterator[tuple[object, Line]]:
        """Chips wrap onto further lines. An item is its width, and how to lay it out at a place."""
        layer, document, edit = self._layer, self._document, self._commands.edit
        items: list[tuple[float, Callable[[float, float], object]]] = []

        def chip(label: str, **look: object) -> None:
            items.append((layer.button_width(label) + 6, partial(layer.button, label, **look)))  # type: ignore[arg-type]

        if isinstance(entry, Motion):
            charge = f", charged for {entry.charge}" if entry.charge else ""
            chip(
                f"{' '.join(map(str, entry.dirs))}   in {entry.window} ticks{charge}",
                action=partial(self._commands.open_settings, entry),
            )
        else:
            for index, binding in enumerate(entry.bindings):
                chip(
                    chip_label(binding),
                    action=partial(edit, partial(document.remove_binding, entry.name, index)),
                    right_action=partial(edit, partial(document.cycle_player, entry.name, index)),
                    color=PAD_CHIP if is_on_pad(binding) else KEY_CHIP,
                )
            chip("+", action=partial(self._commands.open_picker, entry))
        if tags:
            color = STYLE.muted if tags == "unreferenced" else STYLE.warning
            items.append(
                (layer.painter.width(tags, 0.9) + 8, lambda x, y: layer.text(tags, x + 4, y, color, scale=0.9))
            )
        rows: list[list[Line]] = [[partial(self._entry_frame, entry)]]
        x = _CHIPS_FROM
        for width, place in items:
            if x + width > _CHIPS_TO and x > _CHIPS_FROM:
                rows.append([])
                x = _CHIPS_FROM
            rows[-1].append(partial(place, x))  # type: ignore[arg-type]
            x += width
        yield from (((type(entry), entry.name), partial(_each, row)) for row in rows)

    def _entry_frame(self, entry: Entry | Motion, y: float) -> None:
        layer = self._layer
        self.lights.append((entry, AREA.left + 20, y))
        layer.text(entry.name, AREA.left + 34, y, room=150)
        x = layer.button("Edit", AREA.right - 130, y, partial(self._commands.open_settings, entry))
        layer.button("Delete", x, y, partial(self._commands.edit, partial(self._document.replace, entry, None)))


def _each(parts: list[Line], y: float) -> None:
    for part in parts:
        part(y)
