"""The loop in a window. arcade's clocks say when each pass is, and the current View is what it runs."""

from __future__ import annotations

import math
import time
import weakref
from collections.abc import Callable
from functools import partial
from types import MethodType
from typing import Any, Protocol

from arcade.clock import GLOBAL_CLOCK, GLOBAL_FIXED_CLOCK
from pyglet.event import EventDispatcher
from pyglet.window.key import KeyStateHandler
from pyglet.window.mouse import MouseStateHandler

from floptle_arcade.devices.gui import dispatch_above_world, listeners
from floptle_arcade.events.loop import Loop, Runnable
from floptle_arcade.events.types import Observer
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.labels import KeyLabel
from floptle_arcade.system import InputSystem


class ViewRunnable(Runnable, Protocol):
    """An InputView's tree, or the window's own."""

    def hide_view(self) -> None: ...
    def finish_draw(self) -> None: ...

    def is_world(self) -> bool:
        """False if a widget does not stop its View."""


class _Devices(Protocol):
    """The window's hook. Its devices need the loop's queue, so they are made after the loop."""

    @property
    def poll_pads(self) -> Callable[[float, float], None]: ...
    @property
    def key_label(self) -> KeyLabel: ...


class _NoTree:
    """Any other View, or none: the window's own handlers read the input."""

    def __init__(self, loop: WindowLoop) -> None:
        self._loop = loop

    def tick(self, dt: float) -> None:
        self._loop.engine.resolve_tick(dt)
        self._loop.offer("on_fixed_update", dt)

    def frame(self, dt: float, real_dt: float) -> None:
        self._loop.resolve_frame(dt, real_dt)
        self._loop.offer("on_update", dt)

    def nodes(self) -> list[object]:
        return []


class WindowLoop(Loop):
    showing: ViewRunnable | None
    root: ViewRunnable | None

    def __init__(self, window: Any, system: InputSystem, devices: _Devices, observer: Observer | None) -> None:
        self.window, self._devices = window, devices
        super().__init__(system, window.get_size, observer)
        self._trees: dict[int, weakref.ref[ViewRunnable]] = {}  # by the id of each one's View
        self._no_tree = _NoTree(self)
        self._last_frame = time.perf_counter()
        self._first_tick = 0.0  # when this frame's began
        self._ticks = 0  # of this frame, while events wait for theirs

    def observe(self, observer: Observer | None) -> None:
        super().observe(observer)
        offer = MethodType(EventDispatcher.dispatch_event, self.window)
        # Dispatches to the window's handlers, as pyglet would, and says whether one handled the event.
        self.offer: Callable[..., object] = partial(observer.offer, offer) if observer else offer
        self.draw = partial(observer.draw, self._draw) if observer else self._draw

    def add_view(self, view: object, tree: ViewRunnable) -> None:
        """The two must hold each other, and are forgotten together."""
        key = id(view)  # a View need not be hashable
        self._trees[key] = weakref.ref(tree, lambda _: self._trees.pop(key, None))

    def now_showing(self, tree: ViewRunnable | None) -> None:
        """When `show_view` is called from inside `show_view`, arcade replaces the inner View without hiding it."""
        if self.showing is not tree:
            if self.showing:
                self.showing.hide_view()
            self.showing = tree

    def forget(self, tree: ViewRunnable) -> None:
        if self.showing is tree:
            self.showing = None

    def runnable(self) -> Runnable:
        found = self._trees.get(id(getattr(self.window, "current_view", None)))
        tree = found() if found else None
        if tree is not self.showing:
            self.now_showing(tree)
        return tree or self.root or self._no_tree

    def key_label(self, key: Key) -> str | None:
        return self._devices.key_label(key)

    def on_fixed_update(self, dt: float) -> None:
        if self.engine.hub.pads.connected:
            self._devices.poll_pads(0.0, 0.0)
        if self.queue.timed:
            self.queue.advance(self._end_of_tick(dt))
        if not getattr(self.window, "closed", False):  # as a click on Quit may just have made it
            self.tick(dt)

    def on_update(self, dt: float) -> None:
        speed, now = GLOBAL_CLOCK.speed, time.perf_counter()
        dt = dt if dt > 0 else 0.0
        real_dt = dt / speed if speed > 0 else now - self._last_frame
        self._last_frame, self._ticks = now, 0
        self._devices.poll_pads(now, real_dt)
        if self.queue.timed:
            self.queue.advance(math.inf)
        if not getattr(self.window, "closed", False):
            self.frame(dt, real_dt, speed <= 0)

    def above_world(self, with_view: bool = True) -> list[object]:
        """Those whose handlers no widget stops: the top widgets, and the current View if it is not of the world."""
        found = list(widgets.nodes()) if (widgets := self.queue.delivery.stage.widgets) else []
        if with_view and self.showing and not self.showing.is_world():
            found += [self.window.current_view, *listeners(self.window, "on_key_press", KeyStateHandler)]
            found += listeners(self.window, "on_mouse_press", MouseStateHandler)
        return found

    def offer_above_world(self, owners: list[object], *call: Any) -> object:
        """As `offer`, but only to arcade.gui, and to these and their Sections."""
        dispatch = partial(dispatch_above_world, self.window, owners)
        return self.observer.offer(dispatch, *call) if self.observer else dispatch(*call)

    def offer_update(self, callback: str, dt: float) -> None:
        if self.queue.delivery.stage.pauses:
            self.offer_above_world(self.above_world(), callback, dt)
        else:
            self.offer(callback, dt)

    def _draw(self) -> None:
        stage = self.queue.delivery.stage
        with self.draws.drawing():
            stage.is_drawing = True
            try:
                self.offer("on_draw")
                for tree in (self.showing, self.root):
                    if tree and not getattr(self.window, "closed", False):
                        tree.finish_draw()
            finally:
                stage.is_drawing = False

    def _end_of_tick(self, dt: float) -> float:
        """The moment up to which this tick stands for. The frame's last takes whatever is left."""
        if not self._ticks:
            self._first_tick = time.perf_counter()
        self._ticks += 1
        if dt <= 0 or GLOBAL_CLOCK.speed <= 0:
            return math.inf
        later_ticks, spare = divmod(GLOBAL_FIXED_CLOCK.accumulated, dt)
        seconds = later_ticks * dt + spare
        cap = getattr(self.window, "_fixed_frame_cap", None)
        if cap is not None and later_ticks > cap + 1 - self._ticks:  # the ticks that may run share the frame's time
            later_ticks = cap + 1 - self._ticks
            seconds = GLOBAL_CLOCK.delta_time * later_ticks / (cap + 1)
        return self._first_tick - seconds / GLOBAL_CLOCK.speed if later_ticks > 0 else math.inf
