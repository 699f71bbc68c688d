"""When an action is down, and what each domain sees of it."""

import math

import pytest
from bare_game import DT, WALL, Game, map_of, play

from floptle_arcade import (
    Action,
    Analog,
    Axis1,
    Binding,
    Key,
    Keys1,
    MouseButton,
    PadButton,
    UnknownNameError,
)


@pytest.fixture
def game():
    return play(Jump="Space KeyJ Pad:South Virtual:jump", Fire="Mouse:Left Pad:RightZ").plug()


@pytest.mark.parametrize("second", ["KeyJ", "Pad:South", "Virtual:jump"])
def test_a_second_control_neither_presses_nor_releases_an_action(game, second):
    assert game.press("Space").tick().state("Jump") == "press held"
    assert game.press(second).tick().state("Jump") == "held"
    assert game.release("Space").tick().state("Jump") == "held"
    assert game.release(second).tick().state("Jump") == "release"
    assert game.tick().state("Jump") == ""


def test_one_key_presses_every_action_that_binds_it():
    assert play(Jump="Space", Swim="Space").press("Space").tick().presses() == ["Jump", "Swim"]


def test_a_key_bound_twice_is_one_binding():
    game = play(Sprint="Shift ShiftLeft ShiftLeft")
    assert game.tap("ShiftLeft", "ShiftRight").tick().presses() == ["Sprint", "Sprint"]
    assert game.state("Sprint") == "press release"


@pytest.mark.parametrize(("first", "second"), [(Game.tick, Game.frame), (Game.frame, Game.tick)])
def test_each_domain_sees_each_edge_once_in_its_next_pass(game, first, second):
    for change, edge, after in ((game.press, "press held", "held"), (game.release, "release", "")):
        change("Space")
        assert [run(game).state("Jump") for run in (first, first, second, second)] == [edge, after, edge, after]


def test_a_tap_between_passes_has_both_edges_and_is_not_held(game):
    assert game.tap("Space").tick().state("Jump") == game.frame().state("Jump") == "press release"


def test_letting_go_and_pressing_again_between_passes_has_both_edges_and_is_held(game):
    assert game.press("Space").tick(5).release("Space").press("Space").tick().state("Jump") == "press held release"
    assert game.me.held_secs("Jump") == DT


def test_presses_come_in_order_with_their_repeats(game):
    assert game.tap("Space", "Mouse:Left", "KeyJ").tick().presses() == ["Jump", "Fire", "Jump"]
    assert game.tick().presses() == []


def test_nothing_shows_before_the_next_pass(game):
    assert game.tick().press("Space").state("Jump") == ""
    assert game.tick().release("Space").state("Jump") == "press held"


def test_a_hold_is_timed_by_each_domain_from_the_pass_that_shows_the_press(game):
    held = game.tick(3).frame(2).press("Space").me.held_secs
    assert game.tick(dt=0.25) and held("Jump") == 0.25
    assert game.tick(2, dt=0.5) and held("Jump") == 1.25
    assert game.frame(dt=0.125) and held("Jump") == 0.125
    assert game.frame(dt=0) and held("Jump") == 0.125
    assert game.release("Space").tick() and held("Jump") == 0


def test_the_hundredth_hold_is_timed_like_the_first(game):
    for _ in range(100):
        assert game.press("Space").tick(2).me.held_secs("Jump") == 2 * DT
        assert game.release("Space").tick().me.released_after("Jump") == 2 * DT


@pytest.mark.parametrize("control", ["Space", "Pad:South", "Virtual:jump"])
def test_a_repeated_press_and_a_release_with_no_press_are_ignored(game, control):
    assert game.release(control).tick().state("Jump") == ""
    assert game.press(control, control).tick().presses() == ["Jump"]
    assert game.press(control).tick().state("Jump") == "held"
    assert game.release(control, control).tick().state("Jump") == "release"
    assert game.press(control).tick().state("Jump") == "press held"


@pytest.mark.parametrize(("threshold", "let_go"), [(0.5, 0.4), (0.25, 0.2), (1, 0.8)])
def test_a_trigger_goes_down_at_its_threshold_and_up_below_four_fifths_of_it(threshold, let_go):
    game = play(Action("Fire", [Binding("Pad:RightZ", threshold=threshold)])).plug()
    pulls = [threshold - 0.001, threshold, let_go, let_go - 0.001, threshold - 0.001, threshold]
    states = [game.tilt("Pad:RightZ", pull).tick().state("Fire") for pull in pulls]
    assert states == ["", "press held", "held", "release", "", "press held"]


def test_a_threshold_of_nothing_answers_the_lightest_touch_but_not_rest():
    game = play(Action("Fire", [Binding("Pad:RightZ", threshold=0)])).plug()
    states = [game.tilt("Pad:RightZ", pull).tick().state("Fire") for pull in (0, 0.0001, 0)]
    assert states == ["", "press held", "release"]


def test_a_button_has_no_threshold():
    game = play(Action("Jump", [Binding("Space", threshold=3), Binding("Pad:South", threshold=3)])).plug()
    assert game.press("ShiftLeft").tap("Space", "Pad:South").tick().presses() == ["Jump", "Jump"]


def test_one_trigger_can_have_a_soft_pull_and_a_hard_one():
    game = play(*(Action(name, [Binding("Pad:RightZ", threshold=at)]) for name, at in (("Aim", 0.2), ("Fire", 0.9))))
    held = [game.plug().tilt("Pad:RightZ", pull).tick().held() for pull in (0.3, 1, 0.7, 0.1)]
    assert held == [["Aim"], ["Aim", "Fire"], ["Aim"], []]


def test_a_whole_axis_presses_either_way_and_half_of_one_only_its_own():
    game = play(Lean="Pad:LeftStickX", Right="Pad:LeftStickX+", Left="Pad:LeftStickX-").plug()
    assert game.lean(0.6, 0).tick().held() == ["Lean", "Right"]
    assert game.lean(-0.6, 0).tick().held() == ["Lean", "Left"]
    assert game.presses() == ["Left"]


def test_a_trigger_as_a_modifier_a_gate_or_an_axis_key_goes_down_at_a_half_and_up_below_two_fifths():
    game = play(
        Axis1("Gated", [Analog("Pad:LeftStickX", gate=["Pad:LeftZ"])]),
        Axis1("Keyed", [Keys1("KeyQ", "Pad:LeftZ")]),
        Action("Vault", [Binding("Pad:LeftZ+Pad:South", threshold=0.9)]),
    )
    game.plug().lean(1, 0).press("Pad:South")
    for pull, down in ((0.499, 0), (0.5, 1), (0.4, 1), (0.399, 0)):
        game.tilt("Pad:LeftZ", pull).tick()
        assert (game.me.pressed("Vault"), game.axis("Gated"), game.axis("Keyed")) == (down, down, down)


def test_each_whole_notch_of_the_wheel_is_one_tap_of_its_own_direction():
    game = play(Next="Mouse:WheelUp", Last="Mouse:WheelDown")
    assert game.scroll(2).scroll(-1).tick().presses() == ["Next", "Next", "Last"]
    assert game.state("Next") == "press release"
    assert game.tap("Mouse:WheelDown", "Mouse:WheelUp").tick().presses() == ["Last", "Next"]
    assert game.scroll(0, sideways=3).tick().presses() == []


def test_parts_of_a_notch_add_up_and_turning_back_starts_again():
    game = play(Next="Mouse:WheelUp")
    assert [len(game.scroll(0.1).tick().presses()) for _ in range(20)] == ([0] * 9 + [1]) * 2
    assert game.scroll(0.9).scroll(-0.1).scroll(0.9).tick().presses() == []
    assert game.scroll(0.1).tick().presses() == ["Next"]


def test_mouse_travel_taps_an_action_each_time_it_adds_up_to_the_threshold():
    game = play(Action("Shake", [Binding("Mouse:MotionX", threshold=10)]), Tilt="Mouse:ScrollX")
    assert [len(game.mouse(dx, 50).tick().presses()) for dx in (9, 1, 25, 5, -9, -1)] == [0, 1, 2, 1, 0, 1]
    assert game.scroll(0, sideways=1).tick().presses() == ["Tilt", "Tilt"]


def test_a_notch_does_not_disturb_an_action_that_a_key_holds():
    game = play(Jump="Space Mouse:WheelUp").press("Space").tick()
    assert game.scroll(1).tick().state("Jump") == "held"


def test_a_wild_spin_of_the_wheel_is_at_most_a_thousand_taps():
    assert len(play(Next="Mouse:WheelUp").scroll(1e6).tick().presses()) == 1000


@pytest.mark.parametrize("control", ["Pad:South", "Pad:RightZ"])
@pytest.mark.parametrize("end", [Game.lose_focus, Game.unplug, lambda game: game.push(WALL)])
def test_a_release_that_the_player_did_not_make_is_an_interruption(control, end):
    game = end(play(Jump=control).plug().press(control).tick().frame())
    assert game.tick().state("Jump") == game.frame().state("Jump") == "release interrupted"
    assert game.tick().state("Jump") == ""


def test_losing_focus_can_leave_the_pads_alone(game):
    game.press("Pad:South", "Mouse:Left").tick().raw.release_all(pads=False)
    assert (game.tick().state("Jump"), game.state("Fire")) == ("held", "release interrupted")


def test_a_tap_from_code_is_for_one_player_and_does_not_disturb_a_hold():
    game = play(Jump="Space", players=2).tick(2)
    game.system.trigger("Jump", player=2)
    assert (game.tick().state("Jump"), game.state("Jump", player=2)) == ("", "press release")
    game.press("Space").tick().system.trigger("Jump")
    assert game.tick().state("Jump") == "held"


@pytest.mark.parametrize("run", [Game.tick, Game.frame])
def test_a_domain_that_waits_long_keeps_two_thousand_taps_and_then_thins_the_late_ones(run):
    game = play(Next="Mouse:WheelUp").scroll(1000).scroll(1000)
    assert len(run(game.scroll(48)).presses()) == 2048
    game = play(Next="Mouse:WheelUp").scroll(1000).scroll(1000)
    assert len(run(game.scroll(49)).presses()) == 1026


def test_a_hold_that_began_or_ended_among_thinned_taps_is_still_right():
    game = play(Next="Mouse:WheelUp", Jump="Space", Duck="KeyC").press("KeyC").tick()
    game.scroll(1000).scroll(1000).release("KeyC").tap("Space", "Space").press("Space").scroll(1000).tick()
    assert (game.state("Duck"), game.held(), game.presses().count("Jump")) == ("release", ["Jump"], 2)


def test_raw_polls_have_their_edges_once_in_each_domain(game):
    def polls(key):
        return game.me.key_just_pressed(key), game.me.key(key), game.me.key_just_released(key)

    game.press("KeyZ", "Mouse:Back")
    for run in (game.tick, game.frame):
        assert run() and polls(Key.Z) == polls("Z") == polls(MouseButton.BACK) == polls("Mouse:Back") == (1, 1, 0)
        assert run() and (polls("z"), polls("x")) == ((0, 1, 0), (0, 0, 0))
    game.release("KeyZ").lose_focus()
    for run in (game.tick, game.frame):
        assert run() and polls("z") == polls("mouse:back") == (0, 0, 1)
        assert run() and polls("z") == polls("mouse:back") == (0, 0, 0)


def test_an_either_side_key_polls_both_sides_and_presses_the_left(game):
    assert game.press("ShiftRight").tick().me.key(Key.SHIFT) and not game.me.key(Key.SHIFT_LEFT)
    assert game.press("Control").tick().me.key(Key.CONTROL_LEFT)
    assert not game.release("Control").press("Unidentified").tick().me.key(Key.CONTROL)
    assert not game.me.key(Key.UNIDENTIFIED) and not game.me.key(MouseButton.WHEEL_UP)


def test_the_pointer_poll_says_where_it_is_and_moves_once_in_each_domain(game):
    assert game.tick(2).frame(2).me.pointer is None and not game.me.pointer_moved
    game.point(0.5, -3)
    for run in (game.tick, game.frame):
        assert (run().me.pointer, game.me.pointer_moved) == ((0.5, -1), True)
        assert (run().me.pointer, game.me.pointer_moved) == ((0.5, -1), False)
    assert not game.point(0.5, -1).tick().me.pointer_moved


READS = ["pressed", "just_pressed", "just_released", "interrupted", "held_secs", "buffered", "consume", "toggled"]


@pytest.mark.parametrize("read", [*READS, "axis1", "axis2", "motion", "repeated_direction", "hint", "cancel_gestures"])
def test_an_unknown_name_raises_or_is_logged_once_and_reads_neutral(read, caplog):
    with pytest.raises(UnknownNameError, match="Jmup"):
        getattr(play(Jump="Space").me, read)("Jmup")
    lenient = getattr(Game(map_of(Jump="Space"), strict=False).tick().me, read)
    assert lenient("Jmup") == lenient("Jmup") in (0, (0, 0), "", None)
    assert ["Jmup" in record.getMessage() for record in caplog.records] == [True]


def test_an_unknown_key_raises_or_is_logged_once_and_reads_as_up(caplog):
    with pytest.raises(UnknownNameError, match=r"There is no key called 'spcae'.*space"):
        play().me.key("spcae")
    me = Game(map_of(), strict=False).press("Space", "KeyA").tick().me
    assert (me.key("spcae"), me.key("spcae"), len(caplog.records)) == (False, False, 1)


@pytest.mark.parametrize(("mistake", "error", "says"), [
    (lambda game: game.raw.press(PadButton.SOUTH), TypeError, "Say which pad"),
    (lambda game: game.raw.press(32), TypeError, "32"),
    (lambda game: game.me.key(32), TypeError, "32"),
    (lambda game: game.raw.move_axis("LeftZ", 1, "1"), TypeError, "'LeftZ' is not a PadAxis"),
    (lambda game: game.raw.move_mouse("far", 0), TypeError, "Expected a number, not 'far'"),
    (lambda game: game.system.player(0), ValueError, "There is no player 0.*Players count from 1"),
    (lambda game: game.system.player(2), ValueError, "no player 2: the map has players: 1. Raise players"),
    (lambda game: game.system.player(True), ValueError, "There is no player True"),
    (lambda game: game.system.resolve_tick(math.nan), ValueError, "dt"),
    (lambda game: setattr(game.system, "map", "input.ron"), TypeError, "not 'input.ron'.*InputMap.load"),
])  # fmt: skip
def test_a_wrong_argument_is_named(game, mistake, error, says):
    with pytest.raises(error, match=says):
        mistake(game)
