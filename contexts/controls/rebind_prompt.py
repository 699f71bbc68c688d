"""The card that the controls screen shows while it waits for a press."""

from __future__ import annotations

import math

from arcade.types import LBWH, XYWH, Rect

from floptle_arcade.contexts.controls.wording import Words
from floptle_arcade.contexts.fitting import fit_text
from floptle_arcade.contexts.modal import Modal
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.routing.lines import Line
from floptle_arcade.ui.painter import Painter

TIMEOUT = 5.0


class RebindPrompt(InputNode):
    def __init__(self, modal: Modal, request: Words, subject: Words, cancel_key: Words | None) -> None:
        self._modal, self._request, self._subject, self._cancel_key = modal, request, subject, cancel_key
        self._painter = Painter(modal.painter.style)

    @property
    def note(self) -> str:
        say, seconds = self._node.home().engine.say, math.ceil(self.input_system.rebind_seconds_left)
        if self._cancel_key:
            return say("{key} cancels, or wait {seconds} s", key=self._cancel_key(), seconds=seconds)
        return say("To cancel, wait {seconds} s", seconds=seconds)

    @property
    def cancel_button(self) -> Rect:
        card, unit = self._card(), self._painter.style.font_size
        return XYWH(card.x, card.bottom + 2.2 * unit, 9 * unit, 2.1 * unit)

    def on_draw(self) -> None:
        style, card, button = self._painter.style, self._card(), self.cancel_button
        unit, say, pointed = style.font_size, self._node.home().engine.say, self._is_on_button()
        bar = LBWH(card.left + 2 * unit, card.bottom + 6.2 * unit, card.width - 4 * unit, 0.5 * unit)
        left = self.input_system.rebind_seconds_left / TIMEOUT
        with self._painter as paint:
            paint.box(self._modal.screen(), style.backdrop, radius=0)
            paint.box(card, style.cell, radius=style.corner_radius * 1.75)
            paint.box(bar, style.panel)
            paint.box(LBWH(bar.left, bar.bottom, bar.width * left, bar.height), style.accent)
            paint.box(button, style.accent if pointed else style.panel)
            fit_text(paint, self._request(), XYWH(card.x, card.top - 2.3 * unit, bar.width, 2.6 * unit), style.text)
            subject = XYWH(card.x, card.top - 5.4 * unit, bar.width, 3.6 * unit)
            fit_text(paint, self._subject(), subject, style.accent, 1.6, bold=True)
            fit_text(paint, self.note, XYWH(card.x, card.bottom + 4.7 * unit, bar.width, 2 * unit), style.muted, 0.8)
            inside = XYWH(button.x, button.y, button.width - unit, button.height)
            fit_text(paint, say("Cancel"), inside, style.on_accent if pointed else style.text, 0.85)

    def _node_entered(self) -> None:
        self._hub = self._node.home().engine.hub
        self._hub.watchers += (self._heard,)

    def _node_left(self) -> None:
        self._hub.watchers = tuple(each for each in self._hub.watchers if each != self._heard)

    def _heard(self, line: Line, value: float) -> None:
        """No node gets the pointer during a rebind, but a watcher hears the click before the capture does."""
        if line is MouseButton.LEFT and value and self._hub.capturing and self._is_on_button():
            self.input_system.cancel_rebind()

    def _is_on_button(self) -> bool:
        place = self._node.home().cursor.position
        return place is not None and self.cancel_button.point_in_rect(place - self._modal.area().bottom_left)

    def _card(self) -> Rect:
        screen, unit = self._modal.screen(), self._painter.style.font_size
        return XYWH(screen.x, screen.y, min(30 * unit, screen.width - 16), 14.6 * unit)
