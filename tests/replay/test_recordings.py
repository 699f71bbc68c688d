"""Recordings with no window: the masher makes them, and a Playtest replays them."""

import contextlib
import gzip
import json
import random
import tracemalloc
import zlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from words import RELEASED, Listener

from floptle_arcade import GAMEPLAY, Action, InputMap, InputNode, Menu
from floptle_arcade.cli import main
from floptle_arcade.replay import drift, steps
from floptle_arcade.replay.file import Header, RecordingWriter
from floptle_arcade.testing import Playtest

KEPT = RELEASED / "version-1.rec"
KEPT_RESULT = (300, 56, ["Fire", "Advance", "LookEnable"])


class Fragile(Listener):
    """It has a menu, rolls dice, and breaks after so many ticks."""

    def __init__(self, lasts=600):
        super().__init__(GAMEPLAY)
        self.lasts, self.log = lasts, [random.random()]

    def on_fixed_update(self, delta_time):
        super().on_fixed_update(delta_time)
        self.lasts -= 1
        self.log.append((delta_time, random.random(), self.input.axis2("Move"), self.input.player(2).axis2("Look")))
        if self.input.just_pressed("Interact"):
            self.get_view().add_child(Menu("", ["Close", ("Pray", lambda: self.log.append("prayed"))], pauses=False))
        assert self.lasts, "worn out"


def play(game, how, lasts=600):
    node = game.add(Fragile(lasts))
    with pytest.raises(AssertionError, match="worn out"):
        how(game)
    return node.log, node.ticked, node.framed, game.ticks, game.frames


@pytest.fixture
def recorded(tmp_path):
    play(Playtest(InputMap.starter(2)), lambda game: game.mash(path=tmp_path / "bug.rec"))
    return tmp_path / "bug.rec"


@pytest.mark.parametrize("fps", [7, 60, 144])
def test_the_masher_leaves_a_recording_that_breaks_the_game_in_the_same_way(tmp_path, fps, caplog):
    path = tmp_path / "bug.rec"
    first = play(Playtest(InputMap.starter(2), fps=fps), lambda game: game.tap("Space").run(1).mash(path=path))
    assert first == play(Playtest.replay(path), Playtest.run) and len(set(first[1])) > 4
    assert "at tick 600" in caplog.text and "Too much" not in caplog.text


def test_one_seed_is_one_game_and_a_game_that_holds_up_leaves_no_file(tmp_path, monkeypatch):
    def mashed(seed):
        game = Playtest(InputMap.starter(2))
        node = game.add(Fragile(-1))
        game.mash(10, seed=seed, skip=["Interact", "Fire"]).run(frames=1)
        assert not any(game.input.pressed(each.name) for each in game.system.map.actions)
        assert {"Interact", "Fire"}.isdisjoint(node.ticked) and "Jump" in node.ticked
        return node.log[1:-1]

    monkeypatch.chdir(tmp_path)
    assert mashed(1) == mashed(1) != mashed(2) and not list(tmp_path.glob("*.rec"))


def test_the_masher_will_not_write_over_another_file(tmp_path):
    (tmp_path / "game.py").write_text("precious")
    with pytest.raises(FileExistsError, match="left as it is"):
        Playtest().mash(path=tmp_path / "game.py")


def test_a_replay_runs_in_parts_and_then_is_an_ordinary_playtest(recorded):
    game = Playtest.replay(recorded, InputMap([Action("Wave", ["KeyW"])]))
    assert (game.run(ticks=100).ticks, game.run(frames=20).frames, game.run(1).frames) == (100, 119, 179)
    assert game.run(9999).ticks == 600 and not game.input.pressed("Wave")
    assert game.lose_focus().tap("Space").run(ticks=1).input.just_pressed("Jump") and game.ticks == 601


def test_a_recording_of_version_1_still_plays():
    game = Playtest.replay(KEPT)
    heard = game.add(Listener())
    game.run()
    assert (game.ticks, len(heard.ticked), heard.ticked[:3]) == KEPT_RESULT


def test_a_cut_off_file_plays_as_far_as_it_goes(tmp_path):
    writer = RecordingWriter(tmp_path / "whole.rec", Header())
    for _ in range(20):
        writer.waiting.extend([steps.Tick(random.random()) for _ in range(30)])
        writer.flush()
    data, lengths = writer.path.read_bytes(), []
    writer.close()
    for cut in range(150, len(data) + 1, 97):
        (tmp_path / "cut.rec").write_bytes(data[:cut])
        lengths.append(Playtest.replay(tmp_path / "cut.rec").run().ticks)
    assert lengths == sorted(lengths) and set(lengths) >= set(range(0, 600, 30))


def packed(*lines, version=1):
    header = json.dumps({"format": "floptle-arcade recording", "version": version}).encode()
    return gzip.compress(b"\n".join([header, *(b"%08x %s" % (zlib.crc32(each), each) for each in lines), b""]), 1)


@pytest.mark.parametrize(("data", "says"), [
    (b"", "is not a recording"), (b"print('hello')", "is not a recording"), (gzip.compress(b"[]\n"), "is not a recording"),
    (packed(version=3), "version 3, .* Upgrade"), (packed()[:-5] + b"12345", "damaged|not a recording"),
    (gzip.compress(gzip.decompress(packed(b"[]"))[:-2] + b")\n"), "fails its check"),
    (packed(b" " * 2**25), "unpacks to more"), (packed(b'[["exec","1"]]'), "do not know"),
    (packed(b'[["Offer",[["_close"]]]]'), "do not know"), (packed(b"[" * 100_000), "do not know"),
    (packed(b'[["Tick",NaN]]'), "do not know"), (packed(b'[["Defaults","("]]'), "map cannot be read"),
], ids=range(12))  # fmt: skip
def test_a_bad_file_is_refused_at_once_in_little_memory(tmp_path, data, says):
    (tmp_path / "bad.rec").write_bytes(data)
    tracemalloc.start()
    with pytest.raises(ValueError, match=rf"bad\.rec.*({says})"):
        Playtest.replay(tmp_path / "bad.rec")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**23


def test_the_command_refuses_an_oversized_file_before_it_runs_the_game(tmp_path, capsys):
    with (tmp_path / "big.rec").open("wb") as file:
        file.truncate(2**27 + 1)
    assert main(["replay", str(tmp_path / "big.rec"), __file__]) == 1 and "at most 128 MB" in capsys.readouterr().err


def play_or_refuse(path, data):
    path.write_bytes(data)
    with contextlib.suppress(ValueError):
        game = Playtest.replay(path)
        game.add(InputNode())
        return game.run().ticks


def test_no_damaged_byte_changes_what_is_played(tmp_path):
    data, chance = KEPT.read_bytes(), random.Random(1)
    for place in chance.sample(range(len(data)), 60):
        damaged = data[:place] + bytes([data[place] ^ chance.randrange(1, 256)]) + data[place + 1 :]
        assert play_or_refuse(tmp_path / "bad.rec", damaged) in (None, 0, KEPT_RESULT[0])


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
    | st.sampled_from(["Space", "Left", "South", "LeftStickX", "on_text", "on_key_press", "../x", "InputMap()", 1, 0.5]),
    lambda inner: st.lists(inner, max_size=4),
    max_leaves=4,
)  # fmt: skip
rows = st.sampled_from(list(steps._KINDS.values())).flatmap(
    lambda kind: st.tuples(st.just(kind.__name__), *[values] * len(kind._fields))
)


@settings(suppress_health_check=list(HealthCheck))
@given(st.lists(rows, max_size=20))
def test_made_up_steps_play_or_are_a_value_error(tmp_path, some):
    ticks = play_or_refuse(tmp_path / "odd.rec", packed(*(json.dumps([row]).encode() for row in some)))
    assert ticks in (None, sum(row[0] == "Tick" for row in some))


def test_a_playtest_that_never_mashes_does_not_grow():
    def memory_after(frames):
        for _ in range(frames):
            game.tap("F9").run(frames=1)
        return tracemalloc.get_traced_memory()[0]

    game = Playtest()
    tracemalloc.start()
    first, second = memory_after(2000), memory_after(4000)
    tracemalloc.stop()
    assert second - first < 10_000


def test_the_sum_of_random_is_that_of_its_state():
    for seed in range(3):
        random.seed(seed)
        random.sample(range(999), 400 * seed)
        words = random.getstate()[1]
        assert drift.random_sum() == (words[1] + words[-1]) & 0xFFFF


def test_saving_with_no_recording_says_how_to_get_one():
    with pytest.raises(RuntimeError, match="record=True"):
        Playtest().system.save_recording("bug.rec")
