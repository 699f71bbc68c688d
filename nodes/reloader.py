"""MapReloader: takes up changes to `input.ron` while the game runs."""

from __future__ import annotations

import os

from floptle_arcade.errors import MapError, log
from floptle_arcade.maps.input_map import InputMap, by_name
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import ProcessMode
from floptle_arcade.system import parts_of
from floptle_arcade.window import find


class MapReloader(InputNode):
    """Looks at the file every `interval` seconds. A bad file is logged, and the old map stays. Rebinds are kept."""

    process_mode = ProcessMode.ALWAYS

    def __init__(self, path: str | os.PathLike[str] = "input.ron", interval: float = 0.5) -> None:
        self.__path = find(path)
        self.__interval = interval
        self.__waited = 0.0
        self.__stamp = self.__read_stamp()

    def on_update(self, delta_time: float) -> None:
        self.__waited += self._node.home().engine.frame.real_dt
        if self.__waited < self.__interval:
            return
        self.__waited, stamp = 0.0, self.__read_stamp()
        if stamp is not None and stamp != self.__stamp:  # some editors remove the file for a moment
            self.__stamp = stamp
            try:
                new = self.__fitting(InputMap.load(self.__path))
                parts_of(self.input_system).rebinder.reload_defaults(new)
                log.info("Reloaded %s.", self.__path)
            except MapError as error:
                log.error("Keeping the old map. %s", error)

    def __read_stamp(self) -> tuple[int, int] | None:
        try:
            status = self.__path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    def __fitting(self, new: InputMap) -> InputMap:
        """A map that takes a name or a player from under the running game would crash it."""
        old, names = self.input_system.defaults, by_name(new)
        lost = [name for name, entry in by_name(old).items() if type(names.get(name)) is not type(entry)]
        lost += sorted({motion.name for motion in old.motions} - {motion.name for motion in new.motions})
        if (lost and self._node.home().engine.names.strict) or new.players < old.players:
            what = repr(lost[0]) if lost else f"player {old.players}"
            raise MapError(f"The running game may still use {what}. Restart it to remove that.", file=str(self.__path))
        return new
