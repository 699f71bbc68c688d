"""X11's own events, in a window in this process."""

import ctypes
import time

import pyglet
import pytest

from floptle_arcade.window import hook_of

pytestmark = pytest.mark.linux

C, E = 54, 26  # key codes


@pytest.fixture
def xlib(desk):
    from floptle_arcade.devices.x11 import xlib

    return xlib


def arrive(desk, xlib, *events):
    """Each is a kind, a key code or a button, and an age in milliseconds."""
    window, now = desk.window, time.monotonic_ns() // 10**6
    view = next(each for each, handler in window.display._window_map.items() if handler == window.dispatch_platform_event_view)  # fmt: skip
    for kind, code, age in reversed(events):
        event = xlib.XEvent(type=getattr(xlib, kind))
        key = event.xkey
        key.display, key.window, key.keycode, key.time = window._x_display, view, code, (now - age) % 2**32
        xlib.XPutBackEvent(window._x_display, ctypes.byref(event))
    window.display.select()


@pytest.mark.parametrize(("following", "is_held"), [
    (("KeyPress", C, 5), True), (("KeyPress", C, 4), False), (("KeyPress", E, 5), False), (("KeyRelease", C, 5), False),
])  # fmt: skip
def test_a_server_that_cannot_mark_repeats_lets_go_of_no_key_for_them(desk, xlib, monkeypatch, following, is_held):
    monkeypatch.setattr(pyglet.window.xlib, "_can_detect_autorepeat", False, raising=False)
    arrive(desk, xlib, ("KeyPress", C, 50))
    desk.frames()
    arrive(desk, xlib, ("KeyRelease", C, 5), following)
    assert desk.frames().system.player(1).just_released("Crouch") != is_held


@pytest.mark.parametrize("event", [("KeyPress", C), ("KeyRelease", C), ("ButtonPress", 1), ("LeaveNotify", 0)])
def test_an_event_carries_the_servers_time(desk, xlib, event):
    before = time.perf_counter()
    arrive(desk, xlib, (*event, 3000))
    assert before - 3.01 <= hook_of(desk.window).queue.timed[-1][1] <= time.perf_counter() - 2.99


@pytest.mark.parametrize(("button", "name"), [(1, "Left"), (2, "Middle"), (3, "Right")])
def test_the_server_is_asked_whether_a_button_in_doubt_is_still_down(desk, xlib, display, button, name):
    me = desk.system.player(1)
    arrive(desk, xlib, ("ButtonPress", button, 0))
    hook_of(desk.window).mouse.watch_held()
    display.run("xdotool", "mousedown", button)
    try:
        assert desk.frames(3) and me.key(f"Mouse:{name}")
    finally:
        display.run("xdotool", "mouseup", button)
    assert desk.frames(3) and not me.key(f"Mouse:{name}")
