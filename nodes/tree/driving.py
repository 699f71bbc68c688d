"""Bots in the tree: who takes a node over, and what its family reads when that changes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from floptle_arcade.state.bot import Bot, Driver
from floptle_arcade.state.bots import Handover
from floptle_arcade.state.scope import Scope

if TYPE_CHECKING:
    from floptle_arcade.nodes.tree.state import NodeState


class Drive:
    """One bot's hold on one node."""

    def __init__(self, state: NodeState) -> None:
        self.driver = Driver()
        self.bot = Bot(self.driver, self._stop)
        self._state = state

    def entered(self) -> None:
        engine = self._state.home().engine
        engine.bots.add(self.driver.sit(engine))

    def left(self) -> None:
        bots = self._state.home().engine.bots
        if self.driver.player_state in bots.player_states:
            bots.remove(self.driver.player_state)

    def _stop(self) -> None:
        if self._state.drive is self:
            _change_hands(self._state, None)
            self.driver.is_stopped = True


def take_over(state: NodeState) -> Bot:
    if state.for_players:
        raise TypeError(
            f"A {type(state.node).__name__} always belongs to the players, so a bot cannot drive it. "
            "Call its methods instead, or drive another node."
        )
    drive = state.drive or Drive(state)
    if state.drive is None:
        _change_hands(state, drive)
    return drive.bot


def review_handover(state: NodeState) -> None:
    """A node that has left the tree, or has another player or context, needs no handover, once it has its cuts."""
    handover, engine = state.handover, state.home().engine
    if handover and state.tree_entry is None:
        _set_handover(state, None)
    elif handover and (source := state.source()).scope is not handover.source.scope:
        domains = (engine.tick, engine.frame)
        _set_handover(state, Handover(handover.scope, source, domains) if handover.owes_cuts() else None)


def _change_hands(top: NodeState, drive: Drive | None) -> None:
    if top.tree_entry is None:
        top.drive = drive
        if drive and top.tree:
            drive.driver.sit(top.tree.engine)
        return
    engine = top.home().engine
    engine.host.catch_up()
    before = {state: state.reader_scope() for state in top.walk() if state.tree_entry}
    old_drive, top.drive = top.drive, drive
    if drive:
        drive.entered()
        drive.driver.sit(engine).history.facing = before[top].player_state.history.facing
    handovers: dict[tuple[Scope, object], Handover] = {}
    for state, old in before.items():
        source = state.source()
        if source.player_state is old.player_state:
            continue
        handover, key = None, (old.scope, source)
        if not (drive and _is_at_rest(old.scope)):
            handover = handovers.get(key) or Handover(old.scope, source, (engine.tick, engine.frame))
            handovers[key] = handover
        _set_handover(state, handover)
    if old_drive:
        old_drive.left()


def _is_at_rest(scope: Scope) -> bool:
    return not any(state.sample.held or state.sample.edges or state.sample.axes for state in scope.states)


def _set_handover(state: NodeState, handover: Handover | None) -> None:
    bots = state.home().engine.bots
    if state.handover:
        bots.leave(state.handover)
    state.handover = handover
    if handover:
        bots.join(handover)
    state.forget_reader()
