"""An options screen with every kind of widget, under real keys, a real mouse, and a pad beneath pyglet."""

import os
import subprocess
import sys

import pytest

TOUR = [
    ("right right left", "volume"), ("down yes", "music"), ("down yes", "Normal"), ("down yes", "level"),
    ("yes up no", "level"), ("down yes", "name"), ("type yes", "name"), ("yes no", "name"),
    ("down down down down down down yes", "Map 6"), ("down", "reset"), ("yes", "Yes"), ("up up left", "Yes"),
    ("no", "reset"), ("yes yes", "reset"), ("right yes no", "back"),
]  # fmt: skip
LOG = ["Map 6", "Reset", "No", "Reset", "Yes", "Back", "cancel"]


def take_the_tour(game, do):
    assert game("view.at") == "volume"
    for moves, place in TOUR:
        for move in moves.split():
            do(move)
        assert game("view.at") == place, moves
    return game("view.outcome")


@pytest.mark.on("linux", "windows")
def test_by_keys_alone(start):
    game = start("options.py")
    keys = {"yes": ["Return"], "no": ["Escape"], "type": ["w", "a", "x", "BackSpace", "space", "d", "Left", "s"]}
    outcome = take_the_tour(game, lambda move: game.keys(*keys.get(move, [move.title()])))
    assert outcome == (60, True, "Hard", "wa sd", ["submit wa sd", *LOG], "back")
    assert game.log == ""


def test_real_tab_keys_go_both_ways_and_type_nothing(start):
    game = start("options.py")
    game.keys("Tab", "Tab", "Tab", "a", "Tab", "shift+Tab", "b", "shift+Tab")
    assert game("view.name.text, view.at") == ("ab", "level")


@pytest.mark.parametrize("window", ["Window", pytest.param("ControllerWindow", marks=pytest.mark.long)])
def test_by_pad_alone(start, window):
    game = start("options.py", window)
    game.until("view.input.pad")
    ways = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}

    def do(move):
        if move in ways:
            game(f"pad.dpad{ways[move]}; pad.dpad(0, 0)")
        elif move == "type":  # on the screen's keyboard: a letter, then round its edges to Done
            for each in ("yes", "down", "down", "down", "left"):
                do(each)
        else:
            game("[pad.button({!r}, down) for down in (True, False)]".format("South" if move == "yes" else "East"))

    assert take_the_tour(game, do) == (60, True, "Hard", "q", ["submit q", *LOG], "back")


@pytest.mark.on("linux", "windows")
def test_a_burst_in_one_slow_frame_types_and_clicks_in_order_and_space_opens_a_field_without_typing(start):
    game = start("options.py")
    x, y = game("win.draw(0); tuple(view.music.center)")
    game("import time; view.on_update = lambda dt: None; win.push_handlers(on_update=lambda dt: time.sleep(0.25))")
    game.send(
        "key --delay 1 Down Down Down space w a s d Return Up Return Up Return "
        f"mousemove --window {game.window} {round(x)} {round(480 - y)} click 1 key Return key Return"
    )
    game.until("view.input.last_device and view.at == 'music' and not win._floptle_hook.queue.stopped")
    assert game("view.outcome") == (50, True, "Easy", "wasd", ["submit wasd"], "music")


@pytest.mark.window
@pytest.mark.linux
def test_a_headless_run_runs_nodes_and_ticks():
    script = """
import arcade
from floptle_arcade import GameplayView, InputMap, InputNode, Key, Menu
seen = []
class Hero(InputNode):
    def on_fixed_update(self, delta_time):
        seen.extend(self.input.presses())
    def on_draw(self):
        if seen:
            seen.append("drawn")
class Game(GameplayView):
    frames = 0
    def on_update(self, delta_time):
        self.frames += 1
        self.input_system.raw.press(Key.SPACE)
        if "drawn" in seen or self.frames > 100_000:
            self.window.close()
window = arcade.Window(64, 64)
view = Game(InputMap.starter())
view.add_child(Hero())
arcade.run(view)
print(seen[0], seen.count("Jump"), seen[-1], view.frames == arcade.clock.GLOBAL_CLOCK.ticks)
"""
    variables = {name: value for name, value in os.environ.items() if name != "DISPLAY"} | {"ARCADE_HEADLESS": "1"}
    done = subprocess.run([sys.executable, "-c", script], env=variables, capture_output=True, text=True)
    assert done.stdout.split()[-4:] == ["Jump", "1", "drawn", "True"], done.stderr
