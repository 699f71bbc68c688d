"""pyglet's events and a pad's reports, sent one by one to a window that has no system under it."""

import contextlib
import time

import arcade
import pytest
from arcade.clock import GLOBAL_CLOCK, GLOBAL_FIXED_CLOCK
from pyglet.event import EventDispatcher

from floptle_arcade import Context, Device, InputMap, Key, attach
from floptle_arcade.devices.pads.device import PadDevice
from floptle_arcade.devices.pads.layouts import Mapped, PadInput
from floptle_arcade.events.types import KeyEdge
from floptle_arcade.window import hook_of

pytestmark = pytest.mark.linux

LEFT = arcade.MOUSE_BUTTON_LEFT


class Window(EventDispatcher):
    event_types = [*arcade.Window.event_types, "on_update", "on_fixed_update"]  # noqa: RUF012
    width, height = 800, 600

    def __init__(self):
        self._enable_event_queue, self._allow_dispatch_event, self._event_queue = False, False, []
        self._mouse_exclusive, self._mouse_exclusive_client, self._scale = False, (400, 300), 1
        self.fullscreen, self.screen, self.on_the_way = False, None, []
        self.system = attach(self, InputMap.starter())
        self.me = self.system.player(1)

    def set_mouse_position(self, x, y):
        pass

    def set_exclusive_mouse(self, exclusive=True):
        self._mouse_exclusive = exclusive

    def set_fullscreen(self, fullscreen=True):
        self.fullscreen = fullscreen
        for event in self.on_the_way:
            self.send(event)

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

    def move(self, x, y, dx=0, dy=0):
        return self.send("on_mouse_motion", x, y, dx, dy)

    def travel(self):
        """The mouse's in the next frame, in pixels."""
        self.frame()
        return tuple(round(each / 0.006) for each in self.me.offset_and_velocity("LookFree")[0])

    def pointer(self):
        """In pixels."""
        return tuple(
            round((share + 1) * side / 2) for share, side in zip(self.me.pointer, self.get_size(), strict=True)
        )


class Gamepad(PadDevice):
    def __init__(self, window, serial="1"):
        layout = Mapped({"a": "b0", "leftx": "a0", "righttrigger": "+a1"}, "a test")
        super().__init__("Test", "Test pad", "model", serial, layout)
        self.motor = []
        hook_of(window).pads.link(self)

    def rumble(self, strength, seconds):
        self.motor.append((strength, seconds))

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


@pytest.fixture
def clock(monkeypatch):
    """`clock[0]` is the time, and stands still."""
    now = [1000.0]
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    return now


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


# The window's own handlers

EVENTS = [
    ("on_key_press", arcade.key.A, 0), ("on_key_release", arcade.key.A, 0), ("on_text", "a"),
    ("on_text_motion", arcade.key.LEFT), ("on_text_motion_select", arcade.key.LEFT), ("on_mouse_enter", 1, 2),
    ("on_mouse_motion", 1, 2, 3, 4), ("on_mouse_press", 1, 2, LEFT, 0), ("on_mouse_drag", 1, 2, 3, 4, LEFT, 0),
    ("on_mouse_release", 1, 2, LEFT, 0), ("on_mouse_press", 1, 2, 64, 0), ("on_mouse_scroll", 1, 2, 0, 1),
    ("on_mouse_leave", 1, 2), ("on_deactivate",), ("on_activate",), ("on_move", 1, 2), ("on_fixed_update", 0.5),
    ("on_update", 0.25), ("on_draw",),
]  # fmt: skip


@pytest.mark.parametrize("queued", [False, True], ids=["in the loop", "before the loop has started"])
def test_the_games_own_handlers_hear_every_event_once_as_it_was(window, queued):
    heard, window._enable_event_queue = [], queued
    window.push_handlers(**{name: lambda *args, name=name: heard.append((name, *args)) for name, *_ in EVENTS})
    for event in EVENTS:
        window.send(*event)
    assert heard == ([] if queued else EVENTS)
    for event in window._event_queue:  # as pyglet empties it
        EventDispatcher.dispatch_event(window, *event)
    assert heard == EVENTS and window.pointer() == (1, 2)


@pytest.mark.parametrize("handled", [True, False])
def test_a_key_or_a_notch_that_a_handler_takes_reaches_no_action(window, handled):
    window.push_handlers(on_key_press=lambda *_: handled, on_mouse_scroll=lambda *_: handled)
    Gamepad(window).south(1)
    window.frame()
    pressed = window.send("on_key_press", arcade.key.C, 0).send("on_mouse_scroll", 70, 80, 0, 2).frame()
    assert (pressed, window.me.wheel) == (([], 0) if handled else (["Crouch"], 2))
    assert (window.me.last_device, window.pointer()) == (Device.KEYBOARD, (70, 80))


def test_nothing_runs_in_a_window_that_has_just_been_closed(window):
    passes, window.closed = [], True
    window.push_handlers(on_update=passes.append, on_fixed_update=passes.append)
    assert window.frame() == passes == []


@pytest.mark.parametrize(("given", "heard"), [(-1, 0), (0, 0), (0.5, 0.5)])
def test_a_clock_that_goes_backwards_gives_a_frame_of_no_time(window, given, heard):
    passes = []
    window.push_handlers(on_update=passes.append)
    assert window.send("on_update", given) and passes == [heard]


@pytest.mark.parametrize(("speed", "frames"), [(1, 10), (0.5, 5), (2, 20), (0, 4)])
def test_a_rebind_counts_real_seconds_whatever_the_games_clock_does(clock, window, monkeypatch, speed, frames):
    monkeypatch.setattr(GLOBAL_CLOCK, "_tick_speed", speed)
    window.system.start_rebind("Jump", timeout=1)
    for _ in range(frames):
        assert window.system.rebinding
        clock[0] += 0.25
        window.send("on_update", 0.1)
    assert not window.system.rebinding


@pytest.mark.parametrize(("speed", "cap", "ticks"), [
    (1, None, ["A", "B", "C", "D"]), (2, None, ["", "", "A", "BCD"]), (0, None, ["ABCD", "", "", ""]),
    (1, 3, ["A", "B", "C", "D"]), (1, 1, ["AB", "CD"]), (1, 0, ["ABCD"]),
])  # fmt: skip
def test_each_tick_of_a_slow_frame_gets_the_keys_of_its_own_time(clock, window, monkeypatch, speed, cap, ticks):
    window._fixed_frame_cap, heard = cap, []
    for name, value in (("_tick_speed", speed), ("_tick_delta_time", 0.42)):
        monkeypatch.setattr(GLOBAL_CLOCK, name, value)
    for key, age in zip("ABCD", (0.33, 0.23 - 0.01 * (cap == 1), 0.13, 0.01), strict=True):
        age = {"A": 0.07, "B": 0.05, "C": 0.03, "D": 0.0}[key] if speed == 2 else age
        hook_of(window).queue.put(KeyEdge(Key(f"Key{key}"), True), clock[0] - age)
    for tick in range(len(ticks)):
        monkeypatch.setattr(type(GLOBAL_FIXED_CLOCK), "accumulated", 0.32 - 0.1 * tick)
        window.send("on_fixed_update", 0.1)
        clock[0] += 0.03  # the tick's own work
        heard.append("".join(key for key in "ABCD" if window.me.key_just_pressed(f"Key{key}")))
    assert heard == ticks


# Keys, on a system that gives only their symbols


@pytest.mark.parametrize(("symbol", "key"), [
    ("LSHIFT", "ShiftLeft"), ("RCTRL", "ControlRight"), ("UP", "ArrowUp"), ("NUM_7", "Numpad7"), ("F5", "F5"),
    ("Q", "KeyQ"), ("KEY_2", "Digit2"), ("AT", "Digit2"), ("QUESTION", "Slash"), ("PRINT", "PrintScreen"),
])  # fmt: skip
def test_a_symbol_is_its_key_and_does_not_repeat(window, symbol, key):
    states = []
    for event in ("on_key_press", "on_key_press", "on_key_release", "on_key_press"):
        window.send(event, getattr(arcade.key, symbol), 0).frame()
        states.append((window.me.key_just_pressed(key), window.me.key(key)))
    assert states == [(True, True), (False, True), (False, False), (True, True)]


# The mouse


@pytest.mark.parametrize(("number", "name"), [(1, "Left"), (2, "Middle"), (4, "Right"), (8, "Back"), (16, "Forward")])
def test_a_button_is_itself_and_puts_the_pointer_where_it_was_pressed(window, number, name):
    assert window.move(5, 5).send("on_mouse_press", 200, 450, number, 0).travel() == (0, 0)
    assert window.me.key(f"Mouse:{name}") and window.me.pointer == (-0.5, 0.5)
    window.send("on_mouse_release", 200, 450, number, 0).frame()
    assert not window.me.key(f"Mouse:{name}")


def test_a_frames_motions_and_drags_add_up_and_the_pointer_is_at_the_last(window):
    window.move(10, 10).frame()
    window.move(13, 14, 3, 4).move(23, 34, 10, 20).send("on_mouse_drag", 24, 32, 1, -2, LEFT, 0)
    assert (window.travel(), window.pointer(), window.travel()) == ((14, 22), (24, 32), (0, 0))


def test_a_motion_stays_before_the_key_or_the_pad_button_that_follows_it(window):
    pad = Gamepad(window)
    window.move(50, 50, 40, 40)
    pad.south(1)
    assert window.frame() and window.me.last_device is Device.PAD


def test_a_cursor_that_comes_into_the_window_has_not_travelled(window):
    assert (window.move(5, 5).send("on_mouse_enter", 700, 90).travel(), window.pointer()) == ((0, 0), (700, 90))


def test_a_mouse_that_crosses_a_window_with_no_focus_points_but_does_not_look(window):
    assert (window.send("on_deactivate").move(30, 40, 9, 9).travel(), window.pointer()) == ((0, 0), (30, 40))
    assert window.send("on_activate").move(32, 43, 2, 3).travel() == (2, 3)


def test_a_locked_mouse_looks_and_leaves_the_pointer_where_it_was(window):
    window.move(30, 40)
    window.set_exclusive_mouse(True)
    assert (window.move(400, 299, 7, -8).click(400, 299).travel(), window.pointer()) == ((7, -8), (30, 40))


@pytest.mark.parametrize(("scale", "asked", "lands"), [
    (1, (100, 200), (100, 199)), (2, (100, 200), (50, 399)), (1, (-50, -50), (0, 0)), (1, (900, 900), (799, 599)),
])  # fmt: skip
def test_a_cursor_that_the_game_moves_has_not_travelled_but_the_hands_moves_round_it_count(window, scale, asked, lands):
    window._scale = scale
    window.set_mouse_position(*asked)
    assert window.move(lands[0] + 1, lands[1], 1, 2).move(*lands, 90, 90).move(*lands, 3, 4).travel() == (4, 6)


def test_a_warp_that_never_came_swallows_no_later_move(clock, window):
    for late, travel in ((0.9, (0, 0)), (1.1, (5, 5))):
        window.set_mouse_position(100, 200)
        clock[0] += late
        assert window.move(100, 199, 5, 5).travel() == travel


def test_a_warp_that_comes_ends_the_wait_for_those_before_it(window):
    for x in (100, 200, 300):
        window.set_mouse_position(x, 200)
    assert window.move(200, 199, 50, 0).move(100, 199, 1, 0).move(300, 199, 50, 0).travel() == (1, 0)


@pytest.mark.parametrize(("scale", "centre"), [(1, (400, 299)), (2, (200, 449))])
def test_the_last_jump_to_the_centre_of_a_mouse_that_is_unlocked_is_no_travel(window, scale, centre):
    window._scale = scale
    window.set_exclusive_mouse(True)
    window.set_exclusive_mouse(False)
    assert window.move(*centre, 30, 30).move(*centre, 1, 1).travel() == (1, 1)


# The focus


def test_the_click_that_brings_the_focus_back_does_not_fire_whichever_comes_first(window):
    assert window.send("on_deactivate").click().send("on_activate").frame() == []
    assert "Fire" in window.click().frame()
    assert window.send("on_deactivate").send("on_activate").click().frame() == []
    assert "Fire" in window.send("on_deactivate").send("on_activate").click().click().frame()
    assert "Fire" in window.send("on_activate").click().frame()


def test_going_fullscreen_moves_the_window_under_the_cursor_and_that_is_no_travel(window):
    window.move(10, 10, 1, 1).set_fullscreen(True)
    assert (window.move(300, 300, 290, 290).travel(), window.move(302, 301, 2, 1).travel()) == ((1, 1), (2, 1))


@pytest.mark.parametrize(
    ("on_the_way", "plays_on"), [(["on_deactivate", "on_activate"], True), (["on_deactivate"], False)]
)
def test_only_the_last_change_of_focus_counts_while_the_window_goes_fullscreen(window, on_the_way, plays_on):
    Gamepad(window).south(1)
    window.on_the_way = on_the_way
    window.set_fullscreen(True)
    assert window.frame() is not None and window.me.pressed("Jump") == plays_on
    assert window.send("on_deactivate").frame() == [] and not window.me.pressed("Jump")


def test_the_focus_counts_again_as_soon_as_the_window_has_gone_fullscreen(window):
    Gamepad(window).south(1)
    window.set_fullscreen(True)
    assert not window.send("on_deactivate").send("on_fixed_update", 1 / 60).me.pressed("Jump")


def test_with_no_system_to_ask_what_was_held_on_going_fullscreen_is_let_go_once(window):
    released = []
    window.push_handlers(on_mouse_release=lambda *event: released.append(event))
    window.click(button=2).send("on_mouse_press", 7, 8, LEFT, 0).send("on_key_press", arcade.key.C, 0)
    window.set_fullscreen(True)
    held = [window.frame() is None or (window.me.pressed("Fire"), window.me.pressed("Crouch")) for _ in range(3)]
    assert held == [(True, True), (False, False), (False, False)] and released[1:] == [(7, 8, LEFT, 0)]


# Pads


def test_a_trigger_that_was_pulled_without_the_focus_counts_only_after_it_has_been_let_go(window):
    pad = Gamepad(window)
    window.send("on_deactivate")
    pad.pull(0.8)
    pad.tilt(1)
    assert window.frame() == [] and window.me.axis2("Move") == (0, 0)
    window.send("on_activate")
    pad.pull(1)
    assert window.frame() == [] and (window.me.pad_axis("RightZ"), window.me.axis2("Move")) == (0, (1, 0))
    pad.pull(0)
    pad.pull(1)
    assert window.frame() == ["Fire"]


def test_a_trigger_that_was_at_rest_while_the_focus_was_away_works_at_once(window):
    pad = Gamepad(window)
    pad.pull(1)
    pad.pull(0)
    window.send("on_deactivate").send("on_activate").frame()
    pad.pull(1)
    assert window.frame() == ["Fire"]


def test_a_pad_that_is_plugged_in_without_the_focus_waits_for_it(window):
    pad = Gamepad(window.send("on_deactivate"))
    pad.south(1)
    assert window.frame() == [] and window.me.last_device is Device.KEYBOARD


def test_a_pull_that_a_widget_takes_is_the_widgets_until_the_trigger_is_let_go(window):
    pad = Gamepad(window)
    pad.pull(0.3)
    pad.pull(0.6, share=hook_of(window).pads.widget_took)
    pad.pull(1)
    assert window.frame() == [] and (window.me.pad_axis("RightZ"), window.me.last_device) == (0, Device.PAD)
    pad.pull(0)
    pad.pull(1)
    assert window.frame() == ["Fire"]


def test_a_widget_that_raises_takes_the_press_and_loses_no_release(window):
    pad = Gamepad(window)
    for down, share in ((1, lambda: 1 / 0), (0, None), (1, None), (0, lambda: 1 / 0)):
        with pytest.raises(ZeroDivisionError) if share else contextlib.nullcontext():
            pad.south(down, share=share)
        assert window.frame() is not None and window.me.pressed("Jump") == (down and not share)


def test_pads_that_cannot_be_told_apart_are_still_two(window):
    Gamepad(window), Gamepad(window), Gamepad(window)
    assert len(window.system.pads) == 3


def test_a_rumble_longer_than_a_system_can_count_is_renewed_until_its_end(clock, window):
    pad = Gamepad(window)
    pad.south(1)
    window.frame()
    window.me.rumble(0.5, 100)
    for _ in range(30):
        clock[0] += 5
        window.frame()
    assert pad.motor == [(0.5, 65), (0.5, 65)]


def test_a_pad_is_still_without_the_focus_and_a_still_pad_is_not_told_to_stop(window):
    pad = Gamepad(window)
    pad.south(1)
    window.send("on_deactivate").send("on_activate").frame()
    window.me.rumble(1, 2)
    window.send("on_deactivate").me.rumble(1, 2)
    assert pad.motor == [(1, 2), (0, 0.001)]


def test_what_happens_while_the_games_clock_is_stopped_reaches_that_frame_and_no_later_pass(window, monkeypatch):
    ticked = []
    window.push_handlers(
        on_fixed_update=lambda dt: ticked.extend(window.me.presses()),
        on_update=lambda dt: None if GLOBAL_CLOCK.speed else window.system.raw.scroll(0, 1),
    )
    with monkeypatch.context() as stopped:
        stopped.setattr(GLOBAL_CLOCK, "_tick_speed", 0)
        assert window.send("on_key_press", arcade.key.C, 0).send("on_update", 0).me.presses() == ["Crouch"]
    assert (window.send("on_update", 1 / 60).me.wheel, window.frame(), ticked) == (0, [], [])


def test_a_key_that_is_pressed_once_the_window_has_gone_fullscreen_is_not_in_doubt(window):
    window.set_fullscreen(True)
    window.frame()
    window.send("on_key_press", arcade.key.C, 0).send("on_mouse_press", 5, 5, LEFT, 0)
    for _ in range(5):
        window.frame()
    assert window.me.pressed("Crouch") and window.me.pressed("Fire")


def test_a_key_or_a_button_that_is_pressed_anew_while_in_doubt_is_held(window):
    window.send("on_key_press", arcade.key.C, 0).send("on_mouse_press", 5, 5, LEFT, 0).set_fullscreen(True)
    window.frame()
    window.send("on_key_release", arcade.key.C, 0).send("on_key_press", arcade.key.C, 0)
    assert sorted(window.send("on_mouse_press", 5, 5, LEFT, 0).frame()) == ["Advance", "Crouch", "Fire"]
    assert window.frame() == window.frame() == [] and window.me.pressed("Crouch") and window.me.pressed("Fire")


def test_the_mouses_motions_of_a_slow_frame_each_keep_their_time_to_within_4_milliseconds(window):
    mouse, queue = hook_of(window).mouse, hook_of(window).queue
    for when in (1.0001, 1.002, 1.003, 1.005, 1.013):
        window.move(5, 5, 1, 2)
        mouse.times[-1] = when
    mouse.flush()
    assert [(move.dx, move.dy, when) for move, when in queue.timed] == [(3, 6, 1.003), (1, 2, 1.005), (1, 2, 1.013)]
