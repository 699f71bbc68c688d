"""An engine's bots and handovers: those of the nodes that are in a shown tree, and no others."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from floptle_arcade.domains.bot_seat import UNTOLD, BotSeat, SavedBot
from floptle_arcade.domains.domain import Domain
from floptle_arcade.domains.handover import Handover, SavedHandover
from floptle_arcade.domains.scope import Scope


class SavedBots(NamedTuple):
    seats: dict[BotSeat, SavedBot]
    handovers: dict[Handover, SavedHandover]


class Bots:
    def __init__(self, show: Callable[[Scope | None, bool], None]) -> None:
        """`show` hears of each coming and going, with the scope that is to follow the passes or to stop."""
        self.seats: dict[BotSeat, None] = {}  # as ordered sets
        self._handovers: dict[Handover, None] = {}
        self.scopes: dict[Scope, None] = {}
        self.in_use = False
        self._show = show

    def add(self, seat: BotSeat) -> None:
        seat.fit_map()
        self.seats[seat] = None
        self._follow(seat.unscoped, True)

    def remove(self, seat: BotSeat) -> None:
        del self.seats[seat]
        seat.rest()
        self._follow(seat.unscoped, False)

    def join(self, handover: Handover) -> None:
        handover.readers += 1
        if handover.readers == 1:
            self._handovers[handover] = None
            handover.source.seat.followers[handover.scope] = handover.source.scope
            self._follow(None if handover.ticks_only else handover.scope, True)

    def leave(self, handover: Handover) -> None:
        handover.readers -= 1
        if not handover.readers:
            del self._handovers[handover], handover.source.seat.followers[handover.scope]
            self._follow(None if handover.ticks_only else handover.scope, False)

    def advance(self, domain: Domain) -> None:
        """After the players' seats."""
        for seat in self.seats:
            seat.advance(domain)
        for handover in self._handovers:
            handover.advance(domain)

    def save(self) -> SavedBots:
        return SavedBots(
            {each: each.save_bot() for each in self.seats}, {each: each.save() for each in self._handovers}
        )

    def as_if_new(self) -> SavedBots:
        return SavedBots({seat: seat.as_if_new() for seat in self.seats}, {})

    def load(self, saved: SavedBots, from_tick: int) -> None:
        """A saved bot whose node is out of the tree is loaded too, since the game may be about to put it back."""
        for seat in self.seats | saved.seats:
            seat.load_bot(saved.seats.get(seat, UNTOLD), from_tick)
        for handover in self._handovers:
            handover.load(saved.handovers.get(handover))

    def _follow(self, scope: Scope | None, follows: bool) -> None:
        self.in_use = bool(self.seats or self._handovers)
        if scope and follows:
            self.scopes[scope] = None
        elif scope:
            del self.scopes[scope]
        self._show(scope, follows)
