"""An X server of a test's own."""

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


class Screen:
    def __init__(self):
        if missing := [tool for tool in ("Xvfb", "xdotool", "setxkbmap") if not shutil.which(tool)]:
            pytest.skip(f"No {', '.join(missing)}. On Debian: apt install xvfb xdotool x11-xkb-utils libgl1-mesa-dri")
        command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1400x900x24"]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.display = f":{self._server.stdout.readline().strip()}"
        self._manager = None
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
        return {**os.environ, "DISPLAY": self.display}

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
