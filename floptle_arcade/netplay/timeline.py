"""Rollback: each player's inputs by tick, and the ticks that the game has simulated with them.

An input that has not arrived is guessed from the player's last one, and the state is saved before every tick. When the
real input differs from the guess, the game goes back to that tick and simulates forward again. A tick with no guess in
it or before it is confirmed: it can never change, so its saved state is dropped.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Generic, TypeVar

import attrs

from floptle_arcade.netplay.packets import Ack, Run
from floptle_arcade.netplay.ticks import Ticks
from floptle_arcade.netplay.wire import NetInput, let_go

S = TypeVar("S")
T = TypeVar("T")

_MOST_AHEAD = 256  # ticks by which a peer's inputs can honestly lead
_KEPT_INPUTS = 512  # ticks, for a peer that lacks the last inputs of a player who has left
_CHECK_EVERY = 30  # ticks
_KEPT_CHECKSUMS = 32


class ReorderBuffer(Generic[T]):
    """Puts what comes in runs back in order."""

    def __init__(self) -> None:
        self.count = 0  # the ticks before this have all come
        self.by_tick: dict[int, T] = {}
        self._forgotten = 0

    def unseen(self, run: Run, tick: int, decode: Callable[[bytes], T]) -> dict[int, T]:
        """What the run adds, for `take`. Changes nothing, and raises ValueError for a run that cannot be."""
        inputs = run.inputs()
        if run.first + len(inputs) > tick + _MOST_AHEAD:
            raise ValueError("The packet is from too far ahead.")
        return {
            at: decode(each) for at, each in enumerate(inputs, run.first) if at >= self.count and at not in self.by_tick
        }

    def take(self, items: Mapping[int, T]) -> None:
        self.by_tick |= items
        while self.count in self.by_tick:
            self.count += 1

    def ack(self, player: int) -> Ack:
        later = len(self.by_tick) > self.count - self._forgotten
        gap = next((gap for gap in range(1, 256) if self.count + gap in self.by_tick), 0) if later else 0
        return Ack(player, self.count, gap)

    def forget_before(self, tick: int) -> None:
        while self._forgotten < min(tick, self.count):
            del self.by_tick[self._forgotten]
            self._forgotten += 1

    def forget_those_after_a_gap(self) -> None:
        self.by_tick = {tick: each for tick, each in self.by_tick.items() if tick < self.count}


class InputQueue(ReorderBuffer[NetInput]):
    """One player's inputs, with guesses for the ticks that have not arrived."""

    def __init__(self, idle: NetInput, delay: int = 0) -> None:
        super().__init__()
        self.has_ended = False  # the player has left, and is idle from `count` on
        self._idle = idle
        self._guess = (idle, idle)  # an input, and what follows from it
        self._guesses: dict[int, NetInput] = {}
        self.take(dict.fromkeys(range(delay), idle))

    def add(self, net: NetInput) -> None:
        self.take({self.count: net})

    def at(self, tick: int) -> NetInput:
        """The tick's input, or a guess at it."""
        if tick < self.count:
            return self.by_tick[tick]
        last = self.by_tick.get(self.count - 1, self._idle)
        if self.has_ended:
            return let_go(last) if tick == self.count else self._idle
        if self._guess[0] is not last:
            self._guess = (last, last.predicted())
        self._guesses[tick] = self._guess[1]
        return self._guesses[tick]

    def as_bytes(self, start: int, end: int) -> list[bytes]:
        return [self.by_tick[tick].to_bytes() for tick in range(start, end)]

    @property
    def guessed(self) -> list[int]:
        return list(self._guesses)

    def take_wrong_guesses(self) -> list[int]:
        """The ticks whose input has come, and is not what was guessed. A game may also act on a player's leaving."""
        answered = {tick: self._guesses.pop(tick) for tick in self.guessed if tick < self.count or self.has_ended}
        return [tick for tick, guess in answered.items() if tick >= self.count or guess != self.by_tick[tick]]

    def retire(self, tick: int) -> None:
        self.forget_before(min(tick, self.count) - _KEPT_INPUTS)


@attrs.define(eq=False)
class Timeline(Generic[S]):
    """The ticks that have been simulated, each with the state before it."""

    _ticks: Ticks
    _queues: Sequence[InputQueue]  # in the players' order
    _save: Callable[[], S]
    _load: Callable[[S], object]
    _step: Callable[[float, Sequence[NetInput]], object]
    _checksum: Callable[[S], int]
    _retired: int = 0  # no rollback can reach the ticks before this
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
        while self._retired < min(self.confirmed(simulated), simulated - 1):
            _, state = self._saved.pop(self._retired)
            if self._retired and self._retired % _CHECK_EVERY == 0:
                checksums[self._retired] = self._checksum(state) % 2**64
            self._retired += 1
        for queue in self._queues:
            queue.retire(self._retired)
        return checksums


def keep_checksum(checksums: dict[int, int], tick: int, checksum: int) -> None:
    checksums[tick] = checksum
    if len(checksums) > _KEPT_CHECKSUMS:
        del checksums[min(checksums)]
