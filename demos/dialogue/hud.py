"""The gold, the goal and the controls. It lives under the root, so it stays as the hero goes in and out."""

from __future__ import annotations

import arcade
from arcade import LRBT, XYWH

from floptle_arcade import Hinted, ScreenNode
from floptle_arcade.demos.dialogue.art import icon
from floptle_arcade.demos.dialogue.progress import TORCH, Progress
from floptle_arcade.demos.dialogue.skin import GOLD, SHADE

# Each {Name} is drawn as its control, which follows the player's device and rebinds.
WALKING = Hinted("{Move} Walk    {Sprint} Run    {Bag} Bag    {Pause} Pause")
THROWING = Hinted("{Move} Walk    {Aim} Aim    {Fire} Spark    {Bag} Bag    {Pause} Pause")


class Hud(ScreenNode):
    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.show_gold(progress.gold)
        self.show_goal()
        progress.gold_changed.connect(self.show_gold)
        progress.items_changed.connect(self.show_goal)

    def show_gold(self, gold: int) -> None:
        self.gold = str(gold)

    def show_goal(self) -> None:
        self.goal = self.progress.goal()
        self.controls = THROWING if TORCH in self.progress.items else WALKING

    def on_draw(self) -> None:
        unit, screen = self.font_size, self.rect  # the font's size follows the window's, so we lay out by it
        top = LRBT(0, screen.right, screen.top - 2.2 * unit, screen.top)
        arcade.draw_rect_filled(top, SHADE)
        arcade.draw_texture_rect(icon("items/gold_1"), XYWH(1.5 * unit, top.y, 1.4 * unit, 1.4 * unit))
        self.draw_text(self.gold, LRBT(2.7 * unit, 5 * unit, top.bottom, top.top), color=GOLD, align="left")
        self.draw_text(self.goal, LRBT(5 * unit, top.right - unit, top.bottom, top.top), align="right")
        if "dialogue" not in self.input_system.contexts:  # the box lies where the controls do
            bottom = LRBT(0, screen.right, 0, 2.4 * unit)
            arcade.draw_rect_filled(bottom, SHADE)
            self.draw_text(self.controls, bottom)
