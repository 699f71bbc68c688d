import math

import pytest
from words import ROOT

from floptle_arcade import DIALOGUE, MENU, DialogueBox, InputMap, Key, MapError, Menu, Pad
from floptle_arcade.cli import main
from floptle_arcade.maps.bindings import Binding
from floptle_arcade.maps.entries import served
from floptle_arcade.maps.input_map import entries_of
from floptle_arcade.rebinding import conflicts
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.testing import Playtest
from tests.demos.test_fighter import enter

ONE, TWO = InputMap.starter(), InputMap.starter(players=2)


def controls(input_map, player, on_pad=False):
    return {
        (entry.name, source)
        for entry in entries_of(input_map)
        for binding in served(entry, player)
        for source in binding.sources
        if isinstance(source, Pad) == on_pad
    }


def clashes(input_map):
    return {
        (entry.name, other.name, other.player == player)
        for entry in entries_of(input_map)
        for player in range(1, input_map.players + 1)
        for slot, binding in enumerate(served(entry, player))
        for part, source in (binding.parts or {None: binding.sources[0]}).items()
        if source is not Key.ESCAPE
        for other in conflicts.find(input_map, Place(entry.name, slot, part, player), Binding(source), [MENU, DIALOGUE])
    }


def test_two_players_share_only_escape_and_need_no_number_pad():
    first, second = ({source for _, source in controls(TWO, player)} for player in (1, 2))
    assert first & second == {Key.ESCAPE}
    assert all(isinstance(source, Key) and "Numpad" not in source.value for source in second - {Key.NUMPAD_ENTER})
    for player in (1, 2):
        own = {name for name, source in controls(TWO, player) if source not in (Key.ESCAPE, Key.NUMPAD_ENTER)}
        assert own >= {"Move", "Jump", "Fire", "Navigate", "Confirm", "Cancel", "Advance", "Skip"}


def test_sharing_the_keyboard_adds_no_conflict():
    assert {("Jump", "Fly", True)} <= clashes(TWO) <= clashes(ONE)


def test_each_half_of_the_keyboard_plays_for_its_own_player():
    game = Playtest(TWO).press("KeyD").press("ArrowUp").press("Enter").press("Escape").run(frames=1)
    players = [game.system.player(number) for number in (1, 2)]
    assert [(tuple(me.axis2("Move")), me.pressed("Jump"), me.pressed("Pause")) for me in players] == [
        ((1, 0), False, True),
        ((0, 1), True, True),
    ]


def test_further_players_have_pads_only():
    many = InputMap.starter(players=16)
    assert controls(many, 16) == {("Pause", Key.ESCAPE), ("Cancel", Key.ESCAPE)}
    assert controls(many, 16, on_pad=True) == controls(many, 1, on_pad=True) == controls(ONE, 1, on_pad=True)
    assert InputMap.parse(many.dumps()) == many


@pytest.mark.parametrize("players", [0, -1, 17, "2", 2.0, 1.0, True, None])
def test_a_bad_number_of_players_is_refused(players):
    with pytest.raises(MapError, match="players must be a whole number from 1 to 16"):
        InputMap.starter(players=players)


def test_init_for_two_writes_a_game_for_two_and_check_finds_only_unused_names(tmp_path, capsys):
    folder = str(tmp_path / "game")
    assert main(["init", folder, "--players", "17"]) == 1 and not (tmp_path / "game").exists()
    assert main(["init", folder, "--players", "2"]) == main(["check", folder]) == 0
    assert capsys.readouterr().out.endswith("0 errors, 1 warning.\n")
    assert main(["init", folder, "--players", "3"]) == 1 and "has players: 2" in capsys.readouterr().err
    assert InputMap.load(tmp_path / "game" / "input.ron") == TWO
    assert "player_number=player" in (tmp_path / "game" / "main.py").read_text()


DEMOS = {path.parent.name: InputMap.load(path) for path in sorted(ROOT.glob("demos/*/input.ron"))}
MAPS = {"one": ONE, "two": TWO, **DEMOS}
WALK, BACK, CROUCH = "6" * 60, "4" * 60, "2" * 60


@pytest.mark.parametrize("facing", [1, -1])
@pytest.mark.parametrize("name", ["one", "two", "fighter"])
@pytest.mark.parametrize(("digits", "move"), [
    (WALK + "5556", None), (BACK + "5554", None), (CROUCH + "5552", None), ("66544556", None),
    ("66556", "ff"), ("44554", "bb"), ("22552", "dd"), (WALK + "5566556", "ff"), (BACK + "5544554", "bb"),
    (WALK + "5522336", "qcf"), (WALK + "3322336", "qcf"), (BACK[:20] + "5522114", "qcb"),
    ("662233", "dp"), ("6622336", "dp"), ("442211", "rdp"),
    (WALK + "2233", "dp"), (WALK + "332233", "dp"), (WALK + "55662233", "dp"), (BACK + "2211", "rdp"),
    ("1" * 40 + "6", "chargeF"), ("7" * 20 + "4" * 20 + "6", "chargeF"), ("1" * 40 + "3", "chargeF"),
    ("1" * 39 + "6", None), ("1" * 40 + "8", "chargeU"), ("3" * 40 + "9", "chargeU"), ("1" * 40 + "7", "chargeU"),
], ids=lambda each: str(each)[-12:])  # fmt: skip
def test_the_move_that_comes_out_is_the_one_that_was_meant(name, facing, digits, move):
    game, known = Playtest(MAPS[name]), [motion.name for motion in MAPS[name].motions]
    game.input.set_facing(facing)
    enter(game, digits if facing > 0 else digits.translate(str.maketrans("134679", "316497")))
    found = game.input.best_motion(sorted(known, key=lambda each: "dp" not in each))  # uppercuts win a tie
    assert (found and found.name) == (move if move in known else None)


def flick(game, degrees, *tilts):
    for tilt, ticks in tilts:
        x, y = (round(tilt * part(math.radians(degrees)), 6) for part in (math.cos, math.sin))
        game.tilt("Pad:LeftStickX", x).tilt("Pad:LeftStickY", y).run(ticks=ticks)
    return game


@pytest.mark.parametrize("degrees", range(0, 360, 15))
@pytest.mark.parametrize("name", ["one", "two", "fighter"])
def test_a_sticks_rebound_is_no_direction_but_a_turn_is(name, degrees):
    game = flick(Playtest(MAPS[name]), degrees, (1, 10))
    pushed = game.input.dir()
    flick(game, degrees, (-0.7, 2), (-0.3, 1), (0, 10))
    assert {moment.dir for moment in game.input.history()} == {5, pushed}
    assert flick(game, degrees, (1, 10), (-1, 1)).input.dir() == 10 - pushed


@pytest.mark.parametrize("name", MAPS)
def test_whoever_confirms_with_enter_can_use_the_numpads(name):
    heard = {}
    for key in ("Enter", "NumpadEnter"):
        game = Playtest(MAPS[name]).tap(key).run(ticks=1)
        players = map(game.system.player, range(1, MAPS[name].players + 1))
        heard[key] = [{"Confirm", "Advance"}.intersection(me.presses()) for me in players]
    assert heard["Enter"] == heard["NumpadEnter"] and "Confirm" in heard["Enter"][:2][-1]


def test_the_numpads_enter_closes_a_menu_and_goes_through_a_dialogue():
    game = Playtest()
    for widget in (Menu("", ["Close"]), DialogueBox(["Hi"])):
        game.add(widget)
        assert game.run(1) and widget.is_open
        assert game.tap("NumpadEnter").run(frames=2) and not widget.is_open
