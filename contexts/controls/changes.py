"""Makes the changes that a controls screen's pages ask for, and says why one was not made or not saved."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from floptle_arcade.contexts.controls.wording import Words
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import is_chosen
from floptle_arcade.rebinding.lockout import LockoutError
from floptle_arcade.system import parts_of


class Changes:
    def __init__(self, screen: InputNode, personal: bool) -> None:
        self.message: Words = str
        self.owns_rebind = False  # the system has only one at a time
        self._screen, self._personal = screen, personal

    @property
    def are_one_players(self) -> bool:
        """Must they leave the other players' controls alone?"""
        screen = self._screen
        return self._personal and screen.input_system.map.players > 1 and is_chosen(screen, "player_number")

    def must_wait(self) -> bool:
        """Any change would end the rebind that another player's screen is asking about."""
        system = self._screen.input_system
        if waits := self.are_one_players and system.rebinding and not self.owns_rebind:
            say = parts_of(system).engine.say
            self.message = lambda: say("Another player is changing a control. Try again when they have finished.")
        return waits

    def make(self, change: Callable[[], object]) -> None:
        if self.must_wait():
            return
        try:
            change()
            self.show_problem()
        except LockoutError as error:
            self.message = partial(str, error)

    def show_problem(self) -> None:
        profiles = self._screen.input_system.profiles
        self.message = lambda: (profiles and profiles.problem) or ""
