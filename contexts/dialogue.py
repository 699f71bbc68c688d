"""DialogueBox: lines that type themselves out, and choices."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable

import attrs
from arcade.types import LBWH, Rect

from floptle_arcade.contexts.modal import Command, Modal, Step, first_shown
from floptle_arcade.contexts.stock import DialogueNode
from floptle_arcade.maps.checks import listed
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointing.node import PointerEvent
from floptle_arcade.ui.style import Style

_TEXT_ROWS = 3


def _lines(lines: Iterable[DialogueLine | tuple[str, str] | str]) -> tuple[DialogueLine, ...]:
    return tuple(
        line
        if isinstance(line, DialogueLine)
        else DialogueLine("", line)
        if isinstance(line, str)
        else DialogueLine(*line)
        for line in listed(lines)
    )


def _choices(choices: Iterable[DialogueChoice | str]) -> tuple[DialogueChoice, ...]:
    made = tuple(DialogueChoice(choice) if isinstance(choice, str) else choice for choice in listed(choices))
    if not all(isinstance(choice, DialogueChoice) for choice in made):
        raise TypeError('A choice is text, or a DialogueChoice such as DialogueChoice("Yes", action=agree).')
    return made


@attrs.frozen
class DialogueChoice:
    """When chosen, `action` is called, and the lines of `then` come before the rest."""

    label: str
    then: tuple[DialogueLine, ...] = attrs.field(default=(), converter=_lines)
    action: Callable[[], object] | None = None


@attrs.frozen
class DialogueLine:
    speaker: str
    text: str
    choices: tuple[DialogueChoice, ...] = attrs.field(default=(), converter=_choices)


class DialogueBox(DialogueNode, Modal):
    """Add it to a View to begin; it removes itself at the end. A line is a DialogueLine, (speaker, text) or text.

    Advance finishes the typing, then goes on. A long line is shown a page at a time. Skip jumps to the next choice,
    or to the end.
    """

    def __init__(
        self,
        lines: Iterable[DialogueLine | tuple[str, str] | str],
        *,
        on_finish: Callable[[], object] | None = None,
        letters_per_second: float = 45,
        style: Style | None = None,
    ) -> None:
        super().__init__(style)
        self._script = _lines(lines)
        if not self._script:
            raise ValueError("A DialogueBox needs at least one line.")
        self.selected = 0
        self._on_finish, self._speed = on_finish, letters_per_second
        self._waiting = deque(self._script)
        self._typed = 0.0
        self._page_start = self._page_end = self._first_choice = 0
        self._begin_line()

    @property
    def line(self) -> DialogueLine:
        return self._waiting[0]

    @property
    def shown_text(self) -> str:
        """The line, as far as it has been typed."""
        return self.line.text[: int(min(self._typed if self._speed > 0 else math.inf, self._page_end))]

    def on_pointer_move(self, event: PointerEvent) -> None:
        if (index := self._index_at(event)) is not None:
            self.selected = index

    def on_pointer_press(self, event: PointerEvent) -> bool:
        if not self._choice_rows():
            return False  # Advance decides whether a click goes on
        if event.button is MouseButton.LEFT and (index := self._index_at(event)) is not None:
            self.selected = index
            self._advance()
        return True

    def on_draw(self) -> None:
        style, panel, unit = self.style, self._panel(), self.style.font_size
        room = panel.width - 3.2 * unit
        with self._painter as paint:
            paint.box(panel, style.panel, radius=style.corner_radius * 1.75)
            if speaker := self.line.speaker:
                tag = LBWH(
                    panel.left + 1.2 * unit,
                    panel.top - unit,
                    min(paint.width(speaker, 1, True), room / 2) + 2 * unit,
                    2.1 * unit,
                )
                paint.box(tag, style.accent)
                paint.text(speaker, tag.x, tag.y, style.on_accent, bold=True, align="center", room=room / 2)
            for count, text in enumerate(self._rows_typed(room)):
                paint.text(text, panel.left + 1.6 * unit, panel.top - (2.4 + 1.65 * count) * unit)
            for index, row in self._choice_rows().items():
                chosen = index == self.selected
                paint.box(row, style.accent if chosen else style.panel)
                color = style.on_accent if chosen else style.text
                paint.text(
                    self.line.choices[index].label,
                    row.left + unit,
                    row.y,
                    color,
                    bold=chosen,
                    room=row.width - 2 * unit,
                )
            hints = f"{self.input.hint('Advance')}: next      {self.input.hint('Skip')}: skip"
            paint.text(
                hints,
                panel.right - 1.4 * unit,
                panel.bottom + 1.1 * unit,
                style.muted,
                scale=0.7,
                align="right",
                room=room,
            )

    def _pass_time(self) -> None:
        self._typed += self._speed * self.input_system._frame.real_dt

    def _obey(self, command: Command) -> bool:
        """Whatever a press brings up must be drawn before another press can act on it."""
        showing = (self.line, self._page_start, bool(self._choice_rows()))
        if isinstance(command, Step) and self._choice_rows():
            self.selected = (self.selected + command.down) % len(self.line.choices)
        elif command == "Advance":
            self._advance()
        elif command == "Skip":
            while len(self._waiting) > 1 and not self.line.choices:
                self._waiting.popleft()
            self._begin_line(skipped=True)
            if not self.line.choices:
                self._advance()
        return showing == (self.line, self._page_start, bool(self._choice_rows()))

    def _advance(self) -> None:
        if len(self.shown_text) < self._page_end:
            self._typed = self._page_end
            return
        if self._page_end < len(self.line.text):
            self._typed = self._page_start = self._page_end
            self._page_end = len(self.line.text)
            return
        line = self._waiting.popleft()
        choice = line.choices[self.selected] if line.choices else None
        self._waiting.extendleft(reversed(choice.then) if choice else ())
        finished = not self._waiting
        if finished:
            self._waiting.extend(self._script)  # ready to be added again
            self._leave()
        self._begin_line()
        if choice and choice.action:
            choice.action()
        if finished and self._on_finish:
            self._on_finish()

    def _begin_line(self, skipped: bool = False) -> None:
        self._typed = len(self.line.text) if skipped else 0
        self._page_start, self._page_end = 0, len(self.line.text)  # the end is known once the page is drawn
        self._skipped, self.selected = skipped, self.selected if skipped else 0
        self._page: tuple[object, list[tuple[int, str]]] = (None, [])

    def _rows_typed(self, room: float) -> list[str]:
        """The page is wrapped first, so that no word jumps to the next row as it is typed."""
        text, key = self.line.text, (self._page_start, room, self.style)
        if self._page[0] != key:
            rows, at = [], self._page_start
            for row in self._painter.wrap(text[at:], room):
                rows.append((at := text.index(row, at), row))
                at += len(row)
            rows = rows[-_TEXT_ROWS:] if self._skipped else rows
            self._page_end = rows[_TEXT_ROWS][0] if len(rows) > _TEXT_ROWS else len(text)
            self._page = (key, rows[:_TEXT_ROWS])
        typed = len(self.shown_text)
        return [row[: max(0, typed - start)] for start, row in self._page[1]]

    def _panel(self) -> Rect:
        screen, unit = self._screen(), self.style.font_size
        width = min(54 * unit, screen.width - 2 * unit)
        return LBWH(screen.x - width / 2, 1.2 * unit, width, (3.2 + 1.65 * _TEXT_ROWS) * unit)

    def _choice_rows(self) -> dict[int, Rect]:
        if self.shown_text != self.line.text:
            return {}
        panel, unit, total = self._panel(), self.style.font_size, len(self.line.choices)
        width, pitch = (
            min(
                max(24, 0.62 * max((len(each.label) for each in self.line.choices), default=0) + 2) * unit, panel.width
            ),
            2.7 * unit,
        )
        count = min(total, max(1, int((self._screen().top - panel.top - 1.4 * unit) // pitch)))
        first = self._first_choice = first_shown(self._first_choice, self.selected, count, total)
        return {
            first + row: LBWH(
                panel.right - width, panel.top + 1.4 * unit + pitch * (count - 1 - row), width, 2.35 * unit
            )
            for row in range(count)
        }

    def _index_at(self, event: PointerEvent) -> int | None:
        return next((index for index, row in self._choice_rows().items() if row.point_in_rect(event.position)), None)
