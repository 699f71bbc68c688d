"""Gives a pass's edges to the nodes that define `on_input`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from floptle_arcade.nodes.tree.node import InputEvent
from floptle_arcade.nodes.tree.tree import Calls, Stay
from floptle_arcade.routing.edges import CUT, PRESS, Edge, Stroke


def deliver(calls: Calls) -> None:
    listeners: dict[tuple[int, float, Edge], Calls] = {}
    for stay, callback in calls:
        if stay.running and stay.state.heard_down:
            _end_missed_holds(stay, callback)
        if stay.running and (vantage := stay.state.vantage()).scope.now.sample.edges:
            for place, edge in vantage.happenings():
                if not isinstance(edge, Stroke):
                    listeners.setdefault((vantage.seat.player, place, edge), []).append((stay, callback))
    for key in sorted(listeners, key=lambda key: key[:2]):
        player, _, (action, kind) = key
        event = InputEvent(action, player, kind == PRESS, kind == CUT)
        handled = False
        for stay, callback in listeners[key]:
            if stay.running:
                stay.state.heard_down.pop(action, None)
                if event.pressed and not handled:
                    stay.state.heard_down[action] = player
                handled = handled or bool(callback(event))


def _end_missed_holds(stay: Stay, callback: Callable[..., Any]) -> None:
    """A hold that ended while the node was paused or hidden is ended for it now."""
    heard_down, held = stay.state.heard_down, stay.state.vantage().scope.now.sample.held_before or ()
    for action in [action for action in heard_down if action not in held]:
        callback(InputEvent(action, heard_down.pop(action), pressed=False, interrupted=True))
