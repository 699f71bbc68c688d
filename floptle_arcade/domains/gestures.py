"""Gestures, as reads on the domain's clock. An interrupted release completes none of them."""

from __future__ import annotations

import itertools
import math

from pyglet.math import Vec2

from floptle_arcade.domains.domain import SECOND
from floptle_arcade.domains.reads import Reads
from floptle_arcade.maps.checks import seconds
from floptle_arcade.maps.entries import Action, Axis1, Axis2
from floptle_arcade.maps.input_map import entries_of

_SLACK = 1e-9  # 24 ticks of 1/60 s are 0.4 s, however the sum was rounded


def _repeats(held: float, dt: float, delay: float, interval: float) -> bool:
    """Does a repeat fall due in a pass of `dt` that ends `held` seconds into the hold?"""

    def count(time: float) -> int:
        return 0 if time + _SLACK < delay else 1 + math.floor((time + _SLACK - delay) / max(interval, _SLACK))

    return count(held) > count(held - dt)


class Gestures(Reads):
    __slots__ = ()

    def tapped(self, action: str, within: float = 0.25) -> bool:
        """Was it just let go, after a hold of at most `within` seconds?"""
        limit, length = seconds(within, "within") + _SLACK, self.released_after(action)
        return length is not None and length <= limit

    def double_tapped(self, action: str, within: float = 0.3) -> bool:
        """Was it just pressed a second time, at most `within` seconds after the first? A third press starts anew."""
        state, limit = self._scope.now, seconds(within, "within") + _SLACK
        if not self.just_pressed(action):
            return False
        presses, places = state.presses[action], [1]
        usable = presses.starts[::-1][: max(0, presses.count - presses.cancelled)][::-1]
        for earlier, later in itertools.pairwise(usable):
            places.append(places[-1] + 1 if (later - earlier) / SECOND <= limit else 1)
        return any(place % 2 == 0 for place in places[-state.sample.presses.count(action) :])

    def long_pressed(self, action: str, after: float = 0.4) -> bool:
        """True once, in the pass in which the hold reaches `after` seconds."""
        if self.long_press_progress(action, after) < 1:
            return False
        return self.just_pressed(action) or self.held_secs(action) - self._scope.now.domain.dt + _SLACK < after

    def long_press_progress(self, action: str, after: float = 0.4) -> float:
        """From 0 to 1 on the way to a long press."""
        seconds(after, "after")
        if not self._in_flight(action):
            return 0.0
        held = self.held_secs(action)
        return 1.0 if held + _SLACK >= after else held / after

    def repeated(self, action: str, delay: float = 0.5, interval: float = 0.1) -> bool:
        """True on the press, again after `delay`, and then every `interval` seconds."""
        times = seconds(delay, "delay"), seconds(interval, "interval")
        if self.just_pressed(action):
            return True
        return self._in_flight(action) and _repeats(self.held_secs(action), self._scope.now.domain.dt, *times)

    def repeated_direction(
        self, axis: str, delay: float = 0.5, interval: float = 0.1, *, real_time: bool = False
    ) -> Vec2:
        """`repeated` for an axis: the steps to take in each component (x alone for a 1D axis).

        Each is -1, 0 or 1, unless a key was tapped more than once in a slow frame.

        A direction already held when the axis comes into sight gives no step. With `real_time`, frames repeat even
        while the game's clock is slowed or stopped.
        """
        times = seconds(delay, "delay"), seconds(interval, "interval")
        if axis not in self._names.axes1 and axis not in self._names.axes2:
            self._names.unknown(axis, Axis1, Axis2)
        state = self._scope.now
        domain, steps = state.domain, [0, 0]
        for index in (0, 1):
            push = state.pushes.get((axis, index))
            if push is None or push.first_pass is None:
                continue
            if real_time and domain.real_now:
                held, dt = domain.real_now - push.real_start, domain.real_dt
            else:
                held, dt = (domain.now - push.start) / SECOND, domain.dt
            if push.first_pass == domain.passes:
                steps[index] = push.sign * push.taps
            elif _repeats(held, dt, *times):
                steps[index] = push.sign
        return Vec2(*steps)

    def toggled(self, action: str) -> bool:
        """Flips with each press that this reader sees, starting from False."""
        presses = self._scope.now.presses.get(action)
        return presses.count % 2 == 1 if presses else self._no(action)

    def released_after(self, action: str) -> float | None:
        """The length in seconds of the hold that the player just ended, else None."""
        if not self.just_released(action):
            return None
        state = self._scope.now
        presses, held_again = state.presses.get(action), action in state.sample.held
        if presses is None or presses.count - held_again <= presses.cancelled:
            return None
        return (state.domain.now - state.domain.step - presses.starts[-1 - held_again]) / SECOND

    def cancel_gestures(self, name: str | None = None) -> None:
        """End this player's gestures in flight, on one action or axis or on all. The hold itself goes on."""
        if name is not None and not self._names.has(name):
            self._names.unknown(name, Action, Axis1, Axis2)
        names = [entry.name for entry in entries_of(self._names.map) if name in (None, entry.name)]
        seat = self._seat
        for scope in (seat.unscoped, *seat.scopes.values()):
            banked = [bank.presses() for bank in seat.router.banks]
            reading = self._scope.now.domain.index
            for state, waiting in zip(scope.states, banked, strict=True):
                for each in names:  # the other domain may have yet to show a press that this one has shown
                    behind = max(0, waiting[each] - banked[reading][each])
                    state.cancel(each, behind if scope is seat.unscoped or each in scope.sight else 0)

    def _in_flight(self, action: str) -> bool:
        return self.pressed(action) and (presses := self._scope.now.presses[action]).count > presses.cancelled
