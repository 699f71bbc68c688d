"""The controls screen's main page: a row for each name, with two keyboard columns, one for the pad, and More."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from floptle_arcade.contexts.controls.grid import Answer, Cell, Grid, LazyRows, Page, Question, Row
from floptle_arcade.contexts.controls.options import SettingsPage, TuningPage
from floptle_arcade.contexts.controls.player_controls import STYLES, ControlsEditor, Field, PlayerControls
from floptle_arcade.contexts.controls.rebind import RebindFlow
from floptle_arcade.contexts.controls.wording import PRESSES, LazyText, place_label, plain, profile_label, with_press
from floptle_arcade.contexts.stock import Context
from floptle_arcade.maps.bindings import AnyBinding, Binding, Cursor, MouseMotion, Press, Tunable, serves
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Entry, blank_keys
from floptle_arcade.maps.input_map import by_name, entries_of
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.labels import is_on_pad, is_virtual, title_of
from floptle_arcade.maps.sources import MouseAxis, Pad, Pointer, Virtual
from floptle_arcade.maps.translation import gettext_noop
from floptle_arcade.players.hub import Device
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.rebinding.profiles import Profiles

_COLUMNS = ((0.25, gettext_noop("Keyboard")), (0.47, gettext_noop("Alternative")), (0.69, gettext_noop("Pad")))
_COLUMN_WIDTH = 0.22


class ControlsTable(Grid):
    """A `personal` table that is given to one of several players changes nobody else's controls."""

    def __init__(
        self,
        on_back: Callable[[], object],
        hide: Collection[str] = (),
        contexts: Iterable[Context] = (),
        personal: bool = False,
    ) -> None:
        super().__init__(ControlsEditor(self, personal))
        self._on_back, self._hidden, self._tab = on_back, hide, 1
        self._rebind = RebindFlow(self, self._node_modal, self._editor, hide, contexts)

    @property
    def _controls(self) -> PlayerControls:
        system = self.input_system
        player = self.player_number if self._editor.is_for_one_player else min(self._tab, self._tabs)
        return PlayerControls(system, player)

    @property
    def _tabs(self) -> int:
        """Online, whoever sits at this machine plays with player 1's controls."""
        return 1 if self._node.home().engine.playing_as else self.input_system.map.players

    @property
    def _options(self) -> _EntryOptions:
        return _EntryOptions(self, self._controls, self._editor, self._rebind)

    def on_update(self, delta_time: float) -> None:
        """Before any widget hears this frame, since another player's screen may start the next rebind."""
        self._rebind.notice_end()

    def on_late_update(self, delta_time: float) -> None:
        self._rebind.notice_press()

    def _node_entered(self) -> None:
        super()._node_entered()
        self._editor.show_problem()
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
        gettext = self._controls.gettext
        if self._editor.is_for_one_player:
            return gettext("Player {number}'s controls", number=self.player_number)
        return gettext("Controls")

    def _depends_on(self) -> object:
        controls = self._controls
        whose = controls.player, controls.owner(on_pad=False), self._editor.is_for_one_player
        return super()._depends_on(), whose, self._is_narrow()

    def _is_narrow(self) -> bool:
        return self._area().width < 38 * self._unit()

    def _build(self) -> Page:
        system, controls, gettext, body = self.input_system, self._controls, self._controls.gettext, LazyRows[Row]()
        entries = [entry for entry in entries_of(system.map) if entry.name not in self._hidden]
        entries.sort(key=lambda entry: (Axis2, Action, Axis1).index(type(entry)))  # movement first
        keys_owner = controls.owner(on_pad=False)
        columns = _COLUMNS if keys_owner else _COLUMNS[2:]
        captions = [
            Cell(partial(gettext, name), left, _COLUMN_WIDTH, faint=True, centred=True) for left, name in columns
        ]
        groups: dict[str | None, list[Entry]] = {None: [], **{entry.group: [] for entry in entries_of(system.map)}}
        for entry in entries:
            groups[entry.group].append(entry)
        for group, members in groups.items():
            if members:
                body.extend([[Cell(partial(gettext, group or gettext_noop("Game")), 0, 0.25, strong=True), *captions]])
                for entry in members:
                    body.add(_count_rows(entry, controls, keys_owner), partial(self._rows_of, entry))
        foot = [
            Cell(lambda: gettext("Reset all"), 0, 0.2, self._options.ask_reset_all),
            Cell(lambda: gettext("Settings"), 0.4, 0.2, self._open_settings),
            Cell(lambda: gettext("Back"), 0.8, 0.2, self._back),
        ]
        return Page(self._head(), body, foot)

    def _head(self) -> Row:
        if self._editor.is_for_one_player:
            return []
        gettext, players = self._controls.gettext, self._tabs
        width = min(0.15, 0.66 / players)

        def tab(number: int) -> Cell:
            is_short = players > 6 or self._is_narrow()
            label = plain(str(number)) if is_short else lambda: gettext("Player {number}", number=number)
            show = partial(self._show_player, number)
            return Cell(label, (number - 1) * width, width, show, strong=number == self._controls.player)

        head = [tab(number) for number in range(1, players + 1) if players > 1]
        if profiles := self.input_system.profiles:
            current, choose = profiles.current, partial(self._choose_profile, profiles)
            head.append(
                Cell(lambda: gettext("Profile: {name}", name=profile_label(gettext, current)), 0.69, 0.31, choose)
            )
        return head

    def _rows_of(self, entry: Entry) -> list[Row]:
        controls, gettext = self._controls, self._controls.gettext
        styles = controls.styles(entry)
        style = styles.pop() if len(styles) == 1 else Press.HOLD  # the name shows it, and a binding shows any other

        def name(row: _BindingRow) -> LazyText:
            return str if row.continues else lambda: with_press(gettext, place_label(gettext, entry, row.part), style)

        def cell(field: Field, left: float) -> Cell:
            shown, me = field.shown, controls.me
            press = shown.press if isinstance(shown, Binding) and shown.press is not style else Press.HOLD
            label = plain("-") if shown is None else lambda: with_press(gettext, me.label(shown), press)
            act = partial(self._options.tune, entry) if field.fixed else partial(self._rebind.start, controls, field)
            return Cell(label, left, _COLUMN_WIDTH, act, faint=not shown)

        rows = [
            [Cell(name(row), 0.02, 0.23)]
            + [cell(field, left) for (left, _), field in zip(_COLUMNS, row.fields, strict=True) if field]
            for row in _binding_rows(entry, controls)
        ]
        more = plain("...") if self._is_narrow() else lambda: gettext("More")
        rows[0].append(Cell(more, 0.91, 0.09, partial(self._options.offer, entry), faint=True))
        return rows

    def _show_player(self, number: int) -> None:
        self._tab = number

    def _open_settings(self) -> None:
        self.add_child(SettingsPage(self._controls, self._editor, self._hidden))

    def _choose_profile(self, profiles: Profiles) -> None:
        def answer(label: LazyText, name: str) -> Answer:
            return label, partial(self._editor.make, partial(profiles.use, name))

        gettext, names = self._controls.gettext, profiles.names
        new = next(name for count in itertools.count(2) if (name := f"Profile {count}") not in names)
        answers = [answer(partial(profile_label, gettext, name), name) for name in names]
        self.add_child(
            Question(self, lambda: gettext("Profiles"), [*answers, answer(lambda: gettext("New profile"), new)])
        )


class _EntryOptions(NamedTuple):
    """What More offers for one action or axis, and what Reset all does."""

    page: Grid
    controls: PlayerControls
    editor: ControlsEditor
    rebind: RebindFlow

    def offer(self, entry: Entry) -> None:
        controls, gettext, answers = self.controls, self.controls.gettext, list[Answer]()
        if self._can_tune(entry):
            answers.append((lambda: gettext("Sensitivity and feel"), partial(self.tune, entry)))
        if styles := controls.styles(entry):
            answers.append((lambda: gettext("Hold, toggle or turbo"), partial(self._ask_style, entry, styles)))
        answers.append(
            (lambda: gettext("Reset to default"), partial(self.editor.make, partial(self._reset, entry.name)))
        )
        fields = [field for row in _binding_rows(entry, controls) for field in row.fields if field]
        answers += [self._clearing(field.place, field.shown) for field in fields if field.shown]
        if isinstance(entry, Action) and (free := _empty_field(controls, entry, on_pad=True)):
            listen = partial(self.rebind.start, controls, free, chord=True)
            answers.append((lambda: gettext("Add a pad combination"), listen))
        self.page.add_child(Question(self.page, partial(title_of, entry, gettext), answers))

    def tune(self, entry: Entry) -> None:
        self.page.add_child(TuningPage(entry, self.controls, self.editor))

    def ask_reset_all(self) -> None:
        gettext = self.controls.gettext

        def text() -> str:
            if self.controls.system.map.players == 1:
                return gettext("All controls go back to their defaults.")
            return gettext("Player {number}'s controls go back to their defaults.", number=self.controls.player)

        answer = (lambda: gettext("Reset"), partial(self.editor.make, self._reset))
        self.page.add_child(Question(self.page, lambda: gettext("Reset all?"), [answer], text))

    def _can_tune(self, entry: Entry) -> bool:
        if isinstance(entry, Action) or entry.name == "Navigate":  # a dulled Navigate would be a lockout too
            return False
        bindings = self.controls.bindings(entry.name)
        return not self.editor.is_for_one_player or any(isinstance(each, Tunable) for _, each in bindings)

    def _ask_style(self, entry: Entry, current: set[Press]) -> None:
        gettext = self.controls.gettext

        def answer(press: Press) -> Answer:
            change = partial(self.controls.set_style, entry.name, press)
            return partial(gettext, PRESSES[press]), partial(self.editor.make, change)

        question = Question(
            self.page,
            partial(title_of, entry, gettext),
            map(answer, STYLES),
            lambda: gettext(
                "Hold lasts until you let go. Toggle lasts until you press again. Turbo taps while you hold."
            ),
        )
        question.selected = min(map(STYLES.index, current))
        self.page.add_child(question)

    def _clearing(self, place: Place, shown: AnyBinding) -> Answer:
        system, gettext, me = self.controls.system, self.controls.gettext, self.controls.me
        clear = partial(system.clear_binding, place.name, place.position, place.player, place.part, keep_menus=True)
        return lambda: gettext("Clear {control}", control=me.label(shown)), partial(self.editor.make, clear)

    def _reset(self, name: str | None = None) -> None:
        system, before = self.controls.system, by_name(self.controls.system.map)
        self.controls.reset(name)
        for axis in entries_of(system.map) if self.editor.is_for_one_player else ():  # all players share its smoothing
            old = before.get(axis.name)
            if isinstance(axis, Axis1 | Axis2) and isinstance(old, Axis1 | Axis2) and axis.smoothing != old.smoothing:
                system.set_smoothing(axis.name, old.smoothing)


class _BindingRow(NamedTuple):
    part: str | None
    continues: bool  # the row above it
    fields: list[Field | None]


def _binding_rows(entry: Entry, controls: PlayerControls) -> Iterator[_BindingRow]:
    def rows(part: str | None, bindings: list[tuple[Place, AnyBinding]], add_keys: bool) -> Iterator[_BindingRow]:
        fields = [_filled_field(place._replace(part=part), binding) for place, binding in bindings]
        keys, pads = ([field for field in fields if field.on_pad == on_pad] for on_pad in (False, True))
        new_key, new_pad = (_empty_field(controls, entry, on_pad, part) for on_pad in (False, True))
        for row in range(_height(len(keys), len(pads))):
            left = [*keys[2 * row : 2 * row + 2], *[new_key if add_keys else None] * 2][:2]
            yield _BindingRow(part, row > 0, [*left, pads[row] if row < len(pads) else new_pad])

    listed = [(place, binding) for place, binding in controls.bindings(entry.name) if not is_virtual(binding)]
    whole = [(place, binding) for place, binding in listed if not binding.parts]
    key_sets, blank = [(place, binding) for place, binding in listed if binding.parts], blank_keys(entry)
    yield from rows(None, whole, add_keys=blank is None)
    if blank and (key_sets or not any(isinstance(each, MouseMotion | Cursor) for _, each in whole)):
        for part in blank.parts:
            yield from rows(part, key_sets, add_keys=True)


def _count_rows(entry: Entry, controls: PlayerControls, keys_owner: int | None) -> int:
    """A map may have hundreds of actions, so theirs are counted without being laid out."""
    if not isinstance(entry, Action):
        return len(list(_binding_rows(entry, controls)))
    keys = pads = 0
    for binding in entry.bindings:
        if isinstance(binding.source, Pad):
            pads += serves(binding, controls.player)
        elif keys_owner and not isinstance(binding.source, Virtual):
            keys += serves(binding, keys_owner)
    return _height(keys, pads)


def _height(keys: int, pads: int) -> int:
    return max(1, (keys + 1) // 2, pads)


def _empty_field(controls: PlayerControls, entry: Entry, on_pad: bool, part: str | None = None) -> Field | None:
    place = controls.free_place(entry.name, on_pad, part)
    return Field(place, on_pad) if place else None


def _filled_field(place: Place, binding: AnyBinding) -> Field:
    if place.part is not None:
        source = binding.parts[place.part]
        return Field(place, is_on_pad(binding), None if source is Key.UNIDENTIFIED else Binding(source))
    fixed = not isinstance(binding, Binding) and any(isinstance(each, MouseAxis | Pointer) for each in binding.sources)
    return Field(place, is_on_pad(binding), binding, fixed)
