"""Gestures, worked out from what one reader has seen. An interrupted release completes none of them."""

from __future__ import annotations

import itertools
import math

from floptle_arcade.domains.domain import SECOND
from floptle_arcade.domains.state import State
from floptle_arcade.routing.clock import SLACK


def held_secs(state: State, action: str) -> float:
    """Of an action that is down."""
    return (state.domain.now - state.presses[action].starts[-1]) / SECOND


def in_flight(state: State, action: str) -> bool:
    """Can the hold of an action that is down still become a gesture?"""
    return state.presses[action].count > state.presses[action].cancelled


def ended_hold(state: State, action: str) -> float | None:
    """The length of the hold of an action that was just released, unless it was cancelled."""
    presses, held_again = state.presses.get(action), action in state.sample.held
    if presses is None or presses.count - held_again <= presses.cancelled:
        return None
    return (state.domain.now - state.domain.step - presses.starts[-1 - held_again]) / SECOND


def is_second_tap(state: State, action: str, within: float) -> bool:
    """Of an action that was just pressed."""
    presses, places = state.presses[action], [1]
    usable = presses.starts[::-1][: max(0, presses.count - presses.cancelled)][::-1]
    for earlier, later in itertools.pairwise(usable):
        places.append(places[-1] + 1 if (later - earlier) / SECOND <= within + SLACK else 1)
    return any(place % 2 == 0 for place in places[-state.sample.presses.count(action) :])


def repeats(held: float, dt: float, delay: float, interval: float) -> bool:
    """Does a repeat fall due in a pass of `dt` that ends `held` seconds into the hold?"""

    def count(time: float) -> int:
        return 0 if time + SLACK < delay else 1 + math.floor((time + SLACK - delay) / max(interval, SLACK))

    return count(held) > count(held - dt)


def steps(state: State, axis: str, component: int, delay: float, interval: float, real_time: bool) -> int:
    """How many steps one component of an axis takes in this pass, with their sign."""
    push, domain = state.pushes.get((axis, component)), state.domain
    if push is None or push.first_pass is None:
        return 0
    if push.first_pass == domain.passes:
        return push.sign * push.taps
    if real_time and domain.real_now:
        held, dt = domain.real_now - push.real_start, domain.real_dt
    else:
        held, dt = (domain.now - push.start) / SECOND, domain.dt
    return push.sign * repeats(held, dt, delay, interval)
