"""Whether a window can open here."""

from __future__ import annotations


def problem() -> str | None:
    try:
        import pyglet

        pyglet.display.get_display()
    except ImportError as error:
        return f"A window needs OpenGL, which is not installed ({error})."
    except Exception:  # each system raises its own
        return "There is no display to open a window on. Run this on a desktop, or under xvfb-run."
    return None
