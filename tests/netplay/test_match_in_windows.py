"""Matches between real games, over loopback."""

import pytest

pytestmark = pytest.mark.window


def test_three_processes_play_the_arena_to_equal_states(start):
    host = start("online_arena.py")
    games = [host, *(start("online_arena.py", host("match.address")) for _ in range(2))]
    for game in games:
        game.until("match.world and match.world.ticks > 30")
    for game in games:
        game.send("keydown d").keys("space", "e", "Escape", "Return", "space").send("keyup d")
    away = games[1]
    away("import floptle_arcade; other = floptle_arcade.MenuView(); other.game = view; win.show_view(other)")
    before = away("match.world.ticks")
    host.keys("space").until(f"match.world.ticks > {before} + 60")
    away("win.show_view(view)")
    host.keys("c")
    for game in games:
        game.until("ended")
    summaries = [game("match.world.summary()") for game in games]
    assert summaries == [summaries[0]] * 3 and all(summaries[0][2])
    assert [game("ended") for game in games] == [[None]] * 3
