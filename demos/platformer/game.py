"""A small platformer. The hero runs on Move, and jumps higher while Jump is held."""

from __future__ import annotations

from pathlib import Path

import arcade
from arcade.types import LBWH

from floptle_arcade import FollowCamera, GameplayView, InputNode, LostPadPrompt, Menu, MenuItem, Prompt
from floptle_arcade.demos.common import STYLE, PauseButton, PromptBar, open_window, write
from floptle_arcade.demos.hills import Hills, Runner

LEVEL = (
    "                                                    ",
    "                                                    ",
    "                                                    ",
    "                oo            ooo                   ",
    "               ====          =====    o             ",
    "          oo                         ===            ",
    "         ====            ===                     F  ",
    "                      o                    o   #####",
    "     o       X       ###        o o       XX  ######",
    " s  g   b   XX m  r #####   b       g    XXX #######",
    "##########################  ##########  ############",
    "##########################  ##########  ############",
)
START = (200.0, 200.0)


class Hero(Runner):
    """Runner is an InputNode. All that this game adds is what the hero finds."""

    def __init__(self, level: Hills) -> None:
        super().__init__(*START, level.walls)
        self.level = level
        self.coins = 0
        self._last_safe_place = START

    def on_late_update(self, delta_time: float) -> None:
        for coin in self.collides_with_list(self.level.coins):
            coin.kill()
            self.coins += 1
        if self.on_ground:
            self._last_safe_place = (self.center_x - self.facing.x * 24, self.center_y + 8)
        elif self.top < -200:
            self.position, self.motion = self._last_safe_place, self.motion * 0


class Score(InputNode):
    screen_space = True

    def __init__(self, hero: Hero) -> None:
        self._hero = hero
        self._coin = arcade.load_texture(":resources:images/items/coinGold.png")

    def text(self) -> str:
        return f"{self._hero.coins} / {self._hero.coins + len(self._hero.level.coins)}"

    def on_draw(self) -> None:
        top = self.get_view().height
        arcade.draw_rect_filled(LBWH(16, top - 64, 150, 48), STYLE.panel)
        arcade.draw_texture_rect(self._coin, LBWH(12, top - 72, 64, 64))
        write(self.text(), 72, top - 40, 18, bold=True)


class Platformer(GameplayView):
    def __init__(self) -> None:
        super().__init__(
            Path(__file__).with_name("input.ron"), game="floptle-arcade platformer", background_color=(196, 232, 248)
        )
        self.level = self.add_child(Hills(LEVEL))
        self.hero = self.add_child(Hero(self.level))
        self.add_child(FollowCamera(self.hero, self.level.bounds, can_lock=False)).zoom_range = (1.0, 1.8)
        self.score = self.add_child(Score(self.hero))
        self.add_child(
            PromptBar(
                Prompt("Move", "Run"),
                Prompt("Jump", "Jump (hold for higher)"),
                Prompt("Sprint", "Sprint"),
                Prompt("Pause", "Menu"),
            )
        )
        self.add_child(LostPadPrompt(style=STYLE))
        self.add_child(PauseButton(MenuItem("Restart", self.restart), hide=["LookFree", "LookEnable", "ShiftLock"]))

    def on_update(self, delta_time: float) -> None:
        if self.hero.collides_with_list(self.level.flags):
            items = [MenuItem("Play again", self.restart), MenuItem("Quit", arcade.exit)]
            self.add_child(Menu("You made it!", items, text=f"Coins: {self.score.text()}", closable=False))

    def restart(self) -> None:
        self.window.show_view(Platformer())


def main() -> None:
    open_window("platformer").run(Platformer())
