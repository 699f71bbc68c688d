import arcade
import pytest
from words import ROOT

from floptle_arcade import InputMap, Menu, PlatformerCharacter, SteeringWalker, Sword, TopDownWalker
from floptle_arcade.testing import Playtest
from floptle_arcade.tools import findings
from floptle_arcade.tools import scanner as vocabulary
from floptle_arcade.tools.scanner import scan

FILES = {
    "cameras": ["FreeCamera", "FollowCamera"],
    "walkers": ["TopDownWalker", "SteeringWalker", "PlatformerCharacter"],
    "sword": ["Sword"],
}
SCANS = {name: scan([ROOT / "nodes" / f"{name}.py"]) for name in FILES}


@pytest.mark.parametrize("file", FILES)
def test_every_name_that_they_use_is_in_the_starter_map_and_known_to_the_scanner(file):
    assert not [each for each in findings.find(InputMap.starter(), SCANS[file]) if each.code in findings.ERRORS]
    assert {use.name for use in SCANS[file].uses} == {name for node in FILES[file] for name in vocabulary.STOCK[node]}


def test_none_polls_raw_input():
    assert [each.polls for each in SCANS.values()] == [[], [], []]


def make(game, kind, *walls, at=(0, 20)):
    node = game.add(type("Body", (kind, arcade.SpriteSolidColor), {})(20, 20, *at))
    node.walls = arcade.SpriteList(lazy=True)
    node.walls.extend(arcade.SpriteSolidColor(*wall) for wall in walls)
    return node


@pytest.mark.parametrize("forward", ["KeyW", "Pad:LeftStickY+"])
@pytest.mark.parametrize("kind", [TopDownWalker, SteeringWalker])
def test_walkers_go_on_keyboard_or_pad_and_stop_at_a_thin_wall(kind, forward):
    game = Playtest()
    walker = make(game, kind, (100, 2, 0, 301))
    assert game.press(forward).run(1) and walker.center_y == pytest.approx(260)
    walker.speed = 9000
    assert game.run(1) and walker.top == pytest.approx(300, abs=0.1)


def test_steering_turns_clockwise_to_the_right():
    game = Playtest()
    walker = make(game, SteeringWalker)
    game.press("KeyE").run(0.5).release("KeyE").press("KeyW").run(1)
    assert walker.position == pytest.approx((240, 20))


@pytest.mark.parametrize(("late", "jumps"), [(5, True), (9, False)])
def test_coyote_time(late, jumps):
    game = Playtest()
    hero = make(game, PlatformerCharacter, (100, 20, 0, 0))
    game.run(0.2).press("KeyD")
    while hero.on_ground:
        game.run(ticks=1)
    game.run(ticks=late - 1).press("Pad:South").run(ticks=1)
    assert (hero.motion.y > 0) is jumps


@pytest.mark.parametrize(("height", "jumps"), [(40, True), (300, False)])
def test_a_jump_pressed_just_before_landing_counts(height, jumps):
    game = Playtest()
    hero = make(game, PlatformerCharacter, (100, 20, 0, 0), at=(0, 500))
    while hero.bottom > height:
        game.run(ticks=1)
    game.press("Space")
    assert any(game.run(ticks=1) and hero.motion.y > 0 for _ in range(40)) is jumps


def test_a_sword_hits_what_is_in_front_once_a_swing():
    game, hits = Playtest(), []
    ahead, behind = arcade.SpriteSolidColor(20, 20, 50, 20), arcade.SpriteSolidColor(20, 20, -50, 20)
    make(game, TopDownWalker).add_child(Sword([ahead, behind], hits.append))
    game.tap("Mouse:Left").run(ticks=8).tap("Pad:RightZ").run(1)
    assert hits == [ahead, ahead]


def tilted(game, x, y, ticks):
    return game.tilt("Pad:LeftStickX", x).tilt("Pad:LeftStickY", y).run(ticks=ticks)


@pytest.mark.parametrize("held", [
    ("KeyD",), ("KeyD", "KeyW"), ("KeyD", "KeyS"), ("Pad:DPadRight", "Pad:DPadUp"), ("Pad:DPadRight", "Pad:DPadDown"),
])  # fmt: skip
def test_the_platformer_runs_at_full_speed_with_up_or_down_held(held):
    game = Playtest(ROOT / "demos" / "platformer" / "input.ron")
    hero = game.add(PlatformerCharacter())
    assert game.press(*held).run(1) and hero.motion.x == pytest.approx(hero.speed)


@pytest.mark.parametrize(("x", "y", "share"), [
    (0.71, 0.71, 1), (-0.71, -0.71, -1), (0.92, 0.4, 1), (1, 1, 1), (0.4, 0, 0.29), (0.3, 0.3, 0.32), (0.05, 1, 0.05),
])  # fmt: skip
def test_on_a_stick_the_platformer_runs_at_the_rim_and_walks_on_a_gentle_tilt(x, y, share):
    game = Playtest()
    hero = game.add(PlatformerCharacter())
    assert tilted(game, x, y, 60) and hero.motion.x / hero.speed == pytest.approx(share, abs=0.01)


def test_steering_on_move_costs_no_more_speed_than_steering_on_turn():
    places = []
    for key in ("KeyD", "KeyE"):
        game = Playtest()
        walker = make(game, SteeringWalker)
        places.append(game.press("KeyW", key).run(0.5) and walker.position)
    assert places[0] == pytest.approx(places[1])


@pytest.mark.parametrize("through_a_menu", [False, True])
@pytest.mark.parametrize(("x", "y"), [(1, 0), (-1, 0), (0.7, 0.7), (-0.7, 0.7), (0.5, -0.86)])
@pytest.mark.parametrize("kind", [TopDownWalker, SteeringWalker, PlatformerCharacter])
def test_a_sticks_rebound_turns_nobody_round(kind, x, y, through_a_menu):
    game = Playtest()
    hero = make(game, kind)
    tilted(game, x, y, 20)
    if through_a_menu:
        game.add(Menu("", ["Close"]))
        game.run(0.2).tap("Enter").run(0.2)
    facing = hero.facing
    tilted(tilted(game, -0.35 * x, -0.35 * y, 2), 0, 0, 20)
    assert hero.facing == facing
