import attrs
import pytest

from floptle_arcade import MENU, InputMap, Motion, Socd
from floptle_arcade.demos.fighter.arena import Arena
from floptle_arcade.demos.fighter.fight import Fight
from floptle_arcade.demos.fighter.game import MAP
from floptle_arcade.demos.fighter.opponents import Dummy
from floptle_arcade.testing import Playtest

KEYS = {"KeyA": "147", "KeyD": "369", "KeyS": "123", "KeyW": "789"}


def enter(game, digits, ticks=1):
    for digit in digits:
        for key, holds in KEYS.items():
            (game.press if digit in holds else game.release)(key)
        game.run(ticks=ticks)
    return game


@pytest.mark.parametrize("motion", InputMap.starter().motions, ids=lambda motion: motion.name)
def test_each_starter_motion_can_be_entered_facing_either_way(motion):
    steps = [step if isinstance(step, int) else step[0] for step in motion.dirs]
    digits = str(steps[0]) * motion.charge + "".join(map(str, steps))
    assert enter(Playtest(), digits).input.motion(motion.name)
    assert not enter(Playtest(), digits[:-1]).input.motion(motion.name)
    mirrored = Playtest()
    mirrored.input.set_facing(-1)
    assert enter(mirrored, digits.translate(str.maketrans("134679", "316497"))).input.motion(motion.name)


def test_history_is_180_ticks():
    game = Playtest(attrs.evolve(InputMap.starter(), motions=[Motion("slow", [2, 6], 1000)]))
    enter(game.tap("Space"), "2" + "6" * 179)
    assert game.input.motion("slow") and game.input.buffered("Jump", 1000)
    enter(game, "66")
    assert (game.input.motion("slow"), game.input.buffered("Jump", 1000), game.input.dir_held_ticks(6)) == (
        False,
        False,
        180,
    )


def test_the_motion_axis_can_be_another_and_its_socd_counts():
    starter = InputMap.starter()
    axes = [*starter.axes2[:3], attrs.evolve(starter.axes2[3], socd=Socd.LAST_WINS)]
    game = Playtest(attrs.evolve(starter, axes2=axes, motion_axis="Navigate"))
    assert game.press("ArrowRight", "ArrowLeft").run(ticks=1).input.dir() == 4


def test_a_blocked_reader_has_no_motions():
    game = enter(Playtest(), "236")
    hero = game.system.player(1, context="gameplay")
    game.system.contexts.push(MENU)
    game.run(ticks=1)
    assert (hero.motion("qcf"), hero.dir()) == (False, 5)


def test_rumble_reaches_only_that_players_pad_and_nothing_without_one():
    game, shaken = Playtest(MAP), []
    game.system.raw.connect_pad("one", rumble=lambda *how: shaken.append(how))
    game.input.player(2).rumble()
    game.input.rumble(7, 0.3)
    assert (shaken, game.input.pad.id, game.input.player(2).pad) == ([(1.0, 0.3)], "one", None)


@pytest.fixture
def fight():
    game = Playtest(MAP)
    game.arena = game.add(Arena())
    game.run(ticks=70)
    game.first, game.second = game.arena.bout.bodies
    return game


@pytest.mark.parametrize(("digits", "button", "move"), [
    ("5", "KeyF", "light"), ("5", "KeyG", "heavy"), ("2", "KeyG", "sweep"), ("236", "KeyF", "fireball"),
    ("6236", "KeyF", "uppercut"), ("1" * 20 + "6", "KeyG", "rush"), ("656", None, "dash"), ("454", None, "backdash"),
    ("9", "KeyF", "air kick"),
])  # fmt: skip
def test_the_demos_move_list(fight, digits, button, move):
    enter(fight, digits, ticks=2).tap(*filter(None, [button])).run(ticks=1)
    assert fight.first.doing == move


@pytest.mark.parametrize(
    ("guard", "attack", "lost"),
    [([], "5", 14), (["ArrowRight"], "5", 1), (["ArrowRight"], "2", 12), (["ArrowRight", "ArrowDown"], "2", 1)],
)
def test_holding_back_blocks_and_a_sweep_must_be_blocked_low(fight, guard, attack, lost):
    fight.first.x, fight.second.x = 1120, 1220
    enter(fight.press(*guard), attack).tap("KeyG").run(ticks=11)
    assert fight.second.health == 100 - lost and fight.arena.bout.hit_stop


def test_a_cross_up_beats_holding_the_old_back(fight):
    fight.first.x, fight.second.x = 600, 780
    fight.press("ArrowRight", "ArrowDown")
    enter(fight, "9", ticks=36).release("ArrowDown").tap("KeyF").run(ticks=8)
    assert fight.first.x > fight.second.x and fight.second.health == 90


def test_two_rounds_win_the_match(fight):
    for _ in range(2):
        fight.arena.bout.bodies[1].health = 0
        fight.run(ticks=225)
    assert (fight.arena.bout.phase, fight.arena.bout.wins) == ("match over", (2, 0))


@pytest.mark.parametrize("gap", [0, 1, 2, 3])
@pytest.mark.parametrize(("digits", "meter", "alone", "together", "left"), [
    ("5", 0, "light", "throw", 0), ("236", 60, "fireball", "EX fireball", 10), ("236", 49, "fireball", "fireball", 49),
    ("623", 50, "uppercut", "EX uppercut", 0),
])  # fmt: skip
def test_two_buttons_may_be_two_ticks_apart(fight, gap, digits, meter, alone, together, left):
    fight.first.meter = meter
    enter(fight, digits, ticks=2).press("KeyF").run(ticks=gap).press("KeyG").run(ticks=1)
    assert (fight.first.doing, fight.first.meter) == ((together, left) if gap <= 2 else (alone, meter))


def test_a_throw_cannot_be_blocked(fight):
    fight.first.x, fight.second.x = 1140, 1220
    fight.press("ArrowRight", "ArrowDown").tap("KeyF", "KeyG").run(ticks=8)
    assert fight.second.health == 84


@pytest.mark.parametrize(("meter", "lost"), [(100, 36), (99, 0)])
def test_a_super_needs_a_full_meter(fight, meter, lost):
    fight.first.meter = meter
    enter(fight, "236236", ticks=2).tap("KeyF").run(ticks=60)
    assert fight.second.health == 100 - lost


def test_a_walk_and_one_tap_is_no_dash(fight):
    assert enter(fight, "6" * 20 + "556") and fight.first.doing == "walk"


def test_a_walk_and_a_quarter_circle_is_a_fireball(fight):
    enter(fight, "6" * 10 + "3236", ticks=2).tap("KeyF").run(ticks=1)
    assert fight.first.doing == "fireball"


def test_an_uppercut_comes_straight_out_of_a_walk(fight):
    enter(fight, "6" * 10 + "23", ticks=2).tap("KeyF").run(ticks=1)
    assert fight.first.doing == "uppercut"


def test_a_special_entered_early_in_hit_stop_comes_out_after_it(fight):
    fight.second.x = fight.first.x + 100
    enter(fight.tap("KeyG").run(ticks=10), "236").tap("KeyF").run(ticks=1)
    assert fight.arena.bout.hit_stop > 5
    assert fight.run(ticks=fight.arena.bout.hit_stop + 1).arena.bout.bodies[0].doing == "fireball"


def test_the_display_shows_the_keys_as_they_were_pressed(fight):
    fight.press("ArrowLeft", "KeyA").run(ticks=1).press("ArrowUp", "ArrowDown").run(ticks=1)
    assert (fight.first.trail, fight.second.trail) == (("4",), ("7", "4"))


def test_the_cpu_beats_someone_who_stands_still():
    game = Playtest(MAP)
    fight = game.add(Fight([1]))
    game.run(ticks=1600)
    assert fight.arena.bout.wins[1] > 0 == fight.arena.bout.wins[0]


def test_the_dummy_plays_back_a_recording_mirrored(fight):
    fight.arena.bout.training = True
    fight.add(Dummy(fight.arena, 2))
    enter(fight.tap("KeyR"), "5" * 5 + "236", ticks=2).tap("KeyF").run(ticks=1)
    enter(fight, "5", ticks=100).tap("KeyR").run(ticks=30)
    assert fight.first.trail[:6] == ("5", "fireball", "Light", "6", "3", "2")
    assert fight.second.trail[:6] == ("5", "fireball", "Light", "4", "1", "2")
    assert fight.tap("KeyR").run(ticks=200).arena.bout.bodies[1].trail.count("fireball") == 1
