"""The title, and the View for a Fight on one machine."""

from __future__ import annotations

from pathlib import Path

import arcade

from floptle_arcade import ControlsScreen, GameplayView, Lobby, Menu, MenuItem, MenuView, OnlineLobby, Prompt
from floptle_arcade.demos.common import HUD, PauseButton, PromptBar
from floptle_arcade.demos.fighter.arena import Arena
from floptle_arcade.demos.fighter.art import Stage
from floptle_arcade.demos.fighter.fight import Fight
from floptle_arcade.demos.fighter.opponents import Cpu, Dummy, Opponent

MAP = Path(__file__).with_name("input.ron")


class Title(MenuView):
    def __init__(self) -> None:
        super().__init__(MAP, game="floptle-arcade fighter", background_color=(164, 84, 164))
        self.add_child(_backdrop())
        self.add_child(PromptBar(Prompt("Navigate", "Move"), Prompt("Confirm", "Choose")))
        items = [
            MenuItem("Play", Lobby(lambda players: self.window.show_view(Versus(players)))),
            MenuItem("Play online", OnlineLobby(Fight)),
            MenuItem("Controls", ControlsScreen(contexts=[HUD])),
            MenuItem("Quit", arcade.exit),
        ]
        self.add_child(Menu("Sunset Fighter", items, text="Against a friend, the CPU or a dummy", closable=False))


class Versus(GameplayView):
    """Two people, or one against the CPU or a dummy."""

    def __init__(self, players: list[int]) -> None:
        super().__init__()
        self._players = players
        self._opponent: type[Opponent] = Cpu
        self.fight = self.add_child(Fight(players))
        self.add_child(
            PauseButton(
                MenuItem("Restart", lambda: self._play_against(self._opponent), closes=True),
                MenuItem("Opponent", self._ask_for_opponent, closes=True, enabled=len(players) == 1),
                MenuItem("Title", lambda: self.window.show_view(Title())),
            )
        )
        if len(players) == 1:
            self.fight.hud.visible = False
            self._ask_for_opponent()

    def _ask_for_opponent(self) -> None:
        items = [
            MenuItem("The CPU", lambda: self._play_against(Cpu), closes=True),
            MenuItem("A training dummy", lambda: self._play_against(Dummy), closes=True),
        ]
        self.add_child(Menu("Choose your opponent", items, closable=False))

    def _play_against(self, opponent: type[Opponent]) -> None:
        self.remove_child(self.fight)
        self._opponent, self.fight = opponent, self.add_child(Fight(self._players, opponent))


def _backdrop() -> Stage:
    """The two fighters, standing clear of the menu."""
    arena = Arena()
    arena.bout.bodies[0].x, arena.bout.bodies[1].x = 220, 1060
    return Stage(arena)
