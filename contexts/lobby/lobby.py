"""Lobby: players join, get ready and start."""

from __future__ import annotations

from collections.abc import Callable

from floptle_arcade.contexts.lobby.cards import Cards
from floptle_arcade.contexts.lobby.dropouts import Dropouts
from floptle_arcade.contexts.lobby.party import Party
from floptle_arcade.contexts.modal import Modal
from floptle_arcade.contexts.modal_stack import stack_of
from floptle_arcade.contexts.stock import MenuNode
from floptle_arcade.contexts.submenu import Submenu
from floptle_arcade.contexts.widget import Widget
from floptle_arcade.errors import brief
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointing.router import PointerEvent
from floptle_arcade.routing.joining import Deal
from floptle_arcade.ui.style import Style


class Lobby(MenuNode, Widget, Submenu):
    """Add it to a View, or make it a Menu item's action. It pauses the View until the players start.

    It then removes itself, and calls `on_start` with their numbers. From then on a pad that drops out of play pauses
    the game with a prompt, unless `watch_pads` is False. With nobody in it, Cancel closes it if there is an `on_cancel`
    to call or a menu to go back to.
    """

    def __init__(
        self,
        on_start: Callable[[list[int]], object] | None = None,
        *,
        on_cancel: Callable[[], object] | None = None,
        min_players: int = 1,
        keyboard: bool = True,
        watch_pads: bool = True,
        title: str | None = None,
        style: Style | None = None,
    ) -> None:
        for name, callback in (("on_start", on_start), ("on_cancel", on_cancel)):
            if not (callback is None or callable(callback)):
                raise TypeError(f"{name} must be a function. Pass `self.play`, not `self.play()`.")
        if type(min_players) is not int or min_players < 1:
            raise ValueError(f"min_players must be a whole number, 1 or more, not {brief(min_players)}.")
        self._node_modal = Modal(self, style, lambda command: None, self.__each_frame, lambda point: True)
        self.__on_start, self.__on_cancel, self.__title = on_start, on_cancel, title
        self.__least, self.__keyboard, self.__watch_pads = min_players, keyboard, watch_pads
        self.__party: Party | None = None
        self.__before: Deal | None = None  # who had which device, until the players start
        self.__backed_out = False

    @property
    def players(self) -> list[int]:
        """The numbers of those who have joined."""
        return self.__party.players if self.__party else []

    @property
    def ready(self) -> list[int]:
        """The numbers of those who are ready."""
        return [player for player in self.players if self.__party and player in self.__party.ready]

    def close(self) -> None:
        """Close it without starting. Every device goes back to whoever had it."""
        self._node_modal.leave()

    def on_draw(self) -> None:
        if self.__party:
            self.__cards.draw(self.__title)

    def on_pointer_press(self, event: PointerEvent) -> bool:
        """The mouse goes with the first set of keys."""
        engine = self._node.home().engine
        player = next((player for player, keys in (engine.hub.key_sets.dealt or {}).items() if keys == 1), None)
        if event.button is MouseButton.RIGHT:
            self.__cancel([player] if player else [])
        elif event.button is MouseButton.LEFT and player:
            self.__confirm([player])
        elif event.button is MouseButton.LEFT and self.__keyboard and self.__cards.seat_at(event.position):
            engine.joining.seat_keys(1, engine.joining.free_seat())
        return True

    def _node_entered(self) -> None:
        tree = self._node.home()
        engine = tree.engine
        if self.__least > engine.map.players:
            raise ValueError(f"min_players is {self.__least}, but the map has players: {engine.map.players}. Raise it.")
        for modal in list(stack_of(tree).modals):
            if isinstance(modal.widget, Lobby):  # there is one set of seats
                modal.widget.close()
        if isinstance(tree.intake.watcher, Dropouts):
            tree.intake.watcher.close()
        super()._node_entered()
        tree.pause(self._node.stay, True)
        self.__party, self.__before = Party(engine, self.__least), engine.joining.deal()
        self.__cards = Cards(self._node_modal, engine, self.__party)
        self.__watcher, tree.intake.watcher = tree.intake.watcher, None
        engine.joining.stranded, engine.joining.on_cancel = (), self.__back_out
        engine.joining.start(self.__keyboard)

    def _node_left(self) -> None:
        super()._node_left()
        tree, party, self.__party = self._node.home(), self.__party, None
        if party:
            tree.engine.joining.on_cancel = None
            tree.engine.joining.stop()
        if party and self.__before:
            tree.engine.joining.restore(self.__before)
            tree.intake.watcher = self.__watcher

    def __back_out(self) -> None:
        self.__backed_out = not self.players

    def __each_frame(self, seconds: float) -> None:
        readers = {player: self.input.player(player) for player in self._node_modal.users()}
        backed_out, self.__backed_out = self.__backed_out, False
        self.__confirm([player for player, me in readers.items() if me.just_pressed("Confirm")])
        if (cancelling := [player for player, me in readers.items() if me.just_pressed("Cancel")]) or backed_out:
            self.__cancel(cancelling)

    def __confirm(self, players: list[int]) -> None:
        if party := self.__party:
            party.look()
            if party.can_start and party.ready.intersection(players):
                self.__start(party.players)
            party.ready |= set(players) & set(party.players)

    def __cancel(self, players: list[int]) -> None:
        party = self.__party
        if party and not party.players and (self.__on_cancel or isinstance(self.parent, Submenu)):
            self.close()
            if self.__on_cancel:
                self.__on_cancel()
        elif party:
            for player in set(players) - party.ready:
                self._node.home().engine.joining.unseat(player)
            party.ready -= set(players)

    def __start(self, players: list[int]) -> None:
        tree, self.__before = self._node.home(), None
        outermost: Submenu = self
        while isinstance(outermost.parent, Submenu):  # the menus that led here
            outermost = outermost.parent
        outermost.close()
        if self.__watch_pads:
            tree.intake.watcher = Dropouts(tree.engine, players, self.style)
        if self.__on_start:
            self.__on_start(list(players))
