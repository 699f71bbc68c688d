"""How a widget hears its players, and stops the world.

A `Widget` is the node that a game sees. Its `Modal` does the hearing, and is a separate object so that a game's
subclass may use any name that it likes. The open modals of a window, in whichever tree, make one `ModalStack`.

A widget is for every player, unless it was given to one. Of a player's open widgets only the top one hears them: that
with the highest context, and of those the newest. Contexts alone cannot settle it, since a menu and the menu that it
opened hold the same one. It hears them as one stream of commands (state/navigation.py). In each frame a player's
presses go to one widget, and when the top one changes, what is held is not handed on: the press that opens a menu
chooses nothing in it, and the one that closes it does not reach the game.

A widget stops the world, which is whatever does not hold its context. The stack is the one place that says so: it tells
the engine whose readers to block, the trees what to run and to draw last, the event queue who must wait, and the window
which handlers may hear. The mouse is no one player's, so a widget has it all over its area, unless someone else is
still playing with it.
"""

# ruff: noqa: SLF001
from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final, Protocol

from arcade.types import LBWH, Rect
from pyglet.math import Vec2

from floptle_arcade.contexts.stock import DIALOGUE, MENU
from floptle_arcade.events.delivery import ScreenKeyboard, Typist
from floptle_arcade.maps import checks
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.translation import Translator
from floptle_arcade.nodes.tree.settings import is_chosen
from floptle_arcade.nodes.tree.tree import Node, Tree, state_of
from floptle_arcade.players.hub import Device
from floptle_arcade.state.input import Input
from floptle_arcade.state.navigation import (
    Command,
    CommandStream,
    binds_mouse,
    is_active,
    mouse_players,
)
from floptle_arcade.state.player import ReaderScope
from floptle_arcade.ui.hinted import names_in
from floptle_arcade.ui.painter import Painter
from floptle_arcade.ui.skin import zoom_for
from floptle_arcade.ui.style import Style

_STOCK_NAMES = {*MENU.enabled, *DIALOGUE.enabled}


class Gui(Protocol):
    """The arcade.gui screen of a GuiNavigator."""

    @property
    def manager(self) -> object: ...

    def is_typing(self) -> bool: ...
    def end_typing(self, key: Key) -> bool: ...
    def confirm(self) -> bool: ...

    def draw_on_top(self, is_covered: bool) -> None:
        """Unless the game has drawn it, and no widget since."""

    def has_cursor_on_sticks(self, player: int) -> bool:
        """Do this player's Navigate sticks move a PadCursor? Then they make no steps."""


class _ModalWidget(Node, Protocol):
    """What a modal asks of its Widget."""

    repeat_delay: float
    repeat_interval: float
    _node_dims: bool  # it lies over its whole area, and not only over its `rect`

    @property
    def input(self) -> Input: ...
    @property
    def style(self) -> Style: ...

    def _node_obey(self, command: Command) -> None: ...

    def _node_frame(self, seconds: float) -> None:
        """With the real time that passed, in each frame in which it is on top."""

    def _node_adjust(self, direction: int) -> None:
        """Each step that was passed to `adjust`, once it is plain that it was meant."""

    def _node_covers(self, point: Vec2) -> bool: ...


class Modal:
    """One widget's hearing, and its place on the screen."""

    def __init__(self, widget: _ModalWidget) -> None:
        self.widget: Final = widget
        self.closable = False  # by Pause
        self.gui: Gui | None = None
        self.serves_gui = False  # it is the keyboard of a gui's field
        self.typist: Typist | None = None
        self.keyboard: ScreenKeyboard | None = None
        self.commands: CommandStream | None = None  # while it is open
        self._state = state_of(widget)
        self._painter = Painter(widget.style)
        self._on_command, self._on_frame, self._covers = widget._node_obey, widget._node_frame, widget._node_covers
        self._stack: ModalStack | None = None

    @property
    def dims(self) -> bool:
        return self.widget._node_dims

    @property
    def gettext(self) -> Translator:
        return self._state.home().engine.gettext

    @property
    def painter(self) -> Painter:
        return self.fitted(self._painter)

    def paint_with(self, painter: Painter) -> None:
        self._painter = painter

    def fitted(self, painter: Painter) -> Painter:
        """With the widget's style, at the size for its screen."""
        style = self.widget.style
        return painter.use(style, zoom_for(style, *self.area().size) if self._state.tree else 1)

    def opened(self) -> None:
        tree = self._state.home()
        self.commands = CommandStream(
            tree.engine, self._readers, self._obey, self.widget._node_adjust, self._has_sticks
        )
        self._stack = stack_of(tree)
        self._stack.add(self)

    def closed(self) -> None:
        stack, self._stack, commands, self.commands = self._stack, None, self.commands, None
        if stack and commands:
            commands.refresh()
            stack.remove(self)

    def adjust(self, direction: int) -> None:
        if self.commands:
            self.commands.sideways.step(direction)

    def cancel_adjust(self) -> None:
        if self.commands:
            self.commands.sideways.cancel()

    @property
    def owner(self) -> int:
        """At this machine, where online only player 1 plays."""
        return self._state.player_here() or 1

    def players(self) -> Sequence[int]:
        """Anyone may use a widget, unless it was given to one player."""
        everyone = range(1, self._state.home().engine.map.players + 1)
        if is_chosen(self.widget, "player_number"):
            return [player for player in everyone if player == self.owner]
        return everyone

    def users(self) -> list[int]:
        """The players for whom it is on top."""
        return [player for player in self.players() if self._stack and self._stack.top(player) is self]

    def hears_pointer_at(self, point: Vec2) -> bool:
        """Everywhere in its area, unless another player is still playing with the mouse."""
        if not self.users() or not self._is_in_area(point):
            return False
        tree, mine = self._state.home(), self.players()
        if tree.is_paused or mouse_players(tree.engine.player_states) <= set(mine):
            return True
        shared = any(binds_mouse(tree.engine.player_state(player)) for player in mine)
        return shared and self._covers(point - self.area().bottom_left)

    def lies_over(self, place: Vec2 | None) -> bool:
        """Is this place in the window hidden by it? With no place: does it have the keys to itself?"""
        tree = self._state.home()
        if place is None:
            return self.dims and bool(tree.is_paused or len(self.players()) == tree.engine.map.players)
        return self._is_in_area(place) and (self.dims or self._covers(place - self.area().bottom_left))

    def update(self) -> None:
        if self._stack and (commands := self.commands):
            commands.refresh()
            if players := self._stack.claim_frame(self):
                delay = checks.seconds(self.widget.repeat_delay, "delay")
                commands.frame(players, self._on_frame, delay, checks.seconds(self.widget.repeat_interval, "interval"))

    def area(self) -> Rect:
        """Its part of the window."""
        tree_entry = self._state.tree_entry
        return self._state.home().areas.of(tree_entry.area if tree_entry else None)

    def screen(self) -> Rect:
        """The same in its own coordinates."""
        return LBWH(0, 0, *self.area().size)

    def can_measure_text(self) -> bool:
        return self._state.tree is not None and self._state.tree.has_window

    def draw(self) -> None:
        if not (self._stack and self._stack.gives_way_to_gui(self)):
            if self.gui and self._stack and self._state.home().stage.is_drawing:
                self.gui.draw_on_top(self._stack.is_drawn_over_a_widget(self))
            self.widget.on_draw()

    def _is_in_area(self, point: Vec2) -> bool:
        return not self._state.home().areas.cameras or self.area().point_in_rect(point)

    def _readers(self) -> list[ReaderScope]:
        engine = self._state.home().engine
        if (context := self._state.within()) is None:
            return [engine.player_state(player).unscoped_reader() for player in self.users()]
        return [engine.reader_scope(player, context) for player in self.users()]

    def _obey(self, command: Command) -> None:
        if self._state.tree_entry and self._state.tree_entry.running:
            self._on_command(command)

    def _has_sticks(self, player: int) -> bool:
        return not (self.gui and self.gui.has_cursor_on_sticks(player))


class ModalStack:
    """The open widgets. It is also the `Widgets` that the event queue and the window consult."""

    def __init__(self, tree: Tree) -> None:
        self.modals: list[Modal] = []  # oldest first
        self._trees, self._stage, self._engine, self._queue = tree.trees, tree.stage, tree.engine, tree.queue
        self._last_served: dict[int, int] = {}  # for each player, the last frame in which a widget had their input

    def add(self, modal: Modal) -> None:
        if not self.modals:
            self._stage.widgets, self._queue.in_order = self, True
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

    def typist(self) -> Typist | None:
        return next((each.typist for each in reversed(self.modals) if each.typist and each.users()), None)

    def keyboards(self) -> dict[int, ScreenKeyboard]:
        shown = [(each, each.keyboard) for each in self.modals if each.keyboard and each.keyboard.has_keyboard]
        return {player: keyboard for modal, keyboard in shown for player in modal.users()}

    def sharers(self) -> dict[int, set[int]]:
        found: dict[int, set[int]] = {}
        for players in (modal.players() for modal in self.modals):
            for player in players:
                found.setdefault(player, set()).update(players)
        if self._stage.pauses:  # nobody is playing on, and a rebind prompt must get their keys in order too
            return {player: set(range(1, self._engine.map.players + 1)) for player in found}
        return found

    def cover_world(self) -> bool:
        return bool(self._stage.pauses) or len(self.sharers()) == self._engine.map.players

    def contexts(self) -> set[str]:
        return {each.widget.input_context.name for each in self.modals if each.widget.input_context and each.users()}

    def nodes(self) -> list[object]:
        return [state.node for each in self.modals if each.users() for state in state_of(each.widget).walk()]

    def closes_on_pause(self) -> bool:
        return any(each.closable and each.users() for each in self.modals)

    def acts_on(self, player: int, action: str) -> bool:
        context = modal.widget.input_context if (modal := self.top(player)) else None
        return action in _STOCK_NAMES and context is not None and action in context.enabled

    def pointed_by(self, place: Vec2) -> list[int]:
        return [player for modal in self.modals if modal.hears_pointer_at(place) for player in modal.players()]

    def cover(self, manager: object, place: Vec2 | None) -> bool:
        ranked = sorted(self.modals, key=_priority)
        navigator = next((each for each in reversed(ranked) if each.gui and each.gui.manager is manager), None)
        if navigator is None:
            return any(each.lies_over(place) and not self.gives_way_to_gui(each) for each in ranked if not each.gui)
        above = ranked[ranked.index(navigator) + 1 :]
        return not navigator.users() or any(each.lies_over(place) for each in above if not each.gui)

    def gives_way_to_gui(self, modal: Modal) -> bool:
        """A menu that has opened a gui screen is out of sight meanwhile, as it is for a menu of its own."""
        return (
            modal.dims
            and not modal.gui
            and all((top := self.top(each)) and (top.gui or top.serves_gui) for each in modal.players())
        )

    def is_drawn_over_a_widget(self, modal: Modal) -> bool:
        ranked = sorted(self.modals, key=_priority)
        return any(not (each.gui or self.gives_way_to_gui(each)) for each in ranked[: ranked.index(modal)])

    def end_typing(self, key: Key) -> bool:
        return any(each.gui.end_typing(key) for each in self.modals[::-1] if each.gui and each.users())

    def _hand_over(self, modal: Modal) -> None:
        """The press that changed the widget on top is not for the new one."""
        self._engine.hand_over(modal.players())
        self._refresh()

    def _refresh(self) -> None:
        """Tell everyone how the stack stands."""
        players, states = set(self.sharers()), self._engine.player_states
        self._engine.set_widget_players(players)
        self._trees.widgets = [state_of(each.widget) for each in sorted(self.modals, key=_priority)]
        if handlers := self._queue.delivery.handlers:
            handlers.show_cursor(bool(players) and (self.cover_world() or mouse_players(states) <= players))
        for modal in list(self.modals):
            state = state_of(modal.widget)
            if (entry := state.tree_entry) and entry.is_top_widget != bool(modal.users()):
                entry.is_top_widget = not entry.is_top_widget
                state.home().decide_running(entry)
            if modal.commands:
                modal.commands.refresh()

    def _on_event(self, channel: object, value: float) -> None:
        for modal in list(self.modals):
            if modal.commands:
                modal.commands.after_event()


def _priority(modal: Modal) -> float:
    return context.priority if (context := modal.widget._node_context()) else 0


def stack_of(tree: Tree) -> ModalStack:
    return tree.stage.widgets if isinstance(tree.stage.widgets, ModalStack) else ModalStack(tree)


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
        if active and (self._last_user or self._modal.owner) not in active:
            self._last_user = active[0]

    def note_press(self, players: Sequence[int]) -> None:
        """It counts for more than a key that someone else holds."""
        if players and (self._last_user or self._modal.owner) not in players:
            self._last_user = players[0]

    def forget(self) -> None:
        self._last_user = None

    def with_glyphs(self, text: str) -> str:
        return self._modal.painter.with_glyphs(text, self.me)

    def is_on_pad(self) -> bool:
        return self.me is not None and self.me.last_device is Device.PAD

    def check(self, texts: Iterable[str]) -> None:
        """So that a wrong name is found before it is drawn, and in a Playtest, which draws nothing."""
        for text in texts:
            for name in names_in(text):
                self._state.home().engine.names.check(name)
