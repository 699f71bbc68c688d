"""MapReloader: takes up changes to `input.ron` while the game runs."""

from __future__ import annotations

import os

from floptle_arcade.devices.attach import find
from floptle_arcade.errors import MapError, log
from floptle_arcade.maps.input_map import InputMap, by_name
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import ProcessMode


class MapReloader(InputNode):
    """Looks at the file every `interval` seconds. A bad file is logged, and the old map stays. Rebinds are kept."""

    process_mode = ProcessMode.ALWAYS

    def __init__(self, path: str | os.PathLike[str] = "input.ron", interval: float = 0.5) -> None:
        self._path = find(path)
        self._interval = interval
        self._waited = 0.0
        self._stamp = self._read_stamp()

    def on_update(self, delta_time: float) -> None:
        self._waited += self.input_system._frame.real_dt
        if self._waited < self._interval:
            return
        self._waited, stamp = 0.0, self._read_stamp()
        if stamp is not None and stamp != self._stamp:  # some editors remove the file for a moment
            self._stamp = stamp
            try:
                self.input_system.defaults = self._fitting(InputMap.load(self._path))
                log.info("Reloaded %s.", self._path)
            except MapError as error:
                log.error("Keeping the old map. %s", error)

    def _read_stamp(self) -> tuple[int, int] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    def _fitting(self, new: InputMap) -> InputMap:
        """A map that takes a name or a player from under the running game would crash it."""
        old, names = self.input_system.map, by_name(new)
        lost = [name for name, entry in by_name(old).items() if type(names.get(name)) is not type(entry)]
        lost += sorted({motion.name for motion in old.motions} - {motion.name for motion in new.motions})
        if (lost and self.input_system._names.strict) or new.players < old.players:
            what = repr(lost[0]) if lost else f"player {old.players}"
            raise MapError(f"The running game may still use {what}. Restart it to remove that.", file=str(self._path))
        return new
