"""Odd devices on macOS and Linux."""

from types import SimpleNamespace

import pytest
from back_ends import SYSTEM
from pad_game import game, start  # noqa: F401

only = pytest.mark.back_ends


def hid_joystick(game, *elements, primary=None):
    """Each element is its type, usage page, usage and greatest value. Gives a function that sets one."""
    from fake_macos import HidDevice

    unplugged = SimpleNamespace(devices=[], callbacks={"matching": lambda *_: None})
    device = HidDevice(unplugged, (0x1234, 0x5678), "odd", 0, [], 4, primary)
    made = [device._element(*each, each[3] // 2 + (each[3] > 1)) for each in elements]
    device.elements, device.mac = made, SYSTEM
    SYSTEM.devices.append(device)
    SYSTEM.callbacks["matching"](None, 0, None, device.address)
    game.search()
    return lambda number, value: device._send(made[number], value)


@only("macOS")
def test_what_hid_calls_a_button_is_one_in_the_order_of_its_usage(game):
    usages = [(2, 9, 1), (3, 1, 0x3D), (1, 1, 0x3E), (2, 1, 0x85), *((2, 1, each) for each in range(0x90, 0x94)), (2, 12, 0x223)]  # fmt: skip
    others = [(129, 9, 2), (4, 9, 3), (2, 1, 0x3F), (2, 1, 0x86), (2, 1, 0x94)]  # outputs, and what is no button
    send = hid_joystick(game, *((*each, 1) for each in usages + others))
    for number in range(len(usages + others)):
        send(number, 1)
        game.frame()
        down = [each for each in range(1, 16) if game.input.pad_button(f"Button{each}")]
        assert down == [number + 1] * (number < len(usages))
        send(number, 0)


@only("macOS")
def test_so_is_what_it_calls_an_axis(game):
    usages = [(1, 0x30), (1, 0x31), (1, 0x32), (1, 0x38), (2, 0xBA), (2, 0xBB), (2, 0xC4), (2, 0xC5)]
    send = hid_joystick(game, *((1, *each, 255) for each in (*usages, (1, 0x3A), (2, 0xB0))))
    for number, name in enumerate(["LeftStickX", "LeftStickY", *(f"Axis{each}" for each in range(3, 9))]):
        send(number, 255)
        game.until(lambda name=name: abs(game.input.pad_axis(name)) == 1)
        send(number, 128)


@only("macOS")
@pytest.mark.parametrize(("most", "value", "held"), [(3, 1, {"DPadRight": 1}), (7, 1, {"DPadUp": 1, "DPadRight": 1})])
def test_a_hat_has_four_ways_or_eight(game, most, value, held):
    hid_joystick(game, (1, 1, 0x39, most))(0, value)
    assert game.holds(**held)


@only("macOS")
def test_a_keyboard_with_a_gamepad_mode_is_no_pad(game):
    assert hid_joystick(game, (2, 9, 1, 1), primary=6) and game.system.pads == []


@only("evdev")
def test_a_report_counts_only_when_it_is_whole(game):
    from fake_linux import EVENT

    pad = game.plug()
    for event, held in (((1, 0x130, 1), {}), ((4, 4, 9), {}), ((0, 0, 0), {"South": 1})):  # a key, a scan code, the end
        pad.readers[-1][1].sendall(EVENT.pack(0, 0, *event))
        game.frame()
        assert game.held() == held


@only("evdev")
def test_a_stick_whose_move_the_kernel_dropped_is_where_it_really_is(game):
    game.plug().send((3, 0, 32767), (3, 17, -1), lost=True)
    assert game.holds(LeftStickX=1, DPadUp=1)


@only("evdev")
def test_pads_that_are_there_at_the_start_are_players_in_the_order_of_their_numbers(start):
    for number in range(11):
        SYSTEM.pad(str(number))
    game = start()
    game.search()
    assert [pad.id.rpartition("/")[2] for pad in game.system.pads] == [str(number) for number in range(11)]
