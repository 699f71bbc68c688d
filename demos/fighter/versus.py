"""The match on one machine: two people, or one against the CPU or a dummy."""

from __future__ import annotations

from pathlib import Path

from floptle_arcade import GameplayView, Lobby, Menu, MenuItem
from floptle_arcade.demos.common import PauseButton
from floptle_arcade.demos.fighter.arena import Arena
from floptle_arcade.demos.fighter.art import Stage
from floptle_arcade.demos.fighter.hud import Hud
from floptle_arcade.demos.fighter.opponents import Cpu, Dummy, Opponent
from floptle_arcade.demos.fighter.state import FULL_HEALTH, Match

MAP = Path(__file__).with_name("input.ron")


class Versus(GameplayView):
    def __init__(self, local_players: int = 2) -> None:
        super().__init__(MAP, game="floptle-arcade fighter")
        self.arena = self.add_child(Arena())
        self.add_child(Stage(self.arena))
        self.hud = self.add_child(Hud(self.arena, local_players))
        self._opponent: Opponent | None = None
        self._change_opponent = MenuItem("Opponent", self._ask_for_opponent, closes=True)
        restart, players = (
            MenuItem("Restart", self._restart, closes=True),
            MenuItem("Players", self._gather, closes=True),
        )
        extras = [restart, self._change_opponent, players]
        self.pause = self.add_child(PauseButton(*extras) if local_players == 2 else PauseButton(pauses=False))
        if local_players == 2:
            self._gather()
        self._felt = [FULL_HEALTH, FULL_HEALTH]
        self._seats = {1: 1, 2: 2}  # which local player feels each fighter's hits

    def _gather(self) -> None:
        self.remove_child(self.hud)
        self.add_child(Lobby(self._seat_players))

    def _seat_players(self, players: list[int]) -> None:
        self.hud.people, self._seats = players, {player: player for player in players}
        self._change_opponent.enabled = len(players) == 1
        if len(players) == 1:
            self._ask_for_opponent()
        else:
            self._play_against(None)

    def _ask_for_opponent(self) -> None:
        items = [
            MenuItem("The CPU", lambda: self._play_against(Cpu), closes=True),
            MenuItem("A training dummy", lambda: self._play_against(Dummy), closes=True),
        ]
        self.add_child(Menu("Choose your opponent", items, closable=False))

    def _play_against(self, kind: type[Opponent] | None) -> None:
        if self._opponent:
            self.remove_child(self._opponent)
        side = 3 - self.hud.people[0]
        self._opponent = self.add_child(kind(self.arena, side)) if kind else None
        self.hud.names = ["Player 1", "Player 2"]
        if kind:
            self.hud.names[side - 1] = "CPU" if kind is Cpu else "Dummy"
        self._restart()

    def _restart(self) -> None:
        if self.hud.parent is None:
            self.add_child(self.hud)
        self.arena.load(Match(training=isinstance(self._opponent, Dummy)))

    def on_late_update(self, delta_time: float) -> None:
        """Rumble is an effect, so it belongs to frames: a rollback must not repeat it."""
        for index, body in enumerate(self.arena.match.bodies):
            if body.health < self._felt[index] and index + 1 in self._seats:
                self.input.player(self._seats[index + 1]).rumble(0.7, 0.15)
            self._felt[index] = body.health
