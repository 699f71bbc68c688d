"""Test a game in a player's words: its nodes with no window, or the whole of it in a hidden one."""

from floptle_arcade.testing.playtest import Playtest
from floptle_arcade.testing.windowless import PlaytestView

__all__ = ["Playtest", "PlaytestView"]
