"""Seeded random play on a tree. Every callback may add, move, hide, free or raise, and a plain model says what is right.

The model keeps only what the game has asked for, and works the rest out afresh by recursion.
"""

import cmath
import contextlib
import math
import random

import arcade
import pytest
from words import seeds

from floptle_arcade import GameplayView, InputNode, PointerNode, Timer
from floptle_arcade.testing import Playtest

CALLBACKS = ["on_ready", "on_fixed_update", "on_input", "on_update", "on_late_update", "on_pointer_enter", "on_draw"]
MOVES = ["add"] * 5 + ["reparent", "remove", "queue_free", "kill", "wait", "fail", "group"]
MOVES += ["hide", "z", "y_sort", "carry", "walk", "turn", "mirror"] * 2


class Slip(Exception):
    pass


class Folder(InputNode):
    def __init__(self, play):
        super().__init__()
        self.join(play)

    def join(self, play):
        self.play, self.is_in, self.readies = play, False, 0
        self.asked = {"visible": True, "z_index": 0, "y_sort_enabled": False}

    def on_enter_tree(self):
        assert not self.is_in
        self.is_in = True
        self.play.called(self, "on_enter_tree")

    def on_exit_tree(self):
        assert self.is_in
        self.is_in = False
        self.play.called(self, "on_exit_tree")


for _name in CALLBACKS:
    setattr(Folder, _name, lambda self, *_, name=_name: self.play.called(self, name))


class Tile(Folder, PointerNode, arcade.SpriteSolidColor):
    """So large that all of them are under the pointer."""

    def __init__(self, play):
        arcade.SpriteSolidColor.__init__(
            self, 40_000, 40_000, *play.spot(), (*play.chance.choices(range(256), k=3), 80)
        )
        self.join(play)

    def on_pointer_press(self, event):
        self.play.clicked.append(self)

    on_draw = InputNode.on_draw


def family(top):
    return [top, *(each for child in top.children for each in family(child))]


def lineage(node):
    return [node, *lineage(node.parent)] if node else []


def asked(node, name):
    return getattr(node, "asked", {"visible": True}).get(name, 0)


def is_shown(node):
    return all(asked(each, "visible") for each in lineage(node))


def place_for(node):
    """Where it should be, or None if it is not carried."""
    if node.local_position is None or node.parent is None:
        return None
    carrier = next((each for each in lineage(node.parent) if hasattr(each, "position")), None)
    if carrier is None:
        return tuple(node.local_position)
    offset = complex(node.local_position[0] * carrier.scale_x, node.local_position[1] * carrier.scale_y)
    point = complex(*carrier.position) + offset * cmath.rect(1, -math.radians(carrier.angle))
    return point.real, point.imag


def units(node):
    """What a node that sorts by y has to sort: each is a bottom, and the nodes that go with it."""
    found = []
    for child in node.children:
        bottom = getattr(child, "bottom", math.inf)
        found += [(bottom, [child]), *units(child)] if asked(child, "y_sort_enabled") else [(bottom, painted(child))]
    return found


def painted(node):
    if asked(node, "y_sort_enabled"):
        return [node, *(each for _, unit in sorted(units(node), key=lambda unit: -unit[0]) for each in unit)]
    return [node, *(each for child in node.children for each in painted(child))]


def back_to_front(view):
    order = sorted(painted(view), key=lambda node: sum(asked(each, "z_index") for each in lineage(node)))
    return [node for node in order if isinstance(node, Tile) and is_shown(node)]


class Play:
    def __init__(self, seed, view):
        self.chance, self.view, self.made = random.Random(seed), view, []
        self.is_calm, self.depth = False, 0
        self.members, self.clicked = set(), []

    def spot(self):
        return self.chance.randrange(-50, 50), self.chance.randrange(-50, 50)

    def called(self, node, callback):
        if callback == "on_input" and not node.is_in:
            return  # the release of the press in which it left
        assert node.is_in or callback == "on_exit_tree"
        assert callback != "on_draw" or is_shown(node)
        node.readies += callback == "on_ready"
        assert node.readies <= 1
        if callback != "on_draw":
            self.check_place(node)
            if not self.is_calm and self.depth < 3 and self.chance.random() < 0.08:
                self.act(self.chance.choice([node, node, None]))

    def check_place(self, node):
        if place := place_for(node):
            assert node.position == pytest.approx(place, abs=1e-6)

    def act(self, node=None):
        chance, living = self.chance, [node for node in family(self.view) if not isinstance(node, Timer)]
        node = node or chance.choice(chance.choice([living[1:], living[1:], self.made]) or [None])
        move, other = chance.choice(MOVES) if node else "add", chance.choice([self.view, *living])
        self.depth += 1
        try:
            self.move(move, node, other, len(living))
        finally:
            self.depth -= 1

    def move(self, move, node, other, count):
        chance, is_tile = self.chance, isinstance(node, Tile)
        if move == "add" and count < 25:
            self.made.append(chance.choice([Tile, Tile, Tile, Folder])(self))
            other.add_child(self.made[-1])
        elif move == "reparent" and node not in lineage(other):
            node.reparent(other)
        elif move == "remove" and node.parent:
            node.parent.remove_child(node)
        elif move in ("queue_free", "kill"):
            getattr(node, move, node.queue_free)()
        elif move == "wait":
            node.create_timer(0.05, lambda: self.is_calm or self.act())
        elif move == "fail":
            raise Slip
        elif move == "group":
            self.members ^= {node}
            (node.add_to_group if node in self.members else node.remove_from_group)("club")
        elif move in ("hide", "z", "y_sort"):
            name = {"hide": "visible", "z": "z_index", "y_sort": "y_sort_enabled"}[move]
            node.asked[name] = chance.randint(-1, 1) if move == "z" else chance.random() < 0.7
            setattr(node, name, node.asked[name])
        elif move == "carry" and is_tile:
            node.local_position, node.local_angle = chance.choice([self.spot(), None]), chance.choice([None, 30])
        elif is_tile and move in ("walk", "turn", "mirror"):
            name = {"walk": "position", "turn": "angle", "mirror": "scale_x"}[move]
            setattr(node, name, self.spot() if move == "walk" else chance.choice([-1, 1, 1.5]))

    def check(self):
        living = [node for node in family(self.view) if isinstance(node, Folder)]
        assert [node for node in self.made if node.is_in != (node in living)] == []
        assert [node.visible for node in self.made] == [node.asked["visible"] for node in self.made]
        assert self.view.find_children(Folder) == living
        assert self.view.get_nodes_in_group("club") == [node for node in living if node in self.members]
        for node in living:
            self.check_place(node)

    def stir(self, frame):
        """A frame of play, and a calm one after it."""
        self.is_calm = False
        for step in (self.act, self.act, frame):
            with contextlib.suppress(Slip):
                step()
        self.is_calm = True
        frame()
        self.check()


@pytest.mark.parametrize("seed", seeds(36))
def test_the_tree_agrees_with_a_plain_model(seed):
    game = Playtest().point_at(5, 5)
    play = Play(seed, game.view)
    for _ in range(150):
        play.stir(lambda: game.tap("Space").run(frames=1))
        play.clicked.clear()
        game.tap("Mouse:Left")
        assert play.clicked == back_to_front(game.view)[::-1]
    assert len(play.made) > 20


@pytest.mark.parametrize("seed", seeds(12))
def test_the_picture_agrees_with_a_plain_model(desk, seed):
    view, alone = desk.show(GameplayView()), arcade.SpriteList()
    play = Play(seed, view)
    for _ in range(50):
        play.stir(desk.frames)
        ours = desk.colour_at(10, 10)
        view.clear()
        alone.extend(back_to_front(view))
        alone.draw()
        alone.clear()
        assert ours == tuple(arcade.get_pixel(10, 10))[:3]
