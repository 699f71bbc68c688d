"""From a device's numbered inputs to a player's controls: SDL's mappings, Linux's codes and the default layout."""

import arcade
import pytest

from floptle_arcade.devices.pads import database
from floptle_arcade.devices.pads.evdev import _layout_of, _may_be_a_pad, _Numbering, _Span
from floptle_arcade.devices.pads.layouts import Mapped, PadInput, Unmapped, hat_of_angle, scaled

pytestmark = pytest.mark.linux

GUID = "03000000341200007856000001000000"
STICK, PULL, HAT = _Span(0, -32768, 32767), _Span(0, 0, 255), _Span(0, -1, 1)


def does(layout, name, value, when=0.0):
    """The controls that are off their rest when an input, such as "a0", takes this value."""
    changes = layout.translate(PadInput(name[0], int(name[1:])), value, when)
    return {control.value: round(amount, 2) for control, amount in changes if amount}


@pytest.mark.parametrize(("field", "name", "value", "controls"), [
    ("a:b3", "b3", 1, {"South": 1}), ("a:b3", "b3", 0, {}), ("a:b3", "b2", 1, {}),
    ("dpup:h0.1", "h0", 3, {"DPadUp": 1}), ("dpup:h0.1", "h0", 6, {}),
    ("leftx:a0", "a0", -0.5, {"LeftStickX": -0.5}), ("lefty:a1", "a1", 0.5, {"LeftStickY": -0.5}),
    ("rightx:a2~", "a2", 0.5, {"RightStickX": -0.5}), ("righty:a3", "a3", -1, {"RightStickY": 1}),
    ("lefttrigger:a2", "a2", 0, {"LeftZ": 0.5}), ("lefttrigger:a2~", "a2", 0.5, {"LeftZ": 0.25}),
    ("lefttrigger:+a2", "a2", 0.5, {"LeftZ": 0.5}), ("lefttrigger:+a2", "a2", -0.5, {}),
    ("righttrigger:-a2", "a2", -0.5, {"RightZ": 0.5}), ("righttrigger:b7", "b7", 1, {"RightZ": 1}),
    ("-leftx:b4", "b4", 1, {"LeftStickX": -1}), ("+lefty:h0.4", "h0", 4, {"LeftStickY": -1}),
    ("+leftx:+a1", "a1", 0.5, {"LeftStickX": 0.5}), ("leftx:b4", "b4", 1, {"LeftStickX": 1}), ("leftx:b4", "b4", 0, {}),
])  # fmt: skip
def test_each_form_of_a_mappings_field_does_what_it_does_in_sdl(field, name, value, controls):
    assert does(Mapped(dict([field.split(":")]), "a test"), name, value) == controls


@pytest.mark.parametrize("text", ["h0", "b0.1", "x1", "b"])
def test_a_field_that_names_no_input_is_refused(text):
    with pytest.raises(ValueError, match="should end in a button"):
        Mapped({"a": text}, "a test")


def test_a_hats_angle_goes_clockwise_from_up():
    layout = Unmapped([], [], 0)
    ways = [
        " ".join(sorted(does(layout, "h0", hat_of_angle(each)))).replace("DPad", "") for each in (*range(-1, 9), None)
    ]
    assert ways == ["", "Up", "Right Up", "Right", "Down Right", "Down", "Down Left", "Left", "Left Up", "", ""]


@pytest.mark.parametrize(("span", "values"), [
    ((0, 255), {0: -1, 64: -0.5, 128: 0, 255: 1, 300: 1, -9: -1}), ((-32768, 32767), {-32768: -1, 0: 0, 32767: 1}),
    ((0, 2), {0: -1, 1: 0, 2: 1}), ((5, 5), {5: 0, 6: 1}),
])  # fmt: skip
def test_an_axis_reaches_both_ends_and_is_exactly_0_in_the_middle(span, values):
    assert {value: scaled(value, *span) for value in values} == values


@pytest.mark.parametrize(("axes", "controls"), [
    (["x", "y", "z", "rz"], ["LeftStickX", "LeftStickY", "Axis3", "RightStickX"]),
    (["x", "y", "rx", "ry", "rz"], ["LeftStickX", "LeftStickY", "RightStickX", "RightStickY", "Axis5"]),
])  # fmt: skip
def test_a_joysticks_axes_are_sticks_by_name_and_the_rest_go_by_number(axes, controls):
    layout = Unmapped(axes, [0.0] * len(axes), 8)
    pushed = [does(layout, f"a{number}", 0.5) for number in range(len(axes) + 1)]
    assert pushed == [*({name: -0.5 if name.endswith("Y") else 0.5} for name in controls), {}]


def test_a_joysticks_further_hats_are_the_buttons_after_its_last():
    layout = Unmapped([], [], 20)
    hats = [does(layout, name, way) for name, way in (("b19", 1), ("h1", 1), ("h1", 8), ("h2", 2), ("b999", 1))]
    assert hats == [{"Button20": 1}, {"Button21": 1}, {"Button24": 1}, {"Button26": 1}, {}]


@pytest.mark.parametrize(("rest", "value", "travel"), [(1, 0, -0.5), (1, -1, -1), (-1, 0.5, 0.75), (0.9, 1, 0.2), (-0.9, -1, -0.2)])  # fmt: skip
def test_a_throttle_is_measured_from_where_it_rests(rest, value, travel):
    assert does(Unmapped([None], [rest], 2), "a0", value) == {"Axis1": travel}


def play(layout, moves, step):
    return [does(layout, "a0", value, 1 + count * step) for count, value in enumerate(moves)][-1]


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(("moves", "step", "is_stick"), [
    pytest.param([0.05, 0.6], 0.01, True, id="jumps to the middle"),
    pytest.param([0.7, 0.4, 0.05, *[0.05] * 4, 0.6], 0.04, True, id="springs there and stops"),
    pytest.param([0.7, 0.4, 0.05, 0.05, 0.6], 0.04, False, id="only passes the middle"),
    pytest.param([0.7, 0.4, 0.2, *[0.2] * 4, 0.6], 0.04, False, id="stops short of it"),
    pytest.param([0.7, 0.4, 0.05, 0.6], 0.2, False, id="is eased there"),
    pytest.param([0.7, 0.4, 0.05, 0.4, 0.06, 0.6], 0.2, True, id="stops there twice"),
    pytest.param([0.7, 0.4, 0.1, 0.4, 0.0, 0.6], 0.2, False, id="stops at two places"),
    pytest.param([0.4, -0.2, -0.7, 0.05, *[0.05] * 12, 0.6], 0.01, False, id="was floored first"),
])  # fmt: skip
def test_an_axis_that_starts_at_one_end_is_a_stick_only_if_it_has_a_spring(side, moves, step, is_stick):
    layout = Unmapped(["rz"], [side], 2)
    assert list(play(layout, [side * each for each in moves], step)) == ["RightStickX" if is_stick else "Axis1"]


# Linux


def linux_layout(keys, axes, vendor=0x1234):
    found = _layout_of(_Numbering(keys, axes), GUID, vendor, "Test")
    return found and found[1]


def test_each_of_the_kernels_gamepad_buttons_is_itself():
    names = {
        0x130: "South", 0x131: "East", 0x133: "West", 0x134: "North", 0x136: "LeftBumper", 0x137: "RightBumper",
        0x138: "LeftZ", 0x139: "RightZ", 0x13A: "Select", 0x13B: "Start", 0x13C: "Mode", 0x13D: "LeftStick",
        0x13E: "RightStick", 0x220: "DPadUp", 0x221: "DPadDown", 0x222: "DPadLeft", 0x223: "DPadRight",
    }  # fmt: skip
    for vendor, swapped in ((0x1234, {}), (0x054C, {0x133: "North", 0x134: "West"})):
        layout = linux_layout(names, {0x10: HAT, 0x11: HAT}, vendor)
        assert [does(layout, f"b{number}", 1) for number in range(len(names))] == [{each: 1} for each in (names | swapped).values()]  # fmt: skip
        assert does(layout, "h0", 1) == {}


@pytest.mark.parametrize(("codes", "controls"), [
    ((0, 1, 2, 3, 4, 5), "LeftStickX LeftStickY LeftZ RightStickX RightStickY RightZ"),
    ((0, 1, 2, 5, 9, 10), "LeftStickX LeftStickY RightStickX RightStickY RightZ LeftZ"),
    ((3, 4, 0x14, 0x15), "RightStickX RightStickY RightZ LeftZ"),
])  # fmt: skip
def test_an_unlisted_pads_axes_go_by_the_kernels_rule(codes, controls):
    layout = linux_layout([0x130], dict.fromkeys(codes, PULL))
    assert [name for number in range(len(codes)) for name in does(layout, f"a{number}", 1)] == controls.split()


def test_inputs_are_numbered_as_sdl_numbers_them():
    numbering = _Numbering([0x11F, 0x130, 0x120], {0x28: STICK, 0x10: HAT, 0x11: HAT, 0x12: PULL, 0x17: HAT, 0x18: HAT})
    assert numbering.buttons == {0x120: 0, 0x130: 1, 0x11F: 2}
    assert (numbering.hats, numbering.axes) == ({0x10: 0, 0x11: 0, 0x17: 1}, {0x12: 0, 0x18: 1, 0x28: 2})


def test_a_device_may_be_a_pad_by_a_joysticks_buttons_or_by_a_pedal_alone():
    edges = (0x11F, 0x120, 0x13F, 0x140, 0x21F, 0x220, 0x223, 0x224, 0x2BF, 0x2C0, 0x2E7, 0x2E8)
    assert [key for key in edges if _may_be_a_pad([key], [9])] == [0x120, 0x13F, 0x220, 0x223, 0x2C0, 0x2E7]
    assert [axis for axis in range(16) if _may_be_a_pad([], [axis])] == [6, 7, 8, 9, 10]


@pytest.mark.parametrize(("keys", "axes", "is_pad"), [
    ([0x120, 16, 30], {0: STICK}, False), ([0x120, 16], {0: STICK}, True), ([0x120, 30], {0: STICK}, True),
    ([0x120], {0: STICK, 0x2F: PULL}, False), ([0x120], {}, False), ([0x130], {}, True), ([0x130, 0x120], {}, False),
])  # fmt: skip
def test_a_keyboard_a_touchpad_and_a_box_of_buttons_are_no_pads(keys, axes, is_pad):
    assert (linux_layout(keys, axes) is not None) == is_pad


# The player's own mappings


def chosen(monkeypatch, *lines, guid=GUID, name="123456789", **options):
    monkeypatch.setenv("SDL_GAMECONTROLLERCONFIG", "\n".join(lines))
    found = database.find(guid, name, **options)
    return found and found.name


OTHER_FIRMWARE, OTHER_BUS = GUID[:24] + "02000000", "05" + GUID[2:]


def test_the_entry_for_this_very_firmware_wins_then_the_same_model_and_another_bus_only_if_asked(monkeypatch):
    exact, firmware, bus = (f"{guid},{name},a:b0" for guid, name in ((GUID, "exact"), (OTHER_FIRMWARE, "firmware"), (OTHER_BUS, "bus")))  # fmt: skip
    assert chosen(monkeypatch, exact, firmware, bus, any_bus=True) == "exact"
    assert chosen(monkeypatch, firmware, bus, any_bus=True) == "firmware"
    assert (chosen(monkeypatch, bus), chosen(monkeypatch, bus, any_bus=True)) == (None, "bus")


@pytest.mark.parametrize(("place", "is_used"), [(3, False), (4, True), (7, True), (8, False), (19, False), (20, True), (28, False), (29, False), (30, True)])  # fmt: skip
def test_an_entry_is_for_a_bus_and_a_model_and_for_no_driver_of_sdls_own(monkeypatch, place, is_used):
    assert bool(chosen(monkeypatch, f"{GUID[:place]}f{GUID[place + 1 :]},pad,a:b0")) == is_used


def test_an_entry_that_checks_the_pads_name_wins_if_it_fits_and_the_later_of_two_wins(monkeypatch):
    lines = [f"{GUID},named,a:b0,crc:BB3D", f"{GUID},first,a:b0", f' "{GUID},second,a:b0" ']  # CRC-16/ARC's check value
    assert (chosen(monkeypatch, *lines), chosen(monkeypatch, *lines, name="Other")) == ("named", "second")


def test_a_bad_line_is_named_once_and_costs_only_itself(monkeypatch, caplog):
    lines = ["# mine", "xinput,XInput,a:b0", f"{GUID},good,a:b0", f"{GUID},bad,a:z9", "nonsense"]
    assert [chosen(monkeypatch, *lines) for _ in range(2)] == ["good", "good"] and len(caplog.records) == 2


def test_an_entry_that_goes_by_nintendos_labels_is_turned_to_places(monkeypatch):
    monkeypatch.setenv("SDL_GAMECONTROLLERCONFIG", f"{GUID},pad,a:b0,y:b1,hint:SDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1")
    assert [does(database.find(GUID, "").layout, name, 1) for name in ("b0", "b1")] == [{"East": 1}, {"West": 1}]


@pytest.mark.parametrize(("keys", "origin"), [([0x130], "kernel's codes"), ([0x120], "arcade's database")])
def test_the_communitys_list_serves_a_joystick_but_a_gamepad_goes_by_the_kernels_codes(keys, origin):
    guid = next(
        line[:32]
        for line in arcade.resources.resolve(":system:gamecontrollerdb.txt").read_text("utf-8").splitlines()
        if line.endswith("platform:Linux,") and len(line.split(",")[0]) == 32 and line[28:30] == "00" and not database.find(line[:32], "", community=False)
    )  # fmt: skip
    assert origin in _layout_of(_Numbering(keys, {0: STICK}), guid, 0, "")[1].description
