"""An options menu in a real window."""


def test_keys_work_the_options_and_the_controls_screen_and_the_game_does_not_start_again(start):
    game = start("options_menu.py").keys("Right", "Right", "Down", "Return", "Down", "Right")
    assert game("music.value, subtitles.value") == (0.6, True)
    game.until("win.size == (640, 360)")
    game.keys("Down", "Return", "Return", "i")
    assert game("view.input.label(view.input_system.bindings('Move')[0])").startswith("I")
    assert game.keys("Escape")("screen.is_open, menu.is_open") == (False, True)
    assert game.keys("Escape")("view.paused, view.setups") == (False, 1)


def test_the_mouse_drags_a_slider(start):
    game = start("options_menu.py")
    x, y = game("x, y = menu._Menu__panel.rows()[0]._track.center; round(x), round(win.height - y)")
    move = f"mousemove --window {game.window}"
    assert game.send(f"{move} {x} {y} mousedown 1 {move} 390 390")("music.value") == 1
    assert game.send(f"{move} 5 390 mouseup 1 {move} {x} {y}")("music.value") == 0
