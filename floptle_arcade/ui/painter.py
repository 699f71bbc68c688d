"""Draws boxes, text and glyphs as if at once, but keeps the pyglet objects from frame to frame."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal

import arcade
import pyglet
from arcade.types import Rect

from floptle_arcade.state.input import Input
from floptle_arcade.ui.glyphs import Glyph, glyph_for, key_cap
from floptle_arcade.ui.hinted import Hinted, filled
from floptle_arcade.ui.pictures import texture_of
from floptle_arcade.ui.style import Color, Style
from floptle_arcade.ui.text import load_fonts, width_of

# Gives each glyph one letter to stand for it, so that text with glyphs is cut, wrapped and typed as any other is.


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


Align = Literal["left", "center", "right"]
SHARE_TO_THE_LEFT = {"left": 0, "center": 0.5, "right": 1}

_TEXT_LAYER = 1_000_000
_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\udc00-\udfff]")
_LINE_BREAKS = "\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
_WORD = re.compile(f"([^ {_LINE_BREAKS}]{{0,200}})( *)(\r\n|[{_LINE_BREAKS}])?")
_GLYPH_HEIGHT = 1.6  # of the font's size


class Painter:
    """Use as `with painter:` in `on_draw`. Shapes stack in the order given, and text lies over all of them."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.stand_ins = StandIns()
        self._batch: Any = None
        self._text_layer: Any = None  # pyglet draws labels together only if they have the very same group
        self._kept: dict[object, Any] = {}
        self._used: dict[object, Any] = {}
        self._seen: Counter[object] = Counter()
        self._shapes = 0

    @property
    def has_drawn(self) -> bool:
        return self._batch is not None

    def __enter__(self) -> Painter:
        load_fonts()
        if self._batch is None:
            self._batch, self._text_layer = pyglet.graphics.Batch(), pyglet.graphics.Group(_TEXT_LAYER)
        self._seen.clear()
        self._shapes = 0
        return self

    def __exit__(self, *_: object) -> None:
        for unused in self._kept.values():
            unused.delete()
        self._kept, self._used = self._used, {}
        self._batch.draw()

    def box(self, rect: Rect, color: Color, radius: float | None = None) -> None:
        width, height = max(round(rect.width), 1), max(round(rect.height), 1)
        radius = min(self.style.corner_radius if radius is None else radius, width / 2 - 0.5, height / 2 - 0.5)
        shape = (
            (pyglet.shapes.RoundedRectangle, width, height, radius, 8)
            if radius >= 1
            else (pyglet.shapes.Rectangle, width, height)
        )
        self._shape(shape, round(rect.left), round(rect.bottom), color)

    def disc(self, x: float, y: float, radius: float, color: Color) -> None:
        self._shape((pyglet.shapes.Circle, max(radius, 0.5), 48), x, y, color)

    def spell(self, text: str, me: Input | None) -> str:
        """Text for this painter's other methods, in which each of a Hinted text's names is one letter: its glyph."""

        def letter(name: str) -> str:
            return self.stand_ins.letter_for(key_cap(name) if me is None else glyph_for(me, name))

        clean = STAND_IN.sub(" ", text)
        return filled(clean, letter) if isinstance(text, Hinted) else clean

    def glyph(self, glyph: Glyph, left: float, y: float, height: float) -> None:
        texture, ratio = self._picture(glyph, height)
        key = self._key(texture)
        sprite = self._kept.pop(key, None)
        if sprite is None:
            image = pyglet.image.ImageData(*texture.size, "RGBA", texture.image.tobytes("raw", "RGBA", 0, -1))
            sprite = pyglet.sprite.Sprite(image, batch=self._batch, group=self._text_layer)
            sprite.scale = 1 / ratio
        self._place(key, sprite, (round(left), round(y - height / 2), 0), (255, 255, 255))

    def glyph_width(self, glyph: Glyph, height: float) -> float:
        texture, ratio = self._picture(glyph, height)
        return texture.width / ratio

    def text(
        self,
        text: str,
        x: float,
        y: float,
        color: Color | None = None,
        *,
        scale: float = 1.0,
        bold: bool = False,
        align: Align = "left",
        room: float | None = None,
    ) -> None:
        """One line, centred on `y`. With `room`, text that is too long is cut with an ellipsis."""
        if room is not None and STAND_IN.search(text):  # a glyph cannot be cut, so first try smaller
            sizes = (scale, 0.85 * scale, 0.7 * scale, 0.55 * scale)
            scale = next((each for each in sizes if self.width(text, each, bold) <= room), scale)
        text = self.fit(text, room, scale, bold)
        size = round(self.style.font_size * scale, 1)
        if not STAND_IN.search(text):
            self._label(text, x, y, color, size, bold, align)
            return
        x -= self.width(text, scale, bold) * SHARE_TO_THE_LEFT[align]
        for run in self.stand_ins.runs(text):
            if isinstance(run, str):
                self._label(run, x, y, color, size, bold, "left")
            else:
                self.glyph(run, x + 1, y, size * _GLYPH_HEIGHT)
            x += self._run_width(run, size, bold)

    def fit(self, text: str, room: float | None, scale: float = 1.0, bold: bool = False) -> str:
        """One line with no control characters, cut with an ellipsis if it is wider than `room`."""
        text = _CONTROL_CHARACTERS.sub(" ", text[:400])
        if room is None or self.width(text, scale, bold) <= room:
            return text
        return text[: max(self._fitting(text, room - self.width("\u2026", scale, bold), scale, bold), 1)] + "\u2026"

    def width(self, text: str, scale: float = 1.0, bold: bool = False) -> float:
        size = round(self.style.font_size * scale, 1)
        return sum(self._run_width(run, size, bold) for run in self.stand_ins.runs(text))

    def wrap(self, text: str, room: float, scale: float = 1.0) -> list[str]:
        rows = []
        for paragraph in text.splitlines():
            while (count := self._fitting(paragraph, room, scale, False)) < len(paragraph):
                space = paragraph.rfind(" ", 1, count + 1)
                count = space + 1 if space > 0 else max(count, 1)
                rows.append(paragraph[:count])
                paragraph = paragraph[count:]
            rows.append(paragraph)
        return rows

    def rows(self, text: str, start: int, room: float, scale: float = 1.0) -> Iterator[tuple[int, str]]:
        """Wraps a long text from `start`, a word at a time and only as far as it is asked. Each row has its place."""
        at, used, space = start, 0.0, self.width(" ", scale)
        while at < len(text) and (word := _WORD.match(text, at)):
            width = self.width(_CONTROL_CHARACTERS.sub(" ", word[1]), scale)
            if used + width > room and word[1]:
                at += 0 if at > start else max(1, self._fitting(word[1], room, scale, False))
                if at == word.end(1):  # one letter that is wider than the room
                    used, at = room, word.end(2)
                    continue
                yield start, text[start:at]
                start, used = at, 0
                continue
            at, used = word.end(), used + width + space * len(word[2])
            if word[3]:
                yield start, text[start : word.end(2)]
                start, used = at, 0
        if start < len(text):
            yield start, text[start:]

    def _label(self, text: str, x: float, y: float, color: Color | None, size: float, bold: bool, align: Align) -> None:
        key = self._key((text, self.style.font_name, size, bold, align))
        label = self._kept.pop(key, None) or pyglet.text.Label(
            text, font_name=self.style.font_name, font_size=size, weight="bold" if bold else "normal",
            anchor_x=align, anchor_y="center", batch=self._batch, group=self._text_layer,
        )  # fmt: skip
        self._place(key, label, (round(x), round(y), 0), color or self.style.text)

    def _run_width(self, run: str | Glyph, size: float, bold: bool) -> float:
        if isinstance(run, str):
            return width_of(run, self.style.font_name, size, bold)
        return self.glyph_width(run, size * _GLYPH_HEIGHT) + 2

    def _picture(self, glyph: Glyph, height: float) -> tuple[arcade.Texture, float]:
        """In the screen's own pixels, and how many of those make one of the window's."""
        ratio = arcade.get_window().get_pixel_ratio()
        return texture_of(glyph.pieces, round(height * ratio), self.style), ratio

    def _key(self, look: object) -> object:
        self._seen[look] += 1
        return look, self._seen[look]

    def _fitting(self, text: str, room: float, scale: float, bold: bool) -> int:
        """How many characters fit."""
        low, high = 0, min(len(text), 400)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if self.width(text[:middle], scale, bold) <= room else (low, middle - 1)
        return low

    def _shape(self, form: tuple[Any, ...], x: float, y: float, color: Color) -> None:
        self._shapes += 1
        key = (self._shapes, form)
        shape = self._kept.pop(key, None)
        if shape is None:
            shape = form[0](x, y, *form[1:], batch=self._batch, group=pyglet.graphics.Group(self._shapes))
        self._place(key, shape, (x, y), color)

    def _place(self, key: object, thing: Any, position: tuple[float, ...], color: Color) -> None:
        rgba = (*color, 255)[:4]
        if thing.position != position:
            thing.position = position
        if tuple(thing.color) != rgba:
            thing.color = rgba
        self._used[key] = thing
