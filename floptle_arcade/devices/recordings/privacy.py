"""Keeps what is typed into a text field out of a recording: the text, and the keys that typed it."""

from __future__ import annotations

from floptle_arcade.intake.events import Call, Calls, Event, KeyEdge, Relayed, Taken
from floptle_arcade.maps.keys import SYMBOLS, Key

_SILENT_SYMBOLS = range(0xFF00, 0x10000)  # Enter, the arrows, Shift and the like
_NUMBER_PAD = range(0xFF95, 0xFFBA)


class Privacy:
    def __init__(self) -> None:
        self._hidden_keys: set[Key] = set()
        self._shown_symbols: set[int] = set()
        self._hidden_symbols: set[int] = set()

    def event(self, event: Event, typing: bool) -> list[Event]:
        if isinstance(event, Relayed):
            return [event._replace(calls=calls)] if (calls := self.calls(event.calls, typing)) else []
        if isinstance(event, Taken) and isinstance(event.control, Key) and typing and _types(event.control):
            self._hidden_keys.add(event.control)
            return []
        if not isinstance(event, KeyEdge):
            return [event]
        calls = self.calls(event.calls or (), typing)
        if event.down and typing and _types(event.key):
            self._hidden_keys.add(event.key)
        elif event.key in self._hidden_keys and not event.down:
            self._hidden_keys.remove(event.key)
        else:
            self._hidden_keys.discard(event.key)
            return [event if event.calls is None else event._replace(calls=calls)]
        return [Relayed(calls)] if calls else []

    def calls(self, calls: Calls, typing: bool) -> Calls:
        return tuple(kept for call in calls if (kept := self._call(call, typing)))

    def _call(self, call: Call, typing: bool) -> Call | None:
        if call[0] == "on_text" and typing:
            return "on_text", "".join("*" if char.isprintable() else char for char in call[1])
        if call[0] not in ("on_key_press", "on_key_release") or (
            call[1] in _SILENT_SYMBOLS and call[1] not in _NUMBER_PAD
        ):
            return call
        if call[0] == "on_key_press" and not typing:
            self._shown_symbols.add(call[1])
        elif call[0] == "on_key_release" and call[1] in self._shown_symbols:
            self._shown_symbols.remove(call[1])
        elif typing or self._hidden_keys or call[1] in self._hidden_symbols:
            (self._hidden_symbols.add if call[0] == "on_key_press" else self._hidden_symbols.discard)(call[1])
            return None
        return call


def _types(key: Key) -> bool:
    return (
        key in SYMBOLS or key is Key.SPACE or (key.value.startswith(("Numpad", "Intl")) and key.value != "NumpadEnter")
    )
