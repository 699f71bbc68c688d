"""A game in a process of its own, on Linux or under Wine, with a real X server, a real window and real events."""

import ast
import contextlib
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from screens import Screen
from wine.windows import HINT, Wine, is_set_up, windows_path

GAMES = Path(__file__).with_name("games")
PATIENCE = int(os.environ.get("PATIENCE", 90))  # seconds, before a test is given up as hung
WINES_X_WINDOW = "__import__('ctypes').WinDLL('user32').GetPropW(win._hwnd, '__wine_x11_whole_window')"


class Process:
    """A Python that answers questions over a socket. `arguments(port)` gives its command line."""

    def __init__(self, screen, arguments, folder, wine=None, variables=None):
        self.screen, self.wine = screen, wine
        self._log = folder / f"log{id(self)}.txt"
        self._door = socket.create_server(("127.0.0.1", 0))
        self._line = self._answers = self._copier = None
        arguments = arguments(self._door.getsockname()[1])
        with self._log.open("w") as log:
            if wine:
                self._copier = subprocess.Popen("cat", stdin=subprocess.PIPE, stdout=log)
            self._process = subprocess.Popen(
                wine.command(*arguments) if wine else [sys.executable, *map(str, arguments)],
                cwd=folder,
                env=screen.environment() | (wine.variables if wine else {}) | (variables or {}),
                stdin=subprocess.DEVNULL,
                stdout=self._copier.stdin if wine else log,
                stderr=subprocess.STDOUT,
            )

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    def __call__(self, code):
        try:
            if not self._line:
                self._door.settimeout(PATIENCE)
                self._line = self._door.accept()[0]
                self._line.settimeout(PATIENCE)
                self._answers = self._line.makefile()
            self._line.sendall(f"{code!a}\n".encode())
            line = self._answers.readline()
        except OSError:
            line = ""
        assert line, f"The game has stopped:\n{self.log}"
        worked, value = ast.literal_eval(line)
        assert worked, value
        return value

    def close(self):
        self._process.kill()
        self._process.wait()
        for each in filter(None, (self._answers, self._line, self._door)):
            each.close()
        if self._copier:
            self._copier.kill()
            self._copier.stdin.close()
            self._copier.wait()


class Game(Process):
    """`game("code")` runs code inside the game, once the events sent so far have been through both domains."""

    def __init__(self, screen, script, arguments, folder, wine=None):
        remote = Path(__file__).with_name("remote.py")
        super().__init__(screen, lambda port: [remote, port, script, *arguments], folder, wine)

    def __call__(self, code):
        looks = "get_pixel" in code or "get_image" in code
        assert self.screen.pixels or not looks, "Nothing is painted, unless the game is started with pixels=True."
        return super().__call__(code)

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
        self.window = self(WINES_X_WINDOW if self.wine else "win._window")
        return self.send(f"windowfocus --sync {self.window}")

    def blur(self):
        return self.send(f"windowfocus {self.screen.run('xdotool', 'search', '--maxdepth', 0, '--name', '')}")


def pytest_generate_tests(metafunc):
    if (mark := metafunc.definition.get_closest_marker("on")) and "system" in metafunc.fixturenames:
        systems = [pytest.param(each, marks=[pytest.mark.wine] * (each == "windows")) for each in mark.args]
        metafunc.parametrize("system", systems)


@pytest.fixture(scope="session")
def needs_wine():
    if not is_set_up():
        pytest.skip(HINT)


@pytest.fixture(scope="session")
def wine(needs_wine, display):
    """`wine.run(*python_args, cwd=...)` runs the Windows Python. `wine.drive_c` is its C:."""
    with contextlib.closing(Wine(display.display)) as windows:
        yield windows


@pytest.fixture
def system():
    """Where `start` runs the game. `@pytest.mark.on("linux", "windows")` runs a test on each."""
    return "linux"


@pytest.fixture
def start(display, tmp_path, system, request, monkeypatch):
    """Starts a game from tests/support/games, or any script, on a screen of its own.

    `desktop` adds a window manager, and `pixels` is for a test that looks at the picture.
    """
    started = []
    if system == "windows":
        request.getfixturevalue("needs_wine")
        monkeypatch.setenv("WIN_PD_OVERRIDE_APPDATA", windows_path(tmp_path / "config"))

    def start(script, *arguments, layout=None, dpi=96, desktop=False, pixels=False):
        started.append(screen := Screen(pixels))
        if desktop:
            screen.manage(tmp_path)
        if dpi != 96 and system == "linux":
            screen.scale(dpi)
        if layout:
            screen.run("xdotool", "key", "Shift_L")  # so that the keyboard xdotool types on is the one that changes
            screen.run("setxkbmap", *layout.split())
        wine = None
        if system == "windows":
            started.append(wine := Wine(screen.display, dpi))
        started.append(game := Game(screen, GAMES / script, arguments, tmp_path, wine))
        return game.focus()

    yield start
    for each in reversed(started):
        each.close()
