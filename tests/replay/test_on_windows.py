"""A launched game, and the two commands, on the Windows Python."""

import textwrap

GAME = """
    import time
    import arcade

    class Game(arcade.Window):
        log = [*set("abcdefgh")]

        def on_key_press(self, key, modifiers):
            self.set_fullscreen(True)

        def on_update(self, delta_time):
            self.log.append((time.time(), time.strftime("%H:%M"), self.size))
            if len(self.log) == 30:
                arcade.exit()

        def on_draw(self):
            self.clear((len(self.log), 0, 200))

    Game(160, 120, antialiasing=False).run()
    print("END", Game.log)
"""
TEST = """
    from floptle_arcade.testing import Playtest

    with Playtest.launch("game.py") as game:
        picture = game.run(frames=2).tap("KeyF").run(frames=3).screenshot()
        game.system.save_recording("test.rec")
    with Playtest.replay("test.rec", launch="game.py") as again:
        print("SAME", again.run().screenshot() == picture, again.window.size, picture.getpixel((5, picture.height - 5)))
"""


def test_a_game_is_launched_recorded_and_replayed(wine, tmp_path):
    (tmp_path / "game.py").write_text(textwrap.dedent(GAME))
    (tmp_path / "test.py").write_text(textwrap.dedent(TEST))
    tested = wine.run("test.py", cwd=tmp_path)
    assert "SAME True (1920, 1080) (13, 0, 200)" in tested.stdout, tested
    played = wine.run("-m", "floptle_arcade", "record", "game.py", cwd=tmp_path)
    again = wine.run("-m", "floptle_arcade", "replay", "game.rec", "game.py", cwd=tmp_path)
    assert "END" in played.stdout and (again.stdout, again.returncode) == (played.stdout, 0), (played, again)
