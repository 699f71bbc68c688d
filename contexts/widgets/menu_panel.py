"""Where a Menu's rows lie, and their drawing.

No item's place depends on the width of its label, so a Playtest with no window clicks as a player does.
"""

# ruff: noqa: SLF001
from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Protocol

from arcade.types import LBWH, LRBT, XYWH, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.widgets.list_model import ListModel
from floptle_arcade.contexts.widgets.menu_items import (
    ChoiceModel,
    MenuItem,
    SliderModel,
    TextModel,
    ToggleModel,
    model_of,
)
from floptle_arcade.contexts.widgets.modal import LastUser, Modal
from floptle_arcade.contexts.widgets.widget import Widget
from floptle_arcade.maps.translation import Translator
from floptle_arcade.ui import scripts
from floptle_arcade.ui.hinted import as_text
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Color

# In font sizes.
_ROW, _ROW_WITH_ICONS, _GAP = 2.65, 6.2, 0.45
_COLUMN = 7.5
_TEXT_PITCH = 1.4


class _Contents(Protocol):
    """A Menu."""

    title: str
    text: str
    items: list[MenuItem]
    _node_rect: Rect | None

    @property
    def _node_modal(self) -> Modal: ...
    @property
    def _node_user(self) -> LastUser: ...


class MenuPanel:
    def __init__(self, menu: _Contents, selection: ListModel[MenuItem], columns: int) -> None:
        self._menu, self._modal, self._list, self._columns = menu, menu._node_modal, selection, columns
        self._shown = range(0)  # of the rows, as last laid out

    def lines(self) -> list[range]:
        """The items of each row."""
        lines, start = list[range](), 0
        for has_value, alike in itertools.groupby(model_of(item) is not None for item in self._menu.items):
            end, step = start + len(list(alike)), 1 if has_value else self._columns
            lines += [range(first, min(first + step, end)) for first in range(start, end, step)]
            start = end
        return lines

    def index_at(self, point: Vec2) -> int | None:
        return next((index for index, box in self.layout()[1].items() if box.point_in_rect(point)), None)

    def rows(self) -> dict[int, MenuRow]:
        items, unit = self._menu.items, self._modal.painter.style.font_size
        return {index: MenuRow(items[index], box, unit) for index, box in self.layout()[1].items()}

    def layout(self) -> tuple[Rect, dict[int, Rect]]:
        """The panel, and the items that fit on the screen."""
        items, unit, columns = self._menu.items, self._modal.painter.style.font_size, self._columns
        room, width, text_rows = self._room(), self._width(), len(self._text_rows())
        head, foot = (4.4 + _TEXT_PITCH * text_rows + 0.5 * bool(text_rows)) * unit, 1.2 * unit
        lines = self.lines() if columns > 1 else None
        has_icons = columns > 1 and any(item.icon for item in items)

        def line(row: int) -> range:
            return range(row, row + 1) if lines is None else lines[row]

        def pitch(row: int) -> float:
            return ((_ROW_WITH_ICONS if has_icons and not model_of(items[line(row).start]) else _ROW) + _GAP) * unit

        shown = self._shown = self._list.reveal_within(room.height - head - foot, pitch)
        panel = self._menu._node_rect or XYWH(room.x, room.y, width, head + foot + sum(map(pitch, shown)))
        margin = (1.5 if width >= 27 * unit else 0.75) * unit
        top, inside, boxes = panel.top - head + _GAP * unit, width - 2 * margin + _GAP * unit, {}
        for row in shown:
            top -= pitch(row)
            for place, index in enumerate(line(row)):
                across = inside if model_of(items[index]) else inside / columns
                left = panel.left + margin + place * across
                boxes[index] = LBWH(left, top, max(1, across - _GAP * unit), pitch(row) - _GAP * unit)
        return panel, boxes

    def draw(self, typed: tuple[str, int] | None) -> None:
        """`typed` is the text and the caret of the selected item, while it is being edited."""
        menu, with_glyphs = self._menu, self._menu._node_user.with_glyphs
        with self._modal.painter as paint:
            panel, rows, style, unit = self.layout()[0], self.rows(), paint.style, paint.style.font_size
            room, y = panel.width - 3 * unit, panel.top - 2.4 * unit
            paint.box(self._modal.screen(), style.backdrop, radius=0)
            paint.panel(panel, style.cell)
            paint.text_box(with_glyphs(menu.title), XYWH(panel.x, y, room, 3.2 * unit), style.text, 1.4, bold=True)
            backwards = scripts.is_right_to_left(with_glyphs(menu.text))
            for count, text in enumerate(self._text_rows()):
                at = y - (2.2 + _TEXT_PITCH * count) * unit
                paint.text(text, panel.x, at, style.muted, scale=0.85, align="center", right_to_left=backwards)
            for index, row in rows.items():
                selected = index == self._list.selected
                row.draw(
                    paint, selected, with_glyphs, self._modal.gettext, typed if selected else None, self._columns > 1
                )
            if rows:
                boxes = [row.rect for row in rows.values()]
                left = panel.right - (boxes[0].left - panel.left) + 0.25 * unit
                track = LRBT(left, left + 0.3 * unit, boxes[-1].bottom, boxes[0].top)
                paint.scroll_bar(track, self._shown, self._list.row_count())

    def _text_rows(self) -> list[str]:
        """As many as leave room for an item."""
        if not (self._menu.text and self._modal.can_measure_text()):
            return []
        painter, text = self._modal.painter, self._menu._node_user.with_glyphs(self._menu.text)
        most = int((self._room().height / painter.style.font_size - 9.2) // _TEXT_PITCH)
        return painter.wrap(text, self._width() - 3 * painter.style.font_size, 0.85)[: max(1, most)]

    def _room(self) -> Rect:
        screen, margin = self._modal.screen(), 16 * self._modal.painter.zoom
        return self._menu._node_rect or XYWH(screen.x, screen.y, screen.width - margin, screen.height - margin)

    def _width(self) -> float:
        units = max(36 if any(map(model_of, self._menu.items)) else 27, 3 + _COLUMN * self._columns)
        room = self._room().width
        return room if self._menu._node_rect else min(self._modal.painter.style.font_size * units, room)


class MenuRow:
    """One item on the screen."""

    def __init__(self, item: MenuItem, rect: Rect, unit: float) -> None:
        self.item, self.rect, self._unit = item, rect, unit
        self._inside = self._span(rect.left + 0.9 * self._unit, rect.right - 0.9 * self._unit)
        self._control = self._span(self._inside.right - 0.54 * self._inside.width, self._inside.right)
        self._number = self._span(
            self._control.right - min(3.2 * self._unit, self._control.width / 3), self._control.right
        )
        self._track = self._span(self._control.left + 0.5 * self._unit, self._number.left - 0.8 * self._unit)

    def is_on_track(self, x: float) -> bool:
        return self._control.left - 0.3 * self._unit <= x <= self._number.left

    def share_at(self, x: float) -> float:
        return (x - self._track.left) / self._track.width

    def is_on_left_arrow(self, x: float) -> bool:
        return self._control.left - self._unit <= x <= self._control.left + self._control.width / 3

    def draw(
        self,
        paint: Painter,
        selected: bool,
        with_glyphs: Callable[[str], str],
        gettext: Translator,
        typed: tuple[str, int] | None,
        in_a_grid: bool,
    ) -> None:
        style, unit, inside, item = paint.style, self._unit, self._inside, self.item
        chosen = selected and item.enabled
        ink = style.on_accent if chosen else style.text if item.enabled else style.muted
        fill = style.on_accent if chosen else style.accent if item.enabled else style.muted
        paint.row(self.rect, chosen)
        label, label_end = with_glyphs(as_text(item.label)), self._control.left
        match model := model_of(item):
            case SliderModel():
                self._draw_slider(paint, model.share, with_glyphs(model.text), ink, fill)
            case ChoiceModel():
                self._draw_choice(paint, with_glyphs(model.text), ink, fill)
            case ToggleModel():
                pill_left = self._draw_toggle(paint, model, ink, fill, style.accent if chosen else style.cell)
                label_end = self._draw_on_or_off(paint, model, gettext, ink, pill_left - 0.6 * unit)
            case TextModel():
                self._draw_text(paint, with_glyphs(model.shown(model.value)), typed, ink)
            case _:
                paint.caption(self.rect, label, item.icon, chosen, item.enabled)
                if isinstance(item.action, Widget) and not in_a_grid:
                    paint.arrow(self.rect.right - unit, inside.y, 1, ink)
                return
        if item.icon:
            paint.picture(item.icon, XYWH(self.rect.left + 1.7 * unit, inside.y, 2 * unit, 2 * unit), not item.enabled)
        left = self.rect.left + 3.3 * unit if item.icon else inside.left
        paint.text_box(label, self._span(left, label_end - 0.5 * unit), ink, align="left")

    def _draw_text(self, paint: Painter, text: str, typed: tuple[str, int] | None, ink: Color) -> None:
        box, unit = self._control, self._unit
        paint.box(LBWH(box.left, box.y - 0.9 * unit, box.width, max(1, unit / 8)), ink if typed else _faint(ink), 0)
        if typed:
            paint.field(*typed, box, ink)
        else:
            paint.text_box(text, box, ink, align="left")

    def _draw_slider(self, paint: Painter, share: float, text: str, ink: Color, fill: Color) -> None:
        track, half = self._track, 0.19 * self._unit
        x = track.left + track.width * share
        paint.box(LRBT(track.left, track.right, track.y - half, track.y + half), _faint(ink))
        paint.box(LRBT(track.left, x, track.y - half, track.y + half), fill)
        paint.knob(x, track.y, 0.55 * self._unit, fill)
        paint.text_box(text, self._number, ink, 0.9, align="right")

    def _draw_choice(self, paint: Painter, text: str, ink: Color, fill: Color) -> None:
        control, unit = self._control, self._unit
        paint.arrow(control.left + 0.3 * unit, control.y, -1, fill)
        paint.arrow(control.right - 0.3 * unit, control.y, 1, fill)
        paint.text_box(text, self._span(control.left + unit, control.right - unit), ink, 0.9)

    def _draw_toggle(self, paint: Painter, toggle: ToggleModel, ink: Color, fill: Color, ground: Color) -> float:
        """Returns its left edge."""
        unit, on = self._unit, toggle.value
        pill = XYWH(self._inside.right - 1.35 * unit, self._inside.y, 2.7 * unit, 1.4 * unit)
        paint.box(pill, fill if on else _faint(ink), radius=pill.height / 2 * bool(paint.style.corner_radius))
        paint.knob(pill.x + (0.65 if on else -0.65) * unit, pill.y, 0.5 * unit, ground if on else ink)
        return pill.left

    def _draw_on_or_off(
        self, paint: Painter, toggle: ToggleModel, gettext: Translator, ink: Color, right: float
    ) -> float:
        """Returns the left edge of the longer word, so that the label stays put when it flips."""
        on, off = gettext("On"), gettext("Off")
        left = max(self._control.left, right - max(paint.width(on, 0.9), paint.width(off, 0.9)) - 1)
        paint.text_box(on if toggle.value else off, self._span(left, right), ink, 0.9, align="right")
        return left

    def _span(self, left: float, right: float) -> Rect:
        return LRBT(left, max(right, left + 1), self.rect.bottom, self.rect.top)


def _faint(color: Color) -> Color:
    return (*color[:3], 60)
