"""Offers events to a window's own handlers, and says whether they took them.

Mostly that happens as an event arrives. But while a widget is open, whether arcade.gui may have a click or a key
depends on what the presses before it do. The handlers then hear each event at its place in the intake's queue.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import arcade
from arcade.clock import GLOBAL_CLOCK
from pyglet.math import Vec2

from floptle_arcade.devices import gui
from floptle_arcade.devices.gui import handlers, listeners
from floptle_arcade.devices.overrides import overridden
from floptle_arcade.events.queue import EventQueue
from floptle_arcade.events.types import Call, Calls
from floptle_arcade.maps.keys import SYMBOLS, Key

# A SectionManager calls every key, and every click on a Section, handled. This finds what a handler really took.


def really_taken(managers: list[arcade.SectionManager], event_type: str, offer: Callable[[], object]) -> bool:
    claims: list[object] = []
    answers: list[object] = []

    def noting(results: list[object]) -> Callable[..., object]:
        def stand_in(original: Callable[..., object], *args: Any, **kwargs: Any) -> object:
            results.append(result := original(*args, **kwargs))
            return result

        return stand_in

    with contextlib.ExitStack() as watching:
        for manager in managers:
            for method in ("dispatch_keyboard_event", "dispatch_mouse_event"):
                watching.enter_context(overridden(manager, method, noting(claims)))
            for listener in (*manager.sections, manager.view):
                if callable(getattr(listener, event_type, None)):
                    watching.enter_context(overridden(listener, event_type, noting(answers)))
        handled = offer()
    return any(answers) if any(claims) else bool(handled)


_PRESSES = ("on_key_press", "on_mouse_press", "on_mouse_scroll")


class Relay:
    def __init__(self, window: Any, queue: EventQueue, offer: Callable[..., object]) -> None:
        self._window, self._queue, self._offer = window, queue, offer
        self._delivery, self._engine = queue.delivery, queue.engine
        self._untyped: Key | None = None  # a held key that went down outside a text field, and may have opened one

    def is_on(self) -> bool:
        """It stays on until the queue is empty, so that no call passes an earlier one."""
        delivery, queue = self._delivery, self._queue
        if delivery.may_relay and not (delivery.stage.widgets or queue.timed or queue.deferred.events):
            delivery.may_relay, self._untyped = False, None
        return delivery.may_relay and gui.gui_module() is not None

    def is_typing(self) -> bool:
        return any(gui.has_active_field(each) and not self._is_covered(each) for each in gui.managers_of(self._window))

    def wants_text(self) -> bool:
        """A text field is open, or the game has an `on_text` of its own. A UIManager listens all the time."""
        module = gui.gui_module()
        stock = module.UIManager.on_text if module else None
        own = any(getattr(each, "__func__", each) is not stock for each in handlers(self._window, "on_text"))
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
        return any(gui.has_button_at(manager, place) for manager in gui.managers_of(self._window))

    def _scene(self) -> object:
        return getattr(self._window, "current_view", None), self._engine.switches, GLOBAL_CLOCK.speed

    def _is_covered(self, manager: object, place: Vec2 | None = None) -> bool:
        widgets = self._delivery.stage.widgets
        return widgets is not None and widgets.cover(manager, place)

    def _offer_under_widgets(self, call: Call) -> bool:
        place = Vec2(*call[1:3]) if call[0].startswith("on_mouse") else None
        stray = call[0] == "on_text" and self._is_untyped(call[1]) and self.is_typing()
        with contextlib.ExitStack() as covers:
            for manager in gui.managers_of(self._window):
                if stray or self._is_covered(manager, place):
                    covers.enter_context(gui.deafened(manager))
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
            return really_taken(sections, call[0], lambda: self._offer(*call))
        return bool(self._offer(*call))
