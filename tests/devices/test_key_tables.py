"""The systems' numbers for keys and characters, against the headers that define them."""

import pytest

from floptle_arcade import Key
from floptle_arcade.devices import scancodes


def named(text):
    words = text.split()
    return {int(code, 0): Key(name) for code, name in zip(words[::2], words[1::2], strict=True)}


@pytest.mark.parametrize(("table", "keys"), [
    ("EVDEV", """1 Escape 85 Lang5 89 IntlRo 155 LaunchMail 165 MediaTrackPrevious 179 NumpadParenLeft
        217 BrowserSearch"""),
    ("KEYSYMS", """0x20 Space 0xFE03 AltRight 0xFF08 Backspace 0xFF50 Home 0xFF61 PrintScreen 0xFF7F NumLock 0xFFBE F1
        0xFFE0 F35 0xFFE1 ShiftLeft 0xFFFF Delete 0x1008FF11 AudioVolumeDown 0x1008FF26 BrowserBack"""),
    ("WINDOWS", """0x45 Pause 0x54 PrintScreen 0x59 NumpadEqual 0x64 F13 0x7B NonConvert 0x110 MediaTrackPrevious
        0x119 MediaTrackNext 0x12E AudioVolumeDown 0x145 NumLock 0x15B SuperLeft 0x167 BrowserRefresh"""),
    ("MACOS", "0x00 KeyA 0x40 F17 0x60 F5"),
])  # fmt: skip
def test_each_run_of_codes_starts_where_the_system_says(table, keys):
    assert named(keys).items() <= getattr(scancodes, table).items()


def test_xkbs_names_are_the_places_of_the_keys():
    ends = {
        "AE01": "Digit1", "AE12": "Equal", "AD01": "KeyQ", "AD12": "BracketRight", "AC01": "KeyA", "AC11": "Quote",
        "AB01": "KeyZ", "AB10": "Slash", "FK01": "F1", "FK24": "F24", "KP0": "Numpad0", "KP9": "Numpad9",
    }  # fmt: skip
    assert {name: scancodes.XKB_NAMES[name].value for name in ends} == ends
    assert not {"AD13", "FK00", "FK25"} & scancodes.XKB_NAMES.keys()


@pytest.mark.linux
@pytest.mark.parametrize(("keysym", "label"), [
    (0x61, "A"), (0xE9, "É"), (0xDF, "ß"), (0x1B3, "Ł"), (0x2B1, "Ħ"), (0x3E0, "Ā"), (0x5C8, "ب"), (0x6C4, "Д"),
    (0x6A1, "Ђ"), (0x6B0, "№"), (0x6BF, "Џ"), (0x7EB, "Λ"), (0xCE0, "א"), (0xDA1, "ก"), (0x1000259, "Ə"),
    (0xFE50, "`"), (0xFE51, "\xb4"), (0xFE52, "^"), (0xFE53, "~"), (0xFE57, "¨"),
    (0, None), (0x20, None), (0xFF0D, None), (0x1110000, None), (0x2000061, None),
])  # fmt: skip
def test_an_x11_keysym_is_labelled_with_its_character(display, keysym, label):
    from floptle_arcade.devices.x11 import _label_of

    assert _label_of(keysym) == label
