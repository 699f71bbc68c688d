"""The controls screen as a node over a paused game."""

import random

import pytest
from arcade.types import LBWH
from scenes import NEVER, TWO, Hero, play, script
from words import seeds

from floptle_arcade import ControlsScreen, InputNode, InputSystem, Match, Menu, Profiles, Style
from floptle_arcade.contexts.widgets.modal import Modal
from floptle_arcade.testing import Network, Playtest


def keys(game, *controls):
    for control in controls:
        game.tap(control).run(frames=2)
    return game


def choose(game, screen, label, row=None):
    """Goes to a cell or an item by the d-pad of the screen's player."""
    page, pad = screen, f"Pad{screen.player_number}:"
    while page.children:
        page = page.children[-1]
    if isinstance(page, Menu):
        return keys(game, *[pad + "DPadDown"] * [item.label for item in page.items].index(label), pad + "South")
    number, cell = next(
        (number, cell) for number, cells in enumerate(page._page().rows) for cell in cells
        if cell.label == label and row in (None, cells[0].label)
    )  # fmt: skip
    while page.focused is not cell:
        assert game.frames < 2000, "This player is lost."
        keys(game, pad + ("DPadRight" if page._nearest(*page._focus)[0] == number else "DPadDown"))
    return keys(game, pad + "South")


def key_of(system, name, player):
    return str(system.bindings(name, player)[0])


def labels(page):
    return {cell.label for row in page._page().rows for cell in row}


@pytest.mark.parametrize("back", ["Escape", "Pad:East", "Mouse:Right"])
def test_it_pauses_the_game_until_back_and_can_be_added_again(back):
    game, closed = Playtest().point_at(5, 5), []
    hero, screen = game.add(Hero()), ControlsScreen(hide=iter(["Jump"]), on_close=lambda: closed.append(1))
    for count in (1, 2):
        game.add(screen)
        assert game.view.paused and "Jump" not in labels(screen.children[0])
        keys(game, "KeyC", back)
        assert (screen.is_open, game.view.paused, len(closed), hero.ticked) == (False, False, count, [])
    assert [context.name for context in game.system.contexts] == ["gameplay"]


def test_a_menu_opens_it_in_its_own_style_and_escape_goes_back_one_level():
    game, screen, style = Playtest(), ControlsScreen(), Style(font_size=20)
    menu = game.add(Menu("Paused", ["Resume", ("Controls", screen)], style=style))
    assert keys(game, "ArrowDown", "Enter") and screen.children[0].style is style
    assert keys(game, "Escape") and (screen.is_open, menu.is_open, menu.selected) == (False, True, 1)
    assert keys(game, "Enter") and screen.is_open


@pytest.mark.parametrize("end", [Menu.close, Menu.queue_free])
@pytest.mark.parametrize("presses", [["Enter"], ["Enter", "KeyC"]], ids=["at the prompt", "at a conflict"])
def test_a_menu_that_goes_takes_the_screen_and_its_rebind_with_it(end, presses):
    game, screen = Playtest(), ControlsScreen()
    menu = game.add(Menu("Paused", [("Controls", screen)]))
    assert keys(game, "Enter", *presses).system.rebinding
    end(menu)
    assert (game.system.rebinding, game.view.paused, list(game.system.contexts)) == (False, False, [])
    assert game.add(menu) and not screen.is_open
    assert keys(game, "Enter") and [child.children for child in screen.children] == [()]


@pytest.mark.parametrize("under_a_menu", [False, True])
def test_one_players_screen_is_theirs_alone(under_a_menu, tmp_path):
    game, screen = Playtest(TWO).plug(2), ControlsScreen()
    Profiles(game.system, "Game", folder=tmp_path)
    game.add(Menu("Bag", [("Controls", screen)], pauses=False) if under_a_menu else screen, 2)
    keys(game, *["Pad2:South"] * under_a_menu, "Pad1:East")
    assert game.view.paused and not {"Player 1", "Player 2", "Profile: Default"} & labels(screen.children[0])
    keys(choose(game, screen, "C", "Crouch"), "KeyX")
    assert [key_of(game.system, "Crouch", player) for player in (1, 2)] == ["KeyC", "KeyX"]
    choose(choose(game, screen, "More", "Look"), screen, "Sensitivity and feel")
    assert {"Sensitivity", "Smoothing"} & labels(screen.children[0].children[0]) == {"Sensitivity"}
    keys(game, "Pad2:East").system.set_smoothing("Move", 0.2)
    choose(choose(game, screen, "Reset all"), screen, "Reset")
    assert key_of(game.system, "Crouch", 2) == "KeyC"
    assert [axis.smoothing for axis in game.system.map.axes2 if axis.name == "Move"] == [0.2]


@pytest.mark.parametrize(("choice", "interact"), [("Swap", "KeyC"), ("Replace", "Pad:West"), ("Keep both", "KeyE")])
def test_one_player_settles_a_conflict_without_touching_the_other_and_it_is_saved(choice, interact, tmp_path):
    game = Playtest(TWO).plug(2)
    Profiles(game.system, "Game", folder=tmp_path)
    screen = game.add(ControlsScreen(), 2)
    choose(keys(choose(game, screen, "C", "Crouch"), "KeyE"), screen, choice)
    Profiles(next_run := InputSystem(TWO), "Game", folder=tmp_path)
    for system in (game.system, next_run):
        found = [key_of(system, name, player) for player in (1, 2) for name in ("Crouch", "Interact")]
        assert found == ["KeyC", "KeyE", "KeyE", interact]


def test_one_player_can_neither_take_the_others_key_nor_lock_themselves_out():
    game = Playtest(TWO).plug(2)
    first, second = (game.add(ControlsScreen(), player) for player in (1, 2))
    keys(choose(game, first, "C", "Crouch"), "KeyX")
    keys(choose(game, second, "C", "Crouch"), "KeyX")
    assert [item.label for item in second.children[0].children[0].items] == ["Keep both", "Cancel"]
    before = choose(game, second, "Cancel").system.map
    choose(keys(choose(game, second, "A", "Confirm"), "Pad2:East"), second, "Replace")
    assert game.system.map == before and "pad control" in second.children[0].message


def test_one_players_screen_does_not_spoil_the_rebind_that_the_other_is_deciding():
    game = Playtest(TWO).plug(2)
    first, second = (game.add(ControlsScreen(), player) for player in (1, 2))
    keys(choose(game, first, "B", "Crouch"), "Pad1:West")
    assert keys(game, "Pad2:South") and "Another player" in second.children[0].message
    choose(choose(game, second, "Reset all"), second, "Reset")
    assert keys(game, "Pad2:East") and not second.is_open
    choose(game, first, "Swap")
    assert str(game.system.bindings("Crouch", 1)[1]) == "Pad:West"


@pytest.mark.parametrize("size", [(640, 720), (1280, 360), (640, 360)])
def test_it_keeps_to_a_players_area_and_shows_several_rows(size, monkeypatch):
    monkeypatch.setattr(Modal, "screen", lambda modal: LBWH(0, 0, *size))
    cells = Playtest(TWO).add(ControlsScreen(), 2).children[0]._cells()
    assert all(0 <= rect.left < rect.right <= size[0] and 0 <= rect.bottom < rect.top <= size[1] for *_, rect in cells)
    assert len({row for row, _, _ in cells}) >= 8


@pytest.mark.parametrize(("input_map", "player", "devices"), [
    (None, None, {}), (TWO, None, {"pads": (1, 2)}), (TWO, 2, {"pads": (2,), "keys": False}),
    (TWO, 2, {"pads": (2,)}),
])  # fmt: skip
def test_any_chunking_of_events_into_frames_comes_to_the_same(input_map, player, devices, monkeypatch):
    monkeypatch.setattr("floptle_arcade.contexts.widgets.widget.Widget.repeat_delay", NEVER)

    def outcome(steps, ends_frame):
        game, closed = Playtest(input_map).plug(2), []
        hero, screen = game.add(Hero(), player), ControlsScreen(on_close=lambda: closed.append(1))
        menu = game.add(Menu("Paused", [("Controls", screen)]), player)
        play(game.run(frames=1), steps, ends_frame)
        return closed, menu.is_open, screen.is_open, game.system.map, hero.ticked, hero.framed

    for seed in seeds(10):
        chance = random.Random(seed)
        enter, back = ("Pad2:South", "Pad2:East") if player else ("Enter", "Escape")
        steps = [("tap", enter), *script(seed, 30, **devices), *[("tap", back)] * 2, *script(99 - seed, 10, **devices)]
        cuts = {index for index in range(len(steps)) if chance.random() < 0.2}
        slowly = outcome(steps, lambda index: True)
        assert outcome(steps, cuts.__contains__) == slowly == outcome(steps, lambda index: False), seed


def test_online_there_are_no_tabs_since_everyone_plays_with_player_1s_controls():
    network, games = Network(), [Playtest(TWO), Playtest(TWO)]
    games[0].add(Match.host(lambda players: InputNode(), "127.0.0.1:47474", code="plum", network=network))
    games[1].add(Match.join(lambda players: InputNode(), "127.0.0.1:47474", code="plum", network=network))
    network.run(*games, seconds=1)
    offline = Playtest(TWO)
    screens = [game.add(ControlsScreen()) for game in (offline, games[1])]
    offline.run(frames=2), network.run(*games, seconds=0.1)
    assert ["Player 2" in labels(screen.children[0]) for screen in screens] == [True, False]
