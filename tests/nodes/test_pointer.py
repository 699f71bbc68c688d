"""Each pointer callback comes when the manual says."""

import arcade

from floptle_arcade import PointerNode
from floptle_arcade.testing import Playtest


class Card(PointerNode, arcade.SpriteSolidColor):
    def __init__(self, x=50, takes=True):
        super().__init__(20, 20, x, 50)
        self.log, self.takes = [], takes

    def heard(self):
        log, self.log = self.log, []
        return " ".join(log)


for name in ("enter", "exit", "move", "press", "drag", "release", "scroll"):
    setattr(Card, f"on_pointer_{name}", lambda self, *_, name=name: self.log.append(name) or self.takes)


def test_the_first_move_counts_and_a_pointer_that_stays_put_neither_moves_nor_drags():
    game = Playtest()
    card = game.add(Card())
    assert game.point_at(50, 50) and card.heard() == "enter move"
    assert game.press("Mouse:Left").point_at(50, 50).release("Mouse:Left") and card.heard() == "press release"


def test_a_button_is_not_hovered_once_the_press_is_dragged_off_it_and_nor_is_another():
    game = Playtest()
    button, other = game.add(Card()), game.add(Card(200))
    game.point_at(50, 50).press("Mouse:Left").point_at(200, 50).run(frames=1)
    assert (button.heard(), button.hovered, other.heard()) == ("enter move press move drag exit", False, "")
    game.release("Mouse:Left").run(frames=1)
    assert (button.heard(), other.heard()) == ("release", "enter")


def test_a_card_that_follows_a_fast_drag_stays_hovered():
    game = Playtest()
    card = game.add(Card())
    card.on_pointer_drag = lambda event: setattr(card, "position", event.position)
    game.point_at(50, 50).press("Mouse:Left").point_at(900, 600).run(frames=1)
    assert card.hovered and "exit" not in card.heard()


def test_a_node_that_was_removed_or_paused_by_the_one_above_hears_no_more():
    for callback, act in (("scroll", lambda game: game.scroll(1)), ("press", lambda game: game.tap("Mouse:Left"))):
        for stop in (lambda card: card.kill(), lambda card: setattr(card.get_view(), "paused", True)):
            game = Playtest()
            below, above = game.add(Card()), game.add(Card(takes=False))
            setattr(above, f"on_pointer_{callback}", lambda event, stop=stop, below=below: stop(below))
            act(game.point_at(50, 50))
            assert below.heard() == ""


def test_a_node_that_the_last_ones_exit_removes_is_not_entered():
    game = Playtest()
    first, second = game.add(Card()), game.add(Card(200))
    first.on_pointer_exit = second.kill
    assert game.point_at(50, 50).point_at(200, 50).run(frames=1) and second.heard() == ""


def test_a_node_that_appears_under_the_pointer_is_entered_before_it_is_pressed():
    game = Playtest().point_at(50, 50)
    card = game.add(Card())
    assert game.press("Mouse:Left") and card.heard() == "enter press"
