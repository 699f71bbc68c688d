"""Takes over a window's `dispatch_event`, through which every one of pyglet's events passes.

An input event is first offered to the window's own handlers (gui.py). What they leave is translated and put in the
event queue, with the time at which it happened. Ticks, updates and draws go to the window's loop. A change of focus
lets go of what is held, since its release will not come.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from floptle_arcade.devices import systems
from floptle_arcade.devices.base import BUTTONS
from floptle_arcade.devices.gui import Relay
from floptle_arcade.devices.overrides import replace, wrap
from floptle_arcade.devices.pads.manager import Pads
from floptle_arcade.devices.window_loop import WindowLoop
from floptle_arcade.events.types import CursorLeft, Event, FocusLost, MouseEdge, Observer, Relayed, Scroll, Taken
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.rebinding.profiles import ScriptProfiles
from floptle_arcade.system import InputSystem

_QUEUED = "on_queued_input"
_MOTIONS = ("on_mouse_motion", "on_mouse_drag")
_TEXTS = ("on_text", "on_text_motion", "on_text_motion_select")
_RAISING_SECONDS = 0.05  # a click this soon after the focus is the one that brought it


class WindowHook:
    def __init__(self, window: Any, system: InputSystem, observer: WindowObserver | None = None) -> None:
        self.window, self.system, self.observer = window, system, observer
        self.loop = WindowLoop(window, system, self, observer)
        self.queue, self.engine, self.offer = self.loop.queue, self.loop.engine, self.loop.offer
        self.hears_pads = True  # the real ones
        if observer:
            observer.attaching(self)
        self.background_pads = False
        self.relay = Relay(window, self.loop)
        self.queue.delivery.connect(self.relay)
        self.keyboard, self._stamps = systems.keyboard_and_stamps(window, self._put, self.relay)
        self.key_label = self.keyboard.label
        self.mouse = systems.mouse_of(window, self.queue)
        self._input_method = systems.input_method_of(window, self.relay.wants_text)
        self.pads = Pads(window, self._from_a_real_pad)
        self.poll_pads = self.pads.poll
        if observer:
            observer.attached()
        self._focused = True
        self._raised: tuple[int, float] | None = None  # the frame and the time at which the focus came back
        self._listeners: dict[str, Callable[..., object]] = {
            name: getattr(self, f"_{name}")
            for name in (
                "on_key_press", "on_key_release", "on_mouse_press", "on_mouse_release", "on_mouse_scroll",
                "on_mouse_enter", "on_mouse_leave", "on_activate", "on_deactivate",
            )
        }  # fmt: skip
        self._listeners |= {
            "on_fixed_update": self.loop.on_fixed_update,
            "on_update": self._frame,
            "on_draw": self.loop.draw,
        }
        self._listeners |= {name: partial(self._on_text, name) for name in _TEXTS}
        self._listeners |= {name: partial(self._on_pad_event, name) for name in self.pads.relayed}
        systems.watch_system_loops(window, self._let_go)
        systems.close_on_quit(window)
        self._fullscreen = _Fullscreen(window, systems.focus_patience(window), self._watch_held, self._set_focus)
        if _QUEUED not in window.event_types:
            window.register_event_type(_QUEUED)
        replace(window, _QUEUED, self._handle)
        self._take_over_dispatch()
        wrap(window, "close", self._close)

    def observe(self, observer: WindowObserver | None) -> None:
        """From now on, in place of the one that it was made with."""
        self.loop.observe(observer)
        self.observer, self.offer, self._listeners["on_draw"] = observer, self.loop.offer, self.loop.draw
        self.hears_pads = True
        self._take_over_dispatch()
        if observer:
            observer.attaching(self)

    def put(self, event: Event, when: float | None = None) -> None:
        """One that the window has no event for, such as a pad's."""
        if self.mouse.motions:
            self.mouse.flush()
        self.queue.put(event, when)

    def regain_focus(self) -> None:
        """By some other way than a click, so the next one counts."""
        self.window.dispatch_event("on_activate")
        self._raised = None

    def _take_over_dispatch(self) -> None:
        names = ("_enable_event_queue", "_allow_dispatch_event", "_event_queue")
        queues = all(hasattr(self.window, name) for name in names)
        replace(self.window, "dispatch_event", self._dispatcher() if queues else self._handle)

    def _dispatcher(self) -> Callable[..., None]:
        """A closure, since this runs for every motion of a fast mouse."""
        window, offer, listeners, stamps, mouse = self.window, self.offer, self._listeners, self._stamps, self.mouse
        motions, times = mouse.motions, mouse.times
        queue = self.queue

        def dispatch_event(*event: Any) -> None:
            if not window._allow_dispatch_event and window._enable_event_queue:
                # pyglet empties its queue behind our back, so ours go in under a name that comes back here.
                ours = event[0] in listeners or event[0] in _MOTIONS
                window._event_queue.append((_QUEUED, *event) if ours else event)
            elif event[0] == "on_mouse_motion" and not queue.in_order:
                motions.append(event)
                times.append(stamps.current)
                offer(*event)
            elif listener := listeners.get(event[0]):
                if motions:
                    mouse.flush()
                listener(*event[1:])
            else:
                self._handle(*event)

        return dispatch_event

    def _handle(self, event_type: str, *args: Any) -> None:
        if listener := self._listeners.get(event_type):
            if self.mouse.motions:
                self.mouse.flush()
            listener(*args)
            return
        if event_type in _MOTIONS:
            self.mouse.motions.append((event_type, *args[:4]))
            self.mouse.times.append(self._stamps.current)
            self._pass_on(event_type, *args)
        else:
            self.offer(event_type, *args)

    def _pass_on(self, *call: Any) -> None:
        if self.relay.is_on():
            self._put(Relayed((call,), from_mouse=call[0].startswith("on_mouse")))
        else:
            self.offer(*call)

    def _put(self, event: Event) -> None:
        if self.mouse.motions:
            self.mouse.flush()
        when, timed = self._stamps.current, self.queue.timed
        if when is None and timed and type(event) is Relayed:  # text has no stamp, and must not hurry the keys
            when = timed[-1][1]
        self.queue.put(event, when)

    def _from_a_real_pad(self, event: Event, when: float | None = None) -> None:
        if self.hears_pads:
            self.put(event, when)

    def _frame(self, dt: float) -> None:
        if self._fullscreen.is_recent:
            self._fullscreen.frame()
        if self.keyboard.lost.watched:
            self.keyboard.lost.poll()
        if self.mouse.lost.watched:
            self.mouse.lost.poll()
        self.loop.on_update(dt)
        if self._input_method:
            self._input_method.update()

    def _set_focus(self, focused: bool) -> None:
        if focused != self._focused:
            self._on_activate() if focused else self._on_deactivate()

    def _watch_held(self) -> None:
        self.keyboard.watch_held()
        self.mouse.watch_held()

    def _close(self, close_window: Callable[[], None]) -> None:
        self.loop.closing.notify()
        self.pads.close()
        close_window()

    def _on_key_press(self, symbol: int, modifiers: int) -> None:
        call, relay = ("on_key_press", symbol, modifiers), self.relay
        if relay.is_on():
            self.keyboard.relay_call(call)
        else:
            typing = relay.is_typing()
            self.keyboard.on_symbol(symbol, True, relay.take((call,)) or typing)

    def _on_key_release(self, symbol: int, modifiers: int) -> None:
        if self.relay.is_on():
            self.keyboard.relay_call(("on_key_release", symbol, modifiers))
        else:
            self.keyboard.on_symbol(symbol, False, False)
            self.relay.release("on_key_release", symbol, modifiers)

    def _on_text(self, *call: Any) -> None:
        if self.relay.is_on():
            self.keyboard.relay_call(call)
        else:
            self.offer(*call)

    def _on_pad_event(self, *call: Any) -> None:
        if self.relay.take((call,)):
            self.pads.widget_took()

    def _on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.mouse.jump(x, y, self._stamps.current)
        call = ("on_mouse_press", x, y, button, modifiers)
        raises, real = self._raises_the_window(), self._button(button, True)
        if raises or real is None:
            self._pass_on(*call)
        elif self.relay.is_on():
            self._put(MouseEdge(real, True, self.mouse.is_exclusive(), (call,)))
        else:
            self._put(Taken(real) if self.relay.take((call,)) else MouseEdge(real, True, self.mouse.is_exclusive()))

    def _button(self, reported: int, down: bool) -> MouseButton | None:
        if (button := self.mouse.button(reported, down)) in BUTTONS:
            self.mouse.note(button, down)
        return BUTTONS.get(button)

    def _raises_the_window(self) -> bool:
        """Some systems give the focus before the click that asks for it, and some after."""
        raised, self._raised, when = self._raised, None, self._stamps.current
        if raised is None:
            return not self._focused
        return raised[0] == self.engine.frame.passes if when is None else when <= raised[1] + _RAISING_SECONDS

    def _on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        if real := self._button(button, False):
            self._put(MouseEdge(real, False))
        (self._pass_on if self.relay.is_on() else self.relay.release)("on_mouse_release", x, y, button, modifiers)

    def _on_mouse_scroll(self, x: float, y: float, dx: float, dy: float) -> None:
        self.mouse.scrolled_at(x, y, self._stamps.current)
        dx, dy = self.mouse.wheel(dx, dy)
        calls = (("on_mouse_scroll", x, y, dx, dy),)
        if self.relay.is_on():
            self._put(Scroll(dx, dy, self.mouse.is_exclusive(), calls))
        elif not self.relay.take(calls):
            self._put(Scroll(dx, dy, self.mouse.is_exclusive()))

    def _on_mouse_enter(self, x: float, y: float) -> None:
        self.mouse.jump(x, y, self._stamps.current, entering=True)
        self.offer("on_mouse_enter", x, y)

    def _on_mouse_leave(self, x: float, y: float) -> None:
        self._put(CursorLeft())
        self.offer("on_mouse_leave", x, y)

    def _let_go(self) -> None:
        """The system has the keys and the mouse for a while, and their releases will not come."""
        self.keyboard.focus_lost()
        self.mouse.focus_lost()
        self._put(FocusLost(pads_too=False))
        self.mouse.lose_place()

    def _on_activate(self) -> None:
        if self._fullscreen.holds_back(True):
            return
        if not self._focused:
            self._raised = (self.engine.frame.passes, time.perf_counter())
        self._focused = self.mouse.travels = True
        self.pads.regain_focus()
        self._pass_on("on_activate")

    def _on_deactivate(self) -> None:
        if self._fullscreen.holds_back(False):
            return
        self._focused = self.mouse.travels = False
        self._raised = None
        self.keyboard.focus_lost()
        self.mouse.focus_lost()
        self.pads.lose_focus(play_on=self.background_pads)
        self._put(FocusLost(pads_too=not self.background_pads))
        self._pass_on("on_deactivate")


class WindowObserver(Observer):
    """A recorder or a replayer, which also sees the window being set up."""

    def defaults(self, given: InputMap) -> InputMap:
        """The game gives the window this map. Returns the one to use."""
        return given

    def attaching(self, hook: WindowHook) -> None:
        """The hook has its loop, and no device has sent an event yet."""

    def attached(self) -> None:
        """The devices that were there at the start have been found."""

    def open_profiles(self, system: InputSystem, script: Path) -> None:
        """The game has not named itself, so its saved controls go by its script."""
        ScriptProfiles(system, script, is_replay=False)


class _Fullscreen:
    """Going fullscreen, or back, hides or replaces the window. The player has not gone away, so nothing is let go.

    This holds changes of focus back for the switch and `patience` seconds more, then gives `set_focus` the last one.
    `watch_held` is called meanwhile, since releases may go to another window.
    """

    def __init__(
        self, window: Any, patience: float, watch_held: Callable[[], None], set_focus: Callable[[bool], None]
    ) -> None:
        self._window, self._patience, self._watch_held, self._set_focus = window, patience, watch_held, set_focus
        self.is_recent = False
        self._holding = False
        self._focused: bool | None = None  # the latest change that was held back
        self._deadline: float | None = None
        if hasattr(window, "set_fullscreen"):
            wrap(window, "set_fullscreen", self._set_fullscreen)

    def holds_back(self, focused: bool) -> bool:
        if self._holding:
            self._focused = focused
        return self._holding

    def frame(self) -> None:
        """While the switch is recent. Time counts from the first frame, which a switch can delay for long."""
        self._watch_held()  # again, for the presses that were being handled just then, or were waiting
        now = time.perf_counter()
        self._deadline = self._deadline or now + self._patience
        if now >= self._deadline:
            self.is_recent = False
            self._settle()

    def _set_fullscreen(self, switch: Callable[..., None], *args: Any, **kwargs: Any) -> None:
        before, self._holding = self._mode(), True
        try:
            switch(*args, **kwargs)
        finally:
            if before is None or before != self._mode():
                self.is_recent, self._deadline = True, None
                self._watch_held()
            if not (self.is_recent and self._patience):
                self._settle()

    def _mode(self) -> object:
        window = self._window
        return (window.fullscreen, window.screen, window.get_size()) if hasattr(window, "fullscreen") else None

    def _settle(self) -> None:
        focused, self._focused, self._holding = self._focused, None, False
        if focused is not None:
            self._set_focus(focused)
