"""What only Windows does to keys and the mouse. A game is slow to start there, so each plays several cases."""

import pytest

pytestmark = pytest.mark.on("windows")

TOOLS = """
from wine import desktop
from floptle_arcade import Action, Key
from floptle_arcade.devices.scancodes import WINDOWS
def held():
    return sorted({key.value for key in WINDOWS.values() if hero.input.key(key)})
def label(key):
    view.input_system.map = InputMap([Action("It", [key])]).with_defaults(InputMap.starter())
    return hero.input.hint("It")
"""
PLAYING = "move(), hero.input.pressed('Sprint'), hero.input.pressed('Fire')"


@pytest.fixture
def world(start):
    def world(**desktop):
        game = start("world.py", 60, **desktop)
        game(TOOLS)
        return game.send(f"mousemove --window {game.window} 150 150")

    return world


@pytest.mark.parametrize("loop", ["drag", "open_menu"])
def test_nothing_sticks_after_the_window_is_dragged_or_its_menu_is_opened(world, loop):
    game = world().send("keydown w keydown Shift_L mousedown 1")
    assert game(PLAYING) == ((0, 1), True, True)
    game.send("mouseup 1")(f"desktop.{loop}(win)")
    game.screen.run("xdotool", *["sleep", "1", "keyup", "w", "keyup", "Shift_L", "sleep", "0.3", "key", "Escape"])
    game.until("not desktop.is_in_a_loop()")
    assert game(PLAYING) == ((0, 0), False, False)
    game.send(f"mousemove --window {game.window} 150 150")
    assert game.send("keydown w keydown Shift_L mousedown 1")(PLAYING) == ((0, 1), True, True)


def test_shift_held_as_focus_returns_is_no_press_and_works_afterwards(world):
    game = world()
    for repeats in (3, 0):
        game.blur()("desktop.key(desktop.LEFT_SHIFT, 0x2A, True)")
        game.send("keydown Shift_L").focus()
        game(f"for _ in range({repeats}): desktop.key(desktop.LEFT_SHIFT, 0x2A, True)")
        assert game("held()") == []
        assert game.send("keyup Shift_L keydown Shift_L")("held()") == ["ShiftLeft"]
        game.send("keyup Shift_L")
    assert game("hero.ticked['Sprint']") == 2
    assert game.send("keydown 50 keydown 62 keyup 50")("held()") == ["ShiftRight"]
    assert game.send("keyup 62")("held()") == []


def test_a_key_that_the_desktop_remaps_acts_as_what_it_became_and_letters_stay_in_place(world):
    game, caps_lock = world(), 0x3A
    game("hero.open_things = lambda: None")
    for virtual, code, key in [
        *(("desktop.ESCAPE", code, "Escape") for code in (caps_lock, 0, 1)),
        *(("desktop.LEFT_CONTROL", code, "ControlLeft") for code in (caps_lock, 0)),
        *(("desktop.LEFT_SHIFT", code, "ShiftLeft") for code in (caps_lock, 0)),
        ("desktop.RIGHT_CONTROL", 0x100, "ControlRight"),
        ("desktop.UP", 0, "ArrowUp"),
        ("ord('W')", 0, "KeyW"),
        ("ord('W')", caps_lock, "KeyW"),
        ("ord('Z')", 0x11, "KeyW"),
        ("desktop.HOME", 0x47, "Numpad7"),
        ("desktop.HOME", 0x147, "Home"),
    ]:
        game(f"desktop.key({virtual}, {code}, True)")
        assert game("held()") == [key], (virtual, code)
        game(f"desktop.key({virtual}, {code}, False)")
        assert game("held()") == [], (virtual, code)


def test_alt_gr_is_no_control_and_print_screen_is_pressed(world):
    game = world()
    game("desktop.alt_gr(True)")
    assert game("held()") == ["AltRight"]
    game("desktop.alt_gr(False); label('PrintScreen')")
    game("desktop.key(desktop.PRINT_SCREEN, 0x137, False)")
    assert game("held(), hero.ticked['It']") == ([], 1)


def test_a_windows_key_is_held_while_it_is_down_and_does_not_stick_after_win_v(world):
    game = world()
    game("label('SuperLeft'); desktop.key(0x5B, 0x15B, True)")
    game("None")
    assert game("held()") == ["SuperLeft"]
    game("desktop.key(0x5B, 0x15B, False)")
    game("desktop.post_key_down(win, 0x5B, 0x15B)")
    game.until("hero.ticked['It'] == 2 and not held()")


def test_the_input_method_is_on_only_while_something_wants_text(world):
    game, is_on = world(), "desktop.has_input_method(win)"
    game("add_widgets()")
    assert not game(is_on)
    assert game.click(50, 120)(is_on)
    assert not game.click(400, 300)(is_on)
    for begin, end in [
        ("win.push_handlers(on_text=lambda text: None)", "win.pop_handlers()"),
        ("win.on_text = print", "del win.on_text"),
        ("win.show_view(type('Chat', (arcade.View,), {'on_text': lambda self, text: None})())", "win.show_view(view)"),
    ]:
        game(begin)
        assert game(is_on), begin
        game(end)
        assert not game(is_on), end


def test_going_fullscreen_keeps_what_is_held_and_sticks_nothing(world):
    game = world(desktop=True).send("keydown w keydown Shift_L mousedown 1")
    game("desktop.post_key_down(win, ord('D'), 0x20)")
    assert game("held()") == ["KeyD", "KeyW", "ShiftLeft"]
    game("win.set_fullscreen(True)")
    game.until("'KeyD' not in held()")
    assert game(PLAYING) == ((0, 1), True, True)
    assert game("hero.ticked['Sprint'], hero.ticked['Fire']") == (1, 1)
    game.send("keyup w keyup Shift_L mouseup 1").until(f"({PLAYING}) == ((0, 0), False, False)")
    game.send("keydown w")("win.set_fullscreen(False); win.minimize()")
    game.until("not held()")  # the player really has gone


def test_labels_follow_the_layout_and_a_dead_key_shows_its_sign(world):
    game = world(layout="de")  # Wine finds only the keys that type ASCII
    assert game("[label(key) for key in ('KeyY', 'Slash', 'BracketRight', 'Backquote', 'Digit1')]") == list("Z-+^1")


def test_a_second_button_released_outside_the_window_is_up(world):
    game, buttons = world(), "[hero.input.key(f'mouse:{each}') for each in ('left', 'right', 'back')]"
    assert game.send("mousedown 1 mousedown 3 mousedown 8 mousemove 1390 890")(buttons) == [True, True, True]
    assert game.send("mouseup 1")(buttons) == [False, True, True]
    assert game.send("mouseup 3 mouseup 8")(buttons) == [False, False, False]


def test_on_a_display_at_150_percent_the_wheel_moves_no_pointer_and_travel_is_even(world):
    game = world(dpi=144)
    assert game("win.scale, tuple(view.pointer_position())") == (1.5, (100, 300))
    assert game.send("click 4")("tuple(view.pointer_position())") == (100, 300)

    def travel(commands):
        game("hero.looked = 0")
        return round(game.send(commands)("hero.looked"), 2)

    plain, held = "mousemove_relative 30 0", "mousedown 3 mousemove_relative 30 0 mouseup 3"
    assert (travel(plain), travel(held)) == (20, 20)
    game("hero.looked = 0; win.set_mouse_position(400, 300)")
    assert game.send(plain)("round(hero.looked, 2)") == 20
    game("win.set_exclusive_mouse(True)")
    game.send("mousemove_relative 0 -1")
    assert (travel(plain), travel(held)) == (30, 30)
    game("hero.looked = 0; win.set_exclusive_mouse(False)")
    assert game.send(plain)("round(hero.looked, 2)") == 20
    game("hero.looked = 0; win.set_fullscreen(True)")
    game.focus().send("mousemove_relative 0 -1")
    assert game.send(plain)("round(hero.looked, 2)") == 20


@pytest.mark.on("linux", "windows")
def test_the_wheel_tilts_sideways(start, system):
    game = start("world.py", 60).click(100, 100)
    game("""
from floptle_arcade import Analog, Axis1
view.input_system.map = InputMap(axes1=[Axis1("Pan", [Analog("Mouse:ScrollX")])]).with_defaults(InputMap.starter())
panned = []
hero.open_things = lambda: panned.append(hero.input.axis1("Pan"))
""")
    for notches in (1, 1, -1):
        if system == "windows":  # Wine makes side buttons of X11's sideways wheel
            game(f"from wine import desktop; desktop.tilt_wheel({notches})")
        else:
            game.send(f"click {7 if notches > 0 else 6}")
    assert game("[each for each in panned if each]") == [1, 1, -1]
