"""Whether a window can open here, and how to drive one with no event loop."""

from __future__ import annotations

from typing import Any


def problem() -> str | None:
    try:
        import pyglet

        pyglet.display.get_display()
    except ImportError as error:
        return f"A window needs OpenGL, which is not installed ({error})."
    except Exception:  # each system raises its own
        return "There is no display to open a window on. Run this on a desktop, or under xvfb-run."
    return None


def dispatch_at_once(window: Any) -> None:
    """As while a game runs. Until then, pyglet queues whatever is dispatched."""
    window._enable_event_queue = False


def run_updates(window: Any, dt: float) -> None:
    """Move arcade's clocks on, and dispatch the ticks that fall due and one update."""
    window._dispatch_updates(dt)
