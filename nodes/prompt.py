"""Prompt: a node that shows what to press, on the device that the player last used."""

from __future__ import annotations

from arcade.types import XYWH

from floptle_arcade.maps.bindings import Binding, Press
from floptle_arcade.nodes.screen_node import zoom_of
from floptle_arcade.nodes.tree.carrying import place_of
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.state.input import hints_of
from floptle_arcade.ui.glyphs import glyph_for
from floptle_arcade.ui.hinted import as_text
from floptle_arcade.ui.painter import SHARE_TO_THE_LEFT, Align, Painter
from floptle_arcade.ui.style import Style

_GLYPH_HEIGHT = 2  # of the font's size
_RING_GAP, _RING_WIDTH = 0.2, 0.11  # of the glyph's height


class Prompt(InputNode):
    """The control for an action or axis, then a caption: [Space] Jump. It follows rebinds, layouts and devices.

    A Long binding has a ring round it, which fills while it is held.
    """

    screen_space = True

    def __init__(
        self,
        name: str,
        caption: str = "",
        x: float = 0,
        y: float = 0,
        *,
        align: Align = "left",
        panel: bool = False,
        style: Style | None = None,
    ) -> None:
        self.name = name
        self.caption = caption
        self.x, self.y = x, y
        self.align = align
        self.panel = panel
        self._node_take_style(style)
        self.__kept = Painter(self._node_style())

    @property
    def __painter(self) -> Painter:
        style = self._node_style()
        return self.__kept.use(style, zoom_of(self, style) if self.screen_space else 1)

    @property
    def width(self) -> float:
        """In pixels, with the caption."""
        return self.__control_width() + self.__painter.width(self.__caption())

    def on_draw(self) -> None:
        if hints_of(self.input).binding(self.name) is None:
            return
        (x, y), width, margin = place_of(self), self.__control_width(), self.__ring_margin()
        left = x - self.width * SHARE_TO_THE_LEFT[self.align]
        with self.__painter as paint:
            height = paint.style.font_size * _GLYPH_HEIGHT
            if self.panel:
                paint.panel(XYWH(left + self.width / 2, y, self.width + 0.7 * height, 1.5 * height + 2 * margin))
            if margin:
                ring, thickness = XYWH(left + width / 2, y, width, height + 2 * margin), height * _RING_WIDTH
                paint.ring(ring, thickness, (*paint.style.muted[:3], 130))
                paint.ring(ring, thickness, paint.style.accent, self.input.long_press_progress(self.name))
            paint.glyph(glyph_for(self.input, self.name), left + margin, y, height)
            paint.text(self.__caption(), left + width, y)

    def __ring_margin(self) -> float:
        binding = hints_of(self.input).binding(self.name)
        is_long = isinstance(binding, Binding) and binding.press is Press.LONG
        return is_long * self.__painter.style.font_size * _GLYPH_HEIGHT * (_RING_GAP + _RING_WIDTH)

    def __caption(self) -> str:
        return f"  {self.__painter.with_glyphs(as_text(self.caption), self.input)}" if self.caption else ""

    def __control_width(self) -> float:
        height = self.__painter.style.font_size * _GLYPH_HEIGHT
        if hints_of(self.input).binding(self.name) is None:
            return height
        return self.__painter.glyph_width(glyph_for(self.input, self.name), height) + 2 * self.__ring_margin()
