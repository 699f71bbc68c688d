"""What the options screen chooses and the hunt uses."""

from __future__ import annotations

import attrs

HEROES = {
    "Explorer": "female_adventurer", "Ranger": "male_adventurer", "Trader": "female_person", "Farmer": "male_person",
    "Robot": "robot", "Zombie": "zombie",
}  # fmt: skip
LENGTHS = {"One minute": 60, "Two minutes": 120, "Five minutes": 300}


@attrs.define
class Settings:
    team: str = "The Magpies"
    speed: float = 260
    rumble: bool = True
    length: str = "Two minutes"
    hero: str = "Explorer"
