import arcade
import pytest
from pytest import approx

from floptle_arcade import (
    FollowCamera,
    GameplayView,
    InputNode,
    Menu,
    OnScreenButton,
    PredictedNode,
    Prompt,
    Sword,
    SyncTest,
)
from floptle_arcade.testing import Playtest


class Box(InputNode, arcade.SpriteSolidColor):
    def __init__(self, x=0, y=0, **settings):
        super().__init__(20, 20, x, y, (255, 0, 0))
        for name, value in settings.items():
            setattr(self, name, value)


class Runner(Box):
    def on_fixed_update(self, delta_time):
        self.center_x += 10


def armed(kind=Box):
    game = Playtest()
    hero = game.add(kind(100, 100))
    return game, hero, hero.add_child(Box(local_position=(40, 0), local_angle=30))


@pytest.mark.parametrize(("change", "place", "angle", "scale"), [
    ({}, (140, 100), 30, (1, 1)),
    ({"position": (0, 5)}, (40, 5), 30, (1, 1)),
    ({"angle": 90}, (100, 60), 120, (1, 1)),
    ({"scale": 2}, (180, 100), 30, (1, 1)),
    ({"scale_x": -1}, (60, 100), -30, (-1, 1)),
    ({"scale_x": -2, "angle": 90}, (100, 180), 60, (-1, 1)),
    ({"scale": (-1, -1)}, (60, 100), 30, (-1, -1)),
])  # fmt: skip
def test_a_sword_goes_where_its_hero_does_and_comes_back(change, place, angle, scale):
    game, hero, sword = armed()
    for name, value in change.items():
        setattr(hero, name, value)
    game.run(frames=1)
    assert (sword.position, sword.angle, sword.scale) == (approx(place), approx(angle), scale)
    hero.position, hero.angle, hero.scale = (100, 100), 0, 1
    assert game.run(frames=1) and (sword.position, sword.angle, sword.scale) == ((140, 100), 30, (1, 1))


def test_a_child_stays_behind_unless_it_is_carried_and_a_name_tag_stays_upright():
    game = Playtest()
    hero = game.add(Box(100, 100))
    shot, tag = hero.add_child(Box(5, 5)), hero.add_child(Box(local_position=(0, 30)))
    hero.angle, hero.scale_x = 90, -1
    game.run(frames=1)
    assert (shot.position, tag.position, tag.angle, tag.scale) == ((5, 5), approx((130, 100)), 0, (1, 1))
    tag.local_position, hero.center_x = None, 500
    assert game.run(frames=1) and tag.position == approx((130, 100))


def test_it_is_in_place_at_once_even_before_there_is_a_view():
    class Hat(Box):
        local_position = (0, 20)

    hero = Box(100, 100)
    hat = hero.add_child(InputNode()).add_child(Hat())
    assert hat.position == (100, 120)
    hat.local_position += (5, 0)
    assert hat.position == (105, 120)


def test_it_is_in_place_for_its_own_callbacks_and_for_those_that_come_after_a_pass():
    game, hero, sword = armed(Runner)
    tip, seen = sword.add_child(Box(local_position=(0, 0))), []
    tip.on_fixed_update = lambda dt: seen.append(tip.center_x - hero.center_x)
    tip.process_priority = 1
    watcher = InputNode()
    watcher.on_update = watcher.on_late_update = tip.on_fixed_update
    game.add(watcher)
    assert game.run(frames=3) and seen == [40] * 9


def test_a_hand_with_no_picture_passes_on_the_turn_and_the_mirror():
    game = Playtest()
    hero, hand = game.add(Box(100, 100, scale_x=-1)), InputNode()
    hand.local_position, hand.local_angle = (10, 0), 90
    sword = hero.add_child(hand).add_child(Box(local_position=(5, 0), local_angle=0))
    assert (hand.position, sword.position, sword.scale) == ((90, 100), approx((90, 95)), (-1, 1))


def test_a_formation_that_gets_its_position_late_and_changes_it_in_place_carries_its_ships():
    game = Playtest()
    formation = game.add(Box(900, 900)).add_child(InputNode())
    ship = formation.add_child(Box(local_position=(1, 1)))
    formation.position = game.run(frames=1) and [10, 10]
    assert game.run(frames=1) and ship.position == (11, 11)
    formation.position[0] = 20
    assert game.run(frames=1) and ship.position == (21, 11)


def test_it_is_carried_while_paused_and_cannot_be_pulled_away():
    game, _, sword = armed()
    game.add(Menu("Paused", ["Resume"]))
    game.run(frames=1)
    sword.position = (0, 0)
    assert game.run(frames=1) and sword.position == (140, 100)


def test_a_moon_whose_place_is_worked_out_goes_round():
    class Moon(Box):
        local_position = property(lambda self: (game.ticks, 0))

    game = Playtest()
    moon = game.add(Box(100, 100)).add_child(Moon())
    assert game.run(ticks=7) and moon.position == (107, 100)


@pytest.mark.parametrize("other", [{}, {"angle": 50, "scale": 2}, {"angle": 10, "scale_y": -1}, {"scale": 0}])
def test_a_sword_that_changes_hands_does_not_jump_and_then_follows_its_new_owner(other):
    game, hero, sword = armed()
    hero.scale_x, thief = -1, game.add(Box(60, 100) if other.get("scale") == 0 else Box(300, 50))
    for name, value in other.items():
        setattr(thief, name, value)
    sword.reparent(thief)
    game.run(frames=1)
    assert (sword.position, sword.angle, sword.scale) == (approx((60, 100)), approx(-30), (-1, 1))
    thief.center_x += 5
    assert game.run(frames=1) and sword.position == approx((65, 100))
    sword.reparent(game.view)
    assert game.run(frames=1) and (sword.position, sword.scale) == (approx((65, 100)), (-1, 1))


def test_a_rollback_that_saves_only_the_hero_finds_the_sword_in_place():
    class Hero(PredictedNode, Box):
        def on_fixed_update(self, delta_time):
            self.center_x, self.scale_x = self.children[0].center_x + 1, -self.scale_x

    def load(saved):
        hero.center_x, hero.scale_x = saved

    game, hero, _ = armed(Hero)
    test = SyncTest(game.system, save=lambda: (hero.center_x, hero.scale_x), load=load, step=game.view.step_tick)
    game.view.tick_inputs = lambda local: test.advance(1 / 60, local)
    assert game.run(ticks=10) and hero.center_x == 110


@pytest.mark.parametrize(("name", "value"), [
    ("local_position", 40), ("local_position", "ab"), ("local_position", (1, 2, 3)), ("local_angle", (1, 2)),
    ("local_position", (float("nan"), 0)), ("z_index", "top"), ("z_index", None),
])  # fmt: skip
def test_a_wrong_value_is_refused_by_name_and_changes_nothing(name, value):
    game, _, sword = armed()
    with pytest.raises(TypeError, match=f"{name} must be"):
        setattr(sword, name, value)
    assert game.run(frames=1) and (sword.position, sword.angle, sword.z_index) == ((140, 100), 30, 0)


def test_the_stock_sword_of_a_mirrored_sprite_strikes_to_the_left():
    game, hit = Playtest(), []
    left, right = Box(50, 100), Box(150, 100)
    game.add(Box(100, 100, scale_x=-1)).add_child(Sword([left, right], hit.append))
    assert game.tap("Mouse:Left").run(0.5) and hit == [left]


def test_a_panel_carries_its_on_screen_button():
    game, panel = Playtest(), InputNode()
    panel.position, panel.screen_space = (500, 500), True
    button = game.add(panel).add_child(OnScreenButton("jump", 0, 0))
    button.local_position = (10, 10)
    assert game.point_at(510, 510).run(frames=1) and button.hovered


def test_a_camera_that_the_hero_carries_goes_through_the_door_with_them(desk):
    field, house = GameplayView(), GameplayView()
    hero = field.add_child(Box(1000, 1000))
    camera = hero.add_child(FollowCamera())
    camera.local_position = (0, 100)
    desk.show(field)
    assert desk.colour_at(320, 140) == (255, 0, 0)
    hero.reparent(house)
    hero.position = (-500, 0)
    desk.show(house)
    assert desk.colour_at(320, 140) == (255, 0, 0) and camera.camera.position == (-500, 100)
    house.add_child(FollowCamera())
    with pytest.raises(TypeError, match="nothing to follow"):
        desk.frames()


def test_a_prompt_stays_over_the_chest_that_carries_it_wherever_the_camera_goes(desk):
    view = desk.show(GameplayView())
    prompt = view.add_child(Box(1000, 1000)).add_child(Prompt("Jump", align="center"))
    prompt.local_position, view.world_camera = (0, 50), arcade.Camera2D(position=(1100, 1000), zoom=2)
    assert desk.colour_at(120, 340) != (0, 0, 0) and prompt.position == approx((120, 340))


def test_a_torch_faces_with_the_hero_though_it_flickers_or_is_put_down_and_picked_up():
    game, hero, torch = armed()
    hero.scale_x = -1
    torch.scale = game.run(frames=1) and 2
    assert game.run(frames=1) and torch.scale == (-2, 2)
    torch.local_position = torch.local_angle = None
    hero.scale_x = 1
    torch.local_angle = game.run(frames=1) and 0
    assert torch.scale == (2, 2)


def test_the_stock_sword_goes_into_its_new_owners_hand():
    game = Playtest()
    sword = game.add(Box()).add_child(Sword())
    sword.reparent(game.add(Box(500, 0)))
    assert sword.position == (500, 0)


def test_a_chests_prompt_is_over_it_in_each_half_of_a_split_screen_that_shows_it(desk):
    view = desk.show(GameplayView())
    chest = view.add_child(InputNode())
    chest.position, prompt = (1000, 0), chest.add_child(Prompt("Jump", align="center"))
    prompt.local_position, left = (0, 50), arcade.Camera2D(position=(700, 0))
    view.split_screen(left, arcade.Camera2D(position=(900, 0)))
    assert [desk.colour_at(x, 290) != (0, 0, 0) for x in (160, 460, 580)] == [False, False, True]
    left.position = (1000, 0)
    assert [desk.colour_at(x, 290) != (0, 0, 0) for x in (160, 460, 580)] == [True, False, True]
