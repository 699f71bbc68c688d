"""The ticks that a game has simulated: it saves the state before each, and goes back when a guess was wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

import attrs

from floptle_arcade.netplay.input_queue import InputQueue
from floptle_arcade.netplay.ticks import Ticks
from floptle_arcade.netplay.wire import NetInput

S = TypeVar("S")

_CHECK_EVERY = 30  # ticks
_KEPT_CHECKSUMS = 32


@attrs.define(eq=False)
class Timeline(Generic[S]):
    _ticks: Ticks
    _queues: Sequence[InputQueue]  # in the players' order
    _save: Callable[[], S]
    _load: Callable[[S], object]
    _step: Callable[[float, Sequence[NetInput]], object]
    _checksum: Callable[[S], int]
    retired: int = 0  # no rollback can reach the ticks before this
    depth: int = 0  # of the latest rollback
    _reported: int = 0  # as confirmed
    _saved: dict[int, tuple[object, S]] = attrs.Factory(dict)

    def confirmed(self, simulated: int) -> int:
        return min([simulated, *(tick for queue in self._queues for tick in queue.guessed)])

    def begin(self, tick: int) -> list[NetInput]:
        self._saved[tick] = (self._ticks.snapshot(), self._save())
        return [queue.at(tick) for queue in self._queues]

    def correct(self, dt: float, simulated: int) -> bool:
        """Simulate again from the first wrong guess. False if there was none."""
        wrong = [tick for queue in self._queues for tick in queue.take_wrong_guesses()]
        if self._ticks.count != simulated:  # another View ran ticks of its own, such as the controls screen
            if simulated:
                wrong.append(simulated - 1)
            else:
                self._ticks.restart()
        if wrong:
            snapshot, state = self._saved[min(wrong)]
            self._ticks.resimulating, self.depth = True, simulated - min(wrong)
            try:
                self._ticks.restore(snapshot)
                self._load(state)
                for tick in range(min(wrong), simulated):
                    self._step(dt, self.begin(tick))
            finally:
                self._ticks.resimulating = False
        return bool(wrong)

    def newly_confirmed(self, simulated: int) -> Iterator[tuple[int, list[NetInput]]]:
        while (tick := self._reported) < self.confirmed(simulated):
            self._reported += 1
            yield tick, [queue.at(tick) for queue in self._queues]

    def retire(self, simulated: int) -> dict[int, int]:
        """Forget the ticks that can no longer change. Gives the checksums that fell due among them."""
        checksums = {}
        while self.retired < min(self.confirmed(simulated), simulated - 1):
            _, state = self._saved.pop(self.retired)
            if self.retired and self.retired % _CHECK_EVERY == 0:
                checksums[self.retired] = self._checksum(state) % 2**64
            self.retired += 1
        for queue in self._queues:
            queue.retire(self.retired)
        return checksums


def remember(checksums: dict[int, int], tick: int, checksum: int) -> None:
    checksums[tick] = checksum
    if len(checksums) > _KEPT_CHECKSUMS:
        del checksums[min(checksums)]
