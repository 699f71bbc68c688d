"""Physical keys and their labels, the focus, the mouse's buttons and time stamps on X11, from pyglet's native events.

Going fullscreen needs care here: pyglet destroys the window, and throws every event away until the new one is on
screen. The keys and clicks of that moment are kept, and given to the new window.
"""

from __future__ import annotations

import contextlib
import ctypes
import time
from collections.abc import Callable, Iterator
from typing import Any

import pyglet.lib
import pyglet.window.xlib

from floptle_arcade.devices.base import Keyboard, Mouse, Stamps, as_label, from_milliseconds
from floptle_arcade.devices.gui import Relay
from floptle_arcade.devices.overrides import wrap, wrap_native
from floptle_arcade.devices.scancodes import EVDEV, KEYSYMS, XKB_NAMES, code_of
from floptle_arcade.events.queue import EventQueue
from floptle_arcade.events.types import Event
from floptle_arcade.maps.keys import SYMBOLS, Key

xlib: Any = vars(pyglet.window.xlib)["xlib"]  # pyglet 2 and 3 keep the bindings in different packages

_CODES = range(8, 256)
_EVDEV_CODES = {code + _CODES.start: key for code, key in EVDEV.items()}
_EVDEV_UP = 111
_CORE_KEYBOARD, _KEY_NAMES, _CONTROL_MASK, _GROUP_SHIFT = 0x100, 1 << 9, 4, 13
# A layout or NumLock changes these keys' symbols, so a symbol is no sign of a remap.
_PHYSICAL = {key for key in Key if key in SYMBOLS or key.value.startswith(("Intl", "Numpad"))}

# A legacy keysym is a character set's number, then a byte of that set.
_CHARACTER_SETS = {
    0: "latin_1", 1: "iso8859_2", 2: "iso8859_3", 3: "iso8859_4", 5: "iso8859_6", 6: "koi8_r", 7: "iso8859_7",
    12: "iso8859_8", 13: "tis_620",
}  # fmt: skip
_DEAD_KEYS = {0xFE50: "`", 0xFE51: "\xb4", 0xFE52: "^", 0xFE53: "~", 0xFE57: "\xa8"}
# Where KOI8-R draws boxes, X11 has the other Slavic letters: small from 0x6A1, and capital from 0x6B1.
_SLAVIC = "\u0452\u0453\u0451\u0454\u0455\u0456\u0457\u0458\u0459\u045a\u045b\u045c\u0491\u045e\u045f"
_EXCEPTIONS = _DEAD_KEYS | dict(enumerate(f"{_SLAVIC}\u2116{_SLAVIC}", 0x6A1))

_KEYS = xlib.KeyPressMask | xlib.KeyReleaseMask
_BUTTONS = xlib.ButtonPressMask | xlib.ButtonReleaseMask
_PATIENCE = 0.5  # seconds, for the window manager to show the new window

_GRABS = (xlib.NotifyGrab, xlib.NotifyUngrab)
_BUTTON_MASKS = {1: xlib.Button1Mask, 2: xlib.Button2Mask, 4: xlib.Button3Mask}  # the side buttons have none

_Handler = Callable[[Any], None]


class X11Keyboard(Keyboard):
    def __init__(self, window: Any, put: Callable[[Event], None], *, relay: Relay | None = None) -> None:
        super().__init__(window, put, relay=relay)
        handlers = window._event_handlers
        self._display = window._x_display
        self._library: Any = pyglet.lib.load_library("X11")
        self._keymap = _Keymap(self._library, self._display)
        # What each held code was pressed as, so that a remap cannot change its release. None: held before the focus.
        self._held: dict[int, Key | None] = {}
        self._presses: dict[int, Any] = {}  # the event of each held code that was pressed here
        self._handle_release = handlers[xlib.KeyRelease]
        self._activate, self._deactivate = handlers[xlib.FocusIn], handlers[xlib.FocusOut]
        wrap(window, "_recreate", self._on_recreate)
        wrap_native(window, (xlib.KeyPress, xlib.KeyRelease), self._on_key)
        wrap_native(window, [xlib.FocusIn], self._on_focus_in)
        wrap_native(window, [xlib.FocusOut], self._on_focus_out)
        self._catch_up(self._codes_down())  # a game may attach in the handler of a key that is still down

    def label(self, key: Key) -> str | None:
        if key.value.startswith("Digit"):  # AZERTY types its digits with Shift, but shows them
            return None
        return next(filter(None, map(_label_of, self._keymap.symbols_on(key))), None)

    def focus_lost(self) -> None:
        super().focus_lost()
        self._held.clear()
        self._presses.clear()

    def watch_held(self) -> None:
        self.lost.watch(self._presses)

    def _is_down(self, code: int) -> bool:
        return bool(self._codes_down() >> code & 1)

    def _release(self, code: int) -> None:
        """By way of pyglet, so that the window's own handlers hear of it too."""
        if (event := self._presses.get(code)) is not None:
            event.type = xlib.KeyRelease
            self._on_key(self._handle_release, event)

    def _on_key(self, handler: _Handler, event: Any) -> None:
        down = event.type == xlib.KeyPress
        self.around_native(self._pressed(event) if down else self._released(event), down, lambda: handler(event))

    def _pressed(self, event: Any) -> Key | None:
        code = event.xkey.keycode
        if not code or code in self._held:  # composed text, or a repeat
            return None
        self._presses[code] = xlib.XEvent.from_buffer_copy(event)
        key = self._held[code] = self._keymap.key(code, event.xkey.state)
        return key

    def _released(self, event: Any) -> Key | None:
        code = event.xkey.keycode
        if not code or self._repeat_follows(event):
            return None
        self._presses.pop(code, None)
        self.lost.forget(code)
        key = self._held.pop(code, None) or self._keymap.key(code, event.xkey.state)
        return None if key in self._held.values() else key  # two keys can have become the same one

    def _next_event(self) -> Any:
        if not xlib.XPending(self._display):
            return None
        event = xlib.XEvent()
        xlib.XPeekEvent(self._display, ctypes.byref(event))
        return event

    def _repeat_follows(self, release: Any) -> bool:
        """A server that cannot mark auto-repeat sends a release and a press with one time stamp."""
        if getattr(pyglet.window.xlib, "_can_detect_autorepeat", True):
            return False
        press = self._next_event()
        same = press and (press.xkey.keycode, press.xkey.time) == (release.xkey.keycode, release.xkey.time)
        return bool(same and press.type == xlib.KeyPress)

    def _codes_down(self) -> int:
        buffer = ctypes.create_string_buffer(32)
        self._library["XQueryKeymap"](self._display, buffer)
        return int.from_bytes(buffer.raw, "little")

    def _on_focus_out(self, deactivate: _Handler, event: Any) -> None:
        """A desktop's hotkey only borrows the keyboard. If the focus moves meanwhile, another event says so."""
        if event.xfocus.mode in _GRABS:
            self.watch_held()
        else:
            deactivate(event)

    def _on_focus_in(self, activate: _Handler, event: Any) -> None:
        mode, keymap = event.xfocus.mode, self._next_event()
        if mode == xlib.NotifyGrab:  # a window with no focus gets this for being under the cursor
            return
        if keymap and keymap.type == xlib.KeymapNotify:  # as of the focus change, so no quick press is mistaken
            bits = ctypes.string_at(ctypes.addressof(keymap) + xlib.XKeymapEvent.key_vector.offset, 32)
            self._catch_up(int.from_bytes(bits, "little"))
        else:
            self._catch_up(self._codes_down())
        if mode != xlib.NotifyUngrab or not self.window._active:
            activate(event)

    def _catch_up(self, down: int) -> None:
        """Keys that went up unseen are released. Those that went down will repeat, and a repeat is not a press."""
        for code in [code for code in self._presses if not down >> code & 1]:
            self._release(code)
        self._held = {code: self._held.get(code) for code in _CODES if down >> code & 1 or code in self._presses}

    def _on_recreate(self, recreate: _Handler, changes: Any) -> None:
        window = self.window
        if window._active and window.visible:
            with _input_carried_over(window, self._library):
                recreate(changes)
        else:
            recreate(changes)
        if window.visible and _has_focus(window) != window._active:  # pyglet was not listening when it changed
            self._deactivate(xlib.XEvent()) if window._active else self._on_focus_in(self._activate, xlib.XEvent())


class X11Mouse(Mouse):
    def __init__(self, window: Any, queue: EventQueue) -> None:
        self._display = window._x_display
        super().__init__(window, queue)

    def _is_down(self, button: int) -> bool:
        state, windows, numbers = ctypes.c_uint(), [xlib.Window()] * 2, [ctypes.c_int()] * 4
        xlib.XQueryPointer(self._display, self._window._window, *map(ctypes.byref, (*windows, *numbers, state)))
        return bool(state.value & _BUTTON_MASKS.get(button, 0))


def stamps(window: Any) -> Stamps:
    """A local X server counts the milliseconds of the monotonic clock. Each of these events has them in one place."""
    kinds = range(xlib.KeyPress, xlib.LeaveNotify + 1)  # keys, buttons, motion, entering and leaving
    made = Stamps()
    made.time_handlers(window, kinds, lambda event: from_milliseconds(event.xkey.time, time.monotonic_ns() // 10**6))
    return made


class _Keymap:
    """Which key an X server means by a key code: the key's place, or what the desktop has turned it into."""

    def __init__(self, library: Any, display: Any) -> None:
        self._library, self._display = library, display
        self._to_keysym = library["XkbKeycodeToKeysym"]
        self._to_keysym.restype = ctypes.c_ulong
        self._to_modifiers = library["XkbKeysymToModifiers"]
        self._read()

    def key(self, code: int, state: int) -> Key | None:
        """`state` is the key event's, which holds the layout in use."""
        self._refresh(code)
        place = self._places.get(code)
        if place in _PHYSICAL:
            return place
        keysym = self._keysym(code, state >> _GROUP_SHIFT & 3) or self._keysyms[code]
        key = KEYSYMS.get(keysym, place)
        if key is Key.CAPS_LOCK and self._to_modifiers(self._display, ctypes.c_ulong(keysym)) & _CONTROL_MASK:
            return Key.CONTROL_LEFT  # caps:ctrl_modifier keeps the symbol, and changes only what it does
        return key

    def symbols_on(self, place: Key) -> list[int]:
        """In the layout in use, then in the first."""
        self._refresh(code_of(self._places, place) or _EVDEV_UP)
        code = code_of(self._places, place)
        if code is None:
            return []
        state = (ctypes.c_ubyte * 64)()  # an XkbStateRec, which begins with the group
        self._library["XkbGetState"](self._display, _CORE_KEYBOARD, state)
        return [self._keysym(code, group) for group in (state[0], 0)]

    def _keysym(self, code: int, group: int = 0) -> int:
        keysym: int = self._to_keysym(self._display, code, group, 0)
        return keysym

    def _refresh(self, code: int) -> None:
        """pyglet drops the news of a new keymap, but Xlib keeps its symbols fresh, so a changed one tells."""
        if self._keysym(code) != self._keysyms[code]:
            self._read()

    def _read(self) -> None:
        self._keysyms = {code: self._keysym(code) for code in _CODES}
        names = self._names()
        named = {code: XKB_NAMES[name] for code, name in names.items() if name in XKB_NAMES}
        is_evdev = not named or names.get(_EVDEV_UP) == "UP"  # most of its media keys are named only by number
        self._places = _EVDEV_CODES | named if is_evdev else named

    def _names(self) -> dict[int, str]:
        get_map = self._library["XkbGetMap"]
        get_map.restype = ctypes.POINTER(_XkbDescription)
        pointer = get_map(self._display, 0, _CORE_KEYBOARD)
        if not pointer:
            return {}
        try:
            failed, keyboard = self._library["XkbGetNames"](self._display, _KEY_NAMES, pointer), pointer.contents
            if failed or not keyboard.names or not (names := keyboard.names.contents.keys):
                return {}
            codes = range(keyboard.first_code, keyboard.last_code + 1)
            return {code: names[code].value.decode("latin_1") for code in codes}
        finally:
            self._library["XkbFreeKeyboard"](pointer, 0, True)


class _XkbNames(ctypes.Structure):
    """The start of an XkbNamesRec."""

    _fields_ = (("atoms", ctypes.c_ulong * 57), ("keys", ctypes.POINTER(ctypes.c_char * 4)))


class _XkbDescription(ctypes.Structure):
    """The start of an XkbDescRec."""

    _fields_ = (
        ("display", ctypes.c_void_p), ("flags", ctypes.c_ushort), ("device", ctypes.c_ushort),
        ("first_code", ctypes.c_ubyte), ("last_code", ctypes.c_ubyte), ("other_parts", ctypes.c_void_p * 4),
        ("names", ctypes.POINTER(_XkbNames)),
    )  # fmt: skip


def _label_of(keysym: int) -> str | None:
    if keysym in _EXCEPTIONS:
        return as_label(_EXCEPTIONS[keysym])
    if keysym >> 24 == 1 and keysym & 0xFFFFFF <= 0x10FFFF:
        return as_label(chr(keysym & 0xFFFFFF))
    if keysym >> 8 in _CHARACTER_SETS:
        return as_label(bytes([keysym & 0xFF]).decode(_CHARACTER_SETS[keysym >> 8], "ignore"))
    return None


def _has_focus(window: Any) -> bool:
    focus = xlib.Window()
    xlib.XGetInputFocus(window._x_display, ctypes.byref(focus), ctypes.byref(ctypes.c_int()))
    return bool(focus.value == window._window)


@contextlib.contextmanager
def _input_carried_over(window: Any, library: Any) -> Iterator[None]:
    """The new window gets the old one's focus, and the keys and clicks that the old one has not handled.

    A second connection holds the keyboard meanwhile, so nothing is typed into the window behind either.
    """
    display = window._x_display
    with _grabbed_keyboard(display, library) as caught:
        xlib.XSync(display, False)
        kept = _take(xlib.XCheckMaskEvent, display, _KEYS | _BUTTONS)
        yield
        deadline = time.monotonic() + _PATIENCE
        while not _has_focus(window) and time.monotonic() < deadline:
            window.activate()
            time.sleep(0.002)
        # These are older than the keys that go in front of them.
        _take(xlib.XCheckWindowEvent, display, window._window, xlib.FocusChangeMask)
    if _has_focus(window):
        windows = window.display._window_map
        view = next(each for each, dispatch in windows.items() if dispatch == window.dispatch_platform_event_view)
        for event in reversed(kept + caught):
            if event.xany.window not in windows:  # or it is for another of the game's windows
                event.xany.display, event.xany.window = display, view
            xlib.XPutBackEvent(display, ctypes.byref(event))


@contextlib.contextmanager
def _grabbed_keyboard(display: Any, library: Any) -> Iterator[list[Any]]:
    """The list is filled at the end. It stays empty if another program has the keyboard."""
    caught: list[Any] = []
    if not (second := xlib.XOpenDisplay(xlib.XDisplayString(display))):
        yield caught
        return
    try:
        root = xlib.XDefaultRootWindow(second)
        library["XkbSetDetectableAutoRepeat"](second, True, None)
        xlib.XGrabKeyboard(second, root, False, xlib.GrabModeAsync, xlib.GrabModeAsync, xlib.CurrentTime)
        yield caught
        xlib.XUngrabKeyboard(second, xlib.CurrentTime)
        xlib.XSync(second, False)
        caught += _take(xlib.XCheckMaskEvent, second, _KEYS)
    finally:
        xlib.XCloseDisplay(second)


def _take(check: Any, *which: Any) -> list[Any]:
    events = []
    while check(*which, ctypes.byref(event := xlib.XEvent())):
        events.append(event)
    return events
