"""The controls screen's main page. It asks the system nothing that a game's own screen could not."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterable
from functools import partial

from floptle_arcade.contexts.controls.binding_rows import Field, place_label, rows_of
from floptle_arcade.contexts.controls.grid import Cell, Grid, Page, Row
from floptle_arcade.contexts.controls.rebind_prompt import TIMEOUT, RebindPrompt
from floptle_arcade.contexts.controls.tuning import TuningPage
from floptle_arcade.contexts.menu import Menu, MenuItem
from floptle_arcade.contexts.stock import DIALOGUE, MENU
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Entry
from floptle_arcade.maps.input_map import by_name, entries_of
from floptle_arcade.maps.labels import words
from floptle_arcade.rebinding.capture import BindFilter
from floptle_arcade.rebinding.conflicts import OnConflict
from floptle_arcade.rebinding.lockout import LockoutError
from floptle_arcade.routing.contexts import ConsumeMode, Context
from floptle_arcade.routing.hub import Device
from floptle_arcade.ui.style import Style

_COLUMNS = ((0.25, "Keyboard"), (0.47, "Alternative"), (0.69, "Pad"))
_COLUMN_WIDTH = 0.22
# MENU lists Pause, but the world reads it too.
_STOCK_CONTEXTS = (MENU, DIALOGUE, Context("world", 0, ["Pause"], ConsumeMode.PASSTHROUGH))


class ControlsTable(Grid):
    def __init__(
        self,
        on_back: Callable[[], object],
        hide: Collection[str] = (),
        contexts: Iterable[Context] = (),
        style: Style | None = None,
    ) -> None:
        super().__init__("Controls", style)
        self._on_back, self._hidden, self._contexts_known = on_back, hide, (*_STOCK_CONTEXTS, *contexts)
        self._player = 1
        self._prompt: RebindPrompt | None = None
        self._asked: Field | None = None

    def on_late_update(self, delta_time: float) -> None:
        system = self.input_system
        if self._prompt and (system.pending_rebind() or not system.rebinding):
            self.remove_child(self._prompt)
            self._prompt = None
            if system.pending_rebind():
                self._review()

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
        self.input_system.cancel_rebind()

    def _back(self) -> None:
        self._on_back()

    def _depends_on(self) -> object:
        return super()._depends_on(), self._player, self.input.player(self._player).pad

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
        return Page(head, body, [Cell("Reset all", 0, 0.2, self._ask_reset_all), Cell("Back", 0.8, 0.2, self._back)])

    def _rows_of(self, entry: Entry) -> list[Row]:
        rows = []
        for label, fields in rows_of(entry, self.input_system.bindings(entry.name, self._player)):
            row = [Cell(label, 0.02, 0.23)]
            for (left, _), field in zip(_COLUMNS, fields, strict=True):
                if field:
                    action = partial(self._tune, entry.name) if field.fixed else partial(self._listen, field)
                    row.append(Cell(self._label(field) or "\u2013", left, _COLUMN_WIDTH, action, faint=not field.shown))
            rows.append(row)
        rows[0].append(Cell("More", 0.91, 0.09, partial(self._offer_more, entry), faint=True))
        return rows

    def _label(self, field: Field) -> str:
        return self.input.player(self._player).label(field.shown) if field.shown else ""

    def _show_player(self, number: int) -> None:
        self._player = number

    def _ask(self, title: str, items: list[MenuItem], text: str = "") -> Menu:
        menu = Menu(title, [*items, "Cancel"], text=text, on_close=self.input_system.cancel_rebind, style=self.style)
        return self.add_child(menu)

    def _listen(self, field: Field) -> None:
        name, part, self._asked = field.name, field.part, field
        wanted = BindFilter.PAD_ONLY if field.on_pad else BindFilter.KEYBOARD_OR_MOUSE
        self.input_system.start_rebind(name, field.position, wanted, self._player, part, TIMEOUT)
        question = "Press a pad button for" if field.on_pad else "Press a key or mouse button for"
        if field.on_pad and part is None and not isinstance(by_name(self.input_system.map)[name], Action):
            question = "Move a stick for"
        self._prompt = self.add_child(RebindPrompt(question, place_label(name, part), self.style))

    def _review(self) -> None:
        system, chosen = self.input_system, self.input_system.pending_rebind()
        assert chosen is not None and self._asked is not None
        conflicts = [each for each in system.rebind_conflicts(self._contexts_known) if each.name not in self._hidden]
        if not conflicts or self._asked.holds(chosen):
            self._confirm(OnConflict.KEEP_BOTH)
            return
        labels = {OnConflict.SWAP: "Swap", OnConflict.REPLACE: "Replace", OnConflict.KEEP_BOTH: "Keep both"}
        own = {(each.name, each.part) for each in conflicts if each.player == self._player}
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
        self._commit(partial(self.input_system.confirm_rebind, choice, self._contexts_known, keep_menus=True))
        self.input_system.cancel_rebind()  # if it was refused

    def _commit(self, change: Callable[[], object]) -> None:
        try:
            change()
            self._show_problem()
        except LockoutError as error:
            self.message = str(error)
        for child in self.children:
            if isinstance(child, Grid):
                child.message = self.message

    def _show_problem(self) -> None:
        profiles = self.input_system.profiles
        self.message = (profiles and profiles.problem) or ""

    def _offer_more(self, entry: Entry) -> None:
        system = self.input_system
        reset = partial(system.reset_bindings, entry.name, self._player, keep_menus=True)
        items = [MenuItem("Reset to default", partial(self._commit, reset), closes=True)]
        if not isinstance(entry, Action) and entry.name != "Navigate":  # a dulled Navigate would be a lockout too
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

    def _tune(self, name: str) -> None:
        self.add_child(TuningPage(name, self._player, self._commit, self.style))

    def _ask_reset_all(self) -> None:
        reset = partial(self._commit, partial(self.input_system.reset_bindings, player=self._player))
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
