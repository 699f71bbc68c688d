"""Whether the player is typing into an arcade.gui text field, which lets key presses through unhandled."""

from __future__ import annotations

import sys
from typing import Any
from weakref import WeakMethod


def is_typing(window: Any) -> bool:
    gui = sys.modules.get("arcade.gui")
    if gui is None:
        return False
    for frame in getattr(window, "_event_stack", ()):
        handler = frame.get("on_text")
        manager = getattr(handler() if isinstance(handler, WeakMethod) else handler, "__self__", None)
        if isinstance(manager, gui.UIManager):
            widgets = manager.walk_widgets(layer=None)
            if any(isinstance(widget, gui.UIInputText) and widget.active and _is_visible(widget) for widget in widgets):
                return True
    return False


def _is_visible(widget: Any) -> bool:
    return widget is None or (getattr(widget, "visible", True) and _is_visible(getattr(widget, "parent", None)))
