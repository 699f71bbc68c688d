"""The keyboard through pyglet's public events. They follow the layout, so each system's subclass does better."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from pyglet.window import key as symbols

from floptle_arcade.devices.relay import Relay
from floptle_arcade.events.types import Call, Event, KeyEdge, Relayed, Taken
from floptle_arcade.maps.keys import SYMBOLS, Key

# Releases that the system may never send, found by asking it what is still down.


T = TypeVar("T")


class LostReleases(Generic[T]):
    def __init__(self, is_down: Callable[[T], bool], release: Callable[[T], None]) -> None:
        self._is_down, self._release = is_down, release
        self.watched: dict[T, bool] = {}  # each held key or button, and whether it was up at the last poll

    def watch(self, held: Iterable[T]) -> None:
        self.watched = dict.fromkeys(held, False) | self.watched

    def forget(self, control: T) -> None:
        """Its release has come after all."""
        self.watched.pop(control, None)

    def settle(self, control: T) -> None:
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


_NAMES = {
    "LSHIFT": Key.SHIFT_LEFT, "RSHIFT": Key.SHIFT_RIGHT, "LCTRL": Key.CONTROL_LEFT, "RCTRL": Key.CONTROL_RIGHT,
    "LALT": Key.ALT_LEFT, "RALT": Key.ALT_RIGHT, "LOPTION": Key.ALT_LEFT, "ROPTION": Key.ALT_RIGHT,
    "LWINDOWS": Key.SUPER_LEFT, "RWINDOWS": Key.SUPER_RIGHT, "LCOMMAND": Key.SUPER_LEFT, "RCOMMAND": Key.SUPER_RIGHT,
    "PRINT": Key.PRINT_SCREEN, "MENU": Key.CONTEXT_MENU,
    **{key.value.upper().replace("ARROW", "").replace("NUMPAD", "NUM_"): key for key in Key},
}  # fmt: skip
_BY_SYMBOL = {getattr(symbols, name): key for name, key in _NAMES.items() if hasattr(symbols, name)}
_BY_SYMBOL |= {ord(char.lower()): key for key, char in SYMBOLS.items()}
# With Shift, a key's release can carry another symbol than its press.
_BY_SYMBOL |= {
    ord(shifted): _BY_SYMBOL[ord(plain)]
    for shifted, plain in zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True)
}


class Keyboard:
    def __init__(self, window: Any, put: Callable[[Event], None]) -> None:
        self.window = window
        self._put = put
        self.down: set[Key] = set()  # including presses that reached no action, so that their repeats do not either
        self.relay: Relay | None = None
        self.lost: LostReleases[Any] = LostReleases(self._is_down, self._release)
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

    def around_native(self, key: Key | None, down: bool, handler: Callable[[], T]) -> T:
        """Let pyglet handle a native event first, then feed its physical key, if it has one."""
        relay, self._in_native_event, self._taken = self.relay, True, False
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


def as_label(char: str) -> str | None:
    if not char.strip() or not char.isprintable():
        return None
    return char.upper() if len(char.upper()) == len(char) else char
