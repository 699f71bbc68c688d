"""The pause menu, the options and the bag."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import arcade

from floptle_arcade import (
    ConsumeMode,
    Context,
    ControlsScreen,
    InputEvent,
    InputNode,
    Menu,
    MenuItem,
    MenuSlider,
    MenuToggle,
)
from floptle_arcade.demos.dialogue.art import icon
from floptle_arcade.demos.dialogue.hero import Hero
from floptle_arcade.demos.dialogue.progress import MUSHROOM, Item
from floptle_arcade.demos.dialogue.sound import speaker

# Above dialogues and below menus, so the player can pause in the middle of a talk. All else passes through.
PAUSING = Context("pausing", 150, ["Pause"], ConsumeMode.PASSTHROUGH)


def options_menu() -> Menu:
    window = arcade.get_window()
    volume = MenuSlider(
        "Volume", speaker().volume, max_value=1, step=0.1, format="{:.0%}", on_change=speaker().set_volume
    )
    fullscreen = MenuToggle("Full screen", window.fullscreen, on_change=window.set_fullscreen)
    return Menu("Options", [volume, fullscreen, ("Controls", ControlsScreen(contexts=[PAUSING])), "Back"])


class PauseButton(InputNode):
    input_context = PAUSING

    def __init__(self, on_quit: Callable[[], None]) -> None:
        self.on_quit = on_quit

    def on_input(self, event: InputEvent) -> None:
        if event.action == "Pause" and event.pressed:
            self.add_child(Menu("Paused", ["Resume", ("Options", options_menu()), ("Quit to title", self.on_quit)]))


class BagButton(InputNode):
    def __init__(self, hero: Hero) -> None:
        self.hero = hero

    def on_input(self, event: InputEvent) -> None:
        if event.action == "Bag" and event.pressed:
            self.add_child(Bag(self.hero))


class Bag(Menu):
    def __init__(self, hero: Hero) -> None:
        text = "Choose a thing to use it." if hero.progress.items else "Nothing but crumbs."
        super().__init__(f"{hero.progress.name}'s bag", [], text=text, columns=4, closes_on="Bag")
        self.hero = hero
        self.fill()

    def fill(self) -> None:
        items = self.hero.progress.items
        self.items = [MenuItem(item.name, partial(self.use, item), icon=icon(item.picture)) for item in items]
        self.items.append(MenuItem("Close"))

    def use(self, item: Item) -> None:
        self.text = item.about
        if item == MUSHROOM:
            self.hero.pace *= 1.3
            self.hero.progress.lose(item)
            self.fill()
