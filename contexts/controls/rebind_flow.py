"""One rebind on the controls screen: the prompt, then the question if the control is in use."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import partial

from floptle_arcade.contexts.controls.binding_rows import Field
from floptle_arcade.contexts.controls.changes import Changes
from floptle_arcade.contexts.controls.own_conflicts import confirm_own
from floptle_arcade.contexts.controls.player_controls import PlayerControls
from floptle_arcade.contexts.controls.question import Question
from floptle_arcade.contexts.controls.rebind_prompt import TIMEOUT, RebindPrompt
from floptle_arcade.contexts.controls.wording import place_label
from floptle_arcade.contexts.modal import Modal
from floptle_arcade.contexts.stock import DIALOGUE, MENU
from floptle_arcade.maps.bindings import Binding
from floptle_arcade.maps.entries import Action, Entry, served
from floptle_arcade.maps.input_map import InputMap, by_name, entry_named
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.speech import to_say
from floptle_arcade.rebinding.capture import BindFilter
from floptle_arcade.rebinding.conflicts import Conflict, OnConflict
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.routing.contexts import Context

_WAYS_OUT = {
    OnConflict.SWAP: to_say("Swap"),
    OnConflict.REPLACE: to_say("Replace"),
    OnConflict.KEEP_BOTH: to_say("Keep both"),
}
_ESCAPE = Binding(Key.ESCAPE)


class RebindFlow:
    def __init__(self, modal: Modal, changes: Changes, hidden: Collection[str], contexts: Iterable[Context]) -> None:
        self._modal, self._page, self._changes = modal, modal.widget, changes
        self._hidden, self._contexts = hidden, (MENU, DIALOGUE, *contexts)
        self._waiting: tuple[RebindPrompt, PlayerControls, Field] | None = None

    def start(self, controls: PlayerControls, field: Field, chord: bool = False) -> None:
        if self._changes.must_wait():
            return
        system, say, place = controls.system, controls.say, field.place
        entry = entry_named(system.map, place.name)
        lost_escape = _has(system.defaults, place, _ESCAPE) and not _has(system.map, place, _ESCAPE)
        cancel_on = [] if lost_escape and not field.on_pad else [Key.ESCAPE]
        wanted = BindFilter.PAD_ONLY if field.on_pad else BindFilter.KEYBOARD_OR_MOUSE
        system.start_rebind(
            place.name, place.position, wanted, place.player, place.part, TIMEOUT, cancel_on, chord=chord
        )
        self._changes.owns_rebind = True
        prompt = RebindPrompt(
            self._modal,
            partial(say, _request(entry, field, chord)),
            partial(place_label, say, entry, place.part),
            partial(controls.me.label, _ESCAPE) if cancel_on else None,
        )
        self._waiting = (self._page.add_child(prompt), controls, field)

    def notice_end(self) -> None:
        if not self._page.input_system.rebinding:
            self._changes.owns_rebind = False
            self._remove_prompt()

    def notice_press(self) -> None:
        if self._waiting and (chosen := self._page.input_system.pending_rebind()):
            _, controls, field = self._waiting
            self._remove_prompt()
            self._review(controls, field, chosen)

    def cancel(self) -> None:
        if self._changes.owns_rebind:
            self._changes.owns_rebind = False
            self._page.input_system.cancel_rebind()

    def _remove_prompt(self) -> None:
        if self._waiting:
            self._page.remove_child(self._waiting[0])
            self._waiting = None

    def _review(self, controls: PlayerControls, field: Field, chosen: Binding) -> None:
        system, say, me, place = controls.system, controls.say, controls.me, field.place
        conflicts = [each for each in system.rebind_conflicts(self._contexts) if each.name not in self._hidden]
        # The game itself may share a control, as Pause and Cancel do Escape.
        sharers = [place, *(Place(each.name, each.slot, each.part, each.player) for each in conflicts)]
        if not conflicts or field.holds(chosen) or all(_has(system.defaults, each, chosen) for each in sharers):
            self._confirm(place, OnConflict.KEEP_BOTH)
            return
        own = {(each.name, each.part) for each in conflicts if each.player == place.player}
        ways = _WAYS_OUT if own or not self._changes.are_one_players else [OnConflict.KEEP_BOTH]
        entries = by_name(system.map)
        users = {each.player: controls.user_of(each.player, field.on_pad) for each in conflicts}

        def rival(conflict: Conflict) -> str:
            name = place_label(say, entries[conflict.name], conflict.part)
            if (conflict.name, conflict.part) in own:
                return name
            if (user := users[conflict.player]) is None:
                return say("{name} on the spare keys", name=name)
            return say("player {number}'s {name}", number=user, name=name)

        question = Question(
            self._page,
            lambda: say("{control} is in use", control=me.label(chosen)),
            [(partial(say, _WAYS_OUT[way]), partial(self._confirm, place, way)) for way in ways],
            lambda: say("It is bound to {names}.", names=", ".join(dict.fromkeys(map(rival, conflicts)))),
            on_close=self.cancel,
        )
        self._page.add_child(question)

    def _confirm(self, place: Place, choice: OnConflict) -> None:
        system = self._page.input_system
        if self._changes.are_one_players:
            self._changes.make(partial(confirm_own, system, place, choice, self._contexts))
        else:
            self._changes.make(partial(system.confirm_rebind, choice, self._contexts, keep_menus=True))
        self.cancel()  # if it was refused


def _has(input_map: InputMap, place: Place, control: Binding) -> bool:
    """In any slot of that name, or of that part of it."""
    entry = by_name(input_map).get(place.name)
    bindings = served(entry, place.player) if entry else []
    if place.part is not None:
        return any(each.parts.get(place.part) == control.source for each in bindings)
    return any(isinstance(each, Binding) and str(each) == str(control) for each in bindings)


def _request(entry: Entry, field: Field, chord: bool) -> str:
    if not field.on_pad:
        return to_say("Press a key or mouse button for")
    if field.place.part is None and not isinstance(entry, Action):
        return to_say("Move a stick for")
    if chord or (field.shown and field.shown.requires):
        return to_say("Hold one pad button and press another for")
    return to_say("Press a pad button for")
