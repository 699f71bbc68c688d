"""What the hero can walk up to and use, or pick up."""

from __future__ import annotations

import arcade
from pyglet.math import Vec2

from floptle_arcade import InputEvent, Prompt, Signal, Targeter, TargetNode
from floptle_arcade.demos.dialogue.art import Thing, icon, picture
from floptle_arcade.demos.dialogue.hero import Hero
from floptle_arcade.demos.dialogue.sound import Effect


class Usable(TargetNode, arcade.Sprite):
    """It shows its prompt while it is the nearest thing to the hero, and only then hears its action."""

    action = "Interact"
    used = Signal[[]]()

    def __init__(self, texture: arcade.Texture | None, place: Vec2, caption: str) -> None:
        super().__init__(texture, 0.75, *place)
        self.alpha = 255 if texture else 0  # a door is painted on the map already
        self.prompt = self.add_child(Prompt(self.action, caption, align="center", panel=True))
        self.prompt.local_position = (0, 96)
        self.prompt.visible = False

    def on_target_enter(self, targeter: Targeter, player: int) -> None:
        self.prompt.visible = True

    def on_target_exit(self, targeter: Targeter, player: int) -> None:
        self.prompt.visible = False

    def on_input(self, event: InputEvent) -> bool:
        if event.action == self.action and event.pressed:
            self.used.emit()
            return True
        return False


class Chest(Usable):
    action = "Open"  # a Long binding in input.ron, so its prompt has a ring that fills

    def __init__(self, place: Vec2) -> None:
        super().__init__(picture("tiles/boxCrate_double"), place, "Hold to open")
        self.lock = self.add_child(Thing(picture("tiles/lockYellow"), 0.3))
        self.lock.local_position = (0, 0)

    def accepts_targeter(self, targeter: Targeter) -> bool:
        return self.lock.visible

    def open(self) -> None:
        self.lock.visible = False
        self.texture = picture("tiles/boxCrate")


class Pickup(Thing):
    taken = Signal[[]]()

    def __init__(self, name: str, place: Vec2, width: float) -> None:
        super().__init__(icon(name), width / icon(name).width, *place)

    def on_fixed_update(self, delta_time: float) -> None:
        for hero in self.get_nodes_in_group("hero", Hero):
            if arcade.get_distance_between_sprites(self, hero) < 56:
                Effect("coin1").play()
                self.taken.emit()
                self.queue_free()
