"""Nodes that leave the tree: what they are owed, where they may go, and what they leave behind."""

import gc
import sys

import arcade
import pytest

from floptle_arcade import (
    ControlsScreen,
    DialogueBox,
    DialogueNode,
    GameplayNode,
    InputNode,
    Menu,
    MenuItem,
    PointerNode,
    PredictedNode,
    Targeter,
    TargetNode,
    Timer,
)
from floptle_arcade.testing import Playtest


def fail(*_):
    raise KeyError


def in_a_tick(game, deed):
    game.add(Timer(0, deed))
    game.run(frames=2)


class Bow(PointerNode, arcade.SpriteSolidColor):
    def __init__(self):
        super().__init__(20, 20, 10, 10)
        self.log = []

    def on_input(self, event):
        if event.action == "Jump":
            self.log.append("down" if event.pressed else "cut" if event.interrupted else "up")

    def on_pointer_enter(self):
        self.log.append("enter")

    def on_pointer_exit(self):
        self.log.append("exit")

    def on_pointer_press(self, event):
        self.log.append("press")
        return True

    def on_pointer_release(self, event):
        self.log.append("lost" if event.interrupted else "release")

    def on_exit_tree(self):
        self.log.append("gone")


WAYS_OUT = [
    lambda node: node.parent.remove_child(node),
    lambda node: node.queue_free(),
    lambda node: node.kill(),
    lambda node: node.parent.queue_free(),
]


@pytest.mark.parametrize("leave", WAYS_OUT)
@pytest.mark.parametrize("paused", [False, True])
def test_a_node_gets_each_release_once_before_it_leaves(leave, paused):
    game = Playtest()
    bow = game.add(InputNode()).add_child(Bow())
    game.point_at(10, 10).press("Mouse:Left", "Space").run(frames=1).view.paused = paused
    leave(bow)
    expected = ["enter", "press", "down", "cut", "lost", "exit", "gone"]
    assert bow.log == expected
    game.view.paused = False
    game.add(bow.parent or bow)
    game.release("Mouse:Left", "Space").run(frames=2)
    assert [each for each in bow.log if each in ("cut", "up", "lost", "release")] == ["cut", "lost"]


@pytest.mark.parametrize(("callback", "control", "end"), [("on_input", "Space", "cut"), ("on_pointer_press", "Mouse:Left", "lost")])  # fmt: skip
def test_a_node_that_leaves_in_its_press_gets_the_release_after_it(callback, control, end):
    def leave(self, event):
        if self.parent and getattr(event, "action", "Jump") == "Jump":
            self.kill()
        return getattr(Bow, callback)(self, event)

    game = Playtest()
    bow = game.add(type("Brittle", (Bow,), {callback: leave})())
    game.point_at(10, 10).tap(control).run(frames=2)
    assert bow.log[-1] == end and bow.log.count(end) == 1


class Ghost(PredictedNode):
    def on_enter_tree(self):
        self.log = []

    def on_input(self, event):
        if event.action == "Jump":
            self.log.append(event.pressed)


@pytest.mark.parametrize("restore_first", [False, True])
def test_loading_a_state_releases_nothing_but_any_other_removal_does(restore_first):
    game = Playtest()
    old = game.add(Ghost())
    saved = game.press("Space").run(frames=1).system.snapshot()
    steps = [old.queue_free, lambda: game.system.restore(saved)]
    for step in reversed(steps) if restore_first else steps:
        step()
    new = game.add(Ghost())
    game.run(frames=1)
    assert (old.log, new.log) == ([True], [])
    new.queue_free()
    assert game.run(frames=2) and new.log == [False]


class Sword(InputNode, arcade.SpriteSolidColor):
    updates, new_home = 0, None

    def on_exit_tree(self):
        home, self.new_home = self.new_home, None
        if home:
            self.parent.remove_child(self)
            home.add_child(self)

    def on_update(self, delta_time):
        self.updates += 1


@pytest.mark.parametrize("leave", [WAYS_OUT[0], WAYS_OUT[1], WAYS_OUT[3]])
@pytest.mark.parametrize("during_a_tick", [False, True])
def test_a_node_may_move_itself_as_it_leaves(leave, during_a_tick):
    game, sprites = Playtest(), arcade.SpriteList(lazy=True)
    sword = game.add(InputNode()).add_child(Sword(4, 4))
    gem = sword.add_child(DialogueNode()).add_child(Sword(2, 2))
    sprites.extend([sword, gem])
    sword.new_home = game.view
    in_a_tick(game, lambda: leave(sword)) if during_a_tick else leave(sword)
    sword.updates = gem.updates = 0
    game.run(frames=3)
    assert (sword.parent, sword.updates, gem.updates, len(sprites)) == (game.view, 3, 3, 2)
    sword.kill()
    assert not game.system.contexts and not sprites and sword.parent is None


def test_it_may_go_back_to_the_same_parent_or_take_its_parent_or_a_sibling_elsewhere():
    game = Playtest()
    sword = game.add(Sword(4, 4))
    sword.new_home = game.view
    game.view.remove_child(sword)
    assert game.run(frames=1) and sword.updates == 1
    for whom in ("parent", "sibling"):
        owner = game.add(InputNode())
        belt = owner.add_child(Sword(4, 4))
        first, last = belt.add_child(Sword(4, 4)), belt.add_child(InputNode())
        moved = belt if whom == "parent" else first

        def move(moved=moved):
            moved.parent.remove_child(moved)
            game.add(moved)

        last.on_exit_tree = move
        owner.queue_free()
        assert game.run(frames=1) and (moved.updates, first.updates) == (1, 1)


def test_many_nodes_may_each_leave_something_behind_in_one_tick():
    game = Playtest()
    kind = type("Barrel", (InputNode,), {"on_exit_tree": lambda self: game.add(InputNode())})
    barrels = [game.add(kind()) for _ in range(1000)]
    in_a_tick(game, lambda: [each.queue_free() for each in barrels])
    assert sum(type(each) is InputNode for each in game.view.children) == 1000


def is_clear(game):
    return not game.view.paused and not game.system.contexts


@pytest.mark.parametrize("callback", ["on_input", "on_pointer_release", "on_pointer_exit", "on_exit_tree"])
def test_an_error_as_one_node_leaves_keeps_no_other_from_leaving(callback):
    game = Playtest()
    bow = game.add(GameplayNode()).add_child(Bow())
    game.point_at(10, 10).press("Mouse:Left", "Space").run(frames=1)
    setattr(bow, callback, fail)

    def free_both():
        bow.parent.queue_free()
        game.add(Menu("Paused", ["Resume"])).queue_free()

    with pytest.raises(KeyError):
        in_a_tick(game, free_both)
    assert is_clear(game) and len(bow.log) == 6


@pytest.mark.parametrize("inner", [lambda: Menu("Inner", ["Back"], on_close=fail), lambda: ControlsScreen(on_close=fail)])  # fmt: skip
def test_a_menu_closes_though_the_one_that_it_opened_raises(inner):
    game, closed = Playtest(), []
    menu = game.add(Menu("Outer", [("More", inner())], on_close=lambda: closed.append(True)))
    game.run(frames=1).tap("Enter").run(frames=2)
    with pytest.raises(KeyError):
        menu.close()
    assert is_clear(game) and closed == [True]


@pytest.mark.parametrize(("widget", "controls"), [
    (lambda: Menu("", [MenuItem("Go", fail, closes=True)]), ["Enter"]),
    (lambda: Menu("", ["Go"], on_close=fail), ["Escape"]),
    (lambda: Menu("", [("More", Menu("", ["Back"], on_close=fail))]), ["Enter", "Pad:Start"]),
    (lambda: DialogueBox(["Hi"], on_finish=fail), ["Enter", "Enter"]),
    (lambda: type("Broken", (Menu,), {"on_ready": fail})("", ["Go"]), []),
])  # fmt: skip
def test_an_error_in_a_widgets_callback_leaves_nothing_behind(widget, controls):
    game = Playtest()
    with pytest.raises(KeyError):
        game.add(widget())
        for control in controls:
            game.run(frames=1).tap(control).run(frames=1)
    assert is_clear(game)


class Everywhere(PointerNode):
    def contains_point(self, point):
        return True


class Chest(TargetNode):
    position = (0, 0)


class Looter(Targeter):
    position = (0, 0)


def driven():
    node = Ghost()
    node.drive().press("Jump")
    return node


def driven_looter():
    node = Looter()
    node.drive().press("Jump")
    return node


def lines_run_to_free(make, count):
    game, lines = Playtest(), 0
    game.add(Chest()), game.add(Looter())
    nodes = [game.add(make()) for _ in range(count)]
    game.point_at(10, 10).press("Mouse:Left", "Space").run(frames=1)

    def trace(*_):
        nonlocal lines
        lines += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        in_a_tick(game, lambda: [each.queue_free() for each in reversed(nodes)])
    finally:
        sys.settrace(before)
    assert not any(node.parent for node in nodes)
    return lines


@pytest.mark.parametrize("make", [InputNode, GameplayNode, Bow, Everywhere, Chest, Looter, driven, driven_looter])
def test_four_times_the_nodes_are_four_times_the_work_to_free(make):
    assert lines_run_to_free(make, 320) < 4.2 * lines_run_to_free(make, 80)


def test_freed_bots_leave_nothing():
    game = Playtest()

    def objects_after_a_wave():
        nodes = [game.add(make()) for make in (driven, driven_looter) for _ in range(100)]
        game.run(frames=2)
        for node in nodes:
            node.queue_free()
        del nodes, node
        game.run(frames=2)
        gc.collect()
        return len(gc.get_objects())

    objects_after_a_wave()
    before = objects_after_a_wave()
    assert objects_after_a_wave() - before < 100
