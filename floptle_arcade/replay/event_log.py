"""What a Playtest has played, kept in case its masher must write it down, and the recording that it plays."""

from __future__ import annotations

import math
import shutil
import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path

from floptle_arcade.events.loop import Loop
from floptle_arcade.events.types import Event, Observer
from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.replay import steps
from floptle_arcade.replay.drift import StateSum
from floptle_arcade.replay.file import Header, RecordingWriter
from floptle_arcade.replay.playback import Playback
from floptle_arcade.replay.steps import Step, random_state

_UNMASHED_STEPS = 4096  # about half a minute. Most Playtests never mash, and must not grow


class EventLog(Observer):
    def __init__(self, input_map: InputMap, size: tuple[int, int]) -> None:
        self.is_whole = True
        self.playback: Playback | None = None
        self._size = size
        self._state: StateSum | None = None
        self._steps: list[Step | InputMap] = [steps.Size(*size), random_state(), steps.Attached()]
        self._defaults, self._room = input_map, float(_UNMASHED_STEPS)

    def replay(self, playback: Playback) -> None:
        """From now on, the screen's size and the saved controls are the recording's."""
        self.playback = playback

    def size(self) -> tuple[int, int]:
        return self.playback.size if self.playback else self._size

    def put(self, proceed: Callable[[Event, float | None], None], event: Event, time: float | None = None) -> None:
        self._add(event)
        proceed(event, time)

    def tick(self, proceed: Callable[[float], None], dt: float) -> None:
        for check in self._state.changes() if self._state else ():
            self._add(check)
        self._add(steps.Tick(dt))
        proceed(dt)

    def frame(self, proceed: Callable[[float, float, bool], None], dt: float, real_dt: float, stopped: bool) -> None:
        self._add(steps.OddFrame(dt, real_dt, stopped))
        proceed(dt, real_dt, stopped)

    def profile_folder(self, folder: Path, is_chosen: bool) -> Path:
        """A test keeps away from the player's own files."""
        if self.playback:
            return self.playback.profile_folder()
        if not is_chosen:
            folder = Path(tempfile.mkdtemp(prefix="floptle-playtest-"))
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return folder

    def save_recording(self, path: Path) -> bool:
        return self.playback is not None

    def _add(self, step: Step) -> None:
        if len(self._steps) >= self._room:
            self.forget()
        if self.is_whole or self._room == math.inf:
            self._steps.append(step)

    def note_state(self, input_map: InputMap) -> None:
        if self.is_whole or self._room == math.inf:
            self._steps += [input_map, random_state()]

    def forget(self) -> None:
        self.is_whole = False
        del self._steps[3:]

    def keep_all(self, loop: Loop) -> None:
        self._room, self._state = math.inf, self._state or StateSum(loop)

    def write(self, path: Path) -> None:
        writer = RecordingWriter(path, Header())
        for step in (steps.Defaults(self._defaults.dumps()), *self._steps):
            writer.add(steps.MapInUse(step.dumps()) if isinstance(step, InputMap) else step)
        writer.close()
