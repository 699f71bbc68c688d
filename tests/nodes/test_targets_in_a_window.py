import subprocess
import sys

TITLE = """
import arcade
from floptle_arcade import InputMap, InputView
class Title(InputView):
    def _process(self, delta): ...
arcade.Window().run(Title(InputMap.starter()))
"""


def test_a_villager_offers_to_talk_only_to_a_hero_who_is_near_and_free(start):
    game = start("command.py", "demo", "dialogue").keys("Return")
    game("view = win.current_view; villagers = [each for each in view.children if hasattr(each, 'targeters')]")
    prompts, talking = "[each.prompt.visible for each in villagers]", "'dialogue' in view.input_system.contexts"
    assert game(prompts) == [False, True, False, False]
    assert game.keys("e")(f"{prompts}, {talking}") == ([False] * 4, True)
    assert game.keys("Tab")(f"{prompts}, {talking}") == ([False, True, False, False], False)
    game.send("keydown s").until(f"not any({prompts})")
    assert not game.send("keyup s").keys("e")(talking) and game.log == ""


def test_a_view_with_a_godot_spelling_says_so_once(start, tmp_path):
    (tmp_path / "title.py").write_text(TITLE)
    assert start(tmp_path / "title.py").log.count("Rename _process to on_update(self, delta_time)") == 1


def test_the_game_of_a_minimal_init_plays_and_shows_its_controls(start, tmp_path):
    subprocess.run([sys.executable, "-m", "floptle_arcade", "init", "--minimal", "new"], cwd=tmp_path, check=True)
    game = start(tmp_path / "new" / "main.py").send("keydown d")
    assert game("win.current_view.children[0].center_x") > 640
    assert game.send("keyup d").keys("Escape", "Down", "Return")("type(win.current_view).__name__") == "ControlsView"
    assert game("win.draw(0)") is None and game.log == ""
