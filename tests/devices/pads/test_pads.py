"""SDL's start, Steam's variables, and joysticks that have no mapping."""

import pickle
import subprocess
import sys

import pytest
from back_ends import need_sdl
from real_games import GAMES

from floptle_arcade import Binding, InputMap, MapError, PadAxis, PadButton
from floptle_arcade.devices.pads.device import is_hidden_by_steam
from floptle_arcade.devices.pads.layouts import PadInput, Unmapped


@pytest.mark.parametrize("sdl", ["works", "is broken"])
def test_a_game_does_not_wait_for_sdl(display, sdl):
    need_sdl()
    command = [sys.executable, GAMES / "slow_sdl.py", sdl]
    done = subprocess.run(command, env=display.environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_game_on_windows_does_not_wait_for_sdl(wine):
    done = wine.run(GAMES / "slow_sdl.py", "works")
    assert done.returncode == 0, done.stdout + done.stderr


XBOX, STEAMS = (0x045E, 0x028E, 1), (0x28DE, 0x11FF, 1)


@pytest.mark.parametrize(("ignore", "only", "allow", "shown"), [
    ("", "", "", [XBOX, STEAMS, None]),
    ("0x045E/0x028e", "", "", [STEAMS, None]),
    (" 0x054c/0x05c4, 0x45e/0x28e,\n0x28de", "", "", [STEAMS, None]),
    ("045e/028e", "nonsense", "", [XBOX, STEAMS, None]),
    ("0x045e/0x028e", "0x045e/0x028e", "", [XBOX]),
    ("0x28de/0x11ff,0x045e/0x028e", "", "1", [STEAMS, None]),
    ("", "0xffff/0xffff", "1", [STEAMS, None]),
    ("", "", "0", [XBOX, None]),
    ("@pads.txt", "", "", [STEAMS, None]),
    ("@missing.txt", "", "", [XBOX, STEAMS, None]),
])  # fmt: skip
def test_steams_variables_are_read_as_sdl_reads_them(monkeypatch, tmp_path, ignore, only, allow, shown):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pads.txt").write_text("# Café\r\n0x045e/0x028e\r\n", encoding="utf-8-sig")
    for name, value in (("IGNORE_DEVICES", ignore), ("IGNORE_DEVICES_EXCEPT", only), ("ALLOW_STEAM_VIRTUAL_GAMEPAD", allow)):  # fmt: skip
        monkeypatch.setenv(f"SDL_GAMECONTROLLER_{name}", value)
    assert [each for each in (XBOX, STEAMS, None) if not is_hidden_by_steam(each)] == shown


def tilts(rest, *moves, axis=1):
    """The left stick after each move of a joystick's axis. A move is where to, in what time, and the pause after it."""
    layout = Unmapped(["x", "y"], [rest, 0.0] if axis == 0 else [0.0, rest], 12)
    now, value, tilt, seen = 1.0, rest, 0.0, []
    for target, seconds, pause in moves:
        start, steps = value, round(seconds / 0.008)
        for step in range(1, steps + 1):
            now, value = now + 0.008, start + (target - start) * step / steps
            changes = layout.translate(PadInput("a", axis), value, now)
            tilt = next((amount for control, amount in changes if "Stick" in control.value), tilt)
        now += pause
        seen.append(round(-tilt if axis else tilt, 1))
    return seen


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("rest", [-1, -0.6, -0.3, 0.2, 0.45, 1])
def test_a_stick_that_springs_back_from_a_tilt_has_its_whole_travel(rest, axis):
    moves = [(0, 0.04, 0.3), (0.5, 0.1, 0), (-0.5, 0.1, 0), (1, 0.1, 5), (-1, 0.1, 5), (0, 0.04, 1)]
    assert tilts(rest, *moves, axis=axis) == [0, 0.5, -0.5, 1, -1, 0]


@pytest.mark.parametrize("first", [(0.9, 0.1, 0), (-1, 0.2, 1)], ids=["eased back", "pushed across"])
def test_a_stick_that_does_not_spring_back_at_first_is_known_by_its_second_stop(first):
    assert tilts(1, first, (0, 0.6, 1), (-1, 0.1, 1), (0, 0.04, 1), (1, 0.1, 1), (0, 0.04, 1))[-2:] == [1, 0]


@pytest.mark.parametrize("end", [-1, 1])
def test_a_pedal_that_is_stamped_on_and_held_half_way_moves_nobody(end):
    moves = [(-end, 0.05, 1), (end, 0.05, 1), (0, 0.4, 3), (end, 0.1, 1), (0.1, 0.3, 3), (-end, 0.2, 1), (end, 0.05, 1)]
    assert set(tilts(end, *moves)) == {0}


def test_a_worn_stick_that_rests_off_its_centre_does_not_drift():
    assert tilts(0.25, (0.1, 0.1, 1), (0.25, 0.04, 1)) == [0, 0]
    assert tilts(0.25, (-1, 0.1, 1), (0.25, 0.04, 1), (1, 0.1, 1), (0.25, 0.04, 1)) == [-1, 0, 1, 0]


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
