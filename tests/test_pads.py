import ctypes
from types import SimpleNamespace

import arcade  # noqa: F401  (it tells pyglet to open no hidden window)
import pyglet.input
import pytest
from fake_pads import Device, Manager
from pyglet.input import base
from words import state

from floptle_arcade import Action, Axis1, InputMap
from floptle_arcade.devices import pads as pads_module
from floptle_arcade.devices.pads import Pads
from floptle_arcade.testing import Playtest

MAP = InputMap(
    [Action("Trigger", ["Pad:RightTrigger"])], [Axis1("Pull", ["Pad:RightZ"]), Axis1("Brake", ["Pad:LeftZ"])], players=2
).with_defaults(InputMap.starter())


@pytest.fixture
def manager(monkeypatch):
    manager = Manager()
    monkeypatch.setattr(pads_module, "_managers", set())
    monkeypatch.setattr(pyglet.input, "ControllerManager", lambda: manager)
    monkeypatch.setattr(pyglet.input, "get_joysticks", lambda: manager.joysticks)
    return manager


@pytest.fixture
def game(manager):
    game = Playtest(MAP)
    game.pads = Pads(None, game._put)
    return game


def jumpers(game, device):
    device.buttons[0].value = True
    device.buttons[0].value = False
    return [
        number
        for number in (1, 2)
        if (game if number == 2 else game.run(ticks=1)).system.player(number).just_pressed("Jump")
    ]


def test_buttons_the_d_pad_and_sticks(game, manager):
    pad = manager.plug("a")
    pad.buttons[2].value, pad.axes["y"].value = True, -100
    assert (state(game.run(ticks=1).input, "Interact"), game.input.axis2("Move")) == ("press held", (0, 1))
    pad.axes["y"].value = 0
    seen = []
    for axis, value in (("hat_y", -1), ("hat_y", 1), ("hat_y", 0), ("hat_x", -1)):
        pad.axes[axis].value = value
        seen.append(game.run(ticks=1).input.axis2("Navigate"))
    assert seen == [(0, 1), (0, -1), (0, 0), (-1, 0)]


@pytest.mark.parametrize(("options", "control", "rest", "full"), [
    ({}, "z", 0, 255),
    ({"trigger_range": (-128, 127)}, "z", -128, 127),
    ({"triggers": "righttrigger:b4"}, 4, False, True),
    ({"triggers": "righttrigger:a2~"}, "z", 255, 0),
    ({"triggers": "righttrigger:-a2,lefttrigger:+a2", "trigger_range": (-100, 100)}, "z", 0, -100),
], ids=["0 to 1", "centred", "a button", "inverted", "half an axis"])  # fmt: skip
def test_every_kind_of_trigger_feeds_both_the_axis_and_the_button(game, manager, options, control, rest, full):
    pad, me, seen = manager.plug("a", **options), game.input, []
    for value in (rest, full, rest):
        (pad.axes if control == "z" else pad.buttons)[control].value = value
        game.run(ticks=1)
        seen.append((round(me.axis1("Pull"), 3), me.axis1("Brake"), me.pressed("Fire"), me.pressed("Trigger")))
    assert seen == [(0, 0, False, False), (1, 0, True, True), (0, 0, False, False)]


@pytest.mark.parametrize("serials", ["ab", ["", ""]], ids=["with serials", "without"])
def test_identical_pads_are_two_players(game, manager, serials):
    first, second = map(manager.plug, serials)
    assert (jumpers(game, first), jumpers(game, second)) == ([1], [2])


def test_unplugging_interrupts_and_twins_return_to_their_own_slots(game, manager):
    first, second = manager.plug("a"), manager.plug("b")
    first.buttons[0].value = True
    game.run(ticks=1)
    manager.unplug(first)
    manager.unplug(second)
    assert state(game.run(ticks=1).input, "Jump") == "release interrupted"
    second, first = manager.plug("b"), manager.plug("a")
    assert (jumpers(game, first), jumpers(game, second)) == ([1], [2])


def test_a_fast_replug_that_fires_no_event_is_noticed(game, manager):
    pad = manager.plug("a")
    pad.buttons[1].value = True
    game.run(ticks=1)
    pad.close()
    game.pads.poll(0)
    assert state(game.run(ticks=1).input, "Crouch") == "release interrupted"
    game.pads._next_look = 0
    game.pads.poll(0)
    assert jumpers(game, pad) == [1]


def test_what_was_pressed_while_muted_is_no_press_afterwards_but_a_stick_carries_on(game, manager):
    pad = manager.plug("a")
    game.pads.mute(True)
    pad.buttons[0].value, pad.axes["z"].value, pad.axes["x"].value = True, 200, 100
    assert game.run(ticks=1).input.axis2("Move") == (0, 0)
    game.pads.mute(False)
    pad.axes["z"].value = 255
    assert (game.run(ticks=1).input.presses(), game.input.axis2("Move")) == ([], (1, 0))


def test_an_unmapped_joystick_gets_a_default_layout_once_and_a_pad_is_not_also_one(manager):
    manager.plug("pad")
    stick = Device("stick", guid="0" * 32)
    manager.joysticks = [base.Joystick(Device("pad")), base.Joystick(stick)]
    game = Playtest(MAP)
    game.pads = Pads(None, game._put)
    game.pads._find_joysticks()
    stick.axes["y"].value = -100
    assert (len(game.system.pads), jumpers(game, stick), game.input.player(2).axis2("Move")) == (2, [2], (0, 1))


def test_rumbling_a_pad_that_was_just_pulled_out_is_harmless(game, manager):
    def gone(*_):
        tried.append(True)
        raise OSError

    tried = []
    manager.plug("a")
    manager.controllers[0].rumble_play_strong = gone
    game.input.rumble()
    assert tried == [True]


def test_a_queued_event_is_safe_from_the_next_read(game, manager):
    pad, buffer = manager.plug("a"), (type("Event", (ctypes.Structure,), {"_fields_": [("value", ctypes.c_int)]}) * 1)()
    pad._event_queue.append(buffer[0])
    buffer[0].value = 1
    assert pad._event_queue[0].value == 0


def test_a_controller_windows_manager_is_reused_and_what_a_widget_takes_presses_nothing(manager):
    own, game = Manager(), Playtest(MAP)
    own.plug("a").open()
    events = base.Controller.event_types
    pads, pad = (
        Pads(SimpleNamespace(cb=SimpleNamespace(cm=own), event_types=events), game._put),
        own.controllers[0],
    )
    pull = ("on_trigger_motion", "righttrigger") if "on_trigger_motion" in events else ("on_righttrigger_motion",)
    seen = []
    for taken in (True, False):
        for down in (1, 0):
            pads.relay("on_button_press" if down else "on_button_release", (pad, "b"), taken or not down)
            pads.relay("on_dpad_motion", (pad, (down, 0)), taken or not down)
            pads.relay(pull[0], (pad, *pull[1:], down), taken or not down)
            me = game.run(ticks=1).input
            seen.append((me.pressed("Crouch"), me.axis2("Navigate").x, me.pressed("Fire")))
    assert seen == [(False, 0, False), (False, 0, False), (True, 1, True), (False, 0, False)]


def test_a_machine_with_no_input_folder_just_has_no_pads(manager, monkeypatch):
    def missing():
        raise FileNotFoundError("/dev/input")

    monkeypatch.setattr(pyglet.input, "ControllerManager", missing)
    game = Playtest()
    pads = Pads(None, game._put)
    pads.poll(0)
    pads.close()
    assert game.system.pads == []


def test_the_press_that_joins_does_nothing_else_and_nobody_joins_once_joining_stops(game, manager):
    first, second = manager.plug("a"), manager.plug("b")
    game.system.start_joining()
    assert [jumpers(game, second) for _ in range(2)] == [[], [1]]
    game.system.stop_joining()
    assert [jumpers(game, first) for _ in range(2)] == [[], []] and game.input.player(2).pad is None
