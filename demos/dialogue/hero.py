"""The hero, and all that she carries: a camera, a torch and, in the end, the star."""

from __future__ import annotations

import arcade
from arcade.hitbox import HitBox

from floptle_arcade import Targeter, TopDownWalker
from floptle_arcade.demos.dialogue.art import HERO, Thing, picture
from floptle_arcade.demos.dialogue.level import Camera
from floptle_arcade.demos.dialogue.progress import COLD_TORCH, STAR, TORCH, Progress
from floptle_arcade.demos.dialogue.slimes import Slime
from floptle_arcade.demos.dialogue.torch import Sparkler


class Hero(TopDownWalker):
    pace = 220.0

    def __init__(self, progress: Progress) -> None:
        super().__init__(picture(f"{HERO}_idle"), 0.75)
        # Only her feet bump into things, so her head can pass in front of them.
        self.hit_box = HitBox(((-22, -64), (22, -64), (22, -40), (-22, -40)), self.position, self.scale)
        self.progress = progress
        self.stride = 0.0
        self.add_to_group("hero")
        self.add_child(Camera())
        self.add_child(Targeter(reach=115))
        self.sparkler = self.add_child(Sparkler(self))
        self.torch = self.add_child(Thing(scale=0.5))
        self.star = self.add_child(Thing(picture(STAR.picture), 0.7))
        self.star.local_position = (0, 70)
        progress.items_changed.connect(self.show_items)
        self.show_items()

    def show_items(self) -> None:
        items = self.progress.items
        self.torch.texture = picture((TORCH if TORCH in items else COLD_TORCH).picture)
        self.torch.visible = TORCH in items or COLD_TORCH in items
        self.sparkler.visible = TORCH in items
        self.star.visible = STAR in items

    def on_update(self, delta_time: float) -> None:
        slimes = self.get_nodes_in_group("slimes", Slime)
        in_goo = any(arcade.get_distance_between_sprites(self, slime) < 50 for slime in slimes)
        self.speed = self.pace / 3 if in_goo else self.pace
        self.color = (230, 160, 255) if in_goo else (255, 255, 255)
        self.stride += self.motion.length() * delta_time / 18
        pose = f"walk{int(self.stride) % 8}" if self.motion.length() else "idle"
        side = -1 if self.facing.x < 0 else 1
        self.texture = picture(f"{HERO}_{pose}", mirrored=side < 0)
        self.torch.local_position = (40 * side, -16)
        self.torch.local_angle = 15 * side
