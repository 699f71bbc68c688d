"""What one reader sees in one domain: the last sample, and the memory that holds and gestures need."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

import attrs

from floptle_arcade.domains.domain import Domain
from floptle_arcade.domains.sample import Axes, AxisValue, Sample
from floptle_arcade.routing.edges import PRESS

_REMEMBERED_PRESSES = 16


class Push(NamedTuple):
    """One component of an axis, pushed past halfway."""

    sign: int
    first_pass: int | None  # None when it began out of the reader's sight, or was cancelled
    start: int = 0
    real_start: float = 0.0


@attrs.define(eq=False)
class State:
    domain: Domain
    sample: Sample = attrs.Factory(Sample)
    sight: Collection[str] | None = None  # None sees everything
    hidden: Collection[str] = ()  # names whose buffered presses the next tick will spend
    starts: dict[str, tuple[int, ...]] = attrs.Factory(dict)  # when the latest presses began, oldest first
    press_passes: dict[str, int] = attrs.Factory(dict)
    ended: dict[str, tuple[int, bool]] = attrs.Factory(dict)  # this pass's releases: length, and if a gesture counts
    toggled: set[str] = attrs.Factory(set)
    cancelled: set[str] = attrs.Factory(set)
    cancel_next: Collection[str] = ()  # presses that were still in the bank when gestures were cancelled
    pushes: dict[tuple[str, int], Push] = attrs.Factory(dict)

    def copy(self) -> State:
        return State(
            self.domain, self.sample, self.sight, self.hidden, self.starts.copy(), self.press_passes.copy(),
            self.ended, self.toggled.copy(), self.cancelled.copy(), self.cancel_next, self.pushes,
        )  # fmt: skip

    def publish(self, sample: Sample) -> None:
        if sample.axes is not self.sample.axes:
            self._follow_pushes(sample.axes)
        self.sample = sample
        if sample.spent:
            self._forget(sample.spent)
        if sample.edges or self.ended:
            self._follow_edges(sample)

    def cancel(self, names: Iterable[str]) -> None:
        chosen = set(names)
        self.cancelled |= chosen
        self.pushes = {key: Push(push.sign, None) if key[0] in chosen else push for key, push in self.pushes.items()}

    def ignore_push(self, name: str, value: tuple[float, float]) -> None:
        """This axis is already pushed as it comes into sight, so that push is no step."""
        ignored = {(name, index): Push(_sign(amount), None) for index, amount in enumerate(value) if abs(amount) > 0.4}
        self.pushes = {key: push for key, push in self.pushes.items() if key[0] != name} | ignored

    def _forget(self, names: Iterable[str]) -> None:
        for name in names:
            self.press_passes.pop(name, None)
            self.cancelled.add(name)

    def _follow_edges(self, sample: Sample) -> None:
        domain, starts, cancelled = self.domain, self.starts, self.cancelled
        began = domain.now - domain.step
        ended = self.ended = {}
        for name, kind in sample.edges:
            earlier = starts.get(name, ())
            if kind == PRESS:
                if name in cancelled:
                    cancelled.remove(name)
                    earlier = ()
                # Presses go in pairs, so that a run keeps its odd and even places.
                starts[name] = (*earlier[2:], began) if len(earlier) > _REMEMBERED_PRESSES else (*earlier, began)
                self.press_passes[name] = domain.passes
                if name in self.toggled:
                    self.toggled.remove(name)
                else:
                    self.toggled.add(name)
                if name in self.cancel_next:
                    cancelled.add(name)
            elif earlier and name in sample.released:
                ended[name] = (began - earlier[-1], name not in cancelled and name not in sample.interrupted)
        self.cancel_next = ()
        for name in sample.interrupted:
            if name not in sample.held:
                cancelled.add(name)
            elif name in starts:
                starts[name] = starts[name][-1:]

    def _follow_pushes(self, axes: Axes) -> None:
        domain, pushes = self.domain, {}
        for name, value in axes.items():
            for index, amount in enumerate(components(value)):
                old = self.pushes.get((name, index))
                if old and amount * old.sign > 0.4:
                    pushes[name, index] = old
                elif abs(amount) > 0.5:
                    starts = (domain.now - domain.step, domain.real_now - domain.real_dt)
                    pushes[name, index] = Push(_sign(amount), domain.passes, *starts)
        self.pushes = pushes


def components(value: AxisValue) -> tuple[float, ...]:
    return value if isinstance(value, tuple) else (value,)


def _sign(amount: float) -> int:
    return 1 if amount > 0 else -1
