"""The benchmark's cases of a Match: 200 moving sprite nodes."""

from __future__ import annotations

import itertools
from typing import Any

import arcade
import attrs

from floptle_arcade import InputMap, InputNode, Match
from floptle_arcade.system import parts_of
from floptle_arcade.testing import Playtest
from floptle_arcade.tools.bench.sides import DT, Case, Frame


class _Cruiser(InputNode, arcade.SpriteSolidColor):
    def __init__(self, index: int) -> None:
        super().__init__(8, 8, index, index)
        self.change_x, self.health, self.cooldown = 30, 3, 0.0

    def on_fixed_update(self, delta_time: float) -> None:
        self.center_x += self.change_x * delta_time
        self.cooldown += delta_time


class _Fleet(InputNode):
    def __init__(self, players: list[int]) -> None:
        self.ships = [self.add_child(_Cruiser(index)) for index in range(200)]

    def save(self) -> list[Any]:
        return [(each.position, each.velocity, each.angle, each.health, each.cooldown) for each in self.ships]

    def load(self, saved: list[Any]) -> None:
        for each, state in zip(self.ships, saved, strict=True):
            each.position, each.velocity, each.angle, each.health, each.cooldown = state


def _playing() -> tuple[Playtest, Any]:
    game = Playtest(attrs.evolve(InputMap.starter(), players=2))
    return game, game.add(Match.sync_test(_Fleet)).world._node.world  # noqa: SLF001


def _back_and_forth(game: Playtest, save: Any, load: Any) -> Frame:
    """Each load finds that every ship has moved."""
    states = itertools.cycle([game.run(ticks=1) and save(), game.run(ticks=1) and save()])
    return lambda: (save(), load(next(states)))


def saving() -> Case:
    (game, simulation), (other, by_hand) = _playing(), _playing()
    fleet = by_hand.top.node
    sides = {
        "ours": _back_and_forth(game, simulation.save, simulation.load),
        "by hand": _back_and_forth(other, fleet.save, fleet.load),
    }
    return Case("save and restore 200 sprite nodes", 3, sides)


def rollback() -> Case:
    """As a session does it: one restore, and then a snapshot before each tick."""
    game, simulation = _playing()
    system, idle = simulation.system, [parts_of(game.run(ticks=1).system).ticks.idle()] * 2
    start = system.snapshot()

    def roll_back() -> None:
        system.restore(start)
        for _ in range(8):
            system.snapshot()
            simulation.step(DT, idle)

    return Case("an 8-tick rollback, as a share of a frame", 1, {"ours": roll_back})
