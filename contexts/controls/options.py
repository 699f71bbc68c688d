"""The controls screen's two pages of options: a player's settings, and the tuning of one axis."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection
from functools import partial

import attrs
from arcade.types import XYWH
from pyglet.math import Vec2

from floptle_arcade.contexts.controls.grid import Cell, Grid, Page, Question, Row
from floptle_arcade.contexts.controls.player_controls import ControlsEditor, PlayerControls
from floptle_arcade.contexts.controls.wording import LazyText, plain
from floptle_arcade.contexts.stock import MENU
from floptle_arcade.maps.bindings import Binding, MouseMotion, Press, Stick, Tunable, changed
from floptle_arcade.maps.entries import Axis1, Axis2, Entry
from floptle_arcade.maps.input_map import by_name
from floptle_arcade.maps.labels import is_on_pad, title_of
from floptle_arcade.maps.sources import PadAxis
from floptle_arcade.maps.translation import Translator, gettext_noop
from floptle_arcade.players.settings import PlayerSettings, PromptFamily
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.ui.painter import Painter

# The share of a page's width that its rows take.
_SETTINGS_SPAN = 1.0
_TUNING_SPAN = 0.56  # the dial has the rest

_FAMILIES = {
    PromptFamily.AUTOMATIC: gettext_noop("Automatic"),
    PromptFamily.KEYBOARD: gettext_noop("Keyboard"),
    PromptFamily.XBOX: gettext_noop("Xbox"),
    PromptFamily.PLAYSTATION: gettext_noop("PlayStation"),
    PromptFamily.NINTENDO: gettext_noop("Nintendo"),
}
_STICK_FIELDS = {"invert_x": gettext_noop("Invert X"), "snap_back": gettext_noop("Snap-back filter")}
_SENSITIVITY_STEP = 1.1
_INVERTS = {
    "invert": gettext_noop("Invert"),
    "invert_y": gettext_noop("Invert Y"),
    "invert_x": gettext_noop("Invert X"),
}


class SettingsPage(Grid):
    """One player's rumble, button prompts, hold time, turbo rate and sticks."""

    def __init__(self, controls: PlayerControls, editor: ControlsEditor, hidden: Collection[str]) -> None:
        super().__init__(editor)
        self._controls, self._hidden = controls, hidden
        self._focus = (1, 0.55)

    @property
    def _settings(self) -> PlayerSettings:
        return self._controls.system.settings(self._controls.player)

    def _heading(self) -> str:
        gettext = self._controls.gettext
        if self.input_system.map.players == 1:
            return gettext("Settings")
        return gettext("Player {number}'s settings", number=self._controls.player)

    def _depends_on(self) -> object:
        return super()._depends_on(), self._settings

    def _build(self) -> Page:
        gettext, rumble, family = self._controls.gettext, self._settings.rumble, _FAMILIES[self._settings.prompts]
        strength = plain(f"{rumble:.0%}") if rumble else _on_or_off(gettext, False)
        body = [
            _stepper_row(
                _SETTINGS_SPAN, lambda: gettext("Rumble"), strength, self._set_rumble, rumble - 0.1, rumble + 0.1
            ),
            _button_row(_SETTINGS_SPAN, lambda: gettext("Button prompts"), lambda: gettext(family), self._ask_family),
        ]
        body += self._timing_rows()
        for (x, y), sticks in self._sticks().items():
            body.append([Cell(partial(self._controls.me.label, Stick(None, x, y)), 0, _SETTINGS_SPAN, strong=True)])
            body += [self._stick_row(sticks, field) for field in _STICK_FIELDS]
        return Page([], body, [Cell(lambda: gettext("Back"), 0.8, 0.2, self._back)])

    def _timing_rows(self) -> list[Row]:
        gettext, hold, rate = self._controls.gettext, self._settings.hold_time, self._settings.turbo_rate

        def set_hold(seconds: float) -> None:
            self._set(hold_time=round(max(0.1, min(5.0, seconds)), 2))

        def set_rate(taps: float) -> None:
            self._set(turbo_rate=max(1.0, min(30.0, taps)))

        seconds = partial(gettext, gettext_noop("{seconds} s"), seconds=f"{hold:g}")
        taps = partial(gettext, gettext_noop("{taps} a second"), taps=f"{rate:g}")
        bindings = (each for action in self.input_system.map.actions for each in action.bindings)
        has_long = any(isinstance(each, Binding) and each.press is Press.LONG for each in bindings)
        return [
            _stepper_row(_SETTINGS_SPAN, lambda: gettext("Hold time"), seconds, set_hold, hold - 0.1, hold + 0.1),
            _stepper_row(_SETTINGS_SPAN, lambda: gettext("Turbo rate"), taps, set_rate, rate - 1, rate + 1),
        ][not has_long :]

    def _sticks(self) -> dict[tuple[PadAxis, PadAxis], list[tuple[Place, Stick]]]:
        """The bindings of each stick on the pad. Navigate's stay as they are, so that the menus always work."""
        found: dict[tuple[PadAxis, PadAxis], list[tuple[Place, Stick]]] = {}
        for axis in self.input_system.map.axes2:
            for place, binding in (
                () if axis.name in ("Navigate", *self._hidden) else self._controls.bindings(axis.name)
            ):
                if isinstance(binding, Stick):
                    found.setdefault((binding.x, binding.y), []).append((place, binding))
        return found

    def _stick_row(self, sticks: list[tuple[Place, Stick]], field: str) -> Row:
        gettext, states = self._controls.gettext, {getattr(stick, field) for _, stick in sticks}
        steps = [(place, changed(stick, **{field: not all(states)})) for place, stick in sticks]
        value = _on_or_off(gettext, all(states)) if len(states) == 1 else lambda: gettext("On for some")
        flip = partial(self._editor.make, partial(self._controls.apply, steps))
        return _button_row(_SETTINGS_SPAN, partial(gettext, _STICK_FIELDS[field]), value, flip)

    def _set(self, **fields: object) -> None:
        settings = changed(self._settings, **fields)
        self._editor.make(partial(self.input_system.set_settings, settings, self._controls.player))

    def _set_rumble(self, strength: float) -> None:
        self._set(rumble=round(max(0.0, min(1.0, strength)), 2))
        self._controls.me.rumble(1.0, 0.3)

    def _ask_family(self) -> None:
        gettext = self._controls.gettext
        answers = [(partial(gettext, name), partial(self._set, prompts=family)) for family, name in _FAMILIES.items()]
        question = Question(
            self, lambda: gettext("Button prompts"), answers, lambda: gettext("Automatic follows what you last used.")
        )
        question.selected = list(_FAMILIES).index(self._settings.prompts)
        self.add_child(question)


class TuningPage(Grid):
    """One axis's sensitivity, deadzone, invert and smoothing, with its live position."""

    def __init__(self, entry: Entry, controls: PlayerControls, editor: ControlsEditor) -> None:
        super().__init__(editor)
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
        return title_of(self._axis(), self._controls.gettext)

    def _depends_on(self) -> object:
        return super()._depends_on(), self._controls.owner(on_pad=False)

    def _build(self) -> Page:
        gettext, body = self._controls.gettext, list[Row]()
        for place, binding in self._controls.bindings(self._name):
            if isinstance(binding, Tunable):
                body.append([Cell(partial(self._controls.me.label, binding), 0, _TUNING_SPAN, strong=True)])
                body += self._rows_for(place, binding)
        if not self._editor.is_for_one_player:  # all players share it
            now = self._axis().smoothing
            seconds = partial(gettext, gettext_noop("{seconds} s"), seconds=f"{now:.2f}")
            body.append([Cell(lambda: gettext("Whole axis"), 0, _TUNING_SPAN, strong=True)])
            body.append(
                _stepper_row(_TUNING_SPAN, lambda: gettext("Smoothing"), seconds, self._smooth, now - 0.02, now + 0.02)
            )
        return Page([], body, [Cell(lambda: gettext("Back"), 0.8, 0.2, self._back)])

    def _rows_for(self, place: Place, binding: Tunable) -> list[Row]:
        def setter(field: str, low: float = -1e6, high: float = 1e6) -> Callable[[float], None]:
            return lambda value: self._set(
                place, binding, **{field: float(f"{round(max(low, min(high, value)), 9):.4g}")}
            )

        gettext, now = self._controls.gettext, binding.sensitivity or 0.01
        steps = (now / _SENSITIVITY_STEP, now * _SENSITIVITY_STEP)
        rows = [
            _stepper_row(
                _TUNING_SPAN, lambda: gettext("Sensitivity"), plain(f"{now:.3g}"), setter("sensitivity"), *steps
            )
        ]
        if not isinstance(binding, MouseMotion) and is_on_pad(binding):
            value, steps = plain(f"{binding.deadzone:.0%}"), (binding.deadzone - 0.01, binding.deadzone + 0.01)
            rows.append(
                _stepper_row(_TUNING_SPAN, lambda: gettext("Deadzone"), value, setter("deadzone", 0, 0.9), *steps)
            )
        for field, name in _INVERTS.items():
            if (inverted := getattr(binding, field, None)) is not None:
                flip = partial(self._set, place, binding, **{field: not inverted})
                rows.append(_button_row(_TUNING_SPAN, partial(gettext, name), _on_or_off(gettext, inverted), flip))
        return rows

    def _set(self, place: Place, binding: Tunable, **fields: object) -> None:
        self._editor.make(partial(self._controls.apply, [(place, changed(binding, **fields))]))

    def _smooth(self, seconds: float) -> None:
        self._editor.make(partial(self.input_system.set_smoothing, self._name, round(max(0.0, min(1.0, seconds)), 3)))

    def _draw_more(self, paint: Painter) -> None:
        area, style = self._area(), paint.style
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


def _stepper_row(
    span: float, label: LazyText, value: LazyText, put: Callable[[float], None], less: float, more: float
) -> Row:
    return [
        _caption(span, label),
        Cell(plain("-"), 0.48 * span, 0.14 * span, partial(put, less), repeats=True),
        Cell(value, 0.62 * span, 0.24 * span, centred=True),
        Cell(plain("+"), 0.86 * span, 0.14 * span, partial(put, more), repeats=True),
    ]


def _button_row(span: float, label: LazyText, value: LazyText, action: Callable[[], object]) -> Row:
    return [_caption(span, label), Cell(value, 0.48 * span, 0.52 * span, action)]


def _on_or_off(gettext: Translator, on: bool) -> LazyText:
    return lambda: gettext("On") if on else gettext("Off")


def _caption(span: float, label: LazyText) -> Cell:
    return Cell(label, 0.02, 0.48 * span - 0.02)
