"""Whole sessions, over seeded links."""

import contextlib
import heapq
import itertools
import random
import zlib

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st
from words import seeds

from floptle_arcade import (
    Action,
    Axis2,
    InputMap,
    Keys2,
    Motion,
    PredictedNode,
    RollbackSession,
    SessionStatus,
    SpectatorSession,
)  # fmt: skip
from floptle_arcade.demos.fighter.game import MAP as FIGHTER
from floptle_arcade.netplay.packets import Ack, Packet, Run
from floptle_arcade.testing import Playtest

DT = 1 / 60


def small(players=2):
    return InputMap(
        [Action("Jump", ["KeyF"])], axes2=[Axis2("Move", [Keys2("KeyW", "KeyS", "KeyA", "KeyD")])], players=players
    )


class Tally(PredictedNode):
    """Its state is a sum of all that it has read and heard."""

    state = 0

    def on_fixed_update(self, delta_time):
        self.note(self.input.presses(), self.input.axis2("Move"))

    def on_input(self, event):
        self.note(event)

    def note(self, *what):
        self.state = zlib.crc32(repr(what).encode(), self.state)


class Machine:
    def __init__(self, number, input_map=None, dt=DT, **options):
        self.number, self.game, self.dt = number, Playtest(input_map or small()), dt
        self.nodes = [self.game.add(Tally(), each + 1) for each in range(self.game.system.map.players)]
        self.events, self.confirmed, self.last_tick = [], [], 10**9
        self.watches = number > len(self.nodes)
        options |= {"step": self.game.view.step_tick, "on_event": lambda *event: self.events.append(event)}
        if self.watches:
            self.session = SpectatorSession(self.game.system, number, **options)
        else:
            self.session = RollbackSession(
                self.game.system, number, save=self.state, load=self.load, checksum=sum,
                on_confirmed=lambda tick, inputs: self.confirmed.append(inputs), **options,
            )  # fmt: skip
        self.game.view.tick_inputs = self.tick_inputs

    def state(self):
        return tuple(node.state for node in self.nodes)

    def load(self, states):
        assert self.session.resimulating
        for node, state in zip(self.nodes, states, strict=True):
            node.state = state

    def tick_inputs(self, local):
        if self.watches:
            return self.session.advance(self.dt)
        return self.session.advance(self.dt, local[0] if self.session.tick < self.last_tick else None)


def keys(game, chance):
    if chance.random() < 0.25:
        chance.choice([game.press, game.release, game.tap])(f"Key{chance.choice('WASDF')}")


class Network:
    """Spectators hang on player 1. `lag` is one way, in ticks."""

    def __init__(self, *machines, lag=(1, 1), loss=0.0, doubled=0.0, seed=1, play=keys):
        self.machines, self.lag, self.loss, self.doubled, self.play = list(machines), lag, loss, doubled, play
        self.chance, self.now, self.flying, self.sizes, self.cut = random.Random(seed), 0, [], [], set()
        self.order = itertools.count()

    def run(self, ticks, idle=lambda machine: False):
        for _ in range(ticks):
            self.now += 1
            by_number = {each.number: each for each in self.machines}
            while self.flying and self.flying[0][0] <= self.now:
                *_, to, packet = heapq.heappop(self.flying)
                if to in by_number:
                    by_number[to].session.receive(packet)
            for machine in (each for each in self.machines if not idle(each)):
                self.play(machine.game, self.chance)
                machine.game.run(ticks=1)
                for other in self.machines:
                    if other is not machine and (
                        not (machine.watches or other.watches) or 1 in (machine.number, other.number)
                    ):
                        self.send(machine, other.number)
        return self

    def send(self, machine, to):
        packet = machine.session.outgoing() if machine.watches else machine.session.outgoing(to)
        self.sizes.append(len(packet))
        if (machine.number, to) not in self.cut and self.chance.random() >= self.loss:
            for _ in range(1 + (self.chance.random() < self.doubled)):
                heapq.heappush(self.flying, (self.now + self.chance.randint(*self.lag), next(self.order), to, packet))

    def finish(self, tick, machines=None):
        machines = machines or self.machines
        for machine in self.machines:
            machine.last_tick = tick
        while any(getattr(each.session, "confirmed_tick", each.session.tick) < tick for each in machines):
            assert self.run(10).now < 4 * tick + 2000 and [each.session.problem for each in machines] == [None] * len(
                machines
            )
        assert len({each.state() for each in machines}) == 1 and max(self.sizes) <= 1200
        return self


def with_no_link(machine):
    alone = Machine(1, machine.game.system.map)
    for inputs in machine.confirmed:
        alone.game.view.step_tick(DT, inputs)
    return alone.state()


def party(players, watchers=0, input_map=None, **options):
    input_map = input_map or small(players)
    playing = [Machine(each, input_map, spectators=watchers * (each == 1), **options) for each in range(1, players + 1)]
    return playing + [Machine(players + 1 + each, input_map) for each in range(watchers)]


BAD = {"lag": (6, 12), "loss": 0.2, "doubled": 0.1}  # 150 ms, with jitter, and so reordering


@pytest.mark.parametrize("ticks", [400, pytest.param(10_000, marks=pytest.mark.long)])
def test_four_peers_and_a_spectator_end_as_they_would_with_no_link(ticks):
    machines = party(4, 1, max_rollback=12)
    made = [[] for _ in range(4)]
    for machine, own in zip(machines, made, strict=False):
        machine.game.view.tick_inputs = lambda local, m=machine, own=own: (
            (inputs := m.tick_inputs(local)) and (own.append(local[0]) or inputs)
        )
    network = Network(*machines, **BAD).finish(ticks)
    assert machines[0].state() == with_no_link(machines[0]) and network.now < 1.1 * ticks + 40
    assert all(
        list(each[2:]) == own[:-2] for each, own in zip(zip(*machines[2].confirmed, strict=True), made, strict=True)
    )
    assert (
        len({each.session.seed for each in machines}) == 1
        and min(each.session.rollbacks for each in machines[:4]) > ticks / 10
    )


@pytest.mark.parametrize("seed", seeds(6))
def test_players_who_leave_go_idle_on_the_same_tick_for_everyone(seed):
    machines = party(4, 1, timeout=1)
    network = Network(*machines, seed=seed, **BAD).run(100)
    first, second = machines[3], machines[1 + seed % 2]
    network.cut |= {(4, 1 + seed % 3)}  # so that the peers have had different amounts
    network.run(8)
    for leaver, after in ((first, [3, 40, 70][seed // 2]), (second, 0)):
        leaver.session.close() if seed % 3 else network.machines.remove(leaver)
        network.run(after)
    staying = [each for each in machines if each not in (first, second)]
    network.finish(400, staying)
    assert all(each.session.left == staying[0].session.left for each in staying)
    assert all({("left", 4), ("left", second.number)} <= set(each.events) for each in staying)
    assert "Jump" not in repr(staying[0].confirmed[-1][3]) and staying[0].state() == with_no_link(staying[0])


@pytest.mark.parametrize("how", ["closes", "vanishes", "starts again"])
@pytest.mark.parametrize("next_seed", [1, 9])
def test_the_rest_share_a_seed_when_player_1_goes_before_all_have_come(how, next_seed):
    first, (_, second, third) = Machine(1, small(3), seed=5), party(3, timeout=1)
    network = Network(first, second, lag=(1, 3), loss=0.2).run(20)
    if how == "closes":
        first.session.close()
    network.run(10).machines = [second, *party(3, seed=next_seed)[:1] * (how == "starts again")]
    network.run(50).machines.append(third)
    network.finish(60, [second, third])
    assert second.session.seed == third.session.seed == first.session.seed
    assert third.events[0] == ("started", 3) and ("resumed", 2) not in third.events


@pytest.mark.parametrize("delays", [(0, 10), (2, 2), (0, 0, 10)])
def test_everyone_sees_the_end_of_a_match_though_each_closes_on_seeing_it(delays):
    machines = [Machine(number, small(len(delays)), input_delay=delay) for number, delay in enumerate(delays, 1)]
    network = Network(*machines, lag=(1, 3), loss=0.4)
    for machine in machines:
        machine.last_tick = 60
    for _ in range(150):
        for machine in network.run(1).machines:
            if machine.session.confirmed_tick == 60:
                machine.session.close()
    assert {(each.session.confirmed_tick, each.state()) for each in machines} == {(60, machines[0].state())}


def test_a_peer_that_hears_nobody_ends_its_own_session_and_throws_nobody_out():
    machines = party(3, timeout=1)
    network = Network(*machines).run(50)
    network.cut |= {(1, 3)}
    network.run(5).cut |= {(2, 3)}
    network.run(70).finish(300, machines[:2])
    assert machines[2].session.status is SessionStatus.TIMED_OUT and list(machines[0].session.left) == [3]


@pytest.mark.long
def test_a_late_spectator_catches_up_and_sees_the_match_end():
    *players, watcher = party(2, 1)
    network = Network(*players, **BAD).run(900)
    network.machines.append(watcher)
    network.run(500)
    assert players[0].session.tick - watcher.session.tick < 60
    network.finish(1500)
    players[0].session.close()
    network.run(40)
    assert [each.session.problem for each in (players[1], watcher)] == [
        "The other player has left.",
        "The match has ended.",
    ]


def test_a_spectator_with_another_game_is_told_why_and_does_no_harm():
    players, watcher = party(2, 1)[:2], Machine(3, game_version="2.0")
    Network(*players, watcher).finish(60, players)
    assert watcher.session.problem == "The game's version is '2.0' here and '' there."


def test_a_game_hears_of_the_link_and_can_read_its_ping_and_depth():
    here, there = party(2, seed=7)
    network = Network(here, there, lag=(3, 3))
    assert (
        here.session.ping() is None and network.run(120) and here.session.ping() == pytest.approx(0.1, abs=DT + 0.002)
    )
    assert 1 <= here.session.rollback_depth <= 3 and not here.session.resimulating
    network.run(40, idle=lambda machine: machine is there).run(20)
    assert here.events == [("started", 1), ("interrupted", 2), ("resumed", 2)] and there.session.seed == 7


@pytest.mark.parametrize(("theirs", "says"), [
    ({"game_version": "1.1"}, "version is"), ({"dt": 1 / 120}, "tick rate is"),
    ({"input_map": attrs.evolve(small(), motions=[Motion(f"{each**9:x}", [2], 1) for each in range(400)])}, "different maps"),
])  # fmt: skip
def test_a_caller_with_another_game_is_told_what_differs_and_the_real_guest_still_plays(theirs, says):
    host, caller, guest = Machine(1), Machine(2, **theirs), Machine(2)
    host.session.receive(caller.session.outgoing())  # before either knows its tick rate
    network = Network(host, caller, lag=(2, 2)).run(20)
    assert caller.session.status is SessionStatus.REFUSED and says in caller.session.problem
    assert host.session.status is SessionStatus.CONNECTING and max(network.sizes) <= 1200
    host.session.receive(caller.session.outgoing())
    Network(host, guest, play=lambda game, chance: host.session.receive(caller.session.outgoing())).finish(60)


def test_a_host_with_an_older_protocol_is_named_but_one_stray_packet_is_not_believed():
    guest, body = Machine(2), b"FLA3\1" + bytes(40)
    old = body + zlib.crc32(body).to_bytes(4, "little")
    assert not guest.session.receive(old) and guest.game.run(2) and guest.session.problem is None
    for _ in range(70):
        guest.session.receive(old)
        guest.game.run(ticks=1)
    assert "an older protocol (FLA3" in guest.session.problem


@pytest.mark.parametrize("victim", [0, 1])
def test_no_packet_of_the_last_match_harms_a_rematch(victim):
    old = party(2)
    network, late = Network(*old), []
    for _ in range(30):
        late.append(old[1 - victim].session.outgoing())
        network.run(1)
    new = party(2)
    for each in late:
        new[victim].session.receive(each)
    assert new[victim].session.status is SessionStatus.CONNECTING
    network = Network(*new).run(30)
    assert not any(map(new[victim].session.receive, late)) and new[0].session.seed == new[1].session.seed
    network.finish(100)


def test_a_peer_that_starts_again_does_not_get_back_into_the_match():
    (here, there), again = party(2, timeout=1), Machine(2)
    Network(here, there).run(50)
    Network(here, again).run(70)
    assert (here.session.status, again.session.status) == (SessionStatus.TIMED_OUT, SessionStatus.CONNECTING)


@pytest.mark.parametrize("trouble", ["a stall", "a fast clock"])
def test_peers_share_the_guessing_evenly(trouble):
    here, there = party(2, max_rollback=12)
    network, differences = Network(here, there, lag=(6, 6)).run(100), []
    if trouble == "a stall":
        network.run(120, idle=lambda machine: machine is there).run(120)
    start = there.session.tick
    for tick in range(1000):
        network.run(
            1, idle=lambda machine, tick=tick: machine is there and trouble == "a fast clock" and tick % 50 == 0
        )
        differences.append(2 * (here.session.tick - there.session.tick))
    assert abs(sum(differences)) < 1500 and max(map(abs, differences)) <= 4 and there.session.tick - start >= 975


def aim(game, chance):
    game.move_mouse(chance.gauss(0, 9), chance.gauss(0, 9))
    game.tilt("Pad:LeftStickX", chance.uniform(-1, 1)).tilt("Pad:LeftStickY", chance.uniform(-1, 1))


@pytest.mark.parametrize("loss", [0, 0.2])
@pytest.mark.parametrize(("input_map", "play", "lag", "most"), [
    (InputMap.load(FIGHTER), keys, 6, 5000),
    pytest.param(attrs.evolve(InputMap.starter(), players=2), aim, 12, 20_000, marks=pytest.mark.long),
], ids=["a fighter at 100 ms", "stick and mouse at 200 ms"])  # fmt: skip
def test_a_session_sends_little_and_runs_at_full_speed(input_map, play, lag, most, loss):
    network = Network(*party(2, input_map=input_map, max_rollback=20), lag=(lag, lag), loss=loss, play=play).finish(600)
    print(f"{60 * sum(network.sizes) / len(network.sizes):.0f} bytes a second")
    assert 60 * sum(network.sizes) / len(network.sizes) < most and network.now < 680


def test_presses_made_while_connecting_stay_out_and_facing_holds():
    here, there = party(2)
    for machine in (here, there):
        machine.game.input.player(2).set_facing(-1)
    here.game.tap("KeyF", "KeyW").run(ticks=3).tap("KeyF")
    there.game.press("KeyD")
    Network(here, there, play=lambda game, chance: None).finish(20)
    assert not here.game.input.toggled("Jump") and here.game.input.player(2).dir() == 4


numbers = st.integers(0, 5)
runs = st.builds(Run, numbers, st.integers(0, 40), st.binary(max_size=12)) | st.builds(
    Run.of, numbers, st.integers(0, 300), st.lists(st.binary(max_size=24) | st.just(b"\2" + bytes(20)), max_size=4)
)
forgeries = st.fixed_dictionaries({}, optional={
    "sender": numbers, "stamp": st.integers(0, 65535), "echo": st.integers(0, 65535), "made": st.integers(0, 2**32 - 1),
    "gone": st.frozensets(numbers), "ending": st.sampled_from(list(SessionStatus)[2:]), "hello": st.binary(max_size=40), "runs": st.lists(runs, max_size=2),
    "acks": st.lists(st.builds(Ack, numbers, st.integers(0, 30) | st.just(2**32 - 1), st.integers(0, 255)), max_size=2),
})  # fmt: skip


@given(
    st.lists(
        st.tuples(st.sampled_from([(2, 1), (4, 1), (1, 4)]), forgeries, st.integers(0, 80), st.binary(max_size=2)),
        max_size=4,
    )
)
def test_no_packet_makes_a_session_raise(attempts):
    machines = party(3, 1)
    network = Network(*machines).run(8)
    for (sender, to), fields, place, junk in attempts:
        real = machines[sender - 1].session.outgoing(*[to] * (sender != 4))
        body = Packet.from_bytes(real)._replace(**fields).to_bytes()[:-4]
        body = body[:place] + junk + body[place + len(junk) :]
        assert machines[to - 1].session.receive(body + zlib.crc32(body).to_bytes(4, "little")) in (True, False)
        network.run(3)


@given(st.binary(max_size=40))
def test_any_bytes_are_inputs_or_a_value_error(data):
    with contextlib.suppress(ValueError):
        assert len(Run(1, 0, zlib.compress(data)[2:-4]).inputs()) <= 20


def test_two_can_play_on_a_map_for_four():
    machines = party(2, input_map=small(4))
    Network(*machines).run(20)
    assert {each.session.status for each in machines} == {SessionStatus.CONNECTING}
    host, guest, watcher = (Machine(1, small(4), players=2, spectators=1), Machine(2, small(4), players=2),
                            Machine(5, small(4)))  # fmt: skip
    Network(host, guest, watcher, lag=(1, 4)).finish(80)
    assert host.session.left == {} and all("held=[]" in repr(inputs[3]) for inputs in host.confirmed)


def test_a_guest_who_expects_more_players_is_told_so():
    host, guest = Machine(1, small(4), players=2), Machine(2, small(4), players=3)
    Network(host, guest).run(10)
    assert (host.session.problem, guest.session.problem) == (None, "The match is for 3 players here and 2 there.")


def test_a_player_who_keeps_talking_but_stops_playing_is_named_and_then_times_out():
    here, there = party(2, timeout=0.5)
    network = Network(here, there).run(30)
    assert here.session.waiting_for == []
    there.last_tick = 0
    network.run(45)
    assert (here.session.waiting_for, here.session.problem) == ([2], None)
    network.run(45)
    assert "held up the match" in here.session.problem and here.session.waiting_for == []
    assert there.session.problem == "The other player has given up waiting for you."


def test_the_rest_play_on_without_a_player_who_holds_them_up():
    *rest, idler = party(3, timeout=0.5)
    network = Network(*rest, idler, lag=(1, 3)).run(30)
    idler.last_tick = 0
    network.run(40)
    assert [each.session.waiting_for for each in rest] == [[3], [3]]
    network.run(60).finish(150, rest)
    assert idler.session.status is SessionStatus.TIMED_OUT and list(rest[0].session.left) == [3]


def test_a_trickle_of_input_cannot_hold_up_a_match_for_ever():
    here, there = party(2, timeout=0.5)
    network = Network(here, there).run(30)
    for _ in range(8):
        there.last_tick = there.session.tick + 1
        network.run(30)
    assert here.session.status is SessionStatus.TIMED_OUT


def test_everyone_hears_of_a_desync_and_its_tick():
    machines = party(3, 1)
    network = Network(*machines, play=lambda game, chance: None).run(40)
    assert machines[0].session.desync_tick is None
    machines[2].nodes[0].state += 1
    network.run(50)
    assert {each.session.status for each in machines} == {SessionStatus.DESYNCED}
    assert [each.session.desync_tick for each in machines[:3]] == [60] * 3


@pytest.mark.parametrize("code", [None, "pear-otter"])
def test_only_those_with_the_code_get_in(code):
    host, guest, caller = Machine(1, code="plum-otter"), Machine(2, code="Plum Otter"), Machine(2, code=code)
    Network(host, caller).run(80)
    assert (host.session.problem, caller.session.problem) == (None, "That is not the host's code.")
    Network(host, guest).finish(40)


def test_a_late_greeting_from_another_host_does_not_give_two_seeds():
    earlier, host, guest = Machine(1, seed=1), Machine(1, seed=2), Machine(2)
    earlier.session.receive(Machine(2).session.outgoing())
    late = earlier.session.outgoing()
    guest.session.receive(late)
    Network(host, guest, lag=(2, 2), play=lambda game, chance: guest.session.receive(late)).finish(40)
    assert host.session.seed == guest.session.seed == 2


@pytest.mark.parametrize("fields", [{"ending": SessionStatus.CLOSED}, {"gone": frozenset({3})}])
def test_what_a_spectator_is_sent_is_not_enough_to_drop_a_player(fields):
    machines = party(3, 1)
    network = Network(*machines).run(20)
    seen = Packet.from_bytes(machines[0].session.outgoing(4))
    for sender, to in ((1, 2), (2, 1)):
        for nonce, to_nonce in itertools.product([seen.nonce, seen.to_nonce], [seen.nonce, seen.to_nonce, 0]):
            assert not machines[to - 1].session.receive(Packet(sender, nonce, to_nonce, **fields).to_bytes())
    network.finish(60)
    assert [each.session.left for each in machines] == [{}] * 4


def test_everyone_starts_with_the_hosts_facings():
    machines = party(2, 1)
    machines[0].game.input.player(2).set_facing(-1)
    machines[1].game.input.player(1).set_facing(-1)
    for machine in machines:
        machine.game.press("KeyD")
    Network(*machines, play=lambda game, chance: None).finish(20)
    assert [[each.game.input.player(n).dir() for n in (1, 2)] for each in machines] == [[6, 4]] * 3


def test_a_spectator_needs_the_code_too():
    players, friend, stranger = party(2, 2, code="plum-otter")[:2], Machine(3, code="plum-otter"), Machine(4)
    Network(*players, friend, stranger).finish(80, [*players, friend])
    assert (stranger.session.tick, stranger.session.problem) == (0, "That is not the host's code.")
