"""A player's input for a Match, taken from the ticks of this machine's own engine."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import attrs

from floptle_arcade.netplay.wire import NetInput, WireLayout, pack
from floptle_arcade.routing.contexts import ConsumeMode, Context
from floptle_arcade.routing.edges import TICK
from floptle_arcade.state.engine import Engine
from floptle_arcade.state.reader import ReaderContext
from floptle_arcade.state.sample import Sample, masked, sample_of


class LocalInput:
    """`gather` in each real tick. What a waiting session has not used is kept for its next tick."""

    def __init__(self, engine: Engine, player: int) -> None:
        self._engine, self._state, self._layout = engine, engine.player_state(player), WireLayout.of(engine.map)
        self._sample, self._is_used = Sample(), True
        self._mirrored: list[Context] = []

    def gather(self, context: ReaderContext, is_idle: bool) -> NetInput:
        """What a reader within this context sees. Under a widget, the player is idle."""
        engine, last = self._engine, self._sample
        is_idle |= self._state.has_widget
        if self._mirrored and not self._state.ownership.blocks(context if isinstance(context, str) else None):
            context = self._mirrored[0].name
        seen = engine.reader_scope(self._state.player, context).scope.states[TICK].sample
        sample = masked(seen, last.held, () if is_idle else engine.names.entries, resuming=engine.resuming())
        self._sample, self._is_used = sample if self._is_used else _joined(last, sample), False
        return pack(self._sample, self._layout)

    def used(self) -> None:
        self._is_used = True

    def mirror(self, stack: Iterable[Context], player: int) -> None:
        """A Passthrough context takes controls from those below, and only this machine knows its player's controls."""
        wanted = [
            attrs.evolve(each, player=self._state.player)
            for each in stack
            if each.mode is ConsumeMode.PASSTHROUGH and each.enabled and each.player in (None, player)
        ]
        if wanted != self._mirrored:
            for context in self._mirrored:
                self._engine.holders.let_go((self, context), context)
            self._mirrored = list(dict.fromkeys(wanted))
            for context in reversed(self._mirrored):
                self._engine.holders.hold((self, context), context)


def _joined(first: Sample, second: Sample) -> Sample:
    """No press, tap of a direction or mouse travel of either is lost."""
    splits: dict[str, Any] = dict(second.splits)
    for name, (offset, _) in first.splits.items():
        travel: Any = offset
        more, velocity = splits.get(name) or (travel * 0, second.axes.get(name, travel * 0))
        splits[name] = (travel + more, velocity)
    edges = [*first.edges, *second.edges]
    joined = sample_of(first.held_before or frozenset(), edges, {**first.axes, **second.axes}, splits)
    joined.spent = {*first.spent, *second.spent}
    return joined
