"""What a dialogue says: its lines and choices, and the script that gives them one at a time."""

from __future__ import annotations

import inspect
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import arcade
import attrs

from floptle_arcade.errors import brief
from floptle_arcade.maps.checks import listed
from floptle_arcade.ui.style import check_texture


def _line(line: object) -> DialogueLine:
    if isinstance(line, DialogueLine | str):
        return DialogueLine("", line) if isinstance(line, str) else line
    if isinstance(line, tuple | list) and 2 <= len(line) <= 3:
        return DialogueLine(*line)
    fix = " For a dict with speaker and text, write DialogueLine(**line)." if isinstance(line, Mapping) else ""
    raise TypeError(f"A line of dialogue is text, (speaker, text) or a DialogueLine, not {brief(line)}.{fix}")


def _lines(lines: Iterable[DialogueLine | tuple[str, str] | str]) -> tuple[DialogueLine, ...]:
    return tuple(map(_line, [lines] if isinstance(lines, Mapping) else listed(lines)))


def _choices(choices: Iterable[DialogueChoice | str]) -> tuple[DialogueChoice, ...]:
    given: Iterable[Any] = [choices] if isinstance(choices, Mapping) else listed(choices)
    for choice in given:
        if not isinstance(choice, DialogueChoice | str):
            raise TypeError(
                f'A choice is text, or a DialogueChoice such as DialogueChoice("Yes", action=buy), not {brief(choice)}.'
            )
    return tuple(choice if isinstance(choice, DialogueChoice) else DialogueChoice(choice) for choice in given)


def _text(owner: object, field: attrs.Attribute[Any], value: object) -> None:
    if not (isinstance(value, str) or (value is None and field.name == "speaker")):
        raise TypeError(f"The {field.name} of a {type(owner).__name__} must be text, not {brief(value)}.")


def _action(choice: DialogueChoice, _: object, action: Any) -> None:
    if not (action is None or callable(action)):
        raise TypeError(f"The action of {choice.label!r} must be a function, not {brief(action)}.")


def _portrait(line: DialogueLine, _: object, portrait: Any) -> None:
    check_texture(f"The portrait of {brief(line.speaker)}", portrait)


def _selected(line: DialogueLine, _: object, index: object) -> None:
    if index is not None and not (type(index) is int and 0 <= index < max(1, len(line.choices))):
        raise ValueError(f"selected must be None, or the index of one of the line's choices, not {brief(index)}.")


@attrs.frozen
class DialogueChoice:
    """When chosen, `action` is called, and the lines of `then` come before the rest."""

    label: str = attrs.field(validator=_text)
    then: tuple[DialogueLine, ...] = attrs.field(default=(), converter=_lines)
    action: Callable[[], object] | None = attrs.field(default=None, validator=_action)


@attrs.frozen
class DialogueLine:
    """What one speaker says, and the choices that are offered once it is typed.

    `selected` is the choice that is highlighted at first. With None, a player who hurries answers nothing.
    """

    speaker: str = attrs.field(validator=_text)
    text: str = attrs.field(validator=_text)
    choices: tuple[DialogueChoice, ...] = attrs.field(default=(), converter=_choices)
    portrait: arcade.Texture | None = attrs.field(default=None, kw_only=True, validator=_portrait)
    selected: int | None = attrs.field(default=0, kw_only=True, validator=_selected)


class DialogueScript:
    """A list of lines, or a generator that is run only as far as the line on show."""

    def __init__(self, lines: Any) -> None:
        is_live = inspect.isgenerator(lines) and lines.gi_code.co_name != "<genexpr>"
        self._function: Callable[[], Any] | None = lines if callable(lines) else None
        self._generator: Any = lines if is_live else None
        self.is_live = is_live or self._function is not None
        self.lines = () if self.is_live else _lines(lines)
        if not (self.is_live or self.lines):
            raise ValueError("A DialogueBox needs at least one line.")
        self._waiting: deque[DialogueLine] = deque()
        self._answer: str | None = None  # to the generator's last line
        self._is_its_own = False  # the line on show is the generator's, and not a choice's reply

    def begin(self) -> DialogueLine | None:
        self._waiting, self._answer, self._is_its_own = deque(self.lines), None, False
        if self._function:
            made = self._function()
            self._generator = made if inspect.isgenerator(made) else None
            self._waiting.extend(() if self._generator else _lines(made))
        elif self.is_live and self._generator is None:
            raise RuntimeError(
                "This DialogueBox's generator has been played. To open it again, pass `shop`, and not `shop()`."
            )
        return self.after(None)

    def after(self, choice: DialogueChoice | None) -> DialogueLine | None:
        """The line that follows this answer to the last one. None at the end."""
        if self._is_its_own:
            self._answer = choice.label if choice else None
        self._waiting.extendleft(reversed(choice.then) if choice else ())
        self._is_its_own = not self._waiting
        if self._waiting or self._generator is None:
            return self._waiting.popleft() if self._waiting else None
        try:
            return _line(self._generator.send(self._answer))
        except StopIteration:
            return None

    def stop(self) -> None:
        generator, self._generator = self._generator, None
        if inspect.isgenerator(generator) and not generator.gi_running:  # it may be what has closed the box
            generator.close()


def texts_of(lines: Iterable[DialogueLine]) -> Iterator[str]:
    """Branches may meet again, so each line is visited once."""
    waiting, seen = list(lines), set()
    while waiting:
        if id(line := waiting.pop()) not in seen:
            seen.add(id(line))
            yield from (line.speaker, line.text, *(choice.label for choice in line.choices))
            waiting += [reply for choice in line.choices for reply in choice.then]
