"""The card that the controls screen shows while it waits for a press."""

from __future__ import annotations

import math
from collections.abc import Callable

from arcade.types import LBWH, XYWH, Rect

from floptle_arcade.contexts.fitting import fit_text
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Style

TIMEOUT = 5.0


class RebindPrompt(InputNode):
    def __init__(self, question: str, subject: str, style: Style, screen: Callable[[], Rect]) -> None:
        self._question, self._subject, self._screen = question, subject, screen
        self._painter = Painter(style)

    def on_draw(self) -> None:
        style, screen, left = self._painter.style, self._screen(), self.input_system.rebind_seconds_left
        unit = style.font_size
        card = XYWH(screen.x, screen.y, min(28 * unit, screen.width - 16), 12 * unit)
        bar = LBWH(card.left + 2 * unit, card.bottom + 3.6 * unit, card.width - 4 * unit, 0.5 * unit)
        with self._painter as paint:
            paint.box(screen, style.backdrop, radius=0)
            paint.box(card, style.cell, radius=style.corner_radius * 1.75)
            paint.box(bar, style.panel)
            paint.box(LBWH(bar.left, bar.bottom, bar.width * left / TIMEOUT, bar.height), style.accent)
            fit_text(paint, self._question, XYWH(card.x, card.top - 2.4 * unit, bar.width, 2.4 * unit), style.text)
            subject = XYWH(card.x, card.top - 5.2 * unit, bar.width, 3.6 * unit)
            fit_text(paint, self._subject, subject, style.accent, 1.6, bold=True)
            note = f"Esc cancels, or wait {math.ceil(left)} s"
            paint.text(note, card.x, card.bottom + 1.9 * unit, style.muted, scale=0.8, align="center")
