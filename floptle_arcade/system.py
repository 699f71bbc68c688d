"""InputSystem: a map brought to life. It has no clock, no window and no global state."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from floptle_arcade.errors import brief
from floptle_arcade.maps.bindings import AnyBinding, Binding, Press
from floptle_arcade.maps.entries import served
from floptle_arcade.maps.input_map import InputMap, entry_named
from floptle_arcade.maps.keys import Key
from floptle_arcade.maps.text import SourceLike
from floptle_arcade.netplay.ticks import Ticks
from floptle_arcade.netplay.wire import NetInput
from floptle_arcade.players.raw import RawInput
from floptle_arcade.players.settings import PlayerSettings
from floptle_arcade.players.slots import PadEvent, PadInfo
from floptle_arcade.rebinding.capture import BindFilter
from floptle_arcade.rebinding.conflicts import Conflict, OnConflict
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.rebinding.rebinder import Rebinder
from floptle_arcade.routing.contexts import Context, ContextStack
from floptle_arcade.state.engine import Engine
from floptle_arcade.state.input import Input
from floptle_arcade.state.simulated import SimulatedEngine

if TYPE_CHECKING:
    from floptle_arcade.rebinding.profiles import Profiles


class InputSystem:
    """Write events to `raw`, resolve each tick and frame, and read through `player()`.

    With `strict=False`, an unknown name is logged once and reads neutral, instead of raising.
    """

    raw: RawInput
    """Where events are written, as by a device."""
    contexts: ContextStack
    """The stack, for code that has no node to hold a context."""
    profiles: Profiles | None
    """A game's window has one, or make a `Profiles` for this system. Rebinds are then saved as they are made."""
    checksum: Callable[[], object] | None
    """Assign a function that gives the game's state. A replay then names the first tick at which it differs."""

    def __init__(self, input_map: InputMap, strict: bool = True) -> None:
        self._run_on(Engine(input_map, strict))

    def _run_on(self, engine: Engine) -> None:
        self._engine = engine
        self._rebinder = Rebinder(self._engine, self._save_profile)
        self._ticks = Ticks(self._engine)
        self.raw, self.contexts = engine.raw, engine.contexts
        self.profiles = self.checksum = None

    @property
    def map(self) -> InputMap:
        """Assign to swap the map while the game runs. Only what lost its binding is released.

        An assigned map is not the player's change, and is never saved. Assign the usual one to give theirs back.
        """
        return self._engine.map

    @map.setter
    def map(self, input_map: InputMap) -> None:
        self._rebinder.assign(input_map)

    @property
    def defaults(self) -> InputMap:
        """The map without the player's rebinds. Assign to change the map and keep those."""
        return self._rebinder.defaults

    @defaults.setter
    def defaults(self, input_map: InputMap) -> None:
        self._rebinder.use_defaults(input_map)

    @property
    def translate(self) -> Callable[[str], str]:
        """Assign a function from English to the player's language, such as gettext's. Our screens and labels use it."""
        return self._engine.gettext.translate

    @translate.setter
    def translate(self, translate: Callable[[str], str]) -> None:
        if not callable(translate):
            raise TypeError(f"translate must be a function, such as translation.gettext, not {brief(translate)}.")
        self._engine.gettext.translate = translate

    def player(self, number: int = 1, context: str | Context | None = None) -> Input:
        """A player's reader. With a context, it sees only what that context may. It stays valid for good."""
        if not isinstance(context, str | Context | None):
            raise TypeError(f"context must be a Context or its name, not {brief(context)}.")
        return self._engine.reader(number, context.name if isinstance(context, Context) else context)

    def set_enabled(self, name: str, enabled: bool, player: int | None = None) -> None:
        """Turn an action or axis off or on, for one player or for all."""
        self._engine.set_enabled(name, enabled, player)

    def trigger(self, action: str, player: int = 1) -> None:
        """Tap an action from code. Contexts apply, and an action that is already down is not pressed again."""
        self._engine.trigger(action, player)

    def resolve_frame(self, dt: float, real_dt: float | None = None) -> None:
        """Begin a frame pass. Pass `real_dt` too if `dt` comes from a clock that the game can slow or stop."""
        self._engine.resolve_frame(dt, real_dt)

    def resolve_tick(self, dt: float) -> None:
        """Begin a fixed tick: `sample_tick`, then `apply_tick`."""
        self._engine.resolve_tick(dt)

    def save_recording(self, path: str | os.PathLike[str]) -> None:
        """Write what has been recorded so far to this file, and go on recording. In a replay it does nothing."""
        if not self._engine.host.save_recording(Path(path)):
            raise RuntimeError("Nothing is being recorded. Give record=True to the window's first InputView.")

    # Pads

    @property
    def pads(self) -> list[PadInfo]:
        """The connected pads, by slot."""
        return self._engine.hub.pads.by_slot()

    def pad_events(self) -> list[PadEvent]:
        """The pads that took or left a slot between the last two frames."""
        return list(self._engine.pad_events)

    def start_joining(self, *, keyboard: bool = False) -> None:
        """Free every pad. Each then takes the lowest free player's slot when one of its buttons is pressed.

        With `keyboard`, so does each player's set of keys. Without it, every player has their own set.
        """
        self._engine.joining.start(keyboard)

    def stop_joining(self) -> None:
        """Players keep the devices that they have, and new pads take a slot when they are plugged in."""
        self._engine.joining.stop()

    def assign_pad(self, pad: PadInfo, player: int | None) -> None:
        """Give one of `pads` to a player, or with None to nobody. The pad that they had takes its place."""
        engine = self._engine
        if not isinstance(pad, PadInfo):
            raise TypeError(f"assign_pad() takes a PadInfo, such as system.pads[0], not {brief(pad)}.")
        if pad.id not in engine.hub.pads.connected:
            raise ValueError(f"The pad {brief(pad.name or pad.id)} is not connected. Take one from system.pads.")
        engine.joining.assign_pad(engine.hub.pads.connected[pad.id], None if player is None else self._checked(player))

    def assign_keys(self, keys: int, player: int | None) -> None:
        """Give the keys and mouse buttons that the map has for player `keys` to this player, as `assign_pad` does."""
        self._engine.joining.assign_keys(self._checked(keys), None if player is None else self._checked(player))

    def swap_devices(self, first: int, second: int) -> None:
        """These two players exchange their pads and their keys."""
        self._engine.joining.swap(self._checked(first), self._checked(second))

    # Rebinding

    def bindings(self, name: str, player: int = 1) -> list[AnyBinding]:
        """The bindings of an action or axis that serve a player. A `slot` is a place in this list."""
        return served(entry_named(self.map, name), self._checked(player))

    def start_rebind(
        self,
        name: str,
        slot: int = 0,
        filter: BindFilter = BindFilter.ANY_BUTTON,
        player: int = 1,
        part: str | None = None,
        timeout: float | None = 5.0,
        cancel_on: Iterable[SourceLike] = (Key.ESCAPE,),
        *,
        chord: bool = False,
    ) -> None:
        """Wait for the player to press a control. Until they do, every name reads neutral.

        `slot` counts the entry's bindings that serve the player; one past the end adds a binding. For an axis,
        `part` names one of its keys, and without it a whole stick, trigger or the wheel is bound.
        With `chord`, or in place of a pad chord, the first pad button is held for a second one.
        """
        self._rebinder.start(Place(name, slot, part, player), filter, timeout, cancel_on, chord)

    @property
    def rebinding(self) -> bool:
        """True from `start_rebind` until it is confirmed, cancelled or timed out."""
        return self._rebinder.in_progress

    @property
    def rebind_seconds_left(self) -> float:
        """For a countdown. 0 unless a press is awaited."""
        return self._rebinder.seconds_left

    def pending_rebind(self) -> Binding | None:
        """What the player pressed, once they have."""
        return self._rebinder.pending

    def rebind_conflicts(self, contexts: Iterable[Context] = ()) -> list[Conflict]:
        """The bindings that share the pending one's control, among the names that can be live with it.

        The contexts on the stack are known, and "menu" and "dialogue" once they have been. Pass any others.
        A name that a screen's context lists beside the menu's, such as Pause, counts in the world too.
        """
        return self._rebinder.conflicts(contexts)

    def confirm_rebind(
        self,
        on_conflict: OnConflict = OnConflict.KEEP_BOTH,
        contexts: Iterable[Context] = (),
        *,
        keep_menus: bool = False,
    ) -> bool:
        """Put the pending binding into the map. False, and nothing happens, if none is pending.

        With `keep_menus`, a change that would lock a player out of the menus raises `LockoutError` instead.
        """
        return self._rebinder.confirm(on_conflict, contexts, keep_menus)

    def cancel_rebind(self) -> None:
        """End a rebind, and leave the map as it was."""
        self._rebinder.cancel()

    def set_binding(self, name: str, slot: int, binding: AnyBinding, player: int = 1) -> None:
        """Put a binding in one of a player's slots, such as their stick with a new deadzone, as a rebind."""
        self._rebinder.put(Place(name, slot, None, player), binding)

    def set_smoothing(self, name: str, seconds: float) -> None:
        """Change an axis's smoothing, for every player. It counts as a rebind."""
        self._rebinder.smooth(name, seconds)

    def set_press(self, action: str, press: Press, player: int = 1) -> None:
        """Give all of a player's bindings for an action this press style, as a rebind."""
        self._rebinder.style(action, press, player)

    def settings(self, player: int = 1) -> PlayerSettings:
        """A player's rumble strength, family of prompts, hold time and turbo rate."""
        return self._engine.player_state(player).settings

    def set_settings(self, settings: PlayerSettings, player: int = 1) -> None:
        """Change them. They are saved with the profile."""
        self._rebinder.choose(settings, player)

    def clear_binding(
        self, name: str, slot: int = 0, player: int = 1, part: str | None = None, *, keep_menus: bool = False
    ) -> None:
        """Remove one of a player's bindings, or one key of an axis's set. `keep_menus` is as for `confirm_rebind`."""
        self._rebinder.clear(Place(name, slot, part, player), keep_menus)

    def reset_bindings(self, name: str | None = None, player: int | None = None, *, keep_menus: bool = False) -> None:
        """Go back to the defaults: for one entry or all, and for one player or all."""
        self._rebinder.reset(name, player, keep_menus)

    def _save_profile(self) -> None:
        if self.profiles:
            self.profiles._save_or_report()  # noqa: SLF001

    # Netplay

    def sample_tick(self, dt: float) -> list[NetInput]:
        """Empty the tick's buffer into a NetInput for each player. No reader sees anything change."""
        return self._ticks.sample(dt)

    def defer_tick(self) -> None:
        """Hand back what `sample_tick` just gave, unused. Its presses come again in the next sample."""
        self._ticks.defer()

    def apply_tick(self, dt: float, inputs: Sequence[NetInput]) -> None:
        """Begin a fixed tick with these inputs, one for each player, wherever they came from."""
        self._ticks.apply(dt, inputs)

    def snapshot(self) -> object:
        """What `apply_tick` and the fighter calls change. Not the devices, the contexts or the frame domain."""
        return self._ticks.snapshot()

    def restore(self, saved: object) -> None:
        """Go back to a snapshot, any number of times."""
        self._ticks.restore(saved)

    def _checked(self, player: int) -> int:
        return self._engine.player_state(player).player


class Parts(NamedTuple):
    engine: Engine
    rebinder: Rebinder
    ticks: Ticks


def simulated_system(local: InputSystem) -> InputSystem:
    """A Match's own, beside the one that has the devices."""
    system = InputSystem.__new__(InputSystem)
    system._run_on(SimulatedEngine(local._engine))  # noqa: SLF001
    return system


def parts_of(system: InputSystem) -> Parts:
    """The way in for the layers above. It is not a method, because games must not come to rely on it."""
    return Parts(system._engine, system._rebinder, system._ticks)  # noqa: SLF001
