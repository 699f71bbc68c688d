"""The benchmark's cases of many nodes. Their sprites are off the screen, or drawing them would hide our share."""

from __future__ import annotations

import itertools
import math
import operator
import random
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

import arcade

from floptle_arcade import Action, InputEvent, InputMap, InputNode, InputView, Key, PointerNode
from floptle_arcade.devices.display import run_updates
from floptle_arcade.testing import Playtest
from floptle_arcade.tools.bench.sides import DT, Case, Frame, hidden_window

_WIDTH, _HEIGHT = 320, 200


def tree_cases() -> Iterator[Case]:
    yield _sprites()
    yield _carried()
    yield _y_sorted()
    yield _groups()
    yield _cursor()
    yield _tap()


def _places(seed: int, left: int = 0) -> Iterator[tuple[int, int]]:
    chance = random.Random(seed)
    while True:
        yield left + chance.randrange(_WIDTH), chance.randrange(_HEIGHT)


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
        self.moving: list[_Mote] = []  # if not all of them are
        self.sorts = False

    def on_update(self, delta_time: float) -> None:
        for sprite in self.moving:
            sprite.update(delta_time)
        if not self.moving:
            self.sprites.update(delta_time)

    def on_draw(self) -> None:
        self.clear()
        if self.sorts:
            self.sprites.sort(key=operator.attrgetter("bottom"), reverse=True)
        self.sprites.draw()


def _views() -> tuple[InputView, _PlainView]:
    """Each is made while its own window is the current one."""
    return InputView(InputMap.starter(), window=hidden_window()), _PlainView(hidden_window())


def _frames(view: arcade.View, before: Frame = lambda: None) -> Frame:
    window = view.window

    def frame() -> None:
        if arcade.get_window() is not window:
            arcade.set_window(window)
            window.switch_to()
            arcade.ArcadeContext.activate(window.ctx)
        before()
        run_updates(window, DT)
        window.dispatch_event("on_draw")

    window.show_view(view)
    return frame


def _off_screen(count: int | None) -> Iterator[tuple[int, int]]:
    return itertools.islice(_places(1, left=2 * _WIDTH), count)


def _sprites() -> Case:
    def churn(kind: type[_Mote], add: Callable[[Any], object]) -> Frame:
        places, alive = _off_screen(None), deque[_Mote]()

        def spawn(count: int) -> None:
            for _ in range(count):
                alive.append(kind(next(places)))
                add(alive[-1])

        def ten_in_and_out() -> None:
            spawn(10)
            for _ in range(10):
                alive.popleft().kill()

        spawn(5000)
        return ten_in_and_out

    tree, plain = _views()
    sides = {
        "ours": _frames(tree, churn(_MoteNode, tree.add_child)),
        "SpriteList": _frames(plain, churn(_Mote, plain.sprites.append)),
    }
    return Case("5,000 sprites, ten in and out a frame", 1.5, sides)


class _Ship(InputNode, _Mote):
    def on_update(self, delta_time: float) -> None:
        self.center_x += delta_time
        self.angle += 1


class _Turret(InputNode, _Mote):
    local_position, local_angle = (40, 10), 30


class _PlainShip(_Mote):
    turret: _Mote

    def update(self, delta_time: float = DT) -> None:
        self.center_x += delta_time
        self.angle += 1
        (x, y), (scale_x, scale_y), angle = self.position, self.scale, self.angle
        sin, cos, across, up = math.sin(math.radians(angle)), math.cos(math.radians(angle)), 40 * scale_x, 10 * scale_y
        self.turret.position = x + across * cos + up * sin, y - across * sin + up * cos
        self.turret.angle = angle + 30


def _carried() -> Case:
    """Each has a parent of its own, so no sum serves twice."""
    tree, plain = _views()
    for place in _off_screen(1000):
        tree.add_child(_Ship(place)).add_child(_Turret(place))
        ship = _PlainShip(place)
        ship.turret = _Mote(place)
        plain.moving.append(ship)
        plain.sprites.extend([ship, ship.turret])
    return Case("1,000 moving carried children", 1.5, {"ours": _frames(tree), "by hand": _frames(plain)})


class _Passer(_Mote):
    """They pass each other, so the order changes in every frame."""

    def update(self, delta_time: float = DT) -> None:
        self.center_y = (self.center_y + self.center_x % 7) % _HEIGHT


class _PasserNode(InputNode, _Passer):
    on_update = _Passer.update


def _y_sorted() -> Case:
    tree, plain = _views()
    tree.y_sort_enabled = plain.sorts = True
    for place in _off_screen(1000):
        tree.add_child(_PasserNode(place))
        plain.sprites.append(_Passer(place))
    return Case("1,000 moving y-sorted sprites", 1.5, {"ours": _frames(tree), "SpriteList.sort": _frames(plain)})


def _groups() -> Case:
    def look_up(nodes: int) -> Frame:
        view = Playtest().view
        for index in range(nodes):
            view.add_child(InputNode()).add_to_group("scenery" if index % (nodes // 10) else "enemies")
        return lambda: view.get_nodes_in_group("enemies")

    return Case("a group of ten among 10,000 nodes", 1.2, {"ours": look_up(10_000), "among 100": look_up(100)})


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
