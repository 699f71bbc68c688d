"""Draws panels, rows, text and glyphs on the screen, in a style.

Its callers say afresh in each frame what is to be drawn. Making a pyglet label or shape is slow, so the painter keeps
each one, finds it again by how it looks, and deletes those that a frame did not ask for. Labels are the slowest, and
lists come round again, so the last few are first parked out of sight.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, Literal

import arcade
import attrs
import pyglet
from arcade.types import LBWH, LRBT, XYWH, Rect
from PIL import Image

from floptle_arcade.state.input import Input
from floptle_arcade.ui import fonts, scripts, skin
from floptle_arcade.ui.glyphs import Glyph
from floptle_arcade.ui.hinted import PLACEHOLDER, GlyphPlaceholders
from floptle_arcade.ui.pictures import texture_of
from floptle_arcade.ui.style import Color, Style
from floptle_arcade.ui.text import Measure, fit, truncate, wrap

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
_MOST_PARKED, _OUT_OF_SIGHT = 64, -30_000
_SMALLEST_SIZE = 7  # of text that can still be read
_SMALLEST_GLYPH = 13
_PIXEL_OVERHANG = 1.5  # a pixel font may be this much too large, to stay sharp


class Painter:
    """Use as `with painter:` in `on_draw`. Shapes stack in the order given, and text and pictures lie over them."""

    def __init__(self, style: Style) -> None:
        self.style = self._given = style  # the first is zoomed
        self.zoom = 1.0
        self.placeholders = GlyphPlaceholders()
        self._batch: Any = None
        self._text_layer: Any = None  # pyglet draws labels together only if they have the very same group
        self._kept: dict[object, Any] = {}
        self._used: dict[object, Any] = {}
        self._parked: dict[object, Any] = {}
        self._seen: Counter[object] = Counter()
        self._layer, self._last_row = 0, -1
        self._images: dict[object, Any] = {}  # of the sprites that are kept, since many rows are alike
        self._pictures: list[Callable[[], None]] = []

    def use(self, style: Style, zoom: float = 1.0) -> Painter:
        if style is not self._given or zoom != self.zoom:
            sizes = {"font_size": style.font_size * zoom, "corner_radius": style.corner_radius * zoom}
            self._given, self.zoom, self.style = style, zoom, attrs.evolve(style, **sizes)  # type: ignore[arg-type]
        return self

    @property
    def has_drawn(self) -> bool:
        return self._batch is not None

    def __enter__(self) -> Painter:
        fonts.load_fonts()
        if self._batch is None:
            self._batch, self._text_layer = pyglet.graphics.Batch(), pyglet.graphics.Group(_TEXT_LAYER)
        self._seen.clear()
        self._layer, self._last_row = 0, -1
        return self

    def __exit__(self, *_: object) -> None:
        for key, unused in self._kept.items():
            if isinstance(unused, pyglet.text.Label):
                self._parked[key], unused.position, unused.color = unused, (0, _OUT_OF_SIGHT, 0), (0, 0, 0, 0)
            else:
                unused.delete()
        while len(self._parked) > _MOST_PARKED:
            self._parked.pop(next(iter(self._parked))).delete()
        self._kept, self._used = self._used, {}
        self._images = {look: image for look, image in self._images.items() if look in self._seen}
        self._batch.draw()
        pictures, self._pictures = self._pictures, []
        for draw in pictures:
            draw()

    def panel(self, rect: Rect, edge: Color | None = None, color: Color | None = None) -> None:
        """The style's panel, or one of this colour. A skin has an edge of its own."""
        style, rim = self.style, 2 * math.ceil(self.zoom)
        if style.panel_texture:
            self._patch(style.panel_texture, rect)
            return
        if edge:
            self.box(XYWH(rect.x, rect.y, rect.width + 2 * rim, rect.height + 2 * rim), edge, style.corner_radius * 2)
        self.box(rect, color or style.panel, style.corner_radius * 1.75)

    def row(self, rect: Rect, selected: bool, color: Color | None = None, faint: bool = False) -> None:
        """Something to choose. Its text goes in `on_accent` if it is selected."""
        style = self.style
        self._layer -= self._layer == self._last_row  # rows never overlap, and each layer costs pyglet a buffer
        self._last_row = self._layer + 1
        if patch := style.selected_texture if selected else style.row_texture:
            self._patch(patch, rect, 150 if faint and not selected else 255)
        else:
            self.box(rect, style.accent if selected else (*style.cell[:3], 110) if faint else color or style.cell)

    def caption(self, row: Rect, label: str, icon: arcade.Texture | None, selected: bool, enabled: bool = True) -> None:
        """A row's label and icon. The icon goes over the label in a row that is tall enough, and else before it."""
        style, unit = self.style, self.style.font_size
        ink = style.on_accent if selected else style.text if enabled else style.muted
        side = min(1.5 * unit, row.width / 16)
        box = LRBT(row.left + side, max(row.right - side, row.left + side + 1), row.bottom, row.top)
        if icon and (row.height > 4 * unit or not label):
            below = row.bottom + (2.2 if label else 0.4) * unit
            self.picture(icon, LRBT(box.left, box.right, below, max(below + 1, row.top - 0.4 * unit)), not enabled)
            self.text_box(label, XYWH(row.x, row.bottom + 1.35 * unit, box.width, 2 * unit), ink, 0.8, selected)
        elif icon:
            self.picture(icon, XYWH(row.left + 1.7 * unit, row.y, 2 * unit, min(2 * unit, row.height)), not enabled)
            beside = LRBT(min(row.left + 3.3 * unit, box.right - 1), box.right, row.bottom, row.top)
            self.text_box(label, beside, ink, bold=selected, align="left")
        else:
            self.text_box(label, box, ink, bold=selected)

    def scroll_bar(self, track: Rect, shown: range, count: int) -> None:
        """Nothing, unless the list has more than is shown."""
        if len(shown) < count:
            length = min(track.height, max(track.height * len(shown) / count, 2 * track.width))
            top = track.top - (track.height - length) * shown.start / (count - len(shown))
            self.box(track, (*self.style.muted[:3], 60))
            self.box(LBWH(track.left, top - length, track.width, length), self.style.muted)

    def arrow(self, x: float, y: float, direction: int, color: Color) -> None:
        """To the left or the right. It is a shape, since a pixel font has no letter for it."""
        half = round(0.4 * self.style.font_size)
        layer, self._layer = self._layer, _TEXT_LAYER  # so that the rows after it keep their own
        self._shape((_triangle, direction * half, half), round(x - direction * half / 2), round(y), color)
        self._layer = layer

    def knob(self, x: float, y: float, radius: float, color: Color) -> None:
        if self.style.corner_radius:
            self.disc(x, y, radius, color)
        else:
            self.box(XYWH(x, y, 2 * radius, 2 * radius), color)

    def picture(self, texture: arcade.Texture, box: Rect, faint: bool = False) -> None:
        """In the middle of the box, and as large as it can be there and stay sharp."""
        scale = skin.scale_to_fit(texture, box.width, box.height)
        width, height = texture.width * scale, texture.height * scale
        place = LBWH(round(box.x - width / 2), round(box.y - height / 2), width, height)
        self._pictures.append(
            partial(arcade.draw_texture_rect, texture, place, pixelated=scale >= 1, alpha=110 if faint else 255)
        )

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
        self._sprite(texture, lambda: texture.image, (left, y - texture.height / ratio / 2), ratio, None)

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
        right_to_left: bool | None = None,
    ) -> None:
        """One row, centred on `y`. With `room`, text that is too long is cut with an ellipsis.

        Give `right_to_left` for a row of a paragraph, which has the paragraph's direction and not its own.
        """
        if room is not None and PLACEHOLDER.search(text):  # a glyph cannot be cut, so first try smaller
            sizes = (scale, 0.85 * scale, 0.7 * scale, 0.55 * scale)
            scale = next((each for each in sizes if self.width(text, each, bold) <= room), scale)
        text = truncate(text, room, self.measure(scale, bold))
        size, bold = self.size_at(scale), self._is_bold(bold)
        text = scripts.as_drawn(text, scripts.is_right_to_left(text) if right_to_left is None else right_to_left)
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
        """Text that stays inside a box, however long it is. Text from right to left begins at the right."""
        backwards = scripts.is_right_to_left(text)
        align = "right" if backwards and align == "left" else align
        x = {"left": box.left, "center": box.x, "right": box.right}[align]
        rows, scale, bold, pitch = fit(text, (box.width, box.height), self.size_at, scale, bold, self.measure)
        room = box.width if pitch else None
        for number, row in enumerate(rows):
            y = box.y + pitch * ((len(rows) - 1) / 2 - number)
            self.text(row, x, y, color, scale=scale, bold=bold, align=align, room=room, right_to_left=backwards)

    def field(self, text: str, caret: int, box: Rect, color: Color) -> None:
        """Text that is being typed. If it is too long, the part at the caret is shown."""
        text, start = PLACEHOLDER.sub(" ", text), 0
        while start < caret and self.width(text[start:caret]) > box.width - self.style.font_size:
            start += 1
        backwards, thickness = scripts.is_right_to_left(text), max(1, round(self.style.font_size / 8))
        x, way = (box.right, -1) if backwards else (box.left, 1)
        align: Align = "right" if backwards else "left"
        self.text(text[start:], x, box.y, color, align=align, room=box.width, right_to_left=backwards)
        self.box(
            XYWH(x + way * (self.width(text[start:caret]) + 1), box.y, thickness, 1.4 * self.style.font_size), color, 0
        )

    def size_at(self, scale: float) -> float:
        """A pixel font keeps to the sizes at which it is sharp."""
        given = self._given
        size = max(self.style.font_size * scale, min(_SMALLEST_SIZE, self.style.font_size))
        step = fonts.pixel_size(given.font_name, given.font_size)
        return max(1, round(size / step)) * step if step and step <= _PIXEL_OVERHANG * size else round(size, 1)

    def width(self, text: str, scale: float = 1.0, bold: bool = False) -> float:
        size, bold = self.size_at(scale), self._is_bold(bold)
        return sum(self._run_width(run, size, bold) for run in self.placeholders.runs(text))

    def measure(self, scale: float = 1.0, bold: bool = False) -> Measure:
        """`width` at one size, for the functions of text.py."""
        return partial(self.width, scale=scale, bold=bold)

    def wrap(self, text: str, room: float, scale: float = 1.0) -> list[str]:
        """The rows of a short text, all at once."""
        return [row for _, row in wrap(text, room, self.measure(scale))]

    def _is_bold(self, wanted: bool) -> bool:
        return wanted and self.style.bold and fonts.has_bold(self.style.font_name)

    def _patch(self, patch: object, rect: Rect, alpha: int = 255) -> None:
        ratio = arcade.get_window().get_pixel_ratio()
        size = [max(1, round(round(side) * ratio)) for side in rect.size]
        look = (patch, *size, max(1, round(self.zoom * ratio)))
        self._layer += 1
        self._sprite(look, partial(skin.stretched, *look), rect.bottom_left, ratio, self._layer, alpha)  # type: ignore[arg-type]

    def _sprite(
        self,
        look: object,
        make: Callable[[], Image.Image],
        corner: tuple[float, float],
        ratio: float,
        layer: int | None,
        alpha: int = 255,
    ) -> None:
        key = (self._key(look), layer)
        if (sprite := self._kept.pop(key, None)) is None:
            if look not in self._images:
                image = make()
                self._images[look] = pyglet.image.ImageData(*image.size, "RGBA", image.tobytes("raw", "RGBA", 0, -1))
            group = self._text_layer if layer is None else pyglet.graphics.Group(layer)
            sprite = pyglet.sprite.Sprite(self._images[look], batch=self._batch, group=group)
            sprite.scale = 1 / ratio
        self._place(key, sprite, (round(corner[0]), round(corner[1]), 0), (255, 255, 255, alpha))

    def _label(self, text: str, x: float, y: float, color: Color | None, size: float, bold: bool, align: Align) -> None:
        key = self._key((text, self.style.font_name, size, bold, align))
        place, color = (round(x), round(y), 0), color or self.style.text
        if (label := self._kept.pop(key, None) or self._parked.pop(key, None)) is None:
            fonts.load(self.style.font_name, size, bold)
            label = pyglet.text.Label(
                text, *place, font_name=self.style.font_name, font_size=size, weight="bold" if bold else "normal",
                color=color, anchor_x=align, anchor_y="center", batch=self._batch, group=self._text_layer,
            )  # fmt: skip
        self._place(key, label, place, color)

    def _run_width(self, run: str | Glyph, size: float, bold: bool) -> float:
        if isinstance(run, str):
            return fonts.width_of(run, self.style.font_name, size, bold)
        return self.glyph_width(run, size * _GLYPH_HEIGHT) + 2

    def _picture(self, glyph: Glyph, height: float) -> tuple[arcade.Texture, float]:
        """In the screen's own pixels, and how many of those make one of the window's."""
        ratio = arcade.get_window().get_pixel_ratio()
        return texture_of(glyph.parts, round(max(height, _SMALLEST_GLYPH) * ratio), self._given, may_grow=True), ratio

    def _key(self, look: object) -> object:
        self._seen[look] += 1
        return look, self._seen[look]

    def _shape(self, form: tuple[Any, ...], x: float, y: float, color: Color) -> None:
        self._layer += 1
        key = self._key((self._layer, form))
        shape = self._kept.pop(key, None)
        if shape is None:
            shape = form[0](x, y, *form[1:], color=color, batch=self._batch, group=pyglet.graphics.Group(self._layer))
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


def _triangle(x: float, y: float, length: float, half: float, **batching: Any) -> Any:
    return pyglet.shapes.Polygon((x, y), (x, y + half), (x + length, y), (x, y - half), **batching)


def _polyline(x: float, y: float, points: tuple[tuple[float, float], ...], thickness: float, **batching: Any) -> Any:
    """pyglet places one by its first point."""
    line = pyglet.shapes.MultiLine(*points, thickness=thickness, **batching)
    line.anchor_position = (-points[0][0], -points[0][1])
    line.position = x, y
    return line
