"""The controls screen's page for one axis: sensitivity, deadzone, invert and smoothing, with its live position."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import attrs
from arcade.types import XYWH
from pyglet.math import Vec2

from floptle_arcade.contexts.controls.changes import Changes
from floptle_arcade.contexts.controls.grid import Cell, Grid, Page, Row
from floptle_arcade.contexts.controls.option_rows import button, on_or_off, stepper
from floptle_arcade.contexts.controls.player_controls import PlayerControls
from floptle_arcade.contexts.controls.wording import plain
from floptle_arcade.contexts.stock import MENU
from floptle_arcade.maps.bindings import MouseMotion, Tunable, changed
from floptle_arcade.maps.entries import Axis1, Axis2, Entry
from floptle_arcade.maps.input_map import by_name
from floptle_arcade.maps.labels import is_on_pad, title_of
from floptle_arcade.maps.speech import to_say
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Style

_SENSITIVITY_STEP = 1.1
_SPAN = 0.56  # the dial has the rest
_INVERTS = {"invert": to_say("Invert"), "invert_y": to_say("Invert Y"), "invert_x": to_say("Invert X")}


class TuningPage(Grid):
    def __init__(self, entry: Entry, controls: PlayerControls, changes: Changes, style: Style) -> None:
        super().__init__(changes, style)
        self._name, self._controls = entry.name, controls
        # The same owner as the menu's names, so that a stick can both navigate and be watched.
        self.input_context = attrs.evolve(MENU, name="tuning", enabled=(*MENU.enabled, entry.name))
        self.position = Vec2()

    def on_late_update(self, delta_time: float) -> None:
        offset, velocity = self.input.player(self._controls.player).offset_and_velocity(self._name)
        live = velocity + offset / max(delta_time, 1e-3) * 0.25
        self.position = live if isinstance(live, Vec2) else Vec2(live, 0)

    def _axis(self) -> Axis1 | Axis2:
        axis = by_name(self.input_system.map)[self._name]
        assert isinstance(axis, Axis1 | Axis2)
        return axis

    def _heading(self) -> str:
        return title_of(self._axis(), self._controls.say)

    def _depends_on(self) -> object:
        return super()._depends_on(), self._controls.owner(on_pad=False)

    def _build(self) -> Page:
        say, body = self._controls.say, list[Row]()
        for place, binding in self._controls.bindings(self._name):
            if isinstance(binding, Tunable):
                body.append([Cell(partial(self._controls.me.label, binding), 0, _SPAN, strong=True)])
                body += self._rows_for(place, binding)
        if not self._changes.are_one_players:  # all players share it
            now = self._axis().smoothing
            seconds = partial(say, to_say("{seconds} s"), seconds=f"{now:.2f}")
            body.append([Cell(lambda: say("Whole axis"), 0, _SPAN, strong=True)])
            body.append(stepper(_SPAN, lambda: say("Smoothing"), seconds, self._smooth, now - 0.02, now + 0.02))
        return Page([], body, [Cell(lambda: say("Back"), 0.8, 0.2, self._back)])

    def _rows_for(self, place: Place, binding: Tunable) -> list[Row]:
        def setter(field: str, low: float = -1e6, high: float = 1e6) -> Callable[[float], None]:
            return lambda value: self._set(
                place, binding, **{field: float(f"{round(max(low, min(high, value)), 9):.4g}")}
            )

        say, now = self._controls.say, binding.sensitivity or 0.01
        steps = (now / _SENSITIVITY_STEP, now * _SENSITIVITY_STEP)
        rows = [stepper(_SPAN, lambda: say("Sensitivity"), plain(f"{now:.3g}"), setter("sensitivity"), *steps)]
        if not isinstance(binding, MouseMotion) and is_on_pad(binding):
            value, steps = plain(f"{binding.deadzone:.0%}"), (binding.deadzone - 0.01, binding.deadzone + 0.01)
            rows.append(stepper(_SPAN, lambda: say("Deadzone"), value, setter("deadzone", 0, 0.9), *steps))
        for field, name in _INVERTS.items():
            if (inverted := getattr(binding, field, None)) is not None:
                flip = partial(self._set, place, binding, **{field: not inverted})
                rows.append(button(_SPAN, partial(say, name), on_or_off(say, inverted), flip))
        return rows

    def _set(self, place: Place, binding: Tunable, **fields: object) -> None:
        self._changes.make(partial(self._controls.apply, [(place, changed(binding, **fields))]))

    def _smooth(self, seconds: float) -> None:
        self._changes.make(partial(self.input_system.set_smoothing, self._name, round(max(0.0, min(1.0, seconds)), 3)))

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
