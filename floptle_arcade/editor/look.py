"""The editor's colours, rounded backgrounds and text measures."""

from __future__ import annotations

import functools

import arcade
import arcade.gui as gui

from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Color, Style

WIDTH, HEIGHT = 1200, 720
STYLE = Style(font_size=11, corner_radius=5, panel=(30, 35, 50))
BACKGROUND = (20, 23, 34)
KEY_CHIP, PAD_CHIP, LIT = (58, 72, 108), (44, 92, 88), (110, 226, 150)
DISABLED = (31, 36, 51)

RULER = Painter(STYLE)  # only measures


@functools.cache
def rounded(color: Color, radius: int = 5, outline: Color | None = None) -> gui.NinePatchTexture:
    """Its edges are hard, because a hovered button is drawn over its old self."""
    fill, rim = (arcade.types.Color.from_iterable(each) for each in (color, outline or color))
    disc = arcade.make_circle_texture(2 * radius + 2, rim, f"rounded {color} {radius} {outline}")
    disc.image.alpha_composite(arcade.make_circle_texture(2 * radius, fill).image, (1, 1))
    return gui.NinePatchTexture(radius, radius, radius, radius, disc)


@functools.lru_cache(maxsize=4096)
def fitted(text: str, room: float, scale: float = 1.0, bold: bool = False) -> str:
    return RULER.fit(text, room, scale, bold)
