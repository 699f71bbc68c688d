"""Spares a switch its work, by keeping one player's latest plans and tables.

A game goes back and forth between a few screens, so most switches lead to a stack that has been met before. The same
stack then gives the very same `Plan`, and that plan gives the tables that were compiled for it. If the plan is the one
in use and its tables are settled, the switch leaves this player out altogether.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

import attrs

from floptle_arcade.maps.bindings import AnyBinding
from floptle_arcade.maps.entries import Entry
from floptle_arcade.maps.input_map import Names
from floptle_arcade.routing.channels import Side, own_slots
from floptle_arcade.routing.contexts import Context, Ownership, ownership
from floptle_arcade.routing.edges import ACTIVE, IDLE
from floptle_arcade.routing.tables import Plan, SharedParts, Tables, ThresholdKey

T = TypeVar("T")
_Served = Callable[[Entry, int, bool], Sequence[AnyBinding]]  # as `KeySets.served`

KEPT = 8  # of plans, and of tables


class PlayerSetup(NamedTuple):
    """All that a plan depends on, apart from the map, the stack and the disabled names."""

    players: int
    pad_slots: int
    capturing: bool
    keys_may_join: bool
    key_sets: frozenset[tuple[int, int]] | None


class TableCache:
    def __init__(self, shared: SharedParts, player: int) -> None:
        self._shared, self._player = shared, player
        self._plans: _Recent[Plan] = _Recent()
        self._tables: _Recent[Tables] = _Recent()
        self._latest: tuple[object, Plan] | None = None  # spares hashing the stack, for a player whom nothing concerns

    def plan(
        self, names: Names, served: _Served, setup: PlayerSetup, stack: Sequence[Context], disabled: set[str]
    ) -> Plan:
        """The very same plan, if nothing has changed that concerns this player."""
        mine = [context for context in stack if context.player in (None, self._player)]
        if self._latest is None or self._latest[0] != (setup, mine, disabled):
            off = frozenset(disabled)
            plan = self._plans.get((setup, tuple(mine), off), lambda: self._new_plan(names, served, setup, mine, off))
            self._latest = (setup, mine, off), plan
        return self._latest[1]

    def successor(self, old: Tables, plan: Plan, answers: tuple[Side, ...]) -> Tables:
        held = _held(old)
        return self._tables.get((plan, held, answers), lambda: Tables(self._shared, plan, held, answers))

    def clear(self, in_use: Tables) -> None:
        """The map has changed, so no plan will come back."""
        self._plans, self._tables, self._latest = _Recent(), _Recent(), None
        self._shared = attrs.evolve(self._shared, thresholds={**in_use.thresholds}, actions={**in_use.actions})

    def _new_plan(
        self, names: Names, served: _Served, setup: PlayerSetup, stack: Sequence[Context], disabled: frozenset[str]
    ) -> Plan:
        player = self._player
        enabled = {name: None for name in names.entries if name not in disabled}
        silent = setup.capturing or player > setup.players
        owners = Ownership(silent=True) if silent else ownership(stack, player, enabled, names.always - disabled)
        in_a_menu = owners.blocker is not None and not setup.keys_may_join  # where nobody's keys should be dead
        bound = [(entry, served(entry, player, in_a_menu)) for entry in names.entries.values()]
        return Plan(bound, own_slots(player, setup.players, setup.pad_slots), owners)


class _Recent(Generic[T]):
    """The few things that were asked for last."""

    def __init__(self) -> None:
        self._oldest_first: dict[Hashable, T] = {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        kept = self._oldest_first
        found = kept[key] = kept.pop(key, None) or make()
        if len(kept) > KEPT:
            del kept[next(iter(kept))]
        return found


def is_settled(tables: Tables) -> bool:
    """Would a switch to the same plan change nothing? Not if a route waits, or a trigger or a chord is held."""
    for control in tables.controls.values():
        if control.served and not all(tables.dependents[each.channel].plain for each in control.thresholds):
            return False
    for route in tables.routes.values():
        if route.state is not IDLE and route.state is not ACTIVE:
            return False
    return not tables.answers and (not tables.held or set(tables.held) <= set(_held(tables)))


def _held(tables: Tables) -> tuple[ThresholdKey, ...]:
    served = [control for control in tables.controls.values() if control.served]
    return tuple((each.side, each.on) for control in served for each in control.thresholds if each.down)
