"""Puts nodes back where they were in a tree, for a rollback. No callback runs: for them, nothing has happened."""

# ruff: noqa: SLF001
from __future__ import annotations

import operator
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from floptle_arcade.nodes.tree.tree import NodeState, Tree

_FIELDS = (
    "parent", "order", "path", "tree_entry", "ready", "is_freed", "is_let_go", "groups", "is_hidden", "is_covered",
    "local", "mirror", "own_scale", "drive", "handover", "pushed", "predicted", "world", "revision",
)  # fmt: skip
_BOT = operator.attrgetter("drive", "handover")

Links = tuple[Any, ...]
_LINKS = operator.attrgetter(*_FIELDS)


class _WatchedState(NodeState):
    """Reading every field of every node would be a third of a save. So a node in a Match says when one changes."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> None:
        object.__setattr__(self, "links", ())
        object.__setattr__(self, name, value)


def links_of(states: Iterable[NodeState]) -> list[Links]:
    return [state.links or _read_links(state) for state in states]


def _read_links(state: NodeState) -> Links:
    state.__class__ = _WatchedState
    state.links = _LINKS(state)
    return state.links


def put_back(tree: Tree, saved: Mapping[NodeState, Links], newer: Iterable[NodeState]) -> None:
    """The `newer` nodes go. Whoever calls this restores the nodes' settings first, and the engine's contexts."""
    changed = [state for state, links in saved.items() if (state.links or _read_links(state)) != links]
    for state in (*newer, *changed):
        _take_out(tree, state)
    for state in changed:
        for name, value in zip(_FIELDS, saved[state], strict=True):
            setattr(state, name, value)
        if state.parent:
            state.parent.children[state] = None
    for parent in {state.parent for state in changed if state.parent}:
        parent.children = dict.fromkeys(sorted(parent.children, key=operator.attrgetter("order")))
    for state in sorted(changed, key=lambda each: len(each.path or ())):
        _put_in(tree, state)


def _take_out(tree: Tree, state: NodeState) -> None:
    for group in state.groups:
        state.list_in(group, False)
    if entry := state.tree_entry:
        entry.running = entry.runs_uncarried = entry.paused = entry.present = False
        tree.unsettled.pop(entry, None)
        state.tree_entry = None
        state.set_handover(None)
        if state.drive:
            state.drive.left()
        tree.changed(state)
    if state.parent:
        del state.parent.children[state]
    state.parent = state.path = None


def _put_in(tree: Tree, state: NodeState) -> None:
    state.forget_reader()
    for group in state.groups:
        state.list_in(group, True)
    if state.drive:
        state.drive.driver.is_stopped = False
    if entry := state.tree_entry:
        entry.present, entry.leaving, entry.has_exited, entry.held = True, False, False, state.contexts()
        if state.drive:
            state.drive.entered()
        if state.handover:
            state.engine.bots.join(state.handover)
        tree.copy_settings(entry)
        tree.changed(state)


class _SavedParts(NamedTuple):
    bots: dict[NodeState, tuple[Any, Any]]  # of every predicted node
    links: dict[NodeState, Links]  # of the stock nodes under them
    values: dict[NodeState, dict[str, object]]
    targets: object


class PredictedParts:
    """What a game's own `save` and `load` cannot reach: its PredictedNodes' timers, swords, targets and bots.

    They are put back before the game's `load`, which may read them, and again after it, since it may have moved nodes.
    """

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._loaded: _SavedParts | None = None  # until the next tick

    def save(self) -> _SavedParts:
        self.settle()
        states, targets = self._tree.cache[self._find], self._tree.tick_targets
        return _SavedParts(
            {state: _BOT(state) for state in states},
            {state: state.links or _read_links(state) for state in states if _is_part(state)},
            {state: _values(state) for state in states if state.node._node_rolls_back},
            targets.save() if targets else None,
        )

    def load(self, saved: _SavedParts) -> None:
        self._loaded = saved
        self._put_back(saved)

    def settle(self) -> None:
        """The game has loaded its state."""
        saved, self._loaded = self._loaded, None
        if saved:
            self._put_back(saved)
            self._pass_on(saved)

    def _put_back(self, saved: _SavedParts) -> None:
        tree, states = self._tree, self._tree.cache[self._find]
        if not tree.is_shown():
            return
        for state, values in saved.values.items():
            vars(state.node).update(values)
        links = {}
        for state, old in saved.links.items():  # parents come first
            parent = old[0]
            if state.tree_entry and state.parent is parent and old[2:4] != (state.path, state.tree_entry):
                continue  # the game has put its parent back
            if parent in links or (parent.tree_entry and parent.path == old[2][:-1]):
                links[state] = old
            elif parent.tree_entry and state.parent is None:
                parent.link(state)
                tree.adopt(state)
        newer = [each for each in states if _is_part(each) and each not in saved.links and each.parent in saved.bots]
        put_back(tree, links, [state for top in newer for state in top.walk()])
        for state, (drive, handover) in saved.bots.items():
            if _BOT(state) != (drive, handover):
                _set_bot(state, drive, handover)
        if tree.tick_targets:
            tree.tick_targets.load(saved.targets)

    def _pass_on(self, saved: _SavedParts) -> None:
        """Each that the game made anew takes over from the next of its kind that left."""
        new = _by_kind([each for each in self._tree.cache[self._find] if each not in saved.bots])
        for kind, gone in _by_kind([each for each in saved.values if not each.tree_entry]).items():
            for old, state in zip(gone, new.get(kind, ()), strict=False):
                vars(state.node).update(saved.values[old])

    def _find(self) -> list[NodeState]:
        return [entry.state for entry in self._tree.entries() if entry.state.predicted and not entry.state.world]


def _is_part(state: NodeState) -> bool:
    return not state.node._node_predicted


def _values(state: NodeState) -> dict[str, object]:
    return {name: getattr(state.node, name) for name in state.node._node_rolls_back}


def _by_kind(states: Collection[NodeState]) -> dict[object, list[NodeState]]:
    found: dict[object, list[NodeState]] = {}
    for state in states:
        found.setdefault((type(state.node), state.node.player_number), []).append(state)
    return found


def _set_bot(state: NodeState, drive: Any, handover: Any) -> None:
    if state.drive and state.tree_entry:
        state.drive.left()
    state.drive = drive
    if drive:
        drive.driver.is_stopped = False
    if state.tree_entry:
        if drive:
            drive.entered()
        state.set_handover(handover)
    for each in state.walk():
        each.forget_reader()
