"""The rows of the tuning and settings pages. `span` is the share of the page that a row takes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from floptle_arcade.contexts.controls.grid import Cell, Row
from floptle_arcade.contexts.controls.wording import Words, plain
from floptle_arcade.maps.speech import Speech


def stepper(span: float, label: Words, value: Words, put: Callable[[float], None], less: float, more: float) -> Row:
    return [
        _caption(span, label),
        Cell(plain("\u2212"), 0.48 * span, 0.14 * span, partial(put, less), repeats=True),
        Cell(value, 0.62 * span, 0.24 * span, centred=True),
        Cell(plain("+"), 0.86 * span, 0.14 * span, partial(put, more), repeats=True),
    ]


def button(span: float, label: Words, value: Words, action: Callable[[], object]) -> Row:
    return [_caption(span, label), Cell(value, 0.48 * span, 0.52 * span, action)]


def on_or_off(say: Speech, on: bool) -> Words:
    return lambda: say("On") if on else say("Off")


def _caption(span: float, label: Words) -> Cell:
    return Cell(label, 0.02, 0.48 * span - 0.02)
