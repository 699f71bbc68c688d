"""What a Playtest has played, kept in case its masher must write it down."""

from __future__ import annotations

import math
from pathlib import Path

from floptle_arcade.maps.input_map import InputMap
from floptle_arcade.replay import steps
from floptle_arcade.replay.file import RecordingWriter
from floptle_arcade.replay.steps import Step, random_state

_UNMASHED_STEPS = 4096  # about half a minute. Most Playtests never mash, and must not grow


class EventLog:
    def __init__(self, input_map: InputMap, size: tuple[int, int]) -> None:
        self.is_whole = True
        self._steps: list[Step | InputMap] = [steps.Size(*size), random_state(), steps.Attached()]
        self._defaults, self._room = input_map, float(_UNMASHED_STEPS)

    def add(self, step: Step) -> None:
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

    def keep_all(self) -> None:
        self._room = math.inf

    def write(self, path: Path) -> None:
        writer = RecordingWriter(path, None)
        for step in (steps.Defaults(self._defaults.dumps()), *self._steps):
            writer.add(steps.MapInUse(step.dumps()) if isinstance(step, InputMap) else step)
        writer.close()
