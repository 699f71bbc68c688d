"""Input: what a node has as `self.input`. It checks each question, and puts it to the part that knows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from pyglet.math import Vec2

from floptle_arcade.maps import checks, labels
from floptle_arcade.maps.bindings import AnyBinding, Cursor
from floptle_arcade.maps.entries import Action, Axis1, Axis2
from floptle_arcade.maps.input_map import Names
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.labels import Family, Labels
from floptle_arcade.maps.sources import MouseButton, PadAxis, PadButton
from floptle_arcade.players.hub import Device, Hub
from floptle_arcade.players.last_device import LastDevices
from floptle_arcade.players.settings import PromptFamily
from floptle_arcade.players.slots import PadInfo, shake
from floptle_arcade.routing.channels import PadChannel
from floptle_arcade.routing.clock import SLACK
from floptle_arcade.routing.edges import FRAME, TICK
from floptle_arcade.routing.styles import HOLD_TIME
from floptle_arcade.state.aiming import AimOrigins
from floptle_arcade.state.domain import Domain, poll_bits
from floptle_arcade.state.fighting import Fighting, Moment, MotionMatch
from floptle_arcade.state.player import NOBODY, STILL, PlayerState, ReaderScope
from floptle_arcade.state.prediction import Online, running
from floptle_arcade.state.reader import (
    ReaderContext,
    ReaderMode,
    ended_hold,
    held_secs,
    in_flight,
    is_second_tap,
    repeats,
    steps,
)

_CHOSEN = {
    PromptFamily.XBOX: Family.XBOX,
    PromptFamily.PLAYSTATION: Family.PLAYSTATION,
    PromptFamily.NINTENDO: Family.NINTENDO,
}


class _ReaderSource(Protocol):
    """What a reader asks of the Engine that made it."""

    aim_origins: AimOrigins
    hub: Hub
    last_devices: LastDevices
    names: Names
    online: Online
    tick: Domain
    player_states: list[PlayerState]

    @property
    def local(self) -> _ReaderSource: ...
    def player_state(self, player: int) -> PlayerState: ...
    def reader(self, player: int, context: ReaderContext) -> Input: ...
    def labels(self, family: Family) -> Labels: ...
    def widget_style(self) -> Any: ...


class Input:
    """One player's input, as of the pass that is running. Games do not make one: ask `InputSystem.player`."""

    __slots__ = (
        "__weakref__", "_actions", "_context", "_engine", "_fighting", "_is_predicted", "_names", "_player",
        "_player_state", "_polls", "_scope",
    )  # fmt: skip

    def __init__(self, engine: _ReaderSource, reader_scope: ReaderScope, player: int | None = None) -> None:
        self._engine = engine
        self._player_state, self._scope, self._context = reader_scope
        self._names = engine.names
        self._actions = self._names.actions
        self._fighting = Fighting(self._player_state, self._scope, self._names, engine.tick, engine.online)
        self._player = player or self._player_state.player  # under a bot, the one whose hints it shows
        self._is_predicted = self._context is ReaderMode.PREDICTED or engine.local is not engine
        self._polls = self._has_devices() and self._context is not ReaderMode.DEAF

    def player(self, number: int) -> Input:
        """The same reader for another player. From a node that a bot drives, it reads the real player."""
        return self._engine.reader(number, self._context)

    # Actions and axes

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
        """Did it go up since the previous pass?"""
        return action in self._scope.now.sample.released or self._no(action)

    def interrupted(self, action: str) -> bool:
        """Was it just released by something other than the player: lost focus, an unplugged pad, a context?"""
        return action in self._scope.now.sample.interrupted or self._no(action)

    def held_secs(self, action: str) -> float:
        """How long it has been down, counting this pass. 0 when it is up."""
        return held_secs(self._scope.now, action) if self.pressed(action) else 0.0

    def strength(self, action: str) -> float:
        """From 0 to 1: how far its trigger or stick is pulled, even short of the threshold. 1 for a button."""
        is_down, amount = self.pressed(action), self._scope.now.sample.axes.get(action)
        return amount if isinstance(amount, float) and amount > 0 and action in self._actions else float(is_down)

    def presses(self) -> list[str]:
        """The actions pressed since the previous pass, in order, repeats included."""
        return list(self._scope.now.sample.presses)

    def axis1(self, name: str) -> float:
        """The value of a 1D axis."""
        if name not in self._names.axes1:
            self._names.unknown(name, Axis1)
            return 0.0
        value = self._scope.now.sample.axes.get(name)
        return value if isinstance(value, float) else 0.0

    def axis2(self, name: str) -> Vec2:
        """The value of a 2D axis, with +Y up."""
        if name not in self._names.axes2:
            self._names.unknown(name, Axis2)
            return STILL
        value = self._scope.now.sample.axes.get(name, STILL)
        return value if isinstance(value, Vec2) else STILL

    def offset_and_velocity(self, name: str) -> tuple[Any, Any]:
        """An axis as (mouse and wheel travel, stick and keys), so `value += offset + velocity * dt` suits any device.

        Both are floats for a 1D axis, and Vec2 for a 2D one.
        """
        split = self._scope.now.sample.splits.get(name)
        return split or ((0.0, self.axis1(name)) if name in self._names.axes1 else (STILL, self.axis2(name)))

    def aim_from(self, origin: object) -> None:
        """Measure this player's `Cursor()` bindings from a node or a sprite. With None, from their area's middle."""
        if origin is None:
            self._engine.aim_origins.forget(self._player)
        else:
            self._engine.aim_origins.add(origin, self._player)

    # Raw polls

    def key(self, key: Key | MouseButton | str) -> bool:
        """Is this key or mouse button down? Raw polls ignore the map and contexts, so prefer actions."""
        return bool(poll_bits(key, self._names) & self._polled().held) and self._polls

    def key_just_pressed(self, key: Key | MouseButton | str) -> bool:
        """Did this key or mouse button go down since the previous pass? A raw poll."""
        return bool(poll_bits(key, self._names) & self._polled().pressed) and self._polls

    def key_just_released(self, key: Key | MouseButton | str) -> bool:
        """Did this key or mouse button go up since the previous pass? A raw poll."""
        return bool(poll_bits(key, self._names) & self._polled().released) and self._polls

    def pad_button(self, button: PadButton | str) -> bool:
        """Is this button down on this player's pad? A raw poll."""
        return bool(self._pad_value(checks.member(PadButton, button)))

    def pad_axis(self, axis: PadAxis | str) -> float:
        """Where this axis of this player's pad is, with no deadzone. A raw poll."""
        return self._pad_value(checks.member(PadAxis, axis))

    def any_just_pressed(self) -> bool:
        """Did a key, a mouse button or a button of this player's pad go down since the previous pass? A raw poll."""
        polled = self._polled()
        return self._polls and bool(polled.pressed or any(slot in polled.pads_pressed for slot in self._slots()))

    @property
    def wheel(self) -> float:
        """How many notches the wheel turned since the previous pass. Up is positive. A raw poll."""
        return self._polled().wheel if self._polls else 0.0

    @property
    def pointer(self) -> Vec2 | None:
        """The cursor's place, from -1 to 1 across the window. None until it has one. A raw poll."""
        place = self._polled().pointer
        return Vec2(*place) if place and self._polls else None

    @property
    def pointer_moved(self) -> bool:
        """Did the cursor move since the previous pass? A raw poll."""
        return self._polls and self._polled().pointer_moved

    # Gestures

    def tapped(self, action: str, within: float = 0.25) -> bool:
        """Was it just let go, after a hold of at most `within` seconds?"""
        limit, length = checks.seconds(within, "within") + SLACK, self.released_after(action)
        return length is not None and length <= limit

    def double_tapped(self, action: str, within: float = 0.3) -> bool:
        """Was it just pressed a second time, at most `within` seconds after the first? A third press starts anew."""
        checks.seconds(within, "within")
        return self.just_pressed(action) and is_second_tap(self._scope.now, action, within)

    def long_pressed(self, action: str, after: float | None = None) -> bool:
        """True once, in the pass in which `long_press_progress` reaches 1."""
        if self.long_press_progress(action, after) < 1:
            return False
        if self.just_pressed(action) or (after is None and self._long_progress(action)):
            return self.just_pressed(action)
        return self.held_secs(action) - self._scope.now.domain.dt + SLACK < (HOLD_TIME if after is None else after)

    def long_press_progress(self, action: str, after: float | None = None) -> float:
        """From 0 to 1 while a Long binding's control is held, or while any other holds the action for 0.4 seconds.

        With `after`, it is always the action that must be down, for so many seconds.
        """
        if after is None and (progress := self._long_progress(action)):
            return progress if self._in_flight(action) or not self.pressed(action) else 0.0
        after = HOLD_TIME if after is None else checks.seconds(after, "after")
        if not self._in_flight(action):
            return 0.0
        held = self.held_secs(action)
        return 1.0 if held + SLACK >= after else held / after

    def repeated(self, action: str, delay: float = 0.5, interval: float = 0.1) -> bool:
        """True on the press, again after `delay`, and then every `interval` seconds."""
        times = checks.seconds(delay, "delay"), checks.seconds(interval, "interval")
        if self.just_pressed(action):
            return True
        return self._in_flight(action) and repeats(self.held_secs(action), self._scope.now.domain.dt, *times)

    def repeated_direction(
        self, axis: str, delay: float = 0.5, interval: float = 0.1, *, real_time: bool = False
    ) -> Vec2:
        """`repeated` for an axis: the steps to take in each component (x alone for a 1D axis).

        Each is -1, 0 or 1, unless a key was tapped more than once in a slow frame.

        A direction already held when the axis reaches this reader gives no step. With `real_time`, frames repeat even
        while the game's clock is slowed or stopped.
        """
        times = checks.seconds(delay, "delay"), checks.seconds(interval, "interval")
        if axis not in self._names.axes1 and axis not in self._names.axes2:
            self._names.unknown(axis, Axis1, Axis2)
        return Vec2(*(steps(self._scope.now, axis, component, *times, real_time) for component in (0, 1)))

    def toggled(self, action: str) -> bool:
        """Flips with each press that this reader sees, starting from False."""
        presses = self._scope.now.presses.get(action)
        return max(0, presses.count - presses.untoggled) % 2 == 1 if presses else self._no(action)

    def reset_toggle(self, action: str) -> None:
        """Make `toggled` False. If a Toggle binding is holding the action down, it lets go, as an interruption."""
        self._no(action)
        for player_state, only in self._affected(("reset_toggle", action)):
            player_state.untoggle(action, self._scope.now.domain.index, only)
            if only != TICK:
                player_state.end_toggle(action)

    def released_after(self, action: str) -> float | None:
        """The length in seconds of the hold that the player just ended, else None."""
        return ended_hold(self._scope.now, action) if self.just_released(action) else None

    def cancel_gestures(self, name: str | None = None) -> None:
        """End this player's gestures in flight, on one action or axis or on all. The hold itself goes on."""
        if name is None or self._names.check(name):
            for player_state, only in self._affected(("cancel_gestures", name)):
                player_state.cancel_gestures(
                    self._names.entries if name is None else [name], self._scope.now.domain.index, only
                )

    # The fighter layer, which counts ticks and never frames

    def buffered(self, action: str | Sequence[str], within: int = 3, *, apart: int = 2, release: bool = False) -> bool:
        """Was it pressed (or with `release`, let go) in the last `within` ticks, and not yet consumed?

        Of a list of actions, each must have been, at most `apart` ticks from the others.
        """
        return self._fighting.buffered(action, within, apart, release, False)

    def consume(self, action: str | Sequence[str], within: int = 3, *, apart: int = 2, release: bool = False) -> bool:
        """Spend what `buffered` finds, for every reader of this player. True if it found it."""
        self._fighting.online.require_simulation("consume()")
        return self._fighting.buffered(action, within, apart, release, True)

    def press_age(self, action: str) -> int | None:
        """How many ticks ago it was last pressed, consumed or not: 0 in this tick. None if not in the history."""
        return self._fighting.press_age(action)

    def motion(self, name: str, window: int | None = None) -> bool:
        """Were the motion's directions entered within its window, or within this one?"""
        return self._fighting.find(name, window) is not None

    def best_motion(self, names: str | Sequence[str], window: int | None = None) -> MotionMatch | None:
        """Of these motions, the entered one with the most steps, and when it was. The first named wins a tie."""
        return self._fighting.best_motion(names, window)

    def consume_motion(self, *, keep_charge: bool = False) -> None:
        """Spend every direction entered before this tick. With `keep_charge`, a charge that is still held stays."""
        self._fighting.online.require_simulation("consume_motion()")
        self._fighting.consume_motion(keep_charge)

    def freeze_buffers(self, ticks: int) -> None:
        """For hit-stop: the next `ticks` ticks take input, but age no press and no motion. 0 ends a freeze."""
        self._fighting.online.require_simulation("freeze_buffers()")
        self._fighting.freeze(ticks)

    def dir(self) -> int:
        """The numpad digit of the motion axis: 6 is forward, 4 back, 2 down, 5 neutral."""
        return self._fighting.dir()

    def dir_held_ticks(self, direction: int) -> int:
        """For how many ticks running, up to now, the direction has been exactly this digit."""
        return self._fighting.dir_held_ticks(direction)

    def history(self, ticks: int = 180) -> list[Moment]:
        """The direction and the presses of each of the last ticks, consumed or not. This tick comes last."""
        return self._fighting.history(ticks)

    def set_facing(self, facing: float) -> None:
        """Face right (1) or left (-1), from the next tick on. 0 changes nothing."""
        self._fighting.online.require_simulation("set_facing()")
        if facing > 0 or facing < 0:
            self._player_state.history.facing = 1 if facing > 0 else -1
            self._player_state.turned = self._engine.tick.inbox.busy = True

    # The player's device

    @property
    def last_device(self) -> Device:
        """What this player last used on purpose. Stick drift and a nudged mouse do not count."""
        return Device.KEYBOARD if self._hides_devices() else hints_of(self).last_device

    @property
    def pad(self) -> PadInfo | None:
        """This player's pad. A lone player's is the one that they last used."""
        return self._engine.hub.pad_of(self._player) if self._has_devices() else None

    @property
    def keys(self) -> int | None:
        """Whose keys and mouse buttons in the map this player has: their own, until joining assigns them anew."""
        return self._engine.hub.key_sets.of(self._player) if self._has_devices() else None

    def rumble(self, strength: float = 1.0, seconds: float = 0.2) -> None:
        """Shake this player's pad. Does nothing without one, and a strength of 0 stops it."""
        checks.seconds(seconds, "seconds")
        hub = self._engine.local.hub
        for player_state, only in self._affected("rumble"):
            if only != TICK and player_state.player != NOBODY and (pad := hub.pad_of(player_state.player)):
                shake(pad, min(strength, 1.0) * player_state.settings.rumble if strength > 0 else 0.0, seconds)

    def hint(self, name: str, device: Device | None = None) -> str:
        """What to press for an action or axis, on the last device: "Space", "Z Q S D", "Cross". "" if unbound."""
        binding = hints_of(self).binding(name, device)
        return "" if binding is None or self._hides_devices() else self.label(binding)

    def hints(self, name: str) -> list[str]:
        """The label of each binding that this player has for an action or axis, on any device."""
        bindings = hints_of(self).bindings(name)
        return [] if self._hides_devices() else [self.label(binding) for binding in bindings]

    def label(self, binding: AnyBinding) -> str:
        """Any binding in this player's words, as `hint` would give it."""
        return (Labels() if self._hides_devices() else hints_of(self).labels).of_binding(binding)

    def _has_devices(self) -> bool:
        return self._player_state.player != NOBODY and not self._is_predicted

    def _hides_devices(self) -> bool:
        """A node of a Match may know of them while it draws."""
        engine = self._engine
        return self._is_predicted and (engine.local is engine or running.online is engine.online)

    def _affected(self, effect: object) -> list[tuple[PlayerState, int | None]]:
        """The players that a call acts on, each with the one domain that it may change there, or None for both."""
        player_state, online = self._player_state, self._engine.online
        if self._engine.local is not self._engine and running.online is not online:
            return []
        if online.is_on and (self._scope.now.domain.index == FRAME or online.in_local_tick):
            return [(player_state, FRAME)]  # no peer makes this call
        if online.is_strict and self._is_predicted and player_state.player != NOBODY:
            local = online.local_player_for(player_state.player, effect)
            if local:
                return [(player_state, TICK), (self._engine.local.player_state(local), FRAME)]
            return [(player_state, TICK)]
        return [(player_state, None)]

    def _no(self, action: str) -> bool:
        """False, for an action that exists."""
        if action not in self._actions:
            self._names.unknown(action, Action)
        return False

    def _polled(self) -> Domain:
        return self._player_state.unscoped.now.domain

    def _slots(self) -> Sequence[int]:
        return self._player_state.router.tables.slots

    def _pad_value(self, control: PadButton | PadAxis) -> float:
        values = self._polled().pad_values if self._polls else {}
        return max((values.get(PadChannel(slot, control), 0.0) for slot in self._slots()), key=abs, default=0.0)

    def _long_progress(self, action: str) -> float:
        amount = self._scope.now.sample.axes.get(action)
        return max(0.0, -amount) if isinstance(amount, float) and action in self._actions else 0.0

    def _in_flight(self, action: str) -> bool:
        return self.pressed(action) and in_flight(self._scope.now, action)


class Hints(NamedTuple):
    """Which bindings to show a player, and in whose words."""

    engine: _ReaderSource
    player_state: PlayerState

    @property
    def last_device(self) -> Device:
        state = self.player_state
        return Device.PAD if state.player in state.unscoped.now.domain.last_pads else Device.KEYBOARD

    @property
    def device(self) -> Device:
        """The one that prompts show."""
        chosen = self.player_state.settings.prompts
        if chosen is PromptFamily.AUTOMATIC:
            return self.last_device
        return Device.PAD if chosen in _CHOSEN else Device.KEYBOARD

    @property
    def family(self) -> Family:
        if chosen := _CHOSEN.get(self.player_state.settings.prompts):
            return chosen
        pad = self.engine.hub.pad_of(self.player_state.player)
        return labels.family_of(pad.model, pad.name) if pad else Family.XBOX

    @property
    def labels(self) -> Labels:
        return self.engine.labels(self.family)

    def bindings(self, name: str) -> list[AnyBinding]:
        names, key_sets = self.engine.names, self.engine.hub.key_sets
        return key_sets.served(names.entries[name], self.player_state.player) if names.check(name) else []

    def binding(self, name: str, device: Device | None = None) -> AnyBinding | None:
        """The first on that device, else the first on another. On-screen controls come last."""
        on_pad = (device or self.device) is Device.PAD
        by_cursor = name not in self.player_state.router.aim.rests and self.engine.hub.pointer is not None
        is_mixed = device is None and self.player_state.settings.prompts is PromptFamily.AUTOMATIC
        is_mixed &= by_cursor and self.engine.last_devices.mixes(self.player_state.player)

        def rank(binding: AnyBinding) -> tuple[bool, ...]:
            """A player who walks by pad and aims by mouse keeps the pad's prompts for all but their aim."""
            is_cursor = isinstance(binding, Cursor)
            elsewhere = labels.is_on_pad(binding) != on_pad
            return not (is_cursor and is_mixed), labels.is_virtual(binding), elsewhere, is_cursor != by_cursor

        return min(self.bindings(name), key=rank, default=None)


def hints_of(me: Input) -> Hints:
    engine, player = me._engine, me._player  # noqa: SLF001
    if engine.local is not engine and engine.online.local_player is not None:
        player = 1
    return Hints(engine.local, engine.local.player_states[player - 1])


def with_history_of(me: Input, simulated: Input) -> Input:
    """For a node that shows a simulated player: the fighter layer tells of their ticks."""
    me._fighting = simulated._fighting  # noqa: SLF001
    return me
