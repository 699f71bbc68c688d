"""`record` and `replay`, run as a user runs them, on games that end by themselves."""

import contextlib
import gzip
import os
import shlex
import subprocess
import sys
import textwrap

import pytest
from screens import Screen

GAME = """
import datetime, os, random, sys, time, timeit
from time import monotonic
import arcade
state = []
{top}

class Game(arcade.Window):
    updates = 0

    def on_update(self, delta_time):
        self.updates += 1
        {update}
        if self.updates == 12:
            arcade.exit()

window = Game(160, 120, antialiasing=False, fullscreen="--full" in sys.argv)
{then}
arcade.run()
print("END", state)
"""


@pytest.fixture
def python(display, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)

    def run(*words, env=None):
        done = subprocess.run([sys.executable, *words], capture_output=True, text=True, timeout=90, env=env)
        done.end = [line for line in done.stdout.splitlines() if line.startswith("END")]
        return done

    return run


def write(tmp_path, path="game.py", top="", update="pass", then=""):
    (tmp_path / path).parent.mkdir(exist_ok=True)
    (tmp_path / path).write_text(GAME.format(top=textwrap.dedent(top), update=update, then=then))


OURS = ("-m", "floptle_arcade")


@pytest.mark.parametrize("start", [["pkg/__main__.py"], ["pkg"], ["-m", "pkg"]])
def test_a_game_starts_as_under_python_and_the_printed_command_replays_it(python, tmp_path, start):
    facts = "[sys.argv, sys.path[0], __file__, __package__, type(__builtins__), sorted(globals()), sys.modules['__main__'].__file__]"
    write(tmp_path, "pkg/__main__.py", top=f"state += {facts}")
    played = python(*OURS, "record", *start, "--hard", "two words", "--", "-o")
    assert played.end == python(*start, "--hard", "two words", "-o").end != []
    again = python(*OURS, *shlex.split(played.stderr.split("again: floptle-arcade ")[1]))
    assert (again.end, again.returncode) == (played.end, 0)


def test_clocks_dates_sets_and_rates_replay_exactly_in_another_time_zone_but_not_without_the_arguments(python, tmp_path, monkeypatch):  # fmt: skip
    reads = """time.time(), time.perf_counter_ns(), monotonic(), time.process_time(), timeit.default_timer(),
        datetime.datetime.now(), datetime.date.today(), datetime.datetime.now(datetime.timezone.utc), time.strftime("%H:%M:%S")"""
    update = f"state.append((delta_time, {reads})); self.updates == 3 and self.set_update_rate(1 / 200)"
    write(tmp_path, top="state += [time.time(), *set('abcdefghijk')]\nend = time.time() + 0.02\nwhile time.time() < end: state[0] += 1", update=update)  # fmt: skip
    monkeypatch.setenv("TZ", "AAA-9")
    played = python(*OURS, "record", "game.py", "--hard")
    monkeypatch.setenv("TZ", "BBB+5")
    again = python(*OURS, "replay", "game.rec", "game.py")
    assert again.end == played.end != [] and "differs" not in again.stderr
    assert "with arguments" in again.stderr and again.returncode == 1 and "Replayed" not in again.stderr


@pytest.mark.parametrize("arguments", [["--full"], []])
def test_fullscreen_replays_on_a_smaller_screen(python, tmp_path, arguments):
    update = "self.updates in (4, 8) and self.set_fullscreen(not self.fullscreen); state.append((self.size, self.fullscreen))"
    write(tmp_path, update=update, then="state += [window.size, arcade.get_display_size()]")
    played = python(*OURS, "record", "game.py", *arguments)
    with contextlib.closing(Screen(size="640x480")) as small:
        again = python(*OURS, "replay", "game.rec", "--fast", "game.py", *arguments, env=small.environment())
    assert (again.end, again.returncode) == (played.end, 0) and "(640, 480)" not in played.end[0]


@pytest.mark.parametrize(("keeps", "matters"), [(False, False), (False, True), (True, True)])
def test_a_shipped_games_own_text_is_left_out_unless_asked_for_and_the_replay_says_if_that_mattered(
    start, python, tmp_path, keeps, matters
):
    (tmp_path / "game.py").write_text(textwrap.dedent(f"""
        import random, arcade
        from floptle_arcade import InputMap, MenuView

        class Login(MenuView):
            password = ""

            def on_text(self, text):
                self.password += text
                {matters} and random.seed(self.password)
                if len(self.password) == 4:
                    self.window.show_view(MenuView())
                    arcade.schedule_once(lambda dt: arcade.exit(), 0.2)

        window = arcade.Window(160, 120, antialiasing=False)
        window.run(login := Login(InputMap.starter(), record="a.rec", record_text={keeps}))
        print("END", login.password)
    """))  # fmt: skip
    game = start(tmp_path / "game.py")
    game.screen.run("xdotool", "type", "zjqx")
    game._process.wait(30)
    text = gzip.decompress((tmp_path / "a.rec").read_bytes()).decode()
    leaks = [each for letter in "zjqx" for each in (f'"{letter}"', f'Key{letter.upper()}",', f'",{ord(letter)},0]') if each in text]  # fmt: skip
    again = python(*OURS, "replay", "a.rec", "game.py", "--fast")
    assert bool(leaks) == keeps and again.end == ["END zjqx" if keeps else "END ****"], leaks
    assert ("leaves it out" in again.stderr, again.returncode) == (not keeps, matters and not keeps), again.stderr


def test_a_crash_that_has_been_mended_is_told_of_and_the_replay_succeeds(python, tmp_path):
    write(tmp_path, update="assert self.updates < 5")
    assert python(*OURS, "record", "game.py").returncode == 1
    write(tmp_path)
    again = python(*OURS, "replay", "game.rec", "game.py", "--fast")
    assert "crashed at tick" in again.stderr and "this one has not" in again.stderr and again.returncode == 0


def test_a_second_window_is_said_to_be_left_out(python, tmp_path):
    write(tmp_path, update="self.updates == 2 and state.append(arcade.Window(64, 64).width)")
    assert "second window" in python(*OURS, "record", "game.py").stderr
    again = python(*OURS, "replay", "game.rec", "game.py", "--fast")
    assert "second window" in again.stderr and again.returncode == 1


def test_a_game_recorded_at_150_percent_replays_at_100(python, tmp_path):
    write(tmp_path, update="self.updates == 4 and self.set_size(300, 200); state.append(self.size)")
    with contextlib.closing(Screen()) as dense:
        dense.scale(144)
        played = python(*OURS, "record", "game.py", env=dense.environment())
    again = python(*OURS, "replay", "game.rec", "game.py", "--fast")
    assert (again.end, again.returncode) == (played.end, 0) and "(160, 120)" in played.end[0]


def test_a_game_is_launched_with_no_display_if_arcade_is_headless(python, tmp_path):
    write(tmp_path)
    test = "from floptle_arcade.testing import Playtest; print('END', Playtest.launch('game.py').run(1).frames)"
    variables = {name: value for name, value in os.environ.items() if name != "DISPLAY"} | {"ARCADE_HEADLESS": "1"}
    assert python("-c", test, env=variables).end == ["END 12"]
