"""What `on_draw` reads. Draws can be rarer than frames, or come twice for one, and still see each edge once."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

import attrs

from floptle_arcade.routing.edges import CUT, FRAME, PRESS, EdgeBuffer
from floptle_arcade.state.domain import SECOND, Domain
from floptle_arcade.state.engine import Engine
from floptle_arcade.state.reader import ReaderState
from floptle_arcade.state.scope import Scope


class Draws:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._drawn = copy.copy(engine.frame)  # as it was at the last draw
        self._kept_pass = 0
        self._buffers = WeakKeyDictionary[Scope, EdgeBuffer]()  # with no draws, nothing else drops those of freed bots
        self._pressed = self._released = 0
        self._wheel, self._pads_pressed = 0.0, set[int]()

    def start_over(self) -> None:
        """No draw is to see what has happened so far."""
        self._drawn, self._pressed, self._released = copy.copy(self._engine.frame), 0, 0
        if self._buffers:
            self._buffers.clear()
        self._wheel, self._pads_pressed = 0.0, set()

    def keep_last_frame(self) -> None:
        """Before the next frame replaces it."""
        frame = self._engine.frame
        if frame.passes in (self._drawn.passes, self._kept_pass):
            return
        self._kept_pass = frame.passes
        self._pressed |= frame.pressed
        self._released |= frame.released
        self._wheel += frame.wheel
        self._pads_pressed.update(frame.pads_pressed)
        for scope in self._engine.scopes:
            if edges := scope.states[FRAME].sample.edges:
                buffer = self._buffers.get(scope) or self._buffers.setdefault(scope, EdgeBuffer())
                buffer.edges += edges
                if len(buffer.edges) > buffer.limit:
                    buffer.shorten()

    @contextmanager
    def drawing(self) -> Iterator[None]:
        frame, showing = self._engine.frame, {scope: scope.now for scope in self._engine.scopes}
        if frame.passes != self._drawn.passes + 1:  # or else the frame's own state is right
            self.keep_last_frame()
            domain = self._since_last_draw(frame)
            for scope in showing:
                scope.now = self._state(scope, domain)
        self.start_over()
        try:
            yield
        finally:
            for scope, state in showing.items():
                scope.now = state

    def _since_last_draw(self, frame: Domain) -> Domain:
        domain, drawn = copy.copy(frame), self._drawn
        domain.dt, domain.real_dt = (frame.now - drawn.now) / SECOND, frame.real_now - drawn.real_now
        domain.pressed, domain.released = self._pressed, self._released
        domain.wheel, domain.pads_pressed = self._wheel, self._pads_pressed
        domain.pointer_moved = frame.pointer != drawn.pointer
        return domain

    def _state(self, scope: Scope, domain: Domain) -> ReaderState:
        state, edges = scope.states[FRAME], self._buffers[scope].edges if scope in self._buffers else []
        sample = attrs.evolve(
            state.sample,
            edges=edges,
            presses=[name for name, kind in edges if kind == PRESS],
            released=[name for name, kind in edges if kind != PRESS],
            interrupted=[name for name, kind in edges if kind == CUT],
            places=(),
            strokes=(),
        )
        pushes = {
            key: push._replace(first_pass=domain.passes if push.first_pass > self._drawn.passes else -1)
            for key, push in state.pushes.items()
            if push.first_pass is not None
        }
        return attrs.evolve(state, domain=domain, sample=sample, pushes=pushes)
