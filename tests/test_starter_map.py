import pytest

from floptle_arcade import DIALOGUE, MENU, InputMap, Key, MapError, Pad
from floptle_arcade.cli import main
from floptle_arcade.maps.bindings import Binding
from floptle_arcade.maps.entries import served
from floptle_arcade.maps.input_map import entries_of
from floptle_arcade.rebinding import conflicts
from floptle_arcade.rebinding.edits import Place
from floptle_arcade.testing import Playtest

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
    assert all(isinstance(source, Key) and "Numpad" not in source.value for source in second)
    for player in (1, 2):
        own = {name for name, source in controls(TWO, player) if source is not Key.ESCAPE}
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
