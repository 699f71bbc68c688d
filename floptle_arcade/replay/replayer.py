"""Plays a recording into one window, in place of pyglet's loop. Live input is ignored."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyglet
from arcade.clock import GLOBAL_CLOCK, GLOBAL_FIXED_CLOCK

from floptle_arcade.devices import clock
from floptle_arcade.devices.hook import WindowHook, WindowObserver
from floptle_arcade.errors import brief
from floptle_arcade.events.types import Event
from floptle_arcade.maps.input_map import InputMap, by_name
from floptle_arcade.rebinding.profiles import ScriptProfiles
from floptle_arcade.replay import steps
from floptle_arcade.replay.machine import Machine
from floptle_arcade.replay.playback import Due, Playback, with_new_names
from floptle_arcade.system import InputSystem


class Replayer(WindowObserver):
    def __init__(self, playback: Playback, machine: Machine) -> None:
        self.playback: Playback = playback
        self._machine = machine
        self.has_run = False
        self._is_live = True  # whatever the window dispatches now comes from the viewer
        self._is_stopped = False
        self._frames_since_exit = 0
        self._fitted = (0, 0)
        self._scheduled: dict[clock.ScheduledName, Callable[[float], object]] = {}
        self._compared: set[tuple[InputMap, InputMap]] = set()

    def defaults(self, given: InputMap) -> InputMap:
        recorded = self.playback.recorded_defaults()
        if recorded is None:
            return given
        if recorded != given and (recorded, given) not in self._compared:
            self._compared.add((recorded, given))
            self._explain(recorded, given)
        return with_new_names(recorded, given)

    def attaching(self, hook: WindowHook) -> None:
        self.hook, self._window = hook, hook.window
        self.playback.connect(hook.loop)
        clock.watch_scheduled(lambda name, call, dt: None, self._keep)

    def attached(self) -> None:
        self.playback.attached()
        self._fit()

    def open_profiles(self, system: InputSystem, script: Path) -> None:
        """Only if the recorded game had them, since they add a row to the controls screen."""
        if isinstance(self.playback.ahead, steps.ProfileFile | steps.ProfilesOpened):
            ScriptProfiles(system, script, is_replay=True)

    def profile_folder(self, folder: Path, is_chosen: bool) -> Path:
        return self.playback.profile_folder()

    def save_recording(self, path: Path) -> bool:
        """It writes nothing: the game may be about to write over the very file that is playing."""
        return True

    def put(self, proceed: Callable[[Event, float | None], None], event: Event, time: float | None = None) -> None:
        """The viewer's input is dropped."""

    def offer(self, proceed: Callable[..., object], *call: Any) -> object:
        if not (self._is_live and call[0] in steps.CALLS):
            return proceed(*call)
        self._is_stopped |= call[0] == "on_close"
        return None

    def run(self, fast: bool) -> None:
        """In place of `arcade.run`."""
        self.has_run = True
        if fast and not self._window.closed:
            self._window.set_vsync(False)
        due = time.perf_counter()
        with clock.in_place_of_the_loop(self._window), self.noticing_an_exit():
            while not self._is_stopped and (step := self.next_step()) is not None and type(step) is not steps.Ended:
                if isinstance(step, steps.Clock):
                    due = max(due, time.perf_counter() - 0.1) + step.dt * (not fast)
                    self._wait(due)
                self.carry_out(step)

    @contextlib.contextmanager
    def noticing_an_exit(self) -> Iterator[None]:
        try:
            yield
        except SystemExit:
            self.playback.skip_the_rest(self._frames_since_exit)
            raise

    def next_step(self) -> Due | None:
        """None at the recording's end, or once the game has quit."""
        self._is_live = False
        if self._window.closed or self._frames_since_exit > 1:
            self.playback.skip_the_rest(self._frames_since_exit)
            return None
        self._fit()
        step = self.playback.next_pass()
        self._frames_since_exit += isinstance(step, steps.Clock) and pyglet.app.event_loop.has_exit
        return step

    def carry_out(self, step: Due) -> None:
        if self._window.closed:
            return
        self._fit()
        hook = self.hook
        match step:
            case steps.Clock(dt):
                GLOBAL_CLOCK.tick(dt)
            case steps.Tick(dt):
                GLOBAL_FIXED_CLOCK.tick(GLOBAL_FIXED_CLOCK.rate)
                hook.loop.tick(dt)
            case steps.OddFrame():
                hook.loop.frame(*step)
            case steps.Draw():
                self._machine.draw(self._window, hook.loop.draw)
            case steps.Scheduled(kind, number, dt):
                self._scheduled.get((kind, number), lambda dt: None)(dt)
            case steps.Offer(calls):
                for call in (each for each in calls if each[0] in self._window.event_types):
                    hook.relay.take((call,)) if steps.CALLS[call[0]] is None else hook.offer(*call)
            case steps.Ended():
                pass

    def _wait(self, due: float) -> None:
        """Meanwhile the window answers the desktop, and sounds play on."""
        while True:
            self._is_live = True
            self._window.dispatch_events()
            pyglet.clock.tick()
            pyglet.app.platform_event_loop.dispatch_posted_events()
            if self._is_stopped or (left := due - time.perf_counter()) <= 0:
                break
            time.sleep(min(left, 0.05))
        self._is_live = False

    def _fit(self) -> None:
        if self._fitted != self.playback.size:
            was_live, self._is_live, self._fitted = self._is_live, True, self.playback.size
            self._machine.resize(self._window, self._fitted)
            self._is_live = was_live

    def _keep(self, name: clock.ScheduledName, call: Callable[[float], object]) -> None:
        self._scheduled[name] = call

    def _explain(self, recorded: InputMap, given: InputMap) -> None:
        was, now = ({motion.name: motion for motion in each.motions} | by_name(each) for each in (recorded, given))
        changes = [f"{brief(name)} is new" for name in now if name not in was]
        changes += [f"{brief(name)} is gone" for name in was if type(now.get(name)) is not type(was[name])]
        changes += [f"players was {recorded.players}"] * (recorded.players != given.players)
        if changes:
            self.playback.differs(
                f"The map has changed since the recording: {', '.join(changes[:8])}. The replay may differ."
            )
        else:
            self.playback.tell(
                "The map's bindings or motions have changed since the recording. The replay uses the recorded ones."
            )
