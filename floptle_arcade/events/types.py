"""What a device, a Playtest or a recording can say.

`locked` marks the mouse while it is exclusive and has no place. `calls` are the window's own events that came with this
one, and that its handlers are still to hear. None means that they have had their turn.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.sources import MouseButton, PadAxis, PadButton
from floptle_arcade.players.pads import Rumble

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
    """A handler has used this press. It still tells which device is in the player's hands."""

    control: Key | MouseButton | PadButton
    pad: str = ""


class FocusLost(NamedTuple):
    pads_too: bool = True


FromMouse = MouseEdge | MouseMove | Scroll | CursorLeft
FromPad = PadEdge | PadMove | PadPlugged | PadUnplugged
Event = KeyEdge | FromMouse | FromPad | VirtualEdge | Relayed | Taken | FocusLost
