"""Press a button to join: assigns pads and sets of keys to players."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Final, NamedTuple

from floptle_arcade.maps.input_map import InputMap, by_name
from floptle_arcade.maps.sources import PadButton
from floptle_arcade.players.hotplug import Hotplug
from floptle_arcade.players.hub import Hub
from floptle_arcade.players.listeners import Listeners
from floptle_arcade.players.slots import PadInfo, PadSlots, is_on
from floptle_arcade.routing.channels import Channel, PadChannel


class Assignments(NamedTuple):
    """Who had which device, for a lobby that is cancelled."""

    pads: PadSlots
    keys: dict[int, int] | None


class Joining:
    def __init__(
        self, hub: Hub, hotplug: Hotplug, input_map: Callable[[], InputMap], switch: Callable[[], None]
    ) -> None:
        self.on_cancel: Final[Listeners[[]]] = Listeners()  # a lobby's, for Cancel on a device that has not joined
        self.stranded: Sequence[int] = ()  # players who get the next spare pad that is pressed
        self.party: Collection[int] = ()  # those whose pads are not spare
        self._hub, self._pads, self._keys, self._hotplug = hub, hub.pads, hub.key_sets, hotplug
        self._map, self._switch = input_map, switch

    def start(self, keyboard: bool) -> None:
        self._pads.joining, self._hub.keys_may_join = True, keyboard
        self._pads.forget_slots()
        for pad in list(self._pads.connected.values()):
            self.assign_pad(pad, None)
        self._set_key_sets({} if keyboard else None)

    def stop(self) -> None:
        self._pads.joining = self._hub.keys_may_join = False
        if self._keys.assigned is not None:
            self._switch()

    def has_device(self, player: int) -> bool:
        return self._pads.in_slot(player) is not None or player in (self._keys.assigned or ())

    def free_player(self) -> int | None:
        return next((player for player in range(1, self._hub.players + 1) if not self.has_device(player)), None)

    def takes_button(self, pad: PadInfo, button: PadButton) -> bool:
        """True if the press is to do nothing else."""
        if self._pads.joining and self._hotplug.twins.is_echo(pad, button):
            return True
        if self.stranded and pad.slot not in self.party and not self._hotplug.twins.is_twin(pad.id):
            self.assign_pad(pad, self.stranded[0])
            return True
        if not self._pads.joining or pad.slot <= self._hub.players:
            return False
        if self.on_cancel and self._binds("Cancel", PadChannel(1, button)):
            self.on_cancel.notify()
        elif (player := self.free_player()) is None:
            return False
        else:
            self.assign_pad(pad, player)
        return True

    def takes_key(self, key: Channel) -> bool:
        """The keys that mean "go back" bring nobody in."""
        keys, player = self._keys.joined_by(key, self._map()), self.free_player()
        if keys is None:
            return False
        if self._binds("Cancel", key) or self._binds("Pause", key):
            self.on_cancel.notify()
            return bool(self.on_cancel)
        if player is not None:
            self.assign_keys(keys, player)
        return player is not None

    def assign_pad(self, pad: PadInfo, player: int | None) -> None:
        """Whatever pad that player had takes this one's place."""
        if player is not None:
            self._hotplug.exchange(pad.slot, player)
        elif pad.slot <= self._hub.players:
            self._hotplug.exchange(pad.slot, self._pads.lowest_vacant(self._hub.players + 1))

    def assign_keys(self, keys: int, player: int | None) -> None:
        assigned = self._key_sets()
        holder = next((holder for holder, theirs in assigned.items() if theirs == keys), None)
        if holder is not None and player in assigned:
            assigned[holder] = assigned[player]
        elif holder is not None:
            del assigned[holder]
        self._set_key_sets(assigned if player is None else assigned | {player: keys})

    def unassign(self, player: int) -> None:
        if pad := self._pads.in_slot(player):
            self.assign_pad(pad, None)
        if keys := (self._keys.assigned or {}).get(player):
            self.assign_keys(keys, None)

    def swap(self, first: int, second: int) -> None:
        self._hotplug.exchange(first, second)
        other = {first: second, second: first}
        self._set_key_sets({other.get(player, player): keys for player, keys in self._key_sets().items()})

    def assignments(self) -> Assignments:
        return Assignments(self._pads.copy(), self._keys.assigned)

    def restore(self, before: Assignments) -> None:
        self._set_key_sets(before.keys)
        self._hotplug.put_back(before.pads)

    def _key_sets(self) -> dict[int, int]:
        return {player: keys for player in range(1, self._hub.players + 1) if (keys := self._keys.of(player))}

    def _set_key_sets(self, assigned: dict[int, int] | None) -> None:
        if assigned != self._keys.assigned:
            self._keys.assigned = assigned
            self._switch()

    def _binds(self, name: str, channel: Channel) -> bool:
        entry = by_name(self._map()).get(name)
        return entry is not None and any(is_on(binding, channel) for binding in entry.bindings)
