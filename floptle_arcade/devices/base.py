"""The keyboard, the mouse and the time of an event, as far as they are the same on every system.

x11.py, win32.py and cocoa.py build on these, with what only their system can tell. Where pyglet's insides are not as
those expect, these serve as they are.
"""

from __future__ import annotations

import functools
import itertools
import math
import operator
import sys
import time
from collections.abc import Callable, Collection, Iterable
from typing import Any, Generic, TypeVar

from pyglet.window import key as symbols

from floptle_arcade.devices.gui import Relay
from floptle_arcade.devices.overrides import wrap, wrap_native
from floptle_arcade.events.queue import EventQueue
from floptle_arcade.events.types import Call, Event, KeyEdge, MouseMove, Relayed, Taken
from floptle_arcade.maps.keys import SYMBOLS, Key
from floptle_arcade.maps.sources import MouseButton

_T = TypeVar("_T")

_SYMBOL_NAMES = {
    "LSHIFT": Key.SHIFT_LEFT, "RSHIFT": Key.SHIFT_RIGHT, "LCTRL": Key.CONTROL_LEFT, "RCTRL": Key.CONTROL_RIGHT,
    "LALT": Key.ALT_LEFT, "RALT": Key.ALT_RIGHT, "LOPTION": Key.ALT_LEFT, "ROPTION": Key.ALT_RIGHT,
    "LWINDOWS": Key.SUPER_LEFT, "RWINDOWS": Key.SUPER_RIGHT, "LCOMMAND": Key.SUPER_LEFT, "RCOMMAND": Key.SUPER_RIGHT,
    "PRINT": Key.PRINT_SCREEN, "MENU": Key.CONTEXT_MENU,
    **{key.value.upper().replace("ARROW", "").replace("NUMPAD", "NUM_"): key for key in Key},
}  # fmt: skip
_BY_SYMBOL = {getattr(symbols, name): key for name, key in _SYMBOL_NAMES.items() if hasattr(symbols, name)}
_BY_SYMBOL |= {ord(char.lower()): key for key, char in SYMBOLS.items()}
# With Shift, a key's release can carry another symbol than its press.
_BY_SYMBOL |= {
    ord(shifted): _BY_SYMBOL[ord(plain)]
    for shifted, plain in zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True)
}

BUTTONS = {
    1: MouseButton.LEFT,
    2: MouseButton.MIDDLE,
    4: MouseButton.RIGHT,
    8: MouseButton.BACK,
    16: MouseButton.FORWARD,
}

_BATCH_SECONDS = 0.004  # seconds of motion that count as one move
_WARP_PATIENCE = 1.0  # seconds. A warp out of the window, or to where the cursor is, may bring no motion

Place = tuple[float, float]
_Motion = tuple[Any, ...]  # an event: its name, x, y, dx, dy
_DX, _DY = operator.itemgetter(3), operator.itemgetter(4)

_OLDEST_STAMP = 10.0  # seconds. An older stamp is from another clock, such as a remote X server's


class Keyboard:
    """pyglet's symbols follow the layout, so each system's subclass finds the physical key instead."""

    def __init__(self, window: Any, put: Callable[[Event], None], *, relay: Relay | None = None) -> None:
        self.window = window
        self._put, self._relay = put, relay
        self.down: set[Key] = set()  # including presses that reached no action, so that their repeats do not either
        self.lost: _LostReleases[Any] = _LostReleases(self._is_down, self._release)
        self._in_native_event = False
        self._taken = False
        self._calls: list[Call] | None = None  # to go with the next edge, while the relay is on

    def relay_call(self, call: Call) -> None:
        """One of pyglet's key or text events is to reach the window's handlers by way of the queue."""
        self._calls = [*(self._calls or ()), call]
        if call[0] in ("on_key_press", "on_key_release"):
            self.on_symbol(call[1], call[0] == "on_key_press", False)
        if not self._in_native_event:
            self._put_spare_calls()

    def on_symbol(self, symbol: int, down: bool, taken: bool) -> None:
        """pyglet has dispatched a press or release. `taken`: a widget or handler used it."""
        if self._in_native_event:
            self._taken |= taken
        elif key := _BY_SYMBOL.get(symbol):
            self.feed(key, down, taken)

    def feed(self, key: Key, down: bool, taken: bool = False) -> None:
        if not down:
            self.down.discard(key)
            self.lost.forget(key)
        elif key not in self.down:
            self.down.add(key)
        else:
            return
        calls, self._calls = self._calls, None
        self._put(Taken(key) if down and taken else KeyEdge(key, down, None if calls is None else tuple(calls)))

    def around_native(self, key: Key | None, down: bool, handler: Callable[[], _T]) -> _T:
        """Let pyglet handle a native event first, then feed its physical key, if it has one."""
        relay, self._in_native_event, self._taken = self._relay, True, False
        if relay and relay.is_on():
            self._calls = []
        elif relay and down:
            self._taken = relay.is_typing()
        try:
            return handler()
        finally:
            self._in_native_event = False
            if key:
                self.feed(key, down, self._taken)
            self._put_spare_calls()

    def focus_lost(self) -> None:
        self.down.clear()
        self.lost.watched.clear()
        getattr(self.window, "pressed_keys", set()).clear()  # or pyglet drops those keys' next press

    def watch_held(self) -> None:
        """The releases of the keys that are down may go elsewhere."""
        self.lost.watch(self.down)

    def label(self, key: Key) -> str | None:
        """What the key types in the current layout."""
        return None

    def _is_down(self, key: Any) -> bool:
        """With no system to ask, a key in doubt is let go."""
        return False

    def _release(self, key: Any) -> None:
        self.feed(key, False)

    def _put_spare_calls(self) -> None:
        calls, self._calls = self._calls, None
        if calls:
            self._put(Relayed(tuple(calls)))


class Mouse:
    """The mouse's travel, and the pointer's place. A cursor that was moved for the player has not travelled.

    A fast mouse moves many times a frame, so its motions wait here until something else happens.
    """

    def __init__(self, window: Any, queue: EventQueue) -> None:
        self.motions: list[_Motion] = []
        self.times: list[float | None] = []
        self.down: set[int] = set()
        self.lost = _LostReleases(self._is_down, self._release)
        self.travels = True  # False while the window has no focus
        # X11 sends every motion, a warp's too, with a true delta. Elsewhere HiDPI scales deltas inconsistently.
        self.trusts_deltas = sys.platform == "linux"
        self._window, self._queue = window, queue
        self._exclusive_flag = "_exclusive_mouse" if hasattr(window, "_exclusive_mouse") else "_mouse_exclusive"
        self._place: Place | None = None  # what the next motion starts from
        self._queued_place: Place | None = None  # what the queue was last given
        self._delta_is_stale = False  # the next motion's delta is from a place that no longer holds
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
        self._place, self._queued_place, self._delta_is_stale = None, None, True

    def jump(self, x: float, y: float, when: float | None, entering: bool = False) -> None:
        """The cursor is here, without having travelled."""
        is_queued = (
            self._queued_place == self._queue.delivery.cursor.newest == (x, y)
        )  # a PadCursor moves the pointer too
        if not self.is_exclusive() and (entering or not is_queued):
            self._place = self._queued_place = (x, y)
            self._queue.put(MouseMove(0, 0, (x, y)), when)

    def scrolled_at(self, x: float, y: float, when: float | None) -> None:
        self.jump(x, y, when)

    def flush(self) -> None:
        motions, times = self.motions, self.times
        if not motions:
            return
        # A widget hears every motion, so that what it selects on the way does not depend on the frame rate.
        one_by_one = self._delta_is_stale or self._warps or self._queue.delivery.stage.widgets
        if one_by_one or (times[-1] or 0) - (times[0] or 0) >= _BATCH_SECONDS:
            for move, when in self._take_batches(bool(one_by_one)):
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

    def _take_batches(self, one_by_one: bool) -> list[tuple[list[_Motion], float | None]]:
        motions, times = self.motions, self.times
        batches = range(len(times)) if one_by_one else [(when or 0) // _BATCH_SECONDS for when in times]
        ends = [end for end in range(1, len(times) + 1) if end == len(times) or batches[end] != batches[end - 1]]
        moves = [(motions[start:end], times[end - 1]) for start, end in itertools.pairwise([0, *ends])]
        del motions[:], times[:]
        return moves

    def _move(self, place: Place, dx: float, dy: float, when: float | None) -> None:
        locked = getattr(self._window, self._exclusive_flag, False)
        before, self._place = self._place, None if locked else place
        if not self.travels or (self._warps and self._is_warp(place)):
            dx = dy = 0
        elif not locked and (self._delta_is_stale or not self.trusts_deltas):
            dx, dy = (place[0] - before[0], place[1] - before[1]) if before else (0, 0)
        self._delta_is_stale, self._queued_place = False, self._place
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


class _LostReleases(Generic[_T]):
    """Releases that the system may never send, found by asking it what is still down."""

    def __init__(self, is_down: Callable[[_T], bool], release: Callable[[_T], None]) -> None:
        self._is_down, self._release = is_down, release
        self.watched: dict[_T, bool] = {}  # each held key or button, and whether it was up at the last poll

    def watch(self, held: Iterable[_T]) -> None:
        self.watched = dict.fromkeys(held, False) | self.watched

    def forget(self, control: _T) -> None:
        """Its release has come after all."""
        self.watched.pop(control, None)

    def settle(self, control: _T) -> None:
        """It is being pressed anew, so it has been up."""
        if self.watched.pop(control, None) is not None:
            self._release(control)

    def poll(self) -> None:
        """Once a frame. A release waits for the next poll, since the real one may be in the system's queue."""
        for control, was_up in list(self.watched.items()):
            if was_up:
                self.settle(control)
            elif control in self.watched:
                self.watched[control] = not self._is_down(control)


class Stamps:
    """When the event that is being dispatched happened, on `time.perf_counter`'s scale. None if nobody can say."""

    def __init__(self) -> None:
        self.current: float | None = None

    def time_handlers(self, window: Any, kinds: Collection[int], read: Callable[..., float | None]) -> None:
        """`read` is given each native event of these kinds, and returns its time."""
        wrap_native(window, kinds, functools.partial(self._timed, read))

    def _timed(self, read: Callable[..., float | None], handler: Callable[..., object], *event: object) -> object:
        outer, self.current = self.current, read(*event)
        try:
            return handler(*event)
        finally:
            self.current = outer


def symbol_of(key: Key) -> int | None:
    """On an American keyboard."""
    return next((symbol for symbol, each in _BY_SYMBOL.items() if each is key), None)


def from_age(seconds: float) -> float | None:
    return time.perf_counter() - max(seconds, 0.0) if -1 < seconds < _OLDEST_STAMP else None


def from_milliseconds(stamp: int, now: int) -> float | None:
    """Both wrap round at 32 bits, after 49 days."""
    return from_age(((now - stamp + 2**31) % 2**32 - 2**31) / 1000)


def as_label(char: str) -> str | None:
    if not char.strip() or not char.isprintable():
        return None
    return char.upper() if len(char.upper()) == len(char) else char


def _within(value: float, size: int) -> float:
    return max(0, min(value, size - 1))


def _follow(window: Any, method: str, before: Callable[[], None], after: Callable[..., None]) -> None:
    def followed(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        before()
        result = original(*args, **kwargs)
        after(*args, **kwargs)
        return result

    if getattr(window, method, None):  # a headless window has no cursor to move
        wrap(window, method, followed)
