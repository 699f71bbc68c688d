"""An empty View, whose frames take as many seconds as the first argument says."""

import sys
import time

import arcade
import scenes

from floptle_arcade import InputMap, InputView
from floptle_arcade.contexts.controls import rebind as rebind_flow

rebind_flow.TIMEOUT = scenes.NEVER  # on a busy machine a prompt would run out, and in a Playtest it cannot


class Slow(InputView):
    def on_update(self, delta_time):
        time.sleep(float(sys.argv[1]))


window = arcade.Window(900, 600, draw_rate=1 / 5, antialiasing=False)
view = Slow(InputMap.starter())
view.input_system.profiles = None  # as in a Playtest, or the controls screen has one more button
window.run(view)
