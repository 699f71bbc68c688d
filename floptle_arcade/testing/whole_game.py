"""What a Playtest with a window runs: a whole game, hidden, on a made-up clock, and always recorded or replayed.

The game's script runs in a greenlet, which stops inside `arcade.run` and stays there until the Playtest is closed. So
its locals live on, and what follows that call, such as a `finally`, waits as it would for a player. Meanwhile the test
runs the window's frames.

A game has the whole process: arcade's clocks, pyglet's, `sys.argv` and its own modules. So only one is open at a time,
and closing it puts all of those back.
"""

from __future__ import annotations

import contextlib
import gc
import math
import random
import shutil
import sys
import tempfile
import time
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import arcade
import greenlet  # type: ignore[import-untyped,unused-ignore]
import pyglet
from arcade.clock import GLOBAL_CLOCK, GLOBAL_FIXED_CLOCK
from PIL import Image

from floptle_arcade.devices import clock, display
from floptle_arcade.devices.hook import WindowHook
from floptle_arcade.devices.overrides import overridden, replace
from floptle_arcade.events.loop import Loop
from floptle_arcade.events.types import Event, PadUnplugged
from floptle_arcade.maps import script
from floptle_arcade.rebinding.profiles import ScriptProfiles
from floptle_arcade.replay import steps, wall_clock
from floptle_arcade.replay.machine import Machine
from floptle_arcade.replay.playback import Playback
from floptle_arcade.replay.program import Program
from floptle_arcade.replay.readings import CLOCKS, MadeUpReadings, Source
from floptle_arcade.replay.recorder import Recorder
from floptle_arcade.replay.replayer import Replayer
from floptle_arcade.system import InputSystem
from floptle_arcade.testing.process import fresh_process, without_pytests_importer
from floptle_arcade.testing.window_input import WindowInput
from floptle_arcade.window import hook_of, loop_of, take_over, take_over_the_first_window

T = TypeVar("T")

_NOON = (2026, 1, 1, 12, 0, 0, 0, 0, -1)  # when a launched game starts, by the local time
_START = 1000.0  # of the other clocks

_open: list[WholeGame] = []


class WholeGame:
    def __init__(self, game: Program | arcade.Window, fps: float | None, seed: int, playback: Playback | None) -> None:
        if reason := display.problem():
            raise RuntimeError(reason)
        while _open:
            _open[0].close()
        gc.collect()  # as any closed window is collected, arcade forgets the current one
        self.frames, self.playback = 0, playback  # which is None after its end
        self._fps, self._now, self._since_draw = fps, _START, math.inf
        self._folder = Path(tempfile.mkdtemp(prefix="floptle-playtest-"))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self._recorder: Recorder | None = None
        self._picture: Image.Image | None = None  # as the window closed
        self._is_drawn = self._is_calling = self._is_closed = False
        self._random: object = None  # as the game left it
        self._undo = contextlib.ExitStack()
        _open.append(self)
        try:
            self._start(game, playback.reader.header.seed if playback else seed)
        except BaseException:
            self.close()
            raise

    @property
    def system(self) -> InputSystem:
        return self._hook.system

    @property
    def loop(self) -> Loop:
        return self._hook.loop

    @property
    def view(self) -> Any:
        return self.window.current_view

    @property
    def ticks(self) -> int:
        return self._recorder.ticks if self._recorder else self._replayer.playback.ticks

    @property
    def fps(self) -> float:
        return self._fps or 1 / max(clock.rates_of(self.window)[0], 0.001)

    @property
    def has_quit(self) -> bool:
        return self._is_closed or self.window.closed or pyglet.app.event_loop.has_exit

    def call(self, function: Callable[..., T], *arguments: object) -> T | None:
        """The game's code may run, and is told the made-up time."""
        if self._is_closed:
            raise RuntimeError("This Playtest is closed. Only one with a window is open at a time.")
        if self._is_calling:
            return function(*arguments)
        if random.getstate() != self._random:
            self.note_random()
        self._is_calling = True
        try:
            return function(*arguments)
        except SystemExit as leaving:
            pyglet.app.event_loop.has_exit = True
            if leaving.code:
                raise RuntimeError(f"The game quit with sys.exit({leaving.code!r}).") from leaving
            return None
        finally:
            self._is_calling, self._random = False, random.getstate()

    def put(self, event: Event) -> None:
        if self.playback and not self._is_closed:
            raise RuntimeError("The recording has not ended. Call run() to play the rest, before you press anything.")
        self.call(self._put, event)

    def run(self, last_tick: float, last_frame: float, seconds: float) -> None:
        def play_back() -> None:
            with self._replayer.noticing_an_exit():
                self._play_back(last_tick, last_frame, seconds)

        self.call(play_back) if self.playback else self.call(self._run, last_tick, last_frame, seconds)

    def keep_recording(self) -> None:
        """It always does."""

    def note_random(self) -> None:
        if not (self.playback or self._is_closed):
            self._recording().note_random()

    def save_recording(self, path: Path) -> None:
        if self._recorder:
            self._recorder.save_recording(path)
        else:
            path.write_bytes(self._replayer.playback.reader.path.read_bytes())

    def screenshot(self) -> Image.Image:
        if self._picture is None and (self._recorder or not self._is_drawn):  # a replay's picture is the recorded one
            self.call(self._draw)
        return self.last_picture()

    def last_picture(self) -> Image.Image:
        """With no new draw, which may be what has gone wrong."""
        if self._picture is not None:
            return self._picture.copy()
        arcade.set_window(self.window)
        self.window.switch_to()
        with self.window.ctx.screen.activate():
            return arcade.get_image().convert("RGB")

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed, self._is_calling = True, True
            _open.remove(self)
            self._undo.close()

    def _start(self, game: Program | arcade.Window, seed: int | None) -> None:
        undo, is_launched = self._undo, isinstance(game, Program)
        if is_launched:
            undo.enter_context(fresh_process(seed))
        else:
            undo.callback(_give_back, game)
            game.set_visible(False)  # type: ignore[union-attr]
        self._clock = undo.enter_context(clock.made_up(lambda: self._now, takes_over=not is_launched))
        observer = self._observer(game, seed)
        undo.callback(self._machine.close)
        undo.callback(lambda: self._recorder.close() if self._recorder else None)
        before = set(sys.modules)
        self._machine.hears = lambda module: self._is_calling or (is_launched and module in self._modules)
        self._modules, self._is_calling = set[str](), True
        if isinstance(game, Program):
            undo.callback(self._close_windows, set(pyglet.app.windows))
            self._launch(game, observer)
        else:
            take_over(game, observer)
        self._modules, self._hook = {"__main__", *sys.modules.keys() - before}, observer.hook
        self.window, self._input = self._hook.window, WindowInput(self._hook)
        undo.enter_context(clock.in_place_of_the_loop(self.window))
        undo.enter_context(overridden(self.window, "close", self._on_close))
        undo.callback(self._finish)
        self.window.dispatch_pending_events()
        if is_launched:
            self.window.dispatch_event("_on_internal_resize", *self.window.get_size())  # as when it is shown
        self._is_calling, self._random = False, random.getstate()

    def _observer(self, game: Program | arcade.Window, seed: int | None) -> Recorder | Replayer:
        is_launched = isinstance(game, Program)
        if self.playback:
            self._machine = Machine(self.playback.readings, pretends=True, hidden=True)
            self._replayer = Replayer(self.playback, self._machine)
            return self._replayer
        clocks: dict[int, int] = {
            each: int(time.mktime(_NOON) if each is Source.TIME else _START) * 1000 for each in CLOCKS
        }
        self._readings = MadeUpReadings(clocks if is_launched else wall_clock.real_clocks())
        begun, arguments = (seed, game.arguments) if isinstance(game, Program) else (None, None)
        self._recorder = _TestRecorder(self._folder / "test.rec", begun, True, arguments, self._readings)
        self._machine = Machine(self._readings, pretends=True, hidden=True)
        return self._recorder

    def _launch(self, game: Program, observer: Recorder | Replayer) -> None:
        test, running = greenlet.getcurrent(), greenlet.greenlet(game.run)

        def finish_the_script() -> None:
            with contextlib.suppress(SystemExit):
                running.switch()

        self._undo.callback(take_over_the_first_window(observer, lambda: None if self._is_closed else test.switch()))
        try:
            with without_pytests_importer():
                running.switch()
        except SystemExit as leaving:
            raise RuntimeError(f"{game.target} quit with {leaving.code!r} before it called arcade.run().") from leaving
        if running.dead:
            raise RuntimeError(f"{game.target} ended without calling arcade.run(), so there is no game to play.")
        script.launched.append(vars(sys.modules["__main__"]))
        self._undo.callback(script.launched.pop)
        self._undo.callback(finish_the_script)

    def _recording(self) -> Recorder:
        """After a replay, the Playtest's own recording goes on from it."""
        if self._recorder is None:
            played = self._replayer.playback
            self._readings = self._machine.readings = played.readings.going_on(wall_clock.real_clocks())
            self._recorder = _TestRecorder(self._folder / "test.rec", keeps_text=True, readings=self._readings)
            self._recorder.go_on_from(played)
            self._hook.observe(self._recorder)
        return self._recorder

    def _put(self, event: Event) -> None:
        if not self.has_quit:
            self._recording()
            self._input.put(event)

    def _run(self, last_tick: float, last_frame: float, seconds: float) -> None:
        self._recording()
        while self.frames < last_frame and self.ticks < last_tick and seconds > 1e-9 and not self.has_quit:
            dt = 1 / self.fps
            seconds -= dt
            if last_tick < math.inf:
                if GLOBAL_CLOCK.speed <= 0:
                    raise RuntimeError("The game has stopped its clock, so no tick will come. Use run(frames=...).")
                ticks_due = (last_tick - self.ticks) * GLOBAL_FIXED_CLOCK.rate - GLOBAL_FIXED_CLOCK.accumulated
                dt = min(dt, max(ticks_due, 0) / GLOBAL_CLOCK.speed + 1e-6)
            self._frame(math.ceil(dt * 1e6 - 1e-6) / 1e6)  # as a recording keeps it, and never too short for its tick

    def _frame(self, dt: float) -> None:
        self._readings.seconds += dt
        self._pass_time(dt)
        if self.has_quit:
            return
        self.frames, self._since_draw = self.frames + 1, self._since_draw + dt
        display.run_updates(self.window, dt)
        if self._since_draw >= (rate := clock.rates_of(self.window)[1]):
            self._since_draw = self._since_draw % rate if rate and self._since_draw < math.inf else 0
            self._draw()

    def _pass_time(self, dt: float) -> None:
        self._now += dt
        self._clock.tick()
        pyglet.app.platform_event_loop.dispatch_posted_events()

    def _draw(self) -> None:
        if not self.window.closed:
            self._is_drawn = True
            self._machine.draw(self.window, lambda: self.window.dispatch_event("on_draw"))

    def _play_back(self, last_tick: float, last_frame: float, seconds: float) -> None:
        replayer = self._replayer
        while self.playback and (
            (self.frames < last_frame and self.ticks < last_tick and seconds > 1e-9)
            or isinstance(self.playback.ahead, steps.Draw)
        ):
            if (step := replayer.next_step()) is None:
                self.playback = None
                return
            if isinstance(step, steps.Clock):
                self._pass_time(step.dt)
            elif isinstance(step, steps.OddFrame):
                self.frames, seconds = self.frames + 1, seconds - step.real_dt
            if not isinstance(step, steps.Ended):
                self._is_drawn = isinstance(step, steps.Draw)
            replayer.carry_out(step)

    def _on_close(self, close: Callable[[], None]) -> None:
        self._picture = self._picture or self.last_picture()
        close()

    def _close_windows(self, others: set[Any]) -> None:
        windows: set[Any] = {*pyglet.app.windows, getattr(self, "window", None)}
        for window in windows - {None, *others}:
            if not getattr(window, "closed", False):
                window.close()
            replace(window, "close", lambda: None)  # pyglet calls it again as the window is collected

    def _finish(self) -> None:
        if self._recorder:
            self._recorder.end()
        if not self.window.closed:
            self._picture = self.last_picture()


class _TestRecorder(Recorder):
    """It keeps away from the real pads, and from anybody's saved controls."""

    is_unattended = True

    def attaching(self, hook: WindowHook) -> None:
        super().attaching(hook)
        hook.hears_pads = False

    def attached(self) -> None:
        for link in self.hook.pads.links.values():
            if link.id in self.hook.engine.hub.pads.connected:
                self.hook.queue.accept(PadUnplugged(link.id))
        super().attached()

    def open_profiles(self, system: InputSystem, script: Path) -> None:
        ScriptProfiles(system, script, is_replay=True)

    def profile_folder(self, folder: Path, is_chosen: bool) -> Path:
        own = self.path.parent / "controls"
        own.mkdir(exist_ok=True)
        return super().profile_folder(own, is_chosen)


def _give_back(window: Any) -> None:
    """The test made it, so it stays open."""
    if not window.closed and loop_of(window):
        hook_of(window).observe(None)
        window.set_update_rate(clock.rates_of(window)[0])
