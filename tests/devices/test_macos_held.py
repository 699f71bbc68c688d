"""macOS sends no releases to a window that is going fullscreen, so AppKit is asked what is still down."""

import sys
import time
from types import SimpleNamespace
from unittest.mock import MagicMock

import arcade
import pytest
from pyglet.event import EventDispatcher

from floptle_arcade import InputMap, attach

pytestmark = pytest.mark.linux

KEY_DOWN, KEY_UP, FLAGS_CHANGED, OTHER_DOWN = 10, 11, 12, 25


class CocoaWindow(EventDispatcher):
    event_types = [*arcade.Window.event_types, "on_update"]  # noqa: RUF012
    width = height = 400
    _nswindow, _mouse_scale = SimpleNamespace(backingScaleFactor=lambda: 2), 2

    def __init__(self):
        self.event, self.buttons, self.keys = None, 0, set()

    def get_size(self):
        return self.width, self.height

    def close(self, *_):
        pass

    set_fullscreen = set_mouse_position = close

    def send(self, kind, number, *event):
        self.event = kind and SimpleNamespace(
            type=lambda: kind, keyCode=lambda: number, buttonNumber=lambda: number, timestamp=time.monotonic
        )
        self.dispatch_event(*event)

    def holds(self, *controls):
        for _ in range(3):
            self.dispatch_event("on_update", 1 / 60)
        return [each for each in controls if self.me.key(each)]


@pytest.fixture
def mac(monkeypatch):
    window, appkit = CocoaWindow(), MagicMock()
    appkit.ObjCClass().sharedApplication().currentEvent = lambda: window.event
    appkit.ObjCClass().pressedMouseButtons = lambda: window.buttons
    appkit.quartz.CGEventSourceKeyState = lambda source, code: source == 0 and code in window.keys
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin.cocoapy", appkit)
    monkeypatch.setenv("FLOPTLE_PADS", "pyglet")
    window.me = attach(window, InputMap.starter()).player(1)
    yield window
    window.close()


BUTTONS = [f"Mouse:{name}" for name in ("Left", "Right", "Middle", "Back", "Forward")]


@pytest.mark.parametrize(("number", "reported"), list(enumerate([1, 4, 2, 2, 2])))
def test_each_button_stays_down_while_it_is_and_then_works_again(mac, number, reported):
    for _ in range(2):
        mac.buttons = 1 << number
        mac.send(OTHER_DOWN, number, "on_mouse_press", 5, 5, reported, 0)
        mac.set_fullscreen()
        assert mac.holds(*BUTTONS) == [BUTTONS[number]]
        mac.buttons ^= 0b11111
        assert mac.holds(*BUTTONS) == []


def test_a_release_whose_event_has_gone_is_of_the_side_button_that_was_pressed_last(mac):
    for number in (3, 4):
        mac.send(OTHER_DOWN, number, "on_mouse_press", 5, 5, 2, 0)
    for left in (["Mouse:Back"], []):
        mac.send(None, 0, "on_mouse_release", 5, 5, 2, 0)
        assert mac.holds(*BUTTONS) == left


def test_a_key_stays_down_while_it_is_and_the_windows_handlers_hear_it_go(mac):
    released, mac.keys = [], {0x0D}
    mac.push_handlers(on_key_release=lambda *event: released.append(event))
    mac.send(KEY_DOWN, 0x0D, "on_key_press", arcade.key.Z, 0)
    mac.set_fullscreen()
    assert mac.holds("KeyW") == ["KeyW"]
    mac.keys = {0x00}
    assert mac.holds("KeyW") == [] and released == [(arcade.key.Z, 0)]


@pytest.mark.parametrize(
    ("kind", "key"), [(KEY_DOWN, "KeyW"), (FLAGS_CHANGED, "KeyW"), (OTHER_DOWN, "KeyZ"), (None, "KeyZ")]
)
def test_a_key_goes_by_its_symbol_if_the_current_event_is_not_a_keys(mac, kind, key):
    mac.send(kind, 0x0D, "on_key_press", arcade.key.Z, 0)
    assert mac.holds("KeyW", "KeyZ") == [key]
    mac.send(KEY_UP if kind == KEY_DOWN else kind, 0x0D, "on_key_release", arcade.key.Z, 0)
    assert mac.holds("KeyW", "KeyZ") == []


def test_travel_starts_anew_where_the_game_has_put_the_cursor(mac):
    mac.set_mouse_position(100, 200)
    mac.send(None, 0, "on_mouse_motion", 53, 96, 99, 99)
    mac.dispatch_event("on_update", 1 / 60)
    assert tuple(mac.me.offset_and_velocity("LookFree")[0]) == pytest.approx((3 * 0.006, -4 * 0.006))
