"""What each pad back end tells besides the controls: when they moved, who the pad is, and how hard it rumbles."""

import time

import pyglet
import pytest
from back_ends import SYSTEM
from pad_game import game, start  # noqa: F401

from floptle_arcade.devices.pads.device import _ids_of, is_hidden_by_steam
from floptle_arcade.window import hook_of

only = pytest.mark.back_ends


def device_of(game):
    return next(iter(hook_of(game.window).pads.links))


@only()
def test_half_a_tilt_and_half_a_pull_are_halves(game):
    pad = game.plug()
    for name, value in (("LeftStickX", -0.5), ("RightStickY", 0.5), ("RightZ", 0.3)):
        pad.axis(name, value)
        game.until(lambda name=name, value=value: abs(game.input.pad_axis(name) - value) < 0.01)


@only("evdev", "SDL", "XInput", "DirectInput")
def test_a_press_carries_the_time_that_it_was_made_and_not_the_time_that_it_was_read(game):
    pad, times = game.plug(), []
    device_of(game).listeners.append(lambda changed, value, changes, when, taken: times.append(when) if changed.kind == "b" else None)  # fmt: skip
    before = time.perf_counter()
    pad.button("South", True)
    game.holds(South=1)
    assert before - 0.05 <= times[-1] <= time.perf_counter()


@only("evdev", "SDL", "XInput")
def test_rumble_is_as_strong_as_asked_and_can_change_while_it_runs(game):
    pad = game.plug()
    for strength in (1, 0.25, 0):
        game.input.rumble(strength, 20)
        game.until(lambda strength=strength: abs(pad.strength() - strength) < 0.001)


@only(but=("XInput",))
def test_a_pads_model_holds_its_vendor_and_product(game):
    game.plug()
    assert _ids_of(game.system.pads[0].model)[:2] == SYSTEM.IDS


@only()
def test_a_window_that_opens_after_the_last_has_closed_finds_the_pad_and_hears_it_once(start):
    first = start()
    pad = first.plug()
    first.window.close()
    second = start()
    second.search()
    pad.button("South", True)
    assert second.holds(South=1).presses == {1: ["South"], 2: []} and len(second.system.pads) == 1


@only("SDL")
@pytest.mark.parametrize(("axes", "held"), [(5, {"Axis4": 1}), (6, {"RightStickX": 1})])
def test_only_a_joystick_of_six_axes_has_a_right_stick_where_sdl_names_none(game, axes, held):
    game.plug_joystick([0] * axes).axis(3, 1)
    game.until(lambda: game.input.pad_axis(*held) == 1)


GUID = "03000000" + "5e040000" + "8e020000" + "14010000"


@pytest.mark.parametrize(
    ("guid", "ids"), [(GUID, (0x045E, 0x028E, 0x0114)), (GUID[1:], None), ("XINPUTCONTROLLER", None)]
)
def test_a_guid_spells_the_vendor_the_product_and_the_firmware(guid, ids):
    assert _ids_of(guid) == ids


@pytest.mark.parametrize(("platform", "ids", "allow", "is_hidden"), [
    ("darwin", (0x045E, 0x028E, 0), "1", False), ("darwin", (0x045E, 0x028E, 1), "1", True),
    ("linux", (0x045E, 0x028E, 0), "1", True), ("win32", None, "", True), ("win32", None, "1", False),
    ("win32", None, "0", True), ("linux", (0x28DE, 0x11FF, 0), "FALSE", True), ("linux", (0x28DE, 0x11FF, 0), "yes", False),
])  # fmt: skip
def test_steams_own_pad_is_known_on_each_system_and_one_with_no_ids_goes_as_any_xbox_pad(
    monkeypatch, platform, ids, allow, is_hidden
):
    monkeypatch.setattr(pyglet, "compat_platform", platform)
    monkeypatch.setenv("SDL_GAMECONTROLLER_IGNORE_DEVICES", "0x045e/0x028e,0x045e/0x02a1")
    monkeypatch.setenv("SDL_GAMECONTROLLER_ALLOW_STEAM_VIRTUAL_GAMEPAD", allow)
    assert is_hidden_by_steam(ids) == is_hidden
