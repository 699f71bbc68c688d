"""arcade's own examples get a pause menu and a controls screen in three added lines, under real keys and clicks."""

from pathlib import Path

import arcade
import pytest

IMPORT = "from floptle_arcade import ControlsScreen, Menu, get_root\n"
PAUSE = """\
    def on_key_press(self, key, modifiers):
        if key == arcade.key.ESCAPE: get_root().add_child(Menu("Paused", ["Resume", ("Controls", ControlsScreen())]))
"""
AS_A_WINDOW = {
    "class GameView(arcade.View)": "class GameView(arcade.Window)",
    "self.window.": "self.",
    "    window = arcade.Window(WINDOW_WIDTH, WINDOW_HEIGHT, WINDOW_TITLE)\n": "",
    "    window.show_view(game)\n": "",
}
MENU = "get_root().children[0]"


@pytest.mark.parametrize(("example", "changes", "world"), [
    ("view_instructions_and_game_over", {}, "game.time_taken, game.player_sprite.position"),
    ("sections_demo_1", {}, "[(each.box.position, each.hold_box) for each in game.section_manager.sections]"),
    ("sprite_bullets", AS_A_WINDOW, "[each.position for each in (game.player_sprite, *game.bullet_list)]"),
], ids=["Views", "Sections", "a Window class"])  # fmt: skip
def test_three_added_lines_give_a_pause_menu_and_a_controls_screen(start, tmp_path, example, changes, world):
    code = (Path(arcade.__file__).parent / "examples" / f"{example}.py").read_text(encoding="utf-8")
    for before, after in changes.items():
        code = code.replace(before, after)
    heading = next(
        line for line in code.splitlines(True) if line.startswith(("class ScreenPart", "class GameView"))
    )  # a Section keeps the keys from its View
    (tmp_path / "game.py").write_text(IMPORT + code.replace(heading, heading + PAUSE), encoding="utf-8")
    game = start(tmp_path / "game.py", pixels=True).click(30, 30).click(30, 30)  # past the two title screens
    game("game = win.current_view or win; colours = lambda: (win.draw(0), arcade.get_image().getcolors(1 << 24))[1]")
    if example == "sections_demo_1":
        game("box = game.section_manager.sections[0].box; box.center_y = 700; box.change_y = -0.5")
    world = f"repr(({world},))"

    game.send("keydown Escape sleep 0.9 keyup Escape")  # long enough to repeat
    stopped = game(world)
    assert game("len(get_root().children), win._mouse_visible") == (1, True)
    assert game("any(colour[:3] == __import__('floptle_arcade').Style().accent[:3] for _, colour in colours())")

    game.click(*game(f"tuple({MENU}._Menu__panel.layout()[1][1].center)"))
    assert game(f"{MENU}.children[0].is_open")
    game.keys("Return", "i", "Escape")
    assert game("str(get_root().input_system.bindings('Move')[0].parts['up'].value)") == "KeyI"
    assert game(world) == stopped

    game("presses = []; win.push_handlers(on_mouse_press=lambda *event: presses.append(event))")
    game.click(*game(f"tuple({MENU}._Menu__panel.layout()[1][0].center)"))
    assert game("get_root().children, presses") == ((), [])
    game.until(f"{world} != {stopped!r}") if example != "sprite_bullets" else game.click(99, 99)
    assert game(world) != stopped and game("win._mouse_visible") == (example == "sections_demo_1")
    assert game.keys("Escape", "Escape")("get_root().children") == ()
