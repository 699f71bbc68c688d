"""ScreenNode: a HUD or a sign, drawn in the game's style at the size that widgets have."""

from __future__ import annotations

import functools

import arcade
from arcade.types import LBWH, Rect

from floptle_arcade.errors import brief
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.state.input import Input
from floptle_arcade.ui.hinted import as_text
from floptle_arcade.ui.painter import SHARE_TO_THE_LEFT, Align, Painter
from floptle_arcade.ui.skin import zoom_for
from floptle_arcade.ui.style import Color, Style, check_texture


class ScreenNode(InputNode):
    """A node in `screen_space` that can draw in the style that it inherits. Unlike a Widget, it stops nothing."""

    screen_space = True

    _node_rect: Rect | None = None  # as the game has set it
    __draws = 0  # in this picture

    @property
    def style(self) -> Style:
        """How it looks and sounds: its own, or else the `widget_style` that it inherits."""
        return self._node_style()

    @style.setter
    def style(self, style: Style | None) -> None:
        self.widget_style = style

    @property
    def rect(self) -> Rect:
        """Where it is in the window or its player's area: all of that, or a stock widget's panel. Assign to move it."""
        return self._node_layout()

    @rect.setter
    def rect(self, rect: Rect | None) -> None:
        if not isinstance(rect, Rect | None):
            raise TypeError(f"rect must be a Rect, such as arcade.LBWH(0, 0, 300, 200), not {brief(rect)}.")
        self._node_rect = rect

    @property
    def font_size(self) -> float:
        """That of its style, made smaller on a very small screen and larger on a very large one. Lay out by it."""
        style = self.style
        return style.font_size * zoom_of(self, style)

    def draw_panel(self, rect: Rect | None = None) -> None:
        """In `on_draw`: the style's panel, by default at `rect`."""
        with self.__painter() as paint:
            paint.panel(rect or self.rect, paint.style.cell)

    def draw_row(
        self, rect: Rect, text: str = "", *, selected: bool = False, icon: arcade.Texture | None = None
    ) -> None:
        """In `on_draw`: something to choose, as a menu draws it."""
        check_texture("icon", icon)
        with self.__painter() as paint:
            paint.row(rect, selected)
            paint.caption(rect, paint.with_glyphs(as_text(text), self._node_reader()), icon, selected)

    def draw_text(
        self, text: str, rect: Rect, *, color: Color | None = None, align: Align = "center", scale: float = 1
    ) -> None:
        """In `on_draw`: text in the style's font, wrapped or made smaller to stay in the rect. It may be Hinted."""
        if align not in SHARE_TO_THE_LEFT:
            raise ValueError(f'align must be "left", "center" or "right", not {brief(align)}.')
        with self.__painter() as paint:
            shown = paint.with_glyphs(as_text(text), self._node_reader())
            paint.text_box(shown, rect, color or paint.style.text, scale, align=align)

    def _node_layout(self) -> Rect:
        return self._node_rect or LBWH(0, 0, *area_of(self).size)

    def _node_reader(self) -> Input | None:
        """Whose controls its glyphs are."""
        return self.input

    def _node_draw(self) -> None:
        self.__draws = 0
        self._node_paint()

    def _node_paint(self) -> None:
        self.on_draw()

    @functools.cached_property
    def __painters(self) -> list[Painter]:
        return []

    def __painter(self) -> Painter:
        """One for each call, so that it is drawn at once, among what the game draws with arcade."""
        style = self.style
        if self.__draws == len(self.__painters):
            self.__painters.append(Painter(style))
        self.__draws += 1
        return self.__painters[self.__draws - 1].use(style, zoom_of(self, style))


def area_of(node: InputNode) -> Rect:
    """Its part of the window."""
    state = node._node  # noqa: SLF001
    return state.home().areas.of(state.tree_entry.area if state.tree_entry else None)


def zoom_of(node: InputNode, style: Style) -> float:
    return zoom_for(style, *area_of(node).size) if node._node.tree else 1  # noqa: SLF001
