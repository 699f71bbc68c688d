"""A game finds its own map and its own saved controls, however and wherever it is started."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from floptle_arcade import Action, InputMap
from floptle_arcade.cli import main

READER = """
from floptle_arcade import InputMap
from floptle_arcade.testing import Playtest
print(InputMap.load("input.ron").actions[0].bindings[0], Playtest("input.ron").system.bindings("Jump")[0])
"""
FROZEN = """
import os, sys
sys.frozen, sys.executable, sys._MEIPASS = True, os.path.abspath("../mine/game.exe"), os.path.abspath("../bundle")
"""
GAME = """
import sys
import arcade
from floptle_arcade import Action, Binding, GameplayView, InputMap
window = arcade.Window(320, 200, antialiasing=False)
window.show_view(view := GameplayView(InputMap.starter()))
system = view.input_system
system.map = InputMap([Action("Jump", ["KeyK"])])
GameplayView(InputMap.starter())
print(system.bindings("Jump")[0])
for key in sys.argv[1:]:
    system.set_binding("Jump", 0, Binding(key))
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text if path.suffix == ".py" else InputMap([Action("Jump", [text])]).dumps())
    return path


def key_in(path):
    return str(InputMap.load(path).actions[0].bindings[0])


@pytest.fixture
def python(tmp_path):
    """Runs in a folder that has another project's map."""
    write(tmp_path / "other/input.ron", "KeyX")

    def python(*arguments, **env):
        paths = os.pathsep.join([str(tmp_path / "mine"), *filter(None, [os.environ.get("PYTHONPATH")])])
        env = os.environ | {"PYTHONPATH": paths} | env
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path / "other", env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.split()

    return python


@pytest.mark.parametrize(("script", "start", "where", "key"), [
    ("game.py", "../mine/game.py", "mine", "KeyJ"),
    ("game.py", "-m cProfile -o times ../mine/game.py", "mine", "KeyJ"),
    ("pack/__main__.py", "-m pack", "mine", "KeyJ"),
    ("pack/game.py", "-m pack.game", "mine/pack", "KeyJ"),
    ("game.py", "../mine/game.py", "elsewhere", "KeyX"),
])  # fmt: skip
def test_the_map_beside_the_script_wins(python, tmp_path, script, start, where, key):
    write(tmp_path / "mine" / script, READER)
    write(tmp_path / where / "input.ron", "KeyJ")
    assert python(*start.split()) == [key, key]


@pytest.mark.parametrize(
    ("before", "had"), [("", "mine"), ("", None), (FROZEN, "bundle")], ids=["old", "new", "frozen"]
)
def test_a_saved_map_is_the_one_that_is_loaded_next(python, tmp_path, before, had):
    (tmp_path / "other/input.ron").unlink()
    if had:
        write(tmp_path / had / "input.ron", "KeyJ")
    text = """
from floptle_arcade import Action, InputMap
print(len(InputMap.load("input.ron").actions))
InputMap([Action("Jump", ["KeyN"])]).save("input.ron")
print(InputMap.load("input.ron").actions[0].bindings[0])
"""
    assert python(write(tmp_path / "mine/game.py", before + text)) == [str(int(bool(had))), "KeyN"]
    assert key_in(tmp_path / "mine/input.ron") == "KeyN" and not list((tmp_path / "other").iterdir())


@pytest.mark.linux
def test_a_command_that_pip_installed_finds_the_map_in_its_package(python, tmp_path):
    write(tmp_path / "mine/pack/input.ron", "KeyJ")
    (command := tmp_path / "user/bin/game").parent.mkdir(parents=True)
    command.write_text("import sys\nfrom pack.game import main\nsys.exit(main())")
    write(tmp_path / "mine/pack/game.py", "def main():" + READER.replace("\n", "\n    "))
    assert python(command, PYTHONUSERBASE=str(tmp_path / "user")) == ["KeyJ", "KeyJ"]


def test_a_test_finds_its_projects_map_and_never_saves_over_it(python, tmp_path):
    (tmp_path / "other/input.ron").unlink()
    own = write(tmp_path / "mine/input.ron", "KeyJ")
    text = """
from floptle_arcade import InputMap
def test_it():
    assert InputMap.load("input.ron").actions
    InputMap().save("input.ron")
    assert not InputMap.load("input.ron").actions
"""
    python("-m", "pytest", "-p", "no:cacheprovider", write(tmp_path / "mine/tests/test_it.py", text))
    assert key_in(own) == "KeyJ"


def test_a_path_on_our_command_line_means_the_working_folder(python, tmp_path):
    own = write(tmp_path / "mine/input.ron", "KeyJ")
    before = own.read_text()
    python(write(tmp_path / "mine/build.py", "from floptle_arcade.cli import main\nmain(['init'])"))
    filled = InputMap.load(tmp_path / "other/input.ron").actions
    assert (str(filled[0].bindings[0]), len(filled) > 1, own.read_text()) == ("KeyX", True, before)


@pytest.mark.parametrize("options", [[], ["--minimal"]])
def test_init_gives_each_project_a_name_of_its_own(tmp_path, options):
    names = set()
    for folder in (tmp_path / "a/game", tmp_path / "b/game"):
        assert main(["init", str(folder), *options]) == 0
        names.add(re.search('game="(.+?)"', (folder / "main.py").read_text())[1])
    assert len(names) == 2


@pytest.fixture
def play(python, display):
    return python


@pytest.mark.linux
def test_rebinds_with_no_game_name_belong_to_one_project_and_move_with_it(play, tmp_path):
    script = write(tmp_path / "mine/game.py", GAME)
    assert play(script, "KeyG") == ["Space"]
    assert play("-m", "game") == ["KeyG"]
    assert play(shutil.copytree(script.parent, tmp_path / "copy/mine") / "game.py") == ["Space"]
    assert play(script.parent.rename(tmp_path / "moved") / "game.py") == ["KeyG"]
    assert len(list((tmp_path / "config/floptle-arcade").iterdir())) == 1


@pytest.mark.linux
def test_a_frozen_game_finds_its_rebinds_though_it_is_unpacked_anew(play, tmp_path):
    first, second = (write(tmp_path / folder / "game.py", FROZEN + GAME) for folder in ("_MEI1", "_MEI2"))
    assert (play(first, "KeyG"), play(second)) == (["Space"], ["KeyG"])


@pytest.mark.linux
def test_a_replay_has_the_recorded_rebinds_and_leaves_todays_alone(play, tmp_path):
    script = write(
        tmp_path / "mine/game.py", GAME + "arcade.schedule_once(lambda _: window.close(), 0.1)\narcade.run()"
    )
    play(script, "KeyG")
    assert play("-m", "floptle_arcade", "record", "../mine/game.py", "--", "KeyH") == ["KeyG"]
    before = {path: path.read_bytes() for path in (tmp_path / "config").rglob("*.*")}
    assert play("-m", "floptle_arcade", "replay", "game.rec", script, "--fast", "--", "KeyL") == ["KeyG"]
    assert {path: path.read_bytes() for path in (tmp_path / "config").rglob("*.*")} == before


@pytest.mark.linux
def test_the_editor_saves_no_controls(play, tmp_path):
    text = """
import arcade
from floptle_arcade.cli import main
arcade.Window.run = lambda window: print(window.system.profiles, window.system.bindings("Jump")[0])
main(["edit"])
"""
    assert play(write(tmp_path / "mine/edit.py", text)) == ["None", "KeyX"]
