"""A rollback session, against a peer whose packets the test writes as docs/contributing/protocol.md says."""

import itertools
import json
import struct
import zlib

import pytest
from bare_game import DT, Game, map_of

from floptle_arcade import NetInput, RollbackSession, SessionStatus, handshake
from floptle_arcade.netplay.packets import Packet

MAP = map_of(Jump="Space", players=2)
HEADER = struct.Struct("<4sBIIBBBHHIb")
IDLE = bytes([2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])
HELD = bytes([2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])
PRESS = bytes([2, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0])


def sealed(body):
    return body + struct.pack("<I", zlib.crc32(body))


def packet(inputs=(), *, player=2, received=0, first=0, lead=0, checked=0, checksum=0, hello=None, to=0, gone=0):
    """`hello` is a map. Inputs go in one run, each as its difference from the one before."""
    flags = 2 * bool(checked) | 4 * bool(hello)
    body = HEADER.pack(b"FLA4", player, 77, to, flags, gone, 1, 0, 0, first + len(inputs), lead)
    body += struct.pack("<IQ", checked, checksum) * bool(checked)
    if hello:
        terms = json.dumps(json.loads(zlib.decompress(handshake(hello))), sort_keys=True)
        greeting = struct.pack("<IdBBQHB", zlib.crc32(terms.encode()), DT, 2, 1, 5, 0, 0) + handshake(hello)
        body += struct.pack("<H", len(greeting)) + greeting
    body += struct.pack("<BIB", 1 if player == 2 else 2, received, 0)
    deltas = [
        bytes(new ^ old for new, old in zip(now, before + bytes(len(now)), strict=False))
        for before, now in itertools.pairwise([b"", *(struct.pack("<H", len(each)) + each for each in inputs)])
    ]
    packed = zlib.compress(b"".join(deltas))[2:-4]
    return sealed(body + (struct.pack("<BIH", player, first, len(packed)) + packed) * bool(inputs))


class Side(Game):
    """Its game's state is, for each tick so far, who held Jump: "-", "1", "2" or "12"."""

    def __init__(self, player=1, input_map=MAP, **options):
        super().__init__(input_map)
        self.story, self.loads, self.heard = (), [], 0
        self.session = RollbackSession(
            self.system, player, save=lambda: self.story, load=self.load, step=self.step,
            checksum=lambda story: -len(story), **{"seed": 5} | options,
        )  # fmt: skip

    def load(self, story):
        self.story = story
        self.loads.append(len(story))

    def step(self, dt, inputs):
        self.system.apply_tick(dt, inputs)
        self.story += ("".join(str(player) for player in (1, 2) if self.held(player=player)) or "-",)

    def packet(self, *inputs, **fields):
        return packet(inputs, to=HEADER.unpack_from(self.session.outgoing())[2], **fields)

    def meet(self, player=2):
        assert self.session.receive(self.packet(player=player, hello=self.system.map))
        return self

    def hear(self, *inputs, **fields):
        assert self.session.receive(self.packet(*inputs, first=self.heard, **fields))
        self.heard += len(inputs)
        return self

    def play(self, count=1):
        """Tries that many ticks, and says how many ran."""
        before = self.session.tick
        for _ in range(count):
            if inputs := self.session.advance(DT, self.system.sample_tick(DT)[0]):
                self.step(DT, inputs)
            else:
                self.system.defer_tick()
        return self.session.tick - before

    def keep_step(self, ticks, **fields):
        """With a peer that is idle, prompt and acknowledges everything."""
        for _ in range(ticks):
            assert self.hear(IDLE, received=self.session.tick, lead=99, **fields).play() == 1
        return self

    def says(self):
        said = Packet.from_bytes(self.session.outgoing())
        return said._replace(runs=[(run.first, run.inputs()) for run in said.runs], hello=bool(said.hello))


def test_while_connecting_it_sends_only_its_handshake_and_waits_for_ever():
    side = Side(2, timeout=0.1)
    assert side.play(99) == 0 and (side.says().hello, side.says().runs, side.says().to_nonce) == (True, [], 0)
    assert not side.session.receive(packet([IDLE], player=1))
    session = side.session
    assert (session.status, session.problem, session.confirmed_tick, session.rollbacks) == (
        SessionStatus.CONNECTING,
        None,
        0,
        0,
    )


def test_it_repeats_its_handshake_and_each_input_until_they_are_acknowledged():
    side = Side().meet().press("Space")
    assert side.play(2) == 2 and (side.says().runs, side.says().hello) == ([(0, [IDLE, IDLE, PRESS, HELD])], True)
    said = side.hear(IDLE, received=3).says()
    assert (said.runs, said.hello, said.acks, said.made, said.to_nonce) == ([(3, [HELD])], False, [(2, 1, 0)], 4, 77)
    assert side.hear(received=1).says().runs == [(3, [HELD])]  # from a packet that was overtaken


@pytest.mark.parametrize(("player", "delay"), [(1, 0), (1, 3), (2, 1)])
def test_local_input_takes_effect_after_the_delay_in_the_local_players_seat(player, delay):
    side = Side(player, input_delay=delay).meet(3 - player).press("Space")
    assert side.play(5) == 5 and side.story == ("-",) * delay + (str(player),) * (5 - delay)


def test_a_wrong_guess_is_played_again_from_that_tick_and_a_right_one_is_not():
    side = Side().meet()
    assert side.play(5) == 5 and side.session.confirmed_tick == 0
    assert side.hear(IDLE).play() == 1 and (side.loads, side.session.confirmed_tick) == ([], 1)
    assert side.hear(IDLE, PRESS, HELD).play() == 1
    assert (side.story, side.loads, side.session.rollbacks) == (("-", "-", "2", "2", "2", "2", "2"), [2], 1)
    assert (side.session.confirmed_tick, side.me.player(2).held_secs("Jump")) == (4, 5 * DT)
    assert side.hear(HELD, HELD).play() == 1 and (side.session.rollbacks, side.session.confirmed_tick) == (1, 6)


def test_a_guess_never_repeats_a_press():
    side = Side().meet().hear(PRESS)
    assert side.play(3) == 3 and (side.story, side.presses(player=2)) == (("2", "2", "2"), [])


def test_with_no_local_input_it_only_catches_up():
    side = Side().meet()
    side.play(2)
    assert side.hear(PRESS, HELD).session.advance(DT, None) is None
    assert (side.story, side.session.tick, side.session.confirmed_tick) == (("2", "2"), 2, 2)


def test_doubled_and_overlapping_packets_count_each_input_once():
    side = Side().meet()
    for first, *inputs in ((0, IDLE, PRESS), (0, IDLE), (1, PRESS, HELD, IDLE), (0, IDLE, PRESS)):
        assert side.session.receive(side.packet(*inputs, first=first))
    assert side.play(4) == 4 and (side.story, side.says().acks) == (("-", "2", "2", "-"), [(2, 4, 0)])


@pytest.mark.parametrize(("options", "depth"), [({}, 8), ({"max_rollback": 1}, 1), ({"max_rollback": 3}, 3)])
def test_it_waits_rather_than_predict_too_far(options, depth):
    side = Side(**options).meet()
    assert side.play(20) == depth and side.hear(IDLE, IDLE, lead=99).play(20) == 2


def test_it_waits_once_128_inputs_are_unacknowledged():
    side = Side().meet().hear(*[IDLE] * 200)
    assert side.play(150) == 126 and side.hear(received=5).play(20) == 5


def test_an_input_that_comes_early_waits_and_the_gap_is_reported():
    side = Side().meet().hear(IDLE)
    assert side.session.receive(side.packet(HELD, first=4)) and side.says().acks == [(2, 1, 3)]
    assert side.hear(IDLE, IDLE, PRESS).says().acks == [(2, 5, 0)]


def test_a_side_that_started_six_ticks_early_gives_them_back():
    early, late = Side(1), Side(2)
    late.session.receive(early.session.outgoing())
    for now in range(120):
        early.session.receive(late.session.outgoing())
        late.session.receive(early.session.outgoing())
        early.play()
        late.play(now >= 6)
    assert (early.session.tick, late.session.tick) == (114, 114)


@pytest.mark.parametrize(("options", "seconds"), [({}, 5), ({"timeout": 0.5}, 0.5)])
def test_silence_longer_than_the_timeout_ends_it_and_any_packet_starts_the_count_again(options, seconds):
    side = Side(**options).meet()
    for _ in range(2):
        side.hear().play(int(seconds / DT))
        assert side.session.status is SessionStatus.RUNNING
    assert not side.session.receive(b"noise") and side.play() == 0
    assert side.session.problem == f"Nothing has come from the other player for {seconds} seconds."
    assert side.hear(IDLE, IDLE).play() == 0 and side.session.status is SessionStatus.TIMED_OUT


def test_one_final_state_in_thirty_is_summed_and_the_latest_is_sent():
    side = Side().meet().keep_step(32)
    assert (side.session.checksums, side.says().check) == ({}, None)
    assert side.keep_step(1).session.checksums == {30: 2**64 - 30}
    assert {side.keep_step(30 * (not count)).says().check for count in range(4)} == {(60, 2**64 - 60), None}
    assert list(side.keep_step(930).session.checksums) == list(range(60, 991, 30))


def test_a_state_that_rests_on_a_guess_is_not_summed():
    side = Side().meet().keep_step(30)
    assert side.play(7) > 3 and side.session.checksums == {}
    assert side.hear(IDLE).play() == 1 and list(side.session.checksums) == [30]


@pytest.mark.parametrize("arrives_at", [5, 40])
def test_checksums_are_compared_whichever_comes_first(arrives_at):
    side = Side().meet().keep_step(arrives_at).hear(checked=30, checksum=2**64 - 30).keep_step(40)
    assert side.session.status is SessionStatus.RUNNING
    side = Side().meet().keep_step(arrives_at).hear(checked=30, checksum=7).hear(*[IDLE] * 40, lead=99)
    side.play(40)
    assert (side.session.status, side.session.tick) == (SessionStatus.DESYNCED, max(32, arrives_at))
    assert side.session.problem == "The two games' states differ at tick 30."


def test_the_first_reason_for_ending_stands():
    side = Side(timeout=0.1).meet().keep_step(40)
    side.play(9)
    assert side.hear(checked=30, checksum=7).session.status is SessionStatus.TIMED_OUT


@pytest.mark.parametrize("make", [
    lambda packet: b"", lambda packet: packet()[:-1], lambda packet: packet(IDLE)[:-1] + b"?", lambda packet: sealed(b"FLA4"),
    lambda packet: sealed(b"FLA2" + packet()[4:-4]), lambda packet: sealed(packet(IDLE)[:-5]),
    lambda packet: sealed(packet(IDLE)[:-4] + b"\0"), lambda packet: packet(b""), lambda packet: packet(IDLE, b"\2"),
    lambda packet: packet(IDLE, player=1), lambda packet: packet(IDLE, player=3), lambda packet: packet(IDLE, first=256),
    lambda packet: packet(IDLE, received=3), lambda packet: packet(*[IDLE] * 257), lambda packet: packet(IDLE, gone=4),
    lambda _: packet([IDLE]), lambda _: packet([IDLE], to=1),
], ids=range(17))  # fmt: skip
def test_a_malformed_or_impossible_packet_changes_nothing(make):
    side = Side().meet()
    session, before = side.session, side.session.outgoing()
    assert session.receive(make(side.packet)) is False
    assert (session.outgoing(), session.status, session.problem) == (before, SessionStatus.RUNNING, None)


def test_a_peer_may_be_256_ticks_ahead_and_acknowledge_all_that_was_sent():
    side = Side().meet()
    side.play(3)
    assert side.session.receive(bytearray(side.packet(*[IDLE] * 256, first=3, received=5))) is True
    assert not side.session.receive(side.packet(IDLE, first=259))


@pytest.mark.parametrize(("player", "their_map", "problem"), [
    (2, MAP, "Both sides are player 2. One must be player 1."),
    (1, map_of(Jump="", players=3), "The two games have different maps: players is 2 here and 3 there."),
])  # fmt: skip
def test_a_refused_session_says_why_and_still_sends_its_handshake(player, their_map, problem):
    side = Side(2)
    assert side.session.receive(packet(player=player, hello=their_map)) is True and side.session.problem is None
    assert side.session.receive(side.packet(player=player, hello=their_map)) is True
    assert (side.meet(1).session.status, side.session.problem, side.play()) == (SessionStatus.REFUSED, problem, 0)
    assert side.says().hello and side.says().ending is SessionStatus.REFUSED


def test_ticks_from_before_the_match_are_forgotten_on_both_sides_of_the_handshake():
    side = Side().tap("Space").tick(5).meet()
    assert not side.me.toggled("Jump")
    assert side.tap("Space").tick(5).play() == 1
    assert (side.me.toggled("Jump"), side.me.dir_held_ticks(5), side.loads) == (False, 1, [])


def test_ticks_that_another_screen_ran_in_mid_match_are_undone():
    side = Side().meet().keep_step(5)
    assert side.tap("Space").tick(9).play() == 1
    assert (side.me.toggled("Jump"), side.me.dir_held_ticks(5), side.loads, len(side.story)) == (False, 6, [4], 6)


@pytest.mark.parametrize(("options", "says"), [
    ({"player": 0}, "player"), ({"player": 3}, "player"), ({"input_map": map_of()}, "players"),
    ({"input_delay": -1}, "input_delay"), ({"input_delay": 61}, "input_delay"),
    ({"max_rollback": 0}, "max_rollback"), ({"max_rollback": 61}, "max_rollback"), ({"timeout": -1}, "timeout"),
    ({"input_map": map_of(players=5)}, "two to four"), ({"spectators": 33}, "spectators"), ({"seed": -1}, "seed"),
    ({"game_version": "x" * 65}, "game_version"),
])  # fmt: skip
def test_a_setting_beyond_its_limits_is_refused(options, says):
    with pytest.raises(ValueError, match=says):
        Side(**options)


def test_the_largest_settings_work_and_advance_takes_one_input():
    side = Side(input_delay=60, max_rollback=60).meet().hear(lead=99)
    assert side.play(70) == 60
    with pytest.raises(TypeError, match="one NetInput"):
        side.session.advance(DT, [NetInput.from_bytes(IDLE, MAP)])
