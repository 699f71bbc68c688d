"""A gui title and options screen, leading into split-screen co-op."""

from __future__ import annotations

from floptle_arcade.demos.common import open_window
from floptle_arcade.demos.coop.screens import Title
from floptle_arcade.demos.coop.settings import Settings


def main() -> None:
    open_window("co-op").run(Title(Settings()))
