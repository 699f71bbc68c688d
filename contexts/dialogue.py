"""DialogueBox: lines that type themselves out, and choices."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator

import attrs

from floptle_arcade.contexts.audience import Audience
from floptle_arcade.contexts.dialogue_panel import DialoguePanel
from floptle_arcade.contexts.modal import Command, Modal
from floptle_arcade.contexts.steps import Step
from floptle_arcade.contexts.stock import DialogueNode
from floptle_arcade.contexts.widget import Widget
from floptle_arcade.maps.checks import listed
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointing.router import PointerEvent
from floptle_arcade.ui.style import Style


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
            self.__obey,
            self.__each_frame,
            lambda point: self.__panel.covers(point, self.selected),
        )
        self._node_modal.dims = False
        self.__audience = Audience(self._node_modal)
        self.__checked = False
        self.__script = _lines(lines)
        if not self.__script:
            raise ValueError("A DialogueBox needs at least one line.")
        self.selected = 0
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

    def on_pointer_move(self, event: PointerEvent) -> None:
        if (index := self.__panel.choice_at(event.position, self.selected)) is not None:
            self.selected = index

    def on_pointer_press(self, event: PointerEvent) -> bool:
        if not self.__panel.choice_rows(self.selected):
            return False  # Advance decides whether a click goes on
        if (
            event.button is MouseButton.LEFT
            and (index := self.__panel.choice_at(event.position, self.selected)) is not None
        ):
            self.selected = index
            self.__advance()
        return True

    def on_draw(self) -> None:
        self.__panel.draw(self.selected)

    def _node_left(self) -> None:
        super()._node_left()
        self.__audience.forget()

    def __each_frame(self, seconds: float) -> None:
        if not self.__checked:
            self.__checked = True
            self.__audience.check(_texts(self.__script))
        self.__audience.watch()
        self.__panel.type_on(seconds)

    def __obey(self, command: Command) -> None:
        if isinstance(command, Step) and self.__panel.choice_rows(self.selected):
            self.selected = (self.selected + command.down) % len(self.line.choices)
        elif command == "Advance":
            self.__advance()
        elif command == "Skip":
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
        self.__panel = DialoguePanel(self.line, self._node_modal, self.__audience, self.__speed, skipped)
        self.selected = self.selected if skipped else 0
