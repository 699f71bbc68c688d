"""A window's own handlers, which get an event before the actions do: arcade.gui, Sections, the game's `on_key_press`.

Mostly they hear an event as it arrives. But who may have a press can depend on what the presses before it do, so while
the queue is `in_order` they hear each event at its place there.

Under a widget that is open for all, the world's handlers hear no press, and under a rebind prompt nobody hears a key.
The relay remembers whom each such press went to, and gives its release, its text and its drags to the same.

This file never imports arcade.gui, which is slow, and crashes when headless.
"""

from __future__ import annotations

import contextlib
import dataclasses
import sys
import weakref
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol, TypeVar

import arcade
from arcade.clock import GLOBAL_CLOCK
from pyglet.math import Vec2

from floptle_arcade.devices.overrides import overridden
from floptle_arcade.events.queue import EventQueue
from floptle_arcade.events.typed import passes_typing
from floptle_arcade.events.types import Call, Calls
from floptle_arcade.maps.keys import SYMBOLS, Key

_T = TypeVar("_T")

_owner = weakref.ref.__call__  # of a WeakMethod, without building the method

NOWHERE = -1_000_000  # a coordinate that no widget is at

_Offer = Callable[..., object]

_PRESSES = ("on_key_press", "on_mouse_press", "on_mouse_scroll")
_HELD = ("on_key_press", "on_mouse_press")
_CONTROL_AT = {"on_key": 1, "on_mouse": 3, "on_button": 2}  # which argument of a press or release names the control
_DEVICE_OF = {f"{device}_{edge}": device for device in _CONTROL_AT for edge in ("press", "release")}
_STOPPED = ("on_mouse_motion", "on_mouse_drag", "on_mouse_scroll", "on_text", "on_text_motion", "on_text_motion_select")


class _Dispatcher(Protocol):
    """The window's loop."""

    @property
    def queue(self) -> EventQueue: ...
    @property
    def offer(self) -> _Offer: ...

    def above_world(self, with_view: bool = True) -> list[object]: ...
    def offer_above_world(self, owners: list[object], *call: Any) -> object: ...


class Relay:
    """Offers events to the window's handlers, and says whether they took them."""

    def __init__(self, window: Any, loop: _Dispatcher) -> None:
        self._window, self._loop, self._queue = window, loop, loop.queue
        self._delivery, self._engine = loop.queue.delivery, loop.queue.engine
        self._untyped: Key | None = None  # a held key that went down outside a text field, and may have opened one
        self._withheld: dict[object, _Offer] = {}  # the held controls whose press not all were offered
        self._late: dict[object, _Offer] = {}  # the same by symbol, which outlasts lost focus, as a release may
        self._pressed_in: dict[object, weakref.ref[Any] | None] = {}  # the View that heard each control's last press
        self._opening_key: object = None  # a key of Pause on which a handler opened the menu that is open
        self._last_key: object = None  # text comes of this one
        self._cursor: contextlib.ExitStack | None = None  # puts the cursor back as the game wants it

    def is_on(self) -> bool:
        """Whether the handlers hear events by way of the queue."""
        engine = self._engine
        if self._withheld or engine.hub.prompt or (engine.names.always and self.is_typing()):
            self._queue.in_order = True
        return self._queue.in_order

    def is_typing(self) -> bool:
        if self._delivery.stage.widgets and self._delivery.typist():
            return True
        managers = managers_of(self._window)
        return bool(managers) and any(_has_active_field(each) and not self._is_covered(each) for each in managers)

    def wants_text(self) -> bool:
        """A text field is open, or the game has an `on_text` of its own. A UIManager listens all the time."""
        module = gui_module()
        stock = module.UIManager.on_text if module else None
        own = any(getattr(each, "__func__", each) is not stock for each in _handlers(self._window, "on_text"))
        parts = (each for one in managers_of(self._window) for each in (one, *one.walk_widgets(layer=None)))
        own = own or any(map(_reads_text, parts))
        return (own and not self._queue.system.rebinding) or self.is_typing()

    def take(self, calls: Calls, key: Key | None = None) -> bool:
        """A press is used up if it is handled, or if a handler changes the View, a context, a widget or the clock."""
        before, taken, stage = self._scene(), False, self._delivery.stage
        had_widgets = stage.widgets is not None
        for call in calls:
            if stage.widgets or self._withheld or self._late or self._engine.hub.prompt:
                handled = self._offer_under_widgets(self._offer_for(call, key), call)
            else:
                handled = self._offer_call(self._loop.offer, call)
            if call[0] in _HELD:
                stays = before[0] is not None and self._window.current_view is before[0]
                self._pressed_in[_control_of(call)] = weakref.ref(before[0]) if stays else None
            taken |= handled and not call[0].startswith("on_text")
        if not had_widgets:
            self._opening_key = calls[0][:2] if stage.widgets and calls else None
        return taken or self._scene() != before

    def release(self, *call: Any) -> None:
        """One that does not come by way of the queue."""
        self.take((call,)) if self._late else self._loop.offer(*call)

    def take_key(self, key: Key, calls: Calls) -> bool:
        typing, widgets = self.is_typing(), self._delivery.stage.widgets
        if typing and widgets:
            self._untyped = None
            if typist.end(key) if (typist := widgets.typist()) else widgets.end_typing(key):
                self._withheld[key], self._last_key = _to_nobody, key
                return True
            typing = self.is_typing()  # a navigator has just looked, and shuts a field that has been disabled
        self._untyped = None if typing else key
        return self.take(calls, key) or (typing and not passes_typing(self._engine, key))

    def hear_release(self, key: Key, calls: Calls) -> None:
        if key is self._untyped:
            self._untyped = None
        self.take(calls, key)
        self._withheld.pop(key, None)  # the system may have sent none

    def focus_lost(self) -> None:
        self._withheld.clear()

    def show_cursor(self, shown: bool) -> None:
        """Meanwhile, what the game asks of the cursor is noted for later."""
        if shown and self._cursor is None:
            self._cursor, window = contextlib.ExitStack(), self._window
            visible = "set_mouse_visible" if hasattr(window, "set_mouse_visible") else "set_mouse_cursor_visible"
            is_exclusive = getattr(window, "_exclusive_mouse", None) or getattr(window, "_mouse_exclusive", False)
            self._cursor.enter_context(_forced(window, "set_exclusive_mouse", bool(is_exclusive), False))
            self._cursor.enter_context(_forced(window, visible, getattr(window, "_mouse_visible", True), True))
        elif not shown and self._cursor:
            cursor, self._cursor = self._cursor, None
            cursor.close()

    def would_take_click(self, place: Vec2) -> bool:
        return any(_has_button_at(manager, place) for manager in managers_of(self._window))

    def _scene(self) -> tuple[object, ...]:
        view, widgets = getattr(self._window, "current_view", None), self._delivery.stage.widgets
        return view, self._engine.switches, GLOBAL_CLOCK.speed, widgets and [*map(id, widgets.nodes())]

    def _is_covered(self, manager: object, place: Vec2 | None = None) -> bool:
        widgets = self._delivery.stage.widgets
        return widgets is not None and widgets.cover(manager, place)

    def _offer_for(self, call: Call, key: Key | None) -> _Offer:
        """Who is to hear this call."""
        name, everyone, widgets = call[0], self._loop.offer, self._delivery.stage.widgets
        device, _, edge = name.rpartition("_")
        if edge == "release" and device in _CONTROL_AT:
            late = self._late.pop(_control_of(call), None)
            return self._withheld.pop(key or _control_of(call), late) or self._offer_release
        if name.startswith("on_text") and self._last_key in self._withheld and not self.is_typing():
            return self._withheld[self._last_key]
        if name == "on_mouse_drag" and call[5]:
            held = [self._withheld.get(("on_mouse", 1 << bit)) for bit in range(8) if call[5] >> bit & 1]
            if all(held) and held[0]:
                return held[0]
        is_press = edge == "press" and device in _CONTROL_AT
        offer: _Offer = everyone
        if self._engine.hub.prompt and name.startswith(("on_key", "on_text")) and not self.is_typing():
            offer = _to_nobody
        elif (is_press or name in _STOPPED) and (self._engine.hub.prompt or (widgets and widgets.cover_world())):
            is_pause = call[:2] == self._opening_key and key in self._engine.names.pause_controls
            closes = is_pause and widgets and widgets.closes_on_pause()  # and must not open another
            offer = partial(self._loop.offer_above_world, self._loop.above_world(with_view=not closes))
        if is_press:
            control = key or _control_of(call)
            self._last_key = control if device == "on_key" else self._last_key
            for table, entry in ((self._withheld, control), (self._late, _control_of(call))):
                table.pop(entry, None) if offer is everyone else table.update({entry: offer})
        return offer

    def _offer_release(self, *call: Any) -> object:
        """A View that heard the press and was then left through a menu gets the release too."""
        heard = self._pressed_in.pop(_control_of(call), None)
        view = heard() if heard and self._delivery.stage.widgets else None
        if view is not None and view is not self._window.current_view:
            getattr(view, call[0])(*call[1:])
        return self._loop.offer(*call)

    def _offer_under_widgets(self, offer: _Offer, call: Call) -> bool:
        place = Vec2(*call[1:3]) if call[0].startswith("on_mouse") else None
        stray = call[0] == "on_text" and self._is_untyped(call[1]) and self.is_typing()
        if call[0].startswith(("on_text", "on_key_press")) and (typist := self._delivery.typist()):
            if not stray:
                typist.hear(call)
            if call[0] == "on_key_press":  # so nobody gets its release
                self._late[_control_of(call)] = self._withheld[self._last_key] = _to_nobody
            return False
        with contextlib.ExitStack() as covers:
            for manager in managers_of(self._window):
                if stray or self._is_covered(manager, place):
                    covers.enter_context(_deafened(manager))
            return self._offer_call(offer, call)

    def _is_untyped(self, text: str) -> bool:
        """Windows sends a key's text after its press, and every system repeats it."""
        if (key := self._untyped) is None:
            return False
        if key is Key.SPACE:
            return text == " "
        return text.upper() == (self._engine.host.key_label(key) or SYMBOLS.get(key))

    def _offer_call(self, offer: _Offer, call: Call) -> bool:
        if call[0] in _PRESSES and (sections := listeners(self._window, call[0], arcade.SectionManager)):
            return _really_taken(sections, call[0], lambda: offer(*call))
        return bool(offer(*call))


def dispatch_above_world(window: Any, owners: list[object], event_type: str, *args: Any) -> bool:
    """As pyglet dispatches, but only to arcade.gui, and to these owners and their Sections."""
    gui = gui_module()
    for handler in _handlers(window, event_type):
        owner = getattr(handler, "__self__", None)
        owner = owner.view if isinstance(owner, arcade.SectionManager) else owner
        is_above = any(each is owner or handler is vars(each).get(event_type) for each in owners)
        if (is_above or (gui and isinstance(owner, gui.UIManager))) and handler(*args):
            return True
    return False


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
    for widget in manager.walk_widgets(layer=None):  # a scroll area does not pass that on
        if isinstance(widget, gui_module().UIInteractiveWidget):
            widget.hovered = False


def show_carets(manager: Any) -> None:
    """On arcade 3, a click starts typing but not the caret."""
    for field in manager.walk_widgets(layer=None):
        is_typed_in = isinstance(field, gui_module().UIInputText) and field.active
        if is_typed_in and not (field.caret.visible and getattr(field.caret, "_active", True)):
            field.caret.on_activate()
            field.caret.position = len(field.text)


@contextlib.contextmanager
def without_key_scrolling(manager: Any) -> Iterator[None]:
    """On arcade 4, a scroll area takes keys for as long as the mouse rests on it."""
    with contextlib.ExitStack() as stack:
        for widget in manager.walk_widgets(layer=None):
            if hasattr(widget, "_scroll_by_key"):
                stack.enter_context(overridden(widget, "_scroll_by_key", lambda original, symbol: False))
        yield


def _control_of(call: Call) -> tuple[str, object]:
    device = _DEVICE_OF[call[0]]
    return device, call[_CONTROL_AT[device]]


def _to_nobody(*call: object) -> None:
    pass


@contextlib.contextmanager
def _forced(window: Any, method: str, wish: bool, value: bool) -> Iterator[None]:
    """A setting of the window has this value for a while, and then the game's last wish."""
    if not hasattr(window, method):
        yield
        return

    def note(original: object, *args: bool, **kwargs: bool) -> None:
        nonlocal wish
        wish = bool(next(iter((*args, *kwargs.values())), True))

    if wish != value:
        getattr(window, method)(value)
    with overridden(window, method, note):
        yield
    if wish != value and not getattr(window, "closed", False):
        getattr(window, method)(wish)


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


def _reads_text(widget: Any) -> bool:
    """Is it a field that the game has written itself? Every widget is offered the text, so only its code can tell."""
    own = (each for each in _handlers(widget, "on_event") if not f"{each.__module__}".startswith("arcade.gui."))
    names = {name for each in own for name in getattr(getattr(each, "__code__", None), "co_names", ())}
    return bool(names & {"UITextInputEvent", "UITextEvent"}) and not isinstance(widget, gui_module().UIInputText)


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
