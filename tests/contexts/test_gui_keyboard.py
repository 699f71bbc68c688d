"""The keyboard on the screen, for a player on a pad in a field of arcade.gui's."""

import pytest
from arcade import gui
from arcade.gui.experimental import UIPasswordInput
from arcade.gui.experimental.restricted_input import UIIntInput

from floptle_arcade import GuiNavigator, InputMap, Menu
from tests.contexts.test_gui_navigator import Screen

TO_DONE = ("DPadDown", "DPadDown", "DPadDown", "DPadLeft")


@pytest.fixture
def screen(desk):
    view = desk.show(Screen())
    view.sent = []
    view.navigator = GuiNavigator(view.ui, on_submit=lambda field: view.sent.append(field.text))
    return view


def form(screen, kind=gui.UIInputText):
    screen.add_child(screen.navigator)
    return screen.ui.add(kind(x=20, y=420, width=200))


def keyboard(screen):
    return next(iter(screen.navigator.children), None)


@pytest.mark.parametrize(("end", "sent"), [((*TO_DONE, "South"), ["qq"]), (("Start",), ["qq"]), (("East",), [])])
def test_done_and_start_submit_and_cancel_leaves(desk, screen, end, sent):
    field = form(screen)
    desk.pad("South", "South", "South", *end).frames(3)
    assert (field.text, field.active, screen.sent, keyboard(screen), screen.heard) == ("qq", False, sent, None, [])
    assert desk.pad("South", "South") and field.text == "qqq"


def test_real_keys_put_it_away_and_then_the_pads_confirm_submits(desk, screen):
    form(screen)
    desk.pad("South", "South").keys("a", " ", "b").pad("South")
    assert (screen.sent, keyboard(screen)) == (["qa b"], None)


def test_a_player_on_the_keys_gets_it_only_on_picking_up_a_pad(desk, screen):
    field = form(screen)
    assert desk.keys("Enter", "a", "Down") and not keyboard(screen)
    assert desk.pad("DPadDown", "South") and field.text == "aq"


def test_tab_goes_on_to_the_next_field_without_it(desk, screen):
    name, town = form(screen), screen.ui.add(gui.UIInputText(x=20, y=380))
    desk.pad("South", "South").keys("Tab", "b")
    assert (name.text, town.text, keyboard(screen), screen.sent) == ("q", "b", None, [])


def test_the_mouse_can_click_its_keys_and_a_click_elsewhere_submits_nothing(desk, screen):
    field = form(screen)
    desk.pad("South")
    place = keyboard(screen).rect.center
    assert desk.click(*place).click(*place) and len(field.text) == 2 and field.active
    assert desk.click(600, 460) and (field.active, screen.sent, screen.heard) == (False, [], [])


def test_it_does_not_show_a_password(desk, screen):
    field = form(screen, UIPasswordInput)
    for button in ("South", "South", "DPadRight", "South"):
        desk.pad(button).frames(draw=True)
    assert (field.text, keyboard(screen).field.shown()) == ("qw", ("**", 2))


def test_a_field_for_numbers_takes_no_letters(desk, screen):
    form(screen, UIIntInput)
    assert desk.pad("South", "South", "DPadUp", "South", "DPadDown", "South", "Start") and screen.sent == ["1"]


@pytest.mark.parametrize("how", ["disabled", "removed", "closed"])
def test_it_goes_with_its_field(desk, screen, how):
    field = form(screen)
    desk.pad("South")
    field.disabled = how == "disabled"
    if how == "removed":
        screen.ui.remove(field)
    if how == "closed":
        screen.remove_child(screen.navigator)
        screen.add_child(screen.navigator)
    assert desk.frames(3, draw=True) and (keyboard(screen), screen.sent) == (None, [])


def test_a_menu_over_it_has_the_pad_and_the_keys_until_it_closes(desk, screen):
    field = form(screen)
    desk.pad("South", "South")
    menu = screen.add_child(Menu("Paused", ["Other", "Resume"]))
    assert desk.frames().keys("x").pad("DPadDown", "South") and (menu.is_open, field.text) == (False, "q")
    assert desk.pad("South", "Start") and screen.sent == ["qq"]


def test_as_a_menus_item_each_cancel_goes_back_one_screen(desk, screen):
    field = screen.ui.add(gui.UIInputText(x=20, y=420))
    menu = screen.add_child(Menu("Paused", [("Name", screen.navigator)]))
    assert desk.pad("South", "South", "South", "Start") and (screen.sent, screen.navigator.is_open) == (["q"], True)
    assert desk.pad("South", "East") and (field.active, screen.navigator.is_open) == (False, True)
    assert desk.pad("East") and (screen.navigator.is_open, menu.is_open) == (False, True)


def test_it_is_for_whichever_of_two_players_begins_on_a_pad(desk, screen):
    desk.system.map = InputMap.starter(players=2)
    field = form(screen)
    desk.pad("North", pad="1").pad("North", pad="2").keys("x")
    assert desk.pad("South", "South", "Start", pad="2") and screen.sent == ["q"]
    assert desk.click(30, 430) and field.active and not keyboard(screen)


def test_one_player_types_by_pad_while_the_other_plays_on(desk, screen):
    desk.system.map = InputMap.starter(players=2)
    screen.navigator.player_number = 2
    field = form(screen)
    desk.pad("North", pad="1").pad("North", pad="2").pad("South", "South", pad="2")
    screen.heard.clear()
    desk.keys(" ").pad("South", pad="1").frames(2)
    assert (field.text, screen.heard.count("Jump")) == ("q", 2)
