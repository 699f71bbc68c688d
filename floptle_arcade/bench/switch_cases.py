"""What it costs to open and close a menu."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

import attrs

from floptle_arcade import Context, InputSystem
from floptle_arcade.bench import sides
from floptle_arcade.bench.sides import Case, Frame, Plan

_MENU = Context("menu", enabled=["Action2", "Action3", "Axis1"], player=1)


def switch_cases() -> Iterator[Case]:
    yield _players()
    yield _seen_before("a context that was seen before", Plan.of(1))
    yield _seen_before("the same, ten times the map", Plan.of(10))


def _players() -> Case:
    ours, one = (_visits(InputSystem(Plan.of(1).input_map(players)), [_MENU]) for players in (16, 1))
    return Case("one player's context, with 16 players", 2, {"ours": ours, "one player": one})


def _seen_before(name: str, plan: Plan) -> Case:
    """On both sides the pop goes back to tables that are known, as it does in a game."""
    strangers = [attrs.evolve(_MENU, name=f"menu {number}") for number in range(100)]  # more than are remembered
    again, first = (_visits(InputSystem(plan.input_map()), menus) for menus in ([_MENU], strangers))
    return Case(name, 0.3, {"ours": again, "first time": first})


def _visits(system: InputSystem, menus: Iterable[Context]) -> Frame:
    contexts, turns = sides.hold(system).contexts, itertools.cycle(menus)

    def visit() -> None:
        contexts.push(menu := next(turns))
        contexts.pop(menu.name, menu.player)

    return visit
