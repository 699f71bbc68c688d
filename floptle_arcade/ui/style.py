"""The look and the sound of widgets and prompts."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import arcade
import attrs

from floptle_arcade.errors import brief, suggest
from floptle_arcade.maps.text import source_text, to_source

if TYPE_CHECKING:
    from arcade.gui import NinePatchTexture

Color = tuple[int, int, int] | tuple[int, int, int, int]

CUES = ("move", "confirm", "cancel", "error", "letter")


def check_texture(what: str, texture: object) -> None:
    if not isinstance(texture, arcade.Texture | None):
        raise TypeError(f"{what} must be an arcade.Texture, from arcade.load_texture(path), not {brief(texture)}.")


def check_cue(cue: str) -> None:
    if cue not in CUES:
        raise ValueError(f"{brief(cue)} is not a cue.{suggest(str(cue), CUES)} The cues are {', '.join(CUES)}.")


def _patch(_: object, field: attrs.Attribute[Any], value: Any) -> None:
    is_nine_patch = all(hasattr(value, name) for name in ("texture", "left", "draw_rect"))  # arcade.gui is slow to load
    check_texture(f"{field.name}, if it is no NinePatchTexture,", value.texture if is_nine_patch else value)


def _glyphs(art: Mapping[str, arcade.Texture]) -> Mapping[str, arcade.Texture]:
    if not isinstance(art, Mapping):
        raise TypeError(f'glyphs must be a dict, such as {{"Pad:South": texture}}, not {brief(art)}.')
    for control, texture in art.items():
        check_texture(f"The glyph of {brief(control)}", texture)
    return {source_text(to_source(control)): texture for control, texture in art.items() if texture}


def _sounds(sounds: Mapping[str, Any]) -> Mapping[str, Any]:
    if not isinstance(sounds, Mapping):
        raise TypeError(f'sounds must be a dict, such as {{"move": tick}}, not {brief(sounds)}.')
    for cue, sound in sounds.items():
        check_cue(cue)
        if not (sound is None or callable(getattr(sound, "play", None))):
            raise TypeError(
                f"The sound for {cue!r} needs play(), as arcade.load_sound(path) has. It is {brief(sound)}."
            )
    return dict(sounds)


@attrs.frozen(kw_only=True)
class Style:
    """The font, colours, pictures and sounds of widgets and prompts. Give it to a View as its `widget_style`."""

    font_name: str = "Liberation Sans"  # comes with arcade
    font_size: float = 16
    text: Color = (236, 239, 246)
    muted: Color = (146, 155, 176)
    accent: Color = (255, 196, 77)
    on_accent: Color = (30, 26, 18)
    warning: Color = (255, 128, 118)
    panel: Color = (26, 30, 44, 246)
    cell: Color = (45, 52, 73)
    backdrop: Color = (8, 10, 18, 160)
    corner_radius: float = 8
    bold: bool = True
    panel_texture: NinePatchTexture | arcade.Texture | None = attrs.field(default=None, validator=_patch)
    row_texture: NinePatchTexture | arcade.Texture | None = attrs.field(default=None, validator=_patch)
    selected_texture: NinePatchTexture | arcade.Texture | None = attrs.field(default=None, validator=_patch)
    glyphs: Mapping[str, arcade.Texture] = attrs.field(factory=dict, converter=_glyphs, hash=False)
    sounds: Mapping[str, Any] = attrs.field(factory=dict, converter=_sounds, hash=False)

    def __attrs_post_init__(self) -> None:
        if not (isinstance(self.font_size, int | float) and 0 < self.font_size < math.inf):
            raise ValueError(f"font_size must be a number above 0, such as 16, not {brief(self.font_size)}.")
        for name in ("text", "muted", "accent", "on_accent", "warning", "panel", "cell", "backdrop"):
            color = getattr(self, name)
            if not (isinstance(color, tuple | list) and len(color) in (3, 4)):
                raise TypeError(f"{name} must be a colour, such as (255, 0, 0), not {brief(color)}.")


DEFAULT = Style()
