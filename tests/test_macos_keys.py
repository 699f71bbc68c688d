"""macOS, on constructed events. pyglet's own view turns them into its events; only AppKit and Carbon are made up."""

import ctypes
import ctypes.util
import importlib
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

from floptle_arcade import InputMap, InputSystem, Key, MouseButton
from floptle_arcade.devices import cocoa, stamps
from floptle_arcade.devices.hook import WindowHook
from floptle_arcade.devices.mouse import BUTTONS
from floptle_arcade.devices.scancodes import MACOS

W, ONE, SPACE, SHIFT, CMD, CAPS, SECTION, GRAVE = 0x0D, 0x12, 0x31, 0x38, 0x37, 0x39, 0x0A, 0x32  # key codes
ANSI, ISO = 40, 41  # keyboard types
FLAGS = {SHIFT: 0x2, CMD: 0x8, CAPS: 0x10000}
MIDDLE, BACK, FORWARD = 2, 3, 4  # button numbers
FRENCH = {W: "z", ONE: "&", SECTION: "@", GRAVE: "<", 0x21: "^", 0x27: "\xf9", SPACE: " "}
SOURCE, PROPERTY, DATA, BYTES = (0x7F00_0000_0000 + offset for offset in range(4))  # too wide for a C int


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
    _mouse_exclusive, _mouse_ignore_motion, _mouse_in_window = False, False, True

    def get_size(self):
        return self.width, self.height

    def set_exclusive_mouse(self, exclusive=True):
        self._mouse_exclusive = exclusive

    def close(self, *_):
        pass

    set_mouse_position = set_fullscreen = close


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
        if code in FLAGS:
            self.flags = self.flags | FLAGS[code] if down else self.flags & ~FLAGS[code]
            return self.send("flagsChanged_", 12, keyCode=code)
        return self.send("keyDown_" if down else "keyUp_", 10 if down else 11, keyCode=code)

    def button(self, number, down=True, current=True):
        name, kind = {0: ("mouse", 1), 1: ("rightMouse", 3)}.get(number, ("otherMouse", 25))
        return self.send(name + ("Down_" if down else "Up_"), kind + (not down), current, buttonNumber=number)

    def move(self, points, method="mouseMoved_"):
        self.x += 0 if self.window._mouse_exclusive else points
        return self.send(method, 5 if method == "mouseMoved_" else 6, deltaX=points, deltaY=0)

    def frame(self):
        self.window.dispatch_event("on_update", 1 / 60)
        return self.input

    def holds(self):
        self.frame()
        return {each for each in (*MACOS.values(), *BUTTONS.values()) if self.input.key(each)}

    def looked(self):
        return self.frame().offset_and_velocity("LookFree")[0].x / 0.006

    def label(self, key):
        return self.hook.engine.key_label(key)


@pytest.fixture
def start(monkeypatch):
    application = SimpleNamespace(event=None, currentEvent=lambda: application.event)
    bridge = MagicMock(NSRectEncoding=b"", NSSizeEncoding=b"", PyObjectEncoding=b"", cfstring_to_string=str)
    bridge.ObjCSubclass().method = lambda _: lambda function: function
    bridge.ObjCClass().sharedApplication = lambda: application
    darwin = MagicMock(cocoapy=bridge, NSLeftShiftKeyMask=0x2, NSLeftCommandKeyMask=0x8, NSAlphaShiftKeyMask=0x10000)
    fakes = {"pyglet.libs.darwin": darwin, "pyglet.window.cocoa": ModuleType("cocoa")}
    for name, fake in fakes.items():  # their own modules would load Apple's frameworks
        fake.__path__, fake.__spec__ = [str(Path(pyglet.__file__).parent.joinpath(*name.split(".")[1:]))], None
    for name, fake in (fakes | {"pyglet.libs.darwin.cocoapy": bridge}).items():
        monkeypatch.setitem(sys.modules, name, fake)
    view = importlib.import_module("pyglet.window.cocoa.pyglet_view")
    load, find, started = ctypes.CDLL, ctypes.util.find_library, []
    monkeypatch.setattr(c_void_p, "in_dll", lambda _, name: c_void_p(PROPERTY * name.endswith("KeyLayoutData")), False)
    monkeypatch.setattr(ctypes.util, "find_library", lambda name: name if name == "Carbon" else find(name))
    monkeypatch.setattr(pyglet.options, "dpi_scaling", "stretch")

    def start(carbon):
        if carbon:
            monkeypatch.setattr(
                ctypes, "CDLL", lambda name, *a, **k: carbon if name == "Carbon" else load(name, *a, **k)
            )
        started.append(Mac(view.PygletView_Implementation, application, carbon))
        return started[-1]

    yield start
    for mac in started:
        mac.window.close()
    for name in ("libs.darwin.quartzkey", "window.cocoa.pyglet_view", "window.cocoa.pyglet_textview"):
        sys.modules.pop(f"pyglet.{name}", None)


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


def test_stamps_count_the_time_that_the_machine_has_been_awake(monkeypatch):
    monkeypatch.setattr(stamps, "time", SimpleNamespace(perf_counter=lambda: 7.0))
    monkeypatch.setattr(cocoa, "time", SimpleNamespace(monotonic=lambda: 100.25))
    assert cocoa.CocoaStamps(lambda: SimpleNamespace(timestamp=lambda: 100)).current == 6.75
    assert cocoa.CocoaStamps(lambda: None).current is None
