"""What the player has and has done. Its signals tell the HUD and the hero when that changes."""

from __future__ import annotations

from typing import NamedTuple

from floptle_arcade import Signal


class Item(NamedTuple):
    name: str
    picture: str
    about: str


COLD_TORCH = Item("Cold torch", "tiles/torchOff", "It needs a flame. Mira sells those.")
TORCH = Item("Torch", "tiles/torch1", "It throws sparks. Slimes hate sparks.")
MUSHROOM = Item("Mushroom", "tiles/mushroomRed", "Delicious! Your feet feel lighter.")
GEM = Item("Gem", "items/gemBlue", "It is glass, but very fine glass.")
KEY = Item("Key", "items/keyYellow", "Still sticky. It fits the slimes' chest.")
STAR = Item("Star", "items/star", "It is warm, and it wants to go home.")


class Progress:
    gold_changed = Signal[int]()
    items_changed = Signal[[]]()
    won = Signal[[]]()

    def __init__(self, name: str) -> None:
        self.name = name
        self.gold = 0
        self.items: list[Item] = []

    def add_gold(self, amount: int) -> None:
        self.gold += amount
        self.gold_changed.emit(self.gold)

    def gain(self, item: Item) -> None:
        self.items.append(item)
        self.items_changed.emit()

    def lose(self, item: Item) -> None:
        self.items.remove(item)
        self.items_changed.emit()

    def goal(self) -> str:
        goals = {
            STAR: "Bring the star to Oskar",
            KEY: "Open the slimes' chest",
            TORCH: "Win the key from the slimes, to the east",
            COLD_TORCH: "Find 10 gold, and buy Mira's flame",
        }
        return next((goal for item, goal in goals.items() if item in self.items), "Talk to Oskar")
