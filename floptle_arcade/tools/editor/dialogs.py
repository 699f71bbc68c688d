"""The editor's dialogs: a question, an entry's settings, and the choice of a new binding."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import arcade
import arcade.gui as gui
from arcade.types import LBWH

from floptle_arcade.maps.bindings import AnyBinding
from floptle_arcade.maps.labels import is_on_pad
from floptle_arcade.tools.editor.binder import Binder, Choice
from floptle_arcade.tools.editor.forms import Form, FormField
from floptle_arcade.tools.editor.widgets import (
    KEY_CHIP,
    PAD_CHIP,
    SPACING,
    STYLE,
    Action,
    Command,
    Gap,
    Panel,
    Part,
    Row,
    TextCell,
    TextField,
    commands,
)
from floptle_arcade.ui.style import Color

_WIDTHS = {"name": 249, "group": 249, "label": 249, "gate": 236, "dirs": 160}


class Card(Panel):
    """UIMessageBox has no say in its colours, and no room for fields."""

    def __init__(self, title: str, width: float, height: float) -> None:
        super().__init__(LBWH(0, 0, width + 2, height + 2), 11, STYLE.cell)
        self.room = width - 48
        self.row(33).show(TextCell(title, scale=1.35, bold=True, room=self.room))
        self._problem = self.add(Row(self.room), anchor_y="bottom", align_y=54)
        self.footer = self.add(Row(self.room), anchor_y="bottom", align_y=20)

    def row(self, depth: float) -> Row:
        """A new row, whose middle is this far below the top."""
        row = Row(self.room)
        return self.add(row, anchor_y="top", align_y=row.height / 2 - depth)

    def warn(self, problem: str) -> None:
        self._problem.show(*([TextCell(problem, STYLE.warning, room=self.room)] if problem else []))


class Dialog(gui.UIAnchorLayout):
    """`refresh` asks the window to call `show` again."""

    def __init__(self, title: str, close: Action, refresh: Action) -> None:
        super().__init__()
        self.with_background(color=arcade.types.Color.from_iterable(STYLE.backdrop))
        self.title, self.close, self.refresh = title, close, refresh
        self.problem = ""
        self.first = 0  # of the lines that scroll
        self.fields: Sequence[gui.UIInputText] = []  # those in view

    def show(self) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        """Enter was pressed."""

    def next_field(self) -> None:
        if fields := self.fields:
            current = next((index for index, field in enumerate(fields) if field.active), -1)
            fields[current].deactivate()
            fields[(current + 1) % len(fields)].activate()

    def select_all(self) -> None:
        for field in self.fields:
            if field.active:
                field.caret.mark, field.caret.position = 0, len(field.text)
                field.trigger_full_render()

    def _set_fields(self, fields: Sequence[gui.UIInputText], focus: gui.UIInputText | None) -> None:
        for field in self.fields:
            if field.active and field is not focus:
                field.deactivate()
        self.fields = fields
        if focus:
            focus.activate()


class ConfirmDialog(Dialog):
    def __init__(self, title: str, text: str, answers: dict[str, Action], close: Action, refresh: Action) -> None:
        super().__init__(title, close, refresh)
        self._card = self.add(Card(title, 560, 180))
        self._card.row(69).show(TextCell(text, room=self._card.room))
        self._card.footer.show(*commands({"Cancel": close, **answers}, list(answers)[-1]))

    def show(self) -> None:
        self._card.warn(self.problem)


class Settings(Dialog):
    _MOST_LINES, _PITCH = 8, 58

    def __init__(
        self, title: str, form: Form, apply: Action, recapture: Callable[[int], object], close: Action, refresh: Action
    ) -> None:
        super().__init__(title, close, refresh)
        self._form, self._apply, self._recapture = form, apply, recapture
        self._last_typed = form.field("name")
        self._inputs: dict[int, TextField] = {}  # by the Field's id, since two may be equal
        self._choices: list[tuple[FormField, Row]] = []
        self._card = self.add(Card(title, 820, 150 + self._PITCH * min(len(form.lines), self._MOST_LINES)))
        self._body = self._card.add(
            gui.UIBoxLayout(align="left"), anchor_x="left", align_x=25, anchor_y="top", align_y=-58
        )
        notes = ["Click a binding to give it another control."] if any(label for label, _ in form.lines) else []
        notes += ["Scroll for more."] if len(form.lines) > self._MOST_LINES else []
        self._card.footer.show(
            *(TextCell(note, STYLE.muted) for note in notes), *commands({"Cancel": close, "Apply": apply}, "Apply")
        )

    def accept(self) -> None:
        self._apply()

    def show(self) -> None:
        lines = self._form.lines
        self.first = max(0, min(self.first, len(lines) - self._MOST_LINES))
        in_view = slice(self.first, self.first + self._MOST_LINES)
        for label, fields in lines[len(self._body.children) : in_view.stop]:
            self._body.add(self._line(label, fields))
        for index, line in enumerate(self._body.children):
            line.visible = in_view.start <= index < in_view.stop or None  # None also gives up its room
        for field, row in self._choices:
            row.show(Command(field.text, partial(self._cycle, field), least=row.width, most=row.width))
        self._card.warn(self.problem)
        shown = {id(each): self._inputs[id(each)] for _, line in lines[in_view] for each in line if not each.choices}
        self._set_fields(list(shown.values()), shown.get(id(self._last_typed)))

    def _line(self, label: str, fields: list[FormField]) -> gui.UIAnchorLayout:
        """Box layouts would take longer to make than all that is in them."""
        line, left = gui.UIAnchorLayout(width=self._card.room, height=self._PITCH, size_hint=None), 0
        put = partial(line.add, anchor_x="left", anchor_y="bottom", align_y=10)
        if (index := fields[0].binding) is not None:
            left = 164
            if label:
                put(Row(152).show(Command(label, partial(self._recapture, index), self._chip_color(index), 152, 152)))
        captions: list[Part] = []
        row = put(Row(self._card.room - left, 22), align_x=left, align_y=36)
        for field in fields:
            width = _WIDTHS.get(field.name, 112)
            put(self._control(field, width), align_x=left)
            room = self._card.room - left if field is fields[-1] else width + 12 - SPACING
            captions.append(TextCell(field.caption, STYLE.muted, 0.9, room=room, column=True))
            left += width + 12
        row.show(*captions)
        return line

    def _chip_color(self, index: int) -> Color:
        return PAD_CHIP if is_on_pad(getattr(self._form.entry, "bindings", ())[index]) else KEY_CHIP

    def _control(self, field: FormField, width: float) -> gui.UIWidget:
        if field.choices:
            self._choices.append((field, row := Row(width)))
            return row
        self._inputs[id(field)] = TextField(field.text, width, partial(self._type, field))
        return self._inputs[id(field)].framed()

    def _type(self, field: FormField, text: str) -> None:
        field.text, self._last_typed = text, field

    def _cycle(self, field: FormField) -> None:
        field.cycle()
        self.refresh()


class Picker(Dialog):
    _ROWS, _COLUMNS = 10, 2

    def __init__(
        self, title: str, binder: Binder, picked: Callable[[AnyBinding], object], close: Action, refresh: Action
    ) -> None:
        super().__init__(title, close, refresh)
        self.binder, self._picked = binder, picked
        self._prompt = self.add(Card(self.title, 520, 170))
        self._wanted = self._prompt.row(85)
        self._card = card = self.add(Card(self.title, 680, 570))
        self._ways, self._invitation = card.row(73), card.row(109)
        self._query = TextField("", card.room, self._search)
        card.add(self._query.framed(), anchor_y="top", align_y=-122)
        grid = gui.UIGridLayout(
            column_count=self._COLUMNS, row_count=self._ROWS, horizontal_spacing=8, vertical_spacing=6
        )
        self._cells = [
            grid.add(Row(card.room / 2 - 4), column=column, row=row)
            for row in range(self._ROWS)
            for column in range(self._COLUMNS)
        ]
        card.add(grid, anchor_y="top", align_y=-162)

    def accept(self) -> None:
        if self._query.text.strip() and (found := self.binder.search(self._query.text)):
            self._pick(found[0])

    def show(self) -> None:
        listening = self.binder.listening
        self._prompt.visible, self._card.visible = listening, not listening
        if listening:
            self._show_prompt(self.binder.part)
            self._set_fields([], None)
        else:
            self._show_search(self.binder.part)
            self._set_fields([self._query], self._query)

    def hand_over(self) -> None:
        """Passes the binding on, once the binder has a whole one."""
        binding, self.binder.result = self.binder.result, None
        if binding:
            self._picked(binding)
        self.refresh()

    def _show_prompt(self, part: str | None) -> None:
        wanted = f"Press the control for: {part}" if part else "Press a control, or move a stick"
        self._wanted.show(Gap(), TextCell(wanted, STYLE.accent, 1.4), Gap())
        self._prompt.footer.show(Gap(), TextCell("Escape cancels", STYLE.muted), Gap())
        self._prompt.warn(self.problem)

    def _show_search(self, part: str | None) -> None:
        ways = [Command("Press keys to bind" if part else "Press to bind", self._listen, STYLE.accent)]
        invitation = "Or search and pick"
        if part:
            ways.append(Command("Move a stick to bind", partial(self._listen, True), STYLE.accent))
            invitation += f" a whole axis, or the control for: {part}"
        self._ways.show(*ways)
        self._invitation.show(TextCell(invitation, STYLE.muted))
        found = self.binder.search(self._query.text)
        self.first = max(0, min(self.first, -(-len(found) // self._COLUMNS) - self._ROWS))
        in_view = iter(found[self.first * self._COLUMNS :])
        for cell in self._cells:
            cell.show(*(self._parts(choice) if (choice := next(in_view, None)) else ()))
        more = ", scroll for more" if len(found) > len(self._cells) else ""
        self._card.footer.show(TextCell(f"{len(found)} found{more}", STYLE.muted), *commands({"Cancel": self.close}))
        self._card.warn(self.problem)

    def _parts(self, choice: Choice) -> list[Part]:
        return [
            Command(choice.label, partial(self._pick, choice), least=160, most=160),
            TextCell(choice.detail, STYLE.muted, 0.9, room=142),
        ]

    def _search(self, query: str) -> None:
        self.first, self.problem = 0, ""
        self.refresh()

    def _listen(self, whole_axis: bool = False) -> None:
        self.problem = ""
        self.binder.listen(whole_axis)
        self.refresh()

    def _pick(self, choice: Choice) -> None:
        self.binder.pick(choice.value)
        self._query.clear_text()
        self._search("")
        self.hand_over()
