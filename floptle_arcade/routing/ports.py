"""Pads coming, going and joining: who gets which slot, and what the game hears of it."""

from __future__ import annotations

from collections.abc import Callable

import attrs

from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.sources import MouseButton, PadButton
from floptle_arcade.routing.hub import Hub
from floptle_arcade.routing.lines import pad_slot
from floptle_arcade.routing.pads import PadEvent, PadInfo, Rumble


class Ports:
    def __init__(self, hub: Hub, slots_changed: Callable[[], None]) -> None:
        self._hub = hub
        self._pads = hub.pads
        self._slots_changed = slots_changed
        self._doubtful: set[str] = set()

    def connect(self, pad: str, model: str, name: str, rumble: Rumble | None, doubtful: bool = False) -> None:
        """Until it is used, a `doubtful` device gives its slot up to any real pad that would get a later one."""
        if pad in self._pads.connected:
            return
        info = PadInfo(pad, model, name, self._pads.choose(pad, model, self._hub.players), rumble)
        self._doubtful = self._doubtful | {pad} if doubtful else self._doubtful - {pad}
        if doubtful or not self._swap_ahead(info):
            self._put(info)

    def used(self, info: PadInfo) -> PadInfo:
        """A doubtful device has shown itself real. If it has no player, it may take an unused one's slot."""
        if info.id in self._doubtful:
            self._doubtful.remove(info.id)
            if self._hub.player_of(info.slot) is None:
                self._swap_ahead(info)
        return self._pads.connected[info.id]

    def note_use(self, control: Key | MouseButton | PadButton, pad: str = "") -> None:
        """This press reaches no action, but its device is the one that the player last used."""
        if not isinstance(control, PadButton):
            self._hub.used_keyboard(control)
        elif info := self._pads.connected.get(pad):
            slot = self.used(info).slot
            self._hub.used_pad(self._hub.player_of(slot), slot)
            self._hub.wake()

    def disconnect(self, pad: str) -> None:
        if info := self._pads.connected.pop(pad, None):
            for line in list(self._hub.values):
                if pad_slot(line) == info.slot:
                    self._hub.lift(line, True)
            self._announce(info, connected=False)

    def start_joining(self) -> None:
        self._pads.joining = True
        self._pads.forget_slots()
        for info in list(self._pads.connected.values()):
            if info.slot <= self._hub.players:
                self._move(info, self._pads.lowest_vacant(self._hub.players + 1))

    def stop_joining(self) -> None:
        self._pads.joining = False

    def join(self, info: PadInfo) -> bool:
        """A button of this pad was pressed. True if that gave it a player's slot."""
        if self._pads.joining and info.slot > self._hub.players >= (slot := self._pads.lowest_vacant()):
            self._move(info, slot)
            return True
        return False

    def _swap_ahead(self, info: PadInfo) -> bool:
        ahead = [each for each in self._pads.by_slot() if each.id in self._doubtful and each.slot < info.slot]
        if self._pads.joining or not ahead:
            return False
        self.disconnect(ahead[0].id)
        self._move(info, ahead[0].slot)
        self._put(attrs.evolve(ahead[0], slot=info.slot))
        return True

    def _move(self, info: PadInfo, slot: int) -> None:
        self.disconnect(info.id)
        self._put(attrs.evolve(info, slot=slot))

    def _put(self, info: PadInfo) -> None:
        known_slots = self._pads.count
        self._pads.put(info)
        if info.slot > max(known_slots, 1):
            self._slots_changed()
        self._announce(info, connected=True)

    def _announce(self, info: PadInfo, connected: bool) -> None:
        hub = self._hub
        waiting = self._pads.joining and info.slot > hub.players
        hub.pad_events.append(PadEvent(info, None if waiting else hub.player_of(info.slot), connected))
        hub.wake()
