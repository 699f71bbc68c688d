import re
import subprocess
import sys

import pytest
from words import code_of, examples

from floptle_arcade import InputMap

STACK = "[each.name for each in win.current_view.input_system.contexts]"
SHOWING = "type(win.current_view).__name__"


@pytest.mark.parametrize("code", examples(windowed=True))
def test_an_example_with_a_window_runs_and_takes_input(start, tmp_path, code):
    InputMap.starter().save(tmp_path / "input.ron")
    (tmp_path / "example.py").write_text(code, encoding="utf-8")
    game = start(tmp_path / "example.py").send("key d keydown d key space").click(300, 300)
    game("win.draw(0); from floptle_arcade import attach, get_root")
    if "get_root().add_child" in code:  # it has no map until its menu opens
        assert game.send("key Escape")("get_root().children[0].is_open")
    else:
        assert game("attach(win).player(1).key('d')")
    assert game.log == ""


def test_the_readmes_hero_moves_and_jumps(start, tmp_path):
    (tmp_path / "readme.py").write_text(code_of("README.md")[0], encoding="utf-8")
    game = start(tmp_path / "readme.py").send("keydown d key space")
    assert game("view.children[0].center_x > 640, view.children[0].angle") == (True, 45)


def test_the_game_that_init_writes_plays(start, tmp_path):
    subprocess.run([sys.executable, "-m", "floptle_arcade", "init", "new"], cwd=tmp_path, check=True)
    game = start(tmp_path / "new" / "main.py").send("keydown d")
    assert game("win.current_view.children[0].center_x") > 640
    assert game.keys("Escape", "Down", "Return")(SHOWING) == "ControlsView"


def test_the_platformers_hero_runs_and_jumps(start):
    game = start("command.py", "demo")
    game.until("win.current_view.hero.on_ground")
    game(
        "hero = win.current_view.hero; floor = hero.center_y; heights = []; win.push_handlers(on_fixed_update=lambda dt: heights.append(hero.center_y))"
    )
    game.send("keydown d keydown space").until("max(heights) > floor + 150 and hero.center_x > 260")
    assert game.send("keyup d keyup space").keys("Escape", "Down", "Return")(SHOWING) == "ControlsView"


def test_the_dialogue_demo_takes_a_name_talks_pauses_and_quits(start):
    game = start("command.py", "demo", "dialogue").keys("Down", "Return", "BackSpace", "e", "Return", "Up", "Return")
    game("from floptle_arcade import DialogueBox; village = win.current_view")
    assert game.keys("e")("village.find_child(DialogueBox).line.text").startswith("Robie! Slimes")
    assert game.keys("Escape")(STACK) == ["menu", "pausing", "dialogue", "gameplay"]
    game.keys("Escape", "Tab")
    assert game(f"{STACK}, village.progress.gold") == (["pausing", "gameplay"], 6)
    game.send("keydown d").until("village.progress.gold > 6")
    assert game.send("keyup d").keys("Escape", "Up", "Return")(SHOWING) == "Title" and game.log == ""


@pytest.mark.long
def test_each_scene_of_the_starter_demo_plays(start):
    game = start("command.py", "demo", "starter")
    for downs, scene in enumerate(["SwordScene", "TankScene", "LedgeScene", "CameraScene"]):
        game.keys(*["Down"] * downs, "Return")
        game("camera = win.current_view.world_camera; before = camera.position")
        game.send("keydown w keydown d key f").until("camera.position.distance(before) > 30")
        game.send("keyup w keyup d")
        if scene == "TankScene":
            assert game.keys("Shift_L")("win._mouse_exclusive")
        assert game.keys("Escape")(f"{SHOWING}, win._mouse_exclusive") == (scene, False)
        game.keys("Down", "Down", "Return")


def throw_fireball(game, player, down, forward, punch):
    body = f"win.current_view.fight.arena.bout.bodies[{player - 1}]"
    game.until("all(each.doing == 'stand' and not each.fireball for each in win.current_view.fight.arena.bout.bodies)")
    game.until(f"win.current_view.input.player({player}).dir_held_ticks(5) > 20")  # or an old 6 makes it an uppercut
    game(f"{body}.trail = (); arcade.clock.GLOBAL_CLOCK.set_tick_speed(0.2)")  # a busy machine types slowly
    for step in (f"keydown {down}", f"keydown {forward}", f"keyup {down} key {punch}", f"keyup {forward}"):
        game.send(step)
    return "fireball" in game(f"arcade.clock.GLOBAL_CLOCK.set_tick_speed(1); {body}.trail")


@pytest.mark.long
def test_both_fighters_throw_a_fireball_before_and_after_swapping_sides(start):
    game = start("command.py", "demo", "fighter").keys("space", "space", "Return", "space", "Return", "space")
    # Software rendering is slow, and a motion has a third of a second.
    game("win.set_draw_rate(1000); bout = win.current_view.fight.arena.bout")
    game.until("bout.phase == 'fight'")
    assert throw_fireball(game, 1, "s", "d", "f") and throw_fireball(game, 2, "Down", "Left", "k")
    game.send("keydown d").until("bout.bodies[1].x - bout.bodies[0].x < 100")
    game.send("keydown w").send("keyup w").until("bout.bodies[0].facing == -1")
    game.send("keyup d")
    assert throw_fireball(game, 1, "s", "a", "f") and throw_fireball(game, 2, "Down", "Right", "k")


@pytest.mark.long
def test_the_benchmark_prints_every_case(start):
    report = start("world.py", 30).screen.run(sys.executable, "-m", "floptle_arcade", "bench", "--quick")
    assert len(re.findall(r"met|MISSED", report)) == 30 and "memory gained" in report


def test_the_coop_demo_goes_from_its_options_to_two_players_who_each_have_their_own_half(start):
    game = start("command.py", "demo", "coop").keys("Down", "Down", "Return", "Return", "BackSpace", "e", "Return")
    assert game.keys("s", "d", "Escape", "e")(SHOWING) == "Gathering"
    assert game.keys("w", "Up", "e", "Return", "e")(SHOWING) == "SplitScreen"
    game(
        "view = win.current_view; hunt = view.hunt; one, two = hunt.hunters.values(); before = one.center_x, two.center_x"
    )
    assert game("view._settings.team, one.speed") == ("The Magpiee", 280)
    assert game.keys("Return")(STACK) == ["hud", "dialogue", "gameplay"]
    game.send("keydown a keydown Left").until("one.center_x < before[0] - 40")
    assert game.send("keyup a keyup Left")("two.center_x == before[1]")
    game("two.center_x = 0; gem = hunt.children[3]; one.position = gem.position")
    assert game.keys("BackSpace", "e")("hunt.gems_left, sum(one.bag.values())") == (11, 1)
    assert game.keys("Escape", "Down", "Return")(f"win.draw(0); {SHOWING}, view.paused") == ("SplitScreen", True)
    assert game.log == ""
