"""What More offers for one action or axis, and what Reset all does."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from floptle_arcade.contexts.controls.binding_rows import empty_field, rows_of
from floptle_arcade.contexts.controls.changes import Changes
from floptle_arcade.contexts.controls.player_controls import STYLES, PlayerControls
from floptle_arcade.contexts.controls.question import Answer, Question
from floptle_arcade.contexts.controls.rebind_flow import RebindFlow
from floptle_arcade.contexts.controls.tuning import TuningPage
from floptle_arcade.contexts.controls.wording import PRESSES
from floptle_arcade.contexts.widget import Widget
from floptle_arcade.maps.bindings import AnyBinding, Press, Tunable
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Entry
from floptle_arcade.maps.input_map import by_name, entries_of
from floptle_arcade.maps.labels import title_of
from floptle_arcade.rebinding.edits import Place


class EntryOptions(NamedTuple):
    page: Widget
    controls: PlayerControls
    changes: Changes
    rebind: RebindFlow

    def offer(self, entry: Entry) -> None:
        controls, say, answers = self.controls, self.controls.say, list[Answer]()
        if self._can_tune(entry):
            answers.append((lambda: say("Sensitivity and feel"), partial(self.tune, entry)))
        if styles := controls.styles(entry):
            answers.append((lambda: say("Hold, toggle or turbo"), partial(self._ask_style, entry, styles)))
        answers.append((lambda: say("Reset to default"), partial(self.changes.make, partial(self._reset, entry.name))))
        fields = [field for row in rows_of(entry, controls) for field in row.fields if field]
        answers += [self._clearing(field.place, field.shown) for field in fields if field.shown]
        if isinstance(entry, Action) and (free := empty_field(controls, entry, on_pad=True)):
            listen = partial(self.rebind.start, controls, free, chord=True)
            answers.append((lambda: say("Add a pad combination"), listen))
        self.page.add_child(Question(self.page, partial(title_of, entry, say), answers))

    def tune(self, entry: Entry) -> None:
        self.page.add_child(TuningPage(entry, self.controls, self.changes, self.page.style))

    def ask_reset_all(self) -> None:
        say = self.controls.say

        def text() -> str:
            if self.controls.system.map.players == 1:
                return say("All controls go back to their defaults.")
            return say("Player {number}'s controls go back to their defaults.", number=self.controls.player)

        answer = (lambda: say("Reset"), partial(self.changes.make, self._reset))
        self.page.add_child(Question(self.page, lambda: say("Reset all?"), [answer], text))

    def _can_tune(self, entry: Entry) -> bool:
        if isinstance(entry, Action) or entry.name == "Navigate":  # a dulled Navigate would be a lockout too
            return False
        bindings = self.controls.bindings(entry.name)
        return not self.changes.are_one_players or any(isinstance(each, Tunable) for _, each in bindings)

    def _ask_style(self, entry: Entry, current: set[Press]) -> None:
        say = self.controls.say

        def answer(press: Press) -> Answer:
            change = partial(self.controls.set_style, entry.name, press)
            return partial(say, PRESSES[press]), partial(self.changes.make, change)

        question = Question(
            self.page,
            partial(title_of, entry, say),
            map(answer, STYLES),
            lambda: say("Hold lasts until you let go. Toggle lasts until you press again. Turbo taps while you hold."),
        )
        question.selected = min(map(STYLES.index, current))
        self.page.add_child(question)

    def _clearing(self, place: Place, shown: AnyBinding) -> Answer:
        system, say, me = self.controls.system, self.controls.say, self.controls.me
        clear = partial(system.clear_binding, place.name, place.position, place.player, place.part, keep_menus=True)
        return lambda: say("Clear {control}", control=me.label(shown)), partial(self.changes.make, clear)

    def _reset(self, name: str | None = None) -> None:
        system, before = self.controls.system, by_name(self.controls.system.map)
        self.controls.reset(name)
        for axis in entries_of(system.map) if self.changes.are_one_players else ():  # all players share its smoothing
            old = before.get(axis.name)
            if isinstance(axis, Axis1 | Axis2) and isinstance(old, Axis1 | Axis2) and axis.smoothing != old.smoothing:
                system.set_smoothing(axis.name, old.smoothing)
