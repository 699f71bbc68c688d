"""Where a Menu's rows lie, and their drawing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arcade.types import LBWH, XYWH, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.audience import Audience
from floptle_arcade.contexts.fitting import fit_text
from floptle_arcade.contexts.menu_items import knob_of
from floptle_arcade.contexts.menu_row import MenuRow
from floptle_arcade.contexts.modal import Modal, first_shown
from floptle_arcade.domains.input import hints_of

if TYPE_CHECKING:
    from floptle_arcade.contexts.menu import Menu


class MenuPanel:
    def __init__(self, menu: Menu, modal: Modal, audience: Audience) -> None:
        self._menu, self._modal, self._audience = menu, modal, audience
        self._first_row = 0

    def covers(self, point: Vec2) -> bool:
        return self.layout()[0].point_in_rect(point)

    def index_at(self, point: Vec2) -> int | None:
        rows = self.layout()[1].items()
        return next(
            (index for index, row in rows if self._menu.items[index].enabled and row.point_in_rect(point)), None
        )

    def rows(self) -> dict[int, MenuRow]:
        menu = self._menu
        return {index: MenuRow(menu.items[index], rect, menu.style) for index, rect in self.layout()[1].items()}

    def layout(self) -> tuple[Rect, dict[int, Rect]]:
        """The panel, and the rows that fit on the screen."""
        menu, screen, width = self._menu, self._modal.screen(), self._width()
        unit, text_rows = menu.style.font_size, len(self._text_rows())
        head, foot, pitch = (4.4 + 1.4 * text_rows + 0.5 * bool(text_rows)) * unit, 1.2 * unit, 3.1 * unit
        count = min(len(menu.items), max(1, int((screen.height - 16 - head - foot) // pitch)))
        self._first_row = first_shown(self._first_row, menu.selected, count, len(menu.items))
        panel = XYWH(screen.x, screen.y, width, head + foot + pitch * count)
        margin = (1.5 if width >= 27 * unit else 0.75) * unit
        left, top = panel.left + margin, panel.top - head + 0.45 * unit
        return panel, {
            self._first_row + row: LBWH(left, top - pitch * (row + 1), width - 2 * margin, 2.65 * unit)
            for row in range(count)
        }

    def draw(self) -> None:
        menu, style, unit = self._menu, self._menu.style, self._menu.style.font_size
        say = hints_of(menu.input).labels.say
        with self._modal.painter as paint:
            panel, rows = self.layout()[0], self.rows()
            room, y = panel.width - 3 * unit, panel.top - 2.4 * unit
            paint.box(self._modal.screen(), style.backdrop, radius=0)
            paint.box(XYWH(panel.x, panel.y, panel.width + 4, panel.height + 4), style.cell, style.corner_radius * 2)
            paint.box(panel, style.panel, radius=style.corner_radius * 1.75)
            title = self._audience.spell(menu.title)
            fit_text(paint, title, XYWH(panel.x, y, room, 3.2 * unit), style.text, 1.4, bold=True)
            for count, text in enumerate(self._text_rows()):
                paint.text(text, panel.x, y - (2.2 + 1.4 * count) * unit, style.muted, scale=0.85, align="center")
            for index, row in rows.items():
                row.draw(paint, index == menu.selected, self._audience.spell, say)
            if len(rows) < len(menu.items):
                place = f"{menu.selected + 1} / {len(menu.items)}"
                paint.text(place, panel.x, panel.bottom + 0.9 * unit, style.muted, scale=0.65, align="center")

    def _text_rows(self) -> list[str]:
        if not self._modal.can_measure_text():
            return []
        text = self._audience.spell(self._menu.text)
        return self._modal.painter.wrap(text, self._width() - 3 * self._menu.style.font_size, 0.85)

    def _width(self) -> float:
        units = 36 if any(map(knob_of, self._menu.items)) else 27
        return min(self._menu.style.font_size * units, self._modal.screen().width - 16)
