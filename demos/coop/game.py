"""A gui title and options screen, leading into co-op on a split screen or online."""

from __future__ import annotations

from floptle_arcade.demos.common import open_window
from floptle_arcade.demos.coop.screens import Title
from floptle_arcade.demos.coop.settings import Settings


def main() -> None:
    open_window("co-op").run(Title(Settings()))
