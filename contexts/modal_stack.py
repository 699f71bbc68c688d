"""A tree's open widgets. Only the one on top hears a player, and no press serves two of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyglet.math import Vec2

from floptle_arcade.contexts.stock import DIALOGUE, MENU
from floptle_arcade.nodes.tree.tree import Tree
from floptle_arcade.routing.lines import Line

if TYPE_CHECKING:
    from floptle_arcade.contexts.modal import Modal

_STOCK_NAMES = {*MENU.enabled, *DIALOGUE.enabled}


class ModalStack:
    def __init__(self, tree: Tree) -> None:
        self.modals: list[Modal] = []  # oldest first
        self._stage, self._engine = tree.stage, tree.engine
        self._turns: dict[int, int] = {}  # for each player, the last frame in which a widget had their input

    def add(self, modal: Modal) -> None:
        if not self.modals:
            self._stage.widgets = self
            self._engine.hub.watchers += (self._heard,)
            self._engine.after_switch += (self._reconsider,)
        self.modals.append(modal)
        self._take_over(modal)

    def remove(self, modal: Modal) -> None:
        self.modals.remove(modal)
        if not self.modals:
            engine, self._stage.widgets = self._engine, None
            engine.hub.watchers = tuple(each for each in engine.hub.watchers if each != self._heard)
            engine.after_switch = tuple(each for each in engine.after_switch if each != self._reconsider)
        self._take_over(modal)

    def top(self, player: int) -> Modal | None:
        return max((modal for modal in reversed(self.modals) if player in modal.players()), key=_priority, default=None)

    def take_turn(self, modal: Modal) -> list[int]:
        """The players whose presses are this widget's in this frame."""
        frame = self._engine.frame.passes
        players = [player for player in modal.users() if self._turns.get(player) != frame]
        self._turns |= dict.fromkeys(players, frame)
        return players

    def sharers(self) -> dict[int, set[int]]:
        found: dict[int, set[int]] = {}
        for players in (modal.players() for modal in self.modals):
            for player in players:
                found.setdefault(player, set()).update(players)
        return found

    def acts_on(self, player: int, action: str) -> bool:
        context = modal.widget.input_context if (modal := self.top(player)) else None
        return action in _STOCK_NAMES and context is not None and action in context.enabled

    def pointed_by(self, place: Vec2) -> list[int]:
        return [player for modal in self.modals if modal.hears_pointer_at(place) for player in modal.players()]

    def _take_over(self, modal: Modal) -> None:
        """The press that changed the widget on top is not for the new one."""
        self._engine.hand_over(modal.players())
        self._reconsider()

    def _reconsider(self) -> None:
        for modal in self.modals:
            modal.reconsider()

    def _heard(self, line: Line, value: float) -> None:
        for modal in self.modals:
            modal.listen()


def _priority(modal: Modal) -> float:
    return modal.widget.input_context.priority if modal.widget.input_context else 0


def stack_of(tree: Tree) -> ModalStack:
    return tree.stage.widgets if isinstance(tree.stage.widgets, ModalStack) else ModalStack(tree)
