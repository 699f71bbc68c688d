"""pyglet's events and a pad's reports, sent one by one to a window that has no system under it."""

import arcade
import pytest
from pyglet.event import EventDispatcher

from floptle_arcade import Context, Device, InputMap, attach
from floptle_arcade.devices.pads.device import PadDevice
from floptle_arcade.devices.pads.layouts import Mapped, PadInput
from floptle_arcade.window import hook_of

pytestmark = pytest.mark.linux

LEFT = arcade.MOUSE_BUTTON_LEFT


class Window(EventDispatcher):
    event_types = [*arcade.Window.event_types, "on_update", "on_fixed_update"]  # noqa: RUF012
    width, height = 800, 600

    def __init__(self):
        self.system = attach(self, InputMap.starter())
        self.me = self.system.player(1)

    def get_size(self):
        return self.width, self.height

    def close(self):
        pass

    def send(self, *event):
        self.dispatch_event(*event)
        return self

    def frame(self):
        """Gives what was pressed in it."""
        return self.send("on_fixed_update", 1 / 60).send("on_update", 1 / 60).me.presses()

    def click(self, x=10, y=10, button=LEFT):
        return self.send("on_mouse_press", x, y, button, 0).send("on_mouse_release", x, y, button, 0)


class Gamepad(PadDevice):
    def __init__(self, window, serial="1"):
        layout = Mapped({"a": "b0", "leftx": "a0", "righttrigger": "+a1"}, "a test")
        super().__init__("Test", "Test pad", "model", serial, layout)
        hook_of(window).pads.link(self)

    def south(self, down, **how):
        self.feed(PadInput("b", 0), down, **how)

    def tilt(self, value, **how):
        self.feed(PadInput("a", 0), value, **how)

    def pull(self, value, **how):
        self.feed(PadInput("a", 1), value, **how)


@pytest.fixture
def window(monkeypatch):
    monkeypatch.setenv("FLOPTLE_PADS", "pyglet")
    made = Window()
    yield made
    made.close()


def test_a_trigger_that_trembles_half_way_is_one_press_both_as_a_button_and_as_an_axis(window):
    pad, button, action = Gamepad(window), [], []
    for pull in (0.45, 0.55, 0.45, 0.55, 0.41, 0.35, 0.45, 0.55):
        pad.pull(pull)
        window.frame()
        button.append(window.me.pad_button("RightTrigger"))
        action.append(window.me.pressed("Fire"))
    assert button == action == [False, True, True, True, True, False, False, True]


@pytest.mark.parametrize("handled", [True, False])
def test_a_click_makes_the_mouse_the_last_device_even_if_a_handler_takes_it(window, handled):
    window.push_handlers(on_mouse_press=lambda *_: handled)
    Gamepad(window).south(1)
    assert window.frame() and window.me.last_device is Device.PAD
    assert ("Fire" in window.click().frame()) != handled and window.me.last_device is Device.KEYBOARD


def test_a_click_on_which_a_handler_opens_a_screen_is_not_that_screens_first_press(window):
    window.push_handlers(on_mouse_press=lambda *_: window.system.contexts.push(Context("shop", 100, ["Fire"])))
    window.send("on_mouse_press", 10, 10, LEFT, 0).frame()
    assert not window.system.player(1, "shop").pressed("Fire") and not window.me.key("Mouse:Left")
