"""DialogueBox: lines that type themselves out, and choices.

The node goes through the script. Each line gets a new panel, which has its pages, its typing and its drawing.
"""

# ruff: noqa: SLF001
from __future__ import annotations

import math
import unicodedata
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from typing import Any

from arcade.types import LBWH, LRBT, XYWH, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.stock import DialogueNode
from floptle_arcade.contexts.widgets.list_model import ListModel
from floptle_arcade.contexts.widgets.script import DialogueChoice, DialogueLine, DialogueScript, texts_of
from floptle_arcade.contexts.widgets.widget import Widget
from floptle_arcade.errors import brief
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointer import PointerEvent
from floptle_arcade.nodes.tree.settings import ProcessMode
from floptle_arcade.state.input import hints_of
from floptle_arcade.ui import scripts
from floptle_arcade.ui.hinted import Hinted, names_in
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Style
from floptle_arcade.ui.text import wrap

_Lines = Iterable[DialogueLine | tuple[str, str] | str] | Generator[Any, Any, object]

_FIRST_MOMENT = 1e-4  # seconds, in which instant text is typed, so that the very next step finds its choices
_MOST_SKIPPED = 1000  # lines at one press, since a generator may never end
_NOTHING_TO_SAY = DialogueLine("", "")
_NO_ANSWER = -1

# In font sizes.
_TEXT_ROWS, _PITCH, _MARGIN, _HEAD_AND_FOOT = 3, 1.65, 1.6, 3.2
_PORTRAIT = 5.6
_ANSWER, _ANSWER_PITCH, _GAP = 2.35, 1.5, 0.35
_LETTER = 0.72  # a little more than most fonts need


class DialogueBox(DialogueNode, Widget):
    """Add it to a View to begin; it removes itself at the end. A line is a DialogueLine, (speaker, text) or text.

    `lines` is a list, or a generator, which is run a line at a time and is sent the label of each answer, or None.
    Advance finishes the typing, then goes on. A long line is shown a page at a time. Skip jumps to the next choice,
    or to the end.
    """

    process_mode = ProcessMode.INHERIT
    _node_dims = _node_closable = False

    def __init__(
        self,
        lines: _Lines | Callable[[], _Lines],
        *,
        on_finish: Callable[[], object] | None = None,
        letters_per_second: float = 45,
        pauses: bool = False,
        on_close: Callable[[], object] | None = None,
        style: Style | None = None,
    ) -> None:
        self.__script = DialogueScript(lines)
        super().__init__(pauses=pauses, on_close=on_close, style=style)
        self.__on_finish, self.__speed = on_finish, letters_per_second
        self.__begun: _DialoguePanel | None = None
        self.__last = _DialoguePanel(_NOTHING_TO_SAY, self, 0)  # for those who ask once a generator has ended
        self.__unchecked = self.__script.lines

    @property
    def line(self) -> DialogueLine:
        """The line on show."""
        return self.__panel.line

    @property
    def shown_text(self) -> str:
        """The line, as far as it has been typed. A Hinted line has each control's label in the place of its glyph."""
        return self.__panel.shown_text

    @property
    def selected(self) -> int | None:
        """The index of the choice that is highlighted, or None. Assign to move it."""
        return None if (index := self.__panel.choices.selected) == _NO_ANSWER else index

    @selected.setter
    def selected(self, index: int | None) -> None:
        if index is not None and index not in range(max(1, count := len(self.line.choices))):
            raise ValueError(f"selected must be None or the index of one of the {count} choices, not {brief(index)}.")
        self.__panel.choices.selected = _NO_ANSWER if index is None else index

    def on_navigate(self, direction: Vec2) -> bool | None:
        return self.__move(-int(direction.y))

    def on_confirm(self) -> bool | None:
        """Advance was pressed."""
        if self.__panel.show_more():
            return True
        line, index = self.line, self.selected
        if line.choices and index is None:
            return False
        self.__go_on(line.choices[index] if line.choices and index is not None else None)
        return True

    def on_press(self, action: str, players: list[int]) -> None:
        if action == "Advance":
            self._node_act("confirm", self.on_confirm)
        elif action == "Skip":
            self._node_act("cancel", self.__skip)
        elif action == self.closes_on:
            super().on_press(action, players)

    def on_pointer_move(self, event: PointerEvent) -> None:
        if (index := self.__panel.choice_at(event.position)) is not None and self.__panel.choices.select(index):
            self.play_cue("move")

    def on_pointer_press(self, event: PointerEvent) -> bool:
        if not self.__panel.choice_rows():
            return False  # Advance decides whether a click goes on
        if event.button is MouseButton.LEFT and (index := self.__panel.choice_at(event.position)) is not None:
            self.selected = index
            self._node_act("confirm", self.on_confirm)
        return True

    def on_pointer_scroll(self, event: PointerEvent) -> bool:
        if not self.__panel.choice_rows():
            return False
        if notches := self.__panel.choices.turn_wheel(event.delta.y):
            self._node_act("move", self.__move, -1 if notches > 0 else 1)
        return True

    def on_draw(self) -> None:
        if self.line is not _NOTHING_TO_SAY:
            self.__panel.draw()

    def _node_layout(self) -> Rect:
        screen, unit = self._node_modal.screen(), self.font_size
        width = min(54 * unit, screen.width - 2 * unit)
        return self._node_rect or LBWH(
            screen.x - width / 2, 1.2 * unit, width, (_HEAD_AND_FOOT + _border(self.style) + _PITCH * _TEXT_ROWS) * unit
        )

    def _node_covers(self, point: Vec2) -> bool:
        return super()._node_covers(point) or self.__panel.choice_at(point) is not None

    def _node_entered(self) -> None:
        super()._node_entered()
        if self.__begun is None:
            self.__show(self.__script.begin())

    def _node_closed(self) -> None:
        super()._node_closed()
        self.__last, self.__begun = self.__begun or self.__last, None
        self.__script.stop()

    def _node_frame(self, seconds: float) -> None:
        unchecked, self.__unchecked = self.__unchecked, ()
        self._node_user.check(texts_of(unchecked))
        super()._node_frame(seconds)
        if self.line is _NOTHING_TO_SAY:
            self.__finish()
        elif self.__panel.type_on(seconds):
            self.play_cue("letter")

    @property
    def __panel(self) -> _DialoguePanel:
        """A generator begins when the box opens, so that its first line is as fresh as the rest."""
        if self.__begun is None and not self.__script.is_live:
            self.__show(self.__script.begin())
        return self.__begun or self.__last

    def __show(self, line: DialogueLine | None, skipped: bool = False) -> None:
        self.__begun = _DialoguePanel(line or _NOTHING_TO_SAY, self, self.__speed, skipped)
        self.__begun.type_on(_FIRST_MOMENT)
        if line and self.__script.is_live:
            self.__unchecked = (line,)

    def __move(self, down: int) -> bool:
        choices = self.__panel.choices
        if not (down and self.__panel.choice_rows()):
            return False
        return (
            choices.select(0 if down > 0 else len(self.line.choices) - 1)
            if self.selected is None
            else choices.move(down)
        )

    def __go_on(self, choice: DialogueChoice | None, skipping: bool = False) -> None:
        """A generator may read what the answer's action has changed. A list has gone on by the time of the action."""
        action, begun = choice.action if choice else None, self.__begun
        try:
            if action and self.__script.is_live:
                action()
            line = self.__script.after(choice) if self.__begun is begun else None
        except BaseException:
            self.close()  # or the game would be stuck on a line that nothing follows
            raise
        if self.__begun is not begun:  # the game has closed it
            self.__script.stop()
        elif line:
            self.__show(line, skipping)
            if action and not self.__script.is_live:
                action()
        else:
            self.__finish(None if self.__script.is_live else action)

    def __finish(self, action: Callable[[], object] | None = None) -> None:
        self.close()
        for callback in (action, self.__on_finish):
            if callback:
                callback()

    def __skip(self) -> bool:
        if self.__panel.choice_rows():
            return False
        if self.line.choices:
            selected = self.selected
            self.__show(self.line, skipped=True)
            self.selected = selected
        for _ in range(len(self.__script.lines) + _MOST_SKIPPED):
            if not (self.is_open and self._node_modal.users()) or self.line.choices:
                break
            begun = self.__begun
            self.__go_on(None, skipping=True)
            if begun is self.__begun or self.__begun is None:
                break
        return True


def _border(style: Style) -> float:
    """What a skin's edge needs under the last row, in font sizes."""
    return 0.5 if style.panel_texture else 0


class _DialoguePanel:
    """One line on the screen. With `skipped`, it opens at the end of its last page."""

    def __init__(self, line: DialogueLine, box: Widget, letters_per_second: float, skipped: bool = False) -> None:
        self.line = line
        self.choices = ListModel(lambda: line.choices)
        self.choices.selected = _NO_ANSWER if line.selected is None else line.selected
        self._page_start = 0
        self._box, self._modal, self._last_user = box, box._node_modal, box._node_user
        self._speed, self._skipped = letters_per_second, skipped
        self._plain = self._modal.painter.with_glyphs(line.text, None)  # a glyph is one letter, whatever it shows
        self._length = len(self._plain)
        self._typed: float = self._length if skipped else 0
        self._page: tuple[object, list[tuple[int, str]], int] = (None, [], 0)  # what it was laid out for; rows; its end
        self._shown_choices = range(0)
        # Only a label that names controls can change its length, so of the others the longest is enough.
        labels = [each.label for each in line.choices]
        plain = [label for label in labels if not isinstance(label, Hinted)]
        self._widest = [max(plain, key=len, default=""), *(label for label in labels if isinstance(label, Hinted))]

    @property
    def shown_text(self) -> str:
        return self._modal.painter.placeholders.readable(self._last_user.with_glyphs(self.line.text)[: self._shown])

    def type_on(self, seconds: float) -> bool:
        """True if a letter has appeared."""
        before, self._typed = self._typed, self._typed + self._speed * seconds
        return seconds > _FIRST_MOMENT and self._speed > 0 and bool(self._plain[int(before) : self._shown].strip())

    def show_more(self) -> bool:
        """Finish the typing, or turn the page. False if the whole line has been shown."""
        end = self._page_end
        if self._shown < end:
            self._typed = end
        elif end < self._length:
            self._typed = self._page_start = end
        else:
            return False
        return True

    def choice_rows(self) -> dict[int, Rect]:
        """Those on show: none until the line is typed. Sizes go by counting letters, so they need no window."""
        if not self.line.choices or self._shown < self._length:
            return {}
        panel, unit, screen = self._box.rect, self._box.font_size, self._modal.screen()
        width = min(max(24, max(map(self._units_wide, self._widest)) + 2) * unit, panel.width)
        above, below = screen.top - panel.top - 1.4 * unit, panel.bottom - _GAP * unit
        room = max(above, below)

        def pitch(index: int) -> float:
            rows = math.ceil(self._units_wide(self.line.choices[index].label) / max(1, width / unit - 2) - 1e-9)
            return min(room, (_ANSWER + _ANSWER_PITCH * max(0, rows - 1) + _GAP) * unit)

        shown = self._shown_choices = self.choices.reveal_within(room, pitch)
        top, rows = panel.top + 1.4 * unit + sum(map(pitch, shown)) if above >= below else below, {}
        for index in shown:
            top -= pitch(index)
            rows[index] = LBWH(panel.right - width, top, width, max(1, pitch(index) - _GAP * unit))
        return rows

    def choice_at(self, point: Vec2) -> int | None:
        return next((index for index, row in self.choice_rows().items() if row.point_in_rect(point)), None)

    def page_rows(self) -> list[tuple[int, str]]:
        """Each with the place of its first letter. Wrapped whole, so that no word jumps as it is typed."""
        painter, text, panel = self._modal.painter, self._last_user.with_glyphs(self.line.text), self._box.rect
        if self._page[0] != (key := (self._page_start, panel.size, painter.style, text)):
            room = panel.height / painter.style.font_size - _HEAD_AND_FOOT - _border(painter.style)
            count = max(1, int(room / _PITCH + 1e-6))
            wrapped = self._wrapped(text, painter, count)
            rows = self._last_page(wrapped, count) if self._skipped else list(islice(wrapped, count + 1))
            self._page = (key, rows[:count], rows[count][0] if len(rows) > count else len(text))
        return self._page[1]

    def draw(self) -> None:
        panel, shown, with_glyphs = self._box.rect, self._shown, self._last_user.with_glyphs
        with self._modal.painter as paint:
            style, unit = paint.style, paint.style.font_size
            room, backwards = panel.width - 2 * _MARGIN * unit, scripts.is_right_to_left(self._plain)
            paint.panel(panel)
            if self.line.portrait:
                paint.picture(self.line.portrait, self._portrait())
            if speaker := with_glyphs(self.line.speaker or ""):
                width = min(paint.width(speaker, 1, True), room / 2) + 2 * unit
                left = panel.right - 1.2 * unit - width if backwards else panel.left + 1.2 * unit
                paint.row(tag := LBWH(left, panel.top - unit, width, 2.1 * unit), selected=True)
                paint.text(speaker, tag.x, tag.y, style.on_accent, bold=True, align="center", room=room / 2)
            for count, (start, text) in enumerate(self.page_rows()):
                typed, y = text[: max(0, shown - start)], panel.top - (2.4 + _PITCH * count) * unit
                if backwards:
                    paint.text(typed.rstrip(), panel.right - _MARGIN * unit, y, align="right", right_to_left=True)
                else:
                    paint.text(typed, self._left_of_row(count), y, right_to_left=False)
            self._draw_choices(paint)
            left, bottom = min(self._left_of_row(0), panel.x), panel.bottom + _border(style) * unit
            footer = LRBT(left, max(left + 1, panel.right - 1.4 * unit), bottom, bottom + 2 * unit)
            paint.text_box(self._hints(), footer, style.muted, 0.8, align="right")

    def _draw_choices(self, paint: Painter) -> None:
        rows, style, unit = self.choice_rows(), paint.style, paint.style.font_size
        for index, row in rows.items():
            chosen, label = index == self.choices.selected, self._last_user.with_glyphs(self.line.choices[index].label)
            paint.row(row, chosen, style.panel)
            inside = XYWH(row.x, row.y, max(1, row.width - 2 * unit), row.height)
            paint.text_box(label, inside, style.on_accent if chosen else style.text, bold=chosen, align="left")
        if boxes := list(rows.values()):
            track = LRBT(boxes[0].right + 0.3 * unit, boxes[0].right + 0.7 * unit, boxes[-1].bottom, boxes[0].top)
            paint.scroll_bar(track, self._shown_choices, len(self.line.choices))

    def _wrapped(self, text: str, painter: Painter, count: int) -> Iterator[tuple[int, str]]:
        """A row at a time, since those beside the portrait are shorter."""
        start, number, right = self._page_start, 0, self._box.rect.right - _MARGIN * painter.style.font_size
        while rows := list(islice(wrap(text, right - self._left_of_row(number % count), painter.measure(), start), 2)):
            yield rows[0]
            if len(rows) == 1:
                return
            start, number = rows[1][0], number + 1

    def _last_page(self, rows: Iterator[tuple[int, str]], count: int) -> list[tuple[int, str]]:
        every = list(rows)
        return every[max(0, len(every) - 1) // count * count :]

    def _portrait(self) -> Rect:
        panel, unit = self._box.rect, self._box.font_size
        side = max(1, min(_PORTRAIT * unit, panel.height - 2.2 * unit, panel.width / 3))
        return LBWH(panel.left + 1.2 * unit, panel.top - 1.4 * unit - side, side, side)

    def _left_of_row(self, number: int) -> float:
        panel, unit = self._box.rect, self._box.font_size
        if self.line.portrait and (portrait := self._portrait()).bottom < panel.top - (1.6 + _PITCH * number) * unit:
            return portrait.right + unit
        return panel.left + _MARGIN * unit

    def _units_wide(self, label: str) -> float:
        text = self._modal.painter.placeholders.readable(self._last_user.with_glyphs(label))
        wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
        return _LETTER * (len(text) + wide + 2 * len(names_in(label)))

    def _hints(self) -> str:
        """What goes on and what skips, less any that is unbound."""
        hints = hints_of(self._last_user.me or self._box.input)
        gettext, with_glyphs = hints.labels.gettext, self._last_user.with_glyphs
        words = {"Advance": gettext("next"), "Skip": gettext("skip")}
        bound = [name for name in words if hints.binding(name)]
        return "     ".join(with_glyphs(Hinted("{" + name + "} {word}", word=words[name])) for name in bound)

    @property
    def _shown(self) -> int:
        return int(min(self._typed if self._speed > 0 else math.inf, self._page_end))

    @property
    def _page_end(self) -> int:
        """With no window to measure text in, a line is one page."""
        if not self._modal.can_measure_text():
            return self._length
        self.page_rows()
        return self._page[2]
