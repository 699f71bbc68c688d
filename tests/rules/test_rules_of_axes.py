"""What an axis reads, from keys, sticks, the mouse and the pointer."""

import math

import pytest
from bare_game import ARROWS, DT, WALL, WASD, play, stick
from words import passthrough

from floptle_arcade import Accel, Analog, Axis1, Axis2, Keys1, Keys2, MouseMotion, VirtualStick

DIAGONAL = 0.70711
QE = Keys1("KeyQ", "KeyE")


def move(*bindings, **more):
    return play(Axis2("Move", bindings, **more)).plug()


def turn(*bindings, **more):
    return play(Axis1("Move", bindings, **more)).plug()


def wheel(name, *gate):
    return Axis1(name, [Analog("Mouse:ScrollY", gate=gate)])


def test_the_strongest_binding_wins_whole():
    game = move(stick(), WASD).lean(0.3, 0.4)
    assert game.tick().axis() == (0.3, 0.4)
    assert game.press("KeyA").tick().axis() == (-1, 0)
    assert game.release("KeyA").tick().axis() == (0.3, 0.4)


def test_a_tie_keeps_the_earlier_binding():
    assert move(WASD, ARROWS).press("ArrowUp", "KeyD").tick().axis() == (1, 0)
    assert move(ARROWS, WASD).press("ArrowUp", "KeyD").tick().axis() == (0, 1)


@pytest.mark.parametrize(("lead", "winner"), [(0.9e-6, -1), (1.1e-6, 1)])
def test_within_a_millionth_is_a_tie(lead, winner):
    assert turn(QE, Analog("Pad:RightZ", sensitivity=1 + lead)).press("KeyQ", "Pad:RightZ").tick().axis() == winner


def test_the_faintest_tilt_beats_a_binding_at_rest():
    assert move(WASD, stick()).lean(1e-7, 0).frame().me.axis2("Move") == (1e-7, 0)


@pytest.mark.parametrize(("keys", "direction"), [
    ("W", (0, 1)), ("S", (0, -1)), ("A", (-1, 0)), ("D", (1, 0)),
    ("WD", (DIAGONAL, DIAGONAL)), ("SA", (-DIAGONAL, -DIAGONAL)), ("WAD", (0, 1)), ("WASD", (0, 0)),
])  # fmt: skip
def test_keys_give_a_direction_of_length_one(keys, direction):
    game = move(WASD).press(*(f"Key{key}" for key in keys))
    assert game.tick().axis() == game.tick().axis() == game.frame().axis() == direction


@pytest.mark.parametrize(("socd", "plus_last", "minus_last"), [
    ("Neutral", 0, 0), ("Positive", 1, 1), ("Negative", -1, -1), ("LastWins", 1, -1),
])  # fmt: skip
def test_socd_decides_between_opposite_keys(socd, plus_last, minus_last):
    for order, sign in ((1, plus_last), (-1, minus_last)):
        assert turn(QE, socd=socd).press(*["KeyQ", "KeyE"][::order]).tick().axis() == sign
        assert move(WASD, socd=socd).press(*["KeyA", "KeyD"][::order]).tick(2).axis() == (sign, 0)
        assert move(WASD, socd=socd).press(*["KeyS", "KeyW"][::order]).frame().axis() == (0, sign)


def test_the_last_of_a_key_and_a_trigger_wins_and_the_other_takes_over_again():
    game = turn(Keys1("KeyQ", "Pad:RightZ"), socd="LastWins")
    assert game.press("KeyQ", "Pad:RightZ").tick().axis() == 1
    assert game.release("KeyQ").press("KeyQ").tick().axis() == -1
    assert game.release("KeyQ").tick().axis() == 1


def test_the_key_last_tapped_counts_for_one_pass_of_each_domain():
    game = move(WASD).tap("KeyD", "KeyA", "KeyW")
    assert [run().axis() for run in (game.tick, game.tick, game.frame, game.frame)] == [
        (-DIAGONAL, DIAGONAL),
        (0, 0),
    ] * 2


def test_a_held_key_beats_a_tap_and_its_own_release_is_no_tap():
    game = turn(QE).press("KeyQ").tick()
    assert game.tap("KeyE").tick().axis() == -1
    assert game.release("KeyQ").tick().axis() == 0


def test_a_key_cut_off_by_lost_focus_is_no_tap():
    game = turn(QE).press("KeyE").lose_focus()
    assert game.tick().axis() == game.frame().axis() == 0


def test_a_notch_of_the_wheel_can_be_an_axis_key():
    game = turn(Keys1("Mouse:WheelDown", "Mouse:WheelUp")).scroll(-3)
    assert [game.tick().axis(), game.tick().axis()] == [-1, 0]


@pytest.mark.parametrize(("tilt", "linear", "expo"), [
    (0.1, 0, 0), (0.2, 0, 0), (0.28, 0.1, 0.01), (0.6, 0.5, 0.25), (-0.6, -0.5, -0.25), (1, 1, 1),
])  # fmt: skip
def test_what_is_past_the_deadzone_is_stretched_to_the_full_range_and_expo_squares_it(tilt, linear, expo):
    for curve, value in (("Linear", linear), ("Expo", expo)):
        assert move(stick(deadzone=0.2, curve=curve)).lean(0, tilt).tick().axis() == (0, value)
        assert turn(Analog("Pad:LeftStickX", deadzone=0.2, curve=curve)).lean(tilt, 0).tick().axis() == value


def test_a_sticks_deadzone_is_round_and_its_corners_stay_in_the_unit_disk():
    game = move(stick(deadzone=0.4))
    assert game.lean(0.24, 0.31).tick().axis() == (0, 0)
    assert game.lean(0.3, -0.4).tick().axis() == (0.1, -0.13333)
    assert game.lean(1, 1).tick().axis() == (DIAGONAL, DIAGONAL)


def test_a_deadzone_of_one_is_always_dead():
    assert move(stick(deadzone=1)).lean(1, 1).tick().axis() == (0, 0)


def test_sensitivity_comes_after_the_curve_and_may_leave_the_unit_disk():
    game = move(stick(sensitivity=8, curve="Expo", invert_y=True))
    assert game.lean(0.3, 0.4).tick().axis() == (1.2, -1.6)
    assert turn(Analog("Pad:LeftZ", deadzone=0, sensitivity=4, invert=True)).tilt("Pad:LeftZ", 0.5).tick().axis() == -2


@pytest.mark.parametrize(("half", "values"), [("+", [0.5, 0]), ("-", [0, 0.5])])
def test_half_of_an_axis_reads_as_an_amount(half, values):
    game = turn(Analog(f"Pad:LeftStickX{half}", deadzone=0))
    assert [game.lean(tilt, 0).tick().axis() for tilt in (0.5, -0.5)] == values


def test_a_stick_cannot_pass_one_nor_a_trigger_go_below_nothing():
    game = move(stick()).lean(-7, 1)
    assert game.tick().axis() == (-DIAGONAL, DIAGONAL)
    assert game.lean(math.nan, 0.5).tick().axis() == (0, 0.5)
    assert turn(Analog("Pad:LeftZ")).tilt("Pad:LeftZ", -1).tick().axis() == 0


def test_a_button_on_an_analog_binding_gives_its_sensitivity():
    game = turn(Analog("KeyE", sensitivity=3, invert=True))
    assert [game.tap("KeyE").tick().axis(), game.tick().axis(), game.press("KeyE").tick(2).axis()] == [-3, 0, -3]


def test_on_screen_controls_drive_axes_with_no_deadzone():
    game = move(VirtualStick("pad"))
    assert game.touch("pad", (0.03, -0.04)).tick().axis() == (0.03, -0.04)
    assert game.touch("pad", [-30, 40]).tick().axis() == (-0.6, 0.8)
    assert game.lose_focus().tick().axis() == (0, 0)
    game = turn(Analog("Virtual:slider", deadzone=0))
    assert [game.touch("slider", value).tick().axis() for value in (0.25, -5, True, False)] == [0.25, -1, 1, 0]


def test_a_gated_stick_reads_only_while_its_whole_gate_is_held():
    game = move(stick(gate=["Shift", "Pad:South"])).lean(1, 0)
    assert [game.press(key).tick().axis() for key in ("ShiftRight", "Pad:South")] == [(0, 0), (1, 0)]
    assert game.release("ShiftRight").tick().axis() == (0, 0)


def test_a_gated_key_that_is_held_follows_its_gate():
    game = turn(Analog("KeyE", gate=["Shift"])).press("KeyE")
    assert game.tick().axis() == 0
    assert game.press("ShiftLeft").tick().axis() == 1
    assert game.release("ShiftLeft").tick().axis() == 0


def test_each_domain_gets_all_the_travel_since_its_own_previous_pass_uncapped():
    game = move(MouseMotion(2, invert_y=True, rate=False))
    assert game.mouse(300, 0.01).mouse(-100, 0.01).frame().axis() == (400, -0.04)
    assert game.mouse(1, 0).frame().axis() == (2, 0)
    assert [game.tick().axis(), game.tick().axis(), game.frame().axis()] == [(402, -0.04), (0, 0), (0, 0)]


@pytest.mark.parametrize(("source", "value"), [
    ("ScrollY", 0.3), ("ScrollX", 21), ("MotionX", 15), ("MotionY", -18), ("WheelUp", 0.6), ("WheelDown", 0.3),
])  # fmt: skip
def test_travel_on_an_analog_binding_has_no_deadzone_curve_or_rate(source, value):
    game = turn(Analog(f"Mouse:{source}", deadzone=0.9, curve="Expo", sensitivity=3))
    assert game.scroll(0.2, sideways=7).scroll(-0.1).mouse(5, -6).tick().axis() == value


def test_rate_divides_by_the_pass_and_a_pass_of_no_time_leaves_the_travel_banked():
    game = move(MouseMotion()).mouse(3, 4)
    assert (game.frame(dt=0).axis(), game.me.offset_and_velocity("Move")) == ((0, 0), ((0, 0), (0, 0)))
    assert (game.frame(dt=0.5).axis(), game.me.offset_and_velocity("Move")) == ((6, 8), ((3, 4), (0, 0)))
    assert move(MouseMotion(rate=False)).mouse(3, 4).frame(dt=0).axis() == (3, 4)


def test_a_gate_is_read_when_the_travel_arrives():
    game = move(MouseMotion(rate=False, gate=["Mouse:Right"]))
    assert game.mouse(9, 0).press("Mouse:Right").mouse(1, 2).release("Mouse:Right").mouse(0, 9).tick().axis() == (1, 2)


def test_a_gate_on_the_mouse_takes_nothing_from_other_axes():
    game = play(Axis2("Move", [MouseMotion(rate=False)]), Axis2("Look", [MouseMotion(rate=False, gate=["Alt"])]))
    assert game.press("AltLeft").mouse(1, 2).tick().axis() == game.axis("Look") == (1, 2)


def test_travel_and_keys_are_told_apart():
    game = turn(QE, Analog("Mouse:ScrollY"))
    assert game.press("KeyQ").tick().me.offset_and_velocity("Move") == (0, -1)
    assert (game.scroll(0.5).tick().axis(), game.me.offset_and_velocity("Move")) == (-1, (0.5, -1))
    assert (game.scroll(3).tick().axis(), game.me.offset_and_velocity("Move")) == (3, (3, -1))
    assert game.tick().me.offset_and_velocity("Move") == (0, -1)


def test_absurd_travel_stays_a_number():
    game = move(MouseMotion(rate=False))
    assert game.mouse(1e30, -1e30).mouse(math.inf, -math.inf).frame().axis() == (1e9, -1e9)
    assert move(MouseMotion()).mouse(1, -1).tick(dt=1e-300).axis() == pytest.approx((3e38, -3e38))


def test_an_open_gate_takes_the_wheel_from_ungated_bindings():
    game = play(wheel("Zoom"), wheel("Brush", "Control"), Next="Mouse:WheelUp")
    assert (game.scroll(1).tick().axis("Zoom"), game.axis("Brush"), game.presses()) == (1, 0, ["Next"])
    assert (game.press("ControlLeft").scroll(1).tick().axis("Zoom"), game.axis("Brush"), game.presses()) == (0, 1, [])


def test_of_one_owners_open_gates_the_last_opened_wins():
    game = play(wheel("Size", "Control"), wheel("Hue", "Shift"), wheel("Both", "Alt", "Control"))

    def turned():
        game.scroll(1).tick()
        return [name for name in ("Size", "Hue", "Both") if game.axis(name)]

    assert game.press("ShiftLeft", "ControlLeft") and turned() == ["Size"]
    assert game.press("ShiftRight") and turned() == ["Size"]  # that gate was open already
    assert game.press("AltLeft") and turned() == ["Both"]
    assert game.release("ControlLeft") and turned() == ["Hue"]


def test_a_higher_gate_beats_a_later_one_and_a_chord_below_but_only_while_it_is_open():
    game = play(wheel("Size", "Control"), wheel("Hue", "Shift"), Next="Alt+Mouse:WheelUp")
    game.push(passthrough("brush", 5, "Size")).press("ControlLeft", "ShiftLeft", "AltLeft")
    assert (game.scroll(1).tick().axis("Size"), game.axis("Hue"), game.presses()) == (1, 0, [])
    assert (game.release("ControlLeft", "AltLeft").scroll(1).tick().axis("Size"), game.axis("Hue")) == (0, 1)


def test_a_higher_chord_or_plain_wheel_beats_an_open_gate_below():
    for binding in ("Alt+Mouse:WheelUp", "Mouse:WheelUp"):
        game = play(wheel("Size", "Alt"), Next=binding).push(passthrough("list", 5, "Next")).press("AltLeft")
        assert (game.scroll(1).tick().axis("Size"), game.presses()) == (0, ["Next"])


def test_the_pointer_beats_every_other_binding_once_it_has_a_place_and_keeps_it():
    game = turn(QE, Analog("Pointer:Y", sensitivity=2, deadzone=0.9, curve="Expo"), Analog("Mouse:ScrollY"))
    assert game.press("KeyE").tick(2).axis() == 1
    assert game.point(0.9, -0.125).scroll(5).tick().axis() == -0.25
    assert game.lose_focus().tick(2).axis() == -0.25
    assert game.point(0.9, 0.25).tick().me.offset_and_velocity("Move") == (0, 0.5)
    assert game.press("KeyE").point(0.9, 0).frame().me.axis1("Move") == 0


def test_a_gated_pointer_leaves_the_axis_to_keys_while_its_gate_is_shut():
    game = turn(Analog("Pointer:X", gate=["Shift"]), QE).point(0.5, 0).press("KeyQ")
    assert [game.tick().axis(), game.press("ShiftLeft").tick().axis()] == [-1, 0.5]


def test_keys_speed_up_in_the_pass_that_completes_their_wait_in_each_domain():
    game = turn(Keys1("KeyQ", "KeyE", accel=Accel(after=0.8, factor=3))).press("KeyQ")
    assert [game.tick(dt=0.1).axis() for _ in range(9)] == [-1] * 7 + [-3] * 2
    assert [game.frame(dt=0.4).axis() for _ in range(2)] == [-1, -3]


@pytest.mark.parametrize(("change", "direction"), [
    (lambda game: game.press("KeyW"), (1.41421, 1.41421)),
    (lambda game: game.press("KeyW").release("KeyD"), (0, 2)),
    (lambda game: game.release("KeyD").press("KeyD"), (1, 0)),
    (lambda game: game.press("KeyA").release("KeyD"), (-1, 0)),
    (lambda game: game.press("KeyA").tick().release("KeyA"), (1, 0)),
    (lambda game: game.press("KeyW").release("KeyD").tick().press("KeyS").release("KeyW"), (0, -1)),
    (lambda game: game.push(WALL).tick().pop(), (1, 0)),
])  # fmt: skip
def test_speed_is_kept_round_a_corner_and_lost_on_stopping_or_turning_back(change, direction):
    game = move(Keys2("KeyW", "KeyS", "KeyA", "KeyD", accel=Accel(3 * DT))).press("KeyD").tick(3)
    assert game.axis() == (2, 0)
    assert change(game).tick().axis() == game.tick().axis() == direction


def test_accel_multiplies_no_other_binding():
    game = move(Keys2("KeyW", "KeyS", "KeyA", "KeyD", accel=Accel(0)), ARROWS).press("ArrowUp")
    assert game.tick(30).axis() == (0, 1)


@pytest.mark.parametrize("passes", [1, 4, 50])
def test_smoothing_covers_the_same_share_of_the_way_in_one_time_constant_at_any_rate(passes):
    game = move(stick(), smoothing=0.5).lean(0.6, -0.8)
    assert game.frame(passes, 0.5 / passes).axis() == game.tick(passes, 0.5 / passes).axis() == (0.37927, -0.5057)
    assert game.lean(0, 0).frame(passes, 0.5 / passes).axis() == (0.13953, -0.18604)


def test_smoothing_lands_exactly_once_it_is_near_enough():
    game = turn(QE, smoothing=1).press("KeyE")
    assert game.frame(11, 1).me.axis1("Move") == pytest.approx(1 - math.exp(-11), abs=1e-9)
    assert game.frame(1, 1).me.axis1("Move") == 1


def test_smoothed_travel_is_paid_late_but_in_full():
    game = move(MouseMotion(rate=False), smoothing=DT / math.log(2)).mouse(8, -16)
    paid = [game.frame().me.offset_and_velocity("Move") for _ in range(40)]
    assert [round(offset.x, 9) for offset, _ in paid[:3]] == [4, 2, 1]
    assert [round(sum(offset[index] for offset, _ in paid), 9) for index in (0, 1)] == [8, -16]
    assert paid[-1] == ((0, 0), (0, 0)) and {velocity for _, velocity in paid} == {(0, 0)}


def test_ticks_read_what_the_wire_can_carry_and_frames_every_digit():
    game = move(stick()).lean(0.1, 0)
    assert (game.tick().me.axis2("Move").x, game.frame().me.axis2("Move").x) == (0.10000000149011612, 0.1)


def test_an_inverted_axis_at_rest_is_not_minus_zero():
    assert str(move(stick(invert_y=True)).lean(1, 0).frame().me.axis2("Move").y) == "0.0"
