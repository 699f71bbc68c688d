import pytest

pytestmark = pytest.mark.on("linux", "windows")

W_PLACE, ONE, SHIFT = 25, 10, 50  # X key codes


@pytest.mark.parametrize("fps", [30, 144])
def test_forty_instant_taps_are_forty_in_each_domain(start, fps):
    game = start("world.py", fps).send("key --delay 0" + " space" * 40)
    assert game("hero.ticked['Jump'], hero.framed['Jump'], hero.input.pressed('Jump')") == (40, 40, False)


@pytest.mark.parametrize(("layout", "hint"), [
    ("fr", "Z Q S D"),
    pytest.param("ru", "\u0426 \u0424 \u042b \u0412", marks=pytest.mark.linux),  # Wine invents its scan codes
])  # fmt: skip
def test_the_key_in_ws_place_moves_forward_and_the_hint_shows_its_label(start, layout, hint):
    game = start("world.py", 60, layout=layout)
    assert game.send(f"keydown {W_PLACE}")("move(), hero.input.hint('Move')") == ((0, 1), hint)
    assert game.send(f"keyup {W_PLACE}")("move()") == (0, 0)


def test_shift_and_1_released_in_either_order_stick_nothing(start):
    game = start("world.py", 60)
    game(
        "from floptle_arcade import Action; view.input_system.map = InputMap([Action('One', ['Digit1'])]).with_defaults(InputMap.starter())"
    )
    for first, second in [(SHIFT, ONE), (ONE, SHIFT)] * 2:
        game.send(f"keydown {SHIFT} keydown {ONE} keyup {first} keyup {second}")
        assert game("hero.input.pressed('One'), hero.input.pressed('Sprint')") == (False, False)
    assert game("hero.ticked['One'], hero.framed['One']") == (4, 4)


def test_auto_repeat_presses_nothing(start):
    game = start("world.py", 60)
    game("typed = []; win.push_handlers(on_text=lambda text: typed.append(text))")
    game.send("keydown space").until("len(typed) > 4")
    assert game("hero.ticked['Jump'], hero.framed['Jump'], hero.input.pressed('Jump')") == (1, 1, True)


def test_a_key_released_while_unfocused_is_up_and_works_again(start):
    game = start("world.py", 60).send("keydown w keydown space").blur().send("keyup w keyup space").focus()
    assert game("move(), hero.input.pressed('Jump')") == ((0, 0), False)
    assert game.keys("space")("hero.ticked['Jump']") == 2


def test_a_key_held_as_focus_returns_is_no_press_but_one_pressed_at_once_is(start):
    game = start("world.py", 60)
    game("typed = []; win.push_handlers(on_text=lambda text: typed.append(text))")
    game.blur().send("keydown space").focus().until("len(typed) > 1")
    game.send("keyup space").blur().send(f"windowfocus {game.window} keydown c")
    assert game("hero.ticked['Jump'], hero.ticked['Crouch']") == (0, 1)


def test_mouse_buttons_travel_and_wheel(start):
    game = start("world.py", 60).click(100, 100)
    before = game("hero.looked")
    game.send("mousedown 3 mousemove_relative 30 0 mouseup 3 mousemove_relative 12 0")
    assert game("hero.looked") - before == pytest.approx(42, abs=0.01)
    assert game("hero.ticked['Fire'], hero.ticked['LookEnable']") == (1, 1)
    assert game("tuple(map(round, view.pointer_position()))") == pytest.approx((142, 100), abs=1)
    game("view.world_camera = arcade.Camera2D(position=(1000, 1000), zoom=2)")
    assert game("tuple(view.pointer_position())") == pytest.approx(
        (1000 + (142 - 240) / 2, 1000 + (100 - 200) / 2), abs=1
    )
    game(
        "zoomed = []; view.on_late_update = lambda dt: zoomed.append(view.input.axis1('Zoom')); view.process_priority = 1"
    )
    assert game.send("click --repeat 3 --delay 0 4")("sum(zoomed)") == 3


def test_a_button_released_outside_the_window_is_up(start):
    game = start("world.py", 60).click(100, 100).send("mousedown 1 mousemove 1390 890")
    assert game("hero.input.pressed('Fire')")
    assert not game.send("mouseup 1")("hero.input.pressed('Fire')")


def test_gui_widgets_go_first_and_nothing_sticks(start):
    game = start("world.py", 60)
    game("add_widgets()")
    game.click(50, 30).send("keydown d").click(50, 120)
    game.send("keyup d keydown w key space")
    assert game("hero.ticked['Fire'], hero.ticked['Jump'], move(), 'w' in view.field.text") == (0, 0, (0, 0), True)
    game.send("keyup w").click(400, 300).keys("space")
    assert game("hero.ticked['Fire'], hero.ticked['Jump'], move(), hero.input.pressed('Fire')") == (1, 1, (0, 0), False)


def test_a_stopped_clock_banks_no_presses(start):
    game = start("world.py", 60).click(100, 100)
    game("arcade.clock.GLOBAL_CLOCK.set_tick_speed(0); hero.looked = 0")
    game.keys("space", "space").send("mousemove_relative 50 0")
    game("arcade.clock.GLOBAL_CLOCK.set_tick_speed(1)")
    assert game("hero.ticked['Jump'], hero.framed['Jump'], hero.looked") == (0, 2, 0)
    assert game.keys("space")("hero.ticked['Jump']") == 1


@pytest.mark.parametrize("background", [False, True])
def test_losing_focus_releases_pads_unless_the_game_plays_in_the_background(start, background):
    game = start("world.py", 60)
    game(
        f"import floptle_arcade as fa; raw = fa.attach(win, background_pads={background}).raw; raw.connect_pad('a'); raw.press(fa.PadButton.SOUTH, 'a')"
    )
    assert game.blur()("hero.input.pressed('Jump')") is background
