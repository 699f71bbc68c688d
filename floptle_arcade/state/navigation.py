"""Turns one player's Navigate into steps, event by event, so that no frame is too slow to hold them."""

from __future__ import annotations

import math
from typing import NamedTuple

from floptle_arcade.routing.edges import FRAME, Stroke
from floptle_arcade.routing.feeds import ZERO, Vector
from floptle_arcade.state.player import PlayerState
from floptle_arcade.state.reader import repeats

NAVIGATE = "Navigate"

_PUSHED, _LET_GO, _CENTRED = 0.5, 0.4, 0.25


class Step(NamedTuple):
    right: int
    down: int


def _step(component: int, sign: int) -> Step:
    return Step(0, -sign) if component else Step(sign, 0)


class _Hold:
    def __init__(self, sign: int) -> None:
        self.sign = sign
        self.seconds = 0.0


class Steps:
    """It begins deaf to whatever is already held: keys until they are pressed again, a stick until it is centred."""

    def __init__(self, player_state: PlayerState) -> None:
        self._router = player_state.router
        self._last_stroke = player_state.router.serial
        self._deaf_to = {stick for stick, tilt in self._tilts().items() if math.hypot(*tilt) >= _CENTRED}
        self._pushes: dict[tuple[object, int], int] = {}  # the sign of each stick's component that is pushed
        self._holds: dict[int, _Hold] = {}  # by component

    def of_stroke(self, stroke: Stroke) -> list[Step]:
        """None if it has been heard already."""
        if stroke.axis != NAVIGATE or stroke.serial <= self._last_stroke:
            return []
        self._last_stroke = stroke.serial
        self._holds[stroke.component] = _Hold(stroke.sign)
        return [_step(stroke.component, stroke.sign)]

    def of_keys(self) -> list[Step]:
        """The strokes that no frame has published yet, up to the first press that is still to be obeyed."""
        buffer = self._router.buffers[FRAME]
        strokes = [stroke for stroke in buffer.strokes if stroke.serial > self._last_stroke]
        first_press = buffer.first_press() if strokes else 0
        return [step for stroke in strokes if stroke.after_edges <= first_press for step in self.of_stroke(stroke)]

    def of_sticks(self) -> list[Step]:
        steps = []
        for stick, tilt in self._tilts().items():
            if math.hypot(*tilt) < _CENTRED:
                self._deaf_to.discard(stick)
            signs = [0 if stick in self._deaf_to else self._new_push(stick, *each) for each in enumerate(tilt)]
            if any(signs):
                steps.append(Step(signs[0], -signs[1]))
        return steps

    def of_holds(self, seconds: float, delay: float, interval: float) -> list[Step]:
        """Once a frame. A hold does not repeat in its first."""
        axis = self._router.tables.axes.get(NAVIGATE)
        value, steps = axis.steady() if axis else ZERO, []
        self._holds = {index: hold for index, hold in self._holds.items() if value[index] * hold.sign > _LET_GO}
        for component, hold in self._holds.items():
            before, hold.seconds = hold.seconds, hold.seconds + seconds
            if before and repeats(hold.seconds, seconds, delay, interval):
                steps.append(_step(component, hold.sign))
        return steps

    def _new_push(self, stick: object, component: int, amount: float) -> int:
        if amount * self._pushes.get((stick, component), 0) > _LET_GO:
            return 0
        sign = self._pushes[stick, component] = (amount > _PUSHED) - (amount < -_PUSHED)
        if sign:
            self._holds[component] = _Hold(sign)
        return sign

    def _tilts(self) -> dict[object, Vector]:
        axis = self._router.tables.axes.get(NAVIGATE)
        return axis.tilts() if axis else {}


class Notches:
    """Adds up the wheel's fractions, as a touchpad sends them."""

    def __init__(self) -> None:
        self._turned = 0.0

    def add(self, amount: float) -> int:
        """The whole notches that this completes. Turning back starts the count again."""
        if not amount or not math.isfinite(amount):
            return 0
        self._turned = amount + (self._turned if self._turned * amount > 0 else 0)
        whole = math.trunc(self._turned + math.copysign(1e-9, amount))
        self._turned -= whole
        return whole
