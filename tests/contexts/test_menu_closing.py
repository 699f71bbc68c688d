"""The ways out of a menu, and the mistakes that keep a widget from opening."""

import pytest

from floptle_arcade import (
    DialogueBox,
    DialogueChoice,
    DialogueLine,
    Hinted,
    InputNode,
    Lobby,
    Menu,
    MenuItem,
    Style,
    UnknownNameError,
)
from floptle_arcade.testing import Playtest

WAYS_OUT = ["Escape", "Backspace", "Pad:East", "Pad:Start", "Mouse:Right"]


@pytest.mark.parametrize("closable", [True, False])
@pytest.mark.parametrize("control", WAYS_OUT)
def test_the_player_can_back_out_of_a_menu_only_if_it_is_closable(control, closable):
    game, closed = Playtest().point_at(5, 5), []
    menu = game.add(Menu("Title", ["Play"], closable=closable, on_close=lambda: closed.append(1)))
    game.tap(control).run(frames=2)
    assert (menu.is_open, game.view.paused, len(closed)) == (not closable, not closable, closable)
    assert not game.tap("Enter").run(frames=2).view.paused


def test_start_closes_the_menus_back_to_the_one_that_is_not_closable():
    game, sound = Playtest(), Menu("Sound", ["Back"])
    options = Menu("Options", [("Sound", sound)])
    title = game.add(Menu("Title", [("Options", options)], closable=False))
    assert game.tap("Enter", "Enter").run(frames=3) and sound.is_open
    game.tap("Pad:Start").run(frames=2)
    assert [each.is_open for each in (title, options, sound)] == [True, False, False]


def test_a_menu_closes_once_with_those_that_it_opened_and_opens_again_at_its_first_item():
    game, closed = Playtest(), []
    inner = Menu("Inner", ["a", "b"], on_close=lambda: closed.append("inner"))
    menu = game.add(Menu("Outer", ["Resume", ("More", inner)], on_close=lambda: closed.append("outer")))
    tune = menu.add_child(InputNode())
    game.tap("ArrowDown", "Enter", "ArrowDown").run(frames=3)
    for _ in range(2):
        menu.close()
    assert (closed, menu.selected, inner.selected, menu.children) == (["inner", "outer"], 0, 0, (tune,))


@pytest.mark.parametrize(("item", "stays"), [("Back", False), (("Save", list), True), (MenuItem("Quit", list, closes=True), False)])  # fmt: skip
def test_an_item_closes_its_menu_if_it_says_so_or_has_nothing_else_to_do(item, stays):
    game = Playtest()
    menu = game.add(Menu("Title", [item]))
    assert game.tap("Enter").run(frames=1) and menu.is_open == stays


def test_the_menu_that_another_opens_has_its_style_unless_it_has_its_own_and_does_not_pause_for_it():
    game, big, small = Playtest(), Style(font_size=20), Style(font_size=12)
    plain, own = Menu("Plain", ["Back"]), Menu("Own", ["Back"], style=small)
    game.add(Menu("Title", [("Plain", plain), ("Own", own)], style=big, pauses=False))
    assert game.tap("Enter").run(frames=1) and plain.style is big
    game.tap("Escape", "ArrowDown", "Enter").run(frames=4)
    assert (own.style, own.is_open, game.view.paused) == (small, True, False)


@pytest.mark.parametrize(("make", "error", "words"), [
    (lambda: MenuItem("Quit", 5), TypeError, r"not `quit\(\)`"),
    (lambda: Lobby(on_start=5), TypeError, "on_start must be a function"),
    (lambda: Lobby(min_players=0), ValueError, "1 or more"),
    (lambda: Lobby(min_players=1.0), ValueError, "whole number"),
    (lambda: DialogueBox([]), ValueError, "at least one line"),
    (lambda: DialogueLine("Host", "Well?", [("Yes", list)]), TypeError, "A choice is text"),
])  # fmt: skip
def test_a_widget_that_is_made_wrongly_says_how(make, error, words):
    with pytest.raises(error, match=words):
        make()


@pytest.mark.parametrize("make", [
    lambda text: Menu(text, ["a"]), lambda text: Menu("a", ["a"], text=text), lambda text: Menu("a", [text]),
    lambda text: DialogueBox(["a", DialogueLine("", "b", [DialogueChoice("c", [text])])]),
])  # fmt: skip
def test_a_wrong_name_in_a_widgets_text_is_found_in_its_first_frame(make):
    game = Playtest()
    game.add(make(Hinted("Press {Jmup}")))
    with pytest.raises(UnknownNameError, match="Jmup"):
        game.run(frames=1)
