"""Prompt: a node that shows what to press, on the device that the player last used."""

from __future__ import annotations

import functools

import arcade
from arcade.types import LBWH, XYWH

from floptle_arcade.domains.input import hints_of
from floptle_arcade.maps.labels import Family, is_on_pad
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.ui.painter import Align, Painter
from floptle_arcade.ui.style import Style

# arcade bundles art for Xbox pads only. Its sticks and d-pad suit any pad.
_ANY_PAD_ART = {
    "Left Stick": "stick_l", "Right Stick": "stick_r", "D-pad": "dpad",
    **{f"D-pad {way}": f"dpad_{way.lower()}_outline" for way in ("Up", "Down", "Left", "Right")},
}  # fmt: skip
_XBOX_ART = {
    **_ANY_PAD_ART,
    **{name: f"button_color_{name.lower()}" for name in "ABXY"},
    **{name: name.lower() for name in ("LB", "RB", "LT", "RT", "LS", "RS", "Guide")},
    **{name: f"button_{name.lower()}" for name in ("Menu", "View")},
}


@functools.cache
def _art(name: str) -> arcade.Texture | None:
    try:
        return arcade.load_texture(f":resources:input_prompt/xbox/{name}.png")
    except FileNotFoundError:
        return None


class Prompt(InputNode):
    """The control for an action or axis, then a caption: [Space] Jump. It follows rebinds, layouts and devices."""

    screen_space = True

    def __init__(
        self,
        name: str,
        caption: str = "",
        x: float = 0,
        y: float = 0,
        *,
        align: Align = "left",
        style: Style | None = None,
    ) -> None:
        self.name = name
        self.caption = caption
        self.x, self.y = x, y
        self.align = align
        self.visible = True
        self.__painter = Painter(style or Style())

    @property
    def width(self) -> float:
        """In pixels, with the caption."""
        return self.__control_width() + (self.__painter.width(f"  {self.caption}") if self.caption else 0)

    def on_draw(self) -> None:
        label, style = self.input.hint(self.name), self.__painter.style
        if not self.visible or not label:
            return
        left = self.x - self.width * {"left": 0, "center": 0.5, "right": 1}[self.align]
        width, height, art = self.__control_width(), style.font_size * 1.9, self.__art()
        if art:
            arcade.draw_texture_rect(art, XYWH(left + width / 2, self.y, height * 1.3, height * 1.3))
        with self.__painter as paint:
            if not art:
                paint.box(LBWH(left, self.y - height / 2 - 2, width, height), style.muted, radius=6)
                paint.box(LBWH(left, self.y - height / 2 + 1, width, height - 1), style.text, radius=6)
                paint.text(label, left + width / 2, self.y + 1, style.on_accent, scale=0.8, bold=True, align="center")
            paint.text(f"  {self.caption}", left + width, self.y)

    def __art(self) -> arcade.Texture | None:
        me = self.input
        binding = hints_of(me).binding(self.name)
        if binding is None or not is_on_pad(binding):
            return None
        name = (_XBOX_ART if hints_of(me).family is Family.XBOX else _ANY_PAD_ART).get(me.label(binding))
        return _art(name) if name else None

    def __control_width(self) -> float:
        size = self.__painter.style.font_size
        return max(
            size * 1.9, 0 if self.__art() else self.__painter.width(self.input.hint(self.name), 0.8, True) + size
        )
