"""The move list along the bottom of the window."""

from __future__ import annotations

import arcade
from pyglet.graphics import Batch

from floptle_arcade import InputNode
from floptle_arcade.demos.common import STYLE
from floptle_arcade.demos.fighter.arena import Arena
from floptle_arcade.demos.fighter.state import BUTTONS

ARROW = ":resources:onscreen_controls/flat_light/up.png"
ANGLES = {"1": 225, "2": 180, "3": 135, "4": 270, "6": 90, "7": 315, "8": 0, "9": 45}
_COLUMNS = (
    (24, 84, [("Fireball", "236", "+ {attack}"), ("Uppercut", "623", "+ {attack}")]),
    (290, 56, [("Rush", "46", "+ {attack}, after holding back"), ("Dash", "66", "")]),
    (650, 60, [("Block", "4", "held"), ("Throw", "", "{both}")]),
    (890, 58, [("EX", "", "a special with {both}, for half the meter"), ("Super", "236236", "+ {attack}, full meter")]),
)  # fmt: skip


class MoveList(InputNode):
    """Given the arena, it has its player's keys and turns as they do. Two people share one that faces right."""

    screen_space = True

    def __init__(self, arena: Arena | None) -> None:
        self._arena, self._keys = arena, ["", ""]
        self._batch = Batch()
        self._texts: list[arcade.Text] = []
        self._arrows: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        self._angles: list[int] = []

    def on_draw(self) -> None:
        if (keys := [self.input.hint(each) if self._arena else each for each in BUTTONS]) != self._keys:
            self._keys = keys
            self._lay_out(attack=keys[0] if self._arena else "attack", both=" + ".join(keys))
        facing = self._arena.bout.bodies[self.player_number - 1].facing if self._arena else 1
        for arrow, angle in zip(self._arrows, self._angles, strict=True):
            arrow.angle = angle * facing
        self._arrows.draw()
        self._batch.draw()

    def _lay_out(self, **keys: str) -> None:
        self._batch, self._texts, self._angles = Batch(), [], []
        self._arrows.clear()
        for left, indent, moves in _COLUMNS:
            for y, (name, digits, rest) in zip((46, 20), moves, strict=True):
                self._write(name, left, y, is_name=True)
                for place, digit in enumerate(digits):
                    arrow = arcade.Sprite(ARROW, 1, left + indent + 10 + 22 * place, y)
                    arrow.size = (20, 20)
                    self._arrows.append(arrow)
                    self._angles.append(ANGLES[digit])
                self._write(rest.format(**keys), left + indent + 22 * len(digits) + 4 * bool(digits), y, is_name=False)

    def _write(self, text: str, x: int, y: int, is_name: bool) -> None:
        color, font = STYLE.text if is_name else STYLE.muted, STYLE.font_name
        self._texts.append(
            arcade.Text(text, x, y, color, 11, font_name=font, bold=is_name, anchor_y="center", batch=self._batch)
        )
