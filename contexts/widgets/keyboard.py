"""Typing into a field, be it a MenuText or one of arcade.gui's. A player on a pad gets a keyboard on the screen.

It is a widget over the field's own, so that no step or press reaches that one meanwhile.
"""

from __future__ import annotations

import itertools
from typing import NamedTuple, Protocol

from arcade.types import LBWH, LRBT, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.widgets.list_model import ListModel
from floptle_arcade.contexts.widgets.widget import Widget
from floptle_arcade.events.typed import BACKSPACE, is_letter
from floptle_arcade.events.types import Call
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.maps.translation import gettext_noop
from floptle_arcade.nodes.pointer import PointerEvent

# A translation gives its own alphabet. Rows are parted by spaces.
_LETTERS = gettext_noop("1234567890 qwertyuiop asdfghjkl' zxcvbnm,.-")
_SIGNS = '1234567890 !?@#$%&*() +=/\\:;"_~^ <>[]{}|`.-'
_SHIFT, _MORE, _SPACE, _DELETE, _DONE = "Shift", "!?#", "Space", "Delete", gettext_noop("Done")
_BAR = (_SHIFT, _MORE, _SPACE, _DELETE, _DONE)
_MOST_ROWS, _MOST_KEYS = 5, 14


class Editable(Protocol):
    label: str

    @property
    def is_active(self) -> bool: ...

    def shown(self) -> tuple[str, int]:
        """Its text as others may see it, and the place of the caret."""

    def insert(self, text: str) -> bool:
        """False if it takes no more."""

    def move(self, motion: int) -> bool:
        """One of pyglet's, such as Backspace. False if it changed nothing."""

    def finish(self, keep: bool) -> None: ...


class _ScreenKey(NamedTuple):
    label: str
    is_command: bool = False


class TextEntry(Widget):
    _node_dims = _node_closable = False

    def __init__(self, field: Editable, by_pad: bool) -> None:
        super().__init__(pauses=False)
        self.field = field
        self.has_keyboard = by_pad  # on the screen
        self._by_pad = by_pad
        self._shifted = self._signs = False
        self._list = ListModel(lambda: [key for row in self._keys() for key in row], rows=self._rows)

    @property
    def key(self) -> _ScreenKey:
        keys = [key for row in self._keys() for key in row]
        return keys[min(self._list.selected, len(keys) - 1)]

    def hear(self, call: Call) -> None:
        if call[0] == "on_text" and (text := "".join(filter(is_letter, call[1]))):
            self.has_keyboard = False
            self._node_act("letter", self._insert, text)
        elif call[0] in ("on_text_motion", "on_text_motion_select"):
            self._node_act("letter", self.field.move, call[1])

    def end(self, key: Key) -> bool:
        if key is Key.ESCAPE:
            self._node_act("cancel", self._finish, False)
        elif key in (Key.ENTER, Key.NUMPAD_ENTER):
            self._node_act("confirm", self._finish, True)
        return not self.is_open

    def spell(self, what: str) -> None:
        if what in ("keep", "drop"):
            self._finish(what == "keep")
        else:
            self.field.move(BACKSPACE) if what == "delete" else self.field.insert("*")

    def on_navigate(self, direction: Vec2) -> bool:
        if not self.has_keyboard:  # the keys type, so this is a pad
            self.has_keyboard = True
            return True
        before, rows, down = self._list.selected, self._rows(), -int(direction.y)
        self._list.move(down, int(direction.x))
        row, was = (next(each for each in rows if index in each) for index in (self._list.selected, before))
        if down and len(row) != len(was):  # keys are as wide as their row lets them be
            self._list.selected = row[int((before - was.start + 0.5) / len(was) * len(row) - 1e-9)]
        return True

    def on_confirm(self) -> bool:
        label, is_command = self.key
        if not self.has_keyboard or (is_command and label == _DONE):
            self._finish(True)
        elif is_command and label in (_SHIFT, _MORE):
            place = _BAR.index(label)
            self._shifted, self._signs = self._shifted ^ (label == _SHIFT), self._signs ^ (label == _MORE)
            self._list.selected = self._rows()[-1][place]
        elif is_command and label == _DELETE:
            self._tell("delete")
            self.play_cue("letter" if self.field.move(BACKSPACE) else "error")
        else:
            self._tell("letter")
            self.play_cue("letter")
            self._insert(" " if is_command else label)
        return True

    def on_cancel(self) -> None:
        self._finish(False)

    def on_press(self, action: str, players: list[int]) -> None:
        if action == "Pause" and not any(self.input.player(each).just_pressed("Cancel") for each in players):
            self._node_act("confirm", self._finish, True)
        else:
            super().on_press(action, players)

    def on_pointer_move(self, event: PointerEvent) -> None:
        if (index := self._key_at(event.position)) is not None and self._list.select(index):
            self.play_cue("move")

    def on_pointer_press(self, event: PointerEvent) -> bool | None:
        if event.button is MouseButton.LEFT and (index := self._key_at(event.position)) is not None:
            self._list.select(index)
            self._node_act("confirm", self.on_confirm)
        elif event.button is MouseButton.LEFT and not self._node_covers(event.position):
            self._node_act("confirm", self._finish, True)
        return super().on_pointer_press(event)

    def on_draw(self) -> None:
        if not self.has_keyboard:
            return
        panel, gettext = self.rect, self._node.home().engine.gettext
        with self._node_modal.painter as paint:
            style, unit = paint.style, paint.style.font_size
            paint.box(self._node_modal.screen(), style.backdrop, radius=0)
            paint.panel(panel, style.cell, (*style.panel[:3], 255))
            text = LRBT(
                panel.left + 1.5 * unit, panel.right - 1.5 * unit, panel.top - 3.2 * unit, panel.top - 0.8 * unit
            )
            if label := self._node_user.with_glyphs(self.field.label):
                end = text.left + min(text.width / 2, paint.width(label) + 1)
                paint.text_box(label, LRBT(text.left, end, text.bottom, text.top), style.muted, align="left")
                text = LRBT(end + unit, text.right, text.bottom, text.top)
            paint.field(*self.field.shown(), text, style.text)
            for index, (key, box) in enumerate(self._boxes()):
                selected = index == self._list.selected
                is_on = key.is_command and {_SHIFT: self._shifted, _MORE: self._signs}.get(key.label)
                paint.row(box, selected)
                ink = style.on_accent if selected else style.accent if is_on else style.text
                label = gettext(key.label) if key.is_command and key.label != _MORE else key.label
                paint.text_box(label, box, ink, 0.85 if key.is_command else 1)

    def _node_entered(self) -> None:
        modal = self._node_modal
        is_everyones = len(modal.players()) == self.input_system.map.players
        modal.typist = self if is_everyones or not self._by_pad else None  # or else others are playing on the keys
        modal.keyboard = self
        self._list.selected = self._rows()[1].start
        super()._node_entered()

    def _node_frame(self, seconds: float) -> None:
        self._list.selected = min(self._list.selected, self._rows()[-1][-1])  # the language may have changed
        if not self.field.is_active:
            self.close()

    def _node_layout(self) -> Rect:
        screen, unit = self._node_modal.screen(), self.font_size
        width = min(38 * unit, screen.width - unit)
        height = min((4.4 + 2.6 * len(self._keys())) * unit, screen.height - unit)
        return LBWH(screen.x - width / 2, 0.5 * unit, width, height)

    def _node_covers(self, point: Vec2) -> bool:
        return self.has_keyboard and self.rect.point_in_rect(point)

    def _insert(self, text: str) -> None:
        if not self.field.insert(text):
            self.play_cue("error")

    def _tell(self, what: str) -> None:
        """A recording leaves out the way to each key, which would spell the text."""
        if self.has_keyboard and (observer := self._node.home().loop.observer):
            for player in self._node_modal.users()[:1]:
                observer.spelled(player, what)

    def _finish(self, keep: bool) -> None:
        self._tell("keep" if keep else "drop")
        self.close()
        self.field.finish(keep)

    def _keys(self) -> list[list[_ScreenKey]]:
        letters = self._node.home().engine.gettext(_LETTERS)
        rows = (_SIGNS if self._signs else letters).split()[:_MOST_ROWS] or _LETTERS.split()
        case = str.upper if self._shifted else str
        return [
            *([_ScreenKey(case(letter)) for letter in row[:_MOST_KEYS]] for row in rows),
            [_ScreenKey(label, is_command=True) for label in _BAR],
        ]

    def _rows(self) -> list[range]:
        return [range(*ends) for ends in itertools.pairwise([0, *itertools.accumulate(map(len, self._keys()))])]

    def _boxes(self) -> list[tuple[_ScreenKey, Rect]]:
        panel, unit, rows = self.rect, self.font_size, self._keys()
        left, width, gap = panel.left + unit, panel.width - 2 * unit, 0.25 * unit
        pitch = (panel.height - 4.4 * unit) / len(rows)
        top = panel.top - 3.5 * unit
        return [
            (key, LBWH(left + width * place / len(row), top - pitch * down, width / len(row) - gap, pitch - gap))
            for down, row in enumerate(rows, 1)
            for place, key in enumerate(row)
        ]

    def _key_at(self, point: Vec2) -> int | None:
        boxes = enumerate(self._boxes() if self.has_keyboard else ())
        return next((index for index, (_, box) in boxes if box.point_in_rect(point)), None)
