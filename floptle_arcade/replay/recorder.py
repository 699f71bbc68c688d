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
import sys
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import platformdirs
import pyglet

from floptle_arcade.devices import clock
from floptle_arcade.devices.gui import managers_of
from floptle_arcade.devices.hook import WindowHook, WindowObserver
from floptle_arcade.devices.overrides import followed_by
from floptle_arcade.events.types import Calls, Event, Relayed
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.rebinding.profiles import file_name
from floptle_arcade.replay import program, steps, wall_clock
from floptle_arcade.replay.drift import StateSum
from floptle_arcade.replay.file import Header, RecordingWriter, Unsettled, check_output
from floptle_arcade.replay.machine import Machine, screen_of
from floptle_arcade.replay.playback import Playback
from floptle_arcade.replay.privacy import POINTED_EVENTS, TYPED_EVENTS, Privacy
from floptle_arcade.replay.readings import RecordedReadings
from floptle_arcade.replay.steps import Step, checksum_of, profiles_of, random_state

_FLUSH_SECONDS = 0.75
_MOST_WAITING = 20_000  # steps, in a game that runs faster than real time
_KEPT_RUNS = 5
_LOOKS_ROUND_EVERY = 30  # frames
_STAMPED, _FRAME, _DRAW = steps.Stamped(), steps.Frame(), steps.Draw()
_new = tuple.__new__  # twice as quick as a NamedTuple's own


class Recorder(WindowObserver):
    """Whoever makes it gives its `readings` to a Machine."""

    def __init__(
        self,
        path: Path,
        seed: int | None = None,
        keeps_text: bool = False,
        arguments: Sequence[str] | None = None,
        readings: RecordedReadings | None = None,
    ) -> None:
        check_output(path)
        self.path, self.ticks = path, 0
        self.writer: RecordingWriter | None = None  # until a window has an InputSystem
        self.readings = readings or RecordedReadings(wall_clock.real_clocks())
        self.left_out: set[str] = set()
        summed = None if arguments is None else program.sum_of(arguments)
        self._header = Header(seed, program.hash_seed(), summed, tuple(self.readings.values.items()))
        self._early: list[Step] = []  # what the game reads before it has a window
        self._add: Callable[[Any], None] = self._early.append
        self.readings.add = self._add
        self._keeps_text = keeps_text
        self._privacy: Privacy | None = None
        self._state: StateSum | None = None
        self._undo = contextlib.ExitStack()
        self._other_windows = set(map(id, pyglet.app.windows))
        self._depth = 0  # how many steps are being carried out
        self._has_begun = self._needs_window = self._is_resized = False
        self._has_ticked, self._frames = True, 0
        self._size, self._real_dt, self._tick = (0, 0), 0.0, steps.Tick(0)
        self._pads: dict[str, str] = {}  # a real id may hold a serial number
        self._unsettled: dict[int, tuple[Event, bool, Unsettled, int]] = {}
        self._closed = threading.Event()

    def defaults(self, given: InputMap) -> InputMap:
        if self.writer is None:
            self._open()
        self._add(steps.Defaults(given.dumps()))
        return given

    def go_on_from(self, playback: Playback) -> None:
        """In place of `defaults`, for a game that has been replayed to here."""
        self._header, self._state, self.ticks = playback.reader.header, playback.state, playback.ticks
        self._early += (step for step in playback.reader.steps() if not isinstance(step, steps.Ended))
        self._has_ticked = playback.has_ticked
        self._open()

    def _open(self) -> None:
        self.writer = RecordingWriter(self.path, self._header)
        self.writer.waiting.extend(self._early)
        self._early.clear()
        self._add = self.readings.add = self.writer.add
        # A thread, so that the press on which a game hangs is still written.
        threading.Thread(target=self._keep_flushing, name="floptle-arcade recording", daemon=True).start()
        atexit.register(self.close)

    def attaching(self, hook: WindowHook) -> None:
        self.hook, self._window = hook, hook.window
        self._privacy = None if self._keeps_text else Privacy(hook)
        self._state = self._state or StateSum(hook.loop, self._header.seed is not None)
        self._undo.callback(clock.wrap_updates(hook.window, self._on_clock))
        self._note_size()
        clock.watch_scheduled(self._on_scheduled)
        pyglet.app.event_loop.push_handlers(on_exit=self.end)
        self._undo.callback(pyglet.app.event_loop.remove_handler, "on_exit", self.end)

    def attached(self) -> None:
        self.note_random()
        self._add(steps.Attached())

    def note_random(self) -> None:
        """Something other than the game has set or used it."""
        self._add(random_state())

    def note_crash(self) -> None:
        self._add(steps.Crashed())

    def end(self) -> None:
        """The game's loop is over."""
        if self._has_begun:
            self._check(is_last=True)
            self._look_round()
            self._add(steps.Ended())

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
                self._settle(event, in_doubt=True)
            self.writer.close()
            self._add = self.readings.add = lambda step: None
            self._undo.close()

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
        self._add(steps.MapInUse(self.hook.system.map.dumps()))
        self.note_random()
        self._first_view = getattr(self._window, "current_view", None)
        self._look_round()

    def _check(self, is_last: bool = False) -> None:
        assert self._state is not None
        if not self._has_begun:
            self._begin()
        for check in self._state.changes(is_last):
            self._add(check)
        if self._first_view is not self._state.view:
            self._need_window("view")

    def _look_round(self) -> None:
        """For what a replay must be told of."""
        self._note_size()
        if managers_of(self._window):
            self._need_window("gui")
        if any(each is not self._window and id(each) not in self._other_windows for each in pyglet.app.windows):
            self._leave_out("window")

    def _need_window(self, why: str) -> None:
        if not self._needs_window:
            self._needs_window = True
            self._add(steps.NeedsWindow(why))

    def _leave_out(self, what: str) -> None:
        if what not in self.left_out and self._state:
            self.left_out.add(what)
            self._state.keeps_numbers = "text" not in self.left_out
            self._add(steps.LeftOut(what))

    def _note_size(self) -> None:
        self._is_resized = False
        if (size := self._window.get_size()) != self._size:
            self._size = size
            self._add(steps.Size(*size))

    def put(self, proceed: Callable[[Event, float | None], None], event: Event, time: float | None = None) -> None:
        stamped = time is not None
        is_pointed = self.hook.queue.in_order and isinstance(event, POINTED_EVENTS)
        if self._privacy and (is_pointed or isinstance(event, TYPED_EVENTS)):
            self._add(place := Unsettled())
            self._unsettled[id(event)] = (event, stamped, place, self.hook.engine.frame.passes)
            if not is_pointed and getattr(event, "calls", None) is None:  # or else who gets it is not yet known
                self._settle(event)
        else:
            for step in self._steps_for([event], stamped):
                self._add(step)
        self._run(None, proceed, event, time)

    def deliver(self, proceed: Callable[[Event], bool], event: Event) -> bool:
        if id(event) in self._unsettled:
            self._settle(event)
        return proceed(event)

    def _settle(self, event: Event, in_doubt: bool = False) -> None:
        assert self._privacy is not None
        _, stamped, place, frame = self._unsettled.pop(id(event))
        kept = self._privacy.kept(event, in_doubt)
        if frame < self.hook.engine.frame.passes and frame <= self._privacy.last_spelled_in:
            for step in self._steps_for(kept, False):  # it waited behind presses that a replay will not have
                self._add(step)
            kept = []
        place.steps = self._steps_for(kept, stamped)
        if self._privacy.has_left_out:
            self._leave_out("text")

    def spelled(self, player: int, what: str) -> None:
        if self._privacy:
            self._add(steps.Spelling(player, what))

    def _steps_for(self, kept: list[Event], stamped: bool) -> list[Step]:
        written: list[Step] = []
        for event in kept or [Relayed(())] * stamped:  # an Advance counts the stamped ones
            if pad := getattr(event, "pad", ""):
                event = event._replace(pad=self._pads.setdefault(pad, f"pad {len(self._pads) + 1}"))  # type: ignore[call-arg]
            written += [_STAMPED, event] if stamped else [event]
        return written

    def advance(self, proceed: Callable[[float], None], until: float = math.inf) -> None:
        timed = self.hook.queue.timed
        due = sum(1 for _ in itertools.takewhile(lambda each: each[1] <= until, timed))
        self._run(steps.Advance(len(timed) - due), proceed, until)

    def offer(self, proceed: Callable[..., object], *call: Any) -> object:
        if self._depth or call[0] not in steps.CALLS:
            if call[0] == "on_resize":
                self._is_resized = True
            return proceed(*call)
        calls: Calls = (call,)
        if call[0] == "on_resize":
            self._note_size()
        elif self._privacy:
            calls = self._privacy.offered(call)
            if self._privacy.has_left_out:
                self._leave_out("text")
        return self._run(steps.Offer(calls) if calls else None, proceed, *call)

    def _on_scheduled(self, name: clock.ScheduledName, call: Callable[[float], object], dt: float) -> None:
        self._run(steps.Scheduled(*name, dt := round(dt, 6)), call, dt)

    def _on_clock(self, proceed: Callable[[float], None], dt: float) -> None:
        """Whole microseconds take a third of the room."""
        self._real_dt = dt = round(dt * 1e6) / 1e6
        if self._is_resized:
            self._note_size()
        if not self._depth:
            self._start_frame(dt)
        proceed(dt)

    def _start_frame(self, dt: float) -> None:
        if not self._has_begun:
            self._begin()
        if not self._has_ticked:
            self._check()
        self._add(_new(steps.Clock, (dt,)))
        self._has_ticked, self._frames = False, self._frames + 1
        self.readings.next_frame()
        if self._frames % _LOOKS_ROUND_EVERY == 0:
            self._look_round()
            if self.writer and len(self.writer.waiting) > _MOST_WAITING:
                self.writer.flush()

    def tick(self, proceed: Callable[[float], None], dt: float) -> None:
        if not self._depth:
            self._check()
            self.ticks, self._has_ticked = self.ticks + 1, True
        if dt != self._tick.dt:
            self._tick = steps.Tick(dt)
        self._run(self._tick, proceed, dt)
        if state := self.hook.system.checksum:
            self._add(checksum_of(self._run(None, state)))

    def frame(self, proceed: Callable[[float, float, bool], None], dt: float, real_dt: float, stopped: bool) -> None:
        real_dt = (self._real_dt or real_dt) if stopped else real_dt  # or else it is not a Playtest's made-up time
        is_plain = dt == real_dt == self._real_dt and not stopped
        self._run(_FRAME if is_plain else steps.OddFrame(dt, real_dt, stopped), proceed, dt, real_dt, stopped)

    def draw(self, proceed: Callable[[], None]) -> None:
        self._run(_DRAW, proceed)


class GameRecorder(Recorder):
    """For `record=`, which begins once the game has its window."""

    def __init__(self, path: Path, window: Any, keeps_text: bool) -> None:
        readings = RecordedReadings(wall_clock.real_clocks() | screen_of(window))
        super().__init__(path, None, keeps_text, sys.argv[1:], readings)

    def attaching(self, hook: WindowHook) -> None:
        super().attaching(hook)
        machine = Machine(self.readings)
        self._undo.callback(machine.close)
        self._undo.enter_context(followed_by(hook.window, "close", machine.close))


def new_log(game: str) -> Path:
    """A place for this run's recording. Those of the last few runs stay, since a player restarts after a crash."""
    folder = platformdirs.user_log_path(file_name(game), appauthor=False, ensure_exists=True)
    for old in sorted(folder.glob("run-*.rec"))[: 1 - _KEPT_RUNS]:
        with contextlib.suppress(OSError):  # another running game has it open
            old.unlink()
    return folder / f"run-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.rec"
