"""The passes over a tree. Each walks a cached list of the nodes that define its callback."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from floptle_arcade.nodes.tree.on_input import deliver
from floptle_arcade.nodes.tree.tree import Calls, Tree

_CALLED_BY_ARCADE = ("on_fixed_update", "on_update", "on_draw")  # on the View, that is


def _calls(tree: Tree, callback: str, predicted: bool | None = None) -> Calls:
    calls: Calls | None = tree.caches.get((callback, predicted))
    if calls is None:
        if "callbacks" not in tree.caches:
            tree.caches["callbacks"] = _by_callback(tree)
        calls = [call for call in tree.caches["callbacks"][callback] if predicted in (None, call[0].state.predicted)]
        if callback == "on_input":
            calls = [call for call in reversed(calls) if call[0].state.in_line]
        else:
            calls.sort(key=lambda call: call[0].priority)
        tree.caches[callback, predicted] = calls
    return calls


def _by_callback(tree: Tree) -> dict[str, Calls]:
    found: dict[str, Calls] = defaultdict(list)
    for stay in tree.stays():
        for name, callback in stay.callbacks().items():
            if stay.state is not tree.root or name not in _CALLED_BY_ARCADE:
                found[name].append((stay, callback))
        if stay.state.each_tick:
            found["each_tick"].append((stay, stay.state.each_tick))
    return found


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
    with tree.running_a_pass():
        view_first()
        _run(timers, dt)
        _run(fixed, dt)
        deliver(inputs)
        _run(updates, dt)


def run_frame(tree: Tree, dt: float, view_first: Callable[[], object]) -> None:
    inputs, updates, late = (
        _calls(tree, "on_input", False),
        _calls(tree, "on_update", False),
        _calls(tree, "on_late_update"),
    )
    widgets = _calls(tree, "_node_update")
    with tree.running_a_pass():
        for event in tree.engine.pad_events:
            for stay, callback in _calls(tree, "on_pad_event"):
                if stay.present:
                    callback(event)
        deliver(inputs, targeting := tree.root.targeting)
        view_first()
        _run(updates, dt)
        _run(widgets, dt)
        _run(late, dt)
        if targeting:
            targeting.end_frame()
