"""The referee: gravity, pushing, hits and rounds. It runs after both fighters, and needs no window."""

from __future__ import annotations

from floptle_arcade import InputNode
from floptle_arcade.demos.common import play
from floptle_arcade.demos.fighter.fighter import Fighter
from floptle_arcade.demos.fighter.state import (
    FULL_HEALTH,
    FULL_METER,
    MOVES,
    ROUND_TICKS,
    ROUNDS_TO_WIN,
    SHOTS,
    STAGE_WIDTH,
    Body,
    Bout,
    Move,
)

HALF_WIDTH = 36
MARGIN = 60
SUPER_FLASH = 30  # ticks


class Arena(InputNode):
    process_priority = 1

    def __init__(self, training: bool = False) -> None:
        self.bout = Bout(training=training)
        self.fighters = [self.add_child(Fighter(self), player_number=number) for number in (1, 2)]

    def on_fixed_update(self, delta_time: float) -> None:
        if self.bout.hit_stop:
            self.bout.hit_stop -= 1
            return
        first, second = self.bout.bodies
        self.bout.flash = 0
        for number, body in enumerate(self.bout.bodies, 1):
            if (body.doing, body.ticks) == ("super", 0):
                self.bout.flash = number
                self._stop_for(SUPER_FLASH)
                self.call_once(play, "upgrade1")
        for body in (first, second):
            _fall(body)
        _keep_apart(first, second)
        pairs = ((first, second), (second, first))
        hits = [(body, other, *hit) for body, other in pairs if (hit := _strike(body, other) or _fly(body, other))]
        for landed in hits:  # found first and applied after, so that a trade hurts both
            self._land(*landed)
        if self.bout.training and self.bout.phase == "fight":
            _refill(first, second)
        else:
            self._keep_time()
        for fighter, body, other in zip(self.fighters, self.bout.bodies, self.bout.bodies[::-1], strict=True):
            if not body.y and body.doing not in (*MOVES, "down") and other.x != body.x:
                body.facing = 1 if other.x > body.x else -1  # so a cross-up turns "back" round
            fighter.input.set_facing(body.facing)

    def _stop_for(self, ticks: int) -> None:
        """Hit-stop. Whatever the players enter meanwhile is still fresh when it ends."""
        self.bout.hit_stop = ticks
        for fighter in self.fighters:
            fighter.input.freeze_buffers(ticks)

    def _land(self, attacker: Body, victim: Body, move: Move, direction: int) -> None:
        if self.bout.phase != "fight":
            return
        guards = {"any": (1, 4), "low": (1,), "high": (4,), "throw": ()}[move.guard]
        blocked = victim.held in guards and victim.doing in ("stand", "walk", "crouch", "block")
        victim.health = max(0, victim.health - (move.damage // 8 if blocked else move.damage))
        victim.doing, victim.ticks, victim.vx = (
            ("block", 10, direction * 6) if blocked else ("hurt", 12 + move.damage // 2, direction * 7)
        )
        if not blocked and (victim.y or move.leap or move.guard == "throw" or move is SHOTS["super"]):
            victim.vy = 14
        for body, gain in ((attacker, 5 if blocked else 12), (victim, 6)):
            body.meter = min(FULL_METER, body.meter + gain)
        self.bout.flash = 0
        self._stop_for(6 if blocked else 8 + move.damage // 4)
        self.bout.spark = (victim.x - direction * HALF_WIDTH, victim.y + min(move.high - 20, 130), blocked)
        self.call_once(play, "hit4" if blocked else "hit1" if move.damage < 10 else "hit3")
        self.fighters[victim is self.bout.bodies[1]].input.rumble(0.3 if blocked else 0.7, 0.15)

    def _keep_time(self) -> None:
        bout = self.bout
        bout.clock = max(0, bout.clock - 1)
        if bout.phase == "ready" and not bout.clock:
            bout.phase, bout.clock = "fight", ROUND_TICKS
            self.call_once(play, "secret2")
        elif bout.phase == "fight" and not (bout.clock and all(body.health for body in bout.bodies)):
            bout.phase, bout.clock = "round over", 150
            self.call_once(play, "explosion2")
            bout.wins = (bout.wins[0] + (bout.winner() == 1), bout.wins[1] + (bout.winner() == 2))
            for body in bout.bodies:
                if not body.health:
                    body.doing, body.vy = "down", 12
        elif bout.phase == "round over" and not bout.clock:
            if ROUNDS_TO_WIN in bout.wins:
                bout.phase = "match over"
                self.call_once(play, "upgrade5")
                if self.match:  # online, where another takes both players
                    self.match.finish(f"Player {bout.winner()} takes the match")
            else:
                self.bout = Bout(round=bout.round + 1, wins=bout.wins)
                for new, old in zip(self.bout.bodies, bout.bodies, strict=True):
                    new.meter = old.meter
        elif bout.phase == "match over" and any(fighter.input.just_pressed("Light") for fighter in self.fighters):
            self.bout = Bout()


def _refill(*bodies: Body) -> None:
    for body in bodies:
        if body.doing not in (*MOVES, "hurt", "block"):
            body.health, body.meter = min(FULL_HEALTH, body.health + 1), min(FULL_METER, body.meter + 1)


def _fall(body: Body) -> None:
    body.x = max(MARGIN, min(STAGE_WIDTH - MARGIN, body.x + body.vx))
    body.y = max(0, body.y + body.vy)
    body.vy = body.vy - 1 if body.y else 0
    if not body.y and body.doing in ("hurt", "block", "down"):
        body.vx -= (body.vx > 0) - (body.vx < 0)


def _keep_apart(first: Body, second: Body) -> None:
    overlap = 2 * HALF_WIDTH - abs(first.x - second.x)
    if overlap > 0 and abs(first.y - second.y) < 110:
        left, right = sorted((first, second), key=lambda body: (body.x, -body.facing))
        left.x = max(MARGIN, min(STAGE_WIDTH - MARGIN - 2 * HALF_WIDTH, left.x - overlap // 2))
        right.x = left.x + 2 * HALF_WIDTH


def _in_height(move: Move, y: int, victim: Body) -> bool:
    return y + move.low < victim.y + (120 if victim.crouching else 190) and y + move.high > victim.y


def _strike(body: Body, other: Body) -> tuple[Move, int] | None:
    move = MOVES.get(body.doing)
    if not move or not move.damage or body.has_hit or not move.startup <= body.ticks < move.startup + move.active:
        return None
    if move.guard == "throw" and (other.y or other.doing in ("hurt", "block")):
        return None
    behind = -70 if body.doing == "air kick" else 0  # the cross-up
    if not (behind <= (other.x - body.x) * body.facing <= move.reach + HALF_WIDTH and _in_height(move, body.y, other)):
        return None
    body.has_hit = True
    return move, 1 if other.x > body.x else -1


def _fly(body: Body, other: Body) -> tuple[Move, int] | None:
    if body.fireball is None:
        return None
    x, direction, name = body.fireball
    shot = SHOTS[name]
    x += direction * shot.speed
    body.fireball = (x, direction, name) if -40 < x < STAGE_WIDTH + 40 else None
    if other.fireball and abs(other.fireball[0] - x) < 40:
        lead = shot.damage - SHOTS[other.fireball[2]].damage  # the stronger one flies on
        body.fireball, other.fireball = body.fireball if lead > 0 else None, other.fireball if lead < 0 else None
    elif abs(other.x - x) < HALF_WIDTH + 20 and _in_height(shot, 0, other):
        body.fireball = None
        return shot, direction
    return None
