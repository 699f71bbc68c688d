"""Playtest: a player's words, for a game with a window or without."""

# ruff: noqa: SLF001
from __future__ import annotations

import contextlib
import math
import os
import random
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import arcade
from PIL import Image

from floptle_arcade.errors import MapError, brief, log
from floptle_arcade.events.types import (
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
from floptle_arcade.maps.input_map import InputMap, by_name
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
from floptle_arcade.nodes.tree.view import InputView, get_root
from floptle_arcade.replay.file import RecordingReader, check_output
from floptle_arcade.replay.playback import Playback
from floptle_arcade.replay.program import Program
from floptle_arcade.state.input import Input
from floptle_arcade.system import InputSystem, parts_of
from floptle_arcade.testing.masher import Masher
from floptle_arcade.testing.windowless import NEEDS_A_WINDOW, Windowless
from floptle_arcade.window import attach

if TYPE_CHECKING:
    from floptle_arcade.testing.whole_game import WholeGame

N = TypeVar("N", bound=InputNode)
_Path = str | os.PathLike[str]


class Playtest:
    """A game loop on a made-up clock. Controls are written as in a map: "Space", "Control+KeyS", "Pad2:South".

    With no `window`, it runs the nodes that you add. With one, it takes that over, and `fps` is by default the
    window's. A pad is plugged in when it is first used. Most calls return the Playtest, so calls chain.
    """

    _pads_used = 0

    def __init__(
        self,
        input_map: InputMap | _Path | None = None,
        *,
        fps: float | None = None,
        tick_rate: float = 60,
        size: tuple[int, int] = (1280, 720),
        window: arcade.Window | None = None,
    ) -> None:
        _check_rates(fps, tick_rate)
        if window is None:
            self._play(Windowless(_map_of(input_map), fps or 60, tick_rate, size))
        elif (tick_rate, size) != (60, (1280, 720)):
            raise ValueError("A window has its own size and tick rate. Give them to arcade.Window.")
        else:
            self._play(_whole_game(window, fps))
            if input_map is not None:
                attach(window, _map_of(input_map))

    @classmethod
    def launch(cls, *command: _Path, fps: float | None = None, seed: int = 0) -> Playtest:
        """Start a whole game in a hidden window, as `python` would with these words, and stop as it calls `run`.

        `seed` seeds `random`. Close it when you are done, or use `with`.
        """
        _check_rates(fps)
        return cls.__new__(cls)._play(_whole_game(Program.parse(command), fps, seed))

    @classmethod
    def replay(
        cls,
        path: _Path,
        input_map: InputMap | _Path | None = None,
        *,
        launch: _Path | Iterable[_Path] | None = None,
        window: arcade.Window | None = None,
        check: bool = True,
    ) -> Playtest:
        """A Playtest with a recording's map and input, which `run()` plays.

        `launch` is the game, or a list of the words that start it. With neither that nor a `window`, add the game's
        nodes, and give today's map if it has gained names. A drift raises AssertionError, unless `check` is False.
        """
        playback = Playback(RecordingReader(script.to_read(path).absolute()), _warn, _fail if check else _ignore)
        if launch is not None:
            program = Program.parse([launch] if isinstance(launch, str | os.PathLike) else list(launch))
            playback.check_arguments(program.arguments)
            return cls.__new__(cls)._play(_whole_game(program, playback=playback))
        if window is not None:
            return cls.__new__(cls)._play(_whole_game(window, playback=playback))
        game = Windowless(_map_of(InputMap() if input_map is None else input_map), 60, 60, (1280, 720))
        game.replay(playback)
        return cls.__new__(cls)._play(game)

    @property
    def system(self) -> InputSystem:
        """The game's InputSystem."""
        return self._game.system

    @property
    def input(self) -> Input:
        """Player 1's input."""
        return self._input

    @property
    def view(self) -> Any:
        """The View that is showing, or None. With no window, a PlaytestView."""
        return self._game.view

    @property
    def window(self) -> Any:
        """The game's window, or None."""
        return getattr(self._game, "window", None)

    @property
    def ticks(self) -> int:
        """How many have run."""
        return self._game.ticks

    @property
    def frames(self) -> int:
        """How many have run."""
        return self._game.frames

    @property
    def has_quit(self) -> bool:
        """Has the game closed its window, or called `arcade.exit` or `sys.exit`? Then nothing more happens in it."""
        return self._game.has_quit

    def add(self, node: N, player_number: int | None = None) -> N:
        """Add a node to the view, or to the window's root if that is a plain View, and return it."""
        if isinstance(node, arcade.View):
            how = "Show it with game.window.show_view(view)." if self.window else NEEDS_A_WINDOW
            raise TypeError(f"A {type(node).__name__} is a View, which needs a window to show it. {how}")
        parent = self.view if self.window is None or isinstance(self.view, InputView) else get_root(self.window)
        self._game.call(parent.add_child, node, player_number)
        return node

    def screenshot(self) -> Image.Image:
        """What the window shows now, as a PIL image. Once it is closed, the last that it showed."""
        return self._game.screenshot()

    def close(self) -> None:
        """Let a launched game's script end, and close its window. A window of your own stays open."""
        self._game.close()

    def __enter__(self) -> Playtest:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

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
        """Type this, as a keyboard of any language would. With no window, only a MenuText hears it."""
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
        game, given = self._game, 3 - [seconds, ticks, frames].count(None)
        if given > 1 or not (given or game.playback):
            raise ValueError("Say how long to run, in one way: run(0.5), run(ticks=30) or run(frames=30).")
        game.run(
            math.inf if ticks is None else game.ticks + ticks,
            math.inf if frames is None else game.frames + frames,
            math.inf if seconds is None else checks.seconds(seconds, "seconds"),
        )
        return self

    def mash(
        self, seconds: float = 60, *, seed: int = 0, skip: Iterable[str] = (), path: str | os.PathLike[str] = "mash.rec"
    ) -> Playtest:
        """Press the map's controls at random, for every player, and in a window others too.

        It leaves alone the controls of the names in `skip`, and the controls in it. If the game raises, everything that
        this Playtest has played is first written to `path`, for `replay`. If it quits, the masher stops, and warns.
        """
        game, skipped = self._game, [self._name_or_control(each) for each in checks.listed(skip)]
        masher = Masher(self, game.loop.size, seed, skipped, self.window is not None)
        left, outside = checks.seconds(seconds, "seconds"), random.getstate()
        check_output(Path(path))
        if game.playback:
            self.run()
        random.seed(seed)
        game.keep_recording()
        game.note_random()
        try:
            while left > 1e-9 and not game.has_quit:
                left -= 1 / game.fps
                masher.play(self.system.map, 1 / game.fps)
                self.run(frames=1)
            masher.let_go()
        except Exception:
            game.save_recording(Path(path))
            again = f"{str(path)!r}{', launch=...' * (self.window is not None)}"
            log.error("The masher broke the game at tick %d. Playtest.replay(%s) does so again.", self.ticks, again)
            raise
        finally:
            random.setstate(outside)
            game.note_random()
        if left > 1e-9:  # not the log, which pytest hides when a test passes
            warnings.warn(
                f"The game quit, so the masher stopped with {left:.1f} seconds to go. Start the game first, and pass "
                'skip=["Pause"] to keep it from a Quit item.',
                stacklevel=2,
            )
        return self

    def _play(self, game: Windowless | WholeGame) -> Playtest:
        self._game, self._put, self._input = game, game.put, game.system.player(1)
        return self

    def _name_or_control(self, text: str) -> object:
        if self.window is not None and text not in by_name(self.system.map):
            with contextlib.suppress(MapError, ValueError):
                source = to_source(text)
                return EITHER_SIDE.get(source, (source,))[0] if isinstance(source, Key) else source
        return text if parts_of(self.system).engine.names.check(text, "In skip: ") else None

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


def _check_rates(fps: float | None, tick_rate: float = 60) -> None:
    if not ((fps is None or 0 < fps < math.inf) and 0 < tick_rate < math.inf):
        raise ValueError(f"fps and tick_rate must be above 0, not {fps!r} and {tick_rate!r}.")


def _map_of(given: InputMap | _Path | None) -> InputMap:
    if given is None or isinstance(given, InputMap):
        return given or InputMap.starter()
    if isinstance(given, arcade.View | arcade.Window) or os.fspath(given).endswith(".py"):
        raise TypeError(f"A Playtest's first argument is its map, not {brief(given)}. {NEEDS_A_WINDOW}")
    os.stat(script.to_read(given))  # in a test, a wrong path should not pass for an empty map
    return InputMap.load(given)


def _whole_game(
    game: Program | arcade.Window, fps: float | None = None, seed: int = 0, playback: Playback | None = None
) -> WholeGame:
    from floptle_arcade.testing.whole_game import WholeGame  # late, since only this needs greenlet

    if not isinstance(game, Program | arcade.Window) or getattr(game, "closed", False):
        raise TypeError(f"window must be an arcade.Window that is open, not {brief(game)}.")
    return WholeGame(game, fps, seed, playback)


def _warn(message: str) -> None:
    log.warning("%s", message)


def _ignore(message: str) -> None:
    pass


def _fail(message: str) -> None:
    raise AssertionError(f"{message} If a change to the game was meant to do this, pass check=False.")


def _sources(controls: tuple[SourceLike, ...]) -> list[Source]:
    return [
        source for each in controls for source in (parse_chord(each) if isinstance(each, str) else [to_source(each)])
    ]
