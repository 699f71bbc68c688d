"""RawInput: where devices and tests write. It checks each event and passes it on at once, so order is kept."""

from __future__ import annotations

import math

from floptle_arcade.errors import brief
from floptle_arcade.maps.keys import EITHER_SIDE, Key
from floptle_arcade.maps.sources import (
    TRIGGER_AXES,
    WHEEL_SIGNS,
    MouseAxis,
    MouseButton,
    PadAxis,
    PadButton,
    Pointer,
    Virtual,
)
from floptle_arcade.maps.text import wrong_control
from floptle_arcade.players.hotplug import Hotplug
from floptle_arcade.players.hub import POLL_BITS, Hub
from floptle_arcade.players.joining import Joining
from floptle_arcade.players.slots import Rumble
from floptle_arcade.routing.channels import Channel, PadChannel, VirtualChannel, pad_slot

_MOTION_X, _MOTION_Y = MouseAxis.MOTION_X, MouseAxis.MOTION_Y  # reading an enum's member is slow
_MAX_TRAVEL = 1e9
_INFINITIES = (math.inf, -math.inf)


def _clamped(value: float, low: float, high: float) -> float:
    """A device's number made safe: clamped, and 0 for NaN."""
    try:
        return value if low <= value <= high else low if value < low else high if value > high else 0.0
    except TypeError:
        raise TypeError(f"Expected a number, not {brief(value)}.") from None


def _travel(value: float) -> float:
    return 0.0 if value in _INFINITIES else _clamped(value, -_MAX_TRAVEL, _MAX_TRAVEL)


class RawInput:
    """Where events are written, as `system.raw`. Each counts at once. Games do not make one."""

    def __init__(self, hub: Hub, hotplug: Hotplug, joining: Joining) -> None:
        self._hub, self._hotplug, self._joining = hub, hotplug, joining
        self._last_devices = hotplug.last_devices

    def press(self, control: Key | MouseButton | PadButton, pad: str | None = None) -> None:
        """A control went down. A repeat is ignored, and so is a pad that is not connected."""
        hub = self._hub
        bit = POLL_BITS.get(control)
        if bit is None:
            self._press_other(control, pad)
        elif control not in hub.values:
            if hub.keys_may_join and self._joining.takes_key(control):  # type: ignore[arg-type]
                self._hotplug.note_use(control)
                return
            hub.polls_held |= bit
            hub.tick.pressed |= bit
            hub.frame.pressed |= bit
            if hub.last_pads:
                self._last_devices.used_keyboard(control)  # type: ignore[arg-type]
                for router in hub.routers if isinstance(control, MouseButton) else ():
                    router.clicked()
            hub.set(control, 1.0)  # type: ignore[arg-type]  # no PadButton has a bit

    def release(self, control: Key | MouseButton | PadButton, pad: str | None = None) -> None:
        """A control went up. One that was not down is ignored."""
        hub = self._hub
        bit = POLL_BITS.get(control)
        if bit is None:
            if pad and hub.pads.joining:
                self._hotplug.twins.released(pad)
            if (channel := self._other_channel(control, pad)) and channel in hub.values:
                hub.lift(channel, False)
        elif control in hub.values:
            hub.polls_held ^= bit
            hub.tick.released |= bit
            hub.frame.released |= bit
            hub.set(control, 0.0)

    def release_all(self, *, pads: bool = True) -> None:
        """Let go of everything, as an interruption: the window lost focus."""
        self._hub.interrupt_styles(lambda channel: pads or pad_slot(channel) is None)
        for channel in list(self._hub.values):
            if not isinstance(channel, Pointer) and (pads or pad_slot(channel) is None):
                self._hub.lift(channel, True)
        self._hub.level()

    def move_mouse(self, dx: float, dy: float) -> None:
        """The mouse travelled this many pixels, with +Y up."""
        hub, dx, dy = self._hub, _travel(dx), _travel(dy)
        if hub.last_pads:
            self._last_devices.moved_mouse(dx, dy)
        if dx:
            hub.travel(_MOTION_X, dx)
        if dy:
            hub.travel(_MOTION_Y, dy)

    def scroll(self, dx: float, dy: float) -> None:
        """The wheel turned this many notches. Fractions add up."""
        for axis, amount in ((MouseAxis.SCROLL_X, _travel(dx)), (MouseAxis.SCROLL_Y, _travel(dy))):
            if amount:
                self._last_devices.used_keyboard(axis)
                self._hub.poll_others(wheel=amount if axis is MouseAxis.SCROLL_Y else 0.0)
                self._hub.travel(axis, amount)

    def move_pointer(self, x: float, y: float) -> None:
        """The cursor is here, from -1 to 1 across the window."""
        hub, place = self._hub, (_clamped(x, -1.0, 1.0), _clamped(y, -1.0, 1.0))
        if place != hub.pointer:
            if hub.last_pads:
                self._last_devices.pointed(place)
            hub.point(place)

    def set_virtual(self, id: str, value: bool | float | tuple[float, float]) -> None:
        """Drive an on-screen button with a bool, or an on-screen stick with (x, y)."""
        control = Virtual(id)
        if isinstance(value, tuple | list):
            x, y = value
            channels: dict[Channel, float] = {
                VirtualChannel(control, 0): _clamped(x, -1e9, 1e9),
                VirtualChannel(control, 1): _clamped(y, -1e9, 1e9),
            }
        else:
            channels = {control: float(_clamped(value, -1.0, 1.0))}
        for channel, amount in channels.items():
            if abs(amount) >= 0.5:
                self._last_devices.used_keyboard(channel)
            self._move(channel, amount)

    def move_axis(self, axis: PadAxis, value: float, pad: str) -> None:
        """A stick or trigger is now at this value."""
        if not isinstance(axis, PadAxis):
            raise TypeError(f"{brief(axis)} is not a PadAxis. Use one such as PadAxis.LEFT_STICK_X.")
        value = _clamped(value, 0.0 if axis in TRIGGER_AXES.values() else -1.0, 1.0)
        if info := self._hub.pads.connected.get(pad):
            if self._last_devices.is_push(PadChannel(info.slot, axis), value):
                info = self._hotplug.used(info)
                self._last_devices.used_pad(info.slot)
            self._hub.poll_others()
            self._move(PadChannel(info.slot, axis), value)

    def connect_pad(self, pad: str, model: str = "", *, name: str = "", rumble: Rumble | None = None) -> None:
        """A pad arrived. `rumble(strength, seconds)` is how to shake it."""
        self._hotplug.connect(pad, model, name, rumble)

    def disconnect_pad(self, pad: str) -> None:
        """A pad left. What it held is released, as an interruption."""
        self._hotplug.disconnect(pad)

    def _move(self, channel: Channel, value: float) -> None:
        if value != self._hub.values.get(channel, 0.0):
            self._hub.set(channel, value)

    def _press_other(self, control: Key | MouseButton | PadButton, pad: str | None) -> None:
        hub, channel = self._hub, self._other_channel(control, pad)
        if isinstance(control, MouseButton):
            self.scroll(0, WHEEL_SIGNS[control])
        elif isinstance(channel, Key):
            self.press(channel)
        elif isinstance(control, PadButton) and channel is not None and channel not in hub.values:
            info = self._hotplug.used(hub.pads.connected[str(pad)])
            only_joins = self._joining.takes_button(info, control)
            if not self._hotplug.twins.is_twin(info.id):
                self._last_devices.used_pad(hub.pads.connected[info.id].slot)
            if not only_joins:
                hub.poll_others(pressed_slot=info.slot)
                hub.set(PadChannel(info.slot, control), 1.0)

    def _other_channel(self, control: object, pad: str | None) -> Channel | None:
        if isinstance(control, PadButton):
            if pad is None:
                raise TypeError(f"Say which pad {control} is on: pad=, with the id given to connect_pad().")
            info = self._hub.pads.connected.get(pad)
            return PadChannel(info.slot, control) if info else None
        if not isinstance(control, Key | MouseButton):
            raise wrong_control(control)
        return EITHER_SIDE[control][0] if isinstance(control, Key) and control in EITHER_SIDE else None
