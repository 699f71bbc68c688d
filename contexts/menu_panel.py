"""Where a Menu's rows lie, and their drawing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arcade.types import LBWH, XYWH, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.modal import Modal, first_shown
from floptle_arcade.contexts.widget import Widget

if TYPE_CHECKING:
    from floptle_arcade.contexts.menu import Menu


class MenuPanel:
    def __init__(self, menu: Menu, modal: Modal) -> None:
        self._menu, self._modal = menu, modal
        self._first_row = 0

    def covers(self, point: Vec2) -> bool:
        return self.layout()[0].point_in_rect(point)

    def index_at(self, point: Vec2) -> int | None:
        rows = self.layout()[1].items()
        return next(
            (index for index, row in rows if self._menu.items[index].enabled and row.point_in_rect(point)), None
        )

    def layout(self) -> tuple[Rect, dict[int, Rect]]:
        """The panel, and the rows that fit in the window."""
        menu, screen, width = self._menu, self._modal.screen(), self._width()
        unit, text_rows = menu.style.font_size, len(self._text_rows())
        head, foot, pitch = (4.4 + 1.4 * text_rows + 0.5 * bool(text_rows)) * unit, 1.2 * unit, 3.1 * unit
        count = min(len(menu.items), max(1, int((screen.height - 16 - head - foot) // pitch)))
        self._first_row = first_shown(self._first_row, menu.selected, count, len(menu.items))
        panel = XYWH(screen.x, screen.y, width, head + foot + pitch * count)
        left, top = panel.left + 1.5 * unit, panel.top - head + 0.45 * unit
        return panel, {
            self._first_row + row: LBWH(left, top - pitch * (row + 1), width - 3 * unit, 2.65 * unit)
            for row in range(count)
        }

    def draw(self) -> None:
        menu, style, unit = self._menu, self._menu.style, self._menu.style.font_size
        with self._modal.painter as paint:
            panel, rows = self.layout()
            room, y = panel.width - 3 * unit, panel.top - 2.4 * unit
            paint.box(self._modal.screen(), style.backdrop, radius=0)
            paint.box(XYWH(panel.x, panel.y, panel.width + 4, panel.height + 4), style.cell, style.corner_radius * 2)
            paint.box(panel, style.panel, radius=style.corner_radius * 1.75)
            paint.text(menu.title, panel.x, y, scale=1.4, bold=True, align="center", room=room)
            for count, text in enumerate(self._text_rows()):
                paint.text(text, panel.x, y - (2.2 + 1.4 * count) * unit, style.muted, scale=0.85, align="center")
            for index, row in rows.items():
                item = menu.items[index]
                chosen = index == menu.selected and item.enabled
                color = style.on_accent if chosen else style.text if item.enabled else style.muted
                paint.box(row, style.accent if chosen else style.cell)
                paint.text(item.label, row.x, row.y, color, bold=chosen, align="center", room=room - 3 * unit)
                if isinstance(item.action, Widget):
                    paint.text("\u203a", row.right - unit, row.y, color, scale=1.3, align="center")
            if len(rows) < len(menu.items):
                place = f"{menu.selected + 1} / {len(menu.items)}"
                paint.text(place, panel.x, panel.bottom + 0.9 * unit, style.muted, scale=0.65, align="center")

    def _text_rows(self) -> list[str]:
        if not self._modal.can_measure_text():
            return []
        return self._modal.painter.wrap(self._menu.text, self._width() - 3 * self._menu.style.font_size, 0.85)

    def _width(self) -> float:
        return min(self._menu.style.font_size * 27, self._modal.screen().width - 16)
