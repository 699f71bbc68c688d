"""Stand-ins for a second player. Each drives a Fighter, and keeps what it remembers in the bout."""

from __future__ import annotations

import zlib

from floptle_arcade import InputNode
from floptle_arcade.demos.fighter.arena import Arena
from floptle_arcade.demos.fighter.state import BUTTONS, EX_COST, FULL_METER, MOVES, Body, Order, mirrored

LONGEST_TAPE = 600  # ticks


class Opponent(InputNode):
    process_priority = 2  # after the referee, who decides which way it faces

    def __init__(self, arena: Arena, side: int) -> None:
        self._arena, self._side = arena, side

    def on_enter_tree(self) -> None:
        self._bot = self._arena.fighters[self._side - 1].drive()

    def on_exit_tree(self) -> None:
        self._bot.stop()

    def on_fixed_update(self, delta_time: float) -> None:
        bout = self._arena.bout
        me, rival = bout.bodies[self._side - 1], bout.bodies[2 - self._side]
        order = self.decide(me, rival) if bout.phase == "fight" else Order()
        row, column = divmod(mirrored(order.dir, me.facing) - 1, 3)
        self._bot.set_axis("Move", (column - 1, row - 1))
        for button in BUTTONS:
            if button in order.presses:
                self._bot.release(button)
                self._bot.press(button)
            if button not in order.held:
                self._bot.release(button)

    def decide(self, me: Body, rival: Body) -> Order:
        """What to do in the next tick."""
        raise NotImplementedError


def _enter(digits: str, *buttons: str, ticks: int = 2, rest: int = 14) -> tuple[Order, ...]:
    """The directions one after another, the buttons on the last, and then a rest."""
    steps = [Order(int(digit)) for digit in digits for _ in range(ticks)]
    return (*steps, Order(int(digits[-1]), buttons), *[Order()] * rest)


class Cpu(Opponent):
    """It enters its moves as a person does, so it can do nothing that they cannot."""

    def decide(self, me: Body, rival: Body) -> Order:
        bout = self._arena.bout
        plan = bout.plan or self._plan(me, rival)
        bout.plan = plan[1:]
        return plan[0]

    def _plan(self, me: Body, rival: Body) -> tuple[Order, ...]:
        if me.doing in MOVES or me.doing == "hurt" or me.y:
            return (Order(),)
        # The dice come from the bout, so that a rollback throws the same ones.
        dice = zlib.crc32(f"{self._arena.bout.clock} {me.x} {rival.x}".encode()) % 100
        gap = abs(me.x - rival.x)
        if rival.fireball and dice < 70:
            return _enter("1", ticks=24, rest=0) if dice < 45 else _enter("9", rest=0)
        if rival.y and gap < 220 and dice < 50:
            return _enter("623", "Heavy")
        if rival.doing in MOVES and gap < 220 and dice < 60:
            return _enter("4" if rival.y else "1", ticks=16, rest=0)
        if me.meter == FULL_METER and not me.fireball and dice < 50:
            return _enter("236236", "Heavy")
        if gap < 110 and dice < 30:
            return _enter("5", *BUTTONS, rest=30)
        if gap < 180:
            return _enter("2" if dice % 3 == 0 else "5", BUTTONS[dice % 2], rest=36)
        if dice < 22 and not me.fireball:
            return _enter("236", *(BUTTONS if me.meter >= EX_COST and dice < 6 else ["Light"]), rest=40)
        return _enter("5656", rest=4) if dice < 34 else _enter("6", ticks=16, rest=0)


class Dummy(Opponent):
    """Record starts a recording of the player, then plays it back in a loop, and then stops it.

    The tape has numpad directions, in which 6 is forward for either side, so the dummy plays it mirrored.
    """

    def decide(self, me: Body, rival: Body) -> Order:
        bout, player = self._arena.bout, self.input.player(3 - self._side)
        if player.just_pressed("Record") or (bout.deck == "recording" and len(bout.tape) == LONGEST_TAPE):
            bout.deck = {"stopped": "recording", "recording": "playing", "playing": "stopped"}[bout.deck]
            bout.plan = ()
            if bout.deck == "recording":
                bout.tape = ()
        if bout.deck == "recording":
            (now,) = player.history(1)
            bout.tape += (Order(now.dir, now.presses, tuple(filter(player.pressed, BUTTONS))),)
        if bout.deck != "playing":
            return Order()
        plan = bout.plan or bout.tape
        bout.plan = plan[1:]
        return plan[0]
