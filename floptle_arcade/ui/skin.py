"""Fits a game's own art, and a screen, to a size. Art grows only by whole numbers, so that it stays sharp."""

from __future__ import annotations

import itertools
import math
from typing import Any

import arcade
from PIL import Image

from floptle_arcade.ui.style import DEFAULT, Style

# Sizes of a screen, in font sizes.
_LEAST = (26, 22.5)  # that the widgets need
_USUAL = (80, 45)
_OVERHANG = 1.35  # art may be this much too large for its place, and not be shrunk


def zoom_for(style: Style, width: float, height: float) -> float:
    """Below 1 on a very small screen, and a whole number on a very large one."""
    size = style.font_size
    if (least := min(width / _LEAST[0], height / _LEAST[1]) / size) < 1:
        return max(1 / size, math.floor(least * size) / size)
    is_skinned = style.panel_texture or style.row_texture or style.selected_texture
    room = min(width / _USUAL[0], height / _USUAL[1])
    if is_skinned:  # a small font on a skin is pixel art, to be scaled up
        return max(1, math.floor(room / size + 0.4))
    return max(1, math.floor(room / max(size, DEFAULT.font_size)))


def scale_to_fit(texture: arcade.Texture, width: float, height: float) -> float:
    scale = min(width / texture.width, height / texture.height)
    return max(1, math.floor(scale)) if scale * _OVERHANG >= 1 else scale


def scaled(image: Image.Image, scale: float) -> Image.Image:
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.resize(size, Image.Resampling.NEAREST if scale >= 1 else Image.Resampling.LANCZOS)


def stretched(patch: Any, width: int, height: int, scale: int) -> Image.Image:
    """A nine-patch at this size. A plain texture is one whose borders are a third of it."""
    if isinstance(patch, arcade.Texture):
        image, across, down = patch.image, (patch.width // 3,) * 2, (patch.height // 3,) * 2
    else:
        image, across, down = patch.texture.image, (patch.left, patch.right), (patch.top, patch.bottom)
    whole = Image.new("RGBA", (width, height))
    columns, rows = _slices(image.width, across, width, scale), _slices(image.height, down, height, scale)
    for (left, right, x, wide), (top, bottom, y, tall) in itertools.product(columns, rows):
        if wide > 0 < tall and right > left and bottom > top:
            whole.paste(image.crop((left, top, right, bottom)).resize((wide, tall), Image.Resampling.NEAREST), (x, y))
    return whole


def _slices(length: int, borders: tuple[int, ...], room: int, scale: float) -> list[tuple[int, int, int, int]]:
    """For each of three: where it begins and ends in the art, and where it goes and how long it is there."""
    first, last = borders
    if (first + last) * scale > room:
        scale = room // (first + last) or room / (first + last)
    start, end = math.floor(first * scale), room - math.floor(last * scale)
    middle = (first, length - last) if first + last < length else (max(0, first - 1), max(1, first))
    return [(0, first, 0, start), (*middle, start, end - start), (length - last, length, end, room - end)]
