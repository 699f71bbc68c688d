"""One line of a DialogueBox on the screen: its pages, its typing, and its choices."""

from __future__ import annotations

import math
from itertools import islice
from typing import TYPE_CHECKING

from arcade.types import LBWH, LRBT, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.audience import Audience
from floptle_arcade.contexts.fitting import fit_text
from floptle_arcade.contexts.modal import Modal, first_shown
from floptle_arcade.domains.input import hints_of
from floptle_arcade.ui.hinted import Hinted, names_in

if TYPE_CHECKING:
    from floptle_arcade.contexts.dialogue import DialogueLine

_TEXT_ROWS = 3


class DialoguePanel:
    """With `skipped`, it opens at the end of its last page."""

    def __init__(
        self, line: DialogueLine, modal: Modal, audience: Audience, letters_per_second: float, skipped: bool = False
    ) -> None:
        self.line = line
        self._page_start = 0
        self._modal, self._audience, self._speed, self._skipped = modal, audience, letters_per_second, skipped
        self._length = len(modal.painter.spell(line.text, None))  # a glyph is one letter, whatever it shows
        self._typed: float = self._length if skipped else 0
        self._page: tuple[object, list[tuple[int, str]], int] = (None, [], 0)  # what it was laid out for; rows; its end
        self._first_choice = 0
        # Only a label that names controls can change its length, so of the others the longest is enough.
        labels = [each.label for each in line.choices]
        plain = [label for label in labels if not isinstance(label, Hinted)]
        self._widest = [max(plain, key=len, default=""), *(label for label in labels if isinstance(label, Hinted))]

    @property
    def shown_text(self) -> str:
        return self._modal.painter.stand_ins.readable(self._audience.spell(self.line.text)[: self._shown])

    def type_on(self, seconds: float) -> None:
        self._typed += self._speed * seconds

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

    def choice_rows(self, selected: int) -> dict[int, Rect]:
        """Those on show: none until the line is typed."""
        choices = self.line.choices
        if not choices or self._shown < self._length:
            return {}
        panel, unit = self._rect(), self._modal.painter.style.font_size
        readable, spell = self._modal.painter.stand_ins.readable, self._audience.spell
        longest = max(len(readable(spell(label))) + 2 * len(names_in(label)) for label in self._widest)
        width = min(max(24, 0.62 * longest + 2) * unit, panel.width)
        bottom, pitch = panel.top + 1.4 * unit, 2.7 * unit
        count = min(len(choices), max(1, int((self._modal.screen().top - bottom) // pitch)))
        first = self._first_choice = first_shown(self._first_choice, selected, count, len(choices))
        return {
            first + row: LBWH(panel.right - width, bottom + pitch * (count - 1 - row), width, 2.35 * unit)
            for row in range(count)
        }

    def covers(self, point: Vec2, selected: int) -> bool:
        return self._rect().point_in_rect(point) or self.choice_at(point, selected) is not None

    def choice_at(self, point: Vec2, selected: int) -> int | None:
        return next((index for index, row in self.choice_rows(selected).items() if row.point_in_rect(point)), None)

    def page_rows(self) -> list[tuple[int, str]]:
        """Each with the place of its first letter. Wrapped whole, so that no word jumps as it is typed."""
        painter, text, room = self._modal.painter, self._audience.spell(self.line.text), self._room()
        if self._page[0] != (key := (self._page_start, room, painter.style, text)):
            wrapped = painter.rows(text, self._page_start, room)
            rows = list(wrapped)[-_TEXT_ROWS:] if self._skipped else list(islice(wrapped, _TEXT_ROWS + 1))
            self._page = (key, rows[:_TEXT_ROWS], rows[_TEXT_ROWS][0] if len(rows) > _TEXT_ROWS else len(text))
        return self._page[1]

    def draw(self, selected: int) -> None:
        style, panel, room = self._modal.painter.style, self._rect(), self._room()
        unit, shown, spell = style.font_size, self._shown, self._audience.spell
        with self._modal.painter as paint:
            paint.box(panel, style.panel, radius=style.corner_radius * 1.75)
            if speaker := spell(self.line.speaker or ""):
                width = min(paint.width(speaker, 1, True), room / 2) + 2 * unit
                tag = LBWH(panel.left + 1.2 * unit, panel.top - unit, width, 2.1 * unit)
                paint.box(tag, style.accent)
                paint.text(speaker, tag.x, tag.y, style.on_accent, bold=True, align="center", room=room / 2)
            for count, (start, text) in enumerate(self.page_rows()):
                typed = text[: max(0, shown - start)]
                paint.text(typed, panel.left + 1.6 * unit, panel.top - (2.4 + 1.65 * count) * unit)
            for index, row in self.choice_rows(selected).items():
                chosen, label = index == selected, spell(self.line.choices[index].label)
                paint.box(row, style.accent if chosen else style.panel)
                color = style.on_accent if chosen else style.text
                paint.text(label, row.left + unit, row.y, color, bold=chosen, room=row.width - 2 * unit)
            footer = LRBT(
                panel.right - 1.4 * unit - room, panel.right - 1.4 * unit, panel.bottom, panel.bottom + 2 * unit
            )
            fit_text(paint, self._hints(), footer, style.muted, 0.8, align="right")

    def _hints(self) -> str:
        """What goes on and what skips, less any that is unbound."""
        hints = hints_of(self._audience.me or self._modal.widget.input)
        say, spell = hints.labels.say, self._audience.spell
        words = {"Advance": say("next"), "Skip": say("skip")}
        bound = [name for name in words if hints.binding(name)]
        return "     ".join(spell(Hinted("{" + name + "} {word}", word=words[name])) for name in bound)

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

    def _rect(self) -> Rect:
        screen, unit = self._modal.screen(), self._modal.painter.style.font_size
        width = min(54 * unit, screen.width - 2 * unit)
        return LBWH(screen.x - width / 2, 1.2 * unit, width, (3.2 + 1.65 * _TEXT_ROWS) * unit)

    def _room(self) -> float:
        return self._rect().width - 3.2 * self._modal.painter.style.font_size
