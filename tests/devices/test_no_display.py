"""arcade 4 opens a hidden window as it is imported. A test or a server must need no display all the same."""

import os
import subprocess
import sys

import pytest

pytestmark = [pytest.mark.linux, pytest.mark.window]

JUMP = """
from floptle_arcade.testing import Playtest
def test_jump():
    assert Playtest().press("Space").run(0.1).input.pressed("Jump")
"""


def python(folder, *arguments):
    variables = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "ARCADE_HEADLESS")}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True, timeout=90)


@pytest.mark.parametrize("first", ["", "from floptle_arcade import Menu", "from floptle_arcade.contexts import Menu"])
def test_a_playtest_runs_with_no_display(tmp_path, first):
    done = python(tmp_path, "-c", f"{first}{JUMP}test_jump()")
    assert done.returncode == 0, done.stderr


def test_under_pytest_the_game_may_import_arcade_first(tmp_path):
    (tmp_path / "test_game.py").write_text(f"import arcade{JUMP}")
    assert "1 passed" in python(tmp_path, "-m", "pytest", "-q").stdout


def test_a_game_with_no_display_stops_and_does_not_run_unseen(tmp_path):
    game = "from floptle_arcade import InputMap, InputView; import arcade; arcade.Window().run(InputView(InputMap()))"
    done = python(tmp_path, "-c", game)
    assert done.returncode == 1 and "display" in done.stderr.splitlines()[-1].lower()
