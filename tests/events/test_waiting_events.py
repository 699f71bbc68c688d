"""Events wait for their tick, or for a widget. What may pass them, and when they stop waiting."""

import pytest

from floptle_arcade import Menu, PadAxis, PadButton
from floptle_arcade.events.types import PadEdge, PadMove, PadUnplugged
from floptle_arcade.testing import Playtest


def rows(**options):
    return Menu("List", [(str(row), lambda: None) for row in range(9)], **options)


def queue_of(game):
    """Where a window's devices put their events, each with its time if the system gave it one."""
    return game._loop.queue


@pytest.mark.parametrize(("first", "then"), [
    (PadEdge("pad 1", PadButton.SOUTH, True), PadEdge("pad 1", PadButton.SOUTH, False)),
    (PadMove("pad 1", PadAxis.LEFT_STICK_X, 1), PadMove("pad 1", PadAxis.LEFT_STICK_X, 0)),
    (PadEdge("pad 1", PadButton.SOUTH, True), PadUnplugged("pad 1")),
])  # fmt: skip
def test_a_pads_event_with_no_time_does_not_overtake_its_own_earlier_one(first, then):
    game = Playtest().plug()
    queue_of(game).put(first, 5)
    queue_of(game).put(then)
    queue_of(game).advance()
    game.run(frames=1)
    assert (game.input.pressed("Jump"), game.input.axis2("Move")) == (False, (0, 0))


def test_a_menu_still_hears_after_a_stray_key_while_no_ticks_run():
    game = Playtest(tick_rate=0.001)
    menu = game.add(rows())
    game.tap("KeyP", "ArrowDown").run(0.1)
    assert (game.ticks, menu.selected) == (0, 1)
