"""An X server of a test's own."""

import os
import shutil
import subprocess

import pytest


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
