"""The rebinding calls of an InputSystem: start, wait for a press, then confirm or cancel."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from floptle_arcade.domains.engine import Engine
from floptle_arcade.maps import checks
from floptle_arcade.maps.bindings import Binding
from floptle_arcade.maps.entries import Action, Axis1
from floptle_arcade.maps.input_map import InputMap, entries_of, entry_named
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.sources import LEFT_STICK, RIGHT_STICK, MouseAxis, PadAxis
from floptle_arcade.maps.text import SourceLike, to_sources
from floptle_arcade.rebinding import conflicts, edits
from floptle_arcade.rebinding.capture import BindFilter, Capture
from floptle_arcade.rebinding.conflicts import Conflict, OnConflict
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.routing.contexts import Context
from floptle_arcade.routing.lines import Line

if TYPE_CHECKING:
    from floptle_arcade.rebinding.profiles import Profiles


class Rebinding(Engine):
    def __init__(self, input_map: InputMap, strict: bool = True) -> None:
        super().__init__(input_map, strict)
        self._defaults = input_map
        self._capture: Capture | None = None
        self._place = Place("")
        self._seconds_left = 0.0
        self.profiles: Profiles | None = None
        """Set by making a `Profiles` for this system. Rebinds are then saved as they are made."""

    @property
    def defaults(self) -> InputMap:
        """The map without the player's rebinds. Assign to change the map and keep those."""
        return self._defaults

    @defaults.setter
    def defaults(self, input_map: InputMap) -> None:
        saved = self.profiles._saved_beyond(self.map) if self.profiles else InputMap()
        self.map = input_map.merged(saved).merged(self.map.diff(self._defaults))
        self._defaults = input_map

    def start_rebind(
        self,
        name: str,
        slot: int = 0,
        filter: BindFilter = BindFilter.ANY_BUTTON,
        player: int = 1,
        part: str | None = None,
        timeout: float | None = 5.0,
        cancel_on: Iterable[SourceLike] = (Key.ESCAPE,),
    ) -> None:
        """Wait for the player to press a control. Until they do, every name reads neutral.

        `slot` counts the entry's bindings that serve the player; one past the end adds a binding. For an axis,
        `part` names one of its keys, and without it a whole stick, trigger or the wheel is bound.
        """
        place = self._checked_place(name, slot, part, player)
        entry, wants = entry_named(self.map, name), None
        if part is None and not isinstance(entry, Action):
            wants = (*PadAxis, MouseAxis.SCROLL_Y) if isinstance(entry, Axis1) else (*LEFT_STICK, *RIGHT_STICK)
            if filter is BindFilter.KEYBOARD_ONLY:
                raise ValueError(f'{name!r} is an axis, so say which of its keys to bind, such as part="plus" or "up".')
        pad = player if self.map.players > 1 else None
        capture = Capture(
            self._hub.values, BindFilter(filter), wants, isinstance(entry, Action), pad, to_sources(cancel_on)
        )
        self._seconds_left = math.inf if timeout in (None, math.inf) else checks.seconds(timeout or 0.0, "timeout")
        self._capture, self._place = capture, place
        self._listen(True)

    @property
    def rebinding(self) -> bool:
        """True from `start_rebind` until it is confirmed, cancelled or timed out."""
        return self._capture is not None

    @property
    def rebind_seconds_left(self) -> float:
        """For a countdown. 0 unless a press is awaited."""
        return self._seconds_left if self._hub.capturing else 0.0

    def pending_rebind(self) -> Binding | None:
        """What the player pressed, once they have."""
        return self._capture.result if self._capture else None

    def rebind_conflicts(self, contexts: Iterable[Context] = ()) -> list[Conflict]:
        """The bindings that share the pending one's control, among the names that can be live with it.

        The contexts pushed so far are known. Pass those that the game has not pushed yet.
        """
        chosen = self.pending_rebind()
        known = [*self._contexts_seen.values(), *contexts]
        return conflicts.find(self.map, self._place, chosen, known) if chosen else []

    def confirm_rebind(self, on_conflict: OnConflict = OnConflict.KEEP_BOTH, contexts: Iterable[Context] = ()) -> bool:
        """Put the pending binding into the map. False, and nothing happens, if none is pending."""
        if self.pending_rebind() is None:
            return False
        self._rebound(self._map_if_confirmed(OnConflict(on_conflict), contexts))
        return True

    def cancel_rebind(self) -> None:
        self._capture = None
        self._listen(False)

    def clear_binding(self, name: str, slot: int = 0, player: int = 1, part: str | None = None) -> None:
        """Remove one of a player's bindings, or one key of an axis's set."""
        self._rebound(edits.rebound(self.map, self._checked_place(name, slot, part, player), None))

    def reset_bindings(self, name: str | None = None, player: int | None = None) -> None:
        """Go back to the defaults: for one entry or all, and for one player or all."""
        if player is not None:
            self._seat(player)
        names = [entry.name for entry in entries_of(self.map)] if name is None else [name]
        self._rebound(edits.reset(self.map, self.defaults, names, player))

    def _checked_place(self, name: str, slot: int, part: str | None, player: int) -> Place:
        place = Place(name, slot, part, self._seat(player).player)
        edits.check_place(self.map, place)
        return place

    def _map_if_confirmed(self, on_conflict: OnConflict, contexts: Iterable[Context]) -> InputMap:
        chosen = self.pending_rebind()
        assert chosen is not None
        return conflicts.settled(self.map, self._place, chosen, self.rebind_conflicts(contexts), on_conflict)

    def _rebound(self, input_map: InputMap) -> None:
        """Take a map that the player has changed, and save it."""
        self.cancel_rebind()
        self.map = input_map
        if self.profiles:
            self.profiles._save_or_report()

    def _map_changed(self) -> None:
        if self._capture:
            try:
                self._checked_place(*self._place)
            except (KeyError, ValueError):
                self.cancel_rebind()

    def _listen(self, listening: bool) -> None:
        hub = self._hub
        if hub.capturing != listening:
            hub.prompt = self._hear if listening else None
            self._switch()

    def _hear(self, line: Line, value: float, interrupted: bool) -> None:
        capture = self._capture
        assert capture is not None
        if interrupted:
            capture.forget_modifiers()
        capture.hear(line, value)
        if capture.cancelled:
            self.cancel_rebind()
        elif capture.result:
            self._listen(False)

    def _count_down(self, seconds: float) -> None:
        self._seconds_left -= seconds
        if self._seconds_left <= 1e-9:
            self.cancel_rebind()
