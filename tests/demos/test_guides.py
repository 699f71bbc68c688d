"""The game that opens each guide does what the guide says. With PICTURES=1, this also takes the guides' pictures."""

import os
import subprocess
import sys

import pytest
from words import ROOT, code_of

from floptle_arcade.cli import main

PLAYER = """
import sys
from floptle_arcade import *
from floptle_arcade.testing import Playtest

game = Playtest.launch("game.py", fps=30)
script, view = sys.modules["__main__"], game.view


def choose(*keys):
    for key in keys:
        game.tap(key).run(frames=2)


def picture():
    if {path!r}:
        game.screenshot().convert("RGB").save({path!r}, optimize=True)
"""

PLAYS = {
    "tutorial": """
game.press("KeyA").run(1.5).release("KeyA")
choose("Escape")
picture()
choose("ArrowDown", "Enter")
assert view.find_child(ControlsScreen) and game.view is view
""",
    "actions": """
game.press("Space").run(1).release("Space").run(0.3).tap("Space").run(0.2).press("Space").run(0.6)
picture()
assert [round(shot.scale_x) for shot in view.find_children(script.Shot)] == [3, 1]
""",
    "nodes": """
game.press("KeyD").run(0.4).release("KeyD").run(0.6)
picture()
assert view.find_child(Prompt).visible
choose("KeyE")
assert not view.find_child(script.Crate)
script.hero.position = (150, 200)
game.tap("Mouse:Left").run(0.5)
assert len(script.slimes) == 4
""",
    "menus": """
game.tap("KeyE").run(1.5).tap("Space").run(1.5)
assert view.find_child(DialogueBox).shown_text.startswith("You have 15 gold")
game.tap("ArrowDown", "Space").run(1).tap("Space").run(0.2)
choose("Escape", "ArrowDown", "Enter", "ArrowLeft")
picture()
assert script.options.items[0].value == 75
""",
    "rebinding": """
game.run(1).tap("Space").run(0.1)
assert not script.hero.on_ground
choose("Escape", "ArrowDown", "Enter", "Enter", "KeyI")
picture()
assert game.system.bindings("Move")[0].parts["up"].value == "KeyI"
""",
    "mouse": """
game.point_at(550, 300).press("Mouse:Left").point_at(660, 430).run(0.1)
picture()
assert view.children[1].position == (660, 430) and not game.input.pressed("Fire")
""",
    "gamepads": """
choose("KeyW", "Pad:South", "Pad:South", "Space", "Space")
game.press("KeyA").tilt("Pad:LeftStickX", 1).run(1)
picture()
first, second = view.find_children(TopDownWalker)
assert first.center_x < 0 and second.center_x > 400 and view.player_area(2).left >= 640
""",
    "fighting": """
game.run(0.5).press("KeyS").run(0.07).press("KeyD").run(0.07).release("KeyS").tap("Space").run(0.1)
picture()
assert view.children[0].move == "Fireball!"
""",
    "testing": """
for _ in range(3):
    game.tap("Space").run(0.5)
picture()
assert view.shots == []
""",
    "online": """
choose("Enter", "ArrowDown", "Enter")
assert view.find_child(Match).address.startswith("127.0.0.1")
alone = Playtest(InputMap.starter(players=2))
match = alone.add(Match.sync_test(script.Arena))
alone.press("KeyD").run(1.5).release("KeyD").press("KeyW").run(0.8)
assert match.world.children[0].position != (640, 500)
""",
}


@pytest.mark.parametrize("guide", PLAYS)
def test_a_guides_game_plays(guide, display, tmp_path):
    is_tutorial = guide == "tutorial"
    (tmp_path / "game.py").write_text(code_of(f"docs/{guide}.md")[is_tutorial], encoding="utf-8")
    if is_tutorial:
        main(["init", "--minimal", str(tmp_path)])
    path = str(ROOT / "docs" / "images" / f"{guide}.png") if os.environ.get("PICTURES") else ""
    code = PLAYER.format(path=path) + PLAYS[guide]
    played = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert played.returncode == 0 and not played.stderr, played.stderr
