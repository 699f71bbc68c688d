"""The ways a name can be bound: one kind for actions, and several for axes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import attrs

from floptle_arcade.errors import MapError
from floptle_arcade.maps import checks
from floptle_arcade.maps.keys import Key, Spelled
from floptle_arcade.maps.sources import AxisMinus, AxisPlus, MouseAxis, Pad, PadAxis, PadButton, Pointer, Source
from floptle_arcade.maps.text import SourceLike, parse_chord, source_text, to_source, to_sources


class Curve(Spelled):
    """How a tilt becomes a value. EXPO squares it, for finer control near the centre."""

    LINEAR = "Linear"
    EXPO = "Expo"


class Press(Spelled):
    """How a binding's control holds its action down."""

    HOLD = "Hold"  # while the control is down
    TOGGLE = "Toggle"  # from one press to the next
    TURBO = "Turbo"  # ten taps a second, unless the player has chosen another rate
    TAP = "Tap"  # one tap, on a quick release
    LONG = "Long"  # from 0.4 s into a hold, or the player's own hold time
    DOUBLE = "Double"  # from a quick second press


def _curve(value: Curve | str) -> Curve:
    return checks.member(Curve, value)


def _pad_axis(value: PadAxis | str) -> PadAxis:
    return checks.member(PadAxis, value)


class _Kind:
    """What every kind of binding answers. A kind overrides what it has."""

    __slots__ = ()

    @property
    def parts(self) -> dict[str, Source]:
        """The keys of a set, by the names that `start_rebind` takes as `part`. Empty for other bindings."""
        return {}

    @property
    def sources(self) -> list[Source]:
        """The controls that drive the binding."""
        return _bound(*self.parts.values())

    @property
    def requires(self) -> tuple[Source, ...]:
        """The controls that must be held for it to count: its modifiers, or its gate."""
        return ()


def _bound(*sources: Source) -> list[Source]:
    return [source for source in sources if source is not Key.UNIDENTIFIED]


@attrs.frozen(init=False)
class Binding(_Kind):
    """One way to hold an action: a source, while all its modifiers are down. `Binding("Control+KeyS")` works too."""

    source: Source
    modifiers: tuple[Source, ...] = ()
    threshold: float = attrs.field(default=0.5, validator=checks.number(0))
    player: int | None = attrs.field(default=None, validator=checks.player)
    press: Press = Press.HOLD

    def __init__(
        self,
        source: SourceLike,
        modifiers: Iterable[SourceLike] = (),
        threshold: float = 0.5,
        player: int | None = None,
        press: Press | str = Press.HOLD,
    ) -> None:
        *chord, last = parse_chord(source) if isinstance(source, str) else [to_source(source)]
        self.__attrs_init__(last, (*chord, *to_sources(modifiers)), threshold, player, checks.member(Press, press))
        if threshold > 1 and isinstance(last, Pad) and not isinstance(last.ctrl, PadButton):
            raise MapError("A pad axis never passes 1, so its threshold must be 1 or less.", path=("threshold",))

    def __str__(self) -> str:
        return "+".join(map(source_text, (*self.modifiers, self.source)))

    @property
    def sources(self) -> list[Source]:
        return _bound(self.source)

    @property
    def requires(self) -> tuple[Source, ...]:
        return self.modifiers


@attrs.frozen
class Accel:
    """Multiplies an axis's keys by `factor` once they have been held for `after` seconds."""

    after: float = attrs.field(default=0.2, validator=checks.number(0))
    factor: float = attrs.field(default=2.0, validator=checks.number())


_optional_accel = attrs.validators.optional(checks.instance(Accel))


@attrs.frozen
class Keys1(_Kind):
    """Two buttons that give -1 and +1."""

    minus: Source = attrs.field(converter=to_source)
    plus: Source = attrs.field(converter=to_source)
    player: int | None = attrs.field(default=None, validator=checks.player)
    accel: Accel | None = attrs.field(default=None, validator=_optional_accel)

    @property
    def parts(self) -> dict[str, Source]:
        return {"minus": self.minus, "plus": self.plus}


@attrs.frozen
class Keys2(_Kind):
    """Four buttons that give a direction of length 1."""

    up: Source = attrs.field(converter=to_source)
    down: Source = attrs.field(converter=to_source)
    left: Source = attrs.field(converter=to_source)
    right: Source = attrs.field(converter=to_source)
    player: int | None = attrs.field(default=None, validator=checks.player)
    accel: Accel | None = attrs.field(default=None, validator=_optional_accel)

    @property
    def parts(self) -> dict[str, Source]:
        return {"up": self.up, "down": self.down, "left": self.left, "right": self.right}


@attrs.frozen
class Analog(_Kind):
    """One analog source: a trigger, one axis of a stick, the wheel or the pointer."""

    source: Source = attrs.field(converter=to_source)
    player: int | None = attrs.field(default=None, validator=checks.player)
    deadzone: float = attrs.field(default=0.15, validator=checks.number(0, 1))
    sensitivity: float = attrs.field(default=1.0, validator=checks.number())
    invert: bool = attrs.field(default=False, validator=checks.flag)
    curve: Curve = attrs.field(default=Curve.LINEAR, converter=_curve)
    gate: tuple[Source, ...] = attrs.field(default=(), converter=to_sources)

    @property
    def sources(self) -> list[Source]:
        return _bound(self.source)

    @property
    def requires(self) -> tuple[Source, ...]:
        return self.gate


@attrs.frozen
class Stick(_Kind):
    """Two pad axes with a round deadzone. `id` is a pad slot, or None for the player's own pad.

    `snap` keeps it to 4 or 8 directions. `snap_back` ignores a released stick's rebound past the centre.
    """

    id: int | None = attrs.field(validator=checks.pad_slot)
    x: PadAxis = attrs.field(converter=_pad_axis)
    y: PadAxis = attrs.field(converter=_pad_axis)
    player: int | None = attrs.field(default=None, validator=checks.player)
    deadzone: float = attrs.field(default=0.15, validator=checks.number(0, 1))
    sensitivity: float = attrs.field(default=1.0, validator=checks.number())
    invert_y: bool = attrs.field(default=False, validator=checks.flag)
    curve: Curve = attrs.field(default=Curve.LINEAR, converter=_curve)
    gate: tuple[Source, ...] = attrs.field(default=(), converter=to_sources)
    snap: int = attrs.field(default=0, validator=checks.one_of(0, 4, 8))
    snap_back: bool = attrs.field(default=False, validator=checks.flag)
    invert_x: bool = attrs.field(default=False, validator=checks.flag)

    @property
    def sources(self) -> list[Source]:
        return [Pad(self.x, self.id), Pad(self.y, self.id)]

    @property
    def requires(self) -> tuple[Source, ...]:
        return self.gate


@attrs.frozen
class MouseMotion(_Kind):
    """The mouse's travel: in pixels a second, or with `rate=False` in pixels since the previous pass."""

    sensitivity: float = attrs.field(default=1.0, validator=checks.number())
    invert_y: bool = attrs.field(default=False, validator=checks.flag)
    rate: bool = attrs.field(default=True, validator=checks.flag)
    gate: tuple[Source, ...] = attrs.field(default=(), converter=to_sources)
    player: int | None = attrs.field(default=None, validator=checks.player)

    @property
    def sources(self) -> list[Source]:
        return [MouseAxis.MOTION_X, MouseAxis.MOTION_Y]

    @property
    def requires(self) -> tuple[Source, ...]:
        return self.gate


@attrs.frozen
class VirtualStick(_Kind):
    """An on-screen stick, driven by `RawInput.set_virtual`."""

    id: str = attrs.field(validator=checks.text)
    player: int | None = attrs.field(default=None, validator=checks.player)


@attrs.frozen
class Cursor(_Kind):
    """The direction to the mouse's cursor, of length 1, from the node that was given to `aim_from`.

    Of it and the axis's other bindings, the one that was moved last gives the value.
    """

    player: int | None = attrs.field(default=None, validator=checks.player)

    @property
    def sources(self) -> list[Source]:
        return [Pointer.X, Pointer.Y]


Axis1Binding = Keys1 | Analog
Axis2Binding = Keys2 | Stick | MouseMotion | VirtualStick | Cursor
Tunable = Analog | Stick | MouseMotion  # those with a sensitivity
AnyBinding = Binding | Axis1Binding | Axis2Binding

# The component of the axis that each part pushes, and which way.
DIRECTIONS = {"minus": (0, -1), "plus": (0, 1), "up": (1, 1), "down": (1, -1), "left": (0, -1), "right": (0, 1)}


def changed(binding: Any, **fields: object) -> Any:
    """`attrs.evolve` for a value whose class is known only when the game runs."""
    return attrs.evolve(binding, **fields)


def serves(binding: AnyBinding, player: int) -> bool:
    return binding.player is None or binding.player == player


def is_timed(binding: AnyBinding) -> bool:
    return (
        binding.press is not Press.HOLD
        if isinstance(binding, Binding)
        else isinstance(binding, Stick) and binding.snap_back
    )


def take_turns(first: AnyBinding, second: AnyBinding) -> bool:
    """Tap, Long and Double on one control exclude each other, so they are no conflict."""
    styles = {each.press for each in (first, second) if isinstance(each, Binding)}
    return len(styles & {Press.TAP, Press.LONG, Press.DOUBLE}) == 2


def pad_axis_of(binding: Binding) -> PadAxis | None:
    control = binding.source.ctrl if isinstance(binding.source, Pad) else None
    return (
        control.axis if isinstance(control, AxisPlus | AxisMinus) else control if isinstance(control, PadAxis) else None
    )
