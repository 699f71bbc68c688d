"""Health bars, meters, rounds, announcements and the training display."""

from __future__ import annotations

import arcade
from arcade.types import LBWH, LRBT, XYWH

from floptle_arcade import InputNode, Prompt, Style, Timer
from floptle_arcade.demos.common import HEIGHT, STYLE, WIDTH, write
from floptle_arcade.demos.fighter.arena import Arena
from floptle_arcade.demos.fighter.art import COLORS
from floptle_arcade.demos.fighter.move_list import ANGLES, ARROW, MoveList
from floptle_arcade.demos.fighter.state import (
    BUTTONS,
    EX_COST,
    FULL_HEALTH,
    FULL_METER,
    ROUND_TICKS,
    ROUNDS_TO_WIN,
    Body,
)

_DECK = {"stopped": "Record yourself", "recording": "Recording. Play it back", "playing": "Playing back. Stop"}
_SHADOW = (16, 14, 34, 200)


class Hud(InputNode):
    screen_space = True

    def __init__(self, arena: Arena, names: list[str], people: list[int]) -> None:
        """`people` are the players who sit at this machine."""
        self.names, self._arena = names, arena
        self._arrow, self._ping = arcade.load_texture(ARROW), ""
        small = Style(font_size=13)
        self._prompts = {
            player: [self.add_child(Prompt(name, name, y=84, style=small), player) for name in ("Move", *BUTTONS)]
            for player in people
        }
        self._record = self.add_child(Prompt("Record", "", y=HEIGHT - 130, style=small), people[0])
        self.add_child(MoveList(arena if len(people) == 1 else None), people[0])
        self.add_child(Timer(0.5, self._read_ping, repeat=True))  # each frame, the figure would flicker

    def _read_ping(self) -> None:
        ping = self.match.session.ping() if self.match and self.match.session else None
        self._ping = "" if ping is None else f"{ping * 1000:.0f} ms"

    def on_draw(self) -> None:
        bout = self._arena.bout
        for index, body in enumerate(bout.bodies):
            self._draw_side(index, body, bout.wins[index])
        for player, prompts in self._prompts.items():
            x = WIDTH - sum(prompt.width + 24 for prompt in prompts) if player == 2 else 24
            for prompt in prompts:
                prompt.x, x = x, x + prompt.width + 24
        self._record.visible = bout.training
        if bout.training:
            self._draw_deck(bout.deck)
        write(self._ping, WIDTH / 2, HEIGHT - 90, 11, anchor="center")
        arcade.draw_rect_filled(XYWH(WIDTH / 2, HEIGHT - 48, 84, 60), _SHADOW)
        seconds = -(-bout.clock // 60) if bout.phase == "fight" else ROUND_TICKS // 60 if bout.phase == "ready" else 0
        write("\N{INFINITY}" if bout.training else str(seconds), WIDTH / 2, HEIGHT - 48, 30, bold=True, anchor="center")
        write(f"{self.input.hint('Pause')}: menu", WIDTH / 2, 84, 13, anchor="center")
        if banner := self._announcement():
            arcade.draw_rect_filled(XYWH(WIDTH / 2, 470, 860, 84), _SHADOW)
            write(banner, WIDTH / 2, 470, 38 if len(banner) < 24 else 20, STYLE.accent, bold=True, anchor="center")

    def _draw_deck(self, deck: str) -> None:
        prompt = self._record
        prompt.caption = _DECK[deck]
        prompt.x = (WIDTH - prompt.width) / 2
        color = (170, 30, 60, 220) if deck == "recording" else _SHADOW
        arcade.draw_rect_filled(XYWH(WIDTH / 2, prompt.y, prompt.width + 32, 40), color)

    def _announcement(self) -> str:
        bout = self._arena.bout
        if bout.training:
            return "Training" if bout.phase == "ready" else ""
        winner = "The CPU" if self.names[(bout.winner() or 1) - 1] == "CPU" else f"Player {bout.winner()}"
        if bout.phase == "ready":
            return f"Round {bout.round}"
        if bout.phase == "fight":
            return "Fight!" if bout.clock > ROUND_TICKS - 30 else ""
        if bout.phase == "round over":
            return f"{winner} wins" if bout.winner() else "Draw"
        keys = " or ".join(dict.fromkeys(prompts[0].input.hint("Light") for prompts in self._prompts.values()))
        return "" if self.match else f"{winner} takes the match. Press {keys} for another."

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
        arcade.draw_rect_filled(span(180, 484, HEIGHT - 96, HEIGHT - 76), _SHADOW)
        is_full = body.meter == FULL_METER
        for start in range(0, body.meter, EX_COST):
            left, filled = 183 + start * 3, min(EX_COST, body.meter - start)
            bar = span(left, left + 148 * filled / EX_COST, HEIGHT - 93, HEIGHT - 79)
            arcade.draw_rect_filled(bar, STYLE.accent if filled == EX_COST else STYLE.muted)
        if body.meter >= EX_COST:
            first = span(183, 331, HEIGHT - 93, HEIGHT - 79)
            write("SUPER" if is_full else "EX", first.x, first.y, 10, _SHADOW, bold=True, anchor="center")
        panel = span(20, 170, HEIGHT - 400, HEIGHT - 76)
        arcade.draw_rect_filled(panel, (*_SHADOW[:3], 150))
        write(self.names[index], panel.left + 12, panel.top - 18, 13, COLORS[index], bold=True)
        for row, entry in enumerate(body.trail):
            x, y = panel.left + 12, panel.top - 46 - row * 24
            if entry in ANGLES:
                arcade.draw_texture_rect(self._arrow, LBWH(x, y - 10, 20, 20), angle=ANGLES[entry])
            elif entry == "5":
                arcade.draw_circle_filled(x + 10, y, 3, STYLE.muted)
            elif entry in BUTTONS:
                write(entry, x, y, 12)
            else:
                write(entry[0].upper() + entry[1:], x, y, 12, STYLE.accent, bold=True)
