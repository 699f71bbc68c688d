"""All that a widget knows of its players' input: one stream of commands, in the order that they were given.

- A `Step` of Navigate is handed over at once, after the event that made it. The pointer moves a selection at once too,
  so keys, sticks and the mouse act in the order in which they were used, however slow the frame.
- A `Pressed` action waits for the frame pass, because it runs the game's code. The event queue holds back those
  players' later events until then, so Down, Confirm, Down chooses the second row and not the third.

A key that several players share gives each the same command, which counts once.

Steps are worked out event by event, and not from a frame's sample, so that no frame is too slow to hold them all. Keys
step once for each press. A stick steps as it passes half way, and must come back a little before it steps again.
Whatever stays held repeats.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeVar

from floptle_arcade.routing.axes import ZERO, AnalogFeed, Vector
from floptle_arcade.routing.channels import MOUSE_CHANNELS
from floptle_arcade.routing.edges import CUT, FRAME, PRESS, AxisPress
from floptle_arcade.state.engine import Engine
from floptle_arcade.state.player import PlayerState, ReaderScope
from floptle_arcade.state.reader import repeats

T = TypeVar("T")

NAVIGATE = "Navigate"

_PUSHED, _LET_GO, _CENTRED = 0.5, 0.4, 0.25
_FIRM, _MOST_SLANT = 0.7, 0.5  # how far sideways a stick must be to change a value, and how little up or down


class Step(NamedTuple):
    right: int
    down: int


class Pressed(NamedTuple):
    action: str
    players: list[int]


Command = Step | Pressed


class CommandStream:
    """One widget's. `readers` gives those of the players for whom it is on top."""

    def __init__(
        self,
        engine: Engine,
        readers: Callable[[], list[ReaderScope]],
        obey: Callable[[Command], None],
        adjust: Callable[[int], None],
        has_sticks: Callable[[int], bool],
    ) -> None:
        self._engine, self._readers, self._obey, self._has_sticks = engine, readers, obey, has_sticks
        self._steps: dict[int, _StepReader] = {}  # of the players whose Navigate it hears now
        self.sideways = _ValueStepper(lambda: [reader.player_state for reader in readers()], adjust)

    def refresh(self) -> None:
        """After a switch, or a change of the widget on top."""
        hearing = [reader.player_state for reader in self._readers() if reader.will_see(NAVIGATE)]
        self._steps = {each.player: self._steps.get(each.player) or _StepReader(each) for each in hearing}

    def after_event(self) -> None:
        steps = [
            each.from_keys() + (each.from_sticks() if self._has_sticks(player) else [])
            for player, each in self._steps.items()
        ]
        for step, _ in _merged(steps):
            self._obey(step)
        self.sideways.after_event()

    def frame(self, players: list[int], begin: Callable[[float], None], delay: float, interval: float) -> None:
        """These players' presses, and then the repeats of what is held. `begin` is first given the real time."""
        seconds = self._engine.frame.real_dt
        readers = [each for each in self._readers() if each.player_state.player in players]
        commands = _merged([self._of_frame(each, delay, interval) for each in readers])
        begin(seconds)
        for what, indices in commands:
            if self._readers():
                givers = [readers[index].player_state.player for index in indices]
                self._obey(what if isinstance(what, Step) else Pressed(what, givers))
        for step, _ in _merged([each.from_holds(seconds, delay, interval) for each in self._steps.values()]):
            self._obey(step)

    def _of_frame(self, reader: ReaderScope, delay: float, interval: float) -> list[Step | str]:
        """The event queue lets in one press a frame. Writes to RawInput may be more, with steps between them."""
        player, commands = reader.player_state.player, list[Step | str]()
        steps = self._steps.get(player)
        for _, what in reader.pass_events():
            if not isinstance(what, AxisPress):
                commands += [what[0]] if what[1] == PRESS else []
            elif steps:
                commands += steps.from_key(what)
        if steps and NAVIGATE in reader.scope.now.sample.splits:  # the mouse's travel
            me = self._engine.reader(player, reader.context)
            x, y = me.repeated_direction(NAVIGATE, delay, interval, real_time=True)
            commands += [Step(int(x), -int(y))] if (x or y) and any(me.offset_and_velocity(NAVIGATE)[0]) else []
        return commands


def _merged(by_player: Sequence[Sequence[T]]) -> list[tuple[T, list[int]]]:
    """Every player's commands, each with the places in `by_player` of those who gave it."""
    merged: list[tuple[T, list[int]]] = []
    for index, commands in enumerate(by_player):
        for command in commands:
            if same := next((givers for each, givers in merged if each == command and index not in givers), None):
                same.append(index)
            else:
                merged.append((command, [index]))
    return merged


def _step(component: int, sign: int) -> Step:
    return Step(0, -sign) if component else Step(sign, 0)


class _Hold:
    def __init__(self, sign: int) -> None:
        self.sign = sign
        self.seconds = 0.0


class _StepReader:
    """It ignores whatever is held when it is made: keys until they are pressed again, a stick until it is centred."""

    def __init__(self, player_state: PlayerState) -> None:
        self._router = player_state.router
        self._last_serial = player_state.router.serial
        self._ignored = {stick for stick, tilt in self._tilts().items() if math.hypot(*tilt) >= _CENTRED}
        self._pushes: dict[tuple[object, int], int] = {}  # the sign of each stick's component that is pushed
        self._holds: dict[int, _Hold] = {}  # by component

    def from_key(self, press: AxisPress) -> list[Step]:
        """Empty if it has been heard already."""
        if press.axis != NAVIGATE or press.serial <= self._last_serial:
            return []
        self._last_serial = press.serial
        self._holds[press.component] = _Hold(press.sign)
        return [_step(press.component, press.sign)]

    def from_keys(self) -> list[Step]:
        """Those that no frame has published yet, up to the first action that is still to be handled."""
        buffer = self._router.buffers[FRAME]
        presses = [press for press in buffer.axis_presses if press.serial > self._last_serial]
        first_press = buffer.first_press() if presses else 0
        return [step for press in presses if press.after_edges <= first_press for step in self.from_key(press)]

    def from_sticks(self) -> list[Step]:
        steps = []
        for stick, tilt in self._tilts().items():
            if math.hypot(*tilt) < _CENTRED:
                self._ignored.discard(stick)
            signs = [0 if stick in self._ignored else self._new_push(stick, *each) for each in enumerate(tilt)]
            if any(signs):
                steps.append(Step(signs[0], -signs[1]))
        return steps

    def from_holds(self, seconds: float, delay: float, interval: float) -> list[Step]:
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


class _ValueStepper:
    """Lets a step to the left or right change a value, if it was meant to.

    A stick steps as soon as it is half way over, which a push that is meant for up or down can be too. So its step
    counts only once it points firmly to that side. Its two axes arrive one at a time, so the angle would not tell.
    """

    def __init__(self, players: Callable[[], Iterable[PlayerState]], change: Callable[[int], None]) -> None:
        self._players, self._change = players, change
        self._pending = 0  # the direction of a stick's step that waits for the stick to get there

    def step(self, direction: int) -> None:
        self._pending = 0
        if any(self._pushes(direction, sticks=False)) or not any(self._pushes(direction, sticks=True)):
            self._change(direction)
        else:
            self._pending = direction
            self._check_pending()

    def cancel(self) -> None:
        """The selection has moved, and the step was not for the new row."""
        self._pending = 0

    def after_event(self) -> None:
        if self._pending:
            self._check_pending()

    def _check_pending(self) -> None:
        direction = self._pending
        pushes = [abs(x) for x, y in self._pushes(direction, sticks=True) if abs(y) <= _MOST_SLANT]
        if not pushes:
            self._pending = 0
        elif max(pushes) >= _FIRM:
            self._pending = 0
            self._change(direction)

    def _pushes(self, direction: int, sticks: bool) -> Iterator[Vector]:
        """The players' sticks, or else their sets of keys, that are pushed this way."""
        for state in self._players():
            axis = state.router.tables.axes.get(NAVIGATE)
            for feed in axis.feeds.values() if axis else ():
                if isinstance(feed, AnalogFeed) == sticks and (push := feed.steady())[0] * direction > _LET_GO:
                    yield push


def edges_of(reader: ReaderScope, action: str) -> list[Literal["press", "release", "cut"]]:
    """What one action did in this frame, in order. A cut is a release that the player did not make."""
    if not reader.scope.now.sample.edges:
        return []
    kinds = [what[1] for _, what in reader.pass_events() if what[0] == action]
    return ["press" if kind == PRESS else "cut" if kind == CUT else "release" for kind in kinds]


def is_active(reader: ReaderScope) -> bool:
    """Did the player press anything or navigate in this frame?"""
    sample = reader.scope.now.sample
    pressed = any(edge[1] == PRESS for edge in sample.edges)
    return pressed or bool(sample.axis_presses) or sample.axes.get(NAVIGATE, 0) not in (0, (0, 0))


def stick_tilt(state: PlayerState, name: str) -> Vector:
    """That of the axis's stick that is pushed furthest. Its keys do not count."""
    axis = state.router.tables.axes.get(name)
    return max(axis.tilts().values() if axis else (), key=lambda each: math.hypot(*each), default=ZERO)


def mouse_players(states: Iterable[PlayerState]) -> set[int]:
    """Those with a live name that would notice the mouse."""
    return {state.player for state in states if any(map(state.router.hears, MOUSE_CHANNELS))}


def binds_mouse(state: PlayerState) -> bool:
    """Is any of the player's names on the mouse, live or not?"""
    return any(map(state.router.binds, MOUSE_CHANNELS))


def is_pause_pressed(engine: Engine) -> bool:
    """By anyone, in the pass that is running."""
    return any("Pause" in each.unscoped.now.sample.presses for each in engine.player_states)
