"""One node plays either side: `player_number` is all that differs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from floptle_arcade import PredictedNode
from floptle_arcade.demos.fighter.state import MOVES, Body

if TYPE_CHECKING:
    from floptle_arcade.demos.fighter.arena import Arena

BUFFER = 8  # ticks: long enough to press during hit-stop
SPECIALS = {"dp": "uppercut", "qcf": "fireball", "chargeF": "rush"}  # in order: dp wins when both match
DASHES = {"ff": "dash", "bb": "backdash"}
TRAIL_LENGTH = 12


class Fighter(PredictedNode):
    def __init__(self, arena: Arena) -> None:
        self._arena = arena

    @property
    def body(self) -> Body:
        return self._arena.match.bodies[self.player_number - 1]

    def on_fixed_update(self, delta_time: float) -> None:
        match, body = self._arena.match, self.body
        if self.input.dir() != body.held:
            body.held = self.input.dir()
            self._note(str(body.held))
        for action in self.input.presses():
            if action in ("Light", "Heavy"):
                self._note(action)
        if match.hit_stop:
            return
        if body.doing in MOVES:
            self._carry_on(body)
        elif body.doing in ("hurt", "block"):
            body.ticks -= 1
            if body.ticks <= 0 and not body.y:
                body.doing = "stand"
        elif match.phase == "fight":
            self._choose(body)
        elif body.doing != "down" and not body.y:
            body.doing, body.vx = "stand", 0

    def _choose(self, body: Body) -> None:
        attack = next((button for button in ("Heavy", "Light") if self.input.consume(button, BUFFER)), None)
        forward = (body.held - 1) % 3 - 1
        if body.y:
            if attack:
                self._start(body, "air kick")
        elif motion := self._entered(attacking=bool(attack)):
            self.input.consume_motion()
            self._note(motion)
            self._start(body, (SPECIALS | DASHES)[motion])
        elif attack and body.held <= 3:
            self._start(body, "sweep" if attack == "Heavy" else "low light")
        elif attack:
            self._start(body, attack.lower())
        elif body.held >= 7:
            body.doing, body.vx, body.vy = "jump", forward * body.facing * 6, 24
        elif body.held <= 3:
            body.doing, body.vx = "crouch", 0
        else:
            body.doing, body.vx = "walk" if forward else "stand", forward * body.facing * (5 if forward > 0 else 4)

    def _entered(self, attacking: bool) -> str | None:
        for motion in SPECIALS if attacking else DASHES:
            if self.input.motion(motion) and not (motion == "qcf" and self.body.fireball):
                return motion
        return None

    def _start(self, body: Body, move: str) -> None:
        body.doing, body.ticks, body.has_hit = move, 0, False
        if not body.y:
            body.vx = 0

    def _carry_on(self, body: Body) -> None:
        move = MOVES[body.doing]
        body.ticks += 1
        if body.ticks == move.startup:
            body.vy += move.leap
            if body.doing == "fireball":
                body.fireball = (body.x + body.facing * 80, body.facing)
        if body.doing != "air kick":
            moving = move.startup <= body.ticks < move.startup + move.active and not body.has_hit
            body.vx = move.speed * body.facing * moving
        if body.ticks >= move.length or (body.doing == "air kick" and not body.y):
            body.doing = "jump" if body.y else "stand"

    def _note(self, entry: str) -> None:
        self.body.trail = (entry, *self.body.trail)[:TRAIL_LENGTH]
