"""X servers: one for the process that runs the tests, and one for each game that a test starts."""

import ctypes
import os
import shutil
import subprocess
import sys
import time

import pytest

OPENBOX = """<openbox_config xmlns="http://openbox.org/3.4/rc"><keyboard>
<keybind key="XF86AudioRaiseVolume"><action name="Execute"><command>true</command></action></keybind>
<keybind key="A-Tab"><action name="NextWindow"/></keybind>
</keyboard></openbox_config>"""
SET_DPI = """
import ctypes, sys
x, text, long = ctypes.CDLL("libX11.so.6"), sys.argv[1].encode(), ctypes.c_ulong
x.XOpenDisplay.restype = ctypes.c_void_p
display, resources, string = ctypes.c_void_p(x.XOpenDisplay(None)), long(23), long(31)
x.XChangeProperty(display, long(x.XDefaultRootWindow(display)), resources, string, 8, 0, text, len(text))
x.XCloseDisplay(display)
"""

TOOLS = ("Xvfb", "xdotool", "setxkbmap")
OWN = pytest.StashKey()


class Screen:
    def __init__(self, pixels=False, ends_with_this_process=False, size="1400x900"):
        """Without `pixels` a game makes every call to OpenGL, but nothing is painted, which is most of a frame's cost."""
        self.pixels, self._manager = pixels, None
        ending = "-terminate" if ends_with_this_process else "-noreset"
        command = ["Xvfb", "-displayfd", "1", ending, "-nolisten", "tcp", "-screen", "0", f"{size}x24"]
        nowhere = subprocess.DEVNULL
        self._server = subprocess.Popen(command, stdin=nowhere, stdout=subprocess.PIPE, stderr=nowhere, text=True)
        self.display = f":{self._server.stdout.readline().strip()}"
        if ends_with_this_process:  # as its last client. Xlib would kill a process whose server went first
            ctypes.CDLL("libX11.so.6").XOpenDisplay(self.display.encode())
        self.run("xdotool", "mousemove", 1390, 890)

    def manage(self, folder):
        """Gives it a desktop: a window manager, with a volume key and Alt+Tab."""
        if not shutil.which("openbox"):
            pytest.skip("No openbox. On Debian: apt install openbox")
        settings, ready = folder / "openbox.xml", folder / f"openbox{self.display[1:]}"
        settings.write_text(OPENBOX)
        command = ["openbox", "--config-file", settings, "--startup", f"touch '{ready}'"]
        self._manager = subprocess.Popen(command, env=self.environment(), stderr=subprocess.DEVNULL)
        while not ready.exists():
            assert self._manager.poll() is None, "openbox has stopped"
            time.sleep(0.02)

    def scale(self, dpi):
        """As a desktop does for a dense display."""
        subprocess.run([sys.executable, "-c", SET_DPI, f"Xft.dpi:\t{dpi}\n"], env=self.environment(), check=True)

    def environment(self):
        return {**os.environ, "DISPLAY": self.display, "LP_NO_RAST": str(int(not self.pixels))}

    def run(self, *command):
        done = subprocess.run(
            list(map(str, command)), env=self.environment(), check=True, capture_output=True, text=True
        )
        return done.stdout.strip()

    def close(self):
        if self._manager:
            self._manager.kill()
            self._manager.wait()
        self._server.terminate()
        self._server.communicate()


def pytest_configure(config):
    """Before anything imports arcade, since arcade 4 opens a hidden window as it is imported."""
    is_given = config.getoption("answer_on", None)  # by the pytest that asks
    if sys.platform == "linux" and all(map(shutil.which, TOOLS)) and not is_given:
        config.stash[OWN] = Screen(ends_with_this_process=True)
        os.environ["DISPLAY"] = config.stash[OWN].display


@pytest.fixture(scope="session")
def display(pytestconfig):
    """The screen that this process's windows open on. A test that needs it, however indirectly, is marked `window`."""
    if OWN not in pytestconfig.stash and not pytestconfig.getoption("answer_on"):
        pytest.skip("No X server to test on. On Debian: apt install xvfb xdotool x11-xkb-utils libgl1-mesa-dri")
    return pytestconfig.stash.get(OWN, None)
