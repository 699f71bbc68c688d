"""Listens to raw events until the player has chosen a control."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from enum import Enum

from floptle_arcade.maps.bindings import Binding
from floptle_arcade.maps.keys import MODIFIER_OF, Key
from floptle_arcade.maps.sources import (
    TRIGGER_AXES,
    AxisMinus,
    AxisPlus,
    MouseAxis,
    MouseButton,
    Pad,
    PadAxis,
    PadButton,
    Source,
)
from floptle_arcade.routing.channels import Channel, Side, pad_slot, physical, side_of, sides_of, source_of

_MOVE, _LET_GO = 0.5, 0.4


class BindFilter(Enum):
    """Which controls may answer a rebind."""

    ANY_BUTTON = "AnyButton"
    KEYBOARD_ONLY = "KeyboardOnly"
    KEYBOARD_OR_MOUSE = "KeyboardOrMouse"
    PAD_ONLY = "PadOnly"
    AXIS_ONLY = "AxisOnly"


_ACCEPTS: dict[BindFilter, tuple[type, ...]] = {
    BindFilter.ANY_BUTTON: (Key, MouseButton, MouseAxis, PadButton, PadAxis),
    BindFilter.KEYBOARD_ONLY: (Key,),
    BindFilter.KEYBOARD_OR_MOUSE: (Key, MouseButton, MouseAxis),
    BindFilter.PAD_ONLY: (PadButton, PadAxis),
    BindFilter.AXIS_ONLY: (PadAxis, MouseAxis),
}


class Capture:
    """`wants` narrows the filter to what the binding can hold; `slot` is the one pad that may answer, if only one.

    Up to `pad_modifiers` pad buttons are held for a chord, as the modifier keys are with `chords`.
    """

    def __init__(
        self,
        values: Mapping[Channel, float],
        filter: BindFilter,
        wants: Collection[object] | None,
        chords: bool,
        slot: int | None,
        cancel_on: Collection[Source],
        pad_modifiers: int = 0,
    ) -> None:
        self.result: Binding | None = None
        self.cancelled = False
        self._values = values
        self._rest = dict(values)
        self._accepts, self._wants, self._chords, self._slot = _ACCEPTS[filter], wants, chords, slot
        self._cancel_on = cancel_on
        self._modifiers: list[Key] = []
        self._pad_modifiers = pad_modifiers
        self._held_on_pad: dict[Channel, Source] = {}
        self._wheel = 0.0

    def hear(self, channel: Channel, value: float) -> None:
        slot = pad_slot(channel)
        if slot is not None and self._slot not in (None, slot):
            return
        source = source_of(channel)
        control = source.ctrl if isinstance(source, Pad) else source
        if abs(value) >= _MOVE and self._cancels(channel, value, slot):
            self.cancelled = True
        elif not isinstance(control, self._accepts) or (self._wants is not None and control not in self._wants):
            return
        elif channel in self._held_on_pad:
            if abs(value) < _LET_GO:
                self._choose(self._held_on_pad.popitem()[1])  # the last one pressed, whichever is let go first
        elif isinstance(control, PadAxis):
            self._hear_axis(channel, control, value)
        elif isinstance(control, MouseAxis):
            self._hear_wheel(control, value)
        elif isinstance(control, Key) and control in MODIFIER_OF and self._chords:
            self._hear_modifier(control, value)
        elif value and not self._is_analog_trigger(channel):
            self._press(channel, source)  # but a trigger that has an axis is judged by the axis

    def forget_modifiers(self) -> None:
        self._modifiers.clear()
        self._held_on_pad.clear()

    def _press(self, channel: Channel, source: Source) -> None:
        if any(physical(Side(channel)) == physical(Side(held)) for held in self._held_on_pad):
            return  # a trigger's button and its axis both report
        if isinstance(source, Pad) and len(self._held_on_pad) < self._pad_modifiers:
            self._held_on_pad[channel] = source
        else:
            self._choose(source)

    def _is_analog_trigger(self, channel: Channel) -> bool:
        axis = physical(Side(channel)).channel
        return axis != channel and axis in self._values

    def _cancels(self, channel: Channel, value: float, slot: int | None) -> bool:
        side = side_of(channel, value)
        return any(physical(side) in map(physical, sides_of(source, (slot or 0,))) for source in self._cancel_on)

    def _hear_axis(self, channel: Channel, axis: PadAxis, value: float) -> None:
        rest = self._rest.get(channel, 0.0)
        if abs(value) >= _MOVE and abs(value - rest) >= _MOVE and (abs(value) > abs(rest) or value * rest < 0):
            if axis in TRIGGER_AXES.values():
                self._press(channel, Pad(axis))
            else:
                self._choose(Pad(AxisPlus(axis) if value > 0 else AxisMinus(axis)))
        elif abs(value) < abs(rest):
            self._rest[channel] = value  # letting go is not a choice, but the next push is

    def _hear_wheel(self, axis: MouseAxis, amount: float) -> None:
        if axis is MouseAxis.SCROLL_Y:
            self._wheel += amount
            if abs(self._wheel) >= 1 - 1e-9:
                self._choose(MouseButton.WHEEL_UP if self._wheel > 0 else MouseButton.WHEEL_DOWN)

    def _hear_modifier(self, key: Key, value: float) -> None:
        if value:
            self._modifiers.append(key)
        elif key in self._modifiers:
            self._modifiers.remove(key)
            self._choose(key)

    def _choose(self, source: Source) -> None:
        if isinstance(source, Pad):
            self.result = Binding(source, self._held_on_pad.values())
            return
        held = {MODIFIER_OF[key] for key in self._modifiers}
        held.discard(MODIFIER_OF.get(source) if isinstance(source, Key) else None)
        self.result = Binding(source, [key for key in (Key.CONTROL, Key.ALT, Key.SHIFT, Key.SUPER) if key in held])
