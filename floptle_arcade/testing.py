"""Test a game's nodes with no window, in a player's words."""

from __future__ import annotations

import math
import os
import random
import weakref
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import TypeVar

from floptle_arcade.errors import log
from floptle_arcade.events.loop import Loop, latest_playtest
from floptle_arcade.events.types import (
    Event,
    FocusLost,
    KeyEdge,
    MouseEdge,
    MouseMove,
    PadEdge,
    PadMove,
    PadPlugged,
    PadUnplugged,
    Relayed,
    Scroll,
    VirtualEdge,
)
from floptle_arcade.maps import checks, script
from floptle_arcade.maps.bindings import AnyBinding
from floptle_arcade.maps.entries import served
from floptle_arcade.maps.input_map import InputMap, entries_of
from floptle_arcade.maps.keys import EITHER_SIDE, Key
from floptle_arcade.maps.sources import (
    WHEEL_SIGNS,
    AxisMinus,
    MouseAxis,
    MouseButton,
    Pad,
    PadAxis,
    PadButton,
    Pointer,
    Source,
    Virtual,
)
from floptle_arcade.maps.text import SourceLike, parse_chord, source_text, to_source
from floptle_arcade.nodes.tree.node import InputNode
from floptle_arcade.nodes.tree.root import HeadlessView, runner_of
from floptle_arcade.replay import steps
from floptle_arcade.replay.event_log import EventLog
from floptle_arcade.replay.file import RecordingReader, check_output
from floptle_arcade.replay.playback import Playback
from floptle_arcade.system import InputSystem, parts_of

__all__ = ["Playtest", "PlaytestView"]

_MOVES_A_SECOND = 14
_HOLDS = (0, 0, 0.05, 0.1, 0.2, 0.5, 1.5)  # seconds

T = TypeVar("T")
N = TypeVar("N", bound=InputNode)


class PlaytestView(HeadlessView):
    """Stands in for the InputView in a Playtest: it has `paused`, `children` and `tick_inputs`."""

    def __init__(self, system: InputSystem, size: tuple[int, int]) -> None:
        self._node_log = EventLog(system.map, size)
        self._node_run_in(Loop(system, self._node_log.size, self._node_log))


class Playtest:
    """A game loop on a made-up clock. Controls are written as in a map: "Space", "Control+KeyS", "Pad2:South".

    A pad is plugged in when it is first used. Every call but `add` returns the Playtest, so calls chain.
    """

    def __init__(
        self,
        input_map: InputMap | str | os.PathLike[str] | None = None,
        *,
        fps: float = 60,
        tick_rate: float = 60,
        size: tuple[int, int] = (1280, 720),
    ) -> None:
        if not (0 < fps < math.inf and 0 < tick_rate < math.inf):
            raise ValueError(f"fps and tick_rate must be above 0, not {fps!r} and {tick_rate!r}.")
        if input_map is not None and not isinstance(input_map, InputMap):
            os.stat(script.to_read(input_map))  # in a test, a wrong path should not pass for an empty map
            input_map = InputMap.load(input_map)
        self.system = InputSystem(input_map or InputMap.starter())
        self.input = self.system.player(1)
        self.view = PlaytestView(self.system, size)
        self.ticks = self.frames = 0
        self._fps, self._tick_rate = fps, tick_rate
        self._pads_used = 0
        self._loop = runner_of(self.view).loop
        self._weak_loop = latest_playtest.loop = weakref.ref(self._loop)
        self._playback: Playback | None = None
        self._spare_ticks = 0.0  # those of a recording, beyond what its frames would have had here
        self._event_log = self.view._node_log  # noqa: SLF001

    @classmethod
    def replay(
        cls, path: str | os.PathLike[str], input_map: InputMap | str | os.PathLike[str] | None = None
    ) -> Playtest:
        """A Playtest with a recording's map and input. Add the game's nodes, then call `run()`.

        Give today's map if the game has gained names since. A drift from `system.checksum` raises AssertionError.
        """
        playback = Playback(RecordingReader(Path(path)), _fail)
        game = cls(InputMap() if input_map is None else input_map)
        game._playback = playback
        game._event_log.replay(playback)
        playback.connect(game._loop.queue)
        playback.catch_up(steps.Defaults)
        playback.attached()
        playback.catch_up(steps.Defaults, steps.ProfileFile, steps.ProfilesOpened)
        game._event_log.forget()
        return game

    def add(self, node: N, player_number: int | None = None) -> N:
        """Add a node to the view, and return it."""
        self._call(self.view.add_child, node, player_number)
        return node

    def press(self, *controls: SourceLike) -> Playtest:
        """Press these controls, and keep them down."""
        for source in _sources(controls):
            self._set(source, True)
        return self

    def release(self, *controls: SourceLike) -> Playtest:
        """Let go of these controls, the last one first."""
        for source in reversed(_sources(controls)):
            self._set(source, False)
        return self

    def tap(self, *controls: SourceLike) -> Playtest:
        """Press and release each control in turn, with no time in between."""
        for control in controls:
            self.press(control).release(control)
        return self

    def type(self, text: str) -> Playtest:
        """Type this into the MenuText that is being edited, as a keyboard of any language would."""
        for letter in text:
            self._put(Relayed((("on_text", letter),)))
        return self

    def tilt(self, axis: SourceLike, value: float) -> Playtest:
        """Move a stick or trigger: `tilt("Pad:LeftStickX", 0.8)`."""
        source = to_source(axis)
        if not isinstance(source, Pad) or not isinstance(source.ctrl, PadAxis):
            raise ValueError(f'{source_text(source)} is not a pad axis, such as "Pad:LeftStickX".')
        self._put(PadMove(self._pad(source), source.ctrl, value))
        return self

    def move_mouse(self, dx: float, dy: float) -> Playtest:
        """Mouse travel in pixels, with +Y up. The cursor's place is set by `point_at`."""
        self._put(MouseMove(dx, dy))
        return self

    def point_at(self, x: float, y: float) -> Playtest:
        """Put the cursor on this pixel of the window."""
        self._put(MouseMove(0, 0, (x, y)))
        return self

    def scroll(self, notches: float) -> Playtest:
        """Turn the wheel. Up is positive."""
        self._put(Scroll(0, notches))
        return self

    def plug(self, pad: int = 1, model: str = "") -> Playtest:
        """Plug a pad in, after any with lower numbers that were never used."""
        for number in (*range(self._pads_used + 1, pad), pad):
            self._put(PadPlugged(f"pad {number}", model))
        self._pads_used = max(self._pads_used, pad)
        return self

    def unplug(self, pad: int = 1) -> Playtest:
        """Pull a pad out."""
        self._put(PadUnplugged(f"pad {pad}"))
        return self

    def lose_focus(self) -> Playtest:
        """As when the player switches to another window: everything is let go."""
        self._put(FocusLost())
        return self

    def run(self, seconds: float | None = None, *, ticks: int | None = None, frames: int | None = None) -> Playtest:
        """Run for this long. As in arcade, a frame is the ticks that have fallen due, then one update.

        With `ticks`, it stops after exactly that many, and finishes the frame if no more are due in it. A replay also
        stops at the end of its recording, which is how far `run()` goes.
        """
        given = 3 - [seconds, ticks, frames].count(None)
        if given > 1 or not (given or self._playback):
            raise ValueError("Say how long to run, in one way: run(0.5), run(ticks=30) or run(frames=30).")
        seconds = None if seconds is None else checks.seconds(seconds, "seconds")
        last_tick = math.inf if ticks is None else self.ticks + ticks
        if seconds is not None and not self._playback:
            frames = math.ceil(seconds * self._fps - 1e-9)
        last_frame = math.inf if frames is None else self.frames + frames
        if self._playback:
            self._play_back(self._playback, last_tick, last_frame, math.inf if seconds is None else seconds)
            return self
        if not self.frames + self.ticks:
            self._event_log.note_state(self.system.map)
        while self.frames < last_frame and self.ticks < last_tick:
            while self.ticks + 1 <= (self.frames + 1) * self._tick_rate / self._fps + self._spare_ticks + 1e-9:
                if self.ticks == last_tick:
                    return self
                self._tick(1 / self._tick_rate)
            self._frame(1 / self._fps, 1 / self._fps, False)
        return self

    def mash(
        self, seconds: float = 60, *, seed: int = 0, skip: Iterable[str] = (), path: str | os.PathLike[str] = "mash.rec"
    ) -> Playtest:
        """Press the map's controls at random, for every player, but not those of the names in `skip`.

        If the game raises, everything that this Playtest has played is first written to `path`, for `replay`.
        """
        names = parts_of(self.system).engine.names
        masher = _Masher(
            self, self._loop.size(), seed, [name for name in checks.listed(skip) if names.check(name, "In skip: ")]
        )
        frames, outside = math.ceil(checks.seconds(seconds, "seconds") * self._fps), random.getstate()
        check_output(Path(path))
        if self._playback:
            self.run()
        random.seed(seed)
        self._event_log.keep_all()
        self._event_log.note_state(self.system.map)
        try:
            for _ in range(frames):
                masher.play(self.system.map, 1 / self._fps)
                self.run(frames=1)
            masher.let_go()
        except Exception:
            self._event_log.write(Path(path))
            log.error("The masher broke the game at tick %d. Playtest.replay(%r) does so again.", self.ticks, str(path))
            if not self._event_log.is_whole:
                log.error("Too much was played before the masher to keep. Play that yourself, if the crash needs it.")
            raise
        finally:
            random.setstate(outside)
        return self

    def _call(self, function: Callable[..., T], *arguments: object) -> T:
        """The game's code may run, and `get_root` must find this Playtest."""
        latest, was_running = latest_playtest, latest_playtest.is_running
        latest.loop, latest.is_running = self._weak_loop, True
        try:
            return function(*arguments)
        finally:
            latest.is_running = was_running

    def _put(self, event: Event) -> None:
        self._call(self._loop.queue.put, event)

    def _tick(self, dt: float) -> None:
        self.ticks += 1
        self._call(self._loop.tick, dt)

    def _frame(self, dt: float, real_dt: float, stopped: bool) -> None:
        self.frames += 1
        self._call(self._loop.frame, dt, real_dt, stopped)

    def _play_back(self, playback: Playback, last_tick: float, last_frame: float, seconds: float) -> None:
        while self.frames < last_frame and self.ticks < last_tick and seconds > 1e-9:
            step = playback.next_pass()
            if isinstance(step, steps.Tick):
                self._tick(step.dt)
                playback.catch_up(steps.Checksum)
            elif isinstance(step, steps.OddFrame):
                self._frame(*step)
                seconds -= step.real_dt
            elif step is None:
                self._playback, self._spare_ticks = None, self.ticks - self.frames * self._tick_rate / self._fps
                return

    def _pad(self, source: Pad) -> str:
        if (number := source.id or 1) > self._pads_used:
            self.plug(number)
        return f"pad {number}"

    def _set(self, source: Source, down: bool) -> None:
        match source:
            case MouseButton.WHEEL_UP | MouseButton.WHEEL_DOWN:
                if down:
                    self.scroll(WHEEL_SIGNS[source])
            case MouseButton():
                self._put(MouseEdge(source, down))
            case Key():
                self._put(KeyEdge(EITHER_SIDE.get(source, (source,))[0], down))
            case Virtual():
                self._put(VirtualEdge(source.id, down))
            case Pad(control):
                if isinstance(control, PadButton):
                    self._put(PadEdge(self._pad(source), control, down))
                else:
                    axis = control if isinstance(control, PadAxis) else control.axis
                    self.tilt(Pad(axis, source.id), down * (-1.0 if isinstance(control, AxisMinus) else 1.0))
            case MouseAxis() | Pointer():
                raise ValueError(f"{source_text(source)} cannot be pressed. Use move_mouse(), scroll() or point_at().")


class _Masher:
    """A player who presses everything, at random but by a seed."""

    def __init__(self, game: Playtest, size: tuple[int, int], seed: int, skip: Collection[str]) -> None:
        self._game, self._size, self._skip = game, size, skip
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
        if (luck := chance.random()) < 0.002:
            self._game.lose_focus()
        elif luck < 0.1:
            self._game.point_at(*(chance.uniform(0, side) for side in self._size))
            if luck < 0.05 and MouseButton.LEFT not in skipped:
                self._hold(MouseButton.LEFT, self._now + chance.choice(_HOLDS))
        elif entries:
            bindings = [each for each in served(chance.choice(entries), player) if skipped.isdisjoint(each.sources)]
            if bindings:
                self._use(chance.choice(bindings), player)
        self.let_go(self._now)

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


def _fail(message: str) -> None:
    raise AssertionError(message)


def _sources(controls: tuple[SourceLike, ...]) -> list[Source]:
    return [
        source for each in controls for source in (parse_chord(each) if isinstance(each, str) else [to_source(each)])
    ]
