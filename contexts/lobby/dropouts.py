"""Once a lobby has started the game, a pad that drops out pauses whichever View is showing."""

from __future__ import annotations

from floptle_arcade.contexts.menu import Menu
from floptle_arcade.contexts.menu_items import MenuItem
from floptle_arcade.domains.engine import Engine
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.ui.style import Style


class Dropouts:
    def __init__(self, engine: Engine, players: list[int], style: Style) -> None:
        self._engine, self._style = engine, style
        self._pads = {player: pad.id for player in players if (pad := engine.hub.pads.in_slot(player))}
        self._menu: Menu | None = None
        engine.joining.party = players

    def __call__(self, root: InputNode) -> None:
        """At the start of each frame."""
        pads, say = self._engine.hub.pads, self._engine.say
        self._follow_pads()
        lost = [player for player, pad in self._pads.items() if pad not in pads.connected]
        self._engine.joining.stranded = lost
        if self._menu and (not lost or self._menu.parent is not root):
            self.close()
        if lost:
            self._menu = menu = self._menu or root.add_child(
                Menu("", [MenuItem("", self._play_on)], closable=False, style=self._style)
            )
            menu.title = say("Player {number}'s pad is disconnected", number=lost[0])
            menu.text = say("Plug it back in, or press a button on another pad.")
            menu.items[0].label = say("Play on without it")

    def close(self) -> None:
        menu, self._menu = self._menu, None
        if menu:
            menu.close()

    def _follow_pads(self) -> None:
        """Code may swap or assign pads, and a lone player may pick up another."""
        hub, before = self._engine.hub, self._pads
        self._pads = {}
        for player, pad_id in before.items():
            pad = hub.pads.connected.get(pad_id)
            if (holder := hub.player_of(pad.slot) if pad else player) in self._engine.joining.party:
                self._pads[holder or player] = pad_id
        for player in before:
            if pad := hub.pads.in_slot(hub.last_pads.get(player, player)):
                self._pads[player] = pad.id

    def _play_on(self) -> None:
        for player in self._engine.joining.stranded[:1]:
            del self._pads[player]
