"""What a reader sees: one player's input from inside one context, and the gestures that follow from it.

Every reader of a context shares a `Scope`, which has a `ReaderState` for each domain: the last sample, and the memory
that holds and gestures need. A scope filters the player's sample down to the names that are visible to it. A name that
stops being visible has its hold cut, and one that becomes visible shows nothing that began before. So no press leaks
into a menu or out of one.

Gestures are worked out when they are asked for, from what that reader has seen. An interrupted release completes none.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

import attrs

from floptle_arcade.routing.axes import Vector
from floptle_arcade.routing.clock import SLACK
from floptle_arcade.routing.edges import CUT, PRESS, RELEASE, TICK, Edge, EdgeBuffer
from floptle_arcade.state.domain import SECOND, Domain
from floptle_arcade.state.sample import NOTHING, AxisValue, Sample, sample_of

HISTORY_TICKS = 180  # how far back buffers and motions can look
_REMEMBERED_PRESSES = 16  # even, so that a run of presses keeps its odd and even places


class ReaderMode(Enum):
    """The readers that stand outside the contexts. Their raw polls are neutral."""

    PREDICTED = auto()  # reads the tick domain, unscoped
    DEAF = auto()  # reads nothing: its node is not in a shown tree


ReaderContext = str | ReaderMode | None  # a context's name, or None for a reader with no context


@attrs.define(eq=False)
class Presses:
    """One action's presses, numbered from 1."""

    starts: list[int] = attrs.Factory(list)  # when the latest ones began, oldest first
    count: int = 0
    cancelled: int = 0  # no press up to this number completes a gesture
    untoggled: int = 0  # `toggled` counts from this number
    last_pass: int | None = None  # None once a switch has spent the latest
    last_release: int | None = None  # the tick in which the player last let go
    recent: list[int] = attrs.Factory(list)  # the tick of each press that is still in the history

    def copy(self) -> Presses:
        counts = self.count, self.cancelled, self.untoggled
        return Presses(self.starts.copy(), *counts, self.last_pass, self.last_release, self.recent.copy())

    def spend(self) -> None:
        """Nothing more comes of the presses so far."""
        self.cancelled = max(self.cancelled, self.count)
        self.last_pass, self.last_release, self.recent = None, None, []


class Push(NamedTuple):
    """One component of an axis, pushed past halfway."""

    sign: int
    first_pass: int | None  # None when it began unseen by the reader, or was cancelled
    start: int = 0
    real_start: float = 0.0
    taps: int = 1  # in its first pass


@attrs.define(eq=False)
class ReaderState:
    domain: Domain
    sample: Sample = attrs.Factory(Sample)
    visible: Collection[str] | None = None  # None sees everything
    hidden: Mapping[str, int] = attrs.Factory(dict)  # frames hide the presses up to these ticks, which a switch spends
    pushes: dict[tuple[str, int], Push] = attrs.Factory(dict)  # replaced, never changed
    presses: dict[str, Presses] = attrs.Factory(dict)
    already_pushed: Mapping[str, Vector] = attrs.Factory(dict)  # axes that have become visible, as they then were

    def copy(self) -> ReaderState:
        presses = {name: each.copy() for name, each in self.presses.items()}
        return ReaderState(
            self.domain, self.sample, self.visible, self.hidden, self.pushes, presses, self.already_pushed
        )

    def publish(self, sample: Sample) -> None:
        if self.already_pushed or sample.axes is not self.sample.axes:
            self._follow_pushes(sample)
        self.sample = sample
        if sample.spent:
            self._spend(sample.spent)
        domain = self.domain
        passes, is_tick = domain.passes, domain.index == TICK
        for name in sample.presses:
            presses = self.presses.get(name) or self._record(name)
            presses.count += 1
            presses.last_pass = passes
            presses.starts.append(domain.now - domain.step)
            if len(presses.starts) > 2 * _REMEMBERED_PRESSES:
                del presses.starts[:_REMEMBERED_PRESSES]
            if is_tick:
                recent = presses.recent
                recent.append(passes)
                while recent[0] <= passes - HISTORY_TICKS:
                    del recent[0]
        if is_tick:
            for name in sample.released:
                if name not in sample.interrupted and (name not in sample.spent or name in sample.presses):
                    (self.presses.get(name) or self._record(name)).last_release = passes
        if sample.interrupted:
            for name in sample.interrupted:
                self.cancel(name, ahead=-(name in sample.held))

    def assume_held(self, name: str) -> None:
        """A peer's input holds an action whose press this side never saw."""
        self._record(name).starts.append(self.domain.now - self.domain.step)
        self.cancel(name)

    def cancel(self, name: str, ahead: int = 0) -> None:
        """No gesture comes of the presses so far, nor of so many more."""
        presses = self._record(name)
        presses.cancelled = max(presses.cancelled, presses.count + ahead)
        if (name, 0) in self.pushes or (name, 1) in self.pushes:
            self.pushes = {key: Push(push.sign, None) if key[0] == name else push for key, push in self.pushes.items()}

    def untoggle(self, name: str, ahead: int) -> None:
        presses = self._record(name)
        presses.untoggled = presses.count + ahead

    def _spend(self, names: Collection[str]) -> None:
        for name in names:
            if presses := self.presses.get(name):
                presses.spend()

    def _record(self, name: str) -> Presses:
        return self.presses.get(name) or self.presses.setdefault(name, Presses())

    def _follow_pushes(self, sample: Sample) -> None:
        domain, pushes = self.domain, {}
        # A push that began unseen is no step.
        known = {key: push for key, push in self.pushes.items() if key[0] not in self.already_pushed}
        for name, vector in self.already_pushed.items():
            known |= {
                (name, index): Push(_sign(amount), None) for index, amount in enumerate(vector) if abs(amount) > 0.4
            }
        self.already_pushed = {}
        for name, value in sample.axes.items():
            for index, amount in enumerate(components(value)):
                old = known.get((name, index))
                tapped = sum(press[:3] == (name, index, _sign(amount)) for press in sample.axis_presses)
                if old and amount * old.sign > 0.4 and not tapped:
                    pushes[name, index] = old
                elif abs(amount) > 0.5:
                    starts = (domain.now - domain.step, domain.real_now - domain.real_dt)
                    pushes[name, index] = Push(_sign(amount), domain.passes, *starts, taps=tapped or 1)
        self.pushes = pushes


class Scope:
    __slots__ = ("__weakref__", "_lost", "_missed", "now", "states", "visible")

    def __init__(self, domains: Sequence[Domain], visible: frozenset[str] | None = NOTHING) -> None:
        self.states = [ReaderState(domain, visible=visible) for domain in domains]
        self.now = self.states[0]  # the state of the domain that resolved last
        self.visible = visible or NOTHING
        self._lost: list[set[str]] = [set(), set()]
        self._missed: list[Counter[str]] = [Counter(), Counter()]  # buffered presses that came while it could not see

    def set_visible(
        self, visible: frozenset[str], switched: Collection[str], buffers: Sequence[EdgeBuffer]
    ) -> frozenset[str]:
        """Change what the scope sees, from each domain's next pass. Returns the names that become visible."""
        gained = visible - self.visible
        for buffer, lost, missed in zip(buffers, self._lost, self._missed, strict=True):
            first_edges = dict(reversed(buffer.edges))  # a hold that the player has already ended is not cut
            lost |= {name for name in self.visible - visible if first_edges.get(name) != RELEASE}
            for name in (*switched, *gained) if missed else ():
                del missed[name]
            for name, count in buffer.presses().items() if buffer.edges else ():
                if name in gained:
                    missed[name] = count
        self.visible = visible
        return gained

    def publish(self, domain: int, sample: Sample) -> None:
        state, visible = self.states[domain], self.visible
        lost, missed = self._lost[domain], self._missed[domain]
        before = state.sample.held
        edges: list[Edge] = [(name, CUT) for name in sorted(before & lost)] if lost else []
        held = set(before) - lost
        places = [-1] * len(edges)
        for place, edge in enumerate(sample.edges):
            name, kind = edge
            if kind != PRESS:
                if name in held:
                    held.remove(name)
                    edges.append(edge)
                    places.append(place)
            elif missed[name] > 0:
                missed[name] -= 1
            elif name in visible:
                held.add(name)
                edges.append(edge)
                places.append(place)
        axes = {name: value for name, value in sample.axes.items() if name in visible}
        splits = {name: split for name, split in sample.splits.items() if name in visible}
        seen = sample_of(before, edges, axes, splits)
        seen.places = places
        seen.spent = [*sample.spent, *lost]
        seen.axis_presses = [press for press in sample.axis_presses if press.axis in visible]
        state.visible = visible
        state.publish(seen)
        lost.clear()
        missed.clear()

    def will_hold(self, name: str, buffers: Sequence[EdgeBuffer]) -> bool:
        """Has the scope seen, or is it about to see, the press of an action that is down?"""
        return any(
            (name in state.sample.held and name not in lost) or buffer.presses()[name] > missed[name]
            for state, buffer, lost, missed in zip(self.states, buffers, self._lost, self._missed, strict=True)
        )

    def lose_what_is_hidden(self, domain: int) -> None:
        self._lost[domain] |= self.states[domain].sample.held - self.visible

    def forget_missed(self, domain: int) -> None:
        """The buffer has been emptied of the presses that it was to skip."""
        self._missed[domain].clear()

    def replace_tick_state(self, saved: ReaderState, tick: Domain) -> None:
        showing = self.now is self.states[TICK]
        state = self.states[TICK] = saved.copy()
        state.domain = tick
        if showing:
            self.now = state

    def share_tick_state(self, state: ReaderState) -> None:
        if self.now is self.states[TICK]:
            self.now = state
        self.states[TICK] = state
        self._lost[TICK].clear()
        self._missed[TICK].clear()

    def is_idle(self) -> bool:
        return not self.visible and not any(state.visible or state.sample.edges for state in self.states)


def components(value: AxisValue) -> tuple[float, ...]:
    return value if isinstance(value, tuple) else (value,)


def _sign(amount: float) -> int:
    return 1 if amount > 0 else -1


def held_secs(state: ReaderState, action: str) -> float:
    """Of an action that is down."""
    return (state.domain.now - state.presses[action].starts[-1]) / SECOND


def in_flight(state: ReaderState, action: str) -> bool:
    """Can the hold of an action that is down still become a gesture?"""
    return state.presses[action].count > state.presses[action].cancelled


def ended_hold(state: ReaderState, action: str) -> float | None:
    """The length of the hold of an action that was just released, unless it was cancelled."""
    presses, held_again = state.presses.get(action), action in state.sample.held
    if presses is None or presses.count - held_again <= presses.cancelled:
        return None
    return (state.domain.now - state.domain.step - presses.starts[-1 - held_again]) / SECOND


def is_second_tap(state: ReaderState, action: str, within: float) -> bool:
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


def steps(state: ReaderState, axis: str, component: int, delay: float, interval: float, real_time: bool) -> int:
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
