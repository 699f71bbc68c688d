"""`floptle-arcade record` and `replay`: run a game as it is, with a recorder or a replayer in its window."""

from __future__ import annotations

import itertools
import secrets
import sys
import traceback
from collections.abc import Callable
from pathlib import Path

from floptle_arcade.replay.file import RecordingReader
from floptle_arcade.replay.machine import Machine
from floptle_arcade.replay.playback import Playback
from floptle_arcade.replay.program import Program, seeded
from floptle_arcade.replay.recorder import Recorder
from floptle_arcade.replay.replayer import Replayer
from floptle_arcade.window import take_over_the_first_window


def record_game(game: Program, output: Path | None, keeps_text: bool) -> int:
    names = (Path(f"{game.name}{f'-{count}' * (count > 1)}.rec") for count in itertools.count(1))
    output = output or next(name for name in names if not name.exists())
    seed = secrets.randbits(63)
    recorder = Recorder(output.absolute(), seed, keeps_text, game.arguments)  # the game may change folder
    machine = Machine(recorder.readings)
    take_over_the_first_window(recorder)
    try:
        status = _run(game, seed, lambda: recorder.ticks, recorder.note_crash)
    finally:
        machine.close()
        recorder.close()
        if "text" in recorder.left_out:
            _tell("What you typed while the game was taking text is left out. To keep it, record with --text.")
        if "window" in recorder.left_out:
            _tell("The game opened a second window, which is not recorded.")
        if recorder.writer:
            _tell(f"Recorded {recorder.ticks} ticks. To see them again: {game.replay_command(output)}")
        else:
            _tell(f"Nothing was recorded: {game.target} never ran an arcade window.")
    return status or int(not recorder.writer)


def replay_game(reader: RecordingReader, game: Program, fast: bool) -> int:
    playback = Playback(reader, _tell, _tell)
    playback.check_arguments(game.arguments)
    replayer = Replayer(playback, Machine(playback.readings, pretends=True))
    take_over_the_first_window(replayer, lambda: replayer.run(fast))
    if status := _run(game, reader.header.seed, lambda: playback.ticks):
        return status
    if not replayer.has_run:
        _tell(f"Nothing was replayed: {game.target} never called arcade.run().")
    elif not playback.is_faithful:
        _tell(f"Played {playback.ticks} ticks, but this was not the game that was recorded.")
    else:
        _tell(f"Replayed {playback.ticks} ticks{', to where the file is cut off' * reader.is_cut_off}.")
    return int(not (replayer.has_run and playback.is_faithful))


def _run(
    game: Program, seed: int | None, ticks: Callable[[], int], on_crash: Callable[[], object] = lambda: None
) -> int:
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]  # which Python put there for our command
    try:
        with seeded(seed):
            game.run()
    except SystemExit as leaving:
        if isinstance(leaving.code, int | None):
            return leaving.code or 0
        _tell(str(leaving.code))
        return 1
    except Exception:
        on_crash()
        traceback.print_exc()
        _tell(f"The game crashed at tick {ticks()}.")
        return 1
    return 0


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
