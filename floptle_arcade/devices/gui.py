"""A window's arcade.gui managers. It never imports arcade.gui, which is slow, and crashes when headless."""

from __future__ import annotations

import contextlib
import dataclasses
import sys
import weakref
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from floptle_arcade.devices.overrides import overridden

# Finds the objects whose handlers a window has.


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


NOWHERE = -1_000_000  # a coordinate that no widget is at


def gui_module() -> Any:
    """None unless the game has imported it."""
    return sys.modules.get("arcade.gui")


def managers_of(window: Any) -> list[Any]:
    """Those that are enabled."""
    gui = gui_module()
    return listeners(window, "on_text", gui.UIManager) if gui else []


def is_enabled(manager: Any) -> bool:
    return manager in managers_of(manager.window)


def has_active_field(manager: Any) -> bool:
    """A text field lets key presses through unhandled, so this is the only way to know."""
    field = gui_module().UIInputText
    return any(
        isinstance(each, field) and each.active and _is_visible(each) for each in manager.walk_widgets(layer=None)
    )


def has_button_at(manager: Any, place: tuple[float, float]) -> bool:
    """Or anything else that keeps a click for itself."""
    point = manager.adjust_mouse_coordinates(*place)
    return any(_takes_click(each, point) for layer in manager.children.values() for each in layer)


def is_dropdown_list(widget: object) -> bool:
    gui = gui_module()
    return isinstance(widget, gui.UIBoxLayout) and type(widget).__module__ == gui.UIDropdown.__module__


def unhover(manager: Any) -> None:
    manager.dispatch_ui_event(gui_module().UIMouseMovementEvent(manager, NOWHERE, NOWHERE, 0, 0))


def deafened(manager: Any) -> contextlib.AbstractContextManager[None]:
    """It handles nothing meanwhile. It hears the mouse as if far away, so that nothing stays hovered or pressed."""
    gui = gui_module()

    def hear(dispatch: Callable[[Any], object], event: Any) -> None:
        if isinstance(event, gui.UIMouseMovementEvent | gui.UIMouseReleaseEvent):
            dispatch(dataclasses.replace(event, x=NOWHERE, y=NOWHERE))
        elif isinstance(event, gui.UIKeyReleaseEvent):
            dispatch(event)

    return overridden(manager, "dispatch_ui_event", hear)


@contextlib.contextmanager
def without_key_scrolling(manager: Any) -> Iterator[None]:
    """On arcade 4, a scroll area takes keys for as long as the mouse rests on it."""
    with contextlib.ExitStack() as stack:
        for widget in manager.walk_widgets(layer=None):
            if hasattr(widget, "_scroll_by_key"):
                stack.enter_context(overridden(widget, "_scroll_by_key", lambda original, symbol: False))
        yield


def _takes_click(widget: Any, point: tuple[float, float]) -> bool:
    gui, inside = gui_module(), widget.rect.point_in_rect(point)
    if not widget.visible:
        return False
    if isinstance(widget, gui.experimental.UIScrollArea):  # its children have coordinates of their own
        return bool(inside)
    if is_dropdown_list(widget):  # a click anywhere closes it
        return True
    solid = isinstance(widget, gui.UIInteractiveWidget | gui.UIMouseFilterMixin | gui.UIDraggableMixin)
    return (solid and inside) or any(_takes_click(child, point) for child in widget.children)


def _is_visible(widget: Any) -> bool:
    return widget is None or (getattr(widget, "visible", True) and _is_visible(getattr(widget, "parent", None)))
