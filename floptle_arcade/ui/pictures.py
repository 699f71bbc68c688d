"""Draws a glyph as one picture, made for the size at which it is shown so that it is sharp.

Each part of a glyph is art, a key cap or bare text. A style's own art comes first. Xbox art is arcade's, and that of
the other pads and the mouse is drawn here to match it, as flat shapes on a square of 128.
"""

from __future__ import annotations

import functools
import itertools
import math
import re
from collections.abc import Callable
from typing import NamedTuple

import arcade
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from floptle_arcade.errors import brief
from floptle_arcade.maps.bindings import AnyBinding
from floptle_arcade.state.input import Input, hints_of
from floptle_arcade.ui import fonts, scripts, skin
from floptle_arcade.ui.fonts import BOLD_FONT
from floptle_arcade.ui.glyphs import GlyphPart, glyph_for
from floptle_arcade.ui.style import DEFAULT, Style

_LONGEST_LABEL = 48
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_LOWEST, _TALLEST = 8, 256
_LEGIBLE = 6.5  # points

_SIZE = 128
_SUPERSAMPLING = 4  # Pillow does not smooth edges, so shapes are drawn this much larger
_WHITE, _RED, _CLEAR = (255, 255, 255, 255), (231, 50, 70, 255), (0, 0, 0, 0)
_DARK = (22, 25, 36, 255)
_SHAPE_COLORS = {
    "cross": (124, 178, 240, 255),
    "circle": (255, 102, 102, 255),
    "square": (255, 128, 216, 255),
    "triangle": (64, 226, 160, 255),
}
_ARROWS = {
    "up": (64, 8, 51, 23, 77, 23),
    "down": (64, 120, 51, 105, 77, 105),
    "left": (10, 64, 27, 50, 27, 78),
    "right": (118, 64, 101, 50, 101, 78),
}
_MOTIONS = {"Motion": ("up", "down", "left", "right"), "MotionX": ("left", "right"), "MotionY": ("up", "down")}

_Ink = tuple[int, int, int, int]


def glyph(me: Input, control: str | AnyBinding, height: float = 32, *, style: Style | None = None) -> arcade.Texture:
    """The picture of a binding, or of what this player presses for an action or axis, `height` pixels tall.

    It is cached, so ask each time that you draw: it then follows rebinds, devices and layouts. With no `style`, it
    has the `widget_style` of the View that is showing.
    """
    if not isinstance(me, Input):
        raise TypeError(f'glyph needs a reader first, as in glyph(self.input, "Jump"), not {brief(me)}.')
    if not isinstance(control, str | AnyBinding):
        raise TypeError(
            f'glyph takes a name such as "Jump" or a binding such as Binding("KeyE"), not {brief(control)}.'
        )
    if not (isinstance(height, int | float) and _LOWEST <= height <= _TALLEST):
        raise ValueError(f"A glyph's height is from {_LOWEST} to {_TALLEST} pixels, not {brief(height)}.")
    style = style or hints_of(me).engine.widget_style() or DEFAULT
    return texture_of(glyph_for(me, control).parts, round(height), style)


def texture_of(parts: tuple[GlyphPart, ...], height: int, style: Style, may_grow: bool = False) -> arcade.Texture:
    """With `may_grow`, it is taller than that if it would blur the style's own art to shrink it so little."""
    own = tuple(_own_art(part, style) for part in parts)
    for texture in itertools.chain.from_iterable(own) if may_grow else ():
        height = max(height, round(texture.height * skin.scale_to_fit(texture, math.inf, height)))
    colors = (tuple(style.text[:3]), tuple(style.muted[:3]), tuple(style.on_accent[:3]))
    has_window = fonts.window_exists()
    font = _CapFont(style.font_name, style.bold, None, has_window)
    if has_window:
        font = font._replace(
            bold=style.bold and fonts.has_bold(font.name), step=fonts.pixel_size(font.name, style.font_size)
        )
    return _texture(parts, own, max(height, _LOWEST), font, colors, style.corner_radius > 0)


class _CapFont(NamedTuple):
    name: str
    bold: bool
    step: float | None  # the sizes of a pixel font
    has_window: bool


def _own_art(part: GlyphPart, style: Style) -> tuple[arcade.Texture, ...]:
    for controls in part.controls if style.glyphs else ():
        if all(control in style.glyphs for control in controls):
            return tuple(style.glyphs[control] for control in controls)
    return ()


@functools.lru_cache(maxsize=256)
def _texture(
    parts: tuple[GlyphPart, ...],
    own: tuple[tuple[arcade.Texture, ...], ...],
    height: int,
    font: _CapFont,
    colors: tuple[tuple[int, ...], ...],
    is_round: bool,
) -> arcade.Texture:
    images = []
    for part, textures in zip(parts, own, strict=True):
        if textures:
            images += [skin.scaled(each.image, height // each.height or height / each.height) for each in textures]
        elif part.art and (picture := _art(part.art)):
            size = round(picture.width * height / picture.height), height
            images.append(picture.resize(size, Image.Resampling.LANCZOS))
        else:
            text, points = (
                _UNPRINTABLE.sub(" ", part.text[:_LONGEST_LABEL]),
                max(0.39 * height, min(_LEGIBLE, height / 2)),
            )
            points = max(1, round(points / font.step)) * font.step if font.step else round(points, 1)
            text = scripts.as_drawn(text, scripts.is_right_to_left(text))
            letters = fonts.text_mask(text, font.name, points, height, font.bold)
            images.append(_bare(letters) if part.bare else _cap(letters, is_round, *colors))
    gap, left = height // 24, 0
    whole = Image.new("RGBA", (sum(image.width + gap for image in images) - gap, height))
    for image in images:
        whole.paste(image, (left, (height - image.height) // 2))
        left += image.width + gap
    return arcade.Texture(whole, hit_box_algorithm=arcade.hitbox.algo_bounding_box)


def _cap(
    letters: Image.Image, is_round: bool, face: tuple[int, ...], side: tuple[int, ...], ink: tuple[int, ...]
) -> Image.Image:
    height = letters.height
    width, edge, depth = max(height, letters.width + round(0.42 * height)), max(1, round(height / 24)), height // 11
    large = Image.new("RGBA", (width * _SUPERSAMPLING, height * _SUPERSAMPLING))
    for inset, raised, color in ((0, 0, _DARK), (edge, 0, side), (edge, depth, face)):
        box = (
            inset * _SUPERSAMPLING,
            inset * _SUPERSAMPLING,
            (width - inset) * _SUPERSAMPLING - 1,
            (height - inset - raised) * _SUPERSAMPLING - 1,
        )
        ImageDraw.Draw(large).rounded_rectangle(box, round((0.24 * height - inset) * _SUPERSAMPLING) * is_round, color)
    cap = large.reduce(_SUPERSAMPLING)
    cap.paste((*ink, 255), ((width - letters.width) // 2, -((depth + 1) // 2)), letters)
    return cap


def _bare(letters: Image.Image) -> Image.Image:
    image = Image.new("RGBA", letters.size, _DARK)
    image.putalpha(letters.filter(ImageFilter.MaxFilter(3)))
    image.paste((255, 255, 255, 255), (0, 0), letters)
    return image


@functools.cache
def _art(name: str) -> Image.Image | None:
    """On a dark backing, so that it reads on any ground. None if the game was packed without arcade's art."""
    kind, _, which = name.partition("/")
    if kind == "xbox":
        try:
            with Image.open(arcade.resources.resolve(f":resources:input_prompt/{name}.png")) as file:
                picture = file.convert("RGBA")
        except FileNotFoundError:
            return None
    else:
        _KINDS[kind](pen := _Pen(), which)
        picture = pen.image.reduce(_SUPERSAMPLING)
    spread = picture.getchannel("A").filter(ImageFilter.GaussianBlur(5)).point(lambda level: 255 * (level > 20))
    outline = spread.filter(ImageFilter.GaussianBlur(2)).point(lambda level: min(255, max(0, level - 170) * 4))
    backed = Image.new("RGBA", picture.size, _DARK)
    backed.putalpha(outline)
    backed.alpha_composite(picture)
    left, top, right, bottom = backed.getbbox() or (0, 0, _SIZE, _SIZE)
    margin = min(10, top, _SIZE - bottom)
    return backed.crop((left, margin, right, _SIZE - margin))


class _Pen:
    """It cuts holes, unless it is given an ink."""

    def __init__(self) -> None:
        self.image = Image.new("RGBA", (_SIZE * _SUPERSAMPLING, _SIZE * _SUPERSAMPLING))
        self._draw = ImageDraw.Draw(self.image)

    def disc(self, x: float, y: float, radius: float, ink: _Ink = _CLEAR) -> None:
        self._draw.ellipse(_supersampled(x - radius, y - radius, x + radius, y + radius), ink)

    def box(self, *edges: float, radius: float = 0, ink: _Ink = _CLEAR) -> None:
        self._draw.rounded_rectangle(_supersampled(*edges), radius * _SUPERSAMPLING, ink)

    def polygon(self, *corners: float, ink: _Ink = _CLEAR) -> None:
        self._draw.polygon(_supersampled(*corners), ink)

    def line(self, *points: float, width: int = 9) -> None:
        self._draw.line(_supersampled(*points), _CLEAR, width * _SUPERSAMPLING)
        for x, y in zip(points[::2], points[1::2], strict=True):
            self.disc(x, y, width / 2)

    def write(self, text: str, y: float, size: int) -> None:
        font = ImageFont.truetype(arcade.resources.resolve(BOLD_FONT), size * _SUPERSAMPLING)
        self._draw.text(
            (_SIZE / 2 * _SUPERSAMPLING, (y + 0.345 * size) * _SUPERSAMPLING), text, _CLEAR, font, "ms", stroke_width=2
        )


def _supersampled(*numbers: float) -> list[float]:
    return [number * _SUPERSAMPLING for number in numbers]


def _round(pen: _Pen, text: str) -> None:
    pen.disc(64, 64, 48, _WHITE)
    pen.write(text, 64, 62 if len(text) == 1 else 50)


def _shape(pen: _Pen, shape: str) -> None:
    pen.disc(64, 64, 48, _SHAPE_COLORS[shape])
    if shape == "cross":
        pen.line(44, 44, 84, 84)
        pen.line(44, 84, 84, 44)
    elif shape == "circle":
        pen.disc(64, 64, 30)
        pen.disc(64, 64, 21, _SHAPE_COLORS[shape])
    elif shape == "square":
        pen.line(43, 43, 85, 43, 85, 85, 43, 85, 43, 43)
    else:
        pen.line(64, 36, 90, 81, 38, 81, 64, 36)


def _bumper(pen: _Pen, text: str) -> None:
    pen.box(16, 32, 112, 96, radius=28, ink=_WHITE)
    pen.box(16, 60, 112, 96, radius=10, ink=_WHITE)
    pen.box(*((60, 32, 112, 96) if "L" in text else (16, 32, 68, 96)), radius=10, ink=_WHITE)
    pen.write(text, 65, 50)


def _trigger(pen: _Pen, text: str) -> None:
    pen.box(16, 20, 112, 108, radius=40, ink=_WHITE)
    pen.box(16, 20, 112, 72, radius=10, ink=_WHITE)
    pen.box(*((16, 20, 68, 108) if "L" in text else (60, 20, 112, 108)), radius=10, ink=_WHITE)
    pen.write(text, 59, 52)


def _symbol(pen: _Pen, symbol: str) -> None:
    pen.disc(64, 64, 48, _WHITE)
    if symbol in ("minus", "plus"):
        pen.line(41, 64, 87, 64, width=11)
    if symbol == "plus":
        pen.line(64, 41, 64, 87, width=11)
    elif symbol == "options":
        for y in (46, 64, 82):
            pen.line(43, y, 85, y, width=8)
    elif symbol == "share":
        for ray in ((64, 40, 64, 80), (36, 54, 47, 82), (92, 54, 81, 82)):
            pen.line(*ray, width=8)
    elif symbol == "home":
        pen.polygon(64, 32, 96, 64, 86, 64, 86, 90, 42, 90, 42, 64, 32, 64)
        pen.box(56, 64, 72, 80, ink=_WHITE)


def _mouse(pen: _Pen, control: str) -> None:
    if control in _MOTIONS:
        pen.box(39, 31, 89, 97, radius=23, ink=_WHITE)
        pen.line(64, 30, 64, 60, width=5)
        pen.line(38, 60, 90, 60, width=5)
        for direction in _MOTIONS[control]:
            pen.polygon(*_ARROWS[direction], ink=_RED)
        return
    pen.box(26, 16, 102, 112, radius=34, ink=_WHITE)
    if control in ("Left", "Right"):
        half = tuple(map(round, _supersampled(*((0, 0, 64, 66) if control == "Left" else (64, 0, 128, 66)))))
        pen.image.paste(_RED, half, pen.image.crop(half))  # type: ignore[arg-type]
    pen.line(64, 14, 64, 66, width=6)
    pen.line(24, 66, 104, 66, width=6)
    if control in ("Back", "Forward"):
        top = 68 if control == "Back" else 34
        pen.box(10, top - 5, 45, top + 35, radius=14)
        pen.box(16, top, 40, top + 30, radius=9, ink=_RED)
    elif control not in ("Left", "Right"):
        pen.box(49, 20, 79, 66, radius=15)
        pen.box(54, 25, 74, 61, radius=10, ink=_RED)
        for corners in {
            "WheelUp": [(64, 76, 46, 98, 82, 98)],
            "WheelDown": [(64, 102, 46, 80, 82, 80)],
            "ScrollY": [(64, 72, 50, 86, 78, 86), (64, 106, 50, 92, 78, 92)],
            "ScrollX": [(42, 88, 60, 75, 60, 101), (86, 88, 68, 75, 68, 101)],
        }.get(control, ()):
            pen.polygon(*corners)


_KINDS: dict[str, Callable[[_Pen, str], None]] = {
    "round": _round, "shape": _shape, "bumper": _bumper, "trigger": _trigger, "symbol": _symbol, "mouse": _mouse,
}  # fmt: skip
