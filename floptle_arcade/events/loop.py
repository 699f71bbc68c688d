"""The one loop that runs ticks and frames, for a window, a Playtest and a replay alike.

Whoever has the clock puts events in the queue and calls `tick` and `frame`: arcade in a window, `run` in a Playtest, or
a recording's steps. What they run is a `Runnable`, such as the tree of the View that is showing. An `Observer` can
wrap all of it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, Protocol, TypeVar

from pyglet.math import Vec2

from floptle_arcade.events.queue import EventQueue
from floptle_arcade.events.types import Observer
from floptle_arcade.players.listeners import Listeners
from floptle_arcade.routing.axes import Vector
from floptle_arcade.state.engine import Draws, Host
from floptle_arcade.system import InputSystem

T = TypeVar("T")


class Runnable(Protocol):
    """It resolves each pass itself, since a tick of netplay may wait, or run on other players' input."""

    def tick(self, dt: float) -> None: ...
    def frame(self, dt: float, real_dt: float) -> None: ...
    def nodes(self) -> list[object]: ...


class Memo(dict[Callable[[], Any], Any]):
    """`memo[make]` is what `make()` returned the first time. A dict, so that the later times cost no call."""

    if TYPE_CHECKING:

        def __getitem__(self, make: Callable[[], T]) -> T: ...

    def __missing__(self, make: Callable[[], T]) -> T:
        made = self[make] = make()
        return made


class Loop(Host):
    def __init__(
        self, system: InputSystem, size: Callable[[], tuple[int, int]], observer: Observer | None = None
    ) -> None:
        self.system, self.size = system, size
        self.queue = EventQueue(system, size)
        self.engine = self.queue.engine
        self.draws = Draws(self.engine)
        self.showing: Runnable | None = None
        self.root: Runnable | None = None  # the window's own tree, once the game has asked for it
        self.parts: Final = Memo()  # what its trees and stock nodes share: `parts[Kind]` is its one `Kind()`
        self.before_frame: Final[Listeners[[Any]]] = Listeners()  # each is given the root of the shown tree
        self.after_frame: Final[Listeners[[]]] = Listeners()
        self.after_tick: Final[Listeners[[float]]] = Listeners()  # whichever View is showing
        self.closing: Final[Listeners[[]]] = Listeners()
        self.observe(observer)
        self.engine.run_by(self)

    def observe(self, observer: Observer | None) -> None:
        """These are bound here, so that a game that is not observed pays nothing for it."""
        self.observer = observer
        self.queue.observe(observer)
        self.tick = partial(observer.tick, self._tick) if observer else self._tick
        self.frame = partial(observer.frame, self._frame) if observer else self._frame

    def nodes(self) -> list[object]:
        """Those that are shown, in tree order."""
        return (self.showing.nodes() if self.showing else []) + (self.root.nodes() if self.root else [])

    def resolve_frame(self, dt: float, real_dt: float) -> None:
        inbox = self.engine.frame.inbox
        if inbox.busy or inbox.polls_due:
            self.draws.keep_last_frame()
        self.engine.resolve_frame(dt, real_dt)

    def catch_up(self) -> None:
        self.queue.catch_up()

    def way_to_cursor(self, place: Vector, player: int) -> Vector:
        delivery, origins, middle = self.queue.delivery, self.engine.aim_origins, Vec2(*self.size()) / 2
        pixel = delivery.cursor.position  # unlike the place, it goes on past the window's edge during a drag
        pixel = middle + middle * Vec2(*place) if pixel is None else pixel
        way = delivery.stage.scene.way_to(pixel, player, origins.of(player)) if delivery.stage.scene else None
        if way is None:
            sprites = (Vec2(*each.position[:2]) for each in origins.of(player) if not hasattr(each, "_node"))
            way = pixel - next(sprites, middle)
        return way.x, way.y

    def widget_style(self) -> Any:
        return scene.widget_style() if (scene := self.queue.delivery.stage.scene) else None

    def profile_folder(self, folder: Path, is_chosen: bool) -> Path:
        return self.observer.profile_folder(folder, is_chosen) if self.observer else folder

    @property
    def is_replaying(self) -> bool:
        return self.observer is not None and self.observer.playback is not None

    def save_recording(self, path: Path) -> bool:
        return self.observer is not None and self.observer.save_recording(path)

    def runnable(self) -> Runnable:
        assert self.showing is not None
        return self.showing

    def _tick(self, dt: float) -> None:
        self.runnable().tick(dt)
        if self.after_tick:
            self.after_tick.notify(dt)

    def _frame(self, dt: float, real_dt: float, stopped: bool) -> None:
        """`stopped`: so is the game's clock, and what happens meanwhile must not reach it later."""
        engine = self.engine
        if stopped:
            engine.forget_unpublished(engine.tick)
        self.runnable().frame(dt, real_dt)
        if stopped:
            engine.forget_unpublished(engine.frame)
        if self.queue.in_order:
            self.queue.frame_done()
        if self.after_frame:
            self.after_frame.notify()


class _LatestPlaytest:
    """A game asks for its root as it asks arcade for its window, with no argument."""

    loop: Callable[[], Loop | None] = type(None)
    is_running = False


latest_playtest = _LatestPlaytest()


def playtest_loop(has_window: bool) -> Loop | None:
    """That of the Playtest that is running, or with no window, of the one that was last made or run."""
    return latest_playtest.loop() if latest_playtest.is_running or not has_window else None
