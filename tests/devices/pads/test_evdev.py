"""What only Linux does."""

import threading

import pytest
from back_ends import SYSTEM
from fake_linux import ABS, HAT, KEY, STICK, XBOX_KEYS, Node, XboxPad
from pad_game import game, start  # noqa: F401

from floptle_arcade import Axis1, InputMap
from floptle_arcade.window import hook_of

pytestmark = pytest.mark.back_ends("evdev")
UNLISTED = (3, 0x1234, 0x0001, 1)
CENTRED, PULL = (0, *STICK), (0, 0, 1023)


@pytest.fixture
def linux():
    return SYSTEM


def node(game, linux, *details):
    return game._plugged(lambda: Node(linux, *details))


@pytest.mark.parametrize(("ids", "axes", "sent", "held"), [
    (UNLISTED, {}, (KEY, 0x133, 1), {"West": 1}),
    ((3, 0x054C, 0x0FFF, 1), {}, (KEY, 0x133, 1), {"North": 1}),
    (UNLISTED, {2: CENTRED, 5: CENTRED, 9: PULL, 10: PULL}, (ABS, 2, 32767), {"RightStickX": 1}),
    (UNLISTED, {2: CENTRED, 5: CENTRED, 9: PULL, 10: PULL}, (ABS, 9, 1023), {"RightZ": 1, "RightTrigger": 1}),
    (UNLISTED, {2: CENTRED, 5: CENTRED}, (KEY, 0x138, 1), {"LeftZ": 1, "LeftTrigger": 1}),
    (UNLISTED, {2: PULL, 3: CENTRED, 4: CENTRED, 5: PULL}, (ABS, 2, 1023), {"LeftZ": 1, "LeftTrigger": 1}),
    (UNLISTED, {2: PULL, 3: CENTRED, 4: CENTRED, 0x14: PULL, 0x15: PULL}, (ABS, 0x15, 1023), {"LeftZ": 1, "LeftTrigger": 1}),
])  # fmt: skip
def test_a_pad_with_no_entry_goes_by_the_kernels_codes(game, linux, ids, axes, sent, held):
    node(game, linux, ids, [*XBOX_KEYS.values(), 0x138, 0x139], {0: CENTRED, 1: CENTRED} | axes).send(sent)
    assert game.holds(**held)


def test_an_entry_numbers_low_codes_last_and_serves_other_firmware_and_a_pad_with_no_gamepad_button(
    game, linux, monkeypatch
):
    monkeypatch.setenv(
        "SDL_GAMECONTROLLERCONFIG", "03000000341200000100000099990000,Listed,a:b0,guide:b2,leftx:a2,dpup:h0.1"
    )
    pad = node(
        game,
        linux,
        UNLISTED,
        [0x8B, 0x120, 0x121],
        {0: CENTRED, 1: CENTRED, 16: (0, *HAT), 17: (0, *HAT), 0x28: CENTRED},
    )
    pad.send((KEY, 0x120, 1), (KEY, 0x8B, 1), (ABS, 0x28, 32767), (ABS, 17, -1))
    assert game.holds(South=1, Mode=1, LeftStickX=1, DPadUp=1)


def test_an_entry_for_one_of_sdls_own_drivers_is_not_used(game, linux, monkeypatch):
    """As a Steam Deck has, beside the one for the kernel's numbering."""
    monkeypatch.setenv("SDL_GAMECONTROLLERCONFIG", "03000000341200000100000000016800,Over HID,y:b0")
    game._plugged(lambda: XboxPad(linux, "a", UNLISTED)).button("South", True)
    assert game.holds(South=1)


def test_an_entry_for_another_system_is_not_used(game, linux):
    """arcade gives pyglet the entries of every system, and Android's for this id would scramble the pad."""
    game._plugged(lambda: XboxPad(linux, "a", (5, 0x045E, 0x028E, 0x1130))).button("LeftBumper", True)
    assert game.holds(LeftBumper=1)


@pytest.mark.parametrize(("keys", "axes"), [
    ([], range(6)), ([0x110, 0x145, 0x14A], [0, 1, 0x2F, 0x35]), ([*range(1, 60), 0x120, 0x130], [0, 1]), ([0x2C0], []),
], ids=["motion sensors", "touchpad", "keyboard", "one odd key"])  # fmt: skip
def test_what_is_no_pad_is_left_alone(game, linux, keys, axes):
    other = Node(linux, UNLISTED, keys, dict.fromkeys(axes, CENTRED))
    game.plug()
    assert len(game.system.pads) == 1 and not other.readers


def test_a_game_with_no_pad_opens_no_device_at_its_start_or_later(start, linux):
    others = [Node(linux, UNLISTED, range(1, 250), {}), Node(linux, UNLISTED, [0x110, 0x14A], {0: CENTRED, 1: CENTRED})]
    game = start()
    others.append(Node(linux, UNLISTED, [], {}))
    for _ in range(130):
        game.frame()
    assert [each.opened for each in others] == [0, 0, 0]


def test_pedals_with_no_buttons_are_found_and_never_become_a_stick(game, linux):
    pedals = node(game, linux, UNLISTED, [], {0: PULL, 1: PULL, 7: PULL})
    game.system.map = game.system.map.merged(InputMap(axes1=[Axis1("LeftZ", ["Pad:Axis2"])], players=2))
    for value in (0, 512, 1023):
        pedals.send((ABS, 1, value))
    assert game.holds(LeftZ=1)


def test_a_joystick_that_has_yet_to_report_is_not_taken_for_pedals(game):
    stick = game.plug_joystick((-1, -1, -1))
    stick.axis(0, 0)
    stick.axis(0, 1)
    assert game.holds(LeftStickX=1)


@pytest.mark.parametrize(("rest", "pushed"), [(1, -1), (-0.5, 1)])
def test_a_throttle_that_has_yet_to_report_holds_nothing_once_it_does(game, rest, pushed):
    game.system.map = game.system.map.merged(InputMap(axes1=[Axis1("LeftZ", ["Pad:Axis3"])], players=2))
    stick = game.plug_joystick((-1, -1, -1))
    for number, value in enumerate((0, 0, rest)):
        stick.axis(number, value)
    stick.button(0, True)
    game.holds(South=1)
    stick.axis(2, pushed)
    assert game.holds(South=1, LeftZ=pushed)


@pytest.mark.parametrize("ids", [(5, 0x054C, 0x0DF2, 0x8100), (3, 0x054C, 0x05C4, 0x8100)], ids=["Edge", "DualShock 4"])
def test_a_sony_pad_under_sonys_driver_is_not_given_the_plain_drivers_entry(game, linux, ids):
    pad = node(game, linux, ids, [*XBOX_KEYS.values(), 0x138, 0x139], {0: CENTRED, 1: CENTRED})
    pad.send((KEY, 0x130, 1), (KEY, 0x133, 1))
    assert game.holds(South=1, North=1)


def test_no_tap_is_lost_in_a_slow_frame_while_a_stick_fills_the_kernels_queue(game):
    pad = game.plug()
    pad.room = 128
    for down in (True, False) * 5:
        pad.button("South", down)
        for step in range(20):
            pad.axis("LeftStickX", step % 2 / 100)
        pad.wait_until_read(3)
    pad.button("East", True)
    assert game.holds(East=1).presses[1] == ["South"] * 5 + ["East"]


def test_the_window_can_close_while_a_pads_report_is_waiting(game):
    """The loop first lists all that have news, such as the close button's window, and then gives each its turn."""
    game.plug().axis("LeftStickX", 0.1)
    (source,) = (link.device.source for link in hook_of(game.window).pads.links.values())
    game.window.close()
    source.select()
    assert not source.is_open


def test_a_joystick_that_is_tilted_in_its_first_report_is_a_stick_once_it_springs_back(game):
    stick = game.plug_joystick((-1, -1, -1))
    for value in (1, 0, -1):
        stick.axis(0, value)
    assert game.holds(LeftStickX=-1)


def test_no_thread_outlives_its_pad_or_its_window(game):
    first, _ = game.plug("a"), game.plug("b")
    game.unplug(first)
    assert [thread.name for thread in threading.enumerate()].count("evdev") == 1
    game.window.close()
    assert [thread.name for thread in threading.enumerate()].count("evdev") == 0


def test_a_pad_whose_permission_comes_late_is_found(game, linux):
    pad = linux.pad("a")
    pad.allowed = False
    for _ in range(40):
        game.frame()
    assert game.system.pads == []
    pad.allowed = True
    assert game.until(lambda: game.system.pads)


def test_a_release_that_the_kernel_dropped_is_made_up(game):
    pad = game.plug()
    pad.button("South", True)
    game.holds(South=1)
    pad.send((KEY, XBOX_KEYS["South"], 0), (KEY, XBOX_KEYS["East"], 1), lost=True)
    assert game.holds(East=1)


@pytest.mark.parametrize(("seconds", "milliseconds"), [(0.0001, 1), (0.25, 250), (70, 65000)])
def test_a_rumble_is_neither_endless_nor_wrapped_round(game, seconds, milliseconds):
    pad = game.plug()
    game.input.rumble(1, seconds)
    assert (pad.effect, pad.playing) == ((0xFFFF, milliseconds), True)


def test_a_wrong_choice_of_back_end_is_named(start, monkeypatch):
    monkeypatch.setenv("FLOPTLE_PADS", "sld")
    with pytest.raises(ValueError, match=r"FLOPTLE_PADS is 'sld'\. Set it to pyglet or sdl"):
        start()
