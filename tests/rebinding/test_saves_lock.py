"""Games that share a folder of saved controls."""

import errno
import os
import subprocess
import sys

import filelock
import pytest

from floptle_arcade import Action, Binding, InputMap, InputSystem, Profiles

MAP = InputMap([Action("Jump", ["Space"])])
BUSY_GAME = """
import sys
from floptle_arcade import Action, Binding, InputMap, InputSystem, Profiles
system = InputSystem(InputMap([Action(f"Spell{number}") for number in range(24)]))
Profiles(system, "Game", folder=sys.argv[1]).save()
print(flush=True)
input()
for number in range(int(sys.argv[2]), 24, 3):
    system.set_binding(f"Spell{number}", 0, Binding("KeyK"))
"""


def launch(folder, input_map=MAP):
    Profiles(system := InputSystem(input_map), "Game", folder=folder)
    return system


def rebind(system, key):
    system.set_binding("Jump", 0, Binding(key))
    return system


def jump(system):
    return str(system.bindings("Jump")[0])


def test_starting_makes_no_folder_and_saving_leaves_only_the_profile(tmp_path):
    system = launch(tmp_path / "controls")
    assert not list(tmp_path.iterdir())
    rebind(system, "KeyG")
    assert os.listdir(tmp_path / "controls") == ["Default.ron"]


def test_a_game_that_hung_while_it_saved_stops_no_other(tmp_path):
    rebind(launch(tmp_path), "KeyG")
    with filelock.FileLock(tmp_path / ".lock"):
        assert jump(system := launch(tmp_path)) == "KeyG"
        assert rebind(system, "KeyH").profiles.problem is None
    assert jump(launch(tmp_path)) == "KeyH"


@pytest.mark.linux
@pytest.mark.parametrize("code", [errno.EROFS, errno.ENOSPC, errno.EACCES])
def test_a_game_starts_where_no_lock_can_be_made(tmp_path, monkeypatch, code):
    def refuse(path, *_, **__):
        raise OSError(code, os.strerror(code))

    rebind(launch(tmp_path), "KeyG")
    (draft := tmp_path / f".{'a' * 32}.turn.tmp").touch()
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refuse)
        assert jump(launch(tmp_path)) == "KeyG"
    assert draft.exists()  # another game may be writing it


def test_three_games_that_save_at_once_lose_nothing(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    games = [subprocess.Popen([sys.executable, "-c", BUSY_GAME, tmp_path, first], **pipes) for first in "012"]
    for game in games:
        game.stdout.readline()
    for game in games:
        game.stdin.write(b"\n")
    for game in games:
        game.communicate(timeout=60)
    spells = launch(tmp_path, InputMap([Action(f"Spell{number}") for number in range(24)])).map.actions
    assert [len(spell.bindings) for spell in spells] == [1] * 24


def test_rebinds_go_to_the_profiles_that_the_system_has_now(tmp_path):
    system = launch(tmp_path / "first")
    first, system.profiles = system.profiles, None
    rebind(system, "KeyG")
    assert not list(tmp_path.iterdir())
    Profiles(system, "Game", folder=tmp_path / "second")
    system.profiles = first
    rebind(system, "KeyH")
    assert os.listdir(tmp_path) == ["first"] and jump(launch(tmp_path / "first")) == "KeyH"
