"""Works out one player's plan from the map, the stack and the devices, unless it has met them so before."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from floptle_arcade.maps.names import Names
from floptle_arcade.players.hub import Hub
from floptle_arcade.routing.channels import own_slots
from floptle_arcade.routing.contexts import Context, Ownership, ownership
from floptle_arcade.routing.tables import Plan, Recent


class Seating(NamedTuple):
    """All that a plan takes from the hub."""

    players: int
    pad_slots: int
    capturing: bool
    keys_may_join: bool
    dealt: frozenset[tuple[int, int]] | None

    @classmethod
    def of(cls, hub: Hub) -> Seating:
        dealt = None if hub.key_sets.dealt is None else frozenset(hub.key_sets.dealt.items())
        return cls(hub.players, hub.pads.count, hub.capturing, hub.keys_may_join, dealt)


class Planner:
    """It serves one player, for as long as the map stays."""

    def __init__(self, hub: Hub, names: Names, player: int) -> None:
        self._key_sets, self._names, self._player = hub.key_sets, names, player
        self._recent: Recent[Plan] = Recent()
        self._question: object = None
        self._answer = Plan()

    def plan(self, seating: Seating, stack: Sequence[Context], disabled: set[str]) -> Plan:
        """The very same plan, if nothing has changed that concerns this player."""
        mine = [context for context in stack if context.player in (None, self._player)]
        if (seating, mine, disabled) != self._question:
            self._question = (seating, mine, off := frozenset(disabled))
            self._answer = self._recent.get((seating, tuple(mine), off), lambda: self._make(seating, mine, off))
        return self._answer

    def _make(self, seating: Seating, stack: Sequence[Context], disabled: frozenset[str]) -> Plan:
        player, entries = self._player, self._names.entries
        names = {name: None for name in entries if name not in disabled}
        silent = seating.capturing or player > seating.players
        owners = Ownership(silent=True) if silent else ownership(stack, player, names, self._names.always - disabled)
        in_a_menu = owners.blocker is not None and not seating.keys_may_join  # where nobody's keys should be dead
        bound = [(entry, self._key_sets.served(entry, player, in_a_menu)) for entry in entries.values()]
        return Plan(bound, own_slots(player, seating.players, seating.pad_slots), owners)
