"""Puts what a player reads into their language. The template is made from calls of `gettext` and `gettext_noop`."""

from __future__ import annotations

import re
from collections.abc import Callable

from floptle_arcade.errors import log

_BLANK = re.compile(r"\{(\w+)\}")


def gettext_noop(text: str) -> str:
    """Marks a text for the template, where it is written down before the language is known."""
    return text


class Translator:
    def __init__(self) -> None:
        self.translate: Callable[[str], str] = gettext_noop
        self._logged: set[str] = set()

    def __call__(self, text: str, /, **blanks: object) -> str:
        """`gettext("Player {number}", number=2)`. With no blanks given, braces are plain text."""
        translated = (text and self.translate(text)) or text  # gettext would answer "" with its file's header
        if not blanks:
            return translated
        if set(_BLANK.findall(translated)) != set(blanks):
            if text not in self._logged:
                self._logged.add(text)
                log.warning(
                    "%r is not used for %r: a translation must keep the words in braces as they are.", translated, text
                )
            translated = text
        return _BLANK.sub(lambda blank: str(blanks[blank[1]]), translated)
