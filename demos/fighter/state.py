"""The move list and the state of a bout. All of it is whole numbers, so that every machine computes the same."""

from __future__ import annotations

import attrs

STAGE_WIDTH = 1280
FULL_HEALTH = 100
ROUND_TICKS = 60 * 60
ROUNDS_TO_WIN = 2
FULL_METER = 100
EX_COST = 50
BUTTONS = ("Light", "Heavy")


def mirrored(direction: int, facing: int) -> int:
    """From a numpad direction in which 6 is forward to one in which 6 is right, or back again."""
    return direction if facing > 0 else direction + 2 - 2 * ((direction - 1) % 3)


@attrs.frozen
class Move:
    """Times are in ticks. The hit reaches `reach` ahead, from `low` to `high` above the feet."""

    startup: int
    active: int
    recovery: int
    damage: int = 0
    reach: int = 0
    low: int = 90
    high: int = 170
    speed: int = 0
    leap: int = 0
    guard: str = "any"  # "low" must be blocked crouching, "high" standing, and "throw" cannot be
    cost: int = 0  # of the meter

    @property
    def length(self) -> int:
        return self.startup + self.active + self.recovery


MOVES = {
    "light": Move(4, 3, 8, damage=6, reach=112),
    "heavy": Move(9, 4, 16, damage=14, reach=138),
    "low light": Move(4, 3, 9, damage=5, reach=108, low=50, high=110),
    "sweep": Move(9, 4, 20, damage=12, reach=148, low=0, high=45, guard="low"),
    "air kick": Move(4, 14, 4, damage=10, reach=84, low=-10, high=80, guard="high"),
    "fireball": Move(11, 1, 22),
    "uppercut": Move(3, 12, 30, damage=18, reach=88, low=70, high=250, speed=3, leap=21),
    "rush": Move(8, 14, 16, damage=16, reach=100, speed=16),
    "dash": Move(0, 11, 3, speed=13),
    "backdash": Move(0, 11, 5, speed=-11),
    "throw": Move(4, 2, 24, damage=16, reach=70, low=20, guard="throw"),
    "EX fireball": Move(8, 1, 16, cost=EX_COST),
    "EX uppercut": Move(3, 14, 28, damage=26, reach=110, low=40, high=270, speed=6, leap=24, cost=EX_COST),
    "EX rush": Move(4, 16, 12, damage=24, reach=100, speed=24, cost=EX_COST),
    "super": Move(6, 1, 34, cost=FULL_METER),
}
SHOTS = {
    "fireball": Move(0, 0, 0, damage=10, low=95, high=140, speed=9),
    "EX fireball": Move(0, 0, 0, damage=18, low=85, high=150, speed=15),
    "super": Move(0, 0, 0, damage=36, low=50, high=185, speed=18),
}


@attrs.frozen
class Order:
    """One tick of a bot's play. In `dir`, 6 is forward."""

    dir: int = 5
    presses: tuple[str, ...] = ()
    held: tuple[str, ...] = ()


@attrs.define
class Body:
    x: int
    facing: int
    y: int = 0
    vx: int = 0
    vy: int = 0
    health: int = FULL_HEALTH
    meter: int = 0
    doing: str = "stand"  # stand, walk, crouch, jump, block, hurt, down, or a move's name
    ticks: int = 0  # spent on a move, or left of a stun
    has_hit: bool = False
    held: int = 5  # the numpad direction, in which 6 is forward
    shown: int = 5  # the same as it was pressed, in which 6 is right
    fireball: tuple[int, int, str] | None = None  # its x, its direction and its name in SHOTS
    trail: tuple[str, ...] = ()  # for the training display: directions, buttons and moves, newest first

    @property
    def crouching(self) -> bool:
        return self.doing in ("crouch", "low light", "sweep") or (self.doing == "block" and self.held <= 3)


def _corners() -> list[Body]:
    return [Body(440, 1), Body(840, -1)]


@attrs.define
class Bout:
    bodies: list[Body] = attrs.Factory(_corners)
    phase: str = "ready"  # ready, fight, round over, match over
    clock: int = 70  # ticks left of the phase
    round: int = 1
    wins: tuple[int, int] = (0, 0)
    hit_stop: int = 0
    spark: tuple[int, int, bool] = (0, 0, False)  # where the last hit landed, and whether it was blocked
    flash: int = 0  # the player whose super has stopped the action, if that is why it has stopped
    training: bool = False  # no clock and no knockout
    plan: tuple[Order, ...] = ()  # what the bot will do next
    tape: tuple[Order, ...] = ()  # what the dummy has recorded
    deck: str = "stopped"  # stopped, recording, playing

    def winner(self) -> int | None:
        first, second = (body.health for body in self.bodies)
        return None if first == second else 1 if first > second else 2
