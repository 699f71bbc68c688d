"""The benchmark's cases for big trees: sprites that come and go, the cursor, and `on_input`."""

from __future__ import annotations

import itertools
import random
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import arcade

from floptle_arcade import Action, InputEvent, InputMap, InputNode, InputView, Key, PointerNode
from floptle_arcade.bench.sides import DT, Case, Frame
from floptle_arcade.devices.display import run_updates
from floptle_arcade.testing import Playtest

_WIDTH, _HEIGHT = 320, 200


def tree_cases(new_window: Callable[[], Any]) -> Iterator[Case]:
    yield _sprites(new_window)
    yield _cursor()
    yield _tap()


def _places(seed: int) -> Iterator[tuple[int, int]]:
    chance = random.Random(seed)
    while True:
        yield chance.randrange(_WIDTH), chance.randrange(_HEIGHT)


class _Mote(arcade.SpriteSolidColor):
    def __init__(self, place: tuple[int, int]) -> None:
        super().__init__(4, 4, *place)

    def update(self, delta_time: float = DT) -> None:
        self.center_x += delta_time


class _MoteNode(InputNode, _Mote):
    def on_update(self, delta_time: float) -> None:
        self.center_x += delta_time


class _PlainView(arcade.View):
    def __init__(self, window: arcade.Window) -> None:
        super().__init__(window)
        self.sprites: arcade.SpriteList[_Mote] = arcade.SpriteList()

    def on_update(self, delta_time: float) -> None:
        self.sprites.update(delta_time)

    def on_draw(self) -> None:
        self.clear()
        self.sprites.draw()


def _sprites(new_window: Callable[[], Any]) -> Case:
    def frames(view: arcade.View, kind: type[_Mote], add: Callable[[Any], object]) -> Frame:
        window, places, alive = view.window, _places(1), deque[_Mote]()

        def spawn(count: int) -> None:
            for _ in range(count):
                alive.append(kind(next(places)))
                add(alive[-1])

        def frame() -> None:
            if arcade.get_window() is not window:
                arcade.set_window(window)
                window.switch_to()
                arcade.ArcadeContext.activate(window.ctx)
            spawn(10)
            for _ in range(10):
                alive.popleft().kill()
            run_updates(window, DT)
            window.dispatch_event("on_draw")

        window.show_view(view)
        spawn(5000)
        return frame

    tree = InputView(InputMap.starter(), window=new_window())
    ours = frames(tree, _MoteNode, tree.add_child)
    plain = _PlainView(new_window())
    sides = {"ours": ours, "SpriteList": frames(plain, _Mote, plain.sprites.append)}
    return Case("5,000 sprites, ten in and out a frame", 1.5, sides)


class _Tile(PointerNode, _Mote):
    pass


def _cursor() -> Case:
    """The tiles are small, so the cursor is mostly over none, and each one has to be tried."""
    game, sprites = Playtest(), arcade.SpriteList[_Mote](lazy=True)
    for place in itertools.islice(_places(1), 1000):
        game.add(_Tile(place))
        sprites.append(_Mote(place))
    our_path, their_path = _places(2), _places(2)
    sides: dict[str, Frame] = {
        "ours": lambda: game.point_at(*next(our_path)).run(frames=1),
        "get_sprites_at_point": lambda: arcade.get_sprites_at_point(next(their_path), sprites),
    }
    return Case("a moving cursor over 1,000 nodes", 0.5, sides)


class _Jumper(InputNode):
    jumps = 0

    def on_input(self, event: InputEvent) -> None:
        if event.action == "Jump" and event.pressed:
            self.jumps += 1


def _tap() -> Case:
    """The key has one action, so each side calls each node twice."""
    game = Playtest(InputMap(actions=[Action("Jump", [Key.SPACE])]))
    nodes = [game.add(_Jumper()) for _ in range(1000)]

    def plain_loop() -> None:
        for pressed in (True, False):
            event = InputEvent("Jump", 1, pressed)
            for node in nodes:
                node.on_input(event)

    sides: dict[str, Frame] = {"ours": lambda: game.tap(Key.SPACE).run(frames=1), "plain loop": plain_loop}
    return Case("a tap with 1,000 on_input nodes", 3, sides)
