"""The passes over a tree. Each walks a cached list of the nodes that define its callback."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import attrs

from floptle_arcade.nodes.tree.node import InputEvent
from floptle_arcade.nodes.tree.targeting import Targeting
from floptle_arcade.nodes.tree.tree import Call, Calls, Tree, TreeEntry
from floptle_arcade.routing.edges import CUT, PRESS, Edge, Stroke
from floptle_arcade.state.bots import HANDED_OVER
from floptle_arcade.state.player import PlayerState, ReaderScope
from floptle_arcade.state.prediction import Listeners, Online
from floptle_arcade.state.scope import Scope

# Gives a pass's edges to the nodes that define `on_input`. A node gets a release if and only if it got the press.


_Lines = dict[tuple[PlayerState, float, Edge], Calls]  # who is in line for each edge


def deliver(calls: Calls, targeting: Targeting | None = None) -> None:
    listeners: _Lines = {}
    if targeting:
        targeting.begin_frame()
        for reader_scope in targeting.vantages():
            _lines_seen_from(reader_scope, listeners)
    _line_up(calls, listeners)
    for key in sorted(listeners, key=lambda key: (key[0].player, key[1])):
        player_state, place, (action, kind) = key
        event, line = InputEvent(action, player_state.player, kind == PRESS, kind == CUT), listeners[key]
        if event.pressed:
            _press(
                _after_targets(targeting, line, player_state, place, event) if targeting else line, player_state, event
            )
        else:
            if targeting and place != HANDED_OVER:
                targeting.release(player_state, action, event.interrupted)
            _release(line, event)


def _lines_seen_from(reader_scope: ReaderScope, listeners: _Lines) -> list[Calls]:
    return [
        listeners.setdefault((reader_scope.player_state, place, edge), [])
        for place, edge in (reader_scope.happenings() if reader_scope.scope.now.sample.edges else ())
        if not isinstance(edge, Stroke)
    ]


def _line_up(calls: Calls, listeners: _Lines) -> None:
    """Nodes that read one scope see the same edges, so those are looked up once."""
    lines_of: dict[Scope, list[Calls]] = {}
    for call in calls:
        tree_entry, callback = call
        if tree_entry.running and (tree_entry.state.holds or tree_entry.state.predicted):
            _end_missed_holds(tree_entry, callback)
        if tree_entry.running:
            reader_scope = tree_entry.state.reader_scope()
            if (lines := lines_of.get(reader_scope.scope)) is None:
                lines = lines_of[reader_scope.scope] = _lines_seen_from(reader_scope, listeners)
            for line in lines:
                line.append(call)


def _after_targets(
    targeting: Targeting, calls: Calls, player_state: PlayerState, place: float, event: InputEvent
) -> Calls:
    """Give a press to that seat's targets, and return who is still in line for it."""
    for target, player in targeting.take_press(player_state, place, event.action):
        if target.node.on_input(attrs.evolve(event, player=player)):
            return []
        calls = [call for call in calls if call[0].state is not target]
    return calls


def _from_bot(event: InputEvent, tree_entry: TreeEntry) -> InputEvent:
    """A bot has no number, so it plays under the node's."""
    return InputEvent(event.action, tree_entry.node.player_number, event.pressed, event.interrupted)


def _press(calls: Calls, player_state: PlayerState, event: InputEvent) -> None:
    action, player = event.action, event.player
    for tree_entry, callback in calls:
        state = tree_entry.state
        heard = state.heard_down if state.predicted else state.holds
        if heard and tree_entry.running and action in heard:  # it was paused for the release in between
            _cut(tree_entry, callback, action)
            heard = state.heard_down
        if tree_entry.running and state.reader_scope().player_state is player_state:
            own = event if player else _from_bot(event, tree_entry)
            try:
                if callback(own):
                    return
            finally:  # only now, so that a node that leaves in its press does not get the release in the middle of it
                heard[action] = player or own.player
                if not tree_entry.present:
                    state.home().release_for_leaving(state)


def _release(calls: Calls, event: InputEvent) -> None:
    action, player = event.action, event.player
    for tree_entry, callback in calls:
        own = event if player else _from_bot(event, tree_entry)
        if tree_entry.running and (heard := tree_entry.state.heard_down).get(action) == own.player:
            del heard[action]
            callback(own)


def _end_missed_holds(tree_entry: TreeEntry, callback: Callable[..., Any]) -> None:
    """A hold that ended while the node was paused, or that is another player's now, is ended for it."""
    player_state, scope, _ = tree_entry.state.reader_scope()
    held = scope.now.sample.held_before or ()
    for action, player in list(tree_entry.state.heard_down.items()):
        if tree_entry.running and (
            action not in held or player != (player_state.player or tree_entry.node.player_number)
        ):
            _cut(tree_entry, callback, action)


def _cut(tree_entry: TreeEntry, callback: Callable[..., Any], action: str) -> None:
    callback(InputEvent(action, tree_entry.state.heard_down.pop(action), pressed=False, interrupted=True))


_CALLED_BY_ARCADE = ("on_fixed_update", "on_update", "on_draw")  # on the View, that is
_SIMULATED = ("on_fixed_update", "on_input", "on_update")  # on a PredictedNode


def _calls(tree: Tree, callback: str, predicted: bool | None = None) -> Calls:
    calls: Calls | None = tree.caches.get((callback, predicted))
    if calls is None:
        calls = tree.sorted_nodes((callback, predicted), functools.partial(_entry, tree, callback, predicted))
        if callback == "on_input":
            calls.reverse()
        tree.caches[callback, predicted] = calls
    return calls


def _entry(tree: Tree, name: str, predicted: bool | None, tree_entry: TreeEntry) -> tuple[int, Call] | None:
    state = tree_entry.state
    callback = state.each_tick if name == "each_tick" else tree_entry.callbacks().get(name)
    if (
        callback is None
        or predicted not in (None, state.predicted)
        or (state is tree.root and name in _CALLED_BY_ARCADE)
    ):
        return None
    if state.predicted and name in _SIMULATED:
        callback = _simulated(tree.engine.online, callback)
    if name == "on_input":
        return (0, (tree_entry, callback)) if state.in_line else None
    return tree_entry.priority, (tree_entry, callback)


def _simulated(online: Online, callback: Callable[..., Any]) -> Callable[..., Any]:
    def call(argument: object) -> Any:
        before, online.in_predicted_node = online.in_predicted_node, True
        try:
            return callback(argument)
        finally:
            online.in_predicted_node = before

    return call


def _listeners(tree: Tree) -> Listeners:
    listeners: Listeners | None = tree.caches.get("listeners")
    if listeners is None:
        tree_entries = [tree_entry for tree_entry, _ in reversed(_calls(tree, "on_input", True))]
        listeners = tree.caches["listeners"] = {
            each.state: (type(each.node), each.node.player_number) for each in tree_entries
        }
    return listeners


def _run(calls: Calls, dt: float) -> None:
    for tree_entry, callback in calls:
        if tree_entry.running:
            callback(dt)


def run_tick(tree: Tree, dt: float, view_first: Callable[[], object]) -> None:
    fixed, inputs, updates = (
        _calls(tree, "on_fixed_update"),
        _calls(tree, "on_input", True),
        _calls(tree, "on_update", True),
    )
    timers = _calls(tree, "each_tick")
    heard = tree.engine.heard
    if heard.just_loaded:
        heard.pass_on(_listeners(tree))
        tree.left_between_ticks.clear()
    before, tree.in_a_tick = tree.in_a_tick, True
    try:
        with tree.running_a_pass():
            while tree.left_between_ticks:
                if (state := tree.left_between_ticks.pop()).tree_entry is None:
                    tree.cut_holds(state)
            view_first()
            _run(timers, dt)
            _run(fixed, dt)
            deliver(inputs)
            _run(updates, dt)
    finally:
        tree.in_a_tick = before
    heard.listeners = _listeners(tree)


def run_frame(tree: Tree, dt: float, view_first: Callable[[], object]) -> None:
    inputs, updates, late = (
        _calls(tree, "on_input", False),
        _calls(tree, "on_update", False),
        _calls(tree, "on_late_update"),
    )
    widgets = _calls(tree, "_node_update")
    with tree.running_a_pass():
        for event in tree.engine.pad_events:
            for tree_entry, callback in _calls(tree, "on_pad_event", False):
                if tree_entry.present:
                    callback(event)
        deliver(inputs, targeting := tree.root.targeting)
        view_first()
        _run(updates, dt)
        _run(widgets, dt)
        _run(late, dt)
        if targeting:
            targeting.end_frame()
    if tree.before_draw:
        tree.place_cameras()
