"""One node plays either side, for a person or a bot: `player_number` is all that differs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from floptle_arcade import InputNode
from floptle_arcade.demos.common import play
from floptle_arcade.demos.fighter.state import BUTTONS, MOVES, SHOTS, Body, mirrored

if TYPE_CHECKING:
    from floptle_arcade.demos.fighter.arena import Arena

BUFFER = 5  # ticks by which a press may be early
APART = 2  # ticks between two buttons that count as pressed together
SPECIALS = {"qcf2": "super", "dp": "uppercut", "qcf": "fireball", "chargeF": "rush"}  # dp wins a tie with qcf
DASHES = {"ff": "dash", "bb": "backdash"}
NORMALS = ("light", "heavy", "low light", "sweep")
TRAIL_LENGTH = 12


def _can_do(body: Body, move: str) -> bool:
    return MOVES[move].cost <= body.meter and not (move in SHOTS and body.fireball)


class Fighter(InputNode):
    def __init__(self, arena: Arena) -> None:
        self._arena = arena

    @property
    def body(self) -> Body:
        return self._arena.bout.bodies[self.player_number - 1]

    def on_fixed_update(self, delta_time: float) -> None:
        bout, body = self._arena.bout, self.body
        body.held = self.input.dir()
        if (on_screen := mirrored(body.held, body.facing)) != body.shown:
            body.shown = on_screen
            self._note(str(on_screen))
        for action in self.input.presses():
            if action in BUTTONS:
                self._note(action)
        if bout.hit_stop:
            return
        if body.doing in MOVES:
            self._carry_on(body)
        elif body.doing in ("hurt", "block"):
            body.ticks -= 1
            if body.ticks <= 0 and not body.y:
                body.doing = "stand"
        elif bout.phase == "fight":
            self._choose(body)
        elif body.doing != "down" and not body.y:
            body.doing, body.vx = "stand", 0

    def _choose(self, body: Body) -> None:
        attack = next((button for button in ("Heavy", "Light") if self.input.buffered(button, BUFFER)), None)
        forward = (body.held - 1) % 3 - 1
        if body.y:
            if attack:
                self._start(body, "air kick")
        elif self._try_special(body):
            return
        elif attack and body.held <= 3:
            self._start(body, "sweep" if attack == "Heavy" else "low light")
        elif attack:
            self._start(body, attack.lower())
        elif dash := self.input.best_motion(["ff", "bb"]):
            self._start_motion(body, DASHES[dash.name])
        elif body.held >= 7:
            body.doing, body.vx, body.vy = "jump", forward * body.facing * 6, 24
            self.call_once(play, "jump1", 0.2)
        elif body.held <= 3:
            body.doing, body.vx = "crouch", 0
        else:
            body.doing, body.vx = "walk" if forward else "stand", forward * body.facing * (5 if forward > 0 else 4)

    def _try_special(self, body: Body) -> bool:
        """Letting go of a button does a special too, which fighting games call negative edge."""
        if not any(self.input.buffered(each, BUFFER) or self.input.buffered(each, release=True) for each in BUTTONS):
            return False
        possible = [motion for motion in SPECIALS if _can_do(body, SPECIALS[motion])]
        if found := self.input.best_motion(possible):
            self._start_motion(body, SPECIALS[found.name])
        return found is not None

    def _start_motion(self, body: Body, move: str) -> None:
        self.input.consume_motion(keep_charge=True)
        self._note(move)
        self._start(body, move)

    def _start(self, body: Body, move: str) -> None:
        body.doing, body.ticks, body.has_hit = move, 0, False
        body.meter -= MOVES[move].cost
        if not body.y:
            body.vx = 0
        if move == "air kick":
            self._spend_buttons()
        self._take_second_button(body)

    def _take_second_button(self, body: Body) -> None:
        """A move starts on the first button, with no wait, and turns into another if the second follows in time."""
        better = "throw" if body.doing in NORMALS else f"EX {body.doing}"
        if better in MOVES and _can_do(body, better) and self.input.consume(BUTTONS, BUFFER, apart=APART):
            if body.doing in body.trail:  # the plain special, which never came out
                at = body.trail.index(body.doing)
                body.trail = body.trail[:at] + body.trail[at + 1 :]
            self._note(better)
            self._start(body, better)

    def _spend_buttons(self) -> None:
        for button in BUTTONS:
            self.input.consume(button, BUFFER + APART)

    def _carry_on(self, body: Body) -> None:
        body.ticks += 1
        if body.ticks <= APART:
            self._take_second_button(body)
        if body.ticks == APART:
            self._spend_buttons()
        move = MOVES[body.doing]
        may_cancel = body.doing in NORMALS and body.has_hit and body.ticks <= move.startup + move.active
        if may_cancel and self._try_special(body):
            return
        if body.ticks == move.startup:
            body.vy += move.leap
            if body.doing in SHOTS:
                body.fireball = (body.x + body.facing * 80, body.facing, body.doing)
                self.call_once(play, "laser4")
        if body.doing != "air kick":
            moving = move.startup <= body.ticks < move.startup + move.active and not body.has_hit
            body.vx = move.speed * body.facing * moving
        if body.ticks >= move.length or (body.doing == "air kick" and not body.y):
            body.doing = "jump" if body.y else "stand"

    def _note(self, entry: str) -> None:
        self.body.trail = (entry, *self.body.trail)[:TRAIL_LENGTH]
