"""Targeter and TargetNode: input that finds things by nearness.

Each targeter picks at the start of a frame, and again before each press, since the last one may have used its target
up. Callbacks may change anything meanwhile, and yet each enter has its exit and each press its release: the picks and
holds are kept here and not in the nodes, and each is forgotten just before the callback that ends it.

A predicted targeter does all this in ticks instead, in a `_Targeting` of its own, which rolls back.
"""

from __future__ import annotations

import contextlib
import copy
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, cast

import attrs

from floptle_arcade.errors import brief
from floptle_arcade.nodes.tree.carrying import carrier_from
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.tree import InputEvent, NodeState, TreeEntry
from floptle_arcade.routing.edges import PRESS
from floptle_arcade.state.engine import Engine
from floptle_arcade.state.player import NOBODY, PassEvent, PlayerState, ReaderScope
from floptle_arcade.state.reader import ReaderMode


class Targeter(InputNode):
    """Picks the nearest TargetNode in reach of a character. Add it as the character's child, or mix it in."""

    reach = 96.0
    """How near a target must be to be picked, in pixels from centre to centre."""
    margin = 12.0
    """Against flicker: a target is kept until it is this far out of reach, or another is this much nearer."""
    _node_follows_parent = True

    def __init__(self, *args: Any, reach: float | None = None, margin: float | None = None, **kwargs: Any) -> None:
        if args and type(self) is Targeter:
            raise TypeError("Add a Targeter to its character, and name its reach: hero.add_child(Targeter(reach=96)).")
        super().__init__(*args, **kwargs)  # a sprite's, when it is mixed in
        if reach is not None:
            self.reach = reach
        if margin is not None:
            self.margin = margin

    @property
    def target(self) -> TargetNode | None:
        """The node that it has picked."""
        return _targeting_of(self._node).target_of(self._node) if self._node.tree else None

    def _node_entered(self) -> None:
        super()._node_entered()
        _targeting_of(self._node).add_targeter(self._node)

    def _node_left(self) -> None:
        try:
            super()._node_left()
        finally:
            _targeting_of(self._node).remove_targeter(self._node)


class TargetNode(InputNode):
    """Something to walk up to and use. Its `on_input` hears the players who target it, before any other node does."""

    hears_own_player = False
    """True to hear its own player from anywhere too, as other nodes do. Set it before the node is added."""

    @property
    def targeters(self) -> tuple[Targeter, ...]:
        """Those that have picked this node."""
        return tuple(each for targeting in _targetings_of(self._node) for each in targeting.targeters_of(self._node))

    def accepts_targeter(self, targeter: Targeter) -> bool:
        """May this one, which is in reach, pick it? Return False for a chest that is empty, or not that player's."""
        return True

    def on_target_enter(self, targeter: Targeter, player: int) -> None:
        """That player's Targeter has picked this node."""

    def on_target_exit(self, targeter: Targeter, player: int) -> None:
        """It has let go. Each enter gets one exit, with the same arguments."""

    def _node_entered(self) -> None:
        super()._node_entered()
        self._node.hears_own_player = self.hears_own_player
        for targeting in _targetings_of(self._node):
            targeting.add_target(self._node)

    def _node_left(self) -> None:
        try:
            super()._node_left()
        finally:
            for targeting in _targetings_of(self._node):
                targeting.remove_target(self._node)


@attrs.define(eq=False)
class _Pick:
    """What is known of one targeter."""

    targeter: NodeState
    target: NodeState | None = None
    player: int = 0  # whose it was when it picked the target
    player_state: PlayerState | None = None  # that player's, or its bot's
    favourite: TreeEntry | None = None  # the last pick, which outlasts a pause or a dialogue

    def has_other_input(self) -> bool:
        """Has it gone to another player, or to or from a bot, since it picked?"""
        return (
            self.player != self.targeter.node.player_number
            or self.player_state is not self.targeter.reader_scope().player_state
        )


class _SavedTargeting(NamedTuple):
    picks: list[_Pick]
    held: dict[tuple[NodeState, PlayerState, str], int]
    targets: list[NodeState]


class _Targeting:
    """Who targets what in one tree, and the presses that the targets hold. It is the tree's `Targets`."""

    def __init__(self, engine: Engine, in_ticks: bool) -> None:
        self._engine, self._in_ticks = engine, in_ticks
        self._picks: dict[NodeState, _Pick] = {}
        self._bodies: dict[NodeState, Any] = {}  # each target, and the node that has its position
        self._new: dict[NodeState, None] = {}  # targets that may yet be given a position, in on_ready
        self._held: dict[tuple[NodeState, PlayerState, str], int] = {}  # the player, by target, input and action
        # So that a node that leaves need not search the others.
        self._pickers: dict[NodeState, dict[PlayerState | None, dict[_Pick, None]]] = {}
        self._actions: dict[str, None] = {}  # each one that was ever held

    def add_targeter(self, targeter: NodeState) -> None:
        self._picks[targeter] = _Pick(targeter)

    def remove_targeter(self, targeter: NodeState) -> None:
        if pick := self._picks.pop(targeter, None):
            self._let_go(pick)

    def add_target(self, target: NodeState) -> None:
        self._new[target] = None

    def remove_target(self, target: NodeState) -> None:
        self._new.pop(target, None)
        self._bodies.pop(target, None)
        with contextlib.ExitStack() as exits:  # all of them, even if one raises
            for picks in reversed(self._pickers.get(target, {}).values()):
                for pick in reversed(picks):
                    exits.callback(self._let_go, pick)

    def target_of(self, targeter: NodeState) -> TargetNode | None:
        pick = self._picks.get(targeter)
        return cast("TargetNode", pick.target.node) if pick and pick.target else None

    def targeters_of(self, target: NodeState) -> tuple[Targeter, ...]:
        return tuple(cast("Targeter", pick.targeter.node) for pick in self._picks.values() if pick.target is target)

    def save(self) -> _SavedTargeting:
        return _SavedTargeting([*map(copy.copy, self._picks.values())], self._held.copy(), [*self._bodies, *self._new])

    def load(self, saved: _SavedTargeting | None) -> None:
        """After the nodes are back in their places. Of those that it knew then or knows now, the present ones stay."""
        picks, held, targets = saved or ([], {}, [])
        known = {each: _Pick(each) for each in self._picks} | {pick.targeter: copy.copy(pick) for pick in picks}
        self._picks = {targeter: pick for targeter, pick in known.items() if targeter.tree_entry}
        self._new = {target: None for target in (*targets, *self._bodies, *self._new) if target.tree_entry}
        self._bodies, self._pickers = {}, {}
        for pick in self._picks.values():
            if pick.target and pick.target.tree_entry:
                self._pickers.setdefault(pick.target, {}).setdefault(pick.player_state, {})[pick] = None
            else:
                pick.target = pick.player_state = None
            if pick.favourite and not pick.favourite.present:
                pick.favourite = pick.favourite.state.tree_entry
        self._held = {hold: player for hold, player in held.items() if hold[1] in self._pickers.get(hold[0], ())}

    def begin_frame(self) -> None:
        if self._in_ticks and len(self._picks) > 1:  # the order in which they came differs after a rollback
            self._picks = dict(sorted(self._picks.items(), key=lambda each: each[0].path or ()))
        self._pick_for(list(self._picks.values()))
        for hold in list(self._held):
            if hold in self._held and hold[2] not in (self._reader_scope(*hold[:2]).scope.now.sample.held_before or ()):
                self._cut(hold)

    def end_frame(self) -> None:
        """So that a prompt is not drawn once more, under the dialogue that has just opened."""
        for pick in list(self._picks.values()):
            if pick.target and not (
                _is_active(pick.targeter) and not pick.has_other_input() and self._allows(pick.targeter, pick.target)
            ):
                self._let_go(pick)

    def reader_scopes(self) -> list[ReaderScope]:
        """Between them, these see every edge that a target may be given in this pass."""
        player_states = dict.fromkeys(
            pick.targeter.reader_scope().player_state for pick in self._picks.values() if _is_active(pick.targeter)
        )
        return [
            *(player_state.unscoped_reader() for player_state in player_states),
            *(self._reader_scope(target, player_state) for target, player_state, _ in self._held),
        ]

    def take_press(self, player_state: PlayerState, place: float, action: str) -> Iterator[tuple[NodeState, int]]:
        """The targets that get this press, and whose it is. Each is owed its release from when it is yielded."""
        picks = [
            pick
            for pick in self._picks.values()
            if player_state in (pick.player_state, pick.targeter.reader_scope().player_state)
        ]
        self._pick_for(picks)  # an earlier press of this frame may have used the target up, or opened a dialogue
        for pick in picks:
            if pick.target and pick.player_state is player_state:
                hold = pick.target, player_state, action
                seen = self._reader_scope(pick.target, player_state).pass_events()
                if hold not in self._held and PassEvent(place, (action, PRESS)) in seen:
                    self._held[hold], self._actions[action] = pick.player, None
                    yield pick.target, pick.player

    def release(self, player_state: PlayerState, action: str, interrupted: bool) -> None:
        for hold in list(self._held):
            if hold[1:] == (player_state, action) and hold in self._held:
                hold[0].node.on_input(InputEvent(action, self._held.pop(hold), False, interrupted))

    def _pick_for(self, picks: list[_Pick]) -> None:
        for pick in picks:
            best = self._best(pick)
            while pick.target and (best is not pick.target or pick.has_other_input()):
                self._let_go(pick)
                best = self._best(pick)  # on_target_exit may have changed anything
            if best and not pick.target:
                target: Any = best.node
                pick.target, pick.player = best, pick.targeter.node.player_number
                pick.player_state = pick.targeter.reader_scope().player_state
                self._pickers.setdefault(best, {}).setdefault(pick.player_state, {})[pick] = None
                target.on_target_enter(pick.targeter.node, pick.player)

    def _best(self, pick: _Pick) -> NodeState | None:
        targeter = pick.targeter
        if self._picks.get(targeter) is not pick or not _is_active(targeter):
            return None
        if self._new:
            self._bodies.update({target: _body_of(target).node for target in self._new})
            self._new.clear()
        character: Any = _body_of(targeter).node
        favourite = pick.favourite.state if pick.favourite and pick.favourite.present else None
        best = _nearest(
            targeter.node, character.position, self._bodies, favourite, lambda each: self._allows(targeter, each)
        )
        pick.favourite = best.tree_entry if best else None
        return best

    def _allows(self, targeter: NodeState, target: NodeState) -> bool:
        node: Any = target.node
        return (
            _is_there(target, self._in_ticks)
            and (self._in_ticks or not (target.predicted and self._engine.online.is_on))
            and target not in targeter.lineage()
            and _body_of(targeter) not in target.lineage()
            and not _is_blocked(self._seen_by(targeter, target))
            and bool(node.accepts_targeter(targeter.node))
        )

    def _let_go(self, pick: _Pick) -> None:
        target, player, pick.target = pick.target, pick.player, None
        if target is None:
            return
        if self._in_ticks and self._engine.predicted_holds.just_loaded:  # the game is loading, and this is loaded next
            return
        node: Any = target.node
        with contextlib.ExitStack() as steps:  # run last to first
            steps.callback(node.on_target_exit, pick.targeter.node, player)
            player_states = self._pickers[target]
            del player_states[pick.player_state][pick]
            if pick.player_state and not player_states[pick.player_state]:
                del player_states[pick.player_state]
                for action in sorted(self._actions, reverse=True):
                    steps.callback(self._cut, (target, pick.player_state, action))
            if not player_states:
                del self._pickers[target]
            pick.player_state = None  # it may be that of a bot, which may be freed

    def _cut(self, hold: tuple[NodeState, PlayerState, str]) -> None:
        if hold in self._held:
            (target, _, action), player = hold, self._held.pop(hold)
            target.node.on_input(InputEvent(action, player, pressed=False, interrupted=True))

    def _reader_scope(self, target: NodeState, player_state: PlayerState) -> ReaderScope:
        pick = next(iter(self._pickers[target][player_state]))
        return self._seen_by(pick.targeter, target, player_state)

    def _seen_by(self, targeter: NodeState, target: NodeState, player_state: PlayerState | None = None) -> ReaderScope:
        """A target reads within its own context, or if it has none, within the targeter's."""
        player_state = player_state or targeter.reader_scope().player_state
        if player_state.player == NOBODY:
            return player_state.unscoped_reader()
        own = None if targeter.predicted and not targeter.world else target.within()
        return self._engine.reader_scope(player_state.player, own or targeter.within())


def _targeting_of(state: NodeState, in_ticks: bool | None = None) -> _Targeting:
    tree = state.home()
    if not (state.predicted if in_ticks is None else in_ticks):
        tree.targets = tree.targets or _Targeting(tree.engine, in_ticks=False)
        return cast("_Targeting", tree.targets)
    owner = state.world if state.world and state.predicted else tree
    owner.tick_targets = owner.tick_targets or _Targeting(owner.engine, in_ticks=True)
    return cast("_Targeting", owner.tick_targets)


def _targetings_of(target: NodeState) -> list[_Targeting]:
    """Outside a Match, both kinds of targeter can pick it."""
    if target.tree is None:
        return []
    return [_targeting_of(target, in_ticks) for in_ticks in ((target.predicted,) if target.world else (False, True))]


def _nearest(
    targeter: Any,
    here: tuple[float, float],
    bodies: Mapping[NodeState, Any],
    favourite: NodeState | None,
    allows: Callable[[NodeState], bool],
) -> NodeState | None:
    """The nearest in reach, with a lean towards the one that it had."""
    reach, margin, distance = _pixels(targeter, "reach"), _pixels(targeter, "margin"), math.dist
    near = [(away, target) for target, body in bodies.items() if (away := distance(here, body.position)) <= reach]
    near.sort(key=lambda each: (each[0], each[1].path or ()))
    away, best = next((each for each in near if allows(each[1])), (math.inf, None))
    if favourite is None or favourite is best or favourite not in bodies:
        return best
    place = bodies[favourite].position
    if distance(here, place) > reach + margin or not allows(favourite):
        return best
    if best is None:
        return favourite
    lean = min(margin, distance(place, bodies[best].position) / 2)  # or of two that are close, one could never win
    return best if away < distance(here, place) - lean else favourite


def _pixels(targeter: Any, setting: str) -> float:
    value = getattr(targeter, setting)
    if not isinstance(value, (int, float)) or not value >= 0:
        raise ValueError(
            f"{type(targeter).__name__}.{setting} must be a number of pixels, 0 or more, not {brief(value)}."
        )
    return value


def _body_of(state: NodeState) -> NodeState:
    """The node whose position stands for this one's: itself, or its nearest ancestor that has one."""
    if body := carrier_from(state):
        return body
    raise TypeError(
        f"This {type(state.node).__name__} has no position to measure from. Mix it into a sprite, add it as a child "
        "of one, or set its position = (x, y)."
    )


def _is_there(state: NodeState, in_ticks: bool = False) -> bool:
    """Running, visible and not about to be freed. Online, a pause is no business of the simulation's."""
    entry, tree = state.tree_entry, state.home()
    if not (entry and (entry.running or (in_ticks and entry.paused and tree.online_player is not None))):
        return False
    if tree.free_queue and any(each in tree.free_queue for each in state.lineage()):
        return False
    return not state.is_hidden


def _is_blocked(reader: ReaderScope) -> bool:
    return reader.context is not ReaderMode.PREDICTED and reader.is_blocked()


def _is_active(targeter: NodeState) -> bool:
    return _is_there(targeter) and not _is_blocked(targeter.reader_scope())
