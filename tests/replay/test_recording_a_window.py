import ast
import gzip
import re
import subprocess
import sys
import time

import pytest
from real_games import GAMES

from floptle_arcade.testing import Playtest

UNLUCKY = GAMES / "unlucky.py"


def ended(game, code="arcade.schedule_once(lambda dt: arcade.exit(), 0.05)"):
    """What it printed last. Code that a test runs in a game is not replayed, so it does nothing but end it."""
    if code:
        game(code)
    game._process.wait(60)
    return game.log


def replayed(game, folder, *arguments, meanwhile=None):
    command = [sys.executable, "-m", "floptle_arcade", "replay", *map(str, arguments)]
    variables = game.screen.environment() | {"XDG_CONFIG_HOME": str(folder / "viewer")}
    with subprocess.Popen(
        command, cwd=folder, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        while meanwhile and process.poll() is None:
            game.screen.run("xdotool", *meanwhile.split())
        return process.communicate(timeout=90)[0], process.returncode


def viewers_files(folder):
    """PulseAudio, where it is installed, makes a folder of its own there."""
    return [path for path in folder.glob("viewer/*") if path.name != "pulse"]


def state(output):
    return next(line for line in output.splitlines() if line.startswith("["))


@pytest.mark.parametrize(("demo", "script"), [
    pytest.param("platformer", "keydown d key space sleep 0.4 keyup d key Escape Down Return sleep 0.3 key Return sleep 0.2 key i sleep 0.2", marks=pytest.mark.long),
    ("dialogue", "key e sleep 0.3 key Tab Down space Tab sleep 0.2 keydown a sleep 0.3"),
    pytest.param("starter", "key Return sleep 0.3 keydown w sleep 0.2 click 1 mousemove 130 600 mousedown 1 sleep 0.3", marks=pytest.mark.long),
    pytest.param("coop", "key Down Return sleep 0.3 key Down d Escape sleep 0.3 key e sleep 0.3 key w Up e Return e sleep 0.5 keydown Left sleep 0.3", marks=pytest.mark.long),
    pytest.param("fighter", "key space Return space Return space sleep 2 keydown d sleep 0.3 key g k sleep 0.3", marks=pytest.mark.long),
])  # fmt: skip
def test_a_replay_of_each_demo_ends_in_the_same_state(start, tmp_path, demo, script):
    game = start("command.py", "record", GAMES / "demo_state.py", "--", demo)
    before = game("ascii(__import__('__main__').state()[1:])")
    game.send(f"mousemove 900 300 click 3 {script}")
    assert game("ascii(__import__('__main__').state()[1:])") != before
    live = ended(game)
    again, status = replayed(game, tmp_path, "demo_state.rec", GAMES / "demo_state.py", "--fast", "--", demo)
    assert (state(again), status) == (state(live), 0) and not viewers_files(tmp_path)


def test_a_crash_comes_again_at_the_same_tick_whatever_the_viewer_presses(start, tmp_path):
    game = (
        start("command.py", "record", UNLUCKY, "-o", "bug.rec").keys("Return", "space", "F3", "Shift_L").blur().focus()
    )
    game("raw = None; win.set_size(400, 300)")
    game.until("win.size == (400, 300)")
    game.screen.run("xdotool", "keydown", "c", "key", "e")
    live = ended(game, None)
    game.screen.run("xdotool", "keyup", "c")  # any sooner, and it may be up by the tick that sees the E
    again, status = replayed(
        game, tmp_path, "bug.rec", UNLUCKY, meanwhile="mousemove 50 50 key c space click 1 sleep 0.1"
    )
    assert state(again) == state(live) and all(each in live for each in ("blur", "dice", "coin", "Jump", "(400, 300)"))
    assert re.findall("crashed at tick .*", again) == re.findall("crashed at tick .*", live) != []
    assert status == 1 and "a rare input" in again and "differs" not in again and not viewers_files(tmp_path)

    playtest = Playtest.replay(tmp_path / "bug.rec")
    assert f"at tick {playtest.run().ticks}." in live and playtest.input.just_pressed("Interact")
    told = replayed(game, tmp_path, "bug.rec", UNLUCKY, "--fast", "--", "drifting", "changed")[0]
    assert "'Wave' is new" in told and told.count("differs from the recording at tick") == 1
    playtest = Playtest.replay(tmp_path / "bug.rec")
    playtest.system.checksum = lambda: "something else"
    with pytest.raises(AssertionError, match="differs from the recording at tick"):
        playtest.run()


def test_a_resize_is_replayed_at_its_size_on_a_display_at_150_percent(start, tmp_path):
    game = start("command.py", "record", UNLUCKY, dpi=144).keys("Return")
    game.screen.run("xdotool", "windowsize", game.window, 602, 452)
    game.until("win.size == (401, 301)")
    live = ended(game)
    again, status = replayed(game, tmp_path, "unlucky.rec", UNLUCKY, "--fast")
    assert (state(again), status) == (state(live), 0) and "(401, 301)" in live


@pytest.mark.parametrize(("opening", "options"), [("click", []), ("navigator", []), ("click", ["--text"])])
def test_what_is_typed_into_a_field_is_left_out_unless_asked_for(start, tmp_path, opening, options):
    game = start("command.py", "record", UNLUCKY, *options).keys("Return")
    game.click(50, 30) if opening == "click" else game.keys("F2")
    game.send("key --delay 1 Return" * (opening != "click") + " key --delay 1 z j Z 7 keydown k sleep 0.1 key Escape")
    typed = ast.literal_eval(state(ended(game.click(300, 190).send("keyup k key space"))))[1]
    text = gzip.decompress((tmp_path / "unlucky.rec").read_bytes()).decode()
    leaks = re.findall(r'"(?:KeyZ|KeyJ|KeyK|Digit7|[zjZ7k])"|"on_key_\w+",(?:122|106|107|55|90),', text)
    assert typed.startswith("zjZ7k") and bool(leaks) == bool(options)
    again = ast.literal_eval(state(replayed(game, tmp_path, "unlucky.rec", UNLUCKY, "--fast")[0]))[1]
    assert again == (typed if options else "*" * len(typed))


@pytest.mark.on("linux", "windows")
def test_a_shipped_game_saves_on_a_key_and_a_hung_one_loses_nothing(start, tmp_path, monkeypatch, system):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    game = start("unlucky.py", "shipped").keys("F3", "space", "F8")
    saved = Playtest.replay(tmp_path / "saved.rec").run()
    assert saved.input.key_just_pressed("F8") and saved.input.toggled("Jump")
    if system == "linux":
        game.screen.run("xdotool", "keydown", "F9")
        time.sleep(1.2)
        game.close()
        (path,) = (tmp_path / "state").rglob("*.rec")
        assert Playtest.replay(path).run().input.key("F9")


@pytest.mark.long
def test_an_hour_of_a_game_that_reads_the_clock_in_every_frame_is_small(start):
    game = start("long_play.py")
    assert game("megabytes_an_hour()") < 3 and game.log == ""


def test_a_recording_on_the_starter_of_its_day_replays_in_a_window_and_succeeds(start, tmp_path):
    script = tmp_path / "game.py"
    script.write_text(
        "import arcade, floptle_arcade as fa\narcade.Window(64, 64).run(fa.InputView(fa.InputMap.starter()))"
    )
    said, status = replayed(start(script), tmp_path, GAMES.parents[1] / "released" / "starter.rec", script, "--fast")
    assert status == 0 and "uses the recorded ones" in said, said
