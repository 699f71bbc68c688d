"""The way from the title, through the adventure, to the ending and back."""

from __future__ import annotations

from pathlib import Path

import arcade

from floptle_arcade import attach, get_root
from floptle_arcade.demos.dialogue.hero import Hero
from floptle_arcade.demos.dialogue.hud import Hud
from floptle_arcade.demos.dialogue.menus import BagButton, PauseButton
from floptle_arcade.demos.dialogue.places import Shop, Village
from floptle_arcade.demos.dialogue.progress import Progress
from floptle_arcade.demos.dialogue.screens import Ending, Title
from floptle_arcade.demos.dialogue.skin import make_style
from floptle_arcade.demos.dialogue.sound import Speaker


class Game:
    def __init__(self, window: arcade.Window) -> None:
        self.window = window
        self.name = "Robin"
        attach(window, Path(__file__).with_name("input.ron"), game="floptle-arcade dialogue")
        # What is under the root outlives a change of View, and every View inherits the root's style.
        get_root().widget_style = make_style()
        get_root().add_child(Speaker())

    def show_title(self) -> None:
        self.window.show_view(Title(self.name, on_start=self.start))

    def start(self, name: str) -> None:
        self.name = name
        self.hero = Hero(Progress(name))
        self.village, self.shop = Village(self.hero.progress), Shop(self.hero.progress)
        self.village.door.used.connect(lambda: self.shop.welcome(self.hero))
        self.shop.door.used.connect(lambda: self.village.welcome(self.hero))
        self.hero.progress.won.connect(self.finish)
        self.hud = get_root().add_child(Hud(self.hero.progress))
        self.hud.add_child(BagButton(self.hero))
        self.hud.add_child(PauseButton(on_quit=self.give_up))
        self.village.add_child(self.hero)
        self.village.welcome(self.hero, "start")

    def finish(self) -> None:
        self.window.show_view(Ending(self.hero.progress, on_done=self.show_title))
        self.clear_away()

    def give_up(self) -> None:
        self.show_title()
        self.clear_away()

    def clear_away(self) -> None:
        for node in (self.hud, self.village, self.shop):
            node.queue_free()


def main() -> None:
    window = arcade.Window(1280, 720, "The Stolen Star", resizable=True, antialiasing=False)
    window.set_minimum_size(320, 180)
    Game(window).show_title()
    arcade.run()
