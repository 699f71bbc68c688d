"""The controls screen's words. Each is said anew whenever it is drawn, so it follows the language and the layout."""

from __future__ import annotations

import re
from collections.abc import Callable

from floptle_arcade.maps.bindings import Press
from floptle_arcade.maps.entries import Entry
from floptle_arcade.maps.labels import title_of
from floptle_arcade.maps.speech import Speech, to_say

Words = Callable[[], str]

PRESSES = {
    Press.HOLD: to_say("Hold"),
    Press.TOGGLE: to_say("Toggle"),
    Press.TURBO: to_say("Turbo"),
    Press.TAP: to_say("Tap"),
    Press.LONG: to_say("Long"),
    Press.DOUBLE: to_say("Double"),
}
_WAYS = {
    "up": to_say("{name} Up"),
    "down": to_say("{name} Down"),
    "left": to_say("{name} Left"),
    "right": to_say("{name} Right"),
}
_SIGNS = {"minus": "\u2212", "plus": "+"}


def plain(text: str) -> Words:
    """For a sign or a number, which reads the same in any language."""
    return lambda: text


def place_label(say: Speech, entry: Entry, part: str | None) -> str:
    title = title_of(entry, say)
    if part is None:
        return title
    return say(_WAYS[part], name=title) if part in _WAYS else f"{title} {_SIGNS[part]}"


def with_press(say: Speech, name: str, press: Press) -> str:
    return name if press is Press.HOLD else say("{name} ({style})", name=name, style=say(PRESSES[press]))


def profile_label(say: Speech, name: str) -> str:
    """The names that we made up are translated, and those that someone typed are not."""
    if numbered := re.fullmatch(r"Profile (\d+)", name):
        return say("Profile {number}", number=numbered[1])
    return say("Default") if name == "Default" else name
