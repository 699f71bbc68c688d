"""Runs tests/pads/cases.py against each back end. Each fakes a whole system, and so needs a process of its own."""

import contextlib
import importlib.util
import pickle
import subprocess
import sys

import pytest
from screens import Screen
from words import ROOT

from floptle_arcade import Binding, InputMap, MapError, PadAxis, PadButton

CASES = ["-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", "tests/pads/cases.py"]


@pytest.mark.linux
@pytest.mark.parametrize("system", ["evdev", "macOS", "SDL", "pyglet"])
def test_pads_work_through(system):
    if system == "SDL" and not importlib.util.find_spec("sdl2"):
        pytest.skip('No SDL. Install it with: pip install -e ".[dev,sdl]"')
    with contextlib.closing(Screen()) as screen:
        variables = screen.environment() | {"PAD_SYSTEM": system}
        done = subprocess.run([sys.executable, *CASES], cwd=ROOT, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("system", ["DirectInput", "XInput", "SDL"])
def test_pads_work_on_windows_through(wine, system):
    done = wine.run(*CASES, cwd=ROOT, env={"PAD_SYSTEM": system})
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    "text", ["Pad:Button20", "Pad2:Button128", "Pad:Axis3", "Pad:Axis64-", "Pad:Button14+Pad:Axis1+"]
)
def test_a_joysticks_further_controls_have_a_text_form_and_a_place_in_the_file(text):
    input_map = InputMap.parse(f'(actions: [(name: "Fire", bindings: ["{text}"])])')
    assert str(Binding(text)) == text and InputMap.parse(input_map.dumps()) == input_map == pickle.loads(
        pickle.dumps(input_map)
    )


@pytest.mark.parametrize(("number", "name"), [(1, "South"), (5, "LeftBumper"), (8, "RightTrigger"), (13, "Mode")])
def test_a_joysticks_first_buttons_can_be_bound_by_number_too(number, name):
    in_a_file = f'(actions: [(name: "Fire", bindings: [(source: Pad(id: Any, ctrl: Button(Button{number})))])])'
    assert Binding(f"Pad:Button{number}") == Binding(f"Pad:{name}") == InputMap.parse(in_a_file).actions[0].bindings[0]


@pytest.mark.parametrize("text", ["Pad:Button0", "Pad:Button129", "Pad:Axis65+"])
def test_a_number_past_the_last_is_refused_with_the_limits(text):
    with pytest.raises(MapError, match="Button1 to Button128, and Axis1 to Axis64"):
        Binding(text)


def test_a_loop_over_the_enums_gives_only_what_every_pad_has():
    assert PadButton("Button20") is PadButton("Button20") and (len(list(PadButton)), len(list(PadAxis))) == (17, 6)
