"""What a player can choose on the controls screen, beyond which button does what."""

import pytest
from arcade.types import LBWH
from scenes import TWO

from floptle_arcade import (
    Action,
    Binding,
    ControlsScreen,
    Device,
    InputMap,
    PlayerSettings,
    Press,
    Profiles,
    PromptFamily,
    Stick,
)
from floptle_arcade.contexts.widgets.modal import Modal
from floptle_arcade.testing import Playtest
from tests.contexts.test_controls_screen import choose, key_of, keys, labels
from tests.rebinding.test_rebinding import STARTER, Player, bindings

DEVICES = ["keyboard", "pad", "mouse"]


def presses(system, name, player=1):
    return [binding.press.value for binding in system.bindings(name, player)]


def answers(page):
    return [item.label for item in page.children[-1].items]


def sticks_with(system, field, player=1):
    found = ((axis.name, each) for axis in system.map.axes2 for each in system.bindings(axis.name, player))
    return [name for name, each in found if isinstance(each, Stick) and getattr(each, field)]


@pytest.mark.parametrize("device", DEVICES)
def test_one_device_alone_picks_a_press_style_and_the_settings(device):
    player = Player(device).choose("More", "Sprint").choose("Hold, toggle or turbo").choose("Turbo")
    system = player.game.system
    assert presses(system, "Sprint") == ["Turbo"] * 2 and "Sprint (Turbo)" in labels(player.table)
    player.choose("Settings").choose("-", "Rumble").choose("Automatic").choose("PlayStation")
    player.choose("Off", "Invert X").choose("On", "Snap-back filter").choose("On", "Snap-back filter").choose("Back")
    assert system.settings() == PlayerSettings(0.9, PromptFamily.PLAYSTATION) and "Cross" in labels(player.table)
    assert sticks_with(system, "invert_x") == ["Move"]
    assert sticks_with(system, "snap_back") == []


def test_menu_names_have_no_style_and_what_the_game_made_a_tap_or_a_long_press_stays_one():
    actions = [Action("Use", [Binding("KeyR", press="Long"), "KeyU"]), Action("Roll", [Binding("KeyR", press="Tap")])]
    player = Player("keyboard", InputMap(actions).with_defaults(STARTER))
    for name in ("Roll", "Pause", "Confirm", "Advance", "Move"):
        assert "Hold, toggle or turbo" not in answers(player.choose("More", name).table)
        player.press("Escape")
    player.choose("More", "Use").choose("Hold, toggle or turbo").choose("Toggle")
    assert presses(player.game.system, "Use") == ["Long", "Toggle"]
    assert {"Use (Toggle)", "R (Long)", "U", "Roll", "R (Tap)"} <= labels(player.table)


def test_a_player_in_half_a_window_feels_each_rumble_step_down_to_off_and_nobody_else_is_changed(monkeypatch):
    monkeypatch.setattr(Modal, "screen", lambda modal: LBWH(0, 0, 640, 360))
    game, felt = Playtest(TWO).plug(2).run(frames=1), []
    game.system.raw.disconnect_pad("pad 2")
    game.system.raw.connect_pad("pad 2", rumble=lambda strength, seconds: felt.append(strength))
    game.system.set_settings(PlayerSettings(rumble=0.2), 2)
    screen = game.add(ControlsScreen(), 2)
    keys(choose(choose(game, screen, "Settings"), screen, "-"), "Pad2:South", "Pad2:South")
    assert felt == [0.1, 0, 0] and [game.system.settings(each).rumble for each in (1, 2)] == [1, 0]
    choose(game, screen, "Off", "Invert X")
    assert [sticks_with(game.system, "invert_x", each) for each in (1, 2)] == [[], ["Move"]]


def test_an_axis_page_inverts_x_for_that_axis_alone():
    player = Player("pad").choose("More", "Look").choose("Sensitivity and feel").choose("Off", "Invert X")
    assert sticks_with(player.game.system, "invert_x") == ["Look"]
    assert "On for some" in labels(player.choose("Back").choose("Settings").table.children[0])


@pytest.mark.parametrize("cell", ["C", "B"])
def test_a_click_on_cancel_ends_the_prompt_and_does_nothing_else(cell):
    player = Player("mouse").choose(cell, "Crouch")
    player.game.point_at(*player.table.children[0].cancel_button.center).tap("Mouse:Left").point_at(5, 5).run(frames=3)
    assert (player.game.system.rebinding, player.table.children, player.game.system.map) == (False, (), STARTER)


def test_a_click_anywhere_else_is_the_new_binding():
    player = Player("mouse").choose("C", "Crouch")
    button = player.table.children[0].cancel_button.center
    player.game.point_at(5, 5).tap("Mouse:Left").point_at(*button).run(frames=3)
    assert bindings(player.choose("Keep both").game.system, "Crouch")[0] == "Mouse:Left"


@pytest.mark.parametrize("name", ["Pause", "Cancel"])
def test_escape_can_be_bound_back_and_the_prompt_does_not_say_that_it_cancels(name):
    player = Player("keyboard").choose("Esc", name)
    assert player.table.children[0].note.startswith("Esc cancels")
    player.press("KeyP")
    assert player.choose("P", name).table.children[0].note.startswith("To cancel, wait")
    player.press("Escape")
    player.choose("C", "Crouch").press("Escape")
    assert (player.game.system.map, player.table.children, player.left) == (STARTER, (), [])


def test_a_pad_chord_is_added_on_request_and_replaced_by_another():
    player = Player("pad").choose("More", "Jump").choose("Add a pad combination")
    player.press("Pad:LeftBumper+Pad:North")
    assert "press another" in player.choose("LB+Y").table.children[0]._request()
    player.press("Pad:RightBumper+Pad:North")
    assert bindings(player.game.system, "Jump") == ["Space", "Pad:South", "Pad:RightBumper+Pad:North"]


def test_an_open_screen_follows_a_translation_whose_answers_change(tmp_path):
    jump = Action("Jump", ["Space"], label="Leap", group="Feet")
    player, french = Player("keyboard", InputMap([jump]).with_defaults(STARTER)), {}
    Profiles(player.game.system, "Game", folder=tmp_path)
    player.game.system.translate = lambda text: french.get(text, text)
    player.choose("More", "Leap")
    french |= {"Leap": "Saut", "Feet": "Pieds", "Space": "Espace", "Default": "Base", "Clear {control}": "- {control}"}
    player.game.run(frames=1)
    assert {"Saut", "Pieds", "Espace", "Profile: Base"} <= labels(player.table)
    assert player.table.children[0].title == "Saut" and "- Espace" in answers(player.table)


def dealt(owners):
    crouch = Action("Crouch", [Binding("KeyC", player=1), Binding("KeyM", player=2), "Pad:East"])
    game = Playtest(InputMap([crouch], players=2).with_defaults(STARTER)).plug(2)
    game.system.swap_devices(1, 2)
    game.system.assign_pad(game.system.pads[0], 2)
    if owners[2] is None:
        game.system.assign_keys(1, None)
    return game, game.add(ControlsScreen(), 2)


def test_a_player_who_was_dealt_other_keys_changes_those_and_their_own_pad():
    game, screen = dealt({1: 2, 2: 1})
    system = game.system

    def crouch(player):
        return {str(binding): binding.press for binding in system.bindings("Crouch", player)}

    system.set_binding("Crouch", 0, Binding("KeyN"), 2)
    keys(choose(game, screen, "C", "Crouch"), "KeyX")
    keys(choose(game, screen, "B", "Crouch"), "Pad2:North")
    choose(choose(choose(game, screen, "More", "Crouch"), screen, "Hold, toggle or turbo"), screen, "Toggle")
    assert crouch(1) == {"KeyX": Press.TOGGLE, "Pad:East": Press.HOLD}
    assert crouch(2) == {"KeyN": Press.HOLD, "Pad:North": Press.TOGGLE}
    choose(choose(game, screen, "More", "Crouch (Toggle)"), screen, "Clear X")
    assert list(crouch(1)) == ["Pad:East"]
    choose(choose(game, screen, "Reset all"), screen, "Reset")
    assert [crouch(1), crouch(2)] == [dict.fromkeys([key, "Pad:East"], Press.HOLD) for key in ("KeyC", "KeyN")]


def test_a_player_with_only_a_pad_has_no_keys_to_change():
    game, screen = dealt({1: 2, 2: None})
    game.system.set_binding("Crouch", 0, Binding("KeyN"), 2)
    assert not {"Keyboard", "Alternative", "C", "N", "Space"} & labels(screen.children[0])
    choose(choose(game, screen, "Reset all"), screen, "Reset")
    assert key_of(game.system, "Crouch", 2) == "KeyN"


def test_a_player_who_was_dealt_other_keys_can_reset_one_name():
    game, screen = dealt({1: 2, 2: 1})
    game.system.set_binding("Crouch", 0, Binding("KeyN"), 1)
    choose(game, screen, "More", "Crouch")
    choose(game, screen, "Reset to default")
    assert game.input.player(2).hint("Crouch", Device.KEYBOARD) == "C"


def test_a_press_style_and_the_settings_are_there_after_a_restart(tmp_path):
    player, restarted = Player("keyboard"), Playtest(STARTER)
    Profiles(player.game.system, "Game", folder=tmp_path)
    player.choose("More", "Sprint").choose("Hold, toggle or turbo").choose("Toggle")
    player.choose("Settings").choose("-", "Rumble").choose("Automatic").choose("Nintendo")
    player.choose("On", "Snap-back filter").game.run(2)
    Profiles(restarted.system, "Game", folder=tmp_path)
    assert restarted.system.settings() == PlayerSettings(0.9, PromptFamily.NINTENDO)
    assert sticks_with(restarted.system, "snap_back") == ["Look", "LookFree"]
    assert restarted.tap("ShiftLeft").run(1).input.pressed("Sprint")
