"""Begins each of a window's passes, on arcade's clocks."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from arcade.clock import GLOBAL_CLOCK, GLOBAL_FIXED_CLOCK

from floptle_arcade.devices.gui import managers_of
from floptle_arcade.devices.overrides import followed_by
from floptle_arcade.events.queue import EventQueue


class Driver(Protocol):
    """What a View has as `_node_loop` to run the passes itself."""

    def hide_view(self) -> None: ...
    def tick(self, dt: float) -> None: ...
    def frame(self, dt: float, real_dt: float) -> None: ...


class Passes:
    def __init__(
        self, window: Any, queue: EventQueue, offer: Callable[..., object], poll_pads: Callable[[float, float], None]
    ) -> None:
        self._poll_pads = poll_pads
        self._window, self._queue, self._offer = window, queue, offer
        self._showing: Driver | None = None
        self._last_frame = time.perf_counter()
        self._first_tick = 0.0  # when this frame's began
        self._ticks = 0  # of this frame, while events wait for theirs

    def now_showing(self, driver: Driver | None) -> None:
        """When `show_view` is called from inside `show_view`, arcade replaces the inner View without hiding it."""
        if self._showing is not driver:
            if self._showing:
                self._showing.hide_view()
            self._showing = driver

    def forget(self, driver: Driver) -> None:
        if self._showing is driver:
            self._showing = None

    def tick(self, dt: float) -> None:
        if self._queue.engine.hub.pads.connected:
            self._poll_pads(0.0, 0.0)
        if self._queue.timed:
            self._queue.advance(self._end_of_tick(dt))
        if not getattr(self._window, "closed", False):  # as a click on Quit may just have made it
            self.run_tick(dt)

    def run_tick(self, dt: float) -> None:
        if driver := self._driver():
            driver.tick(dt)
        else:
            self._queue.system.resolve_tick(dt)
            self._offer("on_fixed_update", dt)

    def frame(self, dt: float) -> None:
        queue, speed, now = self._queue, GLOBAL_CLOCK.speed, time.perf_counter()
        dt = dt if dt > 0 else 0.0
        real_dt = dt / speed if speed > 0 else now - self._last_frame
        self._last_frame, self._ticks = now, 0
        self._poll_pads(now, real_dt)
        if queue.timed:
            queue.advance()
        if not getattr(self._window, "closed", False):
            self.run_frame(dt, real_dt, speed <= 0)

    def run_frame(self, dt: float, real_dt: float, stopped: bool) -> None:
        queue, engine = self._queue, self._queue.engine
        if stopped:
            engine.forget_unpublished(engine.tick)
        if (driver := self._driver()) is not self._showing:
            self.now_showing(driver)
        if driver:
            driver.frame(dt, real_dt)
        else:
            queue.begin_frame(dt, real_dt)
            self._offer("on_update", dt)
        if stopped:
            engine.forget_unpublished(engine.frame)
        queue.frame_done()

    def draw(self) -> None:
        stage = self._queue.delivery.stage
        with self._queue.draws.drawing(), contextlib.ExitStack() as watching:
            if widgets := stage.widgets:  # they must know what is drawn over them
                for manager in managers_of(self._window):
                    watching.enter_context(followed_by(manager, "draw", partial(widgets.gui_drawn, manager)))
            stage.is_drawing = True
            try:
                self._offer("on_draw")
            finally:
                stage.is_drawing = False
            for draw in list(stage.drawn_last):
                draw()
            if widgets:
                widgets.window_drawn()

    def _driver(self) -> Driver | None:
        return getattr(getattr(self._window, "current_view", None), "_node_loop", None)

    def _end_of_tick(self, dt: float) -> float:
        """The moment up to which this tick stands for. The frame's last takes whatever is left."""
        if not self._ticks:
            self._first_tick = time.perf_counter()
        self._ticks += 1
        if dt <= 0 or GLOBAL_CLOCK.speed <= 0:
            return math.inf
        later_ticks, spare = divmod(GLOBAL_FIXED_CLOCK.accumulated, dt)
        seconds = later_ticks * dt + spare
        cap = getattr(self._window, "_fixed_frame_cap", None)
        if cap is not None and later_ticks > cap + 1 - self._ticks:  # the ticks that may run share the frame's time
            later_ticks = cap + 1 - self._ticks
            seconds = GLOBAL_CLOCK.delta_time * later_ticks / (cap + 1)
        return self._first_tick - seconds / GLOBAL_CLOCK.speed if later_ticks > 0 else math.inf
