"""The options screen. With an argument, a faked evdev pad is plugged in, as `pad`."""

import sys

if sys.argv[1:]:
    import fcntl
    import os

    from fake_linux import Linux

    os.environ["FLOPTLE_PADS"] = "pyglet"
    pad = Linux().pad("a")
    for name in ("pyglet.libs.ioctl", "pyglet.libs.linux.ioctl"):  # of pyglet 2 and 3
        if name in sys.modules:  # arcade is imported already, and it has kept the real one
            sys.modules[name]._ioctl = fcntl.ioctl

import arcade
from arcade.experimental.controller_window import ControllerWindow
from options_screen import Options

from floptle_arcade import InputMap

window = (ControllerWindow if sys.argv[1:] == ["ControllerWindow"] else arcade.Window)(640, 480, antialiasing=False)
view = Options(InputMap.starter())
window.run(view)
