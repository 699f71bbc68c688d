"""Bytes on disk: reading text under a size limit, and replacing a file without ever leaving half of one."""

from __future__ import annotations

import contextlib
import errno
import itertools
import json
import os
import shutil
import stat
import sys
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from floptle_arcade.errors import MapError
from floptle_arcade.maps.ron import MAX_SIZE, TOO_LARGE, locate
from floptle_arcade.maps.translation import gettext_noop

T = TypeVar("T")

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.1, 0.2, 0.2, 0.3, 0.5)  # seconds; in all, less than a game waits for its turn


def patiently(action: Callable[[], T]) -> T:
    """Windows denies access to a file (error 5 or 32) for as long as a virus scanner or an indexer has it open."""
    for pause in _PAUSES:
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


def read_text(path: Path) -> str | None:
    """The file's text, or None if there is no such file."""
    try:
        with patiently(lambda: path.open("rb")) if sys.platform == "win32" else path.open("rb") as file:
            data = file.read(MAX_SIZE + 1)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise MapError(f"The file cannot be read: {error.strerror}.", 1, 1, str(path)) from error
    if len(data) > MAX_SIZE:
        raise MapError(TOO_LARGE, 1, 1, str(path))
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        cause = "The text is not UTF-8 here. Save the file as UTF-8."
        raise MapError(cause, *locate(before, len(before)), str(path)) from None


def write_atomically(path: Path, text: str, draft_suffix: str = ".tmp") -> None:
    path = path.resolve()  # a link stays a link
    if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
        raise PermissionError(errno.EACCES, gettext_noop("The file is read-only"), str(path))
    draft = path.with_name(f".{uuid.uuid4().hex}{draft_suffix}")
    try:
        with draft.open("xb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        patiently(lambda: os.replace(draft, path))
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def back_up(path: Path) -> Path:
    """A whole copy beside the file, or OSError and none."""
    copy = spare_name(path)
    try:
        return patiently(lambda: shutil.copyfile(path, copy))
    except OSError:
        copy.unlink(missing_ok=True)
        raise


def spare_name(path: Path) -> Path:
    """The first free name of `x.bak`, `x.2.bak`, ... beside a file."""
    names = (f"{path.name}.bak" if count == 1 else f"{path.name}.{count}.bak" for count in itertools.count(1))
    return next(copy for copy in map(path.with_name, names) if not copy.exists())
