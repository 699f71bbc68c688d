"""One row of a Menu on the screen: where its parts lie, and their drawing."""

from __future__ import annotations

from collections.abc import Callable

from arcade.types import LRBT, XYWH, Rect

from floptle_arcade.contexts.fitting import fit_text
from floptle_arcade.contexts.menu_items import Dial, MenuItem, Scale, Switch, knob_of
from floptle_arcade.contexts.submenu import Submenu
from floptle_arcade.maps.speech import Speech
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Color, Style


class MenuRow:
    """No part's place depends on the width of any text, so a Playtest with no window clicks as a player does."""

    def __init__(self, item: MenuItem, rect: Rect, style: Style) -> None:
        self.item, self._rect, self._style, self._unit = item, rect, style, style.font_size
        self._inside = self._span(rect.left + 0.9 * self._unit, rect.right - 0.9 * self._unit)
        self._control = self._span(self._inside.right - 0.54 * self._inside.width, self._inside.right)
        self._number = self._span(
            self._control.right - min(3.2 * self._unit, self._control.width / 3), self._control.right
        )
        self._track = self._span(self._control.left + 0.5 * self._unit, self._number.left - 0.8 * self._unit)

    def is_on_track(self, x: float) -> bool:
        return self._control.left - 0.3 * self._unit <= x <= self._number.left

    def share_at(self, x: float) -> float:
        return (x - self._track.left) / self._track.width

    def is_on_left_arrow(self, x: float) -> bool:
        return self._control.left - self._unit <= x <= self._control.left + self._control.width / 3

    def draw(self, paint: Painter, selected: bool, spell: Callable[[str], str], say: Speech) -> None:
        style, unit, inside, item = self._style, self._unit, self._inside, self.item
        chosen = selected and item.enabled
        ink = style.on_accent if chosen else style.text if item.enabled else style.muted
        fill = style.on_accent if chosen else style.accent if item.enabled else style.muted
        paint.box(self._rect, style.accent if chosen else style.cell)
        label, label_end = spell(item.label), self._control.left
        match knob := knob_of(item):
            case Scale():
                self._draw_slider(paint, knob.share, spell(knob.text), ink, fill)
            case Dial():
                self._draw_choice(paint, spell(knob.text), ink, fill)
            case Switch():
                pill_left = self._draw_toggle(paint, knob, ink, fill, style.accent if chosen else style.cell)
                label_end = self._draw_on_or_off(paint, knob, say, ink, pill_left - 0.6 * unit)
            case _:
                fit_text(
                    paint, label, self._span(inside.left + 0.6 * unit, inside.right - 0.6 * unit), ink, bold=chosen
                )
                if isinstance(item.action, Submenu):
                    paint.text("\u203a", self._rect.right - unit, inside.y, ink, scale=1.3, align="center")
                return
        fit_text(paint, label, self._span(inside.left, label_end - 0.5 * unit), ink, align="left")

    def _draw_slider(self, paint: Painter, share: float, text: str, ink: Color, fill: Color) -> None:
        track, half = self._track, 0.19 * self._unit
        x = track.left + track.width * share
        paint.box(LRBT(track.left, track.right, track.y - half, track.y + half), _faint(ink))
        paint.box(LRBT(track.left, x, track.y - half, track.y + half), fill)
        paint.disc(x, track.y, 0.55 * self._unit, fill)
        fit_text(paint, text, self._number, ink, 0.9, align="right")

    def _draw_choice(self, paint: Painter, text: str, ink: Color, fill: Color) -> None:
        control, unit = self._control, self._unit
        paint.text("\u2039", control.left, control.y + 0.15 * unit, fill, scale=1.4, bold=True)
        paint.text("\u203a", control.right, control.y + 0.15 * unit, fill, scale=1.4, bold=True, align="right")
        fit_text(paint, text, self._span(control.left + unit, control.right - unit), ink, 0.9)

    def _draw_toggle(self, paint: Painter, switch: Switch, ink: Color, fill: Color, ground: Color) -> float:
        """Returns its left edge."""
        unit, on = self._unit, switch.value
        pill = XYWH(self._inside.right - 1.35 * unit, self._inside.y, 2.7 * unit, 1.4 * unit)
        paint.box(pill, fill if on else _faint(ink), radius=pill.height / 2)
        paint.disc(pill.x + (0.65 if on else -0.65) * unit, pill.y, 0.5 * unit, ground if on else ink)
        return pill.left

    def _draw_on_or_off(self, paint: Painter, switch: Switch, say: Speech, ink: Color, right: float) -> float:
        """Returns the left edge of the longer word, so that the label stays put when it flips."""
        on, off = say("On"), say("Off")
        left = max(self._control.left, right - max(paint.width(on, 0.9), paint.width(off, 0.9)) - 1)
        fit_text(paint, on if switch.value else off, self._span(left, right), ink, 0.9, align="right")
        return left

    def _span(self, left: float, right: float) -> Rect:
        return LRBT(left, max(right, left + 1), self._rect.bottom, self._rect.top)


def _faint(color: Color) -> Color:
    return (*color[:3], 60)
