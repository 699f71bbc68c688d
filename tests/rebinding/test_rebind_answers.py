"""What counts as the answer to a rebind, what is kept of the old binding, and which calls are refused."""

import pytest
from bare_game import WASD, map_of, play, stick

from floptle_arcade import (
    Action,
    Analog,
    Axis1,
    Axis2,
    BindFilter,
    Binding,
    InputMap,
    InputSystem,
    Keys1,
    LockoutError,
    PlayerSettings,
    Press,
    Stick,
    UnknownNameError,
)


def waiting(*entries, name="Jump", **options):
    game = play(*entries or [Action("Jump", ["Space"])]).plug()
    game.system.start_rebind(name, **options)
    return game


@pytest.mark.parametrize(("turns", "answer"), [
    ([(1, 0)], "Mouse:WheelUp"), ([(-0.1, 0)] * 10, "Mouse:WheelDown"), ([(0.9, 0)], None), ([(0, 3)], None),
    ([(0.6, 0), (-0.6, 0)], None),
])  # fmt: skip
def test_the_wheel_answers_with_a_whole_notch_up_or_down(turns, answer):
    game = waiting()
    for turn in turns:
        game.scroll(*turn)
    assert game.system.pending_rebind() == (answer and Binding(answer))


@pytest.mark.parametrize(("pull", "answer"), [(0.41, None), (0.39, "Pad:LeftZ")])
def test_a_trigger_that_is_held_for_a_chord_is_not_let_go_by_a_tremble(pull, answer):
    game = waiting(chord=True).tilt("Pad:LeftZ", 0.6).press("Pad:LeftTrigger").tilt("Pad:LeftZ", pull)
    assert game.system.pending_rebind() == (answer and Binding(answer))


@pytest.mark.parametrize(("held", "then"), [("ShiftLeft", "KeyJ"), ("Pad:LeftBumper", "Pad:South")])
def test_what_was_held_when_the_focus_went_is_no_part_of_the_chord(held, then):
    assert waiting(chord=True).press(held).lose_focus().tap(then).system.pending_rebind() == Binding(then)


def test_one_shift_let_go_while_the_other_is_held_is_bound_alone():
    game = waiting().press("ShiftLeft", "AltLeft", "ShiftRight").release("ShiftRight")
    assert game.system.pending_rebind() == Binding("ShiftRight", ["Alt"])


@pytest.mark.parametrize(("tilt", "cancels"), [(0.5, True), (0.49, False), (-0.4, False)])
def test_a_stick_cancels_once_it_is_half_way_over(tilt, cancels):
    assert waiting(cancel_on=["Pad:LeftStickX+"]).tilt("Pad:LeftStickX", tilt).system.rebinding != cancels


@pytest.mark.parametrize(("old", "control", "new"), [
    (Action("It", [Binding("Pad:LeftZ", threshold=0.9)]), "Pad:RightZ", Binding("Pad:RightZ", threshold=0.9)),
    (Action("It", [Binding("Pad:LeftZ", threshold=0.9)]), "KeyJ", Binding("KeyJ")),
    (Action("It", [Binding("KeyK", press=Press.TOGGLE), "KeyL"]), "KeyJ", Binding("KeyJ", press=Press.TOGGLE)),
    (Axis1("It", [Analog("Pad:LeftZ", invert=True)]), "Pad:RightStickY-", Analog("Pad:RightStickY", invert=True)),
    (Axis1("It", [Keys1("KeyQ", "KeyE")]), "Pad:RightZ", Analog("Pad:RightZ")),
    (Axis2("It", [WASD]), "Pad:LeftStickY+", Stick(None, "LeftStickX", "LeftStickY")),
])  # fmt: skip
def test_a_new_control_keeps_what_suits_it_of_the_old_ones_tuning(old, control, new):
    game = waiting(old, name="It").tap(control)
    assert game.system.confirm_rebind() and game.system.bindings("It")[0] == new


def test_the_wheel_can_be_a_whole_axis():
    game = waiting(Axis1("Zoom", []), name="Zoom").tap("KeyJ", "Pad:South").scroll(-1)
    assert game.system.confirm_rebind() and game.system.bindings("Zoom") == [Analog("Mouse:ScrollY")]


@pytest.mark.parametrize(("other", "press"), [(Press.TURBO, Press.TURBO), (Press.TOGGLE, Press.HOLD)])
def test_an_added_control_has_the_style_that_all_the_others_have(other, press):
    game = waiting(Action("Jump", [Binding("KeyK", press=Press.TURBO), Binding("KeyL", press=other)]), slot=2)
    assert game.tap("KeyJ").system.confirm_rebind() and game.system.bindings("Jump")[2].press is press


def test_a_set_of_keys_goes_with_its_last_key():
    system = play(Axis1("Turn", [Keys1("KeyQ", "KeyE")])).system
    system.clear_binding("Turn", part="minus")
    assert len(system.bindings("Turn")) == 1
    system.clear_binding("Turn", part="plus")
    assert system.bindings("Turn") == []


@pytest.mark.parametrize(
    ("after", "goes_on"), [({"Jump": "KeyA KeyB"}, True), ({"Jump": ""}, False), ({"Run": "KeyA"}, False)]
)
def test_a_rebind_outlives_a_change_of_map_only_if_its_slot_does(after, goes_on):
    assert waiting(slot=1).swap(**after).system.rebinding == goes_on


@pytest.mark.parametrize("change", [
    lambda system: system.clear_binding("Jump"), lambda system: system.reset_bindings(),
    lambda system: system.set_press("Jump", "Toggle"),
])  # fmt: skip
def test_any_other_change_of_controls_ends_a_rebind(change):
    system = waiting().system
    change(system)
    assert (system.rebinding, system.rebind_seconds_left, system.confirm_rebind()) == (False, 0, False)


@pytest.mark.parametrize(("call", "error", "words"), [
    (lambda system: system.start_rebind("Move", filter=BindFilter.KEYBOARD_ONLY), ValueError, "which of its keys"),
    (lambda system: system.start_rebind("Move", part="plus"), ValueError, "Use one of: up"),
    (lambda system: system.start_rebind("Jump", part="up"), ValueError, "It is an action"),
    (lambda system: system.start_rebind("Move", 1, part="up"), ValueError, "not a set of keys"),
    (lambda system: system.start_rebind("Jump", player=2), ValueError, "2"),
    (lambda system: system.set_binding("Jump", 5, Binding("KeyJ")), ValueError, "no slot 5"),
    (lambda system: system.set_binding("Jump", 0, "KeyJ"), TypeError, "takes a binding"),
    (lambda system: system.clear_binding("Jump", 5), ValueError, "no slot 5"),
    (lambda system: system.reset_bindings(player=2), ValueError, "2"),
    (lambda system: system.set_smoothing("Jump", 1), UnknownNameError, "Jump"),
    (lambda system: system.set_press("Move", Press.TOGGLE), UnknownNameError, "Move"),
    (lambda system: system.set_settings({"rumble": 0}), TypeError, "takes settings"),
])  # fmt: skip
def test_a_wrong_call_says_what_is_wrong_and_changes_nothing(call, error, words):
    system = InputSystem(before := map_of(Axis2("Move", [WASD, stick()]), Jump="Space"))
    with pytest.raises(error, match=words):
        call(system)
    assert (system.map, system.rebinding, system.settings()) == (before, False, PlayerSettings())


@pytest.mark.parametrize("player", [1, 2])
@pytest.mark.parametrize(("name", "slot", "part", "words"), [
    ("Confirm", 0, None, "a key of its own for Confirm,"), ("Navigate", 0, "left", "a key of its own for Navigate left,"),
    ("Confirm", 1, None, "a pad control of its own for Confirm,"), ("Pause", 0, None, "a key of its own for Pause,"),
])  # fmt: skip
def test_each_players_last_key_or_button_for_a_menu_is_kept_only_if_that_is_asked_for(player, name, slot, part, words):
    entries = [Axis2("Navigate", [WASD])]
    system = InputSystem(map_of(*entries, players=2, Confirm="Enter Pad:South", Cancel="Escape", Pause="Escape"))
    with pytest.raises(LockoutError, match=words):
        system.clear_binding(name, slot, player, part, keep_menus=True)
    assert system.map == system.defaults
    system.clear_binding(name, slot, player, part)
    assert system.map != system.defaults


def test_a_stick_alone_is_enough_for_a_pad_to_work_the_menus():
    system = InputSystem(InputMap.starter())
    for part in ("up", "down", "left", "right"):
        system.clear_binding("Navigate", 2, part=part, keep_menus=True)
    with pytest.raises(LockoutError, match="pad control"):
        system.clear_binding("Navigate", 2, keep_menus=True)
