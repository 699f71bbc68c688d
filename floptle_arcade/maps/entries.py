"""The things that a game names: actions, axes and motions."""

from __future__ import annotations

from collections.abc import Iterable

import attrs

from floptle_arcade.errors import MapError
from floptle_arcade.maps import checks
from floptle_arcade.maps.bindings import (
    Analog,
    AnyBinding,
    Axis1Binding,
    Axis2Binding,
    Binding,
    Cursor,
    Keys1,
    Keys2,
    MouseMotion,
    Stick,
    VirtualStick,
    serves,
)
from floptle_arcade.maps.keys import Key, Spelled
from floptle_arcade.maps.text import SourceLike


class Socd(Spelled):
    """What an axis reads while both of two opposite keys are down."""

    NEUTRAL = "Neutral"
    LAST_WINS = "LastWins"
    POSITIVE = "Positive"
    NEGATIVE = "Negative"


class Combine(Spelled):
    """How a 2D axis's bindings make one value."""

    STRONGEST = "Strongest"
    SUM = "Sum"


def _combine(value: Combine | str) -> Combine:
    return checks.member(Combine, value)


def _optional_socd(value: Socd | str | None) -> Socd | None:
    return None if value is None else _socd(value)


def _socd(value: Socd | str) -> Socd:
    return checks.member(Socd, value)


def _action_bindings(values: Iterable[Binding | SourceLike]) -> tuple[Binding, ...]:
    return tuple(value if isinstance(value, Binding) else Binding(value) for value in checks.listed(values))


def _axis1_bindings(values: Iterable[Axis1Binding | str]) -> tuple[Axis1Binding, ...]:
    return tuple(Analog(value) if isinstance(value, str) else value for value in checks.listed(values))


def _axis2_bindings(values: Iterable[Axis2Binding]) -> tuple[Axis2Binding, ...]:
    return checks.listed(values)


def _directions(values: Iterable[int | Iterable[int]]) -> tuple[int | tuple[int, ...], ...]:
    return tuple(map(_step, checks.listed(values)))


def _step(value: int | Iterable[int]) -> int | tuple[int, ...]:
    """A set has one spelling, so that equal motions compare equal."""
    directions = checks.listed(value if isinstance(value, Iterable) else [value])
    if not directions:
        raise MapError("A step of dirs is empty. Give it a direction or several, such as [1, 2, 3].", path=("dirs",))
    for direction in directions:
        checks.whole(1, 9)(None, attrs.fields(Motion).dirs, direction)
    return tuple(sorted(set(directions))) if len(set(directions)) > 1 else int(directions[0])


@attrs.frozen
class Action:
    """A name that is up or down. With `resume`, a key held through a menu presses it again afterwards.

    `label` is what players read in place of the name. An `always` action is heard above every context.
    """

    name: str = attrs.field(validator=checks.text)
    bindings: tuple[Binding, ...] = attrs.field(default=(), converter=_action_bindings)
    resume: bool = attrs.field(default=False, validator=checks.flag)
    group: str | None = attrs.field(default=None, validator=checks.optional_text)
    label: str | None = attrs.field(default=None, validator=checks.optional_text)
    always: bool = attrs.field(default=False, validator=checks.flag)


@attrs.frozen
class Axis1:
    """A name that reads as a number. `smoothing` is a time constant in seconds."""

    name: str = attrs.field(validator=checks.text)
    bindings: tuple[Axis1Binding, ...] = attrs.field(
        default=(), converter=_axis1_bindings, validator=checks.each(checks.instance(Keys1, Analog))
    )
    socd: Socd = attrs.field(default=Socd.NEUTRAL, converter=_socd)
    group: str | None = attrs.field(default=None, validator=checks.optional_text)
    smoothing: float = attrs.field(default=0.0, validator=checks.number(0))
    label: str | None = attrs.field(default=None, validator=checks.optional_text)


@attrs.frozen
class Axis2:
    """A name that reads as a vector, with +Y up. `socd_y` is for up and down, where they differ from `socd`."""

    name: str = attrs.field(validator=checks.text)
    bindings: tuple[Axis2Binding, ...] = attrs.field(
        default=(),
        converter=_axis2_bindings,
        validator=checks.each(checks.instance(Keys2, Stick, MouseMotion, VirtualStick, Cursor)),
    )
    socd: Socd = attrs.field(default=Socd.NEUTRAL, converter=_socd)
    group: str | None = attrs.field(default=None, validator=checks.optional_text)
    smoothing: float = attrs.field(default=0.0, validator=checks.number(0))
    label: str | None = attrs.field(default=None, validator=checks.optional_text)
    combine: Combine = attrs.field(default=Combine.STRONGEST, converter=_combine)
    socd_y: Socd | None = attrs.field(default=None, converter=_optional_socd)


@attrs.frozen
class Motion:
    """Numpad directions (6 is forward, 2 is down) to be entered in order within `window` ticks.

    A step may be a list, of which any direction will do. A step before the last does not count if it was held for more
    than `max_hold` ticks. With `from_walk` the first step counts even so, until its direction is entered again. With
    `any_order` the steps may come in any order, as in a full circle.
    """

    name: str = attrs.field(validator=checks.text)
    dirs: tuple[int | tuple[int, ...], ...] = attrs.field(converter=_directions)
    window: int = attrs.field(validator=checks.whole(0, checks.MAX_TICKS))
    charge: int = attrs.field(default=0, validator=checks.whole(0, checks.MAX_TICKS))
    strict: bool = attrs.field(default=False, validator=checks.flag)
    diagonal_charge: bool = attrs.field(default=False, validator=checks.flag)
    max_hold: int = attrs.field(default=0, validator=checks.whole(0, checks.MAX_TICKS))
    any_order: bool = attrs.field(default=False, validator=checks.flag)
    from_walk: bool = attrs.field(default=False, validator=checks.flag)

    def __attrs_post_init__(self) -> None:
        if self.any_order and (self.charge or self.strict or self.from_walk):
            other = "charge" if self.charge else "strict" if self.strict else "from_walk"
            raise MapError(f"{other} needs steps in order, so remove either it or any_order.", path=("any_order",))


Entry = Action | Axis1 | Axis2

SECTIONS: dict[type, str] = {Action: "actions", Axis1: "axes1", Axis2: "axes2", Motion: "motions"}
KINDS: dict[type, str] = {Action: "an action", Axis1: "a 1D axis", Axis2: "a 2D axis", Motion: "a motion"}


def served(entry: Entry, player: int) -> list[AnyBinding]:
    """The entry's bindings that serve this player."""
    return [binding for binding in entry.bindings if serves(binding, player)]


def blank_keys(entry: Entry) -> Keys1 | Keys2 | None:
    """A set of keys for this axis, with none chosen yet. An action has no such thing."""
    none = Key.UNIDENTIFIED
    match entry:
        case Action():
            return None
        case Axis1():
            return Keys1(none, none)
        case Axis2():
            return Keys2(none, none, none, none)
