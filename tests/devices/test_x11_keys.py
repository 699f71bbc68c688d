"""Remapped keys, other key codes and other alphabets, on a real X server."""

import pytest

ESCAPE, CAPS, LEFT_CTRL, LEFT_ALT, LEFT_WIN, RIGHT_ALT, NUM_LOCK = 9, 66, 37, 64, 133, 108, 77  # X key codes
XFREE86 = {
    98: "ArrowUp", 100: "ArrowLeft", 102: "ArrowRight", 104: "ArrowDown", 97: "Home", 103: "End", 99: "PageUp",
    105: "PageDown", 106: "Insert", 107: "Delete", 109: "ControlRight", 113: "AltRight", 115: "SuperLeft",
    116: "SuperRight", 117: "ContextMenu", 108: "NumpadEnter", 112: "NumpadDivide", 111: "PrintScreen", 110: "Pause",
    211: "IntlRo", 133: "IntlYen", 118: "F13", 25: "KeyW",
}  # fmt: skip
WATCH = """
from floptle_arcade import Key
from floptle_arcade.maps.keys import EITHER_SIDE
keys, presses, typed = [key for key in Key if key not in EITHER_SIDE], [], []
view.process_priority = 1
view.on_late_update = lambda dt: presses.extend(key.value for key in keys if view.input.key_just_pressed(key))
win.push_handlers(on_text=lambda text: typed.append(text), on_text_motion=lambda motion: typed.append(motion))
"""


class Player:
    def __init__(self, game):
        self.game = game
        game(WATCH)

    def sets(self, settings):
        self.game.screen.run("setxkbmap", "-option", "", *settings.split())
        return self.does("sleep 0")

    def does(self, commands):
        self.game.send(commands)
        return self

    def holds(self):
        return self.game("[key.value for key in keys if view.input.key(key)]")

    def presses(self):
        return self.game("seen = presses.copy(); presses.clear(); seen")

    def tries(self, *codes):
        """What each key is while it is down."""
        found = []
        for code in codes:
            found += self.does(f"keydown {code:02}").holds() or [None]
            self.game.screen.run("xdotool", "keyup", f"{code:02}")  # one digit would be that digit's key
        assert self.holds() == []
        return found

    def reads(self, *keys):
        hook = "from floptle_arcade.window import hook_of; label = hook_of(win).key_label"
        return self.game(f"{hook}; ''.join(label(Key(key)) or '?' for key in {keys})")


@pytest.fixture
def player(start):
    return Player(start("world.py", 60, layout="us"))


def test_a_key_that_the_desktop_remaps_acts_as_what_it_became(player):
    for option, became in {
        "caps:swapescape": {CAPS: "Escape", ESCAPE: "CapsLock"},
        "caps:escape": {CAPS: "Escape", ESCAPE: "Escape"},
        "caps:backspace": {CAPS: "Backspace"},
        "caps:ctrl_modifier": {CAPS: "ControlLeft"},
        "ctrl:nocaps": {CAPS: "ControlLeft", LEFT_CTRL: "ControlLeft"},
        "ctrl:swapcaps": {CAPS: "ControlLeft", LEFT_CTRL: "CapsLock"},
        "altwin:swap_alt_win": {LEFT_ALT: "SuperLeft", LEFT_WIN: "AltLeft", RIGHT_ALT: "SuperRight"},
        "lv3:caps_switch": {CAPS: "AltRight"},
        "compose:caps": {CAPS: "CapsLock"},
        "caps:none": {CAPS: "CapsLock"},
    }.items():
        assert player.sets(f"-option {option}").tries(*became) == list(became.values()), option


def test_caps_lock_as_escape_pauses_also_with_shift_held(player):
    player.sets("-option caps:escape_shifted_capslock")
    assert player.does(f"keydown 50 key {CAPS} keyup 50").game("opened['menu']") == 1


def test_remaps_and_labels_follow_the_layout_in_use(player):
    player.sets("us,us -variant ,colemak -option altwin:swap_alt_win")  # Colemak makes Caps Lock a Backspace
    player.game("import ctypes; x = ctypes.CDLL('libXtst.so.6'); display = win._x_display")
    for group, label, caps in ((1, "F", "Backspace"), (0, "E", "CapsLock")):
        player.game(f"x.XkbLockGroup(display, 0x100, {group})")
        for code in (CAPS, LEFT_WIN):  # xdotool would go back to the first layout to type
            player.game(f"for down in (1, 0): x.XTestFakeKeyEvent(display, {code}, down, 0)")
        assert (player.reads("KeyE"), sorted(player.presses())) == (label, ["AltLeft", caps])


def test_letters_digits_and_punctuation_stay_in_their_places_and_alt_gr_is_the_right_alt(player):
    places = {25: "KeyW", 10: "Digit1", 47: "Semicolon", 51: "Backslash", 94: "IntlBackslash", RIGHT_ALT: "AltRight"}
    for layout in ("fr", "de -variant neo"):
        assert player.sets(layout).tries(*places) == list(places.values()), layout


def test_the_keypad_is_the_same_with_num_lock_and_without(player):
    for _ in range(2):
        assert player.tries(80, 90, 91, 104) == ["Numpad8", "Numpad0", "NumpadDecimal", "NumpadEnter"]
        assert player.tries(NUM_LOCK) == ["NumLock"]


def test_a_remap_while_a_key_is_held_sticks_nothing(player):
    assert player.sets("-option ctrl:nocaps").does(f"keydown {CAPS}").holds() == ["ControlLeft"]
    assert player.sets("-option caps:backspace").holds() == ["ControlLeft"]
    assert player.does(f"keyup {CAPS}").holds() == []
    assert player.presses() == ["ControlLeft"] and player.tries(CAPS) == ["Backspace"]


def test_two_keys_that_are_both_control_hold_it_until_both_are_up(player):
    player.sets("-option ctrl:nocaps")
    for first, second in ((CAPS, LEFT_CTRL), (LEFT_CTRL, CAPS)):
        assert player.does(f"keydown {CAPS} keydown {LEFT_CTRL} keyup {first}").holds() == ["ControlLeft"]
        assert player.does(f"keyup {second}").holds() == []
        assert player.presses() == ["ControlLeft"]


def test_a_control_held_since_before_the_focus_neither_blocks_nor_holds_the_other(player):
    player.sets("-option ctrl:nocaps").game.blur().send(f"keydown {CAPS}").focus()
    assert player.holds() == [] and player.tries(LEFT_CTRL) == ["ControlLeft"]


def test_a_server_can_change_to_xfree86_codes_and_back(player):
    assert player.sets("-keycodes xfree86").tries(*XFREE86) == list(XFREE86.values())
    assert player.sets("-keycodes evdev").tries(111, 113, 104) == ["ArrowUp", "ArrowLeft", "NumpadEnter"]


def test_a_game_started_on_xfree86_codes_has_its_labels_and_knows_what_was_held_before_the_focus(start):
    player = Player(start("world.py", 60, layout="jp -keycodes xfree86"))
    assert player.reads("IntlRo", "IntlYen", "BracketLeft") == "\\\\@"
    player.game.blur().send("keydown 100").focus().until("len(typed) > 1")
    assert player.holds() == player.presses() == []
    assert player.does("keyup 100").tries(100) == ["ArrowLeft"]


def test_cyrillic_letters_that_russian_lacks_have_labels(player):
    for layout, keys, labels in (
        ("ua", "KeyS BracketRight Quote Backslash", "\u0406\u0407\u0404\u0490"),
        ("rs", "KeyQ KeyW KeyJ BracketRight Quote KeyX", "\u0409\u040a\u0408\u0402\u040b\u040f"),
        ("mk", "KeyY BracketRight Quote", "\u0405\u0403\u040c"),
        ("by", "KeyO Backquote", "\u040e\u0401"),
        ("kz", "KeyW Minus", "\u0426\u04e8"),
    ):
        assert player.sets(layout).reads(*keys.split()) == labels, layout


def test_with_no_remap_every_key_of_a_full_keyboard_is_itself(player):
    player.game(
        "from floptle_arcade.window import hook_of; from floptle_arcade.devices import scancodes; keymap = hook_of(win).keyboard._keymap"
    )
    wrong = "[key.value for code, key in scancodes.EVDEV.items() if keymap.key(code + 8, 0) is not key]"
    for layout in ("us", "de", "jp", "kr", "br"):
        assert player.sets(layout).game(wrong) == [], layout
