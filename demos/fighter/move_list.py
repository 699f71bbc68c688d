"""The move list along the bottom of the window, for a fighter who faces right."""

from __future__ import annotations

import arcade
from pyglet.graphics import Batch

from floptle_arcade import InputNode
from floptle_arcade.demos.common import STYLE

ARROW = ":resources:onscreen_controls/flat_light/up.png"
ANGLES = {"1": 225, "2": 180, "3": 135, "4": 270, "6": 90, "7": 315, "8": 0, "9": 45}
_COLUMNS = (
    (24, 84, [("Fireball", "236", "+ attack"), ("Uppercut", "623", "+ attack")]),
    (290, 56, [("Rush", "46", "+ attack, after holding back"), ("Dash", "66", "")]),
    (650, 60, [("Block", "4", "held"), ("Throw", "", "Light + Heavy")]),
    (890, 58, [("EX", "", "a special + both, for half the meter"), ("Super", "236236", "+ attack, full meter")]),
)  # fmt: skip


class MoveList(InputNode):
    screen_space = True

    def __init__(self) -> None:
        self._batch = Batch()
        self._texts: list[arcade.Text] = []
        self._arrows: arcade.SpriteList[arcade.Sprite] = arcade.SpriteList()
        for left, indent, moves in _COLUMNS:
            for y, (name, digits, rest) in zip((46, 20), moves, strict=True):
                self._write(name, left, y, is_name=True)
                for place, digit in enumerate(digits):
                    arrow = arcade.Sprite(ARROW, 1, left + indent + 10 + 22 * place, y, ANGLES[digit])
                    arrow.size = (20, 20)
                    self._arrows.append(arrow)
                self._write(rest, left + indent + 22 * len(digits) + 4 * bool(digits), y, is_name=False)

    def _write(self, text: str, x: int, y: int, is_name: bool) -> None:
        color, font = STYLE.text if is_name else STYLE.muted, STYLE.font_name
        self._texts.append(
            arcade.Text(text, x, y, color, 11, font_name=font, bold=is_name, anchor_y="center", batch=self._batch)
        )

    def on_draw(self) -> None:
        self._arrows.draw()
        self._batch.draw()
