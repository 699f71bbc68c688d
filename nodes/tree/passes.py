"""The passes over a tree. Each walks a cached list of the nodes that define its callback."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from floptle_arcade.nodes.tree.node import InputEvent
from floptle_arcade.nodes.tree.tree import Stay, Tree
from floptle_arcade.routing.edges import CUT, PRESS, Edge

Calls = list[tuple[Stay, Callable[..., Any]]]

_CALLED_BY_ARCADE = ("on_fixed_update", "on_update", "on_draw")  # on the View, that is


def _calls(tree: Tree, callback: str, predicted: bool | None = None) -> Calls:
    calls: Calls | None = tree.caches.get((callback, predicted))
    if calls is None:
        if "callbacks" not in tree.caches:
            tree.caches["callbacks"] = _by_callback(tree)
        calls = [
            call for call in tree.caches["callbacks"][callback] if predicted in (None, call[0].node._node_predicted)
        ]
        if callback == "on_input":
            calls.reverse()
        else:
            calls.sort(key=lambda call: call[0].priority)
        tree.caches[callback, predicted] = calls
    return calls


def _by_callback(tree: Tree) -> dict[str, Calls]:
    found: dict[str, Calls] = defaultdict(list)
    for stay in tree.stays():
        for name, callback in stay.callbacks().items():
            if stay.node is not tree.root or name not in _CALLED_BY_ARCADE:
                found[name].append((stay, callback))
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
    with tree.running_a_pass():
        view_first()
        _run(fixed, dt)
        _deliver(inputs)
        _run(updates, dt)


def run_frame(tree: Tree, dt: float, view_first: Callable[[], object]) -> None:
    inputs, updates, late = (
        _calls(tree, "on_input", False),
        _calls(tree, "on_update", False),
        _calls(tree, "on_late_update"),
    )
    widgets = _calls(tree, "_node_update")
    with tree.running_a_pass():
        for event in tree.system._pad_events:
            for stay, callback in _calls(tree, "on_pad_event"):
                if stay.present:
                    callback(event)
        _deliver(inputs)
        view_first()
        _run(updates, dt)
        _run(widgets, dt)
        _run(late, dt)


def _numbered(player: int, edges: Sequence[Edge]) -> Iterator[tuple[int, Edge, int]]:
    """Each edge with its number from the end. A scope only ever misses early edges, so readers agree on these."""
    left = Counter(edges)
    for edge in edges:
        left[edge] -= 1
        yield player, edge, left[edge]


def _deliver(calls: Calls) -> None:
    listeners: dict[tuple[int, Edge, int], Calls] = {}
    order: dict[tuple[int, Edge, int], None] = {}
    for stay, callback in calls:
        if stay.running and stay.node._node.heard_down:
            _end_missed_holds(stay, callback)
        if stay.running and (edges := (reader := stay.node.input)._scope.now.sample.edges):
            seat = reader._seat
            order |= dict.fromkeys(_numbered(seat.player, seat.unscoped.now.sample.edges))
            for key in _numbered(seat.player, edges):
                listeners.setdefault(key, []).append((stay, callback))
    # First come the releases that only a scope sees, on losing sight of a hold.
    for key in (*(key for key in listeners if key not in order), *order):
        player, (action, kind), _ = key
        event = InputEvent(action, player, kind == PRESS, kind == CUT)
        handled = False
        for stay, callback in listeners.get(key, ()):
            if stay.running:
                heard_down = stay.node._node.heard_down
                heard_down.pop(action, None)
                if event.pressed and not handled:
                    heard_down[action] = player
                handled = handled or bool(callback(event))


def _end_missed_holds(stay: Stay, callback: Callable[..., Any]) -> None:
    """A hold that ended while the node was paused or hidden is ended for it now."""
    heard_down, held = stay.node._node.heard_down, stay.node.input._scope.now.sample.held_before or ()
    for action in [action for action in heard_down if action not in held]:
        callback(InputEvent(action, heard_down.pop(action), pressed=False, interrupted=True))
