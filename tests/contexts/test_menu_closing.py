"""The ways out of a menu."""

import pytest

from floptle_arcade import Menu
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
