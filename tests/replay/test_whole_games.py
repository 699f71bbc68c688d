"""Playtests of whole games in a hidden window: launched, taken over, mashed and replayed."""

import datetime
import gzip
import pickle
import random
import subprocess
import sys
import textwrap
import time

import arcade
import pytest

from floptle_arcade import GameplayNode, GameplayView, InputMap, InputNode, Menu
from floptle_arcade.testing import Playtest

pytestmark = pytest.mark.usefixtures("display", "own_folder")

EXAMPLES = """asteroid_smasher tetris slime_invaders timer view_instructions_and_game_over view_pause_screen sections_demo_2
    sprite_bullets_aimed sprite_move_scrolling_shake full_screen_example array_backed_grid_buffered particle_fireworks
    gui.1_layouts""".split()  # noqa: SIM905

PLAIN = """
    import datetime, os, random, sys, time
    import arcade
    log = []

    class Game(arcade.Window):
        def on_draw(self):
            self.clear((len(log) % 256, 0, 200))

    {}
    window = Game(160, 120, antialiasing=False)
    try:
        arcade.run()
    finally:
        log.append("ended")
"""
ADVENTURE = """
    import os
    import arcade
    from floptle_arcade import *

    class Hero(GameplayNode, arcade.SpriteSolidColor):
        jumps = 0

        def on_fixed_update(self, delta_time):
            self.jumps += self.input.just_pressed("Jump")
            self.center_x += self.input.axis2("Move").x + ("LIMP" in os.environ and self.jumps)
            if self.input.just_pressed("Interact"):
                self.add_child(Menu("Sign", [name]))

    def start():
        level = GameplayView()
        level.add_child(hero)
        window.show_view(level)

    window, hero, name = arcade.Window(320, 200, antialiasing=False), Hero(8, 8), MenuText("Name")
    title = MenuView(InputMap.starter(), game="Adventure")
    title.add_child(Menu("Title", [("Play", start)], closable=False))
    window.run(title)
"""


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    from floptle_arcade.testing.whole_game import _open

    for game in _open.copy():
        game.close()


def write(text, path="game.py"):
    from pathlib import Path

    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(textwrap.dedent(text))
    return path


def plain(*lines):
    """A game with no node and no map, whose window has these methods too."""
    return write(textwrap.dedent(PLAIN).format(textwrap.indent("\n".join(lines), "    ")))


def main():
    return sys.modules["__main__"]


def saved(game, path="a.rec"):
    game.close()
    game.system.save_recording(path)
    return path


def test_a_plain_games_handlers_hear_keys_text_and_the_mouse_as_from_a_player():
    names = ["key_press", "key_release", "text", "mouse_press", "mouse_drag", "mouse_scroll", "deactivate", "activate"]
    script = plain(*(f"def on_{name}(self, *given): log.append(({name!r}, *given))" for name in names))
    with Playtest.launch(script) as game:
        log, (a, shift, control) = main().log, (97, arcade.key.MOD_SHIFT, arcade.key.MOD_CTRL)
        game.type("Aé").tap("Control+KeyA").point_at(5, 6).press("Mouse:Right").move_mouse(2, 0).scroll(1).lose_focus()
        assert [each for each in log if arcade.key.LCTRL not in each] == [
            ("key_press", a, shift), ("text", "A"), ("key_release", a, shift), ("text", "é"), ("key_press", a, control),
            ("key_release", a, control), ("mouse_press", 5, 6, 4, 0), ("mouse_drag", 7, 6, 2, 0, 4, 0),
            ("mouse_scroll", 7, 6, 0, 1), ("deactivate",),
        ]  # fmt: skip
        game.run(frames=1).tap("Mouse:Left").run(frames=1)
        assert log[-2:] == [("activate",), ("mouse_press", 7, 6, 1, 0)]
        assert game.screenshot().getpixel((9, 9)) == (len(log), 0, 200)


def test_the_script_waits_in_run_until_the_playtest_closes_and_the_process_is_then_as_it_was():
    write("lives = [3]", "pkg/rules.py")
    write("import os, sys, arcade\nfrom . import rules\nrules.lives.append(sys.argv[1:])\nos.chdir('pkg')\ntry:\n arcade.Window(64, 64).run()\nfinally:\n rules.lives.clear()", "pkg/__main__.py")  # fmt: skip

    def state():
        return (
            main(),
            sys.argv,
            sys.path.copy(),
            random.getstate(),
            time.time,
            arcade.run,
            vars(datetime.datetime)["now"],
        )

    before = state()
    for level in ("easy", "hard"):
        with Playtest.launch("-m", "pkg", "--level", level) as game:
            lives = main().rules.lives
            assert game.run(frames=2) and lives == [3, ["--level", level]]
        assert lives == [] and game.window.closed and state() == before
    with pytest.raises(RuntimeError, match="is closed"):
        game.run(1)


@pytest.mark.parametrize("fps", [7, 60, 144])
def test_every_clock_is_made_up_and_ticks_are_counted_exactly(fps):
    script = plain(
        "began, slept = (time.time(), time.perf_counter(), datetime.datetime.now()), time.sleep(60)",
        "arcade.schedule(lambda dt: log.append('second'), 0.85)",
        "def since(self): return time.time() - self.began[0], time.perf_counter() - self.began[1], (datetime.datetime.now() - self.began[2]).total_seconds()",
    )
    with Playtest.launch(script, fps=fps) as game:
        assert game.run(ticks=15).ticks == 15 and game.run(ticks=165).ticks == 180
        assert game.window.since() == pytest.approx([63] * 3, abs=0.01) and main().log == ["second"] * 3
        assert game.window.began[2].year == 2026 and pickle.loads(pickle.dumps(game.window.began)) == game.window.began
        assert datetime.datetime.now().timestamp() == pytest.approx(time.time_ns() / 1e9, abs=5)
        assert abs(time.time() - game.window.began[0]) > 1000  # the test's own clock is the real one


def test_views_menus_and_pads_work_and_nobodys_saved_controls_are_touched(tmp_path):
    with Playtest.launch(write(ADVENTURE)) as game:
        game.system.set_press("Sprint", "Toggle")
        game.tap("Space", "Space").run(0.2).tilt("Pad:LeftStickX", 1).run(ticks=10).tap("KeyE").run(0.1)
        game.tap("Enter").type("Ada e\n").run(0.2)
        assert (type(game.view), main().hero.jumps, main().name.value) == (GameplayView, 1, "Ada e")
        assert 10 <= main().hero.center_x <= 11 and not (tmp_path / "config").exists()


@pytest.mark.parametrize("way", ["self.close()", "arcade.exit()", "sys.exit()", "self.on_close()"])
def test_a_game_that_quits_stops_and_keeps_its_picture_and_its_replay_quits_too(way):
    script = plain(f"def on_key_press(self, *_): {way}")
    game = Playtest.launch(script).run(frames=3).tap("Escape").run(1)
    assert (game.has_quit, game.frames, game.screenshot().getpixel((0, 0))) == (True, 3, (0, 0, 200))
    assert Playtest.replay(saved(game), launch=script).run().has_quit


def test_a_window_of_the_tests_own_is_taken_over_and_given_back():
    class Walker(GameplayNode):
        steps = 0

        def on_fixed_update(self, delta_time):
            self.steps += self.input.pressed("Jump")

    def scene():
        window.show_view(GameplayView(InputMap.starter()))
        arcade.schedule_once(lambda dt: rung.append(1), 0.2)
        return window.current_view.add_child(Walker())

    window, rung = arcade.Window(160, 120), []
    walker = scene()
    with Playtest(window=window) as game:
        game.press("Space").run(ticks=20).release("Space").add(Menu("Paused", ["Resume"])).close()
        game.system.save_recording("a.rec")
    again = scene()
    with Playtest.replay("a.rec", window=window) as game:
        game.run()
    assert (walker.steps, again.steps, rung, window.closed) == (20, 20, [1, 1], False)
    window.close()


def test_the_masher_finds_a_crash_in_a_plain_game_and_the_replay_has_it_at_the_same_tick():
    script = plain("def on_key_press(self, key, _):", "    log.append((key, random.random(), time.time()))", "    assert len(log) < 20")  # fmt: skip
    with Playtest.launch(script) as game, pytest.raises(AssertionError):
        log = main().log
        game.mash(60, skip=["Space"])
    with Playtest.replay("mash.rec", launch=script) as again, pytest.raises(AssertionError, match=r"^$"):
        second = main().log
        again.run()
    assert (again.ticks, second) == (game.ticks, log) and 32 not in [each[0] for each in log]


def test_a_playtest_goes_on_after_a_replay_and_its_recording_has_both_parts():
    script = plain("arcade.schedule(lambda dt: log.append(dt), 0.1)", "def on_key_press(self, key, _): log.append((key, time.time()))")  # fmt: skip
    first = saved(Playtest.launch(script).run(0.25).tap("KeyA").run(0.25))
    game = Playtest.replay(first, launch=script).run().tap("KeyB").run(0.5).tap("KeyC")
    log = main().log
    again = Playtest.replay(saved(game, "b.rec"), launch=script).run()
    assert [*main().log, "ended"] == log and again.ticks == game.ticks == 60 and len(log) > 10
    times = [each[1] for each in log if isinstance(each, tuple)]
    assert [times[1] - times[0], times[2] - times[1]] == pytest.approx([0.25, 0.5], abs=0.002)


def test_a_replay_names_the_first_tick_that_differs_unless_it_is_not_to_check(monkeypatch):
    script = write(ADVENTURE)
    recording = saved(Playtest.launch(script).tap("Space").run(ticks=10).tap("Space").run(ticks=10))
    assert Playtest.replay(recording, launch=script).run().ticks == 20
    monkeypatch.setenv("LIMP", "1")
    with pytest.raises(AssertionError, match="at tick 11, where the position of a node"):
        Playtest.replay(recording, launch=script).run()
    assert Playtest.replay(recording, launch=script, check=False).run().ticks == 20


@pytest.mark.parametrize(("slip", "says"), [
    ("random.random()", "at tick 5, where the state of `random`"),
    ("self.show_view(type('Over', (arcade.View,), {})())", "at tick 5, where the View"),
    ("self.coins[0].center_x += 1", "size of a sprite"),
    ("self.coins[0].angle += 1", "size of a sprite"),
    ("log[0] += 1", "a number that"),
    ("sys.exit()", "the game has quit"),
    ("self.score += 1", "a number that"),
    ("arcade.exit()", "the game has quit"),
])  # fmt: skip
def test_a_plain_game_that_drifts_is_found_out(monkeypatch, slip, says):
    script = plain(
        "def on_update(self, dt):",
        "    if not log: self.score, self.coins = 0, arcade.SpriteList(); self.coins.append(arcade.Sprite())",
        "    log.append(dt)",
        f"    if len(log) == 5 and 'SLIP' in os.environ: {slip}",
    )
    recording = saved(Playtest.launch(script).run(frames=9))
    monkeypatch.setenv("SLIP", "1")
    with pytest.raises(AssertionError, match=says):
        Playtest.replay(recording, launch=script).run()


def test_a_new_constant_in_the_game_is_no_drift():
    recording = saved(Playtest.launch(plain("def on_update(self, dt): log.append(dt)")).run(frames=30))
    mended = plain("def on_update(self, dt): log.append(dt)", "global LIVES; LIVES = 3")
    assert Playtest.replay(recording, launch=mended).run().frames == 30


def test_the_first_hit_in_a_spatial_hash_is_the_same_in_every_run_and_a_wait_for_the_clock_ends():
    script = plain(
        "arcade.enable_timings()",
        "def on_update(self, dt):",
        "    walls, end = arcade.SpriteList(use_spatial_hash=True), time.time() + 30",
        "    walls.extend([arcade.SpriteSolidColor(50, 50, x, 0) for x in range(20)])",
        "    log.append([each.center_x for each in arcade.check_for_collision_with_list(walls[9], walls)])",
        "    while time.time() < end: pass",
    )
    game, log = Playtest.launch(script).run(frames=1), main().log
    Playtest.replay(saved(game), launch=script).run()
    assert main().log[0] == log[0] == [x for x in range(20) if x != 9]


def test_a_gui_widget_of_the_games_own_that_reads_text_is_a_field_too():
    write("""
        import arcade
        from arcade import gui

        class Field(gui.UIWidget):
            def on_event(self, event):
                return isinstance(event, gui.UITextInputEvent)

        window, view = arcade.Window(64, 64), gui.UIView()
        view.add_widget(Field())
        window.run(view)
    """)
    text = recorded_privately(lambda game: game.type("zq").run(frames=2))
    assert '"*"' in text and not any(each in text for each in ('"z"', '"KeyZ",true', '",122,0]'))


def test_with_no_window_a_recording_that_changed_view_names_launch():
    test = Playtest.replay(saved(Playtest.launch(write(ADVENTURE)).run(0.1).tap("Space").run(0.1)))
    test.add(InputNode())
    with pytest.raises(ValueError, match=r"changes View.*launch="):
        test.run()


@pytest.mark.parametrize(("make", "error", "says"), [
    (lambda: Playtest.launch("gmae.py"), FileNotFoundError, "no game at .*gmae.py"),
    (lambda: Playtest.launch("-m", "no_such_game"), RuntimeError, "No module named no_such_game"),
    (lambda: Playtest.launch(write("x = 1")), RuntimeError, "without calling arcade.run"),
    (lambda: Playtest.launch(write("import arcade; arcade.Window(64, 64); 1 / 0")), ZeroDivisionError, ""),
    (lambda: Playtest.launch("game.py", 3), TypeError, "started with text"),
    (lambda: Playtest("game.py"), TypeError, "Playtest.launch"),
    (lambda: Playtest().view.window, AttributeError, "Playtest.launch"),
    (lambda: Playtest().screenshot(), RuntimeError, "Playtest.launch"),
])  # fmt: skip
def test_a_slip_is_named_and_leaves_nothing_open(make, error, says):
    import pyglet

    before = set(pyglet.app.windows), main(), time.time
    with pytest.raises(error, match=says or None):
        make()
    assert (set(pyglet.app.windows), main(), time.time) == before


def test_the_fixture_leaves_a_picture_and_a_recording_of_a_failed_test_alone(tmp_path):
    script = plain("def on_key_press(self, key, _): log.append(key)")
    write("""
        import pyglet

        def test_fails(playtest):
            with playtest.launch("game.py") as game:
                game.tap("KeyA").run(frames=2)
            assert False

        def test_passes(playtest):
            playtest.launch("game.py").run(frames=1)

        def test_after():
            assert not pyglet.app.windows
    """, "test_it.py")  # fmt: skip
    said = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True).stdout
    left = sorted(path.name for path in tmp_path.glob("playtest-failures/test*"))
    assert "1 failed, 2 passed" in said and left == ["test_it-test_fails.png", "test_it-test_fails.rec"], said
    assert left[0] in said and Playtest.replay(f"playtest-failures/{left[1]}", launch=script).run()
    assert main().log == [97]


def recorded_privately(play):
    """As a shipped game is. A Playtest's own recording keeps its text, which the test has anyway."""
    from floptle_arcade.replay.privacy import Privacy

    with Playtest.launch("game.py") as game:
        recorder = game._game._recorder
        recorder._privacy = Privacy(recorder.hook)
        play(game)
    return gzip.decompress(open(saved(game), "rb").read()).decode()


@pytest.mark.parametrize("fps", [1, 60])
def test_what_a_pad_spells_on_the_screen_is_left_out_and_the_game_goes_on_alike(fps, caplog):
    def play(game):
        for control in "South West South DPadRight South DPadDown South Start East South".split():  # noqa: SIM905
            game.tap(f"Pad:{control}").run(frames=4 * (fps > 1 or control == "West"))
        game.run(frames=30)
        seen.append((main().name.value, main().hero.jumps))

    write(ADVENTURE)
    seen = []
    text = recorded_privately(play)
    Playtest.replay("a.rec", launch="game.py").run()
    assert seen == [("ws", 1)] and (main().name.value, main().hero.jumps) == ("**", 1)
    assert '"pad 1","DPad' not in text and '"pad 1","West' in text and "leaves it out" in caplog.text


@pytest.mark.long
@pytest.mark.parametrize("name", EXAMPLES)
def test_arcades_own_examples_replay_to_an_equal_picture(name):
    command = ["-m", f"arcade.examples.{name}"]
    with Playtest.launch(*command, fps=20) as game:
        first = game.screenshot()
        last = game.tap("Mouse:Left", "KeyF").mash(3, seed=1).screenshot()
    with Playtest.replay(saved(game), launch=command) as again:
        assert again.run().screenshot() == last != first and again.ticks == game.ticks >= 179


@pytest.mark.long
@pytest.mark.parametrize("demo", ["platformer", "dialogue", "coop", "fighter", "starter"])
def test_the_masher_plays_each_demo_and_the_replay_ends_on_an_equal_picture(demo):
    command = ["-m", "floptle_arcade", "demo", demo]
    with Playtest.launch(*command, fps=10) as game:
        if demo == "fighter":  # past Play online, which a replay cannot follow
            game.tap("Space").run(frames=2)
        last = game.mash(10, seed=2, skip=["Cancel", "Pause"] * (demo == "fighter")).screenshot()
    with Playtest.replay(saved(game), launch=command) as again:
        assert again.run().screenshot() == last and again.ticks == game.ticks


def test_a_masher_that_quits_the_game_says_so(display, tmp_path):
    (tmp_path / "game.py").write_text(
        "import arcade\nfrom floptle_arcade import *\nwindow = arcade.Window(320, 240)\n"
        "view = MenuView(InputMap.starter())\nview.add_child(Menu('Title', [('Quit', arcade.exit)], closable=False))\n"
        "window.run(view)\n"
    )
    code = "from floptle_arcade.testing import Playtest; Playtest.launch('game.py').mash(30)"
    said = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True).stderr
    assert "The game quit, so the masher stopped" in said
