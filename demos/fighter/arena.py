"""The referee: gravity, pushing, hits and rounds. It runs after both fighters, and needs no window."""

from __future__ import annotations

from floptle_arcade import PredictedNode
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
    Match,
    Move,
)

HALF_WIDTH = 36
MARGIN = 60
SUPER_FLASH = 30  # ticks


class Arena(PredictedNode):
    process_priority = 1
    restarts = True  # on Light, once the match is over

    def __init__(self) -> None:
        self.match = Match()
        self.fighters = [self.add_child(Fighter(self), player_number=number) for number in (1, 2)]

    def save(self) -> Match:
        return self.match.copy()

    def load(self, saved: Match) -> None:
        self.match = saved.copy()

    def on_fixed_update(self, delta_time: float) -> None:
        if self.match.hit_stop:
            self.match.hit_stop -= 1
            return
        first, second = self.match.bodies
        self.match.flash = 0
        for number, body in enumerate(self.match.bodies, 1):
            if (body.doing, body.ticks) == ("super", 0):
                self.match.flash = number
                self._stop_for(SUPER_FLASH)
        for body in (first, second):
            _fall(body)
        _keep_apart(first, second)
        pairs = ((first, second), (second, first))
        hits = [(body, other, *hit) for body, other in pairs if (hit := _strike(body, other) or _fly(body, other))]
        for landed in hits:  # found first and applied after, so that a trade hurts both
            self._land(*landed)
        if self.match.training and self.match.phase == "fight":
            _refill(first, second)
        else:
            self._keep_time()
        for fighter, body, other in zip(self.fighters, self.match.bodies, self.match.bodies[::-1], strict=True):
            if not body.y and body.doing not in (*MOVES, "down") and other.x != body.x:
                body.facing = 1 if other.x > body.x else -1  # so a cross-up turns "back" round
            fighter.input.set_facing(body.facing)

    def _stop_for(self, ticks: int) -> None:
        """Hit-stop. Whatever the players enter meanwhile is still fresh when it ends."""
        self.match.hit_stop = ticks
        for fighter in self.fighters:
            fighter.input.freeze_buffers(ticks)

    def _land(self, attacker: Body, victim: Body, move: Move, direction: int) -> None:
        if self.match.phase != "fight":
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
        self.match.flash = 0
        self._stop_for(6 if blocked else 8 + move.damage // 4)
        self.match.spark = (victim.x - direction * HALF_WIDTH, victim.y + min(move.high - 20, 130), blocked)

    def _keep_time(self) -> None:
        match = self.match
        match.clock = max(0, match.clock - 1)
        if match.phase == "ready" and not match.clock:
            match.phase, match.clock = "fight", ROUND_TICKS
        elif match.phase == "fight" and not (match.clock and all(body.health for body in match.bodies)):
            match.phase, match.clock = "round over", 150
            match.wins = (match.wins[0] + (match.winner() == 1), match.wins[1] + (match.winner() == 2))
            for body in match.bodies:
                if not body.health:
                    body.doing, body.vy = "down", 12
        elif match.phase == "round over" and not match.clock:
            if ROUNDS_TO_WIN in match.wins:
                match.phase = "match over"
            else:
                self.match = Match(round=match.round + 1, wins=match.wins)
                for new, old in zip(self.match.bodies, match.bodies, strict=True):
                    new.meter = old.meter
        elif (
            match.phase == "match over"
            and self.restarts
            and any(fighter.input.just_pressed("Light") for fighter in self.fighters)
        ):
            self.match = Match()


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
