"""The mouse's travel, and the pointer's place. A cursor that was moved for the player has not travelled."""

from __future__ import annotations

import itertools
import math
import operator
import sys
import time
from collections.abc import Callable
from typing import Any

from floptle_arcade.devices.keyboard import LostReleases
from floptle_arcade.events.queue import EventQueue
from floptle_arcade.events.types import MouseMove
from floptle_arcade.maps.sources import MouseButton

BUTTONS = {
    1: MouseButton.LEFT,
    2: MouseButton.MIDDLE,
    4: MouseButton.RIGHT,
    8: MouseButton.BACK,
    16: MouseButton.FORWARD,
}

_GRAIN = 0.004  # seconds of motion that count as one move
_WARP_PATIENCE = 1.0  # seconds. A warp out of the window, or to where the cursor is, may bring no motion

Place = tuple[float, float]
Motion = tuple[Any, ...]  # an event: its name, x, y, dx, dy
_DX, _DY = operator.itemgetter(3), operator.itemgetter(4)


class Mouse:
    """A fast mouse moves many times a frame, so its motions wait here until something else happens."""

    def __init__(self, window: Any, queue: EventQueue) -> None:
        self.motions: list[Motion] = []
        self.times: list[float | None] = []
        self.down: set[int] = set()
        self.lost = LostReleases(self._is_down, self._release)
        self.travels = True  # False while the window has no focus
        # X11 sends every motion, a warp's too, with a true delta. Elsewhere HiDPI scales deltas inconsistently.
        self.trusts_deltas = sys.platform == "linux"
        self._window, self._queue = window, queue
        self._exclusive_flag = "_exclusive_mouse" if hasattr(window, "_exclusive_mouse") else "_mouse_exclusive"
        self._place: Place | None = None  # what the next motion starts from
        self._told: Place | None = None  # what the intake was last given
        self._adrift = False  # the next motion's delta is from a place that no longer holds
        self._warps: list[tuple[Place, float]] = []  # whose motions have yet to come, and when each was asked for
        _follow(window, "set_mouse_position", self.flush, self._warped)
        _follow(window, "set_exclusive_mouse", self._before_exclusive, lambda *_, **__: self._after_exclusive())
        _follow(window, "set_fullscreen", self.flush, lambda *_, **__: self.lose_place())

    def is_exclusive(self) -> bool:
        return bool(getattr(self._window, self._exclusive_flag, False))

    def button(self, reported: int, down: bool) -> int:
        """The button that pyglet should have reported."""
        return reported

    def wheel(self, dx: float, dy: float) -> tuple[float, float]:
        """The turn that pyglet should have reported, with right and up positive."""
        return dx, dy

    def note(self, button: int, down: bool) -> None:
        if down:
            self.lost.settle(button)
            self.down.add(button)
        else:
            self.lost.forget(button)
            self.down.discard(button)

    def watch_held(self) -> None:
        """The releases of the buttons that are down may go elsewhere."""
        self.lost.watch(self.down)

    def focus_lost(self) -> None:
        self.down.clear()
        self.lost.watched.clear()

    def lose_place(self) -> None:
        """The window has moved under the cursor."""
        self._place, self._told, self._adrift = None, None, True

    def jump(self, x: float, y: float, when: float | None, entering: bool = False) -> None:
        """The cursor is here, without having travelled."""
        told = self._told == self._queue.delivery.cursor.newest == (x, y)  # a PadCursor moves the pointer too
        if not self.is_exclusive() and (entering or not told):
            self._place = self._told = (x, y)
            self._queue.put(MouseMove(0, 0, (x, y)), when)

    def scrolled_at(self, x: float, y: float, when: float | None) -> None:
        self.jump(x, y, when)

    def flush(self) -> None:
        motions, times = self.motions, self.times
        if not motions:
            return
        # A widget hears every motion, so that what it selects on the way does not depend on the frame rate.
        one_by_one = self._adrift or self._warps or self._queue.delivery.stage.widgets
        if one_by_one or (times[-1] or 0) - (times[0] or 0) >= _GRAIN:
            for move, when in self._take_grains(bool(one_by_one)):
                self._move(move[-1][1:3], sum(map(_DX, move)), sum(map(_DY, move)), when)
        else:
            place, dx, dy, when = motions[-1][1:3], sum(map(_DX, motions)), sum(map(_DY, motions)), times[-1]
            del motions[:], times[:]
            self._move(place, dx, dy, when)

    def _is_down(self, button: int) -> bool:
        """With no system to ask, a button in doubt is let go."""
        return False

    def _release(self, button: int) -> None:
        x, y = self._queue.delivery.cursor.newest or (0, 0)
        self._window.dispatch_event("on_mouse_release", x, y, button, 0)

    def _take_grains(self, one_by_one: bool) -> list[tuple[list[Motion], float | None]]:
        motions, times = self.motions, self.times
        grains = range(len(times)) if one_by_one else [(when or 0) // _GRAIN for when in times]
        ends = [end for end in range(1, len(times) + 1) if end == len(times) or grains[end] != grains[end - 1]]
        moves = [(motions[start:end], times[end - 1]) for start, end in itertools.pairwise([0, *ends])]
        del motions[:], times[:]
        return moves

    def _move(self, place: Place, dx: float, dy: float, when: float | None) -> None:
        locked = getattr(self._window, self._exclusive_flag, False)
        before, self._place = self._place, None if locked else place
        if not self.travels or (self._warps and self._is_warp(place)):
            dx = dy = 0
        elif not locked and (self._adrift or not self.trusts_deltas):
            dx, dy = (place[0] - before[0], place[1] - before[1]) if before else (0, 0)
        self._adrift, self._told = False, self._place
        self._queue.put(tuple.__new__(MouseMove, (dx, dy, self._place, locked)), when)  # twice as quick

    def _is_warp(self, place: Place) -> bool:
        now = time.perf_counter()
        self._warps = [warp for warp in self._warps if now - warp[1] < _WARP_PATIENCE]
        width, height = self._window.get_size()  # a warp stops at the screen's edge, or at that of a grab

        def is_at(x: float, y: float) -> bool:
            return min(math.dist(place, (x, y)), math.dist(place, (_within(x, width), _within(y, height)))) < 0.5

        index = next((index for index, (target, _) in enumerate(self._warps) if is_at(*target)), None)
        if index is not None:
            del self._warps[: index + 1]
        return index is not None

    def _warped(self, x: float, y: float, absolute: bool = False) -> None:
        window = self._window
        if self.is_exclusive():
            return
        if self.trusts_deltas:
            scale = getattr(window, "_scale", 1)
            self._expect_warp(x / scale, (getattr(window, "_height", window.height) - y) / scale)
        else:
            scale = getattr(window, "_mouse_scale", 1)
            self._place = None if absolute else (x / scale, y / scale)

    def _before_exclusive(self) -> None:
        self.flush()
        if (
            self.is_exclusive()
            and (centre := getattr(self._window, "_mouse_exclusive_client", None))
            and self.trusts_deltas
        ):
            scale = getattr(self._window, "_scale", 1)  # pyglet's last warp back to the centre may be on its way
            self._expect_warp(centre[0] / scale, centre[1] / scale)

    def _after_exclusive(self) -> None:
        """For a system that can say where the cursor was left."""

    def _expect_warp(self, x: float, from_top: float) -> None:
        self._warps = [*self._warps[-15:], ((x, self._window.height - 1 - from_top), time.perf_counter())]


def _within(value: float, size: int) -> float:
    return max(0, min(value, size - 1))


def _follow(window: Any, method: str, before: Callable[[], None], after: Callable[..., None]) -> None:
    if (original := getattr(window, method, None)) is None:  # a headless window has no cursor to move
        return

    def followed(*args: Any, **kwargs: Any) -> Any:
        before()
        result = original(*args, **kwargs)
        after(*args, **kwargs)
        return result

    setattr(window, method, followed)
