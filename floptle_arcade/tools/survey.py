"""Scans a project a little at a time, and on later rounds only what has changed."""

from __future__ import annotations

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

from floptle_arcade.tools import project, scanner
from floptle_arcade.tools.constants import Constants, module_name
from floptle_arcade.tools.scanner import Scan

Stamp = tuple[int, int, int] | None
Stamps = dict[Path, Stamp]


class _Known(NamedTuple):
    stamp: Stamp
    scan: Scan
    imported: dict[str, Stamps | None]  # the files that it looked in for constants, by module name


class Survey:
    """The parsing is in slices, not on a thread: a busy thread would make each OpenGL call wait for its turn."""

    def __init__(self, folder: Path, map_path: Path) -> None:
        self.scan: Scan | None = None  # of the last whole round
        self._folder, self._map_path = folder, map_path
        self._known: dict[Path, _Known] = {}
        self._steps: Iterator[None] = iter(())

    def start(self) -> None:
        """A round that was under way ends here, but the files that it read are not read again."""
        self._steps = self._round()

    def work(self, seconds: float) -> bool:
        """Go on for about this long. True if that gave a new `scan`."""
        before, end = self.scan, time.perf_counter() + seconds
        for _ in self._steps:
            if time.perf_counter() >= end:
                break
        return self.scan is not before

    def _round(self) -> Iterator[None]:
        worker = ThreadPoolExecutor(1)  # it mostly waits, for git and the disk
        listing = worker.submit(self._stamps)
        worker.shutdown(wait=False)
        while wait([listing], 0.001).not_done:
            yield
        stamps, by_module = listing.result(), dict[str, Stamps]()
        for path, stamp in stamps.items():
            by_module.setdefault(module_name(path), {})[path] = stamp
        constants = Constants(stamps)
        for path, stamp in stamps.items():
            old = self._known.get(path)
            if not old or old.stamp != stamp or any(by_module.get(name) != then for name, then in old.imported.items()):
                scan = Scan()
                constants.consulted.clear()
                yield from scanner.scan_file(path, constants, scan)
                self._known[path] = _Known(stamp, scan, {name: by_module.get(name) for name in constants.consulted})
            yield
        self._known = {path: self._known[path] for path in stamps}
        if (whole := scanner.joined(known.scan for known in self._known.values())) != self.scan:
            self.scan = whole

    def _stamps(self) -> Stamps:
        return {path: _stamp(path) for path in project.sources_by_map(self._folder).get(self._map_path, ())}


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size
