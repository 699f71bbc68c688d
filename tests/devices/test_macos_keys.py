"""macOS, on constructed events. pyglet's own view turns them into its events; only AppKit and Carbon are made up."""

import atexit
import ctypes
import ctypes.util
import importlib
import signal
import sys
import time
from ctypes import CFUNCTYPE, POINTER, c_int16, c_int32, c_uint8, c_uint16, c_uint32, c_ulong, c_void_p
from pathlib import Path
from types import ModuleType, SimpleNamespace
from unittest.mock import MagicMock

import arcade
import pyglet
import pytest
from pyglet.event import EventDispatcher

from floptle_arcade import Action, Analog, Axis1, InputMap, InputSystem, Key, MouseButton
from floptle_arcade.devices import base, cocoa
from floptle_arcade.devices import cocoa as cocoa_quit
from floptle_arcade.devices.base import BUTTONS
from floptle_arcade.devices.hook import WindowHook
from floptle_arcade.devices.scancodes import MACOS

pytestmark = pytest.mark.window

W, ONE, SPACE, SHIFT, CMD, CAPS, SECTION, GRAVE = 0x0D, 0x12, 0x31, 0x38, 0x37, 0x39, 0x0A, 0x32  # key codes
Z, F11 = 0x06, 0x67
ANSI, ISO = 40, 41  # keyboard types
FLAGS = {SHIFT: 0x2, CMD: 0x8, CAPS: 0x10000}
MIDDLE, BACK, FORWARD = 2, 3, 4  # button numbers
FRENCH = {W: "z", ONE: "&", SECTION: "@", GRAVE: "<", 0x21: "^", 0x27: "\xf9", SPACE: " "}
SOURCE, PROPERTY, DATA, BYTES = (0x7F00_0000_0000 + offset for offset in range(4))  # too wide for a C int
COCOA = "pyglet.window.cocoa" if pyglet.version < "3" else "pyglet.window.apple.cocoa"


class Application:
    def __init__(self):
        self.event, self.has_ended = None, False
        self.keys, self.buttons = set(), set()  # that are really down
        self.methods, self._known = {}, {}  # of its delegate

    def currentEvent(self):
        return self.event

    def delegate(self):
        return self.methods

    def setDelegate_(self, delegate):
        self._known = dict(delegate)

    def terminate(self):
        self.has_ended = self._known.get("applicationShouldTerminate:", lambda *_: 1)(0, 0, 0) == 1


class Carbon:
    """C functions with Apple's prototypes, so that a wrong argument goes wrong here too."""

    def __init__(self):
        self.keyboard, self.layout, self.source, self.data, self.unreleased = ANSI, FRENCH, SOURCE, DATA, 0
        self.LMGetKbdType = CFUNCTYPE(c_uint8)(lambda: self.keyboard)
        self.KBGetLayoutType = CFUNCTYPE(c_uint32, c_int16)(lambda kind: 0x49534F20 if kind == ISO else 0x414E5349)
        self.TISCopyCurrentKeyboardLayoutInputSource = CFUNCTYPE(c_void_p)(self._copy)
        self.TISGetInputSourceProperty = CFUNCTYPE(c_void_p, c_void_p, c_void_p)(
            lambda *asked: self.data if asked == (SOURCE, PROPERTY) else None
        )
        self.CFDataGetBytePtr = CFUNCTYPE(c_void_p, c_void_p)(lambda data: BYTES if data == DATA else None)
        self.CFRelease = CFUNCTYPE(None, c_void_p)(self._release)
        self.UCKeyTranslate = CFUNCTYPE(
            c_int32, c_void_p, c_uint16, c_uint16, c_uint32, c_uint32, c_uint32, POINTER(c_uint32), c_ulong,
            POINTER(c_ulong), POINTER(c_uint16),
        )(self._translate)  # fmt: skip
        for function in vars(self).values():
            if hasattr(function, "restype"):
                function.restype = ctypes.c_int  # as a library's functions begin

    def _copy(self):
        self.unreleased += bool(self.source)
        return self.source

    def _release(self, source):
        self.unreleased -= source == SOURCE

    def _translate(self, layout, code, action, modifiers, keyboard, options, dead_keys, room, length, text):
        if (layout, modifiers, keyboard) != (BYTES, 0, self.keyboard) or not room:
            return -50
        typed = self.layout.get(code, "")
        if typed and (typed != "^" or options & 1):
            length[0], text[0] = 1, ord(typed)
        return 0


class CocoaWindow(EventDispatcher):
    event_types = (*arcade.Window.event_types, "on_update", "on_queued_input")
    width = height = 400
    regains_focus = True
    _mouse_exclusive, _mouse_ignore_motion, _mouse_in_window = False, False, True

    def get_size(self):
        return self.width, self.height

    def set_exclusive_mouse(self, exclusive=True):
        self._mouse_exclusive = exclusive

    def close(self, *_):
        pass

    set_mouse_position = close

    def set_fullscreen(self, fullscreen=True):
        """AppKit tells the old window that it has lost the keys, and the new one that it has them."""
        self.dispatch_event("on_deactivate")
        if self.regains_focus:
            self.dispatch_event("on_activate")


class Mac:
    def __init__(self, view_class, application, carbon):
        self.application, self.carbon, self.scale, self.x, self.flags = application, carbon, 1, 100, 0
        self.window = CocoaWindow()
        self.window._nswindow = SimpleNamespace(backingScaleFactor=lambda: self.scale)
        self.window._enable_event_queue, self.window._allow_dispatch_event, self.window._event_queue = False, False, []
        self.view = view_class()
        self.view._window = self.window
        self.view.convertPoint_fromView_ = lambda point, _: point
        self.view.convertRectToBacking_ = lambda rect: SimpleNamespace(
            origin=SimpleNamespace(x=rect.origin.x * self.scale, y=rect.origin.y * self.scale)
        )
        self.hook = WindowHook(self.window, InputSystem(InputMap.starter()))
        self.input = self.hook.system.player(1)

    def send(self, method, kind, current=True, **facts):
        facts |= {
            "type": kind, "modifierFlags": self.flags, "timestamp": time.monotonic(), "isARepeat": False,
            "locationInWindow": SimpleNamespace(x=self.x, y=100), "charactersIgnoringModifiers": "",
        }  # fmt: skip
        event = SimpleNamespace(**{name: lambda fact=fact: fact for name, fact in facts.items()})
        self.application.event = event if current else None
        getattr(self.view, method)(event)
        return self

    def key(self, code, down=True):
        (self.application.keys.add if down else self.application.keys.discard)(code)
        if code in FLAGS:
            self.flags = self.flags | FLAGS[code] if down else self.flags & ~FLAGS[code]
            return self.send("flagsChanged_", 12, keyCode=code)
        if not down and self.flags & FLAGS[CMD]:  # AppKit keeps it
            return self
        return self.send("keyDown_" if down else "keyUp_", 10 if down else 11, keyCode=code)

    def button(self, number, down=True, current=True):
        (self.application.buttons.add if down else self.application.buttons.discard)(number)
        name, kind = {0: ("mouse", 1), 1: ("rightMouse", 3)}.get(number, ("otherMouse", 25))
        return self.send(name + ("Down_" if down else "Up_"), kind + (not down), current, buttonNumber=number)

    def move(self, points, method="mouseMoved_"):
        self.x += 0 if self.window._mouse_exclusive else points
        return self.send(method, 5 if method == "mouseMoved_" else 6, deltaX=points, deltaY=0)

    def frame(self):
        self.window.dispatch_event("on_update", 1 / 60)
        return self.input

    def wait(self):
        for _ in range(2):
            self.frame()
        return self

    def holds(self):
        self.frame()
        return {each for each in (*MACOS.values(), *BUTTONS.values()) if self.input.key(each)}

    def looked(self):
        return self.frame().offset_and_velocity("LookFree")[0].x / 0.006

    def label(self, key):
        return self.hook.engine.host.key_label(key)


@pytest.fixture
def start(monkeypatch):
    application = Application()
    bridge = MagicMock(NSRectEncoding=b"", NSSizeEncoding=b"", PyObjectEncoding=b"", cfstring_to_string=str)
    bridge.ObjCSubclass().method = lambda _: lambda function: function
    bridge.ObjCClass = lambda name: {
        "NSApplication": SimpleNamespace(sharedApplication=lambda: application),
        "NSEvent": SimpleNamespace(pressedMouseButtons=lambda: sum(1 << each for each in application.buttons)),
    }.get(name, type(name, (), {}))  # pyglet 3 subclasses them
    bridge.objc_method = bridge.ObjCSubclass().method
    bridge.quartz.CGEventSourceKeyState = lambda source, code: code in application.keys
    bridge.runtime.get_class = lambda name: application.methods if name == "_AppDelegate" else None
    bridge.runtime.add_method = lambda methods, name, method, types: methods.setdefault(name, method)
    cocoa_quit.close_windows_on_quit.cache_clear()
    darwin = MagicMock(cocoapy=bridge, NSLeftShiftKeyMask=0x2, NSLeftCommandKeyMask=0x8, NSAlphaShiftKeyMask=0x10000)
    darwin.objc_method = bridge.objc_method
    fakes = {"pyglet.libs.darwin": darwin, COCOA: ModuleType("cocoa")}
    for name, fake in fakes.items():  # their own modules would load Apple's frameworks
        fake.__path__, fake.__spec__ = [str(Path(pyglet.__file__).parent.joinpath(*name.split(".")[1:]))], None
    for name, fake in (fakes | {"pyglet.libs.darwin.cocoapy": bridge}).items():
        monkeypatch.setitem(sys.modules, name, fake)
    view = importlib.import_module(f"{COCOA}.pyglet_view")
    load, find, started = ctypes.CDLL, ctypes.util.find_library, []
    monkeypatch.setattr(c_void_p, "in_dll", lambda _, name: c_void_p(PROPERTY * name.endswith("KeyLayoutData")), False)
    monkeypatch.setattr(ctypes.util, "find_library", lambda name: name if name == "Carbon" else find(name))
    monkeypatch.setattr(pyglet.options, "dpi_scaling", "stretch")

    def start(carbon):
        if carbon:
            monkeypatch.setattr(
                ctypes, "CDLL", lambda name, *a, **k: carbon if name == "Carbon" else load(name, *a, **k)
            )
        started.append(Mac(getattr(view, "PygletView_Implementation", view.PygletView), application, carbon))
        return started[-1]

    yield start
    for mac in started:
        mac.window.close()
    for name in ("pyglet.libs.darwin.quartzkey", f"{COCOA}.pyglet_view", f"{COCOA}.pyglet_textview"):
        sys.modules.pop(name, None)


@pytest.fixture
def mac(start):
    return start(Carbon())


def test_keys_go_by_key_code_and_neither_cmd_nor_caps_lock_sticks_them(mac):
    mac.key(W).key(SHIFT).key(CMD).key(CAPS)
    assert mac.holds() == {Key.W, Key.SHIFT_LEFT, Key.SUPER_LEFT} and mac.input.key_just_pressed(Key.CAPS_LOCK)
    assert mac.key(CMD, False).holds() == {Key.SHIFT_LEFT}


@pytest.mark.parametrize(("keyboard", "left_of_1", "beside_shift"), [(ANSI, GRAVE, SECTION), (ISO, SECTION, GRAVE)])
def test_the_key_left_of_1_is_backquote_on_either_shape_of_keyboard(mac, keyboard, left_of_1, beside_shift):
    mac.carbon.keyboard = keyboard
    assert mac.key(left_of_1).holds() == {Key.BACKQUOTE}
    assert mac.key(left_of_1, False).key(beside_shift).holds() == {Key.INTL_BACKSLASH}
    assert (mac.label(Key.BACKQUOTE), mac.label(Key.INTL_BACKSLASH)) == (FRENCH[left_of_1], FRENCH[beside_shift])


def test_touching_another_keyboard_sticks_nothing_and_changes_the_labels(mac):
    assert mac.key(GRAVE).label(Key.BACKQUOTE) == "<"
    mac.carbon.keyboard = ISO
    assert mac.key(GRAVE, False).holds() == set() and mac.label(Key.BACKQUOTE) == "@"


def test_labels_are_what_the_layout_types_but_digits_stay_digits(mac):
    labels = {Key.W: "Z", Key.QUOTE: "\xd9", Key.BRACKET_LEFT: "^", Key.DIGIT_1: None, Key.SPACE: None, Key.F35: None}
    assert {key: mac.label(key) for key in labels} == labels and mac.carbon.unreleased == 0


def test_a_new_layout_gives_new_labels_at_once(mac):
    assert mac.label(Key.W) == "Z"
    mac.carbon.layout = {W: "\u0446"}
    assert mac.label(Key.W) == "\u0426"


@pytest.mark.parametrize("missing", ["source", "data"])
def test_an_input_method_with_no_layout_has_no_labels(mac, missing):
    setattr(mac.carbon, missing, None)
    assert mac.label(Key.W) is None and mac.carbon.unreleased == 0


def test_without_carbon_keys_still_work(start):
    mac = start(None)
    assert mac.key(GRAVE).holds() == {Key.BACKQUOTE} and mac.label(Key.W) is None


def test_each_button_is_itself_and_is_released_by_itself(mac):
    buttons = {
        0: MouseButton.LEFT, 1: MouseButton.RIGHT, MIDDLE: MouseButton.MIDDLE, BACK: MouseButton.BACK,
        FORWARD: MouseButton.FORWARD,
    }  # fmt: skip
    held = set()
    for down in (True, False):
        for number, button in buttons.items():
            held ^= {button}
            assert mac.button(number, down).holds() == held


def test_a_sixth_button_neither_presses_nor_releases_the_middle_one(mac):
    assert mac.button(5).holds() == set()
    assert mac.button(MIDDLE).button(5, False).holds() == {MouseButton.MIDDLE}


@pytest.mark.parametrize("press_is_late", [True, False])
def test_a_side_button_does_not_stick_when_one_of_its_events_is_delivered_late(mac, press_is_late):
    assert mac.button(BACK, current=not press_is_late).holds()
    assert mac.button(BACK, False, current=press_is_late).holds() == set()


@pytest.mark.parametrize("exclusive", [True, False])
@pytest.mark.parametrize(("scaling", "scale", "travel"), [("stretch", 1, 10), ("stretch", 2, 10), ("real", 2, 20)])
def test_the_same_hand_movement_looks_as_far_with_a_button_held(mac, exclusive, scaling, scale, travel):
    pyglet.options.dpi_scaling, mac.scale = scaling, scale
    mac.window.set_exclusive_mouse(exclusive)
    mac.move(0).frame()
    assert mac.move(4).move(6).looked() == pytest.approx(travel)
    assert mac.button(0).move(10, "mouseDragged_").looked() == pytest.approx(travel)
    mac.move(10, "mouseDragged_").button(0, False).move(10).button(BACK).move(10, "otherMouseDragged_")
    assert mac.looked() == pytest.approx(3 * travel)


def test_cmd_z_three_times_in_one_frame_is_three_presses(mac):
    mac.hook.system.map = InputMap([Action("Undo", ["KeyZ"])])
    mac.key(CMD).frame()
    for _ in range(3):
        mac.key(Z).key(Z, False)
    assert list(mac.frame().presses()) == ["Undo"] * 3
    assert mac.key(CMD, False).holds() == set()


def test_a_key_let_go_under_cmd_is_up_while_cmd_is_still_down(mac):
    heard = []
    mac.window.push_handlers(on_key_release=lambda symbol, modifiers: heard.append(symbol))
    assert mac.key(W).key(CMD).key(Z).wait().holds() == {Key.W, Key.SUPER_LEFT, Key.Z}
    assert mac.key(W, False).wait().holds() == {Key.SUPER_LEFT, Key.Z} and len(heard) == 1


@pytest.mark.parametrize(("appkit", "ours"), [((0, 2), (0, 2)), ((0, -0.5), (0, -0.5)), ((3, 0), (-3, 0))])
def test_the_wheel_has_up_and_right_positive_for_the_map_and_for_arcade(mac, appkit, ours):
    heard = []
    mac.hook.system.map = InputMap(axes1=[Axis1(each, [Analog(f"Mouse:Scroll{each}")]) for each in "XY"])
    mac.window.push_handlers(on_mouse_scroll=lambda x, y, *turn: heard.append(turn))
    player = mac.send("scrollWheel_", 22, deltaX=appkit[0], deltaY=appkit[1]).frame()
    assert heard == [ours] == [(player.axis1("X"), player.axis1("Y"))]


def test_going_fullscreen_keeps_what_is_held_and_lets_go_of_the_rest(mac):
    heard = []
    mac.window.push_handlers(on_deactivate=lambda: heard.append("away"))
    mac.key(W).key(F11).button(0).button(MIDDLE).button(BACK).frame()
    mac.window.set_fullscreen()
    mac.application.keys.remove(F11)
    mac.application.buttons.remove(MIDDLE)
    assert mac.wait().holds() == {Key.W, MouseButton.LEFT, MouseButton.BACK} and not heard
    assert mac.key(W, False).button(0, False).button(BACK, False).holds() == set()


def test_a_key_whose_own_handler_goes_fullscreen_does_not_stick(mac):
    mac.window.push_handlers(on_key_press=lambda *_: mac.window.set_fullscreen())
    mac.key(F11).application.keys.clear()
    assert mac.wait().holds() == set()


def test_a_fullscreen_window_that_does_not_get_the_focus_has_lost_it(mac):
    mac.window.regains_focus = False
    mac.key(W).window.set_fullscreen()
    assert mac.holds() == set()


@pytest.fixture
def ends(monkeypatch):
    """What is done at the end, in order."""
    done = []
    monkeypatch.setattr(atexit, "_run_exitfuncs", lambda: done.append("exit functions"))
    monkeypatch.setattr(pyglet.app, "windows", set())
    return done


def test_cmd_q_asks_the_window_to_close_and_it_may_refuse(mac, ends):
    pyglet.app.windows.add(mac.window)
    mac.window.push_handlers(on_close=lambda: ends.append("on_close"))
    mac.application.terminate()
    assert ends == ["on_close"] and not mac.application.has_ended
    pyglet.app.windows.clear()
    mac.application.terminate()
    assert ends == ["on_close", "exit functions"] and mac.application.has_ended


def test_a_kill_is_not_refused_and_still_finishes_recordings_and_rumble(start, ends):
    def pyglets(*_):
        mac.application.terminate()

    pyglets.__module__ = "pyglet.app.cocoa"
    before = signal.signal(signal.SIGTERM, pyglets)
    try:
        mac = start(Carbon())
        pyglet.app.windows.add(mac.window)
        signal.raise_signal(signal.SIGTERM)
    finally:
        signal.signal(signal.SIGTERM, before)
    assert ends == ["exit functions"] and mac.application.has_ended


def test_stamps_count_the_time_that_the_machine_has_been_awake(monkeypatch):
    monkeypatch.setattr(base, "time", SimpleNamespace(perf_counter=lambda: 7.0))
    monkeypatch.setattr(cocoa, "time", SimpleNamespace(monotonic=lambda: 100.25))
    assert cocoa.CocoaStamps(lambda: SimpleNamespace(timestamp=lambda: 100)).current == 6.75
    assert cocoa.CocoaStamps(lambda: None).current is None
