"""Joining with keys and pads, and the lobby."""

import pytest
from words import state

from floptle_arcade import MENU, Action, Axis1, Binding, InputMap, Keys1, Lobby, LostPadPrompt, Menu, TopDownWalker
from floptle_arcade.testing import Playtest

STEAM = "03000000de280000ff11000001000000"


def each_their_own(name, first, second, button, *shared):
    return Action(name, [Binding(first, player=1), Binding(second, player=2), f"Pad:{button}", *shared])


def game_for(players=2, **options):
    actions = [
        each_their_own("Jump", "KeyW", "ArrowUp", "North"),
        each_their_own("Confirm", "Space", "Enter", "South"),
        each_their_own("Cancel", "KeyQ", "Backspace", "East", "Escape"),
        Action("Wave", ["KeyH"]),
    ]
    return Playtest(InputMap(actions, players=players).with_defaults(InputMap.starter()), **options)


def who(game, control, action="Jump"):
    game.tap(control).run(frames=1)
    return [
        number for number in range(1, game.system.map.players + 1) if game.input.player(number).just_pressed(action)
    ]


def joined(*controls, players=2):
    game = game_for(players).plug(2)
    game.system.start_joining(keyboard=True)
    for control in controls:
        assert who(game, control) == []
    game.system.stop_joining()
    return game


@pytest.mark.parametrize(("first", "second"), [
    ("KeyW", "Pad:North"), ("Pad:North", "KeyW"), ("ArrowUp", "KeyW"), ("Pad2:North", "ArrowUp"), ("Pad2:North", "Pad:North"),
])  # fmt: skip
def test_any_two_devices_are_two_players_in_the_order_that_they_joined(first, second):
    game = joined(first, second)
    assert (who(game, first), who(game, second)) == ([1], [2])
    assert not any(who(game, each) for each in {"KeyW", "ArrowUp", "Pad:North", "Pad2:North"} - {first, second})


def test_keys_for_everyone_go_to_those_with_keys_and_prompts_follow():
    game = joined("Pad:North", "KeyH")
    assert who(game, "KeyH", "Wave") == [2] and [game.input.player(each).keys for each in (1, 2)] == [None, 1]
    assert [game.input.player(each).hints("Jump") for each in (1, 2)] == [["Y"], ["W", "Y"]]


def test_an_unbound_key_and_escape_bring_nobody_in():
    assert joined("F9", "Escape", "Backspace", "Pad:North").input.pad.id == "pad 1"


def test_after_two_pads_have_joined_the_keyboard_still_pauses_and_works_menus():
    game = joined("Pad:North", "Pad2:North")
    assert who(game, "Escape", "Pause") == [1]
    menu = game.add(Menu("Paused", ["Resume"]))
    assert game.tap("Enter").run(frames=2) and not menu.is_open


def test_joining_without_the_keyboard_gives_everyone_their_keys_back():
    game = joined("ArrowUp")
    game.system.start_joining()
    assert (who(game, "KeyW"), who(game, "ArrowUp")) == ([1], [2])


def test_a_new_pad_goes_to_the_player_who_has_no_keys():
    game = joined("KeyW", "Pad:North").unplug(1).unplug(2).plug(3, "another kind")
    assert who(game, "Pad3:North") == [2]


def test_code_can_assign_and_swap_devices_and_what_was_held_is_let_go():
    game = joined("KeyW", "Pad:North").press("KeyW", "Pad:North").run(frames=1)
    system = game.system
    system.swap_devices(1, 2)
    assert game.run(frames=1) and {state(system.player(each), "Jump") for each in (1, 2)} == {"release interrupted"}
    game.release("KeyW", "Pad:North")
    assert (who(game, "KeyW"), who(game, "Pad:North")) == ([2], [1])
    system.assign_pad(next(pad for pad in system.pads if pad.id == "pad 2"), 1)
    system.assign_keys(2, 1)
    system.assign_keys(1, None)
    assert [who(game, each) for each in ("Pad:North", "Pad2:North", "ArrowUp", "KeyW")] == [[], [1], [1], []]
    with pytest.raises(TypeError, match=r"system\.pads\[0\]"):
        system.assign_pad(1, 2)


def open_lobby(game, **options):
    log = []
    return game.add(Lobby(log.append, on_cancel=lambda: log.append("back"), **options)), log


def press(game, controls):
    for control in controls.split():
        game.tap(control).run(frames=2)
    return game


@pytest.mark.parametrize("models", [(STEAM, "DualSense"), ("DualSense", "Steam Virtual Gamepad")])
def test_a_pad_that_steam_shows_twice_takes_one_seat(models):
    game = game_for().plug(1, models[0]).plug(2, models[1])
    lobby, log = open_lobby(game)
    for button in ("South", "East", "South", "South", "South"):
        game.tap(f"Pad:{button}", f"Pad2:{button}").run(frames=3)
        assert len(lobby.players) <= 1
    assert log == [[1]] and who(game.tap("Pad2:North"), "Pad:North") == [1]


def test_two_people_who_press_at_once_both_get_in():
    game = game_for().plug(2)
    lobby, _ = open_lobby(game)
    assert game.tap("Pad:South", "Pad2:South").run(frames=1) and lobby.players == [1, 2]
    game = game_for().plug(1, STEAM).plug(2)
    lobby, _ = open_lobby(game)
    assert press(game.tap("Pad:South"), "Pad2:South Pad2:South Pad2:South") and lobby.players == [1, 2]


@pytest.mark.parametrize("in_one_frame", [False, True])
def test_players_join_get_ready_and_start(in_one_frame):
    game = game_for(3).plug()
    lobby, log = open_lobby(game)
    script = "Pad:South Enter Pad:South Pad:South Enter"
    game.tap(*script.split()).run(frames=12) if in_one_frame else press(game, script)
    assert (lobby.players, lobby.ready, log, game.view.paused) == ([1, 2], [1, 2], [], True)
    press(game, "Enter")
    assert (log, lobby.is_open, game.view.paused) == ([[1, 2]], False, False)
    assert (who(game, "Pad:North"), who(game, "ArrowUp"), who(game, "KeyW")) == ([1], [2], [])


@pytest.mark.parametrize(
    ("confirm", "cancel"), [("Pad:South", "Pad:East"), ("Enter", "Backspace"), ("Space", "Escape")]
)
def test_cancel_steps_back_from_ready_to_gone_to_closed_and_devices_go_back(confirm, cancel):
    game = game_for().plug()
    lobby, log = open_lobby(game)
    assert press(game, f"{confirm} {confirm} {cancel}") and (lobby.players, lobby.ready) == ([1], [])
    assert press(game, cancel) and (lobby.players, log) == ([], [])
    assert press(game, cancel) and log == ["back"] and not lobby.is_open
    assert (who(game, "Pad:North"), who(game, "ArrowUp")) == ([1], [2])


def test_it_waits_for_enough_players_and_the_mouse_alone_can_use_it():
    game = game_for().point_at(500, 340)
    lobby, log = open_lobby(game, min_players=2)
    assert press(game, "Mouse:Left Mouse:Left Mouse:Left") and (lobby.ready, log) == ([1], [])
    assert press(game, "Enter Enter Mouse:Left") and log == [[1, 2]]
    with pytest.raises(ValueError, match="the map has players: 2"):
        game.add(Lobby(min_players=3))


def test_as_a_menus_item_it_goes_back_to_the_menu_or_closes_it_to_play():
    game, lobby = game_for(), Lobby()
    menu = game.add(Menu("Title", [("Play", lobby)]))
    assert press(game, "Space Escape") and menu.is_open and not lobby.is_open
    assert press(game, "Space Space Space Space") and not menu.is_open and not game.view.paused


def test_a_pad_that_drops_out_of_the_lobby_gets_its_seat_back_but_is_not_ready():
    game = game_for().plug(2)
    lobby, _ = open_lobby(game)
    assert press(game, "Pad2:South Pad2:South Space").unplug(2).run(frames=2) and lobby.players == [2]
    assert game.plug(2).run(frames=2) and (lobby.players, lobby.ready) == ([1, 2], [])


@pytest.mark.parametrize(("mend", "pad"), [
    (lambda game: game.plug(1), "pad 1"), (lambda game: game.tap("Pad2:North"), "pad 2"), (lambda game: game.tap("Space"), None),
])  # fmt: skip
def test_a_pad_that_drops_out_of_the_game_pauses_it_with_a_prompt(mend, pad):
    game = game_for().plug(2)
    open_lobby(game)
    press(game, "Space Pad:South Space Pad:South Space").unplug(1).run(frames=2)
    assert game.view.paused and game.view.children[-1].title == "Player 2's pad is disconnected"
    mend(game).run(frames=3)
    assert not game.view.paused and getattr(game.input.player(2).pad, "id", None) == pad


def test_a_spare_pad_may_drop_out_and_a_game_may_do_without_the_prompt():
    for options, unplugged in (({}, 2), ({"watch_pads": False}, 1)):
        game = game_for().plug(2)
        open_lobby(game, **options)
        assert not press(game, "Pad:South Pad:South Pad:South").unplug(unplugged).run(frames=2).view.paused


def test_a_pad_plugged_in_during_a_lobby_that_is_cancelled_gets_a_player():
    game = game_for().plug()
    open_lobby(game)
    press(game.plug(2), "Escape")
    assert (who(game, "Pad:North"), who(game, "Pad2:North")) == ([1], [2])


def test_a_pad_unplugged_during_a_lobby_that_is_cancelled_comes_back_to_its_player():
    game = game_for().plug(2)
    open_lobby(game)
    press(game.unplug(1).unplug(2), "Escape").plug(2).plug(1)
    assert (who(game, "Pad:North"), who(game, "Pad2:North")) == ([1], [2])


def test_a_pad_whose_seat_the_keyboard_has_taken_joins_anew():
    game = game_for().plug()
    lobby, _ = open_lobby(game)
    press(press(game, "Pad:South").unplug(), "Space").plug()
    assert press(game, "Pad:South") and (lobby.players, lobby.ready) == ([1, 2], [])


def test_a_second_lobby_takes_the_place_of_the_first():
    game = game_for().plug()
    (first, _), (second, log) = open_lobby(game), open_lobby(game)
    assert not first.is_open and press(game, "Enter") and second.players == [1]
    assert press(game, "Backspace Backspace") and log == ["back"] and not game.view.paused
    assert (who(game, "Pad:North"), who(game, "ArrowUp")) == ([1], [2])


def test_a_new_lobby_takes_away_the_prompt_for_a_lost_pad():
    game = game_for().plug()
    open_lobby(game)
    assert press(game, "Pad:South Pad:South Pad:South").unplug().run(frames=2).view.paused
    _, log = open_lobby(game)
    assert not press(game, "Space Space Space").view.paused and log == [[1]]


@pytest.mark.parametrize("second", ["Pad2:South", "Enter"])
def test_the_prompt_follows_a_pad_that_has_changed_sides(second):
    game = game_for().plug(2)
    open_lobby(game)
    press(game, f"Pad:South {second} Pad:South {second} Pad:South").system.swap_devices(1, 2)
    assert game.run(frames=1).unplug(1).run(frames=2).view.paused
    assert game.view.children[-1].title == "Player 2's pad is disconnected"


def test_the_prompt_follows_the_pad_that_a_lone_player_has_picked_up():
    game = Playtest().plug(2)
    open_lobby(game)
    assert not press(game, "Pad:South Pad:South Pad:South Pad2:South").unplug(1).run(frames=2).view.paused
    assert game.unplug(2).run(frames=2).view.paused and not game.plug(2).run(frames=2).view.paused


def test_the_cards_tell_two_sets_of_keys_apart_though_the_menu_keys_are_everyones():
    left, right = Keys1("KeyA", "KeyD", player=1), Keys1("ArrowLeft", "ArrowRight", player=2)
    game = Playtest(InputMap(axes1=[Axis1("Steer", [left, right])], players=2).with_defaults(InputMap.starter()))
    cards = open_lobby(game)[0]._Lobby__cards
    assert cards._ways_in() == [Binding("Pad:South"), left, right]
    assert [cards._movement(keys)[0] for keys in (1, 2)] == [left, right]


def two_have_started():
    """Player 1 is on the keys, and player 2 on a pad."""
    game = game_for().plug()
    open_lobby(game)
    return press(game, "Space Pad:South Space Pad:South Space")


def is_paused_by_unplugging(game, pad=1):
    return game.run(frames=2).unplug(pad).run(frames=2).view.paused


def test_the_pad_of_a_friend_who_has_left_pauses_nothing():
    alone, keys_back, freed, title, bot = (two_have_started() for _ in range(5))
    alone.add(TopDownWalker())
    keys_back.system.assign_keys(2, 2)
    heroes = [freed.add(TopDownWalker(), player) for player in (1, 2)]
    press(freed, "Pad:North")
    heroes[1].queue_free()
    title.view.input_context = MENU
    bot.add(TopDownWalker(), 2).drive()
    assert [is_paused_by_unplugging(each) for each in (alone, keys_back, freed, title, bot)] == [False] * 5


def test_a_player_with_a_node_or_who_is_using_the_pad_is_in_the_game():
    with_node, without = two_have_started(), two_have_started()
    for game in (with_node, without):
        game.add(TopDownWalker())
    with_node.add(TopDownWalker(), 2)
    assert is_paused_by_unplugging(with_node) and is_paused_by_unplugging(press(without, "Pad:North"))


def test_the_prompt_comes_when_a_player_whose_pad_has_gone_is_back_in_the_game():
    game = two_have_started()
    game.add(TopDownWalker(), 1)
    assert not is_paused_by_unplugging(game)
    game.add(TopDownWalker(), 2)
    assert game.run(frames=1).view.paused


@pytest.mark.parametrize("lobby", [False, True])
@pytest.mark.parametrize(("used", "pauses"), [("KeyW Pad:North", True), ("Pad:North KeyW", False), ("Pad2:North", False)])  # fmt: skip
def test_a_game_for_one_pauses_only_for_the_pad_in_the_players_hands(lobby, used, pauses):
    game = Playtest().plug(2)
    game.add(Lobby() if lobby else LostPadPrompt())
    assert is_paused_by_unplugging(press(game, "Pad:South Pad:South Pad:South " + used)) == pauses


@pytest.mark.parametrize("mend", [lambda game: game.plug(2), lambda game: game.tap("Pad:South"), lambda game: game.tap("Enter")])  # fmt: skip
def test_the_prompt_for_one_stays_until_it_is_answered_and_the_answer_does_nothing_else(mend):
    game = Playtest().plug(2)
    game.add(LostPadPrompt())
    heard, hero = [], game.add(TopDownWalker())
    game.tap("Pad2:North").unplug(2).run(frames=2).tap("ArrowDown").run(frames=2)
    assert game.view.paused and game.view.children[-1].title == "Your pad is disconnected"
    hero.on_input, hero.process_priority = heard.append, 1
    assert not mend(game).run(frames=3).view.paused and not heard
    assert is_paused_by_unplugging(game.tap("Pad:North"))


def test_there_is_one_prompt_however_many_ask_for_it_and_it_goes_with_its_node():
    game = Playtest()
    nodes = [game.add(LostPadPrompt()) for _ in range(2)]
    assert is_paused_by_unplugging(game.tap("Pad:North")) and len(game.view.children) == 3
    for node in nodes:
        node.queue_free()
    assert not game.view.paused and not game.view.children
    game = two_have_started()
    game.add(LostPadPrompt())
    assert is_paused_by_unplugging(game) and len(game.view.children) == 2
