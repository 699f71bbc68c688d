"""DialogueBox: lines that type themselves out, and choices.

The node goes through the script. Each line gets a new panel, which has its pages, its typing and its drawing.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import attrs
from arcade.types import LBWH, LRBT, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.stock import DialogueNode
from floptle_arcade.contexts.widgets.list_model import ListModel
from floptle_arcade.contexts.widgets.widget import LastUser, Modal, Widget
from floptle_arcade.maps.checks import listed
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointer import PointerEvent
from floptle_arcade.state.input import hints_of
from floptle_arcade.state.navigation import Command, Step
from floptle_arcade.ui.hinted import Hinted, names_in
from floptle_arcade.ui.style import Style
from floptle_arcade.ui.text import wrap

_TEXT_ROWS = 3

_FIRST_MOMENT = 1e-4  # seconds, in which instant text is typed, so that the very next step finds its choices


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
    """What one speaker says, and the choices that are offered once it is typed."""

    speaker: str
    text: str
    choices: tuple[DialogueChoice, ...] = attrs.field(default=(), converter=_choices)


def _texts(lines: Iterable[DialogueLine]) -> Iterator[str]:
    """Every text of a script. Branches may meet again, so each line is visited once."""
    waiting, seen = list(lines), set()
    while waiting:
        if id(line := waiting.pop()) not in seen:
            seen.add(id(line))
            yield from (line.speaker, line.text, *(choice.label for choice in line.choices))
            waiting += [reply for choice in line.choices for reply in choice.then]


class DialogueBox(DialogueNode, Widget):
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
        self._node_modal = Modal(
            self,
            style,
            on_command=self.__on_command,
            on_frame=self.__on_frame,
            covers=lambda point: self.__panel.covers(point),
            dims=False,
        )
        self.__last_user = LastUser(self._node_modal)
        self.__checked = False
        self.__script = _lines(lines)
        if not self.__script:
            raise ValueError("A DialogueBox needs at least one line.")
        self.__on_finish, self.__speed = on_finish, letters_per_second
        self.__waiting = deque(self.__script)
        self.__begin_line()

    @property
    def line(self) -> DialogueLine:
        """The line on show."""
        return self.__waiting[0]

    @property
    def shown_text(self) -> str:
        """The line, as far as it has been typed. A Hinted line has each control's label in the place of its glyph."""
        return self.__panel.shown_text

    @property
    def selected(self) -> int:
        """The index of the choice that is highlighted. Assign to move it."""
        return self.__panel.choices.selected

    @selected.setter
    def selected(self, index: int) -> None:
        self.__panel.choices.selected = index

    def on_pointer_move(self, event: PointerEvent) -> None:
        if (index := self.__panel.choice_at(event.position)) is not None:
            self.selected = index

    def on_pointer_press(self, event: PointerEvent) -> bool:
        if not self.__panel.choice_rows():
            return False  # Advance decides whether a click goes on
        if event.button is MouseButton.LEFT and (index := self.__panel.choice_at(event.position)) is not None:
            self.selected = index
            self.__advance()
        return True

    def on_draw(self) -> None:
        self.__panel.draw()

    def _node_left(self) -> None:
        super()._node_left()
        self.__last_user.forget()

    def __on_frame(self, seconds: float) -> None:
        if not self.__checked:
            self.__checked = True
            self.__last_user.check(_texts(self.__script))
        self.__last_user.watch()
        self.__panel.type_on(seconds)

    def __on_command(self, command: Command) -> None:
        if isinstance(command, Step):
            if self.__panel.choice_rows():
                self.__panel.choices.move(command.down)
        elif command.action == "Advance":
            self.__advance()
        elif command.action == "Skip":
            while len(self.__waiting) > 1 and not self.line.choices:
                self.__waiting.popleft()
            self.__begin_line(skipped=True)
            if not self.line.choices:
                self.__advance()

    def __advance(self) -> None:
        if self.__panel.show_more():
            return
        line = self.__waiting.popleft()
        choice = line.choices[self.selected] if line.choices else None
        self.__waiting.extendleft(reversed(choice.then) if choice else ())
        finished = not self.__waiting
        if finished:
            self.__waiting.extend(self.__script)  # ready to be added again
            self._node_modal.leave()
        self.__begin_line()
        if choice and choice.action:
            choice.action()
        if finished and self.__on_finish:
            self.__on_finish()

    def __begin_line(self, skipped: bool = False) -> None:
        selected = self.selected if skipped else 0
        self.__panel = _DialoguePanel(self.line, self._node_modal, self.__last_user, self.__speed, skipped)
        self.selected = selected
        self.__panel.type_on(_FIRST_MOMENT)


class _DialoguePanel:
    """One line on the screen. With `skipped`, it opens at the end of its last page."""

    def __init__(
        self, line: DialogueLine, modal: Modal, last_user: LastUser, letters_per_second: float, skipped: bool = False
    ) -> None:
        self.line = line
        self.choices = ListModel(lambda: line.choices)
        self._page_start = 0
        self._modal, self._last_user, self._speed, self._skipped = modal, last_user, letters_per_second, skipped
        self._length = len(modal.painter.with_glyphs(line.text, None))  # a glyph is one letter, whatever it shows
        self._typed: float = self._length if skipped else 0
        self._page: tuple[object, list[tuple[int, str]], int] = (None, [], 0)  # what it was laid out for; rows; its end
        # Only a label that names controls can change its length, so of the others the longest is enough.
        labels = [each.label for each in line.choices]
        plain = [label for label in labels if not isinstance(label, Hinted)]
        self._widest = [max(plain, key=len, default=""), *(label for label in labels if isinstance(label, Hinted))]

    @property
    def shown_text(self) -> str:
        return self._modal.painter.placeholders.readable(self._last_user.with_glyphs(self.line.text)[: self._shown])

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

    def choice_rows(self) -> dict[int, Rect]:
        """Those on show: none until the line is typed."""
        if not self.line.choices or self._shown < self._length:
            return {}
        panel, unit = self._rect(), self._modal.painter.style.font_size
        readable, with_glyphs = self._modal.painter.placeholders.readable, self._last_user.with_glyphs
        longest = max(len(readable(with_glyphs(label))) + 2 * len(names_in(label)) for label in self._widest)
        width = min(max(24, 0.62 * longest + 2) * unit, panel.width)
        bottom, pitch = panel.top + 1.4 * unit, 2.7 * unit
        shown = self.choices.reveal(max(1, int((self._modal.screen().top - bottom) // pitch)))
        return {
            index: LBWH(panel.right - width, bottom + pitch * (shown[-1] - index), width, 2.35 * unit)
            for index in shown
        }

    def covers(self, point: Vec2) -> bool:
        return self._rect().point_in_rect(point) or self.choice_at(point) is not None

    def choice_at(self, point: Vec2) -> int | None:
        return next((index for index, row in self.choice_rows().items() if row.point_in_rect(point)), None)

    def page_rows(self) -> list[tuple[int, str]]:
        """Each with the place of its first letter. Wrapped whole, so that no word jumps as it is typed."""
        painter, text, room = self._modal.painter, self._last_user.with_glyphs(self.line.text), self._room()
        if self._page[0] != (key := (self._page_start, room, painter.style, text)):
            wrapped = wrap(text, room, painter.measure(), self._page_start)
            rows = list(wrapped)[-_TEXT_ROWS:] if self._skipped else list(islice(wrapped, _TEXT_ROWS + 1))
            self._page = (key, rows[:_TEXT_ROWS], rows[_TEXT_ROWS][0] if len(rows) > _TEXT_ROWS else len(text))
        return self._page[1]

    def draw(self) -> None:
        style, panel, room = self._modal.painter.style, self._rect(), self._room()
        unit, shown, with_glyphs = style.font_size, self._shown, self._last_user.with_glyphs
        with self._modal.painter as paint:
            paint.box(panel, style.panel, radius=style.corner_radius * 1.75)
            if speaker := with_glyphs(self.line.speaker or ""):
                width = min(paint.width(speaker, 1, True), room / 2) + 2 * unit
                tag = LBWH(panel.left + 1.2 * unit, panel.top - unit, width, 2.1 * unit)
                paint.box(tag, style.accent)
                paint.text(speaker, tag.x, tag.y, style.on_accent, bold=True, align="center", room=room / 2)
            for count, (start, text) in enumerate(self.page_rows()):
                typed = text[: max(0, shown - start)]
                paint.text(typed, panel.left + 1.6 * unit, panel.top - (2.4 + 1.65 * count) * unit)
            for index, row in self.choice_rows().items():
                chosen, label = index == self.choices.selected, with_glyphs(self.line.choices[index].label)
                paint.box(row, style.accent if chosen else style.panel)
                color = style.on_accent if chosen else style.text
                paint.text(label, row.left + unit, row.y, color, bold=chosen, room=row.width - 2 * unit)
            footer = LRBT(
                panel.right - 1.4 * unit - room, panel.right - 1.4 * unit, panel.bottom, panel.bottom + 2 * unit
            )
            paint.text_box(self._hints(), footer, style.muted, 0.8, align="right")

    def _hints(self) -> str:
        """What goes on and what skips, less any that is unbound."""
        hints = hints_of(self._last_user.me or self._modal.widget.input)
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

    def _rect(self) -> Rect:
        screen, unit = self._modal.screen(), self._modal.painter.style.font_size
        width = min(54 * unit, screen.width - 2 * unit)
        return LBWH(screen.x - width / 2, 1.2 * unit, width, (3.2 + 1.65 * _TEXT_ROWS) * unit)

    def _room(self) -> float:
        return self._rect().width - 3.2 * self._modal.painter.style.font_size
