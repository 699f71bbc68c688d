"""Four ways to get one frame of input from the same map: ours, arcade's, a hand-written floor and a naive scan."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any, NamedTuple

import arcade

from floptle_arcade import Action, Axis2, InputMap, InputSystem, Key, Keys2
from floptle_arcade.devices.display import dispatch_at_once

DT = 1 / 60
Frame = Callable[[], object]

_AXIS_KEYS = (("W", "S", "A", "D"), ("UP", "DOWN", "LEFT", "RIGHT"))
_ACTION_KEYS = [*"BCEFGHIJKLMNOPQRTUVXYZ", *(f"F{number}" for number in range(1, 11))]
_SPARE_KEYS = ("HOME", "END", "INSERT", "DELETE", "TAB", "SPACE", "COMMA", "PERIOD")
HELD = ("B", "D")  # an action and a direction
TAPPED = "E"


class Case(NamedTuple):
    name: str
    goal: float
    sides: dict[str, Frame]


class Workload(NamedTuple):
    """A map, in key names that both libraries know."""

    actions: dict[str, tuple[str, ...]]
    axes: dict[str, tuple[str, ...]]

    @classmethod
    def of(cls, times: int) -> Workload:
        """16 actions of two keys each and two 2D axes, so many times. The extra names share keys that stay up."""
        actions = {
            f"Action{index}": tuple(_ACTION_KEYS[2 * index : 2 * index + 2])
            or (_SPARE_KEYS[index % 4], _SPARE_KEYS[4 + index % 4])
            for index in range(16 * times)
        }
        return cls(
            actions, {f"Axis{index}": _AXIS_KEYS[index] if index < 2 else _SPARE_KEYS[:4] for index in range(2 * times)}
        )

    def input_map(self, players: int = 1) -> InputMap:
        return InputMap(
            actions=[Action(name, map(_our_key, keys)) for name, keys in self.actions.items()],
            axes2=[Axis2(name, [Keys2(*[_our_key(key) for key in keys])]) for name, keys in self.axes.items()],  # type: ignore[arg-type]
            players=players,
        )


def hidden_window() -> Any:
    window: Any = arcade.Window(320, 200, visible=False)
    dispatch_at_once(window)
    return window


def _our_key(name: str) -> Key:
    return Key[name] if name in Key.__members__ else Key[f"ARROW_{name}"]


def hold(system: InputSystem) -> InputSystem:
    for name in HELD:
        system.raw.press(_our_key(name))
    return system


def our_reads(system: InputSystem, plan: Workload) -> Frame:
    me, actions, axes = system.player(1), list(plan.actions), list(plan.axes)

    def reads() -> None:
        for name in actions:
            me.pressed(name)
        for name in axes:
            me.axis2(name)

    return reads


def ours(plan: Workload, keys: bool) -> Frame:
    system = hold(InputSystem(plan.input_map()))
    raw, key, reads = system.raw, _our_key(TAPPED), our_reads(system, plan)

    def frame() -> None:
        if keys:
            raw.press(key)
            raw.release(key)
        system.resolve_tick(DT)
        system.resolve_frame(DT)
        reads()

    return frame


def peer_manager(window: Any, plan: Workload) -> tuple[Any, Frame]:
    """arcade's InputManager with the held set that its user must add, and a read of every name."""

    future = importlib.import_module("arcade.future.input" if arcade.__version__.startswith("3.") else "arcade.input")
    symbols, pressed, held = future.Keys, future.ActionState.PRESSED, set[str]()
    arcade.set_window(window)
    manager = future.InputManager(
        action_handlers=lambda name, state: (held.add if state is pressed else held.discard)(name)
    )
    for name, keys in plan.actions.items():
        manager.new_action(name)
        for key in keys:
            manager.add_action_input(name, symbols[key])
    halves: dict[str, tuple[str, str]] = {}
    for name, (up, down, left, right) in plan.axes.items():  # it has only 1D axes
        halves |= {f"{name}X": (right, left), f"{name}Y": (up, down)}
    for name, (plus, minus) in halves.items():
        manager.new_axis(name)
        manager.add_axis_input(name, symbols[plus], 1.0)
        manager.add_axis_input(name, symbols[minus], -1.0)
    for key in HELD:
        window.keyboard.on_key_press(symbols[key].value, 0)
        manager.on_key_press(symbols[key].value, 0)
    actions, axes = list(plan.actions), list(halves)

    def reads() -> None:
        for name in actions:
            name in held  # noqa: B015
        for name in axes:
            manager.axis(name)

    return manager, reads


def peer(window: Any, plan: Workload, keys: bool) -> Frame:
    manager, reads = peer_manager(window, plan)
    window.remove_handlers(
        manager.on_key_press, manager.on_key_release, manager.on_mouse_press, manager.on_mouse_release
    )
    symbol, keyboard = getattr(arcade.key, TAPPED), window.keyboard

    def frame() -> None:
        if keys:
            keyboard.on_key_press(symbol, 0)  # the manager's axes read this
            manager.on_key_press(symbol, 0)
            keyboard.on_key_release(symbol, 0)
            manager.on_key_release(symbol, 0)
        manager.update()
        reads()

    return frame


def floor(plan: Workload, keys: bool) -> Frame:
    """What a game with no library writes: a set of keys, and no edges."""
    down, actions, axes = set(HELD), list(plan.actions.values()), list(plan.axes.values())

    def frame() -> None:
        if keys:
            down.add(TAPPED)
            down.discard(TAPPED)
        for first, second in actions:
            _ = first in down or second in down
        for up, back, left, right in axes:
            _vector = ((right in down) - (left in down), (up in down) - (back in down))

    return frame


def naive(plan: Workload, keys: bool) -> Frame:
    """Scans every binding in both passes, and finds edges by comparing."""
    down, passes = set(HELD), [dict[str, Any](), dict[str, Any]()]

    def frame() -> None:
        if keys:
            down.add(TAPPED)
            down.discard(TAPPED)
        for state in passes:
            for name, bound in plan.actions.items():
                now = any(key in down for key in bound)
                state[name] = (now, now != state.get(name, (False,))[0])
            for name, (up, back, left, right) in plan.axes.items():
                state[name] = ((right in down) - (left in down), (up in down) - (back in down))
        for name in state:
            state[name]

    return frame
