"""What every stock widget stands on, and how it hears its players.

A `Widget` is the node that a game sees. Its `Modal` does the hearing, and is a separate object so that a game's
subclass may use any name that it likes. A tree's open modals make one `ModalStack`.

Who is heard. A widget is for every player, unless it was given to one. Of a player's open widgets only the top one
hears them: that with the highest context, and of those the newest. Contexts alone cannot settle it, since a menu and
the menu that it opened hold the same one.

When. A widget is handed commands, of two kinds:

- A step of Navigate is handed over at once, after the event that made it. The pointer moves the selection at once too,
  so keys, sticks and the mouse act in the order in which they were used, however slow the frame.
- A press, such as Confirm, waits for the frame pass, because it runs the game's code, which may change the tree. Until
  then the event queue holds back those players' later events, so Down, Confirm, Down chooses the second row and not
  the third. The queue asks the stack whose events must wait, and for which actions.

Once only. In each frame a player's presses go to one widget. When the top widget changes, what is held is not handed
on: the press that opens a menu chooses nothing in it, and the one that closes it does not reach the game. A key that
several players share gives each the same command, which counts once.

The mouse is no one player's. A widget has it all over its area, unless someone else is still playing with it. The
window's arcade.gui screens get the mouse and keys before any action does, so the stack also says when a widget lies
over one of them. It learns that from the order in which they are drawn.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Final, Protocol
from weakref import WeakSet

import attrs
from arcade.types import LBWH, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.stock import DIALOGUE, MENU, Context
from floptle_arcade.errors import log
from floptle_arcade.maps import checks
from floptle_arcade.maps.keys import Key
from floptle_arcade.nodes.pointer import PointerNode
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import is_chosen
from floptle_arcade.nodes.tree.tree import Tree, state_of
from floptle_arcade.state.input import Input
from floptle_arcade.state.navigation import (
    NAVIGATE,
    Command,
    Step,
    StepReader,
    binds_mouse,
    frame_commands,
    is_active,
    mouse_players,
)
from floptle_arcade.state.player import PlayerState, ReaderScope
from floptle_arcade.ui.hinted import names_in
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.style import Style

_STOCK_NAMES = {*MENU.enabled, *DIALOGUE.enabled}
_DRAWS_BEFORE_WARNING = 2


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
        return self._node.tree_entry is not None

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

    def _node_draw(self) -> None:
        self._node_modal.draw()

    def _node_left(self) -> None:
        try:
            super()._node_left()
        finally:
            self._node_modal.closed()


class Submenu(InputNode):
    """It can be an item's action. The Menu adds it as a child, and is not drawn until it has removed itself."""

    def close(self) -> None:
        raise NotImplementedError


class Gui(Protocol):
    """The arcade.gui screen of a GuiNavigator."""

    @property
    def manager(self) -> object: ...

    def is_typing(self) -> bool: ...
    def end_typing(self, key: Key) -> bool: ...
    def confirm(self) -> None: ...

    def has_cursor_on_sticks(self, player: int) -> bool:
        """Do this player's Navigate sticks move a PadCursor? Then they make no steps."""


class Modal:
    """One widget's hearing, and its place on the screen.

    `on_frame` is given the real time that passed, in each frame in which the widget is on top. `covers` says where it
    is drawn. One that `dims` the screen lies over its whole area, and not only there.
    """

    def __init__(
        self,
        widget: Widget,
        style: Style | None,
        *,
        on_command: Callable[[Command], None] = lambda command: None,
        on_frame: Callable[[float], None],
        covers: Callable[[Vec2], bool] = lambda point: True,
        dims: bool = True,
        gui: Gui | None = None,
    ) -> None:
        self.widget: Final = widget
        self.painter: Final = Painter(style or Style())
        self.dims: Final = dims
        self.gui: Final = gui
        self.draws = _DrawTracker()
        self._state = state_of(widget)
        self._state.for_players = True
        self._on_command, self._on_frame, self._covers = on_command, on_frame, covers
        self._stack: ModalStack | None = None
        self._steps: dict[int, StepReader] = {}  # of the players whose Navigate it hears now

    def opened(self) -> None:
        self.draws = _DrawTracker()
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

    def user_states(self) -> list[PlayerState]:
        return [self._state.home().engine.player_state(player) for player in self.users()]

    def hears_pointer_at(self, point: Vec2) -> bool:
        """Everywhere in its area, unless another player is still playing with the mouse."""
        if not self.users() or not self._is_in_area(point):
            return False
        tree, mine = self._state.home(), self.players()
        if tree.paused_by or mouse_players(tree.engine.player_states) <= set(mine):
            return True
        shared = any(binds_mouse(tree.engine.player_state(player)) for player in mine)
        return shared and self._covers(point - self.area().bottom_left)

    def lies_over(self, place: Vec2 | None) -> bool:
        """Is this place in the window hidden by it? With no place: does it have the keys to itself?"""
        tree = self._state.home()
        if place is None:
            return self.dims and bool(tree.paused_by or len(self.players()) == tree.engine.map.players)
        return self._is_in_area(place) and (self.dims or self._covers(place - self.area().bottom_left))

    def refresh(self) -> None:
        """After a switch, or a change of the widget on top."""
        hearing = [player for player in self.users() if self._reader_scope(player).will_see(NAVIGATE)]
        self._steps = {
            player: self._steps.get(player) or StepReader(self._reader_scope(player).player_state) for player in hearing
        }

    def listen(self) -> None:
        """After each event. A key that several players share gives each the same step, and counts once."""
        steps = _merged([each.from_keys() + self._stick_steps(player) for player, each in self._steps.items()])
        for step in steps if self._state.tree_entry and self._state.tree_entry.running else ():
            self._on_command(step)

    def update(self) -> None:
        self.refresh()
        players = self._stack.claim_frame(self) if self._stack else []
        if not players:
            return
        seconds = self._state.home().engine.frame.real_dt
        commands = _merged([self._commands(player) for player in players])
        self._on_frame(seconds)
        for command in commands:
            if self.users():
                self._on_command(command)
        times = (
            checks.seconds(self.widget.repeat_delay, "delay"),
            checks.seconds(self.widget.repeat_interval, "interval"),
        )
        for step in _merged([each.from_holds(seconds, *times) for each in self._steps.values()]):
            self._on_command(step)

    def area(self) -> Rect:
        """Its part of the window."""
        tree_entry = self._state.tree_entry
        return self._state.home().areas.of(tree_entry.area if tree_entry else None)

    def screen(self) -> Rect:
        """The same in its own coordinates."""
        return LBWH(0, 0, *self.area().size)

    def can_measure_text(self) -> bool:
        return self._state.tree is not None and self._state.tree.has_window

    def leave(self) -> None:
        if self.widget.parent is not None:
            self.widget.parent.remove_child(self.widget)

    def note_drawn(self) -> None:
        """For a widget that is drawn with its gui screen, and not by the tree."""
        self.draws.was_drawn = True

    def is_never_drawn(self) -> bool:
        """Asked after each of the window's draws, and true once."""
        self.draws.was_drawn |= self.painter.has_drawn  # the game may call on_draw itself
        return self.draws.draw_done() and self.widget.drawn_by_tree

    def draw(self) -> None:
        self.draws.was_drawn |= not self.gui
        if not (self._stack and self._stack.gives_way_to_gui(self)):
            self.widget.on_draw()

    def _is_in_area(self, point: Vec2) -> bool:
        return not self._state.home().areas.cameras or self.area().point_in_rect(point)

    def _stick_steps(self, player: int) -> list[Step]:
        return [] if self.gui and self.gui.has_cursor_on_sticks(player) else self._steps[player].from_sticks()

    def _reader_scope(self, player: int) -> ReaderScope:
        return self._state.home().engine.reader_scope(player, self._state.within())

    def _commands(self, player: int) -> list[Command]:
        reader, steps = self._reader_scope(player), self._steps.get(player)
        commands = frame_commands(reader, steps)
        if steps and NAVIGATE in reader.scope.now.sample.splits:  # the mouse's travel
            me, widget = self.widget.input.player(player), self.widget
            x, y = me.repeated_direction(NAVIGATE, widget.repeat_delay, widget.repeat_interval, real_time=True)
            commands += [Step(int(x), -int(y))] if (x or y) and any(me.offset_and_velocity(NAVIGATE)[0]) else []
        return commands


def _merged(by_player: Sequence[Sequence[Command]]) -> list[Command]:
    """Every player's commands, less those that an earlier player has given too."""
    merged: list[Command] = []
    for commands in by_player:
        given = Counter(merged)
        for command in commands:
            given[command] -= 1
            if given[command] < 0:
                merged.append(command)
    return merged


class ModalStack:
    """A tree's open widgets. It is also the `Widgets` that the event queue and the window consult."""

    def __init__(self, tree: Tree) -> None:
        self.modals: list[Modal] = []  # oldest first
        self._tree, self._stage, self._engine = tree, tree.stage, tree.engine
        self._last_served: dict[int, int] = {}  # for each player, the last frame in which a widget had their input

    def add(self, modal: Modal) -> None:
        if not self.modals:
            self._stage.widgets = self
            self._tree.delivery.widget_opened()
            self._engine.hub.watchers.append(self._on_event)
            self._engine.after_switch.append(self._refresh)
        self.modals.append(modal)
        self._hand_over(modal)

    def remove(self, modal: Modal) -> None:
        self.modals.remove(modal)
        if not self.modals:
            engine, self._stage.widgets = self._engine, None
            engine.hub.watchers.discard(self._on_event)
            engine.after_switch.discard(self._refresh)
        self._hand_over(modal)

    def top(self, player: int) -> Modal | None:
        return max((modal for modal in reversed(self.modals) if player in modal.players()), key=_priority, default=None)

    def claim_frame(self, modal: Modal) -> list[int]:
        """The players whose presses are this widget's in this frame."""
        frame = self._engine.frame.passes
        players = [player for player in modal.users() if self._last_served.get(player) != frame]
        self._last_served |= dict.fromkeys(players, frame)
        return players

    def sharers(self) -> dict[int, set[int]]:
        found: dict[int, set[int]] = {}
        for players in (modal.players() for modal in self.modals):
            for player in players:
                found.setdefault(player, set()).update(players)
        if self._tree.paused_by:  # nobody is playing on, and a rebind prompt must get their keys in order too
            idle = set(range(1, self._engine.map.players + 1)) - found.keys()
            return {player: others | idle for player, others in found.items()}
        return found

    def acts_on(self, player: int, action: str) -> bool:
        context = modal.widget.input_context if (modal := self.top(player)) else None
        return action in _STOCK_NAMES and context is not None and action in context.enabled

    def pointed_by(self, place: Vec2) -> list[int]:
        return [player for modal in self.modals if modal.hears_pointer_at(place) for player in modal.players()]

    def cover(self, manager: object, place: Vec2 | None) -> bool:
        ranked = sorted(self.modals, key=_priority)
        navigator = next((each for each in reversed(ranked) if each.gui and each.gui.manager is manager), None)
        if navigator is None:
            drawn_over = (each for each in ranked if not (each.gui or manager in each.draws.guis_above))
            return any(each.lies_over(place) and not self.gives_way_to_gui(each) for each in drawn_over)
        above = ranked[ranked.index(navigator) + 1 :]
        return not navigator.users() or any(each.lies_over(place) for each in above if not each.gui)

    def gives_way_to_gui(self, modal: Modal) -> bool:
        """A menu that has opened a gui screen is out of sight meanwhile, as it is for a menu of its own."""
        return modal.dims and not modal.gui and all((top := self.top(each)) and top.gui for each in modal.players())

    def end_typing(self, key: Key) -> bool:
        return any(each.gui.end_typing(key) for each in self.modals[::-1] if each.gui and each.users())

    def gui_drawn(self, manager: object) -> None:
        for modal in self.modals:
            modal.draws.gui_drawn(manager)

    def window_drawn(self) -> None:
        warned_of = self._tree.parts[_NeverDrawn]
        for modal in self.modals:
            kind, view = type(modal.widget).__name__, type(self._tree.root.node).__name__
            if modal.is_never_drawn() and kind not in warned_of:
                warned_of.add(kind)
                fix = "its manager's draw()" if modal.gui else "self.draw_tree()"
                log.warning("A %s is open and takes input, but is never drawn. Call %s in %s.on_draw.", kind, fix, view)

    def _hand_over(self, modal: Modal) -> None:
        """The press that changed the widget on top is not for the new one."""
        self._engine.hand_over(modal.players())
        self._refresh()

    def _refresh(self) -> None:
        for modal in self.modals:
            modal.refresh()

    def _on_event(self, channel: object, value: float) -> None:
        for modal in self.modals:
            modal.listen()


def _priority(modal: Modal) -> float:
    return modal.widget.input_context.priority if modal.widget.input_context else 0


def stack_of(tree: Tree) -> ModalStack:
    return tree.stage.widgets if isinstance(tree.stage.widgets, ModalStack) else ModalStack(tree)


class _NeverDrawn(set[str]):
    """The kinds of widget that a tree has warned of."""


class _DrawTracker:
    """What a widget learns from the window's draws: whether it is seen, and which gui screens are drawn over it."""

    def __init__(self) -> None:
        self.was_drawn = False  # in the draw that is under way
        self.guis_above: WeakSet[object] = WeakSet()
        self._draws_missed: int | None = 0  # None once it has been seen

    def gui_drawn(self, manager: object) -> None:
        (self.guis_above.add if self.was_drawn else self.guis_above.discard)(manager)

    def draw_done(self) -> bool:
        """True when it has become plain that nothing draws the widget."""
        self._draws_missed = None if self.was_drawn or self._draws_missed is None else self._draws_missed + 1
        self.was_drawn = False
        return self._draws_missed == _DRAWS_BEFORE_WARNING


class LastUser:
    """Whose controls a widget shows: those of its own player, or of whoever used it last."""

    def __init__(self, modal: Modal) -> None:
        self._modal, self._state = modal, state_of(modal.widget)
        self._last_user: int | None = None

    @property
    def me(self) -> Input | None:
        """None while the widget is in no View."""
        if self._state.tree is None:
            return None
        me = self._modal.widget.input
        return me.player(self._last_user) if self._last_user and self._last_user in self._modal.players() else me

    def watch(self) -> None:
        """Each frame. A key that several players share changes nothing if it is this one's too."""
        engine, within = self._state.home().engine, self._state.within()
        active = [player for player in self._modal.users() if is_active(engine.reader_scope(player, within))]
        if active and (self._last_user or self._modal.widget.player_number) not in active:
            self._last_user = active[0]

    def forget(self) -> None:
        self._last_user = None

    def with_glyphs(self, text: str) -> str:
        return self._modal.painter.with_glyphs(text, self.me)

    def check(self, texts: Iterable[str]) -> None:
        """So that a wrong name is found before it is drawn, and in a Playtest, which draws nothing."""
        for text in texts:
            for name in names_in(text):
                self._state.home().engine.names.check(name)
