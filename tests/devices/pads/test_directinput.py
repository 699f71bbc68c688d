"""What only DirectInput does."""

import threading

import pytest
from arcade import Window
from arcade.experimental.controller_window import ControllerWindow
from back_ends import SYSTEM
from pad_game import game, start  # noqa: F401

pytestmark = pytest.mark.back_ends("DirectInput")
either_window = pytest.mark.parametrize("kind", [Window, ControllerWindow])


@pytest.fixture
def windows():
    return SYSTEM


@pytest.fixture
def xinput():
    from fake_windows import XInput  # only Windows can

    yield (system := XInput())
    system.clear()


@either_window
def test_an_xbox_pad_counts_once_and_wmi_is_never_asked(start, windows, xinput, kind):
    windows.xbox_pad()
    xbox, game = xinput.pad("a"), start(kind)
    game.until(lambda: game.system.pads).search()
    game.plug().button("East", True)
    xbox.button("South", True)
    game.holds(1, South=1).holds(2, East=1).search()
    assert (len(game.system.pads), windows.wmi_calls) == (2, [])


def test_the_game_plays_on_while_windows_searches_for_devices(start, windows):
    windows.searches.clear()
    windows.answering.clear()
    game = start()
    for serial in "abc":
        windows.pad(serial)
        for _ in range(20):
            game.frame()
    assert game.system.pads == []
    windows.answering.set()
    game.until(lambda: len(game.system.pads) == 3).search()
    assert len(windows.searches) == 2 and threading.main_thread() not in windows.searches


@either_window
def test_a_search_that_fails_takes_no_pad_away_and_is_tried_again(start, windows, xinput, kind):
    windows.is_failing = True
    xbox, sony, game = xinput.pad("a"), windows.pad("a"), start(kind)
    xbox.button("South", True)
    game.holds(South=1)
    windows.is_failing = False
    game.until(lambda: len(game.system.pads) == 2)
    windows.is_failing = True
    windows.pad("b")
    game.search()
    sony.button("East", True)
    game.holds(1, South=1).holds(2, East=1)
    windows.is_failing = False
    assert game.until(lambda: len(game.system.pads) == 3)


@either_window
def test_a_device_that_fails_hides_no_other(start, windows, kind):
    windows.pad("a").device.is_broken = True
    pad, game = windows.pad("b"), start(kind)
    game.until(lambda: game.system.pads)
    pad.button("South", True)
    assert len(game.holds(South=1).system.pads) == 1


def test_a_stick_that_speaks_only_when_it_is_polled_works(game):
    stick = game.plug_joystick()
    stick.device.must_be_polled = True
    stick.axis(0, 1)
    stick.button(0, True)
    assert game.holds(South=1, LeftStickX=1)
