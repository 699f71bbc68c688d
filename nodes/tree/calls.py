"""What makes two `call_once` calls the same one. A rollback may have made their nodes and functions anew."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Mapping, Sequence
from enum import Enum
from types import FrameType
from typing import Any

_PLAIN = (int, float, str, bytes, Enum, type(None))


def describe_call(
    node: object, function: Any, args: Sequence[object], kwargs: Mapping[str, object], caller: FrameType | None
) -> tuple[Any, Any]:
    """Who asks for what, and with which arguments."""
    values = [*args, *kwargs.values()]
    while isinstance(function, functools.partial):
        values, function = [*function.args, *function.keywords.values(), *values], function.func
    for cell in getattr(function, "__closure__", None) or ():
        with contextlib.suppress(ValueError):  # it is still empty
            values.append(cell.cell_contents)
    values += getattr(function, "__defaults__", None) or ()
    what = getattr(function, "__code__", None) or getattr(function, "__qualname__", type(function))
    line = (caller.f_code, caller.f_lineno) if caller else None
    return (line, _outline(node), what, _outline(getattr(function, "__self__", None))), _outline(tuple(values))


def _outline(value: Any) -> object:
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, tuple):
        return tuple(map(_outline, value))
    if hasattr(type(value), "_node"):
        return type(value), value.player_number
    return type(value), str(getattr(value, "file_name", ""))  # which tells one sound from another
