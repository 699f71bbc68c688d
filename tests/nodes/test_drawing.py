import random

import arcade

from floptle_arcade import GameplayView, InputNode


class Pane(InputNode, arcade.SpriteSolidColor):
    """Half clear, so the colour of a pile of them tells their order."""

    def __init__(self, chance):
        super().__init__(20, 20, 10, 10, (*chance.choices(range(256), k=3), 80))


class Glazed(Pane):
    def on_draw(self):
        arcade.draw_lbwh_rectangle_filled(0, 0, 20, 20, (*self.color[2::-1], 80))


def family(top):
    return [each for child in top.children for each in (child, *family(child))]


def test_the_tree_draws_as_a_fresh_walk_would_however_nodes_come_and_go(desk):
    chance, view = random.Random(1), desk.show(GameplayView())
    for _ in range(80):
        for _ in range(chance.randrange(4)):
            nodes, roll = family(view), chance.random()
            if roll < 0.5 or len(nodes) < 3:
                chance.choice([view, view, *nodes]).add_child((Glazed if roll < 0.1 else Pane)(chance))
            elif roll < 0.7:
                chance.choice(nodes).kill()
            elif roll < 0.8:
                (node := chance.choice(nodes)).parent.remove_child(node)
                view.add_child(node)
            else:
                setattr(chance.choice(nodes), chance.choice(["screen_space", "drawn_by_tree"]), chance.random() < 0.5)
        ours = desk.colour_at(10, 10)
        view.clear()
        for node in sorted(family(view), key=lambda node: node.screen_space):
            if node.drawn_by_tree:
                alone = arcade.SpriteList()
                alone.append(node)
                alone.draw()
                alone.remove(node)
                node.on_draw()
        assert ours == tuple(arcade.get_pixel(10, 10))[:3]


def test_the_deepest_tree_is_shown_drawn_and_hidden(desk):
    view = bottom = GameplayView()
    for _ in range(998):
        bottom = bottom.add_child(InputNode())
    leaf = bottom.add_child(type("Leaf", (InputNode, arcade.SpriteSolidColor), {})(20, 20, 10, 10, (255, 0, 0)))
    desk.show(view)
    assert desk.colour_at(10, 10) == (255, 0, 0)
    desk.show(arcade.View())
    assert (leaf.sprite_lists, list(desk.system.contexts)) == ([], [])


class Counted(InputNode, arcade.SpriteSolidColor):
    comparisons = 0
    __hash__ = object.__hash__

    def __eq__(self, other):
        Counted.comparisons += 1
        return self is other


def test_freeing_many_sprites_does_not_search_the_batch_for_each_and_the_rest_are_drawn(desk):
    view = desk.show(GameplayView())
    below = view.add_child(Counted(20, 20, 10, 10, (0, 255, 0)))
    many = [view.add_child(Counted(40, 20, 20, 10, (255, 0, 0))) for _ in range(1000)]
    view.add_child(Counted(10, 20, 35, 10, (0, 0, 255)))
    desk.frames(draw=True)
    Counted.comparisons = 0
    for sprite in reversed(many):
        sprite.queue_free()
    assert not any(sprite.sprite_lists for sprite in many)
    view.add_child(many[0]).position = (100, 10)
    assert [desk.colour_at(x, 10) for x in (10, 25, 35, 100)] == [(0, 255, 0), (0, 0, 0), (0, 0, 255), (255, 0, 0)]
    assert Counted.comparisons < 100 * len(many) and len(below.sprite_lists[0]) == 3
