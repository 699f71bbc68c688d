"""Named sets of rebinds, kept as overlays in the user's config folder."""

from __future__ import annotations

import os
import re
from pathlib import Path
from urllib.parse import unquote

import attrs
import platformdirs

from floptle_arcade.errors import MapError, brief, log
from floptle_arcade.maps import files
from floptle_arcade.maps.input_map import InputMap, by_name, entries_of, with_entries
from floptle_arcade.rebinding import overlays
from floptle_arcade.rebinding.rebinder import Keeper
from floptle_arcade.system import InputSystem, parts_of

DEFAULT = "Default"

_MAX_NAME_BYTES = 64
_UNSAFE = re.compile(
    r'[\x00-\x1f<>:"/\\|?*%]|^[. ]|[. ]\Z|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|\Z)).', re.IGNORECASE
)


def _file_name(name: str) -> str:
    """The name as one file name that every system accepts. `unquote` turns it back."""
    if not isinstance(name, str) or not name.strip() or len(name.encode()) > _MAX_NAME_BYTES:
        raise ValueError(f"A game's or profile's name must be text of 1 to {_MAX_NAME_BYTES} bytes, not {brief(name)}.")
    return _UNSAFE.sub(lambda unsafe: f"%{ord(unsafe[0]):02X}", name)


class Profiles:
    """Loads the profile last used into `system`, and from then on saves each rebind to the current one."""

    def __init__(self, system: InputSystem, game: str, *, folder: str | os.PathLike[str] | None = None) -> None:
        home = platformdirs.user_config_path(_file_name(game), appauthor=False, roaming=True) / "controls"
        self.folder = home if folder is None else Path(folder)
        self.problem: str | None = None
        """What went wrong in the last load or save, in words for the player."""
        self._system = system
        self.game = game
        self._current = DEFAULT
        self._overlay = InputMap()
        self._unprotected: Path | None = None  # a bad file that could not be set aside
        self._load(self._last_used())
        system.profiles = self
        keeper = Keeper(lambda: system.profiles is self, self._save_or_report, self._saved_beyond)
        parts_of(system).rebinder.keepers.append(keeper)

    @property
    def current(self) -> str:
        """The name of the profile in use."""
        return self._current

    @property
    def names(self) -> list[str]:
        """Every profile, with the default one first."""
        try:
            saved = {unquote(path.stem) for path in self.folder.glob("*.ron")}
        except OSError:
            saved = set()
        return [DEFAULT, *sorted({self._current, *saved} - {DEFAULT})]

    def use(self, name: str) -> None:
        """Swap to a profile, now and at the next start. A new name begins with the defaults."""
        self._load(self._known_as(name))
        try:
            if not self._path(self._current).exists() and self.problem is None:
                self.save()
            files.write_atomically(self.folder / "current.txt", self._current)
        except OSError as error:
            self._report_unsaved(error)

    def delete(self, name: str) -> None:
        """Remove a profile's file. If it was the current one, go back to the default profile."""
        name = self._known_as(name)
        self._path(name).unlink(missing_ok=True)
        if name == self._current:
            self.use(DEFAULT)

    def save(self) -> None:
        """Write the current profile. Rebinds do this by themselves. On OSError, the old file is as it was."""
        system, path = self._system, self._path(self._current)
        if path == self._unprotected:
            self._set_aside(path)
        own, foreign = system.map.diff(system.defaults), self._saved_beyond(system.map)
        overlay = with_entries(attrs.evolve(own, players=max(own.players, foreign.players)), entries_of(foreign))
        self.folder.mkdir(parents=True, exist_ok=True)
        overlay.save(path)
        self._overlay, self.problem = overlay, None

    def _saved_beyond(self, input_map: InputMap) -> InputMap:
        """The saved entries that this map lacks. They stay in the file, for another map or version of the game."""
        known = by_name(input_map)
        return overlays.holding([entry for entry in entries_of(self._overlay) if entry.name not in known])

    def _known_as(self, name: str) -> str:
        """Some file systems ignore case, so names do too."""
        _file_name(name)
        return next((known for known in self.names if known.lower() == name.lower()), name)

    def _save_or_report(self) -> None:
        try:
            self.save()
        except OSError as error:
            self._report_unsaved(error)

    def _report_unsaved(self, error: OSError) -> None:
        self.problem = f"Your controls could not be saved: {error.strerror or error}."
        log.warning("%s (%s)", self.problem, self.folder)

    def _path(self, name: str) -> Path:
        return self.folder / f"{_file_name(name)}.ron"

    def _last_used(self) -> str:
        try:
            name = (files.read_text(self.folder / "current.txt") or DEFAULT).strip("\r\n")
            return name if name in self.names and _file_name(name) else DEFAULT
        except (MapError, ValueError):
            return DEFAULT

    def _load(self, name: str) -> None:
        path = self._path(name)
        self._current, self.problem = name, None
        self._overlay, errors = overlays.read(path)
        self._system.cancel_rebind()
        self._system.map = self._system.defaults.merged(self._overlay)
        if errors:
            self._unprotected = path
            try:
                kept = f"The file is kept as {self._set_aside(path).name}."
                if by_name(self._overlay):
                    self._overlay.save(path)
            except OSError:
                kept = "The file is left as it is."
            self.problem = f"Some saved controls could not be read, and are back to their defaults. {kept}"
            log.warning("%s\n%s", self.problem, errors[0])

    def _set_aside(self, path: Path) -> Path:
        copy = files.spare_name(path)
        path.rename(copy)
        self._unprotected = None
        return copy
