"""`floptle-arcade record` and `replay`: run a game's script as it is, with a recorder or a replayer in its window."""

from __future__ import annotations

import itertools
import random
import runpy
import secrets
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from floptle_arcade.replay.file import RecordingReader
from floptle_arcade.replay.recorder import Recorder
from floptle_arcade.replay.replayer import Replayer
from floptle_arcade.window import take_over_the_first_window


def record_game(script: Path, output: Path | None, keeps_text: bool, arguments: Sequence[str]) -> int:
    names = (Path(f"{script.stem}{f'-{count}' * (count > 1)}.rec") for count in itertools.count(1))
    output = output or next(name for name in names if not name.exists())
    seed = secrets.randbits(63)
    recorder = Recorder(output.absolute(), seed, keeps_text)  # the game may change folder
    take_over_the_first_window(recorder)
    try:
        status = _run(script, arguments, seed, lambda: recorder.ticks)
    finally:
        recorder.close()
        if recorder.writer:
            _tell(f"Recorded {recorder.ticks} ticks. To see them again: floptle-arcade replay {output} {script}")
        else:
            _tell(f"Nothing was recorded: {script} never ran an arcade window.")
    return status or int(not recorder.writer)


def replay_game(reader: RecordingReader, script: Path, fast: bool, arguments: Sequence[str]) -> int:
    replayer = Replayer(reader, fast, _tell)
    playback = replayer.playback
    take_over_the_first_window(replayer, replayer.run)
    if status := _run(script, arguments, reader.seed, lambda: playback.ticks):
        return status
    if not replayer.has_run:
        _tell(f"Nothing was replayed: {script} never called arcade.run().")
    else:
        _tell(f"Replayed {playback.ticks} ticks{', to where the file is cut off' * reader.is_cut_off}.")
    return int(not (replayer.has_run and replayer.is_faithful))


def _run(script: Path, arguments: Sequence[str], seed: int | None, ticks: Callable[[], int]) -> int:
    """As `python script` would."""
    sys.argv = [str(script), *arguments]
    sys.path.insert(0, str(script.resolve().parent))
    reseed = random.seed

    def seed_again(a: Any = None, version: int = 2) -> None:
        reseed(random.getrandbits(64) if a is None else a, version)

    reseed(seed)
    vars(random).update(seed=seed_again)  # with no argument it would ask the system
    try:
        runpy.run_path(str(script), run_name="__main__")
    except SystemExit as leaving:
        if isinstance(leaving.code, int | None):
            return leaving.code or 0
        _tell(str(leaving.code))
        return 1
    except Exception:
        traceback.print_exc()
        _tell(f"The game crashed at tick {ticks()}.")
        return 1
    return 0


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
