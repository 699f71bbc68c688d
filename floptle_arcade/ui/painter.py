"""Draws boxes and plain text as if at once, but keeps the pyglet objects from frame to frame."""

from __future__ import annotations

import functools
import re
from collections import Counter
from typing import Any, Literal

import arcade
import pyglet
from arcade.types import Rect

from floptle_arcade.ui.style import Color, Style

Align = Literal["left", "center", "right"]

_TEXT_LAYER = 1_000_000
_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


@functools.cache
def _load_fonts() -> None:
    for weight in ("Regular", "Bold"):
        arcade.load_font(f":system:fonts/ttf/Liberation/Liberation_Sans_{weight}.ttf")


@functools.lru_cache(maxsize=4096)
def _width(text: str, font_name: str, size: float, bold: bool) -> float:
    _load_fonts()
    label = pyglet.text.Label(text, font_name=font_name, font_size=size, weight="bold" if bold else "normal")
    width = label.content_width
    label.delete()
    return width


class Painter:
    """Use as `with painter:` in `on_draw`. Shapes stack in the order given, and text lies over all of them."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self._batch: Any = None
        self._kept: dict[object, Any] = {}
        self._used: dict[object, Any] = {}
        self._seen: Counter[object] = Counter()
        self._shapes = 0

    @property
    def has_drawn(self) -> bool:
        return self._batch is not None

    def __enter__(self) -> Painter:
        _load_fonts()
        self._batch = self._batch or pyglet.graphics.Batch()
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
        text = self.fit(text, room, scale, bold)
        size = round(self.style.font_size * scale, 1)
        look = (text, self.style.font_name, size, bold, align)
        self._seen[look] += 1
        key = (look, self._seen[look])
        label = self._kept.pop(key, None) or pyglet.text.Label(
            text, font_name=self.style.font_name, font_size=size, weight="bold" if bold else "normal",
            anchor_x=align, anchor_y="center", batch=self._batch, group=pyglet.graphics.Group(_TEXT_LAYER),
        )  # fmt: skip
        self._place(key, label, (round(x), round(y), 0), color or self.style.text)

    def fit(self, text: str, room: float | None, scale: float = 1.0, bold: bool = False) -> str:
        """One line with no control characters, cut with an ellipsis if it is wider than `room`."""
        text = _CONTROL_CHARACTERS.sub(" ", text[:400])
        if room is None or self.width(text, scale, bold) <= room:
            return text
        return text[: max(self._fitting(text, room - self.width("\u2026", scale, bold), scale, bold), 1)] + "\u2026"

    def width(self, text: str, scale: float = 1.0, bold: bool = False) -> float:
        return _width(text, self.style.font_name, round(self.style.font_size * scale, 1), bold)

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
