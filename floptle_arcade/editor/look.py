"""The editor's colours, rounded backgrounds and text measures."""

from __future__ import annotations

import bisect
import functools
import unicodedata

import arcade
import arcade.gui as gui
from PIL import Image, ImageDraw

from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Color, Style

WIDTH, HEIGHT = 1200, 720
STYLE = Style(font_size=11, corner_radius=5, panel=(30, 35, 50))
BACKGROUND = (20, 23, 34)
KEY_CHIP, PAD_CHIP, LIT = (58, 72, 108), (44, 92, 88), (110, 226, 150)
DISABLED = (31, 36, 51)

RULER = Painter(STYLE)  # only measures

_MOST_CHARACTERS = 400


@functools.cache
def rounded(color: Color, radius: int = 5, outline: Color | None = None) -> gui.NinePatchTexture:
    """Its edges are hard, because a hovered button is drawn over its old self."""
    side = 2 * radius + 4
    image = Image.new("RGBA", (side, side))
    ImageDraw.Draw(image).rounded_rectangle((0, 0, side - 1, side - 1), radius, color, outline)
    return gui.NinePatchTexture(radius, radius, radius, radius, arcade.Texture(image))


@functools.lru_cache(maxsize=4096)
def fitted(text: str, room: float, scale: float = 1.0, bold: bool = False) -> str:
    """One line with no control characters, cut with an ellipsis if it is wider than `room`."""
    text = "".join(
        " " if unicodedata.category(each) in ("Cc", "Cs", "Zl", "Zp") else each for each in text[:_MOST_CHARACTERS]
    )
    if RULER.width(text, scale, bold) <= room:
        return text
    room -= RULER.width("\u2026", scale, bold)
    count = bisect.bisect(range(1, len(text)), room, key=lambda end: RULER.width(text[:end], scale, bold))
    return text[: max(count, 1)] + "\u2026"
