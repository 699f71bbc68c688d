"""The player's changes to an engine's map: start, wait for a press, then confirm or cancel.

There are up to three maps. The defaults are the game's. The player's own map is those with their changes, and is
usually the one in use. A game may assign a third for a while: a rebind then edits that one, and reaches the player's
own only for the entries that the game left alone.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from weakref import WeakValueDictionary

import attrs

from floptle_arcade.errors import UnknownNameError, brief
from floptle_arcade.maps import checks
from floptle_arcade.maps.bindings import AnyBinding, Binding, Press, changed
from floptle_arcade.maps.entries import Action, Axis1, Axis2, Entry, served
from floptle_arcade.maps.input_map import InputMap, by_name, entries_of, entry_named, name_problem, with_entries
from floptle_arcade.maps.labels import is_on_pad
from floptle_arcade.maps.sources import LEFT_STICK, MOST_AXES, RIGHT_STICK, MouseAxis, PadAxis
from floptle_arcade.maps.text import SourceLike, to_sources
from floptle_arcade.players.settings import PlayerSettings
from floptle_arcade.rebinding import conflicts, edits
from floptle_arcade.rebinding.capture import BindFilter, Capture
from floptle_arcade.rebinding.changes import Changes, Outcome, merged_entry
from floptle_arcade.rebinding.conflicts import Conflict, OnConflict
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.routing.channels import Channel
from floptle_arcade.routing.contexts import DIALOGUE, MENU, MENU_NAMES, Context
from floptle_arcade.state.engine import Engine


class Rebinder:
    def __init__(self, engine: Engine, on_change: Callable[[], None]) -> None:
        """`on_change` is called after each rebind or setting that the player makes, so that it can be saved."""
        self.defaults = engine.map
        self._on_change = on_change
        self.outcome = Outcome(engine.map, Changes())  # of the last time that changes were applied to the defaults
        self._changes = Changes()
        self._own = engine.map  # the defaults with those changes: the map in use, unless the game has assigned one
        self._assigned: InputMap | None = None
        self._imposed: dict[str, Entry] = {}  # its entries that are the game's alone, so that no rebind of them is kept
        self._earlier = WeakValueDictionary({id(engine.map): engine.map})  # each `_own` that the game may assign back
        self._engine = engine
        self._capture: Capture | None = None
        self._place = Place("")
        self._seconds_left = 0.0
        self._menus_seen: dict[str, Context] = {}
        engine.after_switch.append(self._note_menus)

    @property
    def in_progress(self) -> bool:
        return self._capture is not None

    @property
    def seconds_left(self) -> float:
        return self._seconds_left if self._engine.hub.capturing else 0.0

    @property
    def pending(self) -> Binding | None:
        return self._capture.result if self._capture else None

    @property
    def has_assigned_map(self) -> bool:
        return self._assigned is not None

    def assign(self, input_map: InputMap) -> None:
        """The game's own swap. Going back to the usual map brings all that the player has changed meanwhile."""
        is_usual = id(input_map) in self._earlier or input_map == self.defaults
        if input_map == self._own or (is_usual and self._assigned not in (None, input_map)):
            self._assigned, self._imposed = None, {}
            self._follow(input_map if input_map == self._own else self._own)
            return
        self._use(input_map)
        own, given = by_name(self._own), by_name(self.defaults)
        self._assigned = input_map
        self._imposed = {
            name: entry
            for name, entry in by_name(input_map).items()
            if entry not in (own.get(name), given.get(name)) and not (is_usual and type(own.get(name)) is type(entry))
        }

    def use_defaults(self, input_map: InputMap) -> None:
        self._apply(self.changes(), input_map)
        self.assign(self._own)

    def reload_defaults(self, input_map: InputMap) -> None:
        """As `use_defaults`, but a map that the game has assigned stays."""
        self._apply(self.changes(), input_map)

    def load(self, changes: Changes) -> Changes:
        """Swap the player's changes for these, and give them as they are now held."""
        self._apply(changes, self.defaults)
        for state in self._engine.player_states:
            state.settings = changes.settings_of(state.player)
        return changes.migrated(self.defaults)

    def changes(self) -> Changes:
        """All that the player has changed."""
        settings = {**self._changes.settings, **{state.player: state.settings for state in self._engine.player_states}}
        return attrs.evolve(self._changes, settings=settings)

    def start(
        self, place: Place, filter: BindFilter, timeout: float | None, cancel_on: Iterable[SourceLike], chord: bool
    ) -> None:
        self._check(place)
        engine = self._engine
        engine.host.catch_up()
        entry, wants = entry_named(engine.map, place.name), None
        if place.part is None and not isinstance(entry, Action):
            further = (PadAxis(f"Axis{number}") for number in range(1, MOST_AXES + 1))
            wants = (
                (*PadAxis, *further, MouseAxis.SCROLL_Y) if isinstance(entry, Axis1) else (*LEFT_STICK, *RIGHT_STICK)
            )
            if filter is BindFilter.KEYBOARD_ONLY:
                raise ValueError(
                    f'{place.name!r} is an axis, so say which of its keys to bind, such as part="plus" or "up".'
                )
        pad = place.player if engine.map.players > 1 else None
        old, is_action = edits.binding_at(engine.map, place), isinstance(entry, Action)
        held = max(bool(chord), len(old.requires) if old and is_on_pad(old) else 0) if is_action else 0
        capture = Capture(engine.hub.values, BindFilter(filter), wants, is_action, pad, to_sources(cancel_on), held)
        self._seconds_left = math.inf if timeout in (None, math.inf) else checks.seconds(timeout or 0.0, "timeout")
        self._capture, self._place = capture, place
        self._listen(True)

    def hear(self, channel: Channel, value: float, interrupted: bool) -> None:
        capture = self._capture
        assert capture is not None
        if interrupted:
            capture.forget_modifiers()
        capture.hear(channel, value)
        if capture.cancelled:
            self.cancel()
        elif capture.result:
            self._listen(False)

    def count_down(self, seconds: float) -> None:
        self._seconds_left -= seconds
        if self._seconds_left <= 1e-9:
            self.cancel()

    def conflicts(self, contexts: Iterable[Context]) -> list[Conflict]:
        known = conflicts.with_the_world([*self._known_contexts(), *contexts], self.defaults)
        return conflicts.find(self._engine.map, self._place, self.pending, known) if self.pending else []

    def confirm(self, choice: OnConflict, contexts: Iterable[Context], keep_menus: bool) -> bool:
        if (chosen := self.pending) is None:
            return False
        found = self.conflicts(contexts)
        self.commit(conflicts.settled(self._engine.map, self._place, chosen, found, OnConflict(choice)), keep_menus)
        return True

    def cancel(self) -> None:
        self._engine.host.catch_up()
        self._capture = None
        self._listen(False)

    def put(self, place: Place, binding: AnyBinding) -> None:
        self._check(place)
        if not isinstance(binding, AnyBinding):
            raise TypeError(f'set_binding() takes a binding, such as Binding("Space"), not {brief(binding)}.')
        self.commit(edits.replaced(self._engine.map, place, binding))

    def smooth(self, name: str, seconds: float) -> None:
        input_map = self._engine.map
        if problem := name_problem(input_map, name, Axis1, Axis2):
            raise UnknownNameError(problem)
        self.commit(with_entries(input_map, [changed(entry_named(input_map, name), smoothing=seconds)]))

    def choose(self, settings: PlayerSettings, player: int) -> None:
        if not isinstance(settings, PlayerSettings):
            raise TypeError(f"set_settings() takes settings, such as PlayerSettings(rumble=0), not {brief(settings)}.")
        self._engine.player_state(player).settings = settings
        self._on_change()

    def style(self, name: str, press: Press | str, player: int) -> None:
        input_map, press = self._engine.map, checks.member(Press, press)
        if problem := name_problem(input_map, name, Action):
            raise UnknownNameError(problem)
        self._engine.player_state(player)
        for position, binding in enumerate(served(entry_named(input_map, name), player)):
            input_map = edits.replaced(input_map, Place(name, position, None, player), changed(binding, press=press))
        self.commit(input_map)

    def clear(self, place: Place, keep_menus: bool) -> None:
        self._check(place)
        self.commit(edits.rebound(self._engine.map, place, None), keep_menus)

    def reset(self, name: str | None, player: int | None, keep_menus: bool) -> None:
        if player is not None:
            self._engine.player_state(player)
        names = list(self._engine.names.entries) if name is None else [name]
        usual = self.defaults
        if self._assigned is not None:
            given = InputMap(players=usual.players)
            usual = self._assigned.merged(
                with_entries(given, (each for each in entries_of(usual) if each.name not in self._imposed))
            )
        self.commit(edits.reset(self._engine.map, usual, names, player), keep_menus, names)

    def commit(self, input_map: InputMap, keep_menus: bool = False, reset: Iterable[str] = ()) -> None:
        if keep_menus:
            conflicts.check_menus(self._engine.map, input_map, self._engine.gettext)
        self.cancel()
        own = self._own_after(input_map)
        self._use(input_map)
        self._note(own, reset)
        if self.outcome.clashes or self.outcome.menus_reset:  # this change may have freed a withheld control
            self._apply(self._changes, self.defaults)
        self._on_change()

    def _use(self, input_map: InputMap) -> None:
        """Swap the map. A rebind in progress ends if its place is gone."""
        known = len(self._engine.player_states)
        self._engine.use(input_map)
        for state in self._engine.player_states[known:]:
            state.settings = self._changes.settings_of(state.player)
        if self._capture:
            try:
                self._check(self._place)
            except (KeyError, ValueError):
                self.cancel()

    def _apply(self, changes: Changes, defaults: InputMap) -> None:
        outcome = changes.over(defaults, self._known_contexts())
        self._changes, self.outcome, self.defaults = outcome.changes, outcome, defaults
        self._follow(outcome.map)

    def _follow(self, own: InputMap) -> None:
        """Take a new map as the player's. An assigned one follows it only where the two were alike."""
        before, live = by_name(self._own), by_name(self._engine.map)
        self._own = self._earlier[id(own)] = own
        if self._assigned is None:
            self._use(own)
        else:
            alike = (each for each in entries_of(own) if before.get(each.name) == live.get(each.name) != each)
            self._use(self._engine.map.merged(with_entries(InputMap(players=own.players), alike)))

    def _own_after(self, edited: InputMap) -> InputMap:
        """The player's map, once the one in use has been edited into this."""
        if self._assigned is None:
            return edited
        before, own = by_name(self._engine.map), by_name(self._own)
        return with_entries(
            self._own,
            (
                merged_entry(before[name], entry, edited.players, own[name], self._own.players)
                for name, entry in by_name(edited).items()
                if entry != before[name] and name not in self._imposed and type(own.get(name)) is type(entry)
            ),
        )

    def _note(self, own: InputMap, reset: Iterable[str]) -> None:
        """A reset also forgets a change that shows no more, because an update has made it the default."""
        before, now, given = by_name(self._own), by_name(own), by_name(self.defaults)
        names = {name for name, entry in now.items() if entry != before.get(name)}
        names |= {name for name in reset if name in now and name not in self._imposed and now[name] == given.get(name)}
        if self.outcome.menus_reset and not names.isdisjoint(MENU_NAMES):  # the player goes on from what they see
            self._changes = self._changes.without(MENU_NAMES.keys() & now.keys())
        if names:
            self._changes = self._changes.noting(names, own, self.defaults)
        self._own = self._earlier[id(own)] = own

    def _known_contexts(self) -> list[Context]:
        return [*self._engine.contexts, *self._menus_seen.values()]

    def _note_menus(self) -> None:
        """A menu's names are no rivals of the world's, open or not. Other contexts often borrow the world's names."""
        self._menus_seen |= {
            each.name: each for each in self._engine.contexts if each.name in (MENU.name, DIALOGUE.name)
        }

    def _check(self, place: Place) -> None:
        self._engine.player_state(place.player)
        edits.check_place(self._engine.map, place)

    def _listen(self, listening: bool) -> None:
        hub = self._engine.hub
        if hub.capturing != listening:
            hub.prompt = self if listening else None
            self._engine.switch()
