"""Rooms: meeting, playing, leaving and a rematch, on a made-up network."""

import random
import zlib

import pytest

from floptle_arcade import Action, InputMap, PredictedNode, SessionStatus
from floptle_arcade.netplay.room import Room
from floptle_arcade.testing import Network, Playtest

CONNECTING, RUNNING, REFUSED, DESYNCED, TIMED_OUT, CLOSED = SessionStatus
CODE, HERE = "plum-otter", "127.0.0.1:47474"
MAP = InputMap([Action("Jump", ["KeyF"])], players=4)


class Presses(PredictedNode):
    state = 0

    def on_fixed_update(self, delta_time):
        self.state = zlib.crc32(repr(self.input.presses()).encode(), self.state)


class Machine:
    """Uses a Room as a Match does."""

    def __init__(self, room, input_map=MAP, tick_rate=60, fps=60, **options):
        self.room, self.options, self.dt = room, options, 1 / tick_rate
        self.game = Playtest(input_map, tick_rate=tick_rate, fps=fps)
        self.nodes = [self.game.add(Presses(), each + 1) for each in range(input_map.players)]
        self.round, self.session = 0, None
        self.game.view.tick_inputs = self.tick_inputs

    def load(self, states):
        for node, state in zip(self.nodes, states, strict=True):
            node.state = state

    def tick_inputs(self, local):
        self.room.receive(self.game.system, self.dt)
        if self.round != self.room.round:
            self.round = self.room.round
            self.load([0] * len(self.nodes))
            self.session = self.room.new_session(
                self.game.system, save=lambda: [node.state for node in self.nodes], load=self.load,
                step=self.game.view.step_tick, checksum=sum, **self.options,
            )  # fmt: skip
        inputs = self.session and self.session.advance(self.dt, local[0])
        self.room.send()
        return inputs


class Party:
    def __init__(self, players=2, guests=None, network=None, **options):
        self.network, self.options = network or Network(), options
        self.host = Machine(Room.host("0.0.0.0", players=players, code=CODE, network=self.network), **options)
        self.machines = [self.host]
        for _ in range(players - 1 if guests is None else guests):
            self.join()

    def join(self, code=CODE, game_version="", **options):
        room = Room.join(HERE, code=code, game_version=game_version, network=self.network)
        self.machines.append(Machine(room, **self.options | options))
        return self.machines[-1]

    def run(self, seconds=1, frozen=()):
        self.network.run(*(each.game for each in self.machines if each not in frozen), seconds=seconds)
        return self

    def play(self, seconds=1):
        chance = random.Random(1)
        for _ in range(round(seconds * 10)):
            chance.choice(self.machines).game.tap("KeyF")
            self.run(0.1)
        return self

    def each(self, name):
        return [getattr(machine.room, name) for machine in self.machines]


def assert_in_step(*machines):
    ticks = set.intersection(*(set(each.session.checksums) for each in machines))
    assert ticks and len({each.session.checksums[max(ticks)] for each in machines}) == 1
    assert {each.room.status for each in machines} == {RUNNING} and len({each.session.seed for each in machines}) == 1


@pytest.mark.parametrize("players", [2, 3, 4])
def test_players_meet_and_play_over_a_bad_link(players):
    party = Party(players, network=Network(0.04, 0.04, 0.2, seed=players)).play(3)
    assert sorted(party.each("player")) == list(range(1, players + 1)) and party.each("joined") == [players] * players
    assert_in_step(*party.machines)
