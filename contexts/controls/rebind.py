"""One rebind on the controls screen: the prompt, then the question if the control is in use."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from functools import partial

from arcade.types import LBWH, XYWH, Rect

from floptle_arcade.contexts.controls.grid import Grid, Question
from floptle_arcade.contexts.controls.player_controls import ControlsEditor, Field, PlayerControls
from floptle_arcade.contexts.controls.wording import LazyText, place_label
from floptle_arcade.contexts.stock import DIALOGUE, MENU, Context
from floptle_arcade.contexts.widgets.modal import Modal
from floptle_arcade.maps.bindings import Binding
from floptle_arcade.maps.entries import Action, Entry, served
from floptle_arcade.maps.input_map import InputMap, by_name, entry_named
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.maps.translation import gettext_noop
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.rebinding import conflicts
from floptle_arcade.rebinding.capture import BindFilter
from floptle_arcade.rebinding.conflicts import Conflict, OnConflict
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.system import InputSystem, parts_of
from floptle_arcade.ui.painter import Painter

TIMEOUT = 5.0  # seconds

_RESOLUTIONS = {
    OnConflict.SWAP: gettext_noop("Swap"),
    OnConflict.REPLACE: gettext_noop("Replace"),
    OnConflict.KEEP_BOTH: gettext_noop("Keep both"),
}
_ESCAPE = Binding(Key.ESCAPE)


class RebindFlow:
    """The page calls `notice_end` and `notice_press` in each frame, since the system only records what happened."""

    def __init__(
        self, page: Grid, modal: Modal, editor: ControlsEditor, hidden: Collection[str], contexts: Iterable[Context]
    ) -> None:
        self._modal, self._page, self._editor = modal, page, editor
        self._hidden, self._contexts = hidden, (MENU, DIALOGUE, *contexts)
        self._waiting: tuple[_RebindPrompt, PlayerControls, Field] | None = None
        self._seconds_left = 0.0

    def start(self, controls: PlayerControls, field: Field, chord: bool = False) -> None:
        if self._editor.must_wait():
            return
        system, gettext, place = controls.system, controls.gettext, field.place
        entry = entry_named(system.map, place.name)
        lost_escape = _has(system.defaults, place, _ESCAPE) and not _has(system.map, place, _ESCAPE)
        cancel_on = [] if lost_escape and not field.on_pad else [Key.ESCAPE]
        wanted = BindFilter.PAD_ONLY if field.on_pad else BindFilter.KEYBOARD_OR_MOUSE
        system.start_rebind(
            place.name, place.position, wanted, place.player, place.part, TIMEOUT, cancel_on, chord=chord
        )
        self._editor.owns_rebind, self._seconds_left = True, TIMEOUT
        prompt = _RebindPrompt(
            self._modal,
            partial(gettext, _request(entry, field, chord)),
            partial(place_label, gettext, entry, place.part),
            partial(controls.me.label, _ESCAPE) if cancel_on else None,
        )
        self._waiting = (self._page.add_child(prompt), controls, field)

    def notice_end(self) -> None:
        if not self._page.input_system.rebinding:
            self._editor.owns_rebind = False
            if (
                self._waiting and self._seconds_left > 1.5 * parts_of(self._page.input_system).engine.frame.real_dt
            ):  # it did not time out
                self._page.play_cue("cancel")
            self._remove_prompt()
        self._seconds_left = self._page.input_system.rebind_seconds_left

    def notice_press(self) -> None:
        if self._waiting and (chosen := self._page.input_system.pending_rebind()):
            _, controls, field = self._waiting
            self._remove_prompt()
            self._page._node_act("confirm", self._review, controls, field, chosen)  # noqa: SLF001

    def cancel(self) -> None:
        if self._editor.owns_rebind:
            self._editor.owns_rebind = False
            self._page.input_system.cancel_rebind()

    def _remove_prompt(self) -> None:
        if self._waiting:
            self._page.remove_child(self._waiting[0])
            self._waiting = None

    def _review(self, controls: PlayerControls, field: Field, chosen: Binding) -> None:
        system, gettext, me, place = controls.system, controls.gettext, controls.me, field.place
        conflicts = [each for each in system.rebind_conflicts(self._contexts) if each.name not in self._hidden]
        # The game itself may share a control, as Pause and Cancel do Escape.
        sharers = [place, *(Place(each.name, each.slot, each.part, each.player) for each in conflicts)]
        if not conflicts or field.holds(chosen) or all(_has(system.defaults, each, chosen) for each in sharers):
            self._confirm(place, OnConflict.KEEP_BOTH)
            return
        own = {(each.name, each.part) for each in conflicts if each.player == place.player}
        resolutions = _RESOLUTIONS if own or not self._editor.is_for_one_player else [OnConflict.KEEP_BOTH]
        entries = by_name(system.map)
        users = {each.player: controls.user_of(each.player, field.on_pad) for each in conflicts}

        def describe(conflict: Conflict) -> str:
            name = place_label(gettext, entries[conflict.name], conflict.part)
            if (conflict.name, conflict.part) in own:
                return name
            if (user := users[conflict.player]) is None:
                return gettext("{name} on the spare keys", name=name)
            return gettext("player {number}'s {name}", number=user, name=name)

        question = Question(
            self._page,
            lambda: gettext("{control} is in use", control=me.label(chosen)),
            [(partial(gettext, _RESOLUTIONS[each]), partial(self._confirm, place, each)) for each in resolutions],
            lambda: gettext("It is bound to {names}.", names=", ".join(dict.fromkeys(map(describe, conflicts)))),
            on_close=self.cancel,
        )
        self._page.play_cue("error")
        self._page.add_child(question)

    def _confirm(self, place: Place, choice: OnConflict) -> None:
        system = self._page.input_system
        if self._editor.is_for_one_player:
            self._editor.make(partial(_confirm_own, system, place, choice, self._contexts))
        else:
            self._editor.make(partial(system.confirm_rebind, choice, self._contexts, keep_menus=True))
        self.cancel()  # if it was refused


class _RebindPrompt(InputNode):
    """The card that the controls screen shows while it waits for a press."""

    def __init__(self, modal: Modal, request: LazyText, subject: LazyText, cancel_key: LazyText | None) -> None:
        self._modal, self._request, self._subject, self._cancel_key = modal, request, subject, cancel_key
        self._kept = Painter(modal.painter.style)

    @property
    def _painter(self) -> Painter:
        return self._modal.fitted(self._kept)

    @property
    def note(self) -> str:
        gettext, seconds = self._node.home().engine.gettext, math.ceil(self.input_system.rebind_seconds_left)
        if self._cancel_key:
            return gettext("{key} cancels, or wait {seconds} s", key=self._cancel_key(), seconds=seconds)
        return gettext("To cancel, wait {seconds} s", seconds=seconds)

    @property
    def cancel_button(self) -> Rect:
        card, unit = self._card(), self._painter.style.font_size
        return XYWH(card.x, card.bottom + 2.2 * unit, 9 * unit, 2.1 * unit)

    def on_draw(self) -> None:
        style, card, button = self._painter.style, self._card(), self.cancel_button
        unit, gettext, pointed = style.font_size, self._node.home().engine.gettext, self._is_on_button()
        bar = LBWH(card.left + 2 * unit, card.bottom + 6.2 * unit, card.width - 4 * unit, 0.5 * unit)
        left = self.input_system.rebind_seconds_left / TIMEOUT
        with self._painter as paint:
            paint.box(self._modal.screen(), style.backdrop, radius=0)
            paint.panel(card, color=style.cell)
            paint.box(bar, style.cell if style.panel_texture else style.panel)
            paint.box(LBWH(bar.left, bar.bottom, bar.width * left, bar.height), style.accent)
            paint.row(button, pointed, style.panel)
            paint.text_box(self._request(), XYWH(card.x, card.top - 2.3 * unit, bar.width, 2.6 * unit), style.text)
            subject = XYWH(card.x, card.top - 5.4 * unit, bar.width, 3.6 * unit)
            paint.text_box(self._subject(), subject, style.accent, 1.6, bold=True)
            paint.text_box(self.note, XYWH(card.x, card.bottom + 4.7 * unit, bar.width, 2 * unit), style.muted, 0.8)
            inside = XYWH(button.x, button.y, button.width - unit, button.height)
            paint.text_box(gettext("Cancel"), inside, style.on_accent if pointed else style.text, 0.85)

    def _node_entered(self) -> None:
        self._hub = self._node.home().engine.hub
        self._hub.watchers.append(self._on_event)

    def _node_left(self) -> None:
        self._hub.watchers.discard(self._on_event)

    def _on_event(self, channel: object, value: float) -> None:
        """No node gets the pointer during a rebind, but a watcher hears the click before the capture does."""
        if channel is MouseButton.LEFT and value and self._hub.capturing and self._is_on_button():
            self.input_system.cancel_rebind()

    def _is_on_button(self) -> bool:
        place = self._node.home().cursor.position
        return place is not None and self.cancel_button.point_in_rect(place - self._modal.area().bottom_left)

    def _card(self) -> Rect:
        screen, unit = self._modal.screen(), self._painter.style.font_size
        return XYWH(screen.x, screen.y, min(30 * unit, screen.width - unit), 14.6 * unit)


def _confirm_own(system: InputSystem, place: Place, choice: OnConflict, contexts: Iterable[Context]) -> None:
    """As `confirm_rebind` with `keep_menus`, but Swap and Replace leave the other players on the keyboard alone."""
    if (chosen := system.pending_rebind()) is None:
        return
    own = [each for each in system.rebind_conflicts(contexts) if each.player == place.player]
    parts_of(system).rebinder.commit(conflicts.settled(system.map, place, chosen, own, choice), keep_menus=True)


def _has(input_map: InputMap, place: Place, control: Binding) -> bool:
    """In any slot of that name, or of that part of it."""
    entry = by_name(input_map).get(place.name)
    bindings = served(entry, place.player) if entry else []
    if place.part is not None:
        return any(each.parts.get(place.part) == control.source for each in bindings)
    return any(isinstance(each, Binding) and str(each) == str(control) for each in bindings)


def _request(entry: Entry, field: Field, chord: bool) -> str:
    if not field.on_pad:
        return gettext_noop("Press a key or mouse button for")
    if field.place.part is None and not isinstance(entry, Action):
        return gettext_noop("Move a stick for")
    if chord or (field.shown and field.shown.requires):
        return gettext_noop("Hold one pad button and press another for")
    return gettext_noop("Press a pad button for")
