"""A pad that drops out pauses the game with a prompt, if someone in the game is playing on it.

A LostPadWatcher does the work. A LostPadPrompt runs one for its own View, and a Lobby leaves one running for all Views.
"""

from __future__ import annotations

from collections.abc import Sequence

from floptle_arcade.contexts.stock import MENU
from floptle_arcade.contexts.widgets.menu import Menu
from floptle_arcade.contexts.widgets.menu_items import MenuItem
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import ProcessMode, is_chosen
from floptle_arcade.nodes.tree.tree import NodeState, Tree, TreeEntry, state_of
from floptle_arcade.state.engine import Engine
from floptle_arcade.ui.style import Style


class LostPadPrompt(InputNode):
    """Add it to a View, and the game pauses with a prompt when the pad that someone is playing on is disconnected.

    A game that a Lobby has started does that already.
    """

    process_mode = ProcessMode.ALWAYS

    def __init__(self, *, style: Style | None = None) -> None:
        self.__style = style
        self.__watcher: LostPadWatcher | None = None

    def _node_entered(self) -> None:
        super()._node_entered()
        self.__watcher = LostPadWatcher(self._node.home().engine, None, self.__style)

    def _node_update(self, delta_time: float) -> None:
        tree = self._node.home()
        assert self.__watcher is not None
        is_first = tree.parts.setdefault(LostPadPrompt, self) is self
        if lobby_watcher(tree) or tree.engine.hub.pads.joining or not is_first:
            self.__watcher.close()
        else:
            self.__watcher(self.get_view())

    def _node_left(self) -> None:
        super()._node_left()
        parts = self._node.home().parts
        if parts.get(LostPadPrompt) is self:
            del parts[LostPadPrompt]
        if self.__watcher:
            self.__watcher.close()


def lobby_watcher(tree: Tree) -> LostPadWatcher | None:
    """What a Lobby has left to watch the pads, whichever View is showing."""
    return next((each for each in tree.loop.before_frame if isinstance(each, LostPadWatcher)), None)


class LostPadWatcher:
    """Opens the prompt while a player's pad is gone, and closes it when they have one again."""

    def __init__(self, engine: Engine, players: list[int] | None, style: Style | None) -> None:
        """With None, it watches every player of the map."""
        self._engine, self._style, self._watched = engine, style, players
        self._uses = engine.hotplug.last_devices.pad_uses
        self._pads: dict[int, str] = {}
        self._lost: list[int] = []
        self._menu: Menu | None = None
        self._shown: TreeEntry | None = None
        self._earlier_uses = self._uses.copy()  # as of when the View was shown, or the player last had a node in it
        self._keyless: set[int] = set()
        self._given_keys: dict[int, int] = {}  # their uses when they were handed keys
        self._follow_devices()

    def __call__(self, root: InputNode) -> None:
        """Each frame."""
        engine, tree = self._engine, state_of(root).home()
        self._follow_devices()
        gone = [player for player, pad in sorted(self._pads.items()) if pad not in engine.hub.pads.connected]
        with_nodes = self._follow_nodes(tree)
        self._lost = lost = [
            player
            for player in gone
            if (player in self._lost or self._is_on_pad(player)) and self._is_in_game(player, tree, with_nodes)
        ]
        if self._menu and (not lost or self._menu.parent is not root):
            self.close()
        if not lost:
            return
        is_alone, gettext = engine.map.players == 1, engine.gettext
        engine.joining.party = self._players()
        engine.joining.stranded = () if is_alone else lost  # a lone player has every pad already
        self._menu = menu = self._menu or root.add_child(
            Menu("", [MenuItem("", self._play_on)], closable=False, style=self._style)
        )
        if is_alone:
            menu.title = gettext("Your pad is disconnected")
            menu.text = gettext("Plug it back in, or use another pad.")
        else:
            menu.title = gettext("Player {number}'s pad is disconnected", number=lost[0])
            menu.text = gettext("Plug it back in, or press a button on another pad.")
        menu.items[0].label = gettext("Play on without it")

    def close(self) -> None:
        menu, self._menu = self._menu, None
        if menu:
            self._engine.joining.stranded = ()
            menu.close()

    def _players(self) -> Sequence[int]:
        return self._watched or range(1, self._engine.map.players + 1)

    def _follow_devices(self) -> None:
        """Code may swap or assign pads and keys, and a lone player may pick up another pad."""
        engine, hub, players = self._engine, self._engine.hub, self._players()
        self._pads = {player: pad for player, pad in self._pads.items() if pad not in hub.pads.connected}
        for event in (*engine.pad_events, *hub.pad_events):  # it may have come and gone since the last frame
            was_in_use = event.player in players and hub.last_pads.get(event.player or 0) == event.pad.slot
            if event.player and was_in_use and event.pad.id not in hub.pads.connected:
                self._pads[event.player] = event.pad.id
        for player in players:
            if pad := hub.pads.in_slot(player if hub.players > 1 else hub.last_pads.get(player, 0)):
                self._pads[player] = pad.id
        keyless = {player for player in players if hub.players > 1 and hub.key_sets.of(player) is None}
        self._given_keys |= {player: self._uses[player] for player in self._keyless - keyless}
        self._keyless = keyless

    def _follow_nodes(self, tree: Tree) -> set[int]:
        """The players who have been given a node in this tree."""
        if self._shown is not tree.root.tree_entry:
            self._shown, self._earlier_uses = tree.root.tree_entry, self._uses.copy()
        if self._engine.map.players == 1:
            return set()
        players = {
            state.reader_scope().player_state.player
            for state in tree.sorted_nodes("given to a player", _given_to_a_player)
        }
        for player in players:
            self._earlier_uses[player] = self._uses[player]
        return players

    def _is_on_pad(self, player: int) -> bool:
        """Is it all that they have, or the last thing that they used?"""
        used_last = player in self._engine.hub.last_pads and self._given_keys.get(player) != self._uses[player]
        return used_last or player in self._keyless

    def _is_in_game(self, player: int, tree: Tree, with_nodes: set[int]) -> bool:
        """A View may read its players with no nodes. So using the pad counts too, as does a tree that has nobody."""
        if self._engine.map.players == 1 or player in with_nodes or self._uses[player] != self._earlier_uses[player]:
            return True
        if any(_reads_first_player(state) for state in tree.root.walk()):
            return player == 1
        return not with_nodes and tree.root.node.input_context != MENU

    def _play_on(self) -> None:
        for player in self._lost[:1]:
            self._pads.pop(player, None)


def _given_to_a_player(tree_entry: TreeEntry) -> tuple[int, NodeState] | None:
    own = vars(tree_entry.node).get("player_number", type(tree_entry.node).player_number)
    return (0, tree_entry.state) if own and not tree_entry.state.for_players else None


def _reads_first_player(state: NodeState) -> bool:
    """Is it a node of the world that was given to nobody, and so to player 1, and that reads input?"""
    tree_entry = state.tree_entry
    if tree_entry is None or state.parent is None or tree_entry.screen_space:
        return False
    reads = "input" in vars(state.node) or (state.hears_own_player and "on_input" in tree_entry.callbacks())
    return reads and state.reader_scope().player_state.player == 1 and not is_chosen(state.node, "player_number")
