"""Who has which keys. The map gives each player a set of keys and mouse buttons, and a lobby may deal them out anew."""

from __future__ import annotations

from floptle_arcade.maps.bindings import AnyBinding, serves
from floptle_arcade.maps.entries import Entry, served
from floptle_arcade.maps.input_map import InputMap, entries_of
from floptle_arcade.maps.labels import is_on_pad, is_virtual
from floptle_arcade.routing.channels import Channel, bound_sides


class KeySets:
    def __init__(self) -> None:
        self.dealt: dict[int, int] | None = None  # each player's set; None while everyone has their own

    def of(self, player: int) -> int | None:
        return player if self.dealt is None else self.dealt.get(player)

    def served(self, entry: Entry, player: int, with_spare: bool = False) -> list[AnyBinding]:
        """Keys for everyone go to those who have a set, or else to player 1. So may the sets that nobody has."""
        dealt = self.dealt
        if dealt is None:
            return served(entry, player)

        def is_theirs(keys: int | None) -> bool:
            if keys is None:
                return player in dealt or (player == 1 and not dealt)
            return keys == dealt.get(player) or (with_spare and player == 1 and keys not in dealt.values())

        return [
            binding
            for binding in entry.bindings
            if (serves(binding, player) if is_on_pad(binding) or is_virtual(binding) else is_theirs(binding.player))
        ]

    def joined_by(self, channel: Channel, input_map: InputMap) -> int | None:
        """The set that this key would bring in."""
        taken = set((self.dealt or {}).values())
        sets = {
            binding.player for entry in entries_of(input_map) for binding in entry.bindings if is_on(binding, channel)
        }
        if sets & taken:
            return None
        return min((keys for keys in sets if keys), default=1 if sets and not taken else None)


def is_on(binding: AnyBinding, channel: Channel, slot: int = 1) -> bool:
    return any(side.channel == channel for side in bound_sides(binding, (slot,)))
