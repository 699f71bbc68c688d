"""Finds a motion in a history."""

from __future__ import annotations

import functools
import itertools

from floptle_arcade.domains.history import LENGTH, History
from floptle_arcade.maps.entries import Motion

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
