"""A parser for RON, Rust's object notation. It gives a tree that remembers its places in the text.

Where the text is not RON, the functions after the parser name the likely mistake. Most mistakes are habits from Python,
Rust, JSON or a word processor.
"""

from __future__ import annotations

import re
import unicodedata
from typing import Literal, NamedTuple, NoReturn

import attrs

from floptle_arcade.errors import MapError, brief
from floptle_arcade.maps.checks import MAX_NAMES
from floptle_arcade.maps.keys import BY_SHORT_NAME, BY_SPELLING

MAX_SIZE = 4 * 1024 * 1024
_MAX_DEPTH = 64
TOO_LARGE = "A map can be at most 4 MB. Is this the right file?"

_SPACE = re.compile(r"[\s\u200e\u200f]*")
_LINE = re.compile(r"[^\r\n]*")
_LINE_END = re.compile(r"\r\n?|\n")
_BLOCK_MARK = re.compile(r"/\*|\*/")
_ATTRIBUTE = re.compile(r"#\s*!\s*\[[^\]]*\]")
_NAME = re.compile(r"(?:r#)?([^\W\d]\w*)")
_RAW_STRING = re.compile(r'r(#*)"')
_STRING_STOP = re.compile(r'["\\]')
_ESCAPE = re.compile(r"""\\(?:([nrt0bf"'\\/])|x([0-7][0-9a-fA-F])|u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4}))""")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "0": "\0", "b": "\b", "f": "\f"}
_NUMBER = re.compile(
    r"[+-]?(?:(?P<based>0x[0-9a-fA-F_]+|0b[01_]+|0o[0-7_]+)|(?P<special>inf|NaN)"
    r"|(?:[0-9][0-9_]*(?:\.[0-9_]*)?|\.[0-9][0-9_]*)(?:[eE][+-]?[0-9_]+)?)"
    r"(?P<suffix>[iu](?:8|16|32|64|128)|f32|f64)?(?![\w.])"
)

# For naming mistakes.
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


@attrs.define(eq=False)
class RonValue:
    """A value. A "name" is a bare word; a "group" is `Name(..)` or `(..)`, with `items`, `fields` or both."""

    kind: Literal["string", "number", "name", "group", "list"]
    start: int
    end: int = 0
    name: str = ""
    value: str | float = ""
    items: list[RonValue] = attrs.Factory(list)
    fields: dict[str, RonValue] = attrs.Factory(dict)
    label_start: int = -1  # where its field's name stands, if it is a field


@attrs.frozen
class Comment:
    text: str
    start: int
    ends_a_line: bool  # something else stands before it on its line


def locate(text: str, offset: int) -> tuple[int, int]:
    lines = _LINE_END.split(text[:offset])
    return len(lines), len(lines[-1]) + 1


class Parser:
    def __init__(self, text: str, file: str | None = None) -> None:
        self.text = text
        self.file = file
        self.comments: list[Comment] = []
        self._at = 1 if text.startswith("\ufeff") else 0

    def parse(self) -> RonValue:
        if len(self.text) > MAX_SIZE or len(self.text.encode(errors="replace")) > MAX_SIZE:
            self._fail(TOO_LARGE, 0)
        while self._peek() == "#" and (attribute := _ATTRIBUTE.match(self.text, self._at)):
            self._at = attribute.end()
        if not self._peek():
            self._fail("There is no map here. The smallest one is InputMap().", 0)
        node = self._value(1)
        if self._peek():
            self._blame(_wrong_sign(self.text, self._at))
            self._fail(f"The map has ended, but {self._found()} follows. Is there one ')' too many above?")
        return node

    def _fail(self, cause: str, offset: int | None = None) -> NoReturn:
        raise MapError(cause, *locate(self.text, self._at if offset is None else offset), self.file)

    def _blame(self, mistake: _Mistake | None) -> None:
        if mistake:
            self._fail(*mistake)

    def _found(self) -> str:
        word = _NAME.match(self.text, self._at)
        return brief(word[0] if word else self.text[self._at])

    def _peek(self) -> str:
        """Skip space and comments, and give the next character, or "" at the end."""
        while True:
            before = self._at
            start = self._at = _SPACE.match(self.text, before).end()  # type: ignore[union-attr]
            char = self.text[start : start + 1]
            if char != "/" or not self.text.startswith(("//", "/*"), start):
                return char
            self._at = self._comment_end(start)
            ends_a_line = before > 1 and not _LINE_END.search(self.text, before, start)
            self.comments.append(Comment(self.text[start : self._at].rstrip(), start, ends_a_line))

    def _comment_end(self, start: int) -> int:
        if self.text.startswith("//", start):
            return _LINE.match(self.text, start).end()  # type: ignore[union-attr]
        depth = 0
        for mark in _BLOCK_MARK.finditer(self.text, start):
            depth += 1 if mark[0] == "/*" else -1
            if depth == 0:
                return mark.end()
        self._fail("This comment is never closed. End it with */.", start)

    def _value(self, depth: int) -> RonValue:
        char, start = self._peek(), self._at
        if char == '"':
            node = RonValue("string", start, value=self._string())
        elif char == "r" and (raw := _RAW_STRING.match(self.text, start)):
            node = RonValue("string", start, value=self._raw_string(raw))
        elif char == "[":
            node = self._contents(RonValue("list", start), "]", depth)
        elif char == "(":
            node = self._contents(RonValue("group", start), ")", depth)
        elif number := _NUMBER.match(self.text, start):
            node = RonValue("number", start, value=self._number(number))
        elif name := _NAME.match(self.text, start):
            self._at = name.end()
            if self._peek() != "(":
                return RonValue("name", start, name.end(), name[1])
            node = self._contents(RonValue("group", start, name=name[1]), ")", depth)
        elif not char:
            self._fail("The text ends where a value should be. Is part of the file missing?")
        else:
            self._blame(_in_place_of_value(self.text, start))
            self._fail(f"Expected a value, but found {self._found()}.")
        node.end = self._at
        return node

    def _contents(self, node: RonValue, closer: str, depth: int) -> RonValue:
        if depth > _MAX_DEPTH:
            self._fail(f"Brackets can nest at most {_MAX_DEPTH} deep.")
        opener = self._at
        self._at += 1
        while (char := self._peek()) != closer:
            if not char:
                self._fail(f"This {self.text[opener]!r} is never closed. Add a {closer!r}.", opener)
            if depth == 2 and len(node.items) == MAX_NAMES:  # before the rest is parsed
                self._fail(f"A map can have at most {MAX_NAMES:,} names.")
            field, value = self._member(node, depth)
            char = self._peek()
            if char == ",":
                self._at += 1
            elif char and char != closer:
                self._blame(_after_value(self.text, value.start, value.end, self._at, field))
                self._fail_to_separate(value, opener, closer)
        self._at += 1
        return node

    def _fail_to_separate(self, last: RonValue, opener: int, closer: str) -> NoReturn:
        char, cause = self.text[self._at], f"Expected ',' or {closer!r}, but found {self._found()}."
        if char in ")]":
            line, column = locate(self.text, opener)
            self._fail(f"{cause} The {self.text[opener]!r} at line {line}, column {column} is still open.")
        if char.isalnum() or char in '"([':
            note = " If these words are a note, put // before them." if last.kind == "name" else ""
            self._fail(f"A comma is missing here, before {self._found()}. Add one.{note}", last.end)
        self._fail(cause)

    def _member(self, parent: RonValue, depth: int) -> tuple[str, RonValue]:
        """Gives the field's name, or "" for an item, and the value."""
        first = self._value(depth + 1)
        if parent.kind == "list" or first.kind != "name" or self._peek() != ":" or self.text.startswith("::", self._at):
            parent.items.append(first)
            return "", first
        if first.name in parent.fields:
            self._fail(f"The field {brief(first.name)} is given twice. Keep one.", first.start)
        self._at += 1
        self._peek()
        self._blame(_decimal_comma(self.text, self._at, first.name))
        value = parent.fields[first.name] = self._value(depth + 1)
        value.label_start = first.start
        return first.name, value

    def _number(self, match: re.Match[str]) -> float:
        digits = match[0].removesuffix(match["suffix"] or "").replace("_", "")
        try:
            if len(digits) > 400:
                raise ValueError
            value = (
                int(digits, 0) if match["based"] else int(digits) if digits.lstrip("+-").isdigit() else float(digits)
            )
        except ValueError:
            self._fail(f"{brief(match[0])} is not a usable number.")
        self._at = match.end()
        return value

    def _raw_string(self, opening: re.Match[str]) -> str:
        closer = '"' + opening[1]
        end = self.text.find(closer, opening.end())
        if end < 0:
            self._fail(f"This text is never closed. End it with {brief(closer)}.")
        self._at = end + len(closer)
        return self.text[opening.end() : end]

    def _string(self) -> str:
        pieces, at = [], self._at + 1
        while stop := _STRING_STOP.search(self.text, at):
            pieces.append(self.text[at : stop.start()])
            if stop[0] == '"':
                # RON lets text span lines, but when a word follows, that quote opens the next text.
                if _NAME.match(self.text, stop.end()) and _LINE_END.search(self.text, self._at, stop.end()):
                    break
                self._at = stop.end()
                return "".join(pieces)
            escape = _ESCAPE.match(self.text, stop.start())
            code = int(escape[2] or escape[3] or escape[4] or "0", 16) if escape else 0
            if not escape or code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
                self._fail("This is not an escape. For a backslash, write two.", stop.start())
            pieces.append(_ESCAPED.get(escape[1], escape[1]) if escape[1] else chr(code))
            at = escape.end()
        self._blame(_wrong_closing_quote(self.text, self._at, len(self.text)))
        self._fail("This text is never closed. End it with a double quote.")


class _Mistake(NamedTuple):
    cause: str
    offset: int


def _wrong_sign(text: str, at: int) -> _Mistake | None:
    """A sign that has no place anywhere in a map."""
    for sign, cause in _SIGNS.items():
        if text.startswith(sign, at):
            return _Mistake(cause, at)
    char = text[at]
    if (plain := unicodedata.normalize("NFKC", char)) != char and plain in '()[],:."':
        return _Mistake(f"{char!r} is a full-width sign. Type a plain {plain!r}.", at)
    return None


def _in_place_of_value(text: str, at: int) -> _Mistake | None:
    if numeral := _NUMERAL.match(text, at):
        return _not_a_number(numeral)
    if text[at] in ",)]":
        return _Mistake(f"A value is missing before this {text[at]!r}. Add it, or remove what is left over.", at)
    return _wrong_sign(text, at)


def _decimal_comma(text: str, at: int, field: str) -> _Mistake | None:
    """For a field's value. No number follows one without a name of its own, so the comma cannot be a separator."""
    if not (found := _DECIMAL_COMMA.match(text, at)):
        return None
    if field in _WHOLE_FIELDS:
        return _Mistake(f"{found[0]} has a comma in it. Write {field} as a whole number, in digits alone.", at)
    return _Mistake(f"{found[0]} has a decimal comma. Write it with a point: {found[1] or 0}.{found[2]}", at)


def _wrong_closing_quote(text: str, start: int, end: int) -> _Mistake | None:
    """For text that runs on past the place where its writer thought that it ended."""
    found = _WRONG_CLOSING_QUOTE.search(text[start : min(end, start + 200)].splitlines()[0])
    return _Mistake(f"This quote does not close the text. {_QUOTES}", start + found.start()) if found else None


def _after_value(text: str, start: int, end: int, at: int, field: str) -> _Mistake | None:
    """The value from `start` to `end`, of this field if any, is followed at `at` by neither a comma nor a bracket."""
    value, char = text[start:end], text[at]
    if value.startswith('"'):
        if char == ":" and not field:
            return _Mistake(f"A field's name has no quotes. Write {value[1:-1][:40]}: instead.", start)
        if at == end and char.isalnum():
            cause = 'This text ends too soon or too late. Close it with a double quote, and write one inside it as \\".'
            return _wrong_closing_quote(text, start, end) or _Mistake(cause, start)
    elif value.isidentifier():
        return _after_word(text, start, end, at, field)
    elif char in "%/" and (numeral := _NUMERAL.match(text, start)):
        return _not_a_number(numeral)
    return _wrong_sign(text, at)


def _after_word(text: str, start: int, end: int, at: int, field: str) -> _Mistake | None:
    word, char = text[start:end], text[at]
    if path := _PATH.match(text, start):
        return _Mistake(f"A map has no '::' or '.' in its names. Write {_spelled(path)} instead.", start)
    if chord := _TEXT_FORM.match(text, start):
        return _Mistake(f'The text form of a binding goes in double quotes. Write "{chord[0]}".', start)
    if char == "[" and word[0].isupper():
        return _Mistake(f"{word[:40]} takes round brackets. Write {word[:40]}(..).", at)
    if field in _TEXT_FIELDS and char.isalnum() and not _FIELD.match(text, at) and (words := _WORDS.match(text, start)):
        return _Mistake(f'Text goes in double quotes. Write "{words[0].strip()}".', start)
    if not field and word.islower() and (char.isalnum() or char in '"[-'):
        return _Mistake(f"A ':' is missing after {brief(word)}. Add one.", end)
    return _wrong_sign(text, at)


def _not_a_number(numeral: re.Match[str]) -> _Mistake:
    return _Mistake(f"{brief(numeral[0])} is not a number. Write one such as 0.25, with no unit.", numeral.start())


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
