"""Rooms: meeting, playing, leaving and a rematch, on a made-up network."""

import random
import struct
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from floptle_arcade import Action, InputMap, PredictedNode, SessionStatus
from floptle_arcade.demos.fighter.game import MAP as FIGHTER
from floptle_arcade.netplay.datagrams import Greeting, GreetingStep, Message
from floptle_arcade.netplay.room import Room
from floptle_arcade.netplay.signing import key_of, sign
from floptle_arcade.netplay.udp import Address
from floptle_arcade.testing import Network, Playtest

CONNECTING, RUNNING, REFUSED, DESYNCED, TIMED_OUT, CLOSED = SessionStatus
CODE, HERE = "plum-otter", "127.0.0.1:47474"
MAP = InputMap([Action("Jump", ["KeyF"])], players=4)
UDP_AND_IP = 28  # bytes of headers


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


@pytest.mark.parametrize(("theirs", "says"), [
    ({"code": "pear-otter"}, "not the host's code"), ({"game_version": "2"}, "version is '2' here"),
    ({"input_map": InputMap([Action("Duck")], players=4)}, "different input maps"), ({"tick_rate": 30}, "tick rate"),
])  # fmt: skip
def test_a_caller_with_another_game_or_code_is_refused_alone(theirs, says):
    party = Party(guests=0)
    caller = party.join(**theirs)
    party.run(1.4)
    assert caller.room.status is REFUSED and says in caller.room.problem
    assert (party.host.room.status, party.host.room.joined) == (CONNECTING, 1)
    guest = party.join(code="Plum Otter")
    party.run(1.5)
    assert_in_step(party.host, guest)


def test_a_late_caller_hears_that_the_match_is_full_or_has_started():
    full, started = Party(2).run(0.5), Party(3, guests=1).run(0.5)
    started.host.room.start()
    late = [party.join() for party in (full, started)]
    for party in (full, started):
        assert_in_step(*party.run(1.2).machines[:2])
    assert [each.room.problem for each in late] == ["The match is full.", "The match has already started."]


def test_a_guest_who_leaves_the_lobby_frees_their_place():
    party = Party(4, guests=2).run(0.5)
    party.machines.pop(1).room.close()
    assert party.run(0.5).each("player") == [1, 2] and party.each("joined") == [2, 2]


def test_a_guest_who_cancels_just_as_they_are_let_in_holds_nobody_up():
    party = Party(3)
    while not party.host.room.round:
        party.run(1 / 60)
    assert party.machines[2].room.player is None
    party.machines.pop().room.close()
    assert_in_step(*party.run(1.5).machines)


@pytest.mark.parametrize("players", [2, 3])
def test_nobody_waits_for_a_leaver_whose_last_packets_were_lost(players):
    party = Party(players).run(0.7)
    leaver = party.machines.pop().room
    leaver._send_packets = lambda: None
    leaver.close()
    party.run(0.7)
    assert party.host.session.waiting_for == []
    assert party.host.room.problem == ("The other player has left." if players == 2 else None)


def test_the_rest_play_on_when_a_guest_leaves_and_stop_when_the_host_does():
    party = Party(3).play(1)
    party.machines.pop(1).room.close()
    host, guest = party.play(1).machines
    assert_in_step(host, guest)
    assert list(host.session.left) == [2] and host.session.left == guest.session.left
    host.room.close()
    assert party.run(0.5).each("status") == [CLOSED] * 2 and not guest.room.can_rematch


def test_a_guest_whose_game_hangs_is_named_and_then_dropped():
    party = Party(3).run(1)
    host, hung, guest = party.machines
    party.run(1, frozen=[hung])
    assert host.session.waiting_for == guest.session.waiting_for == [hung.room.player]
    party.run(5.5, frozen=[hung]).run(0.3)
    assert_in_step(host, guest)
    assert hung.room.status is TIMED_OUT and host.room.joined == 2


def test_a_cut_link_ends_the_match_on_both_sides():
    party = Party().run(1)
    party.network.loss = 1
    assert party.run(5.5).each("status") == [TIMED_OUT] * 2 and party.each("can_rematch") == [False] * 2


def test_a_call_that_nobody_answers_gives_up_and_says_what_to_check():
    network = Network()
    guest = Machine(Room.join(HERE, code=CODE, network=network), tick_rate=10, fps=10)
    network.run(guest.game, seconds=16)
    assert guest.room.status is TIMED_OUT and "UDP port 47474" in guest.room.problem


def test_a_rematch_begins_when_all_have_asked_even_after_a_desync():
    party = Party(network=Network(0.03, 0.03, 0.2)).run(1)
    host, guest = party.machines
    seed = host.session.seed
    guest.nodes[0].state += 1
    assert party.run(1.5).each("status") == [DESYNCED] * 2
    guest.room.rematch()
    assert party.run(0.5).each("round") == [1, 1]
    host.room.rematch()
    assert party.play(1.5).each("round") == [2, 2] and host.session.seed != seed
    assert_in_step(host, guest)


def test_a_post_reaches_each_other_player_once():
    party = Party(3).run(1)
    party.machines[2].room.post(b"good game")
    post = (party.machines[2].room.player, b"good game")
    assert [each.room.take_posts() for each in party.run(0.3).machines] == [[post], [post], []]


class Recorded(Network):
    """Keeps every datagram, with the ports that it goes from and to."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.datagrams = []

    def _carry(self, data, sender, to):
        self.datagrams.append((data, sender, to))
        super()._carry(data, sender, to)

    def stranger(self):
        return self._open_socket(Address.parse(HERE), False)


def test_copies_of_a_guests_datagrams_neither_get_in_nor_throw_anyone_out():
    party = Party(3, guests=1, network=Recorded()).run(0.5)
    party.machines.pop().room.close()
    party.run(0.2)
    stranger, old = party.network.stranger(), [each for each in party.network.datagrams if each[2] == 47474]
    party.join()
    for _ in range(2):
        for data, sender, to in old:
            stranger.send(data, None)
            party.network._carry(data, sender, to)
        assert party.run(0.5).each("joined") == [2, 2]


def test_a_flood_gets_few_and_small_answers_and_the_match_goes_on():
    party, chance = Party(network=Recorded(0.01)), random.Random(1)
    strangers = [party.network.stranger() for _ in range(50)]

    for _ in range(120):
        for each in strangers:
            each.send(Greeting(GreetingStep.REQUEST, chance.randbytes(16)).to_bytes(b"no code"), None)
            each.send(chance.randbytes(chance.randrange(100)), None)
        party.run(1 / 60)
    answers = [data for each in strangers for data, _ in each.receive(0, 1000)]
    assert 0 < len(answers) <= 2 * 88 and max(map(len, answers)) < 100
    assert_in_step(*party.machines)


def test_a_fighter_sends_under_6500_bytes_a_second_with_signatures_and_udp_headers():
    party, chance = Party(network=Recorded(0.1), input_map=InputMap.load(FIGHTER), max_rollback=20), random.Random(1)
    party.run(1).network.datagrams.clear()
    for _ in range(300):
        for game in (each.game for each in party.machines if chance.random() < 0.25):
            chance.choice([game.press, game.release, game.tap])(f"Key{chance.choice('WASDFG')}")
        party.run(1 / 60)
    assert_in_step(*party.machines)
    for port in {sender for _, sender, _ in party.network.datagrams}:
        sent = sum(len(data) + UDP_AND_IP for data, sender, _ in party.network.datagrams if sender == port) / 5
        print(f"{sent:.0f} bytes a second")
        assert sent < 6500


bodies = st.binary(max_size=40) | st.builds(
    lambda *fields: struct.pack("<IBBB", *fields), *[st.integers(0, 5)] * 3, st.integers(0, 255)
)
messages = st.builds(Message, st.integers(0, 5), st.integers(0, 5), st.integers(0, 2), bodies)


@given(st.lists(st.tuples(st.booleans(), messages), max_size=6))
def test_no_signed_message_makes_a_room_raise(attempts):
    party = Party(network=Network(0)).run(0.2)
    host, guest = (each.room for each in party.machines)
    seat = host._guests[2]
    for is_from_host, message in attempts:
        channel, sender, to = (seat.channel, 47474, seat.address) if is_from_host else (
            guest._caller.channel, seat.address, 47474)  # fmt: skip
        party.network._carry(channel.write(message), sender, to)
        party.run(0.05)
    assert all((each.problem is None) == (each.status in (CONNECTING, RUNNING)) for each in (host, guest))


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(0, 130), st.binary(max_size=4), st.booleans()), max_size=6))
def test_no_damaged_greeting_makes_a_room_raise(attempts):
    party = Party(3, guests=1, network=Recorded(0.02)).run(0.05)
    for index, place, junk, is_cut in attempts:
        data, sender, to = party.network.datagrams[index % len(party.network.datagrams)]
        data = data[:place] + junk + data[place + len(junk) : -8] * (not is_cut)
        party.network._carry(sign(key_of(CODE), data), sender, to)
        party.run(0.02)
    assert party.host.room.problem is None
