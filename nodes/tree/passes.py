"""The passes over a tree. Each walks a cached list of the nodes that define its callback."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from floptle_arcade.domains.heard import Listeners
from floptle_arcade.domains.online import Online
from floptle_arcade.nodes.tree.on_input import deliver
from floptle_arcade.nodes.tree.tree import Call, Calls, Stay, Tree

_CALLED_BY_ARCADE = ("on_fixed_update", "on_update", "on_draw")  # on the View, that is
_SIMULATED = ("on_fixed_update", "on_input", "on_update")  # on a PredictedNode


def _calls(tree: Tree, callback: str, predicted: bool | None = None) -> Calls:
    calls: Calls | None = tree.caches.get((callback, predicted))
    if calls is None:
        calls = tree.lineup((callback, predicted), functools.partial(_entry, tree, callback, predicted))
        if callback == "on_input":
            calls.reverse()
        tree.caches[callback, predicted] = calls
    return calls


def _entry(tree: Tree, name: str, predicted: bool | None, stay: Stay) -> tuple[int, Call] | None:
    state = stay.state
    callback = state.each_tick if name == "each_tick" else stay.callbacks().get(name)
    if (
        callback is None
        or predicted not in (None, state.predicted)
        or (state is tree.root and name in _CALLED_BY_ARCADE)
    ):
        return None
    if state.predicted and name in _SIMULATED:
        callback = _simulated(tree.engine.online, callback)
    if name == "on_input":
        return (0, (stay, callback)) if state.in_line else None
    return stay.priority, (stay, callback)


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
        stays = [stay for stay, _ in reversed(_calls(tree, "on_input", True))]
        listeners = tree.caches["listeners"] = {
            each.state: (type(each.node), each.node.player_number) for each in stays
        }
    return listeners


def _run(calls: Calls, dt: float) -> None:
    for stay, callback in calls:
        if stay.running:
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
                if (state := tree.left_between_ticks.pop()).stay is None:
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
            for stay, callback in _calls(tree, "on_pad_event", False):
                if stay.present:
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
