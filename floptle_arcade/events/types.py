"""The events that a device, a Playtest or a recording can send, and the `Observer` that may watch them.

`locked` marks the mouse while it is exclusive and has no place. `calls` are the window's own events that came with this
one, and that its handlers are still to hear. None means that they have had their turn.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.sources import MouseButton, PadAxis, PadButton
from floptle_arcade.players.slots import Rumble

Call = tuple[Any, ...]  # one of pyglet's events: its name, then its arguments
Calls = tuple[Call, ...]


class KeyEdge(NamedTuple):
    key: Key
    down: bool
    calls: Calls | None = None


class MouseEdge(NamedTuple):
    button: MouseButton
    down: bool
    locked: bool = False
    calls: Calls | None = None


class MouseMove(NamedTuple):
    """Travel, a new place in window pixels, or both."""

    dx: float
    dy: float
    place: tuple[float, float] | None = None
    locked: bool = False


class Scroll(NamedTuple):
    dx: float
    dy: float
    locked: bool = False
    calls: Calls | None = None


class CursorLeft(NamedTuple):
    pass


class PadEdge(NamedTuple):
    pad: str
    button: PadButton
    down: bool


class PadMove(NamedTuple):
    pad: str
    axis: PadAxis
    value: float


class PadPlugged(NamedTuple):
    pad: str
    model: str = ""
    name: str = ""
    rumble: Rumble | None = None
    doubtful: bool = False  # it may only claim to be a joystick


class PadUnplugged(NamedTuple):
    pad: str


class VirtualEdge(NamedTuple):
    id: str
    down: bool


class Relayed(NamedTuple):
    """Calls that come with no other event, such as typed text."""

    calls: Calls
    from_mouse: bool = False


class Taken(NamedTuple):
    """A handler has used this press. It still tells which device the player used last."""

    control: Key | MouseButton | PadButton
    pad: str = ""


class FocusLost(NamedTuple):
    pads_too: bool = True


FromMouse = MouseEdge | MouseMove | Scroll | CursorLeft
FromPad = PadEdge | PadMove | PadPlugged | PadUnplugged
Event = KeyEdge | FromMouse | FromPad | VirtualEdge | Relayed | Taken | FocusLost


class Observer:
    """Wraps everything that enters a loop from outside, to record it or to put a recording in its place.

    Each method is first given `proceed`, which carries the thing out.
    """

    is_unattended = False  # a test is at the controls, so the game must not reach other machines
    playback: object = None  # the recording that is being played

    def put(self, proceed: Callable[[Event, float | None], None], event: Event, time: float | None = None) -> None:
        """An event enters the queue."""
        proceed(event, time)

    def advance(self, proceed: Callable[[float], None], until: float = math.inf) -> None:
        """The events up to that time stop waiting for their tick."""
        proceed(until)

    def deliver(self, proceed: Callable[[Event], bool], event: Event) -> bool:
        """An event leaves the queue."""
        return proceed(event)

    def offer(self, proceed: Callable[..., object], *call: Any) -> object:
        """One of pyglet's events goes to the window's handlers."""
        return proceed(*call)

    def tick(self, proceed: Callable[[float], None], dt: float) -> None:
        proceed(dt)

    def frame(self, proceed: Callable[[float, float, bool], None], dt: float, real_dt: float, stopped: bool) -> None:
        proceed(dt, real_dt, stopped)

    def draw(self, proceed: Callable[[], None]) -> None:
        proceed()

    def spelled(self, player: int, what: str) -> None:
        """On the keyboard on the screen, they chose a "letter", "delete", "keep" or "drop"."""

    def profile_folder(self, folder: Path, is_chosen: bool) -> Path:
        """The game is opening saved controls there. Returns the folder to use."""
        return folder

    def save_recording(self, path: Path) -> bool:
        """False if it neither records nor replays."""
        return False
