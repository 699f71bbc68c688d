"""Windows on constructed messages, and what all systems share."""

from types import SimpleNamespace

import arcade
import pytest

from floptle_arcade import Key
from floptle_arcade.devices import base, systems
from floptle_arcade.devices.scancodes import EVDEV, MACOS, WINDOWS
from floptle_arcade.devices.win32 import Win32Keyboard
from floptle_arcade.testing import Playtest

pytestmark = pytest.mark.window

DOWN, UP, FOCUS, EXTENDED, REPEAT = 0x100, 0x101, 0x07, 1 << 24, 1 << 30


def held(game):
    game.run(ticks=1)
    return {key for key in EVDEV.values() if game.input.key(key)}


@pytest.mark.parametrize(("key", "evdev", "windows", "macos"), [
    ("KeyW", 17, 0x11, 0x0D), ("Space", 57, 0x39, 0x31), ("F12", 88, 0x58, 0x6F), ("ArrowUp", 103, 0x148, 0x7E),
    ("Delete", 111, 0x153, 0x75), ("NumpadDivide", 98, 0x135, 0x4B), ("ContextMenu", 127, 0x15D, 0x6E),
    ("AltRight", 100, 0x138, 0x3D), ("IntlYen", 124, 0x7D, 0x5D), ("F20", 190, 0x6B, 0x5A), ("Numpad9", 73, 0x49, 0x5C),
    ("AudioVolumeUp", 115, 0x130, 0x48), ("IntlBackslash", 86, 0x56, 0x0A), ("Lang1", 122, 0x72, 0x68),
])  # fmt: skip
def test_each_system_has_the_key_at_its_documented_code(key, evdev, windows, macos):
    assert EVDEV[evdev] is WINDOWS[windows] is MACOS[macos] is Key(key)


@pytest.fixture
def windows():
    def peek(pointer, *_):
        if game.next_message:
            pointer._obj.message, pointer._obj.lParam, pointer._obj.time = *game.next_message, 5
        return bool(game.next_message)

    game = Playtest()
    game.next_message = None
    handlers = dict.fromkeys((DOWN, UP, FOCUS), lambda *_: None)
    window = SimpleNamespace(_event_handlers=handlers, _view_event_handlers={}, _keyboard_state={})
    game.really_down = set()
    user32 = SimpleNamespace(
        PeekMessageW=peek, GetMessageTime=lambda: 5, GetAsyncKeyState=lambda vk: -0x8000 * (vk in game.really_down)
    )
    game.keyboard = Win32Keyboard(window, game._put, user32)
    game.send = lambda message, scancode, flags=0, vk=0: window._event_handlers[message](
        message, vk, scancode << 16 | flags
    )
    return game


def test_windows_keys_go_by_scancode_and_do_not_repeat(windows):
    windows.send(DOWN, 0x11, vk=ord("Z"))
    windows.send(DOWN, 0x48, EXTENDED)
    windows.send(DOWN, 0x39, REPEAT)
    assert held(windows) == {Key.W, Key.ARROW_UP}
    windows.send(UP, 0x11, REPEAT)
    assert held(windows) == {Key.ARROW_UP}


@pytest.mark.parametrize(("code", "key"), [(0x5B, Key.SUPER_LEFT), (0x5C, Key.SUPER_RIGHT)])
def test_a_windows_key_is_down_for_as_long_as_it_is_held_though_win_v_sends_no_key_up(windows, code, key):
    def after_some_frames():
        for _ in range(3):
            windows.keyboard.lost.poll()
        return held(windows)

    windows.really_down.add(code)
    windows.send(DOWN, code, EXTENDED, vk=code)
    assert after_some_frames() == {key}
    windows.send(DOWN, code, EXTENDED, vk=code)  # let go and pressed again, inside one frame
    assert held(windows) == {key} and windows.input.key_just_pressed(key)
    windows.really_down.clear()
    assert after_some_frames() == set()


def test_windows_labels_are_what_a_russian_layout_types_and_a_dead_key_is_not_typed(windows):
    def to_unicode(virtual, code, state, text, size, flags):
        text.value = {ord("W"): "\u0446"}[virtual]
        return 1

    maps = {(0x11, 1): ord("W"), (ord("W"), 2): ord("W"), (0x0D, 1): 0xDD, (0xDD, 2): -(2**31) | 0xB4}
    windows.keyboard._user32 = SimpleNamespace(MapVirtualKeyW=lambda *asked: maps[asked], ToUnicode=to_unicode)
    assert (windows.keyboard.label(Key.W), windows.keyboard.label(Key.EQUAL)) == ("\u0426", "\xb4")


def test_without_pyglets_private_tables_the_windows_mouse_is_the_plain_one_after_one_warning(caplog):
    methods = dict.fromkeys(("set_mouse_position", "set_exclusive_mouse", "set_fullscreen"))
    window = type("Win32Window", (), methods)()
    systems.watch_system_loops(window, print)
    assert type(systems.mouse_of(window, None)).__name__ == "Mouse" and len(caplog.records) == 1


def test_windows_shift_alt_gr_and_print_screen(windows):
    windows.send(DOWN, 0x2A, vk=0x10)
    windows.keyboard.on_symbol(arcade.key.RSHIFT, True, False)
    windows.next_message = (DOWN, 0x38 << 16 | EXTENDED)
    windows.send(DOWN, 0x1D)
    windows.send(DOWN, 0x38, EXTENDED)
    windows.send(UP, 0x37, EXTENDED)
    assert held(windows) == {Key.SHIFT_RIGHT, Key.ALT_RIGHT} and windows.input.key_just_pressed(Key.PRINT_SCREEN)


def test_without_pyglets_private_tables_keys_still_work_by_symbol_after_one_warning(caplog):
    game = Playtest()
    keyboard, _ = systems.keyboard_and_stamps(type("Win32Window", (), {})(), game._put)
    for symbol, down in ((arcade.key.W, True), (arcade.key.EXCLAMATION, True), (arcade.key.KEY_1, False)):
        keyboard.on_symbol(symbol, down, False)
    assert held(game) == {Key.W} and len(caplog.records) == 1


@pytest.mark.parametrize(
    ("stamp", "now", "age"), [(900, 1000, 0.1), (2**32 - 50, 50, 0.1), (-50, -(2**32) + 50, 0.1), (1003, 1000, 0)]
)
def test_a_stamp_in_milliseconds_gives_an_events_age_also_as_the_count_wraps(monkeypatch, stamp, now, age):
    monkeypatch.setattr(base.time, "perf_counter", lambda: 7.0)
    assert base.from_milliseconds(stamp, now) == pytest.approx(7 - age)


def test_a_stamp_from_another_machines_clock_is_no_stamp():
    assert base.from_milliseconds(5, 9_000_000) is base.from_milliseconds(9_000_000, 5) is None
