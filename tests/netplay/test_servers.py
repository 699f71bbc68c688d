import json
import os
import random
import re
import subprocess
import sys
import zlib

import pytest
from words import ROOT

from floptle_arcade import GAMEPLAY, HeadlessView, InputMap, InputNode, NetInput, PredictedNode
from floptle_arcade.testing import Playtest

MAP = InputMap.load(ROOT / "demos" / "fighter" / "input.ron")
PAGE = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "servers.md").read_text(encoding="utf-8"), re.DOTALL)[1]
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


def test_the_page_ends_in_equal_states_at_five_percent_loss_with_no_display(tmp_path):
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    assert "0.05" in PAGE
    subprocess.run([sys.executable, "-c", PAGE], cwd=tmp_path, env=env, check=True)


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
