"""The controls screen's main page."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterable
from functools import partial

from floptle_arcade.contexts.controls.binding_rows import BindingRow, Field, count_rows, rows_of
from floptle_arcade.contexts.controls.changes import Changes
from floptle_arcade.contexts.controls.entry_options import EntryOptions
from floptle_arcade.contexts.controls.grid import Cell, Grid, Page, Row
from floptle_arcade.contexts.controls.lazy_rows import LazyRows
from floptle_arcade.contexts.controls.player_controls import PlayerControls
from floptle_arcade.contexts.controls.question import Answer, Question
from floptle_arcade.contexts.controls.rebind_flow import RebindFlow
from floptle_arcade.contexts.controls.settings_page import SettingsPage
from floptle_arcade.contexts.controls.wording import Words, place_label, plain, profile_label, with_press
from floptle_arcade.maps.bindings import Binding, Press
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Entry
from floptle_arcade.maps.input_map import entries_of
from floptle_arcade.maps.speech import to_say
from floptle_arcade.profiles import Profiles
from floptle_arcade.routing.contexts import Context
from floptle_arcade.routing.hub import Device
from floptle_arcade.ui.style import Style

_COLUMNS = ((0.25, to_say("Keyboard")), (0.47, to_say("Alternative")), (0.69, to_say("Pad")))
_COLUMN_WIDTH = 0.22


class ControlsTable(Grid):
    """A `personal` table that is given to one of several players changes nobody else's controls."""

    def __init__(
        self,
        on_back: Callable[[], object],
        hide: Collection[str] = (),
        contexts: Iterable[Context] = (),
        style: Style | None = None,
        personal: bool = False,
    ) -> None:
        super().__init__(Changes(self, personal), style)
        self._on_back, self._hidden, self._tab = on_back, hide, 1
        self._rebind = RebindFlow(self._node_modal, self._changes, hide, contexts)

    @property
    def _controls(self) -> PlayerControls:
        system = self.input_system
        player = self.player_number if self._changes.are_one_players else min(self._tab, system.map.players)
        return PlayerControls(system, player)

    @property
    def _options(self) -> EntryOptions:
        return EntryOptions(self, self._controls, self._changes, self._rebind)

    def on_update(self, delta_time: float) -> None:
        """Before any widget hears this frame, since another player's screen may start the next rebind."""
        self._rebind.notice_end()

    def on_late_update(self, delta_time: float) -> None:
        self._rebind.notice_press()

    def _node_entered(self) -> None:
        super()._node_entered()
        self._changes.show_problem()
        for name in self._hidden:
            self._node.home().engine.names.check(name, prefix="In hide: ")
        on_pad = self.input.last_device is Device.PAD or self._controls.owner(on_pad=False) is None
        left = _COLUMNS[2 if on_pad else 0][0]
        rows = (
            row
            for row, cells in enumerate(self._page().body, 1)
            if any(cell.action and cell.left == left for cell in cells)
        )
        self._focus = (next(rows, 1), left + _COLUMN_WIDTH / 2)

    def _node_left(self) -> None:
        super()._node_left()
        self._rebind.cancel()

    def _back(self) -> None:
        self._on_back()

    def _heading(self) -> str:
        say = self._controls.say
        if self._changes.are_one_players:
            return say("Player {number}'s controls", number=self.player_number)
        return say("Controls")

    def _depends_on(self) -> object:
        controls = self._controls
        whose = controls.player, controls.owner(on_pad=False), self._changes.are_one_players
        return super()._depends_on(), whose, self._is_narrow()

    def _is_narrow(self) -> bool:
        return self._area().width < 33 * self._unit()

    def _build(self) -> Page:
        system, controls, say, body = self.input_system, self._controls, self._controls.say, LazyRows[Row]()
        entries = [entry for entry in entries_of(system.map) if entry.name not in self._hidden]
        entries.sort(key=lambda entry: (Axis2, Action, Axis1).index(type(entry)))  # movement first
        columns = _COLUMNS if self._controls.owner(on_pad=False) else _COLUMNS[2:]
        captions = [Cell(partial(say, name), left, _COLUMN_WIDTH, faint=True, centred=True) for left, name in columns]
        groups: dict[str | None, list[Entry]] = {None: [], **{entry.group: [] for entry in entries_of(system.map)}}
        for entry in entries:
            groups[entry.group].append(entry)
        for group, members in groups.items():
            if members:
                body.extend([[Cell(partial(say, group or to_say("Game")), 0, 0.25, strong=True), *captions]])
                for entry in members:
                    body.add(count_rows(entry, controls), partial(self._rows_of, entry))
        foot = [
            Cell(lambda: say("Reset all"), 0, 0.2, self._options.ask_reset_all),
            Cell(lambda: say("Settings"), 0.4, 0.2, self._open_settings),
            Cell(lambda: say("Back"), 0.8, 0.2, self._back),
        ]
        return Page(self._head(), body, foot)

    def _head(self) -> Row:
        if self._changes.are_one_players:
            return []
        say, players = self._controls.say, self.input_system.map.players
        width = min(0.15, 0.66 / players)

        def tab(number: int) -> Cell:
            words = (lambda: say("Player {number}", number=number)) if players <= 6 else plain(str(number))
            show = partial(self._show_player, number)
            return Cell(words, (number - 1) * width, width, show, strong=number == self._controls.player)

        head = [tab(number) for number in range(1, players + 1) if players > 1]
        if profiles := self.input_system.profiles:
            current, choose = profiles.current, partial(self._choose_profile, profiles)
            head.append(Cell(lambda: say("Profile: {name}", name=profile_label(say, current)), 0.69, 0.31, choose))
        return head

    def _rows_of(self, entry: Entry) -> list[Row]:
        controls, say = self._controls, self._controls.say
        styles = controls.styles(entry)
        style = styles.pop() if len(styles) == 1 else Press.HOLD  # the name shows it, and a binding shows any other

        def name(row: BindingRow) -> Words:
            return str if row.continues else lambda: with_press(say, place_label(say, entry, row.part), style)

        def cell(field: Field, left: float) -> Cell:
            shown, me = field.shown, controls.me
            press = shown.press if isinstance(shown, Binding) and shown.press is not style else Press.HOLD
            words = plain("\u2013") if shown is None else lambda: with_press(say, me.label(shown), press)
            act = partial(self._options.tune, entry) if field.fixed else partial(self._rebind.start, controls, field)
            return Cell(words, left, _COLUMN_WIDTH, act, faint=not shown)

        rows = [
            [Cell(name(row), 0.02, 0.23)]
            + [cell(field, left) for (left, _), field in zip(_COLUMNS, row.fields, strict=True) if field]
            for row in rows_of(entry, controls)
        ]
        more = plain("\u2026") if self._is_narrow() else lambda: say("More")
        rows[0].append(Cell(more, 0.91, 0.09, partial(self._options.offer, entry), faint=True))
        return rows

    def _show_player(self, number: int) -> None:
        self._tab = number

    def _open_settings(self) -> None:
        self.add_child(SettingsPage(self._controls, self._changes, self._hidden, self.style))

    def _choose_profile(self, profiles: Profiles) -> None:
        def answer(words: Words, name: str) -> Answer:
            return words, partial(self._changes.make, partial(profiles.use, name))

        say, names = self._controls.say, profiles.names
        new = next(name for count in itertools.count(2) if (name := f"Profile {count}") not in names)
        answers = [answer(partial(profile_label, say, name), name) for name in names]
        self.add_child(Question(self, lambda: say("Profiles"), [*answers, answer(lambda: say("New profile"), new)]))
