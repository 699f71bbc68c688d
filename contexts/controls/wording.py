"""The controls screen's words. Each is translated as it is drawn, so it follows the language and the layout."""

from __future__ import annotations

import re
from collections.abc import Callable

from floptle_arcade.maps.bindings import Press
from floptle_arcade.maps.entries import Entry
from floptle_arcade.maps.labels import title_of
from floptle_arcade.maps.translation import Translator, gettext_noop

LazyText = Callable[[], str]  # `str` itself is the empty one

PRESSES = {
    Press.HOLD: gettext_noop("Hold"),
    Press.TOGGLE: gettext_noop("Toggle"),
    Press.TURBO: gettext_noop("Turbo"),
    Press.TAP: gettext_noop("Tap"),
    Press.LONG: gettext_noop("Long"),
    Press.DOUBLE: gettext_noop("Double"),
}
_DIRECTIONS = {
    "up": gettext_noop("{name} Up"),
    "down": gettext_noop("{name} Down"),
    "left": gettext_noop("{name} Left"),
    "right": gettext_noop("{name} Right"),
}
_SIGNS = {"minus": "-", "plus": "+"}


def plain(text: str) -> LazyText:
    """For a sign or a number, which reads the same in any language."""
    return lambda: text


def place_label(gettext: Translator, entry: Entry, part: str | None) -> str:
    title = title_of(entry, gettext)
    if part is None:
        return title
    return gettext(_DIRECTIONS[part], name=title) if part in _DIRECTIONS else f"{title} {_SIGNS[part]}"


def with_press(gettext: Translator, name: str, press: Press) -> str:
    return name if press is Press.HOLD else gettext("{name} ({style})", name=name, style=gettext(PRESSES[press]))


def profile_label(gettext: Translator, name: str) -> str:
    """The names that we made up are translated, and those that someone typed are not."""
    if numbered := re.fullmatch(r"Profile (\d+)", name):
        return gettext("Profile {number}", number=numbered[1])
    return gettext("Default") if name == "Default" else name
