"""Draws boxes, text and glyphs on the screen.

Its callers say afresh in each frame what is to be drawn. Making a pyglet label or shape is slow, so the painter keeps
each one, finds it again by how it looks, and deletes those that a frame did not ask for.
"""

from __future__ import annotations

import math
from collections import Counter
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, Literal

import arcade
import pyglet
from arcade.types import Rect

from floptle_arcade.state.input import Input
from floptle_arcade.ui.glyphs import Glyph
from floptle_arcade.ui.hinted import PLACEHOLDER, GlyphPlaceholders
from floptle_arcade.ui.pictures import texture_of
from floptle_arcade.ui.style import Color, Style
from floptle_arcade.ui.text import Measure, fit, load_fonts, truncate, width_of, wrap

# It draws in one part of the window. arcade 4 keeps it in another module.
if TYPE_CHECKING or not hasattr(arcade.camera, "ViewportProjector"):
    from arcade.camera.default import ViewportProjector
else:
    from arcade.camera import ViewportProjector

__all__ = ["SHARE_TO_THE_LEFT", "Align", "Painter", "ViewportProjector"]

Align = Literal["left", "center", "right"]
SHARE_TO_THE_LEFT = {"left": 0, "center": 0.5, "right": 1}

_TEXT_LAYER = 1_000_000
_GLYPH_HEIGHT = 1.6  # of the font's size
_RING_STEPS = 64


class Painter:
    """Use as `with painter:` in `on_draw`. Shapes stack in the order given, and text lies over all of them."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.placeholders = GlyphPlaceholders()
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

    def ring(self, rect: Rect, thickness: float, color: Color, share: float = 1.0) -> None:
        """Just inside the rect, with round ends, and clockwise from the top for this share of the way."""
        points = _ring_points(rect.width - thickness, rect.height - thickness)
        if len(points := points[: round(share * _RING_STEPS) + 1]) > 1:
            self._shape((_polyline, points, thickness), round(rect.x), round(rect.y), color)

    def with_glyphs(self, text: str, me: Input | None) -> str:
        """Text for this painter's other methods, in which each of a Hinted text's names is one letter: its glyph."""
        return self.placeholders.insert(text, me)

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
        """One row, centred on `y`. With `room`, text that is too long is cut with an ellipsis."""
        if room is not None and PLACEHOLDER.search(text):  # a glyph cannot be cut, so first try smaller
            sizes = (scale, 0.85 * scale, 0.7 * scale, 0.55 * scale)
            scale = next((each for each in sizes if self.width(text, each, bold) <= room), scale)
        text = truncate(text, room, self.measure(scale, bold))
        size = round(self.style.font_size * scale, 1)
        if not PLACEHOLDER.search(text):
            self._label(text, x, y, color, size, bold, align)
            return
        x -= self.width(text, scale, bold) * SHARE_TO_THE_LEFT[align]
        for run in self.placeholders.runs(text):
            if isinstance(run, str):
                self._label(run, x, y, color, size, bold, "left")
            else:
                self.glyph(run, x + 1, y, size * _GLYPH_HEIGHT)
            x += self._run_width(run, size, bold)

    def text_box(
        self, text: str, box: Rect, color: Color, scale: float = 1.0, bold: bool = False, align: Align = "center"
    ) -> None:
        """Text that stays inside a box, however long it is."""
        x = {"left": box.left, "center": box.x, "right": box.right}[align]
        rows, scale, bold, pitch = fit(text, (box.width, box.height), self.style.font_size, scale, bold, self.measure)
        for number, row in enumerate(rows):
            y = box.y + pitch * ((len(rows) - 1) / 2 - number)
            self.text(row, x, y, color, scale=scale, bold=bold, align=align, room=box.width if pitch else None)

    def width(self, text: str, scale: float = 1.0, bold: bool = False) -> float:
        size = round(self.style.font_size * scale, 1)
        return sum(self._run_width(run, size, bold) for run in self.placeholders.runs(text))

    def measure(self, scale: float = 1.0, bold: bool = False) -> Measure:
        """`width` at one size, for the functions of text.py."""
        return partial(self.width, scale=scale, bold=bold)

    def wrap(self, text: str, room: float, scale: float = 1.0) -> list[str]:
        """The rows of a short text, all at once."""
        return [row for _, row in wrap(text, room, self.measure(scale))]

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
        return texture_of(glyph.parts, round(height * ratio), self.style), ratio

    def _key(self, look: object) -> object:
        self._seen[look] += 1
        return look, self._seen[look]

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


@lru_cache(maxsize=32)
def _ring_points(width: float, height: float) -> tuple[tuple[float, float], ...]:
    """At even steps, about the middle."""
    radius = min(width, height) / 2
    side, bend, points = width - 2 * radius, math.pi * radius, []
    for step in range(_RING_STEPS + 1):
        half, along = divmod(step / _RING_STEPS * 2 * (side + bend), side + bend)
        turn = max(0.0, min(bend, along - side / 2))
        x = side / 2 - abs(along - side / 2 - turn) + radius * math.sin(turn / radius)
        y = radius * math.cos(turn / radius)
        points.append((-x, -y) if half == 1 else (x, y))
    return tuple(points)


def _polyline(x: float, y: float, points: tuple[tuple[float, float], ...], thickness: float, **batching: Any) -> Any:
    """pyglet places one by its first point."""
    line = pyglet.shapes.MultiLine(*points, thickness=thickness, **batching)
    line.anchor_position = (-points[0][0], -points[0][1])
    line.position = x, y
    return line
