"""What a font can do: how wide its text is, whether it has a bold face, and at which sizes its pixels are sharp."""

from __future__ import annotations

import functools
import math
from typing import Any

import arcade
import pyglet
from PIL import Image, ImageDraw, ImageFont
from pyglet.math import Mat4

from floptle_arcade.ui import scripts
from floptle_arcade.ui.style import DEFAULT

BOLD_FONT = ":system:fonts/ttf/Liberation/Liberation_Sans_Bold.ttf"

_SMALLEST_PIXEL_FONT = 3.75  # points, which are five pixels
_BLUR = 0.02  # the share of a pixel font's ink that may be grey


@functools.cache
def load_fonts() -> None:
    arcade.load_font(BOLD_FONT)
    arcade.load_font(BOLD_FONT.replace("Bold", "Regular"))


def load(font_name: str, size: float, bold: bool) -> Any:
    load_fonts()
    return _kept(pyglet.font.load(font_name, size, weight="bold" if bold else "normal"))


@functools.lru_cache(maxsize=32)
def _kept(font: object) -> object:
    """pyglet forgets all but the last three that no label is using, and would draw their letters anew."""
    return font


@functools.lru_cache(maxsize=4096)
def width_of(text: str, font_name: str, size: float, bold: bool) -> float:
    glyphs, places = load(font_name, size, bold).get_glyphs(scripts.joined(text))
    return float(sum(glyph.advance + place.x_advance for glyph, place in zip(glyphs, places, strict=True)))


@functools.cache
def has_bold(font_name: str) -> bool:
    """If not, Linux gives another font's bold in its place."""
    load_fonts()
    return pyglet.font.load(font_name, weight="bold").name == pyglet.font.load(font_name).name


@functools.cache
def pixel_size(font_name: str, size: float) -> float | None:
    """The smallest size whose multiples, this one among them, are sharp in this font. None if this one is not."""
    if font_name == DEFAULT.font_name or not _is_sharp(font_name, size):
        return None
    parts = (size / count for count in range(int(size / _SMALLEST_PIXEL_FONT), 1, -1))
    return next((part for part in parts if (part * 4 / 3).is_integer() and _is_sharp(font_name, part)), size)


def _is_sharp(font_name: str, size: float) -> bool:
    levels = text_mask("Sag", font_name, size, math.ceil(3 * size), bold=False).histogram()
    return sum(levels[32:224]) <= _BLUR * sum(levels[224:]) > 0


def window_exists() -> bool:
    try:
        arcade.get_window()
    except RuntimeError:
        return False
    return True


def text_mask(text: str, font_name: str, size: float, height: int, bold: bool) -> Image.Image:
    """White on black. Only pyglet finds a font by its name, and it needs a window."""
    pixels = size * 4 / 3
    baseline = round(height / 2 - 0.36 * pixels)
    if not window_exists():
        font = ImageFont.truetype(arcade.resources.resolve(BOLD_FONT), round(pixels))
        image = Image.new("L", (math.ceil(font.getlength(text)) + 2, height))
        ImageDraw.Draw(image).text((1, height - baseline), text, 255, font, "ls")
        return image
    window: Any = arcade.get_window()
    width = math.ceil(width_of(text, font_name, size, bold)) + 2
    label = pyglet.text.Label(
        text, 1, baseline, font_name=font_name, font_size=size, weight="bold" if bold else "normal"
    )
    sheet = window.ctx.framebuffer(color_attachments=[window.ctx.texture((width, height))])
    camera = window.projection, window.view
    with sheet.activate():
        sheet.clear(color=(0, 0, 0, 255))
        window.projection, window.view = Mat4.orthogonal_projection(0, width, 0, height, -1, 1), Mat4()
        label.draw()
        drawn = sheet.read(components=4)
    window.projection, window.view = camera
    label.delete()
    return Image.frombytes("RGBA", (width, height), drawn).getchannel("R").transpose(Image.Transpose.FLIP_TOP_BOTTOM)
