"""A tick as bytes, snapshots, the map's hash and the handshake."""

import json
import math
import random
import struct
import zlib

import pytest
from bare_game import DT, WALL, WASD, Game, map_of, play, stick
from words import passthrough

from floptle_arcade import (
    Axis1,
    Axis2,
    HandshakeError,
    InputMap,
    Keys1,
    Motion,
    MouseMotion,
    NetInput,
    check_handshake,
    handshake,
)

MAP = map_of(
    Axis1("Zoom", [Keys1("KeyQ", "KeyE"), "Mouse:ScrollY"]),
    Axis2("Move", [WASD, stick()]),
    Axis2("Look", [MouseMotion()]),
    Motion("slam", [8, 2], 6),
    Jump="Space Pad:South",
    Fire="KeyF",
)


@pytest.fixture
def game():
    return Game(MAP).plug()


@pytest.fixture
def peer():
    return Game(MAP)


def ordered(data, *edges):
    """With these (action's index, kind) and no strengths."""
    return data[:-4] + struct.pack(f"<H{'HB' * len(edges)}H", len(edges), *sum(edges, ()), 0)


def wire(held=0, released=0, cut=0, spent=0, presses=(), axes=(0, 0, 0, 0, 0), splits=()):
    """A NetInput for MAP, laid out as docs/contributing/formats.md says."""
    data = struct.pack(
        f"<5BH{len(presses)}H5fH", 2, held, released, cut, spent, len(presses), *presses, *axes, len(splits)
    )
    return data + b"".join(struct.pack(f"<H{len(values)}f", index, *values) for index, *values in splits) + bytes(4)


def sample(game):
    (net,) = game.system.sample_tick(DT)
    return net


def seen(me):
    reads = ("pressed", "just_released", "interrupted", "held_secs", "toggled", "double_tapped", "released_after")
    return (
        [getattr(me, read)(name) for read in (*reads, "buffered") for name in ("Jump", "Fire")],
        [(me.offset_and_velocity(name), me.repeated_direction(name, 0.05, 0.03)) for name in ("Zoom", "Move", "Look")],
        (me.presses(), me.axis1("Zoom"), me.axis2("Move"), me.axis2("Look")),
        (me.dir(), me.dir_held_ticks(me.dir()), me.motion("slam")),
    )


def fnv1a(data):
    value = 14695981039346656037
    for byte in data:
        value = (value ^ byte) * (2**40 + 2**8 + 0xB3) % 2**64
    return value


def test_the_hash_is_fnv_1a_over_the_tagged_names():
    assert fnv1a(b"a") == 0xAF63DC4C8601EC8C
    assert InputMap().hash() == 0xCBF29CE484222325
    assert MAP.hash() == fnv1a(b"AJumpAFire1Zoom2Move2Look")
    assert map_of(Axis2("移動"), Sauté="").hash() == fnv1a("ASauté2移動".encode())


def test_only_names_their_kinds_and_their_order_change_the_hash():
    assert map_of(Motion("m", [2], 3), A="KeyA", B="", players=2).hash() == map_of(A="", B="KeyB").hash()
    assert len({each.hash() for each in (map_of(A="", B=""), map_of(B="", A=""), map_of(Axis1("B"), A=""))}) == 3


def test_the_bytes_are_a_version_masks_presses_axes_and_travel(game):
    assert sample(game).to_bytes() == wire()
    game.tap("KeyF").press("Space").tap("KeyF").lean(0.5, -0.25)
    plain = wire(held=1, released=2, presses=[1, 0, 1], axes=[0, 0.5, -0.25, 0, 0])
    assert sample(game).to_bytes() == ordered(plain, (1, 0), (1, 1), (0, 0), (1, 0), (1, 1))
    assert NetInput.from_bytes(plain, MAP).to_bytes() == plain
    game.lose_focus().press("KeyQ").scroll(3).mouse(1, 2)
    splits = [(0, 3, -1), (2, 1, 2, 0, 0)]
    assert sample(game).to_bytes() == wire(released=1, cut=1, axes=[3, 0, 0, 64, 128], splits=splits)
    assert sample(game.push(WALL)).to_bytes() == wire(spent=3)
    assert sample(game.pop().push(WALL)).to_bytes() == wire()


@pytest.mark.parametrize(("count", "mask"), [(1, b"\1"), (8, b"\x80"), (9, b"\0\1"), (16, b"\0\x80")])
def test_a_mask_is_padded_to_whole_bytes(count, mask):
    game = play(**{f"Idle{index}": "" for index in range(count - 1)}, Last="Space").press("Space")
    data = b"\2" + mask + bytes(3 * len(mask)) + struct.pack("<5H", 1, count - 1, 0, 0, 0)
    assert sample(game).to_bytes() == data
    assert game.apply([NetInput.from_bytes(data, game.system.map)]).held() == ["Last"]


def test_equal_input_is_equal_on_any_device_and_has_no_keys(game, peer):
    by_pad, by_keys = sample(game.press("Pad:South").lean(-1, 0)), sample(peer.press("Space", "KeyA", "KeyX"))
    assert by_pad.to_bytes() == by_keys.to_bytes() and len({by_pad, by_keys}) == 1
    assert by_pad not in (sample(game), by_pad.to_bytes()) and sample(play(A="")) != sample(play(B=""))
    assert repr(by_pad) == "NetInput(held=['Jump'], presses=['Jump'], axes={'Move': Vec2(x=-1.0, y=0.0)})"
    assert not Game(MAP).apply([by_keys]).me.key("x")


@pytest.mark.parametrize(("data", "says"), [
    (b"", "cut short"),
    (b"\3" + wire()[1:], "wire version 3, and this library reads up to version 2"),
    (wire() + b"\0", "stray"),
    (wire(held=4), "stray"),
    (wire(axes=[-0.0, 0, 0, 0, 0]), "stray"),
    (wire(held=1, presses=[2]), "another map"),
    (wire(splits=[(3, 0, 0)]), "another map"),
    (wire(splits=[(0, 1, 1), (0, 1, 1)]), "stray"),
    (wire(axes=[0, 0, math.inf, 0, 0]), "NaN or infinite"),
    (wire(splits=[(0, 1, math.nan)]), "NaN or infinite"),
    (wire(cut=1), "contradict"),
    (wire(presses=[0]), "contradict"),
    (wire(held=1, released=1), "contradict"),
    (b"\1" + wire()[1:], "stray"),
    (b"\1" + wire()[1:-5], "cut short"),
    (ordered(wire(held=1, presses=[0]), (0, 0)), "stray"),
    (ordered(wire(released=3), (0, 1), (2, 1)), "another map"),
    (ordered(wire(released=3), (0, 1), (1, 3)), "contradict"),
    (ordered(wire(released=3), (0, 1), (1, 2)), "contradict"),
    (ordered(wire(released=3), (0, 1)), "contradict"),
    (ordered(wire(released=3), (0, 1), (1, 1), (1, 1)), "contradict"),
    (ordered(wire(held=1, presses=[0, 0]), (0, 0), (0, 0)), "contradict"),
])  # fmt: skip
def test_bad_bytes_raise_a_value_error_that_says_why(data, says):
    with pytest.raises(ValueError, match=says):
        NetInput.from_bytes(data, MAP)


def test_the_order_of_edges_is_sent_only_when_it_is_not_the_usual_one(game, peer):
    assert sample(game.press("Space")).to_bytes() == sample(peer.press("Space")).to_bytes() == wire(held=1, presses=[0])
    press_first, release_first = (
        sample(game.press("KeyF").release("Space")),
        sample(peer.release("Space").press("KeyF")),
    )
    plain = wire(held=2, released=1, presses=[1])
    assert (press_first.to_bytes(), release_first.to_bytes()) == (plain, ordered(plain, (0, 1), (1, 0)))
    assert press_first != release_first == NetInput.from_bytes(release_first.to_bytes(), MAP)
    assert sample(game.release("KeyF").tap("KeyF")).to_bytes() == wire(released=2, presses=[1])


def test_a_prediction_has_the_same_levels_and_no_edges_or_travel(game):
    net = sample(game.press("Space", "KeyQ").tap("KeyF").lean(0, 0.5).scroll(3).mouse(1, 2))
    assert net.predicted().to_bytes() == wire(held=1, axes=[-1, 0, 0.5, 0, 0])
    assert sample(game.push(WALL)).predicted().to_bytes() == wire()


def test_sampling_empties_the_tick_bank_and_moves_nothing_else(game):
    inputs = game.tick().press("Space", "KeyD").sent()
    assert (game.state("Jump"), game.me.dir_held_ticks(5), sample(game)) == ("", 1, inputs[0].predicted())
    assert game.frame().state("Jump") == "press held"
    assert (game.apply(inputs).state("Jump"), game.me.buffered("Jump", 1), game.me.dir()) == ("press held", True, 6)


def test_each_player_has_their_own_input_and_the_wrong_ones_are_refused(peer):
    game = play(Jump="Pad:South", players=2).plug(1, 2).press("Pad1:South")
    inputs = game.sent()
    assert (game.apply(inputs[::-1]).held(), game.held(player=2)) == ([], ["Jump"])
    for wrong, error in ((inputs[:1], ValueError), ([b"", b""], TypeError), (peer.sent() * 2, ValueError)):
        with pytest.raises(error, match="NetInput"):
            game.apply(wrong)


def test_a_peer_fed_the_bytes_sees_what_plain_ticks_see_even_within_a_context(game, peer):
    chance, alone = random.Random(3), Game(MAP).plug()
    for each in (game, peer, alone):
        each.push(passthrough("world", 0))
    for _ in range(200):
        for _ in range(chance.randrange(3)):
            do, control = (
                chance.choice([Game.press, Game.release, Game.tap]),
                chance.choice(["Space", "KeyF", "KeyW", "KeyS"]),
            )
            travel = chance.choice([0, 0, 0.1])
            for each in (game, alone):
                do(each, control).scroll(travel).mouse(travel, 0)
        peer.apply(game.sent())
        assert seen(peer.me) == seen(peer.within("world")) == seen(alone.tick().me)


@pytest.mark.parametrize(("before", "data", "state"), [
    (1, wire(released=1), "release"),
    (1, wire(released=1, cut=1), "release interrupted"),
    (1, wire(), "release interrupted"),
    (1, wire(held=1, released=1, presses=[0]), "press held release"),
    (1, wire(held=1, released=1, cut=1, presses=[0]), "press held release interrupted"),
    (1, wire(held=1, presses=[0]), "press held release interrupted"),
    (0, wire(released=1, cut=1, presses=[0]), "press release interrupted"),
    (0, wire(held=1, released=1, presses=[0, 0]), "press held release"),
    (0, wire(held=1), ""),
    (0, wire(released=1), ""),
])  # fmt: skip
def test_a_readers_edges_balance_whatever_a_peer_sends(peer, before, data, state):
    peer.push(passthrough("world", 0)).apply([NetInput.from_bytes(wire(held=before, presses=[0] * before), MAP)])
    assert peer.apply([NetInput.from_bytes(data, MAP)]).state("Jump", "world") == state


def test_a_hold_whose_press_never_arrived_is_timed_from_now_and_is_no_gesture(peer):
    held = [NetInput.from_bytes(wire(held=1), MAP)]
    me = peer.tick(9).apply(held).apply(held).me
    assert (peer.state("Jump"), me.held_secs("Jump"), me.buffered("Jump")) == ("held", 2 * DT, False)
    assert me.long_press_progress("Jump") == 0


def defer(game):
    game.system.sample_tick(DT)
    game.system.defer_tick()
    return game


def test_a_deferred_tick_comes_again_joined_to_what_followed(game):
    defer(defer(game.press("Space").tick().release("Space").tap("KeyF", "KeyD", "KeyQ").mouse(1, 2)))
    game.press("Space").tap("KeyE").mouse(1, 2).tick()
    assert (game.presses(), game.state("Jump")) == (["Fire", "Jump"], "press held release")
    assert (game.axis(), game.axis("Zoom"), game.axis("Look")) == ((1, 0), 1, (128, 256))
    assert (defer(game).tick().presses(), game.axis(), game.axis("Look")) == ([], (0, 0), (0, 0))


def test_a_deferred_release_and_a_held_stick_come_again(game):
    defer(game.press("Space").tick().release("Space").lean(1, 0)).tick()
    assert (game.state("Jump"), game.axis()) == ("release", (1, 0))


def test_deferring_twice_hands_back_no_more_than_once(game):
    defer(game.tap("KeyF").mouse(1, 0)).system.defer_tick()
    assert (game.tick().presses(), game.axis("Look")) == (["Fire"], (64, 0))


def test_travel_that_a_tick_of_no_time_left_banked_is_not_doubled_by_deferring(game):
    game.mouse(1, 0).tick().mouse(2, 0).system.sample_tick(0)
    game.system.defer_tick()
    assert game.tick().axis("Look") == (128, 0)


def test_a_switch_before_a_tick_is_handed_back_drops_what_it_held(game):
    game.tap("KeyF", "KeyD").mouse(1, 0).sent()
    game.push(WALL).pop().system.defer_tick()
    assert (game.tick().presses(), game.axis(), game.axis("Look")) == ([], (0, 0), (0, 0))


def test_a_switch_spends_a_peers_buffered_press_too_even_if_that_tick_is_deferred(game, peer):
    assert peer.apply(game.tap("Space").sent()).me.buffered("Jump", 9)
    assert not peer.apply(defer(game.push(WALL)).sent()).me.buffered("Jump", 9)


def test_a_snapshot_can_be_restored_any_number_of_times_and_replays_exactly(game):
    game.push(passthrough("world", 0)).tap("KeyF").press("Space", "KeyW").tick(2)
    saved, then = game.system.snapshot(), (seen(game.me), seen(game.within("world")))
    tape = [game.release("KeyW").press("KeyS").sent(), game.tap("KeyF").sent(), game.release("Space").sent()]

    def replay():
        played = [(seen(game.apply(inputs).me), seen(game.within("world"))) for inputs in tape]
        game.me.consume("Fire")
        game.me.consume_motion()
        game.me.set_facing(-1)
        game.tick(dt=1)
        return played

    first = replay()
    for _ in range(3):
        game.system.restore(saved)
        assert (seen(game.me), seen(game.within("world"))) == then and replay() == first


def test_a_snapshot_holds_what_the_fighter_calls_change(game):
    me = game.press("KeyW").tick().release("KeyW").tap("KeyF", "Space", "KeyS").tick().me
    me.consume("Jump")
    me.set_facing(-1)
    saved = game.system.snapshot()
    for _ in range(2):
        assert (me.consume("Jump"), me.consume("Fire"), me.motion("slam")) == (False, True, True)
        me.consume_motion()
        me.set_facing(1)
        game.system.restore(saved)
    me.consume_motion()
    game.system.restore(game.system.snapshot())
    assert not me.motion("slam") and game.press("KeyD").tick().me.dir() == 4


def test_a_turn_made_just_before_a_snapshot_counts_in_the_replay(game):
    game.press("KeyD").tick(3).me.set_facing(-1)
    saved = game.system.snapshot()
    game.tick(2).system.restore(saved)
    assert (game.me.dir(), game.tick().me.dir()) == (6, 4)


def test_a_snapshot_leaves_devices_contexts_and_frames_alone(game):
    saved = game.tick().system.snapshot()
    game.push(passthrough("hud", 1)).press("Space").tick().frame().tap("KeyF").system.restore(saved)
    assert (game.state("Jump"), game.state("Jump", "hud"), "hud" in game.system.contexts) == ("press held",) * 2 + (
        True,
    )
    assert (game.tick().presses(), game.held(), game.held("hud")) == (["Fire"], ["Jump"], [])
    with pytest.raises(TypeError, match="snapshot"):
        game.system.restore(None)


def test_a_restored_hold_is_cut_for_a_reader_that_has_lost_sight_of_it_since(game):
    hud = game.push(passthrough("hud", 1)).press("Space").tick().within("hud")
    saved = game.system.snapshot()
    game.pop("hud").tick().system.restore(saved)
    assert game.tick() and (hud.pressed("Jump"), hud.interrupted("Jump")) == (False, True)


def test_a_switch_in_a_future_that_was_undone_hides_no_later_press(game):
    saved = game.system.snapshot()
    game.tick(9).push(WALL).pop().tick().system.restore(saved)
    assert game.tap("KeyF").tick().frame().me.buffered("Fire")


def terms(input_map):
    return json.loads(zlib.decompress(handshake(input_map)))


def hello(**changes):
    return zlib.compress(json.dumps({**terms(MAP), **changes}).encode())


def refusal(theirs, mine=MAP):
    with pytest.raises(HandshakeError) as caught:
        check_handshake(theirs if isinstance(theirs, bytes) else handshake(theirs), mine)
    return str(caught.value).removeprefix("The two games have different maps: ")


def test_a_handshake_is_compressed_json_of_what_must_agree():
    assert terms(MAP) == {
        "version": 4,
        "hash": MAP.hash(),
        "names": ["Jump", "Fire", "Zoom", "Move", "Look"],
        "players": 1,
        "motion_axis": "Move",
        "motions": {"slam": [[8, 2], 6, 0, False, False, 0, False, False]},
    }
    check_handshake(handshake(map_of(Axis2("Move"), motion_axis="Move")), map_of(Axis2("Move", [WASD])))


def test_a_refusal_names_all_that_differs():
    assert refusal(hello(version=5, motions=None)) == "The wire version differs: 4 here, 5 there."
    assert refusal(hello(players=2, motion_axis="Look")) == (
        "players is 1 here and 2 there; motion_axis is 'Move' here and 'Look' there."
    )
    assert refusal(map_of(A="", C=""), map_of(A="", B="")) == (
        "the hash of the actions and axes differs ('B' is only here, 'C' is only there)."
    )
    assert refusal(map_of(B="", A=""), map_of(A="", B="")).endswith(
        "(the same names, in another order or of another kind)."
    )


@pytest.mark.parametrize(
    "change", [{"dirs": [2]}, {"window": 7}, {"charge": 1}, {"strict": True}, {"diagonal_charge": True}]
)
def test_every_field_of_a_motion_must_agree(change):
    mine = [Motion(name, [8, 2], 6) for name in ("same", "slam", "mine")]
    theirs = mine[0], Motion("slam", **{"dirs": [8, 2], "window": 6, **change}), Motion("theirs", [2], 1)
    assert refusal(map_of(*theirs), map_of(*mine)) == "these motions differ: 'slam', 'mine', 'theirs'."


def test_a_refusal_lists_eight_names_at_most():
    many = map_of(*(Motion(name, [2], 1) for name in "abcdefghij"), **dict.fromkeys("ABCDEFGHIJ", ""))
    said = refusal(many, map_of(A=""))
    assert said.count("is only there") == 8 and said.endswith("'g', 'h'.")


def test_a_huge_map_shakes_hands_without_its_names():
    fits, huge = (map_of(**{f"{index:016}": "" for index in range(count)}) for count in (100, 101))
    assert (len(terms(fits)["names"]), terms(huge)["names"]) == (100, [])
    assert refusal(huge, fits) == refusal(fits, huge) == "the hash of the actions and axes differs."


@pytest.mark.parametrize("data", [
    b"", b"hello", zlib.compress(b"{"), zlib.compress(b"[]"), zlib.compress(b"{}"), zlib.compress(b'{"version": 4}'),
    zlib.compress(b"[" * 100_000), hello(players="1"), hello(motions=[]), hello(padding=" " * 2**20),
], ids=range(10))  # fmt: skip
def test_bytes_that_are_no_handshake_are_not_a_refusal(data):
    with pytest.raises(ValueError, match=r"^These bytes are not a handshake\.$") as caught:
        check_handshake(data, MAP)
    assert not isinstance(caught.value, HandshakeError)
