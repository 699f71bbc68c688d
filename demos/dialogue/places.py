"""The village and the shop. Each is a View, and the hero moves from one to the other."""

from __future__ import annotations

import arcade
from pyglet.math import Vec2

from floptle_arcade import DialogueBox, GameplayView
from floptle_arcade.demos.dialogue.art import ELDER, TRADER, picture
from floptle_arcade.demos.dialogue.hero import Hero
from floptle_arcade.demos.dialogue.level import Level
from floptle_arcade.demos.dialogue.progress import KEY, STAR, Progress
from floptle_arcade.demos.dialogue.skin import INK
from floptle_arcade.demos.dialogue.slimes import Slime
from floptle_arcade.demos.dialogue.sound import Effect
from floptle_arcade.demos.dialogue.story import Talk, talk_to_mira, talk_to_oskar
from floptle_arcade.demos.dialogue.things import Chest, Pickup, Usable


class Place(GameplayView):
    y_sort_enabled = True

    def __init__(self, name: str, progress: Progress, door_caption: str) -> None:
        super().__init__(background_color=INK)
        self.progress = progress
        self.level = self.add_child(Level(name))
        self.door = self.add_child(Usable(None, self.level.spot("door"), door_caption))

    def welcome(self, hero: Hero, spot: str = "doorstep") -> None:
        """The hero brings her children along: the camera, the torch and the star."""
        hero.reparent(self)
        hero.position, hero.walls = self.level.spot(spot), self.level.walls
        self.window.show_view(self)

    def add_solid(self, thing: Usable) -> None:
        self.add_child(thing)
        self.level.block(arcade.XYWH(thing.center_x, thing.bottom + 12, 0.7 * thing.width, 24))

    def say(self, lines: Talk | list[str]) -> None:
        self.add_child(DialogueBox(lines))


class Shop(Place):
    def __init__(self, progress: Progress) -> None:
        super().__init__("shop", progress, "Leave")
        self.door.prompt.local_position = (-150, 20)  # beside the door, since the hero stands above it
        stock = {"Flame": 10, "Mushroom": 3, "Gem": 5}  # the village has gold enough for all three
        mira = Usable(picture(f"{TRADER}_idle"), self.level.spot("trader"), "Shop")
        self.add_solid(mira)
        mira.used.connect(lambda: self.say(talk_to_mira(progress, stock)))


class Village(Place):
    def __init__(self, progress: Progress) -> None:
        super().__init__("village", progress, "Enter")
        oskar = Usable(picture(f"{ELDER}_idle"), self.level.spot("elder"), "Talk")
        self.add_solid(oskar)
        oskar.used.connect(lambda: self.say(talk_to_oskar(progress)))
        sign = self.add_child(Usable(None, self.level.spot("sign"), "Read"))
        sign.used.connect(lambda: self.say(["East: the dunes. Someone has added, in goo: NO STARS HERE."]))
        self.chest = Chest(self.level.spot("chest"))
        self.add_solid(self.chest)
        self.chest.used.connect(self.open_chest)
        for spot in self.level.spots("coin"):
            self.add_child(Pickup("items/gold_1", spot, 26)).taken.connect(lambda: progress.add_gold(2))
        for spot in self.level.spots("slime"):
            self.add_child(Slime(spot)).popped.connect(self.drop_key_if_last)

    def drop_key_if_last(self, place: Vec2) -> None:
        if not self.get_nodes_in_group("slimes"):
            self.add_child(Pickup(KEY.picture, place, 48)).taken.connect(lambda: self.progress.gain(KEY))

    def open_chest(self) -> None:
        if KEY not in self.progress.items:
            Effect("error2").play()
            self.say(["It is locked. One of the slimes jingles as it hops."])
            return
        Effect("secret4").play()
        self.progress.lose(KEY)
        self.progress.gain(STAR)
        self.chest.open()
        self.say(["The lid creaks open, and the star floats out!"])
