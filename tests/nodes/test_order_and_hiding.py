import arcade
import pytest

from floptle_arcade import (
    DialogueBox,
    GameplayView,
    InputMap,
    InputNode,
    Menu,
    PointerNode,
    Targeter,
    TargetNode,
)
from floptle_arcade.testing import Playtest

RED, GREEN, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 0)


class Box(PointerNode, arcade.SpriteSolidColor):
    updates = 0

    def __init__(self, colour=RED, y=50):
        super().__init__(60, 60, 50, y, colour)
        self.releases = []

    def on_update(self, delta_time):
        self.updates += 1

    def on_pointer_press(self, event):
        return True

    def on_pointer_release(self, event):
        self.releases.append(event.interrupted)


class SpriteFirst(arcade.SpriteSolidColor, InputNode):
    def __init__(self):
        super().__init__(10, 10, 300, 300)


class Ghost(InputNode):
    is_about = True
    visible = property(lambda self: self.is_about)


@pytest.mark.parametrize("kind", [InputNode, lambda: Box(y=300), SpriteFirst, Ghost])
def test_a_hidden_node_hides_its_family_who_still_update_and_keep_their_own_word(desk, kind):
    view, name = desk.show(GameplayView()), "is_about" if kind is Ghost else "visible"
    parent = view.add_child(kind())
    child = parent.add_child(InputNode()).add_child(Box())
    for visible in (False, True, False):
        setattr(parent, name, visible)
        updates = child.updates
        assert desk.point(50, 50).colour_at(50, 50) == (RED if visible else BLACK)
        assert (child.hovered, child.visible) == (visible, True) and child.updates > updates
    child.visible = False
    setattr(parent, name, True)
    assert desk.colour_at(50, 50) == BLACK


def test_it_also_hides_a_sprite_that_the_game_draws_itself_until_that_leaves_the_family(desk):
    class Level(GameplayView):
        def on_draw(self):
            self.clear()
            scene.draw()

    view, scene = desk.show(Level()), arcade.SpriteList()
    parent = view.add_child(InputNode())
    parent.visible = False
    scene.append(child := parent.add_child(Box()))
    child.drawn_by_tree = False
    assert desk.colour_at(50, 50) == BLACK
    parent.remove_child(child)
    assert desk.colour_at(50, 50) == RED


def test_a_sprite_may_be_hidden_by_its_class_or_by_its_maker(desk):
    class Secret(Box):
        visible = False

    class Plain(InputNode, arcade.Sprite):
        pass

    view = desk.show(GameplayView())
    secret = view.add_child(Secret())
    view.add_child(Plain(visible=False)).add_child(Box(GREEN))
    assert desk.colour_at(50, 50) == BLACK
    secret.visible = True
    assert desk.colour_at(50, 50) == RED


def test_a_card_that_is_hidden_in_a_drag_is_let_go_once_and_clicks_pass_through_it():
    game = Playtest()
    table = game.add(InputNode())
    card = table.add_child(Box())
    game.point_at(50, 50).press("Mouse:Left").run(frames=1)
    table.visible = False
    game.run(frames=1).release("Mouse:Left").tap("Mouse:Left").run(frames=1)
    assert card.releases == [True] and game.input.just_pressed("Fire")


def test_a_chest_in_a_hidden_room_is_no_target():
    game = Playtest()
    room, targeter = game.add(InputNode()), game.add(Box()).add_child(Targeter())
    chest = room.add_child(Box()).add_child(TargetNode())
    assert game.run(frames=1) and targeter.target is chest
    room.visible = False
    assert game.run(frames=1) and targeter.target is None


@pytest.mark.parametrize("widget", [lambda: DialogueBox(["Gold!"]), lambda: Menu("Loot", ["Take"])])
def test_what_a_chest_opens_as_it_vanishes_can_be_seen(desk, widget):
    chest = desk.show(GameplayView(background_color=GREEN)).add_child(InputNode())
    chest.visible = False
    chest.add_child(widget())
    assert desk.colour_at(320, 60) != GREEN


def test_the_hero_walks_behind_a_tree_and_round_it_with_their_hat_and_a_bird_flies_over_both(desk):
    view = desk.show(GameplayView())
    view.y_sort_enabled = True
    hero, tree = view.add_child(Box(RED, 60)), view.add_child(Box(GREEN, 50))
    hat = hero.add_child(Box((0, 0, 255)))
    hat.local_position, hat.size = (0, 10), (10, 10)
    assert [desk.point(50, 50).colour_at(50, y) for y in (50, 70)] == [GREEN, GREEN] and tree.hovered
    hero.center_y = 45
    assert [desk.colour_at(50, y) for y in (40, 55)] == [RED, (0, 0, 255)] and not tree.hovered
    assert len({id(each.sprite_lists[0]) for each in (hero, hat, tree)}) == 1
    view.add_child(Box((9, 9, 9), 70)).z_index = 1
    assert desk.colour_at(50, 55) == (9, 9, 9)


def test_a_z_index_that_is_worked_out_is_followed(desk):
    class Diver(Box):
        z_index = property(lambda self: self.depth_now)
        depth_now = 1

    view = desk.show(GameplayView())
    diver, _ = view.add_child(Diver(RED)), view.add_child(Box(GREEN))
    assert desk.colour_at(50, 50) == RED
    diver.depth_now = -1
    assert desk.colour_at(50, 50) == GREEN


def test_the_order_holds_in_each_half_of_a_split_screen_and_in_a_backdrop(desk):
    desk.system.defaults = InputMap.starter(players=2)
    view = desk.show(GameplayView())
    view.y_sort_enabled = True
    view.add_child(Box(RED, 40))
    view.add_child(Box(GREEN, 50))
    view.add_child(Box((0, 0, 255), 30)).z_index = -1
    view.split_screen(*(arcade.Camera2D(position=(50, 50)) for _ in range(2)))
    assert [desk.colour_at(x, 240) for x in (160, 480)] == [RED, RED]
    over = arcade.View()
    over.on_draw = view.on_draw
    desk.show(over)
    assert [desk.colour_at(x, 240) for x in (160, 480)] == [RED, RED]


def test_a_view_that_sorts_its_world_leaves_the_hud_in_tree_order(desk):
    view = desk.show(GameplayView())
    view.y_sort_enabled = True
    for colour, y in ((RED, 40), (GREEN, 50)):
        view.add_child(Box(colour, y)).screen_space = True
    assert desk.colour_at(50, 50) == GREEN
