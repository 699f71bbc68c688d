"""Spares a switch its work: keeps one player's latest tables, and tells when those in use can stay as they are."""

from __future__ import annotations

import attrs

from floptle_arcade.routing.channels import Side
from floptle_arcade.routing.parts import ACTIVE, IDLE
from floptle_arcade.routing.tables import Mark, Plan, Recent, SharedParts, Tables


class TableCache:
    def __init__(self, shared: SharedParts) -> None:
        self._shared = shared
        self._recent: Recent[Tables] = Recent()

    def successor(self, old: Tables, plan: Plan, answers: tuple[Side, ...]) -> Tables:
        held = _held(old)
        return self._recent.get((plan, held, answers), lambda: Tables(self._shared, plan, held, answers))

    def clear(self, in_use: Tables) -> None:
        """The map has changed, so no plan will come back."""
        self._recent = Recent()
        self._shared = attrs.evolve(self._shared, thresholds={**in_use.thresholds}, actions={**in_use.actions})


def is_settled(tables: Tables) -> bool:
    """Would a switch to the same plan change nothing? It may, if a route waits, or a pull or a chord is held."""
    for control in tables.controls.values():
        if control.served and not all(tables.reaches[each.channel].plain for each in control.thresholds):
            return False
    for route in tables.routes.values():
        if route.state is not IDLE and route.state is not ACTIVE:
            return False
    return not tables.answers and (not tables.held or set(tables.held) <= set(_held(tables)))


def _held(tables: Tables) -> tuple[Mark, ...]:
    served = [control for control in tables.controls.values() if control.served]
    return tuple((each.side, each.on) for control in served for each in control.thresholds if each.down)
