"""PointerNode: what a game subclasses to hear the pointer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyglet.math import Vec2

from floptle_arcade.nodes.pointing.bounds import is_out_of_bounds, is_plain_sprite
from floptle_arcade.nodes.pointing.router import PointerEvent, router_of
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.state import state_of


class _Hovered:
    """Is this the topmost node under the pointer?"""

    # Not a property, so that a game that sets a `hovered` of its own still can.
    def __get__(self, node: PointerNode | None, owner: type | None = None) -> object:
        if node is None:
            return self
        state = state_of(node)
        return state.stay is not None and router_of(state.home()).hovered is state.stay


class PointerNode(InputNode):
    """A node that the pointer can touch. A sprite's hit box is its shape; other nodes define `contains_point`."""

    if TYPE_CHECKING:
        hovered: bool
        """Is this the topmost node under the pointer?"""
    else:
        hovered = _Hovered()

    def contains_point(self, point: Vec2) -> bool:
        """Is this point, in the node's own coordinates, on the node?"""
        collides = getattr(self, "collides_with_point", None)
        return bool(collides and getattr(self, "visible", True) and collides(point))

    def capture_pointer(self) -> None:
        """Get every pointer event, wherever it happens. Handling a press does this until its release."""
        pointer = router_of(self._node.home())
        pointer.captor = self._node.stay or pointer.captor

    def release_pointer(self) -> None:
        """Undo `capture_pointer`."""
        pointer = router_of(self._node.home())
        if pointer.captor is self._node.stay:
            pointer.captor = None

    def on_pointer_enter(self) -> None:
        """This is now the topmost node under the pointer."""

    def on_pointer_exit(self) -> None:
        """It no longer is."""

    def on_pointer_move(self, event: PointerEvent) -> None:
        """The pointer moved over this node."""

    def on_pointer_press(self, event: PointerEvent) -> bool | None:
        """Return True to handle the press. It then reaches no lower node and no action."""

    def on_pointer_drag(self, event: PointerEvent) -> None:
        """The pointer moved while a button that this node saw pressed is down."""

    def on_pointer_release(self, event: PointerEvent) -> None:
        """That button went up, or the node lost the pointer (`event.interrupted`)."""

    def on_pointer_scroll(self, event: PointerEvent) -> bool | None:
        """Return True to handle the wheel."""

    def _node_rules_out(self, x: float, y: float) -> bool:
        has_stock_shape = getattr(self.contains_point, "__func__", None) is PointerNode.contains_point
        return has_stock_shape and is_plain_sprite(self) and is_out_of_bounds(self, x, y)

    def _node_entered(self) -> None:
        super()._node_entered()
        router_of(self._node.home()).touchable[self._node] = self._node_rules_out

    def _node_leaving(self) -> None:
        super()._node_leaving()
        if stay := self._node.stay:
            router_of(self._node.home()).let_go_of(stay)

    def _node_left(self) -> None:
        router_of(self._node.home()).touchable.pop(self._node, None)
        super()._node_left()
