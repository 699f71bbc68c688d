import math

import arcade
import pytest
from pytest import approx

from floptle_arcade import (
    Axis2,
    ControlsScreen,
    Cursor,
    Device,
    GameplayNode,
    GameplayView,
    InputMap,
    InputNode,
    InputSystem,
    Keys2,
    MapError,
    Menu,
    NetInput,
    PredictedNode,
    Stick,
    glyph,
)
from floptle_arcade.testing import Playtest
from floptle_arcade.tools.editor.binder import _choices
from tests.contexts.test_controls_screen import labels
from tests.netplay.test_sessions import Machine, Network

STICK = Stick(None, "RightStickX", "RightStickY")
ARROWS = Keys2("KeyI", "KeyK", "KeyJ", "KeyL")
LEFT, RIGHT, UP, DOWN = (approx(each, abs=1e-6) for each in ((-1, 0), (1, 0), (0, 1), (0, -1)))


def with_aim(*bindings, players=1):
    return InputMap(axes2=[Axis2("Aim", bindings or [STICK, Cursor()])], players=players).with_defaults(InputMap.starter())  # fmt: skip


class Hero(GameplayNode, arcade.Sprite):
    def __init__(self, x=100, y=100):
        super().__init__(center_x=x, center_y=y)

    def on_ready(self):
        self.input.aim_from(self)


def aim(game, player=1):
    return game.run(frames=1).input.player(player).axis2("Aim")


def test_the_aim_is_from_the_middle_until_a_hero_comes_and_follows_them_under_a_still_mouse():
    game = Playtest(with_aim())
    assert aim(game) == (0, 0) and aim(game.point_at(740, 460)) == approx((math.sqrt(0.5),) * 2)
    hero = game.add(Hero(740, 100))
    assert aim(game) == UP
    hero.position = (900, 460)
    assert aim(game) == LEFT
    hero.position = (740, 460)
    assert aim(game) == (0, 0)
    hero.kill()
    assert aim(game.point_at(640, 0)) == DOWN


def test_of_the_mouse_a_stick_and_keys_the_one_moved_last_speaks_and_the_prompt_follows():
    game = Playtest(with_aim(STICK, Cursor(), ARROWS))
    game.add(Hero())
    assert (aim(game.point_at(500, 100)), game.input.hint("Aim")) == (RIGHT, "Mouse")
    assert aim(game.tilt("Pad:RightStickY", 0.1)) == RIGHT  # drift
    assert (aim(game.tilt("Pad:RightStickY", 1)), game.input.hint("Aim")) == (UP, "Right Stick")
    assert (aim(game.point_at(502, 100)), game.input.hint("Aim")) == (UP, "Right Stick")  # a bumped desk
    assert (aim(game.point_at(0, 100)), game.input.hint("Aim")) == (LEFT, "Mouse")
    assert aim(game.tilt("Pad:RightStickY", -1)) == DOWN and aim(game.tilt("Pad:RightStickY", 0)) == (0, 0)
    assert aim(game.point_at(500, 100).press("KeyI")) == UP and aim(game.point_at(0, 100)) == LEFT
    assert (aim(game.press("KeyL")), game.input.hint("Aim")) == (approx((0.7071, 0.7071), abs=1e-3), "I J K L")
    assert (aim(game.tilt("Pad:RightStickY", 1).tap("Mouse:Left")), game.input.hint("Aim")) == (LEFT, "Mouse")
    assert glyph(game.input, "Aim") is glyph(game.input, Cursor())


def test_a_player_who_walks_by_pad_and_aims_by_mouse_sees_the_mouse_for_aim_alone():
    game = Playtest(with_aim())
    for step in range(4):
        game.tap("Pad:South").run(0.1).point_at(100 * step, 0).run(0.1)
    assert (game.input.last_device, game.input.hint("Aim"), game.input.hint("Jump")) == (Device.PAD, "Mouse", "A")


def test_a_menu_blocks_the_aim_and_a_resting_mouse_does_not_take_it_from_the_stick_afterwards():
    game = Playtest(with_aim())
    hero = game.add(Hero())
    game.point_at(500, 100).run(frames=1)
    for expected in (RIGHT, (0, 0)):
        menu = game.add(Menu("Paused", ["Resume"]))
        assert game.run(frames=1) and hero.input.axis2("Aim") == (0, 0)
        menu.close()
        assert game.run(frames=1) and hero.input.axis2("Aim") == expected
        game.tilt("Pad:RightStickY", 1).tilt("Pad:RightStickY", 0)


def test_an_enemy_of_the_heros_class_aims_as_its_bot_says_and_does_not_take_the_players_aim():
    game = Playtest(with_aim())
    game.add(Hero())
    enemy = game.add(Hero(900, 100))
    bot = enemy.drive()
    bot.set_axis("Aim", (0, -1))
    assert aim(game.point_at(500, 100)) == RIGHT and enemy.input.axis2("Aim") == DOWN
    bot.stop()
    assert aim(game) == LEFT


def test_a_plain_sprite_a_child_with_no_place_and_none_can_be_aimed_from_but_not_a_point():
    game, sprite = Playtest(with_aim()).point_at(640, 100), arcade.Sprite(center_x=700, center_y=100)
    for origin, expected in ((sprite, LEFT), (game.add(Hero()).add_child(InputNode()), RIGHT), (None, DOWN)):
        game.input.aim_from(origin)
        assert aim(game) == expected
    with pytest.raises(TypeError, match=r"aim_from\(self\), not \(1, 2\)"):
        game.input.aim_from((1, 2))
    game.input.aim_from(game.add(InputNode()))
    with pytest.raises(TypeError, match="has no position"):
        aim(game)


def test_it_goes_through_the_players_own_camera_and_each_view_keeps_its_hero(desk):
    desk.system.defaults = with_aim(STICK, Cursor(player=2), players=2)
    field, house = desk.show(GameplayView()), GameplayView()
    hero, _ = field.add_child(Hero(1000, 1000), 2), house.add_child(Hero(600, 240), 2)
    field.add_child(Hero())
    turned = arcade.Camera2D(position=(1000, 1000), zoom=2, up=(1, 0))
    field.split_screen(arcade.Camera2D(), turned)
    desk.point(480, 400)
    assert hero.input.axis2("Aim") == RIGHT and hero.input.player(1).axis2("Aim") == (0, 0)
    desk.point(480, 240).show(house)
    assert house.input.player(2).axis2("Aim") == LEFT
    desk.point(480, 100).show(field)
    assert hero.input.axis2("Aim") == LEFT


def test_a_window_with_no_tree_aims_from_its_sprite_and_a_bare_system_from_the_middle(desk):
    desk.system.defaults, sprite = with_aim(), arcade.Sprite(center_x=100, center_y=100)
    desk.system.player(1).aim_from(sprite)
    assert desk.point(100, 300).system.player(1).axis2("Aim") == UP
    system = InputSystem(with_aim())
    system.raw.move_pointer(-0.5, 0)
    (sent,) = system.sample_tick(1 / 60)
    system.apply_tick(1 / 60, [NetInput.from_bytes(sent.to_bytes(), system.map)])
    assert system.player(1).axis2("Aim") == LEFT


def test_online_each_machine_aims_from_its_own_hero_and_both_see_both():
    class Gunner(PredictedNode, Hero):
        pass

    machines = [Machine(number, with_aim(players=2)) for number in (1, 2)]
    for machine in machines:
        machine.gunners = [machine.game.add(Gunner(100 + 800 * index, 100), index + 1) for index in (0, 1)]
        machine.game.point_at(500, 100)
    Network(*machines, lag=(2, 4), play=lambda game, chance: None).run(60)
    assert [[each.input.axis2("Aim") for each in machine.gunners] for machine in machines] == [[RIGHT, LEFT]] * 2


def test_the_file_the_editor_and_the_controls_screen_know_it():
    input_map = with_aim(STICK, Cursor(), Cursor(player=2), players=2)
    assert "Cursor()," in input_map.dumps() and InputMap.parse(input_map.dumps()) == input_map
    assert InputMap.parse('InputMap(axes2: [Axis2(name: "Aim", bindings: [Cursor])])').axes2[0].bindings == (Cursor(),)
    with pytest.raises(MapError, match="1D axis"):
        InputMap.parse('InputMap(axes1: [Axis1(name: "Aim", bindings: [Cursor()])])')
    assert {each.label: each.value for each in _choices(Axis2, whole=True)}["Cursor"] == Cursor()
    game = Playtest(with_aim())
    shown = labels(game.add(ControlsScreen()).children[0])
    assert {"Aim", "Mouse", "Right Stick"} <= shown and "Aim: Up" not in shown
