"""A node as the tree knows it, kept apart from the node so that a game's own attributes cannot clash with it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import attrs

from floptle_arcade.routing.contexts import Context
from floptle_arcade.state.bots import Handover
from floptle_arcade.state.input import Input
from floptle_arcade.state.player import ReaderScope
from floptle_arcade.state.scope import Apart, Within

if TYPE_CHECKING:
    from floptle_arcade.nodes.tree.driving import Drive
    from floptle_arcade.nodes.tree.node import InputNode
    from floptle_arcade.nodes.tree.targeting import Targeting
    from floptle_arcade.nodes.tree.tree import Tree, TreeEntry


class Hooks(NamedTuple):
    """What the stock nodes act on, so that a game's overrides of the public callbacks need no super()."""

    entered: Callable[[], None]
    stopped: Callable[[], None]
    leaving: Callable[[], None]  # just before on_exit_tree
    left: Callable[[], None]
    own_context: Callable[[], Context | None]


@attrs.define(eq=False)
class NodeState:
    node: InputNode
    predicted: bool
    hooks: Hooks
    parent: NodeState | None = None
    children: dict[NodeState, None] = attrs.Factory(dict)  # as an ordered set
    birth: int = 0  # higher than that of each earlier sibling
    births: int = 0  # how many children it has ever had
    tree: Tree | None = None  # the last one that it belonged to
    tree_entry: TreeEntry | None = None  # while it is in a shown tree
    ready: bool = False
    freeing: bool = False
    in_line: bool = True  # for its own player's on_input; a target is not, until it is picked
    each_tick: Callable[[float], None] | None = None  # a stock node's, which no override can hide
    targeting: Targeting | None = None  # on a root, once its tree has had a target or a targeter
    drive: Drive | None = None
    handover: Handover | None = None  # what it reads through, since a bot took it or gave it back
    for_players: bool = False  # a widget: no bot above it reaches it or its children
    holds: dict[str, int] = attrs.Factory(dict)  # `heard_down`, and quicker, for a node that is not predicted
    pushed: list[Context] = attrs.Factory(list)
    _reader_scope: ReaderScope | None = None

    @property
    def heard_down(self) -> dict[str, int]:
        """The presses given to `on_input` and not yet released, each with its player."""
        return self.home().engine.heard.of(self) if self.predicted else self.holds

    def walk(self) -> Iterator[NodeState]:
        """The node and its descendants, in tree order."""
        waiting = [self]
        while waiting:
            yield (state := waiting.pop())
            if state.children:
                waiting.extend(reversed(state.children))

    def lineage(self) -> Iterator[NodeState]:
        """The node and its ancestors, nearest first."""
        state: NodeState | None = self
        while state is not None:
            yield state
            state = state.parent

    def height(self) -> int:
        """How many levels the node and its descendants make."""
        levels, level = 0, [self]
        while level:
            levels, level = levels + 1, [child for state in level for child in state.children]
        return levels

    def home(self) -> Tree:
        if self.tree is None:
            raise RuntimeError(
                f"This {type(self.node).__name__} is not in a View yet. Add it with view.add_child(node), and read "
                "input in on_ready or an update callback, not in __init__. A View must call super().__init__() first."
            )
        return self.tree

    def contexts(self) -> list[Context]:
        own = self.node.input_context
        if not isinstance(own, Context | None):
            raise TypeError(f"{type(self.node).__name__}.input_context must be a Context, such as MENU, not {own!r}.")
        own = self.hooks.own_context()
        return [own, *self.pushed] if own else list(self.pushed)

    def within(self) -> Within:
        if self.tree_entry is None:
            return Apart.DEAF
        if self.predicted:
            return Apart.PREDICTED
        return next((held[-1].name for state in self.lineage() if (held := state.contexts())), None)

    def reader_scope(self) -> ReaderScope:
        if self._reader_scope is None:
            source = self.source()
            self._reader_scope = source._replace(scope=self.handover.scope) if self.handover else source
        return self._reader_scope

    def players_scope(self) -> ReaderScope:
        """Where it would stand with no bot."""
        return self.home().engine.reader_scope(self.node.player_number, self.within())

    def source(self) -> ReaderScope:
        """Its nearest bot's input, or else its player's."""
        if self.tree_entry and self.home().engine.bots.player_states:
            for state in self.lineage():
                if state.for_players:
                    break
                if state.drive and (player_state := state.drive.driver.player_state):
                    return ReaderScope(
                        player_state,
                        player_state.ticks_only if self.predicted else player_state.unscoped,
                        self.within(),
                    )
        return self.players_scope()

    def reader(self) -> Input:
        engine, player = self.home().engine, self.node.player_number
        if engine.bots.in_use and (self.handover or self.reader_scope().player_state.player != player):
            return Input(engine, self.reader_scope(), engine.player_state(player).player)
        return engine.reader(player, self.within())

    def forget_reader(self) -> None:
        self._reader_scope = None
        vars(self.node).pop("input", None)

    def settings_changed(self) -> None:
        if self.tree:
            self.tree.refresh(self)

    def place(self) -> tuple[NodeState | None, int]:
        """Differs once the node has been removed, even if it was added to the same parent again."""
        return self.parent, self.birth

    def link(self, child: NodeState) -> None:
        self.children[child] = None
        self.births += 1
        child.parent, child.birth = self, self.births
        child.freeing = False

    def unlink(self, child: NodeState) -> None:
        if child in self.children:
            del self.children[child]
            child.parent = None
            for state in child.walk():
                state.pushed = []

    def free(self, sprite_done: bool = False) -> None:
        family = list(self.walk())
        for state in family:
            state.freeing = True
        try:
            if self.parent is not None:
                self.parent.node.remove_child(self.node)
        finally:
            # A node that on_exit_tree has put elsewhere lives on.
            for state in [each for top in family if top.parent is None for each in top.walk()]:
                if hasattr(state.node, "remove_from_sprite_lists") and not (sprite_done and state is self):
                    state.freeing = True
                    state.node.remove_from_sprite_lists()
                    state.freeing = False
            for state in family:
                state.freeing = False


def state_of(node: InputNode) -> NodeState:
    return node._node  # noqa: SLF001
