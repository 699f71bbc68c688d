"""Bots in the tree: who takes a node over, and what it and its descendants read when that changes.

A node that goes from a player to a bot, or back, must see what it held released. So from then on it reads through a
Handover, which gives it those releases, as interruptions, and then its new source.
"""

from __future__ import annotations

from floptle_arcade.nodes.tree.tree import NodeState
from floptle_arcade.state.bots import Bot, Driver, Handover
from floptle_arcade.state.reader import Scope


def take_over(state: NodeState) -> Bot:
    if state.for_players:
        raise TypeError(
            f"A {type(state.node).__name__} always belongs to the players, so a bot cannot drive it. "
            "Call its methods instead, or drive another node."
        )
    state.require_simulation("drive()")
    drive = state.drive
    if not isinstance(drive, _BotDrive):
        drive = _BotDrive(state)
        _set_drive(state, drive)
    return drive.bot


class _BotDrive:
    """One bot's hold on one node."""

    def __init__(self, state: NodeState) -> None:
        self.driver = Driver(lambda: state.require_simulation("an order to a bot"))
        self.bot = Bot(self.driver, self._stop)
        self._state = state

    def entered(self) -> None:
        engine = self._state.engine
        engine.bots.add(self.driver.attach(engine.bots))

    def left(self) -> None:
        bots = self._state.engine.bots
        if self.driver.player_state in bots.player_states:
            bots.remove(self.driver.player_state)

    def _stop(self) -> None:
        if self._state.drive is self:
            self._state.require_simulation("bot.stop()")
            _set_drive(self._state, None)
            self.driver.is_stopped = True


def _set_drive(top: NodeState, drive: _BotDrive | None) -> None:
    if top.tree_entry is None:
        top.drive = drive
        if drive and top.tree:
            drive.driver.attach(top.engine.bots)
        return
    engine = top.engine
    engine.host.catch_up()
    before = {state: state.reader_scope() for state in top.walk() if state.tree_entry and state.engine is engine}
    old_drive, top.drive = top.drive, drive
    if drive:
        drive.entered()
        drive.driver.attach(engine.bots).history.facing = before[top].player_state.history.facing
    handovers: dict[tuple[Scope, object], Handover] = {}
    for state, old in before.items():
        source = state.source()
        if source.player_state is old.player_state:
            continue
        handover, key = None, (old.scope, source)
        if not (drive and _is_at_rest(old.scope)):
            handover = handovers.get(key) or Handover(old.scope, source, (engine.tick, engine.frame))
            handovers[key] = handover
        state.set_handover(handover)
    if old_drive:
        old_drive.left()


def _is_at_rest(scope: Scope) -> bool:
    return not any(state.sample.held or state.sample.edges or state.sample.axes for state in scope.states)
