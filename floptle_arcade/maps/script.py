"""Which script is the running game, and so which file a relative path means."""

from __future__ import annotations

import os
import sys
import sysconfig
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

_OUR_TOOLS = ("floptle_arcade.cli.", "floptle_arcade.tools.")
_TEST_RUNNERS = ("_pytest.", "unittest.")


class Script(NamedTuple):
    """`file` is None where no game was started: in a test, in one of our tools, or at Python's prompt."""

    file: Path | None = None
    folders: tuple[Path, ...] = ()  # where maps are kept, the likeliest first
    read_only: tuple[Path, ...] = ()  # where maps are also found, but never saved


launched: list[dict[str, Any]] = []  # the globals of the game that a Playtest has started, which is not among the calls


def running() -> Script:
    """The calls under way are asked, because `sys.modules["__main__"]` may be a debugger or a test runner."""
    if getattr(sys, "frozen", False):
        program, bundle = Path(sys.executable).resolve(), getattr(sys, "_MEIPASS", None)
        return Script(program, (program.parent,), (Path(bundle),) if bundle else ())
    if launched:
        return _script(launched[-1])
    called: list[dict[str, Any]] = []
    for module in _callers():
        name = f"{module.get('__name__')}."
        if name.startswith(_OUR_TOOLS):
            return Script()
        if name.startswith(_TEST_RUNNERS):
            theirs = (each for each in called if not str(each.get("__name__")).startswith("floptle_arcade."))
            near = (folder for file in map(_file_of, theirs) if file for folder in file.parents[:2])
            return Script(read_only=tuple(near))
        if name == "__main__.":
            return _script(called[-1] if called and _is_launcher(module) else module)
        called.append(module)
    return Script()


def to_read(path: str | os.PathLike[str]) -> Path:
    """The file beside the script, or else the one in the working folder, or else where it would be saved."""
    return _find(Path(path), reading=True)


def to_write(path: str | os.PathLike[str]) -> Path:
    """The file that `to_read` will then give."""
    return _find(Path(path), reading=False)


def _find(path: Path, reading: bool) -> Path:
    if path.is_absolute():
        return path
    script = running()
    own = [folder / path for folder in script.folders]
    others = [folder / path for folder in script.read_only if reading]
    places = [*own, *others, path] if script.file else [path, *others]  # a test chooses its working folder
    if found := next(filter(os.path.exists, places), None):
        return found
    return next((each for each in own if os.path.isdir(each.parent)), path)


def _callers() -> Iterator[dict[str, Any]]:
    """The globals of each call in the main thread, the latest first, and then those of what Python started."""
    frame = sys._current_frames().get(threading.main_thread().ident or 0)  # noqa: SLF001
    while frame:
        yield frame.f_globals
        frame = frame.f_back
    yield getattr(sys.modules.get("__main__"), "__dict__", {})


def _script(module: dict[str, Any]) -> Script:
    if (file := _file_of(module)) is None:
        return Script()
    package = module.get("__package__")  # with -m, the project's folder is the one that holds the package
    depth = package.count(".") + 1 if package else 0
    return Script(file, tuple(file.parents[: depth + 1]))


def _file_of(module: dict[str, Any]) -> Path | None:
    file = module.get("__file__")
    return Path(os.path.realpath(file)) if file and not str(file).startswith("<") else None


def _is_launcher(module: dict[str, Any]) -> bool:
    """Is it a command that pip wrote, which only calls the game?"""
    file = _file_of(module)
    if file is None or not {"bin", "Scripts"} & set(file.parts[-3:]):
        return False
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    return any(Path(sysconfig.get_path("scripts", each)).resolve() in file.parents for each in schemes)
