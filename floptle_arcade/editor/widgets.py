"""The editor's widgets. arcade.gui gives them their events; a Layer paints them all in one batch."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import arcade.gui as gui
from arcade.types import LBWH, Rect

from floptle_arcade.ui.painter import Align, Painter
from floptle_arcade.ui.style import Color, Style

WIDTH, HEIGHT = 1200, 720
STYLE = Style(font_size=11, corner_radius=5, panel=(30, 35, 50))
BACKGROUND = (20, 23, 34)
KEY_CHIP, PAD_CHIP, LIT = (58, 72, 108), (44, 92, 88), (110, 226, 150)
BUTTON_HEIGHT = 26

Action = Callable[[], object]


class Button(gui.UIWidget):
    def __init__(
        self, label: str, rect: Rect, action: Action | None, color: Color, right_action: Action | None
    ) -> None:
        super().__init__(x=rect.left, y=rect.bottom, width=rect.width, height=rect.height)
        self.label, self.action, self.color, self.right_action = label, action, color, right_action

    def on_event(self, event: gui.UIEvent) -> bool | None:
        if not isinstance(event, gui.UIMousePressEvent) or not self.rect.point_in_rect(event.pos):
            return None
        if action := {1: self.action, 4: self.right_action}.get(event.button):
            action()
        return True

    def paint(self, paint: Painter, hovered: bool) -> None:
        red, green, blue = (min(255, part + 22 * (hovered and self.action is not None)) for part in self.color[:3])
        paint.box(self.rect, (red, green, blue) if self.action else (*STYLE.cell[:3], 110))
        color = STYLE.muted if not self.action else STYLE.on_accent if self.color == STYLE.accent else STYLE.text
        paint.text(self.label, self.rect.x, self.rect.y, color, align="center", room=self.width - 6)


class Layer:
    """Boxes, text and widgets, laid out once and painted each frame."""

    def __init__(self) -> None:
        self.painter = Painter(STYLE)
        self.widgets: list[gui.UIWidget] = []
        self._marks: list[Callable[[], None]] = []

    def clear(self) -> None:
        self.widgets, self._marks = [], []

    def box(self, rect: Rect, color: Color, radius: float | None = None) -> None:
        self._marks.append(lambda: self.painter.box(rect, color, radius))

    def text(
        self, text: str, x: float, y: float, color: Color = STYLE.text, *, align: Align = "left", **look: Any
    ) -> None:
        self._marks.append(lambda: self.painter.text(text, x, y, color, align=align, **look))

    def button_width(self, label: str) -> float:
        return min(max(self.painter.width(label) + 20, 28), 330)

    def button(
        self,
        label: str,
        x: float,
        y: float,
        action: Action | None,
        color: Color = STYLE.cell,
        *,
        width: float | None = None,
        right_action: Action | None = None,
    ) -> float:
        """A button whose left edge is at x and whose middle is at y. Returns where the next one may go."""
        rect = LBWH(x, y - BUTTON_HEIGHT / 2, width or self.button_width(label), BUTTON_HEIGHT)
        self.widgets.append(Button(label, rect, action, color, right_action))
        return rect.right + 6

    def buttons_from_right(self, right: float, y: float, buttons: dict[str, Action | None], main: str = "") -> None:
        x = right - sum(max(self.button_width(label), 72) + 6 for label in buttons) + 6
        for label, action in buttons.items():
            x = self.button(
                label,
                x,
                y,
                action,
                STYLE.accent if label == main else STYLE.cell,
                width=max(self.button_width(label), 72),
            )

    def text_field(
        self, text: str, x: float, y: float, width: float, changed: Callable[[str], object]
    ) -> gui.UIInputText:
        self.box(LBWH(x, y - BUTTON_HEIGHT / 2, width, BUTTON_HEIGHT), BACKGROUND)
        bare = gui.UIInputText.UIStyle(bg=None, border=None, border_width=0)
        field = gui.UIInputText(
            x=x + 6, y=y - 12, width=width - 12, height=20, text=text, font_name=STYLE.font_name,
            font_size=STYLE.font_size, style=dict.fromkeys(gui.UIInputText.DEFAULT_STYLE, bare),
        )  # fmt: skip
        field.caret.position = len(text)
        field.push_handlers(on_change=lambda event: changed(field.text) and None)
        self.widgets.append(field)
        return field

    def draw(self, pointer: tuple[float, float] | None) -> None:
        with self.painter as paint:
            for mark in self._marks:
                mark()
            for widget in self.widgets:
                if isinstance(widget, Button):
                    widget.paint(paint, pointer is not None and widget.rect.point_in_rect(pointer))
