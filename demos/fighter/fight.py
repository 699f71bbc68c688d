"""The whole game as one node. The same Fight is played on one machine and online."""

from __future__ import annotations

from floptle_arcade import InputNode
from floptle_arcade.demos.common import OnlinePauseButton
from floptle_arcade.demos.fighter.arena import Arena
from floptle_arcade.demos.fighter.art import Stage
from floptle_arcade.demos.fighter.hud import Hud
from floptle_arcade.demos.fighter.opponents import Cpu, Dummy, Opponent


class Fight(InputNode):
    """A player who is alone meets the `opponent`."""

    def __init__(self, players: list[int], opponent: type[Opponent] = Cpu) -> None:
        self.arena = self.add_child(Arena(training=len(players) == 1 and opponent is Dummy))
        names, people = ["Player 1", "Player 2"], players
        if len(players) == 1:
            side = 3 - players[0]
            self.add_child(opponent(self.arena, side))
            names[side - 1] = "CPU" if opponent is Cpu else "Dummy"
        if self.match and (me := self.match.player):
            names[me - 1], people = f"Player {me} (you)", [me]
            self.add_child(OnlinePauseButton(self.match))
        self.add_child(Stage(self.arena))
        self.hud = self.add_child(Hud(self.arena, names, people))
