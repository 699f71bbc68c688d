"""Aiming and throwing sparks. One Aim serves the mouse, the right stick and the arrow keys."""

from __future__ import annotations

import arcade
from pyglet.math import Vec2

from floptle_arcade import InputNode, Timer, TopDownWalker
from floptle_arcade.demos.dialogue.art import Thing, picture
from floptle_arcade.demos.dialogue.skin import CREAM
from floptle_arcade.demos.dialogue.slimes import Slime
from floptle_arcade.demos.dialogue.sound import Effect


class Sparkler(InputNode, arcade.SpriteCircle):
    """The dot that shows where the hero aims. It is hidden until her torch is lit."""

    z_index = 1

    def __init__(self, hero: TopDownWalker) -> None:
        super().__init__(5, (*CREAM, 255))
        self.hero = hero
        self.aim = Vec2(1, 0)
        self.cooldown = self.add_child(Timer(0.3, autostart=False))

    def on_ready(self) -> None:
        self.input.aim_from(self.hero)

    def on_fixed_update(self, delta_time: float) -> None:
        # A player who is not aiming throws the way that she walks.
        for direction in (self.input.axis2("Move"), self.input.axis2("Aim")):
            if direction.length():
                self.aim = direction.normalize()
        self.local_position = self.aim * 110
        if self.visible and self.input.pressed("Fire") and not self.cooldown.is_running:
            self.cooldown.start()
            self.get_view().add_child(Spark(Vec2(*self.hero.position), self.aim))
            Effect("laser4", 0.3).play()


class Spark(Thing):
    z_index = 1

    def __init__(self, start: Vec2, direction: Vec2) -> None:
        super().__init__(picture("items/star"), 0.4, *(start + direction * 24))
        self.color = (255, 150, 70)
        self.direction = direction
        self.create_timer(0.6, self.queue_free)

    def on_fixed_update(self, delta_time: float) -> None:
        self.position = Vec2(*self.position) + self.direction * 620 * delta_time
        self.angle += 720 * delta_time
        for slime in self.get_nodes_in_group("slimes", Slime):
            if arcade.get_distance_between_sprites(self, slime) < 36:
                slime.hit(self.direction)
                self.queue_free()
                return
