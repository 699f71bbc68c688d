"""Which pad is in which slot, and which player has which set of keys. Unplugging renumbers nobody."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection

import attrs

from floptle_arcade.maps.bindings import AnyBinding, serves
from floptle_arcade.maps.entries import Entry, served
from floptle_arcade.maps.input_map import InputMap, entries_of
from floptle_arcade.maps.labels import is_on_pad, is_virtual
from floptle_arcade.routing.channels import Channel, bound_sides

_REMEMBERED_PADS = 64

Rumble = Callable[[float, float], None]


@attrs.frozen
class PadInfo:
    """A connected pad. `id` tells twins apart; `model` is the same for both."""

    id: str
    model: str
    name: str
    slot: int
    _rumble: Rumble | None = attrs.field(default=None, eq=False, repr=False)


def shake(pad: PadInfo, strength: float, seconds: float) -> None:
    if motors := pad._rumble:  # noqa: SLF001
        motors(strength, seconds)


@attrs.frozen
class PadEvent:
    """A pad took or left a slot. `player` is None when the slot is nobody's."""

    pad: PadInfo
    player: int | None
    connected: bool


class PadSlots:
    def __init__(self) -> None:
        self.connected: dict[str, PadInfo] = {}
        self.joining = False
        self._last_models: dict[int, str] = {}  # has every slot that was ever taken
        self._last_slots: dict[str, int] = {}

    @property
    def count(self) -> int:
        return max(self._last_models, default=0)

    def in_slot(self, slot: int) -> PadInfo | None:
        return next((pad for pad in self.connected.values() if pad.slot == slot), None)

    def by_slot(self) -> list[PadInfo]:
        return sorted(self.connected.values(), key=lambda pad: pad.slot)

    def lowest_vacant(self, start: int = 1) -> int:
        return next(slot for slot in itertools.count(start) if not self.in_slot(slot))

    def choose(self, pad_id: str, model: str, players: int, on_keys: Collection[int]) -> int:
        """The players who joined `on_keys` are the last to need a pad."""
        vacant = [slot for slot in sorted(self._last_models) if not self.in_slot(slot)]
        had = [slot for slot in vacant if slot == self._last_slots.get(pad_id)]
        if self.joining:
            return had[0] if had and had[0] not in on_keys else self.lowest_vacant(players + 1)
        same_model = [slot for slot in vacant if self._last_models[slot] == model]
        never_taken = [slot for slot in range(1, players + 1) if slot not in self._last_models]
        choices = [*same_model, *never_taken, *vacant, self.lowest_vacant()]
        needy = [slot for slot in choices if on_keys and slot <= players and slot not in on_keys]
        return (*had, *needy, *choices)[0]

    def put(self, pad: PadInfo) -> None:
        self.connected[pad.id] = pad
        self._last_models[pad.slot] = pad.model
        self._last_slots.pop(pad.id, None)
        self._last_slots[pad.id] = pad.slot
        if len(self._last_slots) > _REMEMBERED_PADS:
            del self._last_slots[next(iter(self._last_slots))]

    def copy(self) -> PadSlots:
        other = PadSlots()
        other.connected = dict(self.connected)
        other.remember_as(self)
        return other

    def remember_as(self, other: PadSlots) -> None:
        self._last_models, self._last_slots = dict(other._last_models), dict(other._last_slots)

    def forget_slots(self) -> None:
        self._last_slots.clear()


class KeySets:
    """The map gives each player a set of keys and mouse buttons, and a lobby may assign them anew."""

    def __init__(self) -> None:
        self.assigned: dict[int, int] | None = None  # each player's set; None while everyone has their own

    def of(self, player: int) -> int | None:
        return player if self.assigned is None else self.assigned.get(player)

    def served(self, entry: Entry, player: int, with_spare: bool = False) -> list[AnyBinding]:
        """Keys for everyone go to those who have a set, or else to player 1. So may the sets that nobody has."""
        assigned = self.assigned
        if assigned is None:
            return served(entry, player)

        def is_theirs(keys: int | None) -> bool:
            if keys is None:
                return player in assigned or (player == 1 and not assigned)
            return keys == assigned.get(player) or (with_spare and player == 1 and keys not in assigned.values())

        return [
            binding
            for binding in entry.bindings
            if (serves(binding, player) if is_on_pad(binding) or is_virtual(binding) else is_theirs(binding.player))
        ]

    def joined_by(self, channel: Channel, input_map: InputMap) -> int | None:
        """The set that this key would bring in."""
        taken = set((self.assigned or {}).values())
        sets = {
            binding.player for entry in entries_of(input_map) for binding in entry.bindings if is_on(binding, channel)
        }
        if sets & taken:
            return None
        return min((keys for keys in sets if keys), default=1 if sets and not taken else None)


def is_on(binding: AnyBinding, channel: Channel, slot: int = 1) -> bool:
    return any(side.channel == channel for side in bound_sides(binding, (slot,)))
