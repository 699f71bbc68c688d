"""Which names a new control clashes with, and what Replace and Swap do to them."""

import pytest
from bare_game import WASD, play

from floptle_arcade import Action, Analog, Axis1, Axis2, Binding, Conflict, ConsumeMode, Context, Key, Keys1, OnConflict


def rebind(game, name, control, choice, **place):
    game.system.start_rebind(name, **place)
    assert game.tap(control).system.confirm_rebind(choice)


def test_replace_takes_the_control_from_each_slot_that_had_it_and_no_other():
    game = play(Action("Fire", ["KeyF", "Pad:RightTrigger", "KeyG", "Pad:RightZ", "Pad:West"]), Jump="Space").plug()
    rebind(game, "Jump", "Pad:RightZ", OnConflict.REPLACE)
    assert game.system.bindings("Fire") == [Binding("KeyF"), Binding("KeyG"), Binding("Pad:West")]


def conflicts(game, name, *controls, **place):
    game.system.start_rebind(name, **place)
    return game.press(*controls).system.rebind_conflicts()


def test_a_chord_clashes_only_with_the_same_chord_on_either_side():
    game = play(Action("Save", [Binding("KeyS", ["ControlLeft"])]), Back="KeyS", Jump="Space")
    assert conflicts(game, "Jump", "ControlRight", "KeyS") == [Conflict("Save", 0)]
    assert conflicts(game.release("ControlRight", "KeyS"), "Jump", "KeyS") == [Conflict("Back", 0)]


def test_an_axis_clashes_with_its_own_other_keys_but_an_action_not_with_its_other_slots():
    game = play(Axis2("Move", [WASD]), Jump="Space KeyJ")
    assert conflicts(game, "Move", "KeyS", part="up") == [Conflict("Move", 0, "down")]
    assert conflicts(game, "Move", "KeyW", part="up") == conflicts(game, "Jump", "KeyJ") == []


@pytest.mark.parametrize(("mode", "priority", "always", "clashes"), [
    ("Passthrough", 9, False, False), ("Passthrough", 10, False, True), ("Consume", 11, False, False), ("Consume", 11, True, True),
])  # fmt: skip
def test_a_name_clashes_with_a_screens_if_it_can_be_heard_while_that_is_open(mode, priority, always, clashes):
    game = play(Action("Buy", ["KeyB"]), Action("Map", ["KeyM"], always=always))
    game.push(Context("shop", 10, ["Buy"]), Context("hud", priority, ["Map"], ConsumeMode(mode)))
    assert bool(conflicts(game, "Map", "KeyB")) == clashes


ZOOM, TURN = Axis1("Zoom", [Analog("Pad:LeftZ")]), Axis1("Turn", [Keys1("KeyQ", "KeyE")])


@pytest.mark.parametrize(("name", "place", "control", "other", "left"), [
    ("Jump", {}, "KeyQ", "Turn", [Keys1("Space", "KeyE")]),
    ("Jump", {"slot": 1}, "KeyQ", "Turn", [Keys1(Key.UNIDENTIFIED, "KeyE")]),
    ("Save", {}, "KeyQ", "Turn", [Keys1(Key.UNIDENTIFIED, "KeyE")]),
    ("Save", {}, "Space", "Jump", [Binding("Control+KeyS")]),
    ("Turn", {"part": "plus"}, "Space", "Jump", [Binding("KeyE")]),
    ("Jump", {}, "Pad:LeftZ", "Zoom", []),
    ("Zoom", {}, "Pad:RightZ", "Gas", [Analog("Pad:LeftZ", deadzone=0.3)]),
    ("Gas", {}, "Pad:LeftStickX+", "Dash", []),
])  # fmt: skip
def test_swap_hands_over_the_old_control_only_where_it_fits(name, place, control, other, left):
    gas = Axis1("Gas", [Analog("Pad:RightZ", deadzone=0.3)])
    game = play(ZOOM, TURN, gas, Jump="Space", Save="Control+KeyS", Dash="Pad:LeftStickX+").plug()
    rebind(game, name, control, OnConflict.SWAP, **place)
    assert game.system.bindings(other) == left
