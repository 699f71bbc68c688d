"""A tree's open widgets. Only the one on top hears a player, and no press serves two of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyglet.math import Vec2

from floptle_arcade.contexts.stock import DIALOGUE, MENU
from floptle_arcade.errors import log
from floptle_arcade.maps.keys import Key
from floptle_arcade.nodes.tree.tree import Tree
from floptle_arcade.routing.lines import Line

if TYPE_CHECKING:
    from floptle_arcade.contexts.modal import Modal

_STOCK_NAMES = {*MENU.enabled, *DIALOGUE.enabled}


class ModalStack:
    def __init__(self, tree: Tree) -> None:
        self.modals: list[Modal] = []  # oldest first
        self._tree, self._stage, self._engine = tree, tree.stage, tree.engine
        self._turns: dict[int, int] = {}  # for each player, the last frame in which a widget had their input

    def add(self, modal: Modal) -> None:
        if not self.modals:
            self._stage.widgets, self._tree.delivery.may_relay = self, True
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
            drawn_over = (each for each in ranked if not (each.gui or manager in each.layering.guis_above))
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
            modal.layering.gui_drawn(manager)

    def window_drawn(self) -> None:
        warned_of: set[str] = self._tree.parts.setdefault("never drawn", set())
        for modal in self.modals:
            kind, view = type(modal.widget).__name__, type(self._tree.root.node).__name__
            if modal.is_never_drawn() and kind not in warned_of:
                warned_of.add(kind)
                fix = "its manager's draw()" if modal.gui else "self.draw_tree()"
                log.warning("A %s is open and takes input, but is never drawn. Call %s in %s.on_draw.", kind, fix, view)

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
