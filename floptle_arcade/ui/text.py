"""Measures plain text, and turns it into a picture."""

from __future__ import annotations

import functools
import math
from typing import Any

import arcade
import pyglet
from PIL import Image, ImageDraw, ImageFont
from pyglet.math import Mat4

BOLD_FONT = ":system:fonts/ttf/Liberation/Liberation_Sans_Bold.ttf"


@functools.cache
def load_fonts() -> None:
    arcade.load_font(BOLD_FONT)
    arcade.load_font(BOLD_FONT.replace("Bold", "Regular"))


@functools.lru_cache(maxsize=4096)
def width_of(text: str, font_name: str, size: float, bold: bool) -> float:
    load_fonts()
    label = pyglet.text.Label(text, font_name=font_name, font_size=size, weight="bold" if bold else "normal")
    width = label.content_width
    label.delete()
    return width


def window_exists() -> bool:
    try:
        arcade.get_window()
    except RuntimeError:
        return False
    return True


def stencil(text: str, font_name: str, size: float, height: int, has_window: bool) -> Image.Image:
    """Bold text, white on black. Only pyglet finds a font by its name, and it needs a window."""
    pixels = size * 4 / 3
    baseline = round(height / 2 - 0.36 * pixels)
    if not has_window:
        font = ImageFont.truetype(arcade.resources.resolve(BOLD_FONT), round(pixels))
        image = Image.new("L", (math.ceil(font.getlength(text)) + 2, height))
        ImageDraw.Draw(image).text((1, height - baseline), text, 255, font, "ls")
        return image
    window: Any = arcade.get_window()
    width = math.ceil(width_of(text, font_name, size, True)) + 2
    label = pyglet.text.Label(text, 1, baseline, font_name=font_name, font_size=size, weight="bold")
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
