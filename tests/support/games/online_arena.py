"""The arena in a window: `online_arena.py` hosts three players, and `online_arena.py ADDRESS` joins."""

import sys
from pathlib import Path

import arcade

sys.path.insert(0, str(Path(__file__).parents[1]))

from arena import Arena, Pauser, arena_map

from floptle_arcade import FollowCamera, GameplayView, Match, Prompt


class Shown(Arena):
    def on_ready(self):
        super().on_ready()
        for hero in self.heroes:
            hero.add_child(Prompt("Jump", "Shoot"))
        self.add_child(FollowCamera(self.heroes[self.match.player - 1]))

    def on_fixed_update(self, delta_time):
        super().on_fixed_update(delta_time)
        if self.input.just_pressed("Crouch"):
            self.match.finish()


window = arcade.Window(320, 240)
view = GameplayView(arena_map())
view.add_child(Pauser())
options = {"code": "plum-otter", "timeout": 60}
if sys.argv[1:]:
    match = view.add_child(Match.join(Shown, sys.argv[1], **options))
else:
    match = view.add_child(Match.host(Shown, "127.0.0.1:0", players=3, **options))
ended = []
match.ended.connect(lambda: ended.append(match.problem))
window.run(view)
