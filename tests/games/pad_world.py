"""A ControllerWindow or a plain one, as the first argument says, with a simulated pad manager."""

import sys
from pathlib import Path

import arcade
import pyglet.input
from arcade.experimental import controller_window

from floptle_arcade import InputMap, InputView

sys.path.insert(0, str(Path(__file__).parent.parent))
from fake_pads import Manager

manager = Manager()
pyglet.input.ControllerManager = controller_window.ControllerManager = lambda: manager
window = {"plain": arcade.Window, "controller": controller_window.ControllerWindow}[sys.argv[1]](200, 200)
view = InputView(InputMap.starter())
window.run(view)
