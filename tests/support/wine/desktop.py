"""For a game on Windows: what a keyboard driver, a remapper or the title bar does, where xdotool cannot."""

import ctypes
import struct

user32 = ctypes.WinDLL("user32")
SHIFT, CONTROL, ESCAPE, HOME, UP, PRINT_SCREEN = 0x10, 0x11, 0x1B, 0x24, 0x26, 0x2C
LEFT_SHIFT, RIGHT_SHIFT, LEFT_CONTROL, RIGHT_CONTROL, RIGHT_ALT = 0xA0, 0xA1, 0xA2, 0xA3, 0xA5


def key(virtual, code, down, when=0):
    """`code` is a scan code, and 0x100 more if it is extended."""
    flags = code >> 8 | (0 if down else 2)
    event = struct.pack("<I4xHHII20x", 1, virtual, code & 0xFF, flags, when)
    assert user32.SendInput(1, event, len(event)) == 1


def alt_gr(down):
    now = ctypes.WinDLL("kernel32").GetTickCount() & 0xFFFFFFFF
    key(LEFT_CONTROL, 0x1D, down, now)
    key(RIGHT_ALT, 0x138, down, now)


def tilt_wheel(notches):
    event = struct.pack("<I4xiiiII12x", 0, 0, 0, 120 * notches, 0x1000, 0)
    assert user32.SendInput(1, event, len(event)) == 1


def drag(window):
    user32.PostMessageW(window._hwnd, 0x112, 0xF010, 0)  # WM_SYSCOMMAND, SC_MOVE


def open_menu(window):
    """As a right click on the title bar does."""
    x, y = window.get_location()
    user32.PostMessageW(window._hwnd, 0x313, 0, (y + 5) << 16 | x + 5)  # WM_POPUPSYSTEMMENU


def post_key_down(window, virtual, code):
    """The message alone, for a key that is up again by the time that it is read."""
    user32.PostMessageW(window._hwnd, 0x100, virtual, code << 16 | 1)


def has_input_method(window):
    return bool(ctypes.WinDLL("imm32").ImmGetContext(window._hwnd))


def is_in_a_loop():
    about = ctypes.create_string_buffer(struct.pack("<I", 72), 72)  # a GUITHREADINFO
    user32.GetGUIThreadInfo(ctypes.WinDLL("kernel32").GetCurrentThreadId(), about)
    return bool(about.raw[4] & 6)  # moving, or in a menu
