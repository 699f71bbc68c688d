"""A binding with modifiers, and what it silences."""

import itertools

import pytest
from bare_game import WALL, WASD, play, stick
from words import passthrough

from floptle_arcade import Action, Analog, Axis1, Axis2, Binding, MouseMotion


@pytest.fixture
def game():
    return play(Axis2("Move", [WASD]), Back="KeyS", Save="Control+KeyS", SaveAs="Control+Shift+KeyS", Sort="Alt+KeyS")


@pytest.mark.parametrize("keys", list(itertools.permutations(["ControlRight", "ShiftLeft", "KeyS"])))
def test_a_chord_counts_while_all_its_keys_are_down_in_any_order(keys):
    game = play(SaveAs="Control+Shift+KeyS").press("KeyX", "AltLeft")
    assert [game.press(key).tick().state("SaveAs") for key in keys] == ["", "", "press held"]
    assert game.release(keys[0]).tick().state("SaveAs") == "release"
    assert game.press(keys[0]).tick().state("SaveAs") == "press held"


def test_either_control_key_holds_a_chord_but_a_sided_one_only_its_own():
    game = play(Save="Control+KeyS", Left="ControlLeft+KeyL").press("ControlLeft", "KeyS", "KeyL").tick()
    game.press("ControlRight").release("ControlLeft").tick()
    assert (game.state("Save"), game.state("Left")) == ("held", "release")


def test_a_chord_silences_the_plain_key_and_the_axis_key_but_no_other_key(game):
    assert (game.press("ControlLeft", "KeyS", "KeyD").tick().presses(), game.axis()) == (["Save"], (1, 0))


def test_a_longer_chord_silences_only_the_chords_that_it_contains(game):
    assert game.press("ControlLeft", "ShiftLeft", "AltLeft", "KeyS").tick().held() == ["SaveAs", "Sort"]


def test_two_actions_on_the_same_chord_both_get_it():
    assert play(Save="Control+KeyS", Sync="Control+KeyS").press("ControlLeft", "KeyS").tick().held() == ["Save", "Sync"]


def test_a_key_that_was_held_before_the_modifier_gets_its_control_back(game):
    game.press("KeyS").tick().press("ControlLeft").tick()
    assert (game.state("Back"), game.state("Save"), game.axis()) == ("release", "press held", (0, 0))
    game.release("ControlLeft").tick()
    assert (game.state("Back"), game.state("Save"), game.axis()) == ("press held", "release", (0, -1))


def test_a_key_that_never_heard_the_press_stays_up_when_the_modifier_goes(game):
    game.tap("KeyS").press("ControlLeft", "KeyS").tick().release("ControlLeft").tick()
    assert (game.held(), game.presses(), game.axis()) == ([], [], (0, 0))
    assert game.release("KeyS").press("KeyS").tick().held() == ["Back"]


def test_an_action_whose_chord_a_switch_ended_stays_up(game):
    game.press("KeyS", "ControlLeft").tick().system.set_enabled("Save", False)
    assert (game.tick().state("Save"), game.state("Back")) == ("release interrupted", "")
    assert game.release("ControlLeft").tick().held() == []
    assert game.release("KeyS").press("KeyS").tick().held() == ["Back"]


def test_an_action_with_both_the_key_and_the_chord_shows_no_edge_between_them():
    game = play(Jump="Space Shift+Space").press("Space").tick()
    assert game.press("ShiftLeft").tick().state("Jump") == game.release("ShiftLeft").tick().state("Jump") == "held"


def test_a_higher_chord_silences_even_a_longer_one_below_and_leaves_the_plain_key_alone(game):
    game.push(passthrough("editor", 5, "Save"))
    assert game.press("ControlLeft", "ShiftLeft", "AltLeft", "KeyS").tick().held() == ["Save"]
    assert (game.lose_focus().press("KeyS").tick().held(), game.axis()) == (["Back"], (0, -1))


def test_a_lower_chord_takes_nothing_from_a_higher_key(game):
    game.push(passthrough("walk", 5, "Back", "Move"))
    assert (game.press("ControlLeft", "KeyS").tick().held(), game.axis()) == (["Back"], (0, -1))


def test_a_lower_chord_does_not_silence_a_higher_one(game):
    game.push(passthrough("low", 1, "SaveAs"), passthrough("high", 2, "Save"))
    assert game.press("ControlLeft", "ShiftLeft", "KeyS").tick().held() == ["Save"]


def test_a_modifier_or_gate_is_read_whoever_owns_it_and_is_taken_from_nobody():
    zoom = Axis1("Zoom", [Analog("Mouse:ScrollY", gate=["ControlLeft"])])
    for top in (["Crouch"], ["Save", "Zoom"]):
        game = play(zoom, Crouch="ControlLeft", Save="Control+KeyS").push(passthrough("top", 5, *top))
        assert (game.press("ControlLeft", "KeyS").scroll(1).tick().held(), game.axis("Zoom")) == (["Crouch", "Save"], 1)


def test_a_modifier_held_through_a_menu_still_makes_a_chord(game):
    assert game.press("ControlLeft").push(WALL).tick().pop().press("KeyS").tick().presses() == ["Save"]


def test_a_chord_held_through_a_menu_needs_its_key_again_and_silences_nothing_meanwhile(game):
    game.press("KeyS", "ControlLeft").tick().push(WALL).tick().pop().tick()
    assert (game.held(), game.axis()) == ([], (0, -1))
    assert game.release("ControlLeft").press("ControlLeft").tick().held() == []
    assert game.release("KeyS").press("KeyS").tick().held() == ["Save"]


def test_a_held_chord_does_not_notice_a_switch_of_other_names(game):
    game.press("KeyS", "ControlLeft").tick().push(passthrough("hud", 1)).tick()
    assert (game.state("Save"), game.state("Back"), game.axis()) == ("held", "", (0, 0))
    assert game.release("ControlLeft").tick().state("Back") == "press held"


def test_a_silenced_key_that_never_heard_the_press_stays_up_through_a_switch_too(game):
    game.press("ControlLeft", "KeyS").release("ControlLeft").tick().push(passthrough("hud", 1)).tick()
    assert (game.held(), game.axis()) == ([], (0, 0))


def test_a_chord_on_one_way_of_a_stick_takes_that_way_while_its_modifier_is_held():
    game = play(Axis2("Move", [stick()]), Dash="Pad:LeftBumper+Pad:LeftStickX+").plug()
    assert game.lean(0.6, 0.8).tick().axis() == (0.6, 0.8)
    assert (game.press("Pad:LeftBumper").tick().axis(), game.held()) == ((0, 0.8), ["Dash"])
    assert game.lean(-0.6, 0.8).tick().axis() == (-0.6, 0.8)
    assert game.lean(0.6, 0).tick().release("Pad:LeftBumper").tick().axis() == (0.6, 0)


def test_a_chord_on_the_mouse_takes_its_travel_while_the_modifier_is_held():
    game = play(Axis2("Look", [MouseMotion(rate=False)]), Action("Flick", [Binding("Alt+Mouse:MotionX", threshold=5)]))
    assert (game.mouse(5, 2).tick().axis("Look"), game.presses()) == ((5, 2), [])
    assert (game.press("AltLeft").mouse(5, 2).tick().axis("Look"), game.presses()) == ((0, 2), ["Flick"])


def test_chords_on_the_wheel_silence_as_chords_on_a_key_do():
    game = play(Next="Mouse:WheelUp", Zoom="Control+Mouse:WheelUp", Fine="Control+Shift+Mouse:WheelUp")
    assert game.scroll(1).press("ControlLeft").scroll(1).press("ShiftLeft").scroll(1).tick().presses() == [
        "Next",
        "Zoom",
        "Fine",
    ]
    assert game.push(passthrough("map", 5, "Zoom")).scroll(1).tick().presses() == ["Zoom"]
