"""While the window is dragged or its menu is open, Windows keeps the input to itself, yet takes no focus away."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

_EDGES = (0x211, 0x212, 0x231, 0x232)  # WM_ENTERMENULOOP, WM_EXITMENULOOP, WM_ENTERSIZEMOVE, WM_EXITSIZEMOVE


def watch(window: Any, let_go: Callable[[], None]) -> None:
    """Calls `let_go` as such a loop begins, and as it ends, since a press can get through without its release."""

    def on_edge(handler: Callable[..., object] | None, *message: int) -> object:
        let_go()
        return handler(*message) if handler else None

    table = window._event_handlers
    for message in _EDGES:
        table[message] = functools.partial(on_edge, table.get(message))
