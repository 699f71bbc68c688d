"""A window in which an hour of play is recorded in a few seconds."""

import random
import time
from pathlib import Path

import arcade

from floptle_arcade import InputMap, InputNode, attach, get_root
from floptle_arcade.replay import wall_clock
from floptle_arcade.window import hook_of


class Restless(InputNode):
    def on_update(self, delta_time):
        self.position = time.time() % 100, random.random()


def megabytes_an_hour(minutes=3):
    """Five keys a second, frames as uneven as a busy machine's, and a node that moves by the clock and by `random`."""
    home, window, chance = arcade.get_window(), arcade.Window(64, 64, visible=False), random.Random(1)
    window._enable_event_queue = False
    attach(window, InputMap.starter(), record="hour.rec")
    get_root(window).add_child(Restless())
    recorder = hook_of(window).observer
    now = time.time()
    wall_clock._NANOSECONDS[0] = lambda: int(now * 1e9)  # the system's clock, which must keep up
    for frame in range(minutes * 3600):
        if chance.random() < 10 / 60:
            window.dispatch_event(chance.choice(["on_key_press", "on_key_release"]), ord(chance.choice("wasde c")), 0)
        now += (dt := chance.gauss(1 / 60, 0.001))
        window._dispatch_updates(dt)
        window.dispatch_event("on_draw")
        if frame % 45 == 0:
            recorder.writer.flush()
        if frame == 0:
            at_first = Path("hour.rec").stat().st_size
    window.close()
    arcade.set_window(home)
    return (Path("hour.rec").stat().st_size - at_first) * 60 / minutes / 1e6


arcade.Window(64, 64).run()
