"""Stands in a window's event dispatch: it feeds RawInput after arcade.gui's turn, and begins each pass."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from types import MethodType
from typing import Any, Protocol

from arcade.clock import GLOBAL_CLOCK
from pyglet.event import EventDispatcher

from floptle_arcade.devices.cocoa import CocoaKeyboard
from floptle_arcade.devices.gui import is_typing
from floptle_arcade.devices.keyboard import Keyboard
from floptle_arcade.devices.mouse import BUTTONS, Mouse
from floptle_arcade.devices.pads import Pads
from floptle_arcade.devices.win32 import Win32Keyboard
from floptle_arcade.errors import log
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.system import InputSystem, parts_of

_QUEUED = "on_queued_input"


class PointerListener(Protocol):
    """Those that return True keep the event from the actions."""

    def pressed(self, button: MouseButton) -> bool: ...
    def released(self, button: MouseButton) -> None: ...
    def scrolled(self, dx: float, dy: float) -> bool: ...
    def is_captured(self) -> bool: ...
    def interrupt(self) -> None: ...


class Cursor(Protocol):
    @property
    def nodes(self) -> PointerListener: ...
    def move_to(self, x: float, y: float) -> None: ...
    def leave(self) -> None: ...


class Driver(Protocol):
    """What a View has as `_node_loop` to run the passes itself."""

    @property
    def cursor(self) -> Cursor: ...
    def hide_view(self) -> None: ...
    def tick(self, dt: float) -> None: ...
    def frame(self, dt: float, real_dt: float) -> None: ...


class WindowHook:
    def __init__(self, window: Any, system: InputSystem) -> None:
        self.window = window
        self.system = system
        self.engine = parts_of(system).engine
        # Dispatches to the window's handlers, as pyglet would, and says whether one handled the event.
        self.offer: Callable[..., object] = MethodType(EventDispatcher.dispatch_event, window)
        self.background_pads = False
        self.keyboard = _keyboard_for(window, system)
        self.mouse = Mouse(window)
        self.pads = Pads(window, system.raw)
        self._showing: Driver | None = None
        self._focused = True
        self._last_frame = time.perf_counter()
        self._listeners: dict[str, Callable[..., object]] = {
            name: getattr(self, f"_{name}")
            for name in (
                "on_key_press", "on_key_release", "on_mouse_press", "on_mouse_release", "on_mouse_scroll",
                "on_mouse_enter", "on_mouse_leave", "on_activate", "on_deactivate",
                "on_fixed_update", "on_update",
            )
        }  # fmt: skip
        self._listeners |= {name: partial(self._on_pad_event, name) for name in self.pads.relayed}
        self._queues = all(
            hasattr(window, name) for name in ("_enable_event_queue", "_allow_dispatch_event", "_event_queue")
        )
        self._close_window = window.close
        self.engine.key_label = self.keyboard.label
        if _QUEUED not in window.event_types:
            window.register_event_type(_QUEUED)
        setattr(window, _QUEUED, self._handle)
        window.dispatch_event = self._dispatch
        window.close = self._close

    def now_showing(self, driver: Driver | None) -> None:
        """When `show_view` is called from inside `show_view`, arcade replaces the inner View without hiding it."""
        if self._showing is not driver:
            if self._showing:
                self._showing.hide_view()
            self._showing = driver

    def forget(self, driver: Driver) -> None:
        if self._showing is driver:
            self._showing = None

    def _dispatch(self, *event: Any) -> None:
        window, event_type = self.window, event[0]
        if self._queues and window._enable_event_queue and not window._allow_dispatch_event:
            # pyglet empties its queue behind our back, so what we need goes in under a name that comes back here.
            ours = event_type in self._listeners or event_type in ("on_mouse_motion", "on_mouse_drag")
            window._event_queue.append((_QUEUED, *event) if ours else event)
        elif event_type == "on_mouse_motion":  # the busiest event by far
            self.mouse.motions.append(event)
            self.offer(*event)
        else:
            self._handle(*event)

    def _handle(self, event_type: str, *args: Any) -> None:
        if listener := self._listeners.get(event_type):
            if self.mouse.motions:
                self._flush_mouse()
            listener(*args)
            return
        if event_type in ("on_mouse_motion", "on_mouse_drag"):
            self.mouse.motions.append((event_type, *args[:4]))
        self.offer(event_type, *args)

    def _flush_mouse(self) -> None:
        mouse, raw, driver = self.mouse, self.system.raw, self._driver()
        dx, dy = mouse.take_travel(mouse.is_exclusive())
        if driver and mouse.place:
            driver.cursor.move_to(*mouse.place)
        captured = driver and mouse.place and driver.cursor.nodes.is_captured()
        if self._focused and not captured:
            raw.move_mouse(dx, dy)
        if mouse.place:
            (x, y), (width, height) = mouse.place, self.window.get_size()
            raw.move_pointer(2 * x / (width or 1) - 1, 2 * y / (height or 1) - 1)

    def _close(self) -> None:
        self.pads.close()
        self._close_window()

    def _driver(self) -> Driver | None:
        return getattr(getattr(self.window, "current_view", None), "_node_loop", None)

    def _pointer(self) -> PointerListener | None:
        driver = self._driver()
        return None if driver is None or self.mouse.is_exclusive() else driver.cursor.nodes

    def _takes(self, event_type: str, *args: object) -> bool:
        """Offer a press. It is used up if it is handled, or if a handler changes the View, the stack or the clock."""

        def scene() -> object:
            return getattr(self.window, "current_view", None), self.engine.switches, GLOBAL_CLOCK.speed

        before = scene()
        return bool(self.offer(event_type, *args)) or scene() != before

    def _on_key_press(self, symbol: int, modifiers: int) -> None:
        typing = is_typing(self.window)
        self.keyboard.on_symbol(symbol, True, self._takes("on_key_press", symbol, modifiers) or typing)

    def _on_key_release(self, symbol: int, modifiers: int) -> None:
        self.keyboard.on_symbol(symbol, False, False)
        self.offer("on_key_release", symbol, modifiers)

    def _on_pad_event(self, event_type: str, *args: object) -> None:
        taken = True
        try:
            taken = self._takes(event_type, *args)
        finally:
            self.pads.relay(event_type, args, taken)

    def _point_at(self, x: float, y: float) -> None:
        if (x, y) != self.mouse.place:  # a jump, not travel
            self.mouse.place = None
            self.mouse.motions.append(("jump", x, y, 0, 0))
            self._flush_mouse()

    def _on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._point_at(x, y)
        if not self._takes("on_mouse_press", x, y, button, modifiers) and button in BUTTONS:
            pointer = self._pointer()
            if not (pointer and pointer.pressed(BUTTONS[button])):
                self.system.raw.press(BUTTONS[button])

    def _on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        if button in BUTTONS:
            self.system.raw.release(BUTTONS[button])
            if driver := self._driver():
                driver.cursor.nodes.released(BUTTONS[button])
        self.offer("on_mouse_release", x, y, button, modifiers)

    def _on_mouse_scroll(self, x: float, y: float, dx: float, dy: float) -> None:
        self._point_at(x, y)
        if not self._takes("on_mouse_scroll", x, y, dx, dy):
            pointer = self._pointer()
            if not (pointer and pointer.scrolled(dx, dy)):
                self.system.raw.scroll(dx, dy)

    def _on_mouse_enter(self, x: float, y: float) -> None:
        self.mouse.inside = True
        self._point_at(x, y)
        self.offer("on_mouse_enter", x, y)

    def _on_mouse_leave(self, x: float, y: float) -> None:
        self.mouse.inside = False
        if driver := self._driver():
            driver.cursor.leave()
        self.offer("on_mouse_leave", x, y)

    def _on_activate(self) -> None:
        self._focused = True
        self.pads.mute(False)
        self.pads.window_activated()
        self.offer("on_activate")

    def _on_deactivate(self) -> None:
        self._focused = False
        self.keyboard.focus_lost()
        self.pads.mute(not self.background_pads)
        self.system.raw.release_all(pads=not self.background_pads)
        if driver := self._driver():
            driver.cursor.nodes.interrupt()
        self.offer("on_deactivate")

    def _on_fixed_update(self, dt: float) -> None:
        if driver := self._driver():
            driver.tick(dt)
        else:
            self.system.resolve_tick(dt)
            self.offer("on_fixed_update", dt)

    def _on_update(self, dt: float) -> None:
        system, speed, now = self.system, GLOBAL_CLOCK.speed, time.perf_counter()
        dt = max(dt, 0.0)
        real_dt = dt / speed if speed > 0 else now - self._last_frame
        self._last_frame = now
        self.pads.poll(real_dt)
        if speed <= 0:
            self.engine.forget_unpublished(self.engine.tick)
        self.now_showing(driver := self._driver())
        if driver:
            driver.frame(dt, real_dt)
        else:
            system.resolve_frame(dt, real_dt)
            self.offer("on_update", dt)
        if speed <= 0:
            self.engine.forget_unpublished(self.engine.frame)


def _keyboard_for(window: Any, system: InputSystem) -> Keyboard:
    kinds = {kind.__name__ for kind in type(window).__mro__}
    try:
        if "XlibWindow" in kinds:
            from floptle_arcade.devices.x11 import X11Keyboard  # loads libX11

            return X11Keyboard(window, system.raw)
        if "Win32Window" in kinds:
            return Win32Keyboard(window, system.raw)
        if "CocoaWindow" in kinds:
            return CocoaKeyboard(window, system.raw)
    except (AttributeError, ImportError, KeyError, OSError) as error:
        log.warning("This pyglet hides the physical keys (%r), so keys will follow the layout.", error)
    return Keyboard(window, system.raw)
