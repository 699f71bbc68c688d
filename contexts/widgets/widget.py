"""Widget: what every menu, dialogue and screen of ours stands on, and a game's own too. modal.py does its hearing."""

# ruff: noqa: SLF001
from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

import attrs
from pyglet.math import Vec2

from floptle_arcade.contexts.stock import GAMEPLAY, MENU, Context
from floptle_arcade.contexts.widgets.modal import LastUser, Modal
from floptle_arcade.contexts.widgets.unadded import expect_adding
from floptle_arcade.errors import brief
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.nodes.pointer import PointerEvent, PointerNode
from floptle_arcade.nodes.screen_node import ScreenNode
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.settings import ProcessMode, is_chosen
from floptle_arcade.nodes.tree.tree import running_world, state_of
from floptle_arcade.state.input import Input
from floptle_arcade.state.navigation import Command, Step, is_pause_pressed
from floptle_arcade.ui.style import Style, check_cue
from floptle_arcade.window import current_window


class Widget(ScreenNode, PointerNode):
    """A screen over the game. Add it to open it, or make it a Menu item's action. It stops the world until it closes.

    Override `on_navigate`, `on_confirm` and `on_draw`. Each step, Confirm or Cancel plays its cue, unless its callback
    returns False.
    """

    input_context = MENU
    process_mode = ProcessMode.ALWAYS
    repeat_delay = 0.4
    repeat_interval = 0.1
    closes_on: str | None = None
    """An action that cancels it too, such as the one that opened it. Set it before the widget opens."""

    _node_is_widget = True
    _node_dims = True
    _node_pauses = True
    _node_closable = True  # by Pause
    _node_was_left = False  # its View was hidden while it was open
    __on_close: Callable[[], object] | None = None
    __is_pause_menu = False
    __last_style: Style | None = None  # as it closed, and lost the one that it inherits

    def __init__(
        self, *, pauses: bool = True, on_close: Callable[[], object] | None = None, style: Style | None = None
    ) -> None:
        if not (on_close is None or callable(on_close)):
            raise TypeError(f"on_close must be a function, not {brief(on_close)}. Pass `save`, not `save()`.")
        self._node_pauses, self.__on_close = pauses, on_close
        self._node_take_style(style)
        expect_adding(self)

    @property
    def is_open(self) -> bool:
        """Is it in a shown tree?"""
        return self._node.tree_entry is not None

    def close(self) -> None:
        """Close it, and any widget that is its child. It can be added again."""
        if world := running_world():  # it may be open on one machine only
            world.when_confirmed(self.close)
        if world or self.parent is None:
            return
        self.__last_style = self.style
        with contextlib.ExitStack() as steps:  # last to first, and all of them even if a callback raises
            if self.__on_close:
                steps.callback(self.__on_close)
            steps.callback(self._node_closed)
            steps.callback(self._node_leave)
            for child in reversed(self.children):
                if isinstance(child, Widget):
                    steps.callback(child.close)

    def on_navigate(self, direction: Vec2) -> bool | None:
        """A step of Navigate, with +Y up. One that is held repeats."""
        return False

    def on_confirm(self) -> bool | None:
        """Confirm was pressed."""
        return False

    def on_cancel(self) -> bool | None:
        """Cancel or the right mouse button was pressed. By default it closes."""
        self.close()
        return None

    def on_press(self, action: str, players: list[int]) -> None:
        """These players pressed an action of its context. By default it calls the two above, and Pause cancels all."""
        if action == "Confirm":
            self._node_act("confirm", self.on_confirm)
        elif action == "Cancel":
            self._node_act("cancel", self.on_cancel)
        elif action == "Pause" and not self.__is_also("Cancel"):
            self._node_act("cancel", self.__cancel_all)
        elif not self.__is_also("Confirm", "Cancel", "Pause", "Advance", "Skip"):
            if action == self.closes_on:
                self._node_act("cancel", self.on_cancel)
            elif last := next((each for each in self.__openers() if action == each.closes_on), None):
                self._node_act("cancel", self.__cancel_all, last)

    def on_pointer_press(self, event: PointerEvent) -> bool | None:
        if event.button is MouseButton.RIGHT:
            self._node_act("cancel", self.on_cancel)
        return True

    def contains_point(self, point: Vec2) -> bool:
        return self._node_modal.hears_pointer_at(point + self._node_modal.area().bottom_left)

    def play_cue(self, cue: str) -> None:
        """Play one of the style's sounds. In a callback above, it takes the place of that callback's own cue."""
        check_cue(cue)
        style = self.style if self.parent else self.__last_style or self.style
        sound, tree = style.sounds.get(cue), self._node.tree
        if tree and (cues := tree.loop.parts[_Cue]).is_waiting:
            cues.sound, cues.is_chosen = sound, True
        elif sound:
            sound.play()

    @functools.cached_property
    def _node_modal(self) -> Modal:
        return Modal(self)

    @functools.cached_property
    def _node_user(self) -> LastUser:
        return LastUser(self._node_modal)

    def _node_reader(self) -> Input | None:
        return self._node_user.me

    def _node_covers(self, point: Vec2) -> bool:
        return self.rect.point_in_rect(point)

    def _node_obey(self, command: Command) -> None:
        if isinstance(command, Step):
            self._node_act("move", self.on_navigate, Vec2(command.right, -command.down))
        else:
            self._node_user.note_press(command.players)
            self.on_press(command.action, command.players)

    def _node_frame(self, seconds: float) -> None:
        self._node_user.watch()

    def _node_adjust(self, direction: int) -> None: ...

    def _node_act(self, cue: str, callback: Callable[..., object], *arguments: object) -> None:
        """One thing that the player did. It has at most one cue, however many widgets it reaches."""
        tree, window = self._node.home(), current_window()
        view, chain = getattr(window, "current_view", None), [self, *self.__openers()]
        with tree.running_a_pass(), tree.loop.parts[_Cue].once(self.style.sounds.get(cue)) as cues:
            if callback(*arguments) is False and not cues.is_chosen:
                cues.sound = None
        if view is not getattr(window, "current_view", None):
            chain[-1].__leave_with_the_view()

    def _node_leave(self) -> None:
        if self.parent is not None:
            self.parent.remove_child(self)

    def _node_closed(self) -> None:
        self._node_was_left = False

    def _node_pauses_world(self) -> bool:
        return self._node_pauses

    def _node_context(self) -> Context | None:
        """For one player only, if it was given to one. And over the widget that opened it, as a menu may a dialogue."""
        context, tree, opener = self.input_context, self._node.tree, next(self.__openers(), None)
        chain = [self, *self.__openers()] if self._node_closable else [self]
        closers = [each.closes_on for each in chain if each.closes_on]
        if context and closers:
            context = attrs.evolve(context, enabled=[*context.enabled, *sorted(set(closers) - set(context.enabled))])
        if context and opener and (below := opener._node_context()) and below.priority > context.priority:
            context = attrs.evolve(context, priority=below.priority + 1)
        if context and context.player is None and tree and tree.system.map.players > 1:
            return attrs.evolve(context, player=self._node_modal.owner) if is_chosen(self, "player_number") else context
        return context

    def _node_entered(self) -> None:
        tree, is_first = self._node.home(), not isinstance(self.parent, Widget)
        self._node_modal.closable = self._node_closable
        if self._node_pauses_world():
            tree.pause_world(self._node.tree_entry)
        if self._node_closable and is_first and is_pause_pressed(tree.engine):
            tree.trees.set_opened_by_pause(self._node, True)
        if not self._node_was_left:
            held = tree.root.tree_entry.held if tree.root.tree_entry else ()
            over_a_game = MENU not in held and (GAMEPLAY in held or tree.shown_at != tree.engine.frame.passes)
            self.__is_pause_menu = over_a_game and is_first and self._node_pauses and self._node_closable
        self._node_was_left = False
        super()._node_entered()
        self._node_modal.opened()
        if self.closes_on:
            self.input.pressed(self.closes_on)  # which says so if that is no action

    def _node_update(self, delta_time: float) -> None:
        self._node_modal.update()

    def _node_paint(self) -> None:
        self._node_modal.draw()

    def _node_left(self) -> None:
        tree = self._node.home()
        self._node_was_left = not tree.is_shown()
        if self._node_was_left and self.__is_pause_menu:
            tree.before_showing.append(self.__close_if_left_behind)
        tree.trees.set_opened_by_pause(self._node, False)
        self._node_user.forget()
        try:
            super()._node_left()
        finally:
            self._node_modal.closed()

    def __openers(self) -> Iterator[Widget]:
        widget: Any = self
        while isinstance(widget := widget.parent, Widget):
            yield widget

    def __is_also(self, *actions: str) -> bool:
        """One key may be several actions, and does one thing: Escape is Pause and Cancel, and goes back one level."""
        readers, own = map(self.input.player, self._node_modal.players()), getattr(self.input_context, "enabled", ())
        return any(reader.just_pressed(action) for reader in readers for action in actions if action in own)

    def __cancel_all(self, last: Widget | None = None) -> bool:
        if not self._node_closable:
            return False
        opener = next(self.__openers(), None)
        try:
            return self.on_cancel() is not False
        finally:  # even if `on_close` raised
            if opener and self is not last and not self.is_open:
                opener.__cancel_all(last)

    def __close_if_left_behind(self) -> None:
        """A game that was left through its pause menu is not paused when it is shown again. A title keeps its menu."""
        if self._node_was_left:
            self.close()

    def __leave_with_the_view(self) -> None:
        """One in the window's own tree has shown another View, which it must not pause."""
        tree = self._node.home()
        comes_back = any(each.root.tree_entry in tree.stage.pauses for each in tree.trees.shown)  # a ControlsView
        if self.is_open and self._node_pauses and not comes_back:
            self.close()


class _Cue:
    """The sound of what the player is doing just now."""

    def __init__(self) -> None:
        self.sound: Any = None
        self.is_waiting = self.is_chosen = False

    @contextlib.contextmanager
    def once(self, sound: Any) -> Iterator[_Cue]:
        if self.is_waiting:
            yield _Cue()
            return
        self.sound, self.is_waiting, self.is_chosen = sound, True, False
        try:
            yield self
        finally:
            sound, self.sound, self.is_waiting = self.sound, None, False
        if sound:
            sound.play()


def keep_widgets_open(view: InputNode) -> None:
    """The player is coming back to this hidden View from a screen that one of its widgets opened."""
    for state in state_of(view).walk():
        if isinstance(state.node, Widget):
            state.node._node_was_left = False
