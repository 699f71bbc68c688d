"""A map being edited: its changes, undo, and its file. No widgets."""

from __future__ import annotations

import math
from pathlib import Path

from floptle_arcade.errors import MapError
from floptle_arcade.maps import script, writing
from floptle_arcade.maps.bindings import AnyBinding, changed
from floptle_arcade.maps.entries import SECTIONS, Axis2, Entry, Motion
from floptle_arcade.maps.input_map import InputMap, by_name, with_entries
from floptle_arcade.tools import findings, project
from floptle_arcade.tools.editor.binder import check_fit
from floptle_arcade.tools.findings import Finding
from floptle_arcade.tools.scanner import ProjectScan, Scan

_HEAD_START = 0.25  # seconds, so that a small project opens with its findings in place


class ChangedOnDisk(Exception):
    """Saving would overwrite what someone else has written since the file was read."""


class Document:
    """Every edit either takes effect whole, or raises MapError and changes nothing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = project.map_path(folder)
        self.map = InputMap()
        self.error: MapError | None = None  # why the file cannot be read; it is then never written
        self.project_scan = ProjectScan(folder, self.path)
        self.reload()
        self.project_scan.work(_HEAD_START)

    @property
    def dirty(self) -> bool:
        return self.map != self._saved

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def reload(self) -> None:
        self._on_disk = self._read_bytes()
        try:
            self.map, self.error = InputMap.load(self.path), None
        except MapError as error:
            self.map, self.error = InputMap(), error
        self._saved = self.map
        self._undo: list[InputMap] = []
        self._redo: list[InputMap] = []
        self.project_scan.start()

    def findings(self) -> list[Finding]:
        """Until all the scripts have been read, nothing is called unreferenced."""
        found = [] if self.error else findings.find(self.map, self.project_scan.scan or Scan())
        return [each for each in found if self.project_scan.scan or each.code != "unreferenced"]

    def lines_around_error(self) -> list[tuple[int, str]]:
        line = (self.error and self.error.line) or 1
        lines = (self._on_disk or b"").decode(errors="replace").splitlines()
        return list(enumerate(lines, 1))[max(0, line - 5) : line + 4]

    def save(self, overwrite: bool = False) -> None:
        if self.error:
            raise self.error
        old_map = self._saved
        if self._read_bytes() != self._on_disk:
            try:
                old_map = InputMap.load(self.path)
            except MapError as error:
                raise MapError(f"Nothing was saved: the file on disk has changed and does not parse. {error}") from None
            if not overwrite:
                raise ChangedOnDisk
        writing.save(self.map, script.to_write(self.path), old_map)
        self._saved, self._on_disk = self.map, self._read_bytes()

    def undo(self) -> None:
        if self._undo:
            self._redo.append(self.map)
            self.map = self._undo.pop()

    def redo(self) -> None:
        if self._redo:
            self._undo.append(self.map)
            self.map = self._redo.pop()

    def add(self, entry: Entry | Motion) -> None:
        section = SECTIONS[type(entry)]
        self._change(changed(self.map, **{section: (*getattr(self.map, section), entry)}))

    def replace(self, old: Entry | Motion, new: Entry | Motion | None) -> None:
        """Change or rename an entry in its place, or with None, delete it."""
        section = SECTIONS[type(old)]
        entries = [new if entry.name == old.name else entry for entry in getattr(self.map, section)]
        motion_axis = self.map.motion_axis
        if isinstance(old, Axis2) and motion_axis == old.name:
            motion_axis = new.name if new else None
        self._change(changed(self.map, **{section: filter(None, entries)}, motion_axis=motion_axis))

    def add_binding(self, name: str, binding: AnyBinding) -> None:
        entry = by_name(self.map)[name]
        check_fit(entry, binding)
        self._set_bindings(name, [*entry.bindings, binding])

    def remove_binding(self, name: str, index: int) -> None:
        self._set_bindings(
            name, [each for place, each in enumerate(by_name(self.map)[name].bindings) if place != index]
        )

    def cycle_player(self, name: str, index: int) -> None:
        """Give a binding to player 1, then to each other player, then to everyone again."""
        bindings: list[AnyBinding] = list(by_name(self.map)[name].bindings)
        player = (bindings[index].player or 0) + 1
        bindings[index] = changed(bindings[index], player=player if player <= self.map.players else None)
        self._set_bindings(name, bindings)

    def set_players(self, players: int) -> None:
        for entry in by_name(self.map).values():
            if players >= 1 and any((binding.player or 1) > players for binding in entry.bindings):
                raise MapError(
                    f"{entry.name} has a binding for P{self.map.players}. Remove it, or right-click it, first."
                )
        self._change(changed(self.map, players=players))

    def add_starter_bindings(self) -> None:
        self._change(self.map.with_defaults(InputMap.starter(self.map.players)))

    def delete_unreferenced(self) -> None:
        self.project_scan.work(math.inf)  # a script that is still to be read may use one
        unused = {(each.kind, each.name) for each in self.findings() if each.code == "unreferenced"}
        unused.discard((Axis2, self.map.motion_axis))
        kept = {
            section: [entry for entry in getattr(self.map, section) if (kind, entry.name) not in unused]
            for kind, section in SECTIONS.items()
        }
        self._change(changed(self.map, **kept))

    def _set_bindings(self, name: str, bindings: list[AnyBinding]) -> None:
        self._change(with_entries(self.map, [changed(by_name(self.map)[name], bindings=bindings)]))

    def _change(self, new: InputMap) -> None:
        if self.error:
            raise self.error
        if new != self.map:
            self._undo.append(self.map)
            self._redo.clear()
            self.map = new

    def _read_bytes(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except OSError:
            return None
