"""What held controls do across a change of contexts, map or pads."""

import attrs
import pytest
from words import passthrough, state

from floptle_arcade import (
    Action,
    Analog,
    Axis1,
    Axis2,
    Binding,
    Conflict,
    Context,
    InputMap,
    Keys2,
    MouseMotion,
    OnConflict,
    Stick,
)  # fmt: skip
from floptle_arcade.testing import Playtest

WASD = Keys2("KeyW", "KeyS", "KeyA", "KeyD")
WALL = Context("wall", 100)


def play(*actions, **more):
    return Playtest(InputMap(actions, **more))


def visit(game, context):
    game.system.contexts.push(context)
    game.run(ticks=1).system.contexts.pop(context.name)
    return game


def test_the_order_of_held_keys_and_gates_survives_a_menu():
    wheels = [Axis1(gate, [Analog("Mouse:ScrollY", gate=[gate])]) for gate in ("Control", "Shift")]
    game = play(axes1=wheels, axes2=[Axis2("Move", [WASD], socd="LastWins")]).press(
        "KeyA", "KeyD", "ControlLeft", "ShiftLeft"
    )
    me = visit(game, WALL).scroll(1).run(ticks=1).input
    assert (me.axis2("Move").x, me.axis1("Control"), me.axis1("Shift")) == (1, 0, 1)


def test_the_pull_that_answers_a_rebind_fires_nothing_but_the_next_does():
    game = play(Action("Fire", [Binding("Pad:RightZ", threshold=0.8), "Pad:RightTrigger"]), Action("Jump")).plug()
    game.system.start_rebind("Jump")
    assert game.tilt("Pad:RightZ", 0.55).press("Pad:RightTrigger", "Pad:RightZ").run(ticks=1).input.presses() == []
    assert game.release("Pad:RightTrigger", "Pad:RightZ").press("Pad:RightZ").run(ticks=1).input.presses() == ["Fire"]


def test_plugging_in_a_pad_does_not_spoil_a_chord_in_the_making():
    game = play(Action("Back", ["KeyS"]), Action("Crawl", ["Control+KeyS"], resume=True))
    assert (
        state(game.press("KeyS").run(ticks=1).plug(2).press("ControlLeft").run(ticks=1).input, "Crawl") == "press held"
    )


@pytest.mark.parametrize("end", [Playtest.unplug, Playtest.lose_focus])
def test_an_interruption_invents_no_press(end):
    game = play(Action("Sprint", ["Pad:South"], resume=True), Action("Vault", ["Pad:LeftZ+Pad:South"]))
    game.tilt("Pad:LeftZ", 0.02).press("Pad:South", "Pad:LeftZ").run(ticks=1)
    assert end(game).run(ticks=1).input.presses() == []


def test_a_context_that_came_and_went_unseen_still_hears_its_next_press():
    game = play(Action("Jump", ["Space"]))
    hud, stack = game.system.player(1, "hud"), game.tap("Space").system.contexts
    stack.push(passthrough("hud", 5))
    stack.pop("hud")
    visit(game, passthrough("other", 1)).system.contexts.push(passthrough("hud", 5))
    game.press("Space").run(ticks=1)
    assert state(hud, "Jump") == "press held"


def test_the_players_own_release_just_before_a_menu_is_not_an_interruption():
    game = play(Action("Jump", ["Space"]))
    game.system.contexts.push(passthrough("game", 0))
    visit(game.press("Space").run(ticks=1).release("Space"), WALL)
    assert state(game.system.player(1, "game"), "Jump") == "release"


def test_a_notch_is_one_tap_and_part_of_one_does_not_leave_a_menu():
    game = play(
        Action("Zoom", ["Control+Mouse:WheelUp", "Alt+Mouse:WheelUp"]),
        *(Action(name, ["Mouse:WheelUp"]) for name in ("Up", "Weapon")),
    )
    assert game.press("ControlLeft", "AltLeft").scroll(1).run(ticks=1).input.presses() == ["Zoom"]
    game.release("ControlLeft", "AltLeft").system.contexts.push(Context("menu", 9, ["Up"]))
    game.scroll(0.9).system.contexts.pop("menu")
    assert game.scroll(0.1).run(ticks=1).input.presses() == []


def test_a_smoothed_stick_carries_straight_on_for_its_new_owner():
    game = (
        play(axes2=[Axis2("Move", [Stick(None, "LeftStickX", "LeftStickY")], smoothing=0.2)])
        .tilt("Pad:LeftStickX", 1)
        .run(4)
    )
    assert visit(game, passthrough("car", 5, "Move")).input.axis2("Move") == (1, 0)


def test_editing_a_binding_keeps_the_taps_and_travel_of_what_stayed():
    def with_(up, sensitivity):
        return InputMap(
            axes2=[Axis2("Move", [attrs.evolve(WASD, up=up)]), Axis2("Look", [MouseMotion(sensitivity, rate=False)])]
        )

    game = Playtest(with_("KeyW", 1)).tap("KeyW", "KeyD").move_mouse(3, 4)
    game.system.map = with_("KeyI", 2)
    assert (game.run(ticks=1).input.axis2("Move"), game.input.axis2("Look")) == ((1, 0), (6, 8))


def test_a_push_changes_no_answer_inside_a_pass_and_frames_hide_a_spent_press():
    game = Playtest().press("KeyD").tap("Space").run(ticks=1)
    game.system.contexts.push(Context("car", 5, ["Move", "Jump"]))
    assert game.input.repeated_direction("Move") == (1, 0) and game.input.buffered("Jump", 10)
    game.system.sample_tick(1 / 60)
    game.system.resolve_frame(1 / 60)
    assert not game.input.buffered("Jump", 10)


def test_a_gate_is_read_when_the_key_is_tapped():
    game = play(axes1=[Axis1("Lean", [Analog("KeyD", gate=["Shift"])])])
    assert game.tap("KeyD").press("ShiftLeft").run(ticks=1).input.axis1("Lean") == 0
    assert game.tap("KeyD").release("ShiftLeft").run(ticks=1).input.axis1("Lean") == 1


def test_a_rebound_stick_is_the_one_that_the_player_moved_and_a_trigger_can_cancel():
    game = play(axes2=[Axis2("Move", [Stick(1, "LeftStickX", "LeftStickY")])], players=2).plug(2)
    game.system.start_rebind("Move", player=2, cancel_on=["Pad:RightTrigger"])
    assert not game.press("Pad2:RightZ").system.rebinding
    game.system.start_rebind("Move", player=2)
    game.tilt("Pad2:RightStickX", 1).system.confirm_rebind()
    assert game.run(ticks=1).input.player(2).axis2("Move") == (1, 0)


def test_another_players_key_is_a_conflict_and_their_pad_is_not():
    game = play(Action("Shoot", [Binding("Space", player=1), Binding("Enter", player=2), "Pad:South"]), players=2)
    game.system.start_rebind("Shoot", slot=0)
    assert game.tap("Pad:South").system.rebind_conflicts() == []
    game.system.start_rebind("Shoot", slot=0)
    assert game.tap("Enter").system.rebind_conflicts() == [Conflict("Shoot", 0, player=2)]
    game.system.confirm_rebind(OnConflict.SWAP)
    assert [game.system.player(number).hint("Shoot") for number in (1, 2)] == ["Enter", "Space"]
