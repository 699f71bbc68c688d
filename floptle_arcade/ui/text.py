"""Makes text fit: by wrapping it, by cutting it, or by making it smaller.

Nothing here draws. Widths come from a `Measure`, so that the painter can count a glyph as one wide letter.
"""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from floptle_arcade.ui import scripts

Measure = Callable[[str], float]  # the width of one row, in pixels

_ELLIPSIS = "..."  # a pixel font has no such letter
_LONGEST_ROW = 400  # letters: no screen is wider, and measuring more is slow
_LONGEST_TEXT = 2000
_SMALLEST = 0.6  # of the style's font size
_ROW_HEIGHT = 1.45
_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\udc00-\udfff]")
_LINE_BREAKS = "\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
_WORD = re.compile(f"([^ {_LINE_BREAKS}]{{0,200}})( *)(\r\n|[{_LINE_BREAKS}])?")


def truncate(text: str, room: float | None, measure: Measure) -> str:
    """One row with no control characters, cut with an ellipsis if it is wider than `room`."""
    text = _CONTROL_CHARACTERS.sub(" ", text[:_LONGEST_ROW])
    if room is None or measure(text) <= room:
        return text
    return text[: max(_letters_that_fit(text, room - measure(_ELLIPSIS), measure), 1)] + _ELLIPSIS


def wrap(text: str, room: float, measure: Measure, start: int = 0) -> Iterator[tuple[int, str]]:
    """The rows from `start` on, each with the index of its first letter, and with the spaces that end it.

    It goes a word at a time and only as far as it is asked, so one page of a long text costs no more than that page.
    A word is split only if it is wider than a whole row, or where Unicode lets Chinese and Japanese break.
    """
    at, used, space = start, 0.0, measure(" ")
    while at < len(text) and (word := _WORD.match(text, at)):
        width = measure(_CONTROL_CHARACTERS.sub(" ", word[1]))
        if used + width > room and word[1]:
            if scripts.is_unspaced(word[1]):
                at = scripts.last_break(text, at, at + _letters_that_fit(word[1], room - used, measure))
            at += 0 if at > start else max(1, _letters_that_fit(word[1], room, measure))
            if at == word.end(1) and len(word[1]) == 1:  # one letter that is wider than the room
                used, at = room, word.end(2)
                continue
            yield start, text[start:at]
            start, used = at, 0
            continue
        at, used = word.end(), used + width + space * len(word[2])
        if word[3]:
            yield start, text[start : word.end(2)]
            start, used = at, 0
    if start < len(text):
        yield start, text[start:]


class FittedText(NamedTuple):
    rows: list[str]  # the last may still be too wide, and is cut as it is drawn
    scale: float
    bold: bool
    pitch: float = 0  # from one row to the next


def fit(
    text: str,
    size: tuple[float, float],
    size_at: Callable[[float], float],
    scale: float,
    bold: bool,
    measure_at: Callable[[float, bool], Measure],
) -> FittedText:
    """For a box. What is too long is made smaller, then put on as many rows as fit, and only then cut.

    `size_at` gives the font's size for a scale, and `measure_at` the measure, bold or not. A box that is tall enough
    for more rows has them at full size.
    """
    room, height = size
    small = min(scale, max(0.75 * scale, _SMALLEST))
    is_tall = height >= 2 * _ROW_HEIGHT * size_at(scale)
    lines = [_CONTROL_CHARACTERS.sub(" ", line) for line in text[:_LONGEST_TEXT].split("\n")]
    text = (" \n" if is_tall else " ").join(lines)
    for tried in (scale,) if is_tall else (scale, (scale + small) / 2, small):
        if len(text) <= _LONGEST_ROW and "\n" not in text and measure_at(tried, bold)(text) <= room:
            return FittedText([text], tried, bold)
    for tried in (scale,) * is_tall + (small, min(small, _SMALLEST)):
        pitch = _ROW_HEIGHT * size_at(tried)
        count = max(1, int(height // pitch))
        placed = list(itertools.islice(wrap(text, room, measure_at(tried, False)), count + 1))
        rows = [row for _, row in placed]
        if len(rows) <= count and all(map(_ends_a_word, rows[:-1])):
            break
    else:
        count = min(count, next((number for number, row in enumerate(rows, 1) if not _ends_a_word(row)), count))
        rest = text[placed[count - 1][0] :].replace("\n", "")
        rows = [*rows[: count - 1], rest]  # no word is split: the rest goes on the last row
    return FittedText([row.strip() for row in rows], tried, False, pitch)


def _ends_a_word(row: str) -> bool:
    return row.endswith(" ") or scripts.is_unspaced(row)


def _letters_that_fit(text: str, room: float, measure: Measure) -> int:
    return bisect.bisect_right(range(1, len(text) + 1), room, key=lambda count: measure(text[:count]))
