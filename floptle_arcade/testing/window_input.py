"""Turns a Playtest's keys and mouse into the window's own events, as its system would send them."""

from __future__ import annotations

from pyglet.window import key as symbols

from floptle_arcade.devices.base import BUTTONS, symbol_of
from floptle_arcade.devices.hook import WindowHook
from floptle_arcade.events.typed import calls_for
from floptle_arcade.events.types import Calls, Event, FocusLost, KeyEdge, MouseEdge, MouseMove, Relayed, Scroll
from floptle_arcade.maps.keys import EITHER_SIDE, SYMBOLS, Key

_MODIFIERS = {
    Key.SHIFT: symbols.MOD_SHIFT,
    Key.CONTROL: symbols.MOD_CTRL,
    Key.ALT: symbols.MOD_ALT,
    Key.SUPER: symbols.MOD_WINDOWS,
}
_BUTTON_BITS = {button: bit for bit, button in BUTTONS.items()}
_KEYS_BY_LETTER = {letter.lower(): key for key, letter in SYMBOLS.items()} | {" ": Key.SPACE}
_OTHER_CALLS: dict[Key, Calls] = {
    **dict.fromkeys((Key.ENTER, Key.NUMPAD_ENTER), (("on_text", "\r"),)),
    Key("ArrowUp"): (("on_text_motion", symbols.MOTION_UP),),
    Key("ArrowDown"): (("on_text_motion", symbols.MOTION_DOWN),),
}


class WindowInput:
    def __init__(self, hook: WindowHook) -> None:
        self._hook, self._window = hook, hook.window
        self._keys: set[Key] = set()
        self._buttons = 0
        self._place = self._window.width // 2, self._window.height // 2
        self._has_focus = True

    def put(self, event: Event) -> None:
        if self._has_focus == isinstance(event, FocusLost):
            self._has_focus, self._keys, self._buttons = not self._has_focus, set(), 0
            self._hook.regain_focus() if self._has_focus else self._send("on_deactivate")
        match event:
            case KeyEdge(key, down) if down != (key in self._keys):
                self._key(key, down, self._calls_for(key) if down else ())
            case Relayed(calls):
                self._type(calls[0][1])
            case MouseEdge(button, down) if down != bool(self._buttons & _BUTTON_BITS[button]):
                self._buttons ^= _BUTTON_BITS[button]
                name = "on_mouse_press" if down else "on_mouse_release"
                self._send(name, *self._place, _BUTTON_BITS[button], self._modifiers())
            case MouseMove():
                self._move(event)
            case Scroll(dx, dy):
                self._send("on_mouse_scroll", *self._place, *self._hook.mouse.wheel(dx, dy))  # which undoes itself
            case KeyEdge() | MouseEdge() | FocusLost():
                pass
            case _:
                self._hook.put(event)

    def _send(self, *call: object) -> None:
        if not self._window.closed:
            self._window.dispatch_event(*call)

    def _modifiers(self) -> int:
        return sum(bit for key, bit in _MODIFIERS.items() if self._keys.intersection(EITHER_SIDE[key]))

    def _calls_for(self, key: Key) -> Calls:
        calls = _OTHER_CALLS.get(key) or calls_for(key, self._keys)
        if calls[0][0] == "on_text":
            return calls if calls[0][1] and not self._modifiers() & ~symbols.MOD_SHIFT else ()
        return (("on_text_motion_select", calls[0][1]),) if self._modifiers() & symbols.MOD_SHIFT else calls

    def _key(self, key: Key, down: bool, text: Calls, shift: int = 0) -> None:
        symbol, modifiers = symbol_of(key), self._modifiers() | shift
        self._keys.add(key) if down else self._keys.discard(key)

        def send() -> None:
            if symbol is not None:
                self._send("on_key_press" if down else "on_key_release", symbol, modifiers)
            for call in text:
                self._send(*call)

        self._hook.keyboard.around_native(key, down, send)

    def _type(self, letter: str) -> None:
        key = Key.ENTER if letter in "\r\n" else _KEYS_BY_LETTER.get(letter.lower()) if letter.isascii() else None
        if key is None or key in self._keys:
            self._send("on_text", letter)
        else:
            shift = symbols.MOD_SHIFT * letter.isupper()
            self._key(key, True, _OTHER_CALLS.get(key, (("on_text", letter),)), shift)
            self._key(key, False, (), shift)

    def _move(self, event: MouseMove) -> None:
        (x, y), (dx, dy) = self._place, event[:2]
        if event.place:
            self._place = round(event.place[0]), round(event.place[1])
            dx, dy = self._place[0] - x, self._place[1] - y
        elif not self._hook.mouse.is_exclusive():
            self._place = round(x + dx), round(y + dy)
        if self._buttons:
            self._send("on_mouse_drag", *self._place, dx, dy, self._buttons, self._modifiers())
        else:
            self._send("on_mouse_motion", *self._place, dx, dy)
