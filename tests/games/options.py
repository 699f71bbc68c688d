"""The options screen. With an argument, a faked evdev pad is plugged in, as `pad`."""

import sys
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parent.parent), str(Path(__file__).parent.parent / "pads")]
if sys.argv[1:]:
    import os

    from fake_linux import Linux

    os.environ["FLOPTLE_PADS"] = "pyglet"
    pad = Linux().pad("a")

import arcade
from arcade.experimental.controller_window import ControllerWindow
from options_screen import Options

from floptle_arcade import InputMap

window = (ControllerWindow if sys.argv[1:] == ["ControllerWindow"] else arcade.Window)(640, 480, antialiasing=False)
view = Options(InputMap.starter())
window.run(view)
