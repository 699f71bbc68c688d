"""Hotkeys, Alt+Tab and going fullscreen, under a real window manager."""

import pytest

VOLUME = "XF86AudioRaiseVolume"
TOOLS = """
import subprocess
import floptle_arcade as fa
from floptle_arcade.devices.x11 import xlib
view.input_system.map = InputMap([fa.Action("Fullscreen", ["F11"])]).with_defaults(InputMap.starter())
heard, toggles = [], []
win.push_handlers(
    on_deactivate=lambda: heard.append("away"),
    on_key_release=lambda symbol, modifiers: heard.append(symbol),
    on_mouse_release=lambda x, y, button, modifiers: heard.append(button),
)
def hold_a_pad():
    raw = view.input_system.raw
    raw.connect_pad("a")
    raw.press(fa.PadButton.SOUTH, "a")
def toggle():
    win.set_fullscreen(not win.fullscreen)
    toggles.append(win.fullscreen)
def toggle_while(commands):
    # The player does this after the old window has gone, and before the new one is there.
    create = win._create
    win._create = lambda: (subprocess.run(["xdotool", *commands.split()], check=True), create())
    toggle()
    del win._create
def open_another_program():
    global other
    other = xlib.XOpenDisplay(None)
    window = xlib.XCreateSimpleWindow(other, xlib.XDefaultRootWindow(other), 0, 0, 50, 50, 0, 0, 0)
    xlib.XMapWindow(other, window)
    xlib.XSync(other, False)
def grab():
    global other
    other = xlib.XOpenDisplay(None)
    assert xlib.XGrabKeyboard(other, xlib.XDefaultRootWindow(other), False, 1, 1, 0) == 0
def ungrab():
    xlib.XUngrabKeyboard(other, 0)
    xlib.XSync(other, False)
"""
PLAYING = "move(), hero.input.pressed('Fire'), hero.input.pressed('Jump')"
ALL, NOTHING = ((1, 0), True, True), ((0, 0), False, False)


@pytest.fixture
def game(start):
    game = start("world.py", 60, desktop=True)
    game(TOOLS)
    return game.send(f"mousemove --window {game.window} 150 150")


def test_a_volume_key_lets_go_of_no_key_button_or_pad_and_keeps_the_cursor_locked(game):
    game("hold_a_pad(); win.set_exclusive_mouse(True)")
    game.send(f"keydown d mousedown 1 key {VOLUME} sleep 0.1 keydown {VOLUME} sleep 0.2")
    assert game(PLAYING) == ALL and game("win._applied_mouse_exclusive")
    assert game.send(f"keyup {VOLUME} sleep 0.1")(PLAYING) == ALL
    assert game("'away' in heard, hero.ticked['Fire']") == (False, 1)
    assert game.send("mouseup 1 click 1 keyup d")("move(), hero.ticked['Fire']") == ((0, 0), 2)


def test_keys_let_go_while_the_desktop_has_the_keyboard_are_released_and_work_again(game):
    game.send("keydown d keydown space keydown Shift_L")("grab()")
    game.send("keyup d").until("move() == (0, 0)")
    assert game("hero.input.pressed('Jump'), heard") == (True, [ord("d")])
    game.send("keydown c")  # it is the desktop's, and no press of ours when it repeats
    game(
        "subprocess.run(['xdotool', 'keyup', 'space']); ungrab(); subprocess.run(['xdotool', 'keydown', 'space']); None"
    )
    assert game("hero.ticked['Jump'], hero.ticked['Crouch'], hero.input.pressed('Sprint')") == (2, 0, True)
    assert game.send("keyup c keydown d")("move(), hero.ticked['Sprint']") == ((1, 0), 1)


def test_alt_tab_lets_go_of_everything_and_a_hotkey_does_not_bring_the_focus_back(game):
    game("open_another_program()")
    game.until("'away' in heard")
    game.focus().send(f"mousemove --window {game.window} 20 20 sleep 0.1")("hold_a_pad(); heard.clear()")
    assert game.send("keydown d mousedown 1")(PLAYING) == ALL
    game.send("mouseup 1 keydown Alt_L key Tab sleep 0.3 keyup Alt_L").until("'away' in heard")
    assert game(PLAYING) == NOTHING
    game("win.push_handlers(on_activate=lambda: heard.append('back'))")
    assert not game.send(f"keyup d key {VOLUME} sleep 0.2")("'back' in heard")
    game.send("keydown Alt_L key Tab sleep 0.3 keyup Alt_L").until("'back' in heard")
    assert game.send("keydown d")("move()") == (1, 0)


def test_the_focus_can_be_lost_in_the_middle_of_a_grab(game):
    game.send("keydown d mousedown 1")("hold_a_pad(); grab()")
    assert game(PLAYING) == ALL
    game("open_another_program()")
    game.until(f"({PLAYING}) == {NOTHING}")


@pytest.mark.parametrize("asks", [
    "hero.open_things = lambda: [toggle() for name in hero.input.presses() if name == 'Fullscreen']",
    "win.push_handlers(on_key_press=lambda symbol, modifiers: toggle() if symbol == arcade.key.F11 else None)",
], ids=["in a tick", "in on_key_press"])  # fmt: skip
def test_sixteen_taps_of_f11_toggle_sixteen_times_and_what_is_held_stays_held(game, asks):
    game(asks)
    game.send("keydown d keydown space mousedown 1").until("hero.input.pressed('Fire')")
    game.send("key --delay 60" + " F11" * 16).until("len(toggles) >= 16")
    assert game("toggles") == [True, False] * 8
    assert game(PLAYING) == ALL and not game("hero.input.pressed('Fullscreen') or 'away' in heard")
    assert game("hero.ticked['Jump'], hero.ticked['Fire']") == (1, 1)
    game.send("keyup d keyup space mousemove 1390 890 mouseup 1").until(f"({PLAYING}) == {NOTHING}")
    assert game("[heard.count(each) for each in (ord('d'), ord(' '), 1)]") == [1, 1, 1]


@pytest.mark.parametrize("desktop", [True, False])
def test_what_the_player_does_while_the_window_is_replaced_counts(start, desktop):
    game = start("world.py", 60, desktop=desktop)
    game(TOOLS)
    for times in (1, 2):
        game.focus().send(f"mousemove --window {game.window} 150 150 keydown d mousedown 1 mousedown 8")
        game("toggle_while('keyup d mouseup 1 mouseup 8 key space space keydown w')")
        game.until("not hero.input.pressed('Fire') and not hero.input.key('mouse:back')")
        assert game("move(), hero.ticked['Jump'], hero.ticked['Fire']") == ((0, 1), 2 * times, times)
        assert game.send("keyup w")(PLAYING) == NOTHING


def test_a_click_that_waits_behind_f11_is_not_lost_and_does_not_stick(start):
    game = start("world.py", 60).click(100, 100)
    game(TOOLS)
    game("subprocess.run(['xdotool', 'click', '1', 'mousedown', '1']); toggle_while('mouseup 1')")
    game.until("hero.ticked['Fire'] == 3 and not hero.input.pressed('Fire')")


def test_asking_for_the_mode_that_the_window_is_in_lets_go_of_nothing(game):
    game.send("keydown d mousedown 8")("win.set_fullscreen(False)")
    game("None")
    assert game("move(), hero.input.key('mouse:back')") == ((1, 0), True)
