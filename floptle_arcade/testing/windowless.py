"""What a Playtest with no window runs: one tree of nodes, in a loop that it clocks itself or by a recording."""

from __future__ import annotations

import contextlib
import functools
import math
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from floptle_arcade.errors import log
from floptle_arcade.events.loop import Loop, latest_playtest
from floptle_arcade.events.types import Event
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.nodes.tree.root import HeadlessView, runner_of
from floptle_arcade.replay import steps, wall_clock
from floptle_arcade.replay.drift import has_nodes
from floptle_arcade.replay.event_log import EventLog
from floptle_arcade.replay.playback import Playback
from floptle_arcade.system import InputSystem

T = TypeVar("T")

NEEDS_A_WINDOW = 'Start the whole game with Playtest.launch("game.py"), or give yours to Playtest(window=window).'
_REASONS = {"view": "changes View", "gui": "uses arcade.gui"}


class PlaytestView(HeadlessView):
    """Stands in for the InputView in a Playtest: it has `paused`, `children` and `tick_inputs`."""

    def __init__(self, system: InputSystem, size: tuple[int, int]) -> None:
        self._node_log = EventLog(system.map, size)
        self._node_run_in(Loop(system, self._node_log.size, self._node_log))

    @functools.cached_property
    def window(self) -> Any:
        """There is none, so this raises AttributeError."""
        raise AttributeError(f"This Playtest has no window. {NEEDS_A_WINDOW}")


class Windowless:
    has_quit = False

    def __init__(self, input_map: InputMap, fps: float, tick_rate: float, size: tuple[int, int]) -> None:
        self.system = InputSystem(input_map)
        self.view = PlaytestView(self.system, size)
        self.loop = runner_of(self.view).loop
        self.ticks = self.frames = 0
        self.fps, self._tick_rate = fps, tick_rate
        self.playback: Playback | None = None  # until its end
        self._recording: Path | None = None
        self._weak_loop = latest_playtest.loop = weakref.ref(self.loop)
        self._spare_ticks = 0.0  # those of a recording, beyond what its frames would have had here
        self._log = self.view._node_log  # noqa: SLF001

    def replay(self, playback: Playback) -> None:
        self.playback, self._recording = playback, playback.reader.path
        self._log.replay(playback)
        playback.connect(self.loop)
        playback.catch_up(steps.Defaults)
        playback.attached()
        playback.catch_up(steps.Defaults, steps.ProfileFile, steps.ProfilesOpened)
        self._log.forget()

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        """The game's code may run, and `get_root` must find this Playtest."""
        latest, was_running = latest_playtest, latest_playtest.is_running
        latest.loop, latest.is_running = self._weak_loop, True
        try:
            return function(*arguments)
        finally:
            latest.is_running = was_running

    def put(self, event: Event) -> None:
        self.call(self.loop.queue.put, event)

    def run(self, last_tick: float, last_frame: float, seconds: float) -> None:
        if self.playback:
            self.call(self._play_back, self.playback, last_tick, last_frame, seconds)
            return
        if seconds < math.inf:
            last_frame = self.frames + math.ceil(seconds * self.fps - 1e-9)
        if not self.frames + self.ticks:
            self.note_random()
        while self.frames < last_frame and self.ticks < last_tick:
            while self.ticks + 1 <= (self.frames + 1) * self._tick_rate / self.fps + self._spare_ticks + 1e-9:
                if self.ticks == last_tick:
                    return
                self._tick(1 / self._tick_rate)
            self._frame(1 / self.fps, 1 / self.fps, False)

    def keep_recording(self) -> None:
        self._log.keep_all(self.loop)

    def note_random(self) -> None:
        self._log.note_state(self.system.map)

    def save_recording(self, path: Path) -> None:
        if self._recording and self.playback:
            path.write_bytes(self._recording.read_bytes())
            return
        self._log.write(path)
        if not self._log.is_whole:
            log.error("Too much was played before to keep in %s. Play that yourself, if it is needed.", path)

    def screenshot(self) -> Any:
        raise RuntimeError(f"This Playtest has no window, and so no picture. {NEEDS_A_WINDOW}")

    def close(self) -> None:
        self.loop.closing.notify()

    def _tick(self, dt: float) -> None:
        self.ticks += 1
        self.call(self.loop.tick, dt)

    def _frame(self, dt: float, real_dt: float, stopped: bool) -> None:
        self.frames += 1
        self.call(self.loop.frame, dt, real_dt, stopped)

    def _play_back(self, playback: Playback, last_tick: float, last_frame: float, seconds: float) -> None:
        reader = playback.reader
        if reader.window_needed_for and has_nodes(self.loop):
            raise ValueError(
                f"The game in {reader.path} {_REASONS.get(reader.window_needed_for, 'needs a window')}, so these nodes "
                f'would get presses that were not for them. Use Playtest.replay(path, launch="game.py").'
            )
        with wall_clock.watched(lambda _: playback.readings) if reader.has_readings else contextlib.nullcontext():
            while self.frames < last_frame and self.ticks < last_tick and seconds > 1e-9:
                step = playback.next_pass()
                if isinstance(step, steps.Tick):
                    self._tick(step.dt)
                    playback.catch_up(steps.Checksum)
                elif isinstance(step, steps.OddFrame):
                    self._frame(*step)
                    seconds -= step.real_dt
                elif step is None:
                    self.playback, self._spare_ticks = None, self.ticks - self.frames * self._tick_rate / self.fps
                    return
