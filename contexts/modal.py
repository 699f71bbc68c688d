"""What the stock widgets share: only the newest hears a player, and no press serves two of them."""

from __future__ import annotations

from collections.abc import Sequence

from arcade.types import LBWH, Rect
from floptle_arcade.nodes.painter import Painter
from floptle_arcade.nodes.pointer import PointerNode
from floptle_arcade.nodes.settings import is_chosen
from floptle_arcade.nodes.style import Style
from pyglet.math import Vec2

from floptle_arcade.domains.input import Input


class Modal(PointerNode):
    screen_space = True
    repeat_delay = 0.4
    repeat_interval = 0.1

    def __init__(self, style: Style | None) -> None:
        self._painter = Painter(style or Style())

    @property
    def style(self) -> Style:
        return self._painter.style

    @style.setter
    def style(self, style: Style) -> None:
        self._painter.style = style

    @property
    def is_open(self) -> bool:
        return self._node.stay is not None

    def contains_point(self, point: Vec2) -> bool:
        return self._is_on_top()

    def on_update(self, delta_time: float) -> None:
        tree, frame = self._node.home(), self.input_system._frame.passes
        players = [each for each in self._players() if self._is_on_top(each) and tree.modal_turns.get(each) != frame]
        tree.modal_turns |= dict.fromkeys(players, frame)
        if players:
            self._take_turn([self.input.player(each) for each in players])

    def _take_turn(self, readers: Sequence[Input]) -> None:
        raise NotImplementedError

    def _node_entered(self) -> None:
        self._node.home().modals.append(self)
        self._take_over()

    def _node_left(self) -> None:
        self._take_over()

    def _take_over(self) -> None:
        """The press or direction that changed the widget on top is not for the new one."""
        system = self.input_system
        system._hand_over()
        for player in self._players():
            if system._names.has("Navigate"):
                system.player(player).cancel_gestures("Navigate")

    def _players(self) -> Sequence[int]:
        """Anyone may use a widget, unless it was given to one player."""
        if is_chosen(self, "player_number"):
            return [self.player_number]
        return range(1, self.input_system.map.players + 1)

    def _is_on_top(self, player: int | None = None) -> bool:
        if player is None:
            return any(map(self._is_on_top, self._players()))
        rivals = [each for each in self._node.home().modals if isinstance(each, Modal) and player in each._players()]
        return self is max(
            reversed(rivals), key=lambda each: each.input_context.priority if each.input_context else 0, default=None
        )

    def _step(self, readers: Sequence[Input]) -> tuple[int, int]:
        """The (right, down) step to take in this frame."""
        for reader in readers:
            x, y = reader.repeated_direction("Navigate", self.repeat_delay, self.repeat_interval, real_time=True)
            if x or y:
                return int(x), -int(y)
        return 0, 0

    def _screen(self) -> Rect:
        return LBWH(0, 0, *self._node.home().size())

    def _leave(self) -> None:
        if self.parent is not None:
            self.parent.remove_child(self)


def pressed(readers: Sequence[Input], action: str) -> bool:
    return any(reader.just_pressed(action) for reader in readers)
