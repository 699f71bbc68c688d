"""The controls screen with real keys, a real mouse and real text."""

import pytest
from template import texts


def test_sprint_is_made_a_toggle_with_real_keys_and_still_is_after_a_restart(start):
    game = start("world.py", 60).keys("Escape", "Down", "Return")
    game("table = win.current_view.children[0]")
    while game("table._page().rows[table._focus[0]][0].label") != "Sprint":
        game.keys("Down")
    game.keys("Left", "Return", "Return", "Down", "Return")  # More; Hold, toggle or turbo; Toggle
    assert game("table._page().rows[table._focus[0]][0].label") == "Sprint (Toggle)"
    game.close()
    game = start("world.py", 60)
    assert game("[binding.press.value for binding in view.input_system.bindings('Sprint')]") == ["Toggle"] * 2
    assert [game.keys("Shift_L")("hero.input.pressed('Sprint')") for _ in range(2)] == [True, False]


@pytest.mark.long
def test_in_a_longer_language_no_english_is_left_and_everything_fits_and_a_new_layout_shows(start):
    game = start("controls.py", layout="us")
    game("screen.close(); from proofreader import Proofreader; reader = Proofreader(system); view.add_child(screen); 0")
    game("system.profiles.use('Profile 2')")
    game("system.set_press('LookEnable', 'Toggle'); system.set_binding('Crouch', 1, Binding('Pad:LeftZ+Pad:DPadUp'))")
    game("system.clear_binding('Pause', 0)")
    for size in ((1280, 720), (800, 600)):
        game(f"win.set_size(*{size})")
        game.until(f"win.size == {size}")
        assert game(WALK) == []
        game("choose('Space', 'Jump')")
        game.keys("e")("reader.read('a conflict'); choose('Cancel')")
        game("screen.close(); screen.player_number = 2; view.add_child(screen); reader.read('a personal screen')")
        game("screen.close(); from floptle_arcade import *; lobby = view.add_child(Lobby()); reader.read('a lobby')")
        game(
            "raw = system.raw; raw.connect_pad('pad'); tap = lambda: [f(PadButton.SOUTH, 'pad') for f in (raw.press, raw.release)]"
        )
        for step in (
            "tap()",
            "tap()",
            "raw.disconnect_pad('pad')",
            "raw.connect_pad('pad')",
            "tap()",
            "tap()",
            "raw.disconnect_pad('pad')",
        ):
            game(step)
            game("view.paused and reader.read('a lobby, then a pad that dropped out')")
        assert game("view.paused, lobby.is_open") == (True, False)
        game.keys("Return")("system.start_joining(); system.stop_joining()")
        game("box = view.add_child(DialogueBox(['1', '2'])); reader.read('dialogue'); view.remove_child(box)")
        game(
            "menu = view.add_child(Menu('1', [MenuToggle('2'), MenuToggle('3', True)])); reader.read('menu'); menu.close()"
        )
        game("screen = view.add_child(ControlsScreen())")
    assert game("reader.faults") == []
    assert set(game("list(reader.asked)")) - texts().keys() == {"Reload", "Use"}
    faults = game("menu = view.add_child(Menu('', ['No' * 90])); reader.read('bad'); menu.close(); str(reader.faults)")
    assert "is English" in faults and "is cut short" in faults

    assert "W" in game("system.translate = str; reader.texts()")
    game.screen.run("setxkbmap", "fr")
    assert {"W", "Z"} & set(game("reader.texts()")) == {"Z"}

    x, y = game("choose('Space', 'Jump'); tuple(top().cancel_button.center)")
    assert game.click(x, y)("system.rebinding, view.input.hint('Jump')") == (False, "Space")


WALK = r"""
def visit(*steps):
    for step in steps:
        choose(*step)
        for _ in scrolled() if hasattr(top(), "_page") else [0]:
            reader.read(step)
    system.cancel_rebind()
    screen.close()
    view.add_child(screen)

visit(["Player 1"], ["Settings"], ["Automatic"])
visit(["Profile: Profile 2"])
visit(["Reset all"])
visit(["More", "Look"], ["Sensitivity and feel"])
visit(["More", "Fly"], ["Sensitivity and feel"])
visit(["More", "Sprint"], ["Hold, toggle or turbo"])
visit(["More", "Sprint"], ["Add a pad combination"])
visit(["More", "Confirm"], ["Clear A"])
visit(["Right Click", "Look Enable (Toggle)"])
visit(["-", "Pause"])
visit(["A", "Jump"])
visit(["Left Stick", "Move"])
visit(["More", "Navigate"], ["Clear Up"], ["More", "Navigate"], ["Clear W"])
system.reset_bindings("Navigate")
reader.faults
"""
