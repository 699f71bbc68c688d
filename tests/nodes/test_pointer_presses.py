"""Who gets a click, and who is left without it."""

import pytest
from words import Listener

from floptle_arcade import Context, Device, Menu, PointerNode
from floptle_arcade.testing import Playtest


class Spot(PointerNode):
    """A square of 100 pixels, that notes what it hears."""

    def __init__(self, left=0, handles=False, on_press=lambda: None):
        self.left, self.handles, self.on_press, self.heard = left, handles, on_press, []

    def contains_point(self, point):
        return self.left <= point.x < self.left + 100 and point.y < 100

    def on_pointer_press(self, event):
        self.heard.append("press")
        self.on_press()
        return self.handles


@pytest.mark.parametrize("handles", [True, False])
def test_a_click_makes_the_mouse_the_last_device_even_if_a_node_takes_it(handles):
    game = Playtest().point_at(50, 50)
    game.add(Spot(handles=handles))
    assert game.tap("Pad:South").run(frames=1).input.last_device is Device.PAD
    assert game.tap("Mouse:Left").run(frames=1).input.last_device is Device.KEYBOARD


def test_a_click_that_opens_a_menu_reaches_neither_the_menu_nor_the_world():
    game, menu = Playtest().point_at(50, 50), Menu("Shop", ["Leave"], pauses=False)
    below, _ = game.add(Spot()), game.add(Spot(on_press=lambda: game.add(menu)))
    game.press("Mouse:Left").run(frames=2)
    assert (menu.is_open, below.heard, game.input.key("Mouse:Left")) == (True, [], False)
    menu.close()
    assert not game.run(frames=2).input.pressed("Fire") and not game.input.key("Mouse:Left")


def test_a_click_that_opens_a_screen_of_the_games_own_is_not_that_screens_first_press():
    game = Playtest().point_at(50, 50)
    shop = Listener(Context("shop", 100, ["Fire"]))
    game.add(Spot(on_press=lambda: game.add(shop)))
    assert game.tap("Mouse:Left").run(frames=2) and shop.ticked == []
    assert game.tap("Mouse:Left").run(frames=2) and shop.ticked == ["Fire"]
