"""Capturing a pad chord in a rebind."""

import pytest

from floptle_arcade import Action, BindFilter, InputMap
from floptle_arcade.testing import Playtest


def captured(old, steps, chord):
    game = Playtest(InputMap([Action("Heal", [old])])).plug().run(frames=1)
    game.system.start_rebind("Heal", 0, BindFilter.PAD_ONLY, chord=chord)
    for step in steps.split():
        (game.release if step.startswith("-") else game.press)("Pad:" + step.lstrip("-")).run(frames=1)
    assert not game.input.pressed("Heal")
    return str(game.system.pending_rebind()).replace("Pad:", "")


@pytest.mark.parametrize(("old", "chord"), [("Pad:North", True), ("Pad:LeftBumper+Pad:North", False)])
@pytest.mark.parametrize(("steps", "result"), [
    ("RightBumper", "None"),
    ("RightBumper West", "RightBumper+West"),
    ("RightBumper -RightBumper", "RightBumper"),
    ("RightBumper West East", "RightBumper+West"),
    ("LeftZ West", "LeftZ+West"),
    ("West RightZ", "West+RightZ"),
    ("LeftZ RightZ", "LeftZ+RightZ"),
    ("LeftZ -LeftZ", "LeftZ"),
    ("LeftZ LeftTrigger West", "LeftZ+West"),
    ("LeftTrigger LeftZ West", "LeftTrigger+West"),
])  # fmt: skip
def test_a_chord_is_captured_on_request_or_in_place_of_one(old, chord, steps, result):
    assert captured(old, steps, chord) == result


@pytest.mark.parametrize(("steps", "result"), [
    ("LeftZ RightZ South", "LeftZ+RightZ+South"),
    ("LeftBumper South -South", "LeftBumper+South"),
    ("LeftBumper South -LeftBumper", "LeftBumper+South"),
])  # fmt: skip
def test_three_buttons_give_way_to_three_or_fewer_in_the_order_pressed(steps, result):
    assert captured("Pad:LeftBumper+Pad:RightBumper+Pad:North", steps, False) == result


def test_otherwise_the_first_button_is_the_answer():
    assert captured("Pad:North", "RightBumper West", False) == "RightBumper"
