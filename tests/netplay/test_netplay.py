import heapq
import math
import random
import struct
import zlib

import attrs
import pytest
from words import Listener

from floptle_arcade import (
    Action,
    HandshakeError,
    InputMap,
    Motion,
    NetInput,
    PredictedNode,
    RollbackSession,
    SessionStatus,
    check_handshake,
    handshake,
)  # fmt: skip
from floptle_arcade.demos.fighter.game import MAP
from floptle_arcade.testing import Playtest

DT = 1 / 60
FIGHTER = InputMap.load(MAP)


class Arena(PredictedNode):
    """Its state is a sum of all that both fighters have done."""

    state = 0

    def on_fixed_update(self, delta_time):
        for fighter in map(self.input.player, (1, 2)):
            done = (fighter.presses(), fighter.dir(), fighter.motion("qcf"), fighter.consume("Light", within=4))
            self.state = zlib.crc32(repr(done).encode(), self.state)

    def load(self, state):
        self.state = state


class Machine:
    def __init__(self, player, input_map=FIGHTER, **options):
        self.game = Playtest(input_map)
        self.arena = self.game.add(Arena())
        self.played = []
        self.session = RollbackSession(
            self.game.system, player, save=lambda: self.arena.state, load=self.arena.load,
            step=self.game.view.step_tick, checksum=int, **options,
        )  # fmt: skip
        self.game.view.tick_inputs = self.tick_inputs
        self.last_tick = math.inf

    def tick_inputs(self, local):
        inputs = self.session.advance(DT, local[0] if self.session.tick < self.last_tick else None)
        if inputs:
            self.played.append(local[0])
        return inputs


def exchange(*machines, ticks=1):
    for _ in range(ticks):
        for sender, receiver in (machines, machines[::-1]):
            receiver.session.receive(sender.session.outgoing())
            receiver.game.run(ticks=1)


@pytest.mark.long
def test_ten_thousand_ticks_over_a_bad_link_end_as_they_would_with_no_link():
    chance, machines, in_flight, now = random.Random(7), [Machine(1), Machine(2)], [], 0
    machines[1].game.run(3).tap("KeyF").run(1)  # one side has been running for longer
    for machine in machines:
        machine.last_tick = 10_000
    while any(machine.session.confirmed_tick < 10_000 for machine in machines):
        now += 1
        while in_flight and in_flight[0][0] <= now:
            _, index, packet = heapq.heappop(in_flight)
            assert machines[index].session.receive(packet) or machines[index].session.status is SessionStatus.CONNECTING
        for index, machine in enumerate(machines):
            if chance.random() < 0.25:
                chance.choice([machine.game.press, machine.game.release, machine.game.tap])(
                    f"Key{chance.choice('WASDSDFG')}"
                )
            machine.game.run(ticks=1)
            assert machine.session.problem is None and machine.session.tick - machine.session.confirmed_tick <= 8
            packet = machine.session.outgoing()
            for _ in range(chance.choices([0, 1, 2], [20, 70, 10])[0]):  # lost, sent or doubled; up to 150 ms late
                heapq.heappush(in_flight, (now + chance.randint(1, 9), 1 - index, packet))
    alone = Machine(1)
    delay = [alone.game.system.sample_tick(DT)[0]] * 2
    for inputs in list(zip(*(delay + machine.played for machine in machines), strict=True))[:10_000]:
        alone.game.view.step_tick(DT, inputs)
    assert machines[0].arena.state == machines[1].arena.state == alone.arena.state
    assert min(machine.session.rollbacks for machine in machines) > 500


def test_a_session_waits_at_its_depth_loses_no_press_meanwhile_and_then_times_out():
    here, there = Machine(1, timeout=1), Machine(2)
    heard = there.game.add(Listener())
    exchange(here, there, ticks=5)
    stalled = here.game.run(ticks=20) and here.session.tick
    assert here.game.tap("KeyG").run(ticks=20) and here.session.tick == stalled
    exchange(here, there, ticks=40)
    assert sum("Heavy" in repr(net) for net in here.played) == 1 and "Heavy" in heard.ticked
    assert here.game.run(1.1) and here.session.status is SessionStatus.TIMED_OUT


def test_a_desync_is_reported_on_both_sides():
    here, there = Machine(1), Machine(2)
    exchange(here, there, ticks=40)
    here.arena.state += 1
    exchange(here, there, ticks=40)
    assert here.session.problem == there.session.problem == "The two games' states differ at tick 60."


@pytest.mark.parametrize(("change", "says"), [
    ({"players": 3}, "players is 2 here and 3 there"),
    ({"actions": [*FIGHTER.actions, Action("Taunt")]}, "hash.*'Taunt' is only there"),
    ({"motions": [Motion("qcf", [2, 3, 6], 99), *FIGHTER.motions[1:]]}, "motions differ: 'qcf'"),
])  # fmt: skip
def test_a_handshake_refuses_a_mismatch_by_name(change, says):
    with pytest.raises(HandshakeError, match=says):
        check_handshake(handshake(attrs.evolve(FIGHTER, **change)), FIGHTER)


def test_a_personal_rebind_is_no_mismatch_and_two_player_ones_are():
    here, there = Machine(1), Machine(2, FIGHTER.merged(InputMap([Action("Light", ["KeyZ"])])))
    exchange(here, there, ticks=2)
    assert here.session.status is there.session.status is SessionStatus.RUNNING
    here, there = Machine(1), Machine(1)
    exchange(here, there, ticks=2)
    assert here.session.status is there.session.status is SessionStatus.REFUSED


def test_the_wire_format_is_as_documented_and_bad_bytes_are_refused():
    game = Playtest(FIGHTER).press("KeyG", "KeyD").tap("KeyF")
    data = game.system.sample_tick(DT)[0].to_bytes()
    assert data == struct.pack("<5B3H4f3H", 2, 0b10, 0b01, 0, 0, 2, 1, 0, 1, 0, 1, 0, 0, 0, 0)
    nan = data[:11] + struct.pack("<f", math.nan) + data[15:]
    for bad in (
        *(data[:size] for size in range(len(data))),
        data + b"\0",
        nan,
        b"\1" + data[1:],
        data[:1] + b"\x82" + data[2:],
    ):
        with pytest.raises(ValueError, match="The input"):
            NetInput.from_bytes(bad, FIGHTER)


def test_a_prediction_does_not_repeat_mouse_travel():
    game = Playtest().move_mouse(50, 0).press("KeyD")
    game.system.apply_tick(DT, [game.system.sample_tick(DT)[0].predicted()])
    assert (game.input.axis2("LookFree"), game.input.axis2("Move")) == ((0, 0), (1, 0))


def test_a_waiting_view_loses_no_tap_direction_or_travel():
    game = Playtest()
    game.view.tick_inputs = lambda local: None
    game.tap("KeyC", "KeyD").move_mouse(100, 0).run(ticks=3)
    del game.view.tick_inputs
    game.system.resolve_tick(DT)
    me = game.input
    assert (me.presses(), me.axis2("Move").x, me.offset_and_velocity("LookFree")[0].x) == (
        ["Crouch"],
        1,
        pytest.approx(0.6),
    )
