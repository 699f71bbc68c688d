"""Gives each glyph one letter to stand for it, so that text with glyphs is cut, wrapped and typed as any other is."""

from __future__ import annotations

import re

from floptle_arcade.ui.glyphs import Glyph

# High surrogates, which no real text holds.
_FIRST, _COUNT = 0xD800, 1024
STAND_IN = re.compile("([\ud800-\udbff])")


class StandIns:
    def __init__(self) -> None:
        self._letters: dict[Glyph, str] = {}
        self._glyphs: dict[str, Glyph] = {}

    def letter_for(self, glyph: Glyph) -> str:
        if glyph not in self._letters:
            if len(self._letters) == _COUNT:
                self._letters.clear()
            letter = self._letters[glyph] = chr(_FIRST + len(self._letters))
            self._glyphs[letter] = glyph
        return self._letters[glyph]

    def runs(self, text: str) -> list[str | Glyph]:
        """The glyphs, and the plain text between them."""
        parts = enumerate(STAND_IN.split(text))
        return [self._glyphs.get(part, " ") if place % 2 else part for place, part in parts if part]

    def readable(self, text: str) -> str:
        """With each glyph's label in its place."""
        return "".join(run if isinstance(run, str) else run.label for run in self.runs(text))
