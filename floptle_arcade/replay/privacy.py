"""Keeps typing out of a recording: the text, the keys that typed it, and a pad's way to each letter."""

from __future__ import annotations

from floptle_arcade.devices.hook import WindowHook
from floptle_arcade.events.typed import is_letter
from floptle_arcade.events.types import (
    Call,
    Calls,
    Event,
    KeyEdge,
    MouseEdge,
    MouseMove,
    PadEdge,
    PadMove,
    Relayed,
    Taken,
)
from floptle_arcade.maps.keys import Key, types_text
from floptle_arcade.replay.steps import CALLS

TYPED_EVENTS = (KeyEdge, Relayed, Taken)
POINTED_EVENTS = (PadEdge, PadMove, MouseEdge, MouseMove)  # which may spell on a keyboard on the screen

_SILENT_SYMBOLS = range(0xFF00, 0x10000)  # Enter, the arrows, Shift and the like
_NUMBER_PAD = range(0xFF95, 0xFFBA)


class Privacy:
    def __init__(self, hook: WindowHook) -> None:
        self.has_left_out = False
        self.last_spelled_in = -1  # the frame
        self._hook, self._stage = hook, hook.queue.delivery.stage
        self._was_typing: bool | None = None  # as the handlers were offered a key, which may have shut their field
        self._hidden_keys: set[Key] = set()
        self._hidden_controls: set[object] = set()
        self._shown_symbols: set[int] = set()
        self._hidden_symbols: set[int] = set()

    def offered(self, call: Call) -> Calls:
        """What is kept of one that the handlers are about to hear."""
        typing = call[0].startswith(("on_key", "on_text")) and self._hook.relay.wants_text()
        if call[0] == "on_key_press":
            self._was_typing = typing
        return self._calls((call,), typing)

    def kept(self, event: Event, in_doubt: bool = False) -> list[Event]:
        """What is kept of one that is being delivered."""
        if isinstance(event, POINTED_EVENTS) or (isinstance(event, Taken) and event.pad):
            return self._pointed(event)
        was_typing, self._was_typing = self._was_typing, None
        if was_typing is None or getattr(event, "calls", None) is not None:
            was_typing = self._hook.relay.wants_text()
        return self._typed(event, was_typing or in_doubt)

    def _typed(self, event: Event, typing: bool) -> list[Event]:
        if isinstance(event, Relayed):
            return [event._replace(calls=calls)] if (calls := self._calls(event.calls, typing)) else []
        if isinstance(event, Taken) and isinstance(event.control, Key) and typing and types_text(event.control):
            self._hidden_keys.add(event.control)
            return self._leave_out()
        if not isinstance(event, KeyEdge):
            return [event]
        calls = self._calls(event.calls or (), typing)
        if event.down and typing and types_text(event.key):
            self._hidden_keys.add(event.key)
        elif event.key in self._hidden_keys and not event.down:
            self._hidden_keys.remove(event.key)
        else:
            self._hidden_keys.discard(event.key)
            return [event if event.calls is None else event._replace(calls=calls)]
        return self._leave_out(*[Relayed(calls)] * bool(calls))

    def _pointed(self, event: PadEdge | PadMove | MouseEdge | MouseMove | Taken) -> list[Event]:
        control = event[:2] if isinstance(event, PadEdge | PadMove) else event[0]
        if isinstance(event, PadEdge | MouseEdge) and not event.down:
            is_hidden = control in self._hidden_controls
        else:
            is_hidden = self._is_spelling(getattr(event, "pad", None))
        is_first = control not in self._hidden_controls
        if is_hidden and (isinstance(event, PadMove) or getattr(event, "down", False)):
            self._hidden_controls.add(control)
        else:
            self._hidden_controls.discard(control)
        if not is_hidden:
            return [event]
        self.last_spelled_in = self._hook.engine.frame.passes
        return self._leave_out(*[event._replace(value=0.0)] if is_first and isinstance(event, PadMove) else [])

    def _is_spelling(self, pad: str | None = None) -> bool:
        """Is there a keyboard on the screen: for this pad's player, or else for anyone?"""
        if not (self._stage.widgets and (keyboards := self._stage.widgets.keyboards())):
            return False
        hub = self._hook.engine.hub
        return pad not in hub.pads.connected or hub.player_of(hub.pads.connected[pad].slot) in (None, *keyboards)

    def _leave_out(self, *instead: Event) -> list[Event]:
        self.has_left_out = True
        return list(instead)

    def _calls(self, calls: Calls, typing: bool) -> Calls:
        kept = tuple(each for call in calls if (each := self._call(call, typing)))
        self.has_left_out |= kept != calls
        return kept

    def _call(self, call: Call, typing: bool) -> Call | None:
        if call[0] == "on_text" and typing:
            return "on_text", "".join("*" if is_letter(char) else char for char in call[1])
        if call[0] not in ("on_key_press", "on_key_release"):
            points = call[0].startswith("on_mouse") or CALLS.get(call[0], ()) is None
            return None if points and self._is_spelling() else call
        if call[1] in _SILENT_SYMBOLS and call[1] not in _NUMBER_PAD:
            return call
        if call[0] == "on_key_press" and not typing:
            self._shown_symbols.add(call[1])
        elif call[0] == "on_key_release" and call[1] in self._shown_symbols:
            self._shown_symbols.remove(call[1])
        elif typing or self._hidden_keys or call[1] in self._hidden_symbols:
            (self._hidden_symbols.add if call[0] == "on_key_press" else self._hidden_symbols.discard)(call[1])
            return None
        return call
