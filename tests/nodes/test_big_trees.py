import gc
import random
import weakref

import arcade
import pytest
from words import seeds

from floptle_arcade import MENU, InputMap, InputNode, PointerNode, ProcessMode
from floptle_arcade.testing import Playtest


class Witness(PointerNode):
    def __init__(self, diary):
        self.diary = diary

    def contains_point(self, point):
        return True

    def on_update(self, delta_time):
        self.diary.append(("update", self))

    def on_input(self, event):
        if event.action == "Jump" and event.pressed:
            self.diary.append(("input", self))

    def on_pointer_scroll(self, event):
        self.diary.append(("scroll", self))

    def on_exit_tree(self):
        self.diary.append(("exit", self))


def family(top):
    return [each for child in top.children for each in (child, *family(child))]


def heard(diary, what):
    return [node for each, node in diary if each == what]


@pytest.mark.parametrize("seed", seeds(8))
def test_the_order_is_that_of_a_fresh_walk_however_nodes_come_and_go(seed):
    chance, game, diary, spare = random.Random(seed), Playtest().point_at(5, 5), [], []
    for _ in range(60):
        for _ in range(chance.randrange(6)):
            nodes, roll = family(game.view), chance.random()
            if roll < 0.55 or not nodes:
                new = spare.pop() if spare and roll < 0.2 else Witness(diary) if roll < 0.45 else InputNode()
                chance.choice([game.view, *nodes]).add_child(new)
            elif roll < 0.7:
                spare.append(chance.choice(nodes))
                spare[-1].parent.remove_child(spare[-1])
            elif roll < 0.9:
                chance.choice(nodes).process_priority = chance.randrange(-1, 2)
            else:
                chance.choice(nodes).screen_space = chance.choice([True, False, None])
        diary.clear()
        game.tap("Space").scroll(1).run(frames=1)
        nodes = [node for node in family(game.view) if isinstance(node, Witness)]
        assert heard(diary, "update") == sorted(nodes, key=lambda node: node.process_priority)
        assert heard(diary, "input") == nodes[::-1]
        assert heard(diary, "scroll") == sorted(nodes, key=lambda node: bool(node.screen_space))[::-1]


def test_no_list_keeps_a_freed_node_alive():
    game = Playtest()
    node = weakref.ref(game.add(Witness([])))
    game.run(frames=1)
    node().queue_free()
    gc.collect()
    assert node() is None


class Tile(PointerNode, arcade.SpriteSolidColor):
    pass


def test_the_cursor_finds_the_sprite_that_arcade_would_as_they_move_and_turn():
    chance, game, found = random.Random(1), Playtest(), 0
    tiles = [game.add(Tile(30, 10)) for _ in range(20)]
    for _ in range(300):
        tile, point = chance.choice(tiles), (chance.uniform(0, 100), chance.uniform(0, 100))
        tile.position, tile.angle = (chance.uniform(0, 100), chance.uniform(0, 100)), chance.uniform(0, 360)
        game.point_at(*point).run(frames=1)
        top = [each for each in tiles if each.collides_with_point(point)][-1:]
        assert [each for each in tiles if each.hovered] == top
        found += len(top)
    assert found > 50


def test_a_sprites_edge_counts_and_it_can_be_given_another_shape_later():
    game = Playtest()
    tile = game.add(Tile(10, 10, 50, 50))
    assert game.point_at(55, 55).run(frames=1) and tile.hovered
    assert game.point_at(90, 90).run(frames=1) and not tile.hovered
    tile.contains_point = lambda point: True
    assert game.run(frames=1) and tile.hovered


def test_the_deepest_tree_works():
    game, diary = Playtest(InputMap(players=2).with_defaults(InputMap.starter())), []
    top = bottom = InputNode()
    for _ in range(997):
        bottom = bottom.add_child(InputNode())
    bottom = bottom.add_child(Witness(diary))
    game.add(top, 2)
    assert bottom.player_number == 2
    top.player_number = 1
    game.tap("Space").run(frames=1)
    top.process_mode, top.input_context = ProcessMode.ALWAYS, MENU
    top.queue_free()
    assert [what for what, _ in diary] == ["input", "update", "exit"]
    assert not game.system.contexts


@pytest.mark.parametrize("downwards", [True, False])
def test_a_deeper_one_is_refused_by_name_and_left_as_it_was(downwards):
    end = InputNode()
    with pytest.raises(ValueError, match="InputNode would make the tree more than 1,000 levels deep"):
        for _ in range(100_000):
            new = InputNode()
            end.add_child(new) if downwards else new.add_child(end)
            end = new
    assert (new.parent, new.children) == (None, ())
