"""A window in which the masher plays the demos' real Views, menus and all."""

import random
from pathlib import Path

import arcade

from floptle_arcade import InputMap, attach
from floptle_arcade.cli import DEMOS, main  # noqa: F401
from floptle_arcade.testing import Playtest
from floptle_arcade.window import hook_of


class InAWindow(Playtest):
    def __init__(self, window):
        super().__init__()
        self.window, self.system, self._put = window, attach(window), hook_of(window).queue.put

    def run(self, frames):
        self.ticks += 1
        self.window._dispatch_updates(1 / 60)
        if self.ticks % 200 == 0:
            self.window.draw(0)


def mash(demo, seed, seconds=30):
    home, run, leave = arcade.get_window(), arcade.run, arcade.exit
    arcade.run = arcade.exit = lambda: None
    main(["demo", demo])
    window = arcade.get_window()
    window._enable_event_queue = False
    game = InAWindow(window).mash(seconds, seed=seed)
    window.close()
    arcade.run, arcade.exit = run, leave
    arcade.set_window(home)
    return game.ticks == seconds * 60


def megabytes_an_hour(minutes=3):
    """Five keys a second, frames as uneven as a busy machine's, and a checksum."""
    home, window, chance = arcade.get_window(), arcade.Window(64, 64, visible=False), random.Random(1)
    window._enable_event_queue = False
    attach(window, InputMap.starter(), record="hour.rec").checksum = chance.random
    recorder = hook_of(window).observer
    for frame in range(minutes * 3600):
        if chance.random() < 10 / 60:
            window.dispatch_event(chance.choice(["on_key_press", "on_key_release"]), ord(chance.choice("wasde c")), 0)
        window._dispatch_updates(chance.gauss(1 / 60, 0.001))
        window.dispatch_event("on_draw")
        if frame % 45 == 0:
            recorder.writer.flush()
        if frame == 0:
            at_first = Path("hour.rec").stat().st_size
    window.close()
    arcade.set_window(home)
    return (Path("hour.rec").stat().st_size - at_first) * 60 / minutes / 1e6


arcade.Window(64, 64).run()
