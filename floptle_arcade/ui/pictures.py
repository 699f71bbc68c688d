"""A glyph as one picture, made for the size at which it is drawn so that it is sharp."""

from __future__ import annotations

import functools
import re

import arcade
from PIL import Image, ImageDraw, ImageFilter

from floptle_arcade.domains.input import Input
from floptle_arcade.errors import brief
from floptle_arcade.maps.bindings import AnyBinding
from floptle_arcade.ui.art import DARK, art
from floptle_arcade.ui.glyphs import Piece, glyph_for
from floptle_arcade.ui.lettering import stencil, window_exists
from floptle_arcade.ui.style import Style

_FINE = 4  # a cap is drawn this much larger, to smooth its corners
_LONGEST_LABEL = 48
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_LOWEST, _TALLEST = 8, 256


def glyph(me: Input, control: str | AnyBinding, height: float = 32, *, style: Style | None = None) -> arcade.Texture:
    """The picture of a binding, or of what this player presses for an action or axis, `height` pixels tall.

    It is cached, so ask each time that you draw: it then follows rebinds, devices and layouts.
    """
    if not isinstance(me, Input):
        raise TypeError(f'glyph needs a reader first, as in glyph(self.input, "Jump"), not {brief(me)}.')
    if not isinstance(control, str | AnyBinding):
        raise TypeError(
            f'glyph takes a name such as "Jump" or a binding such as Binding("KeyE"), not {brief(control)}.'
        )
    if not (isinstance(height, int | float) and _LOWEST <= height <= _TALLEST):
        raise ValueError(f"A glyph's height is from {_LOWEST} to {_TALLEST} pixels, not {brief(height)}.")
    return texture_of(glyph_for(me, control).pieces, round(height), style or Style())


def texture_of(pieces: tuple[Piece, ...], height: int, style: Style) -> arcade.Texture:
    colors = (tuple(style.text[:3]), tuple(style.muted[:3]), tuple(style.on_accent[:3]))
    return _texture(pieces, max(height, _LOWEST), style.font_name, colors, window_exists())


@functools.lru_cache(maxsize=256)
def _texture(
    pieces: tuple[Piece, ...], height: int, font_name: str, colors: tuple[tuple[int, ...], ...], has_window: bool
) -> arcade.Texture:
    images = []
    for piece in pieces:
        if piece.art and (picture := art(piece.art)):
            size = round(picture.width * height / picture.height), height
            images.append(picture.resize(size, Image.Resampling.LANCZOS))
            continue
        text = _UNPRINTABLE.sub(" ", piece.text[:_LONGEST_LABEL])
        letters = stencil(text, font_name, round(0.39 * height, 1), height, has_window)
        images.append(_bare(letters) if piece.bare else _cap(letters, *colors))
    gap, left = height // 24, 0
    whole = Image.new("RGBA", (sum(image.width + gap for image in images) - gap, height))
    for image in images:
        whole.paste(image, (left, 0))
        left += image.width + gap
    return arcade.Texture(whole, hit_box_algorithm=arcade.hitbox.algo_bounding_box)


def _cap(letters: Image.Image, face: tuple[int, ...], side: tuple[int, ...], ink: tuple[int, ...]) -> Image.Image:
    height = letters.height
    width, edge, depth = max(height, letters.width + round(0.42 * height)), max(1, round(height / 24)), height // 11
    large = Image.new("RGBA", (width * _FINE, height * _FINE))
    for inset, raised, color in ((0, 0, DARK), (edge, 0, side), (edge, depth, face)):
        box = (inset * _FINE, inset * _FINE, (width - inset) * _FINE - 1, (height - inset - raised) * _FINE - 1)
        ImageDraw.Draw(large).rounded_rectangle(box, round((0.24 * height - inset) * _FINE), color)
    cap = large.reduce(_FINE)
    cap.paste((*ink, 255), ((width - letters.width) // 2, -((depth + 1) // 2)), letters)
    return cap


def _bare(letters: Image.Image) -> Image.Image:
    image = Image.new("RGBA", letters.size, DARK)
    image.putalpha(letters.filter(ImageFilter.MaxFilter(3)))
    image.paste((255, 255, 255, 255), (0, 0), letters)
    return image
