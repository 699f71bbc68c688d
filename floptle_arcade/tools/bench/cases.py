"""The benchmark's cases. Each has our side first, the side that it is judged against second, and a goal."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import arcade
import attrs

from floptle_arcade import (
    Context,
    InputMap,
    InputNode,
    InputSystem,
    Key,
    attach,
)
from floptle_arcade.devices.display import run_updates
from floptle_arcade.nodes.tree.root import runner_of
from floptle_arcade.replay.recorder import Recorder
from floptle_arcade.testing import Playtest
from floptle_arcade.tools.bench import sides
from floptle_arcade.tools.bench.screen_cases import screen_cases
from floptle_arcade.tools.bench.sides import DT, Case, Frame, Workload, hidden_window
from floptle_arcade.tools.bench.tree_cases import tree_cases
from floptle_arcade.window import hook_of

_MENU = Context("menu", enabled=["Action2", "Action3", "Axis1"], player=1)


def cases() -> Iterator[Case]:
    small, large, window = Workload.of(1), Workload.of(10), hidden_window()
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
    yield from tree_cases()
    yield _rollback(small)
    yield _bots()
    yield from _switch_cases()
    texts = [plan.input_map().dumps() for plan in (large, small)]
    yield Case(
        "loading a map ten times the size",
        12,
        {"ours": lambda: InputMap.parse(texts[0]), "small map": lambda: InputMap.parse(texts[1])},
    )
    yield from screen_cases()


def _mouse(plan: Workload) -> Case:
    def through(window: Any, reads: Frame) -> Frame:
        sweeps = itertools.cycle([range(start, start + 17) for start in range(0, 300, 17)])

        def frame() -> None:
            for x in next(sweeps):
                window.dispatch_event("on_mouse_motion", x, 50, 1, 0)
            window.dispatch_event("on_fixed_update", DT)
            window.dispatch_event("on_update", DT)
            reads()

        return frame

    return Case("17 mouse motions through a window", 1.2, _through_windows(plan, through))


def _keys(plan: Workload) -> Case:
    symbol = getattr(arcade.key, sides.TAPPED)

    def through(window: Any, reads: Frame) -> Frame:
        def frame() -> None:
            window.dispatch_event("on_key_press", symbol, 0)
            window.dispatch_event("on_key_release", symbol, 0)
            window.dispatch_event("on_fixed_update", DT)
            window.dispatch_event("on_update", DT)
            reads()

        return frame

    return Case("a key down and up through a window", 1.2, _through_windows(plan, through))


def recording(folder: Path) -> Case:
    """Its goal is in microseconds more than the other side. It counts the writing that a thread does in a game."""
    symbol, plan = getattr(arcade.key, sides.TAPPED), Workload.of(1)

    def frames(record: Path | bool) -> Frame:
        window, count = hidden_window(), itertools.count()
        attach(window, plan.input_map(), record=record)
        recorder = hook_of(window).observer

        def frame() -> None:
            if (number := next(count)) % 6 == 0:
                window.dispatch_event("on_key_release" if number % 12 else "on_key_press", symbol, 0)
            run_updates(window, DT + number * 7919 % 1000 * 1e-6)
            window.dispatch_event("on_draw")
            if number % 45 == 0 and isinstance(recorder, Recorder) and recorder.writer:
                recorder.writer.flush()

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


def _through_windows(plan: Workload, through: Callable[[Any, Frame], Frame]) -> dict[str, Frame]:
    our_window, peer_window = hidden_window(), hidden_window()
    our_reads = sides.our_reads(sides.hold(attach(our_window, plan.input_map())), plan)
    manager, peer_reads = sides.peer_manager(peer_window, plan)
    peer_window.push_handlers(on_update=lambda dt: manager.update())
    return {"ours": through(our_window, our_reads), "peer": through(peer_window, peer_reads)}


def _resolves(plan: Workload) -> Frame:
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

    loop = runner_of(game.view)

    def plain_loop() -> None:
        for node in nodes:
            node.on_fixed_update(DT)

    return Case("a pass over 1,000 nodes", 1.5, {"ours": lambda: loop.tick(DT), "plain loop": plain_loop})


def _rollback(plan: Workload) -> Case:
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


def _switch_cases() -> Iterator[Case]:
    """Opening and closing a menu."""
    yield _players()
    yield _seen_before("a context that was seen before", Workload.of(1))
    yield _seen_before("the same, ten times the map", Workload.of(10))


def _players() -> Case:
    ours, one = (_visits(InputSystem(Workload.of(1).input_map(players)), [_MENU]) for players in (16, 1))
    return Case("one player's context, with 16 players", 2, {"ours": ours, "one player": one})


def _seen_before(name: str, plan: Workload) -> Case:
    """On both sides the pop goes back to tables that are known, as it does in a game."""
    strangers = [attrs.evolve(_MENU, name=f"menu {number}") for number in range(100)]  # more than are remembered
    again, first = (_visits(InputSystem(plan.input_map()), menus) for menus in ([_MENU], strangers))
    return Case(name, 0.3, {"ours": again, "first time": first})


def _visits(system: InputSystem, menus: Iterable[Context]) -> Frame:
    contexts, turns = sides.hold(system).contexts, itertools.cycle(menus)

    def visit() -> None:
        contexts.push(menu := next(turns))
        contexts.pop(menu.name, menu.player)

    return visit
