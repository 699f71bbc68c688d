"""Press styles. Each stands between a binding's routes and its action: routes hold it, and it holds the action."""

from __future__ import annotations

import math

import attrs

from floptle_arcade.maps.bindings import Press
from floptle_arcade.routing.channels import Channel
from floptle_arcade.routing.clock import SLACK, AlarmClock
from floptle_arcade.routing.edges import SILENCED, ActionTarget, Route, Target

_TAP, _DOUBLE = 0.25, 0.3
HOLD_TIME, TURBO_RATE = 0.4, 10.0


@attrs.define
class Timing:
    """What one player has chosen."""

    hold: float = HOLD_TIME
    turbo_rate: float = TURBO_RATE

    def stretched(self, seconds: float) -> float:
        """A player who needs a longer hold is slow to let go, so their taps may be longer too."""
        return seconds * max(1.0, self.hold / HOLD_TIME)


class Styled(Target):
    is_action = True

    def __init__(self, action: ActionTarget, clock: AlarmClock, timing: Timing) -> None:
        super().__init__()
        self.action = action
        self.routes: list[Route] = []
        self.holds = False  # the action down
        self.channel: Channel | None = None  # that began the latest press
        self.serial = 0  # of that press
        self._clock, self._timing = clock, timing

    def go_down(self, serial: int, by_press: bool) -> None:
        self.down, self.serial = True, serial
        self.channel = next(
            (route.threshold.channel for route in self.routes if route.threshold.serial == serial), None
        )
        self._pressed(by_press)

    def go_up(self, interrupted: bool) -> None:
        self.down = False
        self._released(interrupted)

    def interrupt(self) -> None:
        """End whatever outlasts the control."""
        self.forget()
        self._hold(False, interrupted=True)

    def forget(self) -> None:
        self._clock.alarms.pop(self._ring, None)

    def resume(self, before: Styled) -> None:
        """Go on from `before`, which was holding the action when a switch took it away."""

    def _pressed(self, by_press: bool) -> None:
        raise NotImplementedError

    def _released(self, interrupted: bool) -> None:
        self._clock.alarms.pop(self._ring, None)
        self._hold(False, interrupted)

    def _ring(self) -> None:
        pass

    def _ring_in(self, seconds: float) -> None:
        self._clock.alarms[self._ring] = self._clock.now + seconds

    def _hold(self, holds: bool, interrupted: bool = False) -> None:
        if holds != self.holds:
            self.holds, action = holds, self.action
            action.count += 1 if holds else -1
            if holds and not action.down:
                action.go_down(0, True)
            elif action.down and not action.count:
                action.go_up(interrupted)


class Toggle(Styled):
    def resume(self, before: Styled) -> None:
        self.channel = before.channel
        self._hold(True)

    def _pressed(self, by_press: bool) -> None:
        self._hold(self.holds != by_press)

    def _released(self, interrupted: bool) -> None:
        pass


class Turbo(Styled):
    """It is down for half of each tap, so that a game which reads `pressed` sees it too."""

    def _pressed(self, by_press: bool) -> None:
        self._hold(True)
        self._ring_in(0.5 / self._timing.turbo_rate + SLACK)

    def _ring(self) -> None:
        self._hold(not self.holds)
        self._ring_in(0.5 / self._timing.turbo_rate)


class Counting(Styled):
    """Tap, Long and Double each count one control's presses in the same way, so no two of them answer one press."""

    def __init__(self, action: ActionTarget, clock: AlarmClock, timing: Timing) -> None:
        super().__init__(action, clock, timing)
        self.beside_double = self.beside_long = False
        self._is_second = False
        self._pressed_at = self._tapped_at = -math.inf

    def forget(self) -> None:
        super().forget()
        self._pressed_at = self._tapped_at = -math.inf

    def resume(self, before: Styled) -> None:
        if self.down and self.serial == before.serial:  # the very press that had earned it
            self._hold(True)

    def _pressed(self, by_press: bool) -> None:
        now = self._clock.now
        self._is_second = by_press and self.beside_double and now - self._tapped_at <= _DOUBLE + SLACK
        self._pressed_at, self._tapped_at = now if by_press and not self._is_second else -math.inf, -math.inf

    def _released(self, interrupted: bool) -> None:
        if interrupted or any(route.state is SILENCED for route in self.routes):  # a chord has taken the press
            self._pressed_at = -math.inf
        if self._held_at_most(_DOUBLE):
            self._tapped_at = self._clock.now
        super()._released(interrupted)

    def _held_at_most(self, seconds: float) -> bool:
        held = self._clock.now - self._pressed_at
        was_long = self.beside_long and held >= self._timing.hold - SLACK
        return held <= self._timing.stretched(seconds) + SLACK and not was_long


class Tap(Counting):
    def _pressed(self, by_press: bool) -> None:
        super()._pressed(by_press)
        if self._clock.alarms.pop(self._ring, None) is not None and not self._is_second:
            self._ring()  # the Double that it waited for has gone

    def _released(self, interrupted: bool) -> None:
        super()._released(interrupted)
        if self._held_at_most(_TAP) and self.beside_double:
            self._ring_in(_DOUBLE + SLACK)
        elif self._held_at_most(_TAP):
            self._ring()

    def _ring(self) -> None:
        self._hold(True)
        self._hold(False)


class Long(Counting):
    completed = 0  # how often
    _began = 0.0

    def progress(self) -> float:
        due = self._clock.alarms.get(self._ring)
        return float(self.holds) if due is None else (self._clock.now - self._began) / (due + SLACK - self._began)

    def _pressed(self, by_press: bool) -> None:
        super()._pressed(by_press)
        if not self._is_second:
            self._began = self._clock.now
            self._ring_in(self._timing.hold - SLACK)

    def _ring(self) -> None:
        self.completed += 1
        self._hold(True)


class Double(Counting):
    def _pressed(self, by_press: bool) -> None:
        super()._pressed(by_press)
        self._hold(self._is_second)


STYLES: dict[Press, type[Styled]] = {
    Press.TOGGLE: Toggle,
    Press.TURBO: Turbo,
    Press.TAP: Tap,
    Press.LONG: Long,
    Press.DOUBLE: Double,
}
