"""A game whose SDL takes as long to load as we please, and then "works" or "is broken"."""

import importlib
import os
import sys
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
WORKS = sys.argv[1] == "works"
LINUX = importlib.import_module("fake_linux").Linux() if sys.platform == "linux" else None
os.environ["FLOPTLE_PADS"] = "sdl"

import arcade  # noqa: E402
import pyglet  # noqa: E402

from floptle_arcade import InputMap, attach  # noqa: E402
from floptle_arcade.window import hook_of  # noqa: E402


class SlowDisk:
    def find_spec(self, name, *_):
        if name == "sdl2.dll":
            assert loaded.wait(30), "The game waited for SDL."
            if not WORKS:
                raise ImportError("No such library")


def play(frames):
    for _ in range(frames):
        pyglet.app.platform_event_loop.step(0.002)
        window.dispatch_event("on_update", 1 / 60)


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        play(1)


loaded = threading.Event()
sys.meta_path.insert(0, SlowDisk())
window = arcade.Window(64, 64, visible=False, antialiasing=False)
window._enable_event_queue = False
system = attach(window, InputMap.starter(), background_pads=True)
play(30)
loaded.set()
hook_of(window).pads.finish_searching()

if WORKS:
    sdl2, calls = sys.modules["sdl2"], []

    def noting(function):
        return lambda: calls.extend([function] * (threading.current_thread() is threading.main_thread())) or function()

    for name in ("SDL_JoystickUpdate", "SDL_LockJoysticks"):
        setattr(sdl2, name, noting(getattr(sdl2, name)))
    play(60)
    assert calls == [], "These wait for any search that SDL is making."
    index = sdl2.SDL_JoystickAttachVirtual(sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
    until(lambda: system.pads)
    assert calls
    sdl2.SDL_JoystickSetVirtualButton(sdl2.SDL_JoystickOpen(index), 0, 1)
else:
    pad = LINUX.pad("a")
    until(lambda: system.pads)
    pad.button("South", True)
until(lambda: system.player(1).pressed("Jump"))
window.close()
assert "SDL pads" not in [thread.name for thread in threading.enumerate()]
