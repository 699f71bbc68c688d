"""Finds a project's maps and Python files, leaving out environments and whatever git ignores."""

from __future__ import annotations

import contextlib
import os
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

MAP_NAME = "input.ron"

_NEVER_SOURCE = {"__pycache__", "site-packages", "node_modules", "build", "dist", "venv"}
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def walk(folder: Path) -> list[Path]:
    """The maps and Python files under a folder, sorted."""
    found, is_ignored = [], _ignored(folder)
    for parent, folders, files in os.walk(folder):
        here = Path(parent)
        folders[:] = [name for name in folders if _may_hold_source(here / name) and not is_ignored(here / name)]
        found += [
            here / name
            for name in files
            if name == MAP_NAME or (name.endswith((".py", ".pyw")) and not is_ignored(here / name))
        ]
    return sorted(path for path in found if path.is_file())


def map_path(folder: Path) -> Path:
    """The project's map: the one in the folder, else the only one below it, else where it would go."""
    below = [] if (folder / MAP_NAME).exists() else [path for path in walk(folder) if path.name == MAP_NAME]
    if len(below) > 1:
        raise ValueError(f"There are several maps here. Name the folder of one, such as {below[0].parent}.")
    return below[0] if below else folder / MAP_NAME


def sources_by_map(folder: Path) -> dict[Path, list[Path]]:
    """A file belongs to the nearest map above it. One with none belongs to a lone map, or to those that import it."""
    paths = walk(folder)
    maps = [path for path in paths if path.name == MAP_NAME] or [folder / MAP_NAME]
    sources: dict[Path, list[Path]] = {each: [] for each in maps}
    shared: list[Path] = []
    for path in paths:
        if path.name != MAP_NAME:
            above = [parent / MAP_NAME for parent in path.parents if parent / MAP_NAME in sources]
            (sources[above[0]] if above else shared).append(path)
    for own in sources.values():
        own += shared if len(maps) == 1 else []
        for path in own if len(maps) > 1 else ():  # it grows as imports are followed
            imported = _imported_words(path)
            own += [each for each in shared if each.stem in imported and each not in own]
    return sources


def _imported_words(path: Path) -> set[str]:
    try:
        statements = re.findall(r"^\s*(?:from|import)\s.*", path.read_text(errors="replace"), re.MULTILINE)
    except OSError:
        return set()
    return set(re.findall(r"\w+", " ".join(statements)))


def _may_hold_source(folder: Path) -> bool:
    hidden = folder.name.startswith(".") or folder.name in _NEVER_SOURCE
    return not hidden and not any(os.path.exists(folder / mark) for mark in _ENVIRONMENT_MARKS)


def _ignored(folder: Path) -> Callable[[Path], bool]:
    """Git knows all of its rules. A project that is no repository has only its .gitignore."""
    # A repository's settings can name a program for git to run, and nothing of the project's may run here.
    command = "git -c core.fsmonitor=false ls-files -z --others --ignored --exclude-standard --directory".split()  # noqa: SIM905
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        listing = subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=30).stdout
        if listing != b"./\0":
            return {folder / os.fsdecode(name) for name in listing.split(b"\0") if name}.__contains__
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines((folder / ".gitignore").read_text("utf-8-sig", "replace").splitlines())
    except (OSError, ValueError, re.error):
        return lambda path: False
    return lambda path: spec.match_file(path.relative_to(folder).as_posix() + "/" * path.is_dir())
