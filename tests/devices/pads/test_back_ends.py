"""One set of pad tests for every back end, in a real window. NAME is the back end, and SYSTEM the fake beneath it."""

import time

import arcade
import pyglet
import pytest
from arcade.experimental.controller_window import ControllerWindow
from back_ends import NAME, SYSTEM
from pad_game import BUTTONS, DPAD, PATIENCE, game, start  # noqa: F401

from floptle_arcade import BindFilter, Device, InputMap, PadAxis
from floptle_arcade.cli import main
from floptle_arcade.window import hook_of

HAS_TRIGGER_EVENTS = "on_trigger_motion" in pyglet.input.Controller.event_types  # arcade 4's window passes none on
IGNORE, VIRTUAL = "SDL_GAMECONTROLLER_IGNORE_DEVICES", (0x28DE, 0x11FF)

pytestmark = only = pytest.mark.back_ends  # all of them, where a test does not name its own
with_motors = only("evdev", "XInput", "SDL", "pyglet")
with_joysticks = only("evdev", "DirectInput", "macOS", "SDL")


def test_a_pad_that_is_there_from_the_start_has_this_back_end_and_holds_nothing(start, caplog):
    pad, game = SYSTEM.pad("a"), start()
    game.search()
    assert [link.device.backend for link in hook_of(game.window).pads.links.values()] == [NAME]
    assert len(caplog.records) == (NAME == "pyglet")
    pad.button("South", True)
    assert game.holds(South=1).presses == {1: ["South"], 2: []}


def test_every_control_is_itself_and_no_other(game):
    pad = game.plug()
    for name in BUTTONS:
        pad.button(name, True)
        game.holds(**{name: 1})
        pad.button(name, False)
    for name, way in DPAD.items():
        pad.dpad(*way)
        game.holds(**{name: 1})
    pad.dpad(-1, 1)
    game.holds(DPadLeft=1, DPadUp=1)
    pad.dpad(0, 0)
    for name in (each.value for each in PadAxis if "Stick" in each.value):
        for value in (1, -1, 0):
            pad.axis(name, value)
            game.holds(**{name: value} if value else {})
    for name, button in (("LeftZ", "LeftTrigger"), ("RightZ", "RightTrigger")):
        for value, held in ((0.32, {name: 0.2}), (1, {name: 1, button: 1}), (0, {})):
            pad.axis(name, value)
            game.holds(**held)
    assert game.presses[1] == [*BUTTONS, *DPAD, *game.presses[1][-4:-2], "LeftTrigger", "RightTrigger"]


def test_every_tap_inside_one_slow_frame_counts(game):
    pad, count = game.plug(), 5 if NAME in ("XInput", "SDL", "pyglet") else 100
    for down in (True, False) * count:
        pad.button("South", down)
    pad.button("East", True)
    assert game.holds(East=1).presses[1] == ["South"] * count + ["East"]


@pytest.mark.parametrize(("first", "second"), [("DPadRight", "DPadLeft"), ("DPadDown", "DPadUp")])
def test_the_d_pad_can_be_reversed_at_a_stroke(game, first, second):
    pad = game.plug()
    for name in (first, second, first):
        pad.dpad(*DPAD[name])
        game.holds(**{name: 1})
    assert game.presses[1] == [first, second, first]


@pytest.mark.parametrize("leaving", [0, 1])
def test_twins_are_two_players_and_the_one_that_is_unplugged_leaves(game, leaving):
    pads = [game.plug("a"), game.plug("b")]
    pads[0].button("South", True)
    pads[1].button("East", True)
    game.holds(1, South=1).holds(2, East=1).unplug(pads[leaving])
    pads[1 - leaving].button("North", True)
    game.holds(leaving + 1).holds(2 - leaving, North=1, **{("East", "South")[leaving]: 1})
    assert [pad.slot for pad in game.system.pads] == [2 - leaving]


def test_a_pad_that_is_unplugged_lets_go_of_everything_and_works_when_it_is_back(game):
    pad = game.plug()
    pad.button("South", True)
    pad.axis("LeftStickX", 1)
    pad.axis("RightZ", 1)
    game.holds(South=1, LeftStickX=1, RightZ=1, RightTrigger=1).unplug(pad)
    assert game.holds().releases == [("South", "cut")]
    game.plug().button("South", True)
    assert game.holds(South=1).presses[1].count("South") == 2


@only(but=["SDL", "pyglet"])  # their test pads have no serial numbers
def test_twins_that_come_back_in_the_other_order_are_the_same_players(game):
    for pad in [game.plug("a"), game.plug("b")]:
        game.unplug(pad)
    game.plug("b").button("East", True)
    game.plug("a").button("South", True)
    assert game.holds(1, South=1).holds(2, East=1).presses == {1: ["South"], 2: ["East"]}


@only(but=["XInput", "pyglet"])
def test_a_pad_that_is_replugged_within_one_frame_lets_go_and_works(game):
    pad = game.plug()
    pad.button("South", True)
    game.holds(South=1)
    pad.unplug()
    pad = SYSTEM.pad("a")
    game.holds().until(lambda: game.system.pads)
    pad.button("East", True)
    game.holds(East=1)
    assert game.releases[0] == ("South", "cut") and len(game.system.pads) == 1


def test_what_is_pressed_without_the_focus_is_no_press_afterwards_but_a_stick_carries_on(game):
    pad, link = game.plug(), next(iter(hook_of(game.window).pads.links.values()))
    pad.button("South", True)
    game.holds(South=1).window.dispatch_event("on_deactivate")
    pad.button("East", True)
    pad.axis("RightZ", 0.9)
    pad.axis("LeftStickX", 1)
    game.until(lambda: link._sticks.get(PadAxis.LEFT_STICK_X, 0) > 0.9 and len(link._down) == 3)
    assert (game.held(), game.releases) == ({}, [("South", "cut")])
    game.window.dispatch_event("on_activate")
    pad.axis("RightZ", 1)
    pad.button("North", True)
    assert game.holds(LeftStickX=1, North=1).presses[1] == ["South", "North"]


def test_a_game_can_play_on_in_the_background(start):
    game = start(background_pads=True)
    pad = game.plug()
    game.window.dispatch_event("on_deactivate")
    pad.button("South", True)
    assert game.holds(South=1).presses[1] == ["South"]


def test_a_second_window_takes_no_event_from_the_first(start):
    first, second = start(background_pads=True), start(background_pads=True)
    first.plug().button("South", True)
    assert first.holds(South=1).presses == second.holds(South=1).presses


def test_the_press_that_joins_does_nothing_else_and_nobody_joins_once_joining_stops(game):
    first, second = game.plug("a"), game.plug("b")
    game.system.start_joining()
    second.button("South", True)
    second.button("East", True)
    game.holds(East=1).system.stop_joining()
    first.button("South", True)
    second.button("North", True)
    assert game.holds(East=1, North=1).presses == {1: ["East", "North"], 2: []}


def under_a_controller_window(start, monkeypatch):
    if NAME == "macOS":
        monkeypatch.setattr(SYSTEM, "IDS", (0x054C, 0x09CC))  # one that pyglet finds by itself
        if SYSTEM.apple.observers:  # pyglet 3 tells a window only of pads that come later
            game = start(ControllerWindow)
            pad = SYSTEM.pad("a")
            game.search()
            return pad, game
    return SYSTEM.pad("a"), start(ControllerWindow)


@only(but=["SDL"])
def test_under_a_controller_window_a_press_that_a_widget_takes_reaches_no_action(start, monkeypatch):
    pad, game, heard = *under_a_controller_window(start, monkeypatch), []
    game.window.push_handlers(
        on_button_press=lambda _, name: heard.append(name) or name == "b",
        on_dpad_motion=lambda _, way: way[0] > 0,
        on_trigger_motion=lambda _, name, value: name == "lefttrigger",
    )
    game.until(lambda: game.system.pads)
    pad.button("East", True)
    game.until(lambda: game.input.last_device is Device.PAD)
    pad.button("South", True)
    game.holds(South=1)
    if HAS_TRIGGER_EVENTS or NAME != "DirectInput":  # pyglet 3 takes this hat for a stick, so no widget hears it
        pad.dpad(1, 0)
    for _ in range(3):
        game.frame()
    for name in ("LeftZ", "RightZ")[not HAS_TRIGGER_EVENTS :]:
        pad.axis(name, 1)
    game.holds(South=1, RightZ=1, RightTrigger=1)
    assert (heard, game.presses[1]) == (["b", "a"], ["South", "RightTrigger"])
    for name in ("LeftStick", "RightStick"):
        pad.button(name, True)
    game.holds(South=1, RightZ=1, RightTrigger=1, LeftStick=1, RightStick=1)
    game.unplug(pad)


@only("evdev", "macOS", "pyglet")
def test_a_widget_can_close_the_window_while_more_of_the_pads_news_is_waiting(start, monkeypatch):
    pad, game = under_a_controller_window(start, monkeypatch)
    game.window.push_handlers(on_button_press=lambda *_: game.window.close() or True)
    game.until(lambda: game.system.pads)
    pad.button("South", True)
    pad.axis("LeftStickX", 0.1)
    assert game.until(lambda: game.window.closed).presses[1] == []


@only("SDL")
@pytest.mark.parametrize(("kind", "choice", "is_sdl"), [(ControllerWindow, "", False), (ControllerWindow, "sdl", True), (arcade.Window, "pyglet", False), (arcade.Window, " SDL ", True)])  # fmt: skip
def test_sdl_takes_over_unless_the_window_or_the_player_says_otherwise(start, monkeypatch, kind, choice, is_sdl):
    monkeypatch.setenv("FLOPTLE_PADS", choice)
    SYSTEM.pad("a")
    game = start(kind)
    game.search()
    assert len(game.system.pads) == is_sdl


@pytest.mark.parametrize("variable", [IGNORE, f"{IGNORE}_EXCEPT"])
def test_under_steam_a_press_on_the_real_pad_and_its_virtual_twin_is_one_players(start, monkeypatch, variable):
    listed = SYSTEM.IDS if variable == IGNORE else VIRTUAL
    monkeypatch.setenv(variable, "0x1111/0x2222,0x{:04x}/0x{:04x}".format(*listed))
    real, game = SYSTEM.pad("a"), start()
    monkeypatch.setattr(SYSTEM, "IDS", VIRTUAL)
    monkeypatch.setenv("SDL_GAMECONTROLLERCONFIG", "03000000de280000ff11000000000000,Steam,a:b1\n05000000de280000ff11000000000000,Steam,a:b1" * (NAME in ("macOS", "DirectInput")))  # fmt: skip
    virtual = game.plug("b")
    for pad in (real, virtual):
        pad.button("South", True)
    assert game.holds(South=1).presses == {1: ["South"], 2: []}
    assert len(game.search()) == len(game.system.pads) == 1
    real.unplug()
    assert game.until(lambda: not game.search()).held() == {"South": 1}


@only(but=["SDL"])
def test_a_pad_that_steam_hides_presses_no_widget(start, monkeypatch):
    if NAME == "macOS" and SYSTEM.apple.observers:
        monkeypatch.setattr(SYSTEM.apple, "observers", {})  # what GameController shows is up to Steam and Apple
    monkeypatch.setenv(f"{IGNORE}_EXCEPT", "0x28de/0x11ff")
    pad, game, heard = *under_a_controller_window(start, monkeypatch), []
    game.window.push_handlers(on_button_press=lambda _, name: heard.append(name))
    (hidden,) = game.until(game.search).search()
    pad.button("South", True)
    for _ in range(20):
        game.frame()
    assert (heard, game.system.pads, hidden.backend) == ([], [], NAME)


@with_motors
@pytest.mark.parametrize("stop", [
    lambda game: game.input.rumble(0), lambda game: game.window.dispatch_event("on_deactivate"),
    lambda game: game.window.close(),
], ids=["on request", "on lost focus", "on exit"])  # fmt: skip
def test_rumble_stops(start, stop):
    game = start(background_pads=True)
    pad = game.plug()
    game.input.rumble(0.5, 100)
    assert pad.strength() == pytest.approx(0.5, abs=0.01) or (NAME == "pyglet" and pad.playing)
    stop(game)
    assert pad.strength() == 0


@only("XInput", "SDL")
def test_rumble_ends_by_itself(game):
    pad = game.plug()
    game.input.rumble(1, 0.3)
    assert game.until(lambda: not pad.strength())


def test_rumbling_a_pad_that_was_just_pulled_out_is_harmless(game):
    game.plug().unplug()
    for _ in range(2):
        game.input.rumble(1, 1)
        pyglet.app.platform_event_loop.step(0)
    assert game.until(lambda: not game.system.pads).input.pad is None


@with_joysticks
def test_a_joystick_gets_the_default_layout(game):
    stick = game.plug_joystick()
    stick.button(0, True)
    stick.axis(0, 1)
    stick.axis(1, -1)
    stick.dpad(-1, 0)
    assert game.holds(South=1, LeftStickX=1, LeftStickY=1, DPadLeft=1).input.axis2("Move").y > 0


@with_joysticks
@pytest.mark.parametrize("rest", [-1, 1])
def test_pedals_move_nobody(game, rest):
    pedals = game.plug_joystick((0, rest, rest))
    for count, value in enumerate((rest * 0.98, -rest, 0, rest)):
        pedals.axis(1, value)
        pedals.button(0, count % 2 == 0)
        assert game.holds(**{"South": 1} if count % 2 == 0 else {}).input.axis2("Move") == (0, 0)


@with_joysticks
@pytest.mark.parametrize("tilt", [(1, 0), (0, -1), (-0.8, 0.8), (0.4, -0.3)])
def test_a_stick_that_was_tilted_at_the_start_finds_its_centre(game, tilt):
    stick = game.plug_joystick((*tilt, 1))
    for x, y in ((0, 0), (-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)):
        stick.axis(0, x)
        stick.axis(1, -y)
        stick.button(0, True)
        game.holds(South=1, **{name: value for name, value in (("LeftStickX", x), ("LeftStickY", y)) if value})
        stick.button(0, False)
        game.until(lambda: "South" not in game.held())


@with_joysticks
@pytest.mark.parametrize("end", [-1, 1])
def test_a_pedal_that_trembles_near_its_end_answers_no_rebind(game, end):
    pedals = game.plug_joystick((0, 0, 0.96 * end))
    game.system.start_rebind("East", timeout=None)
    pedals.axis(2, end)
    pedals.dpad(0, 1)
    assert str(game.until(game.system.pending_rebind).system.pending_rebind()) == "Pad:DPadUp"


@only("macOS")
def test_a_mouse_that_can_also_be_a_gamepad_presses_no_pad_button(game):
    SYSTEM.mouse_with_a_gamepad_mode().button(0, True)
    pad = SYSTEM.pad("a")
    game.until(lambda: game.system.pads)
    pad.button("East", True)
    assert len(game.system.pads) == 1 and game.holds(East=1)


@only("evdev")
def test_a_flight_stick_that_is_listed_as_a_pad_keeps_its_throttle_and_further_buttons(monkeypatch):
    from floptle_arcade.devices.pads import database

    monkeypatch.setattr(pyglet, "compat_platform", "win32")
    assert database.find("030000006d0400000bc2000000000000", "").name == "Logitech WingMan Action Pad"
    assert database.find("030000004f0400000ab1000000000000", "T.16000M") is None
    assert database.find("030000004f04000087b6000000000000", "TWCS Throttle") is None


@with_joysticks
def test_a_joysticks_twentieth_button_and_its_throttle_can_be_bound(game):
    stick, system = game.plug_joystick(), game.system
    for name, move in (("East", lambda: stick.button(19, True)), ("LeftZ", lambda: stick.axis(2, -1))):
        system.start_rebind(name, filter=BindFilter.PAD_ONLY, timeout=None)
        move()
        game.until(system.pending_rebind).system.confirm_rebind()
    system.map = InputMap.parse(system.map.dumps())
    assert (game.input.hint("East"), game.input.hint("LeftZ")) == ("Button 20", "Axis 3")
    stick.button(19, False)
    stick.axis(2, 1)
    game.holds()
    stick.button(19, True)
    stick.axis(2, -1)
    game.holds(East=1, LeftZ=-1)


@with_joysticks
@pytest.mark.parametrize("used", [False, True])
def test_something_that_only_claims_to_be_a_joystick_takes_no_seat_ahead_of_a_pad(game, used):
    stick = game.plug_joystick()
    if used:
        stick.button(1, True)
        game.holds(East=1)
    game.plug().button("South", True)
    assert game.holds(1 + used, South=1).presses[1 + used] == ["South"]


@only("evdev", "DirectInput", "macOS")
def test_a_player_can_add_a_mapping(game, monkeypatch, caplog):
    mine = "0300abcd341200007856000000000000,Mine,a:b23,lefty:a0~,-rightx:b1,dpup:-a1,righttrigger:+a1"
    monkeypatch.setenv("SDL_GAMECONTROLLERCONFIG", f"# mine\r\n{mine},\r\n{mine[:40]}b:q7\n{mine},a:b0,platform:iOS\n")
    stick = game.plug_joystick()
    for number in (23, 1):
        stick.button(number, True)
    stick.axis(0, 1)
    stick.axis(1, -1)
    assert game.holds(South=1, LeftStickY=1, RightStickX=-1, DPadUp=1).system.pads[0].name == "Mine"


def test_the_pads_command_lists_a_pad_and_shows_its_presses(capsys, monkeypatch):
    def run(window):
        pad.button("North", True)
        deadline = time.monotonic() + PATIENCE
        while "North down" not in report[-1] and time.monotonic() < deadline:
            pyglet.app.platform_event_loop.step(0.002)
            window.dispatch_event("on_update", 1 / 60)
            report.append(capsys.readouterr().out)
        window.draw(0)
        window.close()

    pad, report = SYSTEM.pad("a"), [""]
    monkeypatch.setattr(arcade.Window, "run", run)
    monkeypatch.setattr(arcade.Window, "_enable_event_queue", False)
    assert main(["pads"]) == 0
    SYSTEM.clear()
    assert all(words in "".join(report) for words in ("Pad 1: ", f"back end: {NAME}", "id: ", "a:b", "North down"))
