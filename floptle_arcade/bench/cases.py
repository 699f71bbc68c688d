"""The benchmark's cases. Each has our side first, the side that it is judged against second, and a goal."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import arcade

from floptle_arcade import InputMap, InputNode, InputSystem, Key, attach
from floptle_arcade.bench import sides
from floptle_arcade.bench.screen_cases import screen_cases
from floptle_arcade.bench.sides import DT, Case, Frame, Plan
from floptle_arcade.bench.switch_cases import switch_cases
from floptle_arcade.bench.tree_cases import tree_cases
from floptle_arcade.devices.attach import hook_of
from floptle_arcade.devices.display import dispatch_at_once, run_updates
from floptle_arcade.devices.recordings.recorder import Recorder
from floptle_arcade.nodes.tree.root import loop_of
from floptle_arcade.testing import Playtest


def _window() -> Any:
    window: Any = arcade.Window(320, 200, visible=False)
    dispatch_at_once(window)
    return window


def cases() -> Iterator[Case]:
    small, large, window = Plan.of(1), Plan.of(10), _window()
    for name, goal, plan, keys in (
        ("idle frame", 0.6, small, False),
        ("a key down and up each frame", 1.0, small, True),
        ("ten times the map, idle", 0.5, large, False),
        ("ten times the map, with keys", 0.5, large, True),
    ):
        others = {"floor": sides.floor(plan, keys), "naive scan": sides.naive(plan, keys)}
        yield Case(name, goal, {"ours": sides.ours(plan, keys), "peer": sides.peer(window, plan, keys), **others})
    yield _mouse(small)
    yield _keys(small)
    yield Case("idle resolves alone, ten times the map", 1.2, {"ours": _resolves(large), "small map": _resolves(small)})
    yield _nodes()
    yield from tree_cases(_window)
    yield _rollback(small)
    yield _bots()
    yield from switch_cases()
    texts = [plan.input_map().dumps() for plan in (large, small)]
    yield Case(
        "loading a map ten times the size",
        12,
        {"ours": lambda: InputMap.parse(texts[0]), "small map": lambda: InputMap.parse(texts[1])},
    )
    yield from screen_cases()


def _mouse(plan: Plan) -> Case:
    def through(window: Any, reads: Frame) -> Frame:
        sweeps = itertools.cycle([range(start, start + 17) for start in range(0, 300, 17)])

        def frame() -> None:
            for x in next(sweeps):
                window.dispatch_event("on_mouse_motion", x, 50, 1, 0)
            window.dispatch_event("on_fixed_update", DT)
            window.dispatch_event("on_update", DT)
            reads()

        return frame

    return Case("17 mouse motions through a window", 1.25, _through_windows(plan, through))


def _keys(plan: Plan) -> Case:
    symbol = getattr(arcade.key, sides.TAPPED)

    def through(window: Any, reads: Frame) -> Frame:
        def frame() -> None:
            window.dispatch_event("on_key_press", symbol, 0)
            window.dispatch_event("on_key_release", symbol, 0)
            window.dispatch_event("on_fixed_update", DT)
            window.dispatch_event("on_update", DT)
            reads()

        return frame

    return Case("a key down and up through a window", 2, _through_windows(plan, through))


def recording(folder: Path) -> Case:
    """Its goal is in microseconds more than the other side. It counts the writing that a thread does in a game."""
    symbol, plan = getattr(arcade.key, sides.TAPPED), Plan.of(1)

    def frames(record: Path | bool) -> Frame:
        window, count = _window(), itertools.count()
        attach(window, plan.input_map(), record=record)
        tap = hook_of(window).tap

        def frame() -> None:
            if (number := next(count)) % 6 == 0:
                window.dispatch_event("on_key_release" if number % 12 else "on_key_press", symbol, 0)
            run_updates(window, DT + number * 7919 % 1000 * 1e-6)
            window.dispatch_event("on_draw")
            if number % 45 == 0 and isinstance(tap, Recorder) and tap.writer:
                tap.writer.flush()

        return frame

    return Case(
        "recording, microseconds added a frame", 20, {"ours": frames(folder / "bench.rec"), "off": frames(False)}
    )


def _bots() -> Case:
    game, other = Playtest(), Playtest()
    bots = [game.add(InputNode()).drive() for _ in range(100)]

    def ours() -> None:
        for bot in bots:
            bot.tap("Jump")
        game.system.resolve_tick(DT)
        game.system.resolve_frame(DT)

    def players() -> None:
        for _ in bots:
            other.system.raw.press(Key.C)
            other.system.raw.release(Key.C)
            other.system.resolve_tick(DT)
            other.system.resolve_frame(DT)

    return Case("a tap by each of 100 bots", 1.0, {"ours": ours, "a player, 100 times": players})


def _through_windows(plan: Plan, through: Callable[[Any, Frame], Frame]) -> dict[str, Frame]:
    our_window, peer_window = _window(), _window()
    our_reads = sides.our_reads(sides.hold(attach(our_window, plan.input_map())), plan)
    manager, peer_reads = sides.peer_manager(peer_window, plan)
    peer_window.push_handlers(on_update=lambda dt: manager.update())
    return {"ours": through(our_window, our_reads), "peer": through(peer_window, peer_reads)}


def _resolves(plan: Plan) -> Frame:
    system = sides.hold(InputSystem(plan.input_map()))

    def frame() -> None:
        system.resolve_tick(DT)
        system.resolve_frame(DT)

    return frame


class _Drifter(InputNode):
    x = 0.0

    def on_fixed_update(self, delta_time: float) -> None:
        self.x += delta_time


def _nodes() -> Case:
    game = Playtest()
    nodes = [game.add(_Drifter()) for _ in range(1000)]

    loop = loop_of(game.view)

    def plain_loop() -> None:
        for node in nodes:
            node.on_fixed_update(DT)

    return Case("a pass over 1,000 nodes", 1.5, {"ours": lambda: loop.tick(DT), "plain loop": plain_loop})


def _rollback(plan: Plan) -> Case:
    system = sides.hold(InputSystem(plan.input_map(players=2)))

    def tick() -> None:
        system.raw.press(Key.E)
        system.raw.release(Key.E)
        system.resolve_tick(DT)

    return Case(
        "snapshot and restore, two players",
        3,
        {"ours": lambda: system.restore(system.snapshot()), "tick with events": tick},
    )
