"""One player's inputs by tick, with guesses for the ticks that have not arrived."""

from __future__ import annotations

from floptle_arcade.netplay.wire import NetInput


class InputQueue:
    def __init__(self, idle: NetInput, delay: int = 0) -> None:
        self.count = delay  # the ticks before this have their real input
        self._inputs = dict.fromkeys(range(-1, delay), idle)
        self._guesses: dict[int, NetInput] = {}

    def add(self, net: NetInput) -> None:
        self._inputs[self.count] = net
        self.count += 1

    def at(self, tick: int) -> NetInput:
        """The tick's input, or a guess at it."""
        if tick < self.count:
            return self._inputs[tick]
        self._guesses[tick] = self._inputs[self.count - 1].predicted()
        return self._guesses[tick]

    @property
    def guessed(self) -> list[int]:
        return list(self._guesses)

    def take_wrong_guesses(self) -> list[int]:
        """The ticks whose input has come, and is not what was guessed."""
        answered = [tick for tick in self._guesses if tick < self.count]
        return [tick for tick in answered if self._guesses.pop(tick) != self._inputs[tick]]

    def forget_before(self, tick: int) -> None:
        """The latest stays, to guess from."""
        for old in [old for old in self._inputs if old < min(tick, self.count - 1)]:
            del self._inputs[old]
