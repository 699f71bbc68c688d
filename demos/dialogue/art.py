"""Pictures, all of which come with arcade."""

from __future__ import annotations

from functools import cache

import arcade

from floptle_arcade import InputNode

HERO = "animated_characters/female_adventurer/femaleAdventurer"
ELDER = "animated_characters/male_person/malePerson"
TRADER = "animated_characters/female_person/femalePerson"


class Thing(InputNode, arcade.Sprite):
    """A sprite that is also a node, so the tree draws, sorts and carries it."""


@cache
def picture(name: str, mirrored: bool = False) -> arcade.Texture:
    texture = arcade.load_texture(f":resources:images/{name}.png")
    return texture.flip_left_right() if mirrored else texture


@cache
def icon(name: str) -> arcade.Texture:
    """The picture without its empty margin, so that it fills a slot of the bag."""
    image = picture(name).image
    return arcade.Texture(image.crop(image.getbbox()))


@cache
def portrait(character: str) -> arcade.Texture:
    return picture(f"{character}_idle").crop(8, 26, 80, 80)
