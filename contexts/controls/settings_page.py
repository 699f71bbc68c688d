"""The controls screen's page for one player's settings: rumble, button prompts and the two sticks."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from floptle_arcade.contexts.controls.changes import Changes
from floptle_arcade.contexts.controls.grid import Cell, Grid, Page, Row
from floptle_arcade.contexts.controls.option_rows import button, on_or_off, stepper
from floptle_arcade.contexts.controls.player_controls import PlayerControls
from floptle_arcade.contexts.controls.question import Question
from floptle_arcade.contexts.controls.wording import plain
from floptle_arcade.domains.settings import PlayerSettings, PromptFamily
from floptle_arcade.maps.bindings import Stick, changed
from floptle_arcade.maps.sources import PadAxis
from floptle_arcade.maps.speech import to_say
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.ui.style import Style

_SPAN = 1.0
_FAMILIES = {
    PromptFamily.AUTOMATIC: to_say("Automatic"),
    PromptFamily.KEYBOARD: to_say("Keyboard"),
    PromptFamily.XBOX: to_say("Xbox"),
    PromptFamily.PLAYSTATION: to_say("PlayStation"),
    PromptFamily.NINTENDO: to_say("Nintendo"),
}
_STICK_FIELDS = {"invert_x": to_say("Invert X"), "snap_back": to_say("Snap-back filter")}


class SettingsPage(Grid):
    def __init__(self, controls: PlayerControls, changes: Changes, hidden: Collection[str], style: Style) -> None:
        super().__init__(changes, style)
        self._controls, self._hidden = controls, hidden
        self._focus = (1, 0.55)

    @property
    def _settings(self) -> PlayerSettings:
        return self._controls.system.settings(self._controls.player)

    def _heading(self) -> str:
        say = self._controls.say
        if self.input_system.map.players == 1:
            return say("Settings")
        return say("Player {number}'s settings", number=self._controls.player)

    def _depends_on(self) -> object:
        return super()._depends_on(), self._settings

    def _build(self) -> Page:
        say, rumble, family = self._controls.say, self._settings.rumble, _FAMILIES[self._settings.prompts]
        strength = plain(f"{rumble:.0%}") if rumble else on_or_off(say, False)
        body = [
            stepper(_SPAN, lambda: say("Rumble"), strength, self._set_rumble, rumble - 0.1, rumble + 0.1),
            button(_SPAN, lambda: say("Button prompts"), lambda: say(family), self._ask_family),
        ]
        for (x, y), sticks in self._sticks().items():
            body.append([Cell(partial(self._controls.me.label, Stick(None, x, y)), 0, _SPAN, strong=True)])
            body += [self._stick_row(sticks, field) for field in _STICK_FIELDS]
        return Page([], body, [Cell(lambda: say("Back"), 0.8, 0.2, self._back)])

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
        say, states = self._controls.say, {getattr(stick, field) for _, stick in sticks}
        steps = [(place, changed(stick, **{field: not all(states)})) for place, stick in sticks]
        value = on_or_off(say, all(states)) if len(states) == 1 else lambda: say("On for some")
        flip = partial(self._changes.make, partial(self._controls.apply, steps))
        return button(_SPAN, partial(say, _STICK_FIELDS[field]), value, flip)

    def _set(self, **fields: object) -> None:
        settings = changed(self._settings, **fields)
        self._changes.make(partial(self.input_system.set_settings, settings, self._controls.player))

    def _set_rumble(self, strength: float) -> None:
        self._set(rumble=round(max(0.0, min(1.0, strength)), 2))
        self._controls.me.rumble(1.0, 0.3)

    def _ask_family(self) -> None:
        say = self._controls.say
        answers = [(partial(say, name), partial(self._set, prompts=family)) for family, name in _FAMILIES.items()]
        question = Question(
            self, lambda: say("Button prompts"), answers, lambda: say("Automatic follows what you last used.")
        )
        question.selected = list(_FAMILIES).index(self._settings.prompts)
        self.add_child(question)
