"""The player's changes to an engine's map: start, wait for a press, then confirm or cancel."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from floptle_arcade.domains.engine import Engine
from floptle_arcade.domains.settings import PlayerSettings
from floptle_arcade.errors import UnknownNameError, brief
from floptle_arcade.maps import checks
from floptle_arcade.maps.bindings import AnyBinding, Binding, Press, changed
from floptle_arcade.maps.entries import Action, Axis1, Axis2, served
from floptle_arcade.maps.input_map import InputMap, entry_named, name_problem, with_entries
from floptle_arcade.maps.labels import is_on_pad
from floptle_arcade.maps.sources import LEFT_STICK, MOST_AXES, RIGHT_STICK, MouseAxis, PadAxis
from floptle_arcade.maps.text import SourceLike, to_sources
from floptle_arcade.rebinding import conflicts, edits, lockout
from floptle_arcade.rebinding.capture import BindFilter, Capture
from floptle_arcade.rebinding.conflicts import Conflict, OnConflict
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.routing.contexts import Context
from floptle_arcade.routing.lines import Line

_MENUS = ("menu", "dialogue")  # the stock contexts


class Keeper(NamedTuple):
    """Something that saves rebinds."""

    is_in_use: Callable[[], bool]
    save: Callable[[], None]
    saved_beyond: Callable[[InputMap], InputMap]  # the saved entries that this map lacks


class Rebinder:
    def __init__(self, engine: Engine) -> None:
        self.defaults = engine.map
        self.keepers: list[Keeper] = []
        self._engine = engine
        self._capture: Capture | None = None
        self._place = Place("")
        self._seconds_left = 0.0
        self._menus_seen: dict[str, Context] = {}
        engine.after_switch += (self._note_menus,)

    @property
    def in_progress(self) -> bool:
        return self._capture is not None

    @property
    def seconds_left(self) -> float:
        return self._seconds_left if self._engine.hub.capturing else 0.0

    @property
    def pending(self) -> Binding | None:
        return self._capture.result if self._capture else None

    def use(self, input_map: InputMap) -> None:
        """Swap the map. A rebind in progress ends if its place is gone."""
        self._engine.use(input_map)
        if self._capture:
            try:
                self._check(self._place)
            except (KeyError, ValueError):
                self.cancel()

    def use_defaults(self, input_map: InputMap) -> None:
        old, keeper = self._engine.map, self._keeper()
        self.use(input_map.merged(keeper.saved_beyond(old) if keeper else InputMap()).merged(old.diff(self.defaults)))
        self.defaults = input_map

    def start(
        self, place: Place, filter: BindFilter, timeout: float | None, cancel_on: Iterable[SourceLike], chord: bool
    ) -> None:
        self._check(place)
        engine = self._engine
        engine.catch_up()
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

    def hear(self, line: Line, value: float, interrupted: bool) -> None:
        capture = self._capture
        assert capture is not None
        if interrupted:
            capture.forget_modifiers()
        capture.hear(line, value)
        if capture.cancelled:
            self.cancel()
        elif capture.result:
            self._listen(False)

    def count_down(self, seconds: float) -> None:
        self._seconds_left -= seconds
        if self._seconds_left <= 1e-9:
            self.cancel()

    def conflicts(self, contexts: Iterable[Context]) -> list[Conflict]:
        known = [*self._engine.contexts, *self._menus_seen.values(), *contexts]
        return conflicts.find(self._engine.map, self._place, self.pending, known) if self.pending else []

    def confirm(self, choice: OnConflict, contexts: Iterable[Context], keep_menus: bool) -> bool:
        if (chosen := self.pending) is None:
            return False
        found = self.conflicts(contexts)
        self._commit(conflicts.settled(self._engine.map, self._place, chosen, found, OnConflict(choice)), keep_menus)
        return True

    def cancel(self) -> None:
        self._engine.catch_up()
        self._capture = None
        self._listen(False)

    def put(self, place: Place, binding: AnyBinding) -> None:
        self._check(place)
        if not isinstance(binding, AnyBinding):
            raise TypeError(f'set_binding() takes a binding, such as Binding("Space"), not {brief(binding)}.')
        self._commit(edits.replaced(self._engine.map, place, binding))

    def smooth(self, name: str, seconds: float) -> None:
        input_map = self._engine.map
        if problem := name_problem(input_map, name, Axis1, Axis2):
            raise UnknownNameError(problem)
        self._commit(with_entries(input_map, [changed(entry_named(input_map, name), smoothing=seconds)]))

    def choose(self, settings: PlayerSettings, player: int) -> None:
        if not isinstance(settings, PlayerSettings):
            raise TypeError(f"set_settings() takes settings, such as PlayerSettings(rumble=0), not {brief(settings)}.")
        self._engine.seat(player).settings = settings
        if keeper := self._keeper():
            keeper.save()

    def style(self, name: str, press: Press | str, player: int) -> None:
        input_map, press = self._engine.map, checks.member(Press, press)
        if problem := name_problem(input_map, name, Action):
            raise UnknownNameError(problem)
        for position, binding in enumerate(served(entry_named(input_map, name), self._engine.seat(player).player)):
            input_map = edits.replaced(input_map, Place(name, position, None, player), changed(binding, press=press))
        self._commit(input_map)

    def clear(self, place: Place, keep_menus: bool) -> None:
        self._check(place)
        self._commit(edits.rebound(self._engine.map, place, None), keep_menus)

    def reset(self, name: str | None, player: int | None, keep_menus: bool) -> None:
        if player is not None:
            self._engine.seat(player)
        names = list(self._engine.names.entries) if name is None else [name]
        self._commit(edits.reset(self._engine.map, self.defaults, names, player), keep_menus)

    def _note_menus(self) -> None:
        """A menu's names are no rivals of the world's, open or not. Other contexts often borrow the world's names."""
        self._menus_seen |= {each.name: each for each in self._engine.contexts if each.name in _MENUS}

    def _check(self, place: Place) -> None:
        self._engine.seat(place.player)
        edits.check_place(self._engine.map, place)

    def _commit(self, input_map: InputMap, keep_menus: bool = False) -> None:
        if keep_menus:
            lockout.check(self._engine.map, input_map)
        self.cancel()
        self.use(input_map)
        if keeper := self._keeper():
            keeper.save()

    def _keeper(self) -> Keeper | None:
        return next((keeper for keeper in self.keepers if keeper.is_in_use()), None)

    def _listen(self, listening: bool) -> None:
        hub = self._engine.hub
        if hub.capturing != listening:
            hub.prompt = self if listening else None
            self._engine.switch()
