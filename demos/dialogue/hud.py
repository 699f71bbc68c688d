"""The gold, the goal and the controls. It lives under the root, so it stays as the hero goes in and out."""

from __future__ import annotations

import arcade

from floptle_arcade import InputNode
from floptle_arcade.demos.dialogue.art import icon
from floptle_arcade.demos.dialogue.labels import Hint, Label, text_size
from floptle_arcade.demos.dialogue.progress import TORCH, Progress
from floptle_arcade.demos.dialogue.skin import GOLD, SHADE


class Hud(InputNode):
    screen_space = True

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.gold, self.goal = Label(str(progress.gold)), Label(progress.goal(), "right")
        self.add_child(ControlsBar(progress))
        progress.gold_changed.connect(self.show_gold)
        progress.items_changed.connect(self.show_goal)

    def show_gold(self, gold: int) -> None:
        self.gold.text = str(gold)

    def show_goal(self) -> None:
        self.goal.text = self.progress.goal()

    def on_draw(self) -> None:
        (width, height), size = arcade.get_window().size, text_size()
        bar = arcade.LRBT(0, width, height - 2.6 * size, height)
        arcade.draw_rect_filled(bar, SHADE)
        arcade.draw_texture_rect(icon("items/gold_1"), arcade.XYWH(1.8 * size, bar.y, 1.6 * size, 1.6 * size))
        self.gold.draw(3.2 * size, bar.y, size, GOLD)
        self.goal.draw(width - size, bar.y, size)


class ControlsBar(InputNode):
    """Its prompts follow the player's device and rebinds."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.walking = [self.add_child(Hint("Move", "Walk")), self.add_child(Hint("Bag", "Bag"))]
        self.throwing = [self.add_child(Hint("Aim", "Aim")), self.add_child(Hint("Fire", "Spark"))]
        self.pause = self.add_child(Hint("Pause", "Pause"))

    def on_update(self, delta_time: float) -> None:
        self.visible = "dialogue" not in self.input_system.contexts  # the box lies where we do
        for hint in self.throwing:
            hint.visible = TORCH in self.progress.items

    def on_draw(self) -> None:
        width, size = arcade.get_window().width, text_size()
        arcade.draw_rect_filled(arcade.LBWH(0, 0, width, 2.8 * size), SHADE)
        hints = [hint for hint in self.find_children(Hint) if hint.visible]
        x = (width - sum(hint.width + 1.5 * size for hint in hints) + 1.5 * size) / 2
        for hint in hints:
            hint.x, hint.y = x, 1.4 * size
            x += hint.width + 1.5 * size
