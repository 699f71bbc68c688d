"""What a recording is a list of: the queue's events, and the steps here.

A step says what happened, and is written down before it is carried out, or it is a `Setting` and says how things stood.
The file holds each class's name and the order of its fields, an event's too, so neither may change.
"""

from __future__ import annotations

import functools
import random
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_type_hints

import cattrs
from pyglet.math import Vec2

from floptle_arcade.errors import MapError
from floptle_arcade.events.types import Call, Calls, Event, PadPlugged, Taken
from floptle_arcade.maps import files
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.sources import MouseButton, PadButton
from floptle_arcade.rebinding.profiles import profiles_in

MOST_PROFILES = 64

_LARGEST_SIDE = 16_384
_NUMBER = (int, float)
_PAD_CALLS = ("on_button_press", "on_button_release", "on_dpad_motion", "on_stick_motion", "on_trigger_motion")

# The only events of a window that a recording can name, each with the types of its arguments.
CALLS: dict[str, tuple[Any, ...] | None] = {
    **dict.fromkeys(("on_activate", "on_deactivate", "on_close", "on_show", "on_hide"), ()),
    **dict.fromkeys(("on_key_press", "on_key_release", "on_resize"), (int, int)),
    **dict.fromkeys(("on_text_motion", "on_text_motion_select"), (int,)),
    **dict.fromkeys(("on_mouse_enter", "on_mouse_leave"), (_NUMBER,) * 2),
    **dict.fromkeys(("on_mouse_motion", "on_mouse_scroll"), (_NUMBER,) * 4),
    **dict.fromkeys(("on_mouse_press", "on_mouse_release"), (_NUMBER, _NUMBER, int, int)),
    "on_mouse_drag": (*(_NUMBER,) * 4, int, int),
    "on_text": (str,),
    **dict.fromkeys(_PAD_CALLS),  # a ControllerWindow's, with None for the controller
}


class Stamped(NamedTuple):
    """The next event waits for an `Advance`."""


class Advance(NamedTuple):
    left: int  # how many stamped events go on waiting


class Offer(NamedTuple):
    calls: Calls  # for the window's own handlers


class Clock(NamedTuple):
    dt: float  # the real time since the last one


class Tick(NamedTuple):
    dt: float


class Frame(NamedTuple):
    """It lasts as long as the last `Clock` says."""


class OddFrame(NamedTuple):
    dt: float
    real_dt: float
    stopped: bool


class Draw(NamedTuple):
    pass


class Scheduled(NamedTuple):
    """One of the functions that the game gave to `arcade.schedule` fell due."""

    kind: int
    number: int
    dt: float


class Size(NamedTuple):
    width: int
    height: int


class Checksum(NamedTuple):
    value: int


class Check(NamedTuple):
    """One part of the game's state has this sum from now on. See drift.py."""

    part: int
    value: int


class Reading(NamedTuple):
    """A clock or a size changed by so much, at the game's so manyth read of it since the last `Clock`."""

    source: int
    read: int
    change: int


class Spelling(NamedTuple):
    """What a player did on the keyboard on the screen, in place of how they did it."""

    player: int
    what: str


class LeftOut(NamedTuple):
    what: str  # "text", or a second "window"


class NeedsWindow(NamedTuple):
    why: str  # "view" or "gui"


class Crashed(NamedTuple):
    pass


class Ended(NamedTuple):
    """`arcade.run` returned."""


class RandomState(NamedTuple):
    words: tuple[int, ...]
    gauss: float | None


class Text(NamedTuple):
    """A piece of the text that the next `Defaults`, `MapInUse` or `ProfileFile` has."""

    piece: str


class Defaults(NamedTuple):
    text: str = ""


class MapInUse(NamedTuple):
    text: str = ""


class ProfileFile(NamedTuple):
    name: str
    text: str = ""


class ProfilesOpened(NamedTuple):
    current: str


class Attached(NamedTuple):
    """What came before this happened as the window got its InputSystem."""


Pass = Clock | Tick | Frame | OddFrame | Draw | Ended
Setting = Size | RandomState | Defaults | MapInUse | ProfileFile | ProfilesOpened | Attached
Note = Checksum | Check | Reading | LeftOut | NeedsWindow | Crashed
Step = Event | Stamped | Advance | Offer | Scheduled | Spelling | Text | Note | Pass | Setting

_KINDS: dict[str, Any] = {kind.__name__: kind for kind in get_args(Step)}


def step_from(data: Any) -> Step:
    """Raises ValueError, whatever is wrong."""
    try:
        name, *fields = data
        kind = _KINDS[name]
        step: Step
        if kind is Taken:
            control, pad = fields
            kinds = (PadButton,) if pad else (Key, MouseButton)
            step = Taken(next(each(control) for each in kinds if pad or control in _spellings(each)), str(pad))
        elif kind is PadPlugged:
            step = PadPlugged(*map(str, fields[:3]), None, bool(fields[4]))  # type: ignore[arg-type,call-arg]
        else:
            step = kind(*(hook(field, hint) for (hook, hint), field in zip(_hooks(name), fields, strict=True)))
    except Exception as error:  # cattrs lets through whatever a conversion raises
        raise ValueError("it has a step that we do not know") from error
    return step


@functools.cache
def _hooks(name: str) -> list[tuple[Any, Any]]:
    return [(_converter().get_structure_hook(hint), hint) for hint in get_type_hints(_KINDS[name]).values()]


@functools.cache
def _spellings(kind: Any) -> set[str]:
    return {member.value for member in kind}


def _number(value: object, _: object = None) -> float:
    if not isinstance(value, _NUMBER) or not abs(value) <= 1e12:
        raise ValueError(value)
    return value  # as it is, since a window's whole numbers must stay whole


def _call(data: list[Any]) -> Call:
    name, *arguments = data
    if (types := CALLS[name]) is None:
        return name, None, *(each if isinstance(each, str) else _vector(each) for each in arguments[1:3])
    if not all(isinstance(each, kind) for each, kind in zip(arguments, types, strict=True)):
        raise ValueError(data)
    return name, *(each if isinstance(each, str) or name.startswith("on_key") else _number(each) for each in arguments)


def _vector(value: object) -> object:
    return Vec2(*map(_number, value)) if isinstance(value, list) else _number(value)


@functools.cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(detailed_validation=False)
    converter.register_structure_hook(float, _number)
    converter.register_structure_hook_func(lambda kind: kind == Calls, lambda data, _: tuple(map(_call, data)))
    return converter


def possible_size(width: int, height: int) -> tuple[int, int]:
    """A file may say anything."""
    return max(1, min(width, _LARGEST_SIDE)), max(1, min(height, _LARGEST_SIDE))


def random_state() -> RandomState:
    _, words, gauss = random.getstate()
    return RandomState(words, gauss)


def checksum_of(state: object) -> Checksum:
    """Sixteen bits, since there is one for each tick. Once in 65,536 times, a drift is named a tick late."""
    if " at 0x" in (text := repr(state)):
        raise TypeError(
            f"The checksum function gave {text[:80]}, which differs in every run. "
            "Give numbers, text, and tuples or lists of those, such as (hero.center_x, score)."
        )
    return Checksum(zlib.crc32(text.encode(errors="replace")) & 0xFFFF)


def profiles_of(folder: Path) -> Iterator[Step]:
    for name, path in list(profiles_in(folder).items())[:MOST_PROFILES]:
        yield ProfileFile(name, _text_of(path))
    yield ProfilesOpened(_text_of(folder / "current.txt")[:200])


def _text_of(path: Path) -> str:
    try:
        return files.read_text(path) or ""
    except MapError:
        return ""
