"""A real X server, real windows and real events."""

import ast
import os
import select
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

GAMES = Path(__file__).parent.parent / "games"
PATIENCE = 90  # seconds, before a test is given up as hung


class Screen:
    def __init__(self):
        if missing := [tool for tool in ("Xvfb", "xdotool", "setxkbmap") if not shutil.which(tool)]:
            pytest.skip(f"No {', '.join(missing)}. On Debian: apt install xvfb xdotool x11-xkb-utils libgl1-mesa-dri")
        command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1400x900x24"]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.display = f":{self._server.stdout.readline().strip()}"
        self.run("xdotool", "mousemove", 1390, 890)

    def environment(self):
        return {**os.environ, "DISPLAY": self.display}

    def run(self, *command):
        done = subprocess.run(
            list(map(str, command)), env=self.environment(), check=True, capture_output=True, text=True
        )
        return done.stdout.strip()

    def close(self):
        self._server.terminate()
        self._server.communicate()


class Game:
    """`game("code")` runs code inside the game, once the events sent so far have been through both domains."""

    def __init__(self, screen, script, arguments, folder):
        self.screen = screen
        self._log = folder / f"log{id(self)}.txt"
        reading, writing = os.pipe()
        command = [sys.executable, Path(__file__).with_name("remote.py"), str(writing), script, *map(str, arguments)]
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env=screen.environment(),
                text=True,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                pass_fds=[writing],
            )
        os.close(writing)
        self._answers = os.fdopen(reading)

    @property
    def log(self):
        return self._log.read_text()

    def __call__(self, code):
        print(ascii(code), file=self._process.stdin, flush=True)
        line = self._answers.readline() if select.select([self._answers], [], [], PATIENCE)[0] else ""
        assert line, f"The game has stopped:\n{self.log}"
        worked, value = ast.literal_eval(line)
        assert worked, value
        return value

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not self(f"bool({condition})"):
            assert time.monotonic() < deadline, f"Never true: {condition}\n{self.log}"

    def send(self, commands):
        self.screen.run("xdotool", *commands.split())
        self("None")
        return self

    def keys(self, *keys):
        for key in keys:
            self.send(f"key {key}")
        return self

    def click(self, x, y, button=1):
        """At arcade's coordinates, with y up."""
        return self.send(f"mousemove --window {self.window} {round(x)} {round(self('win.height') - y)} click {button}")

    def focus(self):
        self.window = self("win._window")
        return self.send(f"windowfocus --sync {self.window}")

    def blur(self):
        return self.send(f"windowfocus {self.screen.run('xdotool', 'search', '--maxdepth', 0, '--name', '')}")

    def close(self):
        self._process.kill()
        self._process.wait()
        self._answers.close()


@pytest.fixture
def start(tmp_path):
    """Starts a game from tests/games, or any script, on a screen of its own."""
    started = []

    def start(script, *arguments, layout=None):
        started.append(screen := Screen())
        if layout:
            screen.run("xdotool", "key", "Shift_L")  # so that the keyboard xdotool types on is the one that changes
            screen.run("setxkbmap", *layout.split())
        started.append(game := Game(screen, GAMES / script, arguments, tmp_path))
        return game.focus()

    yield start
    for each in reversed(started):
        each.close()
