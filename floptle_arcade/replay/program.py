"""Starts a game as `python` would: a script, a folder, or a module after -m."""

from __future__ import annotations

import builtins
import contextlib
import importlib.machinery
import os
import pkgutil
import random
import runpy
import shlex
import subprocess
import sys
import types
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from floptle_arcade.errors import brief
from floptle_arcade.maps import script

_EXAMPLE = "Name a script, a folder with a __main__.py, or -m and a module."


class Program(NamedTuple):
    target: str
    is_module: bool
    arguments: tuple[str, ...]

    @classmethod
    def parse(cls, words: Sequence[str | os.PathLike[str]]) -> Program:
        """The words that would follow `python`."""
        if not all(isinstance(each, str | os.PathLike) for each in words):
            raise TypeError(f"A game is started with text, as on a command line, not {brief(tuple(words))}. {_EXAMPLE}")
        texts = [os.fspath(each) for each in words]
        is_module = texts[:1] == ["-m"]
        if not texts[is_module:] or texts[is_module].startswith("-"):
            raise ValueError(f'Which game is it? {_EXAMPLE} In Python, give the words apart: ["-m", "name"].')
        target, *arguments = texts[is_module:]
        if not is_module:
            if not os.path.exists(target):
                target = os.fspath(script.to_read(target))  # a test may name one that is beside it
            if not os.path.isfile(target) and not os.path.isfile(os.path.join(target, "__main__.py")):
                raise FileNotFoundError(f"There is no game at {Path(target).absolute()}. {_EXAMPLE}")
        return cls(target, is_module, tuple(arguments))

    @property
    def name(self) -> str:
        return self.target.rpartition(".")[2] if self.is_module else Path(self.target).resolve().stem

    def replay_command(self, recording: Path) -> str:
        words = ["floptle-arcade", "replay", str(recording), *["-m"] * self.is_module, self.target]
        words += ["--", *self.arguments] * bool(self.arguments)
        return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)

    def run(self) -> None:
        """It stays as `__main__` afterwards, for threads and `atexit`."""
        main: Any = types.ModuleType("__main__")
        main.__builtins__, main.__annotations__ = builtins, {}
        sys.modules["__main__"], sys.argv = main, ["-m" if self.is_module else self.target, *self.arguments]
        path = os.path.abspath(self.target)
        run_module = runpy._run_module_as_main  # type: ignore[attr-defined]  # what python itself calls
        if self.is_module:
            sys.path.insert(0, os.getcwd())
            run_module(self.target)
        elif pkgutil.get_importer(path):  # a folder or a zip file
            sys.path.insert(0, path)
            run_module("__main__", alter_argv=False)
        else:
            sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
            main.__file__, main.__cached__ = path, None
            main.__loader__ = importlib.machinery.SourceFileLoader("__main__", path)
            exec(compile(Path(path).read_bytes(), path, "exec", dont_inherit=True), vars(main))


def sum_of(arguments: Sequence[str]) -> int:
    """Enough to notice other arguments, and too little to tell a path or a password by."""
    return zlib.crc32(ascii(list(arguments)).encode()) & 0xFFF


def hash_seed() -> int | None:
    """What orders a set of text in this process, if it can be had again."""
    seed = "" if sys.flags.ignore_environment else os.environ.get("PYTHONHASHSEED", "")
    return int(seed) if seed.isascii() and seed.isdigit() else None


@contextlib.contextmanager
def seeded(seed: int | None) -> Iterator[None]:
    reseed = random.seed

    def seed_again(a: Any = None, version: int = 2) -> None:
        reseed(random.getrandbits(64) if a is None else a, version)

    reseed(seed)
    vars(random).update(seed=seed_again)  # with no argument it would ask the system
    try:
        yield
    finally:
        vars(random).update(seed=reseed)
