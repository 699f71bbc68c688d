"""Hinted: a sentence with the player's controls in it."""

from __future__ import annotations

import re
from collections.abc import Callable

_MARKUP = re.compile(r"\{\{|\}\}|\{([^{}]+)\}|[{}]")


class Hinted(str):
    """Text in which a widget draws `{Name}` as the control that the action or axis is bound to.

    `{{` and `}}` are plain braces. A keyword fills its blank with plain text, whatever braces that has:
    `Hinted("{who}, press {Jump}", who=name)`.
    """

    __slots__ = ()

    def __new__(cls, text: str, /, **blanks: object) -> Hinted:
        if not isinstance(text, str):
            raise TypeError(f'Hinted takes text, such as Hinted("Press {{Jump}}"), not {type(text).__name__}.')

        def fill(found: re.Match[str]) -> str:
            if found[1] in blanks:
                return str(blanks[found[1]]).replace("{", "{{").replace("}", "}}")
            return found[0] if found[1] else found[0][0] * 2  # two lone braces must not make a name of a filled blank

        return super().__new__(cls, _MARKUP.sub(fill, text) if blanks else text)


def names_in(text: str) -> list[str]:
    return [name for name in _MARKUP.findall(text) if name] if isinstance(text, Hinted) else []


def filled(text: str, fill: Callable[[str], str]) -> str:
    """With `fill(name)` in the place of each name."""
    return _MARKUP.sub(lambda found: fill(found[1]) if found[1] else found[0][0], text)


def as_text(value: object) -> str:
    """`str(value)`, except that Hinted text stays so."""
    return value if isinstance(value, Hinted) else str(value)
