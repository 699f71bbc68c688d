"""How a stock widget hears its players. Steps move it at once, as the pointer does. Presses wait for the frame pass."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from arcade.types import LBWH, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.layering import Layering
from floptle_arcade.contexts.modal_stack import ModalStack, stack_of
from floptle_arcade.contexts.steps import NAVIGATE, Step, Steps
from floptle_arcade.domains.vantage import Vantage
from floptle_arcade.maps import checks
from floptle_arcade.maps.keys import Key
from floptle_arcade.nodes.tree.settings import is_chosen
from floptle_arcade.nodes.tree.state import state_of
from floptle_arcade.routing.edges import PRESS, Stroke
from floptle_arcade.routing.lines import MOUSE_LINES
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Style

if TYPE_CHECKING:
    from floptle_arcade.contexts.widget import Widget

Command = Step | str  # or the name of an action that was pressed


class Gui(Protocol):
    """The arcade.gui screen that a GuiNavigator works."""

    @property
    def manager(self) -> object: ...

    def is_typing(self) -> bool: ...
    def end_typing(self, key: Key) -> bool: ...
    def confirm(self) -> None: ...


class Modal:
    """`each_frame` is given the real time that passed, unless the widget is covered. `covers` is where it is drawn."""

    def __init__(
        self,
        widget: Widget,
        style: Style | None,
        obey: Callable[[Command], None],
        each_frame: Callable[[float], None],
        covers: Callable[[Vec2], bool],
    ) -> None:
        self.widget = widget
        self.painter = Painter(style or Style())
        self.dims = True  # it lies over its whole area, and not only where `covers` says
        self.gui: Gui | None = None
        self.leaves_sticks_of: Callable[[int], bool] = lambda player: False  # to a cursor
        self.layering = Layering()
        self._state = state_of(widget)
        self._state.for_players = True
        self._obey, self._each_frame, self._covers = obey, each_frame, covers
        self._stack: ModalStack | None = None
        self._steps: dict[int, Steps] = {}  # of the players whose Navigate it hears now

    def opened(self) -> None:
        assert self._state.stay is not None
        self._state.stay.draw, self.layering = self._draw, Layering()
        self._stack = stack_of(self._state.home())
        self._stack.add(self)

    def closed(self) -> None:
        stack, self._stack, self._steps = self._stack, None, {}
        if stack:
            stack.remove(self)

    def players(self) -> Sequence[int]:
        """Anyone may use a widget, unless it was given to one player."""
        everyone = range(1, self._state.home().engine.map.players + 1)
        if is_chosen(self.widget, "player_number"):
            return [player for player in everyone if player == self.widget.player_number]
        return everyone

    def users(self) -> list[int]:
        """The players for whom it is on top."""
        return [player for player in self.players() if self._stack and self._stack.top(player) is self]

    def hears_pointer_at(self, point: Vec2) -> bool:
        """Everywhere in its area, unless another player is still playing with the mouse."""
        if not self.users() or not self._is_in_area(point):
            return False
        tree, mine = self._state.home(), self.players()
        mice = {seat.player for seat in tree.engine.seats if any(map(seat.router.hears, MOUSE_LINES))}
        if tree.paused_by or mice <= set(mine):
            return True
        shared = any(tree.engine.seat(player).router.binds(line) for player in mine for line in MOUSE_LINES)
        return shared and self._covers(point - self.area().bottom_left)

    def lies_over(self, place: Vec2 | None) -> bool:
        """Is this place in the window hidden by it? With no place: does it have the keys to itself?"""
        tree = self._state.home()
        if place is None:
            return self.dims and bool(tree.paused_by or len(self.players()) == tree.engine.map.players)
        return self._is_in_area(place) and (self.dims or self._covers(place - self.area().bottom_left))

    def reconsider(self) -> None:
        """After a switch, or a change of the widget on top."""
        hearing = [player for player in self.users() if self._vantage(player).will_see(NAVIGATE)]
        self._steps = {player: self._steps.get(player) or Steps(self._vantage(player).seat) for player in hearing}

    def listen(self) -> None:
        """After each event. A key that several players share gives each the same step, and counts once."""
        steps = _once([each.of_keys() + self._stick_steps(player) for player, each in self._steps.items()])
        for step in steps if self._state.stay and self._state.stay.running else ():
            self._obey(step)

    def update(self) -> None:
        self.reconsider()
        players = self._stack.take_turn(self) if self._stack else []
        if not players:
            return
        seconds = self._state.home().engine.frame.real_dt
        commands = _once([self._commands(player) for player in players])
        self._each_frame(seconds)
        for command in commands:
            if self.users():
                self._obey(command)
        times = (
            checks.seconds(self.widget.repeat_delay, "delay"),
            checks.seconds(self.widget.repeat_interval, "interval"),
        )
        for step in _once([each.of_holds(seconds, *times) for each in self._steps.values()]):
            self._obey(step)

    def area(self) -> Rect:
        """Its part of the window."""
        stay = self._state.stay
        return self._state.home().areas.of(stay.area if stay else None)

    def screen(self) -> Rect:
        """The same in its own coordinates."""
        return LBWH(0, 0, *self.area().size)

    def can_measure_text(self) -> bool:
        return self._state.tree is not None and self._state.tree.has_window

    def leave(self) -> None:
        if self.widget.parent is not None:
            self.widget.parent.remove_child(self.widget)

    def is_never_drawn(self) -> bool:
        """Asked after each of the window's draws, and true once."""
        self.layering.was_drawn |= self.painter.has_drawn  # the game may call on_draw itself
        return self.layering.draw_done() and self.widget.drawn_by_tree

    def _draw(self) -> None:
        self.layering.was_drawn |= not self.gui
        if not (self._stack and self._stack.gives_way_to_gui(self)):
            self.widget.on_draw()

    def _is_in_area(self, point: Vec2) -> bool:
        return not self._state.home().areas.cameras or self.area().point_in_rect(point)

    def _stick_steps(self, player: int) -> list[Step]:
        return [] if self.leaves_sticks_of(player) else self._steps[player].of_sticks()

    def _vantage(self, player: int) -> Vantage:
        return self._state.home().engine.vantage(player, self._state.within())

    def _commands(self, player: int) -> list[Command]:
        """The intake lets in one press a frame. Writes to RawInput may be more, with steps between them."""
        commands: list[Command] = []
        for _, what in self._vantage(player).happenings():
            if not isinstance(what, Stroke):
                commands += [what[0]] if what[1] == PRESS else []
            elif player in self._steps:
                commands += self._steps[player].of_stroke(what)
        if player in self._steps and NAVIGATE in self._vantage(player).scope.now.sample.splits:  # the mouse's travel
            me, widget = self.widget.input.player(player), self.widget
            x, y = me.repeated_direction(NAVIGATE, widget.repeat_delay, widget.repeat_interval, real_time=True)
            commands += [Step(int(x), -int(y))] if (x or y) and any(me.offset_and_velocity(NAVIGATE)[0]) else []
        return commands


def _once(by_player: Sequence[Sequence[Command]]) -> list[Command]:
    """Every player's commands, less those that an earlier player has given too."""
    merged: list[Command] = []
    for commands in by_player:
        given = Counter(merged)
        for command in commands:
            given[command] -= 1
            if given[command] < 0:
                merged.append(command)
    return merged


def first_shown(before: int, selected: int, count: int, total: int) -> int:
    """Scroll a list as little as keeps the selection among the `count` rows on show."""
    return max(0, min(before, selected, total - count), selected - count + 1)
