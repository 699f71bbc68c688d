"""Health bars, rounds, announcements and the training display."""

from __future__ import annotations

import arcade
from arcade.types import LBWH, LRBT, XYWH

from floptle_arcade import InputNode, Prompt, Style
from floptle_arcade.demos.common import HEIGHT, STYLE, WIDTH, write
from floptle_arcade.demos.fighter.arena import Arena
from floptle_arcade.demos.fighter.art import COLORS
from floptle_arcade.demos.fighter.fighter import DASHES, SPECIALS
from floptle_arcade.demos.fighter.state import FULL_HEALTH, ROUND_TICKS, ROUNDS_TO_WIN, Body

_ARROWS = {"1": 225, "2": 180, "3": 135, "4": 270, "6": 90, "7": 315, "8": 0, "9": 45}
_MOVE_LIST = (
    "Fireball 2 3 6 + attack      Uppercut 6 2 3 + attack      "
    "Rush: hold 4, then 6 + attack      Dash 6 6      Block: hold 4"
)
_SHADOW = (16, 14, 34, 200)


class Hud(InputNode):
    screen_space = True

    def __init__(self, arena: Arena, local_players: int) -> None:
        self.notice = ""
        self._arena = arena
        self._arrow = arcade.load_texture(":resources:onscreen_controls/flat_light/up.png")
        small = Style(font_size=13)
        self._prompts = [
            [self.add_child(Prompt(name, name, y=60, style=small), number) for name in ("Move", "Light", "Heavy")]
            for number in range(1, local_players + 1)
        ]

    def on_draw(self) -> None:
        match = self._arena.match
        for index, body in enumerate(match.bodies):
            self._draw_side(index, body, match.wins[index])
        for index, prompts in enumerate(self._prompts):
            x = WIDTH - sum(prompt.width + 24 for prompt in prompts) if index else 24
            for prompt in prompts:
                prompt.x, x = x, x + prompt.width + 24
        arcade.draw_rect_filled(XYWH(WIDTH / 2, HEIGHT - 48, 84, 60), _SHADOW)
        seconds = (
            -(-match.clock // 60) if match.phase == "fight" else ROUND_TICKS // 60 if match.phase == "ready" else 0
        )
        write(str(seconds), WIDTH / 2, HEIGHT - 48, 30, bold=True, anchor="center")
        write(f"{self.input.hint('Pause')}: menu", WIDTH / 2, 60, 13, anchor="center")
        write(_MOVE_LIST, WIDTH / 2, 20, 12, STYLE.muted, anchor="center")
        if banner := self.notice or self._announcement():
            arcade.draw_rect_filled(XYWH(WIDTH / 2, 470, 860, 84), _SHADOW)
            write(banner, WIDTH / 2, 470, 38 if len(banner) < 24 else 20, STYLE.accent, bold=True, anchor="center")

    def _announcement(self) -> str:
        match = self._arena.match
        if match.phase == "ready":
            return f"Round {match.round}"
        if match.phase == "fight":
            return "Fight!" if match.clock > ROUND_TICKS - 30 else ""
        if match.phase == "round over":
            return f"Player {match.winner()} wins" if match.winner() else "Draw"
        return f"Player {match.winner()} takes the match. Press Light for another."

    def _draw_side(self, index: int, body: Body, wins: int) -> None:
        def span(start: float, end: float, bottom: float, top: float) -> arcade.Rect:
            """Measured from this player's edge of the window."""
            return LRBT(WIDTH - end, WIDTH - start, bottom, top) if index else LRBT(start, end, bottom, top)

        arcade.draw_rect_filled(span(20, 590, HEIGHT - 66, HEIGHT - 30), _SHADOW)
        arcade.draw_rect_filled(
            span(586 - 562 * body.health / FULL_HEALTH, 586, HEIGHT - 62, HEIGHT - 34), COLORS[index]
        )
        for count in range(ROUNDS_TO_WIN):
            pip = span(566 - 30 * count, 586 - 30 * count, HEIGHT - 96, HEIGHT - 76)
            arcade.draw_circle_filled(pip.x, pip.y, 10, STYLE.accent if count < wins else _SHADOW)
        panel = span(20, 170, HEIGHT - 400, HEIGHT - 76)
        arcade.draw_rect_filled(panel, (*_SHADOW[:3], 150))
        write(f"Player {index + 1}", panel.left + 12, panel.top - 18, 13, COLORS[index], bold=True)
        for row, entry in enumerate(body.trail):
            y, move = panel.top - 46 - row * 24, (SPECIALS | DASHES).get(entry)
            if entry in _ARROWS:
                arcade.draw_texture_rect(self._arrow, LBWH(panel.left + 30, y - 10, 20, 20), angle=_ARROWS[entry])
            write(
                f"{entry}: {move}" if move else entry,
                panel.left + 12,
                y,
                12,
                STYLE.accent if move else STYLE.text,
                bold=bool(move),
            )
