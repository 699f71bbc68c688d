"""What the debug overlay says became of a press."""

import pytest
from bare_game import WASD, map_of, stick
from words import passthrough

from floptle_arcade import Action, Analog, Axis1, Axis2, Binding, Context, DebugOverlay
from floptle_arcade.testing import Playtest

MAP = map_of(
    Axis2("Move", [WASD, stick()]),
    Axis1("Zoom", ["Mouse:ScrollY"]),
    Axis1("Brush", [Analog("Mouse:ScrollY", gate=["Control"])]),
    Action("Fire", [Binding("Pad:RightZ", threshold=0.9)]),
    Jump="Space",
    Confirm="Space",
    Save="Control+KeyS",
    Next="Mouse:WheelUp",
)


@pytest.fixture
def game():
    game = Playtest(MAP)
    game.add(DebugOverlay())
    return game


def lines(game):
    return game.run(frames=1).view.children[0].lines()


def fates(game):
    said = lines(game)
    return said[next(index for index, line in enumerate(said) if line.startswith("LAST PRESS")) + 1 :]


def test_it_shows_the_stack_the_live_values_and_the_last_press(game):
    game.system.contexts.push(passthrough("world", 0))
    game.system.contexts.push(Context("car", 5, ["Move", "Jump"]))
    assert lines(game.press("KeyA", "Space")) == [
        "CONTEXTS", "car  5  Consume sees input", "world  0  Passthrough blocked",
        "LIVE", "Jump down", "Move -1.00  +0.00",
        "LAST PRESS Space", "Jump: read", "Confirm: blocked by car",
    ]  # fmt: skip


def test_a_key_that_nothing_binds_is_unbound_even_as_a_modifier(game):
    assert fates(game.press("KeyX")) == fates(game.press("ControlLeft")) == ["unbound"]


def test_a_held_keys_fate_follows_each_switch(game):
    assert fates(game.press("Space")) == ["Jump: read", "Confirm: read"]
    game.system.contexts.push(passthrough("hud", 5, "Confirm"))
    assert fates(game) == ["Jump: owned above, by hud", "Confirm: awaiting a fresh press"]
    game.system.set_enabled("Confirm", False)
    assert fates(game) == ["Jump: awaiting a fresh press", "Confirm: blocked, disabled"]
    game.system.start_rebind("Jump")
    assert fates(game) == ["Jump: blocked by the rebind prompt", "Confirm: blocked, disabled"]


def test_a_chord_waits_for_its_modifiers_and_then_blocks_the_plain_key(game):
    assert fates(game.press("KeyS")) == ["Save: waiting for its modifiers", "Move: read"]
    assert fates(game.release("KeyS").press("Control+KeyS")) == ["Save: read", "Move: blocked by the chord of Save"]
    assert fates(game.release("ControlLeft")) == ["Save: waiting for its modifiers", "Move: awaiting a fresh press"]


def test_a_trigger_can_be_short_of_its_threshold_and_a_stick_is_just_read(game):
    assert fates(game.tilt("Pad:RightZ", 0.6)) == ["Fire: short of its threshold"]
    assert fates(game.tilt("Pad:RightZ", 1)) == ["Fire: read"]
    assert fates(game.tilt("Pad:LeftStickX", -1)) == ["Move: read"]


def test_the_wheel_goes_to_whichever_side_of_a_gate_is_open(game):
    blocked = "blocked by a gate or chord"
    assert fates(game.scroll(1)) == ["Next: read", "Zoom: read", f"Brush: {blocked}"]
    assert fates(game.press("ControlLeft").scroll(1)) == [f"Next: {blocked}", f"Zoom: {blocked}", "Brush: read"]
