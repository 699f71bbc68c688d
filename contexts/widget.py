"""What a game sees of every stock widget."""

from __future__ import annotations

import attrs
from pyglet.math import Vec2

from floptle_arcade.contexts.modal import Modal
from floptle_arcade.nodes.pointing.node import PointerNode
from floptle_arcade.nodes.tree.settings import is_chosen
from floptle_arcade.routing.contexts import Context
from floptle_arcade.ui.style import Style


class Widget(PointerNode):
    screen_space = True
    repeat_delay = 0.4
    repeat_interval = 0.1

    _node_modal: Modal

    @property
    def style(self) -> Style:
        """Its fonts and colours."""
        return self._node_modal.painter.style

    @style.setter
    def style(self, style: Style) -> None:
        self._node_modal.painter.style = style

    @property
    def is_open(self) -> bool:
        """Is it in a shown tree?"""
        return self._node.stay is not None

    def contains_point(self, point: Vec2) -> bool:
        return self._node_modal.hears_pointer_at(point + self._node_modal.area().bottom_left)

    def _node_context(self) -> Context | None:
        """A widget that was given to one player holds its context for that player only."""
        context, tree = self.input_context, self._node.tree
        if (
            context
            and context.player is None
            and tree
            and tree.system.map.players > 1
            and is_chosen(self, "player_number")
        ):
            return attrs.evolve(context, player=self.player_number)
        return context

    def _node_entered(self) -> None:
        super()._node_entered()
        self._node_modal.opened()

    def _node_update(self, delta_time: float) -> None:
        self._node_modal.update()

    def _node_left(self) -> None:
        try:
            super()._node_left()
        finally:
            self._node_modal.closed()
