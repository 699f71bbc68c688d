"""Targeter and TargetNode: input that finds things by nearness."""

from __future__ import annotations

from typing import Any, cast

from floptle_arcade.nodes.tree.node import InputNode, PredictedNode
from floptle_arcade.nodes.tree.targeting import targeting_of


class Targeter(InputNode):
    """Picks the nearest TargetNode in reach of a character. Add it as the character's child, or mix it in."""

    reach = 96.0
    """How near a target must be to be picked, in pixels from centre to centre."""
    margin = 12.0
    """Against flicker: a target is kept until it is this far out of reach, or another is this much nearer."""

    def __init__(self, *args: Any, reach: float | None = None, margin: float | None = None, **kwargs: Any) -> None:
        if args and type(self) is Targeter:
            raise TypeError("Add a Targeter to its character, and name its reach: hero.add_child(Targeter(reach=96)).")
        super().__init__(*args, **kwargs)  # a sprite's, when it is mixed in
        if reach is not None:
            self.reach = reach
        if margin is not None:
            self.margin = margin

    @property
    def target(self) -> TargetNode | None:
        """The node that it has picked."""
        tree = self._node.tree
        return cast("TargetNode | None", tree and targeting_of(tree).target_of(self._node))

    def _node_entered(self) -> None:
        super()._node_entered()
        _refuse_prediction(self)
        targeting_of(self._node.home()).add_targeter(self._node)

    def _node_left(self) -> None:
        try:
            super()._node_left()
        finally:
            targeting_of(self._node.home()).remove_targeter(self._node)


class TargetNode(InputNode):
    """Something to walk up to and use. Its `on_input` hears the players who target it, before any other node does."""

    hears_own_player = False
    """True to hear its own player from anywhere too, as other nodes do. Set it before the node is added."""

    @property
    def targeters(self) -> tuple[Targeter, ...]:
        """Those that have picked this node."""
        tree = self._node.tree
        return cast("tuple[Targeter, ...]", targeting_of(tree).targeters_of(self._node) if tree else ())

    def accepts_targeter(self, targeter: Targeter) -> bool:
        """May this one, which is in reach, pick it? Return False for a chest that is empty, or not that player's."""
        return True

    def on_target_enter(self, targeter: Targeter, player: int) -> None:
        """That player's Targeter has picked this node."""

    def on_target_exit(self, targeter: Targeter, player: int) -> None:
        """It has let go. Each enter gets one exit, with the same arguments."""

    def _node_entered(self) -> None:
        super()._node_entered()
        _refuse_prediction(self)
        self._node.in_line = self.hears_own_player
        targeting_of(self._node.home()).add_target(self._node)

    def _node_left(self) -> None:
        try:
            super()._node_left()
        finally:
            targeting_of(self._node.home()).remove_target(self._node)


def _refuse_prediction(node: InputNode) -> None:
    if isinstance(node, PredictedNode):
        raise TypeError(
            f"{type(node).__name__} cannot be a PredictedNode as well as a Targeter or TargetNode, because targets "
            "do not roll back. Measure the distance in on_fixed_update instead."
        )
