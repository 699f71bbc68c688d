import json
import os
import random
import subprocess
import sys
import zlib
from collections import defaultdict

import pytest
from words import ROOT

from floptle_arcade import GAMEPLAY, HeadlessView, InputMap, InputNode, NetInput, PredictedNode
from floptle_arcade.testing import Playtest

MAP = InputMap.load(ROOT / "demos" / "fighter" / "input.ron")
PAGE = (ROOT / "docs" / "examples" / "server.py").read_text(encoding="utf-8")
DT, HEAD = 1 / 60, 37
READS = "pressed just_pressed just_released interrupted held_secs strength tapped double_tapped long_pressed repeated toggled released_after buffered press_age"


def reads(me):
    return [
        [getattr(me, read)(action.name) for action in MAP.actions for read in READS.split()],
        [me.history(20), me.best_motion([each.name for each in MAP.motions]), me.buffered("Light", release=True)],
        [me.motion(motion.name) for motion in MAP.motions],
        [me.presses(), me.axis2("Move"), me.repeated_direction("Move"), me.dir(), me.dir_held_ticks(me.dir())],
    ]


class Reader(InputNode):
    def __init__(self, context=None):
        self.input_context, self.log = context, []

    def on_fixed_update(self, delta_time):
        self.log.append(reads(self.input))


class Fighter(Reader, PredictedNode):
    def on_input(self, event):
        self.log.append(event)
        if event.pressed and event.action == "Light":
            self.input.consume("Light")
            self.input.set_facing(1 if self.input.toggled("Light") else -1)


def server():
    view = HeadlessView(MAP)
    return view, [view.add_child(Fighter()), view.add_child(Reader(GAMEPLAY))]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    game, ticks = Playtest(MAP), []
    game.view.tick_inputs = lambda local: ticks.append([NetInput.from_bytes(n.to_bytes(), MAP) for n in local]) or local
    game.mash(10, seed=2, path=tmp_path_factory.mktemp("mash") / "mash.rec")
    return ticks


def after(ticks):
    view, nodes = server()
    for inputs in ticks:
        view.step_tick(DT, inputs)
    return view, nodes


def sealed(data):
    return data + zlib.crc32(data).to_bytes(4, "little")


def test_the_page_runs_with_no_display(tmp_path):
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    subprocess.run([sys.executable, "-c", PAGE], cwd=tmp_path, env=env, check=True)


class Dashes(PredictedNode):
    def __init__(self):
        self.presses = self.dashes = 0

    def on_fixed_update(self, delta_time):
        self.presses += self.input.presses().count("Dash")
        self.dashes += self.input.released_after("Dash") is not None


class Online:
    """The page's server and two of its clients. Lag and jitter are in ticks, each way."""

    def __init__(self, lag, jitter=0, loss=0):
        exec(PAGE, page := {})
        self.lag, self.jitter, self.loss, self.luck = lag, jitter, loss, random.Random(1)
        self.server, self.games = page["Server"](), [Playtest(page["MAP"]) for _ in range(2)]
        self.clients = [page["Client"](game.view, player) for player, game in enumerate(self.games, 1)]
        self.seen = [self.server.view.add_child(Dashes(), player_number=player) for player in (1, 2)]
        self.now, self.on_the_way, self.presses = 0, defaultdict(list), [0, 0]

    def send(self, receive, *packet):
        if self.luck.random() >= self.loss:
            self.on_the_way[self.now + self.lag + self.luck.randint(0, self.jitter)].append((receive, packet))

    def deliver(self):
        for receive, packet in self.on_the_way.pop(self.now, ()):
            receive(*packet)

    def run(self, ticks):
        for _ in range(ticks):
            for player, (game, client) in enumerate(zip(self.games, self.clients, strict=True), 1):
                game.run(ticks=1)
                self.send(self.server.receive, player, client.outgoing())
            self.deliver()
            packet = self.server.step()
            for client in self.clients:
                self.send(client.receive, packet)
            self.deliver()
            self.now += 1

    def play(self, ticks):
        """Both dash and run about, and let go at the end."""
        end = self.now + ticks
        while self.now < end:
            for index, game in enumerate(self.games):
                game.press("Space", self.luck.choice(["KeyA", "KeyD"]))
                self.presses[index] += 1
                self.run(self.luck.randint(1, 6))
                game.release("Space", "KeyA", "KeyD")

    def check(self):
        assert [seen.presses for seen in self.seen] == self.presses
        truth = [runner.x for runner in self.server.runners]
        assert all(truth) and all([runner.x for runner in client.runners] == truth for client in self.clients)


@pytest.mark.parametrize(("jitter", "loss"), [(0, 0), (3, 0.2)], ids=["steady", "jitter and loss"])
@pytest.mark.parametrize("lag", [0, 3, 9], ids=["0 ms", "50 ms", "150 ms"])
def test_every_dash_happens_once_and_all_agree(lag, jitter, loss):
    online = Online(lag, jitter, loss)
    online.play(70)
    online.run(40)
    online.check()
    assert [seen.dashes for seen in online.seen] == online.presses


@pytest.mark.parametrize("lag", [0, 3, 9])
def test_on_a_steady_link_a_runner_moves_at_once_and_is_never_pulled_back(lag):
    online = Online(lag)
    online.games[0].press("KeyD")
    for tick in range(1, 40):
        online.run(1)
        assert online.clients[0].runners[0].x == pytest.approx(tick * 200 * DT)
    assert online.server.runners[0].x == pytest.approx((tick - lag) * 200 * DT)


def test_clients_go_further_ahead_when_the_lag_grows_and_fall_back_when_it_shrinks():
    online = Online(0, jitter=1, loss=0.05)
    for online.lag in (0, 9, 3, 0):
        online.play(90)
        assert all(2 * online.lag <= len(client.unconfirmed) <= 2 * online.lag + 5 for client in online.clients)
    online.run(20)
    online.check()
    assert [seen.dashes for seen in online.seen] == online.presses


def test_presses_made_while_the_link_is_down_arrive_once_and_the_clients_recover():
    online = Online(3)
    online.play(10)
    online.loss = 1
    online.play(80)
    assert all(len(client.unconfirmed) == 60 for client in online.clients)
    online.loss = 0
    online.run(140)
    online.check()
    assert all(len(client.unconfirmed) <= 8 for client in online.clients)


def test_a_paused_server_stops_its_nodes_and_a_wrong_path_is_refused(played, tmp_path):
    view, nodes = server()
    view.paused = True
    view.step_tick(DT, played[0])
    assert not nodes[0].log and isinstance(Playtest().view, HeadlessView)
    with pytest.raises(FileNotFoundError):
        HeadlessView(tmp_path / "input.ron")


def test_a_corrected_client_reads_and_hears_what_the_server_does(played):
    (view, nodes), (client, copies) = server(), after(played[100:150])
    for tick, inputs in enumerate(played):
        if tick % 7 == 0:
            client.step_tick(DT, played[-tick])  # a wrong guess
            client.load_input(1, data := view.save_input(1))
            assert client.save_input(1) == data and len(data) < 1200
        for node in (*nodes, *copies):
            node.log.clear()
        view.step_tick(DT, inputs)
        client.step_tick(DT, inputs)
        assert [node.log for node in copies] == [node.log for node in nodes]


def test_a_player_who_is_not_loaded_has_no_presses_from_the_future(played):
    client, _ = after(played[:300])
    client.load_input(2, server()[0].save_input(2))
    assert reads(client.input_system.player(1)) == reads(server()[0].input_system.player(1))


def test_damaged_bytes_are_refused_and_change_nothing(played):
    view, _ = after(played[:200])
    data = view.save_input(1)
    bad = [data[:cut] for cut in range(len(data))] + [data + b"\0", bytes(2**19)]
    bad += [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in range(len(data))]
    bad += [sealed(data[:HEAD] + zlib.compress(text)) for text in (b" " * 2**24, b"[" * 10**5, b"9" * 10**4, b"\xff")]
    for each in bad:
        with pytest.raises(ValueError, match="damaged"):
            view.load_input(1, each)
    with pytest.raises(ValueError, match="version 2"):
        view.load_input(1, sealed(b"\2" + data[1:-4]))
    with pytest.raises(ValueError, match="another map"):
        HeadlessView(InputMap.starter()).load_input(1, data)
    assert view.save_input(1) == data


def places(plain):
    for key in list(plain) if isinstance(plain, dict) else range(len(plain)):
        yield plain, key
        if isinstance(plain[key], list | dict):
            yield from places(plain[key])


def test_whatever_loads_can_be_read_played_on_and_saved(played):
    luck, (view, _), loaded = random.Random(0), server(), 0
    states = {tick: after(played[:tick])[0].save_input(1) for tick in (20, 60, 130)}
    odd = [
        0,
        1,
        -1,
        2,
        10,
        2**100,
        -(2**100),
        2**200,
        None,
        True,
        0.5,
        float("nan"),
        "",
        "Light",
        [],
        {},
        [0],
        {"": [1]},
    ]
    for _ in range(1500):
        tick, data = luck.choice(list(states.items()))
        head, plain = bytearray(data[:HEAD]), json.loads(zlib.decompress(data[HEAD:-4]))
        holder, key = luck.choice(list(places(plain)))
        if (how := luck.random()) < 0.1:
            head[luck.randrange(HEAD)] = luck.randrange(256)
        elif how < 0.3:
            del holder[key]
        else:
            holder[key] = luck.choice(odd)
        try:
            view.load_input(1, sealed(bytes(head) + zlib.compress(json.dumps(plain).encode())))
        except ValueError:
            continue
        loaded += 1
        reads(view.input_system.player(1))
        for inputs in (played[tick], luck.choice(played)):
            view.step_tick(DT, inputs)
        view.save_input(1)
    assert 100 < loaded < 1400
