"""What the stock widgets share: only the newest hears a player, and no press serves two of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from arcade.types import LBWH, Rect
from pyglet.math import Vec2

from floptle_arcade.domains.input import Input
from floptle_arcade.nodes.pointing.node import PointerNode
from floptle_arcade.nodes.tree.settings import is_chosen
from floptle_arcade.routing.edges import PRESS
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Style


class Step(NamedTuple):
    right: int
    down: int


Command = Step | str  # or the name of an action that was pressed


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

    def _node_update(self, delta_time: float) -> None:
        tree, frame = self._node.home(), self.input_system._frame.passes
        players = [each for each in self._players() if self._is_on_top(each) and tree.modal_turns.get(each) != frame]
        tree.modal_turns |= dict.fromkeys(players, frame)
        if players:
            self._pass_time()
        # A key that several players share gives each the same commands, so the first player with any has the frame.
        for command in next(filter(None, (self._commands(self.input.player(each)) for each in players)), ()):
            if not self._obey(command) or not self._is_on_top():
                break

    def _pass_time(self) -> None:
        """Once a frame, while no other widget covers this one."""

    def _obey(self, command: Command) -> bool:
        """Returns False to hear no more in this frame."""
        raise NotImplementedError

    def _commands(self, me: Input) -> list[Command]:
        """A player's steps and presses in this frame, in the order that they made them."""
        strokes = [stroke for stroke in me._scope.now.sample.strokes if stroke.axis == "Navigate"]
        timed: list[tuple[float, Command]] = [
            (each.after_edges - 0.5, Step(0, -each.sign) if each.component else Step(each.sign, 0)) for each in strokes
        ]
        x, y = me.repeated_direction("Navigate", self.repeat_delay, self.repeat_interval, real_time=True)
        if (x or y) and not strokes:  # a stick, or a repeat
            timed.append((-1, Step(int(x), -int(y))))
        unseen = Counter(me.presses())
        for place, (action, kind) in reversed(list(enumerate(me._seat.unscoped.now.sample.edges))):
            if kind == PRESS and unseen[action]:
                unseen[action] -= 1
                timed.append((place, action))
        return [command for _, command in sorted(timed, key=lambda each: each[0])]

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
            system._seat(player).stop_repeating("Navigate")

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

    def _screen(self) -> Rect:
        return LBWH(0, 0, *self._node.home().size())

    def _leave(self) -> None:
        if self.parent is not None:
            self.parent.remove_child(self)


def first_shown(before: int, selected: int, count: int, total: int) -> int:
    """Scroll a list as little as keeps the selection among the `count` rows on show."""
    return max(0, min(before, selected, total - count), selected - count + 1)
