"""The controls screen's page for one axis: sensitivity, deadzone, invert and smoothing, with its live position."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import attrs
from arcade.types import XYWH
from pyglet.math import Vec2

from floptle_arcade.contexts.controls.grid import Cell, Grid, Page, Row
from floptle_arcade.contexts.stock import MENU
from floptle_arcade.maps.bindings import Analog, MouseMotion, Tunable, changed
from floptle_arcade.maps.entries import Axis1, Axis2
from floptle_arcade.maps.input_map import by_name
from floptle_arcade.maps.labels import is_on_pad, words
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Style

_SENSITIVITY_STEP = 1.1


class TuningPage(Grid):
    def __init__(
        self, name: str, player: int, commit: Callable[[Callable[[], object]], None], style: Style, personal: bool
    ) -> None:
        """A `personal` page has no smoothing, which all players share."""
        super().__init__(words(name), style)
        self._personal = personal
        self._name, self._player, self._commit = name, player, commit
        # The same owner as the menu's names, so that a stick can both navigate and be watched.
        self.input_context = attrs.evolve(MENU, name="tuning", enabled=(*MENU.enabled, name))
        self.position = Vec2()

    def on_late_update(self, delta_time: float) -> None:
        offset, velocity = self.input.player(self._player).offset_and_velocity(self._name)
        live = velocity + offset / max(delta_time, 1e-3) * 0.25
        self.position = live if isinstance(live, Vec2) else Vec2(live, 0)

    def _axis(self) -> Axis1 | Axis2:
        axis = by_name(self.input_system.map)[self._name]
        assert isinstance(axis, Axis1 | Axis2)
        return axis

    def _build(self) -> Page:
        body: list[Row] = []
        me = self.input.player(self._player)
        for position, binding in enumerate(self.input_system.bindings(self._name, self._player)):
            if isinstance(binding, Tunable):
                body += [[Cell(me.label(binding), 0, 0.55, strong=True)], *self._rows_for(position, binding)]
        if not self._personal:
            smoothing = self._axis().smoothing
            body.append([Cell("Whole axis", 0, 0.55, strong=True)])
            body.append(_stepper("Smoothing", f"{smoothing:.2f} s", self._smooth, smoothing - 0.02, smoothing + 0.02))
        return Page([], body, [Cell("Back", 0.8, 0.2, self._back)])

    def _rows_for(self, position: int, binding: Tunable) -> list[Row]:
        def setter(field: str, low: float = -1e6, high: float = 1e6) -> Callable[[float], None]:
            return lambda value: self._set(
                position, binding, **{field: float(f"{round(max(low, min(high, value)), 9):.4g}")}
            )

        sensitivity = binding.sensitivity or 0.01
        steps = (sensitivity / _SENSITIVITY_STEP, sensitivity * _SENSITIVITY_STEP)
        rows = [_stepper("Sensitivity", f"{sensitivity:.3g}", setter("sensitivity"), *steps)]
        if not isinstance(binding, MouseMotion) and is_on_pad(binding):
            deadzone = binding.deadzone
            rows.append(
                _stepper("Deadzone", f"{deadzone:.0%}", setter("deadzone", 0, 0.9), deadzone - 0.01, deadzone + 0.01)
            )
        field, inverted = ("invert", binding.invert) if isinstance(binding, Analog) else ("invert_y", binding.invert_y)
        flip = partial(self._set, position, binding, **{field: not inverted})
        rows.append(
            [
                Cell("Invert" if field == "invert" else "Invert Y", 0.02, 0.24),
                Cell("On" if inverted else "Off", 0.26, 0.3, flip),
            ]
        )
        return rows

    def _set(self, position: int, binding: Tunable, **fields: object) -> None:
        self._commit(
            partial(self.input_system.set_binding, self._name, position, changed(binding, **fields), self._player)
        )

    def _smooth(self, seconds: float) -> None:
        self._commit(partial(self.input_system.set_smoothing, self._name, round(max(0.0, min(1.0, seconds)), 3)))

    def _draw_more(self, paint: Painter) -> None:
        area, style = self._area(), self.style
        radius = max(20.0, min(area.width * 0.16, (area.height - 14 * self._unit()) / 2))
        x, y = area.left + area.width * 0.8, area.top - 5.5 * self._unit() - radius
        paint.disc(x, y, radius, style.cell)
        paint.box(XYWH(x, y, 2 * radius, 1), style.muted)
        paint.box(XYWH(x, y, 1, 2 * radius), style.muted)
        # The rim is a full tilt at the default sensitivity, so that a change of sensitivity shows.
        default = by_name(self.input_system.defaults).get(self._name, self._axis())
        full = max([1.0, *(abs(each.sensitivity) for each in default.bindings if isinstance(each, Tunable))])
        dot = self.position / max(full, math.hypot(*self.position)) * radius
        paint.disc(x + dot.x, y + dot.y, 0.6 * self._unit(), style.accent)
        numbers = self.position if isinstance(self._axis(), Axis2) else self.position[:1]
        paint.text(
            "   ".join(f"{each:+.2f}" for each in numbers),
            x,
            y - radius - 1.6 * self._unit(),
            style.muted,
            scale=0.85 * self._zoom(),
            align="center",
        )


def _stepper(label: str, value: str, put: Callable[[float], None], less: float, more: float) -> Row:
    return [
        Cell(label, 0.02, 0.24),
        Cell("\u2212", 0.26, 0.08, partial(put, less), repeats=True),
        Cell(value, 0.34, 0.14, centred=True),
        Cell("+", 0.48, 0.08, partial(put, more), repeats=True),
    ]
