"""Gives a pass's edges to the nodes that define `on_input`. A node gets a release if and only if it got the press."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import attrs

from floptle_arcade.domains.handover import HANDED_OVER
from floptle_arcade.domains.scope import Scope
from floptle_arcade.domains.seat import Seat
from floptle_arcade.domains.vantage import Vantage
from floptle_arcade.nodes.tree.node import InputEvent
from floptle_arcade.nodes.tree.targeting import Targeting
from floptle_arcade.nodes.tree.tree import Calls, Stay
from floptle_arcade.routing.edges import CUT, PRESS, Edge, Stroke

_Lines = dict[tuple[Seat, float, Edge], Calls]  # who is in line for each edge


def deliver(calls: Calls, targeting: Targeting | None = None) -> None:
    listeners: _Lines = {}
    if targeting:
        targeting.begin_frame()
        for vantage in targeting.vantages():
            _lines_seen_from(vantage, listeners)
    _line_up(calls, listeners)
    for key in sorted(listeners, key=lambda key: (key[0].player, key[1])):
        seat, place, (action, kind) = key
        event, line = InputEvent(action, seat.player, kind == PRESS, kind == CUT), listeners[key]
        if event.pressed:
            _press(_after_targets(targeting, line, seat, place, event) if targeting else line, seat, event)
        else:
            if targeting and place != HANDED_OVER:
                targeting.release(seat, action, event.interrupted)
            _release(line, event)


def _lines_seen_from(vantage: Vantage, listeners: _Lines) -> list[Calls]:
    return [
        listeners.setdefault((vantage.seat, place, edge), [])
        for place, edge in (vantage.happenings() if vantage.scope.now.sample.edges else ())
        if not isinstance(edge, Stroke)
    ]


def _line_up(calls: Calls, listeners: _Lines) -> None:
    """Nodes that read one scope see the same edges, so those are looked up once."""
    lines_of: dict[Scope, list[Calls]] = {}
    for call in calls:
        stay, callback = call
        if stay.running and (stay.state.holds or stay.state.predicted):
            _end_missed_holds(stay, callback)
        if stay.running:
            vantage = stay.state.vantage()
            if (lines := lines_of.get(vantage.scope)) is None:
                lines = lines_of[vantage.scope] = _lines_seen_from(vantage, listeners)
            for line in lines:
                line.append(call)


def _after_targets(targeting: Targeting, calls: Calls, seat: Seat, place: float, event: InputEvent) -> Calls:
    """Give a press to that seat's targets, and return who is still in line for it."""
    for target, player in targeting.take_press(seat, place, event.action):
        if target.node.on_input(attrs.evolve(event, player=player)):
            return []
        calls = [call for call in calls if call[0].state is not target]
    return calls


def _from_bot(event: InputEvent, stay: Stay) -> InputEvent:
    """A bot has no number, so it plays under the node's."""
    return InputEvent(event.action, stay.node.player_number, event.pressed, event.interrupted)


def _press(calls: Calls, seat: Seat, event: InputEvent) -> None:
    action, player = event.action, event.player
    for stay, callback in calls:
        state = stay.state
        heard = state.heard_down if state.predicted else state.holds
        if heard and stay.running and action in heard:  # it was paused for the release in between
            _cut(stay, callback, action)
            heard = state.heard_down
        if stay.running and state.vantage().seat is seat:
            own = event if player else _from_bot(event, stay)
            try:
                if callback(own):
                    return
            finally:  # only now, so that a node that leaves in its press does not get the release in the middle of it
                heard[action] = player or own.player
                if not stay.present:
                    state.home().release_for_leaving(state)


def _release(calls: Calls, event: InputEvent) -> None:
    action, player = event.action, event.player
    for stay, callback in calls:
        own = event if player else _from_bot(event, stay)
        if stay.running and (heard := stay.state.heard_down).get(action) == own.player:
            del heard[action]
            callback(own)


def _end_missed_holds(stay: Stay, callback: Callable[..., Any]) -> None:
    """A hold that ended while the node was paused, or that is another player's now, is ended for it."""
    seat, scope, _ = stay.state.vantage()
    held = scope.now.sample.held_before or ()
    for action, player in list(stay.state.heard_down.items()):
        if stay.running and (action not in held or player != (seat.player or stay.node.player_number)):
            _cut(stay, callback, action)


def _cut(stay: Stay, callback: Callable[..., Any], action: str) -> None:
    callback(InputEvent(action, stay.state.heard_down.pop(action), pressed=False, interrupted=True))
