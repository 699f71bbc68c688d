"""The fighter layer: buffered presses and motions, which count ticks and never frames.

Each player has a `History` of numpad directions, with what has been consumed and which ticks were frozen. Nothing is
matched as it comes in. A motion is searched for when a game asks, so the history is all that has to roll back.
`Fighting` answers for one reader, and leaves out what that reader's context hides.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from typing import Protocol

import attrs
from pyglet.math import Vec2

from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.maps.entries import Action, Motion
from floptle_arcade.maps.input_map import Names
from floptle_arcade.routing.axes import is_snapped_diagonal
from floptle_arcade.routing.edges import TICK
from floptle_arcade.state.domain import Domain
from floptle_arcade.state.prediction import Online
from floptle_arcade.state.reader import HISTORY_TICKS, Scope

_Run = tuple[int, int, int]  # a direction, its first tick and its last
_Steps = tuple[frozenset[int], ...]

NEUTRAL = 5
_WITH_DIAGONALS = {4: (1, 4, 7), 6: (3, 6, 9), 2: (1, 2, 3), 8: (7, 8, 9)}


@attrs.frozen
class MotionMatch:
    """A motion that was entered: its first step `began` so many ticks ago, and its last step `ended` it."""

    name: str
    began: int
    ended: int


@attrs.frozen
class Moment:
    """One tick of a player's history: the numpad direction, and the actions pressed in it, in alphabetical order."""

    dir: int
    presses: tuple[str, ...] = ()


@attrs.define
class History:
    """Directions are kept as runs, so a tick in which nothing changes costs nothing."""

    runs: tuple[tuple[int, int], ...] = ((NEUTRAL, 1),)  # (direction, first tick), oldest first
    facing: int = 1
    motions_from: int = 1  # directions before this tick are spent
    consumed: dict[str, int | None] = attrs.Factory(dict)  # the tick of each action's spent press
    consumed_releases: dict[str, int | None] = attrs.Factory(dict)
    charges_from: int = 1  # directions before this tick are no part of a charge
    freezes: tuple[tuple[int, int], ...] = ()  # (first tick, last tick), oldest first; the last may be yet to come
    skipped: int = 0  # the latest tick that a pause left out

    def copy(self) -> History:
        spent = self.consumed.copy(), self.consumed_releases.copy()
        return History(self.runs, self.facing, self.motions_from, *spent, self.charges_from, self.freezes, self.skipped)

    def record(self, tick: int, stick: Vec2) -> None:
        x, y = stick.x * self.facing, stick.y
        edge = 0.0 if is_snapped_diagonal(x, y) and x * x + y * y > 0.25 else 0.5
        direction = NEUTRAL + (x > edge) - (x < -edge) + 3 * ((y > edge) - (y < -edge))
        if direction != self.runs[-1][0]:
            self.runs = (*self.runs[-HISTORY_TICKS:], (direction, tick))

    def skip(self, tick: int) -> None:
        """Leave out the tick that is about to begin, by moving all that came before it one tick later."""
        self.skipped = tick
        self.runs = tuple((direction, first + 1) for direction, first in self.runs)
        self.freezes = tuple((first + 1, last + 1) for first, last in self.freezes)
        self.motions_from += 1
        self.charges_from += 1

    def freeze(self, count: int, tick: int) -> None:
        """So many ticks after this one will age nothing, whatever was asked before."""
        oldest = self.oldest_within(HISTORY_TICKS, tick)
        spans = [(first, min(last, tick)) for first, last in self.freezes if first <= tick and last >= oldest]
        if count:
            first = spans.pop()[0] if spans and spans[-1][1] == tick else tick + 1
            spans.append((first, tick + count))
        self.freezes = tuple(spans)

    def age(self, then: int, tick: int) -> int:
        """How many ticks have followed that one, without the frozen ones."""
        age = tick - then
        for first, last in self.freezes:
            age -= max(0, min(last, tick) - max(first - 1, then))
        return age

    def oldest_within(self, window: int, tick: int) -> int:
        """The first tick whose age is less than `window`."""
        oldest = tick - window + 1
        for first, last in reversed(self.freezes):
            if min(last, tick) >= max(first, oldest):
                oldest -= min(last, tick) - first + 1
        return oldest

    def held_ticks(self, direction: int, tick: int) -> int:
        current, first = self.runs[-1]
        return min(HISTORY_TICKS, tick - first + 1) if current == direction else 0

    def since(self, oldest: int, tick: int) -> list[tuple[int, int, int]]:
        """The runs from that tick on, oldest first, as (direction, first tick, last tick)."""
        found = []
        for direction, first in reversed(self.runs):
            if tick < oldest:
                break
            if first <= tick:
                found.append((direction, max(first, oldest), tick))
            tick = min(tick, first - 1)
        return found[::-1]


class _Player(Protocol):
    """A PlayerState. A rollback replaces its history."""

    history: History
    motion_axis: str


class Fighting:
    __slots__ = ("_names", "_player", "_scope", "_tick", "online")

    def __init__(self, player: _Player, scope: Scope, names: Names, tick: Domain, online: Online) -> None:
        self._player, self._scope, self._names, self._tick, self.online = player, scope, names, tick, online

    def buffered(self, action: str | Sequence[str], within: int, apart: int, release: bool, spend: bool) -> bool:
        within, history, now = _tick_count(within, "within"), self._player.history, self._tick.passes
        spent = history.consumed_releases if release else history.consumed
        if isinstance(action, str):
            then = self._latest(action, release)
            if then is None or history.age(then, now) >= within or spent.get(action) == then:
                return False
            if spend:
                spent[action] = then
            return True
        apart, actions = _tick_count(apart, "apart"), checks.listed(action)
        if not actions:
            raise ValueError('Name an action, or several that go together, such as ["Light", "Heavy"].')
        latest = {name: self._latest(name, release) or 0 for name in actions}
        if max(latest.values()) - min(latest.values()) > apart:
            return False
        if not all(then and self.buffered(name, within, 0, release, False) for name, then in latest.items()):
            return False
        if spend:
            spent.update(latest)
        return True

    def press_age(self, action: str) -> int | None:
        then = self._latest(action, release=False)
        age = HISTORY_TICKS if then is None else self._player.history.age(then, self._tick.passes)
        return age if age < HISTORY_TICKS else None

    def find(self, name: str, window: int | None) -> tuple[int, int] | None:
        motion = self._names.motions.get(name)
        if motion is None:
            self._names.unknown(name, Motion)
            return None
        window = motion.window if window is None else _tick_count(window, "window")
        if not self._sees_directions():
            return None
        return _find_motion(self._player.history, motion, window, self._tick.passes)

    def best_motion(self, names: str | Sequence[str], window: int | None) -> MotionMatch | None:
        found = {name: ticks for name in checks.listed(names) if (ticks := self.find(name, window))}
        if not found:
            return None
        best = max(found, key=lambda name: len(self._names.motions[name].dirs))
        return MotionMatch(best, *(self._player.history.age(then, self._tick.passes) for then in found[best]))

    def consume_motion(self, keep_charge: bool) -> None:
        if self._sees_directions():
            history = self._player.history
            history.motions_from = self._tick.passes
            if not keep_charge:
                history.charges_from = self._tick.passes

    def freeze(self, ticks: int) -> None:
        if _tick_count(ticks, "ticks") != ticks:
            raise ValueError(
                f"A freeze lasts at most {HISTORY_TICKS} ticks, not {brief(ticks)}. To go on, ask again later."
            )
        self._player.history.freeze(ticks, self._tick.passes)

    def dir(self) -> int:
        return self._player.history.runs[-1][0] if self._sees_directions() else NEUTRAL

    def dir_held_ticks(self, direction: int) -> int:
        if direction not in range(1, 10):
            raise ValueError(f"A direction is a numpad digit from 1 to 9, not {brief(direction)}.")
        return self._player.history.held_ticks(direction, self._tick.passes) if self._sees_directions() else 0

    def history(self, ticks: int) -> list[Moment]:
        now, sees = self._tick.passes, self._sees_directions()
        pressed: dict[int, list[str]] = {}
        for action, presses in sorted(self._scope.states[TICK].presses.items()):
            for then in presses.recent:
                if self._shows(action, then):
                    pressed.setdefault(then, []).append(action)
        return [
            Moment(direction if sees else NEUTRAL, tuple(pressed.get(then, ())))
            for direction, first, last in self._player.history.since(now - _tick_count(ticks, "ticks") + 1, now)
            for then in range(first, last + 1)
        ]

    def _latest(self, action: str, release: bool) -> int | None:
        """The tick of the action's latest press or release, if this reader may know of it."""
        presses = self._scope.states[TICK].presses.get(action)
        then = None if presses is None else presses.last_release if release else presses.last_pass
        if then is not None and self._shows(action, then):
            return then
        if action not in self._names.actions:
            self._names.unknown(action, Action)
        return None

    def _shows(self, action: str, then: int) -> bool:
        state = self._scope.now
        return (state.visible is None or action in state.visible) and then > state.hidden.get(action, 0)

    def _sees_directions(self) -> bool:
        visible = self._scope.now.visible
        return visible is None or self._player.motion_axis in visible


def _tick_count(count: int, name: str) -> int:
    if not isinstance(count, int) or count < 0:
        raise ValueError(f"{name} counts ticks, so it must be a whole number, 0 or more, not {brief(count)}.")
    return min(count, HISTORY_TICKS)


def _find_motion(history: History, motion: Motion, window: int, tick: int) -> tuple[int, int] | None:
    """The ticks on which the first and the last step were entered, the latest time that it was."""
    opens = max(history.oldest_within(min(window, HISTORY_TICKS), tick), history.motions_from)
    recent, steps = history.since(opens, tick), _steps(motion.dirs, bool(motion.diagonal_charge and motion.charge))
    seen = {run[0] for run in recent}
    if not steps or any(map(seen.isdisjoint, steps)):
        return None
    whole = history.since(history.oldest_within(HISTORY_TICKS, tick), tick)
    if motion.any_order:
        return _in_any_order(history, motion, steps, whole[-len(recent) :])
    holds = [_holds(whole, step) for step in steps]
    found = _in_order(recent, steps, _usable(history, motion, holds), motion.strict)
    if found is None:
        return None
    began = max(first for first, _ in holds[0] if first <= found[0])
    return began, found[1] if steps[1:] or motion.charge else began


@functools.lru_cache(maxsize=256)
def _steps(dirs: tuple[int | tuple[int, ...], ...], opens_on_diagonals: bool) -> _Steps:
    steps = [frozenset((step,) if isinstance(step, int) else step) for step in dirs]
    if steps and opens_on_diagonals:
        steps[0] = steps[0].union(*(_WITH_DIAGONALS.get(direction, ()) for direction in steps[0]))
    return tuple(steps)


def _holds(runs: list[_Run], step: frozenset[int]) -> list[tuple[int, int]]:
    """The first and last tick of each stretch that stayed within the step's directions."""
    stretches = [list(group) for inside, group in itertools.groupby(runs, lambda run: run[0] in step) if inside]
    return [(stretch[0][1], stretch[-1][2]) for stretch in stretches]


def _is_too_long(history: History, motion: Motion, first: int, last: int) -> bool:
    return 0 < motion.max_hold <= history.age(first, last)


def _usable(history: History, motion: Motion, holds: list[list[tuple[int, int]]]) -> list[list[range]]:
    """For each step, the ticks on which it may be taken."""
    usable = []
    for index, own in enumerate(holds):
        if index == 0 and motion.charge:
            own = [(max(first, history.charges_from) + motion.charge - 1, last) for first, last in own]
        elif index < len(holds) - 1:
            spared = own[-1:] if index == 0 and motion.from_walk else []  # a fireball would have come back to it
            own = [hold for hold in own if hold in spared or not _is_too_long(history, motion, *hold)]
        usable.append([range(first, last + 1) for first, last in own])
    return usable


def _in_order(runs: list[_Run], steps: _Steps, usable: list[list[range]], strict: bool) -> tuple[int, int] | None:
    starts = [0] * len(steps)  # for each step, the latest start of an attempt that has come so far; 0 for none
    found = (0, 0)
    for direction, first, last in runs:
        # In the middle of a long run nothing can happen that does not also happen at one of its ends.
        early = range(first, min(last + 1, first + len(steps)))
        for tick in itertools.chain(early, range(max(early.stop, last - len(steps) + 1), last + 1)):
            for index in reversed(range(len(steps))):
                if direction not in steps[index]:
                    starts[index] = 0 if strict else starts[index]
                elif any(tick in ticks for ticks in usable[index]):
                    starts[index] = max(starts[index], starts[index - 1] if index else tick)
            if starts[-1] > found[0]:
                found = (starts[-1], tick)
    return found if found[0] else None


def _in_any_order(history: History, motion: Motion, steps: _Steps, runs: list[_Run]) -> tuple[int, int] | None:
    """Each step needs a run of its own, or holding a diagonal would be half a circle."""
    runs = [run for run in runs[:-1] if not _is_too_long(history, motion, run[1], run[2])] + runs[-1:]
    taken: dict[int, _Run] = {}

    def place(run: _Run, tried: set[int]) -> bool:
        """Give the run a step, moving other runs to other steps if need be."""
        for index, step in enumerate(steps):
            if run[0] in step and index not in tried:
                tried.add(index)
                if index not in taken or place(taken[index], tried):
                    taken[index] = run
                    return True
        return False

    def enough(candidates: list[_Run]) -> int:
        """How many of them, from the first, it takes to fill every step. 0 if all are too few."""
        taken.clear()
        filled = (count for count, run in enumerate(candidates, 1) if place(run, set()) and len(taken) == len(steps))
        return next(filled, 0)

    if not (count := enough(runs[::-1])):
        return None
    latest = runs[-count:]
    return latest[0][1], latest[enough(latest) - 1][1]
