"""Finds the objects whose handlers a window has."""

from __future__ import annotations

import weakref
from typing import Any, TypeVar

T = TypeVar("T")

_owner = weakref.ref.__call__  # of a WeakMethod, without building the method


def handlers(window: Any, event_type: str) -> list[Any]:
    """Every function that the event is offered to, the window's own method included."""
    found = [frame.get(event_type) for frame in getattr(window, "_event_stack", ())]
    found = [each() if isinstance(each, weakref.WeakMethod) else each for each in found]
    return [each for each in (*found, getattr(window, event_type, None)) if each is not None]


def listeners(window: Any, event_type: str, kind: type[T]) -> list[T]:
    """Those of this kind that handle the event, topmost first."""
    found = []
    for frame in getattr(window, "_event_stack", ()):
        if (handler := frame.get(event_type)) is not None:
            owner = _owner(handler) if isinstance(handler, weakref.WeakMethod) else getattr(handler, "__self__", None)
            if isinstance(owner, kind):
                found.append(owner)
    return found
