"""Links from one pyglet Controller or Joystick to the intake."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Collection, Sequence
from typing import Any

from floptle_arcade.intake.events import Event, PadEdge, PadMove
from floptle_arcade.maps.sources import LEFT_STICK, RIGHT_STICK, TRIGGER_AXES, PadAxis, PadButton
from floptle_arcade.routing.lines import AT_REST

_BUTTONS = {
    "a": PadButton.SOUTH, "b": PadButton.EAST, "x": PadButton.WEST, "y": PadButton.NORTH,
    "leftshoulder": PadButton.LEFT_BUMPER, "rightshoulder": PadButton.RIGHT_BUMPER,
    "lefttrigger": PadButton.LEFT_TRIGGER, "righttrigger": PadButton.RIGHT_TRIGGER,
    "back": PadButton.SELECT, "start": PadButton.START,
    "leftstick": PadButton.LEFT_STICK, "rightstick": PadButton.RIGHT_STICK, "guide": PadButton.MODE,
    "leftthumb": PadButton.LEFT_STICK, "rightthumb": PadButton.RIGHT_STICK,  # pyglet 3
}  # fmt: skip
_JOYSTICK_BUTTONS = list(dict.fromkeys(_BUTTONS.values()))
_JOYSTICK_AXES = {
    "x": (PadAxis.LEFT_STICK_X, 1), "y": (PadAxis.LEFT_STICK_Y, -1),
    "rx": (PadAxis.RIGHT_STICK_X, 1), "ry": (PadAxis.RIGHT_STICK_Y, -1),
}  # fmt: skip
_STICKS = {"leftstick": LEFT_STICK, "rightstick": RIGHT_STICK}
_TRIGGERS = ("lefttrigger", "righttrigger")


class PadLink:
    """Keeps the pad's true state, so that nothing held while muted becomes a press afterwards."""

    def __init__(self, source: Any, pad_id: str, put: Callable[[Event], None], relayed: Collection[str] = ()) -> None:
        self.source = source
        self.id = pad_id
        self._put = put
        self._muted = False
        self._down: set[PadButton] = set()
        self._sticks: dict[PadAxis, float] = {}
        self._pulls: dict[PadButton, float] = {}
        self._stale_pulls: set[PadButton] = set()
        self._taken = False
        self._handlers = self._make_handlers()
        self._relayed = {name: self._handlers.pop(name) for name in relayed if name in self._handlers}
        source.push_handlers(**self._handlers)

    def unlink(self) -> None:
        self.source.remove_handlers(**self._handlers)

    def relay(self, event_type: str, args: Sequence[object], taken: bool) -> None:
        """An event that came by way of the window. If a widget took it, it can release but not press."""
        if event_type in self._relayed:
            self._taken = taken
            self._relayed[event_type](*args)
            self._taken = False

    def mute(self, muted: bool) -> None:
        if self._muted and not muted:
            self._stale_pulls = {trigger for trigger, pull in self._pulls.items() if pull > AT_REST}
            for axis, value in self._sticks.items():
                self._put(PadMove(self.id, axis, value))
        self._muted = muted

    def rumble(self, strength: float, seconds: float) -> None:
        """A joystick has no motors."""

    def _make_handlers(self) -> dict[str, Callable[..., None]]:
        raise NotImplementedError

    def _button(self, button: PadButton, down: bool) -> None:
        if button in TRIGGER_AXES:
            self._trigger(button, float(down))
        else:
            self._edge(button, down)

    def _edge(self, button: PadButton, down: bool) -> None:
        if not down:
            self._down.discard(button)
            self._put(PadEdge(self.id, button, False))
        elif button not in self._down:
            self._down.add(button)
            if not (self._muted or self._taken or button in self._stale_pulls):
                self._put(PadEdge(self.id, button, True))

    def _trigger(self, trigger: PadButton, pull: float) -> None:
        """Whichever kind the pad has, feed both the axis and the button."""
        self._pulls[trigger] = pull
        if pull <= AT_REST:
            self._stale_pulls.discard(trigger)
        elif self._taken:
            self._stale_pulls.add(trigger)
        if not self._muted and trigger not in self._stale_pulls:
            self._put(PadMove(self.id, TRIGGER_AXES[trigger], pull))
        self._edge(trigger, pull >= (0.4 if trigger in self._down else 0.5))

    def _stick(self, axis: PadAxis, value: float) -> None:
        self._sticks[axis] = value
        if not self._muted:
            self._put(PadMove(self.id, axis, value))

    def _dpad(self, x: float, y: float) -> None:
        ways = {PadButton.DPAD_LEFT: -x, PadButton.DPAD_RIGHT: x, PadButton.DPAD_DOWN: -y, PadButton.DPAD_UP: y}
        for button in sorted(ways, key=ways.__getitem__):  # releases first
            self._edge(button, ways[button] > 0.5)


class ControllerLink(PadLink):
    def rumble(self, strength: float, seconds: float) -> None:
        with contextlib.suppress(OSError, AssertionError):  # unplugged a moment ago
            if strength and seconds and not self._muted:
                self.source.rumble_play_strong(strength, seconds)
                self.source.rumble_play_weak(strength, seconds)
            else:
                self.source.rumble_stop_strong()
                self.source.rumble_stop_weak()

    def _make_handlers(self) -> dict[str, Callable[..., None]]:
        handlers: dict[str, Callable[..., None]] = {
            "on_button_press": self._on_press,
            "on_button_release": self._on_release,
            "on_dpad_motion": self._on_dpad,
        }
        if "on_stick_motion" in self.source.event_types:
            return handlers | {"on_stick_motion": self._on_stick, "on_trigger_motion": self._on_trigger}
        named = {**dict.fromkeys(_STICKS, self._on_stick), **dict.fromkeys(_TRIGGERS, self._on_trigger)}
        return handlers | {f"on_{name}_motion": functools.partial(_with_name, on, name) for name, on in named.items()}

    def _on_press(self, _: object, name: str) -> None:
        if name in _BUTTONS:
            self._button(_BUTTONS[name], True)

    def _on_release(self, _: object, name: str) -> None:
        if name in _BUTTONS:
            self._button(_BUTTONS[name], False)

    def _on_dpad(self, _: object, vector: Any) -> None:
        self._dpad(*vector)

    def _on_stick(self, _: object, name: str, vector: Any) -> None:
        for axis, value in zip(_STICKS[name], vector, strict=True):
            self._stick(axis, value)

    def _on_trigger(self, controller: Any, name: str, value: float) -> None:
        """pyglet divides by the axis's range but does not shift it, and ignores a mapping's signs."""
        mapping = getattr(controller, "_mapping", {})
        relation: Any = mapping.get(name)
        axes = getattr(controller, "_axis_controls", None) or getattr(controller, "absolute_axis_controls", None)
        if getattr(relation, "control_type", None) != "axis" or not axes:
            self._trigger(_BUTTONS[name], value)
            return
        control = axes[relation.index]
        pull = value - control.min / (control.max - control.min)
        for each in _TRIGGERS:  # the two may be halves of one axis
            other = mapping.get(each)
            if other and (other.control_type, other.index) == ("axis", relation.index):
                signed = {"POSITIVE": 2 * pull - 1, "NEGATIVE": 1 - 2 * pull, "INVERTED": 1 - pull}
                self._trigger(_BUTTONS[each], max(0.0, signed.get(other.sign.name, pull)))


class JoystickLink(PadLink):
    """A stick with no mapping gets a default layout. A throttle is left out: it rests anywhere."""

    def _make_handlers(self) -> dict[str, Callable[..., None]]:
        return {
            "on_joybutton_press": functools.partial(self._on_button, True),
            "on_joybutton_release": functools.partial(self._on_button, False),
            "on_joyaxis_motion": self._on_axis,
            "on_joyhat_motion": self._on_hat,
        }

    def _on_button(self, down: bool, _: object, index: int) -> None:
        if index < len(_JOYSTICK_BUTTONS):
            self._button(_JOYSTICK_BUTTONS[index], down)

    def _on_axis(self, joystick: Any, name: str, value: float) -> None:
        if name in ("hat_x", "hat_y"):
            self._dpad(joystick.hat_x, joystick.hat_y)
        elif name in _JOYSTICK_AXES or (name == "rz" and joystick.rx_control is None):  # a flight stick's twist
            axis, sign = _JOYSTICK_AXES.get(name, _JOYSTICK_AXES["rx"])
            self._stick(axis, value * sign)

    def _on_hat(self, _: object, x: float, y: float) -> None:
        self._dpad(x, y)


def _with_name(handler: Callable[..., None], name: str, controller: object, value: object) -> None:
    handler(controller, name, value)
