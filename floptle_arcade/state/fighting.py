"""The fighter layer as one reader sees it: buffers, motions and the history, less what its context hides."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence

import attrs

from floptle_arcade.errors import brief
from floptle_arcade.maps import checks
from floptle_arcade.maps.entries import Action, Motion
from floptle_arcade.maps.names import Names
from floptle_arcade.routing.edges import TICK
from floptle_arcade.state.domain import Domain
from floptle_arcade.state.history import LENGTH, NEUTRAL, History, tick_count
from floptle_arcade.state.player import PlayerState
from floptle_arcade.state.scope import Scope

# Finds a motion in a history.


Run = tuple[int, int, int]  # a direction, its first tick and its last
Steps = tuple[frozenset[int], ...]

_WITH_DIAGONALS = {4: (1, 4, 7), 6: (3, 6, 9), 2: (1, 2, 3), 8: (7, 8, 9)}


def find(history: History, motion: Motion, window: int, tick: int) -> tuple[int, int] | None:
    """The ticks on which the first and the last step were entered, the latest time that it was."""
    opens = max(history.oldest_within(min(window, LENGTH), tick), history.motions_from)
    recent, steps = history.since(opens, tick), _steps(motion.dirs, bool(motion.diagonal_charge and motion.charge))
    seen = {run[0] for run in recent}
    if not steps or any(map(seen.isdisjoint, steps)):
        return None
    whole = history.since(history.oldest_within(LENGTH, tick), tick)
    if motion.any_order:
        return _in_any_order(history, motion, steps, whole[-len(recent) :])
    holds = [_holds(whole, step) for step in steps]
    found = _in_order(recent, steps, _usable(history, motion, holds), motion.strict)
    if found is None:
        return None
    began = max(first for first, _ in holds[0] if first <= found[0])
    return began, found[1] if steps[1:] or motion.charge else began


@functools.lru_cache(maxsize=256)
def _steps(dirs: tuple[int | tuple[int, ...], ...], opens_on_diagonals: bool) -> Steps:
    steps = [frozenset((step,) if isinstance(step, int) else step) for step in dirs]
    if steps and opens_on_diagonals:
        steps[0] = steps[0].union(*(_WITH_DIAGONALS.get(direction, ()) for direction in steps[0]))
    return tuple(steps)


def _holds(runs: list[Run], step: frozenset[int]) -> list[tuple[int, int]]:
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


def _in_order(runs: list[Run], steps: Steps, usable: list[list[range]], strict: bool) -> tuple[int, int] | None:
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


def _in_any_order(history: History, motion: Motion, steps: Steps, runs: list[Run]) -> tuple[int, int] | None:
    """Each step needs a run of its own, or holding a diagonal would be half a circle."""
    runs = [run for run in runs[:-1] if not _is_too_long(history, motion, run[1], run[2])] + runs[-1:]
    taken: dict[int, Run] = {}

    def place(run: Run, tried: set[int]) -> bool:
        """Give the run a step, moving other runs to other steps if need be."""
        for index, step in enumerate(steps):
            if run[0] in step and index not in tried:
                tried.add(index)
                if index not in taken or place(taken[index], tried):
                    taken[index] = run
                    return True
        return False

    def enough(candidates: list[Run]) -> int:
        """How many of them, from the first, it takes to fill every step. 0 if all are too few."""
        taken.clear()
        filled = (count for count, run in enumerate(candidates, 1) if place(run, set()) and len(taken) == len(steps))
        return next(filled, 0)

    if not (count := enough(runs[::-1])):
        return None
    latest = runs[-count:]
    return latest[0][1], latest[enough(latest) - 1][1]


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


class Fighting:
    __slots__ = ("_names", "_player_state", "_scope", "_tick")

    def __init__(self, player_state: PlayerState, scope: Scope, names: Names, tick: Domain) -> None:
        self._player_state, self._scope, self._names, self._tick = player_state, scope, names, tick

    def buffered(self, action: str | Sequence[str], within: int, apart: int, release: bool, spend: bool) -> bool:
        within, history, now = tick_count(within, "within"), self._player_state.history, self._tick.passes
        spent = history.consumed_releases if release else history.consumed
        if isinstance(action, str):
            then = self._latest(action, release)
            if then is None or history.age(then, now) >= within or spent.get(action) == then:
                return False
            if spend:
                spent[action] = then
            return True
        apart, actions = tick_count(apart, "apart"), checks.listed(action)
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
        age = LENGTH if then is None else self._player_state.history.age(then, self._tick.passes)
        return age if age < LENGTH else None

    def find(self, name: str, window: int | None) -> tuple[int, int] | None:
        motion = self._names.motions.get(name)
        if motion is None:
            self._names.unknown(name, Motion)
            return None
        window = motion.window if window is None else tick_count(window, "window")
        return find(self._player_state.history, motion, window, self._tick.passes) if self._sees_directions() else None

    def best_motion(self, names: str | Sequence[str], window: int | None) -> MotionMatch | None:
        found = {name: ticks for name in checks.listed(names) if (ticks := self.find(name, window))}
        if not found:
            return None
        best = max(found, key=lambda name: len(self._names.motions[name].dirs))
        return MotionMatch(best, *(self._player_state.history.age(then, self._tick.passes) for then in found[best]))

    def consume_motion(self, keep_charge: bool) -> None:
        if self._sees_directions():
            history = self._player_state.history
            history.motions_from = self._tick.passes
            if not keep_charge:
                history.charges_from = self._tick.passes

    def freeze(self, ticks: int) -> None:
        if tick_count(ticks, "ticks") != ticks:
            raise ValueError(f"A freeze lasts at most {LENGTH} ticks, not {brief(ticks)}. To go on, ask again later.")
        self._player_state.history.freeze(ticks, self._tick.passes)

    def dir(self) -> int:
        return self._player_state.history.runs[-1][0] if self._sees_directions() else NEUTRAL

    def dir_held_ticks(self, direction: int) -> int:
        if direction not in range(1, 10):
            raise ValueError(f"A direction is a numpad digit from 1 to 9, not {brief(direction)}.")
        return self._player_state.history.held_ticks(direction, self._tick.passes) if self._sees_directions() else 0

    def history(self, ticks: int) -> list[Moment]:
        now, sees = self._tick.passes, self._sees_directions()
        pressed: dict[int, list[str]] = {}
        for action, presses in sorted(self._scope.states[TICK].presses.items()):
            for then in presses.recent:
                if self._shows(action, then):
                    pressed.setdefault(then, []).append(action)
        return [
            Moment(direction if sees else NEUTRAL, tuple(pressed.get(then, ())))
            for direction, first, last in self._player_state.history.since(now - tick_count(ticks, "ticks") + 1, now)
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
        return (state.sight is None or action in state.sight) and then > state.hidden.get(action, 0)

    def _sees_directions(self) -> bool:
        sight = self._scope.now.sight
        return sight is None or self._player_state.motion_axis in sight
