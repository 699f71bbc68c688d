"""The controls screen's main page."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterable
from functools import partial

from floptle_arcade.contexts.controls.binding_rows import Field, place_label, rows_of
from floptle_arcade.contexts.controls.grid import Cell, Grid, Page, Row
from floptle_arcade.contexts.controls.own_conflicts import confirm_own
from floptle_arcade.contexts.controls.rebind_prompt import TIMEOUT, RebindPrompt
from floptle_arcade.contexts.controls.tuning import TuningPage
from floptle_arcade.contexts.menu import Menu
from floptle_arcade.contexts.menu_items import MenuItem
from floptle_arcade.contexts.stock import DIALOGUE, MENU
from floptle_arcade.maps.bindings import Tunable
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Entry
from floptle_arcade.maps.input_map import by_name, entries_of
from floptle_arcade.maps.labels import words
from floptle_arcade.nodes.tree.settings import is_chosen
from floptle_arcade.rebinding.capture import BindFilter
from floptle_arcade.rebinding.conflicts import OnConflict
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.rebinding.lockout import LockoutError
from floptle_arcade.routing.contexts import ConsumeMode, Context
from floptle_arcade.routing.hub import Device
from floptle_arcade.ui.style import Style

_COLUMNS = ((0.25, "Keyboard"), (0.47, "Alternative"), (0.69, "Pad"))
_COLUMN_WIDTH = 0.22
# MENU lists Pause, but the world reads it too.
_STOCK_CONTEXTS = (MENU, DIALOGUE, Context("world", 0, ["Pause"], ConsumeMode.PASSTHROUGH))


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
        super().__init__("Controls", style)
        self._on_back, self._hidden, self._contexts_known = on_back, hide, (*_STOCK_CONTEXTS, *contexts)
        self._personal, self._tab = personal, 1
        self._prompt: RebindPrompt | None = None
        self._asked: Field | None = None  # while the system's one rebind is this table's

    @property
    def _is_one_players(self) -> bool:
        return self._personal and self.input_system.map.players > 1 and is_chosen(self, "player_number")

    @property
    def _player(self) -> int:
        return self.player_number if self._is_one_players else self._tab

    def on_update(self, delta_time: float) -> None:
        """Before any widget hears this frame, since another player's screen may start the next rebind."""
        if not self.input_system.rebinding:
            self._asked = None
            self._remove_prompt()

    def on_late_update(self, delta_time: float) -> None:
        if self._prompt and self.input_system.pending_rebind():
            self._remove_prompt()
            self._review()

    def _remove_prompt(self) -> None:
        if self._prompt:
            self.remove_child(self._prompt)
            self._prompt = None

    def _node_entered(self) -> None:
        super()._node_entered()
        self._show_problem()
        for name in self._hidden:
            self._node.home().engine.names.check(name, prefix="In hide: ")
        left = _COLUMNS[2 if self.input.last_device is Device.PAD else 0][0]
        rows = (
            row
            for row, cells in enumerate(self._page().body, 1)
            if any(cell.action and cell.left == left for cell in cells)
        )
        self._focus = (next(rows, 1), left + _COLUMN_WIDTH / 2)

    def _node_left(self) -> None:
        super()._node_left()
        self._end_rebind()

    def _back(self) -> None:
        self._on_back()

    def _heading(self) -> str:
        return f"Player {self._player}'s controls" if self._is_one_players else self.title

    def _depends_on(self) -> object:
        pad = self.input.player(self._player).pad
        return super()._depends_on(), self._player, self._is_one_players, pad, self._is_narrow()

    def _is_narrow(self) -> bool:
        return self._area().width < 33 * self._unit()

    def _build(self) -> Page:
        system, body = self.input_system, list[Row]()
        entries = [entry for entry in entries_of(system.map) if entry.name not in self._hidden]
        entries.sort(key=lambda entry: (Axis2, Action, Axis1).index(type(entry)))  # movement first
        for group in sorted(
            dict.fromkeys(entry.group for entry in entries_of(system.map)), key=lambda group: group is not None
        ):
            if members := [entry for entry in entries if entry.group == group]:
                captions = [Cell(caption, left, _COLUMN_WIDTH, faint=True, centred=True) for left, caption in _COLUMNS]
                body.append([Cell(group or "Game", 0, 0.25, strong=True), *captions])
                body += [row for entry in members for row in self._rows_of(entry)]
        return Page(
            self._head(), body, [Cell("Reset all", 0, 0.2, self._ask_reset_all), Cell("Back", 0.8, 0.2, self._back)]
        )

    def _head(self) -> Row:
        if self._is_one_players:
            return []
        system = self.input_system
        players = system.map.players
        width = min(0.15, 0.66 / players)
        head = [
            Cell(
                f"Player {number}" if players <= 6 else str(number),
                (number - 1) * width,
                width,
                partial(self._show_player, number),
                strong=number == self._player,
            )
            for number in range(1, players + 1)
            if players > 1
        ]
        if system.profiles:
            head.append(Cell(f"Profile: {system.profiles.current}", 0.69, 0.31, self._choose_profile))
        return head

    def _rows_of(self, entry: Entry) -> list[Row]:
        rows = []
        for label, fields in rows_of(entry, self.input_system.bindings(entry.name, self._player)):
            row = [Cell(label, 0.02, 0.23)]
            for (left, _), field in zip(_COLUMNS, fields, strict=True):
                if field:
                    action = partial(self._tune, entry.name) if field.fixed else partial(self._listen, field)
                    row.append(Cell(self._label(field) or "\u2013", left, _COLUMN_WIDTH, action, faint=not field.shown))
            rows.append(row)
        rows[0].append(
            Cell("\u2026" if self._is_narrow() else "More", 0.91, 0.09, partial(self._offer_more, entry), faint=True)
        )
        return rows

    def _label(self, field: Field) -> str:
        return self.input.player(self._player).label(field.shown) if field.shown else ""

    def _show_player(self, number: int) -> None:
        self._tab = number

    def _ask(self, title: str, items: list[MenuItem], text: str = "") -> Menu:
        menu = Menu(title, [*items, "Cancel"], text=text, on_close=self._end_rebind, style=self.style)
        return self.add_child(menu)

    def _end_rebind(self) -> None:
        if self._asked:
            self._asked = None
            self.input_system.cancel_rebind()

    def _must_wait(self) -> bool:
        """Any change would end the rebind that another player's screen is asking about."""
        if waits := self._is_one_players and self.input_system.rebinding and not self._asked:
            self._say("Another player is changing a control. Try again when they have finished.")
        return waits

    def _listen(self, field: Field) -> None:
        if self._must_wait():
            return
        name, part, self._asked = field.name, field.part, field
        wanted = BindFilter.PAD_ONLY if field.on_pad else BindFilter.KEYBOARD_OR_MOUSE
        self.input_system.start_rebind(name, field.position, wanted, self._player, part, TIMEOUT)
        question = "Press a pad button for" if field.on_pad else "Press a key or mouse button for"
        if field.on_pad and part is None and not isinstance(by_name(self.input_system.map)[name], Action):
            question = "Move a stick for"
        self._prompt = self.add_child(
            RebindPrompt(question, place_label(name, part), self.style, self._node_modal.screen)
        )

    def _review(self) -> None:
        system, chosen = self.input_system, self.input_system.pending_rebind()
        assert chosen is not None and self._asked is not None
        conflicts = [each for each in system.rebind_conflicts(self._contexts_known) if each.name not in self._hidden]
        if not conflicts or self._asked.holds(chosen):
            self._confirm(OnConflict.KEEP_BOTH)
            return
        labels = {OnConflict.SWAP: "Swap", OnConflict.REPLACE: "Replace", OnConflict.KEEP_BOTH: "Keep both"}
        own = {(each.name, each.part) for each in conflicts if each.player == self._player}
        if self._is_one_players and not own:
            labels = {OnConflict.KEEP_BOTH: labels[OnConflict.KEEP_BOTH]}
        others = ", ".join(
            dict.fromkeys(
                ("" if (each.name, each.part) in own else f"player {each.player}'s ")
                + place_label(each.name, each.part)
                for each in conflicts
            )
        )

        def settle(choice: OnConflict) -> None:
            self._confirm(choice)
            menu.close()

        items = [MenuItem(label, partial(settle, choice)) for choice, label in labels.items()]
        menu = self._ask(
            f"{self.input.player(self._player).label(chosen)} is in use", items, f"It is bound to {others}."
        )

    def _confirm(self, choice: OnConflict) -> None:
        system, known = self.input_system, self._contexts_known
        if self._is_one_players and (field := self._asked):
            place = Place(field.name, field.position, field.part, self._player)
            self._commit(partial(confirm_own, system, place, choice, known))
        else:
            self._commit(partial(system.confirm_rebind, choice, known, keep_menus=True))
        self._end_rebind()  # if it was refused

    def _commit(self, change: Callable[[], object]) -> None:
        if self._must_wait():
            return
        try:
            change()
            self._show_problem()
        except LockoutError as error:
            self._say(str(error))

    def _show_problem(self) -> None:
        profiles = self.input_system.profiles
        self._say((profiles and profiles.problem) or "")

    def _say(self, message: str) -> None:
        for page in (self, *self.children):
            if isinstance(page, Grid):
                page.message = message

    def _offer_more(self, entry: Entry) -> None:
        system = self.input_system
        reset = partial(self._reset, entry.name)
        items = [MenuItem("Reset to default", partial(self._commit, reset), closes=True)]
        if self._can_tune(entry):
            items.insert(0, MenuItem("Sensitivity and feel", partial(self._tune, entry.name), closes=True))
        for field in (
            field
            for row in rows_of(entry, self.input_system.bindings(entry.name, self._player))
            for field in row.fields
            if field and field.shown
        ):
            clear = partial(system.clear_binding, field.name, field.position, self._player, field.part, keep_menus=True)
            items.append(MenuItem(f"Clear {self._label(field)}", partial(self._commit, clear), closes=True))
        self._ask(words(entry.name), items)

    def _can_tune(self, entry: Entry) -> bool:
        if isinstance(entry, Action) or entry.name == "Navigate":  # a dulled Navigate would be a lockout too
            return False
        bindings = self.input_system.bindings(entry.name, self._player)
        return not self._is_one_players or any(isinstance(each, Tunable) for each in bindings)

    def _tune(self, name: str) -> None:
        self.add_child(TuningPage(name, self._player, self._commit, self.style, self._is_one_players))

    def _reset(self, name: str | None = None) -> None:
        system, before = self.input_system, by_name(self.input_system.map)
        system.reset_bindings(name, self._player, keep_menus=name is not None)
        for axis in entries_of(system.map) if self._is_one_players else ():  # all players share an axis's smoothing
            old = before.get(axis.name)
            if isinstance(axis, Axis1 | Axis2) and isinstance(old, Axis1 | Axis2) and axis.smoothing != old.smoothing:
                system.set_smoothing(axis.name, old.smoothing)

    def _ask_reset_all(self) -> None:
        reset = partial(self._commit, self._reset)
        whose = f"Player {self._player}'s" if self.input_system.map.players > 1 else "All"
        self._ask("Reset all?", [MenuItem("Reset", reset, closes=True)], f"{whose} controls go back to their defaults.")

    def _choose_profile(self) -> None:
        profiles = self.input_system.profiles
        assert profiles is not None

        def use(name: str) -> None:
            profiles.use(name)
            self._show_problem()

        names = profiles.names
        new = next(name for count in itertools.count(2) if (name := f"Profile {count}") not in names)
        items = [MenuItem(name, partial(use, name), closes=True) for name in names]
        self._ask("Profiles", [*items, MenuItem("New profile", partial(use, new), closes=True)])
