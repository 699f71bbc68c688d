"""ControlsView: a finished controls screen."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterable
from functools import partial

import arcade

from floptle_arcade.contexts.controls import guard
from floptle_arcade.contexts.controls.binding_rows import Slot, place_label, rows_of
from floptle_arcade.contexts.controls.grid import Cell, Grid, Page, Row
from floptle_arcade.contexts.controls.rebind_prompt import TIMEOUT, RebindPrompt
from floptle_arcade.contexts.controls.tuning import TuningPage
from floptle_arcade.contexts.menu import Menu, MenuItem
from floptle_arcade.contexts.stock import DIALOGUE, MENU, MenuView
from floptle_arcade.maps import checks
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Entry
from floptle_arcade.maps.input_map import InputMap, entries_of
from floptle_arcade.maps.labels import words
from floptle_arcade.rebinding import edits
from floptle_arcade.rebinding.capture import BindFilter
from floptle_arcade.rebinding.conflicts import OnConflict
from floptle_arcade.routing.contexts import ConsumeMode, Context
from floptle_arcade.routing.hub import Device
from floptle_arcade.ui.style import Style

_COLUMNS = ((0.25, "Keyboard"), (0.47, "Alternative"), (0.69, "Pad"))
_COLUMN_WIDTH = 0.22
# MENU lists Pause, but the world reads it too.
_STOCK_CONTEXTS = (MENU, DIALOGUE, Context("world", 0, ["Pause"], ConsumeMode.PASSTHROUGH))


class ControlsView(MenuView):
    """Show it with `window.show_view(ControlsView())`. Back returns to the View that was showing.

    `hide` leaves names off the screen. `contexts` are the game's own that may not have been pushed yet, so that
    conflicts are judged rightly.
    """

    def __init__(
        self,
        back_to: arcade.View | None = None,
        *,
        hide: Iterable[str] = (),
        contexts: Iterable[Context] = (),
        style: Style | None = None,
    ) -> None:
        super().__init__()
        self._back_to = back_to or self.window.current_view
        self._table = self.add_child(ControlsTable(self._go_back, checks.listed(hide), contexts, style))

    def _go_back(self) -> None:
        if self._back_to is None:
            self.window.hide_view()
        else:
            self.window.show_view(self._back_to)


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

    def on_late_update(self, delta_time: float) -> None:
        system = self.input_system
        if self._prompt and not system._hub.capturing:
            self.remove_child(self._prompt)
            self._prompt = None
            if system.pending_rebind():
                self._review()

    def _node_entered(self) -> None:
        super()._node_entered()
        self._show_problem()
        for name in self._hidden:
            if not self.input_system._names.has(name):
                self.input_system._names.unknown(name, Action, Axis1, Axis2, prefix="In hide: ")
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
        for label, slots in rows_of(entry, self._player):
            row = [Cell(label, 0.02, 0.23)]
            for (left, _), slot in zip(_COLUMNS, slots, strict=True):
                if slot:
                    action = partial(self._tune, entry.name) if slot.fixed else partial(self._listen, slot)
                    row.append(Cell(self._label(slot) or "\u2013", left, _COLUMN_WIDTH, action, faint=not slot.shown))
            rows.append(row)
        rows[0].append(Cell("More", 0.91, 0.09, partial(self._offer_more, entry), faint=True))
        return rows

    def _label(self, slot: Slot) -> str:
        return self.input.player(self._player)._label(slot.shown) if slot.shown else ""

    def _show_player(self, number: int) -> None:
        self._player = number

    def _ask(self, title: str, items: list[MenuItem], text: str = "") -> None:
        self.add_child(Menu(title, [*items, MenuItem("Cancel")], text=text, style=self.style))

    def _listen(self, slot: Slot) -> None:
        name, index, part, player = slot.place
        wanted = BindFilter.PAD_ONLY if slot.on_pad else BindFilter.KEYBOARD_OR_MOUSE
        self.input_system.start_rebind(name, index, wanted, player, part, TIMEOUT)
        question = "Press a pad button for" if slot.on_pad else "Press a key or mouse button for"
        if slot.on_pad and part is None and name not in self.input_system._names.actions:
            question = "Move a stick for"
        self._prompt = self.add_child(RebindPrompt(question, place_label(name, part), self.style))

    def _review(self) -> None:
        system, chosen = self.input_system, self.input_system.pending_rebind()
        assert chosen is not None
        conflicts = [each for each in system.rebind_conflicts(self._contexts_known) if each.name not in self._hidden]
        outcomes = {choice: system._map_if_confirmed(choice, self._contexts_known) for choice in OnConflict}
        system.cancel_rebind()
        if not conflicts or outcomes[OnConflict.KEEP_BOTH] == system.map:
            self._commit(outcomes[OnConflict.KEEP_BOTH])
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
        items = [
            MenuItem(label, partial(self._commit, outcomes[choice]), closes=True) for choice, label in labels.items()
        ]
        self._ask(f"{self.input.player(self._player)._label(chosen)} is in use", items, f"It is bound to {others}.")

    def _commit(self, input_map: InputMap) -> None:
        self.message = guard.lockout(self.input_system.map, input_map) or ""
        if not self.message:
            self.input_system._rebound(input_map)
            self._show_problem()
        for child in self.children:
            if isinstance(child, Grid):
                child.message = self.message

    def _show_problem(self) -> None:
        profiles = self.input_system.profiles
        self.message = (profiles and profiles.problem) or ""

    def _offer_more(self, entry: Entry) -> None:
        system = self.input_system
        reset = edits.reset(system.map, system.defaults, [entry.name], self._player)
        items = [MenuItem("Reset to default", partial(self._commit, reset), closes=True)]
        if not isinstance(entry, Action) and entry.name != "Navigate":  # a dulled Navigate would be a lockout too
            items.insert(0, MenuItem("Sensitivity and feel", partial(self._tune, entry.name), closes=True))
        for slot in (slot for row in rows_of(entry, self._player) for slot in row.slots if slot and slot.shown):
            cleared = edits.rebound(system.map, slot.place, None)
            items.append(MenuItem(f"Clear {self._label(slot)}", partial(self._commit, cleared), closes=True))
        self._ask(words(entry.name), items)

    def _tune(self, name: str) -> None:
        self.add_child(TuningPage(name, self._player, self._commit, self.style))

    def _ask_reset_all(self) -> None:
        def reset() -> None:
            self.input_system.reset_bindings(player=self._player)
            self._show_problem()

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
