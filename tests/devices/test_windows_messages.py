"""Windows' messages, constructed, over a fake user32. The numbers are those of winuser.h."""

import contextlib
import ctypes
import time

import arcade
import pytest
from pyglet.event import EventDispatcher

from floptle_arcade import InputMap, Key, PadButton, attach
from floptle_arcade.window import hook_of

pytestmark = pytest.mark.linux

KEYDOWN, KEYUP, SYSKEYDOWN, SYSKEYUP, SETFOCUS, INPUT = 0x100, 0x101, 0x104, 0x105, 0x07, 0xFF
MOUSEMOVE, MOUSEHWHEEL, MOUSELEAVE = 0x200, 0x20E, 0x2A3
BUTTON_UPS = (0x202, 0x205, 0x208, 0x20C)
EXTENDED = 0x100


class System:
    """user32, kernel32 and imm32."""

    def __init__(self):
        self.down, self.calls, self.cursor, self.left_handed, self.next_message = set(), [], (130, 240), False, None
        self.sent_at = 5000

    def GetAsyncKeyState(self, virtual):
        return -0x8000 * (virtual in self.down) | 1  # the low bit says only that it was pressed at some time

    GetKeyState = GetAsyncKeyState

    def GetMessageTime(self):
        return self.sent_at

    def GetTickCount(self):
        return 5000

    def GetSystemMetrics(self, index):
        return {23: self.left_handed}[index]

    def MapVirtualKeyW(self, code, kind):
        scan_codes = {0x41: 0x1E, 0x30: 0x0B, 0x5A: 0x2C, 0x60: 0x52, 0x6F: 0xE035, 0xBA: 0x27, 0xC0: 0x29, 0xDB: 0x1A, 0xE2: 0x56}  # fmt: skip
        return {4: scan_codes, 1: {0x1E: 0x41}}[kind].get(code, 0x1E * (kind == 4))

    def PeekMessageW(self, pointer, window, first, last, remove):
        if not (self.next_message and first <= self.next_message[0] <= last) or remove:
            return 0
        pointer._obj.message, pointer._obj.lParam, pointer._obj.time = self.next_message
        return 1

    def GetCursorPos(self, point):
        point._obj.x, point._obj.y = self.cursor or (0, 0)
        return self.cursor is not None

    def ScreenToClient(self, window, point):
        point._obj.x, point._obj.y = point._obj.x - 30, point._obj.y - 40

    def GetClientRect(self, window, area):
        area._obj.bottom = 600

    def SetCapture(self, window):
        self.calls.append(("capture", window.value))

    def ImmAssociateContextEx(self, window, context, flags):
        self.calls.append(("input method", window.value, flags))


class Win32Window(EventDispatcher):
    """What pyglet's has, with handlers that only note their messages."""

    event_types = [*arcade.Window.event_types, "on_update", "on_fixed_update"]  # noqa: RUF012
    width, height, _hwnd, _view_hwnd, _mouse_scale, _exclusive_mouse = 800, 600, 1, 2, 2, False

    def __init__(self):
        self.handled, self._keyboard_state, self.fullscreen, self.screen = [], {}, False, None
        note = lambda *message: self.handled.append(message) or "pyglet's"  # noqa: E731
        self._event_handlers = dict.fromkeys((KEYDOWN, KEYUP, SYSKEYDOWN, SYSKEYUP, SETFOCUS, 0x231), note)
        self._view_event_handlers = dict.fromkeys(BUTTON_UPS, note)
        for message in (INPUT, MOUSEMOVE, MOUSELEAVE):
            self._view_event_handlers[message] = lambda message, event, _: self.dispatch_event(*event)
        self.system = attach(self, InputMap.starter())
        self.me = self.system.player(1)

    def get_size(self):
        return self.width, self.height

    def set_fullscreen(self, fullscreen=True):
        self.fullscreen = fullscreen

    def set_exclusive_mouse(self, exclusive=True):
        self._exclusive_mouse = exclusive

    def set_mouse_position(self, x, y):
        pass

    def close(self):
        pass

    def send(self, message, w_param=0, l_param=0):
        return (self._view_event_handlers | self._event_handlers)[message](message, w_param, l_param)

    def key(self, message, virtual, scan_code, flags=0):
        assert self.send(message, virtual, scan_code << 16 | flags) == "pyglet's"
        return self

    def held(self, frames=1):
        for event in ("on_fixed_update", "on_update") * frames:
            self.dispatch_event(event, 1 / 60)
        return {key.value for key in Key if key.value not in ("Shift", "Control", "Alt", "Super") and self.me.key(key)}


@pytest.fixture
def windows(monkeypatch):
    system = System()
    monkeypatch.setattr(ctypes, "WinDLL", lambda name: system, raising=False)
    return system


@pytest.fixture
def window(windows, monkeypatch):
    monkeypatch.setenv("FLOPTLE_PADS", "pyglet")
    made = Win32Window()
    yield made
    made.close()


CAPS_LOCK = 0x3A


@pytest.mark.parametrize(("virtual", "scan_code", "key"), [
    # Caps Lock, made into another key.
    *((virtual, CAPS_LOCK, key) for virtual, key in {
        0x08: "Backspace", 0x09: "Tab", 0x0D: "Enter", 0x10: "ShiftLeft", 0x11: "ControlLeft", 0x12: "AltLeft",
        0x13: "Pause", 0x1B: "Escape", 0x20: "Space", 0x28: "ArrowDown", 0x2C: "PrintScreen", 0x2E: "Delete",
        0x5D: "ContextMenu", 0x70: "F1", 0x87: "F24", 0x88: "CapsLock", 0x91: "ScrollLock", 0xA6: "BrowserBack",
        0xB7: "LaunchApp2", 0x30: "Digit0", 0x5A: "KeyZ", 0x60: "Numpad0", 0x6F: "NumpadDivide", 0xBA: "Semicolon",
        0xC0: "Backquote", 0xC1: "CapsLock", 0xDB: "BracketLeft", 0xE2: "IntlBackslash", 0xE3: "CapsLock",
    }.items()),
    (0x11, EXTENDED | 0x1D, "ControlRight"), (0x12, EXTENDED | 0x38, "AltRight"), (0x0D, EXTENDED | 0x1C, "NumpadEnter"),
    # The numpad with Num Lock off, and Num Lock with Ctrl.
    (0x21, 0x49, "Numpad9"), (0x28, 0x50, "Numpad2"), (0x2D, 0x52, "Numpad0"), (0x2E, 0x53, "NumpadDecimal"),
    (0x1B, 0x50, "Escape"), (0x13, EXTENDED | 0x45, "NumLock"),
    # Another layout.
    (0x1B, 0x11, "KeyW"), (0x5A, 0x27, "Semicolon"), (0xBA, 0x56, "IntlBackslash"), (0x30, 0x53, "NumpadDecimal"),
])  # fmt: skip
def test_a_key_is_what_the_desktop_made_it_but_letters_and_the_numpad_stay_in_place(window, virtual, scan_code, key):
    assert window.key(KEYDOWN, virtual, scan_code).held() == {key}
    assert window.key(KEYUP, virtual, scan_code).held() == set()


def test_keys_count_while_alt_is_held_and_injected_text_is_no_key(window):
    assert window.key(SYSKEYDOWN, 0x41, 0x1E).key(KEYDOWN, 0xE7, 0x11).held() == {"KeyA"}
    assert window.key(SYSKEYUP, 0x41, 0x1E).held() == set()


@pytest.mark.parametrize("scan_code", [0x2A, 0x36])
def test_a_real_shift_is_left_to_pyglets_raw_input(window, scan_code):
    assert window.key(KEYDOWN, 0x10, scan_code).held() == set()


def test_a_key_that_was_made_the_right_shift_is_that_until_it_is_let_go(window, windows):
    windows.down = {0xA1}
    assert window.key(KEYDOWN, 0x10, CAPS_LOCK).held() == {"ShiftRight"}
    windows.down = set()
    assert window.key(KEYUP, 0x10, CAPS_LOCK).held() == set()


@pytest.mark.parametrize(("following", "is_control"), [
    ((SYSKEYDOWN, (EXTENDED | 0x38) << 16, 5000), False), ((KEYDOWN, (EXTENDED | 0x38) << 16, 5000), False),
    ((KEYDOWN, (EXTENDED | 0x38) << 16, 5001), True), ((KEYUP, (EXTENDED | 0x38) << 16, 5000), True),
    ((KEYDOWN, 0x38 << 16, 5000), True), (None, True),
])  # fmt: skip
def test_only_the_control_that_alt_gr_makes_up_is_dropped(window, windows, following, is_control):
    windows.next_message = following
    assert window.key(KEYDOWN, 0x11, 0x1D).held() == ({"ControlLeft"} if is_control else set())


@pytest.mark.parametrize(("virtual", "scan_code", "asked", "key"), [
    (0x41, 0x1E, 0x41, "KeyA"), (0xE5, 0x1E, 0x41, "KeyA"), (0x11, 0x1D, 0xA2, "ControlLeft"),
    (0x11, EXTENDED | 0x1D, 0xA3, "ControlRight"), (0x12, 0x38, 0xA4, "AltLeft"), (0x12, EXTENDED | 0x38, 0xA5, "AltRight"),
])  # fmt: skip
def test_a_key_held_into_fullscreen_is_down_until_it_really_is_up(window, windows, virtual, scan_code, asked, key):
    windows.down = {asked}
    window.key(KEYDOWN, virtual, scan_code).set_fullscreen()
    assert window.held(3) == {key}
    windows.down = set()
    assert window.held(3) == set() and window.handled[1:] == [(KEYUP, virtual, scan_code << 16 | 0xC0000000)]


@pytest.mark.parametrize(
    ("symbol", "scan_code", "asked"), [(arcade.key.LSHIFT, 0x2A, 0xA0), (arcade.key.RSHIFT, 0x36, 0xA1)]
)
def test_so_is_a_shift_and_pyglet_is_told(window, windows, symbol, scan_code, asked):
    released, windows.down = [], {asked}
    window.push_handlers(on_key_release=lambda *event: released.append(event))
    assert window.send(SETFOCUS) == "pyglet's" and window._keyboard_state == {0x2A: False, 0x36: False, scan_code: True}
    window.dispatch_event("on_key_press", symbol, 0)
    window.set_fullscreen()
    assert len(window.held(3)) == 1
    windows.down = set()
    assert (window.held(3), released, window._keyboard_state[scan_code]) == (set(), [(symbol, 0)], False)


@pytest.mark.parametrize(("button", "name", "asked", "left_handed"), [
    (1, "Left", 1, False), (4, "Right", 2, False), (2, "Middle", 4, False), (8, "Back", 5, False),
    (16, "Forward", 6, False), (1, "Left", 2, True), (4, "Right", 1, True), (2, "Middle", 4, True),
])  # fmt: skip
def test_so_is_a_button_also_for_the_left_handed(window, windows, button, name, asked, left_handed):
    windows.down, windows.left_handed = {asked}, left_handed
    window.dispatch_event("on_mouse_press", 5, 5, button, 0)
    window.set_fullscreen()
    assert not window.held(3) and window.me.key(f"Mouse:{name}")
    windows.down = set()
    assert not window.held(3) and not window.me.key(f"Mouse:{name}")


@pytest.mark.parametrize(("back_after", "stays_held"), [(0.4, True), (0.6, False)])
def test_the_focus_may_flicker_for_half_a_second_after_going_fullscreen(
    window, windows, monkeypatch, back_after, stays_held
):
    now, windows.down = [100.0], {0x41}
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    window.key(KEYDOWN, 0x41, 0x1E).set_fullscreen()
    window.dispatch_event("on_deactivate")
    for now[0] in (103.0, 103 + back_after):  # the switch itself was slow
        window.held()
    window.dispatch_event("on_activate")
    now[0] += 1
    assert bool(window.held(2)) == stays_held
    window.dispatch_event("on_deactivate")
    assert not window.held()


@pytest.mark.parametrize("edge", [0x211, 0x212, 0x231, 0x232])
def test_dragging_the_window_or_opening_its_menu_lets_go_of_keys_and_buttons_but_not_of_pads(window, windows, edge):
    window.system.raw.connect_pad("1")
    window.system.raw.press(PadButton.SOUTH, "1")
    window.key(KEYDOWN, 0x41, 0x1E).dispatch_event("on_mouse_press", 5, 5, 1, 0)
    windows.down = {0xA0}
    assert window.send(edge) == ("pyglet's" if edge == 0x231 else None)
    assert (window.held(), window.me.pressed("Fire"), window.me.pressed("Jump")) == (set(), False, True)
    assert window.key(KEYDOWN, 0x41, 0x1E).held() == {"KeyA"} and window._keyboard_state[0x2A]


@pytest.mark.parametrize("message", BUTTON_UPS)
def test_the_mouse_stays_captured_while_another_button_is_held(window, windows, message):
    for still_held in (0, 0x04, 0x08, 0x01, 0x02, 0x10, 0x20, 0x40):  # nothing, Shift, Ctrl, and each button
        windows.calls.clear()
        assert window.send(message, still_held) == "pyglet's"
        assert windows.calls == [("capture", 2)] * (still_held not in (0, 0x04, 0x08))


@pytest.mark.parametrize(("cursor", "place"), [((130, 240), (50, 200)), (None, (0, 0))])
def test_the_wheel_tilts_sideways_where_the_cursor_is(window, windows, cursor, place):
    turns, windows.cursor = [], cursor
    window.push_handlers(on_mouse_scroll=lambda *event: turns.append(event))
    assert window.send(MOUSEHWHEEL, (-60 & 0xFFFF) << 16) == 0 and turns == [(*place, -0.5, 0)]
    assert not window.held() and window.me.pointer is None


@pytest.mark.parametrize("move", [lambda window: window.set_mouse_position(9, 9), lambda window: window.set_exclusive_mouse(False)])  # fmt: skip
def test_travel_goes_by_the_cursors_places_and_starts_anew_where_the_game_has_put_it(windows, monkeypatch, move):
    monkeypatch.setenv("FLOPTLE_PADS", "pyglet")
    with contextlib.closing(window := Win32Window()):
        hook_of(window).mouse.trusts_deltas = False  # as it is on Windows
        for x, y in ((10, 10), (13, 14), (None, None), (52, 201)):
            window.send(MOUSEMOVE, ("on_mouse_motion", x, y, 99, 99)) if x else move(window)
            window.held() if x == 10 else None
        window.held()
        assert tuple(window.me.offset_and_velocity("LookFree")[0]) == pytest.approx((5 * 0.006, 5 * 0.006))


@pytest.mark.parametrize(("age", "fires"), [(20, False), (0, False), (-100, True)])
def test_a_click_is_the_one_that_brought_the_focus_by_its_own_time(window, windows, monkeypatch, age, fires):
    now = [100.0]
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    window.dispatch_event("on_deactivate")
    window.dispatch_event("on_activate")
    window.held(3)
    now[0], windows.sent_at = 100.5, 4500 - age
    window.send(MOUSEMOVE, ("on_mouse_press", 5, 5, 1, 0))
    assert not window.held() and window.me.pressed("Fire") == fires


def test_the_input_method_is_on_only_while_the_game_wants_text_and_no_rebind_waits(window, windows):
    window.held(2)
    window.push_handlers(on_text=print)
    window.held(2)
    window.system.start_rebind("Jump")
    window.held(2)
    assert windows.calls == [("input method", 1, flags) for flags in (0, 0x10, 0)]
