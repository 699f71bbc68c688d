"""What the stock widgets share: only the newest hears a player, and no press serves two of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from arcade.types import LBWH, Rect

from floptle_arcade.nodes.tree.settings import is_chosen
from floptle_arcade.nodes.tree.state import state_of
from floptle_arcade.routing.edges import PRESS, Stroke
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Style

if TYPE_CHECKING:
    from floptle_arcade.contexts.widget import Widget


class Step(NamedTuple):
    right: int
    down: int


Command = Step | str  # or the name of an action that was pressed


class Modal:
    """`obey` returns False to hear no more in this frame. `pass_time` runs once a frame, unless it is covered."""

    def __init__(
        self, widget: Widget, style: Style | None, obey: Callable[[Command], bool], pass_time: Callable[[float], None]
    ) -> None:
        self.widget = widget
        self.painter = Painter(style or Style())
        self._state = state_of(widget)
        self._obey, self._pass_time = obey, pass_time

    def opened(self) -> None:
        self._state.home().modals.append(self)
        self._take_over()

    def closed(self) -> None:
        tree = self._state.home()
        tree.modals = [modal for modal in tree.modals if modal is not self]
        self._take_over()

    def update(self) -> None:
        tree = self._state.home()
        frame = tree.engine.frame
        players = [
            each for each in self.players() if self.is_on_top(each) and tree.modal_turns.get(each) != frame.passes
        ]
        tree.modal_turns |= dict.fromkeys(players, frame.passes)
        commands = next(filter(None, map(self._commands, players)), [])
        if players:
            self._pass_time(frame.real_dt)
        for command in commands:
            if not self._obey(command) or not self.is_on_top():
                break

    def players(self) -> Sequence[int]:
        """Anyone may use a widget, unless it was given to one player."""
        if is_chosen(self.widget, "player_number"):
            return [self.widget.player_number]
        return range(1, self.widget.input_system.map.players + 1)

    def is_on_top(self, player: int | None = None) -> bool:
        if player is None:
            return any(map(self.is_on_top, self.players()))
        rivals = [each for each in self._state.home().modals if player in each.players()]
        return self is max(reversed(rivals), key=Modal.priority, default=None)

    def priority(self) -> float:
        return self.widget.input_context.priority if self.widget.input_context else 0

    def screen(self) -> Rect:
        return LBWH(0, 0, *self._state.home().size())

    def leave(self) -> None:
        if self.widget.parent is not None:
            self.widget.parent.remove_child(self.widget)

    def _commands(self, player: int) -> list[Command]:
        widget, commands = self.widget, list[Command]()
        for _, what in self._state.home().engine.vantage(player, self._state.within()).happenings():
            if not isinstance(what, Stroke):
                commands += [what[0]] * (what[1] == PRESS)
            elif what.axis == "Navigate":
                commands.append(Step(0, -what.sign) if what.component else Step(what.sign, 0))
        me = widget.input.player(player)
        x, y = me.repeated_direction("Navigate", widget.repeat_delay, widget.repeat_interval, real_time=True)
        if (x or y) and not any(isinstance(each, Step) for each in commands):  # a stick, or a repeat
            commands.insert(0, Step(int(x), -int(y)))
        return commands

    def _take_over(self) -> None:
        """The press or direction that changed the widget on top is not for the new one."""
        engine = self._state.home().engine
        engine.hand_over()
        for player in self.players():
            engine.seat(player).stop_repeating("Navigate")


def first_shown(before: int, selected: int, count: int, total: int) -> int:
    """Scroll a list as little as keeps the selection among the `count` rows on show."""
    return max(0, min(before, selected, total - count), selected - count + 1)
