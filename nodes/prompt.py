"""Prompt: a node that shows what to press, on the device that the player last used."""

from __future__ import annotations

from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.state.input import hints_of
from floptle_arcade.ui.glyphs import glyph_for
from floptle_arcade.ui.hinted import as_text
from floptle_arcade.ui.painter import SHARE_TO_THE_LEFT, Align, Painter
from floptle_arcade.ui.style import Style

_GLYPH_HEIGHT = 2  # of the font's size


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
        return self.__control_width() + self.__painter.width(self.__caption())

    def on_draw(self) -> None:
        if hints_of(self.input).binding(self.name) is None or not self.visible:
            return
        left = self.x - self.width * SHARE_TO_THE_LEFT[self.align]
        with self.__painter as paint:
            paint.glyph(glyph_for(self.input, self.name), left, self.y, paint.style.font_size * _GLYPH_HEIGHT)
            paint.text(self.__caption(), left + self.__control_width(), self.y)

    def __caption(self) -> str:
        return f"  {self.__painter.with_glyphs(as_text(self.caption), self.input)}" if self.caption else ""

    def __control_width(self) -> float:
        height = self.__painter.style.font_size * _GLYPH_HEIGHT
        if hints_of(self.input).binding(self.name) is None:
            return height
        return self.__painter.glyph_width(glyph_for(self.input, self.name), height)
