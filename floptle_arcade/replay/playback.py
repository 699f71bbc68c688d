"""Gives an event queue a recording's steps. Whoever runs the game, a window or a Playtest, carries out the passes."""

from __future__ import annotations

import contextlib
import math
import random
import shutil
import tempfile
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

from floptle_arcade.errors import MapError, brief
from floptle_arcade.events.loop import Loop
from floptle_arcade.events.types import Event
from floptle_arcade.maps.bindings import changed
from floptle_arcade.maps.input_map import InputMap, by_name, with_entries
from floptle_arcade.rebinding.profiles import Profiles, file_name
from floptle_arcade.replay import drift, program, steps
from floptle_arcade.replay.file import RecordingReader
from floptle_arcade.replay.readings import ReplayedReadings
from floptle_arcade.replay.steps import MOST_PROFILES, Step, checksum_of

Due = steps.Clock | steps.Tick | steps.OddFrame | steps.Draw | steps.Ended | steps.Offer | steps.Scheduled


class Playback:
    """`tell` is given each message for the viewer, but `on_drift` that of the first tick that differs."""

    def __init__(self, reader: RecordingReader, tell: Callable[[str], None], on_drift: Callable[[str], None]) -> None:
        self.reader, self.tell = reader, tell
        self.readings = ReplayedReadings(dict(reader.header.readings), reader.steps(), reader.header.seed is not None)
        self.ticks = 0
        self.size = (1280, 720)
        self.is_faithful = True
        self._real_dt = 0.0  # of the last Clock
        self._steps = (step for step in reader.steps() if not isinstance(step, steps.Reading))
        self.ahead: Step | None = next(self._steps, None)
        self._on_drift, self._has_drifted = on_drift, False
        self._expected: dict[int, int] = {}  # by part
        self.has_ticked = True  # since the last Clock
        self._left_out_text = False
        self._stamp, self._is_stamped = 0, False
        self._folder: Path | None = None
        self._profiles: dict[str, str] = {}
        self._current = ""  # of those

    def connect(self, loop: Loop) -> None:
        self._queue, self.state = loop.queue, drift.StateSum(loop, self.reader.header.seed is not None)
        self._comparison = drift.Comparison() if hasattr(loop, "window") else drift.PartialComparison(loop)

    def check_arguments(self, arguments: Sequence[str]) -> None:
        if self.reader.header.arguments not in (None, program.sum_of(arguments)):
            if arguments:  # such as one to debug by. The checks will tell if it matters
                self.tell("The game was recorded with other arguments.")
            else:
                self.differs("The game was recorded with arguments. Give it the same ones, after --.")

    def differs(self, message: str) -> None:
        self.is_faithful = False
        self.tell(message)

    def next_pass(self) -> Due | None:
        """Carry out the steps up to one that is not the queue's own. None at the end. A frame has its times."""
        while (step := self.ahead) is not None:
            if (
                isinstance(step, steps.Clock | steps.Tick | steps.OddFrame)
                and not 0 <= min(step[:2]) <= max(step) < 1e9
            ):
                raise self.reader.damaged("its time runs backwards")
            if isinstance(step, steps.Tick | steps.Ended) or (isinstance(step, steps.Clock) and not self.has_ticked):
                self._check(isinstance(step, steps.Ended))  # before the step is taken, so that a test can go on
            self._pop()
            if isinstance(step, steps.Tick):
                self.ticks, self.has_ticked = self.ticks + 1, True
            elif isinstance(step, steps.Clock):
                self._real_dt, self.has_ticked = step.dt, False
                self.readings.next_frame()
            if isinstance(step, steps.Pass | steps.Offer | steps.Scheduled):
                return steps.OddFrame(self._real_dt, self._real_dt, False) if isinstance(step, steps.Frame) else step
            self._carry_out(step)
        return None

    def skip_the_rest(self, frames: int) -> None:
        """The game quit so many frames ago. One more may have been under way as the recorded one did."""
        while (step := self._pop()) is not None:
            frames += isinstance(step, steps.Clock)
            if isinstance(step, steps.Check | steps.LeftOut):
                self._carry_out(step)
            elif isinstance(step, steps.Ended) and not frames:
                self._check(is_last=True)
        if frames > 1:
            self._drifted("the game has quit, and the recording goes on")

    def catch_up(self, *kinds: type) -> None:
        """Carry out the steps of these kinds that come next."""
        while isinstance(self.ahead, kinds) and (step := self._pop()) is not None:
            self._carry_out(step)

    def attached(self) -> None:
        """What happened as the window got its InputSystem, such as finding its pads."""
        self.catch_up(steps.Size, steps.Stamped, steps.RandomState, *get_args(Event))
        self.catch_up(steps.Attached)
        self.readings.has_begun = True

    def recorded_defaults(self) -> InputMap | None:
        step = self._pop() if isinstance(self.ahead, steps.Defaults) else None
        return self._parsed(step.text) if isinstance(step, steps.Defaults) else None

    def profile_folder(self) -> Path:
        """A copy of the recorded player's, in place of the viewer's."""
        self.catch_up(steps.ProfileFile)
        if self._folder and not isinstance(self.ahead, steps.ProfilesOpened):  # the recorded game opened them once
            return self._folder
        if isinstance(opened := self.ahead, steps.ProfilesOpened):
            self._current = opened.current
            self._pop()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
        copy = self._folder = Path(tempfile.mkdtemp(prefix="floptle-replay-"))
        weakref.finalize(self, shutil.rmtree, copy, ignore_errors=True)
        profiles, self._profiles = self._profiles, {}
        for name, text in profiles.items():
            with contextlib.suppress(ValueError):  # no profile can have such a name
                Path(copy, f"{file_name(name)}.ron").write_text(text, "utf-8", "replace")
        Path(copy, "current.txt").write_text(self._current, "utf-8", "replace")
        return copy

    def _pop(self) -> Step | None:
        step, self.ahead = self.ahead, next(self._steps, None)
        return step

    def _carry_out(self, step: Step) -> None:
        queue, system = self._queue, self._queue.system
        match step:
            case steps.Stamped():
                self._is_stamped = True
            case steps.Advance(left):
                count = len(queue.timed) - max(left, 0)
                queue.advance(queue.timed[count - 1][1] if count > 0 else -math.inf)
            case steps.Checksum():
                self._compare(step)
            case steps.Check(part, value):
                self._expected[part] = value
            case steps.LeftOut("text"):
                self._left_out_text = True
                self.tell(
                    f"Text is typed at tick {self.ticks}. The recording leaves it out, with the keys that typed it, "
                    "so the game gets * for each letter."
                )
            case steps.Crashed():
                self.tell(f"The recorded game crashed at tick {self.ticks}, and this one has not.")
            case steps.LeftOut():
                self.differs(f"The game opens a second window at tick {self.ticks}, which the recording leaves out.")
            case steps.Spelling(player, what):
                if (widgets := queue.delivery.stage.widgets) and (keyboard := widgets.keyboards().get(player)):
                    keyboard.spell(what)
            case steps.Size(width, height):
                self.size = steps.possible_size(width, height)
            case steps.RandomState(words, gauss):
                try:
                    random.setstate((3, words, gauss))
                except (ValueError, OverflowError):
                    raise self.reader.damaged("its state for `random` is none") from None
                self._comparison.note_seeding()
            case steps.Defaults(text):
                system.defaults = with_new_names(self._parsed(text), system.defaults)
            case steps.MapInUse(text):
                if (in_use := with_new_names(self._parsed(text), system.defaults)) != system.map:
                    system.map = in_use
            case steps.ProfileFile(name, text) if len(self._profiles) < MOST_PROFILES:
                self._profiles[name] = text
            case steps.ProfilesOpened():  # a Playtest has no View to open them
                self._current, self._folder = step.current, None
                Profiles(system, "replay")
            case _ if isinstance(step, Event):
                stamped, self._is_stamped = self._is_stamped, False
                self._stamp += 1
                queue.accept(step, self._stamp if stamped else None)
            case _:
                pass

    def _check(self, is_last: bool) -> None:
        if self._expected and (parts := self._comparison.differing(self.state.take(is_last), self._expected)):
            self._drifted(f"{drift.PARTS[parts[0]]} is not as it was")

    def _compare(self, recorded: steps.Checksum) -> None:
        state = self._queue.system.checksum
        if state and not self._has_drifted and checksum_of(now := state()) != recorded:
            self._drifted(f"the state is now {brief(now)}")

    def _drifted(self, how: str) -> None:
        if self._has_drifted:
            return
        self._has_drifted, self.is_faithful, seed = True, False, self.reader.header.hash_seed
        why = ["The game has changed, or uses something that cannot be replayed, such as a file or a thread."]
        if self._left_out_text:
            why.append("Or it needs the text that was left out: record with --text, or with record_text=True.")
        if seed is not None and seed != program.hash_seed():
            why.append(f"If it goes through a set of text, run this with PYTHONHASHSEED={seed}.")
        if isinstance(self._comparison, drift.PartialComparison):
            why.append('To replay the whole game, and not only its nodes, pass launch="game.py".')
        self._on_drift(f"The replay differs from the recording at tick {self.ticks}, where {how}. {' '.join(why)}")

    def _parsed(self, text: str) -> InputMap:
        try:
            return InputMap.parse(text)
        except MapError as error:
            raise self.reader.damaged(f"its map cannot be read ({error.cause})") from None


def with_new_names(recorded: InputMap, current: InputMap) -> InputMap:
    """The recorded map, and with no bindings, what the game has gained since."""
    known, motions = by_name(recorded), {motion.name for motion in recorded.motions}
    new = [changed(entry, bindings=()) for name, entry in by_name(current).items() if name not in known]
    return with_entries(recorded, [*new, *(motion for motion in current.motions if motion.name not in motions)])
