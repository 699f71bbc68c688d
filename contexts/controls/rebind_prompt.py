"""The card that the controls screen shows while it waits for a press."""

from __future__ import annotations

import math

from arcade.types import LBWH, XYWH

from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Style

TIMEOUT = 5.0


class RebindPrompt(InputNode):
    def __init__(self, question: str, subject: str, style: Style) -> None:
        self._question, self._subject = question, subject
        self._painter = Painter(style)

    def on_draw(self) -> None:
        style, (width, height), left = (
            self._painter.style,
            self._node.home().size(),
            self.input_system.rebind_seconds_left,
        )
        unit = style.font_size
        card = XYWH(width / 2, height / 2, min(28 * unit, width - 16), 12 * unit)
        bar = LBWH(card.left + 2 * unit, card.bottom + 3.6 * unit, card.width - 4 * unit, 0.5 * unit)
        with self._painter as paint:
            paint.box(LBWH(0, 0, width, height), style.backdrop, radius=0)
            paint.box(card, style.cell, radius=style.corner_radius * 1.75)
            paint.box(bar, style.panel)
            paint.box(LBWH(bar.left, bar.bottom, bar.width * left / TIMEOUT, bar.height), style.accent)
            paint.text(self._question, card.x, card.top - 2.4 * unit, align="center", room=bar.width)
            paint.text(
                self._subject,
                card.x,
                card.top - 5.2 * unit,
                style.accent,
                scale=1.6,
                bold=True,
                align="center",
                room=bar.width,
            )
            note = f"Esc cancels, or wait {math.ceil(left)} s"
            paint.text(note, card.x, card.bottom + 1.9 * unit, style.muted, scale=0.8, align="center")
