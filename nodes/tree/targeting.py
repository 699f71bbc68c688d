"""Who targets what in one tree, and the presses that the targets hold. Each enter has an exit, each press a release."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import attrs

from floptle_arcade.domains.seat import NOBODY, Seat
from floptle_arcade.domains.vantage import Happening, Vantage
from floptle_arcade.nodes.tree.nearest import body_of, nearest
from floptle_arcade.nodes.tree.node import InputEvent, InputNode
from floptle_arcade.nodes.tree.state import NodeState
from floptle_arcade.nodes.tree.tree import Stay, Tree
from floptle_arcade.routing.edges import PRESS


@attrs.define(eq=False)
class _Aim:
    """What is known of one targeter."""

    targeter: NodeState
    target: NodeState | None = None
    player: int = 0  # whose it was when it picked the target
    seat: Seat | None = None  # that player's, or its bot's
    favourite: Stay | None = None  # the last pick, which outlasts a pause or a dialogue

    def has_changed_hands(self) -> bool:
        return self.player != self.targeter.node.player_number or self.seat is not self.targeter.vantage().seat


class Targeting:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._aims: dict[NodeState, _Aim] = {}
        self._bodies: dict[NodeState, Any] = {}  # each target, and the node that has its position
        self._new: dict[NodeState, None] = {}  # targets that may yet be given a position, in on_ready
        self._held: dict[tuple[NodeState, Seat, str], int] = {}  # the player, by target, seat and action
        # So that a node that leaves need not search the others.
        self._pickers: dict[NodeState, dict[Seat | None, dict[_Aim, None]]] = {}
        self._actions: dict[str, None] = {}  # each one that was ever held

    def add_targeter(self, targeter: NodeState) -> None:
        self._aims[targeter] = _Aim(targeter)

    def remove_targeter(self, targeter: NodeState) -> None:
        if aim := self._aims.pop(targeter, None):
            self._let_go(aim)

    def add_target(self, target: NodeState) -> None:
        self._new[target] = None

    def remove_target(self, target: NodeState) -> None:
        self._new.pop(target, None)
        self._bodies.pop(target, None)
        with contextlib.ExitStack() as exits:  # all of them, even if one raises
            for aims in reversed(self._pickers.get(target, {}).values()):
                for aim in reversed(aims):
                    exits.callback(self._let_go, aim)

    def target_of(self, targeter: NodeState) -> InputNode | None:
        aim = self._aims.get(targeter)
        return aim.target.node if aim and aim.target else None

    def targeters_of(self, target: NodeState) -> tuple[InputNode, ...]:
        return tuple(aim.targeter.node for aim in self._aims.values() if aim.target is target)

    def begin_frame(self) -> None:
        self._pick_for(list(self._aims.values()))
        for hold in list(self._held):
            if hold in self._held and hold[2] not in (self._vantage(*hold[:2]).scope.now.sample.held_before or ()):
                self._cut(hold)

    def end_frame(self) -> None:
        """So that a prompt is not drawn once more, under the dialogue that has just opened."""
        for aim in list(self._aims.values()):
            if aim.target and not (
                _is_active(aim.targeter) and not aim.has_changed_hands() and self._allows(aim.targeter, aim.target)
            ):
                self._let_go(aim)

    def vantages(self) -> list[Vantage]:
        """Between them, these see every edge that a target may be given in this pass."""
        seats = dict.fromkeys(aim.targeter.vantage().seat for aim in self._aims.values() if _is_active(aim.targeter))
        return [
            *(Vantage(seat, seat.unscoped, None) for seat in seats),
            *(self._vantage(target, seat) for target, seat, _ in self._held),
        ]

    def take_press(self, seat: Seat, place: float, action: str) -> Iterator[tuple[NodeState, int]]:
        """The targets that get this press, and whose it is. Each is owed its release from when it is yielded."""
        aims = [aim for aim in self._aims.values() if seat in (aim.seat, aim.targeter.vantage().seat)]
        self._pick_for(aims)  # an earlier press of this frame may have used the target up, or opened a dialogue
        for aim in aims:
            if aim.target and aim.seat is seat:
                hold = aim.target, seat, action
                seen = self._vantage(aim.target, seat).happenings()
                if hold not in self._held and Happening(place, (action, PRESS)) in seen:
                    self._held[hold], self._actions[action] = aim.player, None
                    yield aim.target, aim.player

    def release(self, seat: Seat, action: str, interrupted: bool) -> None:
        for hold in list(self._held):
            if hold[1:] == (seat, action) and hold in self._held:
                hold[0].node.on_input(InputEvent(action, self._held.pop(hold), False, interrupted))

    def _pick_for(self, aims: list[_Aim]) -> None:
        for aim in aims:
            best = self._best(aim)
            while aim.target and (best is not aim.target or aim.has_changed_hands()):
                self._let_go(aim)
                best = self._best(aim)  # on_target_exit may have changed anything
            if best and not aim.target:
                target: Any = best.node
                aim.target, aim.player = best, aim.targeter.node.player_number
                aim.seat = aim.targeter.vantage().seat
                self._pickers.setdefault(best, {}).setdefault(aim.seat, {})[aim] = None
                target.on_target_enter(aim.targeter.node, aim.player)

    def _best(self, aim: _Aim) -> NodeState | None:
        targeter = aim.targeter
        if self._aims.get(targeter) is not aim or not _is_active(targeter):
            return None
        if self._new:
            self._bodies.update({target: body_of(target).node for target in self._new})
            self._new.clear()
        character: Any = body_of(targeter).node
        favourite = aim.favourite.state if aim.favourite and aim.favourite.present else None
        best = nearest(
            targeter.node, character.position, self._bodies, favourite, lambda each: self._allows(targeter, each)
        )
        aim.favourite = best.stay if best else None
        return best

    def _allows(self, targeter: NodeState, target: NodeState) -> bool:
        node: Any = target.node
        return (
            _is_there(target)
            and target not in targeter.lineage()
            and body_of(targeter) not in target.lineage()
            and not self._seen_by(targeter, target).is_blocked()
            and bool(node.accepts_targeter(targeter.node))
        )

    def _let_go(self, aim: _Aim) -> None:
        target, player, aim.target = aim.target, aim.player, None
        if target is None:
            return
        node: Any = target.node
        with contextlib.ExitStack() as steps:  # run last to first
            steps.callback(node.on_target_exit, aim.targeter.node, player)
            seats = self._pickers[target]
            del seats[aim.seat][aim]
            if aim.seat and not seats[aim.seat]:
                del seats[aim.seat]
                for action in reversed(self._actions):
                    steps.callback(self._cut, (target, aim.seat, action))
            if not seats:
                del self._pickers[target]
            aim.seat = None  # it may be that of a bot, which may be freed

    def _cut(self, hold: tuple[NodeState, Seat, str]) -> None:
        if hold in self._held:
            (target, _, action), player = hold, self._held.pop(hold)
            target.node.on_input(InputEvent(action, player, pressed=False, interrupted=True))

    def _vantage(self, target: NodeState, seat: Seat) -> Vantage:
        aim = next(iter(self._pickers[target][seat]))
        return self._seen_by(aim.targeter, target, seat)

    def _seen_by(self, targeter: NodeState, target: NodeState, seat: Seat | None = None) -> Vantage:
        """A target reads within its own context, or if it has none, within the targeter's."""
        seat = seat or targeter.vantage().seat
        if seat.player == NOBODY:
            return Vantage(seat, seat.unscoped, None)
        return self._tree.engine.vantage(seat.player, target.within() or targeter.within())


def _is_there(state: NodeState) -> bool:
    """Running, visible and not about to be freed."""
    if not (state.stay and state.stay.running):
        return False
    doomed = state.home().doomed
    if doomed and any(each in doomed for each in state.lineage()):
        return False
    return bool(getattr(state.node, "visible", True) and getattr(body_of(state).node, "visible", True))


def _is_active(targeter: NodeState) -> bool:
    return _is_there(targeter) and not targeter.vantage().is_blocked()


def targeting_of(tree: Tree) -> Targeting:
    if tree.root.targeting is None:
        tree.root.targeting = Targeting(tree)
    return tree.root.targeting
