"""Test a game in a player's words: its nodes with no window, or the whole of it in a hidden one."""

# ruff: noqa: E402
from floptle_arcade.devices.display import let_arcade_import as _let_arcade_import

_let_arcade_import()

from floptle_arcade.testing.network import Network
from floptle_arcade.testing.playtest import Playtest
from floptle_arcade.testing.windowless import PlaytestView

__all__ = ["Network", "Playtest", "PlaytestView"]
