import itertools
import math
import random

import attrs
import pytest

from floptle_arcade import (
    MENU,
    Axis2,
    HandshakeError,
    InputMap,
    InputNode,
    InputSystem,
    MapError,
    Menu,
    Moment,
    Motion,
    MotionMatch,
    NetInput,
    Stick,
    check_handshake,
    handshake,
)
from floptle_arcade.testing import Playtest
from floptle_arcade.tools.check import check
from floptle_arcade.tools.editor.forms import Form
from tests.demos.test_fighter import enter

FANCY = Motion("m", [{4, 1}, 6], 9, max_hold=5, any_order=True)


def with_motion(motion):
    return attrs.evolve(InputMap.starter(), motions=[motion])


def by_trying_everything(motion, past):
    steps = [step if isinstance(step, tuple) else (step,) for step in motion.dirs]

    def held(step, ticks):
        return len(list(itertools.takewhile(step.__contains__, ticks)))

    def fits(index, at):
        step = steps[index]
        before, after = held(step, past[at::-1]), held(step, past[at + 1 :])
        if index == 0 and motion.charge:
            return before >= motion.charge
        return before and (not motion.max_hold or index == len(steps) - 1 or before + after <= motion.max_hold)

    def is_clean(ticks):
        return all(set(past[a:b]) <= set(step) for step, a, b in zip(steps, ticks, ticks[1:], strict=False))

    choices = itertools.combinations(range(max(0, len(past) - motion.window), len(past)), len(steps))
    return any(all(map(fits, itertools.count(), each)) and (not motion.strict or is_clean(each)) for each in choices)


@pytest.mark.parametrize("seed", range(25))
def test_a_motion_matches_exactly_when_its_rules_say(seed):
    rng = random.Random(seed)
    steps = [rng.sample([2, 3, 6], rng.randint(1, 2)) for _ in range(rng.randint(1, 3))]
    motion = Motion("m", steps, 11, rng.choice([0, 0, 4]), rng.random() < 0.5, max_hold=rng.choice([0, 3]))
    game, past = Playtest(with_motion(motion)), []
    for digit in "".join(rng.choice("2365") * rng.choice([1, 1, 2, 3, 4, 9]) for _ in range(25)):
        past.append(int(digit))
        assert enter(game, digit).input.motion("m") == by_trying_everything(motion, past)


@pytest.mark.parametrize(("dirs", "digits", "entered"), [
    ([6, 2, 4, 8], "4123698", True), ([6, 2, 4, 8], "89632", False), ([6, 2, 4, 8] * 2, "66224488", False),
    ([6, 2, 4, 8] * 2, "62486248", True), ([[3, 6], [2, 3]], "33", False), ([[3, 6], 3], "63", True),
    ([[3, 6], 6], "36", True),
])  # fmt: skip
def test_a_circle_starts_anywhere_and_needs_a_move_for_each_step(dirs, digits, entered):
    assert enter(Playtest(with_motion(Motion("m", dirs, 30, any_order=True))), digits).input.motion("m") == entered


def test_the_best_motion_has_most_steps_and_says_when_it_was():
    me = enter(Playtest(), "5412366", ticks=2).input
    assert me.best_motion(["qcf", "dp", "hcf"]) == MotionMatch("hcf", began=11, ended=3)
    assert me.best_motion(["dp", "qcb"]) is None
    me = enter(Playtest(), "6236").input
    assert [me.best_motion(names).name for names in (["dp", "qcf"], ["qcf", "dp"])] == ["dp", "qcf"]


def test_the_history_has_directions_and_presses_but_not_for_a_blocked_reader():
    game = enter(enter(Playtest(), "2").tap("Space"), "36")
    hero = game.system.player(1, context="gameplay")
    assert game.input.consume("Jump") and game.input.press_age("Jump") == 1
    assert game.input.history() == [Moment(2), Moment(3, ("Advance", "Confirm", "Jump")), Moment(6)]
    game.system.contexts.push(MENU)
    game.run(ticks=1)
    assert (hero.history(3), hero.press_age("Jump")) == ([Moment(5)] * 3, None)


def test_a_press_that_was_rolled_back_leaves_the_history():
    game = Playtest().tap("Space").run(ticks=1)
    before = game.system.snapshot()
    game.tap("Space").run(ticks=1).system.restore(before)
    assert ["Jump" in moment.presses for moment in game.run(ticks=1).input.history(2)] == [True, False]


def test_a_mashed_button_fills_the_whole_history():
    game = Playtest()
    for _ in range(400):
        game.tap("Space").run(ticks=1)
    assert ["Jump" in moment.presses for moment in game.input.history(180)] == [True] * 180


def test_two_buttons_are_spent_together_or_not_at_all():
    me = Playtest().tap("Space").run(ticks=3).tap("Mouse:Left").run(ticks=1).input
    assert not me.consume(["Jump", "Fire"], 8) and me.buffered("Jump", 8)
    assert me.consume(["Jump", "Fire"], 8, apart=3) and not me.buffered("Jump", 8) and not me.buffered("Fire")


def test_a_release_is_buffered_once_and_an_interruption_is_none():
    game = Playtest().press("Space").run(ticks=9).release("Space").run(ticks=3)
    assert [game.input.consume("Jump", release=True) for _ in range(2)] == [True, False]
    game.press("Space").run(ticks=9).system.set_enabled("Jump", False)
    assert not game.run(ticks=1).system.player(1).buffered("Jump", release=True)


def test_a_freeze_takes_input_ages_nothing_and_rolls_back():
    game = enter(Playtest(), "2")
    before = game.system.snapshot()
    game.input.freeze_buffers(180)
    enter(game.tap("Space"), "36" + "5" * 178 + "55")
    assert (game.input.best_motion("qcf"), game.input.press_age("Jump")) == (MotionMatch("qcf", 2, 2), 2)
    assert game.run(ticks=9).input.motion("qcf") and not game.run(ticks=1).input.motion("qcf")
    game.system.restore(before)
    assert game.tap("Space").run(ticks=5).input.press_age("Jump") == 4
    with pytest.raises(ValueError, match="at most 180"):
        game.input.freeze_buffers(181)


@pytest.mark.parametrize("keep", [False, True])
def test_consuming_a_motion_can_keep_a_charge_but_never_gives_it_twice(keep):
    game = enter(Playtest(), "4" * 45)
    game.input.consume_motion(keep_charge=keep)
    assert enter(game, "46").input.motion("chargeF") == keep
    game.input.consume_motion(keep_charge=keep)
    assert not enter(game, "6").input.motion("chargeF")


@pytest.mark.parametrize(("ticks", "pauses", "charged"), [(45, True, True), (20, True, False), (45, False, False)])
def test_directions_stand_still_under_a_menu_that_pauses(ticks, pauses, charged):
    game = enter(Playtest(), "4", ticks)
    game.add(Menu("Paused", ["Resume"], pauses=pauses))
    game.run(1).tap("Enter").run(ticks=2)
    assert enter(game, "6").input.motion("chargeF") == charged


def test_a_bot_has_its_own_releases_and_freeze():
    game = Playtest()
    node = game.add(InputNode())
    node.drive().tap("Jump")
    node.input.freeze_buffers(10)
    game.tap("Space").run(ticks=10)
    assert node.input.buffered("Jump", release=True) and not game.input.buffered("Jump", release=True)


@pytest.mark.parametrize("combine", ["Strongest", "Sum"])
@pytest.mark.parametrize(("snap", "tilt", "digits"), [
    (8, 0.74, "69874123"), (8, 0.58, "69874123"), (8, 0.57, "55555555"), (0, 0.74, "65854525"),
])  # fmt: skip
def test_a_snapped_stick_has_diagonals_whenever_it_has_cardinals_on_both_peers(combine, snap, tilt, digits):
    stick = Stick(None, "LeftStickX", "LeftStickY", snap=snap)
    here, there = (InputSystem(InputMap(axes2=[Axis2("Move", each, combine=combine)])) for each in ([stick], []))
    game = Playtest(here.map)
    for eighth, digit in enumerate(digits):
        angle = eighth * math.pi / 4
        game.tilt("Pad:LeftStickX", tilt * math.cos(angle)).tilt("Pad:LeftStickY", tilt * math.sin(angle))
        (sent,) = game.system.sample_tick(1 / 60)
        here.apply_tick(1 / 60, [sent])
        there.apply_tick(1 / 60, [NetInput.from_bytes(sent.to_bytes(), there.map)])
        assert here.player(1).dir() == there.player(1).dir() == int(digit)


def test_the_new_fields_are_written_only_when_used_and_peers_compare_them():
    fancy = with_motion(FANCY)
    assert "dirs: [[1, 4], 6], window: 9, max_hold: 5, any_order: true" in fancy.dumps()
    assert InputMap.parse(fancy.dumps()) == fancy and "any_order" not in InputMap.starter().dumps()
    check_handshake(handshake(fancy), fancy)
    for change in ({"max_hold": 0}, {"any_order": False}, {"dirs": [4, 6]}):
        with pytest.raises(HandshakeError, match="motions differ"):
            check_handshake(handshake(fancy), with_motion(attrs.evolve(FANCY, **change)))


@pytest.mark.parametrize(("fields", "advice"), [
    ("dirs: [[], 6]", "is empty"), ("dirs: [[1, 0]]", "from 1 to 9"), ("dirs: [[[1]]]", "a whole number"),
    ("dirs: [4, 6], charge: 9, any_order: true", "remove either"), ("dirs: [4], max_hold: -1", "max_hold must"),
])  # fmt: skip
def test_a_bad_motion_says_why(fields, advice):
    with pytest.raises(MapError, match=advice):
        InputMap.parse(f'InputMap(motions: [Motion(name: "m", window: 9, {fields})])')


def test_the_editor_takes_sets_with_slashes():
    form = Form(Motion("m", [2], 9))
    form.field("dirs").text, form.field("max_hold").text = "4 / 1, 6", "5"
    form.field("any_order").cycle()
    assert form.result() == FANCY and Form(FANCY).field("dirs").text == "1/4 6"
    form.field("dirs").text = "1/"
    with pytest.raises(MapError, match="type 1/4"):
        form.result()


def test_check_reads_lists_of_names(tmp_path):
    (tmp_path / "input.ron").write_text(InputMap.starter().dumps())
    (tmp_path / "game.py").write_text(
        'self.input.consume(["Jump", "Kick"])\nme.press_age("Jmp")\nme.best_motion(("qcf", "qfc"))\n'
        'me.best_motion([name for name in ("dp", "pd") if ready(name)])\n'
    )
    assert [each.name for each in check(tmp_path) if each.code == "missing"] == ["Kick", "Jmp", "qfc", "pd"]


def test_from_walk_is_saved_and_peers_compare_it():
    plain, walking = (
        InputMap(motions=[Motion("dp", [6, 2, 3], 14, max_hold=12, from_walk=each)]) for each in (False, True)
    )
    assert InputMap.parse(walking.dumps()) == walking and "from_walk" not in plain.dumps()
    with pytest.raises(HandshakeError, match="motions differ: 'dp'"):
        check_handshake(handshake(plain), walking)
    with pytest.raises(MapError, match="from_walk needs steps in order"):
        Motion("circle", [6, 2, 4, 8], 30, any_order=True, from_walk=True)
