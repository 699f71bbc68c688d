"""Whether a window can open here, and how to drive one with no event loop."""

from __future__ import annotations

import os
import sys
from typing import Any

import pyglet

_NO_DISPLAY = "There is no display to open a window on. Run this on a desktop, or under xvfb-run."
_is_missing = False


def let_arcade_import() -> None:
    """pyglet 3 opens a hidden window as arcade is imported. A Playtest or a server may have no display for it."""
    global _is_missing
    is_told = any(map(os.environ.get, ("DISPLAY", "ARCADE_HEADLESS"))) or pyglet.options.headless
    if sys.platform == "linux" and pyglet.version >= "3" and not is_told and "pyglet.window" not in sys.modules:
        _is_missing = pyglet.options.headless = not getattr(pyglet.options, "wayland", False)


def refuse_if_missing() -> None:
    """Or a game would run for ever in a window that nobody can see."""
    if _is_missing:
        raise RuntimeError(_NO_DISPLAY)


def problem() -> str | None:
    try:
        refuse_if_missing()
        pyglet.display.get_display()
    except ImportError as error:
        return f"A window needs OpenGL, which is not installed ({error})."
    except Exception:  # each system raises its own
        return _NO_DISPLAY
    return None


def dispatch_at_once(window: Any) -> None:
    """As while a game runs. Until then, pyglet queues whatever is dispatched."""
    window._enable_event_queue = False


def run_updates(window: Any, dt: float) -> None:
    """Move arcade's clocks on, and dispatch the ticks that fall due and one update."""
    window._dispatch_updates(dt)
