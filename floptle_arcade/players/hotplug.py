"""Pads coming and going: who gets which slot, and what the game hears of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

import attrs

from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.sources import MouseButton, PadButton
from floptle_arcade.players.hub import Hub
from floptle_arcade.players.last_device import LastDevices
from floptle_arcade.players.slots import PadEvent, PadInfo, PadSlots, Rumble
from floptle_arcade.routing.channels import pad_slot

_STEAM_IDS = ("de28", "ff11")  # vendor and product, as a GUID spells them


class Hotplug:
    def __init__(self, hub: Hub, last_devices: LastDevices, twins: Twins, slots_changed: Callable[[], None]) -> None:
        self.last_devices, self.twins = last_devices, twins
        self._hub = hub
        self._pads = hub.pads
        self._slots_changed = slots_changed
        self._doubtful: set[str] = set()

    def connect(self, pad: str, model: str, name: str, rumble: Rumble | None, doubtful: bool = False) -> None:
        """Until it is used, a `doubtful` device gives its slot up to any real pad that would get a later one."""
        if pad in self._pads.connected:
            return
        info = PadInfo(pad, model, name, self._slot_for(pad, model), rumble)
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
            self.last_devices.used_keyboard(control)
        elif info := self._pads.connected.get(pad):
            self.last_devices.used_pad(self.used(info).slot)

    def disconnect(self, pad: str) -> None:
        self.twins.forget(pad)
        self._take_out(pad)

    def exchange(self, first: int, second: int) -> None:
        """The pads in these slots, if any, change places."""
        moves = [(pad, new) for old, new in ((first, second), (second, first)) if (pad := self._pads.in_slot(old))]
        if first != second:
            for pad, _ in moves:
                self._take_out(pad.id)
            for pad, slot in moves:
                self._put(attrs.evolve(pad, slot=slot))

    def put_back(self, before: PadSlots) -> None:
        """Each pad returns to its slot. One that has come since is treated as if it were plugged in now."""
        moved = [pad for pad in self._pads.by_slot() if pad != before.connected.get(pad.id)]
        for pad in moved:
            self._take_out(pad.id)
        self._pads.remember_as(before)
        for pad in sorted(moved, key=lambda pad: pad.id not in before.connected):
            old = before.connected.get(pad.id)
            self._put(attrs.evolve(pad, slot=old.slot if old else self._slot_for(pad.id, pad.model)))

    def _slot_for(self, pad: str, model: str) -> int:
        return self._pads.choose(pad, model, self._hub.players, self._hub.key_sets.assigned or ())

    def _swap_ahead(self, info: PadInfo) -> bool:
        ahead = [each for each in self._pads.by_slot() if each.id in self._doubtful and each.slot < info.slot]
        if self._pads.joining or not ahead:
            return False
        self._take_out(ahead[0].id)
        self._take_out(info.id)
        self._put(attrs.evolve(info, slot=ahead[0].slot))
        self._put(attrs.evolve(ahead[0], slot=info.slot))
        return True

    def _take_out(self, pad: str) -> None:
        if info := self._pads.connected.pop(pad, None):
            self._hub.interrupt_styles(lambda channel: pad_slot(channel) == info.slot)
            for channel in list(self._hub.values):
                if pad_slot(channel) == info.slot:
                    self._hub.lift(channel, True)
            self._announce(info, connected=False)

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


class Twins:
    """Steam Input shows a game a virtual pad, and often the real one too. The two must join as one player."""

    def __init__(self, frame: Callable[[], int]) -> None:
        self._frame = frame
        self._originals: dict[str, str] = {}
        self._presses: Counter[str] = Counter()
        self._lately: dict[PadInfo, tuple[PadButton, int]] = {}  # each pad's press, and the last frame for its echo

    def is_echo(self, pad: PadInfo, button: PadButton) -> bool:
        """Is this press another pad's, shown again?"""
        frame = self._frame()
        self._presses[pad.id] += 1
        if (original := self._originals.get(pad.id)) is not None:
            if self._presses[pad.id] - self._presses[original] < 2:  # an echo may come first, but only by one
                return True
            del self._originals[pad.id]  # two people happened to press at once
        for other, (theirs, until) in self._lately.items():
            is_single = other.id not in self._originals.values()
            if theirs is button and frame <= until and is_single and _is_steams(other) != _is_steams(pad):
                self._originals[pad.id], self._presses[pad.id] = other.id, self._presses[other.id]
                return True
        self._lately = {other: each for other, each in self._lately.items() if each[1] >= frame}
        self._lately[pad] = (button, frame + 1)  # a frame may end between the two
        return False

    def released(self, pad: str) -> None:
        for other, (button, until) in self._lately.items():
            if other.id == pad:
                self._lately[other] = (button, min(until, self._frame()))

    def is_twin(self, pad: str) -> bool:
        return pad in self._originals

    def forget(self, pad: str) -> None:
        self._originals = {twin: original for twin, original in self._originals.items() if pad not in (twin, original)}
        del self._presses[pad]


def _is_steams(pad: PadInfo) -> bool:
    return (pad.model[8:12], pad.model[16:20]) == _STEAM_IDS or "steam virtual" in f"{pad.model} {pad.name}".lower()
