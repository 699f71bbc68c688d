"""The everyday reads of an `Input`: actions, axes and raw polls."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pyglet.math import Vec2

from floptle_arcade.domains.domain import SECOND, Domain
from floptle_arcade.domains.scope import Scope
from floptle_arcade.domains.seat import STILL, Seat
from floptle_arcade.errors import suggest
from floptle_arcade.maps.entries import Action, Axis1, Axis2
from floptle_arcade.maps.keys import BY_SHORT_NAME, BY_SPELLING, EITHER_SIDE, Key
from floptle_arcade.maps.sources import MouseButton
from floptle_arcade.maps.text import wrong_control
from floptle_arcade.routing.hub import POLL_BITS

if TYPE_CHECKING:
    from floptle_arcade.system import InputSystem

_POLL_NAMES: dict[str, Key | MouseButton] = {**BY_SHORT_NAME, **BY_SPELLING}
_POLL_NAMES |= {f"mouse:{button.value.lower()}": button for button in MouseButton}


class Reads:
    __slots__ = ("__weakref__", "_actions", "_names", "_polls", "_scope", "_seat", "_system")

    def __init__(self, system: InputSystem, seat: Seat, scope: Scope, polls: bool = True) -> None:
        self._system = system
        self._names = system._names
        self._actions = system._names.actions
        self._seat = seat
        self._scope = scope
        self._polls = polls

    def pressed(self, action: str) -> bool:
        """Is the action down?"""
        if action in self._scope.now.sample.held:
            return True
        if action not in self._actions:
            self._names.unknown(action, Action)
        return False

    def just_pressed(self, action: str) -> bool:
        """Did it go down since the previous pass? A quick tap counts, though it is already up again."""
        return action in self._scope.now.sample.presses or self._no(action)

    def just_released(self, action: str) -> bool:
        return action in self._scope.now.sample.released or self._no(action)

    def interrupted(self, action: str) -> bool:
        """Was it just released by something other than the player: lost focus, an unplugged pad, a context?"""
        return action in self._scope.now.sample.interrupted or self._no(action)

    def held_secs(self, action: str) -> float:
        """How long it has been down, counting this pass. 0 when it is up."""
        state = self._scope.now
        return (state.domain.now - state.presses[action].starts[-1]) / SECOND if self.pressed(action) else 0.0

    def presses(self) -> list[str]:
        """The actions pressed since the previous pass, in order, repeats included."""
        return list(self._scope.now.sample.presses)

    def axis1(self, name: str) -> float:
        if name not in self._names.axes1:
            self._names.unknown(name, Axis1)
            return 0.0
        value = self._scope.now.sample.axes.get(name)
        return value if isinstance(value, float) else 0.0

    def axis2(self, name: str) -> Vec2:
        if name not in self._names.axes2:
            self._names.unknown(name, Axis2)
            return STILL
        value = self._scope.now.sample.axes.get(name)
        return value if isinstance(value, Vec2) else STILL

    def offset_and_velocity(self, name: str) -> tuple[Any, Any]:
        """An axis as (mouse and wheel travel, stick and keys), so `value += offset + velocity * dt` suits any device.

        Both are floats for a 1D axis, and Vec2 for a 2D one.
        """
        split = self._scope.now.sample.splits.get(name)
        return split or ((0.0, self.axis1(name)) if name in self._names.axes1 else (STILL, self.axis2(name)))

    def key(self, key: Key | MouseButton | str) -> bool:
        """Is this key or mouse button down? Raw polls ignore the map and contexts, so prefer actions."""
        return bool(self._poll_bits(key) & self._polled().held)

    def key_just_pressed(self, key: Key | MouseButton | str) -> bool:
        return bool(self._poll_bits(key) & self._polled().pressed)

    def key_just_released(self, key: Key | MouseButton | str) -> bool:
        return bool(self._poll_bits(key) & self._polled().released)

    @property
    def pointer(self) -> Vec2 | None:
        """The cursor's place, from -1 to 1 across the window. None until it has one. A raw poll."""
        place = self._polled().pointer
        return Vec2(*place) if place and self._polls else None

    @property
    def pointer_moved(self) -> bool:
        return self._polls and self._polled().pointer_moved

    def _no(self, action: str) -> bool:
        """False, for an action that exists."""
        if action not in self._actions:
            self._names.unknown(action, Action)
        return False

    def _polled(self) -> Domain:
        return self._seat.unscoped.now.domain

    def _poll_bits(self, key: Key | MouseButton | str) -> int:
        if isinstance(key, str):
            if key.lower() not in _POLL_NAMES:
                self._names.complain(key, f"There is no key called {key!r}.{suggest(key, _POLL_NAMES)}")
                return 0
            key = _POLL_NAMES[key.lower()]
        if not isinstance(key, Key | MouseButton):
            raise wrong_control(key)
        sides = EITHER_SIDE.get(key, (key,)) if isinstance(key, Key) else (key,)
        return sum(POLL_BITS.get(side, 0) for side in sides) if self._polls else 0
