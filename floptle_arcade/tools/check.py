"""`floptle-arcade check`."""

from __future__ import annotations

import json
import os
from pathlib import Path

import attrs

from floptle_arcade.errors import MapError
from floptle_arcade.maps import files
from floptle_arcade.maps.entries import SECTIONS, Entry, Motion
from floptle_arcade.maps.input_map import InputMap, entries_of
from floptle_arcade.maps.ron import Parser
from floptle_arcade.routing.contexts import MENU_NAMES
from floptle_arcade.tools import findings, project, scanner
from floptle_arcade.tools.findings import Finding
from floptle_arcade.tools.scanner import SourceLocation


def check(folder: Path) -> list[Finding]:
    """Every finding, each with its spot."""
    found = [each for path, sources in project.sources_by_map(folder).items() for each in _check_one(path, sources)]
    return sorted(dict.fromkeys(found), key=lambda finding: finding.code in findings.ERRORS)  # errors last, in sight


def _check_one(path: Path, sources: list[Path]) -> list[Finding]:
    scan = scanner.scan(sources)
    try:
        text = files.read_text(path)
        input_map = _without_a_file(scan) if text is None else InputMap.parse(text)
    except MapError as error:
        return [Finding("bad-map", error.cause, spot=SourceLocation(path, error.line or 1))]
    if text is None:
        if scan.starter_users or ((scan.playtesters or scan.defined) and not scan.map_readers):
            return [finding for finding in findings.find(input_map, scan) if finding.spot]
        return [Finding("bad-map", "There is no map. `floptle-arcade init` writes one.", spot=SourceLocation(path, 1))]
    lines = _entry_lines(text, input_map)
    return [
        finding if finding.spot else attrs.evolve(finding, spot=SourceLocation(path, lines[finding.kind, finding.name]))
        for finding in findings.find(input_map, scan)
    ]


def _without_a_file(scan: scanner.Scan) -> InputMap:
    return InputMap.starter() if scan.starter_users or scan.playtesters else InputMap()


def _entry_lines(text: str, input_map: InputMap) -> dict[tuple[object, object], int]:
    fields = Parser(text).parse().fields
    return {
        (kind, entry.name): text.count("\n", 0, node.fields["name"].start) + 1
        for kind, section in SECTIONS.items()
        if section in fields
        for entry, node in zip(getattr(input_map, section), fields[section].items, strict=True)
    }


def main(folder: Path, as_json: bool) -> int:
    found = check(folder)
    rows = [
        {
            "file": os.path.normpath(finding.spot.file),
            "line": finding.spot.line,
            "severity": "error" if finding.code in findings.ERRORS else "warning",
            "code": finding.code,
            "name": finding.name,
            "message": finding.message,
        }
        for finding in (found if as_json else _folded(found))
        if finding.spot
    ]
    errors = sum(row["severity"] == "error" for row in rows)
    if as_json:
        print(json.dumps(rows, indent=2))
    else:
        for row in rows:
            print("{file}:{line}: {severity}: {message}".format(**row))
        print(f"{_count(errors, 'error')}, {_count(len(rows) - errors, 'warning')}.")
    return 1 if errors else 0


def _folded(found: list[Finding]) -> list[Finding]:
    """For people: a map's unused starter names share one line, and what is normal for the menu's names goes unsaid."""
    starter = InputMap.starter()
    everything: list[Entry | Motion] = [*entries_of(starter), *starter.motions]
    starters = {(entry.name, type(entry)) for entry in everything}
    unused: dict[Path, list[Finding]] = {}
    others = []
    for finding in found:
        is_starter = (finding.name, finding.kind) in starters
        if is_starter and finding.name in MENU_NAMES and finding.code in ("unreferenced", "unscoped-keyboard"):
            continue
        if is_starter and finding.spot and finding.code == "unreferenced":
            unused.setdefault(finding.spot.file, []).append(finding)
        else:
            others.append(finding)
    return [*map(_as_one, unused.values()), *others]


def _as_one(unused: list[Finding]) -> Finding:
    names = ", ".join(str(each.name) for each in unused)
    message = f"No script uses {_count(len(unused), 'starter name')}: {names}. `floptle-arcade edit` can delete them."
    return attrs.evolve(unused[0], message=message) if unused[1:] else unused[0]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
