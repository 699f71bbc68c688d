"""An empty View, whose frames take as many seconds as the first argument says."""

import sys
import time
from pathlib import Path

import arcade

from floptle_arcade import InputMap, InputView

sys.path.insert(0, str(Path(__file__).parent.parent))
import scenes  # noqa: F401  (for the test's questions)


class Slow(InputView):
    def on_update(self, delta_time):
        time.sleep(float(sys.argv[1]))


window = arcade.Window(900, 600, draw_rate=1 / 5, antialiasing=False)
view = Slow(InputMap.starter())
window.run(view)
