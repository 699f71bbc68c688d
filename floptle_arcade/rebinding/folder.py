"""The folder of profiles: which file has which name, and how running games take turns in it."""

from __future__ import annotations

import contextlib
import itertools
import os
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from floptle_arcade.errors import brief
from floptle_arcade.maps import files

_MAX_NAME_BYTES = 64
_UNSAFE = re.compile(
    r'[\x00-\x1f<>:"/\\|?*%]|^[. ]|[. ]\Z|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|\Z)).', re.IGNORECASE
)
_DEVICE = re.compile(  # the rarer spellings, which are not escaped because files on other systems have them
    r"(?:conin\$|conout\$|(?:com|lpt)[\xb9\xb2\xb3]) *(?:\.|\Z)|(?:con|prn|aux|nul|com\d|lpt\d) +\.", re.IGNORECASE
)
_LONGEST_WAIT = 2.0  # seconds, for a game that has hung in its turn
_LOCK = ".lock"
_IN_TURN = ".turn.tmp"
_DRAFT = re.compile(r"\.[0-9a-f]{32}(\.turn)?\.tmp")
_ABANDONED_AFTER = 60.0  # seconds, for a draft of a program that takes no turns


def file_name(name: str) -> str:
    """The name as one file name that every system accepts. `unquote` turns it back."""
    if not isinstance(name, str) or not name.strip() or len(name.encode(errors="replace")) > _MAX_NAME_BYTES:
        raise ValueError(f"A game's or profile's name must be text of 1 to {_MAX_NAME_BYTES} bytes, not {brief(name)}.")
    if re.search(r"[\ud800-\udfff]", name):
        raise ValueError(f"The name {brief(name)} has half of a character in it, so no file can have it. Retype it.")
    if sys.platform == "win32" and _DEVICE.match(name):
        raise ValueError(f"Windows keeps the name {brief(name)} for a device. Choose another.")
    return _escaped(name)


def check_profile_name(name: str) -> None:
    """It must also come back from current.txt, which an editor may give a byte order mark and a line break."""
    file_name(name)
    if name != name.strip("\r\n").removeprefix("\ufeff"):
        raise ValueError(f"The name {brief(name)} begins or ends with a line break or a hidden mark. Take that off.")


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


@contextlib.contextmanager
def turn(folder: Path) -> Iterator[None]:
    """Keeps other games out of the folder, and clears what killed ones left. With no lock to be had, it goes on."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            stack.callback(os.close, _wait_for_lock(folder))
            _clear_drafts(folder)
        yield


def write_in_turn(path: Path, text: str) -> None:
    files.write_atomically(path, text, _IN_TURN)


def _escaped(name: str) -> str:
    return _UNSAFE.sub(lambda unsafe: f"%{ord(unsafe[0]):02X}", name)


def _is_ours(path: Path) -> bool:
    is_text = not re.search(r"[\ud800-\udfff]", path.name)
    return is_text and path.name == f"{_escaped(unquote(path.stem))}.ron"


def _clear_drafts(folder: Path) -> None:
    for path in folder.iterdir():
        if draft := _DRAFT.fullmatch(path.name):
            with contextlib.suppress(OSError):
                if draft[1] or time.time() - path.stat().st_mtime > _ABANDONED_AFTER:
                    path.unlink()


def _wait_for_lock(folder: Path) -> int:
    began = time.monotonic()
    while True:
        try:
            return _lock(folder)
        except (BlockingIOError, FileExistsError, PermissionError) as error:
            # Windows denies access for a moment while a lock file goes. Any longer, and the folder is read-only.
            if time.monotonic() - began > (0.2 if isinstance(error, PermissionError) else _LONGEST_WAIT):
                (folder / _LOCK).unlink(missing_ok=True)  # a power cut can leave one
                raise
            time.sleep(0.002)


def _lock(folder: Path) -> int:
    """A handle that holds the folder until it is closed, which the system does for a game that is killed."""
    if sys.platform == "win32":
        return os.open(folder / _LOCK, os.O_RDWR | os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
    else:
        import fcntl

        handle = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            os.close(handle)
            raise
        return handle
