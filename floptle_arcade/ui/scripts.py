"""Writing that pyglet does not lay out: from right to left, with joined letters, or with no spaces.

Libraries know the rules. Each is imported only when such text is first met.
"""

from __future__ import annotations

import functools
import re
import unicodedata

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_ARABIC = re.compile("[\u0600-\u06ff\u0750-\u077f]")
_UNSPACED = re.compile("[\u2e80-\ua4cf\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff]")
_ISOLATES = re.compile("[\u2066-\u2069]")  # which the library refuses
_MARKS = re.compile("[\u200e\u200f\u061c]")  # they set a direction, and have no picture
_SURROGATE = re.compile("[\ud800-\udbff]")
_NEUTRALS = range(0x2500, 0x2580)  # signs with no direction of their own
_CONTEXT = 6  # letters on each side of a break. The library is slow, and no rule looks far


def is_right_to_left(text: str) -> bool:
    """By its first letter, as Unicode says."""
    if not _RIGHT_TO_LEFT.search(text):
        return False
    kinds = (unicodedata.bidirectional(letter) for letter in _SURROGATE.sub("", text))
    return next((kind != "L" for kind in kinds if kind in ("L", "R", "AL")), False)


def joined(text: str) -> str:
    """With each Arabic letter in the form that its neighbours call for."""
    return _joined(text) if _ARABIC.search(text) else text


def as_drawn(row: str, right_to_left: bool) -> str:
    """One row's letters from left to right. `right_to_left` is the direction of its paragraph."""
    return _as_drawn(row, right_to_left) if right_to_left or _RIGHT_TO_LEFT.search(row) else row


def is_unspaced(text: str) -> bool:
    return _UNSPACED.search(text) is not None


def last_break(text: str, start: int, most: int) -> int:
    """The last place after `start`, up to `most`, at which a row may end. `start` if there is none."""
    from uniseg.linebreak import line_break_boundaries  # type: ignore[import-untyped]

    for reach in (_CONTEXT, most - start):
        first = max(start, most - reach)
        piece = _SURROGATE.sub("\ufffc", text[first : most + _CONTEXT])
        if places := [first + each for each in line_break_boundaries(piece) if 0 < each <= most - first]:
            return int(places[-1])
    return start


@functools.lru_cache(maxsize=1024)
def _joined(text: str) -> str:
    from arabic_reshaper import reshape  # type: ignore[import-untyped]

    return str(reshape(text))


@functools.lru_cache(maxsize=1024)
def _as_drawn(row: str, right_to_left: bool) -> str:
    # The package has a newer one, which does not turn brackets round.
    from bidi.algorithm import get_display  # type: ignore[import-untyped]

    spare = (chr(code) for code in _NEUTRALS if chr(code) not in row)
    stand_ins = dict(zip(dict.fromkeys(_SURROGATE.findall(row)), spare, strict=False))  # for the letters of glyphs
    plain = joined(_ISOLATES.sub("", row).translate(str.maketrans(stand_ins)))
    plain = "".join(letter if unicodedata.bidirectional(letter) else "?" for letter in plain)
    drawn = _MARKS.sub("", str(get_display(plain, base_dir="R" if right_to_left else "L")))
    return drawn.translate({ord(sign): glyph for glyph, sign in stand_ins.items()})
