"""Names the slip behind text that is not RON. Most are habits from Python, Rust, JSON or a word processor."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from floptle_arcade.errors import brief
from floptle_arcade.maps.keys import BY_SHORT_NAME, BY_SPELLING

_WRONG_QUOTES = "'`\u00b4\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb\u300c"
_WRONG_CLOSING_QUOTE = re.compile(r"['\u2019\u201c\u201d\u00bb](?=\s*(?:[,)]|$))")
_QUOTES = 'Text goes in straight double quotes, as in "Jump".'
_PATH = re.compile(r"((?:\w{1,40}(?:::|\.)){1,4})([^\W\d]\w{0,40})(\()?")
_TEXT_FORM = re.compile(r"\w{1,40}(?:(?::| ?\+ ?)\w{1,40}){1,8}")
_NUMERAL = re.compile(r"[+-]?\.?[0-9][\w.%/]{0,40}")
_DECIMAL_COMMA = re.compile(r"([+-]?[0-9]{0,20}), *([0-9]{1,20})(?![\w.])")
_FIELD = re.compile(r"\w+\s*:(?!:)")
_WORDS = re.compile(r"[^,)\r\n]{1,60}")
_WHOLE_FIELDS = ("window", "charge", "players", "player", "snap")
_TEXT_FIELDS = ("name", "label", "group", "motion_axis")
_WRAPPERS = {"MouseButton": "Mouse({})", "Mouse": "Mouse({})", "MouseAxis": "MouseAxis({})", "Pointer": "Pointer({})"}
_CONTROLS = {"PadButton": "Button({})", "Button": "Button({})", "PadAxis": "Axis({})", "Axis": "Axis({})"}
_SIGNS = {
    "#": "A comment starts with //, not with #.",
    "--": "A comment starts with //, not with --.",
    "<!--": "A comment starts with //, not with <!--.",
    "=": "A field's name is followed by ':', not by '='. Write it as in name: \"Jump\".",
    ";": "A map has no ';'. Put a ',' between values, and start a comment with //.",
    "{": "A map has no curly brackets. Write ( ) round fields, as in Action(..), and [ ] round a list.",
    "}": "A map has no curly brackets. Close fields with ')', and a list with ']'.",
    **dict.fromkeys("\u2212\u2013\u2014", "This is a dash. For a minus sign, type a plain '-'."),
    **dict.fromkeys(_WRONG_QUOTES, _QUOTES),
}


class Slip(NamedTuple):
    cause: str
    offset: int


def wrong_sign(text: str, at: int) -> Slip | None:
    """A sign that has no place anywhere in a map."""
    for sign, cause in _SIGNS.items():
        if text.startswith(sign, at):
            return Slip(cause, at)
    char = text[at]
    if (plain := unicodedata.normalize("NFKC", char)) != char and plain in '()[],:."':
        return Slip(f"{char!r} is a full-width sign. Type a plain {plain!r}.", at)
    return None


def in_place_of_value(text: str, at: int) -> Slip | None:
    if numeral := _NUMERAL.match(text, at):
        return _not_a_number(numeral)
    if text[at] in ",)]":
        return Slip(f"A value is missing before this {text[at]!r}. Add it, or remove what is left over.", at)
    return wrong_sign(text, at)


def decimal_comma(text: str, at: int, field: str) -> Slip | None:
    """For a field's value. No number follows one without a name of its own, so the comma cannot be a separator."""
    if not (found := _DECIMAL_COMMA.match(text, at)):
        return None
    if field in _WHOLE_FIELDS:
        return Slip(f"{found[0]} has a comma in it. Write {field} as a whole number, in digits alone.", at)
    return Slip(f"{found[0]} has a decimal comma. Write it with a point: {found[1] or 0}.{found[2]}", at)


def wrong_closing_quote(text: str, start: int, end: int) -> Slip | None:
    """For text that runs on past the place where its writer thought that it ended."""
    found = _WRONG_CLOSING_QUOTE.search(text[start : min(end, start + 200)].splitlines()[0])
    return Slip(f"This quote does not close the text. {_QUOTES}", start + found.start()) if found else None


def after_value(text: str, start: int, end: int, at: int, field: str) -> Slip | None:
    """The value from `start` to `end`, of this field if any, is followed at `at` by neither a comma nor a bracket."""
    value, char = text[start:end], text[at]
    if value.startswith('"'):
        if char == ":" and not field:
            return Slip(f"A field's name has no quotes. Write {value[1:-1][:40]}: instead.", start)
        if at == end and char.isalnum():
            cause = 'This text ends too soon or too late. Close it with a double quote, and write one inside it as \\".'
            return wrong_closing_quote(text, start, end) or Slip(cause, start)
    elif value.isidentifier():
        return _after_word(text, start, end, at, field)
    elif char in "%/" and (numeral := _NUMERAL.match(text, start)):
        return _not_a_number(numeral)
    return wrong_sign(text, at)


def _after_word(text: str, start: int, end: int, at: int, field: str) -> Slip | None:
    word, char = text[start:end], text[at]
    if path := _PATH.match(text, start):
        return Slip(f"A map has no '::' or '.' in its names. Write {_spelled(path)} instead.", start)
    if chord := _TEXT_FORM.match(text, start):
        return Slip(f'The text form of a binding goes in double quotes. Write "{chord[0]}".', start)
    if char == "[" and word[0].isupper():
        return Slip(f"{word[:40]} takes round brackets. Write {word[:40]}(..).", at)
    if field in _TEXT_FIELDS and char.isalnum() and not _FIELD.match(text, at) and (words := _WORDS.match(text, start)):
        return Slip(f'Text goes in double quotes. Write "{words[0].strip()}".', start)
    if not field and word.islower() and (char.isalnum() or char in '"[-'):
        return Slip(f"A ':' is missing after {brief(word)}. Add one.", end)
    return wrong_sign(text, at)


def _not_a_number(numeral: re.Match[str]) -> Slip:
    return Slip(f"{brief(numeral[0])} is not a number. Write one such as 0.25, with no unit.", numeral.start())


def _spelled(path: re.Match[str]) -> str:
    """`Key::Space` as `Key(Space)`, and Python's `Press.TOGGLE` as `Toggle`."""
    owner, name = re.findall(r"\w+", path[1])[-1], path[2]
    if path[3]:
        return f"{name}(..)"
    if name.isupper():
        name = name.title().replace("_", "").replace("Dpad", "DPad")
    if owner.lower() in ("key", "keycode"):
        key = (BY_SHORT_NAME | BY_SPELLING).get(name.lower())
        return f"Key({key.value if key else name})"
    if owner == "Pad":
        return f'"Pad:{name}"'
    return (_WRAPPERS | _CONTROLS).get(owner, "{}").format(name)
