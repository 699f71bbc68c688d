"""Box layouts that are told what to show, and reuse their widgets for it: making one takes milliseconds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import arcade
import arcade.gui as gui
import attrs

from floptle_arcade.editor.look import RULER, STYLE, WIDTH, fitted
from floptle_arcade.editor.widgets import BUTTON_HEIGHT, Action, Bare, Button, Label
from floptle_arcade.ui.style import Color

SPACING = 6


@attrs.frozen
class Text:
    """It is cut at `room`. With `column`, it takes all that room however short it is."""

    text: str
    color: Color = STYLE.text
    scale: float = 1.0
    bold: bool = False
    room: float = WIDTH
    column: bool = False
    drop: int = 0  # below the middle of the row

    @property
    def width(self) -> float:
        return self.room if self.column else RULER.width(self._shown, self.scale, self.bold) + 2

    @property
    def _shown(self) -> str:
        return fitted(self.text, self.room, self.scale, self.bold)

    def widget(self, spare: Sequence[gui.UIWidget]) -> Label:
        look = (self.color, self.scale, self.bold)
        fits = (each for each in spare if isinstance(each, Label) and each.look == look)
        label = next(fits, None) or Label(self._shown, *look)
        label.text, label.size_hint = self._shown, (None if self.column else 0, 0)
        if self.column:
            label.resize(width=self.room)
        return label.with_padding(top=2 * self.drop)


@attrs.frozen
class Command:
    """A button, which is disabled if it has no action. Two that look the same are equal."""

    text: str
    action: Action | None = attrs.field(eq=False)
    color: Color = STYLE.cell
    least: float = 28
    most: float = 330
    right_action: Action | None = attrs.field(default=None, eq=False)

    @property
    def width(self) -> float:
        return min(max(RULER.width(fitted(self.text, self.most - 6)) + 20, self.least), self.most)

    def widget(self, spare: Sequence[gui.UIWidget]) -> Button:
        text = fitted(self.text, self.most - 6)
        fits = (each for each in spare if isinstance(each, Button) and each.color == self.color)
        button = next(fits, None) or Button(text, self.color)
        if button.text != text:  # the setter redraws even for the same text
            button.text = text
        button.resize(width=self.width)
        button.disabled = self.action is None
        button.actions = {arcade.MOUSE_BUTTON_LEFT: self.action, arcade.MOUSE_BUTTON_RIGHT: self.right_action}
        return button


@attrs.frozen
class Gap:
    """With no width, it takes what the rest of the row leaves."""

    width: float = 0

    def widget(self, spare: Sequence[gui.UIWidget]) -> gui.UISpace:
        space = next((each for each in spare if isinstance(each, gui.UISpace)), None) or gui.UISpace()
        space.size_hint = None if self.width else (1, None)
        if self.width:
            space.resize(width=self.width)
        return space


Part = Text | Command | Gap


def commands(actions: Mapping[str, Action | None], main: str = "") -> list[Part]:
    """For the right end of a row."""
    return [
        Gap(),
        *(Command(text, action, STYLE.accent if text == main else STYLE.cell, 72) for text, action in actions.items()),
    ]


class Row(Bare, gui.UIBoxLayout):
    def __init__(self, width: float, height: float = BUTTON_HEIGHT) -> None:
        super().__init__(width=width, height=height, vertical=False, space_between=SPACING, size_hint=None)
        self.parts: Sequence[Part] = ()
        self._made: list[gui.UIWidget] = []

    def show(self, *parts: Part) -> Row:
        spare, widgets = list(self._made), []
        for part in parts:
            widgets.append(widget := part.widget(spare))
            if widget in spare:
                spare.remove(widget)
        self.parts, self._made = parts, [*widgets, *spare]
        _set_children(self, widgets)
        return self

    def on_event(self, event: gui.UIEvent) -> bool | None:
        """Buttons need no other events, and passing each frame's update to them all is slow."""
        return super().on_event(event) if isinstance(event, gui.UIMousePressEvent | gui.UIMouseMovementEvent) else None


class Column(gui.UIBoxLayout):
    def __init__(self, width: float, pitch: float) -> None:
        super().__init__(align="left")
        self._row_size = (width, pitch)
        self._made: list[Row] = []

    def show(self, lines: Sequence[Sequence[Part]]) -> None:
        """A line that was shown before keeps its row, so a scroll step only fills the rows that come into view."""
        spare, kept = list(self._made), {}
        for index, line in enumerate(lines):
            if same := next((row for row in spare if row.parts == tuple(line)), None):
                spare.remove(same)
                kept[index] = same
        rows = [
            (kept.get(index) or (spare.pop(0) if spare else Row(*self._row_size))).show(*line)
            for index, line in enumerate(lines)
        ]
        self._made = [*rows, *spare]
        _set_children(self, rows)


def _set_children(layout: gui.UIBoxLayout, widgets: Sequence[gui.UIWidget]) -> None:
    """Touches only the children that differ."""
    if layout.children == list(widgets):
        return
    for child in layout.children:
        if child not in widgets:
            layout.remove(child)
    for index, widget in enumerate(widgets):
        if widget not in layout.children[index : index + 1]:
            if widget in layout:
                layout.remove(widget)
            layout.add(widget, index=index)
    layout.trigger_full_render()
