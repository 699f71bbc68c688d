"""Named sets of rebinds and settings, kept in the user's config folder."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

from floptle_arcade.errors import MapError, log
from floptle_arcade.maps import files
from floptle_arcade.maps.input_map import by_name
from floptle_arcade.maps.labels import title_of
from floptle_arcade.maps.speech import Speech, to_say
from floptle_arcade.rebinding import overlays
from floptle_arcade.rebinding.changes import Changes, Outcome
from floptle_arcade.rebinding.folder import file_name, profiles_in, turn, write_in_turn
from floptle_arcade.rebinding.rebinder import Keeper
from floptle_arcade.system import InputSystem, parts_of

DEFAULT = to_say("Default")  # the same in `names` and on disk in every language; a screen says it


class Profiles:
    """Loads the profile last used into `system`, and from then on saves each rebind to the current one."""

    def __init__(self, system: InputSystem, game: str, *, folder: str | os.PathLike[str] | None = None) -> None:
        home = platformdirs.user_config_path(file_name(game), appauthor=False, roaming=True) / "controls"
        self.folder = home if folder is None else Path(folder)
        if tape := parts_of(system).engine.tape:
            self.folder = tape.profile_folder(self.folder)
        self.game = game
        self._rebinder, self._say = parts_of(system).rebinder, parts_of(system).engine.say
        self._current = DEFAULT
        self._saved = Changes()  # as this game had them at its last load or save
        self._in_file: Changes | None = None  # as the last load found them, until a save
        self._trouble: Callable[[Speech], str] | None = None  # said when read, as the language may be set later
        self._dismissed: Outcome | None = None
        self._load(self._last_used())
        system.profiles = self
        self._rebinder.keepers.append(Keeper(lambda: system.profiles is self, self._save_or_report))

    @property
    def current(self) -> str:
        """The name of the profile in use."""
        return self._current

    @property
    def names(self) -> list[str]:
        """Every profile, with the default one first."""
        return [DEFAULT, *sorted({self._current, *self._files()} - {DEFAULT})]

    @property
    def problem(self) -> str | None:
        """What went wrong in the last load or save, or what an update could not bind, in words for the player."""
        said = [self._trouble(self._say)] if self._trouble else []
        if (outcome := self._rebinder.outcome) is not self._dismissed:
            said += _news(outcome, self._say)
        return " ".join(said) if said else None

    @problem.setter
    def problem(self, text: str | None) -> None:
        self._trouble, self._dismissed = None if text is None else lambda _: text, self._rebinder.outcome

    def use(self, name: str) -> None:
        """Swap to a profile, now and at the next start. A new name begins with the defaults."""
        self._load(self._known_as(name))
        try:
            if not self._path(self._current).exists() and self._trouble is None:
                self.save()
            with turn(self.folder):
                write_in_turn(self.folder / "current.txt", self._current)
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
        own, defaults = self._rebinder.changes(), self._rebinder.defaults
        self.folder.mkdir(parents=True, exist_ok=True)
        merged = own
        with turn(self.folder):
            path = self._path(self._current)
            found = overlays.read(path)
            if found and found.error:
                log.warning("%s\nThe file is kept as %s.", found.error, _set_aside(path).name)
            elif found and found.changes != self._in_file:
                merged = own.since(self._saved.migrated(defaults), found.changes.migrated(defaults), defaults)
            write_in_turn(path, overlays.text_of(merged, found.comments if found else ()))
        self._saved, self._in_file, self._trouble = own, None, None

    def _files(self) -> dict[str, Path]:
        found = profiles_in(self.folder)
        spelling = next((name for name in (DEFAULT, *found) if name in found and name.lower() == DEFAULT.lower()), None)
        return {DEFAULT if name == spelling else name: path for name, path in found.items()}

    def _path(self, name: str) -> Path:
        return self._files().get(name) or self.folder / f"{file_name(name)}.ron"

    def _known_as(self, name: str) -> str:
        """Some file systems ignore case, so names do too, unless two files differ by nothing else."""
        if name in (names := self.names):
            return name
        file_name(name)
        return next((known for known in names if known.lower() == name.lower()), name)

    def _last_used(self) -> str:
        try:
            name = self._known_as((files.read_text(self.folder / "current.txt") or DEFAULT).strip("\r\n"))
        except (MapError, ValueError):
            return DEFAULT
        return name if name in self.names else DEFAULT

    def _save_or_report(self) -> None:
        try:
            self.save()
        except OSError as error:
            self._report_unsaved(error)

    def _report_unsaved(self, error: OSError) -> None:
        reason = error.strerror or str(error)
        if isinstance(error, overlays.LaterVersionError):
            self._report(_from_later_version, error)
        else:
            self._report(
                lambda say: say("Your controls could not be saved: {reason}.", reason=say(reason)), self.folder
            )

    def _report(self, trouble: Callable[[Speech], str], detail: object) -> None:
        self._trouble = trouble
        log.warning("%s\n%s", trouble(Speech()), detail)

    def _load(self, name: str) -> None:
        path, found = self._path(name), None
        self._current, self._trouble = name, None
        with turn(self.folder):
            try:
                found = overlays.read(path)
            except overlays.LaterVersionError as error:
                self._report(_from_later_version, error)
            except OSError as error:
                reason = error.strerror or str(error)
                self._report(
                    lambda say: say(
                        "Your saved controls could not be opened: {reason}. The file is left as it is.", reason=reason
                    ),
                    path,
                )
            if found and found.error:
                self._repair(path, found)
        self._rebinder.cancel()
        self._in_file = found.changes if found else None
        self._saved = self._rebinder.load(found.changes if found else Changes())

    def _repair(self, path: Path, found: overlays.Saved) -> None:
        copy = None
        try:
            copy = _set_aside(path)
            if found.changes != Changes():
                write_in_turn(path, overlays.text_of(found.changes, found.comments))
        except OSError as error:
            log.debug("%s could not be repaired: %s", path, error)

        def trouble(say: Speech) -> str:
            kept = say("The file is kept as {name}.", name=copy.name) if copy else say("The file is left as it is.")
            return " ".join([say("Some saved controls could not be read, and are back to their defaults."), kept])

        self._report(trouble, found.error)


def _set_aside(path: Path) -> Path:
    return path.rename(files.spare_name(path))


def _from_later_version(say: Speech) -> str:
    return say("This profile is from a later version of the game. To save changes, choose another profile.")


def _news(outcome: Outcome, say: Speech) -> list[str]:
    entries = by_name(outcome.map)
    said = [say("The menu controls are back to their defaults, so that menus still work.")] * outcome.menus_reset
    for clash in outcome.clashes:
        name, other = (title_of(entries[each], say) for each in (clash.name, clash.taker))
        if clash.withheld and clash.name == clash.taker:  # for another direction or player
            said.append(say("{name} did not get its new control, as you already use that.", name=name))
        elif clash.withheld:
            said.append(say("{name} did not get its new control, as you use that for {other}.", name=name, other=other))
        else:
            said.append(say("{name} now shares a control with {other}.", name=name, other=other))
    return said
