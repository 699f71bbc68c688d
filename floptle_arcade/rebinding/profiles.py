"""Named sets of rebinds and settings, kept as files in the user's config folder.

A game must start, and keep what it can, whatever state that folder is in. So trouble goes to `problem` and is not
raised. A game can also run twice, so a save locks the folder, reads the file again, and adds only what this game has
changed. Files are replaced whole, so loading needs no lock.
"""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import json
import os
import re
import sys
import time
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote

import attrs
import platformdirs

from floptle_arcade.errors import MapError, brief, log
from floptle_arcade.maps import files
from floptle_arcade.maps.input_map import by_name
from floptle_arcade.maps.labels import title_of
from floptle_arcade.maps.translation import Translator, gettext_noop
from floptle_arcade.rebinding.changes import Changes, Outcome
from floptle_arcade.rebinding.profile_file import LaterVersionError, SavedProfile, read, text_of
from floptle_arcade.system import InputSystem, parts_of

DEFAULT = gettext_noop("Default")  # the same in `names` and on disk in every language; a screen translates it

_MAX_NAME_BYTES = 64
_UNSAFE = re.compile(
    r'[\x00-\x1f<>:"/\\|?*%]|^[. ]|[. ]\Z|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|\Z)).', re.IGNORECASE
)
_DEVICE = re.compile(  # the rarer spellings, which are not escaped because files on other systems have them
    r"(?:conin\$|conout\$|(?:com|lpt)[\xb9\xb2\xb3]) *(?:\.|\Z)|(?:con|prn|aux|nul|com\d|lpt\d) +\.", re.IGNORECASE
)
_LOCK = ".lock"
_LOCK_TIMEOUT = 2.0  # seconds, for a game that has hung while it saved
_LOCKED_DRAFT = ".turn.tmp"  # ends the name of a file that is written under the lock, until it is whole
_DRAFT = re.compile(r"\.[0-9a-f]{32}(\.turn)?\.tmp")
_ABANDONED_AFTER = 60.0  # seconds, for a draft of a program that takes no lock


class Profiles:
    """Loads the profile last used into `system`, and from then on saves each rebind to the current one."""

    def __init__(self, system: InputSystem, game: str, *, folder: str | os.PathLike[str] | None = None) -> None:
        home = platformdirs.user_config_path(file_name(game), appauthor=False, roaming=True) / "controls"
        engine, self._rebinder = parts_of(system).engine, parts_of(system).rebinder
        self.folder = engine.host.profile_folder(Path(home if folder is None else folder), folder is not None)
        self.game = game
        self._gettext = engine.gettext
        self._current = DEFAULT
        self._saved = Changes()  # as this game had them at its last load or save
        self._in_file: Changes | None = None  # as the last load found them, until a save
        self._trouble: Callable[[Translator], str] | None = (
            None  # translated when read, as the language may be set later
        )
        self._damage: Callable[[Translator], str] | None = None  # outlasts saves until it has been asked for
        self._is_damage_told = False
        self._dismissed: Outcome | None = None
        self._load(self._last_used())
        system.profiles = self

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
        messages = [each(self._gettext) for each in (self._damage, self._trouble) if each]
        self._is_damage_told = True
        if (outcome := self._rebinder.outcome) is not self._dismissed:
            messages += _update_messages(outcome, self._gettext)
        return " ".join(messages) if messages else None

    @problem.setter
    def problem(self, text: str | None) -> None:
        self._trouble, self._dismissed = None if text is None else lambda _: text, self._rebinder.outcome
        self._damage = None

    def use(self, name: str) -> None:
        """Swap to a profile, now and at the next start. A new name begins with the defaults.

        A name that would not come back at the next start raises ValueError.
        """
        self._load(self._known_as(name))
        try:
            if not self._path(self._current).exists() and self._trouble is None:
                self.save()
            with _locked(self.folder):
                _write(self.folder / "current.txt", self._current)
        except OSError as error:
            self._report_unsaved(error)

    def delete(self, name: str) -> None:
        """Remove a profile's file. If it was the current one, go back to the default profile."""
        name = self._known_as(name)
        files.patiently(lambda: self._path(name).unlink(missing_ok=True))
        if name == self._current:
            self.use(DEFAULT)

    def save(self) -> None:
        """Write the current profile. Rebinds do this by themselves. On OSError, the old file is as it was."""
        own, defaults = self._rebinder.changes(), self._rebinder.defaults
        self.folder.mkdir(parents=True, exist_ok=True)
        with _locked(self.folder):
            path, merged = self._path(self._current), own
            found = read(path)
            if found and (found.error or found.changes != self._in_file):
                theirs = self._mended(found) if found.error else found.changes
                merged = own.since(self._saved.migrated(defaults), theirs.migrated(defaults), defaults)
            if found and found.error:
                self._replace_damaged(path, found, merged)
            else:
                _write(path, text_of(merged, found.comments if found else ()))
                self._damage = None if self._is_damage_told else self._damage
        self._saved, self._in_file, self._trouble = own, None, None

    def _mended(self, found: SavedProfile) -> Changes:
        """What a damaged file holds, with what this game still knows of the parts that cannot be read."""
        if found.changes == Changes():
            return self._saved
        players = max(found.changes.players, self._saved.players)
        theirs, known = found.changes.widened(players), self._saved.widened(players)
        spoiled = {name: each for name, each in known.entries.items() if f'"{name}"' in found.text}
        settings = known.settings if "settings" in found.text else {}
        return attrs.evolve(theirs, entries={**spoiled, **theirs.entries}, settings={**settings, **theirs.settings})

    def _files(self) -> dict[str, Path]:
        found = profiles_in(self.folder)
        spelling = next((name for name in (DEFAULT, *found) if name in found and name.lower() == DEFAULT.lower()), None)
        return {DEFAULT if name == spelling else name: path for name, path in found.items()}

    def _path(self, name: str) -> Path:
        return self._files().get(name) or self.folder / f"{file_name(name)}.ron"

    def _known_as(self, name: str) -> str:
        """Some file systems ignore case and how an accent is coded, so names do too, unless two files differ so."""
        if name in (names := self.names):
            return name
        _check_profile_name(name)
        return next((known for known in names if _folded(known) == _folded(name)), name)

    def _last_used(self) -> str:
        with contextlib.suppress(MapError, ValueError):
            text = files.read_text(self.folder / "current.txt") or DEFAULT
            for spelling in (text, text.strip("\r\n"), text.strip()):
                with contextlib.suppress(ValueError):
                    if (name := self._known_as(spelling)) in self.names:
                        return name
        return DEFAULT

    def _save_or_report(self) -> None:
        """The system calls this after each of the player's changes."""
        try:
            self.save()
        except OSError as error:
            self._report_unsaved(error)

    def _report_unsaved(self, error: OSError) -> None:
        reason = error.strerror or str(error)
        if isinstance(error, LaterVersionError):
            self._report(_from_later_version, error)
        else:
            self._report(
                lambda gettext: gettext("Your controls could not be saved: {reason}.", reason=gettext(reason)),
                self.folder,
            )

    def _report(self, trouble: Callable[[Translator], str], detail: object) -> None:
        self._trouble = trouble
        log.warning("%s\n%s", trouble(Translator()), detail)

    def _load(self, name: str) -> None:
        path = self._path(name)
        self._current, self._trouble, self._damage = name, None, None
        found = self._read_or_report(path)
        if found and found.error:
            with _locked(self.folder), contextlib.suppress(OSError):  # the next save or start tries again
                found = self._read_or_report(path)  # another game may have mended it meanwhile
                if found and found.error:
                    self._replace_damaged(path, found, found.changes)
        _clear_leftovers(self.folder)
        self._rebinder.cancel()
        self._in_file = found.changes if found else None
        self._saved = self._rebinder.load(found.changes if found else Changes())

    def _read_or_report(self, path: Path) -> SavedProfile | None:
        try:
            return read(path)
        except LaterVersionError as error:
            self._report(_from_later_version, error)
        except OSError as error:
            reason = error.strerror or str(error)
            self._report(
                lambda gettext: gettext(
                    "Your saved controls could not be opened: {reason}. The file is left as it is.", reason=reason
                ),
                path,
            )
        return None

    def _replace_damaged(self, path: Path, found: SavedProfile, changes: Changes) -> None:
        """The file stays where it is until both its copy and its successor are whole."""
        copy = None

        def damage(gettext: Translator) -> str:
            kept = (
                gettext("The file is kept as {name}.", name=copy.name)
                if copy
                else gettext("The file is left as it is.")
            )
            return " ".join([gettext("Some saved controls could not be read, and are back to their defaults."), kept])

        try:
            copy = files.back_up(path)
            _write(path, text_of(changes, found.comments))
        except OSError:
            spare, copy = copy, None
            if spare:
                spare.unlink()
            raise
        finally:
            self._damage, self._is_damage_told = damage, False
            log.warning("%s\n%s", damage(Translator()), found.error)


class ScriptProfiles(Profiles):
    """The profiles of a game that gave no name. They go by where its script is, and follow it when it is moved."""

    def __init__(self, system: InputSystem, script: Path, is_replay: bool) -> None:
        place = hashlib.sha256(os.fsencode(os.path.normcase(script))).hexdigest()[:12]
        game = f"{script.stem.encode(errors='replace')[:40].decode(errors='ignore')}-{place}"
        home = platformdirs.user_config_path("floptle-arcade", appauthor=False, roaming=True) / file_name(game)
        self._script, self._note = script, home / "script.json"
        self._is_replay = is_replay
        if not self._is_replay and not os.path.exists(home):
            self._take_over_from_before_a_move()
        super().__init__(system, game, folder=home / "controls")
        self._leave_note()

    def save(self) -> None:
        super().save()
        self._leave_note()

    def _stamp(self) -> list[object]:
        """What a move leaves as it was, and no other game has."""
        status = self._script.stat()
        return [self._script.name, status.st_size, status.st_mtime_ns // 1000]

    def _leave_note(self) -> None:
        with contextlib.suppress(OSError, MapError):  # as before the first save, when there is no folder
            text = json.dumps([str(self._script), self._stamp()])
            if not self._is_replay and files.read_text(self._note) != text:
                files.write_atomically(self._note, text)

    def _take_over_from_before_a_move(self) -> None:
        home = self._note.parent
        with contextlib.suppress(OSError):
            for note in sorted(home.parent.glob(f"*/{self._note.name}")):
                with contextlib.suppress(OSError, ValueError, TypeError):
                    was_at, stamp = json.loads(note.read_bytes())
                    if stamp == self._stamp() and not os.path.exists(was_at):  # a copy is a project of its own
                        note.parent.rename(home)
                        return


def file_name(name: str) -> str:
    """The name as one file name that every system accepts. `unquote` turns it back."""
    if not isinstance(name, str) or not name.strip() or len(name.encode(errors="replace")) > _MAX_NAME_BYTES:
        raise ValueError(f"A game's or profile's name must be text of 1 to {_MAX_NAME_BYTES} bytes, not {brief(name)}.")
    if re.search(r"[\ud800-\udfff]", name):
        raise ValueError(f"The name {brief(name)} has half of a character in it, so no file can have it. Retype it.")
    if sys.platform == "win32" and _DEVICE.match(name):
        raise ValueError(f"Windows keeps the name {brief(name)} for a device. Choose another.")
    return _escaped(name)


def profiles_in(folder: Path) -> dict[str, Path]:
    """Each profile's file. One that was named by hand goes by its file's name, with a number if that is taken."""
    try:
        paths = [path for path in folder.iterdir() if path.suffix.lower() == ".ron" and not path.name.startswith(".")]
    except OSError:
        return {}
    found: dict[str, Path] = {}
    for path in sorted(filter(os.path.isfile, paths), key=lambda path: (not _is_ours(path), path.name)):
        name = unquote(path.stem) if _is_ours(path) else re.sub(r"[\r\n\ud800-\udfff]", "?", path.stem)
        numbered = (f"{name} ({count})" for count in itertools.count(2))
        found[next(each for each in itertools.chain([name], numbered) if each not in found)] = path
    return found


def _check_profile_name(name: str) -> None:
    """It must also come back from current.txt, which an editor may give a byte order mark and a line break."""
    file_name(name)
    if name != name.strip("\r\n").removeprefix("\ufeff"):
        raise ValueError(f"The name {brief(name)} begins or ends with a line break or a hidden mark. Take that off.")


def _escaped(name: str) -> str:
    return _UNSAFE.sub(lambda unsafe: f"%{ord(unsafe[0]):02X}", name)


def _is_ours(path: Path) -> bool:
    is_text = not re.search(r"[\ud800-\udfff]", path.name)
    return is_text and path.name == f"{_escaped(unquote(path.stem))}.ron"


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[bool]:
    """Keeps other games out of the folder. With no lock to be had, it gives False and goes on."""
    import filelock  # slow to import, and most runs never save

    lock = filelock.FileLock(folder / _LOCK, _LOCK_TIMEOUT)
    with contextlib.suppress(OSError):
        lock.acquire(poll_interval=0.002)
    try:
        yield lock.is_locked
    finally:
        if lock.is_locked:
            # Safe only while it is held, and with a filelock that does not remove it too, as some before 4.1 do.
            # A game that was waiting finds it gone, and makes another.
            with contextlib.suppress(OSError):  # Windows refuses, and there filelock removes it
                (folder / _LOCK).unlink()
            with contextlib.suppress(OSError):
                lock.release()


def _write(path: Path, text: str) -> None:
    """Only under the lock."""
    files.write_atomically(path, text, _LOCKED_DRAFT)


def _clear_leftovers(folder: Path) -> None:
    """Remove the drafts of games that were killed while they saved."""
    with contextlib.suppress(OSError):
        if drafts := [path for path in folder.iterdir() if _DRAFT.fullmatch(path.name)]:
            with _locked(folder) as is_locked:  # by then, one that was being written has gone
                for path in drafts if is_locked else ():
                    with contextlib.suppress(OSError):
                        if path.name.endswith(_LOCKED_DRAFT) or time.time() - path.stat().st_mtime > _ABANDONED_AFTER:
                            path.unlink()


def _from_later_version(gettext: Translator) -> str:
    return gettext("This profile is from a later version of the game. To save changes, choose another profile.")


def _update_messages(outcome: Outcome, gettext: Translator) -> list[str]:
    entries = by_name(outcome.map)
    messages = [
        gettext("The menu controls are back to their defaults, so that menus still work.")
    ] * outcome.menus_reset
    for clash in outcome.clashes:
        name, other = (title_of(entries[each], gettext) for each in (clash.name, clash.rival))
        if clash.withheld and clash.name == clash.rival:  # for another direction or player
            messages.append(gettext("{name} did not get its new control, as you already use that.", name=name))
        elif clash.withheld:
            messages.append(
                gettext("{name} did not get its new control, as you use that for {other}.", name=name, other=other)
            )
        else:
            messages.append(gettext("{name} now shares a control with {other}.", name=name, other=other))
    return messages
