"""Gestures at their edges, pass by pass."""

import pytest
from bare_game import WALL, WASD, play, stick
from words import passthrough

from floptle_arcade import Action, Axis2, Keys2

MOVE = Axis2("Move", [WASD, stick()])


@pytest.fixture
def game():
    return play(MOVE, Jump="Space", Fire="KeyF").plug()


def passes_in_which(game, read, count=12):
    """The numbers, from 1, of the next ticks of a tenth of a second in which a read is true."""
    return [number for number in range(1, count + 1) if read(game.tick(dt=0.1).me)]


def step(me):
    return me.repeated_direction("Move").x


def test_a_tap_may_last_exactly_as_long_as_asked(game):
    me = game.press("Space").tick(3, 0.1).release("Space").tick(dt=5).me
    assert (me.tapped("Jump", 0.3), me.tapped("Jump", 0.299), me.tapped("Fire")) == (True, False, False)
    assert not game.tick().me.tapped("Jump", 9)
    assert game.tap("Space").tick().me.released_after("Jump") == 0 and me.tapped("Jump", 0)


@pytest.mark.parametrize(("gap", "doubled"), [(0.1, True), (0.101, False)])
def test_a_second_press_may_come_exactly_three_tenths_after_the_first(game, gap, doubled):
    assert not game.tap("Space").tick(dt=gap).me.double_tapped("Jump")
    assert game.tick(2, gap).tap("Space").tick().me.double_tapped("Jump") is doubled
    assert game.me.double_tapped("Jump", 0.4) and not game.tick().me.double_tapped("Jump", 0.4)


def test_presses_in_one_pass_pair_up_too(game):
    doubles = [game.tap(*["Space"] * count).tick().me.double_tapped("Jump") for count in (2, 1, 2, 1, 3, 1)]
    assert doubles == [True, False, True, True, True, True]


def test_a_slow_press_begins_a_new_pair(game):
    game.tap("Space").tick(dt=1)
    assert [game.tap("Space").tick().me.double_tapped("Jump") for _ in range(4)] == [False, True, False, True]


def test_a_long_press_fires_once_when_the_hold_gets_there(game):
    assert passes_in_which(game.press("Space"), lambda me: me.long_pressed("Jump")) == [4]
    assert passes_in_which(game.press("KeyF"), lambda me: me.long_pressed("Fire", 0.8)) == [8]
    assert passes_in_which(game.release("KeyF").press("KeyF"), lambda me: me.long_pressed("Fire", 0)) == [1]


def test_progress_rises_to_one_and_is_nothing_when_up(game):
    progress = [game.press("Space").tick(dt=0.125).me.long_press_progress("Jump", 0.5) for _ in range(5)]
    assert progress == [0.25, 0.5, 0.75, 1, 1] and game.release("Space").tick().me.long_press_progress("Jump") == 0


def test_repeats_keep_to_the_delay_and_interval_asked_for(game):
    assert passes_in_which(game.press("Space"), lambda me: me.repeated("Jump", 0.4, 0.3)) == [1, 4, 7, 10]
    assert passes_in_which(game.press("KeyF"), lambda me: me.repeated("Fire", 1, 0)) == [1, 10, 11, 12]
    steps = [game.press("KeyS").tick(dt=0.1).me.repeated_direction("Move", 0.3, 0.2) for _ in range(6)]
    assert steps == [(0, -1), (0, 0), (0, -1), (0, 0), (0, -1), (0, 0)]


def test_a_stick_steps_past_a_half_and_must_come_back_to_two_fifths_to_step_again(game):
    tilts = (0.5, 0.501, 0.401, 0.9, 0.4, 0.45, 0.501, -0.501)
    assert [step(game.lean(tilt, 0).frame().me) for tilt in tilts] == [0, 1, 0, 0, 0, 0, 1, -1]


def test_each_component_repeats_on_its_own_clock(game):
    game.press("KeyD").tick(2, 0.1).press("KeyW")
    steps = [game.tick(dt=0.1).me.repeated_direction("Move", 0.4, 9) for _ in range(4)]
    assert steps == [(0, 1), (1, 0), (0, 0), (0, 1)]


def test_taps_in_one_slow_frame_are_each_a_step_but_a_key_bound_twice_is_one():
    game = play(Axis2("Move", [WASD, Keys2("KeyI", "KeyK", "KeyJ", "KeyD")]))
    assert step(game.tap("KeyA", "KeyD", "KeyD", "KeyD").frame().me) == 3
    assert step(game.press("KeyD").frame().me) == 1 and step(game.frame().me) == 0
    assert step(game.release("KeyD").press("KeyD").frame().me) == 1
    assert step(game.release("KeyD").tap(*["KeyD"] * 300).frame().me) == 256


def test_taps_from_before_a_switch_are_no_steps_after_it(game):
    game.tap("KeyD", "KeyD").push(passthrough("list", 5, "Move")).tap("KeyD", "KeyD", "KeyD").frame()
    assert step(game.me) == step(game.within("list")) == 3


def test_frames_can_repeat_in_real_time_while_the_games_clock_is_stopped(game):
    game.frame(3, 1).press("KeyD")
    steps = []
    for _ in range(6):
        game.system.resolve_frame(0, 0.125)
        steps.append((step(game.me), game.me.repeated_direction("Move", 0.5, 0.25, real_time=True).x))
    assert steps == [(1, 1), (0, 0), (0, 0), (0, 1), (0, 0), (0, 1)]
    assert passes_in_which(game, lambda me: me.repeated_direction("Move", real_time=True).x, 5) == [1, 5]


@pytest.mark.parametrize("hold", [lambda game: game.press("KeyD"), lambda game: game.lean(0.401, 0)])
@pytest.mark.parametrize("listed", [[], ["Move"]])
def test_a_direction_held_as_the_axis_comes_into_sight_is_no_step(game, hold, listed):
    hold(game).tick().frame().push(passthrough("list", 5, *listed)).lean(1, 0)
    reader = game.within("list")
    assert [step(reader) for _ in range(4) for run in (game.tick, game.frame) if run(dt=0.5)] == [0] * 8
    game.lose_focus().tick().press("KeyD").tick()
    assert step(reader) == 1


def test_a_direction_pushed_after_the_switch_is_a_step(game):
    game.lean(0.4, -1).push(passthrough("list", 5, "Move")).lean(1, 1).frame()
    assert game.within("list").repeated_direction("Move") == (1, 1)


def test_a_direction_held_through_a_menu_is_no_step_in_frames_but_other_switches_leave_it_repeating(game):
    assert step(game.press("KeyD").frame().push(passthrough("hud", 1)).frame(dt=0.5).me) == 1
    assert step(game.push(WALL).frame().pop().frame().me) == step(game.frame(dt=1).me) == 0


def test_a_toggle_flips_with_each_press_that_its_reader_sees(game):
    assert game.tap("Space").tick().me.toggled("Jump") and not game.me.toggled("Fire")
    game.push(passthrough("world", 0)).tap("Space", "Space", "Space").tick()
    assert (game.me.toggled("Jump"), game.within("world").toggled("Jump")) == (False, True)


def test_cancelling_one_name_ends_its_gestures_for_every_reader_but_not_the_hold_nor_the_next(game):
    game.push(passthrough("world", 0)).press("Space", "KeyF", "KeyD").tick().me.cancel_gestures("Jump")
    game.tick(dt=1)
    for me in (game.me, game.within("world")):
        assert (me.pressed("Jump"), me.repeated("Jump"), me.repeated("Fire"), step(me)) == (True, False, True, 1)
    assert game.release("Space").tick().me.released_after("Jump") is None
    assert game.tap("Space").tick().me.tapped("Jump") and not game.me.double_tapped("Jump", 9)


@pytest.mark.parametrize("name", ["Move", None])
@pytest.mark.parametrize("key", ["KeyD", "KeyW"])
def test_cancelling_an_axis_stops_its_repeats(game, name, key):
    game.press(key).tick().me.cancel_gestures(name)
    assert passes_in_which(game, lambda me: any(me.repeated_direction("Move"))) == []


def test_cancelling_spares_a_press_that_the_cancelling_domain_has_not_shown(game):
    game.push(passthrough("world", 0)).tap("Space").frame().press("Space").me.cancel_gestures()
    for run in (game.tick, game.frame):
        run(dt=1)
        assert game.me.long_pressed("Jump") and game.within("world").long_pressed("Jump")
        assert not game.me.double_tapped("Jump")


def test_cancelling_reaches_a_scoped_readers_other_domain(game):
    game.push(passthrough("world", 0)).press("Space").tick().me.cancel_gestures("Jump")
    assert game.frame(dt=1).within("world").long_press_progress("Jump") == 0


def test_a_press_that_follows_an_interruption_in_the_same_pass_is_whole(game):
    me = game.press("Space").tick().lose_focus().press("Space").tick(dt=1).me
    assert (me.released_after("Jump"), me.long_pressed("Jump"), me.double_tapped("Jump")) == (None, True, False)


def test_a_resumed_hold_starts_its_gestures_afresh():
    game = play(Action("Jump", ["Space"], resume=True)).press("Space").tick(3, 0.1).push(WALL).pop()
    assert passes_in_which(game, lambda me: me.long_pressed("Jump") or me.double_tapped("Jump")) == [4]


@pytest.mark.parametrize(("read", "argument"), [
    ("tapped", "within"), ("double_tapped", "within"), ("long_pressed", "after"),
    ("repeated", "delay"), ("repeated", "interval"), ("repeated_direction", "delay"), ("repeated_direction", "interval"),
])  # fmt: skip
def test_a_time_cannot_be_negative(game, read, argument):
    with pytest.raises(ValueError, match=argument):
        getattr(game.me, read)("Move" if read == "repeated_direction" else "Jump", **{argument: -1})
