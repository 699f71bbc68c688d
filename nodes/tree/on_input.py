"""Gives a pass's edges to the nodes that define `on_input`. A node gets a release if and only if it got the press."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from floptle_arcade.nodes.tree.node import InputEvent
from floptle_arcade.nodes.tree.targeting import Targeting
from floptle_arcade.nodes.tree.tree import Calls, Stay
from floptle_arcade.routing.edges import CUT, PRESS, Edge, Stroke


def deliver(calls: Calls, targeting: Targeting | None = None) -> None:
    listeners: dict[tuple[int, float, Edge], Calls] = {}
    if targeting:
        targeting.begin_frame()
        for vantage in targeting.vantages():
            for place, edge in vantage.happenings():
                if not isinstance(edge, Stroke):
                    listeners[vantage.seat.player, place, edge] = []
    for stay, callback in calls:
        if stay.running and stay.state.heard_down:
            _end_missed_holds(stay, callback)
        if stay.running and (vantage := stay.state.vantage()).scope.now.sample.edges:
            for place, edge in vantage.happenings():
                if not isinstance(edge, Stroke):
                    listeners.setdefault((vantage.seat.player, place, edge), []).append((stay, callback))
    for key in sorted(listeners, key=lambda key: key[:2]):
        player, place, (action, kind) = key
        event, line = InputEvent(action, player, kind == PRESS, kind == CUT), listeners[key]
        if event.pressed:
            _press(_after_targets(targeting, line, place, event) if targeting else line, event)
        else:
            if targeting:
                targeting.release(event)
            _release(line, event)


def _after_targets(targeting: Targeting, calls: Calls, place: float, event: InputEvent) -> Calls:
    """Give a press to that player's targets, and return who is still in line for it."""
    for target in targeting.take_press(place, event):
        if target.node.on_input(event):
            return []
        calls = [call for call in calls if call[0].state is not target]
    return calls


def _press(calls: Calls, event: InputEvent) -> None:
    for stay, callback in calls:
        if stay.running and event.action in stay.state.heard_down:  # it was paused for the release in between
            _cut(stay, callback, event.action)
        if stay.running and stay.state.vantage().seat.player == event.player:
            stay.state.heard_down[event.action] = event.player
            if callback(event):
                return


def _release(calls: Calls, event: InputEvent) -> None:
    for stay, callback in calls:
        if stay.running and stay.state.heard_down.get(event.action) == event.player:
            del stay.state.heard_down[event.action]
            callback(event)


def _end_missed_holds(stay: Stay, callback: Callable[..., Any]) -> None:
    """A hold that ended while the node was paused or hidden, or that is another player's now, is ended for it."""
    seat, scope, _ = stay.state.vantage()
    held = scope.now.sample.held_before or ()
    for action, player in list(stay.state.heard_down.items()):
        if stay.running and (action not in held or player != seat.player):
            _cut(stay, callback, action)


def _cut(stay: Stay, callback: Callable[..., Any], action: str) -> None:
    callback(InputEvent(action, stay.state.heard_down.pop(action), pressed=False, interrupted=True))
