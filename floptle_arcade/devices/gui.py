"""A window's own handlers, which get an event before the actions do: arcade.gui, Sections, the game's `on_key_press`.

Mostly they hear an event as it arrives. But while a widget is open, whether arcade.gui may have a click or a key
depends on what the presses before it do. The `Relay` is then on, and they hear each event at its place in the queue.

This file never imports arcade.gui, which is slow, and crashes when headless.
"""

from __future__ import annotations

import contextlib
import dataclasses
import sys
import weakref
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import arcade
from arcade.clock import GLOBAL_CLOCK
from pyglet.math import Vec2

from floptle_arcade.devices.overrides import overridden
from floptle_arcade.events.queue import EventQueue
from floptle_arcade.events.types import Call, Calls
from floptle_arcade.maps.keys import SYMBOLS, Key

_T = TypeVar("_T")

_owner = weakref.ref.__call__  # of a WeakMethod, without building the method

NOWHERE = -1_000_000  # a coordinate that no widget is at

_PRESSES = ("on_key_press", "on_mouse_press", "on_mouse_scroll")


class Relay:
    """Offers events to the window's handlers, and says whether they took them."""

    def __init__(self, window: Any, queue: EventQueue, offer: Callable[..., object]) -> None:
        self._window, self._queue, self._offer = window, queue, offer
        self._delivery, self._engine = queue.delivery, queue.engine
        self._untyped: Key | None = None  # a held key that went down outside a text field, and may have opened one

    def is_on(self) -> bool:
        """Whether the handlers hear events by way of the queue.

        It stays on until the queue is empty, so that no call passes an earlier one.
        """
        delivery, queue = self._delivery, self._queue
        if delivery.may_relay and not (delivery.stage.widgets or queue.timed or queue.deferred.events):
            delivery.may_relay, self._untyped = False, None
        return delivery.may_relay and gui_module() is not None

    def is_typing(self) -> bool:
        return any(_has_active_field(each) and not self._is_covered(each) for each in managers_of(self._window))

    def wants_text(self) -> bool:
        """A text field is open, or the game has an `on_text` of its own. A UIManager listens all the time."""
        module = gui_module()
        stock = module.UIManager.on_text if module else None
        own = any(getattr(each, "__func__", each) is not stock for each in _handlers(self._window, "on_text"))
        return (own and not self._queue.system.rebinding) or self.is_typing()

    def take(self, calls: Calls) -> bool:
        """A press is used up if it is handled, or if a handler changes the View, the stack or the clock."""
        before, taken = self._scene(), False
        for call in calls:
            handled = self._offer_under_widgets(call) if self._delivery.stage.widgets else self._offer_call(call)
            taken |= handled and not call[0].startswith("on_text")
        return taken or self._scene() != before

    def take_key(self, key: Key, calls: Calls) -> bool:
        typing, widgets = self.is_typing(), self._delivery.stage.widgets
        if typing and widgets:
            self._untyped = None
            if widgets.end_typing(key):
                return True
            typing = self.is_typing()  # a navigator has just looked, and shuts a field that has been disabled
        self._untyped = None if typing else key
        return self.take(calls) or typing

    def hear_release(self, key: Key, calls: Calls) -> None:
        if key is self._untyped:
            self._untyped = None
        self.take(calls)

    def would_take_click(self, place: Vec2) -> bool:
        return any(_has_button_at(manager, place) for manager in managers_of(self._window))

    def _scene(self) -> object:
        return getattr(self._window, "current_view", None), self._engine.switches, GLOBAL_CLOCK.speed

    def _is_covered(self, manager: object, place: Vec2 | None = None) -> bool:
        widgets = self._delivery.stage.widgets
        return widgets is not None and widgets.cover(manager, place)

    def _offer_under_widgets(self, call: Call) -> bool:
        place = Vec2(*call[1:3]) if call[0].startswith("on_mouse") else None
        stray = call[0] == "on_text" and self._is_untyped(call[1]) and self.is_typing()
        with contextlib.ExitStack() as covers:
            for manager in managers_of(self._window):
                if stray or self._is_covered(manager, place):
                    covers.enter_context(_deafened(manager))
            return self._offer_call(call)

    def _is_untyped(self, text: str) -> bool:
        """Windows sends a key's text after its press, and every system repeats it."""
        if (key := self._untyped) is None:
            return False
        if key is Key.SPACE:
            return text == " "
        return text.upper() == (self._engine.host.key_label(key) or SYMBOLS.get(key))

    def _offer_call(self, call: Call) -> bool:
        if call[0] in _PRESSES and (sections := listeners(self._window, call[0], arcade.SectionManager)):
            return _really_taken(sections, call[0], lambda: self._offer(*call))
        return bool(self._offer(*call))


def listeners(window: Any, event_type: str, kind: type[_T]) -> list[_T]:
    """Those of this kind that handle the event, topmost first."""
    found = []
    for frame in getattr(window, "_event_stack", ()):
        if (handler := frame.get(event_type)) is not None:
            owner = _owner(handler) if isinstance(handler, weakref.WeakMethod) else getattr(handler, "__self__", None)
            if isinstance(owner, kind):
                found.append(owner)
    return found


def gui_module() -> Any:
    """None unless the game has imported it."""
    return sys.modules.get("arcade.gui")


def managers_of(window: Any) -> list[Any]:
    """Those that are enabled."""
    gui = gui_module()
    return listeners(window, "on_text", gui.UIManager) if gui else []


def is_enabled(manager: Any) -> bool:
    return manager in managers_of(manager.window)


def is_dropdown_list(widget: object) -> bool:
    gui = gui_module()
    return isinstance(widget, gui.UIBoxLayout) and type(widget).__module__ == gui.UIDropdown.__module__


def unhover(manager: Any) -> None:
    manager.dispatch_ui_event(gui_module().UIMouseMovementEvent(manager, NOWHERE, NOWHERE, 0, 0))


@contextlib.contextmanager
def without_key_scrolling(manager: Any) -> Iterator[None]:
    """On arcade 4, a scroll area takes keys for as long as the mouse rests on it."""
    with contextlib.ExitStack() as stack:
        for widget in manager.walk_widgets(layer=None):
            if hasattr(widget, "_scroll_by_key"):
                stack.enter_context(overridden(widget, "_scroll_by_key", lambda original, symbol: False))
        yield


def _handlers(window: Any, event_type: str) -> list[Any]:
    """Every function that the event is offered to, the window's own method included."""
    found = [frame.get(event_type) for frame in getattr(window, "_event_stack", ())]
    found = [each() if isinstance(each, weakref.WeakMethod) else each for each in found]
    return [each for each in (*found, getattr(window, event_type, None)) if each is not None]


def _really_taken(managers: list[arcade.SectionManager], event_type: str, offer: Callable[[], object]) -> bool:
    """A SectionManager calls every key, and every click on a Section, handled. This finds what a handler took."""
    claims: list[object] = []
    answers: list[object] = []

    def noting(results: list[object]) -> Callable[..., object]:
        def wrapper(original: Callable[..., object], *args: Any, **kwargs: Any) -> object:
            results.append(result := original(*args, **kwargs))
            return result

        return wrapper

    with contextlib.ExitStack() as watching:
        for manager in managers:
            for method in ("dispatch_keyboard_event", "dispatch_mouse_event"):
                watching.enter_context(overridden(manager, method, noting(claims)))
            for listener in (*manager.sections, manager.view):
                if callable(getattr(listener, event_type, None)):
                    watching.enter_context(overridden(listener, event_type, noting(answers)))
        handled = offer()
    return any(answers) if any(claims) else bool(handled)


def _has_active_field(manager: Any) -> bool:
    """A text field lets key presses through unhandled, so this is the only way to know."""
    field = gui_module().UIInputText
    return any(
        isinstance(each, field) and each.active and _is_visible(each) for each in manager.walk_widgets(layer=None)
    )


def _has_button_at(manager: Any, place: tuple[float, float]) -> bool:
    """Or anything else that keeps a click for itself."""
    point = manager.adjust_mouse_coordinates(*place)
    return any(_takes_click(each, point) for layer in manager.children.values() for each in layer)


def _deafened(manager: Any) -> contextlib.AbstractContextManager[None]:
    """It handles nothing meanwhile. It hears the mouse as if far away, so that nothing stays hovered or pressed."""
    gui = gui_module()

    def hear(dispatch: Callable[[Any], object], event: Any) -> None:
        if isinstance(event, gui.UIMouseMovementEvent | gui.UIMouseReleaseEvent):
            dispatch(dataclasses.replace(event, x=NOWHERE, y=NOWHERE))
        elif isinstance(event, gui.UIKeyReleaseEvent):
            dispatch(event)

    return overridden(manager, "dispatch_ui_event", hear)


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
