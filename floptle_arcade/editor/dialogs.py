"""The editor's dialogs: a question, an entry's settings, and the choice of a new binding."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import arcade.gui as gui
from arcade.types import LBWH, XYWH, Rect

from floptle_arcade.editor.binder import Binder, Choice
from floptle_arcade.editor.forms import Field, Form
from floptle_arcade.editor.widgets import HEIGHT, STYLE, WIDTH, Action, Layer

_MARGIN = 24


class Dialog:
    """`refresh` asks the window to build the dialog again."""

    def __init__(self, title: str, close: Action, refresh: Action) -> None:
        self.title, self.close, self.refresh = title, close, refresh
        self.problem = ""
        self.first = 0  # of the lines that scroll
        self.focus: gui.UIInputText | None = None

    def build(self, layer: Layer) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        """Enter was pressed."""

    def _card(self, layer: Layer, width: float, height: float) -> Rect:
        card = XYWH(WIDTH / 2, HEIGHT / 2, width, height)
        layer.box(LBWH(0, 0, WIDTH, HEIGHT), STYLE.backdrop, 0)
        layer.box(XYWH(card.x, card.y, width + 2, height + 2), STYLE.cell, 11)
        layer.box(card, STYLE.panel, 10)
        layer.text(self.title, card.left + _MARGIN, card.top - 32, scale=1.35, bold=True, room=width - 2 * _MARGIN)
        layer.text(self.problem, card.left + _MARGIN, card.bottom + 66, STYLE.warning, room=width - 2 * _MARGIN)
        return LBWH(card.left + _MARGIN, card.bottom + 32, width - 2 * _MARGIN, height - 100)


class Question(Dialog):
    def __init__(self, title: str, text: str, answers: dict[str, Action], close: Action, refresh: Action) -> None:
        super().__init__(title, close, refresh)
        self._text, self._answers = text, answers

    def build(self, layer: Layer) -> None:
        inner = self._card(layer, 560, 180)
        layer.text(self._text, inner.left, inner.top, room=inner.width)
        layer.buttons_from_right(
            inner.right, inner.bottom, {"Cancel": self.close, **self._answers}, list(self._answers)[-1]
        )


class Settings(Dialog):
    _MOST_LINES = 8

    def __init__(self, title: str, form: Form, apply: Action, close: Action, refresh: Action) -> None:
        super().__init__(title, close, refresh)
        self._form, self._apply = form, apply
        self._last_typed = form.field("name")

    def accept(self) -> None:
        self._apply()

    def build(self, layer: Layer) -> None:
        lines = self._form.lines
        self.first = max(0, min(self.first, len(lines) - self._MOST_LINES))
        shown = lines[self.first : self.first + self._MOST_LINES]
        inner = self._card(layer, 700, 150 + 58 * len(shown))
        self.focus = None
        for row, (label, fields) in enumerate(shown):
            x, y = inner.left + (164 if label else 0), inner.top - 58 * row
            layer.text(label, inner.left, y - 24, STYLE.accent, bold=True, room=156)
            for field in fields:
                width = 260 if field.name in ("name", "group") else 160 if field.name == "dirs" else 112
                self._field(layer, field, x, y, width)
                x += width + 12
        if len(shown) < len(lines):
            layer.text("Scroll for more", inner.left, inner.bottom, STYLE.muted)
        layer.buttons_from_right(inner.right, inner.bottom, {"Cancel": self.close, "Apply": self._apply}, "Apply")

    def _field(self, layer: Layer, field: Field, x: float, y: float, width: float) -> None:
        layer.text(field.caption, x, y, STYLE.muted, scale=0.9)
        if field.choices:
            layer.button(field.text, x, y - 24, partial(self._cycle, field), width=width)
            return
        widget = layer.text_field(field.text, x, y - 24, width, partial(self._type, field))
        if field is self._last_typed:
            self.focus = widget

    def _type(self, field: Field, text: str) -> None:
        field.text, self._last_typed = text, field

    def _cycle(self, field: Field) -> None:
        field.cycle()
        self.refresh()


class Picker(Dialog):
    _ROWS, _COLUMNS = 10, 2

    def __init__(self, binder: Binder, picked: Callable[[], object], close: Action, refresh: Action) -> None:
        super().__init__(f"Add a binding to {binder.name}", close, refresh)
        self.binder, self._picked = binder, picked
        self._query = ""

    def accept(self) -> None:
        if self._query.strip() and (found := self.binder.search(self._query)):
            self._pick(found[0])

    def build(self, layer: Layer) -> None:
        binder, old_focus, self.focus = self.binder, self.focus, None
        if binder.listening:
            inner = self._card(layer, 520, 170)
            wanted = f"Press the control for: {binder.part}" if binder.part else "Press a control, or move a stick"
            layer.text(wanted, inner.x, inner.top - 16, STYLE.accent, scale=1.4, align="center")
            layer.text("Escape cancels", inner.x, inner.bottom, STYLE.muted, align="center")
            return
        inner = self._card(layer, 680, 570)
        x = layer.button(
            "Press keys to bind" if binder.part else "Press to bind",
            inner.left,
            inner.top - 4,
            self._listen,
            STYLE.accent,
        )
        if binder.part:
            layer.button("Move a stick to bind", x, inner.top - 4, partial(self._listen, True), STYLE.accent)
        invitation = (
            f"Or search and pick a whole axis, or the control for: {binder.part}"
            if binder.part
            else "Or search and pick"
        )
        layer.text(invitation, inner.left, inner.top - 40, STYLE.muted)
        self.focus = layer.text_field(self._query, inner.left, inner.top - 66, inner.width, self._search)
        if old_focus and old_focus.text == self._query:  # keep the caret and the selection
            self.focus = layer.widgets[-1] = old_focus
        found = binder.search(self._query)
        self.first = max(0, min(self.first, -(-len(found) // self._COLUMNS) - self._ROWS))
        for index, choice in enumerate(found[self.first * self._COLUMNS :][: self._ROWS * self._COLUMNS]):
            x, y = (
                inner.left + index % self._COLUMNS * (inner.width / 2 + 4),
                inner.top - 106 - index // self._COLUMNS * 32,
            )
            x = layer.button(choice.label, x, y, partial(self._pick, choice), width=160)
            layer.text(choice.detail, x + 2, y, STYLE.muted, scale=0.9, room=142)
        more = ", scroll for more" if len(found) > self._ROWS * self._COLUMNS else ""
        layer.text(f"{len(found)} found{more}", inner.left, inner.bottom, STYLE.muted)
        layer.buttons_from_right(inner.right, inner.bottom, {"Cancel": self.close})

    def _search(self, query: str) -> None:
        self._query, self.first, self.problem = query, 0, ""
        self.refresh()

    def _listen(self, whole_axis: bool = False) -> None:
        self.problem = ""
        self.binder.listen(whole_axis)
        self.refresh()

    def _pick(self, choice: Choice) -> None:
        self.binder.pick(choice.value)
        self._search("")
        self._picked()
