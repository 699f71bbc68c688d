"""The history of ticks: buffered presses, directions and motions."""

import pytest
from bare_game import WASD, play, stick
from words import passthrough

from floptle_arcade import Axis1, Axis2, Keys1, Motion

MOVE = Axis2("Move", [stick()])


def fighter(*dirs, window=12, **more):
    return play(MOVE, Motion("special", dirs, window, **more), Punch="KeyF", Kick="KeyG").plug()


def enter(game, digits):
    """One tick for each numpad digit."""
    for digit in map(int, digits):
        game.lean((digit - 1) % 3 - 1, (digit - 1) // 3 - 1).tick()
    return game


def matches(game, digits="", window=None):
    return enter(game, digits).me.motion("special", window)


@pytest.mark.parametrize("within", [0, 1, 2, 5])
def test_a_press_is_buffered_from_its_own_tick_until_it_is_that_many_ticks_old(within):
    game = fighter().tick(4).press("KeyF")
    assert not game.me.buffered("Punch", 60)
    assert [game.tick().me.buffered("Punch", within) for _ in range(7)] == [age < within for age in range(7)]


def test_the_buffer_is_three_ticks_unless_told_otherwise():
    game = fighter().tap("KeyF", "KeyG").tick(3)
    assert game.me.buffered("Punch") and game.me.consume("Kick")
    assert not game.tick().me.buffered("Punch") and not game.me.consume("Punch")


def test_a_press_is_consumed_once_for_every_reader_and_the_next_is_new():
    game = fighter().push(passthrough("world", 0)).tap("KeyF").tick().tap("KeyF", "KeyG").tick()
    assert [game.within("world").consume("Punch"), game.me.consume("Punch"), game.me.buffered("Punch")] == [1, 0, 0]
    assert game.me.buffered("Kick") and game.me.just_pressed("Punch")
    assert not game.tick().me.buffered("Punch") and game.tap("KeyF").tick().me.consume("Punch", 1)


def test_a_consume_that_comes_too_late_spends_nothing():
    me = fighter().tap("KeyF").tick(5).me
    assert not me.consume("Punch", 4) and me.consume("Punch", 5)


def test_frames_neither_feed_nor_age_the_history():
    game = fighter().tap("KeyF").lean(1, 0).frame(5)
    assert (game.me.buffered("Punch"), game.me.dir()) == (False, 5)
    game.tick().lean(0, 1).frame(500)
    assert (game.me.buffered("Punch", 1), game.me.dir(), game.me.dir_held_ticks(6)) == (True, 6, 1)


def test_each_player_has_their_own_history():
    game = play(MOVE, Punch="KeyF", players=2).plug(1, 2).tap("KeyF").lean(1, 0)
    game.me.set_facing(-1)
    one, two = game.tilt("Pad2:LeftStickX", 1).tick().me, game.me.player(2)
    assert (one.consume("Punch"), two.consume("Punch"), one.dir(), two.dir()) == (True, True, 4, 6)


def test_a_window_longer_than_the_history_acts_as_180_ticks():
    game = enter(fighter(2, 6, window=500).tap("KeyF"), "26").tick(178)
    assert game.me.buffered("Punch", 999) and matches(game) and matches(game, window=999)
    game.tick()
    assert not (game.me.buffered("Punch", 999) or matches(game) or matches(game, window=999))
    assert [game.me.dir_held_ticks(6), game.tick().me.dir_held_ticks(6)] == [180, 180]


def test_180_ticks_are_remembered_even_if_each_has_a_new_direction():
    game = enter(fighter(2, 8, window=180), "46" * 20 + "2" + "46" * 89)
    assert matches(game, "8") and not matches(game, "8")


def test_the_direction_is_a_numpad_digit_and_facing_left_mirrors_it():
    game = fighter()
    assert [enter(game, digit).me.dir() for digit in "123456789"] == [1, 2, 3, 4, 5, 6, 7, 8, 9]
    game.me.set_facing(-0.1)
    assert [enter(game, digit).me.dir() for digit in "123456789"] == [3, 2, 1, 6, 5, 4, 9, 8, 7]


@pytest.mark.parametrize(("x", "y", "digit"), [(1, 0, 6), (-1, 0, 4), (0, 1, 8), (0, -1, 2)])
def test_a_component_counts_beyond_a_half(x, y, digit):
    assert [fighter().lean(x * far, y * far).tick().me.dir() for far in (0.5, 0.501)] == [5, digit]


def test_turning_round_counts_from_the_next_tick_and_leaves_the_past_alone():
    game = enter(fighter(6, 4), "666")
    game.me.set_facing(-1)
    assert game.me.dir() == 6
    assert (game.tick().me.dir(), game.me.dir_held_ticks(4), matches(game)) == (4, 1, True)
    for facing, digit in ((0, 4), (0.1, 6), (0, 6)):
        game.me.set_facing(facing)
        assert game.tick().me.dir() == digit


def test_held_ticks_count_exactly_that_direction_up_to_now():
    game = fighter()
    assert [game.me.dir_held_ticks(5), game.tick(2).me.dir_held_ticks(5)] == [0, 2]
    assert [enter(game, "44144").me.dir_held_ticks(digit) for digit in (4, 1, 9)] == [2, 0, 0]


def test_a_player_who_joins_late_has_no_history_from_before():
    game = fighter().tick(9).swap(MOVE, Motion("special", [5, 5, 5], 9), players=2).tick(2)
    assert (game.me.player(2).dir_held_ticks(5), game.me.player(2).motion("special")) == (2, False)
    assert game.tick().me.player(2).motion("special")


def test_a_new_map_can_name_another_motion_axis_and_one_with_none_reads_neutral():
    entries = MOVE, Axis2("Aim", [WASD])
    game = play(*entries).plug().lean(1, 0).press("KeyW").tick(2)
    assert [game.me.dir(), game.swap(*entries, motion_axis="Aim").tick().me.dir()] == [6, 8]
    assert game.swap(Axis1("Move", [Keys1("KeyS", "KeyW")])).tick().me.dir() == 5


@pytest.mark.parametrize(("digits", "loose", "strict"), [
    ("236", True, True), ("5222333666", True, True), ("23698", True, True), ("2356", True, False),
    ("21369", True, False), ("2326", True, False), ("21236", True, True), ("23236", True, True),
    ("26", False, False), ("632", False, False), ("36", False, False), ("23", False, False),
])  # fmt: skip
def test_directions_must_come_in_order_with_others_between_unless_strict(digits, loose, strict):
    assert (matches(fighter(2, 3, 6), digits), matches(fighter(2, 3, 6, strict=True), digits)) == (loose, strict)


def test_each_direction_needs_a_tick_of_its_own_and_no_directions_never_match():
    game = fighter(6, 6)
    assert [matches(game, "6"), matches(game, "6")] == [False, True]
    assert matches(fighter(6), "6") and not matches(fighter(), "56")


def test_the_whole_motion_must_lie_within_the_window_which_a_read_can_override():
    game = fighter(2, 3, 6, window=5)
    assert [matches(game, "5523655"), matches(game, window=4), matches(game, window=0)] == [True, False, False]
    assert [matches(game, "5"), matches(game, window=6)] == [False, True]


@pytest.mark.parametrize(("digits", "straight", "diagonal"), [
    ("4446", True, True), ("446", False, False), ("445446", False, False), ("1476", False, True),
    ("444556", True, True), ("4445556", False, False), ("4444444446", True, True), ("2446", False, False),
])  # fmt: skip
def test_a_charge_is_held_that_many_ticks_running_and_ends_within_the_window(digits, straight, diagonal):
    assert matches(fighter(4, 6, window=4, charge=3), digits) is straight
    assert matches(fighter(4, 6, window=4, charge=3, diagonal_charge=True), digits) is diagonal


@pytest.mark.parametrize(("first", "counted"), [(2, "123"), (4, "147"), (6, "369"), (8, "789"), (3, "3")])
def test_a_diagonal_charge_counts_the_two_neighbours(first, counted):
    game = fighter(first, window=1, charge=1, diagonal_charge=True)
    assert "".join(digit for digit in "123456789" if matches(game, digit)) == counted
    game = fighter(first, window=1, diagonal_charge=True)
    assert "".join(digit for digit in "123456789" if matches(game, digit)) == str(first)


def test_a_charge_longer_than_the_history_cannot_be_seen():
    assert [matches(fighter(4, 6, charge=charge), "4" * 200 + "6") for charge in (179, 180)] == [True, False]


def test_consuming_a_motion_spends_every_direction_before_this_tick():
    game = enter(fighter(6, 5, 6), "656")
    game.me.consume_motion()
    assert [matches(game), matches(game, "5"), matches(game, "6")] == [False, False, True]
    game = enter(fighter(5, 6), "56")
    game.me.consume_motion()
    assert not matches(game)


def test_a_reader_that_cannot_see_the_motion_axis_reads_and_spends_nothing():
    game = enter(fighter(2, 6).push(passthrough("world", 0), passthrough("car", 5, "Move")), "26")
    hero = game.within("world")
    hero.consume_motion()
    assert (hero.dir(), hero.dir_held_ticks(6), hero.motion("special")) == (5, 0, False)
    assert game.within("car").motion("special")


@pytest.mark.parametrize(("mistake", "says"), [
    (lambda me: me.buffered("Punch", -1), "within counts ticks.*not -1"),
    (lambda me: me.consume("Punch", 0.1), "within counts ticks.*not 0.1"),
    (lambda me: me.motion("special", 0.5), "window counts ticks"),
    (lambda me: me.dir_held_ticks(0), "from 1 to 9, not 0"),
    (lambda me: me.dir_held_ticks(10), "from 1 to 9, not 10"),
])  # fmt: skip
def test_a_count_of_ticks_is_whole_and_a_direction_is_a_digit(mistake, says):
    with pytest.raises(ValueError, match=says):
        mistake(fighter().me)
