"""What each page of the controls screen is: a full-screen grid of cells, which can ask a question over itself.

The keyboard, a pad or the mouse can each use it alone. A page only says what its rows are, and what they depend on. It
is built again when that changes, so the focus is kept as a row and a place across it, and not as a cell.
"""

from __future__ import annotations

import bisect
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

import attrs
from arcade.types import LBWH, XYWH, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.controls.player_controls import ControlsEditor
from floptle_arcade.contexts.controls.wording import LazyText
from floptle_arcade.contexts.stock import MenuNode
from floptle_arcade.contexts.widgets.list_model import ListModel
from floptle_arcade.contexts.widgets.menu import Menu
from floptle_arcade.contexts.widgets.menu_items import MenuItem
from floptle_arcade.contexts.widgets.widget import Widget
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointer import PointerEvent
from floptle_arcade.system import parts_of
from floptle_arcade.ui.hinted import Hinted
from floptle_arcade.ui.painter import Align, Painter

T = TypeVar("T")
Answer = tuple[LazyText, Callable[[], object]]

_SMALLEST_UNIT = 8


class LazyRows(Sequence[T]):
    """A long list whose items are made when they are first looked at."""

    def __init__(self) -> None:
        self._starts, self._makers = [0], list[Callable[[], Sequence[T]]]()
        self._made: dict[int, Sequence[T]] = {}

    def add(self, count: int, make: Callable[[], Sequence[T]]) -> None:
        """`make` gives that many rows."""
        self._starts.append(self._starts[-1] + count)
        self._makers.append(make)

    def extend(self, rows: Sequence[T]) -> None:
        self.add(len(rows), lambda: rows)

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: Any) -> Any:
        index = range(len(self))[index]
        part = bisect.bisect_right(self._starts, index) - 1
        if part not in self._made:
            self._made[part] = self._makers[part]()
        return self._made[part][index - self._starts[part]]


@attrs.frozen
class Cell:
    """`left` and `width` are shares of the page. With no action, a cell is a caption."""

    text: LazyText
    left: float
    width: float
    action: Callable[[], object] | None = None
    strong: bool = False
    faint: bool = False
    centred: bool = False
    repeats: bool = False

    @property
    def label(self) -> str:
        return self.text()


Row = list[Cell]


@attrs.frozen(slots=False)
class Page:
    """The head and the foot stay in place while the body scrolls."""

    head: Row
    body: Sequence[Row]
    foot: Row

    @cached_property
    def rows(self) -> Sequence[Row]:
        rows = LazyRows[Row]()
        for part in ([self.head], self.body, [self.foot]):
            rows.extend(part)
        return rows


class Grid(MenuNode, Widget):
    _node_closable = False

    def __init__(self, editor: ControlsEditor) -> None:
        super().__init__(pauses=False)
        self._editor = editor
        self._rows: Sequence[Row] = ()  # of the page that was built last
        self._list = ListModel(lambda: self._rows, lambda row: any(cell.action for cell in row), pinned=1)
        self._focus = (1, 0.0)
        self._on_scroll_bar = False
        self._page_cache: tuple[object, Page] | None = None

    @property
    def focused(self) -> Cell:
        return self._nearest(*self._focus)[1]

    @property
    def message(self) -> str:
        return self._editor.message()

    @property
    def _focus(self) -> tuple[int, float]:
        """A row, and a place across it."""
        return self._list.selected, self._across

    @_focus.setter
    def _focus(self, focus: tuple[int, float]) -> None:
        self._list.selected, self._across = focus

    def on_navigate(self, direction: Vec2) -> bool:
        if self.input_system.rebind_seconds_left:
            return False
        row, before = self._nearest(*self._focus)
        if direction.y:
            self._list.selected = row
            self._list.move(-int(direction.y))
            self._list.reveal(self._rows_that_fit(), above=1)  # the row above may be a heading
        else:
            cells = [each for each in self._page().rows[row] if each.action]
            cell = cells[(cells.index(before) + int(direction.x)) % len(cells)]
            self._focus = (row, cell.left + cell.width / 2)
        return self.focused is not before

    def on_confirm(self) -> bool:
        if self.input_system.rebind_seconds_left:
            return False
        self._editor.message = str
        if action := self.focused.action:
            action()
        return True

    def on_cancel(self) -> bool:
        if self.input_system.rebind_seconds_left:
            return False
        self._back()
        return True

    def on_pointer_move(self, event: PointerEvent) -> None:
        before = self.focused
        if self._point(event) and self.focused is not before:
            self.play_cue("move")

    def on_pointer_press(self, event: PointerEvent) -> bool | None:
        if event.button is MouseButton.LEFT and self._point(event):
            self._node_act("confirm", self.on_confirm)
        elif event.button is MouseButton.LEFT and event.position.x > self._area().right:
            self._on_scroll_bar = True
            self.on_pointer_drag(event)
        return super().on_pointer_press(event)

    def on_pointer_drag(self, event: PointerEvent) -> None:
        if self._on_scroll_bar:
            shown = self._rows_that_fit()
            share = (self._area().top - self._head_height() - event.position.y) / (shown * self._pitch())
            self._scroll_to(round(share * len(self._page().body) - shown / 2))

    def on_pointer_release(self, event: PointerEvent) -> None:
        self._on_scroll_bar = False

    def on_pointer_scroll(self, event: PointerEvent) -> bool:
        self._scroll_to(self._list.scrolled - 2 * self._list.turn_wheel(event.delta.y))
        return True

    def on_draw(self) -> None:
        if any(isinstance(child, Grid) for child in self.children):
            return
        area, unit, focused, screen = self._area(), self._unit(), self.focused, self._node_modal.screen()
        with self._node_modal.painter as paint:
            style, zoom, y = paint.style, self._zoom(), area.top - 2.6 * unit
            paint.box(screen, (*style.panel[:3], 255), radius=0)
            if style.panel_texture:
                paint.panel(screen)
            title = LBWH(area.left, y - unit, area.width * 0.45, 2 * unit)
            paint.text_box(self._heading(), title, style.text, 1.7 * zoom, bold=True, align="left")
            corner = LBWH(title.right, y - unit, area.right - title.right - self._gap(), 2 * unit)
            paint.text_box(self._hints(), corner, style.muted, max(0.75 * zoom, 0.65), align="right")
            for _, cell, rect in self._cells():
                _draw_cell(paint, cell, rect, cell is focused, zoom)
            shown, top = self._rows_that_fit(), area.top - self._head_height()
            track = LBWH(
                area.right, top - shown * self._pitch() + self._gap(), 0.3 * unit, shown * self._pitch() - self._gap()
            )
            paint.scroll_bar(track, range(self._list.scrolled, self._list.scrolled + shown), len(self._page().body))
            paint.text_box(self.message, XYWH(area.x, 5.2 * unit, area.width, 2.6 * unit), style.warning, 0.8 * zoom)
            self._draw_more(paint)

    def _build(self) -> Page:
        raise NotImplementedError

    def _heading(self) -> str:
        raise NotImplementedError

    def _hints(self) -> str:
        gettext = self._node_modal.gettext
        hints = gettext("{control}: choose", control="{Confirm}"), gettext("{control}: back", control="{Cancel}")
        return self._node_user.with_glyphs(Hinted("    ".join(hints)))

    def _depends_on(self) -> object:
        profiles = self.input_system.profiles
        return self.input_system.map, profiles and profiles.current

    def _back(self) -> None:
        self.close()

    def _draw_more(self, paint: Painter) -> None:
        pass

    def _page(self) -> Page:
        if self._page_cache is None or self._page_cache[0] != self._depends_on():
            self._page_cache = (self._depends_on(), self._build())
            self._rows = self._page_cache[1].rows
        return self._page_cache[1]

    def _node_frame(self, seconds: float) -> None:
        super()._node_frame(seconds)
        readers = map(self.input.player, self._node_modal.players()) if self.focused.repeats else ()
        if any(me.repeated("Confirm") and not me.just_pressed("Confirm") for me in readers):
            self._node_act("move", self.on_confirm)

    def _nearest(self, row: int, across: float) -> tuple[int, Cell]:
        """The cell to focus, in the first row from here that has one."""
        rows = self._page().rows
        row = self._list.find(row if row < len(rows) else 0)
        return row, min(
            (cell for cell in rows[row] if cell.action), key=lambda cell: abs(cell.left + cell.width / 2 - across)
        )

    def _point(self, event: PointerEvent) -> bool:
        for row, cell, rect in self._cells():
            if cell.action and rect.point_in_rect(event.position):
                self._focus = (row, cell.left + cell.width / 2)
                return True
        return False

    def _scroll_to(self, scrolled: int) -> range:
        return self._list.scroll_to(scrolled, self._rows_that_fit())

    def _zoom(self) -> float:
        """Below 1 on a small screen, such as one player's half of the window."""
        return self._unit() / self.font_size

    def _unit(self) -> float:
        screen, size = self._node_modal.screen(), self.font_size
        return max(0.78 * size, min(size, max(_SMALLEST_UNIT, min(screen.width / 48, screen.height / 32))))

    def _gap(self) -> float:
        return max(1, round(0.34 * self._unit()))

    def _area(self) -> Rect:
        screen, unit = self._node_modal.screen(), self._unit()
        width = min(screen.width - 2.5 * unit, 60 * unit)
        return LBWH(screen.x - width / 2, 0, width, screen.height)

    def _pitch(self) -> float:
        return 2.3 * self._unit()

    def _head_height(self) -> float:
        return (7.6 if self._page().head else 5) * self._unit()

    def _rows_that_fit(self) -> int:
        room = self._node_modal.screen().height - self._head_height() - 5.8 * self._unit()
        return max(1, int(room // self._pitch()))

    def _cells(self) -> list[tuple[int, Cell, Rect]]:
        """The cells on screen, each with its row's number."""
        page, area, unit, pitch = self._page(), self._area(), self._unit(), self._pitch()
        tops = {0: area.top - 4.8 * unit, len(page.body) + 1: 3.9 * unit}
        for count, row in enumerate(self._scroll_to(self._list.scrolled)):
            tops[row] = area.top - self._head_height() - count * pitch
        rows, gap = page.rows, self._gap()
        return [
            (
                row,
                cell,
                LBWH(area.left + cell.left * area.width, top - pitch + gap, cell.width * area.width - gap, pitch - gap),
            )
            for row, top in tops.items()
            for cell in rows[row]
        ]


def _draw_cell(paint: Painter, cell: Cell, rect: Rect, focused: bool, zoom: float) -> None:
    style = paint.style
    color = style.on_accent if focused else style.accent if cell.strong else style.muted if cell.faint else style.text
    if cell.action:
        paint.row(rect, focused, faint=cell.faint)
    box = XYWH(rect.x, rect.y, rect.width - 0.35 * style.font_size, rect.height) if cell.action else rect
    align: Align = "center" if cell.action or cell.centred else "left"
    paint.text_box(cell.label, box, color, 0.85 * zoom, cell.strong, align)


class Question(Menu):
    """A menu over a page, whose last answer is Cancel. An answer is carried out before `on_close` is called."""

    def __init__(
        self,
        page: Grid,
        title: LazyText,
        answers: Iterable[Answer],
        text: LazyText = str,
        on_close: Callable[[], object] | None = None,
    ) -> None:
        gettext = parts_of(page.input_system).engine.gettext
        self._title, self._text = title, text
        self._answers = [*answers, (lambda: gettext("Cancel"), lambda: None)]
        items = [MenuItem(label(), partial(self._answer, action)) for label, action in self._answers]
        super().__init__(title(), items, text=text(), on_close=on_close)

    def on_late_update(self, delta_time: float) -> None:
        self.title, self.text = self._title(), self._text()
        for item, (label, _) in zip(self.items, self._answers, strict=True):
            item.label = label()

    def _answer(self, action: Callable[[], object]) -> None:
        action()
        self.close()
