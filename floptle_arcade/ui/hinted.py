"""Hinted: a sentence with the player's controls in it.

To be drawn, each name in it becomes one placeholder letter, which stands for the control's glyph. So text with glyphs
is cut, wrapped and typed out as any other is.
"""

from __future__ import annotations

import re

from floptle_arcade.state.input import Input
from floptle_arcade.ui.glyphs import Glyph, glyph_for, key_cap

# Placeholders are high surrogates, which no real text holds.
PLACEHOLDER = re.compile("([\ud800-\udbff])")
_FIRST_PLACEHOLDER, _PLACEHOLDERS = 0xD800, 1024

_MARKUP = re.compile(r"\{\{|\}\}|\{([^{}]+)\}|[{}]")


class Hinted(str):
    """Text in which a widget draws `{Name}` as the control that the action or axis is bound to.

    `{{` and `}}` are plain braces. A keyword fills its blank with plain text, whatever braces that has:
    `Hinted("{who}, press {Jump}", who=name)`.
    """

    __slots__ = ()

    def __new__(cls, text: str, /, **blanks: object) -> Hinted:
        if not isinstance(text, str):
            raise TypeError(f'Hinted takes text, such as Hinted("Press {{Jump}}"), not {type(text).__name__}.')

        def fill(found: re.Match[str]) -> str:
            if found[1] in blanks:
                return str(blanks[found[1]]).replace("{", "{{").replace("}", "}}")
            return found[0] if found[1] else found[0][0] * 2  # two lone braces must not make a name of a filled blank

        return super().__new__(cls, _MARKUP.sub(fill, text) if blanks else text)


def names_in(text: str) -> list[str]:
    return [name for name in _MARKUP.findall(text) if name] if isinstance(text, Hinted) else []


def as_text(value: object) -> str:
    """`str(value)`, except that Hinted text stays so."""
    return value if isinstance(value, Hinted) else str(value)


class GlyphPlaceholders:
    """Which letter stands for which glyph, in one painter's text."""

    def __init__(self) -> None:
        self._letters: dict[Glyph, str] = {}
        self._glyphs: dict[str, Glyph] = {}

    def insert(self, text: str, me: Input | None) -> str:
        """With a placeholder for each name of a Hinted text. With no player, the glyph is the name on a key cap."""

        def fill(found: re.Match[str]) -> str:
            if not (name := found[1]):
                return found[0][0]
            return self._letter_for(key_cap(name) if me is None else glyph_for(me, name))

        clean = PLACEHOLDER.sub(" ", text)
        return _MARKUP.sub(fill, clean) if isinstance(text, Hinted) else clean

    def runs(self, text: str) -> list[str | Glyph]:
        """The glyphs, and the plain text between them."""
        parts = enumerate(PLACEHOLDER.split(text))
        return [self._glyphs.get(part, " ") if index % 2 else part for index, part in parts if part]

    def readable(self, text: str) -> str:
        """With each glyph's label in its place."""
        return "".join(run if isinstance(run, str) else run.label for run in self.runs(text))

    def _letter_for(self, glyph: Glyph) -> str:
        if glyph not in self._letters:
            if len(self._letters) == _PLACEHOLDERS:
                self._letters.clear()
            letter = self._letters[glyph] = chr(_FIRST_PLACEHOLDER + len(self._letters))
            self._glyphs[letter] = glyph
        return self._letters[glyph]
