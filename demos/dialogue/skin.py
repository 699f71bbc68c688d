"""The one Style that every menu, dialogue and prompt wears."""

from __future__ import annotations

import arcade
from arcade.gui import NinePatchTexture
from PIL import Image, ImageDraw

from floptle_arcade import Style
from floptle_arcade.demos.dialogue.sound import Effect

FONT = "Kenney Mini"
INK, NIGHT, DUSK, MIST = (20, 16, 36), (40, 36, 72), (66, 62, 112), (170, 168, 208)
CREAM, GOLD, BRASS = (255, 246, 224), (255, 204, 84), (190, 124, 52)
SHADE = (*INK, 215)

Color = tuple[int, int, int]


def make_style() -> Style:
    arcade.resources.load_kenney_fonts()
    return Style(
        font_name=FONT,
        font_size=18,
        bold=False,
        corner_radius=0,
        text=CREAM,
        muted=MIST,
        accent=GOLD,
        on_accent=INK,
        panel=NIGHT,
        cell=DUSK,
        backdrop=(*INK, 110),
        panel_texture=frame(INK, GOLD, NIGHT),
        row_texture=frame(INK, DUSK),
        selected_texture=frame(BRASS, GOLD),
        glyphs={f"Pad:{side}": face_button(side) for side in ("North", "South", "West", "East")},
        sounds={
            "move": Effect("hit4", 0.25),
            "confirm": Effect("coin2", 0.4),
            "cancel": Effect("jump2", 0.3),
            "error": Effect("error2", 0.5),
            "letter": Effect("hit1", 0.06),
        },
    )


def frame(*colors: Color) -> NinePatchTexture:
    """Rings of these colours, from the outside in. The last one fills the middle, which stretches."""
    image = Image.new("RGBA", (12, 12))
    for ring, color in enumerate(colors):
        ImageDraw.Draw(image).rounded_rectangle((ring, ring, 11 - ring, 11 - ring), radius=1, fill=color)
    border = 2 * len(colors)
    texture = arcade.Texture(image.resize((24, 24), Image.Resampling.NEAREST))
    return NinePatchTexture(border, border, border, border, texture)


def face_button(lit: str) -> arcade.Texture:
    """Four buttons with one lit, which is right for every make of pad."""
    image = Image.new("RGBA", (11, 11))
    for side, (x, y) in {"North": (4, 0), "South": (4, 8), "West": (0, 4), "East": (8, 4)}.items():
        image.paste(GOLD if side == lit else (120, 118, 164), (x, y, x + 3, y + 3))
    return arcade.Texture(image)
