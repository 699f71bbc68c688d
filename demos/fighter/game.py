"""A versus game for two, on one machine or online."""

from __future__ import annotations

from floptle_arcade.demos.common import open_window
from floptle_arcade.demos.fighter.screens import MAP, Title

__all__ = ["MAP", "main"]


def main() -> None:
    open_window("fighter").run(Title())
