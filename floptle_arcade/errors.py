"""The errors that games can catch, and the spelling help that they carry."""

from __future__ import annotations

import difflib
import logging
from collections.abc import Iterable

log = logging.getLogger("floptle_arcade")


class MapError(ValueError):
    """A map, a binding or a file is wrong. `line` and `column` count from 1, and are None without a text."""

    def __init__(
        self,
        cause: str,
        line: int | None = None,
        column: int | None = None,
        file: str | None = None,
        *,
        path: tuple[str | int, ...] = (),
    ) -> None:
        where = ":".join(str(part) for part in (file, line, column) if part is not None)
        super().__init__(f"{where}: {cause}" if where else cause)
        self.cause = cause
        self.line = line
        self.column = column
        self.file = file
        self.path = path
        """The fields and indexes that lead to the wrong value."""


class UnknownNameError(KeyError):
    """The map has no action, axis or motion of this name."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put the sentence in quotes


def nearest(word: str, known: Iterable[str]) -> str | None:
    by_lower_case = {name.lower(): name for name in known}
    matches = difflib.get_close_matches(word[:100].lower(), by_lower_case, n=1, cutoff=0.6)
    return by_lower_case[matches[0]] if matches else None


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence to end an error with: the nearest spelling, else a short list of choices, else nothing."""
    choices = list(known)
    if match := nearest(word, choices):
        return f" Did you mean {match!r}?"
    return f" Use one of: {', '.join(choices)}." if 0 < len(choices) <= 24 else ""


def brief(value: object) -> str:
    """`repr`, cut to a length that suits a message."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
