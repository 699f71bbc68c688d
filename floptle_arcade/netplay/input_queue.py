"""One player's inputs by tick, with guesses for the ticks that have not arrived."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from floptle_arcade.netplay.packets import Ack, Run
from floptle_arcade.netplay.wire import NetInput, let_go

T = TypeVar("T")

_MOST_AHEAD = 256  # ticks by which a peer's inputs can honestly lead
_KEPT = 512  # ticks, for a peer that lacks the last inputs of a player who has left


class Arrivals(Generic[T]):
    """Puts what comes in runs back in order."""

    def __init__(self) -> None:
        self.count = 0  # the ticks before this have all come
        self.by_tick: dict[int, T] = {}
        self._forgotten = 0

    def news(self, run: Run, tick: int, decode: Callable[[bytes], T]) -> dict[int, T]:
        """Changes nothing, and raises ValueError for a run that cannot be."""
        inputs = run.inputs()
        if run.first + len(inputs) > tick + _MOST_AHEAD:
            raise ValueError("The packet is from too far ahead.")
        return {
            at: decode(each) for at, each in enumerate(inputs, run.first) if at >= self.count and at not in self.by_tick
        }

    def take(self, news: Mapping[int, T]) -> None:
        self.by_tick |= news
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


class InputQueue(Arrivals[NetInput]):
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
        self.forget_before(min(tick, self.count) - _KEPT)
