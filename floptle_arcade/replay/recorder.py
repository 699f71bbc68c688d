"""Records one window, as the observer of its loop.

It writes down only what comes from outside. Whatever happens while a step is being carried out follows from that step
on a replay, and is left out. Events are the exception: a replay drops every live one, so each is written down.
"""

from __future__ import annotations

import atexit
import contextlib
import itertools
import math
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import platformdirs

from floptle_arcade.devices import clock
from floptle_arcade.devices.hook import WindowHook, WindowObserver
from floptle_arcade.events.types import Call, Calls, Event, KeyEdge, Relayed, Taken
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.maps.keys import Key, types_text
from floptle_arcade.rebinding.profiles import file_name
from floptle_arcade.replay import steps
from floptle_arcade.replay.file import RecordingWriter, Unsettled, check_output
from floptle_arcade.replay.steps import Step, checksum_of, profiles_of, random_state

_SILENT_SYMBOLS = range(0xFF00, 0x10000)  # Enter, the arrows, Shift and the like
_NUMBER_PAD = range(0xFF95, 0xFFBA)

_FLUSH_SECONDS = 0.75
_MOST_WAITING = 20_000  # steps, in a game that runs faster than real time
_KEPT_RUNS = 5
_TYPED_EVENTS = (KeyEdge, Relayed, Taken)
_TYPED_CALLS = ("on_key_press", "on_key_release", "on_text")
_STAMPED, _FRAME, _DRAW = steps.Stamped(), steps.Frame(), steps.Draw()


class Recorder(WindowObserver):
    def __init__(self, path: Path, seed: int | None = None, keeps_text: bool = False) -> None:
        check_output(path)
        self.path, self.ticks = path, 0
        self.writer: RecordingWriter | None = None  # until a window has an InputSystem
        self._seed, self._typing_filter = seed, None if keeps_text else _TypingFilter()
        self._depth = 0  # how many steps are being carried out
        self._has_begun = False
        self._size, self._real_dt = (0, 0), 0.0
        self._pads: dict[str, str] = {}  # a real id may hold a serial number
        self._unsettled: dict[int, tuple[Event, bool, Unsettled]] = {}
        self._closed = threading.Event()

    def defaults(self, given: InputMap) -> InputMap:
        if self.writer is None:
            self.writer = RecordingWriter(self.path, self._seed)
            self._add = self.writer.add
            # A thread, so that the press on which a game hangs is still written.
            threading.Thread(target=self._keep_flushing, name="floptle-arcade recording", daemon=True).start()
            atexit.register(self.close)
        self._add(steps.Defaults(given.dumps()))
        return given

    def attaching(self, hook: WindowHook) -> None:
        self._hook, self._window = hook, hook.window
        clock.wrap_updates(hook.window, self._on_clock)
        self._note_size()
        clock.watch_scheduled(self._on_scheduled)

    def attached(self) -> None:
        self._add(random_state())
        self._add(steps.Attached())

    def profile_folder(self, folder: Path, is_chosen: bool) -> Path:
        for step in profiles_of(folder):
            self._add(step)
        return folder

    def save_recording(self, path: Path) -> bool:
        check_output(path)
        if self.writer and path.resolve() != self.path.resolve():
            self.writer.copy_to(path)
        return True

    def close(self) -> None:
        if self.writer and not self._closed.is_set():
            self._closed.set()
            atexit.unregister(self.close)
            for event, *_ in list(self._unsettled.values()):
                self._settle(event, typing=True)
            self.writer.close()
            self._add = lambda step: None

    def _keep_flushing(self) -> None:
        while not self._closed.wait(_FLUSH_SECONDS) and self.writer:
            self.writer.flush()

    def _run(self, step: Step | None, action: Callable[..., Any], *arguments: object) -> Any:
        if step is not None and not self._depth:
            if not self._has_begun:
                self._begin()
            self._add(step)
        self._depth += 1
        try:
            return action(*arguments)
        finally:
            self._depth -= 1

    def _begin(self) -> None:
        """The game has set itself up."""
        self._has_begun = True
        self._add(steps.MapInUse(self._hook.system.map.dumps()))
        self._add(random_state())

    def _note_size(self) -> None:
        if (size := self._window.get_size()) != self._size:
            self._size = size
            self._add(steps.Size(*size))

    def put(self, proceed: Callable[[Event, float | None], None], event: Event, time: float | None = None) -> None:
        stamped = time is not None
        if self._typing_filter and isinstance(event, _TYPED_EVENTS):
            self._add(place := Unsettled())
            self._unsettled[id(event)] = (event, stamped, place)
            if getattr(event, "calls", None) is None:  # or else who gets it is known only once it is delivered
                self._settle(event, isinstance(event, Taken) and self._hook.relay.is_typing())
        else:
            for step in self._steps_for([event], stamped):
                self._add(step)
        self._run(None, proceed, event, time)

    def deliver(self, proceed: Callable[[Event], bool], event: Event) -> bool:
        if id(event) in self._unsettled:
            self._settle(event, self._hook.relay.is_typing())
        return proceed(event)

    def _settle(self, event: Event, typing: bool) -> None:
        assert self._typing_filter is not None
        _, stamped, place = self._unsettled.pop(id(event))
        place.steps = self._steps_for(self._typing_filter.event(event, typing), stamped)

    def _steps_for(self, kept: list[Event], stamped: bool) -> list[Step]:
        written: list[Step] = []
        for event in kept or [Relayed(())] * stamped:  # an Advance counts the stamped ones
            if pad := getattr(event, "pad", ""):
                event = event._replace(pad=self._pads.setdefault(pad, f"pad {len(self._pads) + 1}"))  # type: ignore[call-arg]
            written += [_STAMPED, event] if stamped else [event]
        return written

    def advance(self, proceed: Callable[[float], None], until: float = math.inf) -> None:
        timed = self._hook.queue.timed
        due = sum(1 for _ in itertools.takewhile(lambda each: each[1] <= until, timed))
        self._run(steps.Advance(len(timed) - due), proceed, until)

    def offer(self, proceed: Callable[..., object], *call: Any) -> object:
        if self._depth or call[0] not in steps.CALLS:
            return proceed(*call)
        calls: Calls = (call,)
        if call[0] == "on_resize":
            self._note_size()
        elif self._typing_filter and call[0] in _TYPED_CALLS:
            calls = self._typing_filter.calls(calls, self._hook.relay.is_typing())
        return self._run(steps.Offer(calls) if calls else None, proceed, *call)

    def _on_scheduled(self, name: clock.ScheduledName, call: Callable[[float], object], dt: float) -> None:
        self._run(steps.Scheduled(*name, dt := round(dt, 6)), call, dt)

    def _on_clock(self, proceed: Callable[[float], None], dt: float) -> None:
        """Whole microseconds take a third of the room."""
        self._real_dt = dt = round(dt, 6)
        self._note_size()
        self._run(steps.Clock(dt), int)
        if self.writer and len(self.writer.waiting) > _MOST_WAITING:
            self.writer.flush()
        proceed(dt)

    def tick(self, proceed: Callable[[float], None], dt: float) -> None:
        self.ticks += 1
        self._run(steps.Tick(dt), proceed, dt)
        if state := self._hook.system.checksum:
            self._add(checksum_of(self._run(None, state)))

    def frame(self, proceed: Callable[[float, float, bool], None], dt: float, real_dt: float, stopped: bool) -> None:
        is_plain = dt == real_dt == self._real_dt and not stopped
        self._run(_FRAME if is_plain else steps.OddFrame(dt, real_dt, stopped), proceed, dt, real_dt, stopped)

    def draw(self, proceed: Callable[[], None]) -> None:
        self._run(_DRAW, proceed)


def new_log(game: str) -> Path:
    """A place for this run's recording. Those of the last few runs stay, since a player restarts after a crash."""
    folder = platformdirs.user_log_path(file_name(game), appauthor=False, ensure_exists=True)
    for old in sorted(folder.glob("run-*.rec"))[: 1 - _KEPT_RUNS]:
        with contextlib.suppress(OSError):  # another running game has it open
            old.unlink()
    return folder / f"run-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.rec"


class _TypingFilter:
    """Keeps what is typed into a text field out of a recording: the text, and the keys that typed it."""

    def __init__(self) -> None:
        self._hidden_keys: set[Key] = set()
        self._shown_symbols: set[int] = set()
        self._hidden_symbols: set[int] = set()

    def event(self, event: Event, typing: bool) -> list[Event]:
        if isinstance(event, Relayed):
            return [event._replace(calls=calls)] if (calls := self.calls(event.calls, typing)) else []
        if isinstance(event, Taken) and isinstance(event.control, Key) and typing and types_text(event.control):
            self._hidden_keys.add(event.control)
            return []
        if not isinstance(event, KeyEdge):
            return [event]
        calls = self.calls(event.calls or (), typing)
        if event.down and typing and types_text(event.key):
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
