"""The thieves. They are in the group "slimes", where sparks look for them."""

from __future__ import annotations

import math

from pyglet.math import Vec2

from floptle_arcade import Signal
from floptle_arcade.demos.dialogue.art import Thing, icon
from floptle_arcade.demos.dialogue.sound import Effect


class Slime(Thing):
    popped = Signal[Vec2]()  # it carries the place

    def __init__(self, home: Vec2) -> None:
        super().__init__(icon("enemies/slimePurple"), 0.6, *home)
        self.home = home
        self.age = home.x  # so that they do not all move in step
        self.knock = Vec2()
        self.health = 3
        self.add_to_group("slimes")

    def on_fixed_update(self, delta_time: float) -> None:
        self.age += delta_time
        self.knock *= 0.9
        self.position = self.home + self.knock + Vec2(60 * math.cos(self.age), 45 * math.sin(1.7 * self.age))
        size, wobble = 0.3 + 0.12 * self.health, 0.05 * math.sin(9 * self.age)
        self.scale = (size + wobble, size - wobble)
        self.color = (255, 120, 120) if self.knock.length() > 8 else (255, 255, 255)

    def hit(self, direction: Vec2) -> None:
        self.health -= 1
        self.knock = direction * 24
        Effect("hurt3" if self.health else "explosion1").play()
        if self.health == 0:
            self.remove_from_group("slimes")  # now, so that those who hear the signal count only the rest
            self.popped.emit(Vec2(*self.position))
            self.queue_free()
