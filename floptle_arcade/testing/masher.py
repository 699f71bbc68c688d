"""The masher of `Playtest.mash`."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Collection
from typing import Protocol

from floptle_arcade.maps.bindings import AnyBinding
from floptle_arcade.maps.entries import served
from floptle_arcade.maps.input_map import InputMap, entries_of
from floptle_arcade.maps.keys import SYMBOLS, Key
from floptle_arcade.maps.sources import MouseAxis, MouseButton, Pad, PadAxis, Pointer, Source

_MOVES_A_SECOND = 14
_HOLDS = (0, 0, 0.05, 0.1, 0.2, 0.5, 1.5)  # seconds
# Escape is not here, since it closes many a game.
_USUAL: list[Source] = [*(Key(f"Arrow{way}") for way in ("Up", "Down", "Left", "Right")), Key.SPACE, Key.ENTER]
_USUAL += [*(Key(f"Key{letter}") for letter in "WASD"), MouseButton.LEFT]
_OTHERS: list[Source] = [*SYMBOLS, Key.TAB, Key.BACKSPACE, Key.SHIFT_LEFT, MouseButton.RIGHT, MouseButton.WHEEL_UP]


class _Controls(Protocol):
    """A Playtest."""

    def press(self, *controls: Source) -> object: ...
    def release(self, *controls: Source) -> object: ...
    def tilt(self, axis: Source, value: float) -> object: ...
    def move_mouse(self, dx: float, dy: float) -> object: ...
    def point_at(self, x: float, y: float) -> object: ...
    def scroll(self, notches: float) -> object: ...
    def lose_focus(self) -> object: ...


class Masher:
    """A player who presses everything, at random but by a seed."""

    def __init__(
        self,
        game: _Controls,
        size: Callable[[], tuple[int, int]],
        seed: int,
        skip: Collection[object],
        has_window: bool,
    ) -> None:
        """`skip` has names and controls."""
        self._game, self._size, self._skip, self._has_window = game, size, skip, has_window
        self._chance = random.Random(seed)
        self._held: dict[Source, float] = {}  # and until when
        self._now = self._next_move = 0.0

    def play(self, input_map: InputMap, seconds: float) -> None:
        """What the player does in so much time."""
        self._now += seconds
        self.let_go(self._now)
        while self._next_move <= self._now:
            self._next_move += self._chance.expovariate(_MOVES_A_SECOND * input_map.players)
            self._move(input_map)

    def let_go(self, until: float = math.inf) -> None:
        for source in [source for source, end in self._held.items() if end <= until]:
            del self._held[source]
            self._game.release(source)

    def _move(self, input_map: InputMap) -> None:
        chance, player = self._chance, self._chance.randint(1, input_map.players)
        entries = list(entries_of(input_map))
        skipped = {
            source for each in entries if each.name in self._skip for one in each.bindings for source in one.sources
        }
        skipped.update(each for each in self._skip if isinstance(each, Source))
        if (luck := chance.random()) < 0.002:
            self._game.lose_focus()
        elif luck < 0.1:
            self._game.point_at(*(chance.uniform(0, side) for side in self._size()))
            if luck < 0.05 and MouseButton.LEFT not in skipped:
                self._hold(MouseButton.LEFT, self._now + chance.choice(_HOLDS))
        elif self._has_window and (not entries or luck > 0.85):
            self._use_any(skipped)
        elif entries:
            bindings = [each for each in served(chance.choice(entries), player) if skipped.isdisjoint(each.sources)]
            if bindings:
                self._use(chance.choice(bindings), player)
        self.let_go(self._now)

    def _use_any(self, skipped: Collection[Source]) -> None:
        """The window's own handlers may want a control that the map does not name."""
        source = self._chance.choice(self._chance.choice((_USUAL, _USUAL, _OTHERS)))
        if isinstance(source, MouseButton):
            self._game.point_at(*(self._chance.uniform(0, side) for side in self._size()))
        if source not in skipped:
            self._hold(source, self._now + self._chance.choice(_HOLDS))

    def _use(self, binding: AnyBinding, player: int) -> None:
        chance, end = self._chance, self._now + self._chance.choice(_HOLDS)
        sources = [chance.choice(binding.sources)] if binding.parts and binding.sources else binding.sources
        for source in (*binding.requires, *sources):
            if source in (MouseAxis.SCROLL_X, MouseAxis.SCROLL_Y):
                self._game.scroll(chance.choice((-2, -1, 1, 2)))
            elif isinstance(source, MouseAxis):
                self._game.move_mouse(chance.gauss(0, 40), chance.gauss(0, 40))
            elif not isinstance(source, Pointer):
                self._hold(Pad(source.ctrl, source.id or player) if isinstance(source, Pad) else source, end)

    def _hold(self, source: Source, end: float) -> None:
        self._held[source] = end
        if isinstance(source, Pad) and isinstance(source.ctrl, PadAxis):
            self._game.tilt(source, self._chance.choice((-1, 1, self._chance.uniform(-1, 1))))
        else:
            self._game.press(source)
